"""The commands that need no open log. Each dialog is imported when it is first wanted."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog

from viewer.desktop.settings import FONT_SIZES, Settings
from viewer.ui.background import Background
from viewer.ui.context import Context
from viewer.ui.pane import Handlers, Pane


def general_handlers(owner: Pane) -> Handlers:
    context, settings = owner.context, owner.context.settings
    return {
        "mask_exports": partial(context.change_settings, mask_exports=not settings.mask_exports),
        "zoom_in": partial(_zoom, context, settings.font_size + 1),
        "zoom_out": partial(_zoom, context, settings.font_size - 1),
        "zoom_reset": partial(_zoom, context, Settings().font_size),
        "install_desktop": partial(_start_installing, owner),
        "settings": partial(_show_settings, owner),
        "keys": partial(_show_keys, owner),
        "about": partial(_show_about, owner),
        "quit": owner.window().close,
    }


def _zoom(context: Context, size: int) -> None:
    if size in FONT_SIZES:
        context.change_settings(font_size=size)


def _start_installing(owner: Pane) -> None:
    installer = Background(owner)
    installer.finished.connect(owner.context.announced)
    installer.finished.connect(installer.deleteLater)
    installer.run(_install_desktop)


def _install_desktop() -> str:
    from viewer.desktop import association

    try:
        return association.install()
    except association.DesktopError as error:
        return str(error)


def _show_settings(owner: Pane) -> None:
    from viewer.ui.dialogs.settings import SettingsDialog

    _open(SettingsDialog(owner.context, owner))


def _show_keys(owner: Pane) -> None:
    from viewer.ui.commands.reference import KeysDialog

    _open(KeysDialog(owner.context, owner))


def _show_about(owner: Pane) -> None:
    from viewer.ui.dialogs.about import AboutDialog

    _open(AboutDialog(owner.context, owner))


def _open(dialog: QDialog) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()
