"""The bars above the explorer's columns."""

from collections.abc import Callable

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame, QToolButton, QWidget

from viewer.bundled import RESOURCES
from viewer.ui import plain

_HEIGHT = 32
_LEAST_WIDTH = 160


def heading(*widgets: QWidget | None) -> QFrame:
    bar = plain.bar(*widgets)
    bar.setFixedHeight(max(_HEIGHT, 2 * bar.fontMetrics().height()))
    bar.setMinimumWidth(_LEAST_WIDTH)
    return bar


def headed(content: QWidget, *widgets: QWidget | None) -> QWidget:
    column = QWidget()
    plain.column(column, heading(*widgets), content)
    return column


def button(text: str, action: Callable[[], None], icon: str = "") -> QToolButton:
    """With an icon, the text is its tooltip."""
    widget = QToolButton()
    widget.setText(text)
    widget.clicked.connect(action)
    if icon:
        widget.setToolTip(text)
        widget.setIcon(QIcon(str(RESOURCES / "icons" / f"{icon}.svg")))
        widget.setProperty("look", "narrow")
    return widget
