"""The numbers and words written in the arms' plot, each placed so that it hides nothing."""

import math
from collections.abc import Mapping

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.typed_numbers import as_typed, brief, distinguishing_decimals, to_digits
from bandit_explorer.model.policy_base.explanation import IndexStyle
from bandit_explorer.render.arms.number_format import number_format
from bandit_explorer.render.arms.plot.free_space import Box
from bandit_explorer.render.arms.plot.plot_context import (
    LEAST_COLUMN_FOR_WORDS,
    LINE_HEIGHT,
    PlotContext,
)
from bandit_explorer.render.axes import LABEL_SIZE

# These are directions along the y of pixels, and along their x.
_UP, _DOWN = -1, 1
_LEFT, _RIGHT = -1, 1

# These sizes and lengths are in ems.
_INDEX_SIZE = 1.1
_LEAST_FINE_INDEX_SIZE = 0.75  # An index may shrink to this for digits that tell the leader.
_GAP_ABOVE_CAP = 0.25
_GAP_ABOVE_DOT = 0.55
_TAG_SIZE = 0.9
_SMALL_TAG_SIZE = 0.7  # Tags take a more compact form rather than shrink below this.
_LEAST_TAG_SIZE = 0.65  # A tag that does not fit at this size is left out.
_TAG_GAP = 0.8  # A tag keeps this far from its estimate.
_PICTURE_LABEL_OFFSET = 0.9
_MISS_LABEL_OFFSET = 0.85
_UNTRIED_SIZE = 0.9

_MOST_EXTRA_DECIMALS = 3


def draw_labels(plot: PlotContext) -> None:
    """Write the plot's numbers and words. Those that matter most get their places first."""
    layout, snapshot = plot.layout, plot.snapshot
    if layout.has_numbers:
        # A sample lies inside its posterior, where a number would hide both. The table has it.
        if plot.index_style is not IndexStyle.SAMPLE:
            _draw_index_labels(plot)
        if not layout.has_estimates:
            _draw_picture_labels(plot)
        if not snapshot.concealed:
            _draw_tags(plot, snapshot.trace.policy.tags(snapshot.explainer))
    for arm in layout.visible:
        if snapshot.misses[arm]:
            _draw_miss_label(plot, arm)
        elif arm == plot.hovered and snapshot.true_means is not None:
            _draw_mean_value(plot, arm)
        if layout.has_numbers and _is_untried(plot, arm):
            _draw_untried_label(plot, arm)


def _draw_index_labels(plot: PlotContext) -> None:
    """Write each index by its mark, with enough digits to tell which is highest."""
    indices = plot.snapshot.heights
    decimals, size = _index_format(plot, indices)
    gap = _GAP_ABOVE_CAP if plot.index_style is IndexStyle.BONUS else _GAP_ABOVE_DOT
    lift = (gap + 0.6 * size) * plot.em
    highest = np.fmax.reduce(indices)
    for arm in plot.layout.visible:
        if math.isnan(indices[arm]):
            continue
        text = plot.snapshot.written(indices[arm], decimals)
        leads = bool(indices[arm] == highest)
        x, y = plot.layout.centre(arm), _index_label_y(plot, arm, lift)
        beside = _GAP_ABOVE_DOT * plot.em + plot.painter.width(text, size, bold=leads)
        if _would_name_the_mean(plot, arm, lift) and beside < plot.layout.column / 2:
            x += (_GAP_ABOVE_DOT * plot.em + beside) / 2
            y = plot.estimate_y[arm] + lift / 2
        plot.write(arm, x, y, text, plot.theme.ink, size, bold=leads)


def _would_name_the_mean(plot: PlotContext, arm: int, lift: float) -> bool:
    """Whether a number over an estimate's dot would land on the line of the true mean."""
    mean_above_dot = plot.estimate_y[arm] - plot.mean_y[arm]
    return plot.index_style is IndexStyle.ESTIMATE and 0 < mean_above_dot < 2 * lift


