"""Tell whether a file is still the one that the log was made from."""

import re
from collections.abc import Sequence

from viewer.model import Frame

_ELLIPSES = ("…", "...")
# Only visible ASCII is compared: tools change the spacing, and the log and the file may differ in encoding.
_IGNORED = re.compile(r"[^!-~]+")


def disagreement(frame: Frame, lines: Sequence[str]) -> str:
    """A sentence if the file does not have what the log says at the frame's line."""
    if not frame.line:
        return ""
    line, quote = frame.line, (frame.source or "").strip().partition("\n")[0]
    quoted = _Quote(quote)
    if line <= len(lines) and (not quote or quoted.is_of(lines[line - 1])):
        return ""
    if not quote:
        return f"This file differs from the log’s: it ends at line {len(lines)}, before line {line}."
    moved = [number for number, text in enumerate(lines, 1) if quoted.is_of(text)]
    if moved:
        nearest = min(moved, key=lambda number: abs(number - line))
        return f"This file differs from the log’s: what the log quotes as line {line} is at line {nearest} here."
    return f"This file differs from the log’s, in which line {line} reads:  {quote}"


class _Quote:
    def __init__(self, text: str) -> None:
        self._cut_short = text.endswith(_ELLIPSES) and text not in _ELLIPSES
        self._text = _IGNORED.sub("", text.removesuffix("..." if self._cut_short else ""))

    def is_of(self, line: str) -> bool:
        squeezed = _IGNORED.sub("", line)
        return squeezed.startswith(self._text) if self._cut_short else squeezed == self._text
