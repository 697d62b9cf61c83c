"""The error lines just before a trace, which say why it was printed."""

import re
from bisect import bisect_left

from viewer.model import Kind, Trace
from viewer.parsing.lines import Lines

# How far before a trace its error may stand, and how many other lines may come between.
_REACH = 16
_MAX_GAP = 4

_ERROR = re.compile(
    r"Check failed|CHECK failed|what\(\):|terminate called|terminating (?:with|due to)|[Aa]ssertion\b.*\bfailed"
    r"|^F\d{4,8} \d|\bF [\w./-]+:\d+\] |pure virtual method called|\*\*\* (?:stack smashing|buffer overflow|Error in)"
    r"|^(?:free|malloc|realloc|munmap_chunk)\(\): |^double free or|^corrupted (?:size|double)|^LLVM ERROR|^UNREACHABLE"
)
_HEADER = re.compile(r"^\[?F\d{4,8} [^\]]*\] |^.*what\(\): +|^.*(?=Check failed)")
# These say only how the program ended; the error before them says why.
_BARE_TITLE = re.compile(r"SIG(?:ABRT|ILL|TRAP)\b|Check failure|Backtrace|Aborted")
KINDS = frozenset((Kind.CRASH, Kind.EXCEPTION, Kind.DUMP, Kind.CHECKER))


def error_lines(lines: Lines, first_line: int) -> list[int]:
    """The indexes of the free lines before a line of the log, from the first that states an error to the last."""
    start = bisect_left(lines.numbers, first_line)
    found: list[int] = []
    gap = 0
    for index in range(start - 1, max(-1, start - 1 - _REACH), -1):
        text = lines.texts[index]
        if lines.claimed[index] or gap > _MAX_GAP:
            break
        if _ERROR.search(text, 0, 2000):
            found.append(index)
            gap = 0
        elif text:
            gap += 1
    return found[::-1]


def with_error(trace: Trace, lines: Lines, indexes: list[int]) -> Trace:
    texts = [lines.texts[index].strip() for index in indexes]
    fresh = [text for text in texts if text not in trace.message]
    message = "\n".join([*fresh, trace.message]).rstrip()
    trace = trace._replace(message=message, first_line=min(trace.first_line, lines.numbers[indexes[0]]))
    if _BARE_TITLE.match(trace.title):
        trace = trace._replace(title=_HEADER.sub("", texts[-1])[:300] or trace.title, kind=Kind.CRASH)
    return trace
