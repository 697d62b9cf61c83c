"""Processes that fail alike often print the very same lines. Those are parsed once."""

from collections.abc import Callable, Iterable, Iterator

from viewer.model import Trace
from viewer.parsing.lines import Lines
from viewer.parsing.readings import Reading
from viewer.right_of_way import give_way


def read_each(read: Callable[[Lines], list[Reading]], streams: Iterable[Lines]) -> Iterator[Reading]:
    """No reading may be changed before all have been given."""
    firsts: dict[tuple[bytes, tuple[str, ...]], tuple[Lines, list[Reading]]] = {}
    for stream in streams:
        key = bytes(stream.claimed), tuple(stream.texts)
        first, readings = firsts.get(key) or (None, [])
        if first and first.anchors == stream.anchors and (numbers := _counterparts(first, stream)):
            give_way()
            stream.claimed[:] = first.claimed
            for traces, _, taken, start, ran_out, front in readings:
                yield Reading([_moved(trace, numbers) for trace in traces], stream, taken, start, ran_out, front)
        else:
            firsts[key] = stream, (readings := read(stream))
            yield from readings


def _counterparts(first: Lines, twin: Lines) -> dict[int, int]:
    """Empty where several lines were escaped inside one, and share its number."""
    numbers = dict(zip(first.numbers, twin.numbers, strict=True))
    return numbers if len(numbers) == len(twin.numbers) else {}


def _moved(trace: Trace, numbers: dict[int, int]) -> Trace:
    move = numbers.__getitem__
    return trace._replace(
        first_line=move(trace.first_line),
        last_line=move(trace.last_line),
        stacks=tuple([stack._replace(log_lines=tuple(map(move, stack.log_lines))) for stack in trace.stacks]),
        notes=tuple([note._replace(log_line=move(note.log_line)) for note in trace.notes]),
    )
