"""Choosing where a label stands: the free place that is nearest to what it names.

Every place in the plot gets a cost, in ems of distance, and the cheapest wins. So the choice is a
pure function of the marks. A label that moves with the cursor gets a path, in `tracks.py`.
"""

import math
from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, QRectF

from bandit_explorer.base.arrays import Floats
from bandit_explorer.render.charts.labelling.free_space import (
    Cells,
    ColumnExtents,
    FreeSpace,
    any_in_boxes,
)
from bandit_explorer.render.charts.labelling.label_text import NAME_LINE, LabelText

# These lengths and costs are in ems.
GAP = 0.55  # A label that follows a point starts this far to its right.
CLOSE = 1.2  # A label within this distance of its line plainly belongs to it.
REACH = 4.5  # A label is never further above or below its line than this.
RIVAL_COST = 2.5  # This is for each named line between a label and its own.
POLE_MARGIN = 0.55  # Words keep this far from an upright line, which may end in a marker.
_SIDE_REACH = 1.0  # A label counts as beside a line that passes this near one of its ends.
LABEL_SPACING = 0.5  # Labels in one row keep this far apart.
_TIE = 0.1  # Heights that differ by less than this look equal.
_SHADE_COST = 0.4
_DARK_COST = 2.5
_SQUEEZE_COST = 0.9  # This is for a label that has something else close on its far side.
_ELBOW_ROOM = 0.75
_IN_LINE_BONUS = 0.6  # The best place is right after the end of a line, and level with it.
_OFF_LEVEL_COST = 0.4  # This is for each em by which such a label is not level.
_LEVELLING_COST = 0.03  # This settles ties elsewhere.

_MOST_RIVALS = 1


class Anchor(NamedTuple):
    """What a label names.

    Attributes:
        outline: The shape that the label must stay near.
        focus: The point of it that the label would best be near.
        pull: What each em of distance from the focus costs.
        highest: The least y that the label may reach.
        is_pole: Whether the shape is an upright line, which will start beside the label.
        names_focus: Whether the label is about its focus, and so is clear only when close to it.
    """

    outline: ColumnExtents
    focus: QPointF
    pull: float
    highest: float = -math.inf
    is_pole: bool = False
    names_focus: bool = False


class Spot(NamedTuple):
    """A label's place. It `is_clear` if it is legible and close to its line, with none between."""

    text: LabelText
    box: QRectF
    cost: float
    is_clear: bool
    is_above: bool


