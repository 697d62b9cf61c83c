"""Telling others about work that goes on in the background."""

import time
from collections.abc import Callable

NOTIFY_SECONDS = 0.05


class Watched:
    def __init__(self) -> None:
        self._subscribers: list[Callable[[], None]] = []
        self._next_notification = 0.0

    def subscribe(self, callback: Callable[[], None]) -> None:
        """The callback runs on whichever thread made the change, and must be quick."""
        self._subscribers.append(callback)

    def unsubscribe(self, callback: Callable[[], None]) -> None:
        if callback in self._subscribers:
            self._subscribers.remove(callback)

    def _is_time_to_notify(self) -> bool:
        return time.monotonic() >= self._next_notification

    def _notify(self) -> None:
        self._next_notification = time.monotonic() + NOTIFY_SECONDS
        for callback in tuple(self._subscribers):
            callback()
