"""How many columns each character takes, and where a line wraps."""

import unicodedata
from array import array
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

TAB_COLUMNS = 8
_BREAKING_SIGNS = ",:/"
_CACHED_WIDTHS = 50_000
# Format characters that only shape their neighbours: the joiners.
_JOINERS = "\u200c\u200d"


def stand_in(character: str) -> str:
    """What is drawn for a character that would be invisible or would reorder the line; empty for any other."""
    if character.isprintable() or character == "\t" or character in _JOINERS:
        return ""
    code = ord(character)
    if code < 0x80:
        return "^" + chr(code ^ 0x40)
    # Unassigned characters may be newer than Python's tables, and icon fonts use private ones.
    return "" if unicodedata.category(character) in ("Zs", "Cn", "Co") else f"<{code:04X}>"


class _Widths(dict[str, int]):
    def __missing__(self, character: str) -> int:
        if len(self) > _CACHED_WIDTHS:
            self.clear()
        if spelled_out := stand_in(character):
            width = len(spelled_out)
        elif unicodedata.category(character) in ("Mn", "Me", "Cf") or "\u1160" <= character <= "\u11ff":
            width = 0  # a mark, a joiner, or a later part of a Hangul syllable
        else:
            width = 2 if unicodedata.east_asian_width(character) in ("W", "F") else 1
        self[character] = width
        return width


_width = _Widths().__getitem__


def is_simple(text: str) -> bool:
    """Whether every character takes one column and is drawn as itself."""
    return text.isascii() and text.isprintable()


def column_edges(text: str) -> Sequence[int]:
    """The column at which each character starts, and then the column at which the text ends."""
    if is_simple(text):
        return range(len(text) + 1)
    edges = array("i")
    column = 0
    for stretch in text.split("\t"):
        edges.extend(accumulate(map(_width, stretch), initial=column))
        column = (edges[-1] // TAB_COLUMNS + 1) * TAB_COLUMNS
    return edges


def index_at(edges: Sequence[int], column: float) -> int:
    """The character that covers a column, never a combining mark; past the end, the text's length."""
    return max(bisect_right(edges, column) - 1, 0)


def wrap_starts(text: str, edges: Sequence[int], width: int) -> list[int]:
    """The index at which each row starts. Rows break after a space or else a sign, but stay at least half full."""
    starts = [0]
    while edges[-1] - edges[start := starts[-1]] > width:
        fitting = max(index_at(edges, edges[start] + width), index_at(edges, edges[start + 1]))
        if fitting == len(text):
            break
        middle = (start + fitting) // 2
        last = text.rfind(" ", middle, fitting)
        if last < 0:
            last = max(text.rfind(sign, middle, fitting) for sign in _BREAKING_SIGNS)
        starts.append(fitting if last < 0 else index_at(edges, edges[last + 1]))
    return starts
