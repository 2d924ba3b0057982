"""Painting the marks of the plane.

A hope is the θ by which an arm is scored, and a block is one regression, as in `PlanePicture`.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF

from bandit_explorer.base.arrays import Floats
from bandit_explorer.presentation.charts.ellipse.picture import (
    Ellipse,
    PlanePicture,
    level_line,
    own_or_shared,
)
from bandit_explorer.presentation.charts.ellipse.words import Method, PlaneMark
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.charts.ellipse.geometry import (
    ORIGIN,
    across,
    box_around,
    pixels_of,
    polygon_within,
    unit,
    visible_parts,
)
from bandit_explorer.render.charts.ellipse.labels import ArmNames
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.text_metrics import TextMetrics
from bandit_explorer.render.theme import Theme

# These lengths are in ems.
MARKER_RADIUS = 0.4
ELLIPSE_WEIGHT = 0.15
_ESTIMATE_RADIUS = 0.52  # The dot shows all round a diamond that lies on it.
_SMALL_MARKER_RADIUS = 0.32
_NAMED_SQUARE_RADIUS = 0.55
_SQUARE_NAME_SIZE = 0.85
_SQUARE_CORNER = 0.1
_ARROW_WEIGHT = 0.13
_CROWDED_ARROW_WEIGHT = 0.06
_CHOSEN_ARROW_WEIGHT = 0.3
_HEAD_LENGTH = 0.7  # A head is this long, and longer still for a heavier arrow.
_CROWDED_HEAD_LENGTH = 0.3
_LEVEL_WEIGHT = 0.18
_THIN_WEIGHT = 0.08

ELLIPSE_TINT = 0.13
LEVEL_DASHES = (3.0, 1.8)
OUTLINE_SIDES = 120
_HEAD_PER_WEIGHT = 2.2
_MOST_HEAD_SHARE = 0.28  # A head takes at most this share of its arrow.
_HEAD_ASPECT = 0.4  # Half of a head's width is this share of its length.
_DOTS = (1.0, 2.0)
_PASSED_OVER_TINT = 0.4
_FADED_TINT = 0.3
_SQUARE_TINT = 0.35
_CROWD = 24  # With more arms than this, the arrows are thin and the hopes are left out.


class Point(NamedTuple):
    """A mark that is one point. `position` is that of its arm or its block."""

    mark: PlaneMark
    position: int
    place: Floats
    is_minor: bool = False

    @property
    def radius(self) -> float:
        """The radius of its marker, in ems."""
        if self.mark is PlaneMark.ESTIMATE:
            return _ESTIMATE_RADIUS
        return _SMALL_MARKER_RADIUS if self.is_minor else MARKER_RADIUS


def points_of(picture: PlanePicture, method: Method) -> list[Point]:
    """The picture's points, with those that lie on top last."""
    points = []
    if picture.hopes is not None and method is Method.OPTIMISM:
        if picture.leader is None and len(picture.hopes) <= _CROWD:
            points += _points_at(PlaneMark.HOPE, picture.hopes, is_minor=True)
    elif picture.hopes is not None and method is Method.SAMPLING:
        draws = picture.hopes[: len(picture.estimates)]  # The arms of a block share its draw.
        points += _points_at(PlaneMark.HOPE, draws)
    points += _points_at(PlaneMark.ESTIMATE, picture.estimates)
    points += _points_at(PlaneMark.TRUTH, picture.truths)
    if picture.hopes is not None and picture.leader is not None and method is Method.OPTIMISM:
        points.append(Point(PlaneMark.HOPE, picture.leader, picture.hopes[picture.leader]))
    return points


def _points_at(mark: PlaneMark, places: Floats, *, is_minor: bool = False) -> list[Point]:
    return [Point(mark, position, place, is_minor) for position, place in enumerate(places)]


def leader_line(picture: PlanePicture, axes: Axes) -> Floats | None:
    """The ends of the leader's line φ·θ = its score, across the whole plot, if it has one."""
    if picture.leader is None or picture.level is None:
        return None
    vector = picture.vector_of(picture.leader)
    return level_line(vector, picture.level, _beyond(axes))


