"""The arms on screen: eased between moments, hovered, and with true means that can be dragged."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QSizeF, Qt, Signal
from PySide6.QtGui import QMouseEvent

from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.mark_meanings import ArmMark, meaning, names_meaning
from bandit_explorer.presentation.narration import sentence
from bandit_explorer.presentation.view.axes.ranges import Frame, Span, around_intervals
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.arms.drawing import ArmsDrawing
from bandit_explorer.render.arms.layout import ArmsLayout
from bandit_explorer.render.arms.plot.plot_context import PlacedMark, mark_at
from bandit_explorer.render.arms.pose import Pose
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.charts.handles import GRAB_REACH_EMS
from bandit_explorer.render.painter import Painter
from bandit_explorer.widgets.guard import guarded
from bandit_explorer.widgets.views.easing import PoseEase
from bandit_explorer.widgets.views.handle_drag import drag_decimals
from bandit_explorer.widgets.views.plot import Plot

_DRAG_TIP = "Drag: had the mean always been so.\nShift+drag: change it from this round on."
_CONTEXT_DRAG_TIP = "Drag: had the mean in this round's context always been so."
_LINEAR_DRAG_TIP = "Drag: move the arm's features along θ, until they give another mean."
_MANY_ARMS = 12  # With more arms than this, the wheel spreads them out.
_FEWEST_ARMS_IN_VIEW = 3
_POINTING_REACH_EMS = 0.25
_ALWAYS = 0  # This stands in place of the round from which a dragged mean holds.


def _drag_tip(scenario: Scenario) -> str:
    if scenario.context:
        return _CONTEXT_DRAG_TIP
    return _LINEAR_DRAG_TIP if scenario.theta else _DRAG_TIP


class _Drag(NamedTuple):
    """A true mean that is being dragged."""

    arm: int
    mean: float
    from_round: int
    offset: float  # The mean's line lies this many pixels below the pointer.


@guarded
class ArmsView(Plot):
    """The plot of the arms. `places` is its present layout, and `hovered` is an arm's position."""

    # This gives the arm, its new mean, and the round from which that holds, or 0 for always.
    mean_dragged = Signal(int, float, int)
    drag_finished = Signal()
    arm_picked = Signal(int)  # The class has clicked this arm, in a game or a quiz.

    least_ems = (40, 39)

    def __init__(self) -> None:
        super().__init__()
        self.snapshot: Snapshot | None = None
        self._places: ArmsLayout | None = None
        self.hovered: int | None = None
        self._drawing: ArmsDrawing | None = None
        self._ease: PoseEase[Pose] = PoseEase(self, self.repaint_soon)
        self._drag: _Drag | None = None
        self._marks: list[PlacedMark] = []  # These are where the last painting put them.
        self._pointer = (-1.0, -1.0)
        self.setAccessibleName("Arms")

    def display(self, snapshot: Snapshot, ease_ms: int = 0, *, fresh: bool = False) -> None:
        """Show a snapshot, easing the marks to their new places in `ease_ms` milliseconds.

        A `fresh` one does not ease, and keeps neither the zoom nor the range of the last.
        """
        previous = self.snapshot
        arm_count = len(snapshot.scenario.arms)
        if previous is None or len(previous.scenario.arms) != arm_count:
            fresh = True
        start = self.pose() if ease_ms and self.eases and not fresh else None
        self.snapshot = snapshot
        self._marks = []
        self._ease.begin(start, ease_ms)
        if fresh:
            self.hovered = None
            self._drag = None
            fewest = arm_count if arm_count <= _MANY_ARMS else _FEWEST_ARMS_IN_VIEW
            self.box.setLimits(xMin=-0.5, xMax=arm_count - 0.5, minXRange=fewest)
        if fresh or self._drawing is None or not snapshot.shares_run_with(previous):
            self._drawing = ArmsDrawing(snapshot, None if fresh else self._drawing)
            self.refresh()
        if self._drag is None:  # The axis holds still during a drag.
            self.set_home(self._drawing.frame(snapshot), release=fresh)
        self.setAccessibleDescription(f"Round {snapshot.cursor.round:,}. {sentence(snapshot)}")
        self.repaint_soon()

    def pose(self) -> Pose:
        """Where the marks stand at this instant."""
        assert self.snapshot is not None
        pose = Pose.of(self.snapshot)
        if self._ease.start is not None:
            pose = self._ease.start.towards(pose, self._ease.share, self.shown_frame.y)
        if self._drag is not None:  # The mean follows the pointer without waiting for its run.
            means = pose.means.copy()
            means[self._drag.arm] = self._drag.mean
            pose = replace(pose, means=means)
        return pose

    @property
    def places(self) -> ArmsLayout | None:
        self._lay_out_if_outdated()
        return self._places

    def lay_out(self) -> Axes | None:
        if self._drawing is None:
            return None
        self._places = self._drawing.layout(QSizeF(self.size()), self.metrics, self.shown_frame)
        return self._places.axes

    def draw(self, painter: Painter) -> None:
        if self._drawing and self.places and self.snapshot:
            pose = self.pose()
            self._marks = self._drawing.draw(
                painter, self.places, self.snapshot, pose, self.hovered
            )
            self._explain_pointed_mark()
        else:
            self.draw_nothing(painter)

    def fitted(self) -> Frame:
        snapshot = self.snapshot
        assert snapshot is not None
        other_marks = snapshot.heights
        if snapshot.true_means is not None:
            other_marks = np.concatenate([snapshot.true_means, other_marks])
        every_arm = Span(-0.5, len(snapshot.scenario.arms) - 0.5)
        return Frame(every_arm, around_intervals(snapshot.state, other_marks))

    def wheel_axes(self) -> tuple[bool, bool]:
        has_many = self.snapshot is not None and len(self.snapshot.scenario.arms) > _MANY_ARMS
        return has_many, not has_many

    def hover(self, x: float, y: float) -> None:
        arm = self.places.arm_at(x, y) if self.places else None
        is_on_mean = self._mean_at(x, y) is not None
        if arm is not None and self.snapshot and self.snapshot.asks:
            self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        elif is_on_mean:
            self.viewport().setCursor(Qt.CursorShape.SizeVerCursor)
        else:
            self.viewport().setCursor(Qt.CursorShape.ArrowCursor)
        self._pointer = (x, y)
        self._explain_pointed_mark()
        if arm != self.hovered:
            self.hovered = arm
            self.repaint_soon()

    def _explain_pointed_mark(self) -> None:
        """Make the tooltip say what the mark under the pointer is."""
        self.set_tip("\n".join(self._tip_lines(*self._pointer)))

    def _tip_lines(self, x: float, y: float) -> list[str]:
        if self.snapshot is None or self.places is None:
            return []
        if self.places.is_on_names(x, y):
            return names_meaning(self.snapshot)
        if self.places.arm_at(x, y) is None:
            return []
        mark = mark_at(self._marks, x, y, _POINTING_REACH_EMS * self.metrics.em)
        grabbed = self._mean_at(x, y)
        # A mean can be grabbed from a little way off, but a dot or a star on it comes first.
        is_on_point = mark is not None and mark.kind in (ArmMark.ESTIMATE, ArmMark.REWARD)
        if grabbed is not None and not is_on_point:
            tip = _drag_tip(self.snapshot.scenario)
            return [meaning(ArmMark.TRUE_MEAN, grabbed, self.snapshot), tip]
        if mark is None:
            return []
        return [meaning(mark.kind, mark.arm, self.snapshot)]

    def explain_next(self) -> None:
        """Show the next arm's formula, as hovering does; after the last, the chosen one's again."""
        following = 0 if self.hovered is None else self.hovered + 1
        count = len(self.snapshot.scenario.arms) if self.snapshot else 0
        self.hovered = following if following < count else None
        self.repaint_soon()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        x, y = event.position().x(), event.position().y()
        arm = self.places.arm_at(x, y) if self.places else None
        grabbed = self._mean_at(x, y)
        if arm is not None and self.snapshot and self.snapshot.asks:
            self.arm_picked.emit(arm)
        elif grabbed is not None and event.button() == Qt.MouseButton.LeftButton:
            self._begin_drag(grabbed, event)
        else:
            super().mousePressEvent(event)

    def _begin_drag(self, arm: int, event: QMouseEvent) -> None:
        assert self.places is not None
        assert self.snapshot is not None
        mean = float(self.pose().means[arm])
        with_shift = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        from_round = self.snapshot.cursor.round if with_shift else _ALWAYS
        offset = self.places.axes.y(mean) - event.position().y()
        self._drag = _Drag(arm, mean, from_round, offset)
        self.hovered = arm

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """In a game, two quick clicks are two pulls."""
        if self.snapshot and self.snapshot.game:
            self.mousePressEvent(event)
        else:
            super().mouseDoubleClickEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag is not None and not event.buttons():  # A dialog took the release.
            self.mouseReleaseEvent(event)
        drag = self._drag
        if drag is None:
            super().mouseMoveEvent(event)
            return
        mean = self._dragged_mean(drag, event.position())
        if mean != drag.mean:
            self._drag = drag._replace(mean=mean)
            self.mean_dragged.emit(drag.arm, mean, drag.from_round)
            self.repaint_soon()

    def _dragged_mean(self, drag: _Drag, pointer: QPointF) -> float:
        """The mean that the pointer asks for, as a round number that the arm allows."""
        assert self.places is not None
        assert self.snapshot is not None
        axes = self.places.axes
        value = axes.y_at(pointer.y() + drag.offset)
        decimals = max(drag_decimals(axes.frame.y), self.snapshot.decimals - 1)
        low, high = self.snapshot.scenario.arms[drag.arm].mean_range
        return min(max(round(value, decimals), low), high)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._drag is not None and self.snapshot:
            self._drag = None
            self.drag_finished.emit()
            self.display(self.snapshot)  # The axis may now move.
        else:
            super().mouseReleaseEvent(event)

    def _mean_at(self, x: float, y: float) -> int | None:
        """The arm whose true mean can be grabbed at a pixel, if there is one."""
        places, snapshot = self.places, self.snapshot
        if places is None or snapshot is None:
            return None
        if snapshot.true_means is None or snapshot.game or snapshot.trace.notice:
            return None
        arm = places.arm_at(x, y)
        if arm is None:
            return None
        reach = GRAB_REACH_EMS * self.metrics.em
        mean_y = places.axes.y(float(snapshot.true_means[arm]))
        is_near = (
            abs(x - places.centre(arm)) <= places.half_mean + reach and abs(y - mean_y) <= reach
        )
        return arm if is_near and places.axes.holds_y(mean_y) else None
