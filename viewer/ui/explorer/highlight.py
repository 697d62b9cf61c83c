"""The colours of a name's text."""

import re
from collections.abc import Iterator

from PySide6.QtGui import QColor, QSyntaxHighlighter, QTextDocument

from viewer.ui.context import Context

_LONGEST_COLORED = 2000

# Each group is named after a colour of the theme.
_TOKEN = re.compile(
    r"(?P<accent>T[₀-₉]+|…)"
    r"|(?P<keyword>\b(?:const|volatile|class|struct|enum|typename|static|unsigned|signed|void|bool|char|short|int|long"
    r"|float|double|auto|lambda|with)\b)"
    r"|(?P<number>-?\b\d\w*|\b(?:true|false)\b)"
    r"|(?P<muted>(?:\b_*[a-z]\w*|\bEigen)?::|[<>(),\[\]{}])"
    r"|(?P<type>\w+(?=<))"
    r"|\w+"
)


def colored_spans(text: str) -> Iterator[tuple[int, int, str]]:
    """The start, end and colour's name of what is not in the plain text colour."""
    for match in _TOKEN.finditer(text, 0, _LONGEST_COLORED):
        if match.lastgroup:
            yield match.start(), match.end(), match.lastgroup


def qt_text(text: str) -> str:
    """Text in which Qt, which counts in UTF-16, agrees with Python on every position."""
    return text if text.isascii() else re.sub("[\U00010000-\U0010ffff]", "�", text)


class NameHighlighter(QSyntaxHighlighter):
    def __init__(self, context: Context, document: QTextDocument) -> None:
        super().__init__(document)
        self._context = context

    def highlightBlock(self, text: str) -> None:
        for start, end, color in colored_spans(text):
            self.setFormat(start, end - start, QColor(getattr(self._context.colors, color)))
