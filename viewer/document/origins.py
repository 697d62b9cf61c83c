"""The lines that one rank or process wrote."""

import re

from viewer.document.matching import HEAD_SIZE, match_head, matcher_for
from viewer.document.query import Query
from viewer.logfile.scanning import Pieces
from viewer.parsing.clean import strip_colors
from viewer.parsing.prefixes import split_prefix


def origin_of(line: str) -> str:
    return split_prefix(strip_colors(line))[1]


class OriginMatcher:
    """Native code finds the lines that hold the origin's name or number, and their prefixes decide."""

    def __init__(self, origin: str) -> None:
        self._origin = origin
        value = re.escape(origin.rpartition(" ")[2])
        self._candidates = matcher_for(Query(rf"^{value}[^0-9]|[^0-9]{value}[^0-9]", regex=True, case_sensitive=True))

    def match_lines(self, text: memoryview, count: int) -> int:
        candidates = self._candidates.match_lines(text, count)
        if not candidates:
            return 0
        digits = [
            "01"[digit == "1" and origin_of(line[:HEAD_SIZE].decode(errors="replace")) == self._origin]
            for digit, line in zip(f"{candidates:b}"[::-1], text.tobytes().split(b"\n"), strict=False)
        ]
        return int("".join(digits)[::-1], 2)

    def match_long_line(self, pieces: Pieces) -> int:
        return match_head(self, pieces)
