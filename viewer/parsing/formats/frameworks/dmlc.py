"""The stacks of dmlc-core's failed checks (MXNet, XGBoost, DGL) and of TVM, which grew out of it."""

import re
from collections.abc import Iterator
from functools import lru_cache

from viewer.model import Frame, Trace
from viewer.parsing.cursor import Cursor, StackDraft, built
from viewer.parsing.formats.frameworks.report import Report, lone_trace
from viewer.parsing.syntax.native import FRAME_CACHE_SIZE, split_location, symbol_frame

HEADING = re.compile(r"Stack trace(?: returned (\d{1,9}) entries)?:$")
BODY = re.compile(r"\[bt\] \(\d+\) |(?<!\S)\d+: (?:tvm::|TVMFuncCall)")

# [bt] (0) /lib/libmxnet.so(MXPlanBind+0x219) [0x7f5e271f1139]
# 2: tvm::Planner::Visit(tvm::Expr const&)
_FRAME = re.compile(r"\[bt\] \((\d{1,9})\) (.*)|(\d{1,9}): (?:(0x[0-9a-f]+)|(\S+|.*(?:::|[(<]).*))$")
_CLOSING = re.compile(r'File "(.*)", line \d+$')


def read(cursor: Cursor) -> Iterator[Trace]:
    cursor.start_earlier(lambda text: _frame(text)[1] or text.startswith("at "))
    return lone_trace(cursor, read_report(cursor), "Stack trace")


def read_report(cursor: Cursor) -> Report:
    """The frames are numbered from the innermost, and printed in either order."""
    stack = StackDraft()
    numbers: list[int] = []
    promised = 0
    has_heading = False
    for raw in cursor:
        text = raw.strip()
        number, frame = _frame(text)
        if frame:
            if not _follows(number, numbers):
                break
            stack.add(frame, cursor.log_line)
            numbers.append(number)
        elif heading := HEADING.match(text):
            if numbers or has_heading:
                break
            has_heading, promised = True, int(heading[1] or 0)
        elif (
            numbers and text.startswith("at ") and not stack.frames[-1].file and (place := split_location(text[3:]))[1]
        ):
            stack.amend(file=place[0], line=place[1])
        elif not _CLOSING.match(text):
            continue
        cursor.take()
    is_descending = len(numbers) > 1 and numbers[0] > numbers[1]
    truncated = len(numbers) < promised or (is_descending and numbers[-1] > 0)
    return Report(built(stack, outermost_first=is_descending), truncated=truncated)


def _follows(number: int, numbers: list[int]) -> bool:
    if len(numbers) < 2:
        return number not in numbers
    return number < numbers[-1] if numbers[0] > numbers[1] else number > numbers[-1]


@lru_cache(FRAME_CACHE_SIZE)
def _frame(text: str) -> tuple[int, Frame | None]:
    if not (found := _FRAME.match(text)):
        return 0, None
    if found[1]:
        return int(found[1]), symbol_frame(found[2])
    return int(found[3]), Frame(found[5], address=found[4])
