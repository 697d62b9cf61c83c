"""The files of the user's checkouts, by name."""

import os
import time
from typing import NamedTuple

from viewer.desktop.errors import DesktopError

MAX_CHECKOUT_FILES = 500_000
# How long a listing is trusted when it has the name, and when it does not.
_HIT_SECONDS, _MISS_SECONDS = 300, 20
_SKIPPED_FOLDERS = {".git", ".hg", ".svn", "__pycache__", "node_modules"}


class _Listing(NamedTuple):
    made: float
    folders: dict[str, list[tuple[str, str]]]  # a name in lower case, to each folder and spelling that it has
    whole: bool


_listings: dict[str, _Listing] = {}


def files_named(name: str, checkout: str) -> list[str]:
    """In any case. Walks the checkout the first time, and again when what it knows is old."""
    listing = _listings.get(checkout)
    found = _look_up(name, listing) if listing else []
    if listing is None or time.monotonic() - listing.made > (_HIT_SECONDS if found else _MISS_SECONDS):
        listing = _listings[checkout] = _list(checkout)
        found = _look_up(name, listing)
    if not found and not listing.whole:
        raise DesktopError(f"Only the first {MAX_CHECKOUT_FILES:,} files of {checkout} were searched.")
    return found


def forget_listing(checkout: str) -> None:
    _listings.pop(checkout, None)


def _look_up(name: str, listing: _Listing) -> list[str]:
    paths = (os.path.join(*entry) for entry in listing.folders.get(name.lower(), ()))
    return [path for path in paths if os.path.isfile(path)]


def _list(checkout: str) -> _Listing:
    folders: dict[str, list[tuple[str, str]]] = {}
    count = 0
    for folder, children, names in os.walk(checkout):
        if count >= MAX_CHECKOUT_FILES:
            return _Listing(time.monotonic(), folders, whole=False)
        children[:] = sorted(set(children) - _SKIPPED_FOLDERS)
        count += len(names)
        for name in names:
            folders.setdefault(name.lower(), []).append((folder, name))
    return _Listing(time.monotonic(), folders, whole=True)
