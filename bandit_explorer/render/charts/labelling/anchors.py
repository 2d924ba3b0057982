"""What each label on a plot should stand near: a line's end, a point, or the top of an upright."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

import numpy as np
from PySide6.QtCore import QPointF

from bandit_explorer.base.arrays import Floats
from bandit_explorer.presentation.charts.contract import Chart
from bandit_explorer.presentation.charts.marks import Form, Mark
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.charts.labelling.free_space import ColumnExtents, FreeSpace
from bandit_explorer.render.charts.labelling.label_text import NAME_LINE, LabelText
from bandit_explorer.render.charts.labelling.labels import names_all_ghosts
from bandit_explorer.render.charts.labelling.obstacles import Obstacles
from bandit_explorer.render.charts.labelling.placement import GAP, Anchor
from bandit_explorer.render.charts.pixels import EDGE_SLACK, x_pixel, y_pixel
from bandit_explorer.render.spacing import spread_out

Edge = Literal["", "top", "left", "right"]

# These are the costs of each em between a label and its focus.
_LINE_PULL = 0.2
_POINT_PULL = 0.6

# The caption of a line that unfolds stands at this share of the plot's width, to be seen early.
_EARLY_SHARE = 0.35
_NEAR_END = 2.5  # A line that ends within so many ems of the plot's edge is named in any margin.


class HeadPath(NamedTuple):
    """A curve of one run: its outline, the y of its head at some x, and the x at which it ends."""

    line: ColumnExtents
    heights: Floats
    end: float


class Anchors:
    """The anchors of a chart's marks. Making this enters the marks in the free space."""

    def __init__(self, chart: Chart, axes: Axes, obstacles: Obstacles, space: FreeSpace) -> None:
        self._chart = chart
        self._axes = axes
        self._obstacles = obstacles
        self._space = space
        self._outlines = obstacles.fill(space)
        for mark in chart.labelled:
            if mark in self._outlines and not names_all_ghosts(mark, chart):
                space.add_rival(self._outlines[mark])

    def edge_passed_by(self, mark: Mark) -> Edge:
        """The edge of the plot beyond which a label's value lies; empty if there is none."""
        axes = self._axes
        if mark.form == Form.UPRIGHT:
            x = self._obstacles.upright_x(mark)
            if x < axes.left:
                return "left"
            return "right" if x > axes.right else ""
        if self.point_read_at_rest(mark):
            return ""
        points = self._points_in_view(mark)
        return "top" if len(points) and points[-1, 1] < axes.top - EDGE_SLACK else ""

    def _points_in_view(self, mark: Mark) -> Floats:
        points = self._obstacles.points_of(mark)
        in_view: Floats = points[points[:, 0] <= self._axes.right + EDGE_SLACK]
        return in_view

    def of(self, mark: Mark) -> Anchor | None:
        """A mark's anchor; None for a marker that lies beyond the view, and so needs no label."""
        axes = self._axes
        if mark.form == Form.UPRIGHT:
            x = min(max(self._obstacles.upright_x(mark), axes.left), axes.right)
            pole = self._space.outline([np.array([[x, axes.top], [x, axes.bottom]])])
            return Anchor(pole, QPointF(x, axes.top), _POINT_PULL, is_pole=True)
        points = self._points_in_view(mark)
        is_point = mark.is_marker or mark.form == Form.RING
        if is_point and not len(points):
            return None
        parts = self._obstacles.visible_parts(mark)
        if not parts:
            return self._at_edge(points)
        outline = self._outlines[mark]
        if ring := self._ring_of(mark):
            return Anchor(outline, ring, _POINT_PULL, names_focus=True)
        if point := self.point_read_at_rest(mark):
            return Anchor(outline, point, _LINE_PULL)
        x, y = parts[-1][-1].tolist()
        if mark.level is not None:
            y = axes.clamp(np.nan_to_num(y_pixel(axes, self._chart.scale, mark.level), nan=y))
        return Anchor(outline, QPointF(x, y), _POINT_PULL if is_point else _LINE_PULL)

    def of_note(self, mark: Mark) -> Anchor | None:
        """The anchor of a mark's caption; None if the mark is out of view."""
        axes = self._axes
        if mark.form == Form.UPRIGHT:
            return None if self.edge_passed_by(mark) else self.of(mark)
        if mark.form == Form.RUG:
            y = axes.bottom - self._obstacles.foot_height()
            return self._along(np.array([[axes.left, y], [axes.right, y]]))
        if mark.form == Form.BAND:
            return self._along(self._obstacles.line_inside(mark))
        if mark.form == Form.LEVELS:  # Its jumps are not drawn, so its last stretch is named.
            points = self._points_in_view(mark)
            if not len(points) or not axes.top <= points[-1, 1] <= axes.bottom:
                return None
            return self._along(points[points[:, 1] == points[-1, 1]])
        parts = self._obstacles.visible_parts(mark)
        anchor = self.of(mark) if parts else None
        if anchor is None or not self._chart.ends_at_cursor():
            return anchor
        x = axes.left + _EARLY_SHARE * axes.width
        y = float(np.interp(x, *np.vstack(parts).T))
        return anchor._replace(focus=QPointF(x, y))

    def _along(self, line: Floats) -> Anchor | None:
        """The anchor of a caption that stands early on a line, given as rows of (x, y)."""
        if len(line) < 2:
            return None
        start, end = np.clip(line[[0, -1], 0], self._axes.left, self._axes.right).tolist()
        x = start + _EARLY_SHARE * (end - start)
        focus = QPointF(x, float(np.interp(x, *line.T)))
        return Anchor(self._space.outline([line]), focus, _LINE_PULL)

    def _at_edge(self, points: Floats) -> Anchor:
        """The anchor of a mark that is wholly out of view: the plot's top, or else its foot."""
        axes = self._axes
        is_above = len(points) > 0 and points[-1, 1] < axes.top
        y = axes.top if is_above else axes.bottom
        edge = self._space.outline([np.array([[axes.left, y], [axes.right, y]])])
        return Anchor(edge, QPointF(axes.right, y), _LINE_PULL)

    def _ring_of(self, mark: Mark) -> QPointF | None:
        """The centre of a curve's ring, if that has no caption and so shares the curve's label."""
        if mark.is_ghost:
            return None
        for other in self._chart.unlisted:
            if other.form == Form.RING and not other.caption and other.has_owner_of(mark):
                parts = self._obstacles.visible_parts(other)
                return QPointF(*parts[0][0].tolist()) if parts else None
        return None

    def point_read_at_rest(self, mark: Mark) -> QPointF | None:
        """The point whose value a label gives, if that is in view and is not the line's end."""
        chart, axes = self._chart, self._axes
        if chart.home == -1:
            return None
        x = x_pixel(axes, chart.scale, chart.x_at(chart.home))
        point = QPointF(x, y_pixel(axes, chart.scale, chart.y_at(mark, chart.home)))
        return point if axes.holds_y(point.y()) and axes.rect.contains(point) else None

    def path_of(self, mark: Mark, heads: Floats) -> HeadPath:
        """A curve that ends at the cursor. Until it has a value, its head is at the plot's foot."""
        axes = self._axes
        line = self._outlines[mark]
        xs, ys = self._obstacles.points_of(mark).T
        if not len(xs):
            return HeadPath(line, np.full(len(heads), axes.bottom), axes.right)
        heights = np.interp(heads, xs, np.clip(ys, axes.top, axes.bottom), left=axes.bottom)
        return HeadPath(line, heights, min(max(xs[-1], axes.left), axes.right))

    def spread(
        self, anchors: Mapping[Mark, Anchor], texts: Mapping[Mark, LabelText]
    ) -> dict[Mark, Anchor]:
        """The anchors, with those of lines that reach a margin moved into a column there."""
        axes, space = self._axes, self._space
        ends = {}
        for mark, anchor in anchors.items():
            columns = np.flatnonzero(np.isfinite(anchor.outline.tops))
            if anchor.names_focus:  # Level with their rings, the labels rank the curves' peaks.
                ends[mark] = anchor.focus.y()
            elif space.xs[columns[-1]] > axes.right - _NEAR_END * space.em:
                is_at_end = anchor.focus.x() > axes.right - _NEAR_END * space.em
                ends[mark] = anchor.focus.y() if is_at_end else anchor.outline.tops[columns[-1]]
        # A row more than each label needs lets it move to the nearest row of the grid.
        heights = [(space.cells_for(texts[mark].height) + 1) * space.cell for mark in ends]
        half_line = NAME_LINE * space.em / 2
        middles = [
            y + height / 2 - half_line for y, height in zip(ends.values(), heights, strict=True)
        ]
        tops = spread_out(middles, heights, space.ys[0], space.ys[-1])
        moved = dict(anchors)
        for mark, top in zip(ends, tops, strict=True):
            focus = QPointF(axes.right, top + half_line)
            moved[mark] = anchors[mark]._replace(focus=focus, names_focus=False)
        return moved

    def in_placing_order(
        self, anchors: Mapping[Mark, Anchor], texts: Mapping[Mark, LabelText], *, from_top: bool
    ) -> list[Mark]:
        """The marks in the order in which their labels choose places.

        Lines go from the lowest, or else `from_top`. Uprights start lower and lower, so that none
        crosses a flag: first come those whose flags must fly left, from the rightmost, and then the
        rest from the leftmost.
        """

        def rank(mark: Mark) -> tuple[int, float]:
            focus = anchors[mark].focus
            if mark.form != Form.UPRIGHT:
                return int(mark.is_ghost), focus.y() if from_top else -focus.y()
            flag_end = focus.x() + GAP * self._space.em + texts[mark].width
            return (1, -focus.x()) if flag_end > self._space.xs[-1] else (2, focus.x())

        return sorted(anchors, key=rank)
