"""The names of the arms' marks: beside the last arm or, short of room, in a key at the foot."""

import numpy as np
from PySide6.QtCore import QLineF

from bandit_explorer.model.policy_base.explanation import IndexStyle
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.arms.layout import ArmsLayout
from bandit_explorer.render.arms.marks import TOP_LINE_DASHES, TOP_LINE_WEIGHT, TRUE_MEAN_WEIGHT
from bandit_explorer.render.arms.pose import Pose
from bandit_explorer.render.axes import LABEL_SIZE
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.spacing import spread_out
from bandit_explorer.render.theme import BONUS_TINT, LOWER_TINT, POSTERIOR_TINT

# The first word of each label picks the sign that is drawn before it.
_KEY_LABELS = {
    IndexStyle.BONUS: ["estimate (exploit)", "bonus (explore)", "interval", "top index"],
    IndexStyle.SAMPLE: ["estimate", "posterior", "sample", "top sample"],
    IndexStyle.QUANTILE: ["estimate", "posterior", "quantile", "top quantile"],
    IndexStyle.ESTIMATE: ["estimate", "top estimate"],
    IndexStyle.PLAIN: ["estimate"],
}
_INDEX_NAMES = {
    IndexStyle.BONUS: "index",
    IndexStyle.SAMPLE: "sample",
    IndexStyle.QUANTILE: "quantile",
}

# These sizes and lengths are in ems.
_NAME_GAP = 0.6
_NAME_LINE_HEIGHT = 1.05
_LEAST_NAMED_BONUS = 2.4
_KEY_SIZES = (LABEL_SIZE, 0.8, 0.75, 0.7, 0.62, 0.55)
_LEAST_SIZE_WITH_BRACKETS = 0.75
_SIGN_WIDTH = 1.4  # This includes the gap before the sign's label.
_ENTRY_GAP = 0.7
_SIGN_AND_GAP = 2.1  # This is the sum of those two.

_POSTERIOR_NAME_QUANTILE = 0.15  # A posterior is named low down, away from its estimate.


def name_marks(painter: Painter, layout: ArmsLayout, snapshot: Snapshot, pose: Pose) -> None:
    """Write the name of each of the last arm's marks beside it."""
    if not layout.visible:
        return
    theme, em = painter.theme, painter.em
    arm = layout.visible[-1]
    y_of_name = _heights_of_marks(layout, snapshot, pose, arm, em)
    line_height = _NAME_LINE_HEIGHT * em
    line_heights = [line_height] * len(y_of_name)
    tops = spread_out(list(y_of_name.values()), line_heights, layout.axes.top, layout.axes.bottom)
    x = layout.centre(arm) + layout.half_mean + _NAME_GAP * em
    for name, top in zip(y_of_name, tops, strict=True):
        painter.text(x, top + line_height / 2, name, theme.muted, LABEL_SIZE, backing=theme.paper)


def _heights_of_marks(
    layout: ArmsLayout, snapshot: Snapshot, pose: Pose, arm: int, em: float
) -> dict[str, float]:
    """The y of each mark that an arm has, by the mark's name."""
    y_of_name = {}

    def add(name: str, value: float) -> None:
        if not np.isnan(value):
            y_of_name[name] = layout.axes.clamp(layout.axes.y(float(value)))

    index_style = snapshot.trace.index_style
    if index_style in _INDEX_NAMES:
        add(_INDEX_NAMES[index_style], pose.indices[arm])
    add(snapshot.estimate_word, pose.estimates[arm])
    add("true mean", pose.means[arm])
    if "index" in y_of_name and "estimate" in y_of_name:
        bonus_height = y_of_name["estimate"] - y_of_name["index"]
        if bonus_height > _LEAST_NAMED_BONUS * em:
            y_of_name["bonus"] = y_of_name["index"] + bonus_height / 2
    if pose.outline is None:
        add("interval", pose.lower[arm])
    elif np.isfinite(pose.outline.points[arm]).all():
        add("posterior", float(np.quantile(pose.outline.points[arm], _POSTERIOR_NAME_QUANTILE)))
    return y_of_name


