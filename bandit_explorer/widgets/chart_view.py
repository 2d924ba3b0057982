"""The chart on screen. Hovering reads its values, and a click opens the run or scenario there."""

from PySide6.QtCore import QPointF, QSizeF, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from bandit_explorer.presentation.charts.contract import Target
from bandit_explorer.presentation.view.ranges import Frame
from bandit_explorer.presentation.view.scales import MOST_DECADES
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.charts.drawing import ChartDrawing, ChartLayout
from bandit_explorer.render.charts.drawings import chart_drawing
from bandit_explorer.render.painter import Painter
from bandit_explorer.widgets.guard import guarded
from bandit_explorer.widgets.plot import Plot


@guarded
class ChartView(Plot):
    opened = Signal(object)  # a Target

    least_ems = (25, 24)

    def __init__(self) -> None:
        super().__init__()
        self.snapshot: Snapshot | None = None
        self.drawing: ChartDrawing | None = None
        self.places: ChartLayout | None = None
        self.hovered: int | None = None
        self._pressed = QPointF()
        self.setAccessibleName("Regret chart")
        self.setMinimumSize(200, 160)

    def display(self, snapshot: Snapshot, *, fresh: bool = False) -> None:
        previous, self.snapshot = self.snapshot, snapshot
        is_new = fresh or not snapshot.shares_results_with(previous)
        if is_new or self.drawing is None or self.drawing.outdated_by(snapshot):
            earlier = None if fresh else self.drawing
            self.drawing = chart_drawing(snapshot, earlier)
            chart = self.drawing.chart
            fresh = earlier is None or earlier.chart.units != chart.units
            scale, x = chart.scale, self.drawing.reach()
            y = MOST_DECADES if scale.log_y else 1e290
            least = 1 if chart.unfolds and not scale.log_x else 1e-5 * x.length
            self.box.setLimits(xMin=x.low, xMax=x.high, minXRange=least, yMin=-y, yMax=y)
            if fresh:
                self.hovered = None
            else:
                self.refresh()
        self.set_home(self.drawing.frame(snapshot), release=fresh)
        self.repaint_soon()

    def lay_out(self) -> Axes | None:
        if self.drawing is None:
            return None
        self.places = self.drawing.layout(QSizeF(self.size()), self.metrics, self.shown_frame)
        return self.places.axes

    def draw(self, painter: Painter) -> None:
        if self.drawing and self.places and self.snapshot:
            self.drawing.draw(painter, self.places, self.snapshot, self.hovered)
        else:
            self.draw_nothing(painter)

    def fitted(self) -> Frame:
        assert self.drawing is not None
        return self.drawing.chart.frame(every_bound=True)

    def hover(self, x: float, y: float) -> None:
        hovered = None
        if self.drawing and self.places and self.places.axes.rect.contains(x, y):
            hovered = self.drawing.chart.stop_near(self.places.axes.x_at(x))
        shape = (
            Qt.CursorShape.PointingHandCursor if self._target(x, y) else Qt.CursorShape.ArrowCursor
        )
        self.viewport().setCursor(shape)
        if hovered != self.hovered:
            self.hovered = hovered
            self.repaint_soon()

    def read_next(self, step: int) -> str:
        """Read the next bar or point, as hovering does, and give what the chart then says."""
        chart = self.drawing.chart if self.drawing else None
        if chart is None or not (count := len(chart.stops)):
            return ""
        self.hovered = stop = (
            min(step, 0) if self.hovered is None else self.hovered + step
        ) % count
        self.repaint_soon()
        values = (f"{mark.label} {mark.value(stop)}" for mark in chart.curves if mark.value(stop))
        return "; ".join([f"{chart.title} {chart.subtitle(stop)}", *values])

    def open_what_is_read(self) -> bool:
        chart, stop = self.drawing.chart if self.drawing else None, self.hovered
        if chart is None or stop is None or stop >= len(chart.stops) or self.stale:
            return False
        if target := chart.target(stop, lambda reading: 0 * reading):  # none is near to NaN
            self.opened.emit(target)
        return target is not None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position()
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        at, pressed, self._pressed = event.position(), self._pressed, QPointF()
        clicked = (at - pressed).manhattanLength() < QApplication.startDragDistance()
        clicked = clicked and event.button() == Qt.MouseButton.LeftButton
        if clicked and (target := self._target(at.x(), at.y())):
            self.opened.emit(target)

    def _target(self, x: float, y: float) -> Target | None:
        """What a click here opens; nothing while the chart is of a scenario that has gone."""
        if self.stale or not (self.drawing and self.places):
            return None
        return self.drawing.target_at(self.places, self.metrics.em, x, y)
