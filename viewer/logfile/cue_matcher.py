"""Finds the lines in which any of a set of patterns matches."""

from array import array
from collections.abc import Sequence
from itertools import accumulate

from viewer.logfile.blocks import Batch, Pieces
from viewer.logfile.patterns import lasting_patterns


class CueMatcher:
    """Lines count from the first one given."""

    def __init__(self, expressions: Sequence[str]) -> None:
        self._patterns = lasting_patterns(tuple(expressions)) if expressions else None

    def match_lines(self, batch: Batch) -> Sequence[int]:
        if not self._patterns or not (last_bytes := [end - 1 for end in self._patterns.match_ends(batch.text)]):
            return ()
        return array("I", dict.fromkeys(accumulate(batch.distances(last_bytes))))

    def match_long_line(self, pieces: Pieces) -> Sequence[int]:
        return (0,) if self._patterns and self._patterns.occur_in(pieces()) else ()
