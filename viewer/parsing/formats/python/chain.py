"""Reads what follows a traceback's frames: the exception, its message, the stacks in that, the next traceback."""

import re
from collections.abc import Callable, Iterator

from viewer.model import Kind, Language, Pairs, Role, Severity, Trace
from viewer.parsing.cursor import Cursor, StackDraft, built
from viewer.parsing.formats import frameworks
from viewer.parsing.formats.python.frames import NATIVE_FRAME, read_frames
from viewer.parsing.formats.python.lines import Line, Part, classify
from viewer.parsing.formats.python.raised import Raised, exception_trace

# Nothing marks the end of a message, so it is taken to be this long at most, not counting indented lines.
_MAX_MESSAGE_LINES = 15
# A C++ stack belongs to the exception above it if no more foreign lines than this come between.
_MAX_NATIVE_GAP = 3
_ONE_LINERS = re.compile(
    r"(?:Key|Index|Name|ZeroDivision|ModuleNotFound|FileNotFound|Recursion|Syntax)Error|KeyboardInt"
)
_NEXT_REPORT = re.compile(
    r"Exception (?:in thread|ignored)|Process \S+:$|Call stack:|In \[\d+\]:|>>> |(?:\(\S+\) )?\S*[$#] "
)
# How Paddle and TensorFlow announce the stack that put a failing operator into the graph.
_CREATED_AT = re.compile(r"(?:In user code|defined at(?: \(most recent call last\))?|Original stack trace for '\S*'):$")
_THREAD = re.compile(r"Exception in thread (.{1,200}):$")
_WARNING = re.compile(r"\bWARN|Warning: |^W\d{4} ")
_ROOTS = ("<module>", "_run_module_as_main", "_bootstrap", "_bootstrap_inner")
_LAUNCHER_ERRORS = (
    "torch.distributed.elastic.multiprocessing.errors.ChildFailed",
    "torch.multiprocessing.spawn.Process",
)
_TABLE_ROW = re.compile(
    r"={20}|-{20}|\*{20}|.* FAILED$|(?:Other )?Failures:|Root Cause|\[\d+\]:|<NO_OTHER|-- Process \d"
    r"|(?:time|host|rank|exitcode|error_file|traceback|msg) *:"
)

FrameReader = Callable[[Cursor, StackDraft], None]


def read_chain(cursor: Cursor, frame_reader: FrameReader = read_frames) -> Iterator[Trace]:
    has_heading = classify(next(cursor)).part is Part.HEADING
    is_doubled = has_heading and classify(cursor.peek() or "").part is Part.HEADING
    cursor.back()
    reader = _Reader(cursor, frame_reader)
    is_whole = reader.read(has_heading=has_heading)
    chain = reader.chain
    if not any(raised.frames or raised.attached or (raised.lines and has_heading) for raised in chain):
        return
    before = next(iter(cursor.behind(1)), "") + cursor.front
    severity = Severity.WARNING if _was_survived(chain[-1], before) else Severity.ERROR
    if not has_heading and len(chain) == 1 and not chain[0].lines and not chain[0].attached:
        chain[0].role = Role.THREAD
        yield cursor.trace(Kind.DUMP, "Python stack", before.strip(), tuple(chain[0].stacks()), severity=severity)
        return
    details = reader.details + ((("thread", thread[1]),) if (thread := _THREAD.search(before)) else ())
    trace = exception_trace(cursor, chain, details, severity=severity, truncated=not is_whole, uncertain=is_doubled)
    if launcher_lines := reader.launcher_lines:
        from viewer.parsing.formats.exits.launcher import with_launcher_report

        trace = with_launcher_report(trace, launcher_lines, cursor)
    yield trace


def _was_survived(raised: Raised, before: str) -> bool:
    """A warning may just happen to precede a fatal error, but then the traceback reaches the program's top."""
    is_fatal = raised.lines and raised.frames and raised.frames[0].function in _ROOTS
    return "Exception ignored" in before or (not is_fatal and _WARNING.search(before) is not None)


