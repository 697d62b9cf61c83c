"""Run other programs, never through a shell."""

import os
import shutil
import subprocess
import sys
import threading
from collections.abc import Sequence

from viewer.desktop.errors import DesktopError

_TOOL_SECONDS = 30
_BUNDLE_VARIABLES = ("LD_LIBRARY_PATH", "QT_PLUGIN_PATH", "QML2_IMPORT_PATH", "_PYI_")


def find_program(name: str) -> str | None:
    """The absolute path of a program given by path or found on the PATH."""
    found = shutil.which(os.path.expanduser(name))
    # Windows looks in the current folder first, and that is the log's folder after a double-click.
    return found if found and os.path.isabs(found) else None


def system_environment() -> dict[str, str]:
    """The environment without what points at the bundle's own libraries, which would break other programs."""
    environment = dict(os.environ)
    if getattr(sys, "frozen", False):
        environment = {name: value for name, value in environment.items() if not name.startswith(_BUNDLE_VARIABLES)}
        if original := os.environ.get("LD_LIBRARY_PATH_ORIG"):
            environment["LD_LIBRARY_PATH"] = original
    return environment


def tool_output(name: str, *arguments: str) -> str:
    """What a system tool prints, in English; nothing if it is not installed."""
    program = find_program(name)
    if program is None:
        return ""
    try:
        return subprocess.run(
            [program, *arguments],
            env=system_environment() | {"LC_ALL": "C", "LANGUAGE": "C"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_TOOL_SECONDS,
            check=False,
        ).stdout
    except subprocess.TimeoutExpired:
        raise DesktopError(f"{name} did not finish within {_TOOL_SECONDS} seconds.") from None


def start_detached(command: Sequence[str], new_console: bool = False) -> None:
    """Start a program that outlives this one. `new_console` gives it a console window on Windows."""
    streams = None if new_console else subprocess.DEVNULL
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_CONSOLE if new_console else subprocess.CREATE_NO_WINDOW
    try:
        process = subprocess.Popen(
            command,
            env=system_environment(),
            stdin=streams,
            stdout=streams,
            stderr=streams,
            start_new_session=True,
            creationflags=flags,
        )
    except OSError as error:
        raise DesktopError(f"{command[0]} could not be started: {error.strerror}.") from None
    threading.Thread(target=process.wait, daemon=True).start()
