"""Which lines of a block match a query, as a mask."""

import codecs
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import accumulate, repeat
from operator import setitem

import stringzilla

from viewer.document.line_set import all_of
from viewer.document.query import Query, translate
from viewer.logfile.blocks import Batch, Matcher, Pieces
from viewer.logfile.colors import ESCAPE_CODE
from viewer.logfile.patterns import Patterns
from viewer.logfile.source import Buffer

LONGEST_ESCAPE_CODE = 4096
LOOSE_LETTERS = 10  # more take long to compile
HEAD_SIZE = 1024  # holds a line's prefixes


class QueryMatcher:
    def __init__(self, query: Query, *, keep_on_disk: bool = False) -> None:
        translation = translate(query)
        self._patterns = Patterns([translation.each_line], keep_on_disk=keep_on_disk)
        self._needs_valid_text = translation.needs_valid_text
        self._required_text = translation.required_text[:LOOSE_LETTERS]

    def match_lines(self, batch: Batch) -> int:
        count = batch.line_count
        if stringzilla.rfind(batch.text, b"\x1b") >= 0:  # a quarter quicker than `find`
            hopeful = self._blank_hopeless_lines(batch) if self._required_text else batch.text
            batch = Batch(remove_colors(hopeful), count)
        if self._needs_valid_text and "\ufffd" in (decoded := str(batch.text, "utf-8", "replace")):
            batch = Batch(decoded.encode(), count)
        with self._patterns.turn():
            ends = self._patterns.match_ends(batch.text)
            if len(ends) * 4 < count * 3:
                return _mask_of(batch, ends)
            return all_of(count) ^ _mask_of(batch, _other_line_ends(batch.text, ends) if len(ends) < count else [])

    def match_long_line(self, pieces: Pieces) -> int:
        return self._patterns.occur_in(map(remove_colors, _cut_between_codes(pieces())))

    def matches(self, line: str) -> bool:
        return bool(self._patterns.match_ends(line.encode(errors="replace") + b"\n"))

    @cached_property
    def _loose_patterns(self) -> Patterns:
        codes = f"(?:{ESCAPE_CODE.pattern.replace('*+', '*')})*"
        loose = Query(codes.join(map(re.escape, self._required_text)), regex=True, case_sensitive=False)
        return Patterns([translate(loose).each_line])

    def _blank_hopeless_lines(self, batch: Batch) -> bytes:
        """Removing colour codes is slow, and most lines lack the query's letters even with codes between them."""
        text, count = memoryview(batch.text), batch.line_count
        ends = self._loose_patterns.match_ends(text)
        parts: list[Buffer] = []
        for end, distance in zip(ends, batch.distances(ends), strict=True):
            parts += b"\n" * (distance - 1), text[stringzilla.rfind(text[: end - 1], b"\n") + 1 : end]
            count -= distance
        return b"".join(parts) + b"\n" * count


class Each:
    """Several matchers in one pass."""

    def __init__(self, matchers: Sequence[Matcher[int]]) -> None:
        self._matchers = matchers

    def match_lines(self, batch: Batch) -> list[int]:
        return [matcher.match_lines(batch) for matcher in self._matchers]

    def match_long_line(self, pieces: Pieces) -> list[int]:
        return [matcher.match_long_line(pieces) for matcher in self._matchers]


@lru_cache(maxsize=16)
def matcher_for(query: Query) -> QueryMatcher:
    return QueryMatcher(query)


def remove_colors(text: Buffer) -> bytes:
    return _escape_code().sub(b"", text)


@cache
def _escape_code() -> re.Pattern[bytes]:
    return re.compile(ESCAPE_CODE.pattern.encode())


def _mask_of(batch: Batch, line_ends: list[int]) -> int:
    return int("".join(map("1".zfill, batch.distances(line_ends)))[::-1] or "0", 2)


def _other_line_ends(text: Buffer, line_ends: list[int]) -> list[int]:
    """Striking out a line end is several times cheaper than numbering it."""
    rest = bytearray(len(text) + 1)
    memoryview(rest)[1:] = text
    deque(map(setitem, repeat(rest), line_ends, repeat(0)), maxlen=0)
    lengths = map(len, stringzilla.split(rest, b"\n", keepseparator=True))
    return list(accumulate(lengths, initial=-1))[1:-1]


def _cut_between_codes(pieces: Iterable[Buffer]) -> Iterator[bytes]:
    """The text as valid UTF-8, cut neither inside a character nor inside a colour code."""
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    held = ""
    for piece in pieces:
        text = held + decoder.decode(bytes(piece))
        cut = len(text)
        window = max(0, cut - LONGEST_ESCAPE_CODE)
        complete = max((code.end() for code in ESCAPE_CODE.finditer(text, window)), default=window)
        if (opened := text.find("\x1b", complete)) >= 0:
            cut = opened
        yield text[:cut].encode()
        held = text[cut:]
    yield held.encode()


def match_head(matcher: Matcher[int], pieces: Pieces) -> int:
    """For what the start of a long line decides."""
    head = bytearray()
    for piece in pieces():
        head += piece[: HEAD_SIZE - len(head)]
        if len(head) == HEAD_SIZE:
            break
    return matcher.match_lines(Batch(head.removesuffix(b"\n") + b"\n", 1))
