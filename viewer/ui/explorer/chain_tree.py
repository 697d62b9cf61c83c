"""The chain as a tree: runs of steps, steps, and their arguments down to the last one."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from viewer.symbols.aliases import Aliases, identity
from viewer.symbols.arguments import Argument, arguments_of
from viewer.symbols.brief import brief_of
from viewer.symbols.elision import elide
from viewer.symbols.tree import Node
from viewer.ui import plain
from viewer.ui.context import Context
from viewer.ui.explorer.chain import Chain, Gap, Section
from viewer.ui.explorer.links import Links
from viewer.ui.explorer.rows import Row, RowPainter
from viewer.ui.explorer.steps import Step

MAX_EXPANDED_ROWS = 2000  # by one command
_DEEPEST_EXPANDED = 40
_PAGE = 100
_CHANGE_WIDTH = 24
_TOOLTIP_WIDTH = 600


class ChainTree(QTreeWidget):
    row_chosen = Signal(object)
    step_activated = Signal(object)
    node_hovered = Signal(object)

    def __init__(self, context: Context, color_of: Callable[[str], str]) -> None:
        super().__init__()
        self._aliases = Aliases()
        self._links = Links()
        self._previous: Step | None = None
        self._unchanged: set[Node] = set()
        self.setAccessibleName("Chain")
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setIndentation(14)
        self.setMouseTracking(True)
        self.setExpandsOnDoubleClick(False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setItemDelegate(RowPainter(context, self, color_of))
        self.itemExpanded.connect(self._fill)
        self.itemActivated.connect(self._activate)
        self.currentItemChanged.connect(self._announce)
        context.look_changed.connect(self.doItemsLayout)

    def clear(self) -> None:
        # Qt moves the current row through the old ones as it removes them.
        with QSignalBlocker(self):
            super().clear()

    def show_chain(self, chain: Chain) -> None:
        self._aliases = chain.aliases
        self._previous, self._unchanged = None, set()
        self.addTopLevelItems([self._entry_row(entry) for entry in chain.entries])
        if chain.aliases.definitions:
            aliases = Row([("Aliases", "muted")])
            self._promise(aliases, [each._replace(label=name) for name, each in chain.aliases.definitions.items()])
            self.addTopLevelItem(aliases)
        for row in self.all_rows():
            if row.step is chain.current and row.step:
                self.setCurrentItem(row)
                row.setExpanded(True)
                self.scrollToItem(row.rows()[:6][-1] if row.rows() else row)
                self.scrollToItem(row)
                break

    def set_links(self, links: Links) -> None:
        self._links = links
        for row in self.all_rows():
            self._link(row)
        self.viewport().update()

    def all_rows(self, only_visible: bool = False) -> Iterator[Row]:
        pending = [row for index in range(self.topLevelItemCount()) if isinstance(row := self.topLevelItem(index), Row)]
        pending.reverse()
        while pending:
            row = pending.pop()
            yield row
            if row.isExpanded() or not only_visible:
                pending += reversed(row.rows())

    def light(self, wanted: Node | None) -> None:
        """Light the innermost rows in view that hold a node of the formula."""
        holders = self._innermost_holders(wanted) if wanted else []
        for row in self.all_rows():
            row.is_lit = any(row is holder for holder in holders)
        self.viewport().update()

    def reveal(self, wanted: Node, frame: int | None) -> None:
        """Select the row of a node of the formula, which was read from `frame`."""
        rows = self._innermost_holders(wanted)
        if not rows or rows[0].step:
            rows = [row for row in self.all_rows() if row.step and row.step.frame == frame][:1] or rows
        found = None
        for _ in range(_DEEPEST_EXPANDED):
            if not rows:
                break
            found = rows[0]
            if self._links.twin(found.node) is wanted:
                break
            found.setExpanded(True)
            rows = [row for row in found.rows() if row.node and self._links.holds(row.node, wanted)]
        if found:
            self.setCurrentItem(found)

    def expand_all(self) -> None:
        pending = deque((row, 0) for row in self.all_rows() if row.parent() is None)
        for _ in range(MAX_EXPANDED_ROWS):
            if not pending:
                break
            row, depth = pending.popleft()
            row.setExpanded(True)
            if depth < _DEEPEST_EXPANDED:
                pending += [(inner, depth + 1) for inner in row.rows()]

    def collapse_all(self) -> None:
        self.collapseAll()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        row = self.itemAt(event.position().toPoint())
        self.node_hovered.emit(row.node if isinstance(row, Row) and not row.step else None)

    def leaveEvent(self, event: QEvent) -> None:
        self.node_hovered.emit(None)

    def _innermost_holders(self, wanted: Node) -> list[Row]:
        holders = [row for row in self.all_rows(only_visible=True) if row.node and self._links.holds(row.node, wanted)]
        sizes = [twin.end - twin.start for row in holders if (twin := self._links.twin(row.node))]
        return [row for row, size in zip(holders, sizes, strict=True) if size == min(sizes)]

    def _entry_row(self, entry: Section | Step | Gap) -> Row:
        if isinstance(entry, Step):
            return self._step_row(entry)
        if isinstance(entry, Gap):
            return Row([(entry.label, "muted")])
        row = Row([(entry.label, "muted")], trail=[(f"  {entry.formula[:_TOOLTIP_WIDTH]}", "accent")])
        row.addChildren([self._entry_row(inner) for inner in entry.entries])
        return row

    def _step_row(self, step: Step) -> Row:
        """After its name come the arguments that the step above it did not have."""
        before = {identity(each.brief) for each in self._previous.arguments[:_PAGE]} if self._previous else set()
        self._previous = step if step.arguments else self._previous
        changed = []
        for argument in step.arguments[:_PAGE] if before else ():
            if identity(argument.brief) in before:
                self._unchanged.add(argument.node)
            elif not argument.is_default and "::" not in argument.label:
                is_named = argument.label.isidentifier()  # "parameter 2" says less than its type
                changed.append(
                    argument.label if is_named else elide(self._aliases.replace(argument.brief), _CHANGE_WIDTH)
                )
        row = Row(
            [(step.title, "text")],
            trail=[(f"  changed: {', '.join(dict.fromkeys(changed))}", "muted")] * bool(changed),
            aside=step.location,
        )
        if step.frame is None and not step.root.is_function and step.arguments:  # a type, not a step of a chain
            row = Row((), brief_of(step.root))
        row.step, row.node = step, step.root
        row.setToolTip(0, plain.tooltip(step.printed_whole))
        self._promise(row, step.arguments)
        return row

    def _argument_row(self, argument: Argument, parent: Row) -> Row:
        brief = argument.brief
        alias = self._aliases.name_of(brief)
        is_unchanged = parent.step is not None and argument.node in self._unchanged
        notes = (alias * (alias != argument.label), "default" if argument.is_default else "as above" * is_unchanged)
        lead = [(f"{argument.label} = ", "accent" if alias == argument.label else "muted")] * bool(argument.label)
        row = Row(lead, self._aliases.replace_inside(brief), aside=", ".join(filter(None, notes)))
        row.node = argument.node
        row.is_dim = argument.is_default or is_unchanged
        row.setToolTip(0, plain.tooltip(elide(brief, _TOOLTIP_WIDTH)))
        self._promise(row, arguments_of(argument.node))
        self._link(row)
        return row

    def _link(self, row: Row) -> None:
        """Show the operand's letter, or the part of the formula, that a row stands for."""
        if row.node and not row.step:
            self._links.add(row.node)
            row.formula, row.letter = self._links.part_of(row.node)

    def _promise(self, row: Row, arguments: Sequence[Argument]) -> None:
        row.waiting = arguments
        if arguments:
            row.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)

    def _fill(self, row: Row) -> None:
        arguments, row.waiting = row.waiting, ()
        rows = [self._argument_row(argument, row) for argument in arguments[:_PAGE]]
        if len(arguments) > _PAGE:
            rows.append(Row([(f"{len(arguments) - _PAGE:,} more", "muted")]))
            self._promise(rows[-1], arguments[_PAGE:])
        row.addChildren(rows)

    def _activate(self, row: Row) -> None:
        if row.step and row.step.frame is not None:
            self.step_activated.emit(row.step)
        else:
            row.setExpanded(not row.isExpanded())

    def _announce(self, row: Row | None) -> None:
        if row:
            self.row_chosen.emit(row)
