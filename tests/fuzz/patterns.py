"""Looks for regular expressions that take more than linear time: `python -m tests.fuzz.patterns [PART OF A PATH]`.

It notes how the program calls each pattern while it reads the samples, and then repeats pieces of the lines that the
pattern met. What it prints are suspects: a caller may bound the text, which only a whole run can show.
"""

import importlib
import pkgutil
import random
import re
import signal
import sys
import time
from collections import defaultdict, deque
from contextlib import suppress

import viewer
from tests.fuzz import cleaning, formats, formulas, names

LENGTH = 3000
GROWTH = 4
TRIES = 600
_METHODS = ("match", "fullmatch", "search", "findall", "finditer", "sub", "split")  # cheapest first
_PUMPS = (*" \t0a_./:,-=<>()[]'\"`@#+*&|\\", "a ", "0 ", "a:", ":0", "::", "a.", "a/", "a<", ", ", " (", "0x0 ", "a=")


class Use:
    def __init__(self):
        self.place = ""
        self.methods = set()
        self.texts = set()  # what the caller had at hand


def observe():
    uses = defaultdict(Use)
    for module in pkgutil.walk_packages(viewer.__path__, "viewer."):
        if module.name != "viewer.__main__":
            with suppress(ImportError):  # another system's
                for name, value in vars(importlib.import_module(module.name)).items():
                    if isinstance(value, re.Pattern):
                        uses[value].place = uses[value].place or f"{module.name}.{name}"

    def note(frame, event, function):
        pattern = getattr(function, "__self__", None) if event == "c_call" else None
        if isinstance(pattern, re.Pattern) and function.__name__ in _METHODS:
            caller = frame.f_back if frame.f_globals["__name__"] == "re" else frame
            if caller.f_globals["__name__"].startswith("viewer."):
                use = uses[pattern]
                use.place = use.place or f"{caller.f_globals['__name__']}:{caller.f_lineno}"
                use.methods.add(function.__name__)
                for text in frame.f_locals.values():
                    if isinstance(text, str) and 0 < len(text) < 300:
                        use.texts.add(text)

    for target in (cleaning, formats, names, formulas):
        seeds = target.seeds()
        sys.setprofile(note)
        for seed in seeds[:300]:
            with suppress(AssertionError):
                target.check(seed)
        sys.setprofile(None)
    return {pattern: use for pattern, use in uses.items() if isinstance(pattern.pattern, str)}


def attacks(pattern, examples, chance):
    """A start, a piece to repeat, and an end."""
    words = re.findall(r"(?<!\\)[A-Za-z][A-Za-z ]+", pattern.pattern) or ["a"]
    yield from (("", pump, "\x7f") for pump in _PUMPS)
    for _ in range(TRIES):
        text = chance.choice(examples or words)
        cuts = [0, *(piece.end() for piece in re.finditer(r"\w+|\W", text))]
        index = chance.randrange(len(cuts))
        start, stop = cuts[index], cuts[min(index + chance.choice((1, 2, 3, 5, 99)), len(cuts) - 1)]
        pump = chance.choice((text[start:stop], text[start:stop], text[:start], chance.choice(_PUMPS))) or " "
        yield text[:start], pump, chance.choice(("\x7f", "", " \x7f (", text[stop:] + "\x7f"))


def seconds(pattern, method, attack, length):
    start, pump, end = attack
    text = start + pump * (length // len(pump)) + end
    signal.setitimer(signal.ITIMER_PROF, 0.5)
    started = time.thread_time()
    with suppress(TimeoutError):
        deque(pattern.finditer(text), 0) if method == "finditer" else getattr(pattern, method)(text)
    signal.setitimer(signal.ITIMER_PROF, 0)
    return time.thread_time() - started


def time_out(*_):
    raise TimeoutError


def main(part=""):
    signal.signal(signal.SIGPROF, time_out)
    uses = observe()
    lines = {line for seed in formats.seeds() for line in seed.splitlines() if len(line) < 300}
    for pattern, use in uses.items():
        if part not in use.place:
            continue
        costliest = max(use.methods, key=_METHODS.index, default="finditer")
        method = costliest if costliest in _METHODS[:3] else "finditer"
        examples = sorted(filter(pattern.search, use.texts)) or sorted(filter(pattern.search, lines))
        worst, culprit = 0.002, None
        for attack in attacks(pattern, examples, random.Random(0)):
            if (taken := seconds(pattern, method, attack, LENGTH)) > worst:
                worst, culprit = taken, attack
            if worst > 0.05:
                break
        if culprit and (longer := seconds(pattern, method, culprit, GROWTH * LENGTH)) > min(2 * GROWTH * worst, 0.45):
            seen = method if use.methods else "not seen called"
            print(f"{use.place} ({seen}): {worst * 1000:.0f} ms, then {longer * 1000:.0f} ms, on {culprit}", flush=True)
    print(f"{len(uses)} patterns")


if __name__ == "__main__":
    main(*sys.argv[1:])
