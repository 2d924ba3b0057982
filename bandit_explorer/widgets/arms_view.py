"""The arms on screen: eased between moments, hovered, and with true means that can be dragged."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QSizeF, Qt, Signal
from PySide6.QtGui import QMouseEvent

from bandit_explorer.presentation.narration import sentence
from bandit_explorer.presentation.view.ranges import Frame, Span, around_intervals
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.arms.drawing import ArmsDrawing
from bandit_explorer.render.arms.layout import ArmsLayout
from bandit_explorer.render.arms.pose import Pose
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.painter import Painter
from bandit_explorer.widgets.guard import guarded
from bandit_explorer.widgets.plot import Plot, easing

_DRAGGING = "Drag: had the mean always been so.\nShift+drag: change it from this round on."
_MANY_ARMS = 12  # above this, the wheel spreads the arms out


@guarded
class ArmsView(Plot):
    mean_dragged = Signal(int, float, int)  # and the round from which it holds, or 0 for always
    arm_picked = Signal(int)  # by the class
    drag_finished = Signal()

    least_ems = (40, 39)

    def __init__(self) -> None:
        super().__init__()
        self.snapshot: Snapshot | None = None
        self.places: ArmsLayout | None = None
        self.hovered: int | None = None
        self._drawing: ArmsDrawing | None = None
        self._start: Pose | None = None
        self._share = 1.0
        self._ease = easing(self, self._on_ease)
        self._dragged: tuple[int, float] | None = None
        self._since = 0
        self._grip = 0.0  # pixels from the pointer to the mean that it holds
        self.setAccessibleName("Arms")

    def display(self, snapshot: Snapshot, ease_ms: int = 0, *, fresh: bool = False) -> None:
        """Show a snapshot. A `fresh` one keeps neither the zoom nor the range of the last."""
        previous, count = self.snapshot, len(snapshot.scenario.arms)
        fresh = fresh or previous is None or len(previous.scenario.arms) != count
        start = self.pose() if ease_ms and self.eases and not fresh else None
        self.snapshot = snapshot
        self._ease.stop()
        self._start, self._share = start, 0.0
        if start:
            self._ease.setDuration(ease_ms)
            self._ease.start()
        if fresh:
            self.hovered = self._dragged = None
            least = count if count <= _MANY_ARMS else 3
            self.box.setLimits(xMin=-0.5, xMax=count - 0.5, minXRange=least)
        if fresh or self._drawing is None or not snapshot.shares_run_with(previous):
            self._drawing = ArmsDrawing(snapshot, None if fresh else self._drawing)
            self.refresh()
        if self._dragged is None:  # the axis holds still under the hand
            self.set_home(self._drawing.frame(snapshot), release=fresh)
        self.setAccessibleDescription(f"Round {snapshot.cursor.round:,}. {sentence(snapshot)}")
        self.repaint_soon()

    def pose(self) -> Pose:
        assert self.snapshot is not None
        pose = Pose.of(self.snapshot)
        if self._start:
            pose = self._start.towards(pose, self._share, self.shown_frame.y)
        if self._dragged:  # at once, without waiting for its run
            means = pose.means.copy()
            means[self._dragged[0]] = self._dragged[1]
            pose = replace(pose, means=means)
        return pose

    def lay_out(self) -> Axes | None:
        if self._drawing is None:
            return None
        self.places = self._drawing.layout(QSizeF(self.size()), self.metrics, self.shown_frame)
        return self.places.axes

    def draw(self, painter: Painter) -> None:
        if self._drawing and self.places and self.snapshot:
            self._drawing.draw(painter, self.places, self.snapshot, self.pose(), self.hovered)
        else:
            self.draw_nothing(painter)

    def fitted(self) -> Frame:
        assert self.snapshot is not None
        snapshot, environment = self.snapshot, self.snapshot.scenario.environment
        means = np.empty(0) if snapshot.true_means is None else snapshot.true_means
        also = np.concatenate([means, snapshot.heights])
        return Frame(
            Span(-0.5, environment.arm_count - 0.5), around_intervals(snapshot.state, also)
        )

    def wheel_axes(self) -> tuple[bool, bool]:
        many = self.snapshot is not None and len(self.snapshot.scenario.arms) > _MANY_ARMS
        return many, not many

    def hover(self, x: float, y: float) -> None:
        arm = self.places.arm_at(x, y) if self.places else None
        grabbing = self._mean_at(x, y) is not None
        shape = Qt.CursorShape.SizeVerCursor if grabbing else Qt.CursorShape.ArrowCursor
        if arm is not None and self.snapshot and self.snapshot.asks:
            shape = Qt.CursorShape.PointingHandCursor
        self.viewport().setCursor(shape)
        self.setToolTip(_DRAGGING if grabbing else "")
        if arm != self.hovered:
            self.hovered = arm
            self.repaint_soon()

    def explain_next(self) -> None:
        """Show the next arm's formula, as hovering does; after the last, the chosen one's again."""
        following = 0 if self.hovered is None else self.hovered + 1
        count = len(self.snapshot.scenario.arms) if self.snapshot else 0
        self.hovered = following if following < count else None
        self.repaint_soon()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        arm = self._mean_at(at.x(), at.y())
        picked = self.places.arm_at(at.x(), at.y()) if self.places else None
        if picked is not None and self.snapshot and self.snapshot.asks:
            self.arm_picked.emit(picked)
        elif arm is None or event.button() != Qt.MouseButton.LeftButton:
            super().mousePressEvent(event)
        elif self.places and self.snapshot:
            mean = float(self.pose().means[arm])
            self._dragged, self._grip = (arm, mean), self.places.axes.y(mean) - at.y()
            self.hovered = arm
            is_shifted = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            self._since = self.snapshot.cursor.round * is_shifted

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """In a game, two quick clicks are two pulls."""
        if self.snapshot and self.snapshot.play:
            self.mousePressEvent(event)
        else:
            super().mouseDoubleClickEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragged and not event.buttons():  # a dialog took the release
            self.mouseReleaseEvent(event)
        if not (self._dragged and self.places and self.snapshot):
            super().mouseMoveEvent(event)
            return
        arm, axes = self._dragged[0], self.places.axes
        low, high = self.snapshot.scenario.arms[arm].mean_range
        value = axes.y_at(axes.clamp(event.position().y() + self._grip))
        decimals = 2 - int(np.floor(np.log10(2 * axes.frame.y.length)))  # about a pixel or two
        mean = min(max(round(value, max(decimals, self.snapshot.decimals - 1)), low), high)
        if mean != self._dragged[1]:
            self._dragged = (arm, mean)
            self.mean_dragged.emit(arm, mean, self._since)
            self.repaint_soon()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._dragged and self.snapshot:
            self._dragged = None
            self.drag_finished.emit()
            self.display(self.snapshot)
        else:
            super().mouseReleaseEvent(event)

    def _mean_at(self, x: float, y: float) -> int | None:
        places, snapshot = self.places, self.snapshot
        if (
            not places
            or not snapshot
            or snapshot.true_means is None
            or snapshot.play
            or snapshot.trace.notice
        ):
            return None
        arm, reach = places.arm_at(x, y), 0.6 * self.metrics.em
        if arm is None or abs(x - places.centre(arm)) > places.half_mean + reach:
            return None
        level = places.axes.y(float(snapshot.true_means[arm]))
        return arm if abs(y - level) <= reach and level == places.axes.clamp(level) else None

    def _on_ease(self, share: float) -> None:
        self._share = share
        self.repaint_soon()
