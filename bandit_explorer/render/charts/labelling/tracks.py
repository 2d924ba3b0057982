"""The paths of labels that travel with the heads of one run's curves.

A label rides to the right of its curve's head. At the plot's right edge it stops, and stands above
or below the curve. Its height is chosen once, at a few dozen rounds called keys, as the cheapest
path through the free space (by dynamic programming). A frame only interpolates between two keys,
so a label is in the same place however the cursor came there.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.render.charts.labelling.free_space import (
    Cells,
    ColumnExtents,
    FreeSpace,
    any_in_boxes,
)
from bandit_explorer.render.charts.labelling.label_text import NAME_LINE, LabelText
from bandit_explorer.render.charts.labelling.placement import (
    CLOSE,
    GAP,
    LABEL_SPACING,
    REACH,
    RIVAL_COST,
    is_in_order,
    is_misleading,
    squeeze_costs,
)

# These lengths and costs are in ems.
_FURTHEST = 6  # A label is at most this far above or below its curve's head, plus a line a label.
_LATEST_START = 8  # A label may wait so far from the plot's left edge until its curve comes.
_SHIFT_COST = 1.5  # This multiplies the square of a label's shift from one key to the next.
_SHORT_SIGHTED_SHIFT_COST = 0.3  # A label that cannot plan must catch up sooner.
_HOP_COST = 25  # No shift costs more than this.
_PARKED_OFF_LEVEL_COST = 0.15  # A label that has stopped pays this for each em off level.
_DISORDER_COST = 1.0  # This is for two labels that are not in the order of their curves.
_LAST_KEY_WEIGHT = 4  # The last round is looked at for longest, and is the one in most figures.


class Reach(NamedTuple):
    """The least and the greatest x of a label's left edge."""

    first: float
    last: float


class Track(NamedTuple):
    """One label's path. It `is_clear` if it ends close to its own curve, with no other between."""

    text: LabelText
    reach: Reach
    heights: Floats  # This has the y of the curve's head at each key.
    rows: Ints  # This has the row of the label's top at each key.
    is_blocked: Cells  # This says, for each key and row, whether a mark is in the label's way.
    is_clear: bool


