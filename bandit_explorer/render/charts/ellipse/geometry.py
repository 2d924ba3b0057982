"""Points, lines and polygons of the plane, in pixels. A point is a row of (x, y).

Shapes are cut to the plot here, because some SVG readers ignore a clip path.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF

from bandit_explorer.base.arrays import Floats
from bandit_explorer.presentation.charts.ellipse.framing import enlarged
from bandit_explorer.presentation.view.axes.ranges import Frame
from bandit_explorer.render.axes import Axes

ORIGIN = np.zeros(2)
UPWARDS = np.array([0.0, -1.0])


def with_equal_scales(axes: Axes, frame: Frame) -> Axes:
    """The axes that show a frame, with more of one side, so that a unit is as long on both."""
    x_scale, y_scale = axes.width / frame.x.length, axes.height / frame.y.length
    scale = min(x_scale, y_scale)
    x, y = enlarged(frame.x, x_scale / scale), enlarged(frame.y, y_scale / scale)
    return replace(axes, frame=Frame(x, y))


def pixels_of(axes: Axes, points: Floats) -> Floats:
    """The pixel of a point, or those of some rows of points."""
    return np.stack([axes.x(points[..., 0]), axes.y(points[..., 1])], axis=-1)


def box_around(pixel: Floats, radius: float) -> QRectF:
    x, y = pixel.tolist()
    return QRectF(x - radius, y - radius, 2 * radius, 2 * radius)


def unit(vector: Floats) -> Floats:
    """The vector of length 1 in a vector's direction; upwards, if it has none."""
    length = float(np.hypot(*vector))
    return vector / length if length else UPWARDS


def across(direction: Floats) -> Floats:
    """A direction turned by a right angle."""
    return np.array([-direction[1], direction[0]])


def distance_to_segment(point: Floats, start: Floats, end: Floats) -> float:
    step = end - start
    squared_length = float(step @ step)
    share = np.clip((point - start) @ step / squared_length, 0, 1) if squared_length else 0
    return float(np.hypot(*(start + share * step - point)))


def polygon_within(corners: Floats, rect: QRectF) -> Floats:
    """The part of a convex polygon that lies in a rectangle, by Sutherland and Hodgman's method."""
    edges = ((0, rect.left(), 1), (0, rect.right(), -1), (1, rect.top(), 1), (1, rect.bottom(), -1))
    for axis, edge, inwards in edges:
        depths = inwards * (corners[:, axis] - edge)
        if (depths >= 0).all():
            continue
        next_corners, next_depths = np.roll(corners, -1, axis=0), np.roll(depths, -1)
        crosses = (depths >= 0) != (next_depths >= 0)
        shares = depths / np.where(crosses, depths - next_depths, 1)
        crossings = corners + shares[:, None] * (next_corners - corners)
        # Each corner that is inside is kept, and then the point at which its side crosses.
        candidates = np.stack([corners, crossings], axis=1)
        corners = candidates[np.column_stack([depths >= 0, crosses])]
    return corners


def _shares_within(ends: Sequence[float], rect: QRectF) -> tuple[float, float]:
    """The shares of its length at which the segment (x0, y0, x1, y1) enters and leaves a box.

    If it misses the box, the first share is not below the second.
    """
    x0, y0, x1, y1 = ends
    enter, leave = 0.0, 1.0
    for start, step, low, high in (
        (x0, x1 - x0, rect.left(), rect.right()),
        (y0, y1 - y0, rect.top(), rect.bottom()),
    ):
        if step:
            first, second = sorted([(low - start) / step, (high - start) / step])
            enter, leave = max(enter, first), min(leave, second)
        elif not low <= start <= high:
            return 1.0, 0.0
    return enter, leave


def is_crossed(box: QRectF, start: Floats, end: Floats) -> bool:
    """Whether a segment passes through a box."""
    enter, leave = _shares_within([*start.tolist(), *end.tolist()], box)
    return enter < leave


def visible_parts(
    start: Floats, end: Floats, rect: QRectF, boxes: Sequence[QRectF] = ()
) -> list[tuple[Floats, Floats]]:
    """The parts of a segment that lie in a rectangle, and in none of some boxes."""
    ends = [*start.tolist(), *end.tolist()]
    reached, last = _shares_within(ends, rect)
    shares = []
    for enter, leave in sorted(_shares_within(ends, box) for box in boxes):
        if enter < leave:
            shares.append((reached, min(enter, last)))
            reached = max(reached, leave)
    shares.append((reached, last))
    step = end - start
    return [(start + low * step, start + high * step) for low, high in shares if low < high]
