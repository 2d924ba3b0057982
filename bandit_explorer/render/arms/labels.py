"""The numbers and words written in the arms' plot, each placed so that it hides no mark."""

import math
from collections.abc import Mapping

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.typed_numbers import distinguishing_decimals, fixed
from bandit_explorer.model.policy_base.explanation import IndexStyle
from bandit_explorer.render.arms.number_format import number_format
from bandit_explorer.render.arms.plot_context import PlotContext
from bandit_explorer.render.theme import BONUS_TINT, LOWER_TINT

# These are directions along the y of pixels, and along their x.
_UP, _DOWN = -1, 1
_LEFT, _RIGHT = -1, 1

# These sizes and lengths are in ems.
_INDEX_SIZE = 1.1
_GAP_ABOVE_CAP = 0.25
_GAP_ABOVE_DOT = 0.55
_TAG_SIZE = 0.9
_SMALL_TAG_SIZE = 0.7  # Tags take a more compact form rather than shrink below this.
_LEAST_TAG_SIZE = 0.65  # A tag that does not fit at this size is left out.
_TAG_GAP = 0.8  # A tag keeps this far from its estimate.
_PICTURE_LABEL_OFFSET = 0.9

_TAG_LINE_HEIGHT = 1.1  # This is a multiple of the tag's size.


def draw_labels(plot: PlotContext) -> None:
    """Write the policy's tags, the indices, and any numbers that stand in for a missing table."""
    if not plot.snapshot.concealed:
        _draw_tags(plot, plot.snapshot.trace.policy.tags(plot.snapshot.context))
    # A sample lies inside its posterior, where a number would hide both. The table has it.
    if plot.index_style is not IndexStyle.SAMPLE:
        _draw_index_labels(plot)
    if not plot.layout.has_estimates:
        _draw_picture_labels(plot)


def _draw_index_labels(plot: PlotContext) -> None:
    """Write each index by its mark, with enough digits to tell which is highest."""
    painter, layout = plot.painter, plot.layout
    indices = plot.snapshot.heights
    usual_decimals, size = number_format(painter, layout, plot.snapshot, _INDEX_SIZE)
    fitting_decimals = number_format(painter, layout, plot.snapshot, size, spare=2).decimals
    # Without a table to agree with, a label can do with one digit fewer.
    fewest = usual_decimals if layout.has_estimates else max(usual_decimals - 1, 0)
    decimals = distinguishing_decimals(indices, fewest, max(fitting_decimals, usual_decimals))

    gap = _GAP_ABOVE_CAP if plot.index_style is IndexStyle.BONUS else _GAP_ABOVE_DOT
    half_height = 0.6 * size
    lift = (gap + half_height) * plot.em
    highest = np.fmax.reduce(indices)
    for arm in layout.visible:
        if math.isnan(indices[arm]):
            continue
        y, backing = _place_index_label(plot, arm, lift)
        text = fixed(indices[arm], decimals)
        leads = bool(indices[arm] == highest)
        x = layout.centre(arm)
        painter.text(x, y, text, plot.theme.ink, size, "centre", bold=leads, backing=backing)


def _place_index_label(plot: PlotContext, arm: int, lift: float) -> tuple[float, str]:
    """The y of an index's label, and the colour behind it. It is usually `lift` above the mark."""
    axes, em = plot.axes, plot.em
    index_y = plot.index_y[arm]
    backing = plot.theme.paper
    if plot.index_style is IndexStyle.ESTIMATE:
        y = _estimate_label_y(plot, arm, lift)
    else:
        y = index_y - lift

    crosses_top_line = abs(y - plot.top_index_y) < 0.99 * lift
    if crosses_top_line:
        y = plot.top_index_y - lift
    has_no_room_above = y < axes.top + 0.3 * em
    if has_no_room_above:
        y = max(index_y, axes.top + 0.45 * em) + lift
        if plot.index_style is IndexStyle.BONUS:  # The label now lies on the arm's box.
            strength = BONUS_TINT if plot.snapshot.state.pulls[arm] else LOWER_TINT
            backing = plot.theme.tint(plot.theme.arm(arm), strength)
    # A label above its mark leaves room for that mark at the bottom of the plot.
    bottom_margin = 1.7 if y < index_y else 0.5
    return min(y, axes.bottom - bottom_margin * em), backing


