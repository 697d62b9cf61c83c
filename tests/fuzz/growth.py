"""Looks for logs on which the whole program takes more than linear time: `python -m tests.fuzz.growth [FORMAT]`.

Each sample is stretched in several ways, to one size and, if that is slow, to a larger one.
"""

import random
import re
import signal
import sys
import time
import traceback
from contextlib import suppress

from tests.fuzz.formats import check
from tests.parsing.reading import SAMPLES, sample_name, sample_text

SIZE = 60_000
GROWTH = 4
TRIES = 14
SLOW_SECONDS = 0.12
GIVE_UP_SECONDS = 3


class GaveUp(BaseException):
    """Not an Exception, which a parser's guard would swallow."""


def stretches(text, chance):
    """What comes before, the piece to repeat, what comes after, and whether its numbers count up."""
    lines = text.splitlines(keepends=True)[:60]
    for attempt in range(TRIES):
        index = chance.randrange(len(lines))
        before, after = "".join(lines[:index]), "".join(lines[index + 1 :])
        if attempt % 2:
            yield before, "".join(lines[index : index + chance.choice((1, 1, 2, 3, 8))]), after, attempt % 4 == 1
        else:
            words = re.findall(r"\w+|\W", lines[index])
            start = chance.randrange(len(words))
            stop = start + chance.choice((1, 2, 3, 6))
            piece = "".join(words[start:stop]).rstrip("\n") or " "
            yield before + "".join(words[:start]), piece, chance.choice(("".join(words[stop:]), "\n")) + after, False


def seconds(stretch, size):
    """And where the time went, if it ran out."""
    before, piece, after, counts = stretch
    parts = re.split(r"\b\d+\b", piece) if counts else [piece]
    text = before + "".join(str(number).join(parts) for number in range(size // len(piece))) + after
    place = ""
    started = time.process_time()
    signal.setitimer(signal.ITIMER_PROF, GIVE_UP_SECONDS)
    try:
        with suppress(AssertionError):
            check(text)
    except GaveUp as error:
        place = " > ".join(f"{frame.name}:{frame.lineno}" for frame in traceback.extract_tb(error.__traceback__)[-4:-1])
    signal.setitimer(signal.ITIMER_PROF, 0)
    return time.process_time() - started, place


def give_up(*_):
    raise GaveUp


def main(part=""):
    signal.signal(signal.SIGPROF, give_up)
    for path in (path for path in SAMPLES if part in sample_name(path)):
        for stretch in stretches(sample_text(path), random.Random(sample_name(path))):
            short, place = seconds(stretch, SIZE)
            if short < SLOW_SECONDS:
                continue
            long, place = (short, place) if place else seconds(stretch, GROWTH * SIZE)
            if place or long > 2 * GROWTH * short:
                piece = f"{stretch[0][-40:]!r} + {stretch[1][:100]!r}"
                print(f"{sample_name(path)}: {short:.2f} s, then {long:.2f} s, on {piece} {place}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
