"""The search, filter and go-to-line bars. Each is imported and built when it is first opened."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from viewer.ui.log.controls import Bar
from viewer.ui.log.reading import Reading
from viewer.ui.pane import Handlers
from viewer.ui.plain import column

if TYPE_CHECKING:
    from viewer.ui.log.filter_bar import FilterBar
    from viewer.ui.log.line_bar import LineBar
    from viewer.ui.log.search_bar import SearchBar

SomeBar = TypeVar("SomeBar", bound=Bar)


class Bars(QWidget):
    line_wanted = Signal(object)
    save_requested = Signal()

    def __init__(self, reading: Reading, view: QWidget) -> None:
        super().__init__()
        self._reading = reading
        self._view = view
        self._layout = column(self)
        self._built: dict[str, Bar] = {}  # by the command that opens each

    @cached_property
    def search(self) -> "SearchBar":
        from viewer.ui.log.search_bar import SearchBar

        return self._add("find", SearchBar(self._reading))

    @cached_property
    def filter(self) -> "FilterBar":
        from viewer.ui.log.filter_bar import FilterBar

        bar = FilterBar(self._reading)
        bar.save_button.clicked.connect(self.save_requested)
        return self._add("filter", bar)

    @cached_property
    def line(self) -> "LineBar":
        from viewer.ui.log.line_bar import LineBar

        bar = LineBar(self._reading)
        bar.chosen.connect(self.line_wanted)
        return self._add("go_to_line", bar)

    def _add(self, command: str, bar: SomeBar) -> SomeBar:
        self._built[command] = bar
        self._layout.insertWidget(0 if command == "filter" else -1, bar)
        bar.hide()
        bar.finished.connect(self._focus_view)
        bar.dismissed.connect(self._reading.changed)
        return bar

    def _focus_view(self) -> None:
        self._view.setFocus()

    def commands(self) -> Handlers:
        phrase = self._reading.selected_phrase()
        commands: dict[str, Callable[[], object]] = {
            "find": lambda: self.search.open(phrase),
            "find_next": partial(self._step, backwards=False),
            "find_previous": partial(self._step, backwards=True),
            "filter": lambda: self.filter.open(),  # noqa: PLW0108 (the bar is built only when this is called)
            "go_to_line": lambda: self.line.open(),  # noqa: PLW0108
        }
        if phrase:
            commands["keep_selected"] = lambda: self.filter.open_on_text(phrase, keep=True)
            commands["hide_selected"] = lambda: self.filter.open_on_text(phrase, keep=False)
        return commands

    def _step(self, backwards: bool) -> None:
        if self.search.field.text():
            self.search.step(backwards)
        else:
            self.search.open()

    def opened(self) -> list[str]:
        return [command for command, bar in self._built.items() if not bar.isHidden()]

    def dismiss(self, command: str) -> bool:
        """False if that bar was not open."""
        is_open = command in self.opened()
        if is_open:
            self._built[command].dismiss()
        return is_open

    def dismiss_one(self) -> bool:
        return any(map(self.dismiss, ("go_to_line", "find", "filter")))

    def restart(self) -> None:
        """Apply the open bars to another log."""
        if "filter" in self.opened():
            self.filter.stop()
            self.filter.restart()
        else:
            self._reading.scope_changed.emit()

    def give_way_to(self, line: int) -> None:
        if self._reading.filtering:
            self.filter.give_way_to(line)

    def shut_down(self) -> None:
        while self.dismiss_one():
            pass
