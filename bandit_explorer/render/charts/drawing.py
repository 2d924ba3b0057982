"""A chart, drawn alike on screen and in a figure."""

import math
from collections import deque
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar

import numpy as np
from PySide6.QtCore import QRectF, QSizeF

from bandit_explorer.presentation.charts.contract import Chart
from bandit_explorer.presentation.charts.marks import Axis, Stop, Target
from bandit_explorer.presentation.charts.notes import PLAIN_REGRET, PSEUDO_REGRET
from bandit_explorer.presentation.charts.one_run import OneRunChart
from bandit_explorer.presentation.view import notation
from bandit_explorer.presentation.view.axes.ranges import Frame, Span
from bandit_explorer.presentation.view.axes.scales import band_above_break
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.charts.cautions import Cautions, draw_unfinished
from bandit_explorer.render.charts.handles import Handle
from bandit_explorer.render.charts.labelling.arrangement import arrange_labels
from bandit_explorer.render.charts.labelling.labels import Labels
from bandit_explorer.render.charts.marks import (
    MOST_THICK_CURVES,
    MarkPainter,
)
from bandit_explorer.render.charts.pixels import EDGE_SLACK, x_pixel, y_pixel, y_pixels
from bandit_explorer.render.charts.sampling import curve_count, sampled_bounds, sampled_curves
from bandit_explorer.render.charts.style import style_of
from bandit_explorer.render.charts.title import (
    draw_note,
    draw_title,
    head_height,
    note_lines,
)
from bandit_explorer.render.notice import draw_notice
from bandit_explorer.render.painter import CachedLayer, Painter
from bandit_explorer.render.text_metrics import TextMetrics

# Lengths and sizes of type are in ems.
Y_AXIS_WIDTH = 4.0
X_AXIS_HEIGHT = 2.6
_TOP_MARGIN = 0.5
_RIGHT_MARGIN = 1.3
_CURSOR_WEIGHT = 0.08
_ZERO_LINE_WEIGHT = 0.08
_STOP_MARKER_RADIUS = 0.38
_NOTICE_SIZE = 0.95
_NOTICE_LEAST_SIZE = 0.3
_NOTICE_RISE = 1.2  # A notice beneath bounds stands this far above the x axis.

_NOTICE_SHARE = 0.95  # A notice takes at most this share of the plot's width.
_CURSOR_TINT = 0.3
_LAYOUTS_KEPT = 2  # A web page draws each round in two shapes.

_BREAK_MEANING = (
    "The bounds are far above the regret, so the grey part of the axis is squeezed to hold them.\n"
    "A bound's line is cut where the scale changes. Options has other scales."
)


@dataclass(frozen=True, eq=False)
class ChartLayout:
    """Where a chart's parts go. `size` is that of all the area above the cautions."""

    size: QSizeF
    axes: Axes
    labels: Labels
    cautions: Cautions


