"""What the pointer finds in the plane: a mark to explain, and an arm or θ to drag."""

import math
from collections.abc import Iterator

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation import linear_edits
from bandit_explorer.presentation.charts.ellipse import words
from bandit_explorer.presentation.charts.ellipse.chart import EllipseChart
from bandit_explorer.presentation.charts.ellipse.picture import PlanePicture
from bandit_explorer.presentation.charts.ellipse.words import PlaneMark
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.axes import Axes
from bandit_explorer.render.charts.ellipse.geometry import ORIGIN, distance_to_segment, pixels_of
from bandit_explorer.render.charts.ellipse.marks import leader_line, points_of
from bandit_explorer.render.charts.handles import GRAB_REACH_EMS, Handle

_DRAG_TIP = "Drag it: the same luck is played again."
_LINE_REACH_EMS = 0.35

Found = tuple[PlaneMark, int]  # This is a kind of mark, and the position of its arm or block.


def handle_at(
    chart: EllipseChart, axes: Axes, snapshot: Snapshot, em: float, pointer: Floats
) -> Handle | None:
    """The handle of θ, or of the arm whose arrow is under the pointer. θ may lie on an arrow."""
    picture = chart.picture(snapshot)
    for mark, position in _marks_at(chart, axes, picture, em, pointer):
        if _can_be_dragged(mark, snapshot):
            return _handle(mark, position, chart, axes, picture)
    return None


def meaning_at(
    chart: EllipseChart, axes: Axes, snapshot: Snapshot, em: float, pointer: Floats
) -> str:
    """What the mark under the pointer is, and whether it can be dragged."""
    picture = chart.picture(snapshot)
    for mark, position in _marks_at(chart, axes, picture, em, pointer):
        text = words.meaning(mark, position, snapshot, picture, chart.method)
        return f"{text}\n{_DRAG_TIP}" if _can_be_dragged(mark, snapshot) else text
    return ""


def _can_be_dragged(mark: PlaneMark, snapshot: Snapshot) -> bool:
    """Whether a kind of mark has a handle. None has while a drag could tell of hidden means."""
    scenario = snapshot.scenario
    if snapshot.view.means_hidden:
        return False
    if mark is PlaneMark.TRUTH:
        return bool(scenario.theta)
    return mark is PlaneMark.VECTOR and not scenario.environment.has_context


def _handle(
    mark: PlaneMark, arm: int, chart: EllipseChart, axes: Axes, picture: PlanePicture
) -> Handle:
    def with_theta(scenario: Scenario, x: float, y: float) -> Scenario:
        return linear_edits.with_theta_moved(scenario, chart.columns, (x, y))

    def with_features(scenario: Scenario, x: float, y: float) -> Scenario:
        return linear_edits.with_arm_moved(scenario, arm, chart.columns, (x, y))

    if mark is PlaneMark.TRUTH:
        x, y = picture.truths[0].tolist()
        return Handle("θ", axes, x, y, with_theta)
    x, y = picture.vectors[arm].tolist()
    return Handle(f"features of arm {arm + 1}", axes, x, y, with_features)


def _marks_at(
    chart: EllipseChart, axes: Axes, picture: PlanePicture, em: float, pointer: Floats
) -> Iterator[Found]:
    """The marks under the pointer: points, then arrows, then lines, and then ellipses."""
    if not axes.rect.contains(*pointer):
        return
    reach = GRAB_REACH_EMS * em
    points = {
        (point.mark, point.position): math.dist(pixels_of(axes, point.place), pointer)
        for point in points_of(picture, chart.method)
    }
    yield from _nearest_first(points, reach)
    tips = pixels_of(axes, picture.vectors)
    to_tips = np.hypot(*(tips - pointer).T).tolist()
    yield from _nearest_first({(PlaneMark.VECTOR, k): d for k, d in enumerate(to_tips)}, reach)
    origin = pixels_of(axes, ORIGIN)
    lines = {
        (PlaneMark.VECTOR, arm): distance_to_segment(pointer, origin, tip)
        for arm, tip in enumerate(tips)
    }
    ends = leader_line(picture, axes)
    if ends is not None and picture.leader is not None:
        lines[PlaneMark.LEVEL, picture.leader] = distance_to_segment(
            pointer, *pixels_of(axes, ends)
        )
    yield from _nearest_first(lines, _LINE_REACH_EMS * em)
    place = np.array([axes.x_at(pointer[0]), axes.y_at(pointer[1])])
    for block, ellipse in enumerate(picture.ellipses):
        if ellipse.holds(place):
            yield PlaneMark.ELLIPSE, block


def _nearest_first(distances: dict[Found, float], reach: float) -> list[Found]:
    near = [found for found, distance in distances.items() if distance <= reach]
    return sorted(near, key=distances.__getitem__)
