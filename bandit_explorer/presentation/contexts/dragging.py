"""What a drag does to an arm whose mean follows a context."""

import math
from dataclasses import dataclass, replace

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.number_table import NumberTable
from bandit_explorer.model.bandit.arm_base import Arm
from bandit_explorer.model.bandit.contexts.context import Context
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.contexts.weights import moved_towards
from bandit_explorer.presentation.view.axes.ranges import Span
from bandit_explorer.simulation.trace import Trace

_END_SHARE = 0.3  # A line is tilted if it is grabbed within this share of its length from an end.
_SHORTEST_LEVER = 0.05  # A line cannot be tilted from nearer to its pivot than this share.
_STEPS_ON_AXIS = 50  # A drag across the plot moves a line in at least so many steps.
_DECIMALS = 6  # A mean that is set gives weights of so many decimals.


def can_drag_line(scenario: Scenario, position: int) -> bool:
    """Whether the true mean of the arm at a position is a line that weights can move."""
    arm = scenario.arms[position]
    can_be_flat = scenario.required_context.constant_coordinate is not None
    return bool(arm.weights) or (arm.can_be_linear and not arm.means and can_be_flat)


@dataclass(frozen=True, eq=False)
class LineGrip:
    """A place at which an arm's true line is held.

    Held in the middle, the line is lifted. Held near an end, it tilts about the other end. If no
    coordinate is constant, it has no height of its own, and tilts about x = 0.

    Attributes:
        arm: The arm's position.
        coordinate: The coordinate on the x axis.
        vector: The context at the place where the line is held.
        ends: The line's ends on the x axis.
        axis_length: The length of the y axis, which says how finely the weights are rounded.
    """

    arm: int
    coordinate: int
    vector: Floats
    ends: Span
    axis_length: float

    def moved(self, scenario: Scenario, x: float, y: float) -> Scenario:
        """The scenario in which the place that is held has moved up or down to the height `y`."""
        context = scenario.required_context
        start = scenario.environment.true_weights[self.arm]
        if not scenario.arms[self.arm].weights:
            start = start.round(_DECIMALS)
        goal = start + (y - start @ self.vector) * self._change_for_unit_rise(context)
        reach = max(abs(self.ends.low), abs(self.ends.high), 1)
        decimals = math.ceil(math.log10(_STEPS_ON_AXIS * reach / self.axis_length))
        arm = moved_towards(context, scenario.arms[self.arm], start, goal, decimals)
        return scenario.with_arm(self.arm, arm)

    def _change_for_unit_rise(self, context: Context) -> Floats:
        """The change of the weights that lifts the place that is held by 1."""
        change = np.zeros(context.dimension)
        constant = context.constant_coordinate
        x = self.vector[self.coordinate]
        if constant is None or constant == self.coordinate:
            if abs(x) < _SHORTEST_LEVER * self.ends.length:
                raise BanditError("With no constant coordinate, a line tilts about 0: drag an end")
            change[self.coordinate] = 1 / x
            return change
        share = (x - self.ends.low) / self.ends.length
        if _END_SHARE <= share <= 1 - _END_SHARE:
            change[constant] = 1 / self.vector[constant]
            return change
        pivot = self.ends.high if share < _END_SHARE else self.ends.low
        slope = 1 / (x - pivot)
        change[self.coordinate] = slope
        change[constant] = -slope * pivot / self.vector[constant]
        return change


def with_mean_in(
    scenario: Scenario, position: int, mean: float, trace: Trace, round: int
) -> Scenario:
    """The scenario in which an arm has a mean in one round's context, or as near as it may.

    Args:
        scenario: A scenario with a context.
        position: The position of an arm that follows the context. If it has means by row, only
            that row's changes. If it has weights, its line is lifted as a whole.
        mean: The mean that is wanted.
        trace: A run that has the scenario's contexts.
        round: The round of that run.
    """
    arm, rounds = scenario.arms[position], np.array([round])
    if isinstance(arm.means, NumberTable):
        rows = trace.context_rows_in(rounds)
        assert rows is not None
        arm = replace(arm, means=arm.means.with_entry(int(rows[0]), mean))
    else:
        arm = _lifted(scenario.required_context, arm, trace.contexts_in(rounds)[0], mean)
    return scenario.with_arm(position, arm)


def _lifted(context: Context, arm: Arm, vector: Floats, mean: float) -> Arm:
    """An arm with weights, lifted towards a mean at one vector of the context."""
    weights = np.array(arm.weights)
    constant = context.constant_coordinate
    # With no constant to lift it by, the weights change as little as they can.
    direction = vector if constant is None else np.eye(context.dimension)[constant]
    if direction @ vector == 0:
        raise BanditError("The context is 0, so any weights give a mean of 0")
    goal = weights + (mean - weights @ vector) / (direction @ vector) * direction
    return moved_towards(context, arm, weights, goal, _DECIMALS)


def with_average(context: Context, arm: Arm, mean: float) -> Arm:
    """An arm that follows the context, lifted as a whole towards an average mean."""
    if isinstance(arm.means, NumberTable):
        lifted = np.round(arm.means.array + mean - arm.means.average, _DECIMALS)
        return replace(arm, means=NumberTable(np.clip(lifted, *arm.mean_range)))
    if not context.average.any():
        raise BanditError("is 0 for any weights, since the context averages 0", "mean")
    return _lifted(context, arm, context.average, mean)
