"""Logs that are nothing but traces, and one full of lines that nearly are."""

import re
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks import logs, peers
from benchmarks.measure import best_of
from benchmarks.reading import traces_of
from benchmarks.report import Report

LINES = 400_000
SAMPLE_LINES = 20_000
LINES_PER_SECOND = 150_000

_JOBS = {"equal Python tracebacks": "python/python314-chain.log", "glog dumps": "glog/uncaught-exception.log"}
_NEAR_MISSES = ("retry #1  after error: timeout", "buffer at 0x7f3a5c000000", 'File "w.bin" loaded')


def run(report: Report) -> None:
    for name, sample in _JOBS.items():
        for ranks in (64, 4096):
            log = logs.kept(f"{Path(sample).parent}-{ranks}-ranks.log", partial(_job, sample, ranks))
            rate = log.read_bytes().count(b"\n") / best_of(partial(traces_of, log))
            report.figure(f"{name} of {ranks:,} interleaved ranks", rate, "lines/s", at_least=LINES_PER_SECOND)

    rates = sorted(map(_rate_of_sample, (logs.ROOT / "tests" / "samples").glob("*/*.log")))
    name = f"each of {len(rates)} samples from 64 ranks"
    report.figure(f"{name}: the median", rates[len(rates) // 2], "lines/s", at_least=LINES_PER_SECOND)
    report.figure("  the slowest tenth, at most", rates[len(rates) // 10], "lines/s")

    log = logs.kept("only-near-misses-256m.log", _near_misses)
    report.time("256 MiB, every tenth line a near miss", best_of(partial(traces_of, log)), peers.wc(log), times=6)
    report.figure("traces found among the near misses", len(traces_of(log)), "", at_most=0)


def _rate_of_sample(sample: Path) -> float:
    with tempfile.TemporaryDirectory() as folder:
        (log := Path(folder) / "job.log").write_bytes(text := b"".join(_job(sample, 64, SAMPLE_LINES)))
        return text.count(b"\n") / best_of(partial(traces_of, log), runs=2)


def _job(sample: str | Path, ranks: int, size: int = LINES) -> Iterator[bytes]:
    lines = (logs.ROOT / "tests" / "samples" / sample).read_text(encoding="utf-8").splitlines()
    for _ in range(-(-size // (ranks * len(lines)))):
        for line in lines:
            # Each process is loaded at addresses of its own.
            own = (re.sub(r"(?<=0x(?:7f|55))\w{4}", f"{rank:04x}", line) for rank in range(ranks))
            yield "".join(f"[rank{rank}]: {text}\n" for rank, text in enumerate(own)).encode()


def _near_misses() -> Iterator[bytes]:
    messages = (_NEAR_MISSES[line % 3] if line % 10 == 0 else f"read batch {line} in 3 ms" for line in range(30_000))
    text = "".join(f"I0314 09:26:53.{line:06} 41207 loader.cc:88] {said}\n" for line, said in enumerate(messages))
    for _ in range(logs.GIB // 4 // len(text)):
        yield text.encode()
