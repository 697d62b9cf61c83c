"""Scrolling, and moving the caret by keyboard."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence

from viewer.document.rows.mapping import Position
from viewer.ui.log.reading import Reading

_Key = QKeySequence.StandardKey
_SIDEWAYS_STEP = 8


class Movement:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._screen = reading.screen
        self._rows = reading.rows

    def commands(self) -> dict[str, Callable[[], object]]:
        return {
            "line_down": partial(self._by_rows, 1),
            "line_up": partial(self._by_rows, -1),
            "scroll_left": partial(self.scroll_sideways, -_SIDEWAYS_STEP),
            "scroll_right": partial(self.scroll_sideways, _SIDEWAYS_STEP),
            "go_to_start": partial(self.to_edge_of_log, False),
            "go_to_end": partial(self.to_edge_of_log, True),
            "go_back": partial(self._retrace, True),
            "go_forward": partial(self._retrace, False),
            "select_all": self._select_all,
        }

    def press(self, event: QKeyEvent) -> bool:
        """Handles the system's keys for moving and selecting in text."""
        if not self._screen.visible:
            return False
        if event.key() == Qt.Key.Key_Space:
            self._by_pages(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
            return True
        moves: tuple[tuple[_Key, _Key, Callable[[bool], None]], ...] = (
            (_Key.MoveToNextLine, _Key.SelectNextLine, partial(self._by_rows, 1)),
            (_Key.MoveToPreviousLine, _Key.SelectPreviousLine, partial(self._by_rows, -1)),
            (_Key.MoveToNextPage, _Key.SelectNextPage, partial(self._by_pages, 1)),
            (_Key.MoveToPreviousPage, _Key.SelectPreviousPage, partial(self._by_pages, -1)),
            (_Key.MoveToNextChar, _Key.SelectNextChar, partial(self._sideways, True, False)),
            (_Key.MoveToPreviousChar, _Key.SelectPreviousChar, partial(self._sideways, False, False)),
            (_Key.MoveToNextWord, _Key.SelectNextWord, partial(self._sideways, True, True)),
            (_Key.MoveToPreviousWord, _Key.SelectPreviousWord, partial(self._sideways, False, True)),
            (_Key.MoveToEndOfLine, _Key.SelectEndOfLine, partial(self._to_edge_of_line, True)),
            (_Key.MoveToStartOfLine, _Key.SelectStartOfLine, partial(self._to_edge_of_line, False)),
            (_Key.MoveToEndOfDocument, _Key.SelectEndOfDocument, partial(self.to_edge_of_log, True)),
            (_Key.MoveToStartOfDocument, _Key.SelectStartOfDocument, partial(self.to_edge_of_log, False)),
        )
        for moving, selecting, move in moves:
            if event.matches(moving) or event.matches(selecting):
                move(event.matches(selecting))
                return True
        return False

    def scroll(self, count: int) -> None:
        self._screen.scroll(count)
        self._reading.changed.emit()

    def scroll_sideways(self, count: int) -> None:
        self._screen.scroll_sideways_to(self._screen.left + count)
        self._reading.changed.emit()

    def _by_rows(self, count: int, extend: bool = False) -> None:
        self._rejoin_screen(extend)
        self._reading.caret.move_rows(count, extend)
        self._reading.show_caret(sideways=extend, chosen=not extend)

    def _rejoin_screen(self, extend: bool) -> None:
        if not extend and (start := self._reading.starting_point()) != self._reading.caret.position:
            self._reading.caret.place(start)

    def _by_pages(self, pages: int, extend: bool = False) -> None:
        caret, screen = self._reading.caret, self._screen
        self._rejoin_screen(extend)
        count = pages * max(screen.height - 1, 1)
        screen.scroll(count)
        caret.move_rows(count, extend)
        self._reading.show_caret(sideways=extend, chosen=not extend)

    def _sideways(self, forwards: bool, by_word: bool, extend: bool) -> None:
        caret = self._reading.caret
        caret.place(caret.beside(caret.position, forwards, by_word), extend)
        self._reading.show_caret(chosen=not extend)

    def _to_edge_of_line(self, end: bool, extend: bool) -> None:
        caret = self._reading.caret
        caret.place(caret.line_at(caret.position)[end], extend)
        self._reading.show_caret(chosen=not extend)

    def to_edge_of_log(self, end: bool, extend: bool = False) -> None:
        caret, rows = self._reading.caret, self._rows
        if extend:
            caret.place(rows.end_of_line(rows.last_row().line) if end else Position(rows.line_at(0)), extend)
        else:
            caret.jump(rows.start_of(rows.last_row()) if end else Position(rows.line_at(0)))
        self._reading.show_caret(chosen=not extend)
        # While the log loads, its end is still moving.
        self._screen.sticks_to_end = end

    def _retrace(self, backwards: bool) -> None:
        self._reading.caret.retrace(backwards)
        self._reading.show_caret(jump=True)

    def _select_all(self) -> None:
        self._reading.caret.place(self._rows.end_of_line(self._rows.line_at(self._rows.line_count - 1)))
        self._reading.caret.place(Position(self._rows.line_at(0)), extend=True)
        self._reading.changed.emit()
