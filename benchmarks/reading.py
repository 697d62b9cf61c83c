"""Indexing a log, finding its traces, and exporting them as a whole process."""

import json
import tempfile
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from benchmarks import logs, peers
from benchmarks.measure import STACKFOLD, best_in_turns, best_of, peak_megabytes, run_process
from benchmarks.report import Peer, Report
from viewer.document.log import LogDocument
from viewer.logfile.log_file import open_log
from viewer.model import Trace
from viewer.parsing.cues import CUES


def run(report: Report) -> None:
    log = logs.big_log()
    command = [STACKFOLD, "--export", "json", str(log)]
    counting, indexing, scanning, loading, exporting = best_in_turns(
        lambda: run_process(["wc", "-l", log], runs=1).seconds,
        lambda: best_of(lambda: _scan(log, ()), runs=1),
        lambda: best_of(lambda: _scan(log, CUES), runs=1),
        lambda: best_of(lambda: traces_of(log), runs=1),
        lambda: run_process(command, runs=1).seconds,
    )
    wc = Peer("wc -l", counting)
    report.time("index 1 GiB", indexing, wc, times=1.6)
    report.time("index and cue scan", scanning, wc, times=2.5)
    report.time("every trace found", loading, wc, times=4)
    with tempfile.TemporaryDirectory() as cache:
        first = run_process(command, runs=1, environment={"XDG_CACHE_HOME": cache})
    report.time(f"--export json ({len(json.loads(first.output)['traces']):,} traces)", exporting, wc, times=6)
    report.figure("--export json, peak memory", peak_megabytes(command), "MB", at_most=100)
    report.time("--export json, first run after installing", first.seconds, wc)

    near_misses = logs.near_miss_log()
    peer = peers.wc(near_misses)
    report.time("near misses: the whole load", best_of(lambda: traces_of(near_misses)), peer, times=6)
    report.figure("near misses: found", len(traces_of(near_misses)), "traces", at_most=0)

    if lnav := peers.lnav(log):
        report.time("every trace found, beside lnav's load", loading, Peer("lnav", lnav.seconds))
        report.figure("lnav's peak memory", lnav.megabytes, "MB")

    if report.huge:
        huge = logs.big_log(10)
        wc = peers.wc(huge)
        seconds = best_of(lambda: traces_of(huge), runs=2)
        report.time("every trace found in 10 GiB", seconds, wc, times=4)
        report.time("the same, beside 1 GiB", seconds, Peer("1 GiB", loading), times=11)


def load(log: Path) -> LogDocument:
    document = LogDocument(open_log(str(log)))
    document.load()
    return document


def traces_of(log: Path) -> tuple[Trace, ...]:
    """Closes the log, which would otherwise stay in memory, since the collector is off."""
    with closing(load(log)) as document:
        return document.traces


def _scan(log: Path, patterns: Sequence[str]) -> None:
    for _ in open_log(str(log)).scan(patterns):
        pass
