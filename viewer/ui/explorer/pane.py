"""The template explorer: the formula, the chain with its arguments, and the chosen name."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QPoint, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QAbstractScrollArea, QSplitter, QStackedWidget, QWidget

from viewer.analysis.formulas import Explanation, explain_frame
from viewer.analysis.outline import ordered_stacks
from viewer.document.selection import Selection
from viewer.model import Place
from viewer.symbols.tree import Node
from viewer.ui import plain
from viewer.ui.background import Background
from viewer.ui.context import Context
from viewer.ui.explorer.chain import Chain, chain_of_frame, chain_of_text, explain_step
from viewer.ui.explorer.chain_tree import ChainTree
from viewer.ui.explorer.copies import COPY_COMMANDS, copies_of
from viewer.ui.explorer.headings import button, headed
from viewer.ui.explorer.inspector import Inspector, View
from viewer.ui.explorer.invitation import Invitation
from viewer.ui.explorer.lighting import Lighting
from viewer.ui.explorer.paste_field import PasteField
from viewer.ui.explorer.rows import Row
from viewer.ui.explorer.steps import Step
from viewer.ui.formula.view import FormulaView
from viewer.ui.pane import Handlers, Pane

_CONTEXT_MENU = (*COPY_COMMANDS, None, "compare_type", None, "expand_all", "collapse_all")


class ExplorerPane(Pane):
    place_chosen = Signal(object)
    shown = Signal()  # what was asked for is on the screen

    def __init__(self, context: Context) -> None:
        super().__init__(context, "Templates")
        self._selection: Selection | None = None
        self._chain_source: Selection | None = None  # of the chain on screen, which lags behind the selection
        self._step: Step | None = None
        self._node: Node | None = None
        self._background = Background(self)
        self.formula = FormulaView(context)
        self.tree = ChainTree(context, self.formula.color_of)
        self.inspector = Inspector(context, self.formula.diagram)
        self.invitation = Invitation()
        self.field = PasteField("Paste a type…")
        self._heading = plain.label(look="heading")
        self._back = button("Back to the log", self._show_selected)
        self._copy_button = button("Copy", self._request_copy_menu)
        self._formula_column = headed(self.formula, plain.label("Formula", "heading"))
        self._columns = QSplitter()
        self._pages = QStackedWidget()
        self._arrange()
        self._connect()
        self.lighting = Lighting(self.formula, self.tree, self.inspector.text)
        self.show_selection(None)

    def show_selection(self, selection: Selection | None) -> None:
        before, self._selection = self._selection, selection
        if selection and before and selection.trace is before.trace and selection.place[1:] == before.place[1:]:
            return
        self._show_selected()

    def show_text(self, text: str) -> None:
        if text.strip():
            self._background.run(lambda: (chain_of_text(text), None))

    def handlers(self) -> Handlers:
        handlers = {"explore_clipboard": lambda: self.show_text(QGuiApplication.clipboard().text())}
        if self._step is None or self._node is None:
            return handlers
        copies = copies_of(self._step, self._node, self.lighting.explanation)
        folded = self.tree if self.tree.hasFocus() else self.inspector
        return {
            **handlers,
            **{name: partial(self._copy, text) for name, text in copies.items()},
            "copy": partial(self._copy, self._selected_text(copies)),
            "unfold_level": self.inspector.unfold_level,
            "fold_level": self.inspector.fold_level,
            "expand_all": folded.expand_all,
            "collapse_all": folded.collapse_all,
            "next_spelling": self.inspector.next_spelling,
            "next_view": self.inspector.next_view,
            "compare_type": partial(self._compare, self._node),
        }

    def shut_down(self) -> None:
        self._background.cancel()

    def _arrange(self) -> None:
        # From the outside in, since Qt styles a widget anew whenever one above it gets a parent.
        plain.column(self, self._pages)
        self._pages.addWidget(self.invitation)
        self._pages.addWidget(self._columns)
        self.field.setMaximumWidth(150)
        chain_column = headed(self.tree, self._heading, self._back, None, self._copy_button, self.field)
        for column, share in ((self._formula_column, 27), (chain_column, 39), (self.inspector, 34)):
            self._columns.addWidget(column)
            self._columns.setStretchFactor(self._columns.count() - 1, share)
        self._columns.setSizes([2700, 3900, 3400])
        self._columns.setHandleWidth(1)
        self._columns.setChildrenCollapsible(False)

    def _connect(self) -> None:
        self._background.finished.connect(self._show_chain)
        self.field.entered.connect(self.show_text)
        self.invitation.field.entered.connect(self.show_text)
        self.tree.row_chosen.connect(self._show_row)
        self.tree.step_activated.connect(self._go_to_frame)
        self.inspector.view_changed.connect(self._make_room)
        for view in (self.tree, self.inspector.text):
            view.customContextMenuRequested.connect(partial(self._request_menu, view))

    def _show_selected(self) -> None:
        selection = self._selection
        if selection is None:
            self._background.cancel()
            self._invite("Select a frame with a template name, or paste one.")
            return
        _, stack, frame = _place_to_show(selection)
        trace = selection.trace
        shown = None if stack is None else trace.stacks[stack]
        self._background.run(lambda: (chain_of_frame(trace, shown, frame or 0), selection))

    def _invite(self, reason: str) -> None:
        self._step = self._node = None
        self.invitation.reason.setText(reason)
        self._turn_to(self.invitation, self.invitation)

    def _turn_to(self, page: QWidget, focus: QWidget) -> None:
        had_focus = self._pages.currentWidget() is not page and self.isAncestorOf(self.window().focusWidget() or self)
        self._pages.setCurrentWidget(page)
        self.setFocusProxy(focus)
        if had_focus:
            focus.setFocus()
        self.shown.emit()

    def _show_chain(self, made: tuple[Chain, Selection | None]) -> None:
        chain, source = made
        if chain.current is None:
            self._invite("Nothing here has template arguments.")
            return
        self._step, self._chain_source = chain.current, source
        self._heading.setText(chain.heading)
        self._back.setVisible(source is None and self._selection is not None)
        self.tree.clear()
        self._show_explanation(chain.explanation)
        self.tree.show_chain(chain)
        self.inspector.begin(chain.conversion)
        self._turn_to(self._columns, self.tree)

    def _show_explanation(self, explanation: Explanation | None) -> None:
        self.lighting.explain(explanation)
        self.inspector.offer_diagram(explanation is not None)
        self._make_room()

    def _make_room(self) -> None:
        """A comparison needs the formula's width."""
        self._formula_column.setVisible(
            self.lighting.explanation is not None and self.inspector.view is not View.COMPARE
        )

    def _show_row(self, row: Row) -> None:
        step = row.owning_step()
        if step and step is not self._step:
            self._step = step
            if not self.lighting.is_revealing:
                self._explain(step)
        if row.node:
            self._node = row.node
            self.inspector.show_node(row.node, row.step.printed_whole if row.step else row.node.text)

    def _explain(self, step: Step) -> None:
        """A step with no formula leaves the last one in view, so that the columns stay where they are."""
        source = self._chain_source
        place = _place_to_show(source) if source else None
        if source and place and place.stack is not None and step.frame is not None:
            trace = source.trace
            explanation = explain_frame(trace, trace.stacks[place.stack], step.frame)
        else:
            explanation = explain_step(step)
        shown = self.lighting.explanation
        if explanation and not (shown and explanation.formula is shown.formula):
            self._show_explanation(explanation)

    def _go_to_frame(self, step: Step) -> None:
        source, selection = self._chain_source, self._selection
        if source and selection and source.trace is selection.trace:
            place = _place_to_show(source)._replace(trace=selection.place.trace, frame=step.frame)
            self._selection = selection._replace(place=place)
            self.place_chosen.emit(place)

    def _compare(self, node: Node) -> None:
        self.inspector.comparison.add(node)
        self.inspector.show_view(View.COMPARE)

    def _copy(self, text: Callable[[], str]) -> None:
        QGuiApplication.clipboard().setText(text())
        self.context.announced.emit("Copied.")

    def _selected_text(self, copies: Mapping[str, Callable[[], str]]) -> Callable[[], str]:
        for text in self.inspector.texts():
            if text.hasFocus() and text.textCursor().hasSelection():
                return text.textCursor().selection().toPlainText
        in_formula = self.formula.hasFocus() or self.formula.diagram.hasFocus()
        return copies.get("copy_formula" if in_formula else "", copies["copy_short"])

    def _request_copy_menu(self) -> None:
        self.context.menu_requested.emit(
            COPY_COMMANDS, self._copy_button.mapToGlobal(self._copy_button.rect().bottomLeft())
        )

    def _request_menu(self, view: QAbstractScrollArea, point: QPoint) -> None:
        self.context.menu_requested.emit(_CONTEXT_MENU, view.viewport().mapToGlobal(point))


def _place_to_show(selection: Selection) -> Place:
    """A problem, trace or thread stands for its blamed frame, or else for its innermost."""
    place, blame = selection.place, selection.problem.blame
    if place.frame is not None:
        return place
    if blame and blame.trace == place.trace and place.stack in (None, blame.stack):
        return blame
    if place.stack is None and selection.trace.stacks:
        return place._replace(stack=ordered_stacks(selection.analysis, selection.trace)[0])
    return place
