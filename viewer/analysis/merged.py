"""The stacks of many threads or ranks as one call tree, with the odd ones out marked."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from viewer.analysis.activity import Activity, activity_of, is_main_thread, lock_waiters
from viewer.analysis.exits import is_launchers_summary
from viewer.analysis.folds import Fold, fold_stack
from viewer.analysis.grouping import frame_key
from viewer.analysis.outline import ordered_stacks
from viewer.analysis.ownership import Ownership, plain_name
from viewer.analysis.problems import Analysis, Problem, Standing
from viewer.analysis.wording import frame_location, frame_name, names_of
from viewer.model import Frame, Kind, Place, Role, Stack, Trace
from viewer.words import counted

MOST_BRANCHES = 200
_NAME_WIDTHS = {True: 40, False: 28}  # of the user's frames, and of a library's
_DECORATORS = ("wrap", "_wrap", "decorate", "inner", "_call_impl")
_RUNNING_KINDS = (Kind.CRASH, Kind.EXCEPTION, Kind.CHECKER, Kind.DUMP)


class Call(NamedTuple):
    """A row of a node: a frame, or a fold."""

    key: Hashable
    name: str
    location: str
    own: bool
    place: Place


@dataclass(eq=False)
class Branch:
    """Threads or ranks whose stacks are the same."""

    path: tuple[Place, ...]  # the stack that stands for all of them, or both halves of a mixed one
    members: list[Place]
    who: str
    state: str  # "waits on weights_mu", or the failure
    odd: bool = False


@dataclass(eq=False)
class Node:
    """A run of calls that some branches share. A leaf has just one branch."""

    branches: list[Branch]
    calls: list[Call] = field(default_factory=list)  # innermost first
    children: list["Node"] = field(default_factory=list)

    @property
    def members(self) -> tuple[Place, ...]:
        return tuple(place for branch in self.branches for place in branch.members)

    @property
    def size(self) -> int:
        return sum(len(branch.members) for branch in self.branches)

    @property
    def odd(self) -> bool:
        return all(branch.odd for branch in self.branches)


class MergedTree(NamedTuple):
    roots: list[Node]  # those with an odd branch first
    branches: list[Branch]
    noun: str  # "thread", "rank" or "trace"
    headline: str


def has_threads(trace: Trace) -> bool:
    return len(trace.stacks) > 1 and any(stack.role is Role.THREAD for stack in trace.stacks)


def reads_better_by_rank(analysis: Analysis, trace: Trace) -> bool:
    """Of several processes' dumps, the question is which process differs, unless this one is deadlocked."""
    processes = {(other.path, other.origin) for other in analysis.traces[:MOST_BRANCHES] if _is_drawn(other)}
    return len(processes) > 1 and not lock_waiters(analysis.owners, trace)


def merge_threads(analysis: Analysis, index: int) -> MergedTree:
    trace = analysis.traces[index]
    waiters = lock_waiters(analysis.owners, trace)
    alike: dict[Hashable, list[int]] = {}
    activities: dict[int, Activity] = {}
    for position in ordered_stacks(analysis, trace):
        stack = trace.stacks[position]
        if stack.role in (Role.THREAD, Role.FAILURE):
            activities[position] = activity_of(analysis.owners, stack)
            alike.setdefault((stack.role, activities[position], _own_path(analysis, stack)), []).append(position)
    failed = any(stack.role is Role.FAILURE for stack in trace.stacks)
    largest = max(map(len, alike.values()), default=0)
    fewest_waiting = min((len(group) for group in alike.values() if group[0] in waiters), default=0)
    branches = []
    for group in alike.values():
        stack, activity = trace.stacks[group[0]], activities[group[0]]
        if failed:
            odd = stack.role is Role.FAILURE
        elif waiters:
            odd = group[0] in waiters and len(group) <= 2 * fewest_waiting
        else:
            odd = len(group) * 3 <= largest and not activity.quiet
        who = names_of(trace.stacks[position].label.partition(" (")[0] for position in group)
        members = [Place(index, position) for position in group]
        state = trace.title if stack.role is Role.FAILURE else activity.text
        branches.append(Branch((members[0],), members, who if len(group) > 1 else stack.label, state, odd))
    return _tree(analysis, branches, "thread", "may be deadlocked" if waiters and not failed else "stands out")


def merge_ranks(analysis: Analysis) -> MergedTree:
    """One stack of each trace: where it failed, or its main thread."""
    problems = [problem for problem in analysis.problems if _is_drawn(analysis.traces[problem.traces[0]])]
    if ranked := [p for p in problems if p.origins and not is_launchers_summary(analysis.traces[p.traces[0]])]:
        problems = ranked
    branches = [_problem_branch(analysis, problem) for problem in problems[: MOST_BRANCHES + 1]]
    if len(branches) > 1:
        branches[0].odd = problems[0].standing is Standing.CAUSE
    all_ranks = all(analysis.traces[problem.traces[0]].rank is not None for problem in problems)
    return _tree(analysis, branches, "rank" if all_ranks else "trace", "stands out")