class ChartDrawing:
    """The drawing of a chart. Made once, it draws any cursor that does not outdate that chart.

    On screen, curves that end at the cursor are painted once in full and then uncovered as far as
    the cursor, so a frame costs the same at any horizon.
    """

    # Whether a unit is as long on both axes. Its layout then shows more than the frame asks for.
    has_equal_scales: ClassVar[bool] = False

    def __init__(self, chart: Chart, snapshot: Snapshot, previous: "ChartDrawing | None") -> None:
        """Prepare to draw a snapshot's chart, in the `previous` drawing's ranges if they serve."""
        self.chart = chart
        self._frame = chart.frame()
        self._rebuild_key = chart.rebuild_key(snapshot)
        self._broken_assumptions = chart.broken_assumptions(snapshot)
        if previous and self._is_comparable_with(previous):
            x_span = self._frame.x.or_else(previous._frame.x)
            y_span = self._frame.y.or_else(previous._frame.y)
            self._frame = Frame(x_span, y_span)
        self._recent_layouts: deque[tuple[object, ChartLayout]] = deque(maxlen=_LAYOUTS_KEPT)
        self._backdrop: CachedLayer = CachedLayer()
        self._backdrop_with_curves: CachedLayer = CachedLayer()
        if previous:  # Its layers are painted again for a new layout, in the same memory.
            self._backdrop = previous._backdrop
            self._backdrop_with_curves = previous._backdrop_with_curves

    def _is_comparable_with(self, other: "ChartDrawing") -> bool:
        return other.chart.units == self.chart.units and other._rebuild_key == self._rebuild_key

    def frame(self, snapshot: Snapshot) -> Frame:
        """The ranges of the axes, unless the user zooms."""
        return self._frame

    def outdated_by(self, snapshot: Snapshot) -> bool:
        """Whether the snapshot's cursor has moved so far that a new drawing is needed."""
        return self.chart.rebuild_key(snapshot) != self._rebuild_key

    def reach(self) -> Span:
        """How far along x the user may pan or zoom out."""
        if self.chart.has_round_axis():
            return self.chart.x_span()
        whole = self.chart.frame(every_bound=True).x
        return Span(min(whole.low, self._frame.x.low), max(whole.high, self._frame.x.high))

    def layout(self, size: QSizeF, metrics: TextMetrics, frame: Frame) -> ChartLayout:
        """Share out an area of this size in pixels, for axes that show the frame.

        Placing the labels is slow, so a recent layout is given again if nothing has changed.
        """
        wanted = (size.width(), size.height(), metrics.theme, metrics.em, metrics.parts, frame)
        for made_for, layout in self._recent_layouts:
            if made_for == wanted:
                return layout
        cautions = Cautions(self._broken_assumptions, size, metrics)
        size = QSizeF(size.width(), cautions.top)
        axes, labels = self._lay_out(size, metrics, frame)
        layout = ChartLayout(size, axes, labels, cautions)
        self._recent_layouts.append((wanted, layout))
        return layout

    def on_the_way(self, layout: ChartLayout, frame: Frame) -> ChartLayout:
        """A layout whose axes show a frame that is gliding towards its own.

        The labels already stand where they will stay, since placing them anew would make them hop.
        """
        return replace(layout, axes=replace(layout.axes, frame=frame, band=self._band_for(frame)))

    def _band_for(self, frame: Frame) -> Span | None:
        """The values above the break in the y axis, if it has one."""
        if not self.chart.scale.breaks:
            return None
        return band_above_break(frame.y, self.chart.bound_readings(frame.x))

    def _lay_out(self, size: QSizeF, metrics: TextMetrics, frame: Frame) -> tuple[Axes, Labels]:
        """The chart's axes, and its names: on the marks if they fit, and else in a legend."""
        chart, em = self.chart, metrics.em
        width, height = size.width(), size.height()
        head = head_height(metrics, note_lines(chart, metrics, width))
        band = self._band_for(frame)

        def axes_between(top: float, side_width: float) -> Axes:
            """The axes below `top`, with `side_width` kept free beyond their right margin."""
            left = Y_AXIS_WIDTH * em
            right = width - max(side_width, 0) - _RIGHT_MARGIN * em
            top += _TOP_MARGIN * em
            bottom = height - X_AXIS_HEIGHT * em
            return Axes(left, top, max(right, left + em), max(bottom, top + em), frame, band)

        return arrange_labels(chart, size, head, metrics, axes_between)

    @property
    def scrolled_height(self) -> float:
        """The least height that it wants on a phone, where a page can scroll, in ems."""
        return 0

    def stop_at(self, layout: ChartLayout, x: float, y: float) -> Stop:
        """The stop that is read while the pointer is at the pixel (x, y), if any."""
        if not layout.axes.rect.contains(x, y):
            return None
        return self.chart.stop_near(layout.axes.x_at(x))

    def target_at(self, layout: ChartLayout, em: float, x: float, y: float) -> Target | None:
        """What a click at the pixel (x, y) opens, if anything. `em` is the size of the type."""
        chart, axes = self.chart, layout.axes
        if labelled := layout.labels.mark_at(x, y):
            return labelled.opens
        stop = chart.stop_near(axes.x_at(x))
        if stop is None or not axes.rect.adjusted(-em, -em, em, em).contains(x, y):
            return None
        across = x_pixel(axes, chart.scale, chart.x_at(stop)) - x

        def distance(reading: float) -> float:
            return math.hypot(across, y_pixel(axes, chart.scale, reading) - y) / em

        return chart.target(stop, distance)

    def handle_at(
        self, layout: ChartLayout, snapshot: Snapshot, em: float, x: float, y: float
    ) -> Handle | None:
        """What can be dragged from the pixel (x, y), if anything."""
        return None

    def meaning_at(
        self, layout: ChartLayout, snapshot: Snapshot, em: float, x: float, y: float
    ) -> str:
        """What the mark at the pixel (x, y) means, as plain text for a tooltip; or nothing."""
        is_on_y_axis = 0 <= x < layout.axes.left
        return _BREAK_MEANING if is_on_y_axis and layout.axes.band is not None else ""

    def draw(
        self, painter: Painter, layout: ChartLayout, snapshot: Snapshot, hovered: Stop = None
    ) -> None:
        """Draw the chart at the snapshot's cursor, and read it at the stop `hovered`, if any."""
        self._draw_chart(painter, layout, snapshot, hovered)
        layout.cautions.draw(painter)
        # Outside a lecture, the window has a bar under the chart that shows the progress.
        if self.chart.unfinished and painter.parts.medium != "window":
            draw_unfinished(painter, layout.axes, self.chart.unfinished)

    def _draw_chart(
        self, painter: Painter, layout: ChartLayout, snapshot: Snapshot, hovered: Stop
    ) -> None:
        chart, axes = self.chart, layout.axes
        if chart.notice and not chart.bounds:
            draw_notice(painter, layout.size, chart.notice)
            return
        resting = chart.stop_read(snapshot, None)  # On a chart of one run, this is the cursor.
        read = chart.stop_read(snapshot, hovered)
        if not isinstance(chart, OneRunChart) or resting is None:
            self._draw_cached_backdrop(painter, layout)
        elif painter.live and not snapshot.game:
            self._uncover_curves(painter, layout, chart, resting)
        else:  # A game's later rounds have not been played yet, so they cannot be painted ahead.
            self._draw_cached_backdrop(painter, layout)
            _draw_curves(painter, layout, chart, resting)
        self._draw_cursor(painter, layout, resting, snapshot.cursor.completed)
        if read is not None and read != resting:
            x = x_pixel(axes, chart.scale, chart.x_at(read))
            _draw_vertical(painter, layout, x, resting, painter.theme.accent)
            self._draw_markers_at(painter, axes, read, x)
        if chart.notice:
            _draw_notice_in_plot(painter, axes, chart.notice)
        layout.labels.draw_values(painter, axes, read, resting)
        subtitle = chart.subtitle(read)
        draw_title(painter, layout.size.width(), chart.title, subtitle, hovered=read != resting)

    def _draw_cached_backdrop(
        self, painter: Painter, layout: ChartLayout, part: QRectF | None = None
    ) -> None:
        draw = partial(self._draw_backdrop, layout=layout)
        self._backdrop.draw(painter, layout.size, (layout, painter.theme), draw, part)

    def _uncover_curves(
        self, painter: Painter, layout: ChartLayout, chart: OneRunChart, completed: int
    ) -> None:
        """Copy a picture of the whole run's curves as far as a round, and the backdrop beyond."""
        size = layout.size
        reached = x_pixel(layout.axes, chart.scale, completed)

        def draw_whole_run(painter: Painter) -> None:
            self._draw_cached_backdrop(painter, layout)
            _draw_curves(painter, layout, chart, chart.horizon)

        if not reached > layout.axes.left:  # On a log axis, round 0 is at no number.
            self._draw_cached_backdrop(painter, layout)
            return
        uncovered = QRectF(0, 0, min(reached, size.width()), size.height() + 1)
        # The two parts overlap by a pixel, so that no rounding leaves a gap between them.
        beyond = QRectF(uncovered.right() - 1, 0, size.width(), size.height() + 1)
        self._draw_cached_backdrop(painter, layout, beyond)
        key = (layout, painter.theme)
        self._backdrop_with_curves.draw(painter, size, key, draw_whole_run, uncovered)

    def _draw_backdrop(self, painter: Painter, layout: ChartLayout) -> None:
        """Draw all that stays the same wherever the cursor and the pointer are."""
        chart, axes = self.chart, layout.axes
        _draw_y_axis(painter, axes, chart)
        draw_note(painter, note_lines(chart, painter, layout.size.width()))
        marks = MarkPainter(painter, axes, chart, layout.labels)
        if not chart.ends_at_cursor():
            marks.draw_in_layers([*chart.unlisted, *chart.bounds, *chart.ghosts, *chart.curves])
        _draw_x_axis(painter, axes, chart)
        if isinstance(chart, OneRunChart) and chart.bounds:
            marks.draw(sampled_bounds(chart, axes))
        layout.labels.draw_names(painter, axes)

    def _draw_cursor(
        self, painter: Painter, layout: ChartLayout, resting: Stop, completed: int
    ) -> None:
        """Draw the cursor's line, and the markers of the curves that end at it."""
        chart, axes = self.chart, layout.axes
        if resting is not None:
            x = x_pixel(axes, chart.scale, chart.x_at(resting))
        elif chart.has_round_axis() and completed < chart.stops[-1]:
            x = x_pixel(axes, chart.scale, completed)
        else:
            return
        if painter.parts.cursor:
            colour = painter.theme.tint(painter.theme.ink, _CURSOR_TINT)
            _draw_vertical(painter, layout, x, resting, colour)
        if resting is not None:
            self._draw_markers_at(painter, axes, resting, x)

    def _draw_markers_at(self, painter: Painter, axes: Axes, stop: int, x: float) -> None:
        """Draw each curve's marker at a stop, which lies at the pixel `x`."""
        chart = self.chart
        if curve_count(chart) > MOST_THICK_CURVES or not _is_across_plot(axes, x):
            return
        radius = _STOP_MARKER_RADIUS * painter.em
        styles = {mark: style_of(mark, painter) for mark in chart.curves}
        marked = [mark for mark in chart.curves if styles[mark].shape]
        readings = np.array([chart.y_at(mark, stop) for mark in marked])
        for mark, y in zip(marked, y_pixels(axes, chart.scale, readings).tolist(), strict=True):
            style = styles[mark]
            if style.shape and axes.top <= y <= axes.bottom + EDGE_SLACK:
                painter.marker(x, y, style.shape, radius, style.colour, painter.theme.paper)


