"""Names and values at the ends of a chart's curves, which spare the reader a legend."""

import math
import re
from dataclasses import replace
from enum import Enum, IntEnum, auto
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QSizeF

from bandit_explorer.presentation.charts.contract import Chart
from bandit_explorer.presentation.charts.marks import Form, Mark, Role, Stop, stop_index
from bandit_explorer.presentation.charts.one_run import OneRunChart
from bandit_explorer.presentation.view import notation
from bandit_explorer.presentation.wording import joined
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.charts.labels import (
    LEAST_SIZE,
    NAME_SIZE,
    REMARK_SIZE,
    Labels,
    short_warning_in,
)
from bandit_explorer.render.charts.pixels import EDGE_SLACK
from bandit_explorer.render.charts.style import style_of, text_colour
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.spacing import spread_out
from bandit_explorer.render.text_metrics import TextMetrics

# These lengths are in ems.
_LINE = 1.08
_REMARK_LINE = 0.9
_SPACING = 0.3  # Labels keep this far apart.
_GAP = 0.6  # A label stands this far from the end of its curve.
_RIGHT_MARGIN = 0.5
_LEAST_ROOM = 6.4  # A label's "room" is the width to which its lines are wrapped.
_MOST_ROOM = 10.5
_MOST_ROOM_IN_PLOT = 15
_NARROW_CHART = 38
_HEAD_AND_FOOT = 4  # The labels may use all of the chart's height but this.
_TOP_OVERHANG = 0.4
_BOTTOM_OVERHANG = 0.2
_EXIT_GAP = 0.3  # The label of a line that leaves the plot's top starts this far to the right.
_SPARE_ROOM = 0.2  # With this, a line that fitted when it was wrapped is never elided.

_MARGIN_SHARE = 0.25  # Within its limits, the margin takes this share of the chart's width.
_MOST_LABELS = 12
_LINE_SAMPLES = 100
_FAR_BELOW = -1e9  # A value that has no place on the axis is labelled as if it were here.
# A name or a value breaks best after a comma or before a bracket.
_GOOD_BREAK = re.compile(r"(?<=,) | (?=\()")


class _Brevity(IntEnum):
    FULL = auto()
    TERSE = auto()  # Most remarks are cut down to their warnings.
    LEAST = auto()  # All remarks are, tags are dropped, and names have at most two lines.


class _Part(Enum):
    NAME = auto()
    VALUE = auto()
    REMARK = auto()


class _Line(NamedTuple):
    text: str
    part: _Part

    @property
    def height(self) -> float:
        return _REMARK_LINE if self.part is _Part.REMARK else _LINE

    @property
    def size(self) -> float:
        return REMARK_SIZE if self.part is _Part.REMARK else NAME_SIZE


class _Label(NamedTuple):
    """A mark's label. Its positions and its room are in pixels."""

    mark: Mark
    lines: list[_Line]
    x: float
    y: float  # This is the height of the mark's end, which may lie beyond the axis.
    room: float
    leads_to: float | None = None  # A dotted line leads to this x, if the mark is read there.


