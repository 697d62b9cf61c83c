"""Lines on their way from the log to a parser."""

from collections.abc import Sequence
from typing import NamedTuple

from viewer.parsing.format import Format


class Anchor(NamedTuple):
    """Where a format recognises its own text in a line."""

    length: int  # from there to the end of the line, so that peeling a prefix does not move it
    is_heading: bool
    format: Format


Anchors = tuple[Anchor, ...]  # those of one line, leftmost first


class Lines:
    """Parallel lists with an entry per line, since an object per line would cost more than parsing it."""

    def __init__(self, texts: list[str], numbers: Sequence[int], anchors: list[Anchors], whole: list[str]) -> None:
        self.texts = texts
        self.numbers = numbers  # in the log; lines that were escaped inside one line share its number
        self.anchors = anchors
        self.whole = whole  # with their prefixes
        self.claimed = bytearray(len(texts))  # 1 where a trace took the line

    def select(self, indexes: Sequence[int]) -> "Lines":
        return Lines(
            [self.texts[index] for index in indexes],
            [self.numbers[index] for index in indexes],
            [self.anchors[index] for index in indexes],
            [self.whole[index] for index in indexes],
        )

    def prefix(self, index: int) -> str:
        return self.whole[index].rstrip().removesuffix(self.texts[index])
