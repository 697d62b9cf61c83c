"""Files and text that arrive by drag-and-drop or from the clipboard."""

from typing import NamedTuple

from PySide6.QtCore import QEvent, QMimeData, QObject, Qt, Signal
from PySide6.QtGui import QDropEvent


class Arrival(NamedTuple):
    paths: list[str]
    text: str


def arrival_of(data: QMimeData) -> Arrival:
    paths = [url.toLocalFile() for url in data.urls() if url.isLocalFile()]
    return Arrival(paths, "" if paths else data.text())


class DropFilter(QObject):
    """Watches the native window, so that a drop means the same on any part of it, text fields included."""

    dropped = Signal(object)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # A drag from within the window is someone moving text about.
        if not isinstance(event, QDropEvent) or event.source():
            return False
        data = event.mimeData()
        event.setDropAction(Qt.DropAction.CopyAction)  # a move would have the file manager delete the log
        event.setAccepted(data.hasUrls() or data.hasText())
        if event.isAccepted() and event.type() == QEvent.Type.Drop:
            self.dropped.emit(arrival_of(data))
        return True
