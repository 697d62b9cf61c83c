"""The arguments in a debugger's frame that look like the reason for a crash."""

import re

from viewer.analysis.ownership import is_library_by_default
from viewer.model import Frame

_POINTER = re.compile(r"(?:\w++@entry=)?@?0x([0-9a-fA-F]{1,16})\b")
_FIRST_PAGE = 0x1000
# What allocators, sanitizers and debug runtimes fill dead memory with.
_POISON = ("deadbeef", "baadf00d", "feeefeee", "bebebebe", "cdcdcdcd", "dddddddd", "cccccccc", "a5a5a5a5", "5a5a5a5a")
_NEVER_NULL = {"this", "__s", "__pointer", "src", "dst", "dest"}
_OFTEN_NULL = ("__", "kw", "arg", "env", "parent", "closure", "user", "opt", "timeout", "context", "callback", "unused")


def frame_evidence(frame: Frame) -> tuple[str, ...]:
    """Such as `this=0x0`, the most telling first."""
    wild: list[str] = []
    null: list[str] = []
    for name, value in frame.arguments:
        match = _POINTER.match(value)
        if not match or not name or name == "__closure":
            continue
        address = int(match[1], 16)
        text = f"{name}={address:#x}"
        if address:
            if address < _FIRST_PAGE or "Cannot access memory" in value or any(fill in text for fill in _POISON):
                wild.append(text)
        elif name in _NEVER_NULL or value.startswith("@"):
            (wild if name == "this" else null).append(text)
        elif not name.startswith(_OFTEN_NULL) and not is_library_by_default(frame):
            null.append(text)
    return (*wild, *null)
