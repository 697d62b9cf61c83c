"""The failure dumps of glog, and of Abseil and folly, which inherited its layout."""

import re
from collections.abc import Iterator
from functools import lru_cache

from viewer.model import Frame, Kind, Trace
from viewer.parsing.cursor import Cursor, StackDraft, built
from viewer.parsing.syntax.native import FRAME_CACHE_SIZE, known, signal_in, split_location, stops_short

HEADING = re.compile(r"\*\*\* (?:Aborted at \d|Check failure stack|SIG[A-Z]+ (?:\(@0x|received)|Signal \d+ \(SIG)")
BODY = re.compile(r"(?:PC: )?@ +(?:0x[0-9a-f]+|[0-9a-f]{16}) ")

#     @     0x7f44c7ed5ce8         80  PyEval_EvalFrameEx       (only Abseil has the column of frame sizes)
_FRAME = re.compile(r"\s*@\s+(?:0x([0-9a-f]+)|([0-9a-f]{16})|\(nil\))(?: +(?:\d+|\(unknown\))(?= ))?(?: +(.*))?$")
_OMITTED = re.compile(r"\s*@ \.\.\. and at least (\d{1,9}) more frames")
_MODULE = re.compile(r"\((.+)\+(0x[0-9a-f]+)\)")
# folly puts the location on a line of its own.
_LOCATION = re.compile(r"\s*(?:-> )?([^\s:]*[./][^\s:]*:\d+)")
_DETAILS = re.compile(
    r"\(@(?P<fault_address>0x\w+)\)|\) \((?P<address>0x\w+)\) received|by PID (?P<pid>\d+)|TID (?P<thread>\w+)"
    r"|(?:Aborted at |time=)(?P<time>\d+)"
)
# Without a heading, fewer frames than this are more likely a remark about an address.
_MIN_HEADLESS_FRAMES = 2


def read(cursor: Cursor) -> Iterator[Trace]:
    headings: list[str] = []
    stack = StackDraft()
    for text in cursor:
        if frame := _frame(text):
            stack.add(frame, cursor.take())
        elif heading := HEADING.search(text):
            if stack.frames or not _continues(headings, heading[0]):
                break
            headings.append(text[heading.start() :])
            cursor.take()
        elif text.lstrip().startswith("PC: @"):
            if stack.frames:
                break
            cursor.take()
        elif stack.frames and not stack.frames[-1].file and (location := _LOCATION.fullmatch(text)):
            file, line, _ = split_location(location[1])
            stack.amend(file=file, line=line)
            cursor.take()
    # Paddle quotes the headings in its own report.
    is_quoted = cursor.front.endswith("Info: ")
    if (headings and not is_quoted) or len(stack.frames) >= _MIN_HEADLESS_FRAMES:
        yield _trace(cursor, headings, stack)


def _continues(headings: list[str], heading: str) -> bool:
    """Only the time of an abort is followed by a second heading, unless two processes print at once."""
    return not headings or (headings[-1].startswith("*** Aborted") and not heading.startswith("*** Check"))


@lru_cache(FRAME_CACHE_SIZE)
def _frame(text: str) -> Frame | None:
    found = _FRAME.match(text)
    if not found:
        omitted = _OMITTED.match(text)
        return Frame(omitted=int(omitted[1])) if omitted else None
    address, name = f"0x{found[1] or found[2] or 0}", found[3] or ""
    if name.startswith("(") and (module := _MODULE.fullmatch(name)):
        return Frame(address=address, module=module[1], offset=module[2])
    function, at, location = name.rpartition(" at ")
    if at and ":" in location:
        return Frame(known(function), *split_location(location), address)
    return Frame(known(name), None, None, None, address)


def _trace(cursor: Cursor, headings: list[str], stack: StackDraft) -> Trace:
    heading = headings[-1] if headings else ""
    details: dict[str, str] = {}
    for found in _DETAILS.finditer(" ".join(headings)):
        name = "fault address" if found.lastgroup in ("address", "fault_address") else str(found.lastgroup)
        details.setdefault(name, found[found.lastindex or 0])
    title = "Check failure" if "Check failure" in heading else "Aborted" if headings else "Backtrace"
    if signal := signal_in(heading):
        details["signal"] = title = signal
        # For other signals the field holds the sender's ids.
        if signal not in ("SIGSEGV", "SIGBUS", "SIGFPE", "SIGILL"):
            details.pop("fault address", None)
    if "fault address" in details:
        title += f" (@{details['fault address']})"
    stack.label = f"thread {details['thread']}" if "thread" in details else ""
    return cursor.trace(
        Kind.CRASH,
        title,
        heading.strip("* ").removesuffix("stack trace:").rstrip(" ;,"),
        built(stack),
        format="folly" if "*** Signal" in heading else "abseil" if "at time=" in heading else "glog",
        origin=f"pid {details['pid']}" if "pid" in details else "",
        details=tuple(details.items()),
        truncated=not headings or stops_short(stack.frames),
        uncertain=len(headings) > 2,
    )
