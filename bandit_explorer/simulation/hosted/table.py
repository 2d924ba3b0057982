"""The table of rewards that a class is handed in place of its data. To read a cell is to pull.

It has a row for each round and a column for each arm. The class may read one cell of each row,
from the top, so it learns no more than any other policy does.
"""

import operator
from collections.abc import Callable
from typing import Any, NoReturn, Self

import numpy as np

from bandit_explorer.simulation.hosted.stand_in import Misuse, StandIn

HOW_IT_IS_READ = (
    "Its table is a stand-in, of which it may read one reward in each round, as in data[t][arm]"
)


class _Cells:
    """What a table shares with its rows and columns: pandas's and numpy's ways to the cells."""

    def tolist(self) -> Self:
        return self

    to_numpy = tolist
    values = iloc = property(tolist)

    def __array__(self, *arguments: Any, **keywords: Any) -> NoReturn:
        _refuse("It reads many rewards at once")

    def __deepcopy__(self, memo: object) -> Self:
        return self  # The pulls of a copy count too.


class _Line(_Cells):
    """A row or a column."""

    def __init__(self, length: int, cell: Callable[[Any], float]) -> None:
        self._length = length
        self._cell = cell

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, place: Any) -> float:
        return self._cell(place)

    def __iter__(self) -> NoReturn:
        _refuse("It reads many rewards at once")


class Table(_Cells):
    """The whole table. A number picks a row of it, and one of its `columns` picks that column."""

    def __init__(self, stand_in: StandIn, horizon: int) -> None:
        self.shape = horizon, stand_in.arm_count
        self._stand_in = stand_in
        self._arms = {f"arm {arm + 1}": arm for arm in range(stand_in.arm_count)}
        self.columns = np.array(list(self._arms), object)
        self._read: list[tuple[Any, float]] = []  # It has the arm and the reward of each round.

    def __len__(self) -> int:
        return self.shape[0]

    def __iter__(self) -> Any:
        return (self[row] for row in range(len(self)))

    def __getitem__(self, place: Any) -> Any:
        if isinstance(place, tuple):
            return self._cell(*place)
        if isinstance(place, str):
            return _Line(len(self), lambda row: self._cell(row, place))
        row = operator.index(place)
        return _Line(len(self.columns), lambda column: self._cell(row, column))

    def __repr__(self) -> str:
        return "<table>"

    def _cell(self, row: Any, column: Any) -> float:
        number = operator.index(row)
        arm = self._arms[column] if isinstance(column, str) else column
        if number == len(self._read):
            self._read.append((arm, self._stand_in.pull(arm)))
        if not 0 <= number < len(self._read):
            _refuse(f"It reads row {number:,} when row {len(self._read):,} is next")
        pulled, reward = self._read[number]
        if arm != pulled:
            _refuse(f"It reads two rewards in row {number:,}")
        return reward


def _refuse(problem: str) -> NoReturn:
    raise Misuse(f"{problem}. {HOW_IT_IS_READ}")
