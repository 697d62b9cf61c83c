import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtTest import QTest

from viewer.document.log import LogDocument
from viewer.logfile.log_file import open_log
from viewer.ui.log.commands import COMMANDS
from viewer.ui.log.pane import LogPane

SHARED_KEYS = {"copy": ("Ctrl+C",), "select_all": ("Ctrl+A",)}


class Driver:
    """A shown log pane with its keys bound, and what a user can do to it and see of it."""

    def __init__(self, qtbot, context, folder):
        self.qtbot = qtbot
        self.context = context
        self.path = folder / "job.log"
        self.pane = LogPane(context)
        self.view = self.pane.view
        self.reading = self.pane.reading
        self.documents = []
        self.announced = []
        context.announced.connect(self.announced.append)
        for name, keys in {**{command.name: command.keys for command in COMMANDS}, **SHARED_KEYS}.items():
            action = QAction(self.pane)
            action.setShortcuts([QKeySequence(key) for key in keys])
            action.triggered.connect(lambda _=False, name=name: self.pane.handlers().get(name, bool)())
            self.pane.addAction(action)
        qtbot.addWidget(self.pane, before_close_func=lambda pane: pane.shut_down())
        self.pane.resize(740, 400)
        with qtbot.waitActive(self.pane):
            self.pane.show()
            self.pane.activateWindow()
        self.pane.setFocus()

    def open(self, content, load=True):
        self.path.write_bytes(content if isinstance(content, bytes) else content.encode())
        self.document = LogDocument(open_log(str(self.path)))
        self.documents.append(self.document)
        if load:
            self.document.load()
        self.pane.set_document(self.document)
        return self

    def append(self, text):
        with self.path.open("a", encoding="utf-8", newline="") as file:
            file.write(text)

    def press(self, *keys):
        for key in keys:
            combination = QKeySequence(key)[0]
            QTest.keyClick(self.pane.focusWidget(), combination.key(), combination.keyboardModifiers())

    def type(self, text):
        QTest.keyClicks(self.pane.focusWidget(), text)

    def run(self, command):
        self.pane.handlers()[command]()

    def point(self, row, column):
        grid = self.view.grid
        return QPoint(round(self.view.text_left + column * grid.cell_width), int((row + 0.5) * grid.row_height))

    def click(self, point, modifier=Qt.KeyboardModifier.NoModifier):
        QTest.mouseClick(self.view, Qt.MouseButton.LeftButton, modifier, point)

    def drag(self, start, stop):
        QTest.mousePress(self.view, Qt.MouseButton.LeftButton, pos=start)
        QTest.mouseMove(self.view, stop)
        QTest.mouseRelease(self.view, Qt.MouseButton.LeftButton, pos=stop)

    def copied(self, command="copy"):
        QGuiApplication.clipboard().setText("")
        self.run(command)
        self.until(lambda: QGuiApplication.clipboard().text())
        return QGuiApplication.clipboard().text()

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=10_000)

    @property
    def line(self):
        return self.reading.caret.position.line

    @property
    def lines(self):
        return [row.line for row in self.reading.screen.visible]

    @property
    def rows(self):
        """The text of each row in view."""
        return [
            "".join(strip.piece.text[strip.start : strip.stop] for strip in self.reading.screen.strips(row))
            for row in self.reading.screen.visible
        ]

    def picture(self):
        """The view once highlighting has caught up."""
        self.until(lambda: self.view.grab() and self.view.decoration.is_complete)
        return self.view.grab().toImage()

    def colors_at(self, row, start, stop):
        picture, height = self.picture(), self.view.grid.row_height
        columns = range(self.point(row, start).x(), self.point(row, stop).x())
        return {picture.pixelColor(x, y).name() for x in columns for y in range(row * height, (row + 1) * height)}


@pytest.fixture
def log(qtbot, context, tmp_path):
    driver = Driver(qtbot, context, tmp_path)
    yield driver
    for document in driver.documents:
        document.close()


@pytest.fixture
def numbered():
    return lambda count: "".join(f"line {number}\n" for number in range(count))


@pytest.fixture
def traceback_log(numbered):
    """Lines 5 to 8 are a trace."""
    trace = 'Traceback (most recent call last):\n  File "train.py", line 3, in step\n    return loss / count\nZeroDivisionError: division by zero\n'
    return numbered(5) + trace + numbered(100)
