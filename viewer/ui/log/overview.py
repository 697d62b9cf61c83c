"""The strip beside the scroll bar, which marks problems, matches and marks over the whole log."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from viewer.document.rows.mapping import Position
from viewer.ui.background import with_right_of_way
from viewer.ui.log.grid import color_of
from viewer.ui.log.painter import severity_color
from viewer.ui.log.reading import Reading

_PROBLEMS, _MATCHES, _MARKS = range(3)
_LANE_WIDTH = 4
_BAND_HEIGHT = 3
_SNAP_BANDS = 2
_REPAINT_MILLISECONDS = 150  # a paint takes time from the search that it shows


class Overview(QWidget):
    def __init__(self, reading: Reading) -> None:
        super().__init__()
        self._reading = reading
        self._painted: object = None
        self._picture = QPixmap()  # Qt asks for a paint whenever a neighbour changes
        self._later = QTimer(self, singleShot=True, interval=_REPAINT_MILLISECONDS)
        self._later.timeout.connect(self._redraw)
        self.setFixedWidth(3 * _LANE_WIDTH + 2)
        self.setAccessibleName("Overview of problems, matches and marks")
        self.setToolTip("Problems, matches and marks")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        reading.updated.connect(self._update_if_stale)
        reading.context.look_changed.connect(self._redraw)

    def _content(self) -> object:
        reading, rows = self._reading, self._reading.rows
        return rows.line_count, rows.subset, rows.folds, rows.folds.revision, reading.matches, reading.marks

    def _update_if_stale(self) -> None:
        if not self._later.isActive() and self._content() != self._painted:
            self._later.start()

    def _edges(self) -> list[int]:
        """The line at the top of each band, and one past the last. In a short log, several bands share a line."""
        rows, bands = self._reading.rows, max(self.height() // _BAND_HEIGHT, 1)
        count = rows.line_count
        return (
            [*(rows.line_at(band * count // bands) for band in range(bands)), rows.line_at(count - 1) + 1]
            if count
            else []
        )

    def _spots(self, edges: list[int]) -> Iterator[tuple[int, int, str, Callable[[], int]]]:
        """The band, lane and colour of everything to mark, and a way to its first line."""
        reading, rows, colors = self._reading, self._reading.rows, self._reading.context.colors
        marks, matches = reading.marks, reading.matches
        for band, (first, following) in enumerate(pairwise(edges)):
            stop = max(following, first + 1)
            if marks and (index := bisect_left(marks, first)) < bisect_left(marks, stop):
                yield band, _MARKS, colors.accent, partial(marks.__getitem__, index)
            if matches and (index := matches.rank(first)) < matches.rank(stop):
                yield band, _MATCHES, colors.type, partial(matches.__getitem__, index)
            stretch = rows.folds.gravest_between(first, stop)
            if stretch and rows.index_of(stretch.first_line) < rows.index_of(stretch.last_line + 1):
                color = severity_color(colors, stretch.gravest.severity)
                yield band, _PROBLEMS, color, partial(max, stretch.first_line, first)

    def _redraw(self) -> None:
        self._picture = QPixmap()
        with_right_of_way(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._picture.size() != self.size() * self.devicePixelRatio():
            self._draw()
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)

    def _draw(self) -> None:
        self._painted = self._content()
        self._picture = QPixmap(self.size() * self.devicePixelRatio())
        self._picture.setDevicePixelRatio(self.devicePixelRatio())
        with QPainter(self._picture) as painter:
            painter.fillRect(self.rect(), color_of(self._reading.context.colors.surface))
            for band, lane, color, _ in self._spots(self._edges()):
                left, top = 1 + lane * _LANE_WIDTH, band * _BAND_HEIGHT
                painter.fillRect(left, top, _LANE_WIDTH - 1, _BAND_HEIGHT, color_of(color))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if edges := self._edges():
            clicked = min(max(int(event.position().y()) // _BAND_HEIGHT, 0), len(edges) - 2)
            near = {
                (abs(band - clicked), abs(lane - event.position().x() // _LANE_WIDTH)): line()
                for band, lane, _, line in self._spots(edges)
                if abs(band - clicked) <= _SNAP_BANDS
            }
            rows = self._reading.rows
            index = min(rows.index_of(near[min(near)] if near else edges[clicked]), rows.line_count - 1)
            self._reading.jump(Position(rows.line_at(index)))
