"""Work that must not hold up the window."""

import threading
from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import QObject, Signal


class Background(QObject):
    """Runs one piece of work after another on a thread, and drops what a newer request has overtaken."""

    finished = Signal(object)
    _returned = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._wanted: Callable[[], object] | None = None
        self._turn = threading.Lock()
        self._returned.connect(self._deliver)

    def run(self, work: Callable[[], object]) -> None:
        self._wanted = work
        threading.Thread(target=self._perform, args=(work,), name="background", daemon=True).start()

    def cancel(self) -> None:
        self._wanted = None

    def _perform(self, work: Callable[[], object]) -> None:
        with self._turn:
            result = work() if work is self._wanted else None
        if work is self._wanted:
            with suppress(RuntimeError):  # the owner was closed meanwhile
                self._returned.emit(work, result)

    def _deliver(self, work: object, result: object) -> None:
        if work is self._wanted:
            self._wanted = None
            self.finished.emit(result)
