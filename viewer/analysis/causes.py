"""Ranks a job's failures, with the likely cause first, and says why."""

from collections.abc import Callable, Mapping, Sequence

from viewer.analysis import signs
from viewer.analysis.diagnostics import own_line
from viewer.analysis.dumps import INFERRED
from viewer.analysis.exits import is_launchers_summary, reporter
from viewer.analysis.ownership import Owners
from viewer.analysis.suspects import Standing, Suspect
from viewer.analysis.wording import numbered, without_numbers
from viewer.model import Kind, Trace

_OWN_DOING = (None, "SIGABRT")  # a process that printed an error exits, or aborts


def rank_groups(
    traces: Sequence[Trace], groups: Sequence[list[int]], repeats: Mapping[int, int], owners: Owners
) -> list[Suspect]:
    reports: dict[int, list[int]] = {}
    for report, index in repeats.items():
        reports.setdefault(index, []).append(report)
    suspects = [
        Suspect(traces, group, [report for index in group for report in reports.get(index, ())], owners)
        for group in sorted(groups, key=min)
    ]
    suspects = _join_raised_again(suspects)
    summaries = _launchers_summaries(suspects)
    suspects = [suspect for suspect in suspects if suspect not in summaries]

    def those(standing: Standing) -> list[Suspect]:
        return [suspect for suspect in suspects if suspect.standing is standing]

    _notice_survivals(those(Standing.CAUSE))
    _demote_device_errors(those(Standing.CAUSE))
    _demote_sanitizers_aborts(those(Standing.CAUSE))
    _demote_aftermath(traces, those(Standing.CAUSE))
    _demote_collectives(those(Standing.CAUSE))
    suspects += _judge_summaries(summaries, those(Standing.CAUSE), those(Standing.CONSEQUENCE))
    _promote_unexplained(those(Standing.CAUSE), those(Standing.CONSEQUENCE))
    named_ranks = {rank for summary in summaries for rank in summary.ranks}
    causes = _order_causes(those(Standing.CAUSE), named_ranks, owners)
    consequences = _join_retellings(sorted(those(Standing.CONSEQUENCE), key=_remoteness), owners)
    warnings = sorted(those(Standing.WARNING), key=lambda suspect: own_line(suspect.trace, owners) is None)
    unread = [suspect for suspect in those(Standing.INFO) if suspect.trace.kind is not Kind.DUMP]
    dumps = _order_dumps([suspect for suspect in those(Standing.INFO) if suspect.trace.kind is Kind.DUMP])
    if consequences and not causes:
        consequences[0].reason += f"; {_silence(consequences)}"
    if len(causes) == 1 and len(suspects) > 1 and not causes[0].reason:
        causes[0].reason = "the only failure that does not follow from another" if consequences else "the only error"
    # The rank that is somewhere else explains why the others timed out.
    odd = [dump for dump in dumps if dump.standing is Standing.CAUSE]
    return causes + odd + consequences + dumps[len(odd) :] + warnings + unread


def _join_raised_again(suspects: list[Suspect]) -> list[Suspect]:
    """An exception that is logged and raised again is printed twice, the second time with more callers."""
    logged = {signs.raise_site(s.trace): s for s in suspects if s.caught}
    again = set()
    for suspect in suspects if logged else ():
        first = None if suspect.caught else logged.get(signs.raise_site(suspect.trace))
        if first and signs.has_more_callers(suspect.trace, first.trace):
            first.absorb([suspect])
            first.take_as_uncaught()
            again.add(suspect)
    return [suspect for suspect in suspects if suspect not in again]


def _launchers_summaries(suspects: Sequence[Suspect]) -> dict[Suspect, None]:
    """A launcher that passes on a worker's exception tells news, unless the worker has printed it too."""
    reports = [suspect for suspect in suspects if reporter(suspect.trace) == "launcher"]
    told = {without_numbers(s.title) for s in suspects if not reporter(s.trace)} if reports else set()
    return dict.fromkeys(s for s in reports if is_launchers_summary(s.trace) or without_numbers(s.title) in told)


def _notice_survivals(causes: Sequence[Suspect]) -> None:
    """A script that goes on to fail further down had caught what it printed before."""
    furthest: dict[object, int] = {}
    for suspect in reversed(causes):
        trace = suspect.trace
        if not suspect.collective and (place := signs.script_line(trace)):
            file, line = place
            script = (trace.path, trace.origin, file)
            if furthest.setdefault(script, line) > line:
                suspect.take_as_caught()