def named_squares(
    picture: PlanePicture, method: Method, axes: Axes, names: ArmNames, metrics: TextMetrics
) -> dict[int, QRectF]:
    """The boxes of those arms' squares that have room to hold their `names`.

    The arms with the highest scores come first, and no box covers another, a name, θ or θ̂.
    """
    points = points_of(picture, method)
    scores = picture.scores
    if scores is None:
        return {}
    em = metrics.em
    taken = [
        box_around(pixels_of(axes, point.place), point.radius * em)
        for point in points
        if not point.is_minor
    ]
    taken += [box for _, box in names.placed(axes).values()]
    hopes = [point for point in points if point.is_minor and point.position in names.texts]
    boxes = {}
    for point in sorted(hopes, key=lambda point: -scores[point.position]):
        box = box_around(pixels_of(axes, point.place), _NAMED_SQUARE_RADIUS * em)
        name = names.texts[point.position]
        fits = metrics.width(name, _SQUARE_NAME_SIZE, bold=True) <= box.width()
        if fits and axes.rect.contains(box) and not any(map(box.intersects, taken)):
            boxes[point.position] = box
            taken.append(box)
    return boxes


def _beyond(axes: Axes) -> float:
    """A distance from the origin that lies outside the plot in every direction."""
    return 2 * float(np.abs(axes.frame).max())


def marker_shape(mark: PlaneMark, method: Method) -> str:
    if mark is PlaneMark.TRUTH:
        return "diamond"
    if mark is PlaneMark.ESTIMATE:
        return "circle"
    return "up" if method is Method.SAMPLING else "square"


def shared_colour(mark: PlaneMark, method: Method, theme: Theme) -> str:
    """The colour of a kind of mark that arms with features share; empty if each has its own."""
    if mark is PlaneMark.TRUTH:
        return theme.ink
    if mark in (PlaneMark.ESTIMATE, PlaneMark.ELLIPSE):
        return theme.accent
    return theme.highlight if mark is PlaneMark.HOPE and method is Method.SAMPLING else ""


def colour_of(point: Point, picture: PlanePicture, method: Method, theme: Theme) -> str:
    """A point's colour. It is an arm's, if the point belongs to one arm."""
    if picture.has_context:
        return theme.arm(point.position)
    if point.mark is PlaneMark.TRUTH and picture.misses:
        return theme.alert
    return shared_colour(point.mark, method, theme) or theme.arm(point.position)


