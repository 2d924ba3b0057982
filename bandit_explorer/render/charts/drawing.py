"""A chart over the rounds, drawn alike on screen and in a figure."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.typed_numbers import brief
from bandit_explorer.presentation.charts.one_run import Chart, Series
from bandit_explorer.presentation.view import notation
from bandit_explorer.presentation.view.ranges import Frame, Span
from bandit_explorer.presentation.view.snapshot import Picture
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.charts.labels import BoundLabels
from bandit_explorer.render.charts.legend import Legend, draw_title
from bandit_explorer.render.charts.style import draw_markers, style_of
from bandit_explorer.render.painter import Ink, Look, Still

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


def draw_notice(ink: Ink, size: QSizeF, notice: str) -> None:
    """In place of a chart."""
    if ink.live:
        ink.block(0, 0, size.width(), size.height(), ink.theme.paper)
    lines = ink.wrapped(notice, room := size.width() - 3 * ink.em, 0.95)
    for row, line in enumerate(lines):
        y = size.height() / 2 + (row - (len(lines) - 1) / 2) * 1.3 * ink.em
        ink.text(size.width() / 2, y, line, ink.theme.muted, 0.95, "centre", room=room + 2)


class ChartDrawing:
    """Made once for a run and its options; it then draws any cursor of that run.

    On screen the whole run's curves are painted once and uncovered as far as the cursor, so a
    frame costs the same at any horizon.
    """

    def __init__(self, picture: Picture, previous: object = None) -> None:
        self.chart = Chart(picture)
        self._selected = picture.policy
        options = picture.options
        self.scale = self.chart.scale
        self.units = (
            options.chart,
            options.scale,
            options.means_hidden,
            self.chart.horizon,
            not picture.play,
        )
        self._frames: dict[int, Frame] = {}
        self._earlier_frames: dict[int, Frame] = {}
        if isinstance(previous, ChartDrawing) and previous.units == self.units:
            self._earlier_frames = previous._frames
        self._backdrop, self._with_curves = Still(), Still()
        self._labels: BoundLabels | None = None

    def frame(self, picture: Picture) -> Frame:
        chart = self.chart
        last = chart.followed(picture.cursor.completed) if picture.options.follow else chart.horizon
        if last not in self._frames:
            x, y = chart.frame(last)
            earlier = self._earlier_frames.get(last)
            self._frames[last] = Frame(x, y.or_else(earlier.y if earlier else None))
        return self._frames[last]

    def layout(self, size: QSizeF, look: Look, frame: Frame) -> ChartLayout:
        box = Legend.box_above(size.width(), size.height(), look.em)
        return ChartLayout(Legend(self.chart, self._selected, box, look), size, look.em, frame)

    def outdated_by(self, picture: Picture) -> bool:
        return False

    def fitted(self) -> Frame:
        return self.chart.frame(self.chart.horizon, every_bound=True)

    def reach(self) -> Span:
        return self.chart.scale.round_span(self.chart.horizon)

    def read_at(self, layout: ChartLayout, x: float) -> int:
        return int(self.chart.scale.rounds(np.array([layout.axes.x_at(x)]), self.chart.horizon)[0])

    def draw(
        self, ink: Ink, layout: ChartLayout, picture: Picture, hovered: int | None = None
    ) -> None:
        axes, key = layout.axes, (layout, ink.theme)
        completed = min(picture.cursor.completed, self.chart.horizon)

        def backdrop(ink: Ink) -> None:
            self._backdrop.draw(ink, layout.size, key, lambda ink: self._draw_backdrop(ink, layout))

        def whole_run(ink: Ink) -> None:
            backdrop(ink)
            self._draw_curves(ink, axes, self.chart.horizon)

        if not self.chart.curves and not self.chart.bounds:
            draw_notice(ink, layout.size, self.chart.notice)
            return
        backdrop(ink)
        if not ink.live or picture.play:  # a game has no future to uncover
            self._draw_curves(ink, axes, completed)
        elif (reached := self._x(axes, completed)) > axes.left:
            part = QRectF(0, 0, min(reached, layout.size.width()), layout.size.height())
            self._with_curves.draw(ink, layout.size, key, whole_run, part)
        last = completed if picture.hides_future else self.chart.horizon
        read = completed if hovered is None else min(hovered, last)
        self._draw_cursor(ink, axes, completed, ink.theme.tint(ink.theme.ink, 0.3))
        if read != completed:
            self._draw_cursor(ink, axes, read, ink.theme.accent)
        if self.chart.notice:
            self._draw_notice(
                ink, axes.left + axes.width / 2, axes.bottom - 1.2 * ink.em, axes.width
            )
        layout.legend.draw_values(ink, read)
        title = self.chart.title + " / ln t" * self.chart.scale.per_log_t
        when = f"after {read:,} round{'s' * (read != 1)}"
        draw_title(ink, layout.size.width(), title, when, hovered=read != completed)

    def _x(self, axes: Axes, rounds: int) -> float:
        return float(axes.x(self.chart.scale.x(np.array([rounds])))[0])

    def _y(self, axes: Axes, series: Series, rounds: Ints) -> float:
        y = self.chart.scale.y(self.chart.readings(series, rounds))
        return float(axes.y(np.clip(y, -1e250, 1e250))[0])

    def _runs(self, axes: Axes, series: Series, rounds: Ints) -> list[Floats]:
        scale = self.chart.scale
        return axes.visible_runs(scale.x(rounds), scale.y(self.chart.readings(series, rounds)))

    def _stroke(self, ink: Ink, axes: Axes, series: Series, rounds: Ints) -> list[Floats]:
        chart, style, runs = self.chart, style_of(series, ink), self._runs(axes, series, rounds)
        weight = style.weight if len(chart.curves) <= 2 * _MOST_MARKED else 1.0
        for run in runs:
            ink.curve(
                [QPointF(*point) for point in run.tolist()], style.colour, weight, style.dashes
            )
        return runs

    def _draw_curves(self, ink: Ink, axes: Axes, last: int) -> None:
        curves = self.chart.curves
        points = int(min(axes.width, 1200) / (2 if len(curves) <= _MOST_MARKED else 8)) + 2
        rounds = self.chart.sample(axes.frame.x, points, last)
        # Realised regret lies beneath, and the selected policy on top.
        order = sorted(
            curves, key=lambda s: (s.role in ("policy", "class"), s.position == self._selected)
        )
        for series in order:
            runs, style = self._stroke(ink, axes, series, rounds), style_of(series, ink)
            if len(curves) <= _MOST_MARKED:
                draw_markers(ink, axes, runs, style, series.position)
        failures = self.chart.failures[self.chart.failures <= last]
        for x in np.unique(axes.x(self.chart.scale.x(failures)).round()) if len(failures) else ():
            if axes.left <= x <= axes.right:
                ink.block(
                    x - 0.08 * ink.em,
                    axes.bottom - 0.7 * ink.em,
                    0.16 * ink.em,
                    0.7 * ink.em,
                    ink.theme.alert,
                )

    def _draw_cursor(self, ink: Ink, axes: Axes, rounds: int, colour: str) -> None:
        x, now = self._x(axes, rounds), np.array([rounds])
        if not axes.left - 0.5 <= x <= axes.right + 0.5:
            return
        for top, bottom in self._labels.gaps_at(x) if self._labels else ():
            ink.block(x - 0.04 * ink.em, top, 0.08 * ink.em, bottom - top, colour)
        for series in self.chart.curves if len(self.chart.curves) <= 2 * _MOST_MARKED else ():
            style = style_of(series, ink)
            if style.shape and axes.top <= (y := self._y(axes, series, now)) <= axes.bottom + 0.5:
                ink.marker(x, y, style.shape, 0.38 * ink.em, style.colour, ink.theme.paper)

    def _draw_backdrop(self, ink: Ink, layout: ChartLayout) -> None:
        chart, axes = self.chart, layout.axes
        axes.draw_y(ink, chart.quantity + " / ln t" * chart.scale.per_log_t, log=chart.scale.log_y)
        axes.draw_x(ink, "round t", log=chart.scale.log_x, whole=True)
        layout.legend.draw_names(ink)
        self._labels = BoundLabels(axes)
        rounds = chart.sample(axes.frame.x, 160, chart.horizon)
        for series in chart.curves if chart.bounds else ():
            self._labels.keep_clear_of(self._runs(axes, series, rounds))
        for series in chart.bounds:
            self._draw_bound(ink, axes, series, rounds)
        self._labels.draw(ink)

    def _draw_notice(self, ink: Ink, x: float, y: float, room: float) -> None:
        notice, theme = self.chart.notice, ink.theme
        size = ink.fitting(notice, 0.95 * room, 0.95, 0.3)
        ink.text(x, y, notice, theme.muted, size, "centre", backing=theme.paper)

    def _draw_bound(self, ink: Ink, axes: Axes, series: Series, rounds: Ints) -> None:
        assert self._labels is not None
        style, horizon = style_of(series, ink), np.array([self.chart.horizon])
        if series.is_marker:
            x, y = self._x(axes, self.chart.horizon), self._y(axes, series, horizon)
            if x > axes.right + 0.5:
                return
            runs = [np.array([[x - 0.5 * ink.em, y]])] if axes.top <= y <= axes.bottom else []
            if runs and style.shape:
                ink.marker(x, y, style.shape, 0.42 * ink.em, style.colour)
        else:
            runs = self._stroke(ink, axes, series, rounds)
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