def frames_of(analysis: Analysis, branch: Branch) -> list[Place]:
    """Innermost first."""
    return [place._replace(frame=n) for place in branch.path for n in range(len(_stack_at(analysis, place).frames))]


def common_ends(left: Sequence[Frame], right: Sequence[Frame]) -> tuple[int, int]:
    """How many innermost and how many outermost frames two stacks share."""

    def shared(pairs: Iterable[tuple[Frame, Frame]], most: int) -> int:
        return min(most, next((n for n, (a, b) in enumerate(pairs) if frame_key(a) != frame_key(b)), most))

    shortest = min(len(left), len(right))
    outer = shared(zip(reversed(left), reversed(right), strict=False), shortest)
    return shared(zip(left, right, strict=False), shortest - outer), outer


def _is_drawn(trace: Trace) -> bool:
    return trace.kind in _RUNNING_KINDS and any(stack.frames for stack in trace.stacks)


def _problem_branch(analysis: Analysis, problem: Problem) -> Branch:
    index = problem.traces[0]
    trace = analysis.traces[index]
    order = ordered_stacks(analysis, trace)
    path = [position for position in order if trace.stacks[position].role is Role.FAILURE]
    state = problem.title
    if not path:
        path = [next((position for position in order if is_main_thread(trace.stacks[position])), order[0])]
        state = activity_of(analysis.owners, trace.stacks[path[0]]).text if trace.kind is Kind.DUMP else state
    members = [Place(member) for member in problem.traces[: problem.occurrences]]
    return Branch(tuple(Place(index, position) for position in path), members, problem.origins, state)


def _stack_at(analysis: Analysis, place: Place) -> Stack:
    return analysis.traces[place.trace].stacks[place.stack or 0]


def _own_path(analysis: Analysis, stack: Stack) -> Hashable:
    frames = [stack.frames[number] for number in analysis.owners.own_frames(stack)] or stack.frames
    return tuple(map(frame_key, frames))


def _calls(analysis: Analysis, place: Place) -> Iterator[Call]:
    """Innermost first, without the frames that started the thread."""
    stack = _stack_at(analysis, place)
    rows = list(fold_stack(analysis, analysis.traces[place.trace], stack))
    own = [isinstance(row, int) and analysis.ownership(stack.frames[row]) is Ownership.OWN for row in rows]
    if len(rows) > 1 and not own[-1] and (any(own) or isinstance(rows[-1], Fold)):
        rows.pop()
    for row, is_own in zip(rows, own, strict=False):
        number = row if isinstance(row, int) else _entry(stack.frames, row)
        frame = stack.frames[number]
        key, name, location = frame_key(frame), frame_name(frame, _NAME_WIDTHS[is_own]), frame_location(frame)
        if isinstance(row, Fold):
            key = frame.function and plain_name(frame.function)
            # The innermost fold goes by the library function that the user's code called.
            is_call = row.start == 0 and frame.function and not row.recursion
            name, location = (name, f"+{counted(row.stop - 1, 'frame')}") if is_call else (row.label, "")
        yield Call(key, name, location, is_own, place._replace(frame=number))


def _entry(frames: Sequence[Frame], fold: Fold) -> int:
    """The frame by which a fold was entered, looking through decorators."""
    inwards = range(fold.stop - 1, fold.start - 1, -1)
    return next((n for n in inwards if not (frames[n].function or "").startswith(_DECORATORS)), fold.stop - 1)


def _tree(analysis: Analysis, branches: list[Branch], noun: str, oddness: str) -> MergedTree:
    branches.sort(key=lambda branch: (not branch.odd, -len(branch.members)))
    drawn = branches[:MOST_BRANCHES]
    calls = {branch: [call for place in branch.path for call in _calls(analysis, place)][::-1] for branch in drawn}
    top = Node(drawn)
    pending = [(top, 0)]
    while pending:
        parent, depth = pending.pop()
        forks: dict[Hashable, list[Branch]] = {}
        for branch in parent.branches:
            forks.setdefault(calls[branch][depth].key if depth < len(calls[branch]) else branch, []).append(branch)
        for fork in forks.values():
            columns = zip(*(calls[branch][depth:] for branch in fork), strict=False)
            node = Node(fork)
            for column in columns:
                if any(call.key != column[0].key for call in column):
                    break
                node.calls.append(column[0])
            node.calls.reverse()
            parent.children.append(node)
            if len(fork) > 1:
                pending.append((node, depth + len(node.calls)))
    return MergedTree(top.children, drawn, noun, _headline(branches, noun, oddness))


def _headline(branches: Sequence[Branch], noun: str, oddness: str) -> str:
    total = sum(len(branch.members) for branch in branches)
    if len(branches) > MOST_BRANCHES:
        return f"Only the first {MOST_BRANCHES} different stacks are drawn"
    odd = sum(len(branch.members) for branch in branches if branch.odd)
    remark = f" · {odd:,} {oddness if odd == 1 else oddness.replace('stands', 'stand')}" if odd else ""
    return f"{counted(total, noun)} at {counted(len(branches), 'place')}{remark}"
