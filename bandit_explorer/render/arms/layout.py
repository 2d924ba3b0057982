"""Where each part of the arms view goes. Nothing here depends on the round, so nothing jumps.

The level of detail says how much is written around the plot: "picture" is the least, and
"formula" the most. A view may ask for a level, or leave it to the medium. The gauge is a bar from
0 to 1 that shows how a policy's random draw decides. `metrics.parts` says where the drawing is
shown and whether a title and a legend are wanted there, and `ArmsParts` what the scene needs.
"""

import math
from typing import NamedTuple

from PySide6.QtCore import QSizeF

from bandit_explorer.presentation.view.axes.ranges import Frame
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.render.axes import LABEL_SIZE, Axes
from bandit_explorer.render.text_metrics import TextMetrics

# These lengths are in ems.
_SIDE_MARGIN = 0.9
_AXIS_WIDTH = 4.2  # The reward axis needs this much, left of the plot.
_MARK_NAMES_WIDTH = 4.4
_MARK_NAMES_GAP = 0.6
# The marks are named beside the plot only if it, and each column, then keeps these widths.
_ROOMY_PLOT = 19
_ROOMY_COLUMN = 4
_ROOMY_BUTTON_COLUMN = 8
_LEAST_COLUMN_FOR_NUMBERS = 2.3
_WIDEST_HALF_BOX = 2.6
_MEAN_OVERHANG = 1.1  # A true mean's line reaches this far past each side of the box.

_SENTENCE_HEIGHT = 2.05  # This reaches from the middle of its first line to below its second.
_CAVEATS_HEIGHT = 1.25
_CONTEXT_HEIGHT = 1.8
_GAUGE_HEIGHT = 1.8
_BANNER_HEIGHT = 1.7  # The banner of the choice needs this much above the plot.
_ROW_HEIGHT = 1.3
# Each row below the plot is placed from the one beneath it. An absent row still has a y, which is
# lower than usual, and may be off the view, so that the rows above move down into its room.
_KEY_ABOVE_BOTTOM = 0.85
_ABSENT_KEY_BELOW_BOTTOM = 0.7
_FORMULA_ABOVE_KEY = 2.65
_ABSENT_FORMULA_BELOW_KEY = 1.5
_PULLS_ABOVE_FORMULA = 3.05
_FORMULA_HEIGHT = 3.5
_TALL_FORMULA_HEIGHT = 5.8  # This has room for two rows with fractions.
_WIDTH_FOR_ONE_ROW = 37  # In a narrower window, one row of a formula would be tiny.
# The formula and the key are shown if the plot and all below it have more height than these.
_HEIGHT_FOR_REQUESTED_FORMULA = 14
_HEIGHT_FOR_FORMULA = 19
_HEIGHT_FOR_TALL_FORMULA = 34
_HEIGHT_FOR_KEY = 23
_HEIGHT_FOR_KEY_ALONE = 17

_WIDEST_ROW_HEADING = "to explore"
_VISIBLE_REACH = 0.3  # An arm is drawn if this much of a column shows each side of its centre.


class ArmsParts(NamedTuple):
    """What a layout must make room for."""

    arm_count: int
    view: ViewState
    caveats: bool  # There is a line for a warning or a convention.
    caveats_on_page: bool  # There is such a line even beside a lesson's words.
    context: bool  # There is a row that names the round's context.
    gauge: bool
    paired: bool  # The view stands beside another policy's, so its heading names its own.
    overlay_margin: float  # A proof's marks need this many ems to the right of the plot.
    policy_row: bool  # The policy's row is needed even in the picture, to show its indices.
    buttons: bool  # The class picks arms.


