"""Calls the parsers on the lines of one stream. Nothing here looks at a prefix, or at another stream."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from viewer.model import Kind, Trace
from viewer.parsing import lead_in
from viewer.parsing.anchors import parser_of
from viewer.parsing.cursor import Cursor
from viewer.parsing.lines import Anchor, Lines
from viewer.right_of_way import give_way

_MAX_RETRIES = 20


class Reading(NamedTuple):
    """What one call of a parser gave."""

    traces: list[Trace]
    stream: Lines
    taken: list[int]  # indexes into the stream, ascending and never empty
    start: int  # the first of them that the parser itself took
    ran_out: bool
    front: str = ""  # what stood in front of the line that opened it

    @property
    def first_line(self) -> int:
        return self.stream.numbers[self.taken[0]]

    @property
    def lacks_error_lines(self) -> bool:
        return self.start == self.taken[0] and bool(self.traces) and lead_in.may_follow_error(self.traces[0])

    def explain(self, stream: Lines, indexes: list[int]) -> None:
        self.traces[0] = lead_in.with_error(self.traces[0], stream, indexes)
        stream.claim(indexes)


def read_traces(path: str, stream: Lines) -> list[Reading]:
    readings = list(_read_stream(path, stream, last_resort=False))
    if len(readings) > 1:
        _doubt_neighbours(readings)
    for reading in readings:
        if reading.lacks_error_lines and (indexes := lead_in.error_lines(stream, reading.start)):
            reading.taken[:0] = indexes
            reading.explain(stream, indexes)
    return readings


def read_leftovers(path: str, stream: Lines) -> list[Reading]:
    return list(_read_stream(path, stream, last_resort=True))


def _read_stream(path: str, stream: Lines, *, last_resort: bool) -> Iterator[Reading]:
    # A parser that took many lines and then declined is not asked again at each of them, which would be quadratic.
    declined_until: dict[str, int] = {}
    for index in stream.free_anchors():
        for anchor in stream.anchors[index]:
            if anchor.format.last_resort != last_resort or index < declined_until.get(anchor.format.name, 0):
                continue
            reading = _read(path, stream, index, anchor)
            if reading.traces or reading.ran_out:
                yield reading
            if reading.traces:
                break
            declined_until[anchor.format.name] = reading.taken[-1] - _MAX_RETRIES


def _doubt_neighbours(readings: list[Reading]) -> None:
    """A heading with no frames, and at once the same heading again: two processes are printing with one voice."""
    found = [reading for reading in readings if reading.traces]
    for first, second in pairwise(found):
        trace, anchors = first.traces[-1], first.stream.anchors
        if trace.stacks or not trace.truncated or second.taken[0] - first.taken[-1] > 1:
            continue
        if anchors[first.taken[0]][:1] == anchors[second.taken[0]][:1] and second.traces[0].stacks:
            for reading in (first, second):
                reading.traces[:] = [trace._replace(uncertain=True) for trace in reading.traces]


def _read(path: str, stream: Lines, index: int, anchor: Anchor) -> Reading:
    give_way()
    text = stream.texts[index]
    column = len(text) - anchor.length if text[: -anchor.length].strip() else 0
    name = anchor.format.name
    cursor = Cursor(stream, index, column, path, name)
    traces: list[Trace] = []
    try:
        traces.extend(parser_of(anchor.format).read(cursor))
    except Exception as error:  # noqa: BLE001 (a parser's fault must cost one trace, and be seen)
        cursor.taken.append(index)
        traces.append(cursor.trace(Kind.UNREAD, f"This {name} trace could not be read", repr(error)))
    taken = sorted(cursor.taken) or [index]
    if not traces:
        return Reading([], stream, taken, taken[0], cursor.ran_out)
    stream.claim(taken)
    # An error line at the end may yet turn out to be the message of a trace.
    may_lead_in = anchor.format.last_resort and taken[-1] + lead_in.MAX_GAP >= len(stream.texts)
    return Reading(traces, stream, taken, taken[0], cursor.ran_out or may_lead_in, cursor.front)
