"""The stack that TensorFlow and XLA put into an error: a name on each line, and an empty line for no name."""

import re
from collections.abc import Iterator

from viewer.model import Frame, Trace
from viewer.parsing.cursor import Cursor, StackDraft, built
from viewer.parsing.formats.frameworks.report import Report, lone_trace
from viewer.parsing.prefixes import is_log_line

HEADING = re.compile(r"\*\*\* Begin stack trace \*\*\*$")
BODY = re.compile(r"\*\*\* End stack trace \*\*\*$")

_NAME = re.compile(r"[\w.$@]*$|[\w ()*&]*?(?:::|\w[(<])")
# Runs of frames without a name can be long.
_PATIENCE = 30


def read(cursor: Cursor) -> Iterator[Trace]:
    if BODY.search(cursor.peek() or ""):
        cursor.start_earlier(_NAME.match)
    return lone_trace(cursor, read_report(cursor), "TensorFlow stack trace")


def read_report(cursor: Cursor) -> Report:
    has_heading = HEADING.search(cursor.peek() or "") is not None
    if has_heading:
        next(cursor)
        cursor.take()
    cursor.patience, patience = _PATIENCE, cursor.patience
    stack = StackDraft()
    unnamed: list[int] = []  # these are frames only if the stack goes on after them
    is_whole = False
    for raw in cursor:
        text = raw.strip()
        is_whole = BODY.match(text) is not None
        if not text:
            unnamed += [cursor.log_line] if has_heading or stack.frames else []
        elif is_whole or (_NAME.match(text) and not is_log_line(text) and not cursor.recognised_by):
            for log_line in unnamed:
                stack.add(Frame(), log_line)
            unnamed = []
            log_line = cursor.take()
            if is_whole:
                break
            stack.add(Frame(text), log_line)
        elif cursor.recognised_by:
            break
    cursor.patience = patience
    return Report(built(stack), truncated=not is_whole)
