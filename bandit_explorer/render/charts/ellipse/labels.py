"""Where the words in the plane stand: the arms' names, which hold still, and the marks' labels."""

import copy
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from bandit_explorer.base.arrays import Floats
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.charts.ellipse.geometry import (
    ORIGIN,
    box_around,
    is_crossed,
    pixels_of,
    unit,
)
from bandit_explorer.render.charts.labelling.free_space import FreeSpace
from bandit_explorer.render.charts.labelling.labels import NAME_SIZE
from bandit_explorer.render.text_metrics import TextMetrics

# These lengths and costs are in ems.
LONGEST_NAME = 8.0
_LINE_HEIGHT = 1.2  # This one is a share of the size of the type.
_SIDE_PADDING = 0.25
_HEAD_ROOM = 0.9  # A name on an arrow leaves this much of its tip uncovered.
_NAME_GAPS = (0.25, 0.5, 0.75, 1.25)  # A name is tried at these distances from its arrow's tip.
_TURN_COST = 0.6  # This is for each radian away from the side that is preferred.
_SHADE_COST = 0.9  # This is for standing on a line.

_TURNS = np.radians([0, 30, -30, 60, -60, 90, -90, 120, -120, 150, -150, 180]).tolist()
_SHARE_ALONG_ARROW = 0.58


class Label(NamedTuple):
    """Some words, whose box is given from the point that they name."""

    text: str
    size: float
    box: QRectF
    has_plate: bool = False

    def box_at(self, point: Floats) -> QRectF:
        return self.box.translated(QPointF(*point))


class Placer:
    """Gives labels, one after another, the cheapest free places near their points."""

    def __init__(self, plot: QRectF, metrics: TextMetrics) -> None:
        self._plot = plot
        self._metrics = metrics
        self._space = FreeSpace(plot, metrics.em)

    def copy(self) -> "Placer":
        other = copy.copy(self)
        other._space = copy.deepcopy(self._space)
        return other

    def take(self, box: QRectF) -> None:
        """Keep labels out of a box."""
        self._space.taken[self._space.window(box)] = True

    def take_around(self, point: Floats, radius: float) -> None:
        if self._plot.contains(QPointF(*point)):
            self.take(box_around(point, radius))

    def shade(self, polyline: Floats, *, is_arrow: bool = False) -> None:
        """Note a line within the plot. Only a plate may stand on an arrow, and that if it must."""
        space = self._space
        lengths = np.concatenate([[0], np.hypot(*np.diff(polyline, axis=0).T).cumsum()])
        samples = np.arange(0, lengths[-1], space.cell)
        xs, ys = (np.interp(samples, lengths, values) for values in polyline.T)
        cells = space.ys[1:-1].searchsorted(ys), space.columns_at(xs)
        space.shaded[cells] = True
        if is_arrow:
            space.dark[cells] = True

    def label(self, text: str, size: float = NAME_SIZE, *, has_plate: bool = False) -> Label:
        """A label whose box is centred on its point."""
        em = self._metrics.em
        height = _LINE_HEIGHT * size * em
        width = max(self._metrics.width(text, size, bold=True) + 2 * _SIDE_PADDING * em, height)
        return Label(text, size, QRectF(-width / 2, -height / 2, width, height), has_plate)

    def place(
        self, label: Label, point: Floats, side: Floats, gaps: Sequence[float]
    ) -> Label | None:
        """The label beside a point; None if it has no room.

        Args:
            label: A label that is centred on its point.
            point: That point's pixel.
            side: The direction, in pixels, in which the label would best stand.
            gaps: The distances from the point at which it is tried, in ems.
        """
        space = self._space
        best, least_cost = None, math.inf
        for gap in gaps:
            for turn in _TURNS:
                cost = gap + _TURN_COST * abs(turn)
                if cost >= least_cost:
                    continue
                angle = math.atan2(side[1], side[0]) + turn
                candidate = self._kept_in(_moved_off(label, angle, gap * self._metrics.em), point)
                box = candidate.box_at(point)
                if not self._plot.contains(box) or space.taken[space.window(box)].any():
                    continue
                if not label.has_plate and space.dark[space.window(box)].any():
                    continue
                if space.shaded[space.window(box)].any():
                    cost += _SHADE_COST
                if cost < least_cost:
                    best, least_cost = candidate, cost
        if best:
            self.take(best.box_at(point))
        return best

    def _kept_in(self, label: Label, point: Floats) -> Label:
        """A label, moved sideways if it would pass the left or the right edge of the plot."""
        box = label.box_at(point)
        to_the_right = max(self._plot.left() + 1 - box.left(), 0)
        to_the_left = max(box.right() - (self._plot.right() - 1), 0)
        shift = to_the_right - to_the_left
        return label._replace(box=label.box.translated(shift, 0))