class Tracks:
    """The tracks of a chart's labels, each of which keeps clear of those added before it.

    Args:
        space: The free space, with the chart's marks in it.
        rounds: The keys.
        heads: The cursor's x at each key.
        count: How many labels there will be.
        looks_ahead: Whether a label may start to move aside for what is yet to come. It must not
            while the rounds to come are a secret.
    """

    def __init__(
        self, space: FreeSpace, rounds: Ints, heads: Floats, count: int, *, looks_ahead: bool
    ) -> None:
        self._space = space
        self._rounds = rounds
        self._heads = heads
        self._looks_ahead = looks_ahead
        self.tracks: list[Track] = []
        self._taken_sums = _running_sums(space.taken)
        self._unfolding_sums = _running_sums(space.unfolding)
        # The cursor never rests between two rounds that follow each other.
        self._has_rounds_after = np.append(np.diff(rounds) > 1, False)
        self._glides = self._has_rounds_after & looks_ahead
        self._next_heads = np.where(self._has_rounds_after, np.roll(heads, -1), heads)
        furthest = space.cells_for((_FURTHEST + NAME_LINE * count) * space.em)
        self._offsets = np.arange(-furthest, furthest + 1)
        shifts = (self._offsets[:, None] - self._offsets) * space.cell / space.em
        shift_cost = _SHIFT_COST if looks_ahead else _SHORT_SIGHTED_SHIFT_COST
        self._shift_costs = np.minimum(shift_cost * shifts**2, _HOP_COST).astype(np.float32)

    def best_track(
        self, text: LabelText, line: ColumnExtents, heights: Floats, end: float
    ) -> Track | None:
        """The best path for a label, or None if at some key it has no place.

        Args:
            text: The label.
            line: The outline of its whole curve.
            heights: The y of the curve's head at each key.
            end: The x at which the curve ends.
        """
        space = self._space
        height = space.cells_for(text.height)
        reach = Reach(space.xs[0], min(end + GAP * space.em, space.xs[-1] - text.width))
        if height > space.rows or reach.last < reach.first:
            return None
        tops = space.ys[: space.rows - height + 1]
        level_tops = np.clip(heights - NAME_LINE * space.em / 2, tops[0], tops[-1])
        off_level = np.abs(tops - level_tops[:, None]) / space.em
        is_taken = self._rows_of_other_labels(height, len(tops))
        furthest = REACH + sum(other.text.height for other in self.tracks) / space.em
        reach, is_blocked = self._clear_start(text, reach, ~is_taken & (off_level <= furthest))

        is_parked = (self._heads + GAP * space.em > reach.last) & (reach.last < end)
        gaps, rivals, is_above = self._distances_when_parked(text, line, reach.last, off_level)
        parked_costs = _PARKED_OFF_LEVEL_COST * off_level + gaps + RIVAL_COST * rivals
        parked_costs += squeeze_costs(space, is_blocked.T, is_above.T).T
        costs = np.where(is_parked[:, None], parked_costs, off_level)
        if not text.mark.is_ghost:
            costs += self._disorder_costs(heights, len(tops))
        if is_parked[-1]:
            costs[-1, (gaps[-1] > furthest) | is_misleading(text, rivals[-1])] = np.inf
        costs[-1] *= _LAST_KEY_WEIGHT
        # A key also ends the stretch before it, along which the label should be able to glide.
        costs[1:][is_blocked[:-1] & self._has_rounds_after[:-1, None]] += _HOP_COST
        costs[is_blocked | is_taken] = np.inf

        level_rows = np.rint((level_tops - tops[0]) / space.cell).astype(int)
        rows = self._cheapest_path(costs, level_rows)
        if rows is None:
            return None
        is_clear = gaps[-1, rows[-1]] <= CLOSE and not rivals[-1, rows[-1]]
        return Track(text, reach, heights, rows, is_blocked, bool(is_clear) or text.mark.is_ghost)

    def _clear_start(self, text: LabelText, reach: Reach, is_near: Cells) -> tuple[Reach, Cells]:
        """A label's reach and its blocked rows, once it starts to the right of any steep bound.

        `is_near` says, for each key, which rows are vacant and near enough to the curve's head.
        """
        is_blocked = self._blocked_rows(text, reach)
        lefts = self._lefts(self._heads, reach)
        is_early = lefts < min(reach.first + _LATEST_START * self._space.em, reach.last)
        has_place = (is_near & ~is_blocked).any(axis=1)
        crowded = np.flatnonzero((is_early & ~has_place)[:-1])
        if not len(crowded):
            return reach, is_blocked
        reach = reach._replace(first=float(lefts[crowded[-1] + 1]))
        return reach, self._blocked_rows(text, reach)

    def _lefts(self, heads: Floats, reach: Reach) -> Floats:
        lefts: Floats = (heads + GAP * self._space.em).clip(*reach)
        return lefts

    def _blocked_rows(self, text: LabelText, reach: Reach) -> Cells:
        """For each key and row, whether a label there would meet a mark before the next key."""
        space = self._space
        firsts = space.columns_at(self._lefts(self._heads, reach))
        lasts = space.columns_at(self._lefts(self._next_heads, reach) + text.width)
        is_met = _any_between(self._taken_sums, firsts, lasts)
        # Only a label that has stopped can meet the curves, which have then overtaken it.
        fronts = self._next_heads + GAP * space.em
        drawn = np.minimum(lasts, space.columns_at(fronts))
        is_met |= _any_between(self._unfolding_sums, firsts, drawn) & (fronts > reach.last)[:, None]
        return any_in_boxes(is_met, 1, space.cells_for(text.height))

    def _disorder_costs(self, heights: Floats, row_count: int) -> Floats:
        """For each key and row, the cost of standing on the wrong side of earlier labels."""
        costs = np.zeros((len(heights), row_count))
        for other in self.tracks:
            is_curve_higher = heights <= other.heights
            is_label_higher = np.arange(row_count) < other.rows[:, None]
            costs[is_label_higher != is_curve_higher[:, None]] += _DISORDER_COST
        return costs

    def _distances_when_parked(
        self, text: LabelText, line: ColumnExtents, left: float, off_level: Floats
    ) -> tuple[Floats, NDArray[np.int16], Cells]:
        """How a label that has stopped stands to the part of its curve that is drawn so far.

        For each key and row, this gives the ems between them, the number of other lines between
        them, and whether the label is above the curve.
        """
        space = self._space
        first, last = space.columns_at(np.array([left, left + text.resting_width]))
        fronts = np.clip(space.columns_at(self._heads), first, last)
        line_tops = np.minimum.accumulate(line.tops[first:])[fronts - first, None]
        line_bottoms = np.maximum.accumulate(line.bottoms[first:])[fronts - first, None]
        tops = space.ys[: off_level.shape[1]]
        above, below = line_tops - tops - text.height, tops - line_bottoms
        gaps = np.maximum(np.maximum(above, below), 0) / space.em
        # The curve may have ended, or have left the plot.
        gaps = np.where(np.isinf(gaps), off_level, gaps)
        middle_row = space.cells_for(text.height) // 2
        rivals = space.rivals_between(line)[middle_row : middle_row + len(tops)]
        return gaps, rivals[:, (first + fronts) // 2].T, above > 0

    def _rows_of_other_labels(self, height: int, row_count: int) -> Cells:
        """For each key and row, whether a label of this height would overlap an earlier one."""
        rows = np.arange(row_count)
        overlaps = np.zeros((len(self._heads), row_count), np.bool_)
        for other in self.tracks:
            tops = other.rows[:, None]
            bottoms = tops + self._space.cells_for(other.text.height)
            overlaps |= (tops - height < rows) & (rows < bottoms)
        return overlaps

    def _cheapest_path(self, costs: Floats, level_rows: Ints) -> Ints | None:
        """A row for each key. Following the curve is free, and shifting against it has a cost."""
        rows = level_rows[:, None] + self._offsets
        is_inside = (rows >= 0) & (rows < costs.shape[1])
        by_offset = np.take_along_axis(costs, np.where(is_inside, rows, 0), axis=1)
        to_go = np.where(is_inside, by_offset, np.inf).astype(np.float32)
        if np.isinf(to_go).all(axis=1).any():
            return None
        if self._looks_ahead:
            for key in reversed(range(len(to_go) - 1)):
                to_go[key] += np.minimum.reduce(self._shift_costs + to_go[key + 1, :, None])
        choices = [to_go[0].argmin()]
        for later in to_go[1:]:
            choices.append((self._shift_costs[choices[-1]] + later).argmin())
        path: Ints = level_rows + self._offsets[choices]
        return path

    def add(self, track: Track) -> None:
        """Keep a track. Where its label could not glide to the next key, all labels wait there."""
        rows, next_rows = track.rows, np.roll(track.rows, -1)
        passed = np.arange(track.is_blocked.shape[1])
        highest_rows = np.minimum(rows, next_rows)[:, None]
        lowest_rows = np.maximum(rows, next_rows)[:, None]
        is_passed = (highest_rows <= passed) & (passed <= lowest_rows)
        self._glides &= ~(track.is_blocked & is_passed).any(axis=1)
        for other in self.tracks:
            is_higher = rows < other.rows
            self._glides &= is_higher == np.roll(is_higher, -1)
        self.tracks.append(track)

    def put_in_order(self) -> None:
        """At each key, let neighbouring labels change places if their curves have crossed."""
        tracks = [track._replace(rows=track.rows.copy()) for track in self.tracks]
        for key in range(len(self._rounds)):
            while self._swap_a_pair(tracks, key):
                pass
        self.tracks = []
        self._glides = self._has_rounds_after & self._looks_ahead
        for track in tracks:
            self.add(track)

    def _swap_a_pair(self, tracks: list[Track], key: int) -> bool:
        """Swap two neighbours that are in the wrong order, and return whether there were any."""
        space = self._space
        from_top = sorted(tracks, key=lambda track: track.rows[key])
        for upper, lower in pairwise(from_top):
            if upper.text.mark.is_ghost or lower.text.mark.is_ghost:
                continue
            places = [(each.heights[key], space.ys[each.rows[key]]) for each in (upper, lower)]
            if is_in_order(places, space.em):
                continue
            # The pair keeps its top and its foot.
            top_row = upper.rows[key]
            foot = lower.rows[key] + space.cells_for(lower.text.height)
            lower_row = foot - space.cells_for(upper.text.height)
            if lower.is_blocked[key, top_row] or upper.is_blocked[key, lower_row]:
                continue
            lower.rows[key] = top_row
            upper.rows[key] = lower_row
            return True
        return False

    @property
    def is_in_order(self) -> bool:
        """Whether the labels end in the order of their curves. A ghost's may stand anywhere."""
        tracks = [track for track in self.tracks if not track.text.mark.is_ghost]
        ends = [(track.heights[-1], self._space.ys[track.rows[-1]]) for track in tracks]
        return is_in_order(ends, self._space.em)

    def take_space(self) -> None:
        """Keep labels that stand still out of every place through which these labels pass."""
        space = self._space
        for track in self.tracks:
            next_rows = np.where(self._glides, np.roll(track.rows, -1), track.rows)
            tops = np.minimum(track.rows, next_rows)
            bottoms = np.maximum(track.rows, next_rows) + space.cells_for(track.text.height)
            spacing = LABEL_SPACING * space.em
            firsts = space.columns_at(self._lefts(self._heads, track.reach) - spacing)
            rights = self._lefts(self._next_heads, track.reach) + track.text.width
            lasts = space.columns_at(rights + spacing)
            boxes = np.column_stack([tops, bottoms, firsts, lasts])
            for top, bottom, first, last in boxes.tolist():
                space.taken[top:bottom, first : last + 1] = True

    def boxes_at(self, round: int, head: float) -> list[QRectF]:
        """Each label's box while the cursor is at a round, which lies at the x `head`."""
        key = max(int(self._rounds.searchsorted(round, side="right")) - 1, 0)
        start, end = float(self._heads[key]), float(self._next_heads[key])
        head = min(max(head, start), end)
        is_gliding = self._glides[key] and end > start
        boxes = []
        for track in self.tracks:
            top = float(self._space.ys[track.rows[key]])
            if is_gliding:
                rise = float(self._space.ys[track.rows[key + 1]]) - top
                top += rise * (head - start) / (end - start)
            left = min(max(head + GAP * self._space.em, track.reach.first), track.reach.last)
            boxes.append(QRectF(left, top, track.text.width, track.text.height))
        return boxes


def _running_sums(cells: Cells) -> NDArray[np.int16]:
    """For each edge between columns and each row, how many cells are set to the left of it."""
    sums = np.zeros((cells.shape[1] + 1, cells.shape[0]), np.int16)
    cells.T.cumsum(axis=0, dtype=np.int16, out=sums[1:])
    return sums


def _any_between(sums: NDArray[np.int16], firsts: Ints, lasts: Ints) -> Cells:
    """For each first and last column, which rows have a cell set from the one to the other."""
    return sums[lasts + 1] > sums[firsts]
