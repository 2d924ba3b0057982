"""Where each part of the arms view goes. Nothing here depends on the round, so nothing jumps."""

import math
from typing import NamedTuple

from PySide6.QtCore import QSizeF

from bandit_explorer.presentation.view.ranges import Frame
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.painter import TextMetrics

SENTENCE_SIZE = 1.08


class Needs(NamedTuple):
    """What a layout must make room for."""

    arm_count: int
    warning: bool
    gauge: bool
    paired: bool  # it stands beside another policy's, so its heading names its own
    margin: float  # in ems, to the right of the plot, for a proof's marks


class ArmsLayout:
    """The arms view's layout. From the top: heading, sentence, gauge, plot, table, formula, key.

    Heights are those of the rows' middles.
    """

    def __init__(self, size: QSizeF, metrics: TextMetrics, frame: Frame, needs: Needs) -> None:
        arm_count, warns, gauges, paired, margin = needs
        em = metrics.em
        self.size = size
        self.left, self.right = 0.9 * em, size.width() - 0.9 * em
        self.heading = 1.3 * em
        self.sentence = 3.7 * em
        self.warning = 5.65 * em
        self.gauge = (5.75 + 1.3 * warns) * em
        self.paired = paired
        # Short of height, it does without the key, and then without the formula.
        ems = size.height() / em - 1.3 * warns - 1.5 * gauges
        self.has_key, self.has_formula = ems > 30 and metrics.parts.legend, ems > 25
        self.key = size.height() + (-1.1 if self.has_key else 0.7) * em
        self.formula = self.key - (2.75 if self.has_formula else -1.1) * em
        self.row_height = 1.32 * em
        self.pulls_row = self.formula - 3.1 * em

        left = metrics.width("to explore", 0.85) + 0.8 * em
        right = max(self.right - margin * em, left + em)
        self.column = (right - left) / frame.x.length
        self.has_numbers = self.column >= 2.3 * em
        self.policy_row = self.pulls_row - 1.1 * self.row_height
        self.estimate_row = self.policy_row - self.row_height
        self.name_row = self.estimate_row - 1.05 * self.row_height
        top = (7.15 + 1.3 * warns + 1.5 * gauges) * em
        self.axes = Axes(left, top, right, max(self.name_row - em, top + em), frame)

        self.half_box = (
            min(0.27 * self.column, 2.6 * em) if self.has_numbers else 0.38 * self.column
        )
        self.half_mean = min(self.half_box + 1.1 * em, 0.44 * self.column)
        self.radius = min(0.42 * em, 0.42 * self.column)
        first, last = math.ceil(frame.x.low + 0.3), math.floor(frame.x.high - 0.3)
        self.visible = range(max(first, 0), min(last + 1, arm_count))

    def centre(self, arm: float) -> float:
        return self.axes.x(float(arm))

    def arm_at(self, x: float, y: float) -> int | None:
        arm = round(self.axes.x_at(x))
        inside = self.axes.top <= y <= self.pulls_row + self.row_height / 2
        return arm if inside and arm in self.visible else None
