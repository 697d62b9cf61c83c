"""What a format declares. Declaring is free: its module is imported when one of its cues is first seen."""

import re
from collections.abc import Iterable
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, Protocol, cast

from viewer.model import Trace

if TYPE_CHECKING:
    from viewer.parsing.cursor import Cursor


class Parser(Protocol):
    """A format's module.

    `HEADING` and `BODY` are searched for in the lines that have a cue or a hint. They match from the first character
    that the tool itself printed, indentation aside, because what stands in front of them is taken for a prefix.
    """

    HEADING: re.Pattern[str] | None  # opens a trace; a logger may have put its header on this line alone
    BODY: re.Pattern[str] | None  # identifies itself inside a trace, as most frames do

    def read(self, cursor: "Cursor") -> Iterable[Trace]:
        """Read from a line on which either pattern matched. Yielding nothing leaves the lines to other formats."""


class Format(NamedTuple):
    name: str
    module: str  # under viewer.parsing.formats, as in "crashes.glog"
    # Hyperscan patterns within a line. Every byte of a log is scanned for the cues, so each holds a long, rare literal
    # and one to a trace is enough. Hints are only looked for near a cue, in clean lines.
    cues: tuple[str, ...]
    hints: tuple[str, ...] = ()
    last_resort: bool = False  # reads only the lines that no other trace took, not even as its message

    def load(self) -> Parser:
        return cast(Parser, import_module(f"viewer.parsing.formats.{self.module}"))
