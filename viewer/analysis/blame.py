"""The place in the user's code that a trace points at."""

from typing import NamedTuple

from viewer.analysis.order import reading_order
from viewer.analysis.ownership import USER, Owners
from viewer.model import Frame, Kind, Place, Role, Severity, Trace


class Mention(NamedTuple):
    """A place of the user's that the log names outside its stacks."""

    frame: Frame
    log_line: int
    label: str = ""


def own_place(owners: Owners, index: int, trace: Trace) -> Place | None:
    failed = any(stack.role is Role.FAILURE for stack in trace.stacks)
    for position in reading_order(owners, trace):
        stack = trace.stacks[position]
        if failed and stack.role is Role.THREAD:
            continue  # a bystander
        for frame in owners.own_frames(stack):
            return Place(index, position, frame)
    return None


def running_function(owners: Owners, trace: Trace) -> Mention | None:
    """Abseil names it beside the program counter, and begins the frames at its caller."""
    function = dict(trace.details).get("function")
    return Mention(Frame(function), trace.first_line) if function and owners.of(Frame(function)) is USER else None


def way_into_library(owners: Owners, trace: Trace) -> Mention | None:
    """For a diagnostic whose chain is all in libraries: the user's macro, or for an error their `#include`."""
    if trace.kind is not Kind.COMPILER:
        return None
    ways = [("macro", "expanded from")] + [("included from", "included from")] * (trace.severity is Severity.ERROR)
    for words, label in ways:
        for note in trace.notes:
            if words in note.text and owners.of(frame := Frame(file=note.file, line=note.line)) is USER:
                return Mention(frame, note.log_line, label)
    return None
