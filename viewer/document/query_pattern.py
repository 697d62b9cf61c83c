"""Rewrites a Python regular expression as a Hyperscan one over UTF-8 bytes that never leaves its line."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from re import _parser  # type: ignore[attr-defined]
from typing import Any

Node = tuple[Any, Any]  # an operation of Python's parser, and its argument
Ranges = list[tuple[int, int]]  # of code points, inclusive

_LAST = 0x10FFFF
_LARGEST_FOLDED_RANGE = 2000
_REST_OF_LINE = r"[^\n]*\n"
_CATEGORIES = {
    "DIGIT": [(48, 57)],
    "SPACE": [(9, 13), (32, 32)],
    "WORD": [(48, 57), (65, 90), (95, 95), (97, 122)],
}
_ANCHORS = {"AT_BEGINNING": "^", "AT_END": "$", "AT_BOUNDARY": r"\b", "AT_NON_BOUNDARY": r"\B"}
_NOT_LINEAR = {
    "ASSERT": "Lookahead and lookbehind",
    "ASSERT_NOT": "Lookahead and lookbehind",
    "FAILURE": "Lookahead and lookbehind",
    "GROUPREF": "Backreferences",
    "GROUPREF_EXISTS": "Conditions",
    "ATOMIC_GROUP": "Atomic groups",
    "POSSESSIVE_REPEAT": "Possessive repeats",
}


class Translation:
    """Raises re.error."""

    def __init__(self, expression: str, ignore_case: bool) -> None:
        self.needs_valid_text = False  # a stray byte must first become the U+FFFD that is shown for it
        tree = _parser.parse(expression)
        ignore_case = ignore_case or bool(tree.state.flags & re.IGNORECASE)
        flags = "(?i)" if ignore_case else ""
        self._anchors = _ANCHORS
        self.each_match = flags + self._sequence(tree, ignore_case, False)
        if tree.getwidth()[0]:
            # Text after a CR is shown from the left edge. An empty match would take the CR of a CRLF for that.
            self._anchors = {**_ANCHORS, "AT_BEGINNING": r"(?:^|\r)"}
        # Runs on to the line end, so that a line is reported once however often it matches.
        self.each_line = flags + self._sequence(tree, ignore_case, True)
        runs = groupby(tree, key=lambda node: str(node[0]) == "LITERAL" and node[1] != 0xFFFD)
        literals = ["".join(chr(code) for _, code in nodes) for is_literal, nodes in runs if is_literal]
        self.required_text = max(literals, key=len, default="")  # in every match, in some case

    def _sequence(self, nodes: Sequence[Node], ignore_case: bool, to_line_end: bool) -> str:
        if not nodes:
            return _REST_OF_LINE if to_line_end else ""
        *front, last = nodes
        parts = [self._node(node, ignore_case, False) for node in front]
        return "".join(parts) + self._node(last, ignore_case, to_line_end)

    def _node(self, node: Node, ignore_case: bool, to_line_end: bool) -> str:
        operation, argument = str(node[0]), node[1]
        rest = _REST_OF_LINE if to_line_end else ""
        match operation:
            case "BRANCH":
                return f"(?:{'|'.join(self._sequence(branch, ignore_case, to_line_end) for branch in argument[1])})"
            case "SUBPATTERN":
                _, added, removed, nodes = argument
                inner = bool((ignore_case or added & re.IGNORECASE) and not removed & re.IGNORECASE)
                return f"(?{'i' if inner else '-i'}:{self._sequence(nodes, inner, to_line_end)})"
            case "AT":
                anchor = self._anchors[str(argument).removesuffix("_STRING")]
                return r"\r?\n" if anchor == "$" and to_line_end else anchor + rest
            case "MAX_REPEAT" | "MIN_REPEAT":
                least, most, nodes = argument
                return self._repeat(least, most, nodes, ignore_case) + rest
            case "LITERAL" if 32 <= argument < 127:
                return re.escape(chr(argument)) + rest
            case _ if operation in _NOT_LINEAR:
                raise re.error(f"{_NOT_LINEAR[operation]} are not supported")
        return self._character(_ranges_of(node, ignore_case)) + rest

    def _repeat(self, least: int, most: int, nodes: Sequence[Node], ignore_case: bool) -> str:
        unbounded = most == _parser.MAXREPEAT
        if unbounded and len(nodes) == 1 and str(nodes[0][0]) in ("ANY", "IN", "NOT_LITERAL"):
            ranges = _ranges_of(nodes[0], ignore_case)
            if _has_all_past_ascii(ranges):
                # Counting characters is slow, and beyond the first few there is no need to.
                counted = f"{self._character(ranges)}{{{least}}}" if least else ""
                return f"{counted}{_byte_class([*_clip(ranges, 0, 127), (128, 255)])}*"
        return f"(?:{self._sequence(nodes, ignore_case, False)}){{{least},{'' if unbounded else most}}}"

    def _character(self, ranges: Ranges) -> str:
        self.needs_valid_text |= bool(_clip(ranges, 0xFFFD, 0xFFFD))
        # The CR of a CRLF is no character of the line.
        narrow = _clip(ranges, 0, 12) + _clip(ranges, 14, 127)
        choices = [_byte_class(narrow)] if narrow else []
        if _has_all_past_ascii(ranges):
            choices.append(r"[\xc0-\xff][\x80-\xbf]*")
        else:
            for edges in ((0x80, 0x7FF), (0x800, 0xFFFF), (0x10000, _LAST)):
                choices += (each for low, high in _clip(ranges, *edges) for each in _utf8_sequences(low, high))
        if not choices:
            raise re.error("A match cannot include a line end")
        return f"(?:{'|'.join(choices)})"


def _ranges_of(node: Node, ignore_case: bool) -> Ranges:
    """The characters that a node matches, but for LF."""
    operation, argument = str(node[0]), node[1]
    members = argument if operation == "IN" else [] if operation == "ANY" else [("LITERAL", argument)]
    negated = operation in ("ANY", "NOT_LITERAL")
    ranges: Ranges = []
    for kind, value in members:
        match str(kind):
            case "NEGATE":
                negated = True
            case "CATEGORY":
                category = _CATEGORIES[str(value).rpartition("_")[2]]
                ranges += _complement(category) if "_NOT_" in str(value) else category
            case _:
                low, high = value if str(kind) == "RANGE" else (value, value)
                ranges += [(low, high), *(_other_cases(low, high) if ignore_case else ())]
    return _complement([*(ranges if negated else _complement(ranges)), (10, 10)])


def _other_cases(low: int, high: int) -> Iterator[tuple[int, int]]:
    for character in map(chr, range(low, min(high, low + _LARGEST_FOLDED_RANGE) + 1)):
        upper = character.upper()
        for other in (character.lower(), upper, upper.lower(), "ς" if upper == "Σ" else ""):
            if len(other) == 1 and other.isascii() == character.isascii():
                yield ord(other), ord(other)


def _complement(ranges: Iterable[tuple[int, int]]) -> Ranges:
    gaps, start = [], 0
    for low, high in [*sorted(ranges), (_LAST + 1, _LAST + 1)]:
        if start < low:
            gaps.append((start, low - 1))
        start = max(start, high + 1)
    return gaps


def _clip(ranges: Ranges, first: int, last: int) -> Ranges:
    return [(max(low, first), min(high, last)) for low, high in ranges if low <= last and high >= first]


def _has_all_past_ascii(ranges: Ranges) -> bool:
    return _clip(ranges, 128, _LAST) == [(128, _LAST)]


def _byte_class(ranges: Ranges) -> str:
    parts = [rf"\x{low:02x}" if low == high else rf"\x{low:02x}-\x{high:02x}" for low, high in ranges]
    return f"[{''.join(parts)}]"


def _utf8_sequences(low: int, high: int) -> list[str]:
    """Splits a range of characters of one encoded length until each byte varies on its own."""
    for tail in (0x3F, 0xFFF, 0x3FFFF):
        if low | tail != high | tail and (low & tail or ~high & tail):
            middle = low | tail if low & tail else (high & ~tail) - 1
            return _utf8_sequences(low, middle) + _utf8_sequences(middle + 1, high)
    lows, highs = (chr(edge).encode(errors="surrogatepass") for edge in (low, high))
    return ["".join(_byte_class([pair]) for pair in zip(lows, highs, strict=True))]
