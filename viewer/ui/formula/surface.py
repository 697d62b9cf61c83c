"""Mouse, keyboard and tooltips for a widget that shows a formula's parts."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QFocusEvent, QHelpEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QAbstractScrollArea, QToolTip

from viewer.ui.formula.focus import Focus
from viewer.ui.plain import tooltip

_CONSUMED = (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonRelease, QEvent.Type.ToolTip)


class Surface(QObject):
    """`part_at` takes a point of the area's viewport."""

    def __init__(self, area: QAbstractScrollArea, focus: Focus, part_at: Callable[[QPoint], int | None]) -> None:
        super().__init__(area)
        self._focus, self._part_at = focus, part_at
        area.setFrameShape(QAbstractScrollArea.Shape.NoFrame)
        area.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        area.viewport().setMouseTracking(True)
        area.viewport().setCursor(Qt.CursorShape.ArrowCursor)
        area.viewport().installEventFilter(self)
        area.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if isinstance(watched, QAbstractScrollArea):
            if kind == QEvent.Type.FocusIn and self._focus.chosen is None and _came_by_tab(event) and self._focus.parts:
                self._focus.choose(0)  # which shows where the focus is
            return kind == QEvent.Type.KeyPress and isinstance(event, QKeyEvent) and self._focus.handle_key(event)
        if kind == QEvent.Type.Leave:
            self._focus.hover(None)
        elif kind == QEvent.Type.MouseMove and isinstance(event, QMouseEvent):
            self._focus.hover(self._part_at(event.position().toPoint()))
        elif kind == QEvent.Type.MouseButtonPress and isinstance(event, QMouseEvent):
            self._focus.choose(self._part_at(event.position().toPoint()))
        elif kind == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), tooltip(self._focus.describe(self._part_at(event.pos()))))
        return kind in _CONSUMED


def _came_by_tab(event: QEvent) -> bool:
    reasons = (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
    return isinstance(event, QFocusEvent) and event.reason() in reasons