class PlanePainter:
    """Paints the parts of a picture on some axes."""

    def __init__(self, painter: Painter, axes: Axes, picture: PlanePicture) -> None:
        self._painter = painter
        self._theme = painter.theme
        self._axes = axes
        self._picture = picture
        self._has_context = picture.has_context

    def _ellipse_colour(self, block: int) -> str:
        return self._theme.arm(block) if self._has_context else self._theme.accent

    def fill_ellipse(self) -> None:
        """Tint the ellipse; or, of several, that of the chosen arm. The tint is opaque."""
        ellipses, chosen = self._picture.ellipses, self._picture.chosen
        if not ellipses or (self._has_context and chosen is None):
            return
        block = own_or_shared(chosen or 0, len(ellipses))
        corners = pixels_of(self._axes, ellipses[block].outline(OUTLINE_SIDES))
        tint = self._theme.tint(self._ellipse_colour(block), ELLIPSE_TINT)
        self._painter.area(polygon_within(corners, self._axes.rect), tint)

    def outline_ellipses(self) -> None:
        if self._picture.former is not None:
            self._outline(self._picture.former, self._theme.muted, _THIN_WEIGHT)
        for block, ellipse in enumerate(self._picture.ellipses):
            self._outline(ellipse, self._ellipse_colour(block), ELLIPSE_WEIGHT)

    def _outline(self, ellipse: Ellipse, colour: str, weight: float) -> None:
        for run in self._axes.visible_runs(*ellipse.outline(OUTLINE_SIDES).T):
            self._painter.curve(run, colour, weight * self._painter.em)

    def draw_level(self, boxes: Sequence[QRectF]) -> None:
        """Draw the leader's line at its score, with a gap at each of some boxes of words."""
        leader = self._picture.leader
        ends = leader_line(self._picture, self._axes)
        if leader is None or ends is None:
            return
        start, end = pixels_of(self._axes, ends)
        colour = self._theme.arm(leader)
        self._segment(start, end, colour, _LEVEL_WEIGHT, LEVEL_DASHES, boxes)
        # The arrow is carried on to its line, which it meets at a right angle.
        tip = pixels_of(self._axes, self._picture.vector_of(leader))
        self._segment(tip, (start + end) / 2, colour, _THIN_WEIGHT, _DOTS, boxes)

    def draw_arrows(self, highlighted: int | None) -> None:
        """Draw the vectors. The chosen arm's is bold, and all but a `highlighted` one are pale."""
        vectors, chosen = self._picture.vectors, self._picture.chosen
        tips = pixels_of(self._axes, vectors)
        if self._has_context:
            self._arrow(tips[0], self._theme.ink, _CHOSEN_ARROW_WEIGHT)
            return
        usual_weight = _CROWDED_ARROW_WEIGHT if len(vectors) > _CROWD else _ARROW_WEIGHT
        for arm in sorted(range(len(vectors)), key=lambda arm: arm in (chosen, highlighted)):
            colour = self._theme.arm(arm)
            if highlighted not in (None, arm):
                colour = self._theme.tint(colour, _FADED_TINT)
            elif len(vectors) > _CROWD and arm not in (chosen, highlighted):
                colour = self._theme.tint(colour, _PASSED_OVER_TINT)
            self._arrow(tips[arm], colour, _CHOSEN_ARROW_WEIGHT if arm == chosen else usual_weight)

    def _arrow(self, tip: Floats, colour: str, weight: float) -> None:
        origin = pixels_of(self._axes, ORIGIN)
        if not self._axes.rect.contains(QPointF(*tip)):
            self._segment(origin, tip, colour, weight)
            return
        least_head = _CROWDED_HEAD_LENGTH if weight == _CROWDED_ARROW_WEIGHT else _HEAD_LENGTH
        usual_head = (least_head + _HEAD_PER_WEIGHT * weight) * self._painter.em
        head = min(usual_head, _MOST_HEAD_SHARE * math.dist(origin, tip))
        direction = unit(tip - origin)
        neck = tip - head * direction
        # The shaft goes a little way into the head, so that no seam shows.
        self._segment(origin, neck + head / 4 * direction, colour, weight)
        wing = _HEAD_ASPECT * head * across(direction)
        self._painter.area(np.array([tip, neck + wing, neck - wing]), colour)

    def _segment(
        self,
        start: Floats,
        end: Floats,
        colour: str,
        weight: float,
        dashes: tuple[float, ...] = (),
        boxes: Sequence[QRectF] = (),
    ) -> None:
        for first, last in visible_parts(start, end, self._axes.rect, boxes):
            self._painter.line(QLineF(*first, *last), colour, weight * self._painter.em, dashes)

    def draw_points(
        self, method: Method, squares: Mapping[int, QRectF], names: Mapping[int, str]
    ) -> None:
        """Draw the markers. The arms that have `squares` get their `names` in those."""
        points = points_of(self._picture, method)
        for point in points:
            if point.is_minor and point.position not in squares:
                self._draw_marker(point, method)
        for arm, box in squares.items():
            self._draw_named_square(arm, box, names[arm])
        for point in points:
            if not point.is_minor:
                self._draw_marker(point, method)

    def _draw_named_square(self, arm: int, box: QRectF, name: str) -> None:
        painter, theme = self._painter, self._theme
        colour = theme.arm(arm)
        painter.plate(box, _SQUARE_CORNER * painter.em, theme.tint(colour, _SQUARE_TINT), colour)
        x, y = box.center().x(), box.center().y()
        painter.text(x, y, name, theme.ink, _SQUARE_NAME_SIZE, "centre", bold=True)

    def _draw_marker(self, point: Point, method: Method) -> None:
        x, y = pixels_of(self._axes, point.place).tolist()
        if not self._axes.rect.contains(x, y):
            return
        colour = colour_of(point, self._picture, method, self._theme)
        shape = marker_shape(point.mark, method)
        rim = self._theme.paper
        if point.mark is PlaneMark.TRUTH and not self._has_context:
            rim = ""  # θ often lies on the tip of the best arm, whose head a rim would hide.
        self._painter.marker(x, y, shape, point.radius * self._painter.em, colour, rim)
