"""A chart, drawn alike on screen and in a figure."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF, QSizeF

from bandit_explorer.presentation.charts.contract import Chart
from bandit_explorer.presentation.charts.marks import Stop, Target
from bandit_explorer.presentation.charts.one_run import OneRunChart
from bandit_explorer.presentation.charts.traits import Labelling
from bandit_explorer.presentation.view import notation
from bandit_explorer.presentation.view.ranges import Frame, Span
from bandit_explorer.presentation.view.shown_bounds import VACUOUS
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.charts.cautions import Cautions, draw_unfinished
from bandit_explorer.render.charts.end_labels import EndLabels, Flags, Labels
from bandit_explorer.render.charts.labels import BoundLabels
from bandit_explorer.render.charts.legend import Legend, draw_title
from bandit_explorer.render.charts.marks import MOST_MARKED, MarkPainter, crowd_of
from bandit_explorer.render.charts.style import style_of
from bandit_explorer.render.notice import draw_notice
from bandit_explorer.render.painter import CachedLayer, Painter, TextMetrics

_VACUOUS_MEANS = "Vacuous: more than can be lost"
_CHANGE_SIZE, _CHANGE_ROWS = 0.8, 2
_WIDE_EMS = 40  # from this width, a wide chart has its legend at its side


@dataclass(frozen=True, eq=False)
class ChartLayout:
    size: QSizeF  # of all but the cautions
    axes: Axes
    labels: Labels
    cautions: Cautions


class ChartDrawing:
    """The drawing of a chart. Made once, it draws any cursor that does not outdate that chart.

    On screen, curves that unfold are painted once and uncovered as far as the cursor, so a frame
    costs the same at any horizon.
    """

    def __init__(self, chart: Chart, snapshot: Snapshot, previous: "ChartDrawing | None") -> None:
        self.chart, self._frame = chart, chart.frame()
        self._rebuild_key = chart.rebuild_key(snapshot)
        self._broken_assumptions = chart.broken_assumptions(snapshot)
        if previous and (previous.chart.units, previous._rebuild_key) == (
            chart.units,
            self._rebuild_key,
        ):
            self._frame = Frame(*map(Span.or_else, self._frame, previous._frame))
        self._backdrop, self._with_curves = CachedLayer(), CachedLayer()
        self._labels: BoundLabels | None = None

    def frame(self, snapshot: Snapshot) -> Frame:
        return self._frame

    def outdated_by(self, snapshot: Snapshot) -> bool:
        return self.chart.rebuild_key(snapshot) != self._rebuild_key

    def reach(self) -> Span:
        """How far along x the view may go."""
        if self.chart.has_rounds:
            return self.chart.x_span()
        whole = self.chart.frame(every_bound=True).x
        return Span(min(whole.low, self._frame.x.low), max(whole.high, self._frame.x.high))

    def layout(self, size: QSizeF, metrics: TextMetrics, frame: Frame) -> ChartLayout:
        cautions = Cautions(self._broken_assumptions, size, metrics)
        size = QSizeF(size.width(), cautions.top)
        return ChartLayout(size, *self._lay_out(size, metrics, frame), cautions)

    def _lay_out(self, size: QSizeF, metrics: TextMetrics, frame: Frame) -> tuple[Axes, Labels]:
        """The chart's axes, and its names: on the marks if they fit, and else in a legend."""
        chart, em, width, height = self.chart, metrics.em, size.width(), size.height()
        top = _head(metrics) + 0.95 * em * len(self._note(metrics, size))
        side, labels = 0.0, Labels()
        if chart.labelling is Labelling.ENDS and metrics.parts.legend:
            labels = ends = EndLabels(chart, size, metrics)
            side = ends.width - 1.3 * em
            if not ends.fits and width >= max(_WIDE_EMS * em, 1.2 * height):
                side = min(0.36 * width, 19 * em)
                box = QRectF(width - side, top, side - 0.6 * em, height - top - 0.6 * em)
                labels = Legend(chart, box, metrics)
            elif not ends.fits:
                box = QRectF(0.9 * em, top, width - 1.8 * em, 0.15 * height)
                labels = legend = Legend(chart, box, metrics)
                side, top = 0.0, legend.bottom
        left, right, bottom = 4.0 * em, width - max(side, 0) - 1.3 * em, height - 2.6 * em
        top += 0.5 * em
        axes = Axes(left, top, max(right, left + em), max(bottom, top + em), frame)
        if chart.labelling is Labelling.FLAGS:
            labels = Flags(chart, axes, metrics)
        return axes, labels

    def _note(self, metrics: TextMetrics, size: QSizeF) -> list[str]:
        chart = self.chart
        is_vacuous = any(VACUOUS in chart.readout(mark, None)[1] for mark in chart.bounds)
        parts = (chart.note, chart.bounds_heading * bool(chart.bounds), _VACUOUS_MEANS * is_vacuous)
        texts, room = list(filter(None, parts)), size.width() - 1.5 * metrics.em
        lines = metrics.wrapped(". ".join(texts), room, 0.78)
        apart = [line for text in texts for line in metrics.wrapped(text, room, 0.78)]
        lines = apart if len(apart) == len(lines) else lines
        return [line for line in lines[:3] if line and metrics.parts.legend]

    def target_at(self, layout: ChartLayout, em: float, x: float, y: float) -> Target | None:
        chart, axes = self.chart, layout.axes
        if listed := layout.labels.mark_at(x, y):
            return listed.opens
        stop = chart.stop_near(axes.x_at(x))
        if stop is None or not axes.rect.adjusted(-em, -em, em, em).contains(x, y):
            return None
        along = self._x(axes, chart.x_at(stop)) - x
        return chart.target(stop, lambda value: math.hypot(along, self._y(axes, value) - y) / em)

    def draw(
        self, painter: Painter, layout: ChartLayout, snapshot: Snapshot, hovered: Stop = None
    ) -> None:
        self._draw_chart(painter, layout, snapshot, hovered)
        layout.cautions.draw(painter)
        # Outside a lecture, the window has a bar under the chart that shows the progress.
        if self.chart.unfinished and painter.parts.medium != "window":
            draw_unfinished(painter, layout.axes, self.chart.unfinished)

    def _draw_chart(
        self, painter: Painter, layout: ChartLayout, snapshot: Snapshot, hovered: Stop
    ) -> None:
        chart, axes = self.chart, layout.axes
        theme, completed = painter.theme, snapshot.cursor.completed
        if chart.notice and not chart.bounds:
            draw_notice(painter, layout.size, chart.notice)
            return
        resting, read = chart.stop_read(snapshot, None), chart.stop_read(snapshot, hovered)
        self._draw_marks(painter, layout, resting, has_future=not snapshot.game)
        line = theme.tint(theme.ink, 0.3) * painter.parts.cursor
        if resting is not None:
            self._draw_stop(painter, axes, resting, line)
        elif chart.has_rounds and completed < chart.stops[-1]:
            self._draw_line(painter, axes, self._x(axes, completed), line)
        if read is not None and read != resting:
            self._draw_stop(painter, axes, read, theme.accent)
        self._name_changes(painter, axes, resting if chart.unfolds else None)
        if chart.notice:
            size = painter.fitting(chart.notice, 0.95 * axes.width, 0.95, 0.3)
            x, y = axes.left + axes.width / 2, axes.bottom - 1.2 * painter.em
            painter.text(x, y, chart.notice, theme.muted, size, "centre", backing=theme.paper)
        layout.labels.draw_values(painter, axes, read, resting)
        subtitle = chart.subtitle(read)
        draw_title(painter, layout.size.width(), chart.title, subtitle, hovered=read != resting)

    def _x(self, axes: Axes, value: float) -> float:
        return float(axes.x(self.chart.scale.x(np.array([value])))[0])

    def _y(self, axes: Axes, reading: float) -> float:
        return float(axes.y(np.clip(self.chart.scale.y(np.array([reading])), -1e250, 1e250))[0])

    def _draw_marks(
        self, painter: Painter, layout: ChartLayout, played: Stop, *, has_future: bool
    ) -> None:
        chart, axes, size, key = self.chart, layout.axes, layout.size, (layout, painter.theme)

        def backdrop(painter: Painter) -> None:
            self._backdrop.draw(painter, size, key, lambda own: self._draw_backdrop(own, layout))

        backdrop(painter)
        if not isinstance(chart, OneRunChart) or played is None:
            return

        def curves(painter: Painter, last: int) -> None:
            count = int(min(axes.width, 1200) / (2 if crowd_of(chart) <= MOST_MARKED else 8)) + 2
            marks = chart.sampled(
                chart.curves + chart.unlisted + chart.ghosts, axes.frame.x, count, last
            )
            MarkPainter(painter, axes, chart, layout.labels).draw_in_depth(marks)

        def whole_run(painter: Painter) -> None:
            backdrop(painter)
            curves(painter, chart.horizon)

        if not (painter.live and has_future):
            curves(painter, played)
        elif (reached := self._x(axes, played)) > axes.left:
            part = QRectF(0, 0, min(reached, size.width()), size.height())
            self._with_curves.draw(painter, size, key, whole_run, part)

    def _draw_backdrop(self, painter: Painter, layout: ChartLayout) -> None:
        """Draw all that the cursor leaves as it is."""
        chart, axes, x, y = self.chart, layout.axes, self.chart.x_axis, self.chart.y_axis
        across, upright = (notation.said(axis.title, chart.view.notation) for axis in (x, y))
        axes.draw_y(painter, upright, log=chart.scale.log_y, whole=y.whole, percent=y.percent)
        if y.signed and not chart.scale.log_y and axes.frame.y.low < 0 < axes.frame.y.high:
            painter.rule(axes.left, axes.right, axes.y(0.0), painter.theme.muted, 0.08 * painter.em)
        for row, line in enumerate(self._note(painter, layout.size)):
            middle = _head(painter) + (0.25 + 0.95 * row) * painter.em
            painter.text(0.9 * painter.em, middle, line, painter.theme.muted, 0.78)
        marks = MarkPainter(painter, axes, chart, layout.labels)
        self._labels = marks.labels
        if not chart.unfolds:
            marks.draw_in_depth([*chart.unlisted, *chart.bounds, *chart.ghosts, *chart.curves])
            marks.labels.draw(painter)
        axes.draw_x(painter, across, log=chart.scale.log_x, whole=x.whole, names=x.names)
        if isinstance(chart, OneRunChart) and chart.bounds:
            for curve in chart.sampled(chart.curves, axes.frame.x, 160, chart.horizon):
                marks.labels.keep_clear_of(marks.runs_of(curve))
            marks.draw(chart.sampled(chart.bounds, axes.frame.x, 160, chart.horizon))
            marks.labels.draw(painter)
        layout.labels.draw_names(painter, axes)

    def _name_changes(self, painter: Painter, axes: Axes, played: Stop) -> None:
        """Say what changes beside each line that is played, across as few others as may be."""
        theme, em, free = painter.theme, painter.em, [axes.left] * _CHANGE_ROWS
        changes = [m for m in self.chart.unlisted if m.role == "change" and painter.parts.legend]
        lines = [self._x(axes, mark.x[0]) for mark in changes]
        for mark, x in zip(changes, lines, strict=True):
            if not axes.left <= x <= axes.right or (played is not None and played < mark.x[0]):
                continue
            width = painter.width(mark.caption, _CHANGE_SIZE)
            places = [
                (sum(left < line < left + width for line in lines), row, left)
                for row, start in enumerate(free)
                for left in (x + 0.3 * em, x - 0.3 * em - width)
                if start <= left <= axes.right - width
            ]
            if places:
                _, row, left = min(places, key=lambda place: place[:2])
                y, free[row] = axes.top + (0.5 + row) * em, left + width + 0.6 * em
                painter.text(left, y, mark.caption, theme.muted, _CHANGE_SIZE, backing=theme.paper)

    def _draw_line(self, painter: Painter, axes: Axes, x: float, colour: str) -> None:
        if colour and self._labels and axes.left - 0.5 <= x <= axes.right + 0.5:
            for top, bottom in self._labels.gaps_at(x):
                painter.block(x - 0.04 * painter.em, top, 0.08 * painter.em, bottom - top, colour)

    def _draw_stop(self, painter: Painter, axes: Axes, stop: int, colour: str) -> None:
        """Draw a line at a stop, and each curve's marker on it."""
        chart, x, radius = self.chart, self._x(axes, self.chart.x_at(stop)), 0.38 * painter.em
        self._draw_line(painter, axes, x, colour)
        if crowd_of(chart) > 2 * MOST_MARKED or not axes.left - 0.5 <= x <= axes.right + 0.5:
            return
        for mark in chart.curves:
            if not (style := style_of(mark, painter)).shape:
                continue
            if axes.top <= (y := self._y(axes, chart.y_at(mark, stop))) <= axes.bottom + 0.5:
                painter.marker(x, y, style.shape, radius, style.colour, painter.theme.paper)


class SheetDrawing(ChartDrawing):
    """The drawing of a chart that is no single plot. It paints the whole area and never zooms."""

    head = foot = 0.0  # ems above and below its plots

    def _lay_out(self, size: QSizeF, metrics: TextMetrics, frame: Frame) -> tuple[Axes, Labels]:
        top, bottom = self.head * metrics.em, size.height() - self.foot * metrics.em
        axes = Axes(0, top, size.width(), max(bottom, top + metrics.em), self._frame)
        return axes, Labels()


def _head(metrics: TextMetrics) -> float:
    """The height of the title's row."""
    return (2.0 if metrics.parts.title else 0.4) * metrics.em
