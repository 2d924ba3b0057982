"""What a policy holds about each arm's mean: an interval, a posterior, or only an estimate."""

import math

import numpy as np

from bandit_explorer.model.policy_base.explanation import IndexStyle
from bandit_explorer.model.policy_base.posterior import Outline
from bandit_explorer.render.arms.plot_context import PlotContext
from bandit_explorer.render.theme import BONUS_TINT, LOWER_TINT, POSTERIOR_TINT

# These sizes and lengths are in ems.
_END_WEIGHT = 0.12
_SAMPLE_WEIGHT = 0.2
_INDEX_WEIGHT = 0.28
_WIDEST_HALF_STEM = 0.26
_UNTRIED_SIZE = 0.9


def draw_beliefs(plot: PlotContext) -> None:
    """Draw each arm's interval or posterior, its index, and the stem that leads to its estimate."""
    outline = plot.pose.outline
    for arm in plot.layout.visible:
        has_posterior = False
        if outline is not None and np.isfinite(outline.points[arm]).all():
            has_posterior = True
            _draw_posterior(plot, arm, outline)
        if not math.isnan(plot.upper_y[arm]):
            _draw_interval(plot, arm)
        if not has_posterior:
            if not math.isnan(plot.estimate_y[arm]):
                _draw_stem(plot, arm)
            elif not math.isfinite(plot.index_y[arm]):
                _draw_untried_label(plot, arm)

        _draw_cap(plot, arm, plot.lower_y[arm], _END_WEIGHT)
        if plot.index_style is IndexStyle.SAMPLE:
            _draw_sample(plot, arm)
        elif plot.index_style in (IndexStyle.BONUS, IndexStyle.QUANTILE):
            _draw_cap(plot, arm, plot.index_y[arm], _INDEX_WEIGHT)
        else:
            _draw_cap(plot, arm, plot.upper_y[arm], _END_WEIGHT)


def _draw_interval(plot: PlotContext, arm: int) -> None:
    """Draw the interval as a pale box, and any bonus within it as a stronger one."""
    axes, theme = plot.axes, plot.theme
    left = plot.layout.centre(arm) - plot.layout.half_box
    width = 2 * plot.layout.half_box
    colour = theme.arm(arm)
    upper = axes.clamp(plot.upper_y[arm])
    if not math.isnan(plot.lower_y[arm]):
        height = axes.clamp(plot.lower_y[arm]) - upper
        plot.painter.block(left, upper, width, height, theme.tint(colour, LOWER_TINT))
    if plot.index_style is IndexStyle.BONUS and not math.isnan(plot.estimate_y[arm]):
        # A typed index can have a negative bonus, which hangs below the estimate.
        top, bottom = sorted((upper, axes.clamp(plot.estimate_y[arm])))
        plot.painter.block(left, top, width, bottom - top, theme.tint(colour, BONUS_TINT))


def _draw_posterior(plot: PlotContext, arm: int, outline: Outline) -> None:
    """Draw the density on both sides of the arm's centre, with every arm's peak equally wide."""
    axes = plot.axes
    unclipped_y = axes.y(outline.points[arm])
    y = np.clip(unclipped_y, axes.top, axes.bottom)
    # A point that was moved to the plot's edge takes the density there. The signs make the
    # positions increase, as `interp` requires.
    density = np.interp(-y, -unclipped_y, outline.heights[arm])
    right_side = np.column_stack([density * plot.layout.half_box, y])
    left_side = right_side[::-1] * (-1, 1)
    corners = np.vstack([right_side, left_side]) + np.array([plot.layout.centre(arm), 0])
    plot.painter.area(corners, plot.theme.tint(plot.theme.arm(arm), POSTERIOR_TINT))


def _draw_stem(plot: PlotContext, arm: int) -> None:
    """Draw a thin bar from zero to the estimate."""
    half_width = min(0.3 * plot.layout.half_box, _WIDEST_HALF_STEM * plot.em)
    if half_width < 1:  # Stems of less than two pixels would only blur a plot of many arms.
        return
    axes = plot.axes
    zero = axes.clamp(axes.y(0.0))
    estimate = axes.clamp(plot.estimate_y[arm])
    left = plot.layout.centre(arm) - half_width
    height = abs(zero - estimate)
    plot.painter.block(left, min(zero, estimate), 2 * half_width, height, plot.theme.arm(arm))


def _draw_cap(plot: PlotContext, arm: int, y: float, weight_ems: float) -> None:
    """Draw a line across an arm's box at `y`, or an arrow if that lies beyond the plot."""
    painter, axes = plot.painter, plot.axes
    x = plot.layout.centre(arm)
    half_box = plot.layout.half_box
    colour = plot.theme.arm(arm)
    radius = min(plot.em / 2, 1.1 * half_box)
    if y < axes.top:
        painter.marker(x, axes.top + 0.2 * radius, "up", radius, colour, plot.marker_edge)
    elif y > axes.bottom:
        painter.marker(x, axes.bottom - 0.6 * radius, "down", radius, colour, plot.marker_edge)
    elif not math.isnan(y):
        painter.rule(x - half_box, x + half_box, y, colour, weight_ems * plot.em)


def _draw_sample(plot: PlotContext, arm: int) -> None:
    """Draw a sample from the posterior as a cap with a square at its left end."""
    layout, theme = plot.layout, plot.theme
    y = plot.index_y[arm]
    _draw_cap(plot, arm, y, _SAMPLE_WEIGHT)
    if plot.axes.holds_y(y) and layout.has_numbers:
        left = layout.centre(arm) - layout.half_box
        plot.painter.marker(left, y, "square", 0.9 * layout.radius, theme.arm(arm), theme.ink)


def _draw_untried_label(plot: PlotContext, arm: int) -> None:
    """Write why a column has no estimate, on whichever side of the true mean has more room."""
    painter, axes = plot.painter, plot.axes
    top = axes.top + 2 * plot.em
    bottom = axes.bottom - plot.em
    if plot.snapshot.true_means is not None:
        mean = axes.clamp(plot.mean_y[arm])
        if mean - top > bottom - mean:
            bottom = mean
        else:
            top = mean
    word = "forgotten" if plot.snapshot.state.pulls[arm] else "untried"
    if plot.layout.has_numbers and painter.width(word, _UNTRIED_SIZE) < bottom - top:
        x = plot.layout.centre(arm)
        painter.upright_text(x, (top + bottom) / 2, word, plot.theme.muted, _UNTRIED_SIZE)
