import pytest
from PySide6.QtCore import QModelIndex, QPoint, Qt

from viewer.bundled import RESOURCES
from viewer.ui.window.main import MainWindow


class Driver:
    """Works the real window as a user would."""

    def __init__(self, qtbot, context, folder):
        self.qtbot, self.folder = qtbot, folder
        self.window = MainWindow(context)
        self.workspace = self.window.workspace
        qtbot.addWidget(self.window)
        self.window.resize(1280, 900)
        with qtbot.waitActive(self.window):
            self.window.show()
            self.window.activateWindow()

    @property
    def tab(self):
        return self.workspace.current

    @property
    def view(self):
        return self.tab.tree.browser.view

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def open(self, path):
        self.workspace.open_paths([str(path)])
        return self.settle()

    def open_example(self, name):
        return self.open(RESOURCES / "examples" / name)

    def open_text(self, text, name="run.log"):
        return self.open(self.write(name, text))

    def settle(self):
        def shown():
            job = self.tab.job
            traces = sum(len(document.traces) for document in job.documents.values())
            assert not job.loading
            assert job.analysis
            assert len(job.analysis.traces) == traces
            assert self.tab.tree.placeholder.text() != "Reading…"
            assert not traces or (self.tab.selection and self.tab.selection.analysis is job.analysis)

        self.until(shown)
        return self.tab

    def until(self, condition):
        self.qtbot.waitUntil(condition, timeout=20_000)

    def indexes(self):
        """Of the rows that are open, top to bottom."""
        index = self.view.nodes.index(0, 0, QModelIndex())
        while index.isValid():
            yield index
            index = self.view.indexBelow(index)

    def rows(self):
        return [self.view.nodes.node(index).row for index in self.indexes()]

    def texts(self):
        return [row.text for row in self.rows()]

    def click_row(self, text):
        index = next(index for index in self.indexes() if text in index.data())
        self.view.scrollTo(index)
        self.qtbot.mouseClick(self.view.viewport(), Qt.MouseButton.LeftButton, pos=self.view.visualRect(index).center())

    def click_line(self, line):
        view = self.tab.log.pane.view
        row = [row.line for row in view.reading.screen.visible].index(line)
        point = QPoint(view.text_left + 20, int((row + 0.5) * view.grid.row_height))
        self.qtbot.mouseClick(view, Qt.MouseButton.LeftButton, pos=point)

    def press(self, keys):
        self.qtbot.keySequence(self.window.focusWidget() or self.window, keys)

    def run(self, command):
        self.window.commands.actions[command].trigger()


@pytest.fixture
def driver(qtbot, context, tmp_path):
    return Driver(qtbot, context, tmp_path)
