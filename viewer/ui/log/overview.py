"""The strip beside the scroll bar, which marks problems, matches and marks over the whole log."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from viewer.document.rows.mapping import Position
from viewer.ui.log.grid import color_of
from viewer.ui.log.painter import severity_color
from viewer.ui.log.reading import Reading

_LANE_WIDTH = 4
_BAND_HEIGHT = 3
_SNAP_BANDS = (0, -1, 1, -2, 2)


class Overview(QWidget):
    def __init__(self, reading: Reading) -> None:
        super().__init__()
        self._reading = reading
        self._pictured: object = None
        self.setFixedWidth(3 * _LANE_WIDTH + 2)
        self.setAccessibleName("Overview of problems, matches and marks")
        self.setToolTip("Problems, matches and marks")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        reading.changed.connect(self._update_if_stale)

    def _content(self) -> object:
        reading, rows = self._reading, self._reading.rows
        marked = rows.folds, rows.folds.revision, reading.matches, reading.marks
        return rows.line_count, rows.subset, marked, reading.context.colors, self.size()

    def _update_if_stale(self) -> None:
        if self._content() != self._pictured:
            self.update()

    def _bands(self) -> list[tuple[int, int]]:
        """The lines that each band stands for. In a short log, several bands share a line."""
        rows, count = self._reading.rows, max(self.height() // _BAND_HEIGHT, 1)
        total = rows.line_count
        if not total:
            return []
        firsts = [rows.line_at(band * total // count) for band in range(count)] + [rows.line_at(total - 1) + 1]
        return [(first, max(stop, first + 1)) for first, stop in pairwise(firsts)]

    def _marked(self, first: int, stop: int) -> Iterator[tuple[int, str, int]]:
        """For each lane with something in these lines: the lane, its colour and the first such line."""
        reading, colors = self._reading, self._reading.context.colors
        marks, matches = reading.marks, reading.matches
        if (index := bisect_left(marks, first)) < len(marks) and marks[index] < stop:
            yield 2, colors.accent, marks[index]
        if matches is not None and (index := matches.rank(first)) < matches.rank(stop):
            yield 1, colors.series[4], matches[index]
        stretch = reading.rows.folds.gravest_between(first, stop)
        if stretch and reading.rows.index_of(stretch.first_line) < reading.rows.index_of(stretch.last_line + 1):
            yield 0, severity_color(colors, stretch.gravest.severity), max(stretch.first_line, first)

    def paintEvent(self, event: QPaintEvent) -> None:
        colors = self._reading.context.colors
        self._pictured = self._content()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), color_of(colors.surface))
            for band, lines in enumerate(self._bands()):
                for lane, color, _ in self._marked(*lines):
                    left, top = 1 + lane * _LANE_WIDTH, band * _BAND_HEIGHT
                    painter.fillRect(left, top, _LANE_WIDTH, _BAND_HEIGHT, color_of(color))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if bands := self._bands():
            band = min(max(int(event.position().y()) // _BAND_HEIGHT, 0), len(bands) - 1)
            near = (bands[band + step] for step in _SNAP_BANDS if 0 <= band + step < len(bands))
            line = next((line for lines in near for _, _, line in self._marked(*lines)), bands[band][0])
            self._reading.jump(Position(line))
