"""Turning the pointer's moves into the values of a mark that is dragged."""

import math

from PySide6.QtCore import QPointF

from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.view.axes.ranges import Span
from bandit_explorer.render.charts.handles import Handle


def drag_decimals(axis: Span) -> int:
    """The decimals of a dragged value. The axis gets 50 to 500 steps, of at most a few pixels."""
    return 2 - math.floor(math.log10(2 * axis.length))


class HandleDrag:
    """One drag of a chart's handle, from a press at the pixel `pointer`, in a scenario."""

    def __init__(self, handle: Handle, pointer: QPointF, scenario: Scenario) -> None:
        self.handle = handle
        self.scenario = scenario
        self._place = (handle.x, handle.y)
        # The handle keeps this distance from the pointer, so that it does not jump when grabbed.
        self._offset = QPointF(handle.axes.x(handle.x), handle.axes.y(handle.y)) - pointer

    def move_to(self, pointer: QPointF) -> bool:
        """Follow the pointer, in round numbers. Return whether the handle has moved."""
        axes = self.handle.axes
        pixel = pointer + self._offset
        # Adding 0.0 turns the -0.0 that rounding can give into 0.0.
        x = round(axes.x_at(pixel.x()), drag_decimals(axes.frame.x)) + 0.0
        y = round(axes.y_at(pixel.y()), drag_decimals(axes.frame.y)) + 0.0
        if self.handle.is_vertical:
            x = self.handle.x
        has_moved = (x, y) != self._place
        self._place = (x, y)
        return has_moved

    @property
    def pixel(self) -> QPointF:
        """Where the pointer has put the handle."""
        x, y = self._place
        return QPointF(self.handle.axes.x(x), self.handle.axes.y(y))

    def edited(self) -> Scenario:
        """The scenario with the handle in its present place, or a `BanditError`."""
        return self.handle.moved(self.scenario, *self._place)
