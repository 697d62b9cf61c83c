"""The colours and weights that terminal escape codes ask for."""

import re
from functools import lru_cache
from typing import NamedTuple

TerminalColor = int | tuple[int, int, int]  # one of the 16 that a theme chooses, or red, green and blue


class TerminalStyle(NamedTuple):
    color: TerminalColor | None = None
    background: TerminalColor | None = None
    bold: bool = False
    faint: bool = False
    italic: bool = False
    underline: bool = False
    inverse: bool = False


UNSTYLED = TerminalStyle()

_GRAPHICS = re.compile(r"\x1b\[([0-9;:]{0,100})m")
# Code 8, which conceals text, is left out on purpose.
_SWITCHES = {
    1: {"bold": True},
    2: {"faint": True},
    3: {"italic": True},
    4: {"underline": True},
    7: {"inverse": True},
    22: {"bold": False, "faint": False},
    23: {"italic": False},
    24: {"underline": False},
    27: {"inverse": False},
}
_CUBE_LEVELS = (0, 95, 135, 175, 215, 255)


@lru_cache(maxsize=1024)
def restyle(style: TerminalStyle, code: str) -> TerminalStyle:
    """The style that holds after `code`."""
    graphics = _GRAPHICS.fullmatch(code)
    if not graphics:
        return style
    # In "38:2::r:g:b" the empty field is a colour space, not a zero.
    numbers = iter(int(field or 0) for field in re.split("[;:]", graphics[1].replace("::", ":")))
    for number in numbers:
        if number == 0:
            style = UNSTYLED
        elif number in _SWITCHES:
            style = style._replace(**_SWITCHES[number])
        elif 30 <= number <= 49 or 90 <= number <= 107:
            color: TerminalColor | None = None
            if number % 10 < 8:
                color = number % 10 + (8 if number >= 90 else 0)
            elif number % 10 == 8 and next(numbers, 5) == 5:
                color = _indexed_color(next(numbers, 0) % 256)
            elif number % 10 == 8:
                color = (next(numbers, 0) % 256, next(numbers, 0) % 256, next(numbers, 0) % 256)
            style = style._replace(color=color) if number // 10 in (3, 9) else style._replace(background=color)
    return style


def _indexed_color(index: int) -> TerminalColor:
    if index < 16:
        return index
    if index < 232:
        index -= 16
        return _CUBE_LEVELS[index // 36], _CUBE_LEVELS[index // 6 % 6], _CUBE_LEVELS[index % 6]
    grey = 8 + 10 * (index - 232)
    return grey, grey, grey
