"""The keyboard reference, made from the command table."""

from html import escape

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QTextBrowser, QVBoxLayout, QWidget

from viewer.ui.commands import MENUS
from viewer.ui.commands.table import COMMANDS
from viewer.ui.context import Context


def keys_by_menu() -> dict[str, list[tuple[str, list[str]]]]:
    """For each menu, its commands that have keys. Those in no menu are the keys for moving about."""
    groups: dict[str, list[tuple[str, list[str]]]] = {name: [] for name in (*MENUS, "Moving")}
    for command in COMMANDS:
        if command.keys:
            groups[command.menu or "Moving"].append((command.title.rstrip("…"), list(map(_as_typed, command.keys))))
    return {name: rows for name, rows in groups.items() if rows}


def _as_typed(key: str) -> str:
    letter = key.removeprefix("Shift+")
    if len(letter) == 1:
        return letter.lower() if letter == key else letter.upper()
    return QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText)


class KeysDialog(QDialog):
    def __init__(self, context: Context, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Keyboard Reference")
        key_style = f"color: {context.colors.accent}; font-family: '{escape(context.font.family())}'"
        rows = []
        for menu, commands in keys_by_menu().items():
            rows.append(f'<tr><th colspan="2" align="left" style="padding-top: 12px">{menu}</th></tr>')
            rows += (
                f'<tr><td width="60%">{escape(title)}</td>'
                f'<td style="{key_style}">{" &nbsp; ".join(map(escape, keys))}</td></tr>'
                for title, keys in commands
            )
        text = QTextBrowser()
        text.setAccessibleName("Keys")
        text.document().setDocumentMargin(12)
        text.setHtml(f'<table width="100%" cellpadding="2">{"".join(rows)}</table>')
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.addWidget(text)
        layout.addWidget(buttons)
        self.resize(600, 600)
