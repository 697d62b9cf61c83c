"""elfutils' eu-stack, with any of its options."""

import re
from collections.abc import Iterator

from viewer.model import Frame, Kind, Trace
from viewer.parsing.cursor import Cursor
from viewer.parsing.syntax.dump import Dump, Layout
from viewer.parsing.syntax.native import with_location
from viewer.parsing.syntax.numbered import numbered_frame

HEADING = re.compile(r"PID (?P<pid>\d+) - (?:process|core)")
# The number is padded to two columns, unlike LLVM's.
BODY = re.compile(r"#(?:\d  |\d\d+ )0x[0-9a-f]{16}(?! in )")


def _completed(frame: Frame, text: str) -> Frame | None:
    found = re.fullmatch(r"\[([0-9a-f]+)\]@0x[0-9a-f]+\+(0x[0-9a-f]+)", text)
    return frame._replace(build_id=found[1], offset=found[2]) if found else with_location(frame, text)


_LAYOUT = Layout(numbered_frame, headings=(HEADING,), section=re.compile(r"(TID \d+):$"), sequel=_completed)


def read(cursor: Cursor) -> Iterator[Trace]:
    cursor.start_earlier(lambda text: text.startswith("TID "))
    dump = Dump(cursor, _LAYOUT)
    for stack in dump.stacks:
        stack.label = stack.label.replace("TID", "thread")
    if dump.stacks:
        yield dump.trace(Kind.DUMP, "Backtrace" if len(dump.stacks) == 1 else "Backtraces of threads", message="")
