"""The nodes as a Qt item model."""

from collections.abc import Iterable
from typing import Any, NamedTuple, overload

from PySide6.QtCore import QAbstractItemModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from viewer.ui import plain
from viewer.ui.tree.node import Node

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()


class _Entry(NamedTuple):
    node: Node
    parent_id: int
    row: int


class TreeModel(QAbstractItemModel):
    """An index holds its entry's number, since `createIndex` keeps no reference to an object."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.set_root(Node())

    def set_root(self, root: Node) -> None:
        self.beginResetModel()
        self._entries = [_Entry(root, 0, 0)]
        self._first_child_ids: dict[int, int] = {}
        self.endResetModel()

    def node(self, index: Index = ROOT) -> Node:
        return self._entries[index.internalId()].node

    def descend(self, rows: Iterable[int]) -> QModelIndex:
        index = ROOT
        for row in rows:
            index = self.index(row, 0, index)
        return index

    def index(self, row: int, column: int, parent: Index = ROOT) -> QModelIndex:
        parent_id = parent.internalId()
        children = self._entries[parent_id].node.children
        if column != 0 or not 0 <= row < len(children):
            return QModelIndex()
        if parent_id not in self._first_child_ids:
            self._first_child_ids[parent_id] = len(self._entries)
            self._entries += (_Entry(child, parent_id, position) for position, child in enumerate(children))
        return self.createIndex(row, 0, self._first_child_ids[parent_id] + row)

    @overload
    def parent(self) -> QObject | None: ...
    @overload
    def parent(self, child: Index) -> QModelIndex: ...
    def parent(self, child: Index | None = None) -> QObject | QModelIndex | None:
        if child is None:
            return QObject.parent(self)
        parent_id = self._entries[child.internalId()].parent_id
        return self.createIndex(self._entries[parent_id].row, 0, parent_id) if parent_id else QModelIndex()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.node(parent).children)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 1

    def hasChildren(self, parent: Index = ROOT) -> bool:
        node = self.node(parent)
        return node.has_children if parent.isValid() else bool(node.children)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if not index.isValid():
            return None
        if role == Qt.ItemDataRole.DisplayRole:
            return self.node(index).row.text
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain.tooltip(self.node(index).row.tooltip)
        if role == Qt.ItemDataRole.AccessibleTextRole:
            row = self.node(index).row
            return ", ".join(filter(None, (row.text, row.remark, *row.evidence, row.aside)))
        return None
