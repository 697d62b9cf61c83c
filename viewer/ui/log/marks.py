"""Lines that the user has marked, kept with the settings under the log's path."""

import os
from collections.abc import Iterable
from functools import partial

from viewer.document.rows.mapping import Position
from viewer.ui.log.reading import Reading
from viewer.ui.pane import Handlers


class Marks:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._path = ""  # empty for a pipe or pasted text, whose marks end with their tab

    def commands(self) -> Handlers:
        return {
            "mark": lambda: self.toggle(self._reading.rows.row_at(self._reading.caret.position).line),
            "next_mark": partial(self._go, backwards=False),
            "previous_mark": partial(self._go, backwards=True),
            "clear_marks": partial(self._store, ()),
        }

    def load(self) -> None:
        document = self._reading.document
        self._path = os.path.abspath(document.file.path) if document and os.path.isfile(document.file.path) else ""
        self._reading.marks = sorted(self._reading.context.settings.marks.get(self._path, ()))

    def toggle(self, line: int) -> None:
        self._store(set(self._reading.marks) ^ {line})

    def _store(self, lines: Iterable[int]) -> None:
        reading = self._reading
        reading.marks = sorted(lines)
        if self._path:
            stored = {**reading.context.settings.marks, self._path: tuple(reading.marks)}
            reading.context.change_settings(marks={path: marks for path, marks in stored.items() if marks})
        reading.changed.emit()

    def _go(self, backwards: bool) -> None:
        reading, here = self._reading, self._reading.caret.position.line
        marks = [line for line in reading.marks if line < reading.rows.lines.count and reading.rows.shows(line)]
        if not marks:
            reading.announce("No line that is shown has a mark. Press m to mark one.")
            return
        if backwards:
            marks.reverse()
        reading.jump(Position(next((line for line in marks if line != here and (line < here) == backwards), marks[0])))
