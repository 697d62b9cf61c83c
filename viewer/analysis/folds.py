"""A stack as the rows to show: the user's frames, and folds for runs of library frames and for recursion."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

from viewer.analysis.activity import activity_of
from viewer.analysis.evidence import frame_evidence
from viewer.analysis.formulas import explain
from viewer.analysis.ownership import UNNAMED, USER, Ownership
from viewer.analysis.problems import Analysis
from viewer.analysis.wording import frame_name
from viewer.model import Frame, Role, Stack, Trace
from viewer.words import counted

__all__ = ["Fold", "fold_stack", "frame_evidence"]

LONGEST_CYCLE = 40
_FEWEST_TURNS = 3
_EVIDENCE_SHOWN = 3
_LIBRARY_FRAMES_SHOWN = 4


class Fold(NamedTuple):
    start: int
    stop: int
    label: str
    evidence: tuple[str, ...] = ()
    recursion: bool = False


def fold_stack(analysis: Analysis, trace: Trace, stack: Stack) -> tuple[int | Fold, ...]:
    """Innermost first; a number is the index of a frame."""
    shown = _shown_frames(analysis, stack)
    rows: list[int | Fold] = []
    position = 0
    for cycle in (*_recursions(stack.frames, shown), None):
        stop = cycle.start if cycle else len(stack.frames)
        for visible, run in groupby(range(position, stop), shown.__contains__):
            indexes = list(run)
            if visible or len(indexes) == 1:
                rows += indexes
            else:
                rows.append(_library_fold(analysis, trace, stack, indexes[0], indexes[-1] + 1))
        if cycle:
            rows.append(cycle)
            position = cycle.stop
    return tuple(rows)


def _shown_frames(analysis: Analysis, stack: Stack) -> set[int]:
    frames = stack.frames
    shown = set(analysis.owners.own_frames(stack))
    if not shown:
        # One fold of everything would say nothing.
        candidates = range(analysis.owners.reporting_depth(stack), len(frames))
        library = (index for index in candidates if analysis.ownership(frames[index]) is Ownership.LIBRARY)
        shown = set(islice(library, _LIBRARY_FRAMES_SHOWN))
    return shown | {i for i, frame in enumerate(frames) if frame.omitted and (i - 1 in shown or i + 1 in shown)}


def _library_fold(analysis: Analysis, trace: Trace, stack: Stack, start: int, stop: int) -> Fold:
    frames = stack.frames[start:stop]
    owners = Counter(analysis.owners.of(frame) for frame in frames)
    known = [owner for owner, _ in owners.most_common() if owner is not UNNAMED] or [UNNAMED]
    names = list(dict.fromkeys("handler" if owner is USER else owner.name for owner in known))
    count = sum(frame.omitted or 1 for frame in frames)
    what = " and ".join(names) if len(names) < 3 else f"{names[0]}, {names[1]} and other"
    evidence = list(_arguments_in(frames))
    if start == 0 and stack.role is Role.THREAD and (mutex := activity_of(analysis.owners, stack).mutex):
        evidence.insert(0, mutex)
    if explanation := explain(trace, stack, start, stop):
        evidence.append(explanation.formula.text)
    return Fold(start, stop, counted(count, f"{what} frame"), tuple(evidence))


def _arguments_in(frames: Sequence[Frame]) -> tuple[str, ...]:
    found = dict.fromkeys(text for frame in frames if frame.arguments for text in frame_evidence(frame))
    return tuple(sorted(found, key=lambda text: text.endswith("=0x0") and text != "this=0x0")[:_EVIDENCE_SHOWN])


def _recursions(frames: Sequence[Frame], shown: set[int]) -> Iterator[Fold]:
    """A fold for all but the first turn of each cycle."""
    calls = [
        frame[:3] if frame.function or frame.file else frame.address or index for index, frame in enumerate(frames)
    ]
    start = 0
    while start < len(calls):
        period, turns = _cycle_at(calls, start)
        stop = start + period * turns
        first_turn = [index for index in range(start, start + period) if index in shown]
        if turns < _FEWEST_TURNS or not first_turn:
            start += 1 if turns < _FEWEST_TURNS else period * turns
            continue
        # Python prints three turns and counts the rest, just inside them.
        turns += frames[start - 1].omitted if start and period == 1 else 0
        names = " ← ".join(frame_name(frames[index], 30) for index in first_turn[:3]) + " …" * (len(first_turn) > 3)
        evidence = _arguments_in(frames[start + period : stop])
        yield Fold(start + period, stop, f"recursion, {turns:,} × {names}", evidence, recursion=True)
        start = stop


def _cycle_at(calls: Sequence[object], start: int) -> tuple[int, int]:
    """The length and number of turns of the cycle that covers most from `start` on."""
    best = (1, 1)
    for period in range(1, min(LONGEST_CYCLE, (len(calls) - start) // _FEWEST_TURNS) + 1):
        stop = start + period
        if best[1] > 1 and period % best[0] == 0 and stop < start + best[0] * best[1]:
            continue  # the same cycle, taken several turns at a time
        while stop < len(calls) and calls[stop] == calls[stop - period]:
            stop += 1
        turns = (stop - start) // period
        if turns >= _FEWEST_TURNS and period * turns > best[0] * best[1]:
            best = (period, turns)
    return best
