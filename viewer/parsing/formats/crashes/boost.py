"""Boost.Stacktrace, and libstdc++'s `std::stacktrace`, which prints alike."""

import re
from collections.abc import Iterator

from viewer.model import Trace
from viewer.parsing.cursor import Cursor
from viewer.parsing.syntax.boost import boost_frame
from viewer.parsing.syntax.dump import Dump, Layout
from viewer.parsing.syntax.native import signal_behind

HEADING = None
BODY = re.compile(r"(?<![\w.#])\d{1,4}# ")


def read(cursor: Cursor) -> Iterator[Trace]:
    cursor.start_earlier(boost_frame)
    dump = Dump(cursor, Layout(boost_frame))
    is_code = (frame.address or frame.line or re.search(r"::|_|^main$", frame.function or "") for frame in dump.frames)
    if len(dump.frames) > 1 and any(is_code):
        dump.details["signal"] = said = signal_behind(cursor)
        yield dump.crash(message=said)
