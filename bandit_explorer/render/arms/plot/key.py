"""The names of the arms' marks: beside the last arm or, short of room, in a key at the foot."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF

from bandit_explorer.base.arrays import Floats
from bandit_explorer.model.policy_base.explanation import IndexStyle
from bandit_explorer.presentation.mark_meanings import SCORE_NAMES, ArmMark
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.arms.layout import ArmsLayout
from bandit_explorer.render.arms.plot.marks import (
    TOP_LINE_DASHES,
    TOP_LINE_WEIGHT,
    TRUE_MEAN_WEIGHT,
)
from bandit_explorer.render.arms.plot.plot_context import PlotContext
from bandit_explorer.render.arms.plot.violins import VIOLIN_TINT, outline
from bandit_explorer.render.axes import LABEL_SIZE
from bandit_explorer.render.key_row import KEY_SIZE, KeyEntry, KeyRow, KeySpacing
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.spacing import spread_out
from bandit_explorer.render.theme import BONUS_TINT, LOWER_TINT, POSTERIOR_TINT

# Each label picks the sign that is drawn before it.
_KEY_LABELS = {
    IndexStyle.BONUS: ["estimate", "bonus", "index", "interval"],
    IndexStyle.SAMPLE: ["estimate", "posterior", "sample", "highest"],
    IndexStyle.QUANTILE: ["estimate", "posterior", "quantile", "highest"],
    IndexStyle.ESTIMATE: ["estimate", "highest"],
    IndexStyle.PLAIN: ["estimate"],
}
_VIOLIN_LABEL = "all rewards"
_INDEX_STYLES = (IndexStyle.BONUS, IndexStyle.SAMPLE, IndexStyle.QUANTILE)

# These sizes and lengths are in ems.
_MARKER_RADIUS = 0.3
_MARKER_INDENT = 0.85
_NAME_LINE_HEIGHT = 1.05
_LEAST_NAMED_BONUS = 2.4
_KEY_SIZES = (KEY_SIZE, 0.8, 0.75, 0.7, 0.62, 0.55)
_SPACING = KeySpacing(sign_width=1.1, sign_gap=0.3, entry_gap=0.7)

_POSTERIOR_NAME_QUANTILE = 0.15  # A posterior is named low down, away from its estimate.


class _Name(NamedTuple):
    """A mark's name beside the plot. It may follow a small copy of the mark."""

    text: str
    y: float
    marker: str = ""


def name_marks(plot: PlotContext) -> None:
    """Write the name of each of the last arm's marks beside it, and of any arrow or dashed line."""
    painter = plot.painter
    layout = plot.layout
    axes = plot.axes
    if not layout.visible:
        return
    theme, em = plot.theme, plot.em
    names = _names_beside(plot, layout.visible[-1])
    line_height = _NAME_LINE_HEIGHT * em
    middles = [name.y for name in names]
    tops = spread_out(middles, [line_height] * len(names), axes.top, axes.bottom)
    for name, top in zip(names, tops, strict=True):
        x, y = layout.names_x, top + line_height / 2
        if name.marker:
            painter.marker(
                x + _MARKER_RADIUS * em, y, name.marker, _MARKER_RADIUS * em, theme.muted
            )
            x += _MARKER_INDENT * em
        painter.text(x, y, name.text, theme.muted, LABEL_SIZE, backing=theme.paper)


def _names_beside(plot: PlotContext, arm: int) -> list[_Name]:
    """The names for the marks that an arm has, and for those that the arms share."""
    axes, pose = plot.axes, plot.pose
    y_of_name = {}
    if plot.index_style in _INDEX_STYLES:
        y_of_name[SCORE_NAMES[plot.index_style]] = plot.index_y[arm]
    y_of_name[plot.snapshot.estimate_word] = plot.estimate_y[arm]
    y_of_name["true mean"] = plot.mean_y[arm]
    if plot.index_style is IndexStyle.BONUS:
        index_y, estimate_y = axes.clamp(plot.index_y[arm]), axes.clamp(plot.estimate_y[arm])
        if estimate_y - index_y > _LEAST_NAMED_BONUS * plot.em:
            y_of_name["bonus"] = (index_y + estimate_y) / 2
    if pose.outline is None and axes.holds_y(plot.lower_y[arm]):
        y_of_name["interval"] = plot.lower_y[arm]
    elif pose.outline is not None and pose.has_posterior(arm):
        low_in_it = float(np.quantile(pose.outline.points[arm], _POSTERIOR_NAME_QUANTILE))
        y_of_name["posterior"] = axes.y(low_in_it)
    # If the arm's own index is at the dashed line, one name serves both.
    is_at_line = abs(plot.index_y[arm] - plot.top_index_y) < _NAME_LINE_HEIGHT * plot.em
    if axes.holds_y(plot.top_index_y) and not is_at_line:
        y_of_name["highest"] = plot.top_index_y

    names = [_Name(text, axes.clamp(y)) for text, y in y_of_name.items() if not math.isnan(y)]
    violins = [mark.box for mark in plot.marks if mark.kind is ArmMark.VIOLIN and mark.arm == arm]
    if violins:  # The name stands low down on the lowest part, away from the true mean.
        names.append(_Name(_VIOLIN_LABEL, violins[0].y + violins[0].half_height / 2))
    if plot.unnamed_star:
        names.append(_Name("reward", plot.unnamed_star.y, "star"))
    arrows_y = [mark.box.y for mark in plot.marks if mark.kind is ArmMark.ARROW]
    if any(y > axes.bottom for y in plot.lower_y):
        if "interval" not in y_of_name:
            names.append(_Name("interval", axes.bottom))
        names.append(_Name("off axis", axes.bottom, "down"))
    elif any(y < axes.top + axes.height / 2 for y in arrows_y):
        names.append(_Name("off axis", axes.top, "up"))
    return names


