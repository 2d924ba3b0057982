"""The whole run as a strip, coloured by the arm pulled, with a flag at each change of a mean."""

import html
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QImage,
    QLinearGradient,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPalette,
    QPen,
)
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from bandit_explorer.model.policy_base.explanation import Memory
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.text_metrics import TextMetrics
from bandit_explorer.render.theme import LIGHT, Theme
from bandit_explorer.simulation.trace import Trace
from bandit_explorer.widgets.guard import guarded
from bandit_explorer.widgets.timeline_strip import strip_image

# These lengths are in pixels.
SIDE_MARGIN = 8
_TOP_MARGIN = 3  # The bottom has the same margin.
_SEAM = 2  # This parts the strips of two policies.
_CURSOR_WIDTH = 4
_FLAGPOLE_WIDTH = 2
_HALO = 2  # The cursor and each flag have a rim of this width, to stand out from the strip.
_WINDOW_FRAME_WEIGHT = 2
_LEAST_DRAG = 3
_MARKER_EM = 16  # This sets the weight of a flag's outline.

# These are shares of the timeline's height.
_FLAG_MIDDLE = 0.36
_FLAG_RADIUS = 0.3
_FLAG_REACH = 0.35  # A pointer that is this near to a flag's round is on the flag.

_HEIGHT_IN_LINES = 1.55
_VEIL_OPACITY = 0.68
_FADE_STOPS = 60
_MOST_FLAGS = 60  # More could not be told apart, so only the setup panel lists them.
_TIP = (
    "The arm pulled in each round, by its colour. The pale rounds are still to come.\n"
    "Click or drag to move through the run."
)


class ChangeFlag(NamedTuple):
    """The mark of a change of an arm's mean."""

    arm: int
    round: int


def _flags_of(snapshot: Snapshot) -> list[ChangeFlag]:
    """The flags that can be shown without giving anything away."""
    scenario = snapshot.scenario
    if snapshot.view.means_hidden or snapshot.game:
        return []
    flags = [
        ChangeFlag(position, change.round)
        for position, arm in enumerate(scenario.arms)
        for change in arm.changes
        if change.round <= scenario.horizon
    ]
    if len(flags) > _MOST_FLAGS:
        return []
    if snapshot.hides_future:
        return [flag for flag in flags if flag.round <= snapshot.cursor.round]
    return flags


