"""Whether a trace's own words say that it follows from another failure."""

from functools import cache
from typing import NamedTuple

from viewer.analysis.rules import Pieces, read_tables
from viewer.model import Kind, Language, Role, Trace

_CHARACTERS_READ = 2000


class Consequence(NamedTuple):
    order: int
    reason: str
    peer: bool = False  # it points at another process of the job


def consequence_in(trace: Trace) -> Consequence | None:
    if trace.kind in (Kind.CHECKER, Kind.DUMP, Kind.UNREAD):
        return None
    details = dict(trace.details)
    if details.get("reporter") == "system":
        return None
    found = min(_phrases().find(f"{details.get('signal', '')} {_first_words(trace)}\n".lower()), default=None)
    return None if found is None or found.reason == "cause" else found


def own_words(trace: Trace) -> str:
    """The message from its title on: the lines before that may be about something else."""
    start = trace.message.find(trace.title.removesuffix("…"))
    text = trace.message[start:] if start >= 0 else f"{trace.title}\n{trace.message}"
    return text[:_CHARACTERS_READ]


def _first_words(trace: Trace) -> str:
    """Of a chain of exceptions, the earliest says what happened."""
    if trace.kind in (Kind.COMPILER, Kind.LINKER):
        return trace.title
    first = trace.stacks[0] if trace.stacks else None
    if first and first.role is Role.CAUSE and first.language is Language.PYTHON and first.message:
        return f"{first.label}: {first.message[:_CHARACTERS_READ]}"
    return own_words(trace)


@cache
def _phrases() -> Pieces[Consequence]:
    return Pieces(
        (phrase, Consequence(order, reason, "peer" in table))
        for order, (reason, table) in enumerate(read_tables("consequences").items())
        for phrase in table["phrases"].splitlines()
    )
