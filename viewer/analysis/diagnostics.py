"""Which of a compiler's diagnostics come from one mistake."""

import re
from collections.abc import Hashable, Sequence
from itertools import chain

from viewer.analysis.ownership import USER, Owners
from viewer.analysis.rules import anchored
from viewer.analysis.wording import without_numbers
from viewer.model import Frame, Severity, Trace

Line = tuple[str, int | None]

_QUOTED = re.compile(r"‘[^‘’]*+’|'[^']*+'|\"[^\"]*+\"")
_SNIPPET_LINES = 12
_BLANK_LINES = 2
_SOURCE_SUFFIXES = (".c", ".cc", ".cpp", ".cxx", ".cu", ".hip", ".mm")
_UNDECLARED_WORDS = (
    "was not declared in this scope",
    "has not been declared",
    "does not name a type",
    "is not a member of",
    "undeclared identifier",
    "unknown type name",
    "no member named",
    "has no member",
    '" is undefined',
)


def group_diagnostics(traces: Sequence[Trace], indexes: Sequence[int], owners: Owners) -> list[list[int]]:
    """By the user's line that set them off; else with a twin that has such a line; else by compilation and kind."""
    lines = {index: own_line(traces[index], owners) for index in indexes}
    twins = {_twin_key(traces[index]): line for index, line in reversed(lines.items()) if line}
    mistakes = _Mistakes()
    groups: dict[Hashable, list[int]] = {}
    key: Hashable = None
    has_chain = is_cascade = False
    for index in indexes:
        trace = traces[index]
        mistakes.advance(trace)
        is_next = index - 1 in lines and _follows(trace, traces[index - 1])
        is_sequel = is_next and (not lines[index] or _announces_reason(traces[index - 1]))
        # Clang leaves out a chain that it has just printed.
        if not (is_sequel and (is_cascade or (has_chain and sum(len(stack.frames) for stack in trace.stacks) == 1))):
            line = lines[index] or twins.get(_twin_key(trace))
            key = (trace.severity, mistakes.at(line, trace) if line else mistakes.in_library(trace))
            has_chain = any(len(stack.frames) > 1 for stack in trace.stacks)
            is_cascade = _announces_reason(trace)
        groups.setdefault(key, []).append(index)
    return [sorted(group, key=lambda index: lines[index] is None) for group in groups.values()]


def own_line(trace: Trace, owners: Owners) -> Line | None:
    """The innermost line of the user's in a diagnostic's chain, or where they expanded the macro that it is in."""
    located = [frame for stack in trace.stacks for frame in stack.frames if frame.file]
    located += [Frame(file=note.file, line=note.line) for note in trace.notes if note.file and "macro" in note.text]
    return next(((anchored(f.file), f.line) for f in located if f.file and owners.of(f) is USER), None)


class _Mistakes:
    """Names the mistake behind each diagnostic. It takes them in the log's order."""

    def __init__(self) -> None:
        self._previous: Trace | None = None
        self._compilation: Hashable = None
        self._is_named = False  # whether the log has said which source file is being compiled
        self._floods: dict[Hashable, str] = {}
        self._first_uses: dict[Hashable, Line] = {}
        self._lines: dict[Line, Line] = {}

    def advance(self, trace: Trace) -> None:
        """GCC prints only as much of an include chain as has changed, and nvcc prints none."""
        previous, self._previous = self._previous, trace
        gap = _SNIPPET_LINES if self._is_named else _BLANK_LINES
        if source := _source_file(trace):
            self._compilation, self._is_named = (trace.path, source), True
        elif not (previous and _is_within(gap, previous, trace)) and not (self._is_named and _includes(trace)):
            self._compilation, self._is_named = (trace.path, trace.first_line), False

    def at(self, line: Line, trace: Trace) -> Line:
        """A missing declaration is reported at each use of the name."""
        if trace.severity is not Severity.ERROR:
            return line
        first = line
        if any(words in trace.title for words in _UNDECLARED_WORDS) and (names := _names_in(trace.title)):
            first = self._first_uses.setdefault((line[0], names), self._lines.get(line, line))
        return self._lines.setdefault(line, first)

    def in_library(self, trace: Trace) -> str:
        """After a stray macro or brace, or a wrong flag, all of a header fails. The first error stands for the rest."""
        kind = _kind(trace)
        return self._floods.setdefault(self._compilation, kind) if trace.severity is Severity.ERROR else kind


def _names_in(title: str) -> tuple[str, ...]:
    return tuple(_QUOTED.findall(title.partition("; did you mean")[0]))


def _includes(trace: Trace) -> list[str | None]:
    return [note.file for note in trace.notes if note.text.startswith("included from")]


def _source_file(trace: Trace) -> str | None:
    outermost = (stack.frames[-1].file for stack in trace.stacks if stack.frames)
    return next((file for file in chain(_includes(trace), outermost) if file and file.endswith(_SOURCE_SUFFIXES)), None)


def _announces_reason(trace: Trace) -> bool:
    """GCC says why a function is deleted in further errors, with no word of the line that used it."""
    return bool(trace.notes) and trace.notes[-1].text.endswith("ill-formed:")


def _follows(trace: Trace, previous: Trace) -> bool:
    return trace.severity is previous.severity is Severity.ERROR and _is_within(_SNIPPET_LINES, previous, trace)


def _is_within(lines: int, previous: Trace, trace: Trace) -> bool:
    is_same_tool = trace.format == previous.format and trace.path == previous.path
    return is_same_tool and trace.first_line - previous.last_line <= lines


def _twin_key(trace: Trace) -> Hashable:
    frame = next((stack.frames[0] for stack in trace.stacks if stack.frames), Frame())
    return trace.severity, _kind(trace), frame.file, frame.line


def _kind(trace: Trace) -> str:
    if trace.severity is Severity.ERROR:
        return without_numbers(trace.title)
    return dict(trace.details).get("option") or without_numbers(_QUOTED.sub("", trace.message.partition("\n")[0]))
