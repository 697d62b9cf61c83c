"""macOS does not start a second process for a double-click: it sends the running one an event."""

import sys

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Signal
from PySide6.QtGui import QFileOpenEvent


class OpenEvents(QObject):
    """Connect to it before the event loop starts: the file that caused the launch arrives this way too."""

    paths_received = Signal(object)  # a list of absolute paths

    def __init__(self, application: QCoreApplication) -> None:
        super().__init__(application)
        # A filter on the application sees every event, so other systems don't pay for it.
        if sys.platform == "darwin":
            application.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.paths_received.emit([event.file()])
            return True
        return False
