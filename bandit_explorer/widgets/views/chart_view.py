"""The chart on screen.

Hovering reads its values, a click opens the run or scenario there, and a drag moves a handle.
"""

from PySide6.QtCore import QPointF, QSizeF, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication, QToolTip

from bandit_explorer.presentation.charts.marks import Target
from bandit_explorer.presentation.view.axes.ranges import Frame
from bandit_explorer.presentation.view.axes.scales import MOST_DECADES
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.charts.drawing import ChartDrawing, ChartLayout
from bandit_explorer.render.charts.drawings import chart_drawing
from bandit_explorer.render.charts.handles import GRAB_REACH_EMS, Handle
from bandit_explorer.render.charts.posed import ChartPose, PosedDrawing
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.theme import Theme
from bandit_explorer.widgets.guard import guarded
from bandit_explorer.widgets.views.easing import PoseEase
from bandit_explorer.widgets.views.handle_drag import HandleDrag
from bandit_explorer.widgets.views.plot import Plot

_LARGEST_Y = 1e290  # Panning stops well short of where a float overflows.
_LEAST_X_SHARE = 1e-5  # The x axis can be zoomed in to this share of its whole length.
# If the cursor moves further than this many rounds at once, the axis that follows it does not
# glide. It would lag behind, and each frame of a glide costs a whole new drawing.
_LONGEST_STEP = 5


def _is_step(previous: Snapshot | None, snapshot: Snapshot) -> bool:
    """Whether the cursor has moved by only a few rounds."""
    if previous is None:
        return False
    return abs(snapshot.cursor.round - previous.cursor.round) <= _LONGEST_STEP


