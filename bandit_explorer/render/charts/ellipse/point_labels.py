"""The labels of the marks that move from round to round: θ̂, the draw, and the highest score."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from bandit_explorer.base.arrays import Floats
from bandit_explorer.presentation.charts.ellipse.picture import PlanePicture
from bandit_explorer.presentation.charts.ellipse.words import Method, PlaneMark
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.charts.ellipse.geometry import ORIGIN, UPWARDS, pixels_of, unit
from bandit_explorer.render.charts.ellipse.labels import LONGEST_NAME, ArmNames, Label
from bandit_explorer.render.charts.ellipse.marks import (
    OUTLINE_SIDES,
    Point,
    colour_of,
    leader_line,
    named_squares,
    points_of,
)
from bandit_explorer.render.charts.labelling.labels import NAME_SIZE
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.text_metrics import TextMetrics

# These lengths and sizes of type are in ems.
_SYMBOL_SIZE = 1.15
_NEAR = (0.3, 0.7, 1.1)  # A label is tried at each of these distances from its point.
_NEAR_OR_FAR = (0.6, 1.2, 2.0, 3.0, 4.5, 6.5)  # A plate's colour says whose it is.
_ACCENT_WEIGHT = 0.11

_PLATE_TINT = 0.25
# Fonts place a combining accent over θ unreliably, so it is drawn. Its corners are given from the
# middle of the letter, as shares of the size of the type.
_ACCENTS = {
    PlaneMark.ESTIMATE: [(-0.2, -0.5), (0, -0.68), (0.2, -0.5)],
    PlaneMark.HOPE: [(-0.24, -0.52), (-0.1, -0.64), (0.1, -0.52), (0.24, -0.64)],
}


class _Wish(NamedTuple):
    """What a point's label would say, and on which side of the point it would best stand."""

    point: Point
    text: str
    side: Floats
    colour: str
    size: float = NAME_SIZE
    plate: str = ""  # The words stand on a plate of this colour, if there is one.
    accent: Sequence[tuple[float, float]] = ()


class PointLabel(NamedTuple):
    """A label that follows its point while the picture eases."""

    wish: _Wish
    label: Label

    def box(self, axes: Axes, pose: PlanePicture) -> QRectF:
        point = self.wish.point
        places = {
            PlaneMark.VECTOR: pose.vectors,
            PlaneMark.TRUTH: pose.truths,
            PlaneMark.ESTIMATE: pose.estimates,
            PlaneMark.HOPE: pose.hopes,
        }[point.mark]
        assert places is not None
        return self.label.box_at(pixels_of(axes, places[point.position]))

    def draw(self, painter: Painter, axes: Axes, pose: PlanePicture) -> None:
        box = self.box(axes, pose)
        if not axes.rect.contains(box):  # It is still gliding in.
            return
        if self.wish.plate:
            painter.pill(box, self.wish.plate)
        x, y = box.center().x(), box.center().y()
        painter.text(x, y, self.label.text, self.wish.colour, self.label.size, "centre", bold=True)
        size = self.label.size * painter.em
        accent = [(x + size * dx, y + size * dy) for dx, dy in self.wish.accent]
        painter.curve(accent, self.wish.colour, _ACCENT_WEIGHT * painter.em)


def point_labels(
    names: ArmNames, snapshot: Snapshot, picture: PlanePicture, method: Method, metrics: TextMetrics
) -> list[PointLabel]:
    """The labels of a picture's points, clear of its marks, the arms' names and one another."""
    axes, placer = names.axes, names.placer.copy()
    points = points_of(picture, method)
    for point in points:
        placer.take_around(pixels_of(axes, point.place), point.radius * metrics.em)
    for box in named_squares(picture, method, axes, names, metrics).values():
        placer.take(box)
    lines = [ellipse.outline(OUTLINE_SIDES) for ellipse in picture.ellipses]
    if picture.has_context:
        lines.append(np.array([ORIGIN, picture.vectors[0]]))
    if (level := leader_line(picture, axes)) is not None:
        lines.append(level)
    for line in lines:
        for run in axes.visible_runs(*line.T):
            placer.shade(run)
    if picture.has_context:
        wishes = _wishes_with_context(points, snapshot, picture, metrics)
    else:
        wishes = _wishes_with_features(points, picture, method, metrics)
    if picture.leader is not None:
        wishes.append(_score_wish(snapshot, picture, metrics))
    labels = []
    for wish in wishes:
        pixel = pixels_of(axes, wish.point.place)
        if not axes.rect.contains(QPointF(*pixel)):
            continue
        gaps = _NEAR_OR_FAR if wish.plate else _NEAR
        centred = placer.label(wish.text, wish.size, has_plate=bool(wish.plate))
        if label := placer.place(centred, pixel, wish.side, gaps):
            labels.append(PointLabel(wish, label))
    return labels


def _on_screen(direction: Floats) -> Floats:
    """A direction of the plane as one in pixels, in which y grows downwards."""
    return unit(direction * [1, -1])


def _short_name(snapshot: Snapshot, arm: int, metrics: TextMetrics) -> str:
    name = snapshot.scenario.arm_labels[arm]
    return metrics.elided(name, LONGEST_NAME * metrics.em, NAME_SIZE, bold=True)


def _score_wish(snapshot: Snapshot, picture: PlanePicture, metrics: TextMetrics) -> _Wish:
    """The leader's name and score, beyond the point by which it was scored."""
    leader, theme = picture.leader, metrics.theme
    assert leader is not None
    assert picture.hopes is not None
    assert picture.scores is not None
    score = snapshot.number(picture.scores[leader])
    text = f"{_short_name(snapshot, leader, metrics)}: {score}"
    point = Point(PlaneMark.HOPE, leader, picture.hopes[leader])
    plate = theme.tint(theme.arm(leader), _PLATE_TINT)
    return _Wish(point, text, _on_screen(picture.vector_of(leader)), theme.ink, plate=plate)


def _wishes_with_features(
    points: list[Point], picture: PlanePicture, method: Method, metrics: TextMetrics
) -> list[_Wish]:
    """A symbol for each of θ, θ̂ and the draw. The first two turn their backs on each other."""
    away_from_estimate = UPWARDS
    if len(picture.truths) and len(picture.estimates):
        away_from_estimate = _on_screen(picture.truths[0] - picture.estimates[0])
    sides = {PlaneMark.TRUTH: away_from_estimate, PlaneMark.ESTIMATE: -away_from_estimate}
    if method is Method.SAMPLING:
        sides[PlaneMark.HOPE] = UPWARDS
    wishes = []
    for point in points:
        if point.mark in sides:
            colour = colour_of(point, picture, method, metrics.theme)
            accent = _ACCENTS.get(point.mark, ())
            wishes.append(_Wish(point, "θ", sides[point.mark], colour, _SYMBOL_SIZE, accent=accent))
    return wishes


def _wishes_with_context(
    points: list[Point], snapshot: Snapshot, picture: PlanePicture, metrics: TextMetrics
) -> list[_Wish]:
    """A word for the context, and each arm's name at its estimate, or else at its true θ."""
    theme, context = metrics.theme, picture.vectors[0]
    wishes = [_Wish(Point(PlaneMark.VECTOR, 0, context), "context", _on_screen(context), theme.ink)]
    named = PlaneMark.ESTIMATE if len(picture.estimates) else PlaneMark.TRUTH
    for point in points:
        if point.mark is named:
            name = _short_name(snapshot, point.position, metrics)
            plate = theme.tint(theme.arm(point.position), _PLATE_TINT)
            wishes.append(_Wish(point, name, -_on_screen(context), theme.ink, plate=plate))
    return wishes
