"""The top-level window: menus, title, geometry and the status bar around the workspace."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QByteArray, QPoint, QSize, Qt
from PySide6.QtGui import QCloseEvent, QShowEvent, QWheelEvent
from PySide6.QtWidgets import QMainWindow, QMenu

from viewer.ui import plain
from viewer.ui.commands.dispatch import Dispatcher
from viewer.ui.context import Context
from viewer.ui.instance.channel import bring_forward
from viewer.ui.window.arrivals import DropFilter
from viewer.ui.window.status import StatusBar
from viewer.ui.window.workspace import Workspace

_FIRST_SIZE = QSize(1440, 920)
_WHEEL_NOTCH = 120


class MainWindow(QMainWindow):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self.workspace = Workspace(context)
        self.status = StatusBar(context)
        self.commands = Dispatcher(self)
        self._wheel_turn = 0
        self._drops = DropFilter(self)
        self._recent = QMenu("Open Recent", self)
        self.commands.menus["File"].insertMenu(self.commands.actions["open_together"], self._recent)
        self.setCentralWidget(self.workspace)
        self.setStatusBar(self.status)
        self.setAcceptDrops(True)
        if not self.restoreGeometry(QByteArray.fromBase64(context.settings.layout.get("window", "").encode())):
            self.resize(_FIRST_SIZE.boundedTo(self.screen().availableSize() * 0.94))
        self._drops.dropped.connect(self.workspace.open_arrival)
        self._recent.aboutToShow.connect(self._list_recent)
        self.workspace.changed.connect(self._show_current)
        context.menu_requested.connect(self._show_menu)
        self._show_current()

    def receive(self, paths: Sequence[str]) -> None:
        """Take files from another launch, and come to the front."""
        self.workspace.open_paths(paths)
        bring_forward(self)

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
        geometry = bytes(self.saveGeometry().toBase64().data()).decode()
        self.context.change_settings(layout={**self.context.settings.layout, "window": geometry})
        self.workspace.shut_down()

    def _show_current(self) -> None:
        tab = self.workspace.current
        # Qt takes "[*]" in a title for its unsaved-changes mark, unless it is doubled.
        self.setWindowTitle(f"{tab.job.name.replace('[*]', '[*][*]')} — Stackfold" if tab else "Stackfold")
        self.status.show_job(tab.job if tab else None)

    def _list_recent(self) -> None:
        self._recent.clear()
        paths = self.context.settings.recent_files
        for path in paths:
            self._recent.addAction(plain.without_mnemonics(path), partial(self.workspace.open_paths, [path]))
        self._recent.addSeparator()
        self._recent.addAction("Clear List", partial(self.context.change_settings, recent_files=())).setEnabled(
            bool(paths)
        )

    def _show_menu(self, names: Sequence[str | None], position: QPoint) -> None:
        self.commands.context_menu(names).popup(position)
