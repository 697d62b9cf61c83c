"""A bar that offers, once, to make Stackfold the default for .log files."""

from PySide6.QtWidgets import QFrame, QPushButton

from viewer.desktop.errors import DesktopError
from viewer.ui import plain
from viewer.ui.background import Background
from viewer.ui.context import Context


class DefaultOffer(QFrame):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._check, self._change = Background(self), Background(self)
        self._check.finished.connect(self._offer)
        self._change.finished.connect(self._announce)
        self.accept_button, self.decline_button = QPushButton("Make Default"), QPushButton("No, Thanks")
        self.accept_button.setProperty("look", "primary")
        self.accept_button.clicked.connect(self._accept)
        self.decline_button.clicked.connect(self.hide)
        question = plain.label("Open .log files in Stackfold when you double-click them?")
        self.setAccessibleName(question.text())
        plain.column(self, plain.bar(question, None, self.accept_button, self.decline_button))
        self.hide()

    def offer_if_due(self) -> None:
        if not self._context.settings.offered_default:
            self._check.run(_could_become_default)

    def _offer(self, possible: bool) -> None:
        if possible:
            self._context.change_settings(offered_default=True)
            self.show()

    def _accept(self) -> None:
        self.hide()
        self._change.run(_become_default)

    def _announce(self, sentence: str) -> None:
        self._context.announced.emit(sentence)


def _could_become_default() -> bool:
    from viewer.desktop import association

    try:
        return not association.is_default()
    except DesktopError:
        return False


def _become_default() -> str:
    from viewer.desktop import association

    try:
        return association.install(make_default=True)
    except DesktopError as error:
        return str(error)
