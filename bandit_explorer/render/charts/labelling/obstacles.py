"""Where a chart's marks lie in pixels, so that words can keep clear of them."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from bandit_explorer.base.arrays import Floats
from bandit_explorer.presentation.charts.contract import Chart
from bandit_explorer.presentation.charts.marks import RUG_SHARE, Form, Mark, Role
from bandit_explorer.presentation.charts.one_run import OneRunChart
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.charts.labelling.free_space import ColumnExtents, FreeSpace
from bandit_explorer.render.charts.pixels import x_pixels, y_pixels
from bandit_explorer.render.charts.sampling import sampled_bounds, sampled_curves
from bandit_explorer.render.charts.style import style_of
from bandit_explorer.render.text_metrics import TextMetrics

# These lengths are in ems.
_LINE_MARGIN = 0.12  # Words keep this far from the edge of a line.
_MARKER_MARGIN = 0.4  # They keep this far from the middle of a line that may bear markers.
_POINT_MARGIN = 0.5  # So far do they keep from a lone marker, or from an error bar.
_RING_MARGIN = 0.7
_TICKS_HEIGHT = 0.8
_BREAK_HEIGHT = 0.4  # This is for the teeth that mark a break in the y axis.
_NOTICE_HEIGHT = 2.0

_BAND_INSET = 0.15  # This is a share of the band's height.


class Obstacles:
    """A chart's marks as they are painted once the whole run has played.

    Attributes:
        painted: Each of the chart's marks, with its `x` and `y` filled in.
    """

    def __init__(self, chart: Chart, axes: Axes, metrics: TextMetrics) -> None:
        self._chart = chart
        self._axes = axes
        self._metrics = metrics
        marks = [*chart.curves, *chart.unlisted, *chart.ghosts, *chart.bounds]
        painted = marks
        if isinstance(chart, OneRunChart):
            painted = [*sampled_curves(chart, axes, chart.horizon), *sampled_bounds(chart, axes)]
        self.painted = dict(zip(marks, painted, strict=True))
        self._points: dict[Mark, Floats] = {}
        self._parts: dict[Mark, list[Floats]] = {}

    def points_of(self, mark: Mark) -> Floats:
        """The points of a line at which it has a value, as rows of (x, y). Some may be far off."""
        if mark not in self._points:
            painted, scale = self.painted[mark], self._chart.scale
            xs, ys = x_pixels(self._axes, scale, painted.x), y_pixels(self._axes, scale, painted.y)
            self._points[mark] = np.column_stack([xs, ys])[np.isfinite(xs) & np.isfinite(ys)]
        return self._points[mark]

    def visible_parts(self, mark: Mark) -> list[Floats]:
        """The parts of a mark's line that are in the plot. A part may be a single point."""
        if mark not in self._parts:
            self._parts[mark] = self._cut_to_plot(mark)
        return self._parts[mark]

    def _cut_to_plot(self, mark: Mark) -> list[Floats]:
        painted, scale = self.painted[mark], self._chart.scale
        if len(painted.x) > 1:
            return self._axes.visible_runs(scale.x(painted.x), scale.y(painted.y))
        plot = self._axes.rect.adjusted(-1, 0, 1, 1)
        return [point[None] for point in self.points_of(mark) if plot.contains(QPointF(*point))]

    def line_inside(self, band: Mark) -> Floats:
        """A line that runs within a band's visible part, near its lower edge, as rows of (x, y)."""
        painted = self.painted[band]
        lows, highs = self._clamped_ys(painted.low), self._clamped_ys(painted.high)
        xs = x_pixels(self._axes, self._chart.scale, painted.x)
        points = np.column_stack([xs, lows + _BAND_INSET * (highs - lows)])
        line: Floats = points[np.isfinite(points).all(axis=1)]
        return line

    def upright_x(self, mark: Mark) -> float:
        """The x of an upright line, which may be beyond the plot."""
        return float(x_pixels(self._axes, self._chart.scale, mark.x[:1])[0])

    def fill(self, space: FreeSpace) -> dict[Mark, ColumnExtents]:
        """Enter the marks in the free space, and return the outlines of lines, points and bands."""
        outlines = {}
        for mark, painted in self.painted.items():
            if painted.form in (Form.LINE, Form.LEVELS, Form.POINTS, Form.RING):
                outlines[mark] = space.outline(self.visible_parts(mark))
                self._add_line(space, mark, outlines[mark])
            if painted.form == Form.BARS:
                self._add_bars(space, painted)
            elif painted.form == Form.POINTS:
                self._add_error_bars(space, painted)
            elif painted.form in (Form.BAND, Form.LINE) and painted.low is not None:
                shade = self._shade_outline(space, painted)
                grid = space.shaded if painted.form == Form.BAND else space.dark
                grid |= space.cells_of(shade)
                outlines.setdefault(mark, shade)
            elif painted.form == Form.UPRIGHT and not mark.label:
                self._add_upright(space, mark)
        if self._axes.band is not None:
            height = _BREAK_HEIGHT * space.em
            teeth = QRectF(
                self._axes.left, self._axes.break_y - height / 2, self._axes.width, height
            )
            space.taken[space.window(teeth)] = True
        foot = self.foot_height()
        if foot:
            strip = QRectF(self._axes.left, self._axes.bottom - foot, self._axes.width, foot)
            space.taken[space.window(strip)] = True
        space.shaded |= space.dark
        return outlines

    def _add_line(self, space: FreeSpace, mark: Mark, outline: ColumnExtents) -> None:
        cells = space.cells_of(outline, self._margin(mark))
        if self._chart.ends_at_cursor() and mark not in self._chart.bounds:
            space.unfolding |= cells
        else:
            space.taken |= cells

    def _add_upright(self, space: FreeSpace, mark: Mark) -> None:
        """Enter an upright line that has no flag. One at a change of means is only a guide."""
        margin = self._margin(mark)
        axes = self._axes
        x = min(max(self.upright_x(mark), -axes.right), 2 * axes.right)
        grid = space.shaded if mark.role == Role.CHANGE else space.taken
        grid[space.window(QRectF(x - margin, axes.top, 2 * margin, axes.height))] = True

    def _margin(self, mark: Mark) -> float:
        metrics = self._metrics
        if mark.form == Form.RING:
            return _RING_MARGIN * metrics.em
        if mark.is_marker:
            return _POINT_MARGIN * metrics.em
        style = style_of(mark, metrics)
        margin = style.weight * metrics.theme.boldness / 2 + _LINE_MARGIN * metrics.em
        return max(margin, _MARKER_MARGIN * metrics.em) if style.shape else margin

    def _clamped_ys(self, readings: Floats | None) -> Floats:
        assert readings is not None
        axes = self._axes
        return np.clip(y_pixels(axes, self._chart.scale, readings), axes.top, axes.bottom)

    def _add_error_bars(self, space: FreeSpace, mark: Mark) -> None:
        xs = x_pixels(self._axes, self._chart.scale, mark.x)
        bars = np.column_stack([xs, self._clamped_ys(mark.high), self._clamped_ys(mark.low)])
        reach = _POINT_MARGIN * space.em
        end = _LINE_MARGIN * space.em
        for x, top, bottom in bars[np.isfinite(bars).all(axis=1)].tolist():
            bar = QRectF(x - reach, top - end, 2 * reach, bottom - top + 2 * end)
            space.taken[space.window(bar)] = True

    def _add_bars(self, space: FreeSpace, mark: Mark) -> None:
        assert mark.low is not None
        assert mark.high is not None
        axes, scale = self._axes, self._chart.scale
        sides = [x_pixels(axes, scale, mark.low), x_pixels(axes, scale, mark.high)]
        bars = np.column_stack([*sides, self._clamped_ys(mark.y)])
        for left, right, top in bars[np.isfinite(bars).all(axis=1)].tolist():
            space.dark[space.window(QRectF(left, top, right - left, axes.bottom - top))] = True

    def _shade_outline(self, space: FreeSpace, mark: Mark) -> ColumnExtents:
        xs = x_pixels(self._axes, self._chart.scale, mark.x)
        edges = []
        for readings in (mark.low, mark.high):
            edge = np.column_stack([xs, self._clamped_ys(readings)])
            edges.append(edge[np.isfinite(edge).all(axis=1)])
        return space.outline([edge for edge in edges if len(edge)])

    def foot_height(self) -> float:
        """The height at the plot's foot that rugs, ticks or a notice take."""
        chart, em = self._chart, self._metrics.em
        forms = [mark.form for mark in self.painted]
        heights = [0.0]
        if Form.RUG in forms:
            heights.append((forms.count(Form.RUG) + 0.5) * RUG_SHARE * self._axes.height)
        if Form.TICKS in forms:
            heights.append(_TICKS_HEIGHT * em)
        if chart.notice:
            heights.append(_NOTICE_HEIGHT * em)
        return max(heights)
