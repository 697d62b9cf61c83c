"""UCX's error handler, with and without debugging information."""

import re
from collections.abc import Iterator
from functools import lru_cache

from viewer.model import Frame, Trace
from viewer.parsing.cursor import Cursor
from viewer.parsing.syntax.dump import Dump, Layout, Numbered
from viewer.parsing.syntax.native import FRAME_CACHE_SIZE, known, split_location, symbol_frame

_SIGNAL = re.compile(
    r"(?:\[(?P<host>[\w.-]+):(?P<pid>\d+) *(?::\d+)*\] )?Caught signal (?P<signal>\d+ \([^:)]*)"
    r"(?:.* at address (?P<fault_address>0x\w+|\(nil\)))?"
)
_BACKTRACE = re.compile(r"==== backtrace ")
HEADING = re.compile(r"\[[\w.-]+:\d+ *(?::\d+)*\] Caught signal \d|==== backtrace ")
BODY = re.compile(r"(?<![\w.-])(?<!\d:)\d{1,3}(?: 0x[0-9a-f]{16} |  [\w./][^\s(]*+\([^()]*+\) \[0x)")

#  1 0x000000000005c880 grid::fill()  /src/grid.cpp:39
_FRAME = re.compile(r"(\d{1,9}) ++(?:(0x[0-9a-f]{8,16}) (?=.*:\d++$)(.*)\(\) ++(.*:\d+)$)?")


@lru_cache(FRAME_CACHE_SIZE)
def _frame(text: str) -> Numbered | None:
    found = _FRAME.match(text)
    if not found:
        return None
    number, address, name, location = found.groups()
    frame = Frame(known(name), *split_location(location), address) if address else symbol_frame(text[found.end() :])
    return (int(number), frame) if frame else None


_LAYOUT = Layout(_frame, headings=(_SIGNAL, _BACKTRACE), end=re.compile("={19,33}$"))


def read(cursor: Cursor) -> Iterator[Trace]:
    dump = Dump(cursor, _LAYOUT)
    if dump.facts or len(dump.frames) > (not dump.headings):
        yield dump.crash("Backtrace", truncated=not dump.ended)
