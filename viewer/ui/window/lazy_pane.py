"""A pane that is imported and built when it is first shown."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame

from viewer.ui import plain
from viewer.ui.background import in_turn, with_right_of_way
from viewer.ui.context import Context
from viewer.ui.warm_up import load_in_steps

if TYPE_CHECKING:
    from viewer.document.selection import Selection


class LazyPane(QFrame):
    """Holds the place of a pane that shows the selection, and keeps it up to date only while it is visible.

    The pane catches up later, so that the tree never waits.
    """

    built = Signal(object)
    caught_up = Signal()

    def __init__(self, context: Context, module: str, class_name: str) -> None:
        super().__init__()
        self._context, self._module, self._class_name = context, module, class_name
        self.pane: Any = None
        self._selection: Selection | None = None
        self.stale = self._is_ordered = False
        self._later = QTimer(self, singleShot=True, interval=0)
        self._later.timeout.connect(self._catch_up)
        self.setProperty("look", "content")

    def current_pane(self) -> Any:
        """The pane, built and up to date."""
        if self.pane is None:
            self.pane = getattr(import_module(self._module), self._class_name)(self._context)
            plain.column(self, self.pane)
            self.pane.show()  # at once, so that it knows its size
            self.setFocusProxy(self.pane)
            self.built.emit(self.pane)
        if self.stale:
            self.stale = False
            self.pane.show_selection(self._selection)
            self.caught_up.emit()
        return self.pane

    def show_selection(self, selection: "Selection | None") -> None:
        self._selection, self.stale = selection, True
        if self.isVisible() and self.pane:
            self._later.start()
        elif self.isVisible() and not self._is_ordered:
            self._is_ordered = True
            load_in_steps(self, self._module)
            in_turn(self, self.current_pane)

    def _catch_up(self) -> None:
        with_right_of_way(self.current_pane)

    def showEvent(self, event: QShowEvent) -> None:
        if self.stale:
            self.show_selection(self._selection)
