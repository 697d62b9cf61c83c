"""Separates the tracebacks of processes that printed at the same moment, with no prefix to tell them apart."""

from viewer.model import Frame, Role
from viewer.parsing.formats.python.raised import Raised

# Beyond this many, the others' frames stay mixed.
MAX_TANGLED = 64


def untangled(mixed: Raised, count: int) -> list[Raised]:
    """Such processes mostly fail alike, so a frame goes to one that lags behind the first, if it is its next."""
    leader, *followers = (Raised(Role.THREAD if number else mixed.role) for number in range(min(count, MAX_TANGLED)))
    for frame, log_line in zip(mixed.frames, mixed.log_lines, strict=True):
        lagging = (other for other in followers if len(other.frames) < len(leader.frames))
        owner = next((other for other in lagging if _is_same(leader.frames[len(other.frames)], frame)), leader)
        owner.add(frame, log_line)
    mixed.frames, mixed.log_lines = leader.frames, leader.log_lines
    mixed.lines = list(dict.fromkeys(mixed.lines))
    return followers


def _is_same(one: Frame, other: Frame) -> bool:
    return (one.function, one.file, one.line) == (other.function, other.file, other.line)
