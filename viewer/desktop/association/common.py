"""What registering needs on every system."""

import json
import sys
import sysconfig
from pathlib import Path

from platformdirs import user_data_path

from viewer.desktop.errors import DesktopError
from viewer.desktop.files import replace_file

EXTENSIONS = (".log", ".txt", ".out", ".err")
DESCRIPTION = "See what failed in C++, CUDA and ML logs"


def launcher(name: str) -> Path:
    """The program of that name that belongs to this copy of Stackfold."""
    if getattr(sys, "frozen", False):
        return Path(sys.executable).with_name(name)
    for folder in (Path(sys.argv[0]).absolute().parent, Path(sysconfig.get_path("scripts"))):
        if (folder / name).is_file():
            return folder / name
    raise DesktopError(f"The {name} command was not found; install Stackfold with pip first.")


def replaced_defaults() -> dict[str, list[str]]:
    """For each default that registering changed: the value that was there (empty if none), and the one put there."""
    try:
        return {key: [before, after] for key, (before, after) in json.loads(_record_path().read_bytes()).items()}
    except (FileNotFoundError, ValueError, TypeError, AttributeError):
        return {}


def record_replacement(key: str, before: str, after: str) -> None:
    record = replaced_defaults()
    # Replacing a value of our own keeps the user's original.
    if key in record and record[key][1] == before:
        before = record[key][0]
    replace_file(_record_path(), json.dumps(record | {key: [before, after]}, indent=2).encode())


def forget_replacements() -> None:
    _record_path().unlink(missing_ok=True)


def _record_path() -> Path:
    return user_data_path("stackfold", appauthor=False) / "replaced-defaults.json"
