"""Lets the window stop parsing and analysis for a moment. Sharing the GIL makes building a pane three times slower."""

import threading

_LONGEST_WAIT = 0.1  # the window may itself be waiting for something that the parser holds

_is_free = threading.Event()
_is_free.set()


def claim() -> None:
    _is_free.clear()


def release() -> None:
    _is_free.set()


def give_way() -> None:
    """Long work in Python calls this at least every few milliseconds."""
    if not _is_free.is_set() and not _is_free.wait(_LONGEST_WAIT):
        release()
