"""The points of a chart that the user can drag, to edit the scenario."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from bandit_explorer.model.scenario import Scenario
from bandit_explorer.render.axes import Axes

GRAB_REACH_EMS = 0.6  # A mark can be grabbed from this far away.


@dataclass(frozen=True)
class Handle:
    """A point that can be dragged. One drag is one step to undo, and the luck stays the same.

    Attributes:
        name: The step's name in the Edit menu, such as "features of arm 2".
        axes: The axes on which the point lies. They hold still during a drag.
        x: The point's value on the x axis.
        y: Its value on the y axis.
        moved: It takes a scenario and the new x and y, and returns the edited scenario. It may
            raise a `BanditError`, whose words are then shown. It is always given the scenario
            as it was when the drag began.
        is_vertical: Whether the point moves only up and down.
    """

    name: str
    axes: Axes
    x: float
    y: float
    moved: Callable[[Scenario, float, float], Scenario]
    is_vertical: bool = False

    def distance(self, x: float, y: float) -> float:
        """How many pixels lie between the point and the pixel (x, y)."""
        return math.hypot(self.axes.x(self.x) - x, self.axes.y(self.y) - y)


def nearest_handle(handles: Iterable[Handle], em: float, x: float, y: float) -> Handle | None:
    """The handle that is nearest to a pixel, if any is within reach. The first wins a tie."""
    nearest = min(handles, key=lambda handle: handle.distance(x, y), default=None)
    if nearest is None or nearest.distance(x, y) > GRAB_REACH_EMS * em:
        return None
    return nearest
