"""A row for each observation, or for some: with a weight, or as successes out of trials.

This module reads such a long table. Its head is its first rows, and its parts are the files or
sheets that were joined to make it. A column that `names_parts` says which one a row is from.
A row of totals sums up other rows, and is left out. A name `says_total` if it is a word such as
"Total", and only `may_say_total` if it could well be an arm's too, as "All" could.
"""

import math
import re
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.errors import BanditError, quoted
from bandit_explorer.io.tables import cells, headings
from bandit_explorer.io.tables.layout import TableLayout
from bandit_explorer.io.tables.limits import MAX_LABELS
from bandit_explorer.io.tables.notices import rows_named
from bandit_explorer.io.tables.rewards.observations import Observations
from bandit_explorer.io.tables.rewards.scan import (
    FEWEST_SUMMED,
    IS_SUM,
    IS_TOTALS,
    SUM_TOLERANCE,
    Scan,
)
from bandit_explorer.io.tables.rewards.shapes import refuse_merged_arm_cells
from bandit_explorer.io.tables.rewards.totals_rows import are_totals
from bandit_explorer.io.tables.structure.body import Chunk
from bandit_explorer.io.tables.structure.column import TableColumn
from bandit_explorer.io.tables.structure.head import Head
from bandit_explorer.presentation.wording import counted

# These stand in place of an arm's number, for a row that is about no arm.
_TOTALS = -1
_NO_ARM = -2
# Empty cells are taken for gaps while they are no more than this number, or this share.
_FEW_EMPTY = 2
_SHARE_EMPTY = 0.1
_SIZE_ROLES = ("weight", "out_of", "failures")  # A layout has at most one of these.


class _ArmNumbers(dict[str, int]):
    """Numbers the arms as they first appear. Each spelling of a name is looked at once."""

    def __init__(
        self, names: list[str], column: TableColumn, sums_up: Callable[[str], bool]
    ) -> None:
        """Each new arm's name is appended to `names`.

        `sums_up` says whether the rows with a name such as "Total" sum up the others.
        """
        self._names = names
        self._column = column
        self._by_name: dict[str, int] = {}
        self._follows_totals = False
        self._sums_up = sums_up

    def __missing__(self, cell: str) -> int:
        name = str(cells.name_in(cell))
        if not name:
            number = _NO_ARM
        elif self._is_totals(name):
            number = _TOTALS
        else:
            number = self._number_of(name)
        if len(self) > MAX_LABELS:
            raise ids_are_no_arms(self._column.name, f"over {MAX_LABELS:,}")
        self[cell] = number
        self._follows_totals = number == _TOTALS
        return number

    def _number_of(self, name: str) -> int:
        key = name
        if name.endswith("0"):
            key = re.sub(r"^(\d+)\.0+$", r"\1", name)  # 2 and 2.0 name the same arm.
        if key not in self._by_name:
            self._by_name[key] = len(self._names)
            self._names.append(name)
        return self._by_name[key]

    def _is_totals(self, name: str) -> bool:
        if name.endswith(" Total") and name.removesuffix(" Total") in self._by_name:
            return True  # A spreadsheet names a subtotal so.
        if cells.may_say_total(name) and self._follows_totals:
            return True
        return cells.says_total(name) and (self._column.names_parts or self._sums_up(name))


def ids_are_no_arms(column: str, count: str) -> BanditError:
    """The error for an arm column that has `count` different values, which is far too many."""
    return BanditError(
        f"{quoted(column)} has {count} different values, so it looks like ids, not arms; "
        "choose the column that says which arm each row had",
        "arm",
    )


