"""What the explorer says when it has no template to show."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QVBoxLayout

from viewer.ui import plain
from viewer.ui.explorer.paste_field import PasteField


class Invitation(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("look", "content")
        self.reason = plain.label()
        self.field = PasteField("Paste a type or a mangled symbol")
        self.field.setFixedWidth(380)
        self.setFocusProxy(self.field)
        hint = plain.label(
            "Eigen expressions are folded into formulas, and long names into what one would type.", "muted"
        )
        self.setMinimumWidth(1)  # its sentences may be cut, but must not widen the window
        layout = QVBoxLayout(self)
        layout.setSpacing(8)
        layout.addStretch()
        for widget in (self.reason, self.field, hint):
            layout.addWidget(widget, alignment=Qt.AlignmentFlag.AlignHCenter)
        layout.addStretch()
