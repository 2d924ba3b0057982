"""Where a leaderboard's lines go: in as many columns as make their type largest."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QRectF

from bandit_explorer.presentation.charts.leaderboard.chart import LeaderboardChart
from bandit_explorer.render.text_metrics import TextMetrics

# These lengths are multiples of the lines' own size of type.
_LEAST_PITCH = 1.3
AXIS_HEIGHT = 1.3
PADDING = 0.4
_MOST_PITCH = 2.0
_LEAST_WIDTH = 25
_LEAST_CROWDED_WIDTH = 17  # A line of a crowded board leaves out its error's digits.
_GUTTER = 0.9
_SIGN_WIDTH = 1.25

_LARGEST_SIZE = 1.5  # ems
_MOST_LINES_UNCROWDED = 72
_MOST_NAME_SHARE = 0.56  # This is a share of the width that the names and the bars have together.


@dataclass(frozen=True)
class Columns:
    """The places of a leaderboard's lines, which run down each column in turn.

    Lengths are in pixels. Those from `rank_right` on are measured from a line's left edge.

    Attributes:
        area: The lines' own area. The ticks of the axis stand above it.
        size: The size of the type, in ems.
        depth: How many lines a column has.
        shows_errors: Whether a line has the digits of its standard error.
    """

    area: QRectF
    count: int
    depth: int
    size: float
    pitch: float
    gutter: float
    shows_errors: bool
    rank_right: float
    name_left: float
    name_right: float
    bar_left: float
    bar_right: float

    @property
    def width(self) -> float:
        return _column_width(self.area, self.count, self.gutter)

    def rect(self, line: int) -> QRectF:
        column, row = divmod(line, self.depth)
        left = self.area.left() + column * (self.width + self.gutter)
        return QRectF(left, self.area.top() + row * self.pitch, self.width, self.pitch)

    def line_at(self, x: float, y: float) -> int | None:
        """The number of the place at a pixel, if it is in a column. The last may be empty."""
        column = math.floor((x - self.area.left()) / (self.width + self.gutter))
        row = math.floor((y - self.area.top()) / self.pitch)
        if 0 <= column < self.count and 0 <= row < self.depth:
            return column * self.depth + row
        return None


def columns_for(chart: LeaderboardChart, area: QRectF, metrics: TextMetrics) -> Columns:
    line_count = len(chart.lines)
    is_crowded = line_count > _MOST_LINES_UNCROWDED
    least_width = _LEAST_CROWDED_WIDTH if is_crowded else _LEAST_WIDTH

    def type_px(count: int) -> float:
        height = math.ceil(line_count / count) * _LEAST_PITCH + AXIS_HEIGHT
        width = count * least_width + (count - 1) * _GUTTER
        return min(area.height() / height, area.width() / width, _LARGEST_SIZE * metrics.em)

    count = max(range(1, line_count + 1), key=type_px)
    depth = math.ceil(line_count / count)
    unit = type_px(count)
    size = unit / metrics.em
    padding = PADDING * unit
    gutter = _GUTTER * unit

    values = [chart.regret_text(line.score, with_error=not is_crowded) for line in chart.lines]
    value_width = max(metrics.width(value, size, bold=True) for value in values)
    bar_right = _column_width(area, count, gutter) - value_width - 2 * padding

    last_rank = max((line.entry.rank or 1 for line in chart.lines if line.entry), default=1)
    rank_right = padding + max(metrics.width(str(last_rank), size, bold=True), unit)
    name_left = rank_right + padding
    # A reference has no rank, so its name starts that much further left.
    widest = max(
        metrics.width(line.label, size)
        if line.entry
        else metrics.width(line.label, size, bold=True) - rank_right
        for line in chart.lines
    )
    name_right = name_left + min(max(widest, 0) + 1, _MOST_NAME_SHARE * (bar_right - name_left))
    has_signs = any(line.sign for line in chart.lines)
    bar_left = name_right + (_SIGN_WIDTH * unit if has_signs else padding)
    return Columns(
        area=area.adjusted(0, AXIS_HEIGHT * unit, 0, 0),
        count=count,
        depth=depth,
        size=size,
        pitch=min((area.height() - AXIS_HEIGHT * unit) / depth, _MOST_PITCH * unit),
        gutter=gutter,
        shows_errors=not is_crowded,
        rank_right=rank_right,
        name_left=name_left,
        name_right=name_right,
        bar_left=bar_left,
        bar_right=max(bar_right, bar_left + 1),
    )


def _column_width(area: QRectF, count: int, gutter: float) -> float:
    return (area.width() - (count - 1) * gutter) / count
