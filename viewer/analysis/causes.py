"""Ranks a job's failures, with the likely cause first, and says why."""

from collections.abc import Callable, Sequence
from enum import StrEnum, auto

from viewer.analysis.activity import activity_of, deadlock_title, lock_waiters
from viewer.analysis.consequences import Consequence, consequence_in
from viewer.analysis.exits import is_launchers_summary, reporter
from viewer.analysis.grouping import own_line, without_numbers
from viewer.analysis.ownership import Owners
from viewer.analysis.wording import numbered
from viewer.model import Kind, Language, Role, Severity, Trace

_BUILD_KINDS = (Kind.COMPILER, Kind.LINKER)
_PYTHON_ENTRIES = ("<", "_run_module_as_main", "_bootstrap")
_LAST_RAISED = (Role.FAILURE, Role.CREATION)  # the latter where a worker's exception was raised again
_OWN_DOING = (None, "SIGABRT")  # a process that printed an error exits, or aborts


class Standing(StrEnum):
    CAUSE = auto()
    CONSEQUENCE = auto()
    WARNING = auto()
    INFO = auto()


class Suspect:
    """A group of traces while it is being judged."""

    def __init__(self, traces: Sequence[Trace], indexes: list[int]) -> None:
        self.indexes = indexes
        self.trace = traces[indexes[0]]
        self.ranks = {rank for index in indexes if (rank := traces[index].rank) is not None}
        self.title = self.trace.title
        self.standing = Standing.CAUSE
        self.reason = ""
        self.consequence: Consequence | None = None


def rank_groups(traces: Sequence[Trace], groups: Sequence[list[int]], owners: Owners) -> list[Suspect]:
    by_standing: dict[Standing, list[Suspect]] = {standing: [] for standing in Standing}
    summaries: list[Suspect] = []
    suspects = [Suspect(traces, group) for group in sorted(groups, key=min)]
    told = {without_numbers(suspect.title) for suspect in suspects if not reporter(suspect.trace)}
    for suspect in suspects:
        _classify(suspect, owners)
        (summaries if _is_summary(suspect.trace, told) else by_standing[suspect.standing]).append(suspect)
    causes, consequences, warnings, others = by_standing.values()

    consequences += _take_aftermath(traces, causes, owners)
    unexplained: list[Suspect] = []
    explained: list[Suspect] = []
    for summary in summaries:
        (unexplained if _is_only_evidence(summary, causes, consequences) else explained).append(summary)
    for summary in unexplained:
        summary.standing = Standing.CAUSE
        summary.reason = "the launcher saw this process die, and it left no trace of its own"
    named = {rank for summary in summaries for rank in summary.ranks}
    causes = _order_causes(causes + unexplained, named, owners)
    consequences.sort(key=lambda suspect: suspect.consequence.order if suspect.consequence else 0)
    if consequences and not causes:
        consequences[0].reason += f"; {_silence(consequences)}"
    consequences += _merged(explained)
    if len(causes) == 1 and len(suspects) > 1 and not causes[0].reason:
        causes[0].reason = "the only failure that does not follow from another" if consequences else "the only error"
    warnings.sort(key=lambda suspect: own_line(suspect.trace, owners) is None)
    dumps = _order_dumps([suspect for suspect in others if suspect.trace.kind is Kind.DUMP])
    others = [suspect for suspect in others if suspect.trace.kind is not Kind.DUMP]
    return causes + consequences + dumps + warnings + others


def _classify(suspect: Suspect, owners: Owners) -> None:
    trace = suspect.trace
    if trace.kind is Kind.UNREAD:
        suspect.standing, suspect.reason = Standing.INFO, "this part of the log could not be read"
    elif trace.kind is Kind.DUMP:
        if waiters := lock_waiters(owners, trace):
            suspect.title = deadlock_title(list(waiters.values()))
            suspect.reason = "nothing crashed, and these threads are blocked"
        else:
            suspect.standing = Standing.INFO
    elif trace.severity is not Severity.ERROR:
        suspect.standing = Standing.WARNING if trace.severity is Severity.WARNING else Standing.INFO
    elif consequence := consequence_in(trace):
        suspect.standing, suspect.reason, suspect.consequence = Standing.CONSEQUENCE, consequence.reason, consequence


def _is_summary(trace: Trace, told: set[str]) -> bool:
    """A launcher that passes on a worker's exception tells news, unless the worker has printed it too."""
    return is_launchers_summary(trace) or (reporter(trace) == "launcher" and without_numbers(trace.title) in told)


def _take_aftermath(traces: Sequence[Trace], causes: list[Suspect], owners: Owners) -> list[Suspect]:
    """Remove from the causes those that struck only processes which had failed already."""
    failed: set[tuple[str, object]] = set()
    aftermath = []
    for suspect in causes:
        struck = {(traces[index].path, _process(traces[index])) for index in suspect.indexes}
        if any(process is None for _, process in struck):
            continue
        if struck <= failed and suspect.trace.kind in (Kind.CRASH, Kind.EXCEPTION, Kind.EXIT):
            suspect.standing, suspect.reason = Standing.CONSEQUENCE, "the same process had failed already"
            aftermath.append(suspect)
        elif not (_was_caught(suspect.trace) or _is_test(suspect.trace) or _in_collective(suspect.trace, owners)):
            failed |= struck
    causes[:] = [suspect for suspect in causes if suspect.standing is Standing.CAUSE]
    return aftermath


def _process(trace: Trace) -> int | str | None:
    if trace.rank is not None:
        return trace.rank
    return trace.origin if trace.origin.startswith("pid ") else None


