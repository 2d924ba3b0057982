"""Names and values as flags at the tops of a chart's upright lines."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF

from bandit_explorer.presentation.charts.contract import Chart
from bandit_explorer.presentation.charts.marks import Mark, Role
from bandit_explorer.presentation.view import notation
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.charts.labels import (
    LEAST_SIZE,
    NAME_SIZE,
    REMARK_SIZE,
    Labels,
    warning_in,
)
from bandit_explorer.render.charts.pixels import FAR_AWAY
from bandit_explorer.render.charts.style import text_colour
from bandit_explorer.render.painter import ROOM_SLACK, Painter
from bandit_explorer.render.text_metrics import TextMetrics

# These lengths are in ems.
_HEIGHT = 1.2
_ROW = 1.25
_GAP = 0.7  # A flag stands this far from its line.
_RIGHT_OVERHANG = 0.5
_CLICK_REACH = 1.2  # A click this far to either side of a flag still hits it.
_POINTER_RADIUS = 0.34  # A pointer at the plot's edge stands for a line beyond that edge.

_FIRST_ROW_RISE = 0.2  # The first flag starts so many ems above the plot.


class _Flag(NamedTuple):
    mark: Mark
    name: str  # This includes the value.
    remark: str
    line_x: float
    flies_right: bool
    left: float
    width: float


class Flags(Labels):
    """A name and a value at the top of each upright line, each starting lower than the last."""

    def __init__(self, chart: Chart, axes: Axes, metrics: TextMetrics) -> None:
        self._em = em = metrics.em
        flags = [_flag_of(mark, chart, axes, metrics) for mark in chart.labelled]
        flags.sort(key=_row_order)
        most_rows = int(axes.height / _ROW / em)
        self._flags = flags[:most_rows]
        self._boxes: dict[Mark, QRectF] = {}
        for row, flag in enumerate(self._flags):
            top = axes.top + (_ROW * row - _FIRST_ROW_RISE) * em
            self._boxes[flag.mark] = QRectF(flag.left, top, flag.width, _HEIGHT * em)

    def mark_at(self, x: float, y: float) -> Mark | None:
        reach = _CLICK_REACH * self._em
        for mark, box in self._boxes.items():
            if box.adjusted(-reach, 0, reach, 0).contains(x, y):
                return mark
        return None

    def top_of(self, mark: Mark, axes: Axes) -> float:
        return self._boxes[mark].center().y() if mark in self._boxes else axes.top

    def draw_names(self, painter: Painter, axes: Axes) -> None:
        if not painter.parts.legend:
            return
        for flag in self._flags:
            self._draw_flag(painter, axes, flag)

    def _draw_flag(self, painter: Painter, axes: Axes, flag: _Flag) -> None:
        theme, box = painter.theme, self._boxes[flag.mark]
        x, y = box.left(), box.center().y()
        colour = text_colour(flag.mark, painter)
        value = flag.mark.x[0]
        if not axes.frame.x.low <= value <= axes.frame.x.high:
            radius = _POINTER_RADIUS * painter.em
            if value < axes.frame.x.low:
                painter.marker(axes.left, y, "left", radius, colour)
            else:
                painter.marker(axes.right, y, "right", radius, colour)
        name_width = painter.text(
            x,
            y,
            flag.name,
            colour,
            NAME_SIZE,
            bold=True,
            room=box.width(),
            least=LEAST_SIZE,
            backing=theme.paper,
        )
        room = box.width() - name_width
        if flag.remark and room > painter.em:
            remark = f"  {flag.remark}"
            painter.text(
                x + name_width, y, remark, theme.muted, REMARK_SIZE, room=room, backing=theme.paper
            )


def _flag_of(mark: Mark, chart: Chart, axes: Axes, metrics: TextMetrics) -> _Flag:
    """A mark's flag, which flies to the right of its line if it fits there."""
    em = metrics.em
    value, remark = chart.readout(mark, None)
    remark = notation.said(remark, chart.view.notation)
    label = f"{mark.label}, {mark.tag}" if mark.tag else mark.label
    name = f"{label}  {value}"
    line_x = axes.x(float(np.clip(mark.x[0], -FAR_AWAY, FAR_AWAY)))
    line_x = min(max(line_x, axes.left), axes.right)
    room_right = axes.right + _RIGHT_OVERHANG * em - line_x
    room = max(room_right, line_x - axes.left - _GAP * em)

    width = metrics.width(name, NAME_SIZE, bold=True)
    is_too_long = width + metrics.width(f"  {remark}", REMARK_SIZE) > room
    is_picture = metrics.parts.detail(chart.view) == "picture"
    if is_too_long or (is_picture and mark.role != Role.POLICY):
        remark = warning_in(remark)
    if remark:
        width += metrics.width(f"  {remark}", REMARK_SIZE)
    width = min(width + ROOM_SLACK, room)
    flies_right = width <= room_right
    left = line_x + _GAP * em if flies_right else line_x - _GAP * em - width
    return _Flag(mark, name, remark, line_x, flies_right, left, width)


def _row_order(flag: _Flag) -> tuple[int, float]:
    """A sort key under which a line seldom crosses another line's flag.

    Flags that fly left come first, from the rightmost. Those that fly right follow, from the
    leftmost.
    """
    if flag.flies_right:
        return 1, flag.line_x
    return 0, -flag.line_x
