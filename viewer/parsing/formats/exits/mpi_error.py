"""What Open MPI and MPICH print when a call fails, before they abort the job."""

import re
from collections.abc import Iterator

from viewer.model import Kind, Trace
from viewer.parsing.cursor import Cursor
from viewer.parsing.formats.exits.facts import facts_in, with_facts
from viewer.parsing.prefixes import is_log_line

HEADING = re.compile(
    r"\*\*\* An error occurred in (MPI_\w+)"
    r"|(?:Abort\(\d+\)[^:]{0,80}: )?Fatal error in P?(MPI_\w+): ([^,]{0,200})"
)
BODY = None

# Open MPI's further lines have stars too, and MPICH's name a function and a line of its own.
_SEQUEL = re.compile(r"(?:\[[\w.-]+:\d+\] )?\*\*\* (?:reported by|on |MPI_ERR| +and potentially)|\w+\(\d+\)\.*:")
_REASON = re.compile(r"\bMPI_ERR_\w+: (.+)")
_RANKS = (re.compile(r"reported by process \[\d+,(?P<rank>\d{1,9})\]"), re.compile(r"\(rank (?P<rank>\d{1,9}) in comm"))
_MAX_LINES = 40


def read(cursor: Cursor) -> Iterator[Trace]:
    lines = [next(cursor).strip()]
    if not (heading := HEADING.search(lines[0])):
        return
    cursor.take()
    for text in cursor:
        if _SEQUEL.match(text.lstrip()) and len(lines) < _MAX_LINES:
            cursor.take()
            lines.append(text.strip())
        elif text and not is_log_line(text):
            break
    reason = heading[3] or next((found[1] for found in map(_REASON.search, lines) if found), "")
    title = ": ".join(filter(None, (f"{heading[1] or heading[2]} failed", reason)))
    yield with_facts(cursor.trace(Kind.EXIT, title, "\n".join(lines)), "", facts_in(_RANKS, lines))
