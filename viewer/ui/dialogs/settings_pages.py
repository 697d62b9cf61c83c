"""The pages of the settings dialog. Each gives its values, or raises DesktopError to say what is wrong with them."""

import os
from typing import Any

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QComboBox, QFileDialog, QFormLayout, QLineEdit, QSpinBox, QVBoxLayout, QWidget

from viewer.desktop.editors import EDITORS, installed_editors, template_words
from viewer.desktop.errors import DesktopError
from viewer.desktop.settings import FONT_SIZES, THEMES, Settings
from viewer.ui import plain
from viewer.ui.dialogs.row_table import RowTable

_MARGINS = (18, 16, 18, 8)
_RULE_KINDS = ("file:", "function:", "module:")
_COMMAND = "command"


class GeneralPage(QWidget):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.theme = _choice({theme: theme.capitalize() for theme in THEMES}, settings.theme)
        families = [family for family in QFontDatabase.families() if QFontDatabase.isFixedPitch(family)]
        fonts = {family: family for family in (*families, settings.font_family) if family}
        self.family = _choice({"": "System fixed-width font"} | fonts, settings.font_family)
        self.font_size = QSpinBox(minimum=FONT_SIZES[0], maximum=FONT_SIZES[-1], suffix=" pt")
        self.font_size.setValue(settings.font_size)
        self.font_size.setFixedHeight(self.family.sizeHint().height() + 2)

        installed = installed_editors()
        editors = {"": f"Automatic ({installed[0] if installed else 'none found'})"}
        editors |= {name: name if name in installed else f"{name} (not found)" for name in EDITORS}
        known = settings.editor in editors
        self.editor = _choice(editors | {_COMMAND: "A command of my own"}, settings.editor if known else _COMMAND)
        self.command = QLineEdit("" if known else settings.editor, placeholderText="kate --line {line} {file}")

        self._form = form = QFormLayout(self)
        form.setContentsMargins(*_MARGINS)
        form.setHorizontalSpacing(16)
        form.setVerticalSpacing(10)
        form.addRow("&Theme", self.theme)
        form.addRow("&Font", self.family)
        form.addRow("Font si&ze", self.font_size)
        form.addRow(plain.label())
        form.addRow("&Editor", self.editor)
        form.addRow("Co&mmand", self.command)
        hint = "{file}, {line} and {column} are filled in. The command does not run in a shell."
        self._hint = plain.label(hint, "muted")
        form.addRow("", self._hint)
        self.editor.currentIndexChanged.connect(self._offer_command)
        self._offer_command()

    def values(self) -> dict[str, Any]:
        editor = self.editor.currentData()
        if editor == _COMMAND:
            editor = self.command.text().strip()
            template_words(editor)
        return {
            "theme": self.theme.currentData(),
            "font_family": self.family.currentData(),
            "font_size": self.font_size.value(),
            "editor": editor,
        }

    def _offer_command(self) -> None:
        for row in (self.command, self._hint):
            self._form.setRowVisible(row, self.editor.currentData() == _COMMAND)


class PathsPage(QWidget):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.checkouts = RowTable("Checkouts", ["Checkouts"], zip(settings.checkouts))
        self.checkouts.add_button.clicked.connect(self._add_checkout)
        self.mappings = RowTable("Path mappings", ["Path in logs", "On this machine"], settings.path_mappings.items())
        self.mappings.add_button.clicked.connect(self.mappings.edit_new_row)
        hint = (
            "A file that no mapping leads to is looked for in your checkouts, by the longest matching end of its path."
        )
        _stack(self, hint, self.mappings, self.checkouts)

    def values(self) -> dict[str, Any]:
        mappings = {row[0]: row[1] for row in self.mappings.rows()}
        checkouts = tuple(folder for (folder,) in self.checkouts.rows())
        if "" in mappings or "" in mappings.values():
            raise DesktopError("A mapping needs both the path in logs and the one on this machine.")
        for path in (*mappings.values(), *checkouts):
            if not os.path.isabs(os.path.expanduser(path)):
                raise DesktopError(f"“{path}” is not a full path on this machine.")
        return {"path_mappings": mappings, "checkouts": checkouts}

    def _add_checkout(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Choose a Checkout"):
            self.checkouts.append([os.path.normpath(folder)])


class OwnCodePage(QWidget):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.own = RowTable("My code", ["My code"], zip(settings.own_code))
        self.library = RowTable("Library code", ["Library code"], zip(settings.library_code))
        for table in (self.own, self.library):
            table.add_button.clicked.connect(table.edit_new_row)
        self._stored = {*settings.own_code, *settings.library_code}
        hint = "Rules look like file:/acme/src/, function:acme::* or module:libacme.so. The longest that matches wins."
        _stack(self, hint, self.own, self.library)

    def values(self) -> dict[str, Any]:
        own, library = (tuple(rule for (rule,) in table.rows()) for table in (self.own, self.library))
        for rule in own + library:
            if rule not in self._stored and (not rule.startswith(_RULE_KINDS) or rule in _RULE_KINDS):
                raise DesktopError(f"“{rule}” is not a rule. Start it with file:, function: or module:.")
        return {"own_code": own, "library_code": library}


def _choice(titles: dict[str, str], current: str) -> QComboBox:
    box = QComboBox()
    for value, title in titles.items():
        box.addItem(title, value)
    box.setCurrentIndex(box.findData(current))
    return box


def _stack(page: QWidget, hint: str, *tables: RowTable) -> None:
    layout = QVBoxLayout(page)
    layout.setContentsMargins(*_MARGINS)
    layout.setSpacing(10)
    for widget in (plain.label(hint, "muted", wrap=True), *tables):
        layout.addWidget(widget)