class SheetDrawing(ChartDrawing):
    """The drawing of a chart that is no single plot. It paints the whole area and never zooms."""

    # It keeps so many ems free above and below its plots.
    head: ClassVar[float]
    foot: ClassVar[float]

    def _lay_out(self, size: QSizeF, metrics: TextMetrics, frame: Frame) -> tuple[Axes, Labels]:
        top = self.head * metrics.em
        bottom = max(size.height() - self.foot * metrics.em, top + metrics.em)
        return Axes(0, top, size.width(), bottom, self._frame), Labels()


def _is_across_plot(axes: Axes, x: float) -> bool:
    return axes.left - EDGE_SLACK <= x <= axes.right + EDGE_SLACK


def _draw_vertical(
    painter: Painter, layout: ChartLayout, x: float, resting: Stop, colour: str
) -> None:
    """Draw a line down the plot, with a gap wherever it would cross some words."""
    if not _is_across_plot(layout.axes, x):
        return
    weight = _CURSOR_WEIGHT * painter.em
    for top, bottom in layout.labels.gaps_at(layout.axes, x, resting):
        painter.block(x - weight / 2, top, weight, bottom - top, colour)


def _draw_curves(painter: Painter, layout: ChartLayout, chart: OneRunChart, last: int) -> None:
    """Draw all of one run's marks but its bounds, up to round `last`."""
    axes = layout.axes
    marks = sampled_curves(chart, axes, last)
    MarkPainter(painter, axes, chart, layout.labels).draw_in_layers(marks)


