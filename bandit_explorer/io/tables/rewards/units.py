"""Logs with several rows for one observation, such as a visitor's view and then their click."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import compress, count
from typing import NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.errors import BanditError, quoted
from bandit_explorer.io.tables import cells
from bandit_explorer.io.tables.layout import EACH_ROW, TableLayout
from bandit_explorer.io.tables.rewards.long_scan import LongScan
from bandit_explorer.io.tables.structure.body import Chunk
from bandit_explorer.io.tables.structure.column import TableColumn
from bandit_explorer.io.tables.structure.head import Head
from bandit_explorer.presentation.wording import counted

_MOST_WATCHED = 5  # So many columns are watched for units, since each takes time and memory.


class Grouped(NamedTuple):
    """An entry for each unit in each of its arms."""

    arms: Ints
    units: Ints
    sums: Floats
    row_counts: Ints

    @property
    def has_wins_beside_losses(self) -> bool:
        return bool(((self.sums > 0) & (self.sums < self.row_counts)).any())

    @property
    def keeps_to_arms(self) -> bool:
        """Whether the units that repeat stray to another arm less than half as often as by chance.

        A visitor keeps to an arm, while an age or a city does not.
        """
        arm_counts = np.bincount(self.units)
        repeats = np.bincount(self.units, self.row_counts) > 1
        shares = np.bincount(self.arms, self.row_counts) / max(self.row_counts.sum(), 1)
        if not repeats.any() or len(arm_counts) <= np.count_nonzero(shares):
            return False
        chance_of_straying = 1 - (shares**2).sum()
        return bool((arm_counts[repeats] > 1).mean() < chance_of_straying / 2)


class Units:
    """Gathers each row's arm, unit and reward."""

    def __init__(self) -> None:
        # Each unit's name gets the next number when it is first looked up.
        self._numbers: dict[str, int] = defaultdict(count().__next__)
        self._arms = [np.zeros(0, int)]
        self._units = [np.zeros(0, int)]
        self._rewards = [np.zeros(0)]

    def add(self, arms: Ints, names: list[str], rewards: Floats) -> None:
        numbers = map(self._numbers.__getitem__, map(str.strip, names))
        self._arms.append(arms)
        self._units.append(np.fromiter(numbers, int, len(names)))
        self._rewards.append(rewards)

    def add_known(self, arms: Ints, names: Sequence[str], rewards: Floats) -> None:
        """Add the rows that name a unit."""
        missing = set(filter(cells.is_missing, set(names)))
        known = np.array([name not in missing for name in names], bool)
        self.add(arms[known], list(compress(names, known)), rewards[known])

    @property
    def are_wins_and_losses(self) -> bool:
        return bool(np.isin(np.concatenate(self._rewards), (0, 1)).all())

    def grouped(self) -> Grouped:
        unit_count = max(len(self._numbers), 1)
        # Each pair of an arm and a unit is packed into one integer.
        keys = np.concatenate(self._arms) * unit_count + np.concatenate(self._units)
        pairs, places, row_counts = np.unique(keys, return_inverse=True, return_counts=True)
        sums = np.bincount(places, np.concatenate(self._rewards)).astype(float)
        return Grouped(pairs // unit_count, pairs % unit_count, sums, row_counts)


def _possible_units(head: Head, arm: TableColumn, reward: TableColumn) -> list[TableColumn]:
    """The columns that could say whom a row is about, with the likeliest first."""
    others = [c for c in head.columns if c not in (arm, reward) and c.may_name_people]
    ids = [column for column in others if column.is_whole or not column.is_numeric]
    ids.sort(key=lambda column: (column.names_people, len(column.distinct)), reverse=True)
    return ids[:_MOST_WATCHED]


def repeated_unit(head: Head, arm: TableColumn, reward: TableColumn) -> TableColumn | None:
    """The column in whose first rows the same people seem to come again."""
    _, arms = np.unique(arm.sample, return_inverse=True)
    for column in _possible_units(head, arm, reward):
        units = Units()
        units.add_known(arms, column.sample, np.zeros(len(arms)))
        if column.repeats and (column.names_people or units.grouped().keeps_to_arms):
            return column
    return None


class UnitScan(LongScan):
    """The rows that share a unit and an arm are one observation."""

    def __init__(self, head: Head, layout: TableLayout, mark: str) -> None:
        super().__init__(head, layout, mark)
        self._unit = self.chosen["unit"]
        self._units = Units()

    def take(self, chunk: Chunk) -> None:
        gone = np.array([cells.is_missing(name) for name in self.words(chunk, self._unit)], bool)
        super().take(self.without(chunk, gone, f"no {quoted(self._unit.name)}"))

    def add(self, chunk: Chunk, arms: Ints, rewards: Floats, sizes: Floats) -> None:
        self._units.add(arms, chunk.column(self._unit.position), rewards)

    def observation_counts(self) -> Floats:
        grouped = self._units.grouped()
        name = quoted(self._unit.name)
        if self._units.are_wins_and_losses:
            rewards = np.minimum(grouped.sums, 1)
            rule = "1 if any of its rows does"
        else:
            rewards = grouped.sums
            rule = "the sum of its rows"
        self.observations.add(grouped.arms, rewards, np.ones(len(rewards)))
        self.remarks.append(f"Each {name} is one observation, which pays {rule}.")
        if shared := int(np.count_nonzero(np.bincount(grouped.units) > 1)):
            self.remarks.append(
                f"{name} has {counted(shared, 'value')} in more than one arm, counted in each."
            )
        return super().observation_counts()


class EventScan(LongScan):
    """Each row is an observation, unless the table turns out to be a log of events."""

    def __init__(self, head: Head, layout: TableLayout, mark: str) -> None:
        super().__init__(head, layout, mark)
        watched = [] if layout.win is None else _possible_units(head, self.arm, self.reward)
        self._watched = {column: Units() for column in watched}

    def add(self, chunk: Chunk, arms: Ints, rewards: Floats, sizes: Floats) -> None:
        super().add(chunk, arms, rewards, sizes)
        for column, units in self._watched.items():
            units.add_known(arms, chunk.column(column.position), rewards)

    def observation_counts(self) -> Floats:
        for column, units in self._watched.items():
            name = quoted(column.name)
            grouped = units.grouped()
            if grouped.has_wins_beside_losses and (column.names_people or grouped.keeps_to_arms):
                raise BanditError(
                    f"the same {name} has rows with and without {quoted(self.layout.win)}, as in "
                    f"a log of events; choose {name} as the unit to count each once, or "
                    f"{EACH_ROW!r} to count every row",
                    "unit",
                )
        if unit := repeated_unit(self.head, self.arm, self.reward):
            self.remarks.append(
                f"Every row was counted, though {quoted(unit.name)} repeats. "
                "To count each once, choose it as the unit."
            )
        return super().observation_counts()