def draw_key(painter: Painter, layout: ArmsLayout, snapshot: Snapshot) -> None:
    """Draw a sign and a label for each kind of mark, in one row, as large as fits."""
    style = snapshot.trace.index_style
    entries = [KeyEntry(label, partial(draw_sign, label, style)) for label in key_labels(snapshot)]
    for size in _KEY_SIZES:
        row = KeyRow(entries, _SPACING, size)
        if row.width(painter) <= layout.right - layout.left:
            break
    row.draw(painter, layout.left, layout.key_y)


def key_labels(snapshot: Snapshot) -> list[str]:
    """The names of the kinds of mark that the snapshot's arms can have."""
    index_style = snapshot.trace.index_style
    labels = [
        label.replace("estimate", snapshot.estimate_word) for label in _KEY_LABELS[index_style]
    ]
    if index_style is IndexStyle.BONUS and not snapshot.trace.policy.has_lower_end:
        labels.remove("interval")
    if index_style is IndexStyle.PLAIN and not np.isnan(snapshot.state.upper).all():
        labels.append("interval")
    if "interval" in labels:
        labels.append("off axis")
    labels.append("reward")
    if not snapshot.view.means_hidden:
        labels.append("true mean")
    if snapshot.view.shows_violins:
        labels.append(_VIOLIN_LABEL)
    return labels


def draw_sign(
    word: str, index_style: IndexStyle, painter: Painter, x: float, y: float, em: float
) -> None:
    """Draw a small grey copy of the mark that `word` names, from `x` and about one `em` wide."""
    theme = painter.theme
    grey = theme.muted
    middle = x + 0.55 * em
    right = x + _SPACING.sign_width * em
    match word:
        case "estimate" | "average":
            painter.marker(middle, y, "circle", 0.34 * em, grey)
        case "bonus":
            left, side = x + 0.1 * em, 0.9 * em
            painter.block(left, y - side / 2, side, side, theme.tint(grey, BONUS_TINT))
        case "interval":
            _draw_interval_sign(painter, x, y, em, has_bonus=index_style is IndexStyle.BONUS)
        case "posterior":
            painter.area(_bell(middle, y, em), theme.tint(grey, 1.4 * POSTERIOR_TINT))
        case "all rewards":
            corners = _bell(middle, y, em)
            painter.area(corners, theme.tint(grey, VIOLIN_TINT))
            outline(painter, corners)
        case "sample":
            painter.rule(x + 0.2 * em, right, y, grey, 0.18 * em)
            painter.marker(x + 0.25 * em, y, "square", 0.3 * em, grey)
        case "quantile" | "index":
            painter.rule(x, right, y, grey, 0.26 * em)
        case "off axis":
            painter.marker(middle, y, "down", _MARKER_RADIUS * em, grey)
        case "highest":
            painter.line(QLineF(x, y, right, y), grey, TOP_LINE_WEIGHT * em, TOP_LINE_DASHES)
        case "reward":
            painter.marker(middle, y, "star", 0.42 * em, grey)
        case _:  # This is the true mean, which on screen has a handle.
            painter.rule(x, x + em, y, theme.ink, TRUE_MEAN_WEIGHT * em)
            if painter.parts.medium != "figure":
                painter.marker(x + 0.85 * em, y, "diamond", 0.26 * em, theme.ink)


def _bell(x: float, y: float, em: float) -> Floats:
    """The corners of a small bell curve and its mirror image, around a point."""
    deviations = np.linspace(-2.4, 2.4, 15)
    density = np.exp(-(deviations**2) / 2)
    right_side = np.column_stack([0.5 * density, 0.27 * deviations]) * em
    return np.asarray(np.vstack([right_side, -right_side]) + np.array([x, y]))


def _draw_interval_sign(
    painter: Painter, x: float, y: float, em: float, *, has_bonus: bool
) -> None:
    """Draw a box in two halves, with a cap at each end."""
    theme = painter.theme
    grey = theme.muted
    left, right = x + 0.25 * em, x + 0.85 * em
    width, half_height = 0.6 * em, 0.55 * em
    cap_weight = 0.1 * em
    upper_tint = BONUS_TINT if has_bonus else LOWER_TINT
    painter.block(left, y - half_height, width, half_height, theme.tint(grey, upper_tint))
    painter.rule(left, right, y - half_height, grey, cap_weight)
    painter.block(left, y, width, half_height, theme.tint(grey, LOWER_TINT))
    painter.rule(left, right, y + half_height, grey, cap_weight)
