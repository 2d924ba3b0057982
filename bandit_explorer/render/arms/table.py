"""The rows under the plot: each arm's name, estimate and pulls, and the policy's own row."""

import math
from collections.abc import Sequence

import numpy as np

from bandit_explorer.model.policy_base.explanation import IndexStyle
from bandit_explorer.presentation.view.axes.ranges import Span
from bandit_explorer.presentation.view.notation import pulls_label
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.arms.layout import ArmsLayout
from bandit_explorer.render.arms.number_format import number_format
from bandit_explorer.render.arms.pose import Pose
from bandit_explorer.render.axes import LABEL_GAP, LABEL_SIZE, ticks
from bandit_explorer.render.painter import ROOM_SLACK, Painter
from bandit_explorer.render.theme import BONUS_TINT

# These sizes and lengths are in ems.
_NAME_SIZE = 1.05
_LEAST_NAME_SIZE = 0.7
_NAME_GAP = 0.3
_LEAST_POLICY_ROW_SIZE = 0.6
_LEAST_PULLS_SIZE = 0.7  # A count such as "5 of 20" is cut to "5" rather than shrink below this.
_WIDEST_HALF_METER = 5
_ARM_NUMBER_SIZE = 0.9
_ARM_NUMBER_SPACING = 3
_TALLEST_COUNT_SIZE = 0.8

_EMPTY_METER_TINT = 0.1
_LEAST_WHOLE_COUNT = 100  # A discounted count of pulls that is below this has a decimal.


def draw_headings(painter: Painter, layout: ArmsLayout, snapshot: Snapshot) -> None:
    """Draw what stays the same all run long: the arms' names and the rows' headings."""
    y_of_heading = {}
    if layout.has_numbers:
        if layout.has_estimates:
            y_of_heading[snapshot.estimate_word] = layout.estimates_y
            y_of_heading[_pulls_heading(snapshot)] = layout.pulls_y
        if layout.has_policy_row:
            y_of_heading[snapshot.trace.policy.row_heading] = layout.policy_row_y
        if not layout.has_buttons:  # A button carries its arm's name.
            _draw_names(painter, layout, snapshot)
    else:
        y_of_heading["arm"] = layout.names_y
        y_of_heading[_pulls_heading(snapshot)] = layout.policy_row_y
        if _short_names_fit(painter, layout, snapshot):
            _draw_names(painter, layout, snapshot)
        else:
            _draw_arm_numbers(painter, layout)
    for heading, y in y_of_heading.items():
        _draw_row_heading(painter, layout, heading, y)


def _draw_row_heading(painter: Painter, layout: ArmsLayout, heading: str, y: float) -> None:
    right = layout.axes.left - LABEL_GAP * painter.em
    muted = painter.theme.muted
    painter.text(right, y, heading, muted, LABEL_SIZE, "right", room=right, least=_LEAST_NAME_SIZE)


def _pulls_heading(snapshot: Snapshot) -> str:
    memory = snapshot.trace.policy.memory
    if memory is None:
        return pulls_label(snapshot.view.notation)
    return "in window" if memory.window < math.inf else "counted"


def _short_names_fit(painter: Painter, layout: ArmsLayout, snapshot: Snapshot) -> bool:
    """Whether each arm has a name, such as a letter, that fits a column too narrow for numbers."""
    room = layout.column - _NAME_GAP * painter.em
    names = (snapshot.scenario.arms[arm].one_line_name for arm in layout.visible)
    return all(name and painter.width(name, _LEAST_NAME_SIZE, bold=True) <= room for name in names)


def _draw_names(painter: Painter, layout: ArmsLayout, snapshot: Snapshot) -> None:
    """Write the arms' names in one size. If they are crowded, "Arm 3" becomes "3"."""
    scenario = snapshot.scenario
    room = layout.column - _NAME_GAP * painter.em
    names = [scenario.arm_labels[arm] for arm in layout.visible]
    sizes = (painter.fitting(name, room, _NAME_SIZE, _LEAST_NAME_SIZE, bold=True) for name in names)
    size = min(sizes, default=_NAME_SIZE)
    room += ROOM_SLACK
    are_crowded = any(painter.width(name, size, bold=True) > room for name in names)
    for arm, name in zip(layout.visible, names, strict=True):
        text = str(arm + 1) if are_crowded and not scenario.arms[arm].name else name
        x, y = layout.centre(arm), layout.names_y
        painter.text(x, y, text, painter.theme.ink, size, "centre", bold=True, room=room)


def _draw_arm_numbers(painter: Painter, layout: ArmsLayout) -> None:
    """Number some of the arms, from 1, like the ticks of an axis."""
    span = Span(layout.visible.start + 0.5, layout.visible.stop + 0.5)
    most = layout.axes.width / (_ARM_NUMBER_SPACING * painter.em)
    for number, label in ticks(span, most, whole=True).items():
        x = layout.centre(number - 1)
        painter.text(x, layout.names_y, label, painter.theme.ink, _ARM_NUMBER_SIZE, "centre")


