"""The intervals from before a pull, for a policy that learns about every arm from each pull."""

import numpy as np

from bandit_explorer.base.cursor import Phase
from bandit_explorer.model.policies.linear.linear_policy import LinearPolicy
from bandit_explorer.presentation.mark_meanings import ArmMark
from bandit_explorer.render.arms.plot.plot_context import LEAST_COLUMN_FOR_WORDS, PlotContext

_WEIGHT = 0.08  # This is in ems.
_DASHES = (3.0, 1.8)


def draw_former_intervals(plot: PlotContext) -> None:
    """In the update, outline each interval as it was, so that all can be seen to narrow."""
    snapshot, axes = plot.snapshot, plot.axes
    shares_pulls = snapshot.scenario.environment.has_features
    if not shares_pulls or not isinstance(snapshot.trace.policy, LinearPolicy):
        return
    is_crowded = plot.layout.column < LEAST_COLUMN_FOR_WORDS * plot.em
    if snapshot.cursor.phase is not Phase.UPDATE or is_crowded:
        return
    former = snapshot.trace.state(snapshot.cursor.round, updated=False)
    half_box = plot.layout.half_box
    for arm in plot.layout.visible:
        ends = axes.y(np.array([former.upper[arm], former.lower[arm]]))
        if np.isnan(ends).any():
            continue
        top, bottom = (axes.clamp(end) for end in ends.tolist())
        left, right = plot.x[arm] - half_box, plot.x[arm] + half_box
        sides = [((left, top), (left, bottom)), ((right, top), (right, bottom))]
        for y in filter(axes.holds_y, ends.tolist()):
            sides.append(((left, y), (right, y)))
            plot.note(ArmMark.FORMER_INTERVAL, arm, plot.x[arm], y, half_box, _WEIGHT * plot.em)
        for side in sides:
            plot.painter.curve(side, plot.theme.muted, _WEIGHT * plot.em, _DASHES)
