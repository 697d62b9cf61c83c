"""Where nothing failed but the waiting: the process that the others waited for."""

from collections import Counter
from collections.abc import Hashable, Sequence

from viewer.analysis.activity import activity_of, is_main_thread
from viewer.analysis.diagnostics import own_line
from viewer.analysis.exits import reporter
from viewer.analysis.ownership import Owners
from viewer.analysis.suspects import Standing, Suspect
from viewer.analysis.wording import numbered


def with_lead(consequences: list[Suspect], owners: Owners) -> list[Suspect]:
    """With no cause in sight, the rank to look at did not complain, or did so somewhere else."""
    waiting = [suspect for suspect in consequences if suspect.source == "peer"]
    ranks = {rank for suspect in waiting for rank in suspect.ranks}
    missing = max(ranks, default=0) + 1 - len(ranks)
    reports = (s for s in consequences if reporter(s.trace) == "launcher" and "signal" not in dict(s.trace.details))
    exited = {rank for report in reports for rank in report.ranks} - ranks
    first, lead = consequences[0], "the log does not show why"
    if 0 < len(exited) <= len(ranks) // 2:
        lead = f"look at {numbered('rank', exited)}, which exited without a word"
    elif ranks and 0 < missing <= len(ranks) // 2:
        lead = f"look at {numbered('rank', set(range(max(ranks))) - ranks)}, which did not report it"
    elif odd := _in_another_collective(waiting, owners):
        first, lead = odd, "most ranks were waiting in another call"
    first.reason += f"; {lead}"
    return [first, *(suspect for suspect in consequences if suspect is not first)]


def _in_another_collective(waiting: Sequence[Suspect], owners: Owners) -> Suspect | None:
    lines = {suspect: own_line(suspect.trace, owners) for suspect in waiting if suspect.collective and suspect.ranks}
    crowds: Counter[Hashable] = Counter()
    for suspect, line in lines.items():
        crowds[line] += len(suspect.ranks)
    crowds.pop(None, None)
    if len(crowds) != 2:
        return None
    (_, many), (rare, few) = crowds.most_common()
    return next(suspect for suspect, line in lines.items() if line == rare) if few * 2 <= many else None


def order_dumps(dumps: list[Suspect], unexplained: Sequence[Suspect], owners: Owners) -> list[Suspect]:
    dumps.sort(key=lambda suspect: len(suspect.indexes))
    if len(dumps) > 1 and len(dumps[0].indexes) * 2 <= len(dumps[-1].indexes):
        agreeing = len(dumps[-1].indexes)
        odd, reason = dumps[0], f"the odd one out: {agreeing:,} other dumps agree with each other"
    else:
        waiting = [suspect for suspect in unexplained if suspect.source == "peer" and suspect.collective]
        ranks = {rank for suspect in waiting for rank in suspect.ranks}
        absent = [dump for dump in dumps if waiting and ranks.isdisjoint(dump.ranks) and _is_elsewhere(dump, owners)]
        if len(absent) != 1:
            return dumps
        odd, reason = absent[0], "the others waited in a collective operation, and this process was not in one"
    odd.judge(Standing.CAUSE, reason)
    return [odd, *(dump for dump in dumps if dump is not odd)]


def _is_elsewhere(dump: Suspect, owners: Owners) -> bool:
    mains = [stack for stack in dump.trace.stacks if is_main_thread(stack)]
    is_snapshot = dump.trace.format != "python"  # `print_stack` shows only that a line was reached
    return is_snapshot and bool(mains) and not any(activity_of(owners, stack).collective for stack in mains)
