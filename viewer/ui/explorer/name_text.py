"""A name as indented, coloured text in which a click folds or unfolds a `<…>` in place."""

from collections.abc import Collection, Iterable, Sequence

from PySide6.QtCore import QEvent, QPoint, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QResizeEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from viewer.symbols.outline import Fold, Outline, outline
from viewer.symbols.tree import Group, Node
from viewer.ui.context import Context
from viewer.ui.explorer.highlight import NameHighlighter, qt_text

_EVERYTHING = 1 << 30
_MOST_LINES_AT_FIRST = 300
_DEEPEST_AT_FIRST = 12
_MOST_MARKS = 50
_TOGGLE_KEYS = (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter)


class NameText(QPlainTextEdit):
    node_hovered = Signal(object)

    def __init__(self, context: Context, name: str) -> None:
        super().__init__()
        self._context = context
        self._root: Node | None = None
        self._short = True
        self._depth: int | None = None  # None: as deep as fits the view
        self._shown_depth = 0
        self._chosen: dict[Group, bool] = {}  # folds that the user set one by one
        self._marked: Sequence[Node] = ()
        self._lit: Node | None = None
        self._hovered: Fold | None = None
        self._size_laid_out = QSize()
        self.outline = Outline("", [], {})
        self.setAccessibleName(name)
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)
        self.setTabChangesFocus(True)
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.document().setDocumentMargin(8)
        self.viewport().setMouseTracking(True)
        self._highlighter = NameHighlighter(context, self.document())
        self.cursorPositionChanged.connect(self._follow_cursor)
        context.look_changed.connect(self._restyle)
        self.setFont(context.font)

    def show_node(self, root: Node | None, short: bool = True) -> None:
        self._root, self._short = root, short
        self._marked, self._lit = (), None
        self.verticalScrollBar().setValue(0)
        self._set_depth(None)

    def show_only(self, nodes: Collection[Node], marked: Sequence[Node]) -> None:
        """Open just the lists around some nodes."""
        self._marked = marked[:_MOST_MARKS]
        self._depth = 0
        self._chosen = dict.fromkeys(_groups_around(self._root, nodes), True) if self._root else {}
        self._lay_out()

    def change_depth(self, change: int) -> None:
        deepest = max((fold.depth for fold in self.outline.folds if fold.is_open), default=0)
        self._set_depth(max(0, min(self._shown_depth, deepest) + change))

    def expand_all(self) -> None:
        self._set_depth(_EVERYTHING)

    def collapse_all(self) -> None:
        self._set_depth(0)

    def toggle(self, fold: Fold) -> None:
        self._depth = self._shown_depth
        self._chosen[fold.group] = not fold.is_open
        self._lay_out()
        cursor = self.textCursor()
        cursor.setPosition(next(shown.start for shown in self.outline.folds if shown.group is fold.group))
        self.setTextCursor(cursor)

    def light(self, node: Node | None) -> None:
        self._lit = node
        self._decorate()

    def fold_at(self, position: int) -> Fold | None:
        """The list whose name, bracket or `…` is at a position."""
        text = self.outline.text
        while position < len(text) and (text[position].isalnum() or text[position] in "_:"):
            position += 1
        for fold in self.outline.folds:
            if position in (fold.start, fold.end - 1) or (not fold.is_open and fold.start <= position < fold.end):
                return fold
        return None

    def node_at(self, position: int) -> Node | None:
        spans = self.outline.spans
        return next((node for node in reversed(spans) if spans[node][0] <= position < spans[node][1]), None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self._hover(self._position_at(event.position().toPoint()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        position = self._position_at(event.position().toPoint())
        fold = None if position is None else self.fold_at(position)
        if fold and event.button() == Qt.MouseButton.LeftButton and not self.textCursor().hasSelection():
            self.toggle(fold)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """A quick second click on a fold is one more click, not the selection of a word."""
        position = self._position_at(event.position().toPoint())
        if position is None or self.fold_at(position) is None:
            super().mouseDoubleClickEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in _TOGGLE_KEYS:
            super().keyPressEvent(event)
            return
        cursor = self.textCursor()
        line_end = cursor.block().position() + cursor.block().length()
        ahead = (fold for fold in self.outline.folds if cursor.position() <= fold.start < line_end)
        around = (fold for fold in reversed(self.outline.folds) if fold.start <= cursor.position() <= fold.end)
        fold = self.fold_at(cursor.position()) or next(ahead, None) or next(around, None)
        if fold:
            self.toggle(fold)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.size() != self._size_laid_out:  # a scroll bar that comes or goes changes only the viewport
            self._lay_out()

    def _set_depth(self, depth: int | None) -> None:
        self._depth = depth
        self._chosen = {}
        self._lay_out()

    def _lay_out(self, force: bool = False) -> None:
        self._size_laid_out = self.size()
        before = self.outline.text
        self.outline = self._outline_to_show()
        self._hovered = None
        if force or self.outline.text != before:
            scrolled = self.verticalScrollBar().value()
            self.setPlainText(qt_text(self.outline.text))
            self.verticalScrollBar().setValue(scrolled)
        self._decorate()

    def _outline_to_show(self) -> Outline:
        if self._depth is not None:
            self._shown_depth = self._depth
            return self._outline(self._depth)
        rows = (self.height() - 16) // self.fontMetrics().lineSpacing()
        best, self._shown_depth = self._outline(0), 0
        while self._shown_depth < _DEEPEST_AT_FIRST and not all(fold.is_open for fold in best.folds):
            if sum(len(fold.group.items) for fold in best.folds if not fold.is_open) > _MOST_LINES_AT_FIRST:
                break
            deeper = self._outline(self._shown_depth + 1)
            if self._shown_depth and deeper.text.count("\n") >= rows:
                break
            best = deeper
            self._shown_depth += 1
        return best

    def _outline(self, depth: int) -> Outline:
        if self._root is None:
            return Outline("", [], {})
        columns = (self.width() - 32) // self.fontMetrics().horizontalAdvance("0")
        return outline(self._root, self._short, lambda group, level: self._chosen.get(group, level <= depth), columns)

    def _position_at(self, point: QPoint) -> int | None:
        """Of the character under the pointer; Qt gives the nearest gap between two."""
        cursor = self.cursorForPosition(point)
        gap = self.cursorRect(cursor)
        if abs(point.x() - gap.x()) > self.fontMetrics().horizontalAdvance("0") or point.y() > gap.bottom():
            return None
        return max(0, cursor.position() - (point.x() < gap.x()))

    def _hover(self, position: int | None) -> None:
        self._hovered = None if position is None else self.fold_at(position)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if self._hovered else Qt.CursorShape.IBeamCursor)
        self.node_hovered.emit(None if position is None else self.node_at(position))
        self._decorate()

    def _follow_cursor(self) -> None:
        if self.hasFocus():
            self.node_hovered.emit(self.node_at(self.textCursor().position()))

    def _restyle(self) -> None:
        self.setFont(self._context.font)
        self._lay_out(force=True)

    def _decorate(self) -> None:
        colors = self._context.colors
        tints = [(self._span_of(node), colors.match_background) for node in self._marked]
        if self._lit:
            tints.append((self._span_of(self._lit), colors.selection))
        if self._hovered:
            tints.append(((self._hovered.start, self._hovered.end), colors.hover))
        self.setExtraSelections([self._tint(*span, color) for span, color in tints])

    def _span_of(self, wanted: Node) -> tuple[int, int]:
        """If it is folded away, or part of an alias, that of what stands for it."""
        spans = self.outline.spans
        around = (
            node for node in reversed(spans) if node.source is wanted.source and node.start <= wanted.start < node.end
        )
        return spans.get(wanted) or next((spans[node] for node in around), (0, 0))

    def _tint(self, start: int, end: int, color: str) -> QTextEdit.ExtraSelection:
        tint = QTextEdit.ExtraSelection()
        cursor = QTextCursor(self.document())
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        look = QTextCharFormat()
        look.setBackground(QColor(color))
        tint.cursor, tint.format = cursor, look
        return tint


def _groups_around(root: Node, nodes: Collection[Node]) -> Iterable[Group]:
    wanted = set(nodes)
    for node in reversed(list(root.walk())) if wanted else ():
        for group in node.groups:
            if not wanted.isdisjoint(group.items):
                wanted.add(node)
                yield group