def _index_format(plot: PlotContext, indices: Floats) -> tuple[int, float]:
    """The decimals that tell the highest index from the rest, if they fit, and the type's size."""
    painter = plot.painter
    layout = plot.layout
    snapshot = plot.snapshot
    usual, size = number_format(painter, layout, snapshot, _INDEX_SIZE)
    # Without a table to agree with, a label can do with one digit fewer.
    fewest = usual if layout.has_estimates or snapshot.in_percent else max(usual - 1, 0)
    needed = distinguishing_decimals(indices, fewest, usual + _MOST_EXTRA_DECIMALS)
    room = layout.column - 0.35 * plot.em
    leader = np.nanmax(indices, where=np.isfinite(indices), initial=0)
    for decimals in range(needed, usual, -1):
        text = snapshot.written(leader, decimals)
        smaller = painter.fitting(text, room, size, _LEAST_FINE_INDEX_SIZE, bold=True)
        if painter.width(text, smaller, bold=True) <= room:
            return decimals, smaller
    return min(needed, usual), size


def _index_label_y(plot: PlotContext, arm: int, lift: float) -> float:
    """The best y for an index's label. It is usually `lift` above the mark."""
    y = plot.axes.clamp(plot.index_y[arm])
    # The stem of a negative estimate lies above it, so its label goes below if it can.
    hangs = plot.index_style is IndexStyle.ESTIMATE and plot.pose.indices[arm] < 0
    has_room_below = y + 2 * lift < plot.axes.bottom and y != plot.top_index_y
    y += lift if hangs and has_room_below else -lift
    crosses_top_line = abs(y - plot.top_index_y) < 0.99 * lift
    return plot.top_index_y - lift if crosses_top_line else y


def _draw_tags(plot: PlotContext, tags: Mapping[int, str]) -> None:
    """Write the policy's short remark on each arm, such as "committed" or "H = 0.5"."""
    painter = plot.painter
    room = plot.layout.column - 0.3 * plot.em
    lines_by_arm = _tag_lines(plot, tags, room)
    sizes = (
        painter.fitting(lines[-1], room, _TAG_SIZE, _LEAST_TAG_SIZE)
        for lines in lines_by_arm.values()
    )
    size = min(sizes, default=_TAG_SIZE)
    line_height = LINE_HEIGHT * painter.pixels(size)
    for arm, lines in lines_by_arm.items():
        if arm not in plot.layout.visible:
            continue
        half_height = line_height * len(lines) / 2
        half_width = painter.width(lines[-1], size) / 2
        y = _tag_middle(plot, arm, half_height)
        box = plot.space.place(arm, Box(plot.layout.centre(arm), y, half_width, half_height))
        if box is None:
            continue
        for row, line in enumerate(lines):
            y = box.y - half_height + (row + 0.5) * line_height
            plot.write_in(arm, box._replace(y=y), line, plot.theme.ink, size)


def _tag_lines(plot: PlotContext, tags: Mapping[int, str], room: float) -> dict[int, list[str]]:
    """The lines of each tag that fits. All take one form: "H = 0.5", "H 0.5", or two lines."""
    width = plot.painter.width
    for separator in (" = ", " ", "\n"):
        by_arm = {arm: tag.replace(" = ", separator).split("\n") for arm, tag in tags.items()}
        if all(width(lines[-1], _SMALL_TAG_SIZE) <= room for lines in by_arm.values()):
            break
    return {
        arm: lines for arm, lines in by_arm.items() if width(lines[-1], _LEAST_TAG_SIZE) <= room
    }


def _tag_middle(plot: PlotContext, arm: int, half_height: float) -> float:
    """The best y for a tag, which is past the end of the arm's stem."""
    axes = plot.axes
    distance = half_height + _TAG_GAP * plot.em
    zero = axes.clamp(axes.y(0.0))
    y = zero if math.isnan(plot.estimate_y[arm]) else axes.clamp(plot.estimate_y[arm])
    if y <= zero:
        return y - distance
    has_room_below = y + distance + half_height <= axes.bottom
    return y + distance if has_room_below else zero - distance


def _draw_picture_labels(plot: PlotContext) -> None:
    """With no table, write the numbers that the choice rests on and no index's label gives."""
    snapshot, style = plot.snapshot, plot.index_style
    if style is IndexStyle.SAMPLE and not np.isnan(snapshot.heights).all():
        _draw_values_aside(plot, snapshot.heights, plot.index_y, _LEFT, plot.layout.half_box)
    elif snapshot.concealed or (style is IndexStyle.PLAIN and snapshot.trace.policy.uses_estimates):
        _draw_values_aside(plot, snapshot.state.estimates, plot.estimate_y, _RIGHT, 0.6 * plot.em)


