"""One pass over a table's rows, which adds up each arm's rewards and accounts for every row."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.errors import BanditError, quoted, suggestion
from bandit_explorer.base.limits import MAX_ARMS, MAX_MAGNITUDE
from bandit_explorer.experiments.batch import Progress
from bandit_explorer.io.tables import cells
from bandit_explorer.io.tables.head import Column, Head
from bandit_explorer.io.tables.layout import Layout, wide_columns
from bandit_explorer.io.tables.limits import MAX_COUNT, MAX_LABELS
from bandit_explorer.io.tables.notices import LeftOut, listed
from bandit_explorer.io.tables.observations import Observations
from bandit_explorer.io.tables.source import Row

_TOTALS, _NO_ARM = -1, -2
_IS_TOTALS = "a row of totals"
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
    return (_WidePass if layout.wide else _LongPass)(head, layout, mark).run(progress)


class _Pass:
    """What the layouts share. Rows come in chunks, with their `numbers` in a spreadsheet."""

    def __init__(self, head: Head, layout: Layout, mark: str) -> None:
        self.head, self.layout, self._mark = head, layout, mark
        self.observations, self.left_out = Observations(), LeftOut()
        self.names: list[str] = []
        self.remarks: list[str] = []
        self.arm_column = ""
        self._wins = None if layout.win is None else cells.WinColumn(layout.win)
        self._readers: dict[int, cells.NumberColumn] = {}
        self._headings = head.rows[head.header - 1] if head.header else None

    def take(self, rows: list[Row], numbers: Ints) -> None:
        raise NotImplementedError

    def finish(self, totals: Floats) -> None:
        """Mend the totals for what only the whole table shows."""

    def run(self, progress: Progress) -> Tally:
        for rows, numbers in self._chunks(progress):
            if rows:
                self.take(rows, numbers)
        self._account_for_words()
        self.finish(totals := self.observations.totals(len(self.names)))
        notices = [*self.head.source.notices, *self.left_out.notices(), *self.remarks]
        return Tally(self.names, totals, self.observations, notices, self.arm_column)

    def _chunks(self, progress: Progress) -> Iterator[tuple[list[Row], Ints]]:
        """The rows of data, each with a cell for every column."""
        start, width = self.head.start, len(self.head.columns)
        for first, rows in self.head.source.chunks(progress):
            numbers = np.arange(first, first + len(rows))
            if first < start:
                self._account_for_top(rows[: start - first], first)
                rows, numbers = rows[start - first :], numbers[start - first :]
            if set(map(len, rows)) != {width}:
                for row, number in zip(rows, numbers.tolist(), strict=True):
                    if len(row) < width:
                        row += [""] * (width - len(row))
                    elif "".join(row[width:]).strip():
                        raise BanditError(
                            f"row {number:,} has more cells than the {width} columns; give each "
                            "column a heading, and put quotes around any cell that holds "
                            f"{quoted(self.head.source.delimiter)}"
                        )
            yield rows, numbers

    def _account_for_top(self, rows: list[Row], first: int) -> None:
        for number, row in enumerate(rows, first):
            if number != self.head.header and "".join(row).strip():
                where = "above the header" if number < self.head.header else "above the data"
                self.left_out.add(where, [number])

    def _account_for_words(self) -> None:
        if self._wins is None:
            return
        losses = self._wins.words(0)
        if not self._wins.words(1):
            win = str(self.layout.win)
            raise BanditError(f"no cell says {quoted(win)}; {suggestion(win, losses)}", "win")
        if len({word.casefold() for word in losses}) > 1:
            self.remarks.append(f"These all count as 0: {listed(losses)}.")

    def without(
        self, rows: list[Row], numbers: Ints, gone: NDArray[np.bool_], reason: str
    ) -> tuple[list[Row], Ints]:
        """Leave out some rows. Those that are blank hold nothing, and need no notice."""
        held = [at for at in gone.nonzero()[0].tolist() if "".join(rows[at]).strip()]
        self.left_out.add(reason, numbers[held].tolist())
        return [rows[at] for at in (~gone).nonzero()[0].tolist()], numbers[~gone]

    def without_headers(
        self, rows: list[Row], numbers: Ints, column: Column
    ) -> tuple[list[Row], Ints]:
        """Leave out the header, where files that were joined repeat it."""
        if self._headings is None or column.heading not in map(itemgetter(column.position), rows):
            return rows, numbers
        width = len(self._headings)
        again = [list(map(cells.name_in, row[:width])) == self._headings for row in rows]
        return self.without(rows, numbers, np.array(again), "the header again")

    def rewards(self, rows: list[Row], numbers: Ints, column: Column) -> Floats:
        if self._wins:
            return self._wins.read(list(map(itemgetter(column.position), rows)))
        rewards = self._read(rows, numbers, column, whole=False)
        problem = f"is beyond the limit of ±{MAX_MAGNITUDE:,} for a reward"
        self.refuse(np.abs(rewards) > MAX_MAGNITUDE, rows, numbers, column, problem)
        return rewards

    def counts(self, rows: list[Row], numbers: Ints, column: Column) -> Floats:
        counts = self._read(rows, numbers, column, whole=True)
        wrong = (counts < 0) | (counts > MAX_COUNT) | (counts > np.floor(counts))
        problem = f"is no count: a whole number from 0 to {MAX_COUNT:,}"
        self.refuse(wrong, rows, numbers, column, problem)
        return counts

    def _read(self, rows: list[Row], numbers: Ints, column: Column, *, whole: bool) -> Floats:
        if (at := column.position) not in self._readers:
            mark = self._mark or self.head.mark_of(column)
            doubts = whole or self.head.source.delimiter == ";"
            self._readers[at] = cells.NumberColumn(mark, whole=whole, doubts_points=doubts)
        try:
            return self._readers[at].read(list(map(itemgetter(at), rows)))
        except cells.BadCell as bad:
            problem = f"{_place(numbers[bad.position], column)}: {bad.error.problem}"
            if not bad.error.field and not (whole or column.is_numeric):
                problem += "; if the reward is a word, say which one is a win"
                raise BanditError(problem, "win") from None
            remedy = "" if bad.error.field else "; mend the cell, or empty it"
            raise BanditError(problem + remedy, bad.error.field) from None

    @staticmethod
    def refuse(
        wrong: NDArray[np.bool_], rows: list[Row], numbers: Ints, column: Column, problem: str
    ) -> None:
        if wrong.any():
            at = int(wrong.argmax())
            cell = quoted(rows[at][column.position])
            raise BanditError(f"{_place(numbers[at], column)}: {cell} {problem}")


def _place(number: int, column: Column) -> str:
    return f"row {number:,}, {quoted(column.heading) if column.heading else column.name}"


class _ArmNumbers(dict[str, int]):
    """Numbers the arms as they first appear. Each spelling of a name is looked at once."""

    def __init__(self, names: list[str], column: Column, head: Head) -> None:
        self._names, self._column = names, column
        self._by_name: dict[str, int] = {}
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
        self[cell] = number
        return number

    def _is_totals(self, name: str) -> bool:
        if name.endswith(" Total") and name.removesuffix(" Total") in self._by_name:
            return True  # a spreadsheet's subtotal
        return cells.says_total(name) and self._top.count(name) <= max(1, len(self._top) // 3)


def identifiers(column: str, count: str) -> BanditError:
    return BanditError(
        f"{quoted(column)} has {count} different values, so it looks like ids, not arms; "
        "choose the column that says which arm each row had",
        "arm",
    )


class _LongPass(_Pass):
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

    def take(self, rows: list[Row], numbers: Ints) -> None:
        rows, numbers = self.without_headers(rows, numbers, self._reward)
        arms = self._arms(rows)
        for code, reason in ((_TOTALS, _IS_TOTALS), (_NO_ARM, f"no {quoted(self._arm.name)}")):
            if (gone := arms == code).any():
                (rows, numbers), arms = self.without(rows, numbers, gone, reason), arms[~gone]
        read = self.rewards if self.layout.out_of is None else self.counts
        rewards = read(rows, numbers, self._reward)
        sizes = self.counts(rows, numbers, self._size) if self._size else np.ones(len(rows))
        if self._size and self.layout.out_of is not None:
            problem = f"is more than the {quoted(self._size.name)} that it is out of"
            self.refuse(rewards > sizes, rows, numbers, self._reward, problem)
        gone = np.isnan(rewards)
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

    def _arms(self, rows: list[Row]) -> Ints:
        names = map(itemgetter(self._arm.position), rows)
        return np.fromiter(map(self._numbers.__getitem__, names), np.int32, len(rows))

    def finish(self, totals: Floats) -> None:
        """Look again at the last row, which may sum up the others under a name such as "All"."""
        if np.count_nonzero(totals) < 3:
            return
        name, own = self.names[self._last_arm], totals[self._last_arm]
        is_sum = self._size is not None and 2 * own == totals.sum()
        if cells.may_say_total(name) and (is_sum or own == 1 < np.median(totals)):
            self.left_out.add(_IS_TOTALS, [self._last_row])
            totals[self._last_arm], self.names[self._last_arm] = 0, ""
        elif is_sum and self.layout.out_of is not None:
            self.remarks.append(
                f"{quoted(name)} has as many trials as the other arms together. "
                f"If row {self._last_row:,} holds totals, remove it."
            )


class _WidePass(_Pass):
    """A column for each arm."""

    def __init__(self, head: Head, layout: Layout, mark: str) -> None:
        super().__init__(head, layout, mark)
        self._columns = wide_columns(head, layout)
        if len(self._columns) < 2:
            raise BanditError("needs at least two columns of numbers, one for each arm", "wide")
        self.names += [column.heading or f"Arm {k}" for k, column in enumerate(self._columns, 1)]
        used = {column.position for column in self._columns}
        unused = [c for c in head.columns if c.position not in used and (c.filled or c.heading)]
        if unused and not layout.columns:
            self.remarks.append(f"Not read as arms: {listed(column.name for column in unused)}.")
        if not head.header:
            self.remarks.append(f"No header was found, so row {head.start} was read as rewards.")
        self._label = 0 if not unused else unused[0].position  # where a row would say "Total"
        self._sums, self._largest, self._row_count = np.zeros(len(used)), 0.0, 0
        self._last: tuple[Floats, Ints] | None = None  # held back, as it may be a row of totals
        self._ends = np.zeros(len(used), int)  # the last row in which each column has a reward
        self._gaps: list[list[Ints]] = [[] for _ in used]

    def take(self, rows: list[Row], numbers: Ints) -> None:
        rows, numbers = self.without_headers(rows, numbers, self._columns[0])
        labels = list(map(itemgetter(self._label), rows))
        worded = {cell for cell in set(labels) if not cell[-1:].isdigit()}
        if totals := {cell for cell in worded if cells.may_say_total(cells.name_in(cell))}:
            gone = np.array([cell in totals for cell in labels])
            rows, numbers = self.without(rows, numbers, gone, _IS_TOTALS)
        table = np.array([self.rewards(rows, numbers, column) for column in self._columns])
        if (gone := np.isnan(table).all(axis=0)).any():
            (_, numbers), table = self.without(rows, numbers, gone, "no rewards"), table[:, ~gone]
        if len(numbers):
            if self._last:
                self._add(*self._last)
            self._add(table[:, :-1], numbers[:-1])
            self._last = table[:, -1:], numbers[-1:]

    def _add(self, table: Floats, numbers: Ints) -> None:
        filled = ~np.isnan(table)
        rewards = table[filled]
        self.observations.add(filled.nonzero()[0], rewards, np.ones(len(rewards)))
        self._sums += np.nansum(table, axis=1)
        self._largest = max(self._largest, np.abs(rewards).max(initial=0))
        self._row_count += len(numbers)
        self._ends = np.maximum(self._ends, (filled * numbers).max(axis=1, initial=0))
        for arm in np.flatnonzero(~filled.all(axis=1)).tolist():
            self._gaps[arm].append(numbers[~filled[arm]])

    def finish(self, totals: Floats) -> None:
        if self._last:
            rewards, numbers = self._last[0][:, 0], self._last[1]
            stands_out = self._row_count > 2 and np.nanmax(np.abs(rewards)) > self._largest
            if stands_out and np.allclose(rewards, self._sums, rtol=1e-6, atol=0):
                self.left_out.add("the sum of the rows above it", numbers.tolist())
            else:
                self._add(*self._last)
        totals[:] = self.observations.totals(len(totals))
        for name, gaps, end in zip(self.names, self._gaps, self._ends, strict=True):
            rows = np.concatenate([np.zeros(0, int), *gaps])
            # A column may simply be shorter than the others.
            self.left_out.add(f"no {quoted(name)}", rows[rows < end].tolist(), "cell")