def draw_key(painter: Painter, layout: ArmsLayout, snapshot: Snapshot) -> None:
    """Draw a sign and a label for each kind of mark, in one row, as large as fits."""
    labels = _key_labels(snapshot)
    for size in _KEY_SIZES:
        em = painter.em * size / LABEL_SIZE  # The signs and the gaps shrink with the text.
        if size < _LEAST_SIZE_WITH_BRACKETS:
            labels = [label.partition(" (")[0] for label in labels]
        width = sum(painter.width(label, size) + _SIGN_AND_GAP * em for label in labels)
        if width - _ENTRY_GAP * em <= layout.right - layout.left:
            break
    x, y = layout.left, layout.key_y
    for label in labels:
        _draw_sign(painter, label.split()[0], snapshot.trace.index_style, x, y, em)
        label_width = painter.text(x + _SIGN_WIDTH * em, y, label, painter.theme.muted, size)
        x += _SIGN_AND_GAP * em + label_width


def _key_labels(snapshot: Snapshot) -> list[str]:
    index_style = snapshot.trace.index_style
    labels = [
        label.replace("estimate", snapshot.estimate_word) for label in _KEY_LABELS[index_style]
    ]
    if index_style is IndexStyle.BONUS and not snapshot.trace.policy.has_lower_end:
        labels.remove("interval")
    if index_style is IndexStyle.PLAIN and not np.isnan(snapshot.state.upper).all():
        labels.append("interval")
    labels.append("reward")
    if not snapshot.view.means_hidden:
        labels.append("true mean")
    return labels


def _draw_sign(
    painter: Painter, word: str, index_style: IndexStyle, x: float, y: float, em: float
) -> None:
    """Draw a small grey copy of the mark that `word` names, from `x` and about one `em` wide."""
    theme = painter.theme
    grey = theme.muted
    middle = x + 0.55 * em
    right = x + 1.1 * em
    match word:
        case "estimate" if index_style in (IndexStyle.SAMPLE, IndexStyle.QUANTILE):
            painter.marker(middle, y, "circle", 0.34 * em, grey)
        case "estimate" | "average":  # This is a dot on a stem.
            painter.block(middle - 0.12 * em, y, 0.24 * em, 0.6 * em, grey)
            painter.marker(middle, y - 0.18 * em, "circle", 0.34 * em, grey)
        case "bonus":  # This is a box with a cap.
            left, side = x + 0.1 * em, 0.9 * em
            painter.block(left, y - side / 2, side, side, theme.tint(grey, BONUS_TINT))
            painter.rule(left, x + em, y - side / 2, grey, 0.18 * em)
        case "interval":
            _draw_interval_sign(painter, x, y, em, has_bonus=index_style is IndexStyle.BONUS)
        case "posterior":  # This is a bell curve and its mirror image.
            deviations = np.linspace(-2.4, 2.4, 15)
            density = np.exp(-(deviations**2) / 2)
            right_side = np.column_stack([0.5 * density, 0.27 * deviations]) * em
            corners = np.vstack([right_side, -right_side]) + np.array([middle, y])
            painter.area(corners, theme.tint(grey, 1.4 * POSTERIOR_TINT))
        case "sample":
            painter.rule(x + 0.2 * em, right, y, grey, 0.18 * em)
            painter.marker(x + 0.25 * em, y, "square", 0.3 * em, grey)
        case "quantile":
            painter.rule(x, right, y, grey, 0.26 * em)
        case "top":
            painter.line(QLineF(x, y, right, y), theme.ink, TOP_LINE_WEIGHT * em, TOP_LINE_DASHES)
        case "reward":
            painter.marker(middle, y, "star", 0.42 * em, grey)
        case _:  # This is the true mean, which on screen has a handle.
            painter.rule(x, x + em, y, theme.ink, TRUE_MEAN_WEIGHT * em)
            if painter.parts.medium != "figure":
                painter.marker(x + 0.85 * em, y, "diamond", 0.26 * em, theme.ink)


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
