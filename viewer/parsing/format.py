"""What a format declares. Declaring is free: its module is imported when one of its cues is first seen."""

import re
from collections.abc import Iterable
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, Protocol, cast

from viewer.model import Trace

if TYPE_CHECKING:
    from viewer.parsing.cursor import Cursor

# For cues, which also see raw bytes: any colour codes, plain or escaped by JSON or syslog.
COLOR = r"(?:(?:\x1b|\\u001[bB]|#033)\[[0-9;]*[mK])*"


class Parser(Protocol):
    """A format's module.

    `HEADING` and `BODY` are searched for in the lines that have a cue. They match from the first character that the
    tool itself printed, indentation aside, because what stands in front of them is taken for a prefix.
    """

    HEADING: re.Pattern[str] | None  # opens a trace; a logger may have put its header on this line alone
    BODY: re.Pattern[str] | None  # identifies itself inside a trace, as most frames do

    def read(self, cursor: "Cursor") -> Iterable[Trace]:
        """Read from a line on which either pattern matched. Yielding nothing leaves the lines to other formats."""


class Format(NamedTuple):
    name: str
    module: str  # under viewer.parsing.formats, as in "crashes.glog"
    cues: tuple[str, ...]  # Hyperscan patterns that ordinary lines do not match; none may span lines
    last_resort: bool = False  # reads only the lines that no other trace took, not even as its message

    def load(self) -> Parser:
        return cast(Parser, import_module(f"viewer.parsing.formats.{self.module}"))
