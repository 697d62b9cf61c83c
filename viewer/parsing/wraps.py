"""Repairs the layout of pasted text: lines broken at a fixed width, and a blank line after every line."""

import re
from collections import Counter
from itertools import compress, pairwise

from viewer.parsing.anchors import find_anchors
from viewer.parsing.lines import ZEROS, Lines

MIN_WIDTH = 40
MAX_WIDTH = 500
_USUAL_WIDTHS = frozenset((72, 76, 80, 100, 120, 132, 160, 200))
# Lines that agree in this many characters, numbers aside, start alike.
_START_LENGTH = 5
_SURE = 3
_BOX = tuple("│╮╯┐┘")


def repair_layout(lines: Lines) -> Lines:
    return _unwrap(_drop_doubled_blanks(lines))


def _drop_doubled_blanks(lines: Lines) -> Lines:
    texts = lines.texts
    if texts.count("") < 2:
        return lines
    anchored = list(compress(range(len(texts)), lines.anchors))
    span = texts[anchored[0] : anchored[-1] + 6] if anchored else []
    filled = len(span) - span.count("")
    if filled < 3 or 4 * sum(1 for pair in pairwise(span) if all(pair)) >= filled:
        return lines
    kept, blanks = [], 0
    for index, text in enumerate(texts):
        blanks = 0 if text else blanks + 1
        if blanks % 2 == 0:
            kept.append(index)
    return lines.select(kept)


def _unwrap(lines: Lines) -> Lines:
    lengths = list(map(len, lines.padded))
    longest = max(compress(lengths, lines.anchors), default=0)
    if longest > MAX_WIDTH:
        return lines
    # Prose around a pasted trace may be longer than its lines.
    counts = Counter(length for length in lengths if max(longest, MIN_WIDTH) <= length <= MAX_WIDTH)
    for width, count in counts.most_common(2):
        if count > sum(number for length, number in counts.items() if length > width):
            breaks = _breaks(lines, lengths, width)
            if 2 * len(breaks) >= count and (joined := _join_if_wrapped(lines, breaks, width)):
                return joined
    return lines


def _breaks(lines: Lines, lengths: list[int], width: int) -> set[int]:
    """The lines that go on in the next one, if the text was wrapped at this width."""
    texts, padded = lines.texts, lines.padded
    full = [index for index in range(len(texts) - 1) if lengths[index] == width and padded[index + 1]]
    full = [
        index for index in full if not _is_first_piece(lines, index + 1, sure=True) and texts[index][-1:] not in _BOX
    ]
    if all(_start(texts[index]) == _start(texts[index + 1]) for index in full):
        return set()
    starts = {
        _start(text) for text, before in zip(texts, [0, *lengths], strict=False) if before not in (width, width - 1)
    }
    # An editor may have dropped a blank at the end of a piece.
    if not any(padded[index].endswith(" ") for index in full):
        full += (index for index in range(len(texts) - 1) if lengths[index] == width - 1 and texts[index + 1])
    breaks: set[int] = set()
    depth, recognised = 0, False
    for index in sorted(full):
        if index - 1 not in breaks:
            depth, recognised = 0, False
        depth += _depth(texts[index])
        recognised = recognised or bool(lines.anchors[index])
        following = texts[index + 1]
        if len(following) >= _START_LENGTH and _start(following) in starts:
            continue
        if lengths[index] < width:
            goes_on = (depth > 0 or texts[index].endswith((",", " in", " at", " from"))) and following[0] != " "
        elif following.startswith("  "):
            goes_on = not recognised or padded[index].endswith("  ")
        else:
            goes_on = depth > 0 or not recognised or not _is_first_piece(lines, index + 1, sure=False)
        if goes_on:
            breaks.add(index)
    return breaks


def _is_first_piece(lines: Lines, index: int, *, sure: bool) -> bool:
    """Whether a format recognises the line from its start. The tail of a path can pass for a whole one."""
    anchors, text = lines.anchors[index], lines.texts[index].lstrip()
    return (
        bool(anchors) and anchors[0].length >= len(text) and (not sure or text[0] in "#@" or text.startswith("File "))
    )


def _start(text: str) -> str:
    return text[:_START_LENGTH].translate(ZEROS)


def _depth(text: str) -> int:
    return sum(map(text.count, "([{<‘")) - sum(map(text.count, ")]}>’")) + text.count("->")


def _join_if_wrapped(lines: Lines, breaks: set[int], width: int) -> Lines | None:
    """Some line is always the longest, so it takes several breaks, or one that leaves something open, to be sure."""
    count = len(lines.texts)
    spans = list(pairwise([*(index for index in range(count) if index - 1 not in breaks), count]))
    padded = [
        "".join(piece.ljust(width) for piece in lines.padded[start : stop - 1]) + lines.padded[stop - 1]
        for start, stop in spans
    ]
    whole = [lines.prefix(start) + text for (start, _), text in zip(spans, padded, strict=True)]
    joined = Lines(padded, [lines.numbers[start] for start, _ in spans], find_anchors(padded), whole)
    evidence = {
        lines.texts[start].translate(ZEROS): _evidence(lines, start, stop, bool(anchors))
        for (start, stop), anchors in zip(spans, joined.anchors, strict=True)
        if stop - start > 1 and len(lines.padded[start]) == width
    }
    return joined if sum(evidence.values()) >= _SURE else None


def _evidence(lines: Lines, start: int, stop: int, is_recognised: bool) -> int:
    """How strongly these pieces suggest that they are one line."""
    first, last, text = lines.texts[start], lines.texts[stop - 1], "".join(lines.texts[start:stop])
    if (_depth(first) > 0 and _depth(text) == 0) or (first.count('"') % 2 and not text.count('"') % 2):
        return _SURE
    if _is_first_piece(lines, stop - 1, sure=False):
        return 0
    if not is_recognised:
        return 1
    is_tail = last.isascii() and last.count(" ") <= 2 and len(lines.padded[start]) in _USUAL_WIDTHS
    ends_location = not first[-1:].isdigit() and re.fullmatch(r"\S*:\d+", last)
    return _SURE if is_tail or ends_location or stop - start > 2 or not any(lines.anchors[start:stop]) else 1
