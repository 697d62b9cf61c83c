"""The words and short forms that panes and exports share."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from viewer.analysis.ctest import TEST_NUMBER
from viewer.analysis.rules import base_name
from viewer.model import Frame, Stack, Trace
from viewer.symbols.names import short_name
from viewer.words import counted

_ORIGINS_NAMED = 12
_NUMBERS = re.compile(r"(?:0x[0-9a-fA-F]++|\(nil\)|-?\d++)(?:[,.:x]? ?-?\d++)*+")
# After an exception's type, if any: a bracketed source line, rank or time, or a glog header.
_PREAMBLE = re.compile(
    r"^([\w.]++: )?(?:(?:\[[^\[\]]{0,300}(?:\.\w{1,4}:|Rank |\d:\d\d:)\d++\]|[IWEF]\d{4,8} [^\]]{1,200}\])\.? )+(?=\S)"
)


def frame_name(frame: Frame, width: int = 120) -> str:
    if frame.omitted:
        return f"{counted(frame.omitted, 'frame')} not in the log"
    if frame.function:
        return short_name(frame.function, frame.bindings, width)
    return "" if frame.file else frame.address or "(unknown)"


def frame_location(frame: Frame, whole_path: bool = False) -> str:
    path = frame.file or frame.module or ""
    path = path if whole_path else base_name(path)
    if frame.file:
        return f"{path}:{frame.line}" if frame.line else path
    return f"{path}+{frame.offset}" if path and frame.offset and not frame.function else path


def exception_line(stack: Stack) -> str:
    """`KeyError: 'sum'`, for an exception of a chain."""
    return ": ".join(filter(None, (stack.label.rpartition(".")[2], stack.message.partition("\n")[0])))


def without_preamble(title: str) -> str:
    """A row has room for a title's first few words, and they should be the telling ones."""
    return _PREAMBLE.sub(r"\1", title)


def without_numbers(text: str) -> str:
    return _NUMBERS.sub("#", text)


def listed(items: Sequence[str]) -> str:
    rest = len(items) - _ORIGINS_NAMED
    return ", ".join(items[:_ORIGINS_NAMED]) + (f" and {rest:,} more" if rest > 0 else "")


def numbered(noun: str, numbers: Iterable[int]) -> str:
    """`ranks 0-6, 8-1023`"""
    ordered = sorted(set(numbers))
    if len(ordered) == 1:
        return f"{noun} {ordered[0]}"
    runs = [[number for _, number in run] for _, run in groupby(enumerate(ordered), lambda pair: pair[1] - pair[0])]
    spans = [f"{run[0]}-{run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs]
    return f"{noun}s {listed(spans)}"


def names_of(names: Iterable[str]) -> str:
    """Names such as `pid 7` and `pid 8`, with those that differ only in their number told together."""
    numbers: dict[str, list[int]] = {}
    others = []
    for name in dict.fromkeys(names):
        noun, _, number = name.rpartition(" ")
        if noun.isalpha() and number.isdecimal() and len(number) < 20:
            numbers.setdefault(noun, []).append(int(number))
        elif name:
            others.append(name)
    return listed([numbered(noun, found) for noun, found in numbers.items()] + others)


def origin_of(trace: Trace, several_files: bool) -> str:
    if trace.rank is not None:
        return f"rank {trace.rank}"
    if trace.origin.startswith("task ") and (number := dict(trace.details).get(TEST_NUMBER)):
        return f"test {number}"
    return base_name(trace.path) if several_files and not trace.origin else trace.origin
