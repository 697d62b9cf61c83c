"""Light one part in the formula, its diagram, the tree and the text together."""

from PySide6.QtCore import QObject

from viewer.analysis.formulas import Explanation
from viewer.symbols.tree import Node
from viewer.ui.explorer.chain_tree import ChainTree
from viewer.ui.explorer.links import Links
from viewer.ui.explorer.name_text import NameText
from viewer.ui.explorer.rows import Row
from viewer.ui.formula.view import FormulaView


class Lighting(QObject):
    def __init__(self, formula: FormulaView, tree: ChainTree, text: NameText) -> None:
        super().__init__(formula)
        self._formula, self._tree, self._text = formula, tree, text
        self._links = Links()
        self._chosen: Node | None = None
        self.explanation: Explanation | None = None
        self.is_revealing = False  # the tree is following the formula, which must then stay
        formula.node_hovered.connect(self._follow_formula)
        formula.node_chosen.connect(self._reveal)
        tree.node_hovered.connect(self._follow_tree)
        tree.row_chosen.connect(self._choose)
        text.node_hovered.connect(self._follow_text)

    def explain(self, explanation: Explanation | None) -> None:
        self.explanation = explanation
        self._links = Links(explanation.formula if explanation else None)
        self._formula.show_explanation(explanation)
        self._tree.set_links(self._links)

    def _choose(self, row: Row) -> None:
        if row.node:
            self._links.add(row.node)
        self._chosen = None if row.step else row.node
        self._follow_tree(None)

    def _follow_tree(self, node: Node | None) -> None:
        self._formula.light(self._links.twin(node or self._chosen))
        self._text.light(node if node and node is not self._chosen and node in self._text.outline.spans else None)

    def _follow_text(self, node: Node | None) -> None:
        self._formula.light(self._links.twin(node or self._chosen))
        self._tree.light(self._links.twin(node))

    def _follow_formula(self, part: Node | None) -> None:
        self._tree.light(part)
        twins = (node for node in self._text.outline.spans if part and self._links.twin(node) is part)
        self._text.light(next(twins, None))

    def _reveal(self, part: Node | None) -> None:
        if part and self.explanation:
            self.is_revealing = True
            self._tree.reveal(part, self.explanation.frame)
            self.is_revealing = False
