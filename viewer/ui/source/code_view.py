"""Highlighted code with line numbers and one marked line."""

from itertools import groupby

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextCharFormat,
    QTextCursor,
    QTextFormat,
)
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QWidget

from viewer.ui.context import Context
from viewer.ui.log.highlight import token_color
from viewer.ui.source.excerpt import Code

_GUTTER_PADDING = 10
_MARK_WIDTH = 3
_TAB_COLUMNS = 4
_UNLIMITED_HEIGHT = (1 << 24) - 1


class CodeView(QPlainTextEdit):
    line_entered = Signal()  # by Enter or a double-click

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._code, self._marked, self._one_line = Code(1, ()), 0, False
        self._gutter = _Gutter(self)
        self.setAccessibleName("Source code")
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)
        self.setTextInteractionFlags(self.textInteractionFlags() | Qt.TextInteractionFlag.TextSelectableByKeyboard)
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.updateRequest.connect(self._repaint_gutter)
        context.look_changed.connect(self._fill)

    @property
    def current_line(self) -> int:
        return self._code.first_number + self.textCursor().blockNumber()

    def show_code(self, code: Code, marked: int, one_line: bool) -> None:
        """With `one_line` the view takes no more height than that."""
        self._code, self._marked, self._one_line = code, marked, one_line
        self._fill()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.line_entered.emit()
        else:
            super().keyPressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.setTextCursor(self.cursorForPosition(event.position().toPoint()))
        self.line_entered.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._gutter.resize(self.viewportMargins().left(), self.height())
        if event.size().height() != event.oldSize().height():
            self.centerCursor()

    def paint_numbers(self, painter: QPainter) -> None:
        colors, width = self._context.colors, self._gutter.width()
        painter.fillRect(self._gutter.rect(), QColor(colors.surface))
        painter.setFont(self.font())
        block = self.firstVisibleBlock()
        while block.isValid():
            box = self.blockBoundingGeometry(block).translated(self.contentOffset())
            if box.top() > self.height():
                break
            number = self._code.first_number + block.blockNumber()
            row = QRectF(0, box.top(), width, block.layout().boundingRect().height())
            if number == self._marked:
                painter.fillRect(QRectF(0, row.top(), _MARK_WIDTH, row.height()), QColor(colors.accent))
            painter.setPen(QColor(colors.text if number == self._marked else colors.faint))
            painter.drawText(row.adjusted(0, 0, -_GUTTER_PADDING, 0), Qt.AlignmentFlag.AlignRight, str(number))
            block = block.next()

    def _repaint_gutter(self) -> None:
        self._gutter.update()

    def _fill(self) -> None:
        colors = self._context.colors
        self.setFont(self._context.font)
        self.clear()
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        for color, tokens in groupby(self._code.tokens, lambda token: token_color(colors, token[0])):
            style = QTextCharFormat()
            style.setForeground(QColor(color))
            cursor.insertText("".join(text for _, text in tokens), style)
        cursor.deletePreviousChar()  # the last line's end
        cursor.endEditBlock()
        self._fit()
        self._mark()

    def _fit(self) -> None:
        digit = self.fontMetrics().horizontalAdvance("0")
        digits = max(len(str(self._code.first_number + self.blockCount())), 3)
        self.setTabStopDistance(_TAB_COLUMNS * digit)
        self.setViewportMargins(digits * digit + 2 * _GUTTER_PADDING, 0, 0, 0)
        self._gutter.resize(self.viewportMargins().left(), self.height())
        line_height = self.fontMetrics().height() + 2 * (int(self.document().documentMargin()) + 1)
        self.setMaximumHeight(line_height if self._one_line else _UNLIMITED_HEIGHT)
        bars = Qt.ScrollBarPolicy.ScrollBarAlwaysOff if self._one_line else Qt.ScrollBarPolicy.ScrollBarAsNeeded
        self.setHorizontalScrollBarPolicy(bars)
        self.setVerticalScrollBarPolicy(bars)

    def _mark(self) -> None:
        row = self._marked - self._code.first_number
        cursor = QTextCursor(self.document().findBlockByNumber(max(min(row, self.blockCount() - 1), 0)))
        band = QTextEdit.ExtraSelection()
        band.cursor = cursor
        band.format.setBackground(QColor(self._context.colors.current_line))
        band.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
        self.setExtraSelections([band] if row == cursor.blockNumber() else [])
        self.setTextCursor(cursor)
        self.centerCursor()


class _Gutter(QWidget):
    def __init__(self, view: CodeView) -> None:
        super().__init__(view)

    def paintEvent(self, event: QPaintEvent) -> None:
        view = self.parentWidget()
        assert isinstance(view, CodeView)
        with QPainter(self) as painter:
            view.paint_numbers(painter)
