"""The one pass over a log: threads read blocks, count their lines for the index, and hand them to a matcher."""

from collections.abc import Callable, Iterable, Iterator, Sequence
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

    def advance(self, cancelled: Cancelled) -> Iterator[Part[Found]]:
        """Yields the complete lines that are new since the last call."""
        start, size, self._cancelled = self.offset, self.lines.size, cancelled
        if start >= size:
            return
        edges = range(start - start % self._block_size + self._block_size, size, self._block_size)
        blocks = list(zip(chain([start], edges), chain(edges, [size]), strict=True))
        with closing(map_in_order(self._worker, blocks, self._threads)) as results:
            for (start, stop), (page_counts, parts) in zip(blocks, results, strict=True):
                if cancelled():
                    return
                self.lines.record(start - start % self.lines.page_size, page_counts)
                self.offset = stop
                for count, found in parts:
                    self.line += count
                    yield Part(self.line - count, count, found)
        self.lines.count_up_to(self.line + 1)

    def last_line(self) -> Found | None:
        """What the matcher makes of a line that has no line end yet, after `advance` has run."""
        start = self.lines.offset_of(self.line)
        return self._match_one(start, self.offset) if start < self.offset else None

    @contextmanager
    def _worker(self) -> Iterator[Callable[[tuple[int, int]], tuple[Sequence[int], list[tuple[int, Found]]]]]:
        buffer = bytearray(LOOK_BACK + min(self._block_size, self.lines.size))
        with self.lines.opened() as read_into:
            yield partial(self._scan_block, read_into, buffer)

    def _scan_block(
        self, read_into: ReadInto, buffer: bytearray, block: tuple[int, int]
    ) -> tuple[Sequence[int], list[tuple[int, Found]]]:
        page_edge = block[0] - block[0] % self.lines.page_size
        base = max(0, page_edge - LOOK_BACK)
        start, stop, view = block[0] - base, block[1] - base, memoryview(buffer)
        read_into(base, view[:stop])

        if block[1] <= self.lines.counted_size and not (block[0] | block[1]) % self.lines.page_size:
            page_counts, count = [], self.lines.ended_between(*block)
        else:
            page_counts = self.lines.count_pages(buffer, page_edge - base, stop)
            counted = page_edge - base + len(page_counts) * self.lines.page_size
            count = sum(page_counts) + buffer.count(b"\n", counted, stop) - buffer.count(b"\n", page_edge - base, start)
        if not count:
            return page_counts, []

        parts = []
        first = buffer.rfind(b"\n", 0, start) + 1
        if base and not first:
            first = buffer.find(b"\n", start) + 1
            parts.append((1, self._match_one(self._start_of_line(base), base + first - 1)))
            count -= 1
        if count:
            parts.append((count, self._matcher.match_lines(view[first : buffer.rfind(b"\n", 0, stop) + 1], count)))
        return page_counts, parts

    def _start_of_line(self, offset: int) -> int:
        step = LOOK_BACK
        while offset and not self._cancelled():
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
            if self._cancelled():
                return
            yield self.lines.read(offset, min(self._block_size, stop - offset))
        yield b"\n"


def line_distances(text: Buffer, offsets: list[int]) -> Iterator[int]:
    """How many lines end between each offset and the one before."""
    return map(stringzilla.count, repeat(text), repeat(b"\n"), chain([0], offsets), offsets)