def best_spot(space: FreeSpace, text: LabelText, anchor: Anchor) -> Spot | None:
    """The best free place for a label, or None if there is none within reach of its anchor."""
    rows, columns = space.cells_for(text.height), space.cells_for(text.width)
    if rows > space.rows or columns > space.columns:
        return None
    em = space.em
    is_blocked = any_in_boxes(space.taken | space.unfolding, rows, columns)
    row_count, column_count = is_blocked.shape
    tops, lefts = space.ys[:row_count, None], space.xs[:column_count]

    side = space.cells_for(_SIDE_REACH * em)
    near = anchor.outline.across(side, space.cells_for(text.resting_width) + side)
    above = (near.tops[:column_count] - tops - text.height) / em
    below = (tops - near.bottoms[:column_count]) / em
    gaps = np.maximum(np.maximum(above, below), 0)
    is_above = above > 0

    rivals = space.rivals_between(anchor.outline)[rows // 2 :, columns // 2 :]
    rivals = rivals[:row_count, :column_count]
    off_level = np.abs(tops + NAME_LINE * em / 2 - anchor.focus.y()) / em
    costs = gaps + RIVAL_COST * rivals + _LEVELLING_COST * off_level
    from_focus = _distances(anchor.focus, lefts, tops, text) / em
    costs += anchor.pull * from_focus
    costs += squeeze_costs(space, is_blocked, is_above)
    costs[(gaps > REACH) | is_misleading(text, rivals)] = np.inf

    # After a line's end, labels may stack up further from their lines, since they keep their order.
    past_end = (lefts - anchor.focus.x()) / em
    is_past_focus = space.xs[:-1] > anchor.focus.x() + em
    ends_at_focus = not np.isfinite(anchor.outline.tops[is_past_focus]).any()
    is_in_line = (past_end > 0) & (past_end < _SIDE_REACH) & ends_at_focus
    off_gap = np.abs(past_end[is_in_line] - GAP)
    costs[:, is_in_line] = _OFF_LEVEL_COST * off_level + off_gap - _IN_LINE_BONUS

    if space.shaded.any():
        costs += _SHADE_COST * any_in_boxes(space.shaded, rows, columns)
    if space.dark.any():
        costs += _DARK_COST * any_in_boxes(space.dark, rows, columns)
    if anchor.is_pole:
        costs[:, (past_end < POLE_MARGIN) & (past_end + text.width / em > -POLE_MARGIN)] = np.inf
    costs[is_blocked] = np.inf
    costs[tops[:, 0] < anchor.highest] = np.inf
    row, column = divmod(int(costs.argmin()), column_count)
    if costs[row, column] == np.inf:
        return None
    distances = from_focus if anchor.names_focus else gaps
    is_clear = distances[row, column] <= CLOSE and not rivals[row, column]
    box = QRectF(space.xs[column], space.ys[row], text.width, text.height)
    is_clear = is_clear and not space.dark[space.window(box)].any()
    stands_on_line = is_above[row, column] and not is_in_line[column]
    return Spot(text, box, float(costs[row, column]), bool(is_clear), bool(stands_on_line))


def is_misleading(text: LabelText, rivals: NDArray[np.int16]) -> Cells:
    """Where so many lines part a label from its own that a legend would be clearer.

    A ghost's label says what it names wherever it stands.
    """
    if text.mark.is_ghost:
        return np.zeros(rivals.shape, np.bool_)
    return rivals > _MOST_RIVALS


def is_in_order(ends: Iterable[tuple[float, float]], em: float) -> bool:
    """Whether labels rank their curves rightly, given each curve's last y and its label's y."""
    for (end, label), (lower_end, its_label) in combinations(sorted(ends), 2):
        if lower_end - end > _TIE * em and its_label < label - _TIE * em:
            return False
    return True


def leader_for(
    space: FreeSpace, spot: Spot, own: ColumnExtents, rivals: list[ColumnExtents]
) -> QLineF | None:
    """A line from a label to its own curve, if the label is nearer to a rival curve."""
    box = spot.box.adjusted(0, 0, spot.text.resting_width - spot.text.width, 0)
    leader = _shortest_line(space, box, own)
    for rival in rivals:
        if _shortest_line(space, box, rival).length() < leader.length() - _TIE * space.em:
            return leader
    return None


def _shortest_line(space: FreeSpace, box: QRectF, curve: ColumnExtents) -> QLineF:
    """The shortest line from a box to a curve."""
    columns = np.flatnonzero(np.isfinite(curve.tops))
    xs = space.xs[columns] + space.cell / 2
    ys = np.clip(box.center().y(), curve.tops[columns], curve.bottoms[columns])
    box_xs = np.clip(xs, box.left(), box.right())
    box_ys = np.clip(ys, box.top(), box.bottom())
    nearest = np.hypot(xs - box_xs, ys - box_ys).argmin()
    return QLineF(box_xs[nearest], box_ys[nearest], xs[nearest], ys[nearest])


def take(space: FreeSpace, box: QRectF) -> None:
    """Keep later labels out of a label's box, and away from its ends."""
    spacing = LABEL_SPACING * space.em
    space.taken[space.window(box.adjusted(-spacing, 0, spacing, 0))] = True


def _distances(point: QPointF, lefts: Floats, tops: Floats, text: LabelText) -> Floats:
    """How far a point is from the label, for each place of its top left corner."""
    across = np.maximum(np.maximum(lefts - point.x(), point.x() - lefts - text.width), 0)
    down = np.maximum(np.maximum(tops - point.y(), point.y() - tops - text.height), 0)
    distances: Floats = np.sqrt(across**2 + down**2)
    return distances


def squeeze_costs(space: FreeSpace, is_blocked: Cells, is_above: Cells) -> Floats:
    """The cost of each place from which a label could not move a little away from its line."""
    shift = space.cells_for(_ELBOW_ROOM * space.em)
    higher, lower = np.zeros_like(is_blocked), np.zeros_like(is_blocked)
    higher[shift:] = is_blocked[:-shift]
    lower[:-shift] = is_blocked[shift:]
    is_squeezed = (is_above & higher) | (~is_above & lower)
    return _SQUEEZE_COST * is_squeezed.astype(np.float64)
