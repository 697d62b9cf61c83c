"""The light and dark palettes. Panes take every colour from here."""

from typing import NamedTuple


class Colors(NamedTuple):
    dark: bool
    background: str  # of content: the log, trees, fields
    surface: str  # of bars, headers and gutters
    border: str
    hover: str
    selection: str
    current_line: str
    text: str
    muted: str
    faint: str  # line numbers and rules; not for text that must be read
    accent: str
    error: str
    error_background: str
    warning: str
    warning_background: str
    success: str
    match_background: str
    keyword: str
    type: str
    function: str
    number: str
    string: str
    path: str
    series: tuple[str, ...]  # to tell operands, ranks or rules apart


LIGHT = Colors(
    dark=False,
    background="#ffffff",
    surface="#f4f5f7",
    border="#dcdfe4",
    hover="#eaecf0",
    selection="#d5e4fb",
    current_line="#edf3fe",
    text="#1d2330",
    muted="#5d6675",
    faint="#8d95a3",
    accent="#2660c9",
    error="#c22b36",
    error_background="#fdecec",
    warning="#8f5b00",
    warning_background="#fdf3dc",
    success="#1b7440",
    match_background="#ffe48a",
    keyword="#8a3ab5",
    type="#0b6e7a",
    function="#2453b3",
    number="#a14e0c",
    string="#2a7031",
    path="#46608a",
    series=("#2660c9", "#b0470c", "#1b7440", "#8a3ab5", "#0b6e7a", "#b52a6f"),
)

DARK = Colors(
    dark=True,
    background="#191c22",
    surface="#21252d",
    border="#333945",
    hover="#2a2f39",
    selection="#294066",
    current_line="#212a3a",
    text="#dde1e8",
    muted="#9ba4b3",
    faint="#6b7484",
    accent="#76a7fa",
    error="#ff858b",
    error_background="#3d2328",
    warning="#e8b85c",
    warning_background="#39301c",
    success="#72cc92",
    match_background="#5f4c12",
    keyword="#cf9cf0",
    type="#68c8d2",
    function="#8fb6fb",
    number="#eba872",
    string="#99cf8e",
    path="#9db2d4",
    series=("#76a7fa", "#f2a068", "#72cc92", "#cf9cf0", "#68c8d2", "#f590bd"),
)
