"""The Problems pane: the tree with its filter box and the selected frame's details."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QModelIndex, QPoint, Qt, Signal
from PySide6.QtWidgets import QLineEdit

from viewer.model import Place
from viewer.ui import plain
from viewer.ui.background import Background
from viewer.ui.context import Context
from viewer.ui.pane import Handlers, Pane
from viewer.ui.tree.view import TreeView

if TYPE_CHECKING:
    from viewer.analysis.problems import Analysis
    from viewer.ui.tree.details import FrameDetails
    from viewer.ui.tree.levels import RootNode

_CONTEXT_MENU = (
    *("open_in_editor", "show_origin", None),
    *("copy", "copy_stack", "copy_problem", "copy_report", "copy_symbolize", None),
    *("treat_as_mine", "treat_as_library", None),
    *("expand_all", "collapse_all"),
)


class TreePane(Pane):
    selected = Signal(object, object)  # a Selection or None, and the log line to show or None
    editor_requested = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__(context, "Problems")
        self.view = TreeView(context)
        self.filter_box = QLineEdit(placeholderText="Filter", clearButtonEnabled=True)
        self.filter_box.setMaximumWidth(200)
        self.filter_box.setAccessibleName("Filter problems")
        self.details: FrameDetails | None = None
        self.follows_cause = True  # until the user chooses something else
        self._analysis: Analysis | None = None
        self._root: RootNode | None = None
        self._empty_text = ""
        self._moves_log = True
        self._steering = self._filter_changed = False
        self._builder = Background(self)
        self._column = plain.column(
            self, plain.bar(plain.label("Problems", "heading"), None, self.filter_box), self.view
        )
        self.setFocusProxy(self.view)
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.view.customContextMenuRequested.connect(self._request_menu)
        self.view.selectionModel().currentChanged.connect(self._announce)
        self.view.entered_leaf.connect(self.editor_requested)
        self.filter_box.textChanged.connect(self._refilter)
        self.filter_box.returnPressed.connect(self.view.setFocus)
        self._builder.finished.connect(self._install)

    def show_analysis(self, analysis: "Analysis") -> None:
        if analysis is not self._analysis:
            self._analysis = analysis
            self._rebuild()

    def set_empty_text(self, text: str) -> None:
        self._empty_text = text
        self.view.set_placeholder("No problem matches the filter." if self.filter_box.text() else text)

    def select(self, place: Place, moves_log: bool = True) -> None:
        self.follows_cause = False
        self._go_to(place, moves_log)

    def select_all_of(self, places: Sequence[Place]) -> None:
        if places:
            self.select(places[0])
            self.view.select_also(places[1:])

    def select_line(self, path: str, line: int) -> None:
        from viewer.document.lookup import place_at

        self.follows_cause = False
        if self._root and (place := place_at(self._root.analysis.traces, path, line)):
            self._go_to(place, moves_log=False)

    def handlers(self) -> Handlers:
        from viewer.ui.tree.actions import handlers_for

        handlers = {"filter_problems": self._focus_filter, **handlers_for(self.context, self.view.current_node)}
        if self._root and self._root.problems:
            handlers |= {
                "next_problem": partial(self._step, 1),
                "previous_problem": partial(self._step, -1),
                "expand_all": self._expand_all,
                "collapse_all": self.view.collapseAll,
            }
        return handlers

    def shut_down(self) -> None:
        self._builder.cancel()

    def _refilter(self) -> None:
        self.follows_cause, self._filter_changed = False, True
        self.set_empty_text(self._empty_text)
        self._rebuild()

    def _rebuild(self) -> None:
        if self._analysis:
            self._builder.run(partial(_build_root, self._analysis, self.filter_box.text().strip()))

    def _install(self, root: "RootNode") -> None:
        from viewer.document.lookup import same_place

        before = self.view.current_node.selection
        kept = same_place(before.place, before.analysis.traces, root.analysis.traces) if before else None
        self._root = root
        afresh, self._filter_changed = self.follows_cause or self._filter_changed, False
        self.view.replace_root(root, keep_open=not afresh)
        if kept and kept.trace in root.problem_positions and not afresh:
            self._go_to(kept, moves_log=False, scroll=False)
        elif root.cause:
            self._go_to(root.cause, moves_log=root.cause != kept)
        else:
            self._announce(QModelIndex())

    def _go_to(self, place: Place, moves_log: bool, scroll: bool = True) -> None:
        index = self.view.index_of(place)
        if not index.isValid():
            return
        self._moves_log, self._steering = moves_log, True
        if index == self.view.currentIndex():
            self._announce(index)
        self.view.go_to(index, scroll)
        self._moves_log, self._steering = True, False

    def _announce(self, index: QModelIndex) -> None:
        node = self.view.nodes.node(index)
        if index.isValid() and not self._steering:
            self.follows_cause = False
        if index.isValid() and not node.selection:
            return
        frame = node.selection.frame if node.selection else None
        if frame and not self.details:
            from viewer.ui.tree.details import FrameDetails

            self.details = FrameDetails(self.context)
            self._column.addWidget(self.details)
        if self.details:
            self.details.show_frame(frame)
        self.selected.emit(node.selection, node.log_line if self._moves_log else None)

    def _step(self, direction: int) -> None:
        assert self._root
        selection = self.view.current_node.selection
        position = self._root.problem_positions[selection.place.trace] + direction if selection else 0
        if not 0 <= position < len(self._root.problems):
            self.context.announced.emit(f"This is the {'last' if direction > 0 else 'first'} problem.")
            return
        self.view.collapseAll()
        self.select(self._root.telling_place(position))

    def _expand_all(self) -> None:
        if not self.view.expand_below(QModelIndex()):
            self.context.announced.emit("The tree is too large to expand at once; its first levels are open.")

    def _focus_filter(self) -> None:
        self.filter_box.setFocus()
        self.filter_box.selectAll()

    def _request_menu(self, position: QPoint) -> None:
        self.context.menu_requested.emit(_CONTEXT_MENU, self.view.viewport().mapToGlobal(position))


def _build_root(analysis: "Analysis", text: str) -> "RootNode":
    from viewer.document.lookup import TextMatcher
    from viewer.ui.tree.levels import RootNode

    return RootNode(analysis, TextMatcher(text) if text else None)
