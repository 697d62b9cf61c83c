"""A splitter whose proportions are remembered."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QSplitter, QWidget

from viewer.ui.context import Context

_SCALE = 100  # sizes larger than any window are taken as proportions


class RememberedSplitter(QSplitter):
    def __init__(self, context: Context, name: str, orientation: Qt.Orientation, shares: dict[QWidget, int]) -> None:
        super().__init__(orientation, handleWidth=1)
        self._context, self._name = context, name
        self._first_sizes = [share * _SCALE for share in shares.values()]
        for widget in shares:
            self.addWidget(widget)
        if not self.restoreState(context.saved_layout(name)):
            self.setSizes(self._first_sizes)
        self._pause = QTimer(self, singleShot=True, interval=300)
        self._pause.timeout.connect(self._remember)
        self.splitterMoved.connect(self._moved)

    def uncover(self, part: QWidget) -> None:
        """Bring back a part that was hidden or dragged shut."""
        part.show()
        if self.isVisible() and not self.sizes()[self.indexOf(part)] and part.geometry().isEmpty():
            self.setSizes(self._first_sizes)
            self._moved()

    def fit_first(self, wanted: int | None) -> None:
        """Give the first of two parts a size, up to half, or else its usual share; unless the user has set it."""
        if self._name not in self._context.settings.layout:
            total = self.width() if self.orientation() is Qt.Orientation.Horizontal else self.height()
            first = min(wanted or 0, total // 2)
            self.setStretchFactor(1, 1 if first else 0)
            self.setSizes([first, total - first] if first else self._first_sizes)

    def _moved(self) -> None:
        self._pause.start()

    def _remember(self) -> None:
        self._context.save_layout(self._name, self.saveState())
