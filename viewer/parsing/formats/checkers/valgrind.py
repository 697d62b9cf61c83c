"""Valgrind's tools. They have too many headings to list, so a report is found by its frames.

The `==pid==` tag is peeled like any other prefix, which keeps the program's own output out.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from viewer.model import Frame, Kind, Severity, Trace
from viewer.parsing.cursor import Cursor, StackDraft, built
from viewer.parsing.formats.checkers.roles import assign_roles
from viewer.parsing.syntax.native import FRAME_CACHE_SIZE, known, signal_in, split_location

HEADING = None
BODY = re.compile(r"(?:at|by) 0x[0-9A-F]+: ")

_FRAME = re.compile(r"(?:==\d+== +)?(at|by) (0x[0-9A-F]+): (.*)")
_PLACE = re.compile(r"\((?:(?:with)?in (.+)|(.+:\d+))\)")
_MAX_HEADING_LINES = 4
# Helgrind sets these parts of a report off with a blank line.
_SEQUELS = ("This conflicts with", "Required order was", "followed by a later")


@lru_cache(FRAME_CACHE_SIZE)
def _frame(text: str) -> tuple[bool, Frame] | None:
    """Whether the frame is the first of its stack, and the frame."""
    found = _FRAME.match(text)
    if not found:
        return None
    name = found[3]
    place = _PLACE.fullmatch(name, name.rfind(" (") + 1)
    if place:
        name = name[: place.start()].rstrip()
    location = split_location(place[2] or "" if place else "")
    return found[1] == "at", Frame(known(name), *location, found[2], place[1] if place else None)


def read(cursor: Cursor) -> Iterator[Trace]:
    said = _heading(cursor)
    stacks: list[StackDraft] = []
    label = ""
    for line in cursor:
        text = line.strip()
        if parsed := _frame(text):
            is_first, frame = parsed
            if is_first or not stacks:
                stacks.append(StackDraft(label))
            stacks[-1].add(frame, cursor.take())
        elif not text and (cursor.peek() or "").lstrip().startswith(_SEQUELS):
            continue
        elif not text or text.startswith("If you believe") or _starts_report(text):
            break
        elif not text.startswith("Locks held"):
            said.append(label := text)
            cursor.take()
    if not stacks:
        return
    title = said[0] if said else "Valgrind report"
    stacks[0].label = title if "loss record" in title else ""
    assign_roles(stacks)
    signal = signal_in(title) if title.startswith("Process terminating") else ""
    yield cursor.trace(
        Kind.CRASH if signal else Kind.CHECKER,
        signal or re.sub(r" in loss record .*| at 0x\w+", "", title),
        "\n".join(said),
        built(*stacks),
        details=(("signal", signal),) if signal else (),
        severity=Severity.WARNING if re.search("still reachable|possibly lost|was created$", title) else Severity.ERROR,
        truncated=not said,
    )


def _heading(cursor: Cursor) -> list[str]:
    said: list[str] = []
    for position, line in enumerate(cursor.behind(_MAX_HEADING_LINES)):
        text = line.strip()
        if not text or text.startswith(("---", "Command: ")):
            break
        cursor.take_behind(position)
        if not re.fullmatch(r"Thread \d+.{0,20}:|Locks held.*", text):
            said.insert(0, text)
    return said


def _starts_report(text: str) -> bool:
    """With -q or lost blank lines, only the wording tells a new report from another part of this one."""
    return bool(re.match(r"Invalid |Conditional jump|Use of uninit|Syscall param|Mismatched |[\d,]+ .*bytes in ", text))
