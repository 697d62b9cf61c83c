"""Which row follows which, under a filter, folded traces and word wrap."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from viewer.document.rows.folds import Folds, Stretch
from viewer.document.rows.lines import Lines
from viewer.model import Trace

if TYPE_CHECKING:
    from viewer.document.line_set import LineSet


class Position(NamedTuple):
    """A place between two characters, whatever is wrapped, folded or filtered."""

    line: int
    piece: int = 0
    offset: int = 0  # in the piece's `plain`


class Row(NamedTuple):
    """Where a row on screen starts. Unwrapped, that is always the start of a line."""

    line: int
    piece: int = 0
    start: int = 0  # in the piece's `text`


class Rows:
    def __init__(self, lines: Lines) -> None:
        self.lines = lines
        self.folds = Folds()
        self.subset: LineSet | None = None
        self.wrap_width = 0  # no wrapping

    @property
    def line_count(self) -> int:
        return self.lines.count if self.subset is None else len(self.subset)

    def line_at(self, index: int) -> int:
        return index if self.subset is None else self.subset[index]

    def index_of(self, line: int) -> int:
        """How many of the lines that pass the filter come before this one."""
        return min(line, self.lines.count) if self.subset is None else self.subset.rank(line)

    def _first_from(self, line: int) -> int | None:
        if self.subset is None:
            return line if line < self.lines.count else None
        return self.subset.first_from(line)

    def _last_before(self, line: int) -> int | None:
        if self.subset is None:
            return min(line, self.lines.count) - 1 if line and self.lines.count else None
        return self.subset.last_before(line)

    def shows(self, line: int) -> bool:
        return self.subset is None or line in self.subset

    def wraps(self, line: int) -> bool:
        return bool(self.wrap_width) and not self.folds.fold_at(line)

    def trace_of_fold(self, fold: Stretch) -> Trace | None:
        """The trace that a fold is named after: under a filter, one that passes it."""
        if self.shows(fold.gravest.first_line):
            return fold.gravest
        traces = self.folds.traces_from(self.row_at(Position(fold.first_line)).line, fold)
        return next((trace for trace in traces if self.shows(trace.first_line)), None)

    def row_at(self, position: Position) -> Row:
        """The row that holds a position, else the next, else the last. There must be a row."""
        fold = self.folds.fold_at(position.line)
        line = self._first_from(fold.first_line if fold else position.line)
        if line is None:
            return self.last_row()
        if line != position.line or not self.wraps(line):
            return Row(line)
        number = min(position.piece, self.lines.piece_count(line) - 1)
        return self._wrapped_row(line, number, self.lines.piece(line, number).to_text(position.offset))

    def _wrapped_row(self, line: int, number: int, index: int) -> Row:
        starts = self.lines.piece(line, number).row_starts(self.wrap_width)
        return Row(line, number, starts[bisect_right(starts, index) - 1])

    def _last_row_of(self, line: int) -> Row:
        if fold := self.folds.fold_at(line):
            return Row(self.line_at(self.index_of(fold.first_line)))
        return self.row_at(self.end_of_line(line)) if self.wrap_width else Row(line)

    def last_row(self) -> Row:
        return self._last_row_of(self.line_at(self.line_count - 1))

    def stop_of(self, row: Row) -> int:
        """Where a wrapped row ends in its piece's `text`."""
        piece = self.lines.piece(row.line, row.piece)
        starts = piece.row_starts(self.wrap_width)
        following = bisect_right(starts, row.start)
        return starts[following] if following < len(starts) else len(piece.text)

    def after(self, row: Row) -> Row | None:
        fold = self.folds.fold_at(row.line)
        if self.wrap_width and not fold:
            if (stop := self.stop_of(row)) < len(self.lines.piece(row.line, row.piece).text):
                return Row(row.line, row.piece, stop)
            if row.piece + 1 < self.lines.piece_count(row.line):
                return Row(row.line, row.piece + 1)
        line = self._first_from((fold.last_line if fold else row.line) + 1)
        return None if line is None else Row(line)

    def before(self, row: Row) -> Row | None:
        if row.start:
            return self._wrapped_row(row.line, row.piece, row.start - 1)
        if row.piece:
            return self._wrapped_row(row.line, row.piece - 1, len(self.lines.piece(row.line, row.piece - 1).text))
        line = self._last_before(row.line)
        return None if line is None else self._last_row_of(line)

    def walk(self, row: Row | None, backwards: bool = False) -> Iterator[Row]:
        while row is not None:
            yield row
            row = self.before(row) if backwards else self.after(row)

    def step(self, row: Row, count: int) -> Row:
        """The row `count` further down, or up if negative; it stops at either end."""
        return list(islice(self.walk(row, backwards=count < 0), abs(count) + 1))[-1]

    def start_of(self, row: Row) -> Position:
        offset = row.start and self.lines.piece(row.line, row.piece).to_plain(row.start)
        return Position(row.line, row.piece, offset)

    def end_of_line(self, line: int) -> Position:
        """The end of a line, or of the fold that holds it."""
        if fold := self.folds.fold_at(line):
            line = fold.last_line
        last = self.lines.piece_count(line) - 1
        return Position(line, last, len(self.lines.piece(line, last).plain))

    def depth_of(self, row: Row) -> float:
        """How far down a row is, in lines that pass the filter. A scroll bar shows this."""
        within = row.start and row.start / len(self.lines.piece(row.line, row.piece).text)
        return self.index_of(row.line) + (
            (row.piece + within) / self.lines.piece_count(row.line) if any(row[1:]) else 0
        )

    def row_at_depth(self, depth: float) -> Row:
        if depth >= self.line_count:
            return self.last_row()
        line = self.line_at(int(depth))
        if not self.wraps(line):
            return self.row_at(Position(line))
        number, within = divmod(depth % 1 * self.lines.piece_count(line), 1)
        return self._wrapped_row(line, int(number), round(within * len(self.lines.piece(line, int(number)).text)))
