"""Turn a palette into the application's look."""

from string import Template

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from viewer.bundled import RESOURCES
from viewer.ui.theme.colors import Colors

_Role = QPalette.ColorRole


def apply_style(colors: Colors) -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    palette = QPalette(QColor(colors.surface), QColor(colors.surface))
    for color, roles in (
        (colors.background, (_Role.Base, _Role.ToolTipBase)),
        (colors.surface, (_Role.AlternateBase,)),
        (colors.text, (_Role.Text, _Role.WindowText, _Role.ButtonText, _Role.ToolTipText, _Role.HighlightedText)),
        (colors.muted, (_Role.PlaceholderText,)),
        (colors.selection, (_Role.Highlight,)),
        (colors.accent, (_Role.Link, _Role.Accent)),
    ):
        for role in roles:
            palette.setColor(role, QColor(color))
    for role in (_Role.Text, _Role.WindowText, _Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(colors.faint))
    application.setPalette(palette)
    sheet = Template((RESOURCES / "style.qss").read_text(encoding="utf-8"))
    application.setStyleSheet(sheet.substitute(colors._asdict(), icons=(RESOURCES / "icons").as_posix()))
