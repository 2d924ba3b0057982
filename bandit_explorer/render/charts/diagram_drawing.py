"""A chart of an experiment, drawn alike on screen and in a figure."""

import math

import numpy as np
from PySide6.QtCore import QRectF, QSizeF

from bandit_explorer.experiments.proofs.coverage import place_of
from bandit_explorer.presentation.charts.contract import Diagram, Mark, Stop, Target
from bandit_explorer.presentation.charts.registry import diagram_of
from bandit_explorer.presentation.view import notation
from bandit_explorer.presentation.view.ranges import Frame, Span
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.charts.drawing import ChartLayout, draw_notice
from bandit_explorer.render.charts.labels import BoundLabels
from bandit_explorer.render.charts.legend import Legend, draw_title
from bandit_explorer.render.charts.marks import DiagramMarks
from bandit_explorer.render.charts.style import style_of
from bandit_explorer.render.painter import CachedLayer, Painter, TextMetrics

_WIDE_EMS = 48  # from this width, a wide chart has a long legend at its side


class DiagramDrawing:
    """Made once for an experiment's results and the options. Only the cursor's line moves."""

    def __init__(self, snapshot: Snapshot, previous: object = None) -> None:
        self.chart: Diagram = diagram_of(snapshot)
        chart, self._selected = self.chart, snapshot.policy
        self._frame = chart.frame()
        self.scale, self._place = chart.scale, self._place_of(snapshot)
        self.units = type(chart), chart.scale, chart.x_axis, chart.y_axis, chart.x_span()
        if isinstance(previous, DiagramDrawing) and previous.units == self.units:
            self._frame = Frame(*map(Span.or_else, self._frame, previous._frame))
        self._layer = CachedLayer()
        self._labels: BoundLabels | None = None

    def frame(self, snapshot: Snapshot) -> Frame:
        return self._frame

    def outdated_by(self, snapshot: Snapshot) -> bool:
        return self._place_of(snapshot) != self._place

    def _place_of(self, snapshot: Snapshot) -> int:
        follows = self.chart.follows_cursor
        return place_of(snapshot.cursor.played, snapshot.scenario.horizon) if follows else 0

    def fitted(self) -> Frame:
        return self.chart.frame(every_bound=True)

    def reach(self) -> Span:
        if self.chart.has_rounds:
            return self._frame.x
        whole = self.fitted().x
        return Span(min(whole.low, self._frame.x.low), max(whole.high, self._frame.x.high))

    def layout(self, size: QSizeF, metrics: TextMetrics, frame: Frame) -> ChartLayout:
        em, width, height = metrics.em, size.width(), size.height()
        box = Legend.box_above(width, height, em, plot_ems=13)
        legend = Legend(self.chart, self._selected, box, metrics)
        if width < max(_WIDE_EMS * em, 1.4 * height) or legend.bottom < 0.22 * height:
            return ChartLayout(legend, size, em, frame)
        side = min(0.4 * width, 21 * em)
        box = QRectF(width - side, 2.4 * em, side - 0.9 * em, height - 3 * em)
        return ChartLayout(Legend(self.chart, self._selected, box, metrics), size, em, frame, side)

    def read_at(self, layout: ChartLayout, x: float) -> Stop:
        """The stop nearest to a place in the plot."""
        if not len(self.chart.stops):
            return None
        return int(np.abs(layout.axes.x(self.chart.scale.x(self.chart.stops)) - x).argmin())

    def target_at(self, layout: ChartLayout, em: float, x: float, y: float) -> Target | None:
        chart, axes = self.chart, layout.axes
        if isinstance(entry := layout.legend.entry_at(x, y), Mark):
            return entry.opens
        stop = self.read_at(layout, x)
        if stop is None or not axes.rect.adjusted(-em, -em, em, em).contains(x, y):
            return None
        for mark in chart.curves:  # by its marker, at the top
            if mark.opens and abs(axes.x(float(mark.x[0])) - x) < em / 2 and y < axes.top + 2 * em:
                return mark.opens
        along = self._x(axes, stop) - x

        def distance(reading: float) -> float:
            return math.hypot(along, axes.y(chart.scale.y(np.array([reading])))[0] - y) / em

        return chart.target(stop, distance)

    def draw(
        self, painter: Painter, layout: ChartLayout, snapshot: Snapshot, hovered: Stop = None
    ) -> None:
        chart, axes, size = self.chart, layout.axes, layout.size
        if chart.notice:
            draw_notice(painter, size, chart.notice)
            return
        hovered = hovered if hovered is not None and hovered < len(chart.stops) else None
        self._layer.draw(
            painter, size, (layout, painter.theme), lambda painter: self._draw_plot(painter, layout)
        )
        if chart.has_rounds and snapshot.cursor.completed < chart.stops[-1]:
            x = axes.x(chart.scale.x(np.array([snapshot.cursor.completed])))[0]
            self._draw_line(painter, axes, x, painter.theme.tint(painter.theme.ink, 0.3))
        if hovered is not None:
            self._draw_hover(painter, axes, hovered)
        layout.legend.draw_values(painter, hovered)
        rest = chart.subtitle(hovered)
        draw_title(painter, size.width(), chart.title, rest, hovered=hovered is not None)

    def _x(self, axes: Axes, stop: int) -> float:
        return float(axes.x(self.chart.scale.x(self.chart.stops[stop : stop + 1]))[0])

    def _draw_plot(self, painter: Painter, layout: ChartLayout) -> None:
        chart, axes, (title, whole, _, names) = self.chart, layout.axes, self.chart.x_axis
        y = chart.y_axis
        title, upright = (notation.said(text, chart.notation) for text in (title, y.title))
        axes.draw_y(painter, upright, log=chart.scale.log_y, whole=y.whole, percent=y.percent)
        layout.legend.draw_names(painter)
        marks = DiagramMarks(painter, axes, chart, self._selected)
        marks.draw()
        self._labels = marks.labels
        axes.draw_x(painter, title, log=chart.scale.log_x, whole=whole, names=names)

    def _draw_line(self, painter: Painter, axes: Axes, x: float, colour: str) -> None:
        if self._labels and axes.left - 0.5 <= x <= axes.right + 0.5:
            for top, bottom in self._labels.gaps_at(x):
                painter.block(x - 0.04 * painter.em, top, 0.08 * painter.em, bottom - top, colour)

    def _draw_hover(self, painter: Painter, axes: Axes, stop: int) -> None:
        x = self._x(axes, stop)
        self._draw_line(painter, axes, x, painter.theme.accent)
        for mark in self.chart.curves:
            style = style_of(mark, painter)
            if mark.form in ("line", "points") and style.shape and stop < len(mark.y):
                y = axes.y(self.chart.scale.y(mark.y[stop : stop + 1]))[0]
                if axes.top <= y <= axes.bottom + 0.5 and axes.left - 1 <= x <= axes.right + 1:
                    painter.marker(
                        x, y, style.shape, 0.38 * painter.em, style.colour, painter.theme.paper
                    )
