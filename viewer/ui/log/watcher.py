"""Carry a document's or a search's changes from its thread to the window's."""

from collections.abc import Callable
from contextlib import suppress
from typing import Protocol

from PySide6.QtCore import QObject, Qt, Signal


class Watchable(Protocol):
    def subscribe(self, callback: Callable[[], None]) -> None: ...
    def unsubscribe(self, callback: Callable[[], None]) -> None: ...


class Watcher(QObject):
    changed = Signal()
    _notified = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._watched: Watchable | None = None
        self._notified.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def watch(self, watched: Watchable | None) -> None:
        if self._watched is not None:
            self._watched.unsubscribe(self.notify)
        self._watched = watched
        if watched is not None:
            watched.subscribe(self.notify)

    def notify(self) -> None:
        with suppress(RuntimeError):  # the pane was closed meanwhile
            self._notified.emit()

    def _deliver(self) -> None:
        if self._watched is not None:
            self.changed.emit()
