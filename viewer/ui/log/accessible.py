"""Give screen readers the rows in view as text, as a terminal does."""

from bisect import bisect_right
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QPoint, QRect
from PySide6.QtGui import QAccessible, QAccessibleTextCursorEvent, QAccessibleTextInterface
from PySide6.QtWidgets import QAccessibleWidget
from shiboken6 import Shiboken

from viewer.document.rows.mapping import Position, Row
from viewer.ui.log.painter import fold_title

if TYPE_CHECKING:
    from viewer.ui.log.view import LogView


class RowsText(QAccessibleTextInterface):
    def __init__(self, view: "LogView") -> None:
        super().__init__()
        self._view = view
        self._reading = view.reading
        self._screen = view.reading.screen

    def _row_text(self, row: Row) -> str:
        if fold := self._reading.rows.folds.fold_at(row.line):
            return f"{fold_title(self._reading.rows.trace_of_fold(fold))} (folded)"
        piece = self._reading.rows.lines.piece(row.line, row.piece)
        # Unwrapped, a line is read whole, however far the view has scrolled sideways.
        return piece.text[row.start : self._reading.rows.stop_of(row)] if self._screen.wrap else piece.text

    def _row_offsets(self) -> list[int]:
        return list(accumulate((len(self._row_text(row)) + 1 for row in self._screen.visible), initial=0))

    def _offset_of(self, position: Position) -> int:
        rows, visible = self._reading.rows, self._screen.visible
        row = rows.row_at(position) if visible else Row(0)
        if row not in visible:
            return self.characterCount() if visible and row > visible[-1] else 0
        index = rows.lines.piece(row.line, row.piece).to_text(position.offset) - row.start
        return self._row_offsets()[visible.index(row)] + min(max(index, 0), len(self._row_text(row)))

    def _position_of(self, offset: int) -> Position:
        if not self._screen.visible:
            return Position(0)
        offsets = self._row_offsets()[:-1]
        screen_row = bisect_right(offsets, max(offset, 0)) - 1
        row = self._screen.visible[screen_row]
        piece = self._reading.rows.lines.piece(row.line, row.piece)
        return Position(row.line, row.piece, piece.to_plain(row.start + max(offset, 0) - offsets[screen_row]))

    def whole(self) -> str:
        return (
            "\n".join(map(self._row_text, self._screen.visible)) if self._screen.visible else self._view.placeholder()
        )

    def text(self, start: int, stop: int, /) -> str:
        return self.whole()[start : stop if stop >= 0 else None]

    def characterCount(self) -> int:
        return len(self.whole())

    def cursorPosition(self) -> int:
        return self._offset_of(self._reading.caret.position)

    def setCursorPosition(self, offset: int, /) -> None:
        self.addSelection(offset, offset)

    def selectionCount(self) -> int:
        # PySide has no way to answer the question that would follow, for the selection's bounds.
        return 0

    def addSelection(self, start: int, stop: int, /) -> None:
        self._reading.caret.place(self._position_of(start))
        self._reading.caret.place(self._position_of(stop), extend=True)
        self._reading.show_caret()

    def setSelection(self, _index: int, start: int, stop: int, /) -> None:
        self.addSelection(start, stop)

    def removeSelection(self, _index: int, /) -> None:
        self.setCursorPosition(self.cursorPosition())

    def scrollToSubstring(self, start: int, _stop: int, /) -> None:
        self._screen.bring_column_into_view(self._position_of(start))
        self._reading.refresh()

    def characterRect(self, offset: int, /) -> QRect:
        position, grid = self._position_of(offset), self._view.grid
        if (screen_row := self._screen.screen_row_of(position)) is None:
            return QRect()
        left = self._view.text_left + round((self._screen.column_of(position) or 0) * grid.cell_width)
        corner = self._view.mapToGlobal(QPoint(left, screen_row * grid.row_height))
        return QRect(corner.x(), corner.y(), round(grid.cell_width), grid.row_height)

    def offsetAtPoint(self, point: QPoint, /) -> int:
        if not self._screen.visible:
            return -1
        return self._offset_of(self._view.position_at(self._view.mapFromGlobal(point).toPointF()))


class AccessibleView(QAccessibleWidget):
    def __init__(self, view: "LogView") -> None:
        super().__init__(view, QAccessible.Role.EditableText)
        self._text = RowsText(view)

    def interface_cast(self, kind: QAccessible.InterfaceType, /) -> Any:
        # PySide cannot derive one class from both interfaces, so the text is an object of its own.
        # It crashes on None, so every other kind gets a null pointer.
        is_text = kind == QAccessible.InterfaceType.TextInterface
        return Shiboken.VoidPtr(Shiboken.getCppPointer(self._text)[0] if is_text else 0)

    def state(self) -> QAccessible.State:
        state = super().state()
        for flag in ("readOnly", "multiLine", "selectableText"):
            setattr(state, flag, True)
        return state

    def text(self, kind: QAccessible.Text, /) -> str:
        return self._text.whole() if kind == QAccessible.Text.Value else super().text(kind)


def announce_caret(view: "LogView") -> None:
    QAccessible.updateAccessibility(QAccessibleTextCursorEvent(view, RowsText(view).cursorPosition()))