def _estimate_label_y(plot: PlotContext, arm: int, lift: float) -> float:
    """Where the label of an index that is an estimate hides neither its stem nor the true mean."""
    y, mean_y = plot.index_y[arm], plot.mean_y[arm]
    has_room_below = y + 3 * lift < plot.axes.bottom and y != plot.top_index_y
    # The stem of a negative estimate lies above it, so its label goes below if it can.
    direction = _DOWN if plot.pose.indices[arm] < 0 and has_room_below else _UP
    mean_is_in_the_way = 0 < direction * (mean_y - y) < 1.7 * lift
    if mean_is_in_the_way:
        y = mean_y
    return y + direction * lift


def _draw_tags(plot: PlotContext, tags: Mapping[int, str]) -> None:
    """Write the policy's short remark on each arm, such as "committed" or "H = 0.5"."""
    painter, em = plot.painter, plot.em
    room = plot.layout.column - 0.3 * em
    lines_by_arm = _tag_lines(plot, tags, room)
    sizes = (
        painter.fitting(lines[-1], room, _TAG_SIZE, _LEAST_TAG_SIZE)
        for lines in lines_by_arm.values()
    )
    size = min(sizes, default=_TAG_SIZE)
    for arm, lines in lines_by_arm.items():
        if arm not in plot.layout.visible:
            continue
        half_height = _TAG_LINE_HEIGHT / 2 * size * em * len(lines)
        middle = max(_tag_middle(plot, arm, half_height), plot.axes.top + half_height)
        x = plot.layout.centre(arm)
        for row, line in enumerate(lines):
            y = middle - half_height + (row + 0.5) * _TAG_LINE_HEIGHT * size * em
            painter.text(x, y, line, plot.theme.ink, size, "centre", backing=plot.theme.paper)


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
    """The y of a tag that lies past the end of an arm's stem, and clear of its true mean."""
    axes, em = plot.axes, plot.em
    distance = half_height + _TAG_GAP * em
    y = axes.clamp(plot.estimate_y[arm])
    direction = _DOWN if plot.snapshot.state.estimates[arm] < 0 else _UP
    if direction == _DOWN and y + distance + half_height + 0.5 * em > axes.bottom:
        # There is no room below the stem, so the tag goes above its other end, at zero.
        y = axes.clamp(axes.y(0.0))
        direction = _UP
    y += direction * distance
    mean_y = plot.mean_y[arm]
    hides_mean = abs(y - mean_y) < half_height + 0.3 * em
    if hides_mean:
        return mean_y + direction * (half_height + 0.4 * em)
    return y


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
    painter, layout = plot.painter, plot.layout
    axes, em = plot.axes, plot.em
    decimals, size = number_format(painter, layout, plot.snapshot, 1.0)
    decimals = distinguishing_decimals(values, max(decimals - 1, 0), decimals)
    for arm in layout.visible:
        if math.isnan(values[arm]):
            continue
        text = fixed(values[arm], decimals)
        half_width = painter.width(text, size) / 2
        x = layout.centre(arm) + side * min(half_width + gap, layout.column / 2 - half_width)
        mean_is_just_above = 0 < marks_y[arm] - plot.mean_y[arm] < 1.6 * em
        direction = _DOWN if mean_is_just_above else _UP
        y = marks_y[arm] + direction * _PICTURE_LABEL_OFFSET * em
        y = min(max(y, axes.top + 0.5 * em), axes.bottom - 0.7 * em)
        painter.text(x, y, text, plot.theme.ink, size, "centre", backing=plot.theme.paper)
