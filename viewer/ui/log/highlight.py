"""Colours for Pygments tokens, terminal codes and the user's rules. Importing this does not import Pygments."""

from functools import lru_cache
from typing import NamedTuple

from PySide6.QtGui import QColor

from viewer.document.rows.ansi import TerminalColor, TerminalStyle
from viewer.ui.theme.colors import Colors

RULE_COLORS = ("blue", "orange", "green", "purple", "teal", "pink", "red", "yellow")

# A token type is a tuple of names, and inherits from its prefixes.
_TOKEN_ROLES: dict[tuple[str, ...], str] = {
    ("Comment",): "muted",
    ("Comment", "Preproc"): "keyword",
    ("Comment", "PreprocFile"): "string",
    ("Keyword",): "keyword",
    ("Keyword", "Type"): "type",
    ("Operator", "Word"): "keyword",
    ("Literal", "Number"): "number",
    ("Literal", "String"): "string",
    ("Name", "Builtin"): "type",
    ("Name", "Class"): "type",
    ("Name", "Decorator"): "function",
    ("Name", "Exception"): "type",
    ("Name", "Function"): "function",
    ("Log", "Error"): "error",
    ("Log", "Warning"): "warning",
    ("Log", "Success"): "success",
    ("Log", "Quiet"): "muted",
    ("Log", "Path"): "path",
}
_TERMINAL_ROLES = ("muted", "error", "success", "warning", "accent", "keyword", "type", "text")
_TINT_OPACITY = 0.24


class Ink(NamedTuple):
    color: str
    bold: bool = False
    italic: bool = False
    underline: bool = False


@lru_cache(maxsize=512)
def token_color(colors: Colors, token_type: tuple[str, ...]) -> str:
    inherited = (_TOKEN_ROLES.get(tuple(token_type[:length])) for length in range(len(token_type), 0, -1))
    return str(getattr(colors, next(filter(None, inherited), "text")))


def rule_color(colors: Colors, name: str) -> str:
    return dict(zip(RULE_COLORS, (*colors.series, colors.error, colors.warning), strict=True)).get(name, colors.accent)


@lru_cache(maxsize=512)
def tint(color: str, opacity: float = _TINT_OPACITY) -> str:
    """A see-through background, on which every text colour stays readable."""
    return f"#{round(opacity * 255):02x}{color[1:]}"


def selection_tint(colors: Colors) -> str:
    """See-through, so that matches and rules show under it."""
    return tint(colors.accent)


@lru_cache(maxsize=512)
def terminal_look(colors: Colors, style: TerminalStyle) -> tuple[Ink, str | None]:
    """The ink and background for a terminal style. It keeps the hues, but never lets text vanish."""
    color = colors.muted if style.faint else _terminal_color(colors, style.color)
    background = None if style.background is None else tint(_terminal_color(colors, style.background))
    if style.inverse:
        color, background = colors.text, tint(color)
    return Ink(color, style.bold, style.italic, style.underline), background


def _terminal_color(colors: Colors, color: TerminalColor | None) -> str:
    if color is None:
        return colors.text
    if isinstance(color, int):
        return str(getattr(colors, _TERMINAL_ROLES[color % 8]))
    exact = QColor(*color)
    lightness = max(exact.lightness(), 170) if colors.dark else min(exact.lightness(), 68)
    return QColor.fromHsl(exact.hslHue(), exact.hslSaturation(), lightness).name()
