"""Change files that other processes read and write too."""

import os
import sys
import time
from io import FileIO
from pathlib import Path

_RETRY_SECONDS = 0.005


def replace_file(path: Path, content: bytes) -> None:
    """Readers see the old content or the new, never a part. A symbolic link and the file's mode are kept."""
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.{os.getpid()}")
    try:
        draft.write_bytes(content)
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def take_lock(path: Path, patience: float = 0) -> FileIO | None:
    """An open file that holds the lock until it is closed or its process dies; None if another holds it."""
    file = FileIO(path, "a")
    deadline = time.monotonic() + patience
    while _is_held_elsewhere(file):
        if time.monotonic() >= deadline:
            file.close()
            return None
        time.sleep(_RETRY_SECONDS)
    return file


def _is_held_elsewhere(file: FileIO) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        # Any other error is a file system without locks, as on some clusters.
        return isinstance(error, BlockingIOError | PermissionError)
    return False
