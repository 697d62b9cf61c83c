"""What Python's faulthandler prints on a fatal signal, a timeout or request."""

import re
from collections.abc import Iterator
from functools import lru_cache

from viewer.model import Frame, Kind, Language, Role, Trace
from viewer.parsing.cursor import Cursor, StackDraft, built
from viewer.parsing.syntax.native import FRAME_CACHE_SIZE, known, signal_in

_BANNER = r"(?:Fatal Python error|Windows fatal exception): (.+)|Timeout \([\d:.]+\)!"
_THREAD = (
    r"(?:(Current thread|Thread) (0x[0-9a-f]+)(?: \[(.{0,200})\])?|(Stack"
    r"|Current thread's C stack trace)) \(most recent call first\):"
)
_FRAME = r'File "([^"]*)", line (\d{1,9}|\?\?\?) in(?: (.*))?$'
_C_FRAME = r'Binary file "([^"]*)"(?:, at (\S*?)(?:[+-](0x[0-9a-f]+))?)? \[(0x[0-9a-f]+)\]$'

HEADING = re.compile(f"{_BANNER}|{_THREAD}")
BODY = re.compile(f"{_FRAME}|{_C_FRAME}")

_ASIDES = ("Extension modules:", "Python runtime state:", "Garbage-collecting", "<no Python frame>", "<Cannot show all")


def read(cursor: Cursor) -> Iterator[Trace]:
    banner = fault = ""
    stacks: list[StackDraft] = []
    truncated = False
    for raw in cursor:
        text = raw.strip()
        if frame := _frame(text):
            if not stacks:
                stacks.append(StackDraft(role=Role.THREAD, language=Language.PYTHON))
            stacks[-1].add(frame, cursor.log_line)
        elif found := HEADING.match(text):
            is_banner = not text.endswith("first):")
            stack = None if is_banner else _stack(found)
            if cursor.taken and (stack is None or any(stack.label == other.label for other in stacks[:1])):
                break
            if stack is None:
                banner, fault = text, found[1] or ""
            else:
                stacks.append(stack)
        elif text in ("...", "<truncated rest of calls>") and stacks:
            truncated = True
        elif not text.startswith(_ASIDES):
            continue
        cursor.take()
    if not fault:
        for stack in stacks:
            stack.role = Role.THREAD
    if fault or built(*stacks):
        details = (("signal", signal),) if (signal := signal_in(fault)) else ()
        title = signal or fault or ("Timeout" if banner else "Python stacks")
        kind = Kind.CRASH if fault else Kind.DUMP
        yield cursor.trace(kind, title, banner, built(*stacks), details=details, truncated=truncated)


def _stack(heading: re.Match[str]) -> StackDraft:
    _, which, address, name, other = heading.groups()
    if other:
        return StackDraft(language=Language.PYTHON) if other == "Stack" else StackDraft("C stack")
    label = f"thread {address} ({name})" if name else f"thread {address}"
    return StackDraft(label, Role.THREAD if which == "Thread" else Role.FAILURE, Language.PYTHON)


@lru_cache(FRAME_CACHE_SIZE)
def _frame(text: str) -> Frame | None:
    if not (found := BODY.match(text)):
        return None
    file, line, function, module, symbol, offset, address = found.groups()
    if address:
        return Frame(known(symbol), address=address, module=known(module), offset=None if symbol else offset)
    return Frame(known(function), known(file), int(line) if line.isdecimal() else None)
