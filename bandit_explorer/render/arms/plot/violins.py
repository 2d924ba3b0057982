"""Each arm's distribution of rewards: a violin, or a bar at each of a few values.

It is filled behind the policy's marks and outlined over them, so that neither hides the other.
"""

from typing import NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.presentation.mark_meanings import ArmMark
from bandit_explorer.presentation.view.reward_shapes import Bars, Violin, shape_of
from bandit_explorer.render.arms.plot.densities import cut_to_plot, mirrored
from bandit_explorer.render.arms.plot.plot_context import PlotContext
from bandit_explorer.render.painter import Painter

VIOLIN_TINT = 0.2
_OUTLINE_TINT = 0.6  # It is pale enough for a word to be read across it.
_HALF_COLUMN_SHARE = 0.46

# These lengths are in ems.
_OVERHANG = 0.45  # It reaches so far past the true mean's line, and short of the marks' names.
_HALF_BAR_HEIGHT = 0.3
_OUTLINE_WEIGHT = 0.07
_LEAST_OUTLINED_COLUMN = 0.5


class Silhouette(NamedTuple):
    """A violin, or one bar, in pixels. Each row of `corners` is an (x, y)."""

    arm: int
    corners: Floats


def silhouettes(plot: PlotContext) -> list[Silhouette]:
    """The shapes of the arms in view; none unless they are asked for and the means are shown."""
    snapshot, layout = plot.snapshot, plot.layout
    if not snapshot.view.shows_violins or snapshot.true_means is None:
        return []
    half_width = min(_HALF_COLUMN_SHARE * layout.column, layout.half_mean + _OVERHANG * plot.em)
    found = []
    for arm in layout.visible:
        shape = shape_of(snapshot.scenario.arms[arm], float(snapshot.true_means[arm]))
        sides = _bar_sides(plot, shape) if isinstance(shape, Bars) else _violin_sides(plot, shape)
        for side in sides:
            shares, y = side.T
            found.append(Silhouette(arm, mirrored(plot.x[arm], y, shares * half_width)))
    return found


def _violin_sides(plot: PlotContext, violin: Violin) -> list[Floats]:
    """The right side of a violin, as rows of a share of the width and a y; none if out of view."""
    axes = plot.axes
    unclipped_y = axes.y(violin.rewards)
    y, widths = cut_to_plot(axes, unclipped_y, violin.widths)
    if y[0] == y[-1] and not axes.holds_y(unclipped_y[0]):
        return []
    return [np.column_stack([widths, y])]


def _bar_sides(plot: PlotContext, bars: Bars) -> list[Floats]:
    """The right side of each bar in view, as rows of a share of the width and a y."""
    axes = plot.axes
    half_height = _HALF_BAR_HEIGHT * plot.em
    return [
        np.array([[width, axes.clamp(y + half_height)], [width, axes.clamp(y - half_height)]])
        for y, width in zip(axes.y(bars.rewards).tolist(), bars.widths.tolist(), strict=True)
        if width > 0 and axes.holds_y(y)
    ]


def fill_violins(plot: PlotContext, shapes: list[Silhouette]) -> None:
    colour = plot.theme.tint(plot.theme.muted, VIOLIN_TINT)
    for arm, corners in shapes:
        plot.painter.area(corners, colour)
        right, bottom = corners.max(axis=0).tolist()
        top = float(corners[:, 1].min())
        x = plot.x[arm]
        plot.note(ArmMark.VIOLIN, arm, x, (top + bottom) / 2, right - x, (bottom - top) / 2)


def outline_violins(plot: PlotContext, shapes: list[Silhouette]) -> None:
    if plot.layout.column < _LEAST_OUTLINED_COLUMN * plot.em:  # Outlines would blur many arms.
        return
    for _, corners in shapes:
        outline(plot.painter, corners)


def outline(painter: Painter, corners: Floats) -> None:
    """Draw a thin line round a polygon."""
    colour = painter.theme.tint(painter.theme.muted, _OUTLINE_TINT)
    painter.curve(np.vstack([corners, corners[0]]), colour, _OUTLINE_WEIGHT * painter.em)
