"""Offer Stackfold for logs in the current user's file manager. There is one module for each system."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from viewer.desktop.errors import DesktopError

__all__ = ["DesktopError", "install", "is_default", "uninstall"]


class _System(Protocol):
    def register(self) -> None: ...
    def make_default(self) -> None: ...
    def unregister(self) -> None: ...
    def is_default(self) -> bool: ...


def install(make_default: bool = False) -> str:
    """Returns a sentence that says what was done."""
    with _system("Stackfold could not be registered") as system:
        system.register()
        if not make_default:
            return "Stackfold is now offered under “Open with” for .log, .txt, .out and .err files."
        system.make_default()
        if not system.is_default():
            raise DesktopError(
                "Stackfold is offered under “Open with”, but this system lets only you change the default: "
                "choose it there for a .log file, with “Always”."
            )
    return "Stackfold now opens .log files, and is offered under “Open with” for .txt, .out and .err files."


def uninstall() -> str:
    with _system("Stackfold could not be unregistered") as system:
        system.unregister()
    return "Stackfold is no longer registered for your files, and the earlier defaults are back."


def is_default() -> bool:
    """Whether a double-click on a .log file opens Stackfold. This may start a system tool."""
    with _system("The default for .log files could not be read") as system:
        return system.is_default()


@contextmanager
def _system(failure: str) -> Iterator[_System]:
    if sys.platform == "darwin" and not getattr(sys, "frozen", False):
        raise DesktopError("On macOS only Stackfold.app can be registered, not a copy installed with pip.")
    if sys.platform == "win32":
        from viewer.desktop.association import windows as system
    elif sys.platform == "darwin":
        from viewer.desktop.association import macos as system
    else:
        from viewer.desktop.association import linux as system
    try:
        yield system
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
        raise DesktopError(f"{failure}: {cause}.") from None
