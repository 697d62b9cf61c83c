"""The menu of recent files."""

from functools import partial

from PySide6.QtWidgets import QMenu

from viewer.ui import plain
from viewer.ui.window.workspace import Workspace


class RecentMenu(QMenu):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Open Recent", workspace)
        self._workspace = workspace
        self.aboutToShow.connect(self._fill)

    def _fill(self) -> None:
        context = self._workspace.context
        paths = context.settings.recent_files
        self.clear()
        for path in paths:
            self.addAction(plain.without_mnemonics(path), partial(self._workspace.open_paths, [path]))
        self.addSeparator()
        self.addAction("Clear List", partial(context.change_settings, recent_files=())).setEnabled(bool(paths))
