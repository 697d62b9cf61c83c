"""Where launches of one user, on one screen, find each other."""

import os
import stat
import sys
from pathlib import Path
from zlib import crc32

from viewer.desktop.settings import default_path

# A window on another screen, as over `ssh -X`, is of no use to this launch.
_SCREEN_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "SESSIONNAME")
# A socket's whole path must fit in 104 bytes on macOS and 108 on Linux.
_LONGEST_FOLDER = 88


def channel_path() -> Path | None:
    """A path in a folder that only this user can enter; None if there is no such folder."""
    session = repr([str(default_path()), *map(os.environ.get, _SCREEN_VARIABLES)])
    name = f"{crc32(session.encode()):08x}"
    if sys.platform == "win32":
        return Path(os.environ["TEMP"], f"stackfold-{name}") if "TEMP" in os.environ else None
    for parent in (os.environ.get("XDG_RUNTIME_DIR"), os.environ.get("TMPDIR"), "/tmp"):
        folder = Path(parent or "", f"stackfold-{os.getuid()}")
        if folder.is_absolute() and len(bytes(folder)) <= _LONGEST_FOLDER and _make_private(folder):
            return folder / name
    return None


def server_name(path: Path) -> str:
    """On Windows the channel is a named pipe, which has no folder."""
    return path.name if sys.platform == "win32" else str(path)


def _make_private(folder: Path) -> bool:
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
        status = folder.lstat()
    except OSError:
        return False
    return stat.S_ISDIR(status.st_mode) and status.st_uid == os.getuid() and not status.st_mode & 0o077
