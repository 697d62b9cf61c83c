"""The caret, the selection behind it and the places that it jumped from."""

import re
from collections import deque

from viewer.document.rows.cells import index_at
from viewer.document.rows.mapping import Position, Row
from viewer.document.rows.screen import Screen

_REMEMBERED_JUMPS = 200
_WORD_OR_OTHER = re.compile(r"\w+|\s+|.", re.DOTALL)


class Caret:
    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._rows = screen.rows
        self.position = self.anchor = Position(0)
        self.goal_column: int | None = None  # kept across short lines while moving up or down
        self.behind: deque[Position] = deque(maxlen=_REMEMBERED_JUMPS)
        self.ahead: deque[Position] = deque(maxlen=_REMEMBERED_JUMPS)

    @property
    def selection(self) -> tuple[Position, Position] | None:
        return (
            None if self.anchor == self.position else (min(self.anchor, self.position), max(self.anchor, self.position))
        )

    def place(self, position: Position, extend: bool = False) -> None:
        self.position = position
        self.goal_column = None
        if not extend:
            self.anchor = position

    def jump(self, position: Position) -> None:
        if position.line != self.position.line:
            if not self.behind or self.behind[-1] != self.position:
                self.behind.append(self.position)
            self.ahead.clear()
        self.place(position)

    def retrace(self, backwards: bool) -> None:
        source, target = (self.behind, self.ahead) if backwards else (self.ahead, self.behind)
        if source:
            target.append(self.position)
            self.place(source.pop())

    def move_rows(self, count: int, extend: bool = False) -> None:
        goal = self.goal_column if self.goal_column is not None else self._screen.column_of(self.position) or 0
        row = self._rows.row_at(self.position)
        target = self._rows.step(row, count)
        if extend and target == row:
            self.place(self._rows.end_of_line(row.line) if count > 0 else Position(row.line), extend)
            return
        self.place(self._position_on(target, goal, downwards=count > 0), extend)
        self.goal_column = goal

    def _position_on(self, row: Row, column: int, downwards: bool) -> Position:
        position = self._screen.position_at(row, column)
        reached = self._rows.row_at(position)
        if reached > row:  # the end of a wrapped row is the start of the next
            return self.beside(position, forwards=False)
        if reached < row and downwards:  # the row starts inside a shortened name
            return self.beside(position, forwards=True)
        return position

    def beside(self, position: Position, forwards: bool, by_word: bool = False) -> Position:
        """One character or word further, with marks kept on their letter and a shortened name or a fold as one."""
        rows = self._rows
        line, number, offset = position
        piece = rows.lines.piece(line, number)
        index = piece.to_text(offset)
        if rows.folds.fold_at(line) or index == (len(piece.text) if forwards else 0):
            return self._across_edge(position, forwards, by_word)
        if by_word:
            start, stop = _word_around(piece.text, index if forwards else index - 1)
            index = stop if forwards else start
        elif forwards:
            index = index_at(piece.edges, piece.edges[index + 1])
        else:
            index = index_at(piece.edges, piece.edges[index] - 1) if piece.edges[index] else 0
        return Position(line, number, piece.to_plain(index, round_up=forwards))

    def _across_edge(self, position: Position, forwards: bool, by_word: bool) -> Position:
        rows = self._rows
        line, number, _ = position
        if not rows.folds.fold_at(line):
            if forwards and number + 1 < rows.lines.piece_count(line):
                return self.beside(Position(line, number + 1), forwards, by_word)
            if not forwards and number:
                end = len(rows.lines.piece(line, number - 1).plain)
                return self.beside(Position(line, number - 1, end), forwards, by_word)
        row = rows.row_at(position)
        if forwards:
            following = rows.after(row)
            return Position(following.line) if following else rows.end_of_line(line)
        previous = rows.before(row)
        return rows.end_of_line(previous.line) if previous else Position(row.line)

    def word_at(self, position: Position) -> tuple[Position, Position]:
        line, number, offset = position
        piece = self._rows.lines.piece(line, number)
        start, stop = _word_around(piece.text, min(piece.to_text(offset), len(piece.text) - 1))
        return Position(line, number, piece.to_plain(start)), Position(line, number, piece.to_plain(stop, True))

    def line_at(self, position: Position) -> tuple[Position, Position]:
        """The whole line, or the whole fold."""
        first = self._rows.row_at(position).line
        return Position(first), self._rows.end_of_line(first)


def _word_around(text: str, index: int) -> tuple[int, int]:
    return next((word.span() for word in _WORD_OR_OTHER.finditer(text) if word.end() > index), (0, 0))
