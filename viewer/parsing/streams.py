"""Splits a passage into streams, each the lines of one process without their prefixes."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from itertools import compress, groupby

from viewer.parsing.lines import Lines
from viewer.parsing.shapes import Shape, infer_shapes
from viewer.parsing.wraps import repair_layout

# How many recognised lines after a stray heading are searched for its frames.
_ADOPTION_REACH = 64

Key = tuple[Hashable, ...]


def split_streams(passage: Lines) -> list[Lines]:
    shapes = infer_shapes(passage)
    if not shapes:
        return [passage]
    count = len(passage.texts)
    peeled = Lines(list(passage.padded), passage.numbers, passage.anchors, passage.whole)
    keys: list[Key] = [()] * count
    shape_numbers = [-1] * count
    remaining: Sequence[int] = range(count)
    for number, shape in enumerate(shapes):
        for index, key in _peel(peeled, remaining, shape):
            keys[index] = key
            shape_numbers[index] = number
        remaining = [index for index in remaining if shape_numbers[index] < 0]
    _adopt_first_lines(peeled, keys, shape_numbers)
    members: dict[Key, list[int]] = defaultdict(list)
    for index, key in enumerate(keys):
        members[key].append(index)
    return [repair_layout(peeled.select(indexes)) for indexes in members.values()]


def _peel(lines: Lines, candidates: Sequence[int], shape: Shape) -> list[tuple[int, Key]]:
    """Take the prefix off the candidates that have this shape, and say whose each is."""
    texts, anchors, match = lines.padded, lines.anchors, shape.pattern.match
    indexes, rests, fields = [], [], []
    for index in candidates:
        if found := match(text := texts[index]):
            rest = text[found.end() :]
            if not anchors[index] or len(rest) >= anchors[index][0].length or anchors[index][0].format.last_resort:
                indexes.append(index)
                rests.append(rest)
                fields.append(found.groups())
    if len(indexes) < 2:
        return []
    for index, rest in zip(indexes, rests, strict=True):
        texts[index] = rest
    anchored = [bool(anchors[index]) for index in indexes]
    headings = [anchors[index][0].is_heading for index in compress(indexes, anchored)]
    columns = _naming_columns(list(zip(*fields, strict=True)), anchored, headings)
    keys = zip(*([word] * len(indexes) for word in shape.words), *columns, strict=True)
    return list(zip(indexes, keys if shape.words or columns else [()] * len(indexes), strict=True))


def _naming_columns(columns: list[Sequence[str]], anchored: list[bool], headings: list[bool]) -> list[Sequence[str]]:
    """The fields that name a process, as opposed to those that count or measure something."""
    chosen: list[Sequence[str]] = []
    for column in sorted(columns, key=lambda column: len(set(column))):
        keys = list(zip(*chosen, column, strict=True)) if chosen else column
        if _names_processes(keys, anchored, headings):
            chosen.append(column)
    return [column for column in columns if any(column is other for other in chosen)]


def _names_processes(keys: Sequence[Hashable], anchored: list[bool], headings: list[bool]) -> bool:
    anchored_keys = list(compress(keys, anchored))
    starts_with_heading = dict(zip(reversed(anchored_keys), reversed(headings), strict=True))
    sizes = Counter(keys)
    if sum(sizes[key] for key in starts_with_heading) < 2 * len(starts_with_heading):
        return False
    headed = sum(starts_with_heading.values())
    # The first process may have lost its heading to the top of the log.
    headless = len(starts_with_heading) - headed - (bool(headings) and not headings[0])
    if headless == 0:
        return True
    comes_back = sum(1 for _ in groupby(anchored_keys)) > len(starts_with_heading)
    return comes_back and (headed == 0 or headless <= headed)


def _adopt_first_lines(lines: Lines, keys: list[Key], shape_numbers: list[int]) -> None:
    """Move a trace's first line to the stream of the rest, where its prefix is missing or has grown."""
    anchored = list(compress(range(len(keys)), lines.anchors))
    if len({shape_numbers[index] for index in anchored}) < 2:
        return
    seen: set[Key] = set()
    for position, index in enumerate(anchored):
        key = keys[index]
        if key not in seen or lines.anchors[index][0].is_heading:
            following = anchored[position + 1 : position + _ADOPTION_REACH]
            heir = _rest_of_trace(lines, index, following, keys, seen)
            if heir is not None and shape_numbers[heir] != shape_numbers[index]:
                keys[index] = keys[heir]
        seen.add(keys[index])


def _rest_of_trace(lines: Lines, first: int, following: list[int], keys: list[Key], seen: set[Key]) -> int | None:
    formats = {anchor.format.name for anchor in lines.anchors[first]}
    own = next((index for index in following if keys[index] == keys[first]), None)
    if own is not None and lines.anchors[own][0].format.name in formats and not lines.anchors[own][0].is_heading:
        return None
    begun = {keys[first]}
    for index in following:
        anchor = lines.anchors[index][0]
        is_next = index <= first + 2
        is_free = keys[index] not in begun and (is_next or keys[index] not in seen)
        if is_free and anchor.format.name in formats and (not anchor.is_heading or (is_next and own is None)):
            return index
        begun.add(keys[index])
    return None
