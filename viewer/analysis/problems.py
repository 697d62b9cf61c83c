"""A job's traces as a short list of problems, with the likely cause first."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import NamedTuple

from viewer.model import Place, Trace


class Standing(StrEnum):
    CAUSE = auto()
    CONSEQUENCE = auto()
    WARNING = auto()
    INFO = auto()


class Problem(NamedTuple):
    title: str
    traces: tuple[int, ...]  # the one to show comes first
    standing: Standing
    reason: str  # why it ranks there, in a line
    origins: str  # who had it: "ranks 0-6, 8-1023"
    blame: Place | None  # its innermost own frame


@dataclass(frozen=True, eq=False)
class Analysis:
    traces: Sequence[Trace]
    problems: tuple[Problem, ...]
