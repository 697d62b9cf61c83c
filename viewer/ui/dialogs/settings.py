"""The settings dialog."""

from typing import Any

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QHBoxLayout, QPushButton, QTabWidget, QWidget

from viewer.desktop.errors import DesktopError
from viewer.ui import plain
from viewer.ui.context import Context
from viewer.ui.dialogs.settings_pages import GeneralPage, OwnCodePage, PathsPage


class SettingsDialog(QDialog):
    def __init__(self, context: Context, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._context = context
        self.setWindowTitle("Settings")
        settings = context.settings
        self.general, self.paths, self.own_code = GeneralPage(settings), PathsPage(settings), OwnCodePage(settings)
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName("Settings pages")
        self.tabs.addTab(self.general, "General")
        self.tabs.addTab(self.paths, "Source paths")
        self.tabs.addTab(self.own_code, "My code")
        self.complaint = plain.label(look="error", wrap=True)

        save = QPushButton("Save")
        save.setProperty("look", "primary")
        buttons = QDialogButtonBox()
        buttons.addButton(save, QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.addButton("Cancel", QDialogButtonBox.ButtonRole.RejectRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        footer = QWidget()
        row = QHBoxLayout(footer)
        row.setContentsMargins(18, 6, 18, 14)
        row.addWidget(self.complaint, stretch=1)
        row.addWidget(buttons)
        plain.column(self, self.tabs, footer)
        save.setDefault(True)
        self.resize(620, 400)

    def accept(self) -> None:
        values: dict[str, Any] = {}
        for page in (self.general, self.paths, self.own_code):
            try:
                values |= page.values()
            except DesktopError as error:
                self.tabs.setCurrentWidget(page)
                self.complaint.setText(str(error))
                return
        self._context.change_settings(**values)
        super().accept()
