"""The drawing of the arms' lines against the context: its layout, its handles and its tooltips."""

import numpy as np
from PySide6.QtCore import QSizeF

from bandit_explorer.base.arrays import Floats
from bandit_explorer.presentation.charts.contract import Chart
from bandit_explorer.presentation.charts.lines import meanings
from bandit_explorer.presentation.charts.lines.chart import Lines
from bandit_explorer.presentation.charts.lines.slices import Slice, slice_of
from bandit_explorer.presentation.contexts.dragging import LineGrip, can_drag_line
from bandit_explorer.presentation.view.axes.ranges import Frame, Span
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.charts.drawing import (
    X_AXIS_HEIGHT,
    Y_AXIS_WIDTH,
    ChartDrawing,
    ChartLayout,
)
from bandit_explorer.render.charts.handles import GRAB_REACH_EMS, Handle
from bandit_explorer.render.charts.labelling.labels import Labels
from bandit_explorer.render.charts.lines import marks
from bandit_explorer.render.charts.lines.key import KEY_HEIGHT, draw_key, key_words
from bandit_explorer.render.charts.lines.pose import LinesPose
from bandit_explorer.render.charts.posed import PosedDrawing
from bandit_explorer.render.charts.title import draw_note, draw_title, head_height, note_lines
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.text_metrics import TextMetrics

# These lengths are in ems.
_ABOVE_PLOT = marks.PILL_HEIGHT + 2 * marks.STRIP_PITCH + 0.2  # The pill and the strips are here.
_LEAST_NAMES_WIDTH = 2.6
_RIGHT_MARGIN = 0.4
_POINTING_REACH = 0.3

_MOST_NAMES_SHARE = 0.2  # The arms' names take at most this share of the width.
_DRAG_TIP = "Drag its middle to lift it, or an end to tilt it."


def round_subtitle(snapshot: Snapshot) -> str:
    """The words after the title of the view `lines`: whose numbers these are, and when."""
    policy = "the class" if snapshot.game else snapshot.scenario.policy_labels[snapshot.policy]
    return f"in round {snapshot.cursor.round:,}, {policy}"


