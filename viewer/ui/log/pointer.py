"""Selecting, folding and marking with the mouse."""

from collections.abc import Callable
from time import monotonic

from PySide6.QtCore import QEvent, QObject, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from viewer.document.rows.cells import index_at
from viewer.document.rows.mapping import Position
from viewer.document.rows.piece import Piece, ShortName
from viewer.ui.log.movement import Movement
from viewer.ui.log.painter import FOLD_WIDTH, MARK_WIDTH, TEXT_PADDING
from viewer.ui.log.view import LogView

Unit = Callable[[Position], tuple[Position, Position]]

_AUTOSCROLL_MILLISECONDS = 30


class Pointer(QObject):
    mark_clicked = Signal(object)
    selected = Signal()

    def __init__(self, view: LogView, movement: Movement) -> None:
        super().__init__(view)
        self._view = view
        self._reading = view.reading
        self._movement = movement
        # A drag grows by characters, words or lines, and always holds the one that it started on.
        self._unit: Unit | None = None
        self._first_unit = (Position(0), Position(0))
        self._point = QPointF()
        self._double_clicked_at = 0.0
        self._autoscroll = QTimer(self, interval=_AUTOSCROLL_MILLISECONDS)
        self._autoscroll.timeout.connect(self._scroll_towards_pointer)
        view.setMouseTracking(True)
        view.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent):
            return False
        previous, self._point = self._point, event.position()
        if event.type() == QEvent.Type.MouseButtonRelease:
            self._release()
        elif not self._reading.screen.visible:
            pass
        elif event.type() == QEvent.Type.MouseMove:
            self._move()
        elif event.button() == Qt.MouseButton.LeftButton:
            self._press(event, has_moved=(previous - self._point).manhattanLength() > QApplication.startDragDistance())
        elif event.button() == Qt.MouseButton.RightButton:
            selection = self._reading.caret.selection
            if not selection or not selection[0] <= self._position() <= selection[1]:
                self._reading.caret.place(self._position())
                self._reading.changed.emit()
        return False

    def _name(self) -> tuple[Piece, ShortName] | None:
        """The shortened name under the pointer."""
        screen, view = self._reading.screen, self._view
        if (
            not screen.visible
            or self._point.x() < view.text_left
            or self._point.y() >= len(screen.visible) * view.grid.row_height
        ):
            return None
        row, column = view.row_at(self._point), (self._point.x() - view.text_left) / view.grid.cell_width
        for strip in () if self._reading.rows.folds.fold_at(row.line) else screen.strips(row):
            index = index_at(strip.piece.edges, column - strip.shift)
            if strip.column(strip.start) <= column and index < strip.stop and (name := strip.piece.name_at(index)):
                return strip.piece, name
        return None

    def _position(self) -> Position:
        return self._view.position_at(self._point)

    def _press(self, event: QMouseEvent, has_moved: bool) -> None:
        reading, x = self._reading, self._point.x()
        caret, line, gutter = reading.caret, self._view.row_at(self._point).line, self._view.text_left - TEXT_PADDING
        is_double = event.type() == QEvent.Type.MouseButtonDblClick
        is_triple = (
            not has_moved and (monotonic() - self._double_clicked_at) * 1000 < QApplication.doubleClickInterval()
        )
        self._double_clicked_at = monotonic() if is_double else 0.0
        if x < MARK_WIDTH:
            self.mark_clicked.emit(line)
            return
        on_fold_stripe = gutter - FOLD_WIDTH <= x < gutter and reading.rows.folds.stretch_at(line)
        if on_fold_stripe or (is_double and reading.rows.folds.fold_at(line)):
            reading.toggle_fold(line)
            return
        self._unit = caret.line_at if x < gutter or is_triple else caret.word_at if is_double else lambda at: (at, at)
        extend = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        self._first_unit = (caret.anchor, caret.anchor) if extend else self._unit(self._position())
        self._drag()
        reading.line_chosen.emit(line)

    def _move(self) -> None:
        if self._unit is None:
            over_text = self._point.x() >= self._view.text_left - TEXT_PADDING
            shape = Qt.CursorShape.IBeamCursor if over_text else Qt.CursorShape.ArrowCursor
            named = self._name()
            self._view.setCursor(Qt.CursorShape.PointingHandCursor if named else shape)
            hidden = named[1].plain_stop - named[1].plain_start if named else 0
            self._view.setToolTip(f"Click to show all {hidden:,} characters" if named else "")
            return
        self._drag()
        if not self._autoscroll.isActive():
            self._autoscroll.start()

    def _drag(self) -> None:
        if self._unit and self._reading.screen.visible:
            (start, stop), (first_start, first_stop) = self._unit(self._position()), self._first_unit
            backwards = start < first_start
            self._reading.caret.place(first_stop if backwards else first_start)
            self._reading.caret.place(start if backwards else max(stop, first_stop), extend=True)
            self._reading.changed.emit()

    def _scroll_towards_pointer(self) -> None:
        view, x, y = self._view, self._point.x(), self._point.y()
        below, beside = y - min(max(y, 0), view.height()), x - min(max(x, 0), view.width())
        if below:
            self._movement.scroll(_speed(below / view.grid.row_height))
        if beside:
            self._movement.scroll_sideways(_speed(beside / view.grid.cell_width))
        if below or beside:
            self._drag()

    def _release(self) -> None:
        self._autoscroll.stop()
        if self._unit and self._reading.caret.selection:
            self.selected.emit()
        elif self._unit and (named := self._name()):
            named[0].unfold(named[1])
            self._reading.refresh()
        self._unit = None


def _speed(distance: float) -> int:
    return int(distance) + (1 if distance > 0 else -1)
