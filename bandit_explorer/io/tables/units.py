"""Logs with several rows for one observation, such as a visitor's view and then their click."""

from collections import defaultdict
from itertools import compress, count
from typing import NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.errors import BanditError, quoted
from bandit_explorer.io.tables import cells
from bandit_explorer.io.tables.body import Chunk
from bandit_explorer.io.tables.column import Column
from bandit_explorer.io.tables.head import Head
from bandit_explorer.io.tables.layout import EACH_ROW, Layout
from bandit_explorer.io.tables.long_scan import LongScan
from bandit_explorer.io.tables.notices import counted

_FEWEST_UNITS = 5  # in a column that only its values mark as one of units
_SHARE_OF_REPEATS = 0.1  # of such a column's rows, at least


class Grouped(NamedTuple):
    """An entry for each unit in each of its arms."""

    arms: Ints
    units: Ints
    sums: Floats
    row_counts: Ints


class Units:
    """Gathers each row's arm, unit and reward."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = defaultdict(count().__next__)
        self._arms = [np.zeros(0, int)]
        self._units = [np.zeros(0, int)]
        self._rewards = [np.zeros(0)]

    def add(self, arms: Ints, names: list[str], rewards: Floats) -> None:
        numbers = map(self._numbers.__getitem__, map(str.strip, names))
        self._arms.append(arms)
        self._units.append(np.fromiter(numbers, int, len(names)))
        self._rewards.append(rewards)

    @property
    def are_wins_and_losses(self) -> bool:
        return bool(np.isin(np.concatenate(self._rewards), (0, 1)).all())

    def grouped(self) -> Grouped:
        unit_count = max(len(self._numbers), 1)
        keys = np.concatenate(self._arms) * unit_count + np.concatenate(self._units)
        pairs, places, row_counts = np.unique(keys, return_inverse=True, return_counts=True)
        sums = np.bincount(places, np.concatenate(self._rewards)).astype(float)
        return Grouped(pairs // unit_count, pairs % unit_count, sums, row_counts)


def _possible_unit(head: Head, arm: Column, reward: Column) -> Column | None:
    """The column that most likely says whom a row is about, by its heading or by its values."""
    others = [c for c in head.columns if c not in (arm, reward) and c.filled and not c.is_date]
    people = [column for column in others if column.names_people]
    nested = [column for column in others if _is_nested(column, arm)]
    repeated = [column for column in people if column.repeats]
    return next(iter([*repeated, *nested, *people]), None)


def _is_nested(column: Column, arm: Column) -> bool:
    """Whether a column's many values often repeat, and yet each keeps to one arm."""
    repeats = len(column.filled) - len(column.distinct)
    if len(column.distinct) < _FEWEST_UNITS or repeats < _SHARE_OF_REPEATS * len(column.filled):
        return False
    pairs = {pair for pair in zip(column.sample, arm.sample, strict=True) if all(pair)}
    return 1 < len(arm.distinct) < len(column.distinct) == len(pairs)


class UnitScan(LongScan):
    """The rows that share a unit and an arm are one observation."""

    def __init__(self, head: Head, layout: Layout, mark: str) -> None:
        super().__init__(head, layout, mark)
        self._unit, self._units = self.chosen["unit"], Units()

    def take(self, chunk: Chunk) -> None:
        gone = np.array([cells.is_missing(name) for name in self.words(chunk, self._unit)], bool)
        super().take(self.without(chunk, gone, f"no {quoted(self._unit.name)}"))

    def add(self, chunk: Chunk, arms: Ints, rewards: Floats, sizes: Floats) -> None:
        self._units.add(arms, chunk.column(self._unit.position), rewards)

    def totals(self) -> Floats:
        self.ask_if_empty_is_zero()
        grouped, name = self._units.grouped(), quoted(self._unit.name)
        if self._units.are_wins_and_losses:
            rewards, rule = np.minimum(grouped.sums, 1), "1 if any of its rows does"
        else:
            rewards, rule = grouped.sums, "the sum of its rows"
        self.observations.add(grouped.arms, rewards, np.ones(len(rewards)))
        self.remarks.append(f"Each {name} is one observation, which pays {rule}.")
        if shared := int(np.count_nonzero(np.bincount(grouped.units) > 1)):
            self.remarks.append(
                f"{name} has {counted(shared, 'value')} in more than one arm, counted in each."
            )
        return super().totals()


class EventScan(LongScan):
    """Each row is an observation, unless the table turns out to be a log of events."""

    def __init__(self, head: Head, layout: Layout, mark: str) -> None:
        super().__init__(head, layout, mark)
        self._unit, self._units = _possible_unit(head, self.arm, self.reward), Units()

    def add(self, chunk: Chunk, arms: Ints, rewards: Floats, sizes: Floats) -> None:
        super().add(chunk, arms, rewards, sizes)
        if self._unit and self.layout.win is not None:
            names = chunk.column(self._unit.position)
            known = np.array([not cells.is_missing(name) for name in names], bool)
            self._units.add(arms[known], list(compress(names, known)), rewards[known])

    def totals(self) -> Floats:
        if self._unit:
            name, grouped = quoted(self._unit.name), self._units.grouped()
            if ((grouped.sums > 0) & (grouped.sums < grouped.row_counts)).any():
                raise BanditError(
                    f"the same {name} has rows with and without {quoted(self.layout.win)}, as in "
                    f"a log of events; choose {name} as the unit to count each once, or "
                    f"{EACH_ROW!r} to count every row",
                    "unit",
                )
            if self._unit.repeats and self._unit.names_people:
                self.remarks.append(
                    f"Every row was counted, though {name} repeats. "
                    "To count each once, choose it as the unit."
                )
        return super().totals()
