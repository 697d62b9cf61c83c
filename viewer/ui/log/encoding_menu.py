"""The menu that reads a log again in another encoding."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from viewer.document.log import LogDocument
from viewer.logfile.sniffing import ENCODINGS


def encoding_menu(document: LogDocument, parent: QWidget) -> QMenu:
    menu = QMenu(parent)
    menu.setAccessibleName("Encoding")
    menu.aboutToHide.connect(menu.deleteLater)
    for name in ENCODINGS:
        action = menu.addAction(name, partial(document.reload, name))
        action.setCheckable(True)
        action.setChecked(name.lower() == document.file.encoding.lower())
    return menu
