"""Find the type or symbol that the user means in a line."""

import re

from viewer.symbols.demangle import SYMBOL
from viewer.symbols.extents import template_extents


def name_near(text: str, index: int) -> str:
    """The template name or mangled symbol at an index, else the longest one in the text."""
    extents = template_extents(text) + [symbol.span() for symbol in re.finditer(SYMBOL, text, re.ASCII)]
    start, stop = max(extents, key=lambda each: (each[0] <= index <= each[1], each[1] - each[0]), default=(0, 0))
    return text[start:stop]
