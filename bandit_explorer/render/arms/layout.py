"""Where each part of the arms view goes. Nothing here depends on the round, so nothing jumps."""

import math
from typing import NamedTuple

from PySide6.QtCore import QSizeF

from bandit_explorer.presentation.view.ranges import Frame
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.painter import TextMetrics

SENTENCE_SIZE = 1.05
_NAMES_EMS = 4.0


class ArmsParts(NamedTuple):
    """What a layout must make room for."""

    arm_count: int
    view: ViewState
    warning: bool
    gauge: bool
    paired: bool  # it stands beside another policy's, so its heading names its own
    margin: float  # in ems, to the right of the plot, for a proof's marks
    policy_row: bool  # even in the picture, since the policy's indices have no other place
    buttons: bool  # the class picks arms


class ArmsLayout:
    """The arms view's layout. From the top: heading, sentence, gauge, plot, table, formula, key.

    Heights are those of the rows' middles.
    """

    def __init__(self, size: QSizeF, metrics: TextMetrics, frame: Frame, needs: ArmsParts) -> None:
        em, self.size, self.paired = metrics.em, size, needs.paired
        self.detail = metrics.parts.detail(needs.view)
        self.has_buttons, self.has_estimates = needs.buttons, self.detail != "picture"
        self.has_policy_row = self.has_estimates or needs.policy_row
        self.left, self.right = 0.9 * em, size.width() - 0.9 * em
        left = metrics.width("to explore", 0.85) + 0.8 * em if self.has_policy_row else 4.2 * em
        right = self.right - needs.margin * em
        # The marks are named beside the last arm, if the columns can spare the room.
        is_roomy = (
            right - left - _NAMES_EMS * em
            >= max((8 if needs.buttons else 4) * needs.arm_count, 19) * em
        )
        self.names_marks = metrics.parts.legend and is_roomy and not needs.margin
        right = max(right - _NAMES_EMS * em * self.names_marks, left + em)
        self.column = (right - left) / frame.x.length
        self.has_numbers = self.column >= 2.3 * em
        top = self._lay_out_head(metrics, needs)
        self._lay_out_foot(metrics, needs, (size.height() - top) / em)
        bottom = self.name_row - (1.25 if needs.buttons else 0.85) * em
        self.axes = Axes(left, top, right, max(bottom, top + em), frame)
        self.half_box = (
            min(0.27 * self.column, 2.6 * em) if self.has_numbers else 0.38 * self.column
        )
        self.half_mean = min(self.half_box + 1.1 * em, 0.44 * self.column)
        self.radius = min(0.42 * em, 0.42 * self.column)
        first, last = math.ceil(frame.x.low + 0.3), math.floor(frame.x.high - 0.3)
        self.visible = range(max(first, 0), min(last + 1, needs.arm_count))

    def _lay_out_head(self, metrics: TextMetrics, needs: ArmsParts) -> float:
        """Place the rows above the plot, and give the plot's top."""
        em, parts = metrics.em, metrics.parts
        self.runs_in = parts.medium == "lecture" or self.detail == "picture"  # heading and sentence
        self.heading = (0.9 if self.runs_in else 1.15) * em
        self.sentence = self.heading if self.runs_in else 2.75 * em  # its first line
        y = self.sentence + 2.05 * em if parts.title else 0.2 * em
        self.warning = y + 0.6 * em
        y += 1.25 * em * needs.warning
        self.gauge = y + 0.95 * em
        return y + (1.8 * needs.gauge + 1.7) * em

    def _lay_out_foot(self, metrics: TextMetrics, needs: ArmsParts, ems: float) -> None:
        """Place the rows below the plot. Short of height, the key and then the formula go."""
        em, is_asked_for = metrics.em, needs.view.detail == "formula"
        self.has_formula = self.detail == "formula" and ems > (14 if is_asked_for else 19)
        has_room = self.has_estimates and ems > 23
        self.has_key = metrics.parts.legend and has_room and not self.names_marks
        self.key = self.size.height() + (-1.0 if self.has_key else 0.7) * em
        self.formula = self.key - (2.65 if self.has_formula else -1.5) * em
        self.row_height = 1.3 * em
        self.pulls_row = self.formula - (3.05 + 0.3 * needs.buttons - 0.25 * self.has_formula) * em
        # With too many arms for numbers, the two rows hold a bar chart of the pulls.
        rows = (self.has_policy_row, self.has_estimates) if self.has_numbers else (True, True)
        self.policy_row = self.pulls_row - 1.05 * self.row_height * rows[0]
        self.estimate_row = self.policy_row - self.row_height * rows[1]
        self.name_row = self.estimate_row - 1.02 * self.row_height

    def centre(self, arm: float) -> float:
        return self.axes.x(float(arm))

    def arm_at(self, x: float, y: float) -> int | None:
        arm = round(self.axes.x_at(x))
        inside = self.axes.top <= y <= self.pulls_row + self.row_height / 2
        return arm if inside and arm in self.visible else None
