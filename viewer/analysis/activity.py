"""What a thread is doing, and whether the threads of a dump may be deadlocked."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from viewer.analysis.ownership import USER, Owners, is_script, once_per_job, plain_name
from viewer.analysis.rules import Names, base_name, patterns_in, read_tables
from viewer.model import Frame, Role, Stack, Trace

_LOCK_ARGUMENTS = ("mutex", "__mutex", "rwlock", "futex", "futex_word", "m", "this")
_LOCKS_NAMED = 3


class Activity(NamedTuple):
    text: str = ""  # "joining"; empty where the frames don't tell
    lock: bool = False
    quiet: bool = False  # how a healthy thread spends its time
    collective: bool = False
    mutex: str = ""  # its name, or else "mutex 0x…"


@once_per_job
def activity_of(owners: Owners, stack: Stack) -> Activity:
    inner = []
    for frame in stack.frames:
        # To a framework's developers, its collectives are own code.
        if owners.of(frame) is USER and not ("::" in (frame.function or "") and _activity_in(frame.function, None)):
            break
        inner.append(frame)
    found = [match for frame in inner if (match := _activity_in(frame.function, frame.file))]
    if not found:
        return Activity()
    activity = min(found)[1]
    if activity.lock and activity.text.endswith("mutex") and (mutex := _mutex_in(inner)):
        return activity._replace(text=f"waits on {mutex}", mutex=mutex)
    return activity


@once_per_job
def lock_waiters(owners: Owners, trace: Trace) -> dict[int, Activity]:
    """The threads that wait on a lock, by stack. The rarest come first: a crowd only queues behind a deadlock."""
    activities = {i: activity_of(owners, stack) for i, stack in enumerate(trace.stacks) if stack.role is Role.THREAD}
    spots = {
        index: (activity, *(frame[:3] for frame in trace.stacks[index].frames))
        for index, activity in activities.items()
        if activity.lock
    }
    if not any(activities[index].text != "waits for the GIL" for index in spots):
        return {}  # all of a busy interpreter's threads but one do that
    crowd = Counter(spots.values())
    return {index: activities[index] for index in sorted(spots, key=lambda index: crowd[spots[index]])}


def is_main_thread(stack: Stack) -> bool:
    return any(frame.function in ("main", "<module>", "main.main") for frame in stack.frames)


def deadlock_title(waiters: Sequence[Activity]) -> str:
    names = list(dict.fromkeys(waiter.mutex for waiter in waiters if waiter.mutex))
    if not names or len(names) > _LOCKS_NAMED or any(name.startswith("mutex ") for name in names):
        names = ["a lock" if len(waiters) == 1 or len(names) == 1 else "locks"]
    who = "1 thread waits" if len(waiters) == 1 else f"{len(waiters)} threads wait"
    return f"Possible deadlock: {who} on {' and '.join(names)}"


@cache
def _waits() -> Names[tuple[int, Activity]]:
    return Names(
        (pattern, (order, Activity(text, "lock" in table, "quiet" in table, "collective" in table)))
        for order, (text, table) in enumerate(read_tables("waits").items())
        for pattern in patterns_in(table, "functions")
    )


@lru_cache(maxsize=1 << 14)
def _activity_in(function: str | None, file: str | None) -> tuple[int, Activity] | None:
    if not function:
        return None
    name = f"{base_name(file)}:{function.rpartition('.')[2]}" if file and is_script(file) else plain_name(function)
    return min(_waits().find(name), default=None)


def _mutex_in(frames: Sequence[Frame]) -> str:
    """gdb prints `mutex=0x5555555671e0 <app::weights_mu>` for a global, and the address alone for any other."""
    for name in _LOCK_ARGUMENTS:
        for frame in frames:
            if match := re.search(r"(0x[0-9a-f]++)(?: <(.+)>)?", dict(frame.arguments).get(name, "")[:500]):
                return match[2].rpartition("::")[2] if match[2] else f"mutex {int(match[1], 16):#x}"
    return ""
