"""A column for each arm."""

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.errors import BanditError, quoted
from bandit_explorer.io.tables import cells
from bandit_explorer.io.tables.layout import TableLayout, wide_columns
from bandit_explorer.io.tables.notices import listed
from bandit_explorer.io.tables.rewards.scan import (
    FEWEST_SUMMED,
    IS_SUM,
    IS_TOTALS,
    SUM_TOLERANCE,
    Scan,
)
from bandit_explorer.io.tables.rewards.shapes import refuse_rows_of_measures, refuse_unreadable
from bandit_explorer.io.tables.structure.body import Chunk
from bandit_explorer.io.tables.structure.head import Head

_MOST_WAITING = 100  # Chunks are gathered until their number times the columns' passes this.


class WideScan(Scan):
    """Each column is an arm, and each of its cells an observation."""

    def __init__(self, head: Head, layout: TableLayout, mark: str) -> None:
        super().__init__(head, layout, mark)
        refuse_rows_of_measures(head)
        self._columns = wide_columns(head, layout)
        if len(self._columns) < 2:
            refuse_unreadable(head)
            raise BanditError("needs at least two columns of numbers, one for each arm", "wide")
        self.names += [column.heading or f"Arm {k}" for k, column in enumerate(self._columns, 1)]
        used = {column.position for column in self._columns}
        own = [column for column in head.columns if not column.names_parts]
        unused = [column for column in own if column.position not in used and column.filled]
        if unused and not layout.columns:
            self.remarks.append(f"Not read as arms: {listed(column.name for column in unused)}.")
        if not head.header:
            self.remarks.append(f"No header was found, so row {head.start} was read as rewards.")
        self._label = unused[0].position if unused else 0  # A row would say "Total" here.
        # For each chunk that waits, this has its rewards by arm and row, and its rows' numbers.
        self._waiting: list[tuple[Floats, Ints]] = []
        self._sums = np.zeros(len(used))
        self._largest = 0.0
        self._row_count = 0
        self._ends = np.zeros(len(used), int)  # Each column's last reward is in this row.
        self._gaps: list[list[Ints]] = [[] for _ in used]  # These are each column's empty rows.

    def take(self, chunk: Chunk) -> None:
        chunk = self.without_headers(chunk, self._columns[0])
        labels = chunk.column(self._label)
        worded = (cell for cell in set(labels) if not cell[-1:].isdigit())
        totals = {cell for cell in worded if cells.may_say_total(cells.name_in(cell))}
        if totals:
            chunk = self.without(chunk, np.array([cell in totals for cell in labels]), IS_TOTALS)
        table = np.array([self.rewards(chunk, column) for column in self._columns])
        gone = np.isnan(table).all(axis=0)
        if gone.any():
            chunk = self.without(chunk, gone, "no rewards")
            table = table[:, ~gone]
        self._waiting.append((table, chunk.numbers))
        if len(self._waiting) * len(table) > _MOST_WAITING:
            self._add_all_but_last()

    def _add_all_but_last(self) -> None:
        """The last row is held back, as it may be a row of totals that has no label."""
        table, numbers = map(np.hstack, zip(*self._waiting, strict=True))
        self._add(table[:, :-1], numbers[:-1])
        self._waiting = [(table[:, -1:], numbers[-1:])]

    def _add(self, table: Floats, numbers: Ints) -> None:
        self._row_count += len(numbers)
        for arm, rewards in enumerate(table):
            rows = numbers
            empty = np.isnan(rewards)
            if empty.any():
                self._gaps[arm].append(numbers[empty])
                rewards = rewards[~empty]
                rows = numbers[~empty]
            if len(rows):
                self.observations.add(np.full(len(rows), arm), rewards, np.ones(len(rows)))
                self.number_count += len(rows)
                self._sums[arm] += rewards.sum()
                self._largest = max(self._largest, np.abs(rewards).max())
                self._ends[arm] = rows[-1]

    def observation_counts(self) -> Floats:
        self._add_all_but_last()
        ((last, numbers),) = self._waiting
        stands_out = self._row_count >= FEWEST_SUMMED and (np.abs(last) > self._largest).any()
        if stands_out and np.allclose(last[:, 0], self._sums, rtol=SUM_TOLERANCE, atol=0):
            self.left_out.add(IS_SUM, numbers.tolist())
        else:
            self._add(last, numbers)
        self._refuse_wins_alone()
        for name, gaps, end in zip(self.names, self._gaps, self._ends, strict=True):
            rows = np.concatenate([np.zeros(0, int), *gaps])
            # A column may simply be shorter than the others.
            self.left_out.add(f"no {quoted(name)}", rows[rows < end].tolist(), "cell")
        return self.observations.observation_counts(len(self.names))

    def _refuse_wins_alone(self) -> None:
        """An empty cell may be a loss or the end of its column, and an empty row may be neither."""
        has_only_ones = self._largest == 1 and self._sums.sum() == self.number_count
        if has_only_ones and any(self._gaps):
            raise BanditError("has only wins and empty cells; fill in each cell that is a loss")
