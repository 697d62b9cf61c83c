"""Which part of the formula a node stands for, in whichever step of the chain it occurs."""

from collections import Counter

from viewer.symbols.eigen import Formula
from viewer.symbols.tree import Node

_Key = tuple[str, int]


class Links:
    """The formula was read from one step's tree. A node of another tree has a twin in that one."""

    def __init__(self, formula: Formula | None = None) -> None:
        self._formula = formula
        self._parts = {part.node: part for part in reversed(formula.parts) if part.node} if formula else {}
        self._twins: dict[Node, Node] = {}
        self._seen: set[Node] = set()
        self._by_key: dict[_Key, Node] | None = None

    def add(self, root: Node) -> None:
        """Find the twins of a tree's nodes."""
        if self._formula is None or root.source is self._formula.root.source or root in self._seen:
            return
        self._seen.add(root)
        pending = [root]
        while pending:
            node = pending.pop()
            if node in self._twins:
                continue
            twin = self._unique_parts().get(_key(node)) if node.arguments else None
            if twin:
                self._twins.update(zip(node.walk(), twin.walk(), strict=False))
            else:
                pending += node.children

    def twin(self, node: Node | None) -> Node | None:
        if node is None or self._formula is None:
            return None
        return node if node.source is self._formula.root.source else self._twins.get(node)

    def part_of(self, node: Node) -> tuple[str, str]:
        """The text in the formula that a node stands for and, if that is an operand, its letter."""
        part = self._parts.get(self.twin(node) or node)
        if self._formula is None or part is None:
            return "", ""
        return self._formula.text[part.start : part.end], part.letter

    def holds(self, node: Node, wanted: Node) -> bool:
        """Whether `wanted`, a node of the formula, lies within what `node` stands for."""
        twin = self.twin(node)
        return twin is not None and twin.start <= wanted.start and wanted.end <= twin.end

    def _unique_parts(self) -> dict[_Key, Node]:
        """Two operands of one type can be told apart only by what encloses them."""
        if self._by_key is None:
            keys = {node: _key(node) for node in self._parts if node.arguments}
            counts = Counter(keys.values())
            self._by_key = {key: node for node, key in keys.items() if counts[key] == 1}
        return self._by_key


def _key(node: Node) -> _Key:
    arguments = node.arguments
    return node.name, hash(node.source[arguments[0].start : arguments[-1].end].strip())
