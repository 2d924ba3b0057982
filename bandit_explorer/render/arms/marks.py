"""The plot in the arms view: the order of its layers, the estimates and the true means."""

import math

from PySide6.QtCore import QLineF

from bandit_explorer.base.cursor import Phase
from bandit_explorer.base.typed_numbers import as_typed
from bandit_explorer.render.arms.beliefs import draw_beliefs
from bandit_explorer.render.arms.choice import draw_choice
from bandit_explorer.render.arms.labels import draw_labels
from bandit_explorer.render.arms.plot_context import PlotContext
from bandit_explorer.render.axes import LABEL_SIZE

# These lengths are in ems. The key draws the first two as well.
TOP_LINE_WEIGHT = 0.1
TRUE_MEAN_WEIGHT = 0.14
_ESTIMATE_WEIGHT = 0.12
_DOTLESS_ESTIMATE_WEIGHT = 0.4
_FORMER_MEAN_WEIGHT = 0.1
_LEAST_VISIBLE_CHANGE = 0.6
_ARROWHEAD_RADIUS = 0.28
_HANDLE_RADIUS = 0.3
_MEAN_LABEL_INSET = 1.6  # The label of a mean keeps this far from the plot's top and bottom.
_MISS_LABEL_OFFSET = 0.85

TOP_LINE_DASHES = (4, 3)
_FORMER_MEAN_DASHES = (1.5, 1.5)
_TINY_RADIUS_PIXELS = 2  # A marker no larger than this is not worth drawing.


def draw_plot(plot: PlotContext, hovered: int | None) -> None:
    """Draw the marks of every arm in view, back to front. `hovered` is the arm pointed at."""
    layout, snapshot = plot.layout, plot.snapshot
    shows_means = snapshot.true_means is not None
    if hovered is not None and hovered in layout.visible:
        _outline_column(plot, hovered)
    draw_beliefs(plot)
    _draw_top_line(plot)
    if shows_means:
        for arm in layout.visible:
            _draw_former_mean(plot, arm)
            _draw_true_mean(plot, arm)
    for arm in layout.visible:
        _draw_estimate(plot, arm)
    if shows_means:
        for arm in layout.visible:
            if snapshot.misses[arm]:
                _draw_miss_label(plot, arm)
            elif arm == hovered:
                _draw_mean_value(plot, arm)
    if snapshot.cursor.phase >= Phase.CHOOSE:
        draw_choice(plot)
    if layout.has_numbers:
        draw_labels(plot)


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
        plot.painter.line(line, plot.theme.ink, TOP_LINE_WEIGHT * plot.em, TOP_LINE_DASHES)


def _draw_estimate(plot: PlotContext, arm: int) -> None:
    """Draw an estimate as a dot on a line, or as an arrow if it lies beyond the plot."""
    painter = plot.painter
    layout = plot.layout
    axes = plot.axes
    x, y = layout.centre(arm), plot.estimate_y[arm]
    colour = plot.theme.arm(arm)
    radius = 1.15 * layout.radius
    if not axes.holds_y(y):
        # An arm that has an interval already has an arrow, for the interval's end.
        if not math.isnan(y) and math.isnan(plot.upper_y[arm]):
            arrow = "up" if y < axes.top else "down"
            painter.marker(x, axes.clamp(y), arrow, radius, colour, plot.marker_edge)
        return
    left, right = x - layout.half_box, x + layout.half_box
    if layout.radius <= _TINY_RADIUS_PIXELS:
        painter.rule(left, right, y, colour, _DOTLESS_ESTIMATE_WEIGHT * plot.em)
        return
    if plot.pose.outline is None:  # Across a posterior, the line would look like a sample.
        painter.rule(left, right, y, colour, _ESTIMATE_WEIGHT * plot.em)
    painter.marker(x, y, "circle", radius, colour, plot.marker_edge)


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
    left = layout.centre(arm) - layout.half_mean
    right = layout.centre(arm) + layout.half_mean
    painter.line(QLineF(left, former_y, right, former_y), colour, weight, _FORMER_MEAN_DASHES)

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
    x, y = layout.centre(arm), plot.mean_y[arm]
    right = x + layout.half_mean
    colour = plot.theme.alert if plot.snapshot.misses[arm] else plot.theme.ink
    radius = min(_HANDLE_RADIUS * plot.em, 0.1 * layout.column)
    has_marker = radius > _TINY_RADIUS_PIXELS
    if axes.holds_y(y):
        painter.rule(x - layout.half_mean, right, y, colour, TRUE_MEAN_WEIGHT * plot.em)
        if has_marker and painter.parts.medium != "figure":
            painter.marker(right - radius / 2, y, "diamond", radius, colour)
    elif has_marker:
        painter.marker(right, axes.clamp(y), "up" if y < axes.top else "down", radius, colour)


def _mean_label_y(plot: PlotContext, arm: int) -> float:
    inset = _MEAN_LABEL_INSET * plot.em
    return min(max(plot.mean_y[arm], plot.axes.top + inset), plot.axes.bottom - inset)


def _draw_miss_label(plot: PlotContext, arm: int) -> None:
    """Say that an arm's interval misses its true mean, and by how much if there is room."""
    layout, em = plot.layout, plot.em
    mean = plot.pose.means[arm]
    # The label goes on the side of the mean that is away from the interval.
    offset = -_MISS_LABEL_OFFSET if mean > plot.pose.upper[arm] else _MISS_LABEL_OFFSET
    y = _mean_label_y(plot, arm) + offset * em
    hits_index_label = -0.5 * em < plot.index_y[arm] - y < 2 * em
    if hits_index_label:
        y = plot.index_y[arm] - 2 * em

    state = plot.snapshot.state
    distance = max(state.lower[arm] - mean, mean - state.upper[arm])
    text = f"miss, by {distance:.2g}"
    if plot.painter.width(text, LABEL_SIZE, bold=True) >= 0.8 * layout.column:
        text = "miss" if layout.has_numbers else "!"
    x, theme = layout.centre(arm), plot.theme
    plot.painter.text(x, y, text, theme.alert, LABEL_SIZE, "centre", bold=True, backing=theme.paper)


def _draw_mean_value(plot: PlotContext, arm: int) -> None:
    """Write a true mean's value beside its line, or below it in a narrow column."""
    painter, layout = plot.painter, plot.layout
    theme, em = plot.theme, plot.em
    text = as_typed(round(plot.pose.means[arm], plot.snapshot.decimals + 1))
    x, y = layout.centre(arm), _mean_label_y(plot, arm)
    room_beside = layout.column / 2 - layout.half_mean
    if room_beside > 2 * em:
        left = x + layout.half_mean + 0.5 * em
        painter.text(left, y, text, theme.ink, LABEL_SIZE, backing=theme.paper)
    else:
        below = y + 0.95 * em
        painter.text(x, below, text, theme.ink, LABEL_SIZE, "centre", backing=theme.paper)
