"""Two types side by side, with their equal parts folded and their differences marked and spelled out."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QVBoxLayout

from viewer.symbols.compare import Difference, compare
from viewer.symbols.names import parse
from viewer.symbols.tree import Node
from viewer.ui import plain
from viewer.ui.context import Context
from viewer.ui.explorer.name_text import NameText
from viewer.ui.explorer.paste_field import PasteField

_SPELLED_OUT = 3


class Comparison(QFrame):
    changed = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._nodes: list[Node | None] = [None, None]
        self.differences: list[Difference] = []
        self.texts = (NameText(context, "First type"), NameText(context, "Second type"))
        self.fields = (PasteField("Paste the first type"), PasteField("Paste the second type"))
        self.verdict = plain.label(wrap=True)
        self.verdict.setContentsMargins(10, 6, 10, 6)
        self.verdict.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        sides = QHBoxLayout()
        sides.setContentsMargins(0, 0, 0, 6)
        for side, (text, field) in enumerate(zip(self.texts, self.fields, strict=True)):
            field.entered.connect(lambda pasted, side=side: self._put(side, parse(" ".join(pasted.split()))))
            column = QVBoxLayout()
            column.setContentsMargins(6, 0, 6, 0)
            column.setSpacing(0)
            column.addWidget(text)
            column.addWidget(field)
            sides.addLayout(column)
        plain.column(self, self.verdict).addLayout(sides, 1)
        self.setFocusProxy(self.texts[0])
        self.setProperty("look", "content")
        self._compare()

    @property
    def is_complete(self) -> bool:
        return None not in self._nodes

    @property
    def is_empty(self) -> bool:
        return not any(self._nodes)

    def show_pair(self, first: Node | None, second: Node | None) -> None:
        self._nodes = [first, second]
        self._compare()

    def add(self, node: Node) -> None:
        """Fill the empty side, or else begin a new comparison."""
        if self.is_complete:
            self._nodes = [None, None]
        self._put(self._nodes.index(None), node)

    def _put(self, side: int, node: Node) -> None:
        self._nodes[side] = node
        self._compare()

    def _compare(self) -> None:
        first, second = self._nodes
        self.differences = compare(first, second) if first and second else []
        # A difference in `const` would mark a whole type, and drown the smaller ones within it.
        telling = [each for each in self.differences if not each.is_qualifier] or self.differences
        for side, text in enumerate(self.texts):
            text.show_node(self._nodes[side])
            places = {node: each.left_out_of != side for each in telling if (node := each.nodes[side])}
            if self.is_complete and self._nodes[side] not in places:
                text.show_only(places, marked=[node for node, is_printed in places.items() if is_printed])
        self.verdict.setText(self._verdict())
        self.changed.emit()

    def _verdict(self) -> str:
        if not self.is_complete:
            which = "a" if self.is_empty else "another"
            return f"Select {which} row of the chain and press C, or paste {which} type below."
        lines = [
            f"{each.where}: " * bool(each.where) + f"{each.first}  ≠  {each.second}"
            for each in self.differences[:_SPELLED_OUT]
        ]
        if len(self.differences) > _SPELLED_OUT:
            lines[-1] += f"   and {len(self.differences) - _SPELLED_OUT:,} more"
        return "\n".join(lines) or "These are the same type."
