"""A log's lines as pieces small enough to lay out within a frame, with a bounded cache of them."""

from collections import OrderedDict
from typing import TYPE_CHECKING, NamedTuple

from viewer.document.rows.piece import Piece, last_state

if TYPE_CHECKING:
    from viewer.logfile.log_file import LogFile

PIECE_BYTES = 16 << 10
# A name can be shortened only if one piece holds all of it.
NAME_PIECE_BYTES = 128 << 10
CACHED_CHARACTERS = 2 << 20

_ENTRY_OVERHEAD = 800  # in characters
_LINES_PER_READ = 16
_SHORT_LINE_BYTES = 1024


class _Entry(NamedTuple):
    piece: Piece
    piece_count: int


class Lines:
    """For one thread; give another a `copy`."""

    def __init__(self, file: "LogFile | None" = None, short_names: bool = False, control_codes: bool = False) -> None:
        self.file = file
        self.short_names = short_names
        self.control_codes = control_codes
        self.piece_bytes = NAME_PIECE_BYTES if short_names else PIECE_BYTES
        self.count = file.line_count if file else 0
        self.pieces_in_use = 2 * _LINES_PER_READ  # kept whatever their size, or each paint would read them again
        self.size = file.size if file else 0
        self._cache: OrderedDict[tuple[int, int], _Entry] = OrderedDict()
        self._cached_characters = 0

    def copy(self) -> "Lines":
        return Lines(self.file, self.short_names, self.control_codes)

    def catch_up(self, needed: int = 0) -> None:
        """Take in the lines that the file has gained; the first `needed` even ahead of its scan."""
        if self.file is None:
            return
        if self.file.line_count < needed:
            self.file.read_lines(needed - 1, 1, 1)
        if self.file.size != self.size:
            # The last line may have been unfinished.
            for key in [key for key in self._cache if key[0] >= self.count - 1]:
                self._drop(key)
        self.size, self.count = self.file.size, self.file.line_count

    def piece_count(self, line: int) -> int:
        return self._entry(line, 0).piece_count

    def piece(self, line: int, number: int = 0) -> Piece:
        """A number past the line's last piece, as after the line changed, gives an empty one."""
        return self._entry(line, number).piece

    def _entry(self, line: int, number: int) -> _Entry:
        key = (line, number)
        if key not in self._cache:
            if not number:
                # A filter's lines are scattered, and reading their neighbours would be waste.
                count = _LINES_PER_READ if (line - 1, 0) in self._cache or (line + 1, 0) in self._cache else 1
                self._read_short_lines(line - line % count, count)
            if key not in self._cache:
                self._keep(key, self._read_piece(line, number))
        self._cache.move_to_end(key)
        return self._cache[key]

    def _read_short_lines(self, first: int, count: int) -> None:
        count = min(count, self.count - first)
        texts = self.file.read_lines(first, count, _SHORT_LINE_BYTES) if self.file and count > 0 else []
        for line, text in enumerate(texts, first):
            surely_whole = len(text) * (1 if text.isascii() else 4) < _SHORT_LINE_BYTES - 4
            if surely_whole and (line, 0) not in self._cache:
                self._keep((line, 0), _Entry(self._whole(text), 1))

    def _read_piece(self, line: int, number: int) -> _Entry:
        if self.file is None or line >= self.count:
            return _Entry(Piece(""), 1)
        size, step = self.file.line_size(line), self.piece_bytes
        if size <= step:
            return _Entry(self._whole("" if number else self.file.read_part(line, 0, step)), 1)
        if not number and not self.control_codes:
            # A progress bar can run to megabytes, and its last state is all that is shown.
            tail = self.file.read_part(line, size - PIECE_BYTES, PIECE_BYTES)
            if last_state(tail)[0]:
                return _Entry(Piece(tail, is_tail=True), 1)
        text = self.file.read_part(line, number * step, step)
        return _Entry(Piece(text, not self.control_codes, interpret_returns=False), -(-size // step))

    def _whole(self, text: str) -> Piece:
        return Piece(text, not self.control_codes, not self.control_codes)

    def _keep(self, key: tuple[int, int], entry: _Entry) -> None:
        self._cache[key] = entry
        self._cached_characters += len(entry.piece.raw) + _ENTRY_OVERHEAD
        while self._cached_characters > CACHED_CHARACTERS and len(self._cache) > self.pieces_in_use:
            self._drop(next(iter(self._cache)))

    def _drop(self, key: tuple[int, int]) -> None:
        self._cached_characters -= len(self._cache.pop(key).piece.raw) + _ENTRY_OVERHEAD
