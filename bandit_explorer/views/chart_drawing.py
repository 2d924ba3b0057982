"""A chart over the rounds, drawn alike on screen and in a figure."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF

from bandit_explorer.core.arrays import Floats, Ints
from bandit_explorer.core.charts import Chart, Series
from bandit_explorer.core.framing import Frame
from bandit_explorer.core.picture import Picture
from bandit_explorer.core.typed_numbers import brief
from bandit_explorer.views.axes import Axes
from bandit_explorer.views.chart_labels import BoundLabels
from bandit_explorer.views.chart_legend import Legend
from bandit_explorer.views.chart_style import style_of
from bandit_explorer.views.ink import Ink, Look, Still

_MOST_MARKED = 16  # curves that get markers and full-weight lines


class ChartLayout:
    def __init__(self, chart: Chart, selected: int, size: QSizeF, look: Look, frame: Frame) -> None:
        em, self.size = look.em, size
        self.legend = Legend(chart, selected, size, look)
        left, top = 4.2 * em, self.legend.bottom + 0.9 * em
        right, bottom = size.width() - 1.5 * em, size.height() - 3 * em
        self.axes = Axes(left, top, max(right, left + em), max(bottom, top + em), frame)


class ChartDrawing:
    """Made once for a run and its options; it then draws any cursor of that run.

    On screen the whole run's curves are painted once and uncovered as far as the cursor, so a
    frame costs the same at any horizon.
    """

    def __init__(self, picture: Picture, previous: "ChartDrawing | None" = None) -> None:
        self.chart = Chart(picture)
        self._selected = picture.policy
        options = picture.options
        # Two charts' ranges mean the same only if these agree.
        self.units = options.chart, options.scale, options.means_hidden, self.chart.horizon
        self._frames: dict[int, Frame] = {}
        comparable = previous is not None and previous.units == self.units
        self._earlier_frames: dict[int, Frame] = previous._frames if previous and comparable else {}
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
        return ChartLayout(self.chart, self._selected, size, look, frame)

    def draw(
        self, ink: Ink, layout: ChartLayout, picture: Picture, hovered: int | None = None
    ) -> None:
        axes, completed, key = layout.axes, picture.cursor.completed, (layout, ink.theme)

        def backdrop(ink: Ink) -> None:
            self._backdrop.draw(ink, layout.size, key, lambda ink: self._draw_backdrop(ink, layout))

        def whole_run(ink: Ink) -> None:
            backdrop(ink)
            self._draw_curves(ink, axes, self.chart.horizon)

        if not self.chart.curves and not self.chart.bounds:
            ink.block(0, 0, layout.size.width(), layout.size.height(), ink.theme.paper)
            self._draw_notice(ink, layout.size.width() / 2, layout.size.height() / 2, axes.width)
            return
        backdrop(ink)
        if not ink.live:
            self._draw_curves(ink, axes, completed)
        elif (reached := self._x(axes, completed)) > axes.left:
            part = QRectF(0, 0, min(reached, layout.size.width()), layout.size.height())
            self._with_curves.draw(ink, layout.size, key, whole_run, part)
        read = completed if hovered is None else min(hovered, self.chart.horizon)
        self._draw_cursor(ink, axes, completed, ink.theme.tint(ink.theme.ink, 0.3))
        if read != completed:
            self._draw_cursor(ink, axes, read, ink.theme.accent)
        if self.chart.notice:
            self._draw_notice(
                ink, axes.left + axes.width / 2, axes.bottom - 1.2 * ink.em, axes.width
            )
        layout.legend.draw_values(ink, read)
        title = self.chart.title + " / ln t" * self.chart.scale.per_log_t
        width = ink.text(0.9 * ink.em, 1.3 * ink.em, title, ink.theme.ink, 1.1, bold=True)
        when = f" after {read:,} round{'s' * (read != 1)}"
        colour = ink.theme.muted if read == completed else ink.theme.accent
        room = layout.size.width() - width - 1.2 * ink.em
        ink.text(0.9 * ink.em + width, 1.35 * ink.em, when, colour, 0.95, room=room)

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
        order = sorted(curves, key=lambda s: (s.role == "policy", s.position == self._selected))
        for series in order:
            runs, style = self._stroke(ink, axes, series, rounds), style_of(series, ink)
            if style.shape and len(curves) <= _MOST_MARKED:
                stagger = (series.position * 0.382 % 1 + 0.5) * axes.width / 4
                for x in np.arange(axes.left + stagger, axes.right, axes.width / 4):
                    for run in runs:
                        if run[0, 0] <= x <= run[-1, 0]:
                            y = float(np.interp(x, *run.T))
                            ink.marker(x, y, style.shape, 0.27 * ink.em, style.colour)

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
        axes.draw_rounds(ink, log=chart.scale.log_x)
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
        size = min(0.95, 0.95 * room / ink.width(notice))
        ink.text(x, y, notice, theme.muted, size, "centre", backing=theme.paper)

    def _draw_bound(self, ink: Ink, axes: Axes, series: Series, rounds: Ints) -> None:
        assert self._labels is not None
        style, horizon = style_of(series, ink), np.array([self.chart.horizon])
        if series.horizon_only:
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
            self._labels.add_arrow(f"{series.label}: {final} at T", style.colour, x)
        elif runs:
            self._labels.add_name(series.label, style.colour, runs[-1])
