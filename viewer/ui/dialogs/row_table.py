"""A small table of text that the user edits in place."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QHeaderView, QPushButton, QTableWidget, QTableWidgetItem, QWidget

from viewer.ui import plain


class RowTable(QWidget):
    def __init__(self, name: str, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
        super().__init__()
        self.table = table = QTableWidget(0, len(headings))
        table.setAccessibleName(name)
        table.setHorizontalHeaderLabels(headings)
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        table.horizontalHeader().setHighlightSections(False)
        table.horizontalHeader().setStyleSheet("QHeaderView { border: none; }")
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + 10)
        table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        table.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        table.setWordWrap(False)
        table.setShowGrid(False)
        table.setTabKeyNavigation(False)
        table.setMinimumHeight(table.verticalHeader().defaultSectionSize() * 4)
        for row in rows:
            self.append(row)

        self.add_button, self.remove_button = QPushButton("Add"), QPushButton("Remove")
        self.remove_button.clicked.connect(self._remove)
        table.itemSelectionChanged.connect(self._enable_remove)
        self._enable_remove()
        buttons = QWidget()
        column = plain.column(buttons, self.add_button, self.remove_button)
        column.setSpacing(6)
        column.addStretch()
        for button in (self.add_button, self.remove_button):
            button.setAutoDefault(False)
            button.setAccessibleName(f"{button.text()}: {name}")
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(table)
        layout.addWidget(buttons)

    def rows(self) -> list[tuple[str, ...]]:
        """Those that are not blank."""
        columns = range(self.table.columnCount())
        cells = ((self.table.item(row, column) for column in columns) for row in range(self.table.rowCount()))
        rows = (tuple(cell.text().strip() if cell else "" for cell in row) for row in cells)
        return [row for row in rows if any(row)]

    def append(self, cells: Sequence[str]) -> None:
        row = self.table.rowCount()
        self.table.insertRow(row)
        for column, text in enumerate(cells):
            self.table.setItem(row, column, QTableWidgetItem(text))

    def edit_new_row(self) -> None:
        self.append(())
        self.table.setFocus()
        self.table.setCurrentCell(self.table.rowCount() - 1, 0)
        self.table.edit(self.table.currentIndex())

    def _remove(self) -> None:
        self.table.removeRow(self.table.currentRow())

    def _enable_remove(self) -> None:
        self.remove_button.setEnabled(self.table.selectionModel().hasSelection())