def draw_numbers(painter: Painter, layout: ArmsLayout, snapshot: Snapshot, pose: Pose) -> None:
    """Draw what changes with the round: the numbers, or bars if the arms are too many."""
    if not layout.has_numbers:
        _draw_pull_bars(painter, layout, snapshot, pose)
        return
    # With a digit to spare, the two rows visibly add up to the index in spite of rounding.
    decimals, size = number_format(painter, layout, snapshot, 1.0, spare=1)
    if snapshot.trace.index_style in (IndexStyle.SAMPLE, IndexStyle.QUANTILE):
        decimals = min(decimals, snapshot.decimals)  # These indices are not sums.
    estimates = snapshot.state.estimates.tolist()
    policy_row = _policy_row_texts(snapshot, decimals)
    pulls_row = _PullsRow(painter, layout, snapshot, size)
    if not (layout.has_estimates or pulls_row.says_pulls):
        _draw_row_heading(painter, layout, _pulls_heading(snapshot), layout.pulls_y)
    ink = painter.theme.ink
    room = layout.column - 0.2 * painter.em
    for arm in layout.visible:
        x = layout.centre(arm)
        if layout.has_estimates:
            estimate = snapshot.written(estimates[arm], decimals)
            painter.text(x, layout.estimates_y, estimate, ink, size, "centre")
        if layout.has_policy_row:
            y, text = layout.policy_row_y, policy_row[arm]
            painter.text(x, y, text, ink, size, "centre", room=room, least=_LEAST_POLICY_ROW_SIZE)
        pulls_row.draw(arm, pose.pull_shares[arm])


def _policy_row_texts(snapshot: Snapshot, decimals: int) -> Sequence[str]:
    row = snapshot.trace.policy.row(snapshot.explainer)
    if snapshot.concealed:
        return ["?"] * len(row)
    if isinstance(row, np.ndarray):
        return [snapshot.written(value, decimals) for value in row]
    return row


class _PullsRow:
    """The row of pulls, in one wording and one size that suit the largest count possible."""

    def __init__(
        self, painter: Painter, layout: ArmsLayout, snapshot: Snapshot, table_size: float
    ) -> None:
        self._painter = painter
        self._layout = layout
        self._snapshot = snapshot
        self._memory = snapshot.trace.policy.memory
        self._width = 2 * min(0.46 * layout.column, _WIDEST_HALF_METER * painter.em)

        largest = f"{snapshot.cursor.round:,}"
        # In the picture each count says what it is if it can, and the row then needs no heading.
        self.says_pulls = (
            not layout.has_estimates
            and self._memory is None
            and painter.width(f"{largest} pulls") < self._width - 0.3 * painter.em
        )
        # A policy that forgets shows the pulls that still count, and out of how many if it can.
        with_total = f"{largest} of {largest}"
        self._says_total = (
            self._memory is not None and painter.width(with_total, _LEAST_PULLS_SIZE) < self._width
        )
        widest = painter.width(with_total if self._says_total else largest)
        self._size = min(table_size if layout.has_estimates else 1, self._width / widest)

    def draw(self, arm: int, share: float) -> None:
        """Write an arm's pulls on a meter that is filled to this `share`."""
        painter, layout = self._painter, self._layout
        theme = painter.theme
        x, y = layout.centre(arm), layout.pulls_y
        if not layout.has_buttons:
            colour, height = theme.arm(arm), layout.row_height
            left, top = x - self._width / 2, y - height / 2
            painter.block(left, top, self._width, height, theme.tint(colour, _EMPTY_METER_TINT))
            painter.block(left, top, self._width * share, height, theme.tint(colour, BONUS_TINT))
        painter.text(x, y, self._text(arm), theme.ink, self._size, "centre")

    def _text(self, arm: int) -> str:
        pulls = self._snapshot.state.pulls[arm]
        if self._memory is not None:
            counted = self._snapshot.counted_pulls[arm]
            is_fractional = self._memory.discount < 1 and counted < _LEAST_WHOLE_COUNT
            text = f"{counted:,.1f}" if is_fractional else f"{counted:,.0f}"
            return f"{text} of {pulls:,}" if self._says_total else text
        if self.says_pulls:
            return "1 pull" if pulls == 1 else f"{pulls:,} pulls"
        return f"{pulls:,}"


def _draw_pull_bars(painter: Painter, layout: ArmsLayout, snapshot: Snapshot, pose: Pose) -> None:
    """Draw the pulls of too many arms for numbers: a bar each, and the count of the tallest."""
    theme, em = painter.theme, painter.em
    top = layout.estimates_y + 0.3 * em
    base = layout.pulls_y + layout.row_height / 2
    painter.hairline(layout.axes.left, layout.axes.right, base, theme.rule)
    for arm in layout.visible:
        left = layout.centre(arm) - layout.half_box
        height = (base - top) * pose.pull_shares[arm]
        painter.block(left, base - height, 2 * layout.half_box, height, theme.arm(arm))

    most_pulled = int(snapshot.counted_pulls.argmax())
    if most_pulled in layout.visible:
        text = f"{snapshot.counted_pulls[most_pulled]:,.0f}"
        half_width = painter.width(text, _TALLEST_COUNT_SIZE) / 2
        x = min(layout.centre(most_pulled), layout.axes.right - half_width)
        painter.text(x, top - 0.5 * em, text, theme.ink, _TALLEST_COUNT_SIZE, "centre")