class _Reader:
    def __init__(self, cursor: Cursor, frame_reader: FrameReader) -> None:
        self.chain: list[Raised] = []
        self.details: Pairs = ()
        self.launcher_lines: list[str] = []  # what a launcher's exception says about the process that failed
        self._cursor = cursor
        self._read_frames = frame_reader
        self._in_group = False
        self._is_cut = False

    def read(self, *, has_heading: bool) -> bool:
        """Read every exception, and say whether the last is whole."""
        raised: Raised | None = Raised()
        while raised is not None:
            self.chain.append(raised)
            self._read_frames(self._cursor, raised)
            if not self._read_exception(raised, is_expected=has_heading or len(self.chain) > 1):
                return False
            raised = self._read_message(raised)
        return not self._is_cut

    def _read_exception(self, raised: Raised, *, is_expected: bool) -> bool:
        cursor = self._cursor
        line = classify(next(cursor, ""))
        if line.part is Part.EXCEPTION or (
            line.part is Part.NAME and (is_expected or "." in line.text.partition(":")[0])
        ):
            cursor.take()
            raised.lines.append(line.text)
            if line.text.startswith(_LAUNCHER_ERRORS):
                self.launcher_lines.append(line.text)
            return True
        if line.text and self._attach(raised, line):
            return True
        cursor.rewind()
        return False

    def _attach(self, raised: Raised, line: Line) -> bool:
        """Read a framework's C++ stack, if one starts at the current line."""
        names = ("dmlc",) if _is_bare_native(raised, line) else self._cursor.recognised_by
        if (format := frameworks.format_among(names)) is None:
            return False
        self._cursor.back()
        report = frameworks.read_report(format, self._cursor)
        raised.attached += report.stacks
        raised.lines += report.lines
        raised.summary = report.title or raised.summary
        self.details += report.details
        self._is_cut = report.truncated
        return bool(report.stacks or report.lines)

    def _read_message(self, raised: Raised) -> Raised | None:
        """Read on to the next exception of this trace, if there is one."""
        cursor = self._cursor
        is_open = not (raised.lines and _ONE_LINERS.match(raised.lines[0]))
        gap = 0
        for text in cursor:
            line = classify(text)
            if line.part in (Part.LINK, Part.MEMBER):
                return self._link(line)
            if line.part in (Part.HEADING, Part.FRAME):
                if gap or not _introduces(raised, line):
                    break
                if inner := self._read_inner(raised, line):
                    return inner
            elif line.part is Part.GROUP_END:
                cursor.take()
                self._in_group = is_open = False
            elif self.launcher_lines and _TABLE_ROW.match(line.text):
                cursor.take()
                self.launcher_lines.append(line.text)
                self.chain[0].lines.append(line.text)
            elif (cursor.recognised_by and "Check failed" not in text) or _is_bare_native(raised, line):
                if gap > _MAX_NATIVE_GAP or not self._attach(raised, line):
                    break
                is_open, gap = not raised.is_explained(), 0
            elif (is_open and _is_message(raised, line)) or _CREATED_AT.search(text):
                gap = 0
                cursor.take()
                raised.lines.append(line.text)
            elif line.part in (Part.BLANK, Part.RULE):
                is_open = is_open and (not raised.is_explained() or raised.lines[-1].endswith(":"))
            else:
                is_open = False
                gap += 1
        return None

    def _link(self, line: Line) -> Raised:
        self._cursor.take()
        self._in_group = self._in_group or line.part is Part.MEMBER
        if self._in_group:
            return Raised(Role.CAUSE)
        for earlier in self.chain:
            earlier.role = Role.CAUSE
        return Raised()

    def _read_inner(self, outer: Raised, line: Line) -> Raised | None:
        """Start on a traceback inside a message. Only one with an exception of its own is returned."""
        cursor = self._cursor
        cursor.back()
        if line.text.startswith("Compile Traceback") or _CREATED_AT.search("".join(outer.lines[-1:])):
            creation = StackDraft("operator created", Role.CREATION, Language.PYTHON)
            read_frames(cursor, creation)
            outer.attached += built(creation, outermost_first=True)
            return None
        # The error happened in the inner one, in a worker; the outer one only passed it on.
        role = outer.role
        if role is Role.FAILURE:
            outer.role = Role.CREATION if outer is self.chain[0] or not self.launcher_lines else Role.THREAD
        return Raised(role)


def _introduces(raised: Raised, line: Line) -> bool:
    """Whether a heading or frame is part of the message above it."""
    if line.text.startswith(("Original Traceback", "Compile Traceback", "Traceback of TorchScript", "traceback :")):
        return True
    last = raised.lines[-1] if raised.lines else ""
    return last.endswith(":") or "ray::" in last


def _is_bare_native(raised: Raised, line: Line) -> bool:
    """MXNet and TVM put their C++ frames straight under Python's heading."""
    is_under_heading = raised.lines[-1].endswith("call last):") if raised.lines else not raised.frames
    return is_under_heading and NATIVE_FRAME.match(line.text) is not None


def _is_message(raised: Raised, line: Line) -> bool:
    if line.part not in (Part.TEXT, Part.NAME, Part.EXCEPTION) or _NEXT_REPORT.match(line.text):
        return False
    return len(raised.lines) < _MAX_MESSAGE_LINES or line.indent > 0
