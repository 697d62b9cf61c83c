"""The view with its scroll bars and overview strip."""

from PySide6.QtWidgets import QFrame, QGridLayout

from viewer.ui.log.movement import Movement
from viewer.ui.log.overview import Overview
from viewer.ui.log.pointer import Pointer
from viewer.ui.log.reading import Reading
from viewer.ui.log.scroll_bars import ScrollBars
from viewer.ui.log.view import LogView


class Body(QFrame):
    def __init__(self, reading: Reading) -> None:
        super().__init__()
        self.setProperty("look", "content")
        self.movement = Movement(reading)
        self.view = LogView(reading, self.movement)
        self.pointer = Pointer(self.view, self.movement)
        self.scroll_bars = ScrollBars(self.view, self.movement)
        self.overview = Overview(reading)
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.view, 0, 0)
        layout.addWidget(self.scroll_bars.vertical, 0, 1)
        layout.addWidget(self.overview, 0, 2, 2, 1)
        layout.addWidget(self.scroll_bars.horizontal, 1, 0)
        reading.updated.connect(self._show_position)

    def _show_position(self) -> None:
        self.scroll_bars.show_position()
