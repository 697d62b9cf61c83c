"""Log levels, as the common loggers and compilers write them. A line's level is the first that it names."""

from enum import IntEnum

from viewer.document.line_set import all_of
from viewer.document.matching import QueryMatcher, match_head
from viewer.document.query import Query
from viewer.logfile.blocks import Batch, Pieces


class Level(IntEnum):
    DEBUG = 0
    INFO = 1
    WARNING = 2
    ERROR = 3
    FATAL = 4


# For each level, its letters in glog and logcat, and its words.
_NAMES = {
    Level.DEBUG: ("DV", "TRACE|DEBUG|DBG|VERBOSE"),
    Level.INFO: ("I", "INFO|NOTICE"),
    Level.WARNING: ("W", "WARN|WARNING|WRN"),
    Level.ERROR: ("E", "ERROR|ERR|SEVERE|FAILED"),
    Level.FATAL: ("F", "FATAL|CRITICAL|PANIC"),
}


def _naming(levels: list[Level]) -> str:
    letters = "".join(_NAMES[level][0] for level in levels)
    words = "|".join(_NAMES[level][1] for level in levels)
    spellings = (
        rf"\b[{letters}]\d{{3,8}} \d\d:",  # glog, PyTorch
        rf"\[[{letters}] ",  # c10, Jupyter
        rf"\d: [{letters}] \S+:\d",  # TensorFlow
        rf"\d [{letters}][ /][\w.-]+ *[:(]",  # logcat
        rf"\b(?:{words})\b",
        rf"(?i:\[(?:{words}) *\]|(?:level|severity|levelname)\W{{1,4}}(?:{words})\b)",
        rf"(?i:(?:{words})(?:\[\w+\]| [a-z]+\d+| #\d+-D)?:(?: |\t))",  # compilers, "ValueError: "
    )
    return f"(?:{'|'.join(spellings)})"


class LevelMatcher:
    """Keeps the lines of a level or worse. Lines that name no level count as INFO."""

    def __init__(self, level: Level) -> None:
        below, others = (
            _naming([each for each in Level if each < level]),
            _naming([each for each in Level if each >= level]),
        )
        self._hides_named = level <= Level.INFO
        named, overruling = (below, others) if self._hides_named else (others, below)
        self._named = QueryMatcher(Query(named, regex=True, case_sensitive=True), keep_on_disk=True)
        self._overruled = QueryMatcher(
            Query(f"{overruling}.*{named}", regex=True, case_sensitive=True), keep_on_disk=True
        )

    def match_lines(self, batch: Batch) -> int:
        if mask := self._named.match_lines(batch):
            mask &= ~self._overruled.match_lines(batch)
        return mask ^ all_of(batch.line_count) if self._hides_named else mask

    def match_long_line(self, pieces: Pieces) -> int:
        return match_head(self, pieces)
