"""Which parts of a plot are free for words, kept as a grid of small square cells.

Positions are in pixels unless they are called rows or columns. A grid is an array of
(rows, columns).
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF

from bandit_explorer.base.arrays import Floats, Ints

Cells = NDArray[np.bool_]

_CELL = 0.25  # A cell's side is so many ems.
_COINCIDENT = 0.4  # Lines within so many ems of each other look like one.


@dataclass(frozen=True, eq=False)
class ColumnExtents:
    """The least and the greatest y of a shape in each column; +∞ and −∞ where it is absent."""

    tops: Floats
    bottoms: Floats

    def across(self, before: int, after: int) -> "ColumnExtents":
        """For each column, the extent from so many columns `before` it to so many `after` it."""
        # The greatest y is the least of the negated ones, so both edges are found together.
        count = len(self.tops)
        edges = np.full((before + count + after, 2), np.inf)
        edges[before : before + count, 0] = self.tops
        edges[before : before + count, 1] = -self.bottoms
        least = _over_runs(np.minimum, edges, before + after + 1)
        return ColumnExtents(least[:, 0].copy(), -least[:, 1])


class FreeSpace:
    """The cells of a region in which words may stand.

    Attributes:
        xs: The edges of the columns.
        ys: The edges of the rows.
        taken: The cells that marks or words take in every round.
        unfolding: The cells of curves that are drawn only as far as the cursor.
        shaded: The cells of pale areas and guide lines, on which words may stand if they must.
        dark: Those of the shaded cells on which words are hard to read.
    """

    def __init__(self, region: QRectF, em: float) -> None:
        self.em = em
        self.cell = _CELL * em
        self.rows = max(int(region.height() / self.cell), 1)
        self.columns = max(int(region.width() / self.cell), 1)
        self.xs = region.left() + self.cell * np.arange(self.columns + 1)
        self.ys = region.top() + self.cell * np.arange(self.rows + 1)
        self.taken: Cells = np.zeros((self.rows, self.columns), np.bool_)
        self.unfolding = self.taken.copy()
        self.shaded = self.taken.copy()
        self.dark = self.taken.copy()
        self._rivals: list[ColumnExtents] = []
        self._rivals_above = np.zeros(self.taken.shape, np.int16)
        self._rivals_between: dict[ColumnExtents, NDArray[np.int16]] = {}

    def cells_for(self, length: float) -> int:
        """How many cells a length needs."""
        return math.ceil(length / self.cell)

    def columns_at(self, xs: Floats) -> Ints:
        """The column in which each x lies, or the nearest one."""
        return self.xs[1:-1].searchsorted(xs, side="right")

    def outline(self, polylines: Sequence[Floats]) -> ColumnExtents:
        """The outline of lines that run from left to right, each with a row of (x, y) a point."""
        tops = np.full(self.columns, np.inf)
        bottoms = np.full(self.columns, -np.inf)
        for polyline in polylines:
            xs, ys = polyline.T
            # Where a line crosses the edge between two columns, it lies in both.
            edges = self.xs[(xs[0] < self.xs) & (self.xs < xs[-1])]
            crossings = np.interp(edges, xs, ys)
            half = self.cell / 2
            columns = self.columns_at(np.concatenate([xs, edges - half, edges + half]))
            heights = np.concatenate([ys, crossings, crossings])
            np.minimum.at(tops, columns, heights)
            np.maximum.at(bottoms, columns, heights)
        return ColumnExtents(tops, bottoms)

    def cells_of(self, outline: ColumnExtents, margin: float = 0) -> Cells:
        """The cells that a shape touches, with a margin all round it."""
        reach = self.cells_for(margin)
        widened = outline.across(reach, reach)
        tops = widened.tops - margin
        bottoms = widened.bottoms + margin
        cells: Cells = (self.ys[1:, None] > tops) & (self.ys[:-1, None] < bottoms)
        return cells

    def window(self, box: QRectF) -> tuple[slice, slice]:
        """The rows and the columns that a box touches, as an index into a grid."""
        rows = self._slice(box.top(), box.bottom(), self.ys)
        columns = self._slice(box.left(), box.right(), self.xs)
        return rows, columns

    def _slice(self, start: float, end: float, edges: Floats) -> slice:
        rounding = 1e-6  # A box that ends on an edge does not touch the next cell.
        first = math.floor((start - edges[0]) / self.cell + rounding)
        last = math.ceil((end - edges[0]) / self.cell - rounding)
        return slice(max(first, 0), max(last, 0))

    def add_rival(self, line: ColumnExtents) -> None:
        """Note a named line, which should not come between another line and that one's label."""
        self._rivals.append(line)
        self._rivals_above += self._is_below(line)
        self._rivals_between.clear()

    def rivals_between(self, line: ColumnExtents) -> NDArray[np.int16]:
        """For each cell, how many rivals lie between it and a line, and apart from that line.

        Each shape of a label asks this again, so the grid is kept. A caller must not change it.
        """
        if line not in self._rivals_between:
            self._rivals_between[line] = self._count_rivals_between(line)
        return self._rivals_between[line]

    def _count_rivals_between(self, line: ColumnExtents) -> NDArray[np.int16]:
        above = self._rivals_above
        if line in self._rivals:
            above = above - self._is_below(line)
        columns = np.arange(self.columns)

        def count_at(ys: Floats) -> NDArray[np.int16]:
            rows = np.clip((ys - self.ys[0]) / self.cell, 0, self.rows - 1).astype(int)
            counts: NDArray[np.int16] = above[rows, columns]
            return counts

        slack = _COINCIDENT * self.em
        for_cells_above = count_at(line.tops - slack) - above
        for_cells_below = above - count_at(line.bottoms + slack)
        between = np.maximum(for_cells_above, for_cells_below)
        counts: NDArray[np.int16] = between * ((between > 0) & np.isfinite(line.tops))
        return counts

    def _is_below(self, line: ColumnExtents) -> Cells:
        return self.ys[:-1, None] > line.tops


def any_in_boxes(cells: Cells, rows: int, columns: int) -> Cells:
    """Whether a box of this size holds a set cell, for each place of its top left corner."""
    in_rows = _over_runs(np.bitwise_or, cells, rows)
    return _over_runs(np.bitwise_or, in_rows.T, columns).T


def _over_runs(combine: np.ufunc, rows: NDArray[Any], length: int) -> NDArray[Any]:
    """Each run of so many rows, combined into one. Each step doubles the run's length."""
    covered = 1
    while covered < length:
        shift = min(covered, length - covered)
        rows = combine(rows[:-shift], rows[shift:])
        covered += shift
    return rows
