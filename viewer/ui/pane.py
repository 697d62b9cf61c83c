"""The base of every part of the window that takes commands."""

from collections.abc import Callable, Collection, Mapping

from PySide6.QtWidgets import QFrame, QWidget

from viewer.ui.context import Context

Handlers = Mapping[str, Callable[[], object]]


class Pane(QFrame):
    """A command goes to the pane with the focus if that handles it, else to the first visible pane that does."""

    def __init__(self, context: Context, name: str, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.context = context
        self.setAccessibleName(name)

    def handlers(self) -> Handlers:
        """What this pane can do now, by command name."""
        return {}

    def switched_on(self) -> Collection[str]:
        """The checkable commands that are on."""
        return ()

    def shut_down(self) -> None:
        """Stop background work; the pane is about to be deleted."""
