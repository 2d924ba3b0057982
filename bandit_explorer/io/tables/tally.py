"""Each arm's rewards, added up from a table in any of the layouts."""

import re
from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.errors import BanditError, quoted
from bandit_explorer.base.limits import MAX_ARMS
from bandit_explorer.experiments.batch import Progress
from bandit_explorer.io.tables import cells
from bandit_explorer.io.tables.head import Column, Head
from bandit_explorer.io.tables.layout import Layout, wide_columns
from bandit_explorer.io.tables.limits import MAX_LABELS
from bandit_explorer.io.tables.notices import listed
from bandit_explorer.io.tables.observations import Observations
from bandit_explorer.io.tables.scan import IS_TOTALS, Chunk, Scan

_TOTALS, _NO_ARM = -1, -2
_WAITING = 100  # chunks × columns that a wide table gathers before it adds them up
_FEWEST_EACH = 3  # observations of the average arm, if there are very many arms


@dataclass(frozen=True)
class Tally:
    names: list[str]
    totals: Floats  # each arm's number of observations, which may be 0
    observations: Observations
    notices: list[str]
    arm_column: str = ""

    @property
    def has_too_many_arms(self) -> bool:
        return bool(np.count_nonzero(self.totals) > MAX_ARMS)

    @property
    def looks_like_ids(self) -> bool:
        """Whether the arm column has many values, and almost every row a new one."""
        is_thin = self.totals.sum() < _FEWEST_EACH * np.count_nonzero(self.totals)
        return bool(self.arm_column and self.has_too_many_arms and is_thin)


def tally(head: Head, layout: Layout, mark: str, progress: Progress) -> Tally:
    """Read every row. `mark` is the decimal mark, if the user has chosen one."""
    scan = (_WideScan if layout.wide else _LongScan)(head, layout, mark)
    scan.run(progress)
    totals = scan.totals()
    notices = [*head.source.notices, *scan.left_out.notices(), *scan.remarks]
    return Tally(scan.names, totals, scan.observations, notices, scan.arm_column)