class EndLabels(Labels):
    """A name and a value at the end of each curve, in a margin to the right of the plot.

    Labels are briefer where there is no room, in the picture, and for a bound off the axis.

    Attributes:
        fits: Whether all the labels have room. If not, the chart needs a legend.
        width: The margin's width in pixels.
    """

    def __init__(self, chart: Chart, size: QSizeF, metrics: TextMetrics) -> None:
        em = metrics.em
        self._chart = chart
        self._metrics = metrics
        self._marks = chart.labelled
        self._is_narrow = size.width() < _NARROW_CHART * em
        self._resting_bounds: dict[Mark, _Label] = {}  # No cursor moves these, so they are kept.
        self._room = min(max(_MARGIN_SHARE * size.width(), _LEAST_ROOM * em), _MOST_ROOM * em)
        is_picture = metrics.parts.detail(chart.view) == "picture"
        self._brevity = _Brevity.TERSE if is_picture else _Brevity.FULL
        self.width = 0.0
        self.fits = False
        if len(self._marks) <= _MOST_LABELS:
            self._fit_into(size.height() - _HEAD_AND_FOOT * em)

    def _fit_into(self, height: float) -> None:
        """Make the labels briefer until they fit a height, and the margin as narrow as they are."""
        em = self._metrics.em
        widest = {mark: self._widest_readout(mark) for mark in self._marks}
        while True:
            lines = []
            for mark, (value, remark) in widest.items():
                lines += self._lines(mark, value, remark, self._room, self._brevity)
            needed = sum(line.height for line in lines) + _SPACING * len(self._marks)
            self.fits = needed * em <= height
            if self.fits or self._brevity is _Brevity.LEAST:
                break
            self._brevity = _Brevity(self._brevity + 1)
        self._room = min(self._room, max(map(self._width_of, lines), default=0) + 1)
        self.width = self._room + (_GAP + _RIGHT_MARGIN) * em

    def _widest_readout(self, mark: Mark) -> tuple[str, str]:
        value, remark = self._chart.widest_readout(mark)
        if self._chart.ends_at_cursor() and mark.role == Role.BOUND:
            value += " at T"
        return value, remark

    def _width_of(self, line: _Line) -> float:
        return self._metrics.width(line.text, line.size, bold=line.part is _Part.NAME)

    def _wrapped(self, text: str, room: float, *, bold: bool = False) -> list[str]:
        """A name's or a value's lines. They break at a good place, if that takes no more lines."""
        wrapped = self._metrics.wrapped
        lines = wrapped(text, room, NAME_SIZE, bold=bold)
        if len(lines) < 2:
            return lines
        halves = _GOOD_BREAK.split(text, maxsplit=1)
        apart = [line for half in halves for line in wrapped(half, room, NAME_SIZE, bold=bold)]
        return apart if len(apart) == len(lines) else lines

    def _lines(
        self, mark: Mark, value: str, remark: str, room: float, brevity: _Brevity
    ) -> list[_Line]:
        """The lines of a mark's label, wrapped to a width of `room`."""
        remark_is_data = mark.role in (Role.ARM, Role.MEASURED)
        if brevity is _Brevity.LEAST or (brevity is _Brevity.TERSE and not remark_is_data):
            value = joined(", ", value, short_warning_in(remark))
            remark = ""
        value = notation.said(value, self._chart.view.notation)
        remark = notation.said(remark, self._chart.view.notation)
        values = self._wrapped(value, room) if ", " in value else [value]

        lines = [_Line(text, _Part.NAME) for text in self._name_lines(mark, room, brevity)]
        lines += [_Line(text, _Part.VALUE) for text in values]
        remarks = self._metrics.wrapped(remark, room, REMARK_SIZE)
        lines += [_Line(text, _Part.REMARK) for text in remarks]
        return [line for line in lines if line.text]

    def _name_lines(self, mark: Mark, room: float, brevity: _Brevity) -> list[str]:
        lines = self._wrapped(mark.label, room, bold=True)
        most = 2 if brevity is _Brevity.LEAST else 3
        if len(lines) > most:  # The last line takes the rest, and is elided when it is drawn.
            lines = [*lines[: most - 1], " ".join(lines[most - 1 :])]
        if mark.tag and brevity is not _Brevity.LEAST:
            lines += self._metrics.wrapped(mark.tag, room, NAME_SIZE, bold=True)[:2]
        return lines

    def _label_at(
        self, mark: Mark, readout: tuple[str, str], axes: Axes, x: float, y: float
    ) -> _Label:
        """A label at a point. One that starts inside the plot has more room than the margin's."""
        most_room = max(self._room, _MOST_ROOM_IN_PLOT * self._metrics.em)
        room = min(self._room + axes.right - x, most_room)
        brevity = self._brevity
        is_in_the_way = x < axes.right or (y < axes.top and self._is_narrow)
        if is_in_the_way and mark.evaluation:
            brevity = max(brevity, _Brevity.TERSE)
        value, remark = readout
        return _Label(mark, self._lines(mark, value, remark, room, brevity), x, y, room)

    def _label(self, mark: Mark, axes: Axes, read: Stop, resting: Stop) -> _Label:
        chart = self._chart
        if not isinstance(chart, OneRunChart):
            return self._whole_curve_label(mark, axes, read)
        is_hovered = read != resting
        if mark.evaluation is None:
            return self._unfolding_label(chart, mark, axes, read, stop_index(resting, 0))
        if is_hovered:
            return self._bound_label(chart, mark, axes, hovered=read)
        if mark not in self._resting_bounds:
            self._resting_bounds[mark] = self._bound_label(chart, mark, axes, hovered=None)
        return self._resting_bounds[mark]

    def _whole_curve_label(self, mark: Mark, axes: Axes, read: Stop) -> _Label:
        """A label at the curve's end, or level with the point at which the curve is read."""
        chart = self._chart
        readout = chart.end_readout(mark, read)
        if ring := self._wordless_ring_of(mark):
            value_x, value_y = ring.x[:1], ring.y[:1]
        elif chart.home != -1:
            index = stop_index(read, chart.home)
            value_x, value_y = mark.x[[index]], mark.y[[index]]
        else:
            return self._label_at(mark, readout, axes, *self._end_of(mark, axes))
        y = axes.y(float(np.nan_to_num(chart.scale.y(value_y)[0], nan=_FAR_BELOW)))
        label = self._label_at(mark, readout, axes, axes.right, y)
        return label._replace(leads_to=axes.x(float(chart.scale.x(value_x)[0])))

    def _unfolding_label(
        self, chart: OneRunChart, mark: Mark, axes: Axes, read: Stop, completed: int
    ) -> _Label:
        """The label of a curve that ends once `completed` rounds are played."""
        last = min(chart.stop_near(axes.frame.x.high), completed)
        readout = chart.readout(mark, last if read == completed else read)
        rounds = np.array([max(last, chart.scale.first_round)])
        x, y = self._end_of(replace(mark, x=rounds, y=chart.readings(mark, rounds)), axes)
        if mark.is_ghost and y > axes.bottom:  # It may have ended at a shorter horizon.
            x, y = self._end_of_sampled(chart, mark, axes, last)
        return self._label_at(mark, readout, axes, x, y)

    def _bound_label(self, chart: OneRunChart, mark: Mark, axes: Axes, hovered: Stop) -> _Label:
        """The label of a bound on one run. Unless a round is hovered, it gives the last value."""
        last = chart.horizon if mark.is_marker else chart.stop_near(axes.frame.x.high)
        value, remark = chart.readout(mark, stop_index(hovered, last))
        if hovered is None:
            value += " at T" if last == chart.horizon else f" at {last:,}"
        x, y = self._end_of_sampled(chart, mark, axes, last)
        return self._label_at(mark, (value, remark), axes, x, y)

    def _wordless_ring_of(self, mark: Mark) -> Mark | None:
        """A curve's ring, if that has no caption. The label then stands level with the ring."""
        if mark.is_ghost:
            return None
        for other in self._chart.unlisted:
            if other.form == Form.RING and not other.caption and other.has_owner_of(mark):
                return other
        return None

    def _end_of_sampled(
        self, chart: OneRunChart, mark: Mark, axes: Axes, last: int
    ) -> tuple[float, float]:
        (line,) = chart.sampled([mark], axes.frame.x, _LINE_SAMPLES, last)
        return self._end_of(line, axes)

    def _end_of(self, mark: Mark, axes: Axes) -> tuple[float, float]:
        """Where a line ends in pixels, or where it leaves the top of the plot for good."""
        x = axes.x(self._chart.scale.x(mark.x))
        y = axes.y(self._chart.scale.y(mark.y))
        drawn = np.flatnonzero(np.isfinite(y) & (x <= axes.right + EDGE_SLACK))
        if not len(drawn):  # Its label then goes to the bottom.
            return max(float(np.fmin.reduce(x, initial=axes.right)), axes.left), math.inf
        end_x, end_y = float(x[drawn[-1]]), float(y[drawn[-1]])
        ends_at_cursor = self._chart.ends_at_cursor()
        is_whole = mark.evaluation is not None or not ends_at_cursor
        below_top = drawn[y[drawn] >= axes.top]
        if is_whole and end_y < axes.top and len(below_top):
            exit_x = max(float(x[below_top[-1] + 1]), axes.left)
            return exit_x + _EXIT_GAP * self._metrics.em, end_y
        if ends_at_cursor:
            return max(end_x, axes.left), end_y
        return axes.right, end_y

    def draw_values(self, painter: Painter, axes: Axes, read: Stop, resting: Stop) -> None:
        em = painter.em
        labels = [self._label(mark, axes, read, resting) for mark in self._marks]
        labels.sort(key=lambda label: label.y)  # Labels off the axis keep their order too.
        heights = [(sum(line.height for line in label.lines) + _SPACING) * em for label in labels]
        middles = [axes.clamp(label.y) for label in labels]
        highest, lowest = axes.top - _TOP_OVERHANG * em, axes.bottom + _BOTTOM_OVERHANG * em
        for label, top in zip(labels, spread_out(middles, heights, highest, lowest), strict=True):
            _draw_label(painter, axes, label, top + _SPACING / 2 * em)