class LongScan(Scan):
    """Each row is an observation, or as many as its weight."""

    def __init__(self, head: Head, layout: TableLayout, mark: str) -> None:
        """`mark` is the decimal mark if the user has chosen one, and otherwise empty."""
        super().__init__(head, layout, mark)
        self.chosen = layout.columns_in(head)
        self.arm = self.chosen["arm"]
        self.reward = self.chosen["reward"]
        # This column, if there is one, counts a row's observations or its failures.
        sizes = [self.chosen[role] for role in _SIZE_ROLES if role in self.chosen]
        self.size = sizes[0] if sizes else None
        refuse_merged_arm_cells(self.arm, self.reward)
        self.arm_column = self.arm.name
        self._numbers = _ArmNumbers(self.names, self.arm, self._sums_up)
        self._last_row = 0
        self._last_arm = 0
        self._empty_count = 0
        self._has_zeros = False
        self._has_only_ones = True
        # Where each file or sheet is an arm, this has the last row and reward of each.
        self._ends: dict[int, tuple[int, float]] = {}

    def _sums_up(self, name: str) -> bool:
        return are_totals(name, self.head, self.arm, self.reward, self.size)

    @property
    def says_rates(self) -> bool:
        """Whether each reward is a success rate over its row's weight, and not one observation."""
        is_percent = all(cell.endswith("%") for cell in self.reward.distinct)
        is_rate = is_percent or bool(headings.RATE.fullmatch(self.reward.heading))
        return is_rate and self.layout.weight is not None

    def take(self, chunk: Chunk) -> None:
        chunk, arms = self._with_arms(self.without_headers(chunk, self.reward))
        rewards, sizes = self.measures(chunk)
        self._has_zeros = self._has_zeros or not rewards.all()
        gone = np.isnan(rewards)
        self._has_only_ones = self._has_only_ones and bool((gone | (rewards == 1)).all())
        if gone.any():
            gone = self._still_missing(chunk, rewards, sizes)
            self.left_out.add(f"no {quoted(self.reward.name)}", chunk.numbers[gone].tolist())
        if self.size:
            empty = ~gone & self.is_empty(rewards, sizes)
            reason = f"{quoted(self.size.name)} is 0 or missing"
            self.left_out.add(reason, chunk.numbers[empty].tolist())
            gone |= empty
        if gone.any():
            kept = ~gone
            chunk = chunk.only(kept)
            arms = arms[kept]
            rewards = rewards[kept]
            sizes = sizes[kept]
        if len(arms):
            self.number_count += len(arms)
            self._last_row = int(chunk.numbers[-1])
            self._last_arm = int(arms[-1])
            self.add(chunk, arms, rewards, sizes)

    def _still_missing(self, chunk: Chunk, rewards: Floats, sizes: Floats) -> NDArray[np.bool_]:
        """Which rewards are missing, once empty cells are set to 0 if the user asked for that.

        `rewards` is changed in place. A cell such as NA is never set to 0.
        """
        for at in np.flatnonzero(np.isnan(rewards) & (sizes > 0)).tolist():
            if not chunk.rows[at][self.reward.position].strip():
                self._empty_count += 1
                if self.layout.empty == "zero":
                    rewards[at] = 0
        return np.isnan(rewards)

    def _ask_if_empty_is_zero(self) -> None:
        """Many reports leave out their zeros. Without those rows every mean would be too high."""
        is_often = self._empty_count > max(_FEW_EMPTY, _SHARE_EMPTY * self.number_count)
        marks_only_wins = self._has_only_ones and self._empty_count > 0 and self.number_count > 0
        if (is_often or marks_only_wins) and not self._has_zeros and self.layout.empty is None:
            raise BanditError(
                f"{quoted(self.reward.name)} is empty in {counted(self._empty_count, 'row')}, and "
                "is never 0; choose zero to count those as 0, or skip to leave the rows out",
                "empty",
            )

    def _with_arms(self, chunk: Chunk) -> tuple[Chunk, Ints]:
        """The rows that are about an arm, and its number for each."""
        names = self.words(chunk, self.arm)
        arms: Ints = np.fromiter(map(self._numbers.__getitem__, names), np.int32, len(names))
        if arms.min(initial=0) >= 0:
            return chunk, arms
        for at in np.flatnonzero(arms == _NO_ARM).tolist():
            if self.arm.names_parts or cells.says_total(chunk.rows[at][0].strip()):
                arms[at] = _TOTALS
        for code, reason in ((_TOTALS, IS_TOTALS), (_NO_ARM, f"no {quoted(self.arm.name)}")):
            chunk = self.without(chunk, arms == code, reason)
            arms = arms[arms != code]
        return chunk, arms

    def measures(self, chunk: Chunk) -> tuple[Floats, Floats]:
        """Each row's reward, and the number of observations that the row stands for."""
        rewards = self.rewards(chunk, self.reward)
        sizes = self.counts(chunk, self.size) if self.size else np.ones(len(rewards))
        return rewards, sizes

    def is_empty(self, rewards: Floats, sizes: Floats) -> NDArray[np.bool_]:
        """Which rows stand for no observation. A size that is NaN counts as none."""
        return ~(sizes > 0)

    def add(self, chunk: Chunk, arms: Ints, rewards: Floats, sizes: Floats) -> None:
        """Count the rows that are left, all of which have an arm and a reward."""
        self.observations.add(arms, rewards, sizes)
        if self.arm.names_parts and not self.size:  # No chunk spans two parts.
            self._ends[self._last_arm] = self._last_row, float(rewards[-1])

    def observation_counts(self) -> Floats:
        """Each arm's number of observations, without any last row that sums up the others."""
        self._ask_if_empty_is_zero()
        self._leave_out_sums()
        counts = self.observations.observation_counts(len(self.names))
        if np.count_nonzero(counts) < 3:
            return counts
        # The last row may sum up the others, under a name such as "All".
        name = self.names[self._last_arm]
        own = counts[self._last_arm]
        equals_the_rest = self.size is not None and 2 * own == counts.sum()
        is_lone_total = own == 1 and np.median(counts) > 1 and cells.may_say_total(name)
        if is_lone_total or (equals_the_rest and any(map(cells.may_say_total, name.split()))):
            self.left_out.add(IS_TOTALS, [self._last_row])
            counts[self._last_arm] = 0
            self.names[self._last_arm] = ""
            self.number_count -= 1
        elif equals_the_rest and self.layout.counts_successes:
            self.remarks.append(
                f"{quoted(name)} has as many trials as the other arms together. "
                f"If row {self.head.source.row_name(self._last_row)} holds totals, remove it."
            )
        return counts

    def _leave_out_sums(self) -> None:
        """Take back a last reward that is the sum of those above it.

        Where a file or a sheet is an arm, no empty name marks the sum at its foot.
        """
        for arm, (row, last) in self._ends.items():
            rewards = self.observations.of(arm)
            stands_out = rewards.counts[np.abs(rewards.values) >= abs(last)].sum() == 1
            sum_with_last = rewards.mean * rewards.observation_count
            is_sum = math.isclose(sum_with_last, 2 * last, rel_tol=SUM_TOLERANCE)
            if rewards.observation_count > FEWEST_SUMMED and stands_out and is_sum:
                self.left_out.add(IS_SUM, [row])
                self.observations.add(np.array([arm]), np.array([last]), -np.ones(1))


