"""Scroll bars over any number of rows or columns. Qt's own values overflow at 2³¹."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QScrollBar

from viewer.ui.log.movement import Movement
from viewer.ui.log.view import LogView

_STEPS = 1 << 30
_Action = QScrollBar.SliderAction


class ScaledBar(QScrollBar):
    def __init__(
        self,
        orientation: Qt.Orientation,
        view: LogView,
        go_to: Callable[[float], None],
        step: Callable[[int, bool], None],
    ) -> None:
        """`go_to` takes a value on the scale of `show_range`; `step` a direction, and whether to go by a page."""
        super().__init__(orientation)
        self._view = view
        self._go_to = go_to
        self._step = step
        self._highest = 0.0
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        # Coming and going must not resize the view, whose rows decide whether the bar is needed.
        policy = self.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.setSizePolicy(policy)
        self.sliderReleased.connect(view.reading.changed)
        self.valueChanged.connect(self._follow_value)
        self.actionTriggered.connect(self._follow_action)

    def show_range(self, value: float, highest: float, page: float) -> None:
        if self.isSliderDown():
            return
        self._highest = highest
        self.setVisible(highest > 0)
        if highest > 0:
            scale = _STEPS / (highest + page)
            self.blockSignals(True)
            self.setRange(0, max(round(highest * scale), 1))
            self.setPageStep(round(page * scale))
            self.setValue(round(min(value, highest) * scale))
            self.blockSignals(False)
            self.update()

    def _follow_value(self, value: int) -> None:
        self._go_to(value / self.maximum() * self._highest)

    def _follow_action(self, action: int) -> None:
        steps = {
            _Action.SliderSingleStepAdd: (1, False),
            _Action.SliderSingleStepSub: (-1, False),
            _Action.SliderPageStepAdd: (1, True),
            _Action.SliderPageStepSub: (-1, True),
        }
        if step := steps.get(_Action(action)):
            self._step(*step)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._view.wheelEvent(event)


class ScrollBars:
    def __init__(self, view: LogView, movement: Movement) -> None:
        self._reading = view.reading
        self._screen = view.reading.screen
        self._movement = movement
        self.vertical = ScaledBar(Qt.Orientation.Vertical, view, self._go_down_to, self._step_down)
        self.horizontal = ScaledBar(Qt.Orientation.Horizontal, view, self._go_across_to, self._step_across)

    def show_position(self) -> None:
        screen, rows = self._screen, self._reading.rows
        top, lowest = map(rows.depth_of, (screen.visible[0], screen.lowest_top)) if screen.visible else (0, 0)
        self.vertical.show_range(top, lowest, rows.line_count - lowest)
        self.horizontal.show_range(screen.left, max(screen.furthest_left(), screen.left), screen.width)

    def _go_down_to(self, depth: float) -> None:
        if self._screen.visible:
            at_end = self.vertical.value() == self.vertical.maximum()
            self._screen.scroll_to(self._screen.lowest_top if at_end else self._reading.rows.row_at_depth(depth))
            self._reading.changed.emit()

    def _go_across_to(self, column: float) -> None:
        self._screen.scroll_sideways_to(round(column))
        self._reading.changed.emit()

    def _step_down(self, direction: int, by_page: bool) -> None:
        self._movement.scroll(direction * (max(self._screen.height - 1, 1) if by_page else 1))

    def _step_across(self, direction: int, by_page: bool) -> None:
        self._movement.scroll_sideways(direction * (self._screen.width if by_page else 1))
