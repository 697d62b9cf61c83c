"""What the window shows when no log is open: a drop target, the examples and recent files."""

import os
from collections.abc import Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QPushButton, QVBoxLayout, QWidget

from viewer.bundled import RESOURCES
from viewer.ui import plain
from viewer.ui.context import Context

EXAMPLES = {
    "An Eigen compile error": "eigen-build-error.log",
    "A use after free": "use-after-free.log",
    "One failing rank of eight": "failing-rank.log",
    "A deadlock among many threads": "deadlock.log",
}
_WIDTH = 620
_CENTER = Qt.AlignmentFlag.AlignHCenter


class WelcomePage(QFrame):
    paths_chosen = Signal(list)

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.setProperty("look", "content")
        self.open_button = QPushButton("Open a Log…")
        self.open_button.setProperty("look", "primary")
        self.paste_button = QPushButton("Paste")
        self.examples, self._recent = _Links("Examples"), _Links("Recent")
        self.examples.fill({title: str(RESOURCES / "examples" / name) for title, name in EXAMPLES.items()})
        lists = QWidget()
        lists.setFixedWidth(_WIDTH)
        side_by_side = QHBoxLayout(lists)
        for links in (self.examples, self._recent):
            links.paths_chosen.connect(self.paths_chosen)
            side_by_side.addWidget(links, 1, Qt.AlignmentFlag.AlignTop)
        layout = QVBoxLayout(self)
        layout.addStretch(2)
        layout.addWidget(self._drop_target(), alignment=_CENTER)
        layout.addWidget(lists, alignment=_CENTER)
        layout.addStretch(3)

    def showEvent(self, event: QShowEvent) -> None:
        recent = self._context.settings.recent_files[: len(EXAMPLES)]
        self._recent.fill({os.path.join(*path.split(os.sep)[-2:]): path for path in recent})
        self.open_button.setFocus()

    def _drop_target(self) -> QFrame:
        icon = QLabel(pixmap=QIcon(str(RESOURCES / "icons" / "stackfold.svg")).pixmap(72, 72))
        buttons = QHBoxLayout()
        buttons.addStretch()
        buttons.addWidget(self.open_button)
        buttons.addWidget(self.paste_button)
        buttons.addStretch()
        target = QFrame()
        target.setProperty("look", "drop")
        target.setFixedWidth(_WIDTH)
        layout = QVBoxLayout(target)
        layout.setContentsMargins(24, 32, 24, 32)
        layout.setSpacing(10)
        layout.addWidget(icon, alignment=_CENTER)
        layout.addWidget(plain.label("Drop a log here", "title"), alignment=_CENTER)
        hint = "A build log, a crash, a backtrace, selected text, or a job's whole folder"
        layout.addWidget(plain.label(hint, "muted"), alignment=_CENTER)
        layout.addSpacing(8)
        layout.addLayout(buttons)
        return target


class _Links(QWidget):
    paths_chosen = Signal(list)

    def __init__(self, heading: str) -> None:
        super().__init__()
        self._heading = plain.label(heading, "heading")
        self._heading.setContentsMargins(4, 10, 0, 4)
        self._column = plain.column(self, self._heading)

    def fill(self, paths_by_title: Mapping[str, str]) -> None:
        for old in self.findChildren(QPushButton):
            old.hide()
            old.deleteLater()
        self._heading.setVisible(bool(paths_by_title))
        for title, path in paths_by_title.items():
            text = self.fontMetrics().elidedText(title, Qt.TextElideMode.ElideLeft, _WIDTH // 2 - 40)
            link = QPushButton(plain.without_mnemonics(text))
            link.setToolTip(plain.tooltip(path))
            link.setProperty("look", "link")
            link.setProperty("path", path)
            link.setCursor(Qt.CursorShape.PointingHandCursor)
            link.clicked.connect(self._choose)
            self._column.addWidget(link)

    def _choose(self) -> None:
        self.paths_chosen.emit([self.sender().property("path")])
