"""The whole run as a strip, coloured by the arm pulled, with a flag at each change of a mean."""

import html
from collections.abc import Sequence
from functools import partial
from itertools import groupby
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
    QPen,
    qGray,
)
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from bandit_explorer.model.policy_base.explanation import Memory
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.painter import Painter, TextMetrics
from bandit_explorer.render.theme import LIGHT, Theme
from bandit_explorer.simulation.trace import Trace
from bandit_explorer.widgets.guard import guarded

_MARGIN, _SEAM = 8, 2
_VEIL = 0.68
_MOST_FLAGS = 60  # more could not be told apart, so the setup panel alone lists them
_TIP = "The arm pulled in each round. Click or drag to move through the run."


class ChangeFlag(NamedTuple):
    """The mark of a change of an arm's mean."""

    arm: int
    round: int


Flag = ChangeFlag


def _flags_of(snapshot: Snapshot) -> list[ChangeFlag]:
    scenario = snapshot.scenario
    if snapshot.view.means_hidden or snapshot.play:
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


def strip(trace: Trace, names: Sequence[str], theme: Theme, width: int, height: int) -> QImage:
    """An image of a run, coloured by the arm pulled in each round.

    Where a pixel's column spans several rounds, the arms share its height by their pulls.
    A stretch that one arm leads is named if there is room, so that colour is not all there is.
    """
    edges = np.arange(width + 1) * trace.environment.horizon // width
    counts = trace.pulls_after(np.maximum(edges[1:], edges[:-1] + 1)) - trace.pulls_after(
        edges[:-1]
    )
    ends = (counts.cumsum(axis=1) / counts.sum(axis=1, keepdims=True) * height).round().astype(int)
    colours = np.array([QColor(theme.arm(k)).rgb() for k in range(counts.shape[1])], np.uint32)
    columns = np.repeat(np.tile(colours, width), np.diff(ends, prepend=0).ravel())
    pixels = columns.reshape(width, height).T.tobytes()
    image, left = QImage(pixels, width, height, QImage.Format.Format_RGB32).copy(), 0
    with QPainter(image) as qpainter:
        painter = Painter(qpainter, TextMetrics(theme, 0.75 * height))
        for arm, stretch in groupby(counts.argmax(axis=1).tolist() if painter.em >= 10 else ()):
            room = len(list(stretch))
            forms = names[arm], names[arm].removeprefix("Arm ")
            if fits := [form for form in forms if painter.width(form) + 0.3 * painter.em < room]:
                shade = "#000000" if qGray(int(colours[arm])) > 115 else "#ffffff"
                painter.text(left + 0.2 * painter.em, height / 2, fits[0], shade)
            left += room
    return image


