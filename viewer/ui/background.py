"""Work that must not hold up the window."""

import threading
from collections import deque
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from shiboken6 import isValid

from viewer import right_of_way

_MILLISECONDS_BETWEEN_TURNS = 2


class _Relay(QObject):
    """Emitting on an object that the UI thread is deleting crashes, so threads emit only on this one, which stays."""

    posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def _call(self, letter: tuple[QObject, Callable[[], object]]) -> None:
        owner, callback = letter
        if isValid(owner):
            callback()


_relay = _Relay()
_turns: deque[tuple[QObject, Callable[[], object]]] = deque()


def post(owner: QObject, callback: Callable[[], object]) -> None:
    """From any thread: call back on the UI thread, unless the owner has been deleted by then."""
    _relay.posted.emit((owner, callback))


def with_right_of_way(work: Callable[[], object]) -> None:
    """The parser waits for this work of the UI thread, and for the layout and paint that it causes."""
    right_of_way.claim()
    work()
    QTimer.singleShot(1, right_of_way.release)


def in_turn(owner: QObject, work: Callable[[], object]) -> None:
    """For the longer steps of the UI thread, which would add up to a pause: input and paints come between any two."""
    _turns.append((owner, work))
    if len(_turns) == 1:
        QTimer.singleShot(_MILLISECONDS_BETWEEN_TURNS, _relay, _take_turn)


def _take_turn() -> None:
    owner, work = _turns[0]
    try:
        if isValid(owner):
            with_right_of_way(work)
    finally:
        _turns.popleft()
        if _turns:
            QTimer.singleShot(_MILLISECONDS_BETWEEN_TURNS, _relay, _take_turn)


class Background(QObject):
    """Runs one piece of work after another on a thread, and drops what a newer request has overtaken."""

    finished = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._wanted: Callable[[], object] | None = None
        self._turn = threading.Lock()

    def run(self, work: Callable[[], object]) -> None:
        self._wanted = work
        threading.Thread(target=self._perform, args=(work,), name="background", daemon=True).start()

    def cancel(self) -> None:
        self._wanted = None

    def _perform(self, work: Callable[[], object]) -> None:
        with self._turn:
            if work is self._wanted:
                post(self, partial(self._deliver, work, work()))

    def _deliver(self, work: object, result: object) -> None:
        if work is self._wanted:
            self._wanted = None
            with_right_of_way(partial(self.finished.emit, result))
