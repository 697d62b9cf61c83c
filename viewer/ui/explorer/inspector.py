"""The right of the explorer: the chosen name as text, the formula's diagram, or a comparison."""

from enum import IntEnum

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QButtonGroup, QStackedWidget, QTabBar, QToolButton, QWidget

from viewer.symbols.demangle import demangling_note
from viewer.symbols.tree import Node, build_tree
from viewer.ui import plain
from viewer.ui.context import Context
from viewer.ui.explorer.comparison import Comparison
from viewer.ui.explorer.name_text import NameText

BAR_HEIGHT = 32


class View(IntEnum):
    NAME = 0
    DIAGRAM = 1
    COMPARE = 2


class Spelling(IntEnum):
    SHORT = 0
    FULL = 1
    PRINTED = 2


_SPELLINGS = (
    ("Short", "Without namespaces and default arguments (S)"),
    ("Full", "Every argument, with template parameters replaced by their values (S)"),
    ("As printed", "As the log has it (S)"),
)


class Inspector(QWidget):
    view_changed = Signal()
    command_requested = Signal(str)
    copy_menu_requested = Signal(object)

    def __init__(self, context: Context, diagram: QWidget) -> None:
        super().__init__()
        self._node: Node | None = None
        self._printed = ""
        self.text = NameText(context, "Name")
        self.comparison = Comparison(context)
        self.tabs = QTabBar()
        self.tabs.setAccessibleName("View")
        self.note = plain.label(wrap=True)
        self._notice = plain.bar(self.note, look="notice")
        self._pages = QStackedWidget()
        for title, page in (("Name", self.text), ("Diagram", diagram), ("Compare", self.comparison)):
            self.tabs.addTab(title)
            self._pages.addWidget(page)
        self._spellings = QButtonGroup(self)
        for spelling, (title, help_text) in zip(Spelling, _SPELLINGS, strict=True):
            self._spellings.addButton(_button(title, help_text, checkable=True), spelling)
        self._spellings.button(Spelling.SHORT).setChecked(True)
        self._depth_buttons = [
            self._command_button("−", "Fold one level (-)", "fold_level"),
            self._command_button("+", "Unfold one more level (+)", "unfold_level"),
            self._command_button("None", "Collapse all (_)", "collapse_all"),
            self._command_button("All", "Expand all (*)", "expand_all"),
        ]
        copy = _button("Copy", "Copy as short, full, mangled or formula")
        copy.clicked.connect(lambda: self.copy_menu_requested.emit(copy.mapToGlobal(copy.rect().bottomLeft())))
        bar = plain.bar(self.tabs, None, *self._spellings.buttons(), *self._depth_buttons, copy)
        bar.setFixedHeight(BAR_HEIGHT)
        layout = bar.layout()
        assert layout
        layout.setContentsMargins(0, 0, 6, 0)
        layout.setSpacing(1)
        layout.setAlignment(self.tabs, Qt.AlignmentFlag.AlignBottom)
        plain.column(self, bar, self._notice, self._pages)
        self._notice.hide()
        self.tabs.currentChanged.connect(self._show_page)
        self._spellings.idToggled.connect(lambda _, checked: self._write() if checked else None)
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
        following = self._spellings.button((self._spellings.checkedId() + 1) % len(Spelling))
        (following if following.isEnabled() else self._spellings.button(Spelling.SHORT)).setChecked(True)

    def offer_diagram(self, offered: bool) -> None:
        if not offered and self.view is View.DIAGRAM:
            self.show_view(View.NAME)
        self.tabs.setTabVisible(View.DIAGRAM, offered)

    def show_node(self, node: Node, printed: str) -> None:
        """`printed` is the log's text, before demangling and substitution."""
        self._node, self._printed = node, printed
        self._spellings.button(Spelling.PRINTED).setEnabled(printed != node.text)
        self.note.setText(demangling_note(printed))
        self._notice.setVisible(bool(self.note.text()))
        self._write()

    def texts(self) -> tuple[NameText, ...]:
        """Those in view."""
        return self.comparison.texts if self.view is View.COMPARE else (self.text,)

    def _write(self) -> None:
        spelling = self._spellings.checkedId()
        is_other = spelling == Spelling.PRINTED and self._spellings.button(spelling).isEnabled()
        self.text.show_node(build_tree(self._printed) if is_other else self._node, short=spelling == Spelling.SHORT)

    def _show_page(self) -> None:
        had_focus = self._pages.isAncestorOf(self.window().focusWidget() or self)
        self._pages.setCurrentIndex(self.view)
        for button in self._spellings.buttons():
            button.setVisible(self.view is View.NAME)
        for button in self._depth_buttons:
            button.setVisible(self.view is not View.DIAGRAM)
        if had_focus:
            (self._pages.currentWidget() or self).setFocus()
        self.view_changed.emit()

    def _count_differences(self) -> None:
        count = len(self.comparison.differences)
        self.tabs.setTabText(View.COMPARE, f"Compare ({count:,})" if count else "Compare")

    def _command_button(self, title: str, help_text: str, command: str) -> QToolButton:
        button = _button(title, help_text)
        button.clicked.connect(lambda: self.command_requested.emit(command))
        return button


def _button(title: str, help_text: str, checkable: bool = False) -> QToolButton:
    button = QToolButton()
    button.setText(title)
    button.setToolTip(help_text)
    button.setAccessibleName(help_text)
    button.setCheckable(checkable)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return button
