"""Short ways to write down traces."""

from itertools import count

from viewer.analysis.problems import analyse
from viewer.model import Frame, Kind, Language, Role, Stack, Trace

_lines = count(0, 20)


def frame(text, **fields):
    """`function file:line`, where either part may be `-`."""
    function, _, location = text.rpartition(" ") if " " in text else (text, "", "-")
    file, _, line = location.rpartition(":")
    return Frame(None if function == "-" else function, file or None, int(line) if file else None, **fields)


def stack(*frames, **fields):
    frames = tuple(frame(item) if isinstance(item, str) else item for item in frames)
    return Stack(frames, tuple(range(len(frames))), **fields)


def thread(label, *frames):
    return stack(*frames, role=Role.THREAD, label=label)


def trace(kind, title, *stacks, message=None, path="job.log", details=None, **fields):
    first = fields.pop("first_line", None) or next(_lines)
    details = tuple((name.replace("_", " "), value) for name, value in (details or {}).items())
    return Trace(path, "test", kind, title, message or title, first, first + 10, stacks, details=details, **fields)


def crash(*frames, title="SIGSEGV (@0x0)", signal="SIGSEGV", **fields):
    return trace(Kind.CRASH, title, stack(*frames), details={"signal": signal, **fields.pop("details", {})}, **fields)


def exception(title, *frames, **fields):
    return trace(Kind.EXCEPTION, title, stack(*frames, language=Language.PYTHON), **fields)


def diagnostic(title, *frames, **fields):
    return trace(Kind.COMPILER, title, stack(*frames, language=Language.INSTANTIATION), **fields)


def death(title, reporter, rank=None, origin="", first_line=None, **details):
    details = {"reporter": reporter, **details}
    return trace(Kind.EXIT, title, details=details, rank=rank, origin=origin, first_line=first_line)


def peer_closed(rank, words="Connection closed by peer"):
    all_reduce = "all_reduce /venv/lib/python3.12/site-packages/torch/distributed/distributed_c10d.py:2810"
    title = f"RuntimeError: {words} [10.0.0.{rank % 250}]:{4000 + rank}"
    return exception(title, all_reduce, "step train.py:20", "<module> train.py:40", rank=rank)


def bad_batch(rank):
    return exception(f"ValueError: bad batch {rank}", "load train.py:7", "<module> train.py:40", rank=rank)


def locking(label, mutex, *callers):
    lock = frame("___pthread_mutex_lock ./nptl/pthread_mutex_lock.c:93", arguments=(("mutex", mutex),))
    return thread(label, "futex_wait", lock, "std::mutex::lock", *callers, "start_thread", "clone3")


def hang(idle=61):
    serve = "store::Serve store.cc:30"
    workers = [
        thread(f"thread {number}", "pthread_cond_wait", "store::Take store.cc:9", serve, "start_thread", "clone3")
        for number in range(2, idle + 2)
    ]
    return trace(
        Kind.DUMP,
        "Backtrace",
        thread("thread 1", "__pthread_clockjoin_ex", "std::thread::join", "main store.cc:40"),
        *workers,
        locking("thread 98", "0x5010 <store::index_mu>", "store::Replay store.cc:14", serve),
        locking("thread 99", "0x5050 <store::journal_mu>", "store::Compact store.cc:12", serve),
    )


def blamed(*traces, **rules):
    analysis = analyse(traces, **rules)
    place = analysis.problems[0].blame
    return place and analysis.frame_at(place)


def titles(*traces):
    return [problem.title for problem in analyse(traces).problems]