@guarded
class Timeline(QWidget):
    scrubbed = Signal(int)
    change_moved = Signal(int, int, int)  # an arm, the round of its change, and the new one
    change_dropped = Signal()
    change_removed = Signal(int, int)
    change_opened = Signal(int, int)

    def __init__(self) -> None:
        super().__init__()
        self._snapshot: Snapshot | None = None
        self._theme = LIGHT
        self._key: object = None
        self._strips: list[QImage] = []
        self._flags: list[ChangeFlag] = []
        self._held: ChangeFlag | None = None
        self._pressed_at: float | None = None  # until the held flag has been moved
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName("Timeline")
        self.setToolTip(_TIP)
        self.setMouseTracking(True)

    def sizeHint(self) -> QSize:
        return QSize(300, round(1.55 * self.fontMetrics().height()))

    def display(self, snapshot: Snapshot) -> None:
        if not snapshot.shares_run_with(self._snapshot) or snapshot.hides_future:
            self._flags = _flags_of(snapshot)
        self._snapshot = snapshot
        self.update()

    def set_theme(self, theme: Theme) -> None:
        self._theme = theme
        self.update()

    @property
    def track(self) -> QRectF:
        return QRectF(_MARGIN, 3, max(self.width() - 2 * _MARGIN, 1), max(self.height() - 6, 1))

    def paintEvent(self, event: QPaintEvent) -> None:
        if (snapshot := self._snapshot) is None:
            return
        track, theme, ratio = self.track, self._theme, self.devicePixelRatioF()
        traces = [each.trace for each in snapshot.pair]
        height = (track.height() + _SEAM) / len(traces) - _SEAM
        size = round(track.width() * ratio), round(height * ratio)
        names = snapshot.scenario.arm_labels
        if (key := (traces, names, theme, size)) != self._key:
            self._key, self._strips = key, [strip(trace, names, theme, *size) for trace in traces]
        share = track.width() / snapshot.scenario.horizon
        x = track.left() + (snapshot.cursor.round - 0.5) * share
        future = track.adjusted(snapshot.cursor.completed * share, 0, 0, 0)
        # The rounds to come can give the best arm or the next choice away.
        veil = QColor(theme.rule if snapshot.hides_future else theme.panel)
        veil.setAlphaF(1.0 if snapshot.hides_future else _VEIL)
        with QPainter(self) as qpainter:
            for row, image in enumerate(self._strips):
                top = track.top() + row * (height + _SEAM)
                if not traces[row].notice:
                    qpainter.drawImage(QRectF(track.left(), top, track.width(), height), image)
                if memory := traces[row].policy.memory:
                    past = QRectF(track.left(), top, future.left() - track.left(), height)
                    self._fade(qpainter, past, memory, snapshot.cursor.completed)
            qpainter.fillRect(future, veil)
            painter = Painter(qpainter, TextMetrics(theme, 16))
            painter.block(x - 4, 0, 8, self.height(), theme.panel)
            painter.block(x - 2, 0, 4, self.height(), theme.ink)
            for flag in self._flags:
                self._draw_flag(painter, flag)

    def _fade(self, qpainter: QPainter, past: QRectF, memory: Memory, rounds: int) -> None:
        """Veil the past as far as the policy has forgotten it, and frame any window."""
        if not rounds:
            return
        veil, gradient = QColor(self._theme.panel), QLinearGradient(past.topRight(), past.topLeft())
        ages = np.append(rounds * np.linspace(0, 1, 60) ** 3, [memory.window - 1e-3, memory.window])
        ages = ages[ages <= rounds]
        for age, weight in zip(ages.tolist(), memory.weights(ages).tolist(), strict=True):
            veil.setAlphaF(_VEIL * (1 - weight))
            gradient.setColorAt(age / rounds, veil)
        qpainter.fillRect(past, gradient)
        if memory.window < np.inf:
            qpainter.setPen(QPen(QColor(self._theme.ink), 2))
            qpainter.drawRect(
                past.adjusted(past.width() * max(1 - memory.window / rounds, 0), 0, 0, 0)
            )

    def _draw_flag(self, painter: Painter, flag: ChangeFlag) -> None:
        x, radius, theme = self._x_of(flag.round), 0.3 * self.height(), self._theme
        painter.block(x - 1, 0, 2, self.height(), theme.ink)
        painter.marker(x, 0.36 * self.height(), "diamond", radius + 2, theme.paper)
        painter.marker(x, 0.36 * self.height(), "diamond", radius, theme.arm(flag.arm), theme.ink)

    def _x_of(self, round: int) -> float:
        assert self._snapshot is not None
        track = self.track
        return track.left() + (round - 0.5) * track.width() / self._snapshot.scenario.horizon

    def _round_at(self, x: float) -> int:
        assert self._snapshot is not None
        horizon, track = self._snapshot.scenario.horizon, self.track
        return min(max(int((x - track.left()) / track.width() * horizon) + 1, 1), horizon)

    def _flag_at(self, at: QPointF) -> ChangeFlag | None:
        """The flag under the pointer. Below the flags, the strip is the cursor's."""
        near = [
            flag
            for flag in self._flags
            if abs(self._x_of(flag.round) - at.x()) < 0.35 * self.height()
        ]
        if not near or at.y() > 0.72 * self.height():
            return None
        return min(reversed(near), key=lambda flag: abs(self._x_of(flag.round) - at.x()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._held, self._pressed_at = self._flag_at(event.position()), event.position().x()
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._snapshot is None:
            return
        if not event.buttons() & Qt.MouseButton.LeftButton:
            self._hover(self._snapshot, self._flag_at(event.position()))
        elif self._held is None:
            self.scrubbed.emit(self._round_at(event.position().x()))
        elif self._pressed_at is None or abs(event.position().x() - self._pressed_at) > 3:
            self._pressed_at = None
            self.change_moved.emit(*self._held, self._round_at(event.position().x()))

    def follow(self, flag: ChangeFlag) -> None:
        """Keep hold of the flag that is being dragged, whose change has moved."""
        self._held = self._held and flag

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        held, self._held = self._held, None
        if held and self._pressed_at is None:
            self.change_dropped.emit()
        elif held:
            self.scrubbed.emit(held.round)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if flag := self._flag_at(event.position()):
            self.change_opened.emit(*flag)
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
        shapes, tip = Qt.CursorShape, _TIP
        self.setCursor(shapes.SizeHorCursor if flag else shapes.PointingHandCursor)
        if flag:
            scenario = snapshot.scenario
            change = scenario.arms[flag.arm].change_at(flag.round)
            said = html.escape(f"{scenario.arm_labels[flag.arm]}: {change}")
            tip = f"<b>{said}</b><br>Drag to move it. Right-click to edit or remove it."
        self.setToolTip(tip)
