"""Which files of a job's folder to read."""

import os
import re

from viewer.logfile.errors import LogError

MAX_FILES = 20_000


def files_in(folder: str) -> list[str]:
    """Its regular files at any depth, hidden ones aside, with rank2.log before rank10.log."""

    def refuse(error: OSError) -> None:
        raise LogError(f"Cannot read the folder {error.filename}: {error.strerror}.")

    found: list[str] = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        paths = (os.path.join(parent, name) for name in names if not name.startswith("."))
        found += filter(os.path.isfile, paths)
        if len(found) > MAX_FILES:
            raise LogError(f"The folder {folder} holds more than {MAX_FILES:,} files; open a smaller one.")
    if not found:
        raise LogError(f"The folder {folder} holds no files.")
    return sorted(found, key=lambda path: re.sub(r"\d+", lambda number: number[0].zfill(20), path))