def _draw_label(painter: Painter, axes: Axes, label: _Label, top: float) -> None:
    theme, em = painter.theme, painter.em
    mark = label.mark
    colour = text_colour(mark, painter)
    if label.y < axes.top - 1:
        # An arrow, made of a shaft and a head, says that the value is off the axis.
        painter.block(label.x + 0.03 * em, top + 0.5 * em, 0.14 * em, 0.6 * em, colour)
        painter.marker(label.x + 0.1 * em, top + 0.35 * em, "up", 0.3 * em, colour)
    if label.leads_to is not None and axes.rect.contains(label.leads_to, label.y):
        _draw_leader(painter, label, label.leads_to)
    colours = {
        _Part.NAME: colour,
        _Part.VALUE: colour if mark.is_faded or mark.is_ghost else theme.ink,
        _Part.REMARK: colour if mark.is_faded else theme.muted,
    }
    backing = theme.paper if label.x < axes.right else ""
    for line in label.lines:
        painter.text(
            label.x + _GAP * em,
            top + line.height * em / 2,
            line.text,
            colours[line.part],
            line.size,
            bold=line.part is _Part.NAME and not mark.is_ghost,
            room=label.room + _SPARE_ROOM * em,
            least=LEAST_SIZE,
            backing=backing,
        )
        top += line.height * em


def _draw_leader(painter: Painter, label: _Label, point_x: float) -> None:
    """Draw a dot where the label's curve is read, and a dotted line from there to the label."""
    colour = style_of(label.mark, painter).colour
    painter.line(QLineF(point_x, label.y, label.x, label.y), colour, 0.09 * painter.em, (1, 3))
    painter.marker(point_x, label.y, "circle", 0.25 * painter.em, colour)
