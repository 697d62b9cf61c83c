"""Find the type or symbol that the user means in a line."""

import re

from viewer.document.rows.lines import NAME_PIECE_BYTES, Lines
from viewer.document.rows.mapping import Position
from viewer.symbols.demangle import SYMBOL
from viewer.symbols.extents import template_extents


def name_near(lines: Lines, position: Position) -> str:
    """The template name or mangled symbol at a position, else the longest one near it."""
    line, number, offset = position
    reach = NAME_PIECE_BYTES // lines.piece_bytes
    before = "".join(lines.piece(line, each).plain for each in range(max(number - reach, 0), number))
    stop = min(number + reach + 1, lines.piece_count(line))
    text, index = before + "".join(lines.piece(line, each).plain for each in range(number, stop)), len(before) + offset
    extents = template_extents(text) + [symbol.span() for symbol in re.finditer(SYMBOL, text, re.ASCII)]
    start, stop = max(extents, key=lambda each: (each[0] <= index <= each[1], each[1] - each[0]), default=(0, 0))
    return text[start:stop]