class ArmsLayout:
    """The places of the arms view's parts, in pixels. Each y is the middle of a row.

    From the top, the rows are the heading, the sentence, the caveats, the context, the gauge, the
    plot, the table (names, estimates, the policy's row, pulls), the formula and the key.

    Attributes:
        left, right: The ends of the rows of text.
        axes: The plot.
        detail: The level of detail on show: the one that the view asks for, or else the medium's.
        column: The width of each arm's column.
        visible: The arms that are in view.
        half_box: Half the width of an arm's interval.
        half_mean: Half the width of the line of its true mean.
        radius: The usual radius of a marker.
        has_numbers: Whether the columns are wide enough to hold numbers.
        has_estimates: Whether the table has its row of estimates, which "the picture" lacks.
        names_marks: Whether the marks are named beside the last arm, in place of a key.
        sentence_follows_heading: Whether the sentence starts on the heading's own line.
    """

    def __init__(self, size: QSizeF, metrics: TextMetrics, frame: Frame, needs: ArmsParts) -> None:
        em = metrics.em
        self.size = size
        self.paired = needs.paired
        self.detail = metrics.parts.detail(needs.view)
        self.has_buttons = needs.buttons
        self.has_estimates = self.detail != "picture"
        self.has_policy_row = self.has_estimates or needs.policy_row
        self.left = _SIDE_MARGIN * em
        self.right = size.width() - _SIDE_MARGIN * em

        plot_left, plot_right = self._lay_out_sides(metrics, needs)
        self._size_columns((plot_right - plot_left) / frame.x.length, em)
        plot_top = self._lay_out_head(metrics, needs)
        self._choose_foot_rows(metrics, needs, ems_left=(size.height() - plot_top) / em)
        plot_bottom = self._lay_out_foot(em)
        self.axes = Axes(plot_left, plot_top, plot_right, max(plot_bottom, plot_top + em), frame)

        first = math.ceil(frame.x.low + _VISIBLE_REACH)
        last = math.floor(frame.x.high - _VISIBLE_REACH)
        self.visible = range(max(first, 0), min(last + 1, needs.arm_count))
        # The marks' names start here, beside the last arm in view.
        self.names_x = math.inf
        if self.names_marks and self.visible:
            self.names_x = self.centre(self.visible[-1]) + self.half_mean + _MARK_NAMES_GAP * em

    def _lay_out_sides(self, metrics: TextMetrics, needs: ArmsParts) -> tuple[float, float]:
        """Return the plot's left and right edges, and decide whether to name the marks there."""
        em = metrics.em
        if self.has_policy_row:
            left = metrics.width(_WIDEST_ROW_HEADING, LABEL_SIZE) + 0.8 * em
        else:
            left = _AXIS_WIDTH * em
        right = self.right - needs.overlay_margin * em

        roomy_column = _ROOMY_BUTTON_COLUMN if needs.buttons else _ROOMY_COLUMN
        roomy_width = max(roomy_column * needs.arm_count, _ROOMY_PLOT) * em
        has_room_for_names = right - left - _MARK_NAMES_WIDTH * em >= roomy_width
        self.names_marks = metrics.parts.legend and has_room_for_names and not needs.overlay_margin
        if self.names_marks:
            right -= _MARK_NAMES_WIDTH * em
        return left, max(right, left + em)

    def _size_columns(self, column: float, em: float) -> None:
        """Size the marks. Each takes a share of the column, up to a limit in ems."""
        self.column = column
        self.has_numbers = column >= _LEAST_COLUMN_FOR_NUMBERS * em
        if self.has_numbers:
            self.half_box = min(0.27 * column, _WIDEST_HALF_BOX * em)
        else:
            self.half_box = 0.38 * column
        self.half_mean = min(self.half_box + _MEAN_OVERHANG * em, 0.44 * column)
        self.radius = 0.42 * min(em, column)

    def _lay_out_head(self, metrics: TextMetrics, needs: ArmsParts) -> float:
        """Place the rows above the plot, and return the plot's top.

        A drawing is `on_page` when it stands beside a lesson's words, and has fewer caveats there.
        """
        em, parts = metrics.em, metrics.parts
        self.sentence_follows_heading = parts.medium == "lecture" or self.detail == "picture"
        if self.sentence_follows_heading:
            self.heading_y = self.sentence_y = 0.9 * em
        else:
            self.heading_y = 1.15 * em
            self.sentence_y = 2.75 * em

        y = self.sentence_y + _SENTENCE_HEIGHT * em if parts.title else 0.2 * em
        self.caveats_y = y + 0.6 * em
        self.has_caveats = needs.caveats_on_page if parts.on_page else needs.caveats
        if self.has_caveats:
            y += _CAVEATS_HEIGHT * em
        self.context_y = y + 0.9 * em
        if needs.context:
            y += _CONTEXT_HEIGHT * em
        self.gauge_y = y + 0.95 * em
        gauge_height = _GAUGE_HEIGHT if needs.gauge else 0
        return y + (gauge_height + _BANNER_HEIGHT) * em

    def _choose_foot_rows(self, metrics: TextMetrics, needs: ArmsParts, ems_left: float) -> None:
        """Decide what there is height for. The key is the first to go, and then the formula."""
        is_requested = needs.view.detail == "formula"
        formula_needs = _HEIGHT_FOR_REQUESTED_FORMULA if is_requested else _HEIGHT_FOR_FORMULA
        self.has_formula = self.detail == "formula" and ems_left > formula_needs
        is_narrow = self.size.width() < _WIDTH_FOR_ONE_ROW * metrics.em
        is_tall = metrics.parts.medium == "window" and ems_left > _HEIGHT_FOR_TALL_FORMULA
        self.has_tall_formula = self.has_formula and is_narrow and is_tall
        wants_key = metrics.parts.legend and not self.names_marks
        key_needs = _HEIGHT_FOR_KEY if self.has_formula else _HEIGHT_FOR_KEY_ALONE
        self.has_key = wants_key and ems_left > key_needs

    def _lay_out_foot(self, em: float) -> float:
        """Place the rows below the plot, from the bottom up, and return the plot's bottom."""
        bottom = self.size.height()
        key_offset = -_KEY_ABOVE_BOTTOM if self.has_key else _ABSENT_KEY_BELOW_BOTTOM
        self.key_y = bottom + key_offset * em
        formula_offset = -_FORMULA_ABOVE_KEY if self.has_formula else _ABSENT_FORMULA_BELOW_KEY
        formula_height = _TALL_FORMULA_HEIGHT if self.has_tall_formula else _FORMULA_HEIGHT
        half_extra_height = (formula_height - _FORMULA_HEIGHT) / 2
        self.formula_height = formula_height * em
        self.formula_y = self.key_y + (formula_offset - half_extra_height) * em
        pulls_above_formula = _PULLS_ABOVE_FORMULA + half_extra_height
        if self.has_buttons:
            pulls_above_formula += 0.3
        if self.has_formula:
            pulls_above_formula -= 0.25
        self.pulls_y = self.formula_y - pulls_above_formula * em

        # With too many arms for numbers, a bar chart of the pulls needs the room of both rows.
        self.row_height = _ROW_HEIGHT * em
        self.policy_row_y = self.pulls_y
        if self.has_policy_row or not self.has_numbers:
            self.policy_row_y -= 1.05 * self.row_height
        self.estimates_y = self.policy_row_y
        if self.has_estimates or not self.has_numbers:
            self.estimates_y -= self.row_height
        self.names_y = self.estimates_y - 1.02 * self.row_height
        plot_above_names = 1.25 if self.has_buttons else 0.85
        return self.names_y - plot_above_names * em

    def is_on_names(self, x: float, y: float) -> bool:
        """Whether a pixel is among the marks' names, beside the last arm."""
        return self.names_marks and x >= self.names_x and self.axes.top <= y <= self.axes.bottom

    def centre(self, arm: float) -> float:
        """The x of the middle of an arm's column. Half an arm more or less is the column's side."""
        return self.axes.x(float(arm))

    def sides(self, arm: int) -> tuple[float, float]:
        """The left and the right of the room for words in an arm's column."""
        return self.centre(arm - 0.5), min(self.centre(arm + 0.5), self.names_x)

    def arm_at(self, x: float, y: float) -> int | None:
        """The arm whose column, in the plot or in the table, holds a point."""
        arm = round(self.axes.x_at(x))
        is_inside = self.axes.top <= y <= self.pulls_y + self.row_height / 2
        return arm if is_inside and arm in self.visible else None
