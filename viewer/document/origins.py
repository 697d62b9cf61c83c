"""The lines that one rank or process wrote."""

import re
from itertools import compress

import stringzilla

from viewer.document.matching import HEAD_SIZE, match_head, matcher_for, remove_colors
from viewer.document.query import Query
from viewer.logfile.blocks import Batch, Pieces
from viewer.logfile.colors import strip_colors
from viewer.parsing.lines import outline_of
from viewer.parsing.prefixes import split_prefix

REMEMBERED_OUTLINES = 50_000
_DIGITS = bytes.maketrans(b"\0\1", b"01")
_FLAGS = bytes.maketrans(b"01", b"\0\1")


def origin_of(line: str) -> str:
    return split_prefix(strip_colors(line))[1]


class OriginMatcher:
    """Native code finds the lines that hold the origin's name or number, and their prefixes decide."""

    def __init__(self, origin: str) -> None:
        self._origin = origin
        value = re.escape(origin.rpartition(" ")[2])
        alone = rf"(?:^|[^0-9.]){value}(?:[^0-9.]|\.[^0-9])"
        self._candidates = matcher_for(Query(alone, regex=True, case_sensitive=True))
        self._value = re.compile(rf"{value}(?<![0-9.]{value})(?!\.?[0-9])".encode())
        self._verdicts: dict[bytes, bool] = {}

    def match_lines(self, batch: Batch) -> int:
        candidates = self._candidates.match_lines(batch)
        if not candidates:
            return 0
        flags = bytearray(f"{candidates:b}"[::-1].encode().translate(_FLAGS))
        numbers = list(compress(range(batch.line_count), flags))
        lines = stringzilla.split(batch.text, b"\n")
        heads = [bytes(lines[number][:HEAD_SIZE]) for number in numbers]
        # Reading a prefix is slow. Lines that differ only in other numbers than the origin's have the same verdict.
        outlines = outline_of(self._value.sub(b"\xff", remove_colors(b"\n".join(heads)))).split(b"\n")
        if len(verdicts := self._verdicts) > REMEMBERED_OUTLINES:
            verdicts = self._verdicts = {}
        for number, head, outline in zip(numbers, heads, outlines, strict=True):
            if outline not in verdicts:
                verdicts[outline] = origin_of(head.decode(errors="replace")) == self._origin
            flags[number] = verdicts[outline]
        return int(flags.translate(_DIGITS)[::-1], 2)

    def match_long_line(self, pieces: Pieces) -> int:
        return match_head(self, pieces)
