"""One table of commands feeds the menus, the keys and the keyboard reference."""

from typing import NamedTuple

MENUS = ("File", "Edit", "View", "Go", "Log", "Templates", "Help")


class Command(NamedTuple):
    name: str
    title: str
    menu: str | None  # None: reached by key or button only
    keys: tuple[str, ...] = ()  # as QKeySequence spells them
    checkable: bool = False
    starts_group: bool = False  # a separator goes above it
