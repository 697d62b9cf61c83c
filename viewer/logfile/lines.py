"""The line index: how many lines end in each page of the text, and reading by line number."""

import threading
from array import array
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from heapq import heappop, heappush
from itertools import accumulate

import stringzilla

from viewer.logfile.blocks import count_line_ends
from viewer.logfile.text import Text

PAGE_SIZE = 32 << 10
CACHED_PAGES = 64  # for all logs together
PAGES_PER_STEP = 8


class Lines:
    """Any thread may read them."""

    def __init__(self, text: Text, page_size: int) -> None:
        self.text = text
        self.page_size = page_size
        self._ended_before = array("Q", [0])  # for each page up to the first that is not counted or not full
        self._early_counts: list[tuple[int, list[int]]] = []  # a heap of those that wait for earlier pages
        self._exact_count = (0, 0)  # a size, and the number of lines at that size
        self._lock = threading.Lock()

    @property
    def size(self) -> int:
        return self.text.size

    @property
    def count(self) -> int:
        """The lines known so far, with the one that has begun."""
        size, count = self._exact_count
        return max(count, self._ended_before[-1] + (self._counted_size < self.size and size < self.size))

    @property
    def _counted_size(self) -> int:
        return (len(self._ended_before) - 1) * self.page_size

    def ended_before(self, start: int, stop: int) -> Sequence[int]:
        """For the pages from that of one offset to that of another, as far as they are counted."""
        return self._ended_before[start // self.page_size : stop // self.page_size + 1]

    def record(self, offset: int, counts: list[int]) -> None:
        """Takes the counts from the page of `offset` on. Threads may give them in any order, and more than once."""
        with self._lock:
            heappush(self._early_counts, (offset - offset % self.page_size, counts))
            while self._early_counts and self._early_counts[0][0] <= self._counted_size:
                offset, counts = heappop(self._early_counts)
                known = (self._counted_size - offset) // self.page_size
                self._ended_before.extend(list(accumulate(counts[known:], initial=self._ended_before[-1]))[1:])

    def count_up_to(self, line: int) -> None:
        """Extends the index until it knows where that line starts, or that there is none."""
        size = self.size
        while self._ended_before[-1] < line and (offset := self._counted_size) + self.page_size <= size:
            data = self.text.read(offset, PAGES_PER_STEP * self.page_size)
            self.record(offset, count_line_ends(data, range(0, len(data) + 1, self.page_size)))
        page = size // self.page_size
        if page == len(self._ended_before) - 1 and self._exact_count[0] < size:
            ended = self._ended_before[page] + stringzilla.count(_read_page(self, page, size % self.page_size), b"\n")
            unterminated = self.between(size - 1, size) != b"\n"
            with self._lock:
                self._exact_count = max(self._exact_count, (size, ended + unterminated))

    def offset_of(self, line: int) -> int:
        """Where a line starts; the size of the text if it has not begun."""
        if line > self._ended_before[-1]:
            self.count_up_to(line)
        page = max(0, bisect_left(self._ended_before, line) - 1)
        data, index = self._page(page), line - self._ended_before[page]
        pieces = stringzilla.split(data, b"\n", maxsplit=index) if index else [data]
        return page * self.page_size + len(data) - len(pieces[index]) if index < len(pieces) else self.size

    def span_of(self, line: int) -> tuple[int, int]:
        """Where a line starts and stops, without its line end."""
        start, stop = self.offset_of(line), self.offset_of(line + 1)
        ending = self.between(max(start, stop - 2), stop)
        return start, stop - len(ending) + len(ending.removesuffix(b"\n").removesuffix(b"\r"))

    def read_lines(self, first: int, count: int, limit: int | None) -> list[str]:
        start, stop = self.offset_of(first), self.offset_of(first + count)
        if start >= stop:
            return []
        if limit is not None and stop - start > limit and not self._are_all_within(start, stop, limit):
            if count == 1:
                return [self.read_part(first, 0, limit)]
            half = count // 2
            return self.read_lines(first, half, limit) + self.read_lines(first + half, count - half, limit)
        data = self.between(start, stop)
        if data.endswith(b"\n"):
            del data[-1]
        text = data.decode(errors="replace")
        if "\r" in text:
            text = text.replace("\r\n", "\n").removesuffix("\r")
        return text.split("\n")

    def read_part(self, line: int, start: int, size: int) -> str:
        first, stop = self.span_of(line)
        edges = (self._character_start(first + offset, first, stop) for offset in (start, start + size))
        return self.between(*edges).decode(errors="replace")

    def close(self) -> None:
        """The cache of pages would keep it, with its index, alive."""
        _read_page.cache_clear()

    def _are_all_within(self, start: int, stop: int, limit: int) -> bool:
        """Whether the index alone shows that no line is longer, because each page ends one."""
        ended = self.ended_before(start, stop)
        return limit >= 3 * self.page_size and len(set(ended)) == len(ended)

    def _character_start(self, offset: int, first: int, stop: int) -> int:
        if offset >= stop:
            return stop
        before = self.between(max(first, offset - 3), offset + 1)
        return next((offset - back for back, byte in enumerate(reversed(before)) if byte & 0xC0 != 0x80), offset)

    def _page(self, page: int) -> bytes:
        return _read_page(self, page, min(self.page_size, self.size - page * self.page_size))

    def between(self, start: int, stop: int) -> bytearray:
        pages = range(start // self.page_size, (stop - 1) // self.page_size + 1)
        if len(pages) > 2:
            return self.text.read(start, stop - start)
        data = bytearray()
        for page in pages:
            edge = page * self.page_size
            data += self._page(page)[max(0, start - edge) : stop - edge]
        return data


@lru_cache(CACHED_PAGES)
def _read_page(lines: Lines, page: int, size: int) -> bytes:
    return bytes(lines.text.read(page * lines.page_size, size))
