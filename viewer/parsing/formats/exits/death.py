"""A process's last words when it prints no stack, and the word of the shell, kernel or scheduler on its death."""

import re
from collections.abc import Iterator

from viewer.model import Kind, Trace
from viewer.parsing.cursor import Cursor
from viewer.parsing.formats.exits.facts import facts_in, with_facts

_SIGNAL = (
    r"(?P<signal>Segmentation fault|Bus error|Illegal instruction|Floating point exception|Aborted|Abort trap|Killed"
    r"|段错误|已杀死)"
)
_CORE = r"(?:: \d+)? *(?:\(core dumped\)|\(核心已转储\))?"
# Who reports, the title, and the line. The title is filled from the line's groups.
_REPORTS = (
    ("system", "Out of memory", r"(?:Out of memory|cgroup out of memory): Killed process (?P<pid>\d+) .*"),
    ("system", "Out of memory", r"Detected \d+ oom[-_]kill event.*|Reason: +OOMKilled"),
    (
        "system",
        "Job cancelled{why}",
        r"\*\*\* (?:JOB|STEP) \S+ ON (?P<host>\S+) CANCELLED AT (?P<time>\S++)(?P<why>.{0,100}) \*\*\*",
    ),
    ("shell", "{signal}", rf"(?:line \d+: +|\[\d+\] +|^)(?P<pid>\d+) {_SIGNAL}{_CORE}(?: {{2,}}| *(?<=\)) ).*"),
    ("shell", "{signal}", rf"(?:line \d+: +)(?P<pid>\d+) {_SIGNAL}{_CORE} .*"),
    ("shell", "{signal}", rf"make(?:\[\d+\])?: \*\*\* \[.*\] {_SIGNAL}{_CORE}$"),
    (
        "shell",
        "{signal}",
        r"Test +#\d+: (?P<test>\S+) \.*\*\*\*(?:Exception: )?(?P<signal>(?<=: )[A-Za-z ]*[a-z]|Timeout).*",
    ),
    ("shell", "{signal}", rf"(?P<bare>){_SIGNAL}{_CORE}$"),
    ("", "{words}", r"(?:\[Rank (?P<rank>\d{1,9})\] )?(?P<words>Watchdog caught collective operation timeout).*"),
    ("", "{words}", r"(?P<words>(?:free|malloc|munmap_chunk)\(\): \w.*|double free or corr.*|\*\*\* stack smashing.*)"),
    ("", "{words}", r"(?P<words>terminate called .*|terminating (?:with|due to) uncaught .*)"),
    ("", "{words}", r"(?P<words>Assertion [`'].{1,2000}?['`] failed|Assertion failed: .*|Check failed: .*)"),
)
_PATTERNS = tuple(re.compile(pattern) for _, _, pattern in _REPORTS)

HEADING = re.compile("|".join(re.sub(r"\(\?P<\w+>", "(?:", pattern) for _, _, pattern in _REPORTS))
BODY = None


def read(cursor: Cursor) -> Iterator[Trace]:
    line = cursor.front + next(cursor)
    matches = (
        (report, found) for report, pattern in zip(_REPORTS, _PATTERNS, strict=True) if (found := pattern.search(line))
    )
    (reporter, title, _), found = next(matches, (("", "", ""), None))
    if found is None:
        return
    groups = found.groupdict("")
    # A lone word is a shell's only if nothing but a prefix stands before it.
    if "bare" in groups and re.search(r"[A-Za-z,][ :]*$", line[: found.start()]) and "(core" not in line:
        return
    cursor.take()
    lines = [line.strip()]
    title = title.format_map(groups | {"why": groups.get("why", "").lower()})
    if title.startswith("terminate called") and "what():" in (cursor.peek() or ""):
        lines.append(next(cursor).strip())
        cursor.take()
        title = lines[-1].partition("what():")[2].strip() or title
    facts = facts_in([found.re], [line])
    facts = {name: value for name, value in facts.items() if name not in ("words", "why")}
    trace = cursor.trace(Kind.EXIT, title, "\n".join(lines))
    yield with_facts(trace, reporter, facts)
