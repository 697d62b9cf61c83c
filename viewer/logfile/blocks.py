"""Reads a stretch of text block by block, counts its line ends, and hands its lines to a matcher.

A line belongs to the block in which it ends. Nothing here is shared, so any thread or process can take any stretch.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, pairwise, repeat
from operator import sub
from typing import Generic, NamedTuple, Protocol, TypeVar

import stringzilla

from viewer.logfile.source import Buffer
from viewer.logfile.text import Text

LOOK_BACK = 4 << 10  # read before each block, in the hope that its first line starts there
LARGEST_STEP_BACK = 256 << 10
BLOCKS_PER_LONG_LINE = 4  # a longer line is matched in pieces

Found = TypeVar("Found", covariant=True)
Cancelled = Callable[[], bool]
Pieces = Callable[[], Iterable[Buffer]]  # reads a long line from its start


class Batch(NamedTuple):
    """Whole lines, each with its line end."""

    text: Buffer
    line_count: int
    page_edges: range = range(0)  # the offsets in it at which pages start
    ended_before: Sequence[int] = ()  # how many of its lines end before each

    def distances(self, offsets: list[int]) -> list[int]:
        """How many lines end between each offset and the one before."""
        text, edges = self.text, self.page_edges
        if len(offsets) >= 2 * len(edges):
            return count_line_ends(text, [0, *offsets])
        # Most of the text between these few has been counted already.
        ended, counted_to = [0], 0
        for offset in offsets:
            page = bisect_right(edges, offset) - 1
            is_nearer = page >= 0 and edges[page] > counted_to
            start, before = (edges[page], self.ended_before[page]) if is_nearer else (counted_to, ended[-1])
            ended.append(before + stringzilla.count(text, b"\n", start, offset))
            counted_to = offset
        return list(map(sub, ended[1:], ended))


class Matcher(Protocol[Found]):
    """It travels to other processes by `pickle`."""

    def match_lines(self, batch: Batch) -> Found: ...

    def match_long_line(self, pieces: Pieces) -> Found:
        """The same for one line that is too long to hold."""


class Stretch(NamedTuple):
    start: int
    stop: int
    ended_before: Sequence[int]  # what the index knows of the pages from that of `start` to that of `stop`


class Scanned(NamedTuple, Generic[Found]):
    page_counts: list[int]  # of line ends, from the page of `start` on, if the index lacked any
    parts: list[tuple[int, Found]]  # the number of lines and what was found, for each run that was matched at once


class Scanner(NamedTuple, Generic[Found]):
    text: Text
    matcher: Matcher[Found]
    block_size: int
    page_size: int

    def scan(self, stretch: Stretch, cancelled: Cancelled) -> Scanned[Found]:
        """If it is cancelled in a long line, the result is of no use."""
        start, stop, ended_before = stretch
        first_page = start // self.page_size
        is_indexed = len(ended_before) > stop // self.page_size - first_page
        scanned: Scanned[Found] = Scanned([], [])
        buffer = bytearray(LOOK_BACK + min(self.block_size, stop - first_page * self.page_size))
        with self.text.opened() as read_into:
            for begin, end in pairwise([start, *multiples(self.block_size, start, stop), stop]):
                first, last = begin // self.page_size, end // self.page_size
                base = max(0, first * self.page_size - LOOK_BACK)
                read_into(base, memoryview(buffer)[: end - base])
                edges = range(first * self.page_size - base, end - base + 1, self.page_size)
                if is_indexed:
                    ended = ended_before[first - first_page : last - first_page + 1]
                else:
                    scanned.page_counts.extend(counts := count_line_ends(buffer, edges))
                    ended = list(accumulate(counts, initial=0))
                block = range(begin - base, end - base)
                scanned.parts.extend(self._match_block(buffer, base, block, edges, ended, cancelled))
        return scanned

    def match_one(self, start: int, stop: int, cancelled: Cancelled) -> Found:
        if stop - start <= BLOCKS_PER_LONG_LINE * self.block_size:
            return self.matcher.match_lines(Batch(self.text.read(start, stop - start) + b"\n", 1))
        return self.matcher.match_long_line(partial(self._pieces, start, stop, cancelled))

    def _match_block(
        self, buffer: bytearray, base: int, block: range, edges: range, ended: Sequence[int], cancelled: Cancelled
    ) -> Iterator[tuple[int, Found]]:
        """The buffer holds the text from the offset `base`. `ended` counts the lines before each page's edge."""
        done = ended[0] + buffer.count(b"\n", edges[0], block.start)
        total = ended[-1] + buffer.count(b"\n", edges[-1], block.stop)
        first = buffer.rfind(b"\n", 0, block.start) + 1
        if done < total and base and not first:
            first = buffer.find(b"\n", block.start) + 1
            yield 1, self.match_one(self._start_of_line(base, cancelled), base + first - 1, cancelled)
            done += 1
        if done < total:
            text = memoryview(buffer)[first : buffer.rfind(b"\n", 0, block.stop) + 1]
            page = bisect_right(edges, first)
            inner = range(edges.start + page * edges.step - first, edges.stop - first, edges.step)
            batch = Batch(text, total - done, inner, [count - done for count in ended[page:]])
            yield batch.line_count, self.matcher.match_lines(batch)

    def _start_of_line(self, offset: int, cancelled: Cancelled) -> int:
        step = LOOK_BACK
        while offset and not cancelled():
            step = min(step * 4, LARGEST_STEP_BACK, offset)
            offset -= step
            if (found := self.text.read(offset, step).rfind(b"\n")) >= 0:
                return offset + found + 1
        return offset

    def _pieces(self, start: int, stop: int, cancelled: Cancelled) -> Iterator[Buffer]:
        for offset in range(start, stop, self.block_size):
            if cancelled():
                return
            yield self.text.read(offset, min(self.block_size, stop - offset))
        yield b"\n"


def multiples(step: int, start: int, stop: int) -> range:
    """Those that lie strictly between."""
    return range(start - start % step + step, stop, step)


def count_line_ends(text: Buffer, edges: Sequence[int]) -> list[int]:
    """Between each offset and the next."""
    return list(map(stringzilla.count, repeat(text), repeat(b"\n"), edges, edges[1:]))
