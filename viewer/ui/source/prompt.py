"""What the Source pane shows when it has no file: why not, and the one thing to do about it."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QListWidget, QPushButton, QVBoxLayout

from viewer.ui import plain

_LISTED_ROWS = 4
_LIST_WIDTH = 680


class Prompt(QFrame):
    checkout_wanted = Signal()
    file_chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("look", "content")
        self.reason = plain.label(wrap=True)
        self.reason.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self.reason.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.choices = QListWidget()
        self.choices.setAccessibleName("Matching files")
        self.choices.setTextElideMode(Qt.TextElideMode.ElideLeft)
        self.choices.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.choices.activated.connect(self._answer)
        self.button = QPushButton()
        self.button.setProperty("look", "primary")
        self.button.setAutoDefault(True)  # so that Enter presses it
        self.button.clicked.connect(self._answer)
        layout = QVBoxLayout(self)
        layout.setSpacing(8)
        layout.addStretch()
        layout.addWidget(self.reason)
        for widget in (self.choices, self.button):
            layout.addWidget(widget, alignment=Qt.AlignmentFlag.AlignHCenter)
        layout.addStretch()

    def ask(self, reason: str, choices: Sequence[str] = (), for_checkout: bool = False) -> None:
        self.reason.setText(reason)
        self.choices.clear()
        self.choices.addItems(choices)
        self.choices.setVisible(bool(choices))
        if choices:
            self.choices.setCurrentRow(0)
            rows = min(len(choices), _LISTED_ROWS)
            width = min(self.choices.sizeHintForColumn(0) + 32, _LIST_WIDTH)
            self.choices.setFixedSize(width, rows * self.choices.sizeHintForRow(0) + 2)
        self.button.setText("Use This File" if choices else "Choose Your Checkout…")
        self.button.setVisible(bool(choices) or for_checkout)
        self.setFocusProxy(self.choices if choices else self.button if for_checkout else self.reason)

    def _answer(self) -> None:
        if self.choices.count():
            self.file_chosen.emit(self.choices.currentItem().text())
        else:
            self.checkout_wanted.emit()
