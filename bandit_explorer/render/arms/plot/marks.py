"""The plot in the arms view: the order of its layers, the estimates and the true means.

An arm's index is the score by which the policy ranks it. An arm has a miss if its interval excludes
its true mean. The layout `has_numbers` if its columns are wide enough for them, and so for details.
`plot.note` draws nothing: it records where a mark is, for words to avoid and the pointer to find.
"""

import math

from PySide6.QtCore import QLineF

from bandit_explorer.model.policy_base.explanation import IndexStyle
from bandit_explorer.presentation.mark_meanings import ArmMark
from bandit_explorer.render.arms.plot.activity import draw_verdict, draw_winner
from bandit_explorer.render.arms.plot.beliefs import draw_beliefs
from bandit_explorer.render.arms.plot.choice import draw_choice, name_reward
from bandit_explorer.render.arms.plot.free_space import Box
from bandit_explorer.render.arms.plot.labels import draw_labels
from bandit_explorer.render.arms.plot.narrowing import draw_former_intervals
from bandit_explorer.render.arms.plot.overlay_marks import draw_overlay
from bandit_explorer.render.arms.plot.plot_context import (
    TINY_RADIUS_PIXELS,
    PlacedMark,
    PlotContext,
)
from bandit_explorer.render.arms.plot.violins import fill_violins, outline_violins, silhouettes

# These lengths are in ems. The key draws the first two as well.
TOP_LINE_WEIGHT = 0.08
TRUE_MEAN_WEIGHT = 0.14
_DOTLESS_ESTIMATE_WEIGHT = 0.4
_FORMER_MEAN_WEIGHT = 0.1
_LEAST_VISIBLE_CHANGE = 0.6
_ARROWHEAD_RADIUS = 0.28
_HANDLE_RADIUS = 0.3

TOP_LINE_DASHES = (4, 3)
_FORMER_MEAN_DASHES = (1.5, 1.5)


def draw_plot(plot: PlotContext) -> None:
    """Draw the marks of every arm in view, back to front."""
    layout, hovered = plot.layout, plot.hovered
    if hovered is not None and hovered in layout.visible:
        _outline_column(plot, hovered)
    violins = silhouettes(plot)
    fill_violins(plot, violins)
    _draw_top_line(plot)
    draw_beliefs(plot)
    draw_former_intervals(plot)
    outline_violins(plot, violins)
    if plot.snapshot.true_means is not None:
        for arm in layout.visible:
            _draw_former_mean(plot, arm)
            _draw_true_mean(plot, arm)
    for arm in layout.visible:
        _draw_estimate(plot, arm)
    star = draw_choice(plot)  # A star marks the round's reward. This is its box, if it is drawn.
    draw_overlay(plot)
    draw_winner(plot)  # This is the banner at the end of a game or a quiz.
    draw_verdict(plot)  # This is the tick or the cross on the arm that the class guessed.
    draw_labels(plot)
    if star:
        name_reward(plot, star)


def _outline_column(plot: PlotContext, arm: int) -> None:
    """Draw a line, one pixel wide, down each side of an arm's column."""
    axes = plot.axes
    for side in (arm - 0.5, arm + 0.5):
        x = plot.layout.centre(side)
        plot.painter.block(x - 0.5, axes.top, 1, axes.height, plot.theme.rule)


def _draw_top_line(plot: PlotContext) -> None:
    """Draw a dashed line across the plot at the highest index."""
    axes, y = plot.axes, plot.top_index_y
    if axes.holds_y(y):
        line = QLineF(axes.left, y, axes.right, y)
        plot.painter.line(line, plot.theme.muted, TOP_LINE_WEIGHT * plot.em, TOP_LINE_DASHES)
        whole_line = Box(axes.left + axes.width / 2, y, axes.width / 2, 0)
        # The line belongs to the first arm whose index stands at this height.
        plot.marks.append(PlacedMark(ArmMark.HIGHEST, plot.index_y.index(y), whole_line))
        if plot.index_style is IndexStyle.SAMPLE:  # The samples' numbers must keep clear of it.
            for arm in plot.layout.visible:
                plot.space.add_mark(arm, whole_line)