class _ArmNumbers(dict[str, int]):
    """Numbers the arms as they first appear. Each spelling of a name is looked at once."""

    def __init__(self, names: list[str], column: Column, head: Head) -> None:
        self._names, self._column = names, column
        self._by_name: dict[str, int] = {}
        self._follows_totals = False
        self._top = ["".join(row[column.position :][:1]) for row in head.rows]

    def __missing__(self, cell: str) -> int:
        name = cells.name_in(cell)
        key = re.sub(r"^(\d+)\.0+$", r"\1", name) if name.endswith("0") else name
        if not name:
            number = _NO_ARM
        elif self._is_totals(name):
            number = _TOTALS
        elif (number := self._by_name.setdefault(key, len(self._names))) == len(self._names):
            self._names.append(name)
        if len(self) > MAX_LABELS:
            raise identifiers(self._column.name, f"over {MAX_LABELS:,}")
        self[cell], self._follows_totals = number, number == _TOTALS
        return number

    def _is_totals(self, name: str) -> bool:
        if name.endswith(" Total") and name.removesuffix(" Total") in self._by_name:
            return True  # a spreadsheet's subtotal
        if cells.may_say_total(name) and self._follows_totals:
            return True
        return cells.says_total(name) and self._top.count(name) <= max(1, len(self._top) // 3)


def identifiers(column: str, count: str) -> BanditError:
    return BanditError(
        f"{quoted(column)} has {count} different values, so it looks like ids, not arms; "
        "choose the column that says which arm each row had",
        "arm",
    )


class _LongScan(Scan):
    """A row for each observation, or for some: with a weight, or as successes out of trials."""

    def __init__(self, head: Head, layout: Layout, mark: str) -> None:
        super().__init__(head, layout, mark)
        assert layout.arm is not None
        assert layout.reward is not None
        self._arm, self._reward = head.column(layout.arm), head.column(layout.reward)
        size = layout.weight if layout.out_of is None else layout.out_of
        self._size = None if size is None else head.column(size)
        self.arm_column = self._arm.name
        self._numbers = _ArmNumbers(self.names, self._arm, head)
        self._last_row = self._last_arm = 0

    def take(self, chunk: Chunk) -> None:
        chunk = self.without_headers(chunk, self._reward)
        names = chunk.column(self._arm.position)
        arms: Ints = np.fromiter(map(self._numbers.__getitem__, names), np.int32, len(names))
        if arms.min(initial=0) < 0:
            for at in np.flatnonzero(arms == _NO_ARM).tolist():
                arms[at] = _TOTALS if cells.says_total(chunk.rows[at][0].strip()) else _NO_ARM
            for code, reason in ((_TOTALS, IS_TOTALS), (_NO_ARM, f"no {quoted(self._arm.name)}")):
                chunk, arms = self.without(chunk, arms == code, reason), arms[arms != code]
        read = self.rewards if self.layout.out_of is None else self.counts
        rewards = read(chunk, self._reward)
        sizes = self.counts(chunk, self._size) if self._size else np.ones(len(arms))
        if self._size and self.layout.out_of is not None:
            problem = f"is more than the {quoted(self._size.name)} that it is out of"
            chunk.refuse(rewards > sizes, self._reward, problem)
        gone, numbers = np.isnan(rewards), chunk.numbers
        self.left_out.add(f"no {quoted(self._reward.name)}", numbers[gone].tolist())
        if self._size:
            empty = ~(gone | (sizes > 0))
            self.left_out.add(f"{quoted(self._size.name)} is 0 or missing", numbers[empty].tolist())
            gone |= empty
        if gone.any():
            arms, numbers = arms[~gone], numbers[~gone]
            rewards, sizes = rewards[~gone], sizes[~gone]
        if len(arms):
            self._last_row, self._last_arm = int(numbers[-1]), int(arms[-1])
        if self.layout.out_of is None:
            self.observations.add(arms, rewards, sizes)
        else:
            self.observations.add(arms, np.ones(len(arms)), rewards)
            self.observations.add(arms, np.zeros(len(arms)), sizes - rewards)

    def totals(self) -> Floats:
        totals = self.observations.totals(len(self.names))
        if np.count_nonzero(totals) < 3:
            return totals
        # The last row may sum up the others, under a name such as "All".
        name, own = self.names[self._last_arm], totals[self._last_arm]
        is_sum = self._size is not None and 2 * own == totals.sum()
        is_summary = own == 1 < np.median(totals) and cells.may_say_total(name)
        if is_summary or (is_sum and any(map(cells.may_say_total, name.split()))):
            self.left_out.add(IS_TOTALS, [self._last_row])
            totals[self._last_arm], self.names[self._last_arm] = 0, ""
        elif is_sum and self.layout.out_of is not None:
            self.remarks.append(
                f"{quoted(name)} has as many trials as the other arms together. "
                f"If row {self._last_row:,} holds totals, remove it."
            )
        return totals


class _WideScan(Scan):
    """A column for each arm."""

    def __init__(self, head: Head, layout: Layout, mark: str) -> None:
        super().__init__(head, layout, mark)
        self._columns = wide_columns(head, layout)
        if len(self._columns) < 2:
            raise BanditError("needs at least two columns of numbers, one for each arm", "wide")
        self.names += [column.heading or f"Arm {k}" for k, column in enumerate(self._columns, 1)]
        used = {column.position for column in self._columns}
        unused = [c for c in head.columns if c.position not in used and c.filled]
        if unused and not layout.columns:
            self.remarks.append(f"Not read as arms: {listed(column.name for column in unused)}.")
        if not head.header:
            self.remarks.append(f"No header was found, so row {head.start} was read as rewards.")
        self._label = unused[0].position if unused else 0  # where a row would say "Total"
        self._waiting: list[tuple[Floats, Ints]] = []  # rewards by arm and row; the rows' numbers
        self._sums, self._largest, self._row_count = np.zeros(len(used)), 0.0, 0
        self._ends = np.zeros(len(used), int)  # the last row in which each column has a reward
        self._gaps: list[list[Ints]] = [[] for _ in used]

    def take(self, chunk: Chunk) -> None:
        chunk = self.without_headers(chunk, self._columns[0])
        labels = chunk.column(self._label)
        worded = (cell for cell in set(labels) if not cell[-1:].isdigit())
        if totals := {cell for cell in worded if cells.may_say_total(cells.name_in(cell))}:
            chunk = self.without(chunk, np.array([cell in totals for cell in labels]), IS_TOTALS)
        table = np.array([self.rewards(chunk, column) for column in self._columns])
        if (gone := np.isnan(table).all(axis=0)).any():
            chunk, table = self.without(chunk, gone, "no rewards"), table[:, ~gone]
        self._waiting.append((table, chunk.numbers))
        if len(self._waiting) * len(table) > _WAITING:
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
            if (empty := np.isnan(rewards)).any():
                self._gaps[arm].append(numbers[empty])
                rewards, rows = rewards[~empty], numbers[~empty]
            if len(rows):
                self.observations.add(np.full(len(rows), arm), rewards, np.ones(len(rows)))
                self._sums[arm] += rewards.sum()
                self._largest = max(self._largest, np.abs(rewards).max())
                self._ends[arm] = rows[-1]

    def totals(self) -> Floats:
        self._add_all_but_last()
        ((last, numbers),) = self._waiting
        stands_out = self._row_count > 2 and (np.abs(last) > self._largest).any()
        if stands_out and np.allclose(last[:, 0], self._sums, rtol=1e-6, atol=0):
            self.left_out.add("the sum of the rows above it", numbers.tolist())
        else:
            self._add(last, numbers)
        for name, gaps, end in zip(self.names, self._gaps, self._ends, strict=True):
            rows = np.concatenate([np.zeros(0, int), *gaps])
            # A column may simply be shorter than the others.
            self.left_out.add(f"no {quoted(name)}", rows[rows < end].tolist(), "cell")
        return self.observations.totals(len(self.names))
