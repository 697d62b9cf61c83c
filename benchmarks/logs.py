"""Large logs, made on first use and kept in build/bench, or in the folder that STACKFOLD_BENCH_DIR names."""

import os
import random
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

ROOT = Path(__file__).parent.parent
FOLDER = Path(os.environ.get("STACKFOLD_BENCH_DIR") or ROOT / "build" / "bench")
GIB = 1 << 30
SAMPLES_PER_GIB = 560  # many hold several traces, so these make about 1,000
LINES_PER_SECOND = 1000

_ORDINARY = (
    (30, "I", "trainer.cc:412", "step {n} loss={f} lr=0.000{s} grad_norm={f} tokens_per_second={n}"),
    (20, "I", "data_loader.cc:88", "read batch {n} from /data/shards/part-{s}.tfrecord in {f} ms"),
    (15, "I", "rpc_server.cc:231", "request id={x} method=Predict peer=10.0.{s}.7 took {f} ms"),
    (12, "I", "allocator.cc:157", "allocated {n} bytes on device {d} at 0x7f{x}, pool {s} MiB"),
    (10, "I", "collective.cc:604", "all_reduce of {n} elements finished on stream {d} after {f} us"),
    (8, "I", "cache.cc:73", "hit rate {f} over the last {n} lookups, {s} entries evicted"),
    (4, "W", "scheduler.cc:319", "queue depth {s} is above the soft limit; delaying task {n}"),
    (1, "E", "storage_client.cc:142", "upload of chunk {x} timed out after {s} ms, will retry"),
)
# Words that traces have too, in lines that are none.
_NEAR_MISSES = ("retry #1  after error: timeout", "buffer at 0x7f3a5c000000", 'File "w.bin" loaded')


def big_log(gibibytes: int = 1) -> Path:
    """glog lines, about 9.4 million to the GiB, with about 1,000 traces from the tests' samples spread among them."""
    return kept(f"glog-{gibibytes}g.log", lambda: _log(gibibytes, near_misses=0, samples_per_gib=SAMPLES_PER_GIB))


def near_miss_log() -> Path:
    """No traces, but one line in ten looks a little like part of a trace."""
    return kept("near-misses-1g.log", lambda: _log(1, near_misses=0.1, samples_per_gib=0))


def kept(name: str, make: Callable[[], Iterable[bytes]]) -> Path:
    """Any generated file. Delete it to have it made again."""
    path = FOLDER / name
    if not path.exists():
        print(f"  making {path}", flush=True)
        FOLDER.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_suffix(f".{os.getpid()}")
        with unfinished.open("wb") as file:
            file.writelines(make())
        unfinished.replace(path)
    return path


def samples() -> list[list[bytes]]:
    """By format, the samples that hold a trace and have the size of a usual one."""
    folders = sorted(path for path in (ROOT / "tests" / "samples").iterdir() if path.name not in ("none", "mixed"))
    texts = ([path.read_bytes() for path in sorted(folder.glob("*.log"))] for folder in folders)
    usual = ([text.rstrip(b"\n") + b"\n" for text in each if len(text) < 16_000] for each in texts)
    return [each for each in usual if each]


def _log(gibibytes: int, near_misses: float, samples_per_gib: int) -> Iterator[bytes]:
    chance = random.Random(1)
    seconds = [_second(chance, near_misses) for _ in range(200)]
    formats = samples()
    size = second = placed = 0
    while size < gibibytes * GIB:
        clock = b"%02d %02d:%02d:%02d" % (14 + second // 86400, second // 3600 % 24, second // 60 % 60, second % 60)
        text = chance.choice(seconds).replace(b"DD HH:MM:SS", clock)
        if placed < size * samples_per_gib / GIB:
            text += chance.choice(formats[placed % len(formats)])
            placed += 1
        size, second = size + len(text), second + 1
        yield text


def _second(chance: random.Random, near_misses: float) -> bytes:
    lines = []
    kinds = chance.choices(_ORDINARY, [weight for weight, *_ in _ORDINARY], k=LINES_PER_SECOND)
    for microsecond, (_, level, place, usual) in zip(
        sorted(chance.sample(range(10**6), len(kinds))), kinds, strict=True
    ):
        message = (chance.choice(_NEAR_MISSES) if chance.random() < near_misses else usual).format(
            n=chance.randrange(10**6),
            s=chance.randrange(256),
            d=chance.randrange(8),
            f=f"{chance.random() * 40:.4f}",
            x=f"{chance.getrandbits(40):010x}",
        )
        lines.append(f"{level}03DD HH:MM:SS.{microsecond:06} {chance.randrange(41200, 41232)} {place}] {message}\n")
    return "".join(lines).encode()
