"""Finds the lines that some format recognises, and where in them its text begins."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import accumulate, chain
from typing import cast

from viewer.logfile.patterns import lasting_patterns
from viewer.parsing.format import Format, Parser
from viewer.parsing.formats import FORMATS
from viewer.parsing.lines import Anchor, Anchors, encoded, outline_of
from viewer.parsing.prefixes import MAX_PREFIX_LENGTH

_SIGNS = tuple(sign for format in FORMATS for sign in format.cues + format.hints)
_SIGN_OWNERS = tuple(position for position, format in enumerate(FORMATS) for _ in format.cues + format.hints)
_TIGHT_TAG = re.compile(
    r"(?:(?:[^\s<\"']*+\s++){0,8}?(?:\d{1,3}>|(?:\d{4})?\[[\w,:-]+\](?:<std\w+>)?:|cargo::?warning=))++(?=\S)"
)
_MAX_TAG_END = 200
_LONG_LINE = 4000
_MOST_RECENT = 4096
_LINES_AT_ONCE = 8192  # their copies then stay in the processor's cache

_recent: dict[str, Anchors] = {}  # by line; a log tends to repeat its traces


@cache
def parser_of(format: Format) -> Parser:
    return format.load()


def find_anchors(texts: list[str]) -> list[Anchors]:
    parts = (texts[start : start + _LINES_AT_ONCE] for start in range(0, len(texts), _LINES_AT_ONCE))
    return list(chain.from_iterable(map(_find_in, parts)))


def _find_in(texts: list[str]) -> Iterable[Anchors]:
    outlines = outline_of(encoded(texts)).split(b"\n")[: len(texts)]
    examples = dict(zip(outlines, texts, strict=True))
    found = dict(zip(examples, map(_recent.get, examples.values()), strict=True))
    if new := [outline for outline, anchors in found.items() if anchors is None]:
        found.update(zip(new, _scan(list(map(examples.__getitem__, new)), map(len, new)), strict=True))
    return cast("Iterable[Anchors]", map(found.__getitem__, outlines))


def _scan(texts: list[str], sizes: Iterable[int]) -> list[Anchors]:
    ends = list(accumulate(size + 1 for size in sizes))
    cued: dict[int, set[int]] = defaultdict(set)

    def note(sign: int, _start: int, end: int, _flags: int, _context: object) -> None:
        cued[bisect_left(ends, end)].add(_SIGN_OWNERS[sign])

    lasting_patterns(_SIGNS).scan(encoded(texts), note)
    if len(_recent) > _MOST_RECENT:
        _recent.clear()
    found: list[Anchors] = [()] * len(texts)
    for index, owners in cued.items():
        found[index] = _anchors_in(texts[index].rstrip(), owners)
        if len(texts[index]) < _LONG_LINE:
            _recent[texts[index]] = found[index]
    return found


def _search(pattern: re.Pattern[str], text: str) -> re.Match[str] | None:
    """In a long line only the start is tried, so that no pattern can take more than linear time."""
    if len(text) < _LONG_LINE:
        return pattern.search(text)
    return next(filter(None, (pattern.match(text, start) for start in range(MAX_PREFIX_LENGTH))), None)


def _anchors_in(text: str, owners: set[int]) -> Anchors:
    # A tag such as `2>` or `[rank0]:` would pass for the start of a path.
    if (">" in text or "]:" in text or "cargo:" in text) and (tag := _TIGHT_TAG.match(text, 0, _MAX_TAG_END)):
        text = text[tag.end() :]
    anchors = []
    for owner in sorted(owners):
        format = FORMATS[owner]
        parser = parser_of(format)
        heading = parser.HEADING and _search(parser.HEADING, text)
        body = parser.BODY and _search(parser.BODY, text)
        if heading and not (body and body.start() < heading.start()):
            anchors.append(Anchor(len(text) - heading.start(), True, format))
        elif body:
            anchors.append(Anchor(len(text) - body.start(), False, format))
    if len(anchors) > 1:
        anchors.sort(key=lambda anchor: (anchor.format.last_resort, -anchor.length))
    return tuple(anchors)
