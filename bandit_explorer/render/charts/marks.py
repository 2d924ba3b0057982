"""Painting a chart's marks: its lines, shades, points, rings, ticks and rugs."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, pairwise

import numpy as np
from PySide6.QtCore import QLineF

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.presentation.charts.contract import Chart
from bandit_explorer.presentation.charts.marks import RUG_SHARE, Form, Mark, Role
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.charts.bars import BarPainter
from bandit_explorer.render.charts.labelling.labels import Labels
from bandit_explorer.render.charts.pixels import x_pixels, y_pixels
from bandit_explorer.render.charts.sampling import MOST_MARKED_CURVES, curve_count
from bandit_explorer.render.charts.style import draw_markers, style_of
from bandit_explorer.render.painter import Painter

MOST_THICK_CURVES = 32  # A chart with more curves draws them one pixel wide.

# These lengths are in ems.
_TICK_WIDTH = 0.16
_TICK_HEIGHT = 0.7
_LONE_MARKER_RADIUS = 0.42
_POINT_RADIUS = 0.24
_ERROR_BAR_WEIGHT = 0.09
_ERROR_CAP_WEIGHT = 0.08
_RING_RADIUS = 0.6
_UPRIGHT_MARKER_RADIUS = 0.36
_BREAK_GAP = 0.6  # A bound is left out this near to a break in the axis.
_JAGGED_SPACING = 0.25  # A noisy curve is drawn thin if its points are closer than this.

# These are shares of a line's usual weight.
_JAGGED_WEIGHT = 0.45
_JOINING_WEIGHT = 0.7  # The line that joins points is this thick.

_ERROR_CAP_REACH = 1.7  # A cap reaches so many of its marker's radii to each side.
_ERROR_SHADE_TINT = 0.35
_MOST_SHADE_POINTS = 300
_RUG_SHADES = 4
_RUG_THICKNESS = 0.85  # A rug's marks fill this share of its row.
_RUG_GAP = 0.15  # The rest of the row lies above them.

# Marks are drawn in this order, so the later lie on top.
_FORM_ORDER = (
    Form.BAND,
    Form.BARS,
    Form.LEVELS,
    Form.LINE,
    Form.UPRIGHT,
    Form.POINTS,
    Form.RING,
    Form.TICKS,
    Form.RUG,
)
# Among marks of one form, a higher layer lies on top. Other roles are in layer 0.
_LAYERS = {Role.POLICY: 1, Role.CLASS: 1, Role.ARM: 1, Role.TOTAL: -1}
_PALE_LAYER = -2


class MarkPainter:
    """It draws one chart's marks."""

    def __init__(self, painter: Painter, axes: Axes, chart: Chart, labels: Labels) -> None:
        self._painter = painter
        self._axes = axes
        self._chart = chart
        self._labels = labels
        self._curve_count = curve_count(chart)

    def draw(self, marks: Iterable[Mark]) -> None:
        """Draw marks in the order given, without the shades of lines."""
        methods: dict[Form, Callable[[Mark], None]] = {
            Form.BAND: self._draw_band,
            Form.BARS: BarPainter(self._painter, self._axes, self._chart).draw,
            Form.LEVELS: self._draw_levels,
            Form.LINE: self._draw_line,
            Form.UPRIGHT: self._draw_upright,
            Form.POINTS: self._draw_points,
            Form.RING: self._draw_ring,
            Form.TICKS: self._draw_ticks,
            Form.RUG: self._draw_rug,
        }
        for mark in marks:
            methods[mark.form](mark)

    def draw_in_layers(self, marks: Iterable[Mark]) -> None:
        """Draw marks with all shades beneath all lines, and the selected policy's line on top."""
        marks = sorted(marks, key=self._drawing_order)
        self.draw(mark for mark in marks if mark.form == Form.BAND)
        for mark in marks:
            if mark.form == Form.LINE and mark.low is not None:
                colour = style_of(mark, self._painter).colour
                self._shade(mark, self._painter.theme.tint(colour, _ERROR_SHADE_TINT))
        self.draw(mark for mark in marks if mark.form != Form.BAND)

    def _drawing_order(self, mark: Mark) -> tuple[int, int, bool]:
        layer = _PALE_LAYER if mark.is_ghost or mark.is_faded else _LAYERS.get(mark.role, 0)
        is_selected = mark.position == self._chart.view.policy
        return _FORM_ORDER.index(mark.form), layer, is_selected

    def _x(self, values: Floats | Ints) -> Floats:
        return x_pixels(self._axes, self._chart.scale, values)

    def _y(self, readings: Floats) -> Floats:
        return y_pixels(self._axes, self._chart.scale, readings)

    def _is_in_plot(self, x: float, y: float) -> bool:
        """Whether a point is in the plot, or within a pixel of its sides or its foot."""
        return self._axes.rect.adjusted(-1, 0, 1, 1).contains(x, y)

    def _shade(self, mark: Mark, colour: str) -> None:
        """Shade between a mark's `low` and `high`. The shape is cut to the plot, not clipped."""
        assert mark.low is not None
        assert mark.high is not None
        axes = self._axes
        x = self._x(mark.x)
        is_known = np.isfinite(x + mark.low + mark.high)
        if is_known.sum() < 2:
            return
        x = x[is_known]
        left, right = np.clip(x[[0, -1]], axes.left, axes.right)
        grid = np.linspace(left, right, min(int(axes.width / 2) + 2, _MOST_SHADE_POINTS))
        # An edge far off the plot is first brought nearer, so that it can be interpolated.
        far = 10 * axes.height

        def edge(readings: Floats) -> Floats:
            y = np.clip(self._y(readings[is_known]), axes.top - far, axes.bottom + far)
            return np.column_stack([grid, np.clip(np.interp(grid, x, y), axes.top, axes.bottom)])

        self._painter.area(np.vstack([edge(mark.low), edge(mark.high)[::-1]]), colour)

    def _draw_band(self, mark: Mark) -> None:
        self._shade(mark, style_of(mark, self._painter).colour)

    def _polylines_of(self, mark: Mark) -> list[Floats]:
        """The visible parts of a line, in pixels. A gap in its values is a gap in the line."""
        x, y = self._chart.scale.x(mark.x), self._chart.scale.y(mark.y)
        if mark.after:  # Such a mark is sampled, so its gaps would come and go with the zoom.
            return self._axes.visible_runs(x, y)
        polylines = []
        gaps = np.flatnonzero(np.isnan(y)).tolist()
        for start, end in pairwise([0, *gaps, len(y)]):
            if end - start > 1:
                polylines += self._axes.visible_runs(x[start:end], y[start:end])
        return polylines

    def _stroke(self, mark: Mark, share_of_weight: float) -> list[Floats]:
        """Draw a mark's line, and return its visible parts."""
        style = style_of(mark, self._painter)
        weight = share_of_weight * style.weight if self._curve_count <= MOST_THICK_CURVES else 1.0
        polylines = self._polylines_of(mark)
        if self._axes.band is not None and mark.role == Role.BOUND:
            polylines = [part for line in polylines for part in self._parted_at_break(line)]
        for polyline in polylines:
            self._painter.curve(polyline, style.colour, weight, style.dashes)
        return polylines

    def _parted_at_break(self, line: Floats) -> list[Floats]:
        """A rising line, with a gap where it crosses the axis's break, so that it shows no kink."""
        reach = _BREAK_GAP * self._painter.em
        foot, top = self._axes.break_y + reach, self._axes.break_y - reach
        xs, ys = line[::-1].T  # From its end, the line's y grows.
        if not (ys[0] < top and ys[-1] > foot):
            return [line]
        lower = np.vstack([line[line[:, 1] > foot], [np.interp(foot, ys, xs), foot]])
        upper = np.vstack([[np.interp(top, ys, xs), top], line[line[:, 1] < top]])
        return [lower, upper]

    def _draw_line(self, mark: Mark) -> None:
        if mark.is_marker:
            self._draw_lone_marker(mark)
        else:
            self._draw_curve(mark)

    def _draw_curve(self, mark: Mark) -> None:
        painter = self._painter
        polylines = self._stroke(mark, _JAGGED_WEIGHT if self._is_jagged(mark) else 1)
        # Markers tie a curve to a legend, and tell curves apart in grey.
        needs_markers = self._labels.has_legend or painter.theme.name == "print"
        if needs_markers and self._curve_count <= MOST_MARKED_CURVES:
            draw_markers(painter, self._axes, polylines, style_of(mark, painter), mark.position)

    def _is_jagged(self, mark: Mark) -> bool:
        """Whether a noisy curve's points are so close that a full line would be a smear."""
        if not mark.is_noisy:
            return False
        axes = self._axes
        x = self._x(mark.x)
        visible = np.count_nonzero((axes.left <= x) & (x <= axes.right))
        return bool(visible * _JAGGED_SPACING * self._painter.em > axes.width)

    def _draw_lone_marker(self, mark: Mark) -> None:
        """Draw a line of one point."""
        painter = self._painter
        style = style_of(mark, painter)
        x, y = self._x(mark.x)[0], self._y(mark.y)[0]
        if style.shape and self._is_in_plot(x, y):
            painter.marker(x, y, style.shape, _LONE_MARKER_RADIUS * painter.em, style.colour)

    def _draw_levels(self, mark: Mark) -> None:
        """Draw each stretch of one value. Round t reaches from t − 1 to t."""
        axes = self._axes
        style = style_of(mark, self._painter)
        edges = np.clip(self._x(mark.x), axes.left, axes.right)
        for y, left, right in _stretches(self._y(mark.y[1:]), edges):
            if left < right and axes.top <= y <= axes.bottom:
                self._painter.line(
                    QLineF(left, y, right, y), style.colour, style.weight, style.dashes
                )

    def _draw_ticks(self, mark: Mark) -> None:
        painter, axes = self._painter, self._axes
        colour = style_of(mark, painter).colour
        width, height = _TICK_WIDTH * painter.em, _TICK_HEIGHT * painter.em
        for x in np.unique(self._x(mark.x).round()).tolist():
            if axes.left <= x <= axes.right:
                painter.block(x - width / 2, axes.bottom - height, width, height, colour)

    def _draw_rug(self, mark: Mark) -> None:
        """Draw a row in which a stretch is darker if more of its rounds add to the count."""
        assert mark.after is not None
        painter, axes = self._painter, self._axes
        rows = [other.position for other in self._chart.unlisted if other.form == Form.RUG]
        rows_from_foot = len(rows) - rows.index(mark.position)
        height = RUG_SHARE * axes.height
        top = axes.bottom - (rows_from_foot + 0.1) * height
        painter.block(axes.left, top - _RUG_GAP * height, axes.width, height, painter.theme.paper)

        colour = style_of(mark, painter).colour
        rounds = mark.x.astype(np.int64)
        edges = np.clip(self._x(rounds), axes.left, axes.right).round()
        shades = np.ceil(_RUG_SHADES * np.diff(mark.after(rounds)) / np.diff(rounds))
        for shade, left, right in _stretches(shades, edges):
            if shade and left < axes.right:
                tint = painter.theme.tint(colour, 0.4 + 0.15 * shade)  # The darkest is full colour.
                painter.block(left, top, max(right - left, 1), _RUG_THICKNESS * height, tint)

    def _draw_points(self, mark: Mark) -> None:
        assert mark.low is not None
        assert mark.high is not None
        painter = self._painter
        style = style_of(mark, painter)
        shape = style.shape if style.shape else "circle"
        self._stroke(mark, _JOINING_WEIGHT)
        # Markers shrink as points crowd, and stay small enough to let the error bars show.
        radius = min(_POINT_RADIUS * painter.em, 0.3 * self._axes.width / len(mark.x))
        columns = (self._x(mark.x), self._y(mark.y), self._y(mark.low), self._y(mark.high))
        for x, y, bottom, top in np.column_stack(columns).tolist():
            if not self._is_in_plot(x, y) or np.isnan(y):
                continue
            if bottom > top:
                self._draw_error_bar(x, bottom, top, radius, style.colour)
            painter.marker(x, y, shape, radius, style.colour)

    def _draw_error_bar(
        self, x: float, bottom: float, top: float, radius: float, colour: str
    ) -> None:
        painter = self._painter
        bottom, top = self._axes.clamp(bottom), self._axes.clamp(top)
        painter.line(QLineF(x, bottom, x, top), colour, min(_ERROR_BAR_WEIGHT * painter.em, radius))
        reach = _ERROR_CAP_REACH * radius
        for y in (bottom, top):
            painter.rule(x - reach, x + reach, y, colour, _ERROR_CAP_WEIGHT * painter.em)

    def _draw_ring(self, mark: Mark) -> None:
        painter = self._painter
        x, y = self._x(mark.x)[0], self._y(mark.y)[0]
        if not self._is_in_plot(x, y):
            return
        painter.ring(x, y, _RING_RADIUS * painter.em, style_of(mark, painter).colour)

    def _draw_upright(self, mark: Mark) -> None:
        painter, axes = self._painter, self._axes
        style = style_of(mark, painter)
        top = self._labels.top_of(mark, axes)
        # The line of a change that the cursor has not reached has no x at all.
        for x in self._x(mark.x).tolist():
            if not axes.left <= x <= axes.right:
                continue
            painter.line(QLineF(x, top, x, axes.bottom), style.colour, style.weight, style.dashes)
            if style.shape:
                painter.marker(
                    x, top, style.shape, _UPRIGHT_MARKER_RADIUS * painter.em, style.colour
                )


def _stretches(values: Floats, edges: Floats) -> Iterator[tuple[float, float, float]]:
    """The value, left edge and right edge of each stretch of equal values.

    `values[i]` holds from `edges[i]` to `edges[i + 1]`.
    """
    edge_list = edges.tolist()
    start = 0
    for value, stretch in groupby(values.tolist()):
        end = start + len(list(stretch))
        yield value, edge_list[start], edge_list[end]
        start = end
