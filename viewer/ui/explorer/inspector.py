"""The right of the explorer: the chosen name as text, the formula's diagram, or a comparison."""

from collections.abc import Callable
from enum import IntEnum

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QComboBox, QStackedWidget, QTabBar, QWidget

from viewer.symbols.demangle import demangling_note
from viewer.symbols.names import parse
from viewer.symbols.tree import Node, build_tree
from viewer.ui import plain
from viewer.ui.context import Context
from viewer.ui.explorer.comparison import Comparison
from viewer.ui.explorer.headings import button, heading
from viewer.ui.explorer.name_text import NameText

_MARGIN = 6


class View(IntEnum):
    NAME = 0
    DIAGRAM = 1
    COMPARE = 2


class Spelling(IntEnum):
    SHORT = 0
    FULL = 1
    PRINTED = 2


_SPELLINGS = (
    ("Short", "Without namespaces and default arguments"),
    ("Full", "Every argument, with template parameters replaced by their values"),
    ("As printed", "As the log has it, before demangling and substitution"),
)


class Inspector(QWidget):
    view_changed = Signal()

    def __init__(self, context: Context, diagram: QWidget) -> None:
        super().__init__()
        self._node: Node | None = None
        self._printed = ""
        self._has_diagram = False
        self._prefers_diagram = True
        self.text = NameText(context, "Name")
        self.comparison = Comparison(context)
        self.tabs = QTabBar()
        self.tabs.setExpanding(False)
        self.tabs.setAccessibleName("View")
        self.note = plain.label(wrap=True)
        self._notice = plain.bar(self.note, look="notice")
        self._pages = QStackedWidget()
        for title, page in (("Name", self.text), ("Diagram", diagram), ("Compare", self.comparison)):
            self.tabs.addTab(title)
            self._pages.addWidget(page)
        self.spelling = QComboBox()
        self.spelling.setAccessibleName("Spelling")
        for index, (title, help_text) in enumerate(_SPELLINGS):
            self.spelling.addItem(title)
            self.spelling.setItemData(index, help_text, Qt.ItemDataRole.ToolTipRole)
        self._depth_buttons = [
            button("Fold one level (-)", self.fold_level, "fold-level"),
            button("Unfold one more level (+)", self.unfold_level, "unfold-level"),
            button("Collapse all (_)", self.collapse_all, "fold-all"),
            button("Expand all (*)", self.expand_all, "unfold-all"),
        ]
        plain.column(self, self._bar(), self._notice, self._pages)
        self._notice.hide()
        self.tabs.currentChanged.connect(self._show_page)
        self.spelling.currentIndexChanged.connect(self._write)
        self.comparison.changed.connect(self._count_differences)

    @property
    def view(self) -> View:
        return View(self.tabs.currentIndex())

    def show_view(self, view: View) -> None:
        self.tabs.setCurrentIndex(view)

    def next_view(self) -> None:
        following = [View((self.view + step) % len(View)) for step in range(1, len(View))]
        self.show_view(next(view for view in following if self.tabs.isTabVisible(view)))

    def next_spelling(self) -> None:
        self.show_view(View.NAME)
        self.spelling.setCurrentIndex((self.spelling.currentIndex() + 1) % len(Spelling))

    def offer_diagram(self, offered: bool) -> None:
        self._has_diagram = offered
        if not offered and self.view is View.DIAGRAM:
            self.show_view(View.NAME)
        self.tabs.setTabVisible(View.DIAGRAM, offered)
        self._show_controls()

    def begin(self, conversion: tuple[str, str] | None) -> None:
        """Choose the view for a new chain. A comparison that the user has begun goes on."""
        if conversion:
            self.comparison.show_pair(*map(parse, conversion))
        elif self.comparison.is_complete:
            self.comparison.show_pair(None, None)
        if conversion and not self._has_diagram:
            self.show_view(View.COMPARE)
        elif self.view is not View.COMPARE or conversion or self.comparison.is_empty:
            self.show_view(View.DIAGRAM if self._has_diagram and self._prefers_diagram else View.NAME)

    def show_node(self, node: Node, printed: str) -> None:
        """`printed` is the log's text, before demangling and substitution."""
        self._node, self._printed = node, printed
        self.note.setText(demangling_note(printed))
        self._notice.setVisible(bool(self.note.text()))
        self._write()

    def texts(self) -> tuple[NameText, ...]:
        """Those in view."""
        return self.comparison.texts if self.view is View.COMPARE else (self.text,)

    def fold_level(self) -> None:
        self._refold(lambda text: text.change_depth(-1))

    def unfold_level(self) -> None:
        self._refold(lambda text: text.change_depth(1))

    def collapse_all(self) -> None:
        self._refold(NameText.collapse_all)

    def expand_all(self) -> None:
        self._refold(NameText.expand_all)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_controls()

    def _refold(self, change: Callable[[NameText], None]) -> None:
        if self.view is View.DIAGRAM:
            self.show_view(View.NAME)
        for text in self.texts():
            change(text)

    def _bar(self) -> QWidget:
        bar = heading(self.tabs, None, self.spelling, *self._depth_buttons)
        layout = bar.layout()
        assert layout
        layout.setContentsMargins(0, 0, _MARGIN, 0)
        layout.setSpacing(0)
        layout.setAlignment(self.tabs, Qt.AlignmentFlag.AlignBottom)
        return bar

    def _write(self) -> None:
        spelling, node = self.spelling.currentIndex(), self._node
        if node and spelling == Spelling.PRINTED and self._printed != node.text:
            node = build_tree(self._printed)
        self.text.show_node(node, short=spelling == Spelling.SHORT)

    def _show_page(self) -> None:
        had_focus = self._pages.isAncestorOf(self.window().focusWidget() or self)
        self._pages.setCurrentIndex(self.view)
        if self._has_diagram and self.view is not View.COMPARE:
            self._prefers_diagram = self.view is View.DIAGRAM
        self._show_controls()
        if had_focus:
            (self._pages.currentWidget() or self).setFocus()
        self.view_changed.emit()

    def _show_controls(self) -> None:
        """Those that apply, and of them as many as leave the tabs whole. All have keys too."""
        room = self.width() - self.tabs.sizeHint().width() - _MARGIN
        for control in (self.spelling, *self._depth_buttons):
            applies = self.view is View.NAME or (self.view is View.COMPARE and control is not self.spelling)
            room -= control.sizeHint().width() * applies
            control.setVisible(applies and room >= 0)

    def _count_differences(self) -> None:
        count = len(self.comparison.differences)
        self.tabs.setTabText(View.COMPARE, f"Compare ({count:,})" if count else "Compare")
        self._show_controls()