def _is_only_evidence(summary: Suspect, causes: Sequence[Suspect], consequences: Sequence[Suspect]) -> bool:
    signal = dict(summary.trace.details).get("signal")
    if signal in ("SIGTERM", "SIGINT", "SIGHUP"):
        return False
    fatal = [suspect for suspect in causes if not _was_caught(suspect.trace) or signal in _OWN_DOING]
    if any(not suspect.ranks or not summary.ranks or suspect.ranks & summary.ranks for suspect in fatal):
        return False
    if signal not in _OWN_DOING:
        return not fatal or signal != "SIGKILL"  # launchers kill the survivors
    return not fatal and not any(
        not suspect.ranks or not summary.ranks or suspect.ranks & summary.ranks for suspect in consequences
    )


def _order_causes(causes: list[Suspect], named_ranks: set[int], owners: Owners) -> list[Suspect]:
    """Each test narrows the field; the reason for the first is the last test that did."""
    fewest = min((len(suspect.ranks) for suspect in causes if suspect.ranks), default=0)
    times = [dict(suspect.trace.details).get("time", "") for suspect in causes]
    comparable = len({(without_numbers(time), len(time)) for time in times}) == 1
    tests: tuple[tuple[Callable[[Suspect], bool | str], str], ...] = (
        (lambda s: _in_collective(s.trace, owners), "the others failed while they waited for other ranks"),
        (lambda s: _was_caught(s.trace), "the other exceptions were caught and logged"),
        (lambda s: _is_leak(s.trace), "the other reports are only leaks"),
        (lambda s: s.trace.kind is Kind.DUMP, "the others are only snapshots of threads"),
        (lambda s: _is_bare_signal(s.trace), "the other signals come with no stack"),
        (lambda s: comparable and dict(s.trace.details).get("time", ""), "it has the earliest time"),
        (lambda s: len(s.ranks) > 2 * fewest, "few ranks had it, and the many often only follow"),
        (lambda s: not s.ranks & named_ranks, "the launcher names this rank as the first to fail"),
    )
    if len(causes) < 2:
        return causes
    scores = {suspect: [test(suspect) for test, _ in tests] for suspect in causes}
    first, second, *_ = ordered = sorted(causes, key=scores.__getitem__)
    deciding = (why for (_, why), own, other in zip(tests, scores[first], scores[second], strict=True) if own != other)
    in_order = "the first error of the build" if first.trace.kind in _BUILD_KINDS else "the first of several failures"
    first.reason = first.reason or next(deciding, in_order)
    for suspect in ordered[1:]:
        if _was_caught(suspect.trace):
            suspect.reason = "it was caught and logged, so the program may have gone on"
        elif suspect.trace.kind not in _BUILD_KINDS:
            suspect.reason = suspect.reason or "nothing shows that it follows from another failure"
    return ordered


def _was_caught(trace: Trace) -> bool:
    """A traceback begins at the frame that caught it, so an uncaught one begins at the program's or thread's start."""
    outermost = _outermost_python_function(trace)
    return bool(outermost) and not outermost.startswith(_PYTHON_ENTRIES) and not _is_test(trace) and not reporter(trace)


def _is_test(trace: Trace) -> bool:
    return "test" in dict(trace.details) or _outermost_python_function(trace).startswith(("test", "setUp"))


def _outermost_python_function(trace: Trace) -> str:
    if trace.kind is not Kind.EXCEPTION:
        return ""
    stacks = [s for s in trace.stacks if s.language is Language.PYTHON and s.role in _LAST_RAISED and s.frames]
    return (stacks[0].frames[-1].function or "") if stacks else ""


def _is_bare_signal(trace: Trace) -> bool:
    return trace.kind is Kind.CRASH and not trace.stacks and trace.title.startswith("SIG")


def _in_collective(trace: Trace, owners: Owners) -> bool:
    failed = (stack for stack in trace.stacks if stack.role is Role.FAILURE and trace.kind not in _BUILD_KINDS)
    return any(activity_of(owners, stack).collective for stack in failed)


def _is_leak(trace: Trace) -> bool:
    return bool(trace.stacks) and all(stack.role is Role.ALLOCATION for stack in trace.stacks)


def _silence(consequences: Sequence[Suspect]) -> str:
    """With no cause in sight, the rank to look at is the one that did not complain."""
    ranks = {rank for s in consequences if s.consequence and s.consequence.peer for rank in s.ranks}
    missing = max(ranks, default=0) + 1 - len(ranks)
    if ranks and 0 < missing <= len(ranks) // 2:
        return f"look at {numbered('rank', set(range(max(ranks))) - ranks)}, which did not report it"
    return "the log does not show why"


def _merged(summaries: list[Suspect]) -> list[Suspect]:
    """All that a launcher says about failures which are told elsewhere is one problem."""
    if not summaries:
        return []
    fullest = max(summaries, key=lambda summary: len(summary.trace.stacks))
    fullest.indexes += [index for summary in summaries if summary is not fullest for index in summary.indexes]
    fullest.standing, fullest.reason = Standing.CONSEQUENCE, "the launcher only reports that a process failed"
    return [fullest]


def _order_dumps(dumps: list[Suspect]) -> list[Suspect]:
    dumps.sort(key=lambda suspect: len(suspect.indexes))
    if len(dumps) > 1 and len(dumps[0].indexes) * 2 <= len(dumps[-1].indexes):
        dumps[0].standing = Standing.CAUSE
        dumps[0].reason = f"the odd one out: {len(dumps[-1].indexes):,} other dumps agree with each other"
    return dumps
