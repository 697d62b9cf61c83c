"""The widget that shows the rows. It paints them itself, and only those in view."""

from functools import cache

from PySide6.QtCore import QObject, QPoint, QPointF, QSize, Qt, Signal
from PySide6.QtGui import (
    QAccessible,
    QAccessibleInterface,
    QContextMenuEvent,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QWidget

from viewer.document.rows.mapping import Position, Row
from viewer.ui.log.decoration import Decoration
from viewer.ui.log.grid import Grid, color_of
from viewer.ui.log.movement import Movement
from viewer.ui.log.painter import TEXT_PADDING, RowPainter, gutter_width
from viewer.ui.log.reading import Reading

_WHEEL_NOTCH = 120
_COLUMNS_PER_WHEEL_ROW = 3


class LogView(QWidget):
    menu_requested = Signal(QPoint)

    def __init__(self, reading: Reading, movement: Movement) -> None:
        super().__init__()
        self.reading = reading
        self.grid = Grid(reading.context.font)
        self._movement = movement
        self.decoration = Decoration(reading, self.update)
        self._told_position = Position(0)
        self._painted: object = None
        self._wheel_remainder = [0.0, 0.0]
        self.setAccessibleName("Log text")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(QSize(120, 40))
        _offer_to_screen_readers()
        reading.changed.connect(self.update)
        reading.updated.connect(self._fit)
        reading.changed.connect(self._tell_screen_reader)
        reading.context.look_changed.connect(self._change_look)

    @property
    def text_left(self) -> int:
        return gutter_width(self.reading, self.grid) + TEXT_PADDING

    def row_at(self, point: QPointF) -> Row:
        visible = self.reading.screen.visible
        return visible[min(max(int(point.y() // self.grid.row_height), 0), len(visible) - 1)]

    def position_at(self, point: QPointF) -> Position:
        screen, row = self.reading.screen, self.row_at(point)
        if point.y() >= len(screen.visible) * self.grid.row_height and screen.at_end:
            return self.reading.rows.end_of_line(row.line)
        column = (point.x() - self.text_left) / self.grid.cell_width
        return screen.position_at(row, min(max(column, 0), screen.width))

    def placeholder(self) -> str:
        """What to say when there are no rows."""
        reading, document = self.reading, self.reading.document
        if document is None:
            return ""
        if reading.filtering and reading.rows.lines.count:
            return "No line passes the filter." if reading.filtering.done else "Filtering…"
        return (
            "Waiting for the first line…"
            if reading.is_live
            else "Reading…"
            if document.loading
            else "This log is empty."
        )

    def _tell_screen_reader(self) -> None:
        if QAccessible.isActive() and self.hasFocus() and self._told_position != self.reading.caret.position:
            from viewer.ui.log.accessible import announce_caret

            self._told_position = self.reading.caret.position
            announce_caret(self)

    def _change_look(self) -> None:
        self.grid = Grid(self.reading.context.font)
        self._fit()
        self.update()

    def _fit(self) -> None:
        screen = self.reading.screen
        columns = max(int((self.width() - self.text_left - 2) / self.grid.cell_width), 1)
        size = (columns, max(self.height() // self.grid.row_height, 1))
        if size != (screen.width, screen.height):
            screen.width, screen.height = size
            self.reading.refresh()
        # A paint takes time from the work that has just reported.
        if self._painted != self.reading.findings_in_view():
            self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        colors, self._painted = self.reading.context.colors, self.reading.findings_in_view()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), color_of(colors.background))
            if not self.reading.screen.visible:
                painter.setPen(color_of(colors.muted))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self.placeholder())
                return
            self.grid.begin(painter)
            self.decoration.begin_frame()
            RowPainter(self.reading, self.decoration, self.grid, painter, self.rect()).paint(self.hasFocus())
            self.decoration.end_frame()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.setAccepted(self._movement.press(event))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            event.ignore()
            return
        rows_per_unit = QApplication.wheelScrollLines() / _WHEEL_NOTCH
        turned = event.angleDelta()
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier and not turned.x():
            turned = turned.transposed()
        # A touchpad sends fractions of a row.
        self._wheel_remainder[0] -= turned.x() * rows_per_unit * _COLUMNS_PER_WHEEL_ROW
        self._wheel_remainder[1] -= turned.y() * rows_per_unit
        columns, rows = map(int, self._wheel_remainder)
        self._wheel_remainder[0] -= columns
        self._wheel_remainder[1] -= rows
        if columns:
            self._movement.scroll_sideways(columns)
        if rows:
            self._movement.scroll(rows)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_requested.emit(event.globalPos())


@cache
def _offer_to_screen_readers() -> None:
    QAccessible.installFactory(_accessible_for)


def _accessible_for(_class_name: str, widget: QObject) -> QAccessibleInterface | None:
    if not isinstance(widget, LogView):
        return None
    from viewer.ui.log.accessible import AccessibleView

    return AccessibleView(widget)
