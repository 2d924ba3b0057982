"""What a policy holds about each arm's mean: an interval, a posterior, or only an estimate."""

import math

from bandit_explorer.model.policy_base.explanation import IndexStyle
from bandit_explorer.model.policy_base.posterior import Outline
from bandit_explorer.presentation.mark_meanings import ArmMark
from bandit_explorer.render.arms.plot.densities import cut_to_plot, mirrored
from bandit_explorer.render.arms.plot.plot_context import TINY_RADIUS_PIXELS, PlotContext
from bandit_explorer.render.theme import BONUS_TINT, LOWER_TINT, POSTERIOR_TINT

# These sizes and lengths are in ems.
_END_WEIGHT = 0.1
_SAMPLE_WEIGHT = 0.2
_INDEX_WEIGHT = 0.28
_WIDEST_HALF_STEM = 0.16
_ARROW_RADIUS = 0.36

_STEM_TINT = 0.55
_VISIBLE_DENSITY = 0.02  # A posterior is too thin to see below this share of its peak.


def draw_beliefs(plot: PlotContext) -> None:
    """Draw each arm's interval or posterior, and its index. A lone estimate gets a stem."""
    for arm in plot.layout.visible:
        if plot.pose.has_posterior(arm):
            assert plot.pose.outline is not None
            _draw_posterior(plot, arm, plot.pose.outline)
        elif not math.isnan(plot.upper_y[arm]):
            _draw_interval(plot, arm)
        elif not math.isnan(plot.estimate_y[arm]):
            _draw_stem(plot, arm)

        _draw_cap(plot, ArmMark.INTERVAL, arm, plot.lower_y[arm], _END_WEIGHT)
        if plot.index_style is IndexStyle.SAMPLE:
            _draw_sample(plot, arm)
        elif plot.index_style in (IndexStyle.BONUS, IndexStyle.QUANTILE):
            _draw_cap(plot, ArmMark.INDEX, arm, plot.index_y[arm], _INDEX_WEIGHT)
        else:
            _draw_cap(plot, ArmMark.INTERVAL, arm, plot.upper_y[arm], _END_WEIGHT)


def _draw_interval(plot: PlotContext, arm: int) -> None:
    """Draw the interval as a pale box, and any bonus within it as a stronger one."""
    if not math.isnan(plot.lower_y[arm]):
        _draw_box(plot, ArmMark.INTERVAL, arm, plot.lower_y[arm], LOWER_TINT)
    if plot.index_style is IndexStyle.BONUS and not math.isnan(plot.estimate_y[arm]):
        _draw_box(plot, ArmMark.BONUS, arm, plot.estimate_y[arm], BONUS_TINT)


def _draw_box(plot: PlotContext, kind: ArmMark, arm: int, from_y: float, tint: float) -> None:
    """Fill an arm's box between `from_y` and its interval's upper end."""
    # A typed index can have a negative bonus, which hangs below the estimate.
    top, bottom = sorted((plot.axes.clamp(plot.upper_y[arm]), plot.axes.clamp(from_y)))
    x, half_box = plot.x[arm], plot.layout.half_box
    colour = plot.theme.tint(plot.theme.arm(arm), tint)
    plot.painter.block(x - half_box, top, 2 * half_box, bottom - top, colour)
    plot.note(kind, arm, x, (top + bottom) / 2, half_box, (bottom - top) / 2)


def _draw_posterior(plot: PlotContext, arm: int, outline: Outline) -> None:
    """Draw the density on both sides of the arm's centre, with every arm's peak equally wide."""
    axes = plot.axes
    x, half_box = plot.x[arm], plot.layout.half_box
    y, density = cut_to_plot(axes, axes.y(outline.points[arm]), outline.heights[arm])
    corners = mirrored(x, y, density * half_box)
    plot.painter.area(corners, plot.theme.tint(plot.theme.arm(arm), POSTERIOR_TINT))
    seen = y[density >= _VISIBLE_DENSITY].tolist()
    if seen:
        bottom, top = seen[0], seen[-1]
        plot.note(ArmMark.POSTERIOR, arm, x, (top + bottom) / 2, half_box, (bottom - top) / 2)


def _draw_stem(plot: PlotContext, arm: int) -> None:
    """Draw a thin bar from zero to the estimate."""
    half_width = min(0.3 * plot.layout.half_box, _WIDEST_HALF_STEM * plot.em)
    if half_width < 1:  # Stems of less than two pixels would only blur a plot of many arms.
        return
    axes = plot.axes
    top, bottom = sorted((axes.clamp(axes.y(0.0)), axes.clamp(plot.estimate_y[arm])))
    left = plot.x[arm] - half_width
    colour = plot.theme.tint(plot.theme.arm(arm), _STEM_TINT)
    plot.painter.block(left, top, 2 * half_width, bottom - top, colour)


def _draw_cap(plot: PlotContext, kind: ArmMark, arm: int, y: float, weight_ems: float) -> None:
    """Draw a line across an arm's box at `y`, or an arrow if that lies beyond the plot."""
    if math.isnan(y):
        return
    painter, axes = plot.painter, plot.axes
    x, half_box = plot.x[arm], plot.layout.half_box
    colour = plot.theme.arm(arm)
    if axes.holds_y(y):
        weight = weight_ems * plot.em
        painter.rule(x - half_box, x + half_box, y, colour, weight)
        plot.note(kind, arm, x, y, half_box, weight / 2)
        return
    radius = min(_ARROW_RADIUS * plot.em, 1.1 * half_box)
    if radius <= TINY_RADIUS_PIXELS:
        return
    if y < axes.top:
        arrow, y = "up", axes.top + 1.2 * radius
    else:
        arrow, y = "down", axes.bottom - 1.2 * radius
    painter.marker(x, y, arrow, radius, colour)
    plot.note(ArmMark.ARROW, arm, x, y, radius, radius)


def _draw_sample(plot: PlotContext, arm: int) -> None:
    """Draw a sample from the posterior as a cap with a square at its left end."""
    layout, theme = plot.layout, plot.theme
    y = plot.index_y[arm]
    _draw_cap(plot, ArmMark.INDEX, arm, y, _SAMPLE_WEIGHT)
    if plot.axes.holds_y(y) and layout.has_numbers:
        left = plot.x[arm] - layout.half_box
        radius = 0.9 * layout.radius
        plot.painter.marker(left, y, "square", radius, theme.arm(arm), theme.ink)
        plot.note(ArmMark.INDEX, arm, left, y, radius, radius)
