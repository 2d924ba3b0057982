"""The whole run as a strip, coloured by the arm pulled. Press or drag on it to move the cursor."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, qGray
from PySide6.QtWidgets import QSizePolicy, QWidget

from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.painter import Painter, TextMetrics
from bandit_explorer.render.theme import LIGHT, Theme
from bandit_explorer.simulation.trace import Trace
from bandit_explorer.widgets.guard import guarded

_MARGIN, _SEAM = 8, 2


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
            if fits := [
                n for n in (names[arm], str(arm + 1)) if painter.width(n) + 0.3 * painter.em < room
            ]:
                shade = "#000000" if qGray(int(colours[arm])) > 115 else "#ffffff"
                painter.text(left + 0.2 * painter.em, height / 2, fits[0], shade)
            left += room
    return image


@guarded
class Timeline(QWidget):
    scrubbed = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._snapshot: Snapshot | None = None
        self._theme = LIGHT
        self._key: object = None
        self._strips: list[QImage] = []
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName("Timeline")
        self.setToolTip("The arm pulled in each round. Click or drag to move through the run.")

    def sizeHint(self) -> QSize:
        return QSize(300, round(1.55 * self.fontMetrics().height()))

    def display(self, snapshot: Snapshot) -> None:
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
        veil.setAlphaF(1.0 if snapshot.hides_future else 0.68)
        with QPainter(self) as qpainter:
            for row, image in enumerate(self._strips):
                top = track.top() + row * (height + _SEAM)
                if not traces[row].notice:
                    qpainter.drawImage(QRectF(track.left(), top, track.width(), height), image)
            qpainter.fillRect(future, veil)
            painter = Painter(qpainter, TextMetrics(theme, 16))
            painter.block(x - 4, 0, 8, self.height(), theme.panel)
            painter.block(x - 2, 0, 4, self.height(), theme.ink)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._snapshot and event.buttons() & Qt.MouseButton.LeftButton:
            horizon, track = self._snapshot.scenario.horizon, self.track
            share = (event.position().x() - track.left()) / track.width()
            self.scrubbed.emit(min(max(int(share * horizon) + 1, 1), horizon))
