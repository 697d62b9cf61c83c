"""What to say about a trace's stacks and frames."""

import shlex

from viewer.analysis.activity import activity_of
from viewer.analysis.order import reading_order
from viewer.analysis.ownership import Owners, once_per_job
from viewer.analysis.problems import Analysis
from viewer.analysis.wording import frame_location, frame_name
from viewer.model import Frame, Language, Role, Stack, Trace

ROLE_LABELS = {
    Role.FAILURE: "stack",
    Role.THREAD: "thread",
    Role.CAUSE: "earlier exception",
    Role.CONFLICT: "conflicting access",
    Role.ALLOCATION: "allocated",
    Role.FREE: "freed",
    Role.CREATION: "created",
}
_HALVES = {Language.NATIVE: "C++", Language.PYTHON: "Python"}


def ordered_stacks(analysis: Analysis, trace: Trace) -> tuple[int, ...]:
    return reading_order(analysis.owners, trace)


def own_frame(analysis: Analysis, stack: Stack) -> int | None:
    return next(iter(analysis.owners.own_frames(stack)), None)


def stack_title(analysis: Analysis, trace: Trace, stack: Stack) -> tuple[str, str]:
    """A stack's label, and what it was doing: `("thread 5", "waits on weights_mu, engine.cc:75")`."""
    label = stack.label or ROLE_LABELS[stack.role]
    index = own_frame(analysis, stack)
    where = "" if index is None else frame_location(stack.frames[index]) or frame_name(stack.frames[index], 40)
    doing = ""
    if stack.role is Role.THREAD:
        doing = activity_of(analysis.owners, stack).text
    elif stack.role is Role.CAUSE:
        label = f"caused by {stack.label}" if stack.label else label
        doing = stack.message.partition("\n")[0].rstrip(":")
    elif stack.role is Role.FAILURE:
        sorts = _sorts_of_stack(analysis.owners, trace)
        if sum(role is Role.FAILURE for role, _ in sorts) > 1:
            label = _HALVES.get(stack.language, label)
        elif any(role is Role.THREAD for role, _ in sorts):
            doing = "failed"
    return label, ", ".join(filter(None, (doing, where)))


@once_per_job
def _sorts_of_stack(owners: Owners, trace: Trace) -> set[tuple[Role, Language]]:
    return {(stack.role, stack.language) for stack in trace.stacks}


def symbolize_command(frame: Frame) -> str | None:
    """For a frame that the log gives only as a place in a binary."""
    if frame.file or not frame.module or not frame.offset:
        return None
    return shlex.join(("addr2line", "-Cfipe", frame.module, frame.offset))
