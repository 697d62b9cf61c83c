"""The one pass over a log: threads read blocks, count their lines for the index, and hand them to a matcher."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import chain, repeat
from typing import Generic, NamedTuple, Protocol, TypeVar

import stringzilla

from viewer.logfile.lines import Lines
from viewer.logfile.parallel import map_in_order
from viewer.logfile.source import Buffer, ReadInto

LOOK_BACK = 4 << 10  # read before each block, in the hope that its first line starts there
LARGEST_STEP_BACK = 256 << 10
BLOCKS_PER_LONG_LINE = 2  # a longer line is matched in pieces

Found = TypeVar("Found", covariant=True)
Cancelled = Callable[[], bool]
Span = tuple[int, int]  # of offsets
Pieces = Callable[[], Iterable[Buffer]]  # reads a long line from its start


class Matcher(Protocol[Found]):
    def match_lines(self, text: memoryview, count: int) -> Found:
        """Looks at `count` whole lines, each with its line end."""

    def match_long_line(self, pieces: Pieces) -> Found:
        """The same for one line that is too long to hold."""


class Part(NamedTuple, Generic[Found]):
    first_line: int
    line_count: int
    found: Found


class Scan(Generic[Found]):
    """A position in the text, which each `advance` moves to the end. A line belongs to the block in which it ends."""

    def __init__(self, lines: Lines, matcher: Matcher[Found], block_size: int, threads: int) -> None:
        self.lines = lines
        self.offset = 0
        self.line = 0
        self._matcher = matcher
        self._block_size = block_size
        self._threads = threads
        self._cancelled: Cancelled = bool
        self._was_cancelled = False

    def advance(self, cancelled: Cancelled) -> Iterator[Part[Found]]:
        """Yields the complete lines that are new since the last call."""
        start, size = self.offset, self.lines.size
        self._cancelled, self._was_cancelled = cancelled, False
        if start >= size:
            return
        edges = range(start - start % self._block_size + self._block_size, size, self._block_size)
        blocks = list(zip(chain([start], edges), chain(edges, [size]), strict=True))
        with closing(map_in_order(self._worker, blocks, self._threads)) as results:
            for (_, stop), parts in zip(blocks, results, strict=True):
                if self._is_cancelled():
                    return
                self.offset = stop
                for count, found in parts:
                    self.line += count
                    yield Part(self.line - count, count, found)
        self.lines.count_up_to(self.line + 1)

    def last_line(self) -> Found | None:
        """What the matcher makes of a line that has no line end yet, after `advance` has run."""
        start = self.lines.offset_of(self.line)
        return self._match_one(start, self.offset) if start < self.offset else None

    def _is_cancelled(self) -> bool:
        """Once true it stays so, because a long line may have been left half read."""
        if self._cancelled():
            self._was_cancelled = True
        return self._was_cancelled

    @contextmanager
    def _worker(self) -> Iterator[Callable[[Span], list[tuple[int, Found]]]]:
        unread = self.lines.size - self.offset + self.lines.page_size
        buffer = bytearray(LOOK_BACK + min(self._block_size, unread))
        with self.lines.opened() as read_into:
            yield partial(self._scan_block, read_into, buffer)

    def _scan_block(self, read_into: ReadInto, buffer: bytearray, block: Span) -> list[tuple[int, Found]]:
        """The number of lines and what was found, for each run of lines that was matched at once."""
        base = max(0, block[0] - block[0] % self.lines.page_size - LOOK_BACK)
        start, stop, view = block[0] - base, block[1] - base, memoryview(buffer)
        read_into(base, view[:stop])
        count = self.lines.count_ends(buffer, base, *block)
        parts = []
        first = buffer.rfind(b"\n", 0, start) + 1
        if count and base and not first:
            first = buffer.find(b"\n", start) + 1
            parts.append((1, self._match_one(self._start_of_line(base), base + first - 1)))
            count -= 1
        if count:
            parts.append((count, self._matcher.match_lines(view[first : buffer.rfind(b"\n", 0, stop) + 1], count)))
        return parts

    def _start_of_line(self, offset: int) -> int:
        step = LOOK_BACK
        while offset and not self._is_cancelled():
            step = min(step * 4, LARGEST_STEP_BACK, offset)
            offset -= step
            if (found := self.lines.read(offset, step).rfind(b"\n")) >= 0:
                return offset + found + 1
        return offset

    def _match_one(self, start: int, stop: int) -> Found:
        if stop - start <= BLOCKS_PER_LONG_LINE * self._block_size:
            return self._matcher.match_lines(memoryview(self.lines.read(start, stop - start) + b"\n"), 1)
        return self._matcher.match_long_line(partial(self._pieces, start, stop))

    def _pieces(self, start: int, stop: int) -> Iterator[Buffer]:
        for offset in range(start, stop, self._block_size):
            if self._is_cancelled():
                return
            yield self.lines.read(offset, min(self._block_size, stop - offset))
        yield b"\n"


def line_distances(text: Buffer, offsets: list[int]) -> Iterator[int]:
    """How many lines end between each offset and the one before."""
    return map(stringzilla.count, repeat(text), repeat(b"\n"), chain([0], offsets), offsets)
