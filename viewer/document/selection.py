"""What the user is looking at."""

from typing import NamedTuple

from viewer.analysis.problems import Analysis, Problem
from viewer.model import Frame, Place, Stack, Trace


class Selection(NamedTuple):
    analysis: Analysis
    problem: Problem
    place: Place

    @property
    def trace(self) -> Trace:
        return self.analysis.traces[self.place.trace]

    @property
    def stack(self) -> Stack | None:
        return None if self.place.stack is None else self.trace.stacks[self.place.stack]

    @property
    def frame(self) -> Frame | None:
        stack = self.stack
        return None if stack is None or self.place.frame is None else stack.frames[self.place.frame]
