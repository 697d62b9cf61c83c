"""Shorten the names in and near view on a thread, since demangling waits for another process."""

from functools import partial
from itertools import islice
from time import monotonic

from PySide6.QtCore import QObject

from viewer.document.rows.piece import NameSpans, Piece
from viewer.ui.background import Background
from viewer.ui.log.reading import Reading

_SECONDS_PER_BATCH = 0.1  # then what is done is shown, and what has left the screen is dropped
_ROWS_AHEAD = 8


class Shortener(QObject):
    def __init__(self, reading: Reading) -> None:
        super().__init__(reading)
        self._reading = reading
        self._busy = False
        self._background = Background(self)
        self._background.finished.connect(self._apply)
        reading.updated.connect(self._look)

    def _look(self) -> None:
        rows, screen = self._reading.rows, self._reading.screen
        if self._busy or not rows.lines.short_names or not screen.visible:
            return
        in_view = [
            strip.piece for row in screen.visible if not rows.folds.fold_at(row.line) for strip in screen.strips(row)
        ]
        # The next few lines each way are done in advance, so that scrolling does not flicker.
        nearby = (
            *islice(rows.walk(screen.visible[-1]), _ROWS_AHEAD),
            *islice(rows.walk(screen.visible[0], backwards=True), _ROWS_AHEAD),
        )
        pieces = dict.fromkeys(in_view + [rows.lines.piece(row.line, row.piece) for row in nearby])
        if waiting := [piece for piece in pieces if not piece.is_shortened]:
            self._busy = True
            self._background.run(partial(_names_in, waiting))

    def _apply(self, found: list[tuple[Piece, NameSpans]]) -> None:
        self._busy = False
        for piece, spans in found:
            piece.shorten(spans)
        self._reading.refresh()


def _names_in(pieces: list[Piece]) -> list[tuple[Piece, NameSpans]]:
    from viewer.symbols.names import name_spans

    found: list[tuple[Piece, NameSpans]] = []
    deadline = monotonic() + _SECONDS_PER_BATCH
    for piece in pieces:
        found.append((piece, name_spans(piece.plain)))
        if monotonic() > deadline:
            break
    return found
