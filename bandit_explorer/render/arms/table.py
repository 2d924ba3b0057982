"""The rows under the plot: each arm's name, estimate and pulls, and the policy's own row."""

import math

import numpy as np

from bandit_explorer.base.typed_numbers import fixed
from bandit_explorer.model.policy_base.explanation import Portrayal
from bandit_explorer.presentation.view.notation import pulls_label
from bandit_explorer.presentation.view.ranges import Span
from bandit_explorer.presentation.view.snapshot import Picture
from bandit_explorer.render.arms.layout import ArmsLayout
from bandit_explorer.render.arms.marks import number_format
from bandit_explorer.render.arms.pose import Pose
from bandit_explorer.render.axes import LABEL_SIZE, ticks
from bandit_explorer.render.painter import Ink
from bandit_explorer.render.theme import BONUS_TINT


def draw_headings(ink: Ink, layout: ArmsLayout, picture: Picture) -> None:
    theme, axes, pulls = ink.theme, layout.axes, pulls_label(picture.options.notation)
    if layout.has_numbers:
        rows = {
            "estimate": layout.estimate_row,
            picture.trace.policy.row_heading: layout.policy_row,
        }
        rows[pulls] = layout.pulls_row
        _names(ink, layout, picture)
    else:
        rows = {"arm": layout.name_row, pulls: layout.policy_row}
        numbers = Span(layout.visible.start + 0.5, layout.visible.stop + 0.5)
        for number, label in ticks(numbers, axes.width / (3 * ink.em), whole=True).items():
            ink.text(layout.centre(number - 1), layout.name_row, label, theme.ink, 0.9, "centre")
    for label, y in rows.items():
        ink.text(axes.left - 0.4 * ink.em, y, label, theme.muted, LABEL_SIZE, "right")


def _names(ink: Ink, layout: ArmsLayout, picture: Picture) -> None:
    scenario, room = picture.scenario, layout.column - 0.3 * ink.em
    labels = [scenario.arm_labels[arm] for arm in layout.visible]
    size = min((ink.fitting(label, room, 1.05, 0.7, bold=True) for label in labels), default=1)
    crowded = any(ink.width(label, size, bold=True) > room + 2 for label in labels)
    for arm, name in zip(layout.visible, labels, strict=True):
        if crowded and not scenario.arms[arm].name:
            name = str(arm + 1)
        x, y = layout.centre(arm), layout.name_row
        ink.text(x, y, name, ink.theme.ink, size, "centre", bold=True, room=room + 2)


def draw_numbers(ink: Ink, layout: ArmsLayout, picture: Picture, pose: Pose) -> None:
    if not layout.has_numbers:
        _pull_bars(ink, layout, picture, pose)
        return
    theme, state, height = ink.theme, picture.state, layout.row_height
    # With a digit to spare, the two rows visibly add up to the index in spite of rounding.
    decimals, size = number_format(ink, layout, picture, 1.0, spare=1)
    estimates, row = state.estimates.tolist(), picture.trace.policy.row(picture.moment)
    if picture.trace.policy.portrayal in (Portrayal.SAMPLE, Portrayal.QUANTILE):
        decimals = min(decimals, picture.decimals)  # nothing adds up here
    texts = [fixed(value, decimals) for value in row] if isinstance(row, np.ndarray) else row
    texts = ["?"] * len(texts) if picture.concealed else texts
    room = layout.column - 0.2 * ink.em
    half = min(0.46 * layout.column, 5 * ink.em)
    longest = ink.width(f"{picture.cursor.round:,}")
    pulls_size = min(size, 2 * half / longest)
    for arm in layout.visible:
        x, colour, top = layout.centre(arm), theme.arm(arm), layout.pulls_row - height / 2
        ink.text(x, layout.estimate_row, fixed(estimates[arm], decimals), theme.ink, size, "centre")
        ink.text(x, layout.policy_row, texts[arm], theme.ink, size, "centre", room=room)
        ink.block(x - half, top, 2 * half, height, theme.tint(colour, 0.1))
        filled = 2 * half * pose.pull_shares[arm]
        ink.block(x - half, top, filled, height, theme.tint(colour, BONUS_TINT))
        ink.text(x, layout.pulls_row, f"{state.pulls[arm]:,}", theme.ink, pulls_size, "centre")


def _pull_bars(ink: Ink, layout: ArmsLayout, picture: Picture, pose: Pose) -> None:
    """Too many arms for numbers: a bar each, and the count of the tallest."""
    axes, theme = layout.axes, ink.theme
    top, base = layout.estimate_row + 0.3 * ink.em, layout.pulls_row + layout.row_height / 2
    ink.rule(axes.left, axes.right, math.floor(base) + 0.5, theme.rule, 1)
    for arm in layout.visible:
        height, x = (base - top) * pose.pull_shares[arm], layout.centre(arm)
        ink.block(x - layout.half_box, base - height, 2 * layout.half_box, height, theme.arm(arm))
    most = int(picture.state.pulls.argmax())
    if most in layout.visible:
        text = f"{picture.state.pulls[most]:,}"
        x = min(layout.centre(most), axes.right - ink.width(text, 0.8) / 2)
        ink.text(x, top - 0.5 * ink.em, text, theme.ink, 0.8, "centre")