def _moved_off(label: Label, angle: float, gap: float) -> Label:
    """A centred label, moved in a direction until its box is `gap` pixels clear of its point."""
    cosine, sine = math.cos(angle), math.sin(angle)
    half_width, half_height = label.box.width() / 2 + gap, label.box.height() / 2 + gap
    distance = 1 / max(abs(cosine) / half_width, abs(sine) / half_height)
    return label._replace(box=label.box.translated(distance * cosine, distance * sine))


class ArmNames:
    """The arms' names: on their arrows if all fit there, and else at those tips that have room.

    Args:
        axes: The plot.
        vectors: The arms' features.
        names: The names by the arms' positions, with the most wanted first.
        metrics: The size of the type.
        markers: The boxes of marks that never move, and which no name may cover.

    Attributes:
        texts: The names as they were given.
        are_on_arrows: Whether each name is a badge on its arrow.
        placer: A placer that knows of the arrows and the names.
    """

    def __init__(
        self,
        axes: Axes,
        vectors: Floats,
        names: dict[int, str],
        metrics: TextMetrics,
        markers: Sequence[QRectF],
    ) -> None:
        self.axes = axes
        self.texts = names
        self._vectors = vectors
        self.placer = Placer(axes.rect, metrics)
        for marker in markers:
            self.placer.take(marker)
        origin, tips = pixels_of(axes, ORIGIN), pixels_of(axes, vectors)
        for vector in vectors:
            for run in axes.visible_runs(*np.column_stack([ORIGIN, vector])):
                self.placer.shade(run, is_arrow=True)
        room = LONGEST_NAME * metrics.em
        self._labels = {
            arm: self.placer.label(metrics.elided(name, room, NAME_SIZE, bold=True))
            for arm, name in names.items()
        }
        self.are_on_arrows = True
        if len(self._labels) == len(vectors) and self._all_fit(axes, markers, metrics.em):
            for _, box in self.placed(axes).values():
                self.placer.take(box)
            return
        self.are_on_arrows = False
        at_tips = {
            arm: self.placer.place(label, tips[arm], unit(tips[arm] - origin), _NAME_GAPS)
            for arm, label in self._labels.items()
            if axes.rect.contains(QPointF(*tips[arm]))
        }
        self._labels = {arm: label for arm, label in at_tips.items() if label}

    def placed(self, axes: Axes) -> dict[int, tuple[Label, QRectF]]:
        """Each name and its box, by its arm, on axes that may be gliding towards the first ones."""
        share = _SHARE_ALONG_ARROW if self.are_on_arrows else 1
        points = pixels_of(axes, share * self._vectors)
        return {arm: (label, label.box_at(points[arm])) for arm, label in self._labels.items()}

    def _all_fit(self, axes: Axes, markers: Sequence[QRectF], em: float) -> bool:
        """Whether each name, on its arrow, is clear of that arrow's head and of all else."""
        origin, tips = pixels_of(axes, ORIGIN), pixels_of(axes, self._vectors)
        boxes = list(markers)
        for arm, (_, box) in self.placed(axes).items():
            neck = tips[arm] - _HEAD_ROOM * em * unit(tips[arm] - origin)
            other_tips = np.delete(tips, arm, axis=0)
            if (
                not axes.rect.contains(box)
                or is_crossed(box, neck, tips[arm])
                or any(box.intersects(other) for other in boxes)
                or any(is_crossed(box, origin, tip) for tip in other_tips)
            ):
                return False
            boxes.append(box)
        return True