@guarded
class ChartView(Plot):
    """The plot of the chart. `places` is its present layout.

    A stop is a place along the x axis, such as a bar or a point, where the chart can be read.
    `hovered` is the position of the stop that is being read.
    """

    opened = Signal(object)  # The user wants to open this `Target`.
    recoloured = Signal(object)  # The chart has taken this `Theme`.
    # This passes the edit's name, the scenario when the drag began, and what makes the edited one.
    handle_dragged = Signal(str, object, object)
    drag_finished = Signal()

    least_ems = (25, 24)

    def __init__(self) -> None:
        super().__init__()
        self.snapshot: Snapshot | None = None
        self.drawing: ChartDrawing | None = None
        self._places: ChartLayout | None = None
        self.hovered: int | None = None
        self._pressed_at = QPointF()
        self._drag: HandleDrag | None = None
        self._ease: PoseEase[ChartPose] = PoseEase(self, self.repaint_soon)
        self.setAccessibleName("Regret chart")
        self.setMinimumSize(200, 160)

    def set_theme(self, theme: Theme) -> None:
        super().set_theme(theme)
        self.recoloured.emit(theme)

    def display(self, snapshot: Snapshot, ease_ms: int = 0, *, fresh: bool = False) -> None:
        """Show a snapshot. Marks that glide reach their new places in `ease_ms` milliseconds.

        A `fresh` one does not ease, and keeps neither the zoom nor the range of the last.
        """
        self._ease.begin(self.pose() if ease_ms and self.eases else None, ease_ms)
        if self.toolTip():  # It may be about a mark that has moved, or that is now hidden.
            self.set_tip("")
            QToolTip.hideText()
        previous = self.snapshot
        self.snapshot = snapshot
        earlier = None if fresh else self.drawing
        if (
            earlier is not None
            and snapshot.shares_results_with(previous)
            and not earlier.outdated_by(snapshot)
        ):
            if self._drag is None:
                self.set_home(earlier.frame(snapshot), glides_x=earlier.has_equal_scales)
        else:
            self._replace_drawing(snapshot, earlier, is_step=_is_step(previous, snapshot))
        self.repaint_soon()

    def pose(self) -> ChartPose | None:
        """Where the marks stand at this instant, on a chart whose marks glide."""
        if not isinstance(self.drawing, PosedDrawing) or self.snapshot is None:
            return None
        pose: ChartPose = self.drawing.pose(self.snapshot)
        if self._ease.start is None:
            return pose
        return self._ease.start.towards(pose, self._ease.share)

    def _replace_drawing(
        self, snapshot: Snapshot, earlier: ChartDrawing | None, *, is_step: bool
    ) -> None:
        """Make a new drawing. It keeps the zoom of an `earlier` one that has the same units.

        `is_step` says that the cursor has moved little, if at all.
        """
        self.drawing = chart_drawing(snapshot, earlier)
        self._limit_zoom(self.drawing)
        keeps_zoom = earlier is not None and earlier.chart.units == self.drawing.chart.units
        if not keeps_zoom:
            self.hovered = None
            self._ease.begin(None, 0)
            if self._drag is not None:
                self._end_drag()
        if self._drag is None:  # The axes hold still during a drag.
            follows_a_step = is_step and self.drawing.chart.can_follow()
            glides_x = follows_a_step or self.drawing.has_equal_scales
            self.set_home(self.drawing.frame(snapshot), release=not keeps_zoom, glides_x=glides_x)
        self.refresh()

    def _limit_zoom(self, drawing: ChartDrawing) -> None:
        """Keep zooming and panning within what a drawing's axes can show."""
        chart = drawing.chart
        x = drawing.reach()
        y_limit = MOST_DECADES if chart.scale.log_y else _LARGEST_Y
        counts_rounds = chart.ends_at_cursor() and not chart.scale.log_x
        shortest_x = 1 if counts_rounds else _LEAST_X_SHARE * x.length
        self.box.setLimits(
            xMin=x.low, xMax=x.high, minXRange=shortest_x, yMin=-y_limit, yMax=y_limit
        )

    @property
    def places(self) -> ChartLayout | None:
        self._lay_out_if_outdated()
        return self._places

    def lay_out(self) -> Axes | None:
        if self.drawing is None:
            return None
        self._places = self.drawing.layout(QSizeF(self.size()), self.metrics, self.settled_frame)
        if self.shown_frame != self.settled_frame:
            self._places = self.drawing.on_the_way(self._places, self.shown_frame)
        if self.drawing.has_equal_scales:  # Panning and zooming start from all that is in view.
            shown = self._places.axes.frame
            self.box.setRange(xRange=shown.x, yRange=shown.y, padding=0)
        return self._places.axes

    def draw(self, painter: Painter) -> None:
        if not (self.drawing and self.places and self.snapshot):
            self.draw_nothing(painter)
        elif isinstance(self.drawing, PosedDrawing):
            self.drawing.draw_posed(painter, self.places, self.snapshot, self.pose())
        else:
            self.drawing.draw(painter, self.places, self.snapshot, self.hovered)
        if self._drag is not None:  # A ring follows the pointer, without waiting for the run.
            pixel = self._drag.pixel
            painter.ring(pixel.x(), pixel.y(), GRAB_REACH_EMS * painter.em, painter.theme.muted)

    def fitted(self) -> Frame:
        assert self.drawing is not None
        return self.drawing.chart.frame(every_bound=True)

    def _meaning(self, x: float, y: float) -> str:
        if not (self.drawing and self.places and self.snapshot):
            return ""
        return self.drawing.meaning_at(self.places, self.snapshot, self.metrics.em, x, y)

    def _pointer_shape(self, x: float, y: float) -> Qt.CursorShape:
        if handle := self._handle(x, y):
            if handle.is_vertical:
                return Qt.CursorShape.SizeVerCursor
            return Qt.CursorShape.SizeAllCursor
        if self._target(x, y):
            return Qt.CursorShape.PointingHandCursor
        return Qt.CursorShape.ArrowCursor

    def hover(self, x: float, y: float) -> None:
        self.set_tip(self._meaning(x, y))
        hovered = None
        if self.drawing and self.places:
            hovered = self.drawing.stop_at(self.places, x, y)
        self.viewport().setCursor(self._pointer_shape(x, y))
        if hovered != self.hovered:
            self.hovered = hovered
            self.repaint_soon()

    def read_next(self, step: int) -> str:
        """Read the next stop (`step` 1) or the previous one (-1), as hovering does.

        Return what the chart then says, for a screen reader.
        """
        if self.drawing is None or len(self.drawing.chart.stops) == 0:
            return ""
        chart = self.drawing.chart
        if self.hovered is not None:
            stop = (self.hovered + step) % len(chart.stops)
        elif step < 0:
            stop = len(chart.stops) - 1
        else:
            stop = 0
        self.hovered = stop
        self.repaint_soon()
        values = (f"{mark.label} {mark.value(stop)}" for mark in chart.curves if mark.value(stop))
        return "; ".join([f"{chart.title} {chart.subtitle(stop)}", *values])

    def open_what_is_read(self) -> bool:
        """Do what a click on the stop being read would do. Return whether that opens anything."""
        if self.drawing is None or self.hovered is None or self.stale:
            return False
        chart = self.drawing.chart
        if self.hovered >= len(chart.stops):
            return False
        # With no pointer, every reading is at distance 0. The product keeps a missing one NaN.
        target = chart.target(self.hovered, lambda reading: 0 * reading)
        if target is None:
            return False
        self.opened.emit(target)
        return True

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        handle = self._handle(point.x(), point.y())
        if handle and self.snapshot and event.button() == Qt.MouseButton.LeftButton:
            self._drag = HandleDrag(handle, point, self.snapshot.scenario)
            self.set_tip("")
        else:
            self._pressed_at = point
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag is not None and not event.buttons():  # A dialog took the release.
            self._end_drag()
        drag = self._drag
        if drag is None:
            super().mouseMoveEvent(event)
        elif drag.move_to(event.position()):
            self.handle_dragged.emit(drag.handle.name, drag.scenario, drag.edited)
            self.repaint_soon()

    def _end_drag(self) -> None:
        self._drag = None
        self.drag_finished.emit()
        self.repaint_soon()
        if self.drawing and self.snapshot:  # The axes may now move.
            self.set_home(self.drawing.frame(self.snapshot), glides_x=True)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._drag is not None:
            self._end_drag()
            return
        super().mouseReleaseEvent(event)
        point = event.position()
        moved = (point - self._pressed_at).manhattanLength()
        self._pressed_at = QPointF()
        if event.button() != Qt.MouseButton.LeftButton or moved >= QApplication.startDragDistance():
            return
        if target := self._target(point.x(), point.y()):
            self.opened.emit(target)

    def _handle(self, x: float, y: float) -> Handle | None:
        """What can be dragged from here; nothing in a game, or while the chart is out of date."""
        if self.stale or not (self.drawing and self.places and self.snapshot) or self.snapshot.game:
            return None
        return self.drawing.handle_at(self.places, self.snapshot, self.metrics.em, x, y)

    def _target(self, x: float, y: float) -> Target | None:
        """What a click here opens; nothing while the chart is of a scenario that has gone."""
        if self.stale or not (self.drawing and self.places):
            return None
        return self.drawing.target_at(self.places, self.metrics.em, x, y)
