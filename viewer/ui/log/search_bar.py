"""Search as you type, and step from match to match."""

from copy import copy
from functools import partial
from threading import Event

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent

from viewer.document.query import Query, QueryError, check_query
from viewer.document.rows.mapping import Position
from viewer.document.rows.matches import next_match
from viewer.document.search import Search
from viewer.ui.background import Background
from viewer.ui.log.controls import Bar, field, icon_button, set_look, text_button
from viewer.ui.log.reading import Reading
from viewer.ui.log.watcher import Watcher
from viewer.ui.plain import bar
from viewer.words import counted


class SearchBar(Bar):
    def __init__(self, reading: Reading) -> None:
        super().__init__()
        self._reading = reading
        self.search: Search | None = None
        self._has_moved = False  # typing has already gone to a match, so Enter need not
        self._origin = Position(0)  # where typing began
        self._typed_match: Position | None = None  # where it has led so far
        self._stepping = Event()  # set once its step is no longer wanted
        self._stepper = Background(self)
        self._stepper.finished.connect(self._arrive)
        self._watcher = Watcher(self)
        self._watcher.changed.connect(self._take_results)
        # Keys that have queued up start one search, not one each.
        self._typing = QTimer(self, singleShot=True, interval=0)
        self._typing.timeout.connect(self._search_from_origin)

        self.field = field("Search")
        self.field.setMinimumWidth(160)
        self.regex = text_button(".*", "Regular expression")
        self.match_case = text_button("Aa", "Match case even when all is typed in lower case")
        previous, following = (
            icon_button("chevron-up", "Previous match (N)"),
            icon_button("chevron-down", "Next match (n)"),
        )
        self.stack(bar(self.field, self.status, self.regex, self.match_case, previous, following, self.close_button))
        for changed in (self.field.textChanged, self.regex.toggled, self.match_case.toggled):
            changed.connect(self._note_typing)
        previous.clicked.connect(lambda: self.step(backwards=True))
        following.clicked.connect(lambda: self.step(backwards=False))
        self.dismissed.connect(self.stop)
        reading.updated.connect(self._show_count)
        reading.scope_changed.connect(self._restart_if_open)

    def open(self, text: str = "") -> None:
        self._typed_match = None
        if text:
            self.regex.setChecked(False)
            self.field.setText(text)
        self._show()
        self.field.setFocus()
        self.field.selectAll()

    def _show(self) -> None:
        if self.isHidden():
            self.show()
            self._restart()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
            return
        if self._typing.isActive():
            self._search_from_origin()
        elif (backwards := bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)) or not self._has_moved:
            self.step(backwards)
        if not self.error.text():
            self.finished.emit()

    def _note_typing(self) -> None:
        self._typing.start()

    def _search_from_origin(self) -> None:
        self._restart()
        self._has_moved = True
        if (here := self._reading.starting_point()) != self._typed_match:
            self._origin = here
        self._find(self._origin, backwards=False, typing=True)

    def _restart_if_open(self) -> None:
        if not self.isHidden():
            self._restart()

    def _restart(self) -> None:
        reading = self._reading
        self.stop()
        self._has_moved = False
        if self.field.text() and reading.document:
            query = Query(self.field.text(), self.regex.isChecked(), self.match_case.isChecked() or None)
            try:
                check_query(query)
            except QueryError as error:
                self._show_error(str(error))
            else:
                self.search, reading.query = Search(reading.document, query, reading.filtering), query
                self._watcher.watch(self.search)
        self._take_results()

    def stop(self) -> None:
        self._typing.stop()
        self._stepping.set()
        self._stepper.cancel()
        self._watcher.watch(None)
        if self.search:
            self.search.cancel()
        self.search = None
        self._show_error("")
        self._reading.query = self._reading.matches = None
        self._reading.changed.emit()

    def _take_results(self) -> None:
        if self.search:
            self._reading.matches = copy(self.search.lines)
            self._show_error(self.search.error)
        self._reading.updated.emit()

    def _show_error(self, sentence: str) -> None:
        set_look(self.field, "error" if sentence else "")
        self.show_error(sentence)

    def _show_count(self) -> None:
        if not self.search or self.search.error:
            self.status.clear()
            return
        done, lines, line = self.search.done, self.search.lines, self._reading.caret.position.line
        text = counted(len(lines), "line") if len(lines) or not done else "No matches"
        if line in lines:
            text = f"{lines.rank(line) + 1:,} of {text}"
        self.status.setText(text if done else f"{text} so far ({self.search.progress:.0%})")

    def step(self, backwards: bool) -> None:
        self._show()
        if self._typing.isActive():
            self._restart()
        origin = self._reading.starting_point()
        skips_caret = not backwards and origin == self._reading.caret.position
        self._find(origin._replace(offset=origin.offset + skips_caret), backwards, typing=False)

    def _find(self, origin: Position, backwards: bool, typing: bool) -> None:
        self._stepping.set()
        self._stepping = stepping = Event()
        if self.search and self._reading.query:
            lines = self._reading.rows.lines.copy()
            find = partial(next_match, lines, self.search, self._reading.query, origin, backwards, stepping)
            self._stepper.run(lambda: (find(), origin, backwards, typing))

    def _arrive(self, result: tuple[Position | None, Position, bool, bool]) -> None:
        match, origin, backwards, typing = result
        if match is None:
            return
        if typing:
            # However many letters are typed, Back leads to where typing began.
            self._reading.caret.place(origin)
            self._typed_match = match
        elif (match < origin) != backwards:
            self._reading.announce(f"The search went on from the {'end' if backwards else 'start'} of the log.")
        self._reading.jump(match, chosen=not typing)
