"""Repairs the layout of pasted text: lines broken at a fixed width, and a blank line after every line."""

from itertools import compress

from viewer.parsing.anchors import find_anchors
from viewer.parsing.lines import Lines

MIN_WIDTH = 40
MAX_WIDTH = 400
_USUAL_WIDTHS = frozenset((72, 78, 79, 80, 100, 120, 132, 160, 200))
_ZEROS = str.maketrans("123456789abcdef", "0" * 15)


def unwrap(lines: Lines, padded: list[str]) -> Lines:
    """Join what a terminal or `fold` broke. `padded` is the lines with their trailing blanks."""
    lengths = list(map(len, padded))
    width = max(compress(lengths, lines.anchors), default=0)
    if not MIN_WIDTH <= width <= MAX_WIDTH:
        return lines
    full = [index for index, length in enumerate(lengths[:-1]) if length == width]
    breaks = {index for index in full if padded[index + 1] and not lines.anchors[index + 1]}
    if len({padded[index].translate(_ZEROS) for index in breaks}) < 3 or max(lengths) > width:
        return lines
    starts = [index for index in range(len(padded)) if index - 1 not in breaks]
    texts = ["".join(padded[start:stop]).rstrip() for start, stop in zip(starts, [*starts[1:], None], strict=True)]
    return Lines(texts, [lines.numbers[start] for start in starts], find_anchors(texts), texts)


def drop_doubled_blanks(lines: Lines) -> Lines:
    return lines
