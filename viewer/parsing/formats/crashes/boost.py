"""Boost.Stacktrace, and libstdc++'s `std::stacktrace`, which prints alike."""

import re
from collections.abc import Iterator
from functools import lru_cache

from viewer.model import Frame, Trace
from viewer.parsing.cursor import Cursor
from viewer.parsing.syntax.dump import Dump, Layout, Numbered
from viewer.parsing.syntax.native import FRAME_CACHE_SIZE, known, signal_behind, split_location

HEADING = None
BODY = re.compile(r"(?<![\w.#])\d{1,4}# ")

_NUMBER = re.compile(r"(\d{1,4})#(?: |$)")


@lru_cache(FRAME_CACHE_SIZE)
def _frame(text: str) -> Numbered | None:
    number = _NUMBER.match(text)
    if not number:
        return None
    name, location, module = text[number.end() - 1 :], "", None
    if " at " in name:
        name, _, location = name.rpartition(" at ")
    elif " in " in name:
        name, _, module = name.rpartition(" in ")
    name = name.strip()
    address = name if re.fullmatch(r"0x[0-9A-Fa-f]+", name) else None
    return int(number[1]), Frame(None if address else known(name), *split_location(location), address, module)


def read(cursor: Cursor) -> Iterator[Trace]:
    cursor.start_earlier(_frame)
    dump = Dump(cursor, Layout(_frame))
    is_code = (frame.address or frame.line or re.search(r"::|_|^main$", frame.function or "") for frame in dump.frames)
    if len(dump.frames) > 1 and any(is_code):
        dump.details["signal"] = said = signal_behind(cursor)
        yield dump.crash(message=said)
