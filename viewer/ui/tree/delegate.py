"""Paints a row: mark, name, evidence, and the location at the right edge."""

from PySide6.QtCore import QPointF, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPen, QPolygonF
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from viewer.symbols.names import short_name
from viewer.ui.context import Context
from viewer.ui.tree.model import Index, TreeModel
from viewer.ui.tree.row import Mark, Row, Tone
from viewer.words import printable

_MARK_WIDTH = 16
_GAP = 8
_CHIP_PADDING = 5
_FEWEST_CHARACTERS = 8
_CORNERS = {Mark.WARNING: ((0, -0.9), (1, 0.8), (-1, 0.8)), Mark.BLAMED: ((0, -1), (1, 0), (0, 1), (-1, 0))}
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine


def fitted_text(row: Row, metrics: QFontMetrics, width: int) -> str:
    """A function's name sheds its template arguments before any of its own letters."""
    text = row.text
    if not (row.frame and row.frame.function):
        return metrics.elidedText(text, Qt.TextElideMode.ElideRight, width)
    characters = len(text)
    # Letters differ in width, so a guess at how many fit can be too high. The advance is rounded, hence ">=".
    while (taken := metrics.horizontalAdvance(text)) >= max(width, 1) and characters > _FEWEST_CHARACTERS:
        characters = max(min(characters - 1, len(text) * width // taken), _FEWEST_CHARACTERS)
        text = printable(short_name(row.frame.function, row.frame.bindings, characters))
    return metrics.elidedText(text, Qt.TextElideMode.ElideLeft, width)


class RowDelegate(QStyledItemDelegate):
    def __init__(self, context: Context, model: TreeModel) -> None:
        super().__init__(model)
        self._context, self._model = context, model

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, option.fontMetrics.height() + 7)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, colors = self._model.node(index).row, self._context.colors
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(colors.selection))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        space = option.rect.adjusted(0, 0, -_GAP, 0)
        if row.mark not in (Mark.NONE, Mark.BLANK):
            self._paint_mark(painter, QPointF(space.left() + 6, space.center().y() + 1), row.mark)
        if row.mark is not Mark.NONE:
            space.setLeft(space.left() + _MARK_WIDTH)
        painter.setFont(option.font)
        metrics = option.fontMetrics
        if row.aside:
            aside = metrics.elidedText(row.aside, Qt.TextElideMode.ElideLeft, space.width() * 2 // 5)
            painter.setPen(QColor(colors.muted))
            painter.drawText(space, _RIGHT, aside)
            space.setRight(space.right() - metrics.horizontalAdvance(aside) - _GAP)
        wanted = sum(metrics.horizontalAdvance(text) + 2 * _CHIP_PADDING + _GAP for text in row.evidence)
        wanted += metrics.horizontalAdvance(row.remark)
        used = self._paint_text(painter, space.adjusted(0, 0, -min(wanted, space.width() // 2), 0), row, option.font)
        space.setLeft(space.left() + used + _GAP)
        painter.setFont(option.font)
        painter.setPen(QColor(colors.muted))
        painter.drawText(space, _LEFT, metrics.elidedText(row.remark, Qt.TextElideMode.ElideRight, space.width()))
        self._paint_evidence(painter, space, row.evidence)
        painter.restore()

    def _paint_text(self, painter: QPainter, space: QRect, row: Row, base: QFont) -> int:
        font = QFont(base)
        font.setBold(row.tone is Tone.STRONG)
        metrics = QFontMetrics(font)
        text = fitted_text(row, metrics, space.width())
        colors = self._context.colors
        painter.setFont(font)
        painter.setPen(QColor(colors.muted if row.tone is Tone.QUIET else colors.text))
        painter.drawText(space, _LEFT, text)
        return metrics.horizontalAdvance(text)

    def _paint_evidence(self, painter: QPainter, space: QRect, evidence: tuple[str, ...]) -> None:
        metrics, colors = painter.fontMetrics(), self._context.colors
        for whole in evidence:
            text = metrics.elidedText(whole, Qt.TextElideMode.ElideRight, space.width() - 2 * _CHIP_PADDING)
            if text != whole and len(text) < 5:
                return
            width = metrics.horizontalAdvance(text) + 2 * _CHIP_PADDING
            chip = QRect(space.left(), space.top() + 2, width, space.height() - 4)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colors.warning_background))
            painter.drawRoundedRect(chip, 4, 4)
            painter.setPen(QColor(colors.warning))
            painter.drawText(chip.adjusted(_CHIP_PADDING, 0, 0, 0), _LEFT, text)
            space.setLeft(chip.right() + _GAP // 2)

    def _paint_mark(self, painter: QPainter, center: QPointF, mark: Mark) -> None:
        """Marks differ in shape as well as in colour."""
        colors = self._context.colors
        color, radius, filled = {
            Mark.ERROR: (colors.error, 4.5, True),
            Mark.CONSEQUENCE: (colors.error, 4.0, False),
            Mark.WARNING: (colors.warning, 5.0, True),
            Mark.INFO: (colors.muted, 4.0, False),
            Mark.OWN: (colors.accent, 1.8, True),
            Mark.BLAMED: (colors.accent, 4.0, True),
        }[mark]
        painter.setPen(QPen(QColor(color), 1.4, j=Qt.PenJoinStyle.RoundJoin))
        painter.setBrush(QColor(color) if filled else Qt.BrushStyle.NoBrush)
        if corners := _CORNERS.get(mark):
            painter.drawPolygon(QPolygonF([center + QPointF(x, y) * radius for x, y in corners]))
        else:
            painter.drawEllipse(center, radius, radius)
