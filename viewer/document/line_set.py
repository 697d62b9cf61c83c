"""Sets of line numbers at one bit a line. A mask is an integer whose lowest bit stands for its first line."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, islice

PAGE_LINES = 8192
_PAGE_BYTES = PAGE_LINES // 8
_EMPTY_PAGE = bytes(_PAGE_BYTES)
_NEAR = 2048  # lines; a neighbour within them is found without counting


def all_of(count: int) -> int:
    return (1 << count) - 1


class LineSet:
    """Ascending line numbers. One thread may change it while others read."""

    def __init__(self) -> None:
        # The pages, and the members before each. Swapped as a whole, so that a reader never sees half a change.
        self._state: tuple[list[bytes], list[int]] = ([], [0])

    def __len__(self) -> int:
        return self._state[1][-1]

    def __contains__(self, line: int) -> bool:
        return line >= 0 and self.mask(line, line + 1) == 1

    def __getitem__(self, index: int) -> int:
        pages, before = self._state
        if index < 0:
            index += before[-1]
        if not 0 <= index < before[-1]:
            raise IndexError(index)
        page = bisect_right(before, index) - 1
        bits, wanted, line, width = _bits(pages[page]), index - before[page], page * PAGE_LINES, PAGE_LINES
        while width := width // 2:
            lower = bits & all_of(width)
            if wanted < (count := lower.bit_count()):
                bits = lower
            else:
                bits, wanted, line = bits >> width, wanted - count, line + width
        return line

    def __iter__(self) -> Iterator[int]:
        return (line for first, count in self.runs() for line in range(first, first + count))

    def rank(self, line: int) -> int:
        """How many members lie before a line."""
        pages, before = self._state
        page, offset = divmod(max(0, line), PAGE_LINES)
        if page >= len(pages):
            return before[-1]
        return before[page] + (_bits(pages[page][: offset // 8 + 1]) & all_of(offset)).bit_count()

    def first_from(self, line: int) -> int | None:
        if near := self.mask(line, line + _NEAR):
            return line + (near & -near).bit_length() - 1
        return self[index] if (index := self.rank(line)) < len(self) else None

    def last_before(self, line: int) -> int | None:
        start = max(0, line - _NEAR)
        if near := self.mask(start, line):
            return start + near.bit_length() - 1
        return self[index - 1] if (index := self.rank(line)) else None

    def count_between(self, start: int, stop: int) -> int:
        return self.rank(stop) - self.rank(start)

    def lines(self, index: int, count: int) -> list[int]:
        runs = self.runs(self[index]) if index < len(self) else ()
        return list(islice((line for first, length in runs for line in range(first, first + length)), count))

    def runs(self, start: int = 0) -> Iterator[tuple[int, int]]:
        """The first line and length of each run of members. A run has at most PAGE_LINES."""
        pages, _ = self._state
        for page in range(start // PAGE_LINES, len(pages)):
            if pages[page] is not _EMPTY_PAGE:
                edge = page * PAGE_LINES
                for run in re.compile("1+").finditer(f"{_bits(pages[page]):b}"[::-1], max(0, start - edge)):
                    yield edge + run.start(), run.end() - run.start()

    def mask(self, start: int, stop: int) -> int:
        data = b"".join(self._state[0][start // PAGE_LINES : stop // PAGE_LINES + 1])
        return _mask_of(data, start % PAGE_LINES, stop - start)

    def replace_from(self, start: int, mask: int) -> None:
        """The members from `start` on become those of the mask."""
        pages, before = self._state
        first = min(start // PAGE_LINES, len(pages))
        edge = first * PAGE_LINES
        mask = mask << (start - edge) | self.mask(edge, start)
        data = mask.to_bytes(-(-mask.bit_length() // PAGE_LINES) * _PAGE_BYTES, "little")
        fresh = [data[offset : offset + _PAGE_BYTES] for offset in range(0, len(data), _PAGE_BYTES)]
        fresh = [_EMPTY_PAGE if page == _EMPTY_PAGE else page for page in fresh]
        counts = (0 if page is _EMPTY_PAGE else _bits(page).bit_count() for page in fresh)
        self._state = pages[:first] + fresh, [*before[:first], *accumulate(counts, initial=before[first])]


class Bitmap:
    """For one thread's own use: cheap to change in small steps, but it cannot count."""

    def __init__(self) -> None:
        self._data = bytearray()

    def mask(self, start: int, stop: int) -> int:
        return _mask_of(self._data[start // 8 : stop // 8 + 1], start % 8, stop - start)

    def add(self, start: int, mask: int) -> None:
        if mask:
            first, stop = start // 8, (start + mask.bit_length()) // 8 + 1
            self._data += bytes(max(0, stop - len(self._data)))
            mask = mask << start % 8 | _bits(self._data[first:stop])
            self._data[first:stop] = mask.to_bytes(stop - first, "little")

    def clear_from(self, start: int) -> None:
        kept = self.mask(start - start % 8, start)
        del self._data[start // 8 :]
        self.add(start - start % 8, kept)


def _bits(data: bytes | bytearray) -> int:
    return int.from_bytes(data, "little")


def _mask_of(data: bytes | bytearray, start: int, count: int) -> int:
    return _bits(data[start // 8 : (start + count) // 8 + 1]) >> start % 8 & all_of(count)