def _demote_device_errors(causes: Sequence[Suspect]) -> None:
    """After a kernel's fault, every call into CUDA fails."""
    has_faulted = False
    for suspect in causes:
        if signs.is_kernel_fault(suspect.trace):
            has_faulted = True
        elif has_faulted and signs.reports_kernel_fault(suspect.trace):
            suspect.judge(Standing.CONSEQUENCE, "CUDA only reports that a kernel had failed")


def _demote_sanitizers_aborts(causes: Sequence[Suspect]) -> None:
    has_reported = False
    for suspect in causes:
        has_reported = has_reported or suspect.trace.kind is Kind.CHECKER
        if has_reported and signs.is_sanitizers_abort(suspect.trace):
            suspect.judge(Standing.CONSEQUENCE, "the sanitizer aborted the program after its report")


def _demote_aftermath(traces: Sequence[Trace], causes: Sequence[Suspect]) -> None:
    failed: set[tuple[str, object]] = set()
    for suspect in causes:
        struck = {(traces[index].path, _process(traces[index])) for index in suspect.indexes}
        if any(process is None for _, process in struck):
            continue
        if struck <= failed and suspect.trace.kind in (Kind.CRASH, Kind.EXCEPTION, Kind.EXIT):
            suspect.judge(Standing.CONSEQUENCE, "the same process had failed already")
        elif not (suspect.caught or suspect.collective or signs.is_test(suspect.trace)):
            failed |= struck


def _demote_collectives(causes: Sequence[Suspect]) -> None:
    """One rank's failure makes the others' collectives fail, in more words than any list can hold."""
    if any(suspect.trace.stacks and not (suspect.collective or suspect.caught) for suspect in causes):
        for suspect in causes:
            if suspect.collective:
                suspect.judge(Standing.CONSEQUENCE, "it failed while talking to other ranks")


def _process(trace: Trace) -> int | str | None:
    if trace.rank is not None:
        return trace.rank
    return trace.origin if trace.origin.startswith("pid ") else None


def _judge_summaries(
    summaries: dict[Suspect, None], causes: Sequence[Suspect], consequences: Sequence[Suspect]
) -> list[Suspect]:
    """All that a launcher says about failures which are told elsewhere becomes one problem."""
    news: list[Suspect] = []
    explained: list[Suspect] = []
    for summary in summaries:
        summary.judge(Standing.CAUSE, "the launcher saw this process die, and it left no trace of its own")
        (news if _is_only_evidence(summary, causes, consequences) else explained).append(summary)
    if news and not causes:
        news[0].absorb([summary for summary in explained if not summary.ranks])
        explained = [summary for summary in explained if summary.ranks]
    if not explained:
        return news
    fullest = max(explained, key=lambda summary: len(summary.trace.stacks))
    fullest.absorb(explained)
    _lend_rank(fullest, causes)
    fullest.judge(Standing.CONSEQUENCE, "the launcher only reports that a process failed")
    fullest.consequence, fullest.source = None, ""
    return [*news, fullest]


def _lend_rank(summary: Suspect, causes: Sequence[Suspect]) -> None:
    """A crash knows its pid, and only the launcher knows which rank that was."""
    if len(causes) == len(summary.ranks) == 1 and not causes[0].ranks and len(causes[0].indexes) == 1:
        signal = dict(summary.trace.details).get("signal")
        crash = causes[0].trace
        if signal and signal == ("SIGKILL" if reporter(crash) == "system" else dict(crash.details).get("signal")):
            causes[0].ranks = summary.ranks


def _is_only_evidence(summary: Suspect, causes: Sequence[Suspect], consequences: Sequence[Suspect]) -> bool:
    signal = dict(summary.trace.details).get("signal")
    if signal in ("SIGTERM", "SIGINT", "SIGHUP"):
        return False
    if signal in _OWN_DOING:
        return not causes and not any(map(summary.may_share_process_with, consequences))
    fatal = [suspect for suspect in causes if not suspect.caught]
    # Launchers kill the survivors.
    return not fatal or (signal != "SIGKILL" and not any(map(summary.may_share_process_with, fatal)))


def _promote_unexplained(causes: Sequence[Suspect], consequences: Sequence[Suspect]) -> None:
    """A dead worker or a refused connection is the cause itself when nothing else in the log, or its test, is."""
    only_caught = all(cause.caught for cause in causes)
    for suspect in consequences:
        if suspect.source == "child" and not causes:
            suspect.judge(Standing.CAUSE, f"{suspect.reason}, and the log does not show why")
        elif (suspect.source == "peer" and not suspect.collective) and (
            signs.is_test(suspect.trace) or (only_caught and not (causes and suspect.ranks))
        ):
            suspect.judge(Standing.CAUSE, "")