class LinesDrawing(PosedDrawing[LinesPose]):
    """Each arm's true line, fitted line, band and rewards, and the round's context among them."""

    chart: Lines

    def __init__(self, chart: Chart, snapshot: Snapshot, previous: ChartDrawing | None) -> None:
        super().__init__(chart, snapshot, previous)
        self._arm_labels = snapshot.scenario.arm_labels
        self._key_words = key_words(self.chart, snapshot)

    def frame(self, snapshot: Snapshot) -> Frame:
        return self.chart.frame_at(snapshot) if snapshot.view.means_hidden else self._frame

    def pose(self, snapshot: Snapshot) -> LinesPose:
        lines = self.chart.slice_at(snapshot, self.chart.x_span())
        return LinesPose(lines, float(snapshot.context_vector[self.chart.coordinate]))

    def _lay_out(self, size: QSizeF, metrics: TextMetrics, frame: Frame) -> tuple[Axes, Labels]:
        em = metrics.em
        top = head_height(metrics, note_lines(self.chart, metrics, size.width())) + _ABOVE_PLOT * em
        if metrics.parts.legend:
            top += KEY_HEIGHT * em
        widest = max(metrics.width(label, marks.NAME_SIZE, bold=True) for label in self._arm_labels)
        names_width = max(min(widest, _MOST_NAMES_SHARE * size.width()), _LEAST_NAMES_WIDTH * em)
        left = Y_AXIS_WIDTH * em
        right = size.width() - names_width - (marks.NAME_GAP + _RIGHT_MARGIN) * em
        bottom = size.height() - X_AXIS_HEIGHT * em
        return Axes(left, top, max(right, left + em), max(bottom, top + em), frame), Labels()

    def _draw_backdrop(self, painter: Painter, layout: ChartLayout) -> None:
        chart, axes = self.chart, layout.axes
        width = layout.size.width()
        axes.draw_y(painter, chart.y_axis.title)
        axes.draw_x(painter, chart.x_axis.title, log=False, whole=False)
        draw_note(painter, note_lines(chart, painter, width))
        if painter.parts.legend:
            y = axes.top - (_ABOVE_PLOT + 0.6 * KEY_HEIGHT) * painter.em
            draw_key(painter, self._key_words, y, width)

    def _draw_pose(
        self, painter: Painter, layout: ChartLayout, snapshot: Snapshot, pose: LinesPose
    ) -> None:
        chart, axes = self.chart, layout.axes
        em = painter.em
        room = layout.size.width() - axes.right - marks.NAME_GAP * em
        self._draw_cached_backdrop(painter, layout)
        plot = marks.LineMarks(painter, axes, snapshot, pose)
        plot.draw_bands()
        plot.draw_dots(chart.sample.after(snapshot.cursor.completed))
        plot.draw_strips(room, with_best=chart.is_truth_linear)
        plot.draw_context(chart.coordinate, top=axes.top - _ABOVE_PLOT * em)
        is_on_screen = painter.live and not snapshot.game
        plot.draw_lines(with_handles=is_on_screen and chart.is_truth_linear)
        plot.draw_round()
        if painter.parts.legend:
            plot.draw_names(room)
        subtitle = round_subtitle(snapshot)
        draw_title(painter, layout.size.width(), chart.title, subtitle, hovered=False)

    def _point_at(self, axes: Axes, snapshot: Snapshot, x: float) -> Slice:
        """The lines at the one value of the coordinate that is nearest to the pixel `x`."""
        value = axes.x_at(min(max(x, axes.left), axes.right))
        return slice_of(snapshot, self.chart.coordinate, np.array([value]))

    def handle_at(
        self, layout: ChartLayout, snapshot: Snapshot, em: float, x: float, y: float
    ) -> Handle | None:
        axes, reach = layout.axes, GRAB_REACH_EMS * em
        if not axes.rect.adjusted(-reach, 0, reach, 0).contains(x, y):
            return None
        point = self._point_at(axes, snapshot, x)
        arm = _nearest_line(axes, point.truth, y, reach)
        if arm is None or snapshot.game or not can_drag_line(snapshot.scenario, arm):
            return None
        context = snapshot.context_vector.copy()
        context[self.chart.coordinate] = point.x[0]
        grip = LineGrip(
            arm, self.chart.coordinate, context, Span(*axes.frame.x), axes.frame.y.length
        )
        height = float(point.truth[arm, 0])
        name = f"line of arm {arm + 1}"
        return Handle(name, axes, float(point.x[0]), height, grip.moved, is_vertical=True)

    def meaning_at(
        self, layout: ChartLayout, snapshot: Snapshot, em: float, x: float, y: float
    ) -> str:
        chart, axes = self.chart, layout.axes
        reach = _POINTING_REACH * em
        point = self._point_at(axes, snapshot, x)
        if handle := self.handle_at(layout, snapshot, em, x, y):
            arm = int(np.abs(point.truth[:, 0] - handle.y).argmin())
            if _nearest_line(axes, point.estimates, y, reach / 2) is None:
                return f"{meanings.of_truth(chart, snapshot, point, arm)}\n{_DRAG_TIP}"
        if not axes.left <= x <= axes.right or y > axes.bottom:
            return ""
        if y < axes.top:
            return self._meaning_above_plot(axes, point, em, y)
        for lines, meaning in (
            (point.estimates, meanings.of_estimate),
            (point.draws, meanings.of_draw),
            (point.truth, meanings.of_truth),
        ):
            if (nearest := _nearest_line(axes, lines, y, reach)) is not None:
                return meaning(chart, snapshot, point, nearest)
        return self._meaning_between_lines(axes, snapshot, point, em, x, y)

    def _meaning_above_plot(self, axes: Axes, point: Slice, em: float, y: float) -> str:
        if y >= marks.strip_top(axes, 0, em):
            return "" if np.isnan(point.scores).all() else meanings.PICKS_STRIP
        has_best = self.chart.is_truth_linear and not self.chart.view.means_hidden
        return meanings.BEST_STRIP if has_best and y >= marks.strip_top(axes, 1, em) else ""

    def _meaning_between_lines(
        self, axes: Axes, snapshot: Snapshot, point: Slice, em: float, x: float, y: float
    ) -> str:
        """The meaning of a dot, the context's line or a band, at a pixel that is on no line."""
        chart, reach = self.chart, _POINTING_REACH * em
        dots = chart.sample.after(snapshot.cursor.completed)
        dots_x, dots_y = marks.dot_pixels(axes, dots, snapshot, em)
        distances = np.hypot(dots_x - x, dots_y - y)
        if distances.min(initial=np.inf) <= reach:
            return meanings.of_dot(chart, snapshot, dots, int(distances.argmin()))
        if abs(axes.x(float(snapshot.context_vector[chart.coordinate])) - x) <= reach:
            return meanings.of_context(snapshot)
        lower, upper = point.lower[:, 0], point.upper[:, 0]
        is_within = (lower <= axes.y_at(y)) & (axes.y_at(y) <= upper)
        widths = np.where(is_within, upper - lower, np.inf)
        if np.isfinite(widths).any():
            return meanings.of_band(chart, snapshot, point, int(widths.argmin()))
        return ""


def _nearest_line(axes: Axes, lines: Floats, y: float, reach: float) -> int | None:
    """The arm whose line, given at one x, is nearest to the pixel `y`; None if none is in reach."""
    distances = np.nan_to_num(np.abs(axes.y(lines[:, 0]) - y), nan=np.inf)
    return int(distances.argmin()) if distances.min() <= reach else None
