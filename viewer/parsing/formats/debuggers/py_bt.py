"""The `py-bt` command that CPython adds to gdb. Its frames look like a traceback's, but the innermost comes first."""

import re
from collections.abc import Iterator

from viewer.model import Kind, Language, Role, Trace
from viewer.parsing.cursor import Cursor, StackDraft, built
from viewer.parsing.formats.python.lines import Part, classify

HEADING = re.compile(r"Traceback \(most recent call first\):$")
BODY = None

_THREAD = re.compile(r"Thread (\d+) \(.*\):$")


def read(cursor: Cursor) -> Iterator[Trace]:
    cursor.start_earlier(_THREAD.match)
    stacks: list[StackDraft] = []
    label = ""
    line = classify("")
    for raw in cursor:
        above, line = line, classify(raw)
        if thread := _THREAD.match(line.text):
            label = f"thread {thread[1]}"
        elif HEADING.match(line.text):
            if stacks and not label:
                break
            stacks.append(StackDraft(label, Role.THREAD, Language.PYTHON))
            label = ""
        elif line.part is Part.FRAME and stacks:
            stacks[-1].add(line.frame, cursor.log_line)
        elif line.text.startswith("(gdb)") or cursor.recognised_by:
            break
        elif stacks and above.part is Part.FRAME and line.indent > 2:
            stacks[-1].amend(source=line.text)
        else:
            continue
        cursor.take()
    if built(*stacks):
        yield cursor.trace(Kind.DUMP, "Python stacks", "", built(*stacks))