def _axis_title(painter: Painter, axis: Axis, chart: Chart) -> str:
    title = notation.said(axis.title, chart.view.notation)
    if painter.parts.medium == "figure":  # A figure keeps the exact term, for its reader.
        return title
    return title.replace(PSEUDO_REGRET, PLAIN_REGRET)


def _draw_x_axis(painter: Painter, axes: Axes, chart: Chart) -> None:
    axis = chart.x_axis
    title = _axis_title(painter, axis, chart)
    axes.draw_x(painter, title, log=chart.scale.log_x, whole=axis.whole, names=axis.names)


def _draw_y_axis(painter: Painter, axes: Axes, chart: Chart) -> None:
    axis = chart.y_axis
    title = _axis_title(painter, axis, chart)
    axes.draw_y(painter, title, log=chart.scale.log_y, whole=axis.whole, percent=axis.percent)
    if axis.signed and not chart.scale.log_y and axes.frame.y.low < 0 < axes.frame.y.high:
        weight = _ZERO_LINE_WEIGHT * painter.em
        painter.rule(axes.left, axes.right, axes.y(0.0), painter.theme.muted, weight)


def _draw_notice_in_plot(painter: Painter, axes: Axes, notice: str) -> None:
    """Say why a chart has bounds but no curves, at the foot of its plot."""
    theme = painter.theme
    size = painter.fitting(notice, _NOTICE_SHARE * axes.width, _NOTICE_SIZE, _NOTICE_LEAST_SIZE)
    x = axes.left + axes.width / 2
    y = axes.bottom - _NOTICE_RISE * painter.em
    painter.text(x, y, notice, theme.muted, size, "centre", backing=theme.paper)
