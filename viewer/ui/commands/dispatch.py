"""Makes the table's commands into menus and keys, and takes each to the pane that handles it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QLabel, QLineEdit, QMenu, QPlainTextEdit, QTextEdit, QWidget

from viewer.ui.commands.table import COMMANDS
from viewer.ui.pane import Handlers, Pane


class Dispatcher(QObject):
    def __init__(self, window: QWidget, menus: Mapping[str, QMenu]) -> None:
        super().__init__(window)
        self._window = window
        self.actions: dict[str, QAction] = {}
        for menu in menus.values():
            menu.aboutToShow.connect(self._show_state)
            menu.aboutToHide.connect(self._enable_keys)
        for command in COMMANDS:
            action = self.actions[command.name] = QAction(command.title, window)
            action.setData(command.name)
            action.setCheckable(command.checkable)
            action.setShortcuts([QKeySequence(key) for key in command.keys])
            action.triggered.connect(self._run_sender)
            window.addAction(action)
            if command.menu:
                if command.starts_group:
                    menus[command.menu].addSeparator()
                menus[command.menu].addAction(action)

    def run(self, name: str) -> None:
        if handler := self._handlers().get(name):
            handler()

    def context_menu(self, names: Iterable[str | None]) -> QMenu:
        """Those of the commands that apply now; None is a separator."""
        menu, handlers = QMenu(self._window), self._handlers()
        menu.aboutToHide.connect(menu.deleteLater)
        for name in names:
            if name is None:
                menu.addSeparator()
            elif name in handlers:
                menu.addAction(self.actions[name])
        return menu

    def _run_sender(self) -> None:
        action = self.sender()
        assert isinstance(action, QAction)
        self.run(action.data())

    def _show_state(self) -> None:
        handlers = self._handlers()
        switched_on = {name for pane in self._panes() for name in pane.switched_on()}
        for name, action in self.actions.items():
            action.setEnabled(name in handlers)
            action.setChecked(name in switched_on)

    def _enable_keys(self) -> None:
        for action in self.actions.values():
            action.setEnabled(True)

    def _handlers(self) -> Handlers:
        handlers: dict[str, Callable[[], object]] = {}
        for pane in reversed(list(self._panes())):
            handlers |= pane.handlers()
        return {**handlers, **_text_handlers(self._window.focusWidget())}

    def _panes(self) -> Iterator[Pane]:
        """Those around the focus, innermost first, then the other visible ones."""
        widget: QWidget | None = self._window.focusWidget()
        while widget:
            if isinstance(widget, Pane) and widget.isVisible():
                yield widget
            widget = widget.parentWidget()
        yield from (pane for pane in self._window.findChildren(Pane) if pane.isVisible())


def _text_handlers(focus: QWidget | None) -> Handlers:
    """Selected text is copied as it is, whichever pane shows it."""
    if isinstance(focus, QLabel | QLineEdit) and focus.hasSelectedText():
        return {"copy": partial(QGuiApplication.clipboard().setText, focus.selectedText())}
    if isinstance(focus, QTextEdit | QPlainTextEdit) and focus.textCursor().hasSelection():
        return {"copy": focus.copy}
    return {}
