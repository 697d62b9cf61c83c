"""A field that hands over what is pasted or typed into it."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit

from viewer.symbols.tree import MAX_NAME_LENGTH


class PasteField(QLineEdit):
    entered = Signal(str)

    def __init__(self, prompt: str) -> None:
        super().__init__()
        self._length = 0
        self.setPlaceholderText(prompt)
        self.setAccessibleName(prompt)
        self.setMaxLength(MAX_NAME_LENGTH + 1)
        self.returnPressed.connect(self._hand_over)
        self.textEdited.connect(self._notice_paste)

    def _notice_paste(self, text: str) -> None:
        was_empty, self._length = self._length == 0, len(text)
        if was_empty and len(text) > 1:
            self._hand_over()

    def _hand_over(self) -> None:
        text = self.text()
        if text.strip():
            self._length = 0
            self.clear()
            self.entered.emit(text)