@guarded
class Timeline(QWidget):
    """A strip for each policy on show. The cursor and the flags can be dragged along it."""

    scrubbed = Signal(int)  # The user wants to go to this round.
    # These give an arm and the round of its change. A move also gives the round it should go to.
    change_moved = Signal(int, int, int)
    change_removed = Signal(int, int)
    change_opened = Signal(int, int)
    change_dropped = Signal()  # The drag of a flag has ended.

    def __init__(self) -> None:
        super().__init__()
        self._snapshot: Snapshot | None = None
        self._theme = LIGHT
        self._hint = ""
        self._strips: list[QImage] = []
        self._strips_key: object = None  # This is all that the strips were drawn from.
        self._flags: list[ChangeFlag] = []
        self._held_flag: ChangeFlag | None = None
        self._has_dragged_flag = False
        self._pressed_x = 0.0
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName("Timeline")
        self.setToolTip(_TIP)
        self.setMouseTracking(True)
        # With a background of its own, it spares the bar behind it a repaint in each frame.
        self.setBackgroundRole(QPalette.ColorRole.Window)
        self.setAutoFillBackground(True)

    def sizeHint(self) -> QSize:
        return QSize(300, round(_HEIGHT_IN_LINES * self.fontMetrics().height()))

    def display(self, snapshot: Snapshot) -> None:
        # While the future is hidden, the flags depend on the cursor too.
        if not snapshot.shares_run_with(self._snapshot) or snapshot.hides_future:
            self._flags = _flags_of(snapshot)
        self._snapshot = snapshot
        self.update()

    def set_theme(self, theme: Theme) -> None:
        self._theme = theme
        self.update()

    def set_hint(self, hint: str) -> None:
        """Write a hint on the rounds to come, beside the cursor; or, if it is empty, remove it."""
        if hint != self._hint:
            self._hint = hint
            self.setAccessibleDescription(hint)
            self.update()

    @property
    def track(self) -> QRectF:
        """The rectangle that the strips fill."""
        width = max(self.width() - 2 * SIDE_MARGIN, 1)
        height = max(self.height() - 2 * _TOP_MARGIN, 1)
        return QRectF(SIDE_MARGIN, _TOP_MARGIN, width, height)

    def paintEvent(self, event: QPaintEvent) -> None:
        snapshot = self._snapshot
        if snapshot is None:
            return
        track = self.track
        round_width = track.width() / snapshot.scenario.horizon
        future = track.adjusted(snapshot.cursor.completed * round_width, 0, 0, 0)
        if snapshot.hides_future:  # The rounds to come can give away the best arm or the choice.
            veil = QColor(self._theme.rule)
        else:
            veil = QColor(self._theme.panel)
            veil.setAlphaF(_VEIL_OPACITY)
        with QPainter(self) as qpainter:
            self._draw_strips(qpainter, snapshot, past_width=future.left() - track.left())
            qpainter.fillRect(future, veil)
            painter = Painter(qpainter, TextMetrics(self._theme, _MARKER_EM))
            x = track.left() + (snapshot.cursor.round - 0.5) * round_width
            self._draw_pole(painter, x, _CURSOR_WIDTH + 2 * _HALO, self._theme.panel)
            self._draw_pole(painter, x, _CURSOR_WIDTH, self._theme.ink)
            if self._hint:
                self._draw_hint(painter, x + _CURSOR_WIDTH)
            for flag in self._flags:
                self._draw_flag(painter, flag)

    def _draw_strips(self, qpainter: QPainter, snapshot: Snapshot, past_width: float) -> None:
        track = self.track
        traces = [each.trace for each in snapshot.pair]
        height = (track.height() + _SEAM) / len(traces) - _SEAM
        self._update_strips(traces, snapshot.scenario.arm_labels, height)
        for row, (trace, image) in enumerate(zip(traces, self._strips, strict=True)):
            top = track.top() + row * (height + _SEAM)
            if not trace.notice:
                qpainter.drawImage(QRectF(track.left(), top, track.width(), height), image)
            memory = trace.policy.memory
            # A row's own copy forgets by its own rounds, which are not those of the strip.
            if memory and not trace.policy.per_context and snapshot.cursor.completed > 0:
                past = QRectF(track.left(), top, past_width, height)
                self._fade_forgotten(qpainter, past, memory, snapshot.cursor.completed)

    def _update_strips(self, traces: list[Trace], names: Sequence[str], height: float) -> None:
        """Make the strips' images anew, in the screen's own pixels, if anything has changed."""
        ratio = self.devicePixelRatioF()
        size = (round(self.track.width() * ratio), round(height * ratio))
        key = (traces, names, self._theme, size)
        if key != self._strips_key:
            self._strips = [strip_image(trace, names, self._theme, *size) for trace in traces]
            self._strips_key = key

    def _fade_forgotten(
        self, qpainter: QPainter, past: QRectF, memory: Memory, rounds: int
    ) -> None:
        """Veil the past `rounds` as far as the policy has forgotten them, and frame any window."""
        # The gradient's stops crowd near the present, where a discount changes fastest. Two more
        # give the window a sharp edge.
        ages = rounds * np.linspace(0, 1, _FADE_STOPS) ** 3
        ages = np.append(ages, [memory.window - 1e-3, memory.window])
        ages = ages[ages <= rounds]
        veil = QColor(self._theme.panel)
        gradient = QLinearGradient(past.topRight(), past.topLeft())
        for age, weight in zip(ages.tolist(), memory.weights(ages).tolist(), strict=True):
            veil.setAlphaF(_VEIL_OPACITY * (1 - weight))
            gradient.setColorAt(age / rounds, veil)
        qpainter.fillRect(past, gradient)
        if memory.window < np.inf:
            forgotten_share = max(1 - memory.window / rounds, 0)
            qpainter.setPen(QPen(QColor(self._theme.ink), _WINDOW_FRAME_WEIGHT))
            qpainter.drawRect(past.adjusted(past.width() * forgotten_share, 0, 0, 0))

    def _draw_hint(self, painter: Painter, left: float) -> None:
        """Write the hint on a plain ground, or only its first sentence if there is little room."""
        metrics = self.fontMetrics()
        track = self.track
        for text in (self._hint, self._hint.partition(". ")[0]):
            width = metrics.horizontalAdvance(text) + metrics.height()
            if left + width <= track.right():
                ground = QRectF(left, track.top(), width, track.height())
                painter.qpainter.fillRect(ground, QColor(self._theme.paper))
                painter.qpainter.setFont(self.font())
                painter.qpainter.setPen(QColor(self._theme.muted))
                painter.qpainter.drawText(ground, Qt.AlignmentFlag.AlignCenter, text)
                return

    def _draw_pole(self, painter: Painter, x: float, width: float, colour: str) -> None:
        painter.block(x - width / 2, 0, width, self.height(), colour)

    def _draw_flag(self, painter: Painter, flag: ChangeFlag) -> None:
        theme = self._theme
        x = self._x_of(flag.round)
        y = _FLAG_MIDDLE * self.height()
        radius = _FLAG_RADIUS * self.height()
        self._draw_pole(painter, x, _FLAGPOLE_WIDTH, theme.ink)
        painter.marker(x, y, "diamond", radius + _HALO, theme.paper)
        painter.marker(x, y, "diamond", radius, theme.arm(flag.arm), edge=theme.ink)

    def _x_of(self, round: int) -> float:
        """The x of the middle of a round."""
        assert self._snapshot is not None
        track = self.track
        return track.left() + (round - 0.5) * track.width() / self._snapshot.scenario.horizon

    def _round_at(self, x: float) -> int:
        assert self._snapshot is not None
        horizon, track = self._snapshot.scenario.horizon, self.track
        round = int((x - track.left()) / track.width() * horizon) + 1
        return min(max(round, 1), horizon)

    def _flag_at(self, point: QPointF) -> ChangeFlag | None:
        """The flag under the pointer. Below the flags, a press moves the cursor instead."""
        if point.y() > 2 * _FLAG_MIDDLE * self.height():
            return None

        def distance(flag: ChangeFlag) -> float:
            return abs(self._x_of(flag.round) - point.x())

        near = [flag for flag in self._flags if distance(flag) < _FLAG_REACH * self.height()]
        # Of flags in the same round, the last is drawn on top.
        return min(reversed(near), key=distance, default=None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._held_flag = self._flag_at(event.position())
            self._has_dragged_flag = False
            self._pressed_x = event.position().x()
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._snapshot is None:
            return
        x = event.position().x()
        if not event.buttons() & Qt.MouseButton.LeftButton:
            self._hover(self._snapshot, self._flag_at(event.position()))
        elif self._held_flag is None:
            self.scrubbed.emit(self._round_at(x))
        elif self._has_dragged_flag or abs(x - self._pressed_x) > _LEAST_DRAG:
            self._has_dragged_flag = True
            self.change_moved.emit(self._held_flag.arm, self._held_flag.round, self._round_at(x))

    def follow(self, flag: ChangeFlag) -> None:
        """Keep hold of the flag that is being dragged, whose change has moved to `flag`."""
        if self._held_flag is not None:
            self._held_flag = flag

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        flag = self._held_flag
        if flag is None:
            return
        self._held_flag = None
        if self._has_dragged_flag:
            self.change_dropped.emit()
        else:
            self.scrubbed.emit(flag.round)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if flag := self._flag_at(event.position()):
            self.change_opened.emit(flag.arm, flag.round)
        else:
            self.mousePressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if flag := self._flag_at(QPointF(event.pos())):
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addAction("Edit this change", partial(self.change_opened.emit, *flag))
            menu.addAction("Remove this change", partial(self.change_removed.emit, *flag))
            menu.popup(event.globalPos())

    def _hover(self, snapshot: Snapshot, flag: ChangeFlag | None) -> None:
        if flag is None:
            self.setCursor(Qt.CursorShape.PointingHandCursor)
            self.setToolTip(_TIP)
            return
        scenario = snapshot.scenario
        change = scenario.arms[flag.arm].change_at(flag.round)
        title = html.escape(f"{scenario.arm_labels[flag.arm]}: {change}")
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        self.setToolTip(f"<b>{title}</b><br>Drag to move it. Right-click to edit or remove it.")
