"""A chart over the rounds, drawn alike on screen and in a figure."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.typed_numbers import brief
from bandit_explorer.presentation.charts.one_run import Chart, Series
from bandit_explorer.presentation.view import notation
from bandit_explorer.presentation.view.ranges import Frame, Span
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.charts.labels import BoundLabels
from bandit_explorer.render.charts.legend import Legend, draw_title
from bandit_explorer.render.charts.style import draw_markers, style_of
from bandit_explorer.render.painter import CachedLayer, Painter, TextMetrics

_MOST_MARKED = 16  # curves that get markers and full-weight lines


class ChartLayout:
    """The plot takes what the legend leaves: below it, or to the left of a `side` that it fills."""

    def __init__(
        self, legend: Legend, size: QSizeF, em: float, frame: Frame, side: float = 0
    ) -> None:
        self.legend, self.size = legend, size
        left, top = 4.2 * em, (2.1 * em if side else legend.bottom) + 0.9 * em
        right, bottom = size.width() - side - 1.5 * em, size.height() - 3 * em
        self.axes = Axes(left, top, max(right, left + em), max(bottom, top + em), frame)


def draw_notice(painter: Painter, size: QSizeF, notice: str) -> None:
    """In place of a chart."""
    if painter.live:
        painter.block(0, 0, size.width(), size.height(), painter.theme.paper)
    lines = painter.wrapped(notice, room := size.width() - 3 * painter.em, 0.95)
    for row, line in enumerate(lines):
        y = size.height() / 2 + (row - (len(lines) - 1) / 2) * 1.3 * painter.em
        painter.text(size.width() / 2, y, line, painter.theme.muted, 0.95, "centre", room=room + 2)


class ChartDrawing:
    """Made once for a run and its options; it then draws any cursor of that run.

    On screen the whole run's curves are painted once and uncovered as far as the cursor, so a
    frame costs the same at any horizon.
    """

    def __init__(self, snapshot: Snapshot, previous: object = None) -> None:
        self.chart = Chart(snapshot)
        self._selected = snapshot.policy
        options = snapshot.options
        self.scale = self.chart.scale
        self.units = (
            options.chart,
            options.scale,
            options.means_hidden,
            self.chart.horizon,
            not snapshot.play,
        )
        self._frames: dict[int, Frame] = {}
        self._earlier_frames: dict[int, Frame] = {}
        if isinstance(previous, ChartDrawing) and previous.units == self.units:
            self._earlier_frames = previous._frames
        self._backdrop, self._with_curves = CachedLayer(), CachedLayer()
        self._labels: BoundLabels | None = None

    def frame(self, snapshot: Snapshot) -> Frame:
        chart = self.chart
        last = (
            chart.followed(snapshot.cursor.completed) if snapshot.options.follow else chart.horizon
        )
        if last not in self._frames:
            x, y = chart.frame(last)
            earlier = self._earlier_frames.get(last)
            self._frames[last] = Frame(x, y.or_else(earlier.y if earlier else None))
        return self._frames[last]

    def layout(self, size: QSizeF, metrics: TextMetrics, frame: Frame) -> ChartLayout:
        box = Legend.box_above(size.width(), size.height(), metrics.em)
        return ChartLayout(
            Legend(self.chart, self._selected, box, metrics), size, metrics.em, frame
        )

    def outdated_by(self, snapshot: Snapshot) -> bool:
        return False

    def fitted(self) -> Frame:
        return self.chart.frame(self.chart.horizon, every_bound=True)

    def reach(self) -> Span:
        return self.chart.scale.round_span(self.chart.horizon)

    def read_at(self, layout: ChartLayout, x: float) -> int:
        return int(self.chart.scale.rounds(np.array([layout.axes.x_at(x)]), self.chart.horizon)[0])

    def draw(
        self, painter: Painter, layout: ChartLayout, snapshot: Snapshot, hovered: int | None = None
    ) -> None:
        axes, key = layout.axes, (layout, painter.theme)
        completed = min(snapshot.cursor.completed, self.chart.horizon)

        def backdrop(painter: Painter) -> None:
            self._backdrop.draw(
                painter, layout.size, key, lambda painter: self._draw_backdrop(painter, layout)
            )

        def whole_run(painter: Painter) -> None:
            backdrop(painter)
            self._draw_curves(painter, axes, self.chart.horizon)

        if not self.chart.curves and not self.chart.bounds:
            draw_notice(painter, layout.size, self.chart.notice)
            return
        backdrop(painter)
        if not painter.live or snapshot.play:  # a game has no future to uncover
            self._draw_curves(painter, axes, completed)
        elif (reached := self._x(axes, completed)) > axes.left:
            part = QRectF(0, 0, min(reached, layout.size.width()), layout.size.height())
            self._with_curves.draw(painter, layout.size, key, whole_run, part)
        last = completed if snapshot.hides_future else self.chart.horizon
        read = completed if hovered is None else min(hovered, last)
        self._draw_cursor(painter, axes, completed, painter.theme.tint(painter.theme.ink, 0.3))
        if read != completed:
            self._draw_cursor(painter, axes, read, painter.theme.accent)
        if self.chart.notice:
            self._draw_notice(
                painter, axes.left + axes.width / 2, axes.bottom - 1.2 * painter.em, axes.width
            )
        layout.legend.draw_values(painter, read)
        title = self.chart.title + " / ln t" * self.chart.scale.per_log_t
        when = f"after {read:,} round{'s' * (read != 1)}"
        draw_title(painter, layout.size.width(), title, when, hovered=read != completed)

    def _x(self, axes: Axes, rounds: int) -> float:
        return float(axes.x(self.chart.scale.x(np.array([rounds])))[0])

    def _y(self, axes: Axes, series: Series, rounds: Ints) -> float:
        y = self.chart.scale.y(self.chart.readings(series, rounds))
        return float(axes.y(np.clip(y, -1e250, 1e250))[0])

    def _runs(self, axes: Axes, series: Series, rounds: Ints) -> list[Floats]:
        scale = self.chart.scale
        return axes.visible_runs(scale.x(rounds), scale.y(self.chart.readings(series, rounds)))

    def _stroke(self, painter: Painter, axes: Axes, series: Series, rounds: Ints) -> list[Floats]:
        chart, style, runs = self.chart, style_of(series, painter), self._runs(axes, series, rounds)
        weight = style.weight if len(chart.curves) <= 2 * _MOST_MARKED else 1.0
        for run in runs:
            painter.curve(
                [QPointF(*point) for point in run.tolist()], style.colour, weight, style.dashes
            )
        return runs

    def _draw_curves(self, painter: Painter, axes: Axes, last: int) -> None:
        curves = self.chart.curves
        points = int(min(axes.width, 1200) / (2 if len(curves) <= _MOST_MARKED else 8)) + 2
        rounds = self.chart.sample(axes.frame.x, points, last)
        # Realised regret lies beneath, and the selected policy on top.
        order = sorted(
            curves, key=lambda s: (s.role in ("policy", "class"), s.position == self._selected)
        )
        for series in order:
            runs, style = self._stroke(painter, axes, series, rounds), style_of(series, painter)
            if len(curves) <= _MOST_MARKED:
                draw_markers(painter, axes, runs, style, series.position)
        failures = self.chart.failures[self.chart.failures <= last]
        for x in np.unique(axes.x(self.chart.scale.x(failures)).round()) if len(failures) else ():
            if axes.left <= x <= axes.right:
                painter.block(
                    x - 0.08 * painter.em,
                    axes.bottom - 0.7 * painter.em,
                    0.16 * painter.em,
                    0.7 * painter.em,
                    painter.theme.alert,
                )

    def _draw_cursor(self, painter: Painter, axes: Axes, rounds: int, colour: str) -> None:
        x, now = self._x(axes, rounds), np.array([rounds])
        if not axes.left - 0.5 <= x <= axes.right + 0.5:
            return
        for top, bottom in self._labels.gaps_at(x) if self._labels else ():
            painter.block(x - 0.04 * painter.em, top, 0.08 * painter.em, bottom - top, colour)
        for series in self.chart.curves if len(self.chart.curves) <= 2 * _MOST_MARKED else ():
            style = style_of(series, painter)
            if style.shape and axes.top <= (y := self._y(axes, series, now)) <= axes.bottom + 0.5:
                painter.marker(
                    x, y, style.shape, 0.38 * painter.em, style.colour, painter.theme.paper
                )

    def _draw_backdrop(self, painter: Painter, layout: ChartLayout) -> None:
        chart, axes = self.chart, layout.axes
        axes.draw_y(
            painter, chart.quantity + " / ln t" * chart.scale.per_log_t, log=chart.scale.log_y
        )
        axes.draw_x(painter, "round t", log=chart.scale.log_x, whole=True)
        layout.legend.draw_names(painter)
        self._labels = BoundLabels(axes)
        rounds = chart.sample(axes.frame.x, 160, chart.horizon)
        for series in chart.curves if chart.bounds else ():
            self._labels.keep_clear_of(self._runs(axes, series, rounds))
        for series in chart.bounds:
            self._draw_bound(painter, axes, series, rounds)
        self._labels.draw(painter)

    def _draw_notice(self, painter: Painter, x: float, y: float, room: float) -> None:
        notice, theme = self.chart.notice, painter.theme
        size = painter.fitting(notice, 0.95 * room, 0.95, 0.3)
        painter.text(x, y, notice, theme.muted, size, "centre", backing=theme.paper)

    def _draw_bound(self, painter: Painter, axes: Axes, series: Series, rounds: Ints) -> None:
        assert self._labels is not None
        style, horizon = style_of(series, painter), np.array([self.chart.horizon])
        if series.is_marker:
            x, y = self._x(axes, self.chart.horizon), self._y(axes, series, horizon)
            if x > axes.right + 0.5:
                return
            runs = [np.array([[x - 0.5 * painter.em, y]])] if axes.top <= y <= axes.bottom else []
            if runs and style.shape:
                painter.marker(x, y, style.shape, 0.42 * painter.em, style.colour)
        else:
            runs = self._stroke(painter, axes, series, rounds)
            x, y = runs[-1][-1, 0] if runs else axes.left, self._y(axes, series, rounds[-1:])
            self._labels.keep_clear_of(runs)
        if y < axes.top:
            final = brief(self.chart.readings(series, horizon)[0])
            self._labels.add_arrow(
                f"{series.label}: {final} {notation.said('at T', self.chart.notation)}",
                style.colour,
                x,
            )
        elif runs:
            self._labels.add_name(series.label, style.colour, runs[-1])
