"""Find where template names begin and end in prose, such as a compiler's message."""

import re

from viewer.symbols.layout import ANGLE
from viewer.symbols.tree import Node, build_tree


def template_extents(text: str) -> list[tuple[int, int]]:
    """The outermost names that have template arguments, in order."""
    # Quotes and apostrophes are the prose's own, and need not pair.
    pending = [build_tree(re.sub(r"`(?!anonymous)", " ", text))]
    extents: list[tuple[int, int]] = []
    while pending:
        node = pending.pop()
        if node.groups:
            pending += _read(node, extents)
    return sorted(extents)


def _read(node: Node, extents: list[tuple[int, int]]) -> list[Node]:
    """Add the node's own template names, and return the items of its other groups."""
    covered: set[int] = set()
    offset = node.offsets()
    for name in node.layout.names:
        lists = [part.arguments for part in name.parts if part.arguments is not None]
        shape = node.shape[name.start : name.end]
        if lists and " " + ANGLE not in shape and all(node.groups[index].closer for index in lists):
            first = name.parts[0].first_group
            extents.append((name.start + offset[first], name.end + offset[name.next_group]))
            covered.update(range(first, name.next_group))
    return [item for index, group in enumerate(node.groups) if index not in covered for item in group.items]
