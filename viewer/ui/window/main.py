"""The top-level window: menus, title, geometry and the status bar around the workspace."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QPaintEvent, QShowEvent, QWheelEvent
from PySide6.QtWidgets import QMainWindow

from viewer.ui.commands import MENUS
from viewer.ui.context import Context
from viewer.ui.instance.channel import bring_forward
from viewer.ui.window.arrivals import DropFilter
from viewer.ui.window.recent import RecentMenu
from viewer.ui.window.status import StatusBar
from viewer.ui.window.workspace import Workspace

if TYPE_CHECKING:
    from viewer.ui.commands.dispatch import Dispatcher

_UNSEEN_MILLISECONDS = 500  # a window that opens minimised is never painted
_FIRST_SIZE = QSize(1440, 920)
_WHEEL_NOTCH = 120


class MainWindow(QMainWindow):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self.workspace = Workspace(context)
        self.status = StatusBar(context)
        self.menus = {name: self.menuBar().addMenu(f"&{name}") for name in MENUS}
        self._wheel_turn = 0
        self._drops = DropFilter(self)
        self.setCentralWidget(self.workspace)
        self.setStatusBar(self.status)
        self.setAcceptDrops(True)
        if not self.restoreGeometry(context.saved_layout("window")):
            self.resize(_FIRST_SIZE.boundedTo(self.screen().availableSize() * 0.94))
        self._drops.dropped.connect(self.workspace.open_arrival)
        self.workspace.changed.connect(self._show_current)
        context.menu_requested.connect(self._show_menu)
        self._show_current()
        context.after_first_screen(self, self._fill_menus)
        QTimer.singleShot(_UNSEEN_MILLISECONDS, self, context.note_first_screen)

    @cached_property
    def commands(self) -> "Dispatcher":
        from viewer.ui.commands.dispatch import Dispatcher

        return Dispatcher(self, self.menus)

    def receive(self, paths: Sequence[str]) -> None:
        """Take files from another launch, and come to the front."""
        self.workspace.open_paths(paths)
        bring_forward(self)

    def paintEvent(self, event: QPaintEvent) -> None:
        self.context.note_first_screen()

    def showEvent(self, event: QShowEvent) -> None:
        self.windowHandle().installEventFilter(self._drops)
        self.workspace.welcome_if_empty()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._wheel_turn += event.angleDelta().y()
            if abs(self._wheel_turn) >= _WHEEL_NOTCH:
                self.commands.run("zoom_in" if self._wheel_turn > 0 else "zoom_out")
                self._wheel_turn = 0

    def closeEvent(self, event: QCloseEvent) -> None:
        self.context.save_layout("window", self.saveGeometry())
        self.workspace.shut_down()

    def _show_current(self) -> None:
        tab = self.workspace.current
        # Qt takes "[*]" in a title for its unsaved-changes mark, unless it is doubled.
        self.setWindowTitle(f"{tab.job.name.replace('[*]', '[*][*]')} — Stackfold" if tab else "Stackfold")
        self.status.show_job(tab.job if tab else None)

    def _fill_menus(self) -> None:
        self.menus["File"].insertMenu(self.commands.actions["open_together"], RecentMenu(self.workspace))

    def _show_menu(self, names: Sequence[str | None], position: QPoint) -> None:
        self.commands.context_menu(names).popup(position)