def _draw_estimate(plot: PlotContext, arm: int) -> None:
    """Draw an estimate as a dot, or as an arrow if it lies beyond the plot."""
    painter = plot.painter
    layout = plot.layout
    axes = plot.axes
    x, y = plot.x[arm], plot.estimate_y[arm]
    colour = plot.theme.arm(arm)
    radius = 1.15 * layout.radius
    if not axes.holds_y(y):
        # An arm that has an interval already has an arrow, for the interval's end.
        if not math.isnan(y) and math.isnan(plot.upper_y[arm]):
            arrow = "up" if y < axes.top else "down"
            painter.marker(x, axes.clamp(y), arrow, radius, colour, plot.marker_edge)
            plot.note(ArmMark.ESTIMATE, arm, x, axes.clamp(y), radius, radius)
        return
    if layout.radius <= TINY_RADIUS_PIXELS:
        left, right = x - layout.half_box, x + layout.half_box
        painter.rule(left, right, y, colour, _DOTLESS_ESTIMATE_WEIGHT * plot.em)
    else:
        painter.marker(x, y, "circle", radius, colour, plot.marker_edge)
    plot.note(ArmMark.ESTIMATE, arm, x, y, radius, radius)


def _draw_former_mean(plot: PlotContext, arm: int) -> None:
    """Draw a faint line where a mean was until its latest change, and an arrow to where it is."""
    layout, snapshot = plot.layout, plot.snapshot
    changed_in = snapshot.scenario.arms[arm].change_at(snapshot.cursor.round).round
    if changed_in <= 1 or not layout.has_numbers:
        return
    painter, em = plot.painter, plot.em
    former_y = plot.axes.y(float(snapshot.trace.means(changed_in - 1)[arm]))
    mean_y = plot.mean_y[arm]
    if not plot.axes.holds_y(former_y) or abs(former_y - mean_y) < _LEAST_VISIBLE_CHANGE * em:
        return
    colour = plot.theme.muted
    weight = _FORMER_MEAN_WEIGHT * em
    left = plot.x[arm] - layout.half_mean
    right = plot.x[arm] + layout.half_mean
    painter.line(QLineF(left, former_y, right, former_y), colour, weight, _FORMER_MEAN_DASHES)
    plot.note(ArmMark.FORMER_MEAN, arm, plot.x[arm], former_y, layout.half_mean, weight)

    arrow_x = left + 0.25 * em
    # The arrow stops half an em short of the present mean.
    tip_y = plot.axes.clamp(mean_y + math.copysign(0.5 * em, former_y - mean_y))
    painter.line(QLineF(arrow_x, former_y, arrow_x, tip_y), colour, weight)
    head = "down" if tip_y > former_y else "up"
    painter.marker(arrow_x, tip_y, head, _ARROWHEAD_RADIUS * em, colour)


def _draw_true_mean(plot: PlotContext, arm: int) -> None:
    """Draw a true mean as a line with a handle to drag, or as an arrow if it lies beyond."""
    painter = plot.painter
    layout = plot.layout
    axes = plot.axes
    x, y = plot.x[arm], plot.mean_y[arm]
    right = x + layout.half_mean
    colour = plot.theme.alert if plot.snapshot.misses[arm] else plot.theme.ink
    radius = min(_HANDLE_RADIUS * plot.em, 0.1 * layout.column)
    has_marker = radius > TINY_RADIUS_PIXELS
    if axes.holds_y(y):
        weight = TRUE_MEAN_WEIGHT * plot.em
        painter.rule(x - layout.half_mean, right, y, colour, weight)
        plot.note(ArmMark.TRUE_MEAN, arm, x, y, layout.half_mean, weight)
        if has_marker and painter.parts.medium != "figure":
            painter.marker(right - radius / 2, y, "diamond", radius, colour)
    elif has_marker:
        painter.marker(right, axes.clamp(y), "up" if y < axes.top else "down", radius, colour)
        plot.note(ArmMark.TRUE_MEAN, arm, right, axes.clamp(y), radius, radius)
