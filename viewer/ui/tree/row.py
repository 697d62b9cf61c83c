"""What one row of the tree shows."""

from enum import Enum, auto
from typing import NamedTuple

from viewer.model import Frame


class Mark(Enum):
    NONE = auto()
    BLANK = auto()  # keeps its text in line with marked siblings
    ERROR = auto()
    CONSEQUENCE = auto()
    WARNING = auto()
    INFO = auto()
    OWN = auto()
    BLAMED = auto()


class Tone(Enum):
    STRONG = auto()
    NORMAL = auto()
    QUIET = auto()


class Row(NamedTuple):
    text: str
    tone: Tone = Tone.NORMAL
    mark: Mark = Mark.NONE
    evidence: tuple[str, ...] = ()
    aside: str = ""  # at the right edge: a location or a count
    tooltip: str = ""
    frame: Frame | None = None  # if set, the text is its name, and can be shortened to fit
    remark: str = ""  # follows the text, quietly
