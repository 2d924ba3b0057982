"""A frozen list or table of numbers that may be very long, and the field that holds one."""

import hashlib
from collections.abc import Iterator, Sequence, Sized
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.errors import BanditError, inside
from bandit_explorer.base.limits import MAX_FEATURES, MAX_MAGNITUDE, MAX_ROWS, MAX_TABLE_NUMBERS
from bandit_explorer.base.parameters import ANY_NUMBER, Parameter, listed
from bandit_explorer.base.typed_numbers import as_typed, parse_means

_MOST_SHOWN = 24  # A longer table is described by its size.


class NumberTable(Sequence[Any]):
    """Numbers in a read-only array, which is compared and hashed by a digest that it keeps.

    So a large table costs a frozen record no more than a number does. It reads as a tuple of
    numbers, or as a tuple of rows.

    Attributes:
        array: The numbers, with one axis or two.
    """

    def __init__(self, numbers: ArrayLike) -> None:
        # Adding zero makes a copy, and turns −0.0 into 0.0.
        self.array: Floats = np.add(numbers, 0.0, dtype=np.float64, order="C")
        self.array.flags.writeable = False

    @cached_property
    def digest(self) -> str:
        hasher = hashlib.sha256(repr(self.array.shape).encode())
        hasher.update(self.array.data)
        return hasher.hexdigest()

    @cached_property
    def limits(self) -> tuple[float, float]:
        """The lowest and the highest number."""
        return float(self.array.min()), float(self.array.max())

    @cached_property
    def average(self) -> float:
        return float(np.clip(self.array.mean(), *self.limits))

    def with_entry(self, position: int | tuple[int, ...], number: float) -> "NumberTable":
        """A copy with another number at a position, which counts from 0."""
        array = self.array.copy()
        array[position] = number
        return NumberTable(array)

    def tolist(self) -> list[Any]:
        numbers: list[Any] = self.array.tolist()
        return numbers

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Floats:
        return np.array(self.array, dtype, copy=copy)

    def __len__(self) -> int:
        return len(self.array)

    def __getitem__(self, position: Any) -> Any:
        entry = self.array[position]
        return tuple(entry.tolist()) if entry.ndim else float(entry)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.tolist()) if self.array.ndim == 1 else map(tuple, self.tolist())

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, NumberTable) and self.digest == other.digest)

    def __hash__(self) -> int:
        return hash(self.digest)

    def __repr__(self) -> str:
        if self.array.size <= _MOST_SHOWN:
            return repr(self.tolist())
        return f"<{' by '.join(map(str, self.array.shape))} numbers, {self.digest}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, (self.array, self.digest)


def _restored(array: Floats, digest: str) -> NumberTable:
    """The table that was pickled. Its numbers need no second copy, and no second digest."""
    table = NumberTable.__new__(NumberTable)
    array.flags.writeable = False
    vars(table).update(array=array, digest=digest)
    return table


@dataclass(frozen=True)
class LongList(Parameter):
    """A parameter that holds a number for each row of a table: a `NumberTable`, or () for none."""

    def clean(self, value: object) -> Sequence[float]:
        if isinstance(value, NumberTable) and _is_allowed(value, axes=1):
            return value
        numbers = _entries(value, "a list such as [0.7, 0.2]", MAX_ROWS, "numbers")
        if len(numbers) == 0:
            return ()
        return _checked(numbers, axes=1)

    def read(self, text: str) -> object:
        return self.clean([number for _, number in parse_means(text)])

    def describe(self, value: Sequence[float]) -> str:
        if len(value) > _MOST_SHOWN:
            return f"{len(value):,} {self.label.lower()}"
        return super().describe(f"({', '.join(map(as_typed, value))})")


def table_of(value: object) -> NumberTable:
    """The table that a list of equally long rows makes, or an error that names the bad entry."""
    if isinstance(value, NumberTable) and _is_allowed(value, axes=2):
        return value
    rows = _entries(value, "a list of rows such as [[1, 0], [0, 1]]", MAX_ROWS, "rows")
    if len(rows) == 0:
        raise BanditError("must hold at least one row")
    with inside("1"):
        width = len(_row(rows[0]))
    if len(rows) * width > MAX_TABLE_NUMBERS:
        size = f"{len(rows):,} rows of {width}"
        raise BanditError(f"are {size}, which is past the limit of {MAX_TABLE_NUMBERS:,} numbers")
    if isinstance(rows, list):
        _make_rows_alike(rows, width)
    return _checked(rows, axes=2)


def _make_rows_alike(rows: list[Any], width: int) -> None:
    """Turn each row into a list of `width` entries, in place, or refuse one of another length."""
    for position, row in enumerate(rows):
        if type(row) is list and len(row) == width:
            continue
        with inside(str(position + 1)):
            rows[position] = list(_row(row))
            if len(rows[position]) != width:
                count = len(rows[position])
                raise BanditError(f"must hold {width} numbers, as the first row does, not {count}")


def _row(value: object) -> Any:
    row = _entries(value, "a list of numbers such as [1, 0]", MAX_FEATURES, "numbers")
    if len(row) == 0:
        raise BanditError("must hold at least one number")
    return row


def _entries(value: object, wanted: str, most: int, noun: str) -> Any:
    """The entries of a list, as a new list; or as an array, if they already are one of numbers."""
    entries: Sized
    if hasattr(value, "__array__") and _is_numeric(np.asarray(value)):
        entries = np.asarray(value)
    else:
        entries = list(islice(listed(value, wanted), most + 1))
    if len(entries) > most:
        raise BanditError(f"has more than the limit of {most:,} {noun}")
    return entries


def _is_numeric(array: np.ndarray) -> bool:
    return array.ndim > 0 and array.dtype.kind in "iuf"


def _checked(entries: Any, axes: int) -> NumberTable:
    """The table of some entries. Only if one may be bad are they checked one at a time."""
    if _are_plain_numbers(entries, axes):
        table = NumberTable(entries)
        if _is_allowed(table, axes):
            return table
    return NumberTable(_cleaned(entries, axes))


def _are_plain_numbers(entries: Any, axes: int) -> bool:
    if isinstance(entries, np.ndarray):
        return True
    numbers = entries if axes == 1 else list(chain.from_iterable(entries))
    # An integer may be too large for a float.
    return set(map(type, numbers)) <= {int, float} and max(map(abs, numbers)) <= MAX_MAGNITUDE


def _cleaned(entries: Any, axes: int) -> list[Any]:
    cleaned: list[Any] = []
    try:
        for entry in entries:
            cleaned.append(ANY_NUMBER.clean(entry) if axes == 1 else _cleaned(entry, axes - 1))
    except BanditError:
        with inside(str(len(cleaned) + 1)):
            raise
    return cleaned


def _is_allowed(table: NumberTable, axes: int) -> bool:
    """Whether a table has so many axes, and is within every limit."""
    array = table.array
    if array.ndim != axes or not 0 < array.size <= MAX_TABLE_NUMBERS:
        return False
    if len(array) > MAX_ROWS or array.size // len(array) > MAX_FEATURES:
        return False
    return all(map(ANY_NUMBER.allows, table.limits))
