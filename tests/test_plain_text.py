from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocument

from viewer.ui import plain

MARKUP = "std::unique_ptr<Table> <b>&amp; <img src=x>"


def test_a_tooltip_shows_markup_as_text(context):
    document = QTextDocument()
    document.setHtml(plain.tooltip(MARKUP))
    assert document.toPlainText() == MARKUP


def test_a_label_shows_markup_as_text(context):
    label = plain.label(MARKUP)
    assert (label.textFormat(), label.text()) == (Qt.TextFormat.PlainText, MARKUP)
