"""The rows under the plot: each arm's name, estimate and pulls, and the policy's own row."""

import math

import numpy as np

from bandit_explorer.base.typed_numbers import fixed
from bandit_explorer.model.policy_base.explanation import IndexStyle
from bandit_explorer.presentation.view.notation import pulls_label
from bandit_explorer.presentation.view.ranges import Span
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.arms.layout import ArmsLayout
from bandit_explorer.render.arms.marks import number_format
from bandit_explorer.render.arms.pose import Pose
from bandit_explorer.render.axes import LABEL_SIZE, ticks
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.theme import BONUS_TINT


def draw_headings(painter: Painter, layout: ArmsLayout, snapshot: Snapshot) -> None:
    theme, axes, pulls = painter.theme, layout.axes, pulls_label(snapshot.view.notation)
    if memory := snapshot.trace.policy.memory:
        pulls = "in window" if memory.window < math.inf else "counted"
    if layout.has_numbers:
        rows = (
            {snapshot.estimate_word: layout.estimate_row, pulls: layout.pulls_row}
            if layout.has_estimates
            else {}
        )
        if layout.has_policy_row:
            rows[snapshot.trace.policy.row_heading] = layout.policy_row
        if not layout.has_buttons:
            _names(painter, layout, snapshot)
    else:
        rows = {"arm": layout.name_row, pulls: layout.policy_row}
        numbers = Span(layout.visible.start + 0.5, layout.visible.stop + 0.5)
        for number, label in ticks(numbers, axes.width / (3 * painter.em), whole=True).items():
            painter.text(
                layout.centre(number - 1), layout.name_row, label, theme.ink, 0.9, "centre"
            )
    for label, y in rows.items():
        painter.text(axes.left - 0.4 * painter.em, y, label, theme.muted, LABEL_SIZE, "right")


def _names(painter: Painter, layout: ArmsLayout, snapshot: Snapshot) -> None:
    scenario, room = snapshot.scenario, layout.column - 0.3 * painter.em
    labels = [scenario.arm_labels[arm] for arm in layout.visible]
    size = min((painter.fitting(label, room, 1.05, 0.7, bold=True) for label in labels), default=1)
    crowded = any(painter.width(label, size, bold=True) > room + 2 for label in labels)
    for arm, name in zip(layout.visible, labels, strict=True):
        if crowded and not scenario.arms[arm].name:
            name = str(arm + 1)
        x, y = layout.centre(arm), layout.name_row
        painter.text(x, y, name, painter.theme.ink, size, "centre", bold=True, room=room + 2)


def draw_numbers(painter: Painter, layout: ArmsLayout, snapshot: Snapshot, pose: Pose) -> None:
    if not layout.has_numbers:
        _pull_bars(painter, layout, snapshot, pose)
        return
    theme, state, height = painter.theme, snapshot.state, layout.row_height
    # With a digit to spare, the two rows visibly add up to the index in spite of rounding.
    decimals, size = number_format(painter, layout, snapshot, 1.0, spare=1)
    estimates, row = state.estimates.tolist(), snapshot.trace.policy.row(snapshot.context)
    if snapshot.trace.index_style in (IndexStyle.SAMPLE, IndexStyle.QUANTILE):
        decimals = min(decimals, snapshot.decimals)  # nothing adds up here
    texts = [fixed(value, decimals) for value in row] if isinstance(row, np.ndarray) else row
    texts = ["?"] * len(texts) if snapshot.concealed else texts
    room = layout.column - 0.2 * painter.em
    half = min(0.46 * layout.column, 5 * painter.em)
    longest, memory = f"{snapshot.cursor.round:,}", snapshot.trace.policy.memory
    is_worded = (
        not layout.has_estimates and painter.width(f"{longest} pulls") < 2 * half - 0.3 * painter.em
    )
    both = f"{longest} of {longest}"
    has_both = memory is not None and painter.width(both, 0.7) < 2 * half
    widest = painter.width(both if has_both else longest)
    pulls_size = min(size if layout.has_estimates else 1, 2 * half / widest)
    for arm in layout.visible:
        x, colour, top = layout.centre(arm), theme.arm(arm), layout.pulls_row - height / 2
        if layout.has_estimates:
            estimate = fixed(estimates[arm], decimals)
            painter.text(x, layout.estimate_row, estimate, theme.ink, size, "centre")
        if layout.has_policy_row:
            y = layout.policy_row
            painter.text(x, y, texts[arm], theme.ink, size, "centre", room=room, least=0.6)
        if not layout.has_buttons:
            painter.block(x - half, top, 2 * half, height, theme.tint(colour, 0.1))
            filled = 2 * half * pose.pull_shares[arm]
            painter.block(x - half, top, filled, height, theme.tint(colour, BONUS_TINT))
        pulls = f"{state.pulls[arm]:,}" + f" pull{'s' * int(state.pulls[arm] != 1)}" * is_worded
        if memory:
            counted = snapshot.counted_pulls[arm]
            pulls = f"{counted:,.{int(memory.discount < 1 and counted < 100)}f}"
            pulls += f" of {state.pulls[arm]:,}" * has_both
        painter.text(x, layout.pulls_row, pulls, theme.ink, pulls_size, "centre")


def _pull_bars(painter: Painter, layout: ArmsLayout, snapshot: Snapshot, pose: Pose) -> None:
    """Draw the pulls of too many arms for numbers: a bar each, and the count of the tallest."""
    axes, theme = layout.axes, painter.theme
    top, base = layout.estimate_row + 0.3 * painter.em, layout.pulls_row + layout.row_height / 2
    painter.rule(axes.left, axes.right, math.floor(base) + 0.5, theme.rule, 1)
    for arm in layout.visible:
        height, x = (base - top) * pose.pull_shares[arm], layout.centre(arm)
        painter.block(
            x - layout.half_box, base - height, 2 * layout.half_box, height, theme.arm(arm)
        )
    most = int(snapshot.counted_pulls.argmax())
    if most in layout.visible:
        text = f"{snapshot.counted_pulls[most]:,.0f}"
        x = min(layout.centre(most), axes.right - painter.width(text, 0.8) / 2)
        painter.text(x, top - 0.5 * painter.em, text, theme.ink, 0.8, "centre")