class FailuresScan(LongScan):
    """Each row has successes beside failures."""

    def measures(self, chunk: Chunk) -> tuple[Floats, Floats]:
        successes = self.counts(chunk, self.reward)
        return successes, np.nan_to_num(successes) + self.counts(chunk, self.chosen["failures"])

    def add(self, chunk: Chunk, arms: Ints, rewards: Floats, sizes: Floats) -> None:
        _add_successes(self.observations, arms, rewards, sizes)


def _add_successes(
    observations: Observations, arms: Ints, successes: Floats, trials: Floats
) -> None:
    observations.add(arms, np.ones(len(arms)), successes)
    observations.add(arms, np.zeros(len(arms)), trials - successes)


class TrialsScan(LongScan):
    """Each row has successes out of trials.

    A row may have more successes than trials, as when an order comes a day after its click.
    An arm may not.
    """

    def __init__(self, head: Head, layout: TableLayout, mark: str) -> None:
        super().__init__(head, layout, mark)
        self._trials = self.chosen["out_of"]
        self._excess_rows: list[int] = []
        self._first_excess: dict[int, str] = {}  # For each arm, this names its first such cell.

    def measures(self, chunk: Chunk) -> tuple[Floats, Floats]:
        return self.counts(chunk, self.reward), self.counts(chunk, self._trials)

    def is_empty(self, rewards: Floats, sizes: Floats) -> NDArray[np.bool_]:
        return ~(rewards + sizes > 0)

    def add(self, chunk: Chunk, arms: Ints, rewards: Floats, sizes: Floats) -> None:
        _add_successes(self.observations, arms, rewards, sizes)
        for at in np.flatnonzero(rewards > sizes).tolist():
            self._excess_rows.append(int(chunk.numbers[at]))
            arm = int(arms[at])
            if arm not in self._first_excess:
                cell = quoted(chunk.rows[at][self.reward.position])
                self._first_excess[arm] = f"{self.place(chunk, at, self.reward)}: {cell}"

    def observation_counts(self) -> Floats:
        counts = super().observation_counts()
        successes = quoted(self.reward.name)
        trials = quoted(self._trials.name)
        for arm, place in self._first_excess.items():
            if self.observations.sum_of(arm) > counts[arm]:
                raise BanditError(
                    f"{place} is more than the {trials} that it is out of, and so is the sum "
                    f"for {quoted(self.names[arm])}"
                )
        if self._excess_rows:
            rows = rows_named(map(self.head.source.row_name, self._excess_rows))
            self.remarks.append(
                f"{successes} is more than {trials} in {counted(len(self._excess_rows), 'row')} "
                f"({rows}). Such rows were added to their arms' sums like any other."
            )
        return counts
