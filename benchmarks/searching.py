"""Searching and filtering 1 GiB, each with the compiling of its pattern."""

import time
from collections.abc import Callable
from functools import partial

from benchmarks import logs, peers
from benchmarks.reading import load
from benchmarks.report import Report
from viewer.document.filter import Filter, Filtering
from viewer.document.levels import Level
from viewer.document.matching import matcher_for
from viewer.document.query import Query
from viewer.document.search import Search
from viewer.document.sifting import Sifting

# A name, the query, rg's arguments for it, and the target in times rg.
SEARCHES = (
    ("literal", Query("SIGSEGV"), ["-F"], 2.5),
    ("case-blind", Query("segmentation fault"), ["-Fi"], 2.5),
    ("regex", Query(r"timed out after 2\d\d ms", regex=True, case_sensitive=True), [], 2.5),
    ("1 line in 100", Query("will retry"), ["-Fi"], 2.5),
    ("3 lines in 10", Query("loss="), ["-Fi"], 5),
    ("95 lines in 100", Query("I03"), ["-F"], 5),
    ("nearly every line", Query(".cc:"), ["-Fi"], 5),
    ("every line, many times", Query(r"\d+", regex=True), [], 5),
)


def run(report: Report) -> None:
    log = logs.big_log()
    document = load(log)
    for name, query, arguments, times in SEARCHES:
        peer, expected = peers.rg(log, *arguments, "-e", query.text)
        seconds, first, count = _measure(partial(Search, document, query))
        report.time(f"search, {name} ({count:,} lines)", seconds, peer, times=times)
        if times == 5:
            report.time("  its first results", first, at_most=0.1)
        if expected not in (None, count):
            report.note(f"rg, which sees colour codes and mangled names as they are, counts {expected:,}")

    for name, chosen, arguments in (
        ("nearly every line", Filter(Query(".cc:"), context=2), ["-Fi", ".cc:"]),
        ("all but 1 line in 100", Filter(exclude=Query("will retry")), ["-Fiv", "will retry"]),
        ("warnings and worse", Filter(level=Level.WARNING), [r"\b[WEF]\d{4} |\b(WARN|WARNING|ERROR|FATAL)\b"]),
    ):
        seconds, first, count = _measure(partial(Filtering, document, chosen))
        report.time(f"filter, {name} ({count:,} lines)", seconds, peers.rg(log, *arguments)[0], times=5)
        report.time("  its first results", first, at_most=0.1)


def _measure(begin: Callable[[], Sifting]) -> tuple[float, float, int]:
    """The seconds to the last and to the first result, and the number of lines."""

    def once() -> tuple[float, float, int]:
        matcher_for.cache_clear()
        start = time.perf_counter()
        sifting, shown = begin(), []
        sifting.subscribe(lambda: shown.append(time.perf_counter()) if sifting.lines else None)
        sifting.wait()
        end = time.perf_counter()
        sifting.cancel()
        return end - start, min([*shown, end]) - start, len(sifting.lines)

    return min(once() for _ in range(3))
