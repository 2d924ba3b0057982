"""The regret, or the pull counts, on screen. Hovering reads the values at any round."""

import numpy as np
from PySide6.QtCore import QSizeF

from bandit_explorer.core.framing import Frame
from bandit_explorer.core.picture import Picture
from bandit_explorer.views.axes import Axes
from bandit_explorer.views.chart_drawing import ChartDrawing, ChartLayout
from bandit_explorer.views.ink import Ink
from bandit_explorer.views.plot import Plot

_MOST_DECADES = 250  # of a log axis, whose labels must stay finite


class ChartView(Plot):
    least_ems = (25, 23)

    def __init__(self) -> None:
        super().__init__()
        self.picture: Picture | None = None
        self.drawing: ChartDrawing | None = None
        self.places: ChartLayout | None = None
        self.hovered: int | None = None
        self.setAccessibleName("Regret chart")
        self.setMinimumSize(270, 230)

    def display(self, picture: Picture, *, fresh: bool = False) -> None:
        previous, self.picture = self.picture, picture
        if fresh or self.drawing is None or not picture.shares_run_with(previous):
            earlier = None if fresh else self.drawing
            self.drawing = ChartDrawing(picture, earlier)
            fresh = earlier is None or earlier.units != self.drawing.units
            chart = self.drawing.chart
            whole = chart.x_span(chart.horizon)
            reach = _MOST_DECADES if chart.scale.log_y else 1e290
            least = 1e-5 if chart.scale.log_x else 1
            self.box.setLimits(
                xMin=whole.low, xMax=whole.high, minXRange=least, yMin=-reach, yMax=reach
            )
            if not fresh:
                self.refresh()
        self.set_home(self.drawing.frame(picture), release=fresh)
        self.repaint_soon()

    def lay_out(self) -> Axes | None:
        if self.drawing is None:
            return None
        self.places = self.drawing.layout(QSizeF(self.size()), self.look, self.shown_frame)
        return self.places.axes

    def draw(self, ink: Ink) -> None:
        if self.drawing and self.places and self.picture:
            self.drawing.draw(ink, self.places, self.picture, self.hovered)
        else:
            self.draw_nothing(ink)

    def fitted(self) -> Frame:
        assert self.drawing is not None
        chart = self.drawing.chart
        return chart.frame(chart.horizon, every_bound=True)

    def hover(self, x: float, y: float) -> None:
        hovered = None
        if self.drawing and self.places and self.places.axes.rect.contains(x, y):
            chart = self.drawing.chart
            hovered = int(
                chart.scale.rounds(np.array([self.places.axes.x_at(x)]), chart.horizon)[0]
            )
        if hovered != self.hovered:
            self.hovered = hovered
            self.repaint_soon()
