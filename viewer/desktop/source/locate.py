"""Find a log's path on this machine: by a remembered mapping, as it stands, or by its longest suffix in a checkout."""

import os
import posixpath
import re
from collections.abc import Iterator, Mapping
from itertools import takewhile
from typing import NamedTuple

from viewer.desktop.errors import DesktopError
from viewer.desktop.settings import Settings
from viewer.desktop.source.checkouts import files_named
from viewer.desktop.source.reading import is_here

_WINDOWS_PATH = re.compile(r"^[A-Za-z]:|\\")
_LONGEST_PATH = 4096


class Match(NamedTuple):
    paths: tuple[str, ...] = ()  # several if they fit equally well
    by_name_only: bool = False  # the log names folders too, and none of them fits


def locate(logged: str, log_folder: str, settings: Settings) -> Match:
    """May walk whole checkouts, so call it off the UI thread."""
    if len(logged) > _LONGEST_PATH:
        return Match()
    parts = _parts(logged)
    beside_log = os.path.join(log_folder, logged.replace("\\", "/"))
    for path in (*_mapped(logged, settings.path_mappings), beside_log):
        if is_here(path):
            return Match((os.path.realpath(path) if ".." in path else os.path.normpath(path),))
    wanted, namesakes = _comparable(logged, logged), _files_named(parts[-1], settings.checkouts)
    lengths = {path: _shared_end(wanted, _comparable(path, logged)) for path in namesakes}
    longest = max(lengths.values(), default=0)
    if not longest:
        return Match()
    # Keyed by real path: a link and its target are one file, and no reason to ask.
    best = {os.path.realpath(path): path for path, length in lengths.items() if length == longest}
    return Match(tuple(sorted(best.values())), by_name_only=longest == 1 and len(parts) > 1)


def mapping_for(logged: str, local: str) -> dict[str, str]:
    """The mapping to remember once `logged` is known to be `local`: what is left of each without their shared end."""
    parts = _parts(logged)
    # One name stays, or the mapping would claim every path.
    shared = min(_shared_end(parts, _parts(local)), len(parts) - (1 if parts[0] else 2))
    for _ in range(shared):
        parts.pop()
        local = os.path.dirname(local)
    return {"/".join(parts): local}


def file_name(logged: str) -> str:
    return _parts(logged)[-1]


def _parts(path: str) -> list[str]:
    return posixpath.normpath(path.replace("\\", "/")).rstrip("/").split("/")


def _comparable(path: str, logged: str) -> list[str]:
    """Windows tools print a path in any case."""
    return _parts(path.lower() if _WINDOWS_PATH.search(logged) else path)


def _mapped(logged: str, mappings: Mapping[str, str]) -> Iterator[str]:
    parts, comparable = _parts(logged), _comparable(logged, logged)
    for prefix in sorted(mappings, key=len, reverse=True):
        start = _comparable(prefix, logged)
        if comparable[: len(start)] == start:
            yield os.path.join(os.path.expanduser(mappings[prefix]), *parts[len(start) :])


def _files_named(name: str, checkouts: tuple[str, ...]) -> list[str]:
    found, shortfall = [], None
    for checkout in checkouts:
        try:
            found += files_named(name, os.path.expanduser(checkout))
        except DesktopError as error:
            shortfall = error
    if shortfall and not found:
        raise shortfall
    return found


def _shared_end(logged: list[str], local: list[str]) -> int:
    pairs = zip(reversed(logged), reversed(local), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
