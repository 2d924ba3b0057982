"""The points of a chart that the user can drag, to edit the scenario."""

from collections.abc import Callable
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
