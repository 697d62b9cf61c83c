"""`py-spy dump`, with or without native frames and local variables."""

import re
from collections.abc import Iterator
from functools import lru_cache

from viewer.model import Frame, Kind, Language, Pairs, Role, Trace
from viewer.parsing.cursor import Cursor, StackDraft, built
from viewer.parsing.prefixes import is_log_line
from viewer.parsing.syntax.native import FRAME_CACHE_SIZE

HEADING = None
BODY = re.compile(r'Thread ((?:0x)?[0-9A-F]+) \(((?:idle|active)(?:\+gil)?)\)(?:: "(.{0,200})")?$')

_PROCESS = re.compile(r"Process (\d+): (.*)")
_PLACE = re.compile(r"(.+):(\d{1,9})|([^\s:]+)")
_VARIABLE = re.compile(r"([\w.]+): (.*)")
_VARIABLE_HEADINGS = {"Arguments:": "arguments", "Locals:": "variables"}


def read(cursor: Cursor) -> Iterator[Trace]:
    stacks: list[StackDraft] = []
    field = ""  # the list of variables that is being read
    cursor.start_earlier(lambda text: ".py:" in text and _frame(text))
    for raw in cursor:
        text = raw.strip()
        if thread := BODY.match(text):
            label = f"thread {thread[1]} ({thread[3]})" if thread[3] else f"thread {thread[1]}"
            if stacks and label == stacks[0].label:
                break
            stacks.append(StackDraft(label, Role.THREAD, Language.PYTHON))
            field = ""
        elif _PROCESS.match(text):
            break
        elif text in _VARIABLE_HEADINGS and stacks and stacks[-1].frames:
            field = _VARIABLE_HEADINGS[text]
        elif field and (variable := _VARIABLE.match(text)):
            stacks[-1].amend(**{field: (*getattr(stacks[-1].frames[-1], field)[:100], variable.groups())})
        elif (frame := _frame(text)) and not cursor.is_foreign:
            stacks = stacks or [StackDraft("", Role.THREAD, Language.PYTHON)]
            stacks[-1].add(frame, cursor.log_line)
            field = ""
        else:
            continue
        cursor.take()
    if built(*stacks):
        command, details = _take_process(cursor)
        origin = f"pid {details[0][1]}" if details else ""
        yield cursor.trace(Kind.DUMP, "Python stacks", command, built(*stacks), details=details, origin=origin)


def _take_process(cursor: Cursor) -> tuple[str, Pairs]:
    for position, text in enumerate(cursor.behind(6)):
        if process := _PROCESS.match(text.strip()):
            cursor.take_behind(position)
            return process[2], (("pid", process[1]),)
    return "", ()


@lru_cache(FRAME_CACHE_SIZE)
def _frame(text: str) -> Frame | None:
    """`step (feeder.py:10)`, `pause (libc.so.6)` or `0x7f6ce604624a (libc.so.6)`."""
    name, _, rest = text.rpartition(" (")
    place = _PLACE.fullmatch(rest[:-1]) if rest.endswith(")") else None
    if not name or not place or is_log_line(text) or (" " in name and not re.search(r"::|<|operator", name)):
        return None
    file, line, module = place.groups()
    if module and module.isalpha() and name.istitle():
        return None  # words, as in "Done (ok)"
    if module and module.endswith((".py", ">")):
        file, module = module, None
    address = name if name.startswith("0x") else None
    return Frame(None if address else name, file, int(line or 0) or None, address=address, module=module)