def _draw_values_aside(
    plot: PlotContext, values: Floats, marks_y: list[float], side: int, gap: float
) -> None:
    """Write each arm's value near its mark, `gap` pixels to one `side` of the column's centre."""
    painter = plot.painter
    layout = plot.layout
    snapshot = plot.snapshot
    decimals, size = number_format(painter, layout, snapshot, 1.0)
    if not snapshot.in_percent:
        decimals = distinguishing_decimals(values, max(decimals - 1, 0), decimals)
    for arm in layout.visible:
        if math.isnan(values[arm]):
            continue
        text = snapshot.written(values[arm], decimals)
        half_width = painter.width(text, size) / 2
        x = _within_column(plot, arm, layout.centre(arm) + side * (half_width + gap), half_width)
        mean_is_just_above = 0 < marks_y[arm] - plot.mean_y[arm] < 1.6 * plot.em
        direction = _DOWN if mean_is_just_above else _UP
        y = plot.axes.clamp(marks_y[arm]) + direction * _PICTURE_LABEL_OFFSET * plot.em
        plot.write(arm, x, y, text, plot.theme.ink, size)


def _within_column(plot: PlotContext, arm: int, x: float, half_width: float) -> float:
    """The x nearest to this one at which a word stays in an arm's column."""
    left, right = plot.layout.sides(arm)
    half_width += 0.15 * plot.em
    return max(min(x, right - half_width), left + half_width)


def _draw_miss_label(plot: PlotContext, arm: int) -> None:
    """Say that an arm's interval misses its true mean, and by how much if there is room."""
    layout, em = plot.layout, plot.em
    if layout.column < LEAST_COLUMN_FOR_WORDS * em:  # The red line must then say it alone.
        return
    mean = plot.pose.means[arm]
    # The label goes on the side of the mean that is away from the interval.
    direction = _UP if mean > plot.pose.upper[arm] else _DOWN
    y = plot.axes.clamp(plot.mean_y[arm]) + direction * _MISS_LABEL_OFFSET * em

    state = plot.snapshot.state
    distance = to_digits(max(state.lower[arm] - mean, mean - state.upper[arm]), 2)
    amount = f"{brief(100 * distance)}%" if plot.snapshot.in_percent else brief(distance)
    text = f"miss, by {amount}"
    left, right = layout.sides(arm)
    x = layout.centre(arm)
    if plot.painter.width(text, LABEL_SIZE, bold=True) >= 1.7 * min(x - left, right - x):
        text = "miss" if layout.has_numbers else "!"
    plot.write(arm, x, y, text, plot.theme.alert, LABEL_SIZE, bold=True)


def _draw_mean_value(plot: PlotContext, arm: int) -> None:
    """Write a true mean's value under the handle of its line."""
    snapshot, layout = plot.snapshot, plot.layout
    mean = round(plot.pose.means[arm], snapshot.decimals + 1)
    text = f"{as_typed(100 * mean)}%" if snapshot.in_percent else as_typed(mean)
    half_width = plot.painter.width(text, LABEL_SIZE) / 2
    x = layout.centre(arm) + layout.half_mean - half_width
    x = max(x, layout.sides(arm)[0] + half_width)
    x = min(x, plot.axes.right - half_width)
    y = plot.axes.clamp(plot.mean_y[arm]) + 0.95 * plot.em
    plot.write(arm, x, y, text, plot.theme.ink, LABEL_SIZE)


def _is_untried(plot: PlotContext, arm: int) -> bool:
    """Whether an arm has no estimate, index or posterior to show."""
    has_no_number = math.isnan(plot.estimate_y[arm]) and not math.isfinite(plot.index_y[arm])
    return has_no_number and not plot.pose.has_posterior(arm)


def _draw_untried_label(plot: PlotContext, arm: int) -> None:
    """Write why a column has no estimate. In a narrow column, the word reads upwards."""
    painter, layout = plot.painter, plot.layout
    word = "forgotten" if plot.snapshot.state.pulls[arm] else "untried"
    x, y = layout.centre(arm), plot.axes.top + plot.axes.height / 2
    level = plot.word_box(x, y, word, _UNTRIED_SIZE)
    if level.half_width <= layout.half_mean:
        plot.write(arm, x, y, word, plot.theme.muted, _UNTRIED_SIZE)
    elif box := plot.space.place(arm, Box(x, y, level.half_height, level.half_width)):
        painter.upright_text(box.x, box.y, word, plot.theme.muted, _UNTRIED_SIZE)
