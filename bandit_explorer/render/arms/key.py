"""The names of the arms' marks: beside the last arm or, short of room, in a key at the foot."""

import numpy as np
from PySide6.QtCore import QLineF

from bandit_explorer.model.policy_base.explanation import IndexStyle
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.arms.layout import ArmsLayout
from bandit_explorer.render.arms.pose import Pose
from bandit_explorer.render.painter import Painter, spread_out
from bandit_explorer.render.theme import BONUS_TINT, LOWER_TINT, POSTERIOR_TINT

_LABELS = {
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


def name_marks(painter: Painter, layout: ArmsLayout, snapshot: Snapshot, pose: Pose) -> None:
    """Write the name of each of the last arm's marks beside it."""
    if not layout.visible:
        return
    arm, axes, em = layout.visible[-1], layout.axes, painter.em
    style, index, estimate = (
        snapshot.trace.index_style,
        pose.indices[arm],
        pose.estimates[arm],
    )
    values = {
        _INDEX_NAMES.get(style, ""): index,
        snapshot.estimate_word: estimate,
        "true mean": pose.means[arm],
    }
    heights = {
        name: axes.clamp(axes.y(float(value)))
        for name, value in values.items()
        if name and not np.isnan(value)
    }
    bonus = heights.get("estimate", -np.inf) - heights.get("index", np.inf)
    if bonus > 2.4 * em:
        heights["bonus"] = heights["index"] + bonus / 2
    if not np.isnan(pose.lower[arm]) and pose.outline is None:
        heights["interval"] = axes.clamp(axes.y(float(pose.lower[arm])))
    if pose.outline is not None and np.isfinite(points := pose.outline[0][arm]).all():
        heights["posterior"] = axes.clamp(axes.y(float(np.quantile(points, 0.15))))
    line, x = 1.05 * em, layout.centre(arm) + layout.half_mean + 0.6 * em
    tops = spread_out([*heights.values()], [line] * len(heights), axes.top, axes.bottom)
    for name, top in zip(heights, tops, strict=True):
        painter.text(
            x, top + line / 2, name, painter.theme.muted, 0.85, backing=painter.theme.paper
        )


def draw_key(painter: Painter, layout: ArmsLayout, snapshot: Snapshot) -> None:
    index_style, room = snapshot.trace.index_style, layout.right - layout.left
    labels = [label.replace("estimate", snapshot.estimate_word) for label in _LABELS[index_style]]
    if index_style is IndexStyle.BONUS and not snapshot.trace.policy.has_lower_end:
        labels.remove("interval")
    if index_style is IndexStyle.PLAIN and not np.isnan(snapshot.state.upper).all():
        labels.append("interval")
    labels += ["reward"] if snapshot.view.means_hidden else ["reward", "true mean"]
    for size in (0.85, 0.8, 0.75, 0.7, 0.62, 0.55):
        em = painter.em * size / 0.85
        if size < 0.75:
            labels = [label.partition(" (")[0] for label in labels]
        if sum(painter.width(label, size) + 2.1 * em for label in labels) - 0.7 * em <= room:
            break
    x = layout.left
    for label in labels:
        _draw_sign(painter, label.split()[0], index_style, x, layout.key, em)
        x += 2.1 * em + painter.text(x + 1.4 * em, layout.key, label, painter.theme.muted, size)


def _draw_sign(
    painter: Painter, word: str, index_style: IndexStyle, x: float, y: float, em: float
) -> None:
    theme, grey, middle = painter.theme, painter.theme.muted, x + 0.55 * em
    match word:
        case "estimate" if index_style in (IndexStyle.SAMPLE, IndexStyle.QUANTILE):
            painter.marker(middle, y, "circle", 0.34 * em, grey)
        case "estimate" | "average":
            painter.block(middle - 0.12 * em, y, 0.24 * em, 0.6 * em, grey)
            painter.marker(middle, y - 0.18 * em, "circle", 0.34 * em, grey)
        case "bonus":
            painter.block(
                x + 0.1 * em, y - 0.45 * em, 0.9 * em, 0.9 * em, theme.tint(grey, BONUS_TINT)
            )
            painter.rule(x + 0.1 * em, x + em, y - 0.45 * em, grey, 0.18 * em)
        case "interval":
            upper = BONUS_TINT if index_style is IndexStyle.BONUS else LOWER_TINT
            for side, tint in ((-1, upper), (1, LOWER_TINT)):
                top = y + min(side, 0) * 0.55 * em
                painter.block(x + 0.25 * em, top, 0.6 * em, 0.55 * em, theme.tint(grey, tint))
                painter.rule(x + 0.25 * em, x + 0.85 * em, y + side * 0.55 * em, grey, 0.1 * em)
        case "posterior":
            along = np.linspace(-2.4, 2.4, 15)
            half = np.column_stack([0.5 * np.exp(-(along**2) / 2), 0.27 * along]) * em
            shape = np.vstack([half, -half]) + np.array([middle, y])
            painter.area(shape, theme.tint(grey, 1.4 * POSTERIOR_TINT))
        case "sample":
            painter.rule(x + 0.2 * em, x + 1.1 * em, y, grey, 0.18 * em)
            painter.marker(x + 0.25 * em, y, "square", 0.3 * em, grey)
        case "quantile":
            painter.rule(x, x + 1.1 * em, y, grey, 0.26 * em)
        case "top":
            painter.line(QLineF(x, y, x + 1.1 * em, y), theme.ink, 0.1 * em, (4, 3))
        case "reward":
            painter.marker(middle, y, "star", 0.42 * em, grey)
        case _:
            painter.rule(x, x + em, y, theme.ink, 0.14 * em)
            if painter.parts.medium != "figure":
                painter.marker(x + 0.85 * em, y, "diamond", 0.26 * em, theme.ink)
