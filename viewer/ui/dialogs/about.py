"""The version, and what Stackfold is built on."""

import platform

from PySide6.QtCore import Qt, qVersion
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QDialog, QPushButton, QVBoxLayout, QWidget

from viewer import __version__
from viewer.bundled import RESOURCES
from viewer.ui import plain
from viewer.ui.context import Context

_ICON_SIZE = 88


class AboutDialog(QDialog):
    def __init__(self, context: Context, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle("About Stackfold")
        icon = plain.label()
        icon.setPixmap(QIcon(str(RESOURCES / "icons" / "stackfold.svg")).pixmap(_ICON_SIZE))
        name = plain.label(f"Stackfold {__version__}")
        font = name.font()
        font.setPointSizeF(font.pointSizeF() * 1.6)
        font.setBold(True)
        name.setFont(font)
        versions = plain.label(
            f"Qt {qVersion()}  ·  Python {platform.python_version()}  ·  {platform.system()}", "muted"
        )
        versions.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        licence = plain.label(
            "Free software under the MIT licence.\nUses Qt and PySide6, © The Qt Company, under the GNU LGPL 3.",
            "muted",
        )
        licence.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        close = QPushButton("Close")
        close.clicked.connect(self.accept)

        layout = QVBoxLayout(self)
        layout.setContentsMargins(40, 26, 40, 20)
        layout.setSpacing(12)
        layout.setSizeConstraint(QVBoxLayout.SizeConstraint.SetFixedSize)
        for widget in (icon, name, plain.label("See what failed in C++, CUDA and ML logs."), versions, licence, close):
            layout.addWidget(widget, alignment=Qt.AlignmentFlag.AlignHCenter)
