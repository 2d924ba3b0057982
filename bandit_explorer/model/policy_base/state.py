"""What a policy remembers besides each arm's pulls and total reward."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bandit_explorer.base.arrays import Floats, Ints

InitialState = Mapping[str, ArrayLike]  # the value of each field before round 1, in one run


class Played(NamedTuple):
    """Some rounds of one run, in order. Each array has an entry or a row for each round."""

    arms: Ints  # from 0
    rewards: Floats
    contexts: Floats | None
    context_rows: Ints | None


class State(Mapping[str, NDArray[Any]]):
    """Named arrays of any shape and type, whose first axis is the rows of the `ArmStatistics`.

    It is used as a structured array is: `state["losses"]` is a field, and assigning to a field
    overwrites its values but keeps its shape and type. Unlike a structured array, it stores each
    field with the rows side by side, along which numpy works through many runs much faster.
    """

    def __init__(self, fields: Mapping[str, NDArray[Any]]) -> None:
        self._fields = dict(fields)

    @classmethod
    def repeated(cls, one_row: InitialState, rows: int) -> "State":
        """A state of so many rows, each of which is a copy of `one_row`."""
        fields = {}
        for name, value in one_row.items():
            fields[name] = np.full((rows, *np.shape(value)), value, order="F")
        return cls(fields)

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self._fields[name]

    def __setitem__(self, name: str, values: ArrayLike) -> None:
        self._fields[name][...] = values

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)

    @property
    def nbytes(self) -> int:
        return sum(field.nbytes for field in self._fields.values())

    def copy(self) -> "State":
        return State({name: field.copy() for name, field in self._fields.items()})

    def take(self, rows: Ints | tuple[Ints, Ints]) -> "State":
        """A copy of the given rows. With a pair, the second picks along each field's next axis."""
        return State({name: field[rows] for name, field in self._fields.items()})

    def put(self, rows: Ints | tuple[Ints, Ints] | slice, source: "State") -> None:
        """Overwrite the given rows with those of `source`, or each of them with its only row."""
        for name, field in self._fields.items():
            field[rows] = source._fields[name]

    def equal_rows(self, other: "State") -> NDArray[np.bool_]:
        """Which rows equal those of `other` in every field. `other` may have a single row."""
        by_field = []
        for name, field in self._fields.items():
            is_equal = field == other._fields[name]
            by_field.append(is_equal.reshape(len(field), -1).all(axis=1))
        return np.asarray(np.logical_and.reduce(by_field))


NO_STATE = State({})