def _order_causes(causes: list[Suspect], named_ranks: set[int], owners: Owners) -> list[Suspect]:
    """The reason for the first is the test that put it before the second."""
    if len(causes) < 2:
        return causes
    fewest = min(suspect.processes for suspect in causes)
    is_build = any(suspect.trace.kind in signs.BUILD_KINDS for suspect in causes)
    times = {suspect: dict(suspect.trace.details).get("time", "") for suspect in causes}
    comparable = len({(without_numbers(time), len(time)) for time in times.values()}) == 1
    doubts: tuple[tuple[Callable[[Suspect], bool | str], str], ...] = (
        (lambda s: s.collective, "the others failed while talking to other ranks"),
        (lambda s: s.collective and not signs.names_a_fault(s.trace), "the others name no fault of their own"),
        (lambda s: s.caught, "the other exceptions were caught and logged"),
        (lambda s: signs.is_leak(s.trace), "the other reports are only leaks"),
        (
            lambda s: s.trace.kind is Kind.DUMP or INFERRED in s.trace.details,
            "the others are only snapshots of threads",
        ),
        (lambda s: signs.is_bare_signal(s.trace), "the other signals come with no stack"),
        (lambda s: s.source == "peer", "the others only lost a connection"),
        (lambda s: signs.gave_up(s.trace), "the others only gave up waiting"),
        (lambda s: signs.is_survivable(owners, s.trace), "the program could go on after the others"),
        (lambda s: comparable and times[s], "it has the earliest time"),
        (lambda s: not is_build and s.processes > 2 * fewest, "few processes had it, and the many often only follow"),
        (lambda s: not s.ranks & named_ranks, "the launcher names this rank as the first to fail"),
    )
    scores = {suspect: [doubt(suspect) for doubt, _ in doubts] for suspect in causes}
    first, second, *_ = ordered = sorted(causes, key=scores.__getitem__)
    deciding = (why for (_, why), own, other in zip(doubts, scores[first], scores[second], strict=True) if own != other)
    in_order = (
        "the first error of the build" if first.trace.kind in signs.BUILD_KINDS else "the first of several failures"
    )
    first.reason = first.reason or next(deciding, in_order)
    for suspect in ordered[1:]:
        if suspect.trace.kind not in signs.BUILD_KINDS:
            suspect.reason = suspect.reason or "it seems to be a separate failure"
    return ordered


def _join_retellings(consequences: Sequence[Suspect], owners: Owners) -> list[Suspect]:
    """A watchdog logs a timeout, throws it and throws it again. With no own line to tell them apart, they are one."""
    alike: dict[object, list[Suspect]] = {}
    for suspect in consequences:
        is_retelling = suspect.collective and suspect.consequence and not own_line(suspect.trace, owners)
        alike.setdefault(suspect.reason if is_retelling else suspect, []).append(suspect)
    joined = []
    for group in alike.values():
        fullest = max(group, key=lambda suspect: (bool(suspect.trace.stacks), len(suspect.title)))
        fullest.absorb(group)
        fullest.ranks = fullest.ranks.union(*(suspect.ranks for suspect in group))
        joined.append(fullest)
    return joined


def _remoteness(suspect: Suspect) -> tuple[bool, int]:
    return reporter(suspect.trace) == "launcher", suspect.consequence.order if suspect.consequence else 0


def _silence(consequences: Sequence[Suspect]) -> str:
    """With no cause in sight, the rank to look at is the one that did not complain."""
    ranks = {rank for suspect in consequences if suspect.source == "peer" for rank in suspect.ranks}
    missing = max(ranks, default=0) + 1 - len(ranks)
    if ranks and 0 < missing <= len(ranks) // 2:
        return f"look at {numbered('rank', set(range(max(ranks))) - ranks)}, which did not report it"
    return "the log does not show why"


def _order_dumps(dumps: list[Suspect]) -> list[Suspect]:
    dumps.sort(key=lambda suspect: len(suspect.indexes))
    if len(dumps) > 1 and len(dumps[0].indexes) * 2 <= len(dumps[-1].indexes):
        agreeing = len(dumps[-1].indexes)
        dumps[0].judge(Standing.CAUSE, f"the odd one out: {agreeing:,} other dumps agree with each other")
    return dumps
