"""The declaration of a scenario's contexts."""

import math
import numbers
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.errors import BanditError, inside
from bandit_explorer.base.limits import MAX_FEATURES, MAX_ROW_LABELS, MAX_ROWS
from bandit_explorer.base.number_table import NumberTable, table_of
from bandit_explorer.base.parameters import (
    ANY_NUMBER,
    Choice,
    Flag,
    Number,
    Parameter,
    Record,
    Text,
    listed,
)
from bandit_explorer.model.bandit.mean_from import MeanDistribution, distribution

RANDOM = "random"
SHUFFLED = "shuffled"
AS_GIVEN = "as-given"
ORDER = Choice(
    "Order",
    "How the rows arrive. Shuffled or as given, each comes once before any comes again.",
    {RANDOM: "at random", SHUFFLED: "shuffled", AS_GIVEN: "as given"},
)
ROW_COUNT = Number("Rows", "How many different contexts there are.", 1, MAX_ROWS, whole=True)
CONSTANT = "constant"  # the family of the coordinates that are given as numbers
_WORDS = Text("", "")


@dataclass(frozen=True)
class _ShortList(Parameter):
    """A parameter that holds a list of at most `most` entries, each checked by `clean_entry`."""

    most: int
    example: str

    def clean(self, value: object) -> tuple[Any, ...]:
        entries = list(islice(listed(value, f"a list such as {self.example}"), self.most + 1))
        if len(entries) > self.most:
            raise BanditError(f"has more than the limit of {self.most:,} entries")
        cleaned = []
        for number, entry in enumerate(entries, 1):
            with inside(str(number)):
                cleaned.append(self.clean_entry(entry))
        return tuple(cleaned)

    def clean_entry(self, entry: object) -> object:
        return _WORDS.clean(entry)


@dataclass(frozen=True)
class _Coordinates(_ShortList):
    """A parameter that holds a number, or the text of a distribution, for each coordinate."""

    def clean_entry(self, entry: object) -> object:
        if not isinstance(entry, str):
            return ANY_NUMBER.clean(entry)
        text = _WORDS.clean(entry).strip()
        distribution(text)
        return text


@dataclass(frozen=True)
class _Rows(Parameter):
    """A parameter that holds a table, a number of rows that have no features, or None."""

    def clean(self, value: object) -> NumberTable | int | None:
        if value is None:
            return None
        if isinstance(value, numbers.Real):
            return int(ROW_COUNT.clean(value) or 0)
        return table_of(value)


DRAW = _Coordinates(
    "Draw", "A number or a distribution for each coordinate.", MAX_FEATURES, '[1, "uniform(-1, 1)"]'
)
NAMES = _ShortList("Names", "What each coordinate is called.", MAX_FEATURES, '["constant", "age"]')
LABELS = _ShortList("Labels", "What each row is called.", MAX_ROW_LABELS, '["Sport", "News"]')
STANDARDISED = Flag("Standardised", "The rows' numbers are in sd from their columns' means.")
ROWS = _Rows("Rows", "The contexts that can arrive, or their number if they have no features.")


@dataclass(frozen=True, kw_only=True)
class Context(Record):
    """What each round shows a policy before it chooses. Give either `draw` or `rows`.

    Attributes:
        draw: A number, or a distribution such as "uniform(-1, 1)", for each coordinate.
        names: What each coordinate is called.
        rows: A table, of which each round brings one row; or the number of rows, if they have no
            features. A row's vector is then its indicator.
        labels: What each row is called.
        order: "random", or else "shuffled" or "as-given", which take each row once and then start
            again.
        standardised: Whether the rows' numbers are in standard deviations from their columns'
            means, but for constants and indicators. It changes only how they are written.
    """

    draw: Sequence[float | str] = DRAW.field(())
    names: Sequence[str] = NAMES.field(())
    rows: Sequence[Sequence[float]] | int | None = ROWS.field(None)
    labels: Sequence[str] = LABELS.field(())
    order: str = ORDER.field(RANDOM)
    standardised: bool = STANDARDISED.field(False)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.draw and self.rows:
            raise BanditError("has both draw and rows; keep one")
        if not (self.draw or self.rows):
            raise BanditError('needs draw = [1, "uniform(-1, 1)"], or rows = [[1, 0], [0, 1]]')
        if self.draw and self.labels:
            raise BanditError("are for rows; call the coordinates by names = [...]", "labels")
        if self.draw and self.order != RANDOM:
            raise BanditError("is for rows; a context that is drawn has none", "order")
        if self.names and not self.has_features:
            raise BanditError("are for coordinates; call the rows by labels = [...]", "names")
        if self.standardised and not self.table:
            raise BanditError("is for rows of numbers", "standardised")
        check_length("names", self.names, self.dimension, "the context's coordinates")
        check_length("labels", self.labels, self.row_count, "the rows")

    @property
    def table(self) -> NumberTable | None:
        """The rows' features; None if the context is drawn, or its rows have none."""
        return self.rows if isinstance(self.rows, NumberTable) else None

    @property
    def has_features(self) -> bool:
        """Whether a context is a vector of its own, and not just the number of a row."""
        return not isinstance(self.rows, int)

    @property
    def row_count(self) -> int:
        """The number of rows; 0 if the context is drawn."""
        if isinstance(self.rows, int):
            return self.rows
        return len(self.rows or ())

    @property
    def dimension(self) -> int:
        """The length of a context's vector."""
        if self.table:
            return int(self.table.array.shape[1])
        return len(self.draw) or self.row_count

    @cached_property
    def nameless(self) -> "Context":
        """The context without its names and labels, which change no run."""
        return replace(self, names=(), labels=(), standardised=False)

    def name_of(self, coordinate: int) -> str:
        """What a coordinate (from 0) is called: its name, or else x1, x2 and so on."""
        if not self.has_features:
            return self.label_of(coordinate)
        name = " ".join(self.names[coordinate].split()) if self.names else ""
        return name or f"x{coordinate + 1}"

    def label_of(self, row: int) -> str:
        """What a row (from 0) is called: its label, or else Row 1, Row 2 and so on."""
        label = " ".join(self.labels[row].split()) if self.labels else ""
        return label or f"Row {row + 1:,}"

    @cached_property
    def distributions(self) -> tuple[MeanDistribution, ...]:
        """The distribution of each drawn coordinate. A number is uniform from itself to itself."""
        return tuple(
            distribution(entry)
            if isinstance(entry, str)
            else MeanDistribution("uniform", entry, entry)
            for entry in self.draw
        )

    @cached_property
    def families(self) -> list[tuple[Ints, MeanDistribution]]:
        """The positions of each family's coordinates, with one distribution that draws them all.

        Its two numbers are arrays of shape (coordinates, 1, 1).
        """
        members: dict[str, list[int]] = {}
        for position, entry in enumerate(self.draw):
            name = self.distributions[position].family if isinstance(entry, str) else CONSTANT
            members.setdefault(name, []).append(position)
        families = []
        for name, positions in members.items():
            pairs = np.array([self.distributions[position][1:] for position in positions])
            first, second = pairs.T[:, :, None, None]
            families.append((np.array(positions), MeanDistribution(name, first, second)))
        return families

    def coordinate_limits(self, rarity: float = 0) -> tuple[Floats, Floats]:
        """The lowest and the highest value of each coordinate.

        A normal coordinate's values are left out if their chance is below `rarity`. With a rarity
        of 0, its limits are infinite.
        """
        if not self.draw:
            return self._limits_of_rows
        lows, highs = np.array([each.limits(rarity) for each in self.distributions]).T
        return lows, highs

    @cached_property
    def _limits_of_rows(self) -> tuple[Floats, Floats]:
        if self.table:
            return self.table.array.min(axis=0), self.table.array.max(axis=0)
        return np.full(self.row_count, float(self.row_count == 1)), np.ones(self.row_count)

    @cached_property
    def average(self) -> Floats:
        """The mean of the context's vector."""
        if self.draw:
            return np.array([each.mean for each in self.distributions])
        if self.table:
            return np.asarray(self.table.array.mean(axis=0))
        return np.full(self.row_count, 1 / self.row_count)

    @cached_property
    def constant_coordinate(self) -> int | None:
        """The first coordinate (from 0) that always has one value other than 0, if any has."""
        lows, highs = self.coordinate_limits()
        (constant,) = np.nonzero((lows == highs) & (lows != 0))
        return int(constant[0]) if len(constant) else None

    def largest_norm(self, rarity: float = 0) -> float:
        """The length of the longest vector that can arrive, within the `coordinate_limits`."""
        if self.draw:
            return math.hypot(*np.abs(self.coordinate_limits(rarity)).max(axis=0))
        return self._largest_norm_of_rows

    @cached_property
    def _largest_norm_of_rows(self) -> float:
        if self.table:
            return float(np.linalg.norm(self.table.array, axis=1).max())
        return 1.0


def check_length(key: str, entries: Sequence[object], wanted: int, things: str) -> None:
    """Refuse the list `key` unless it is empty or has an entry for each of `wanted` things."""
    if entries and len(entries) != wanted:
        problem = f"must hold one entry for each of {things} ({wanted:,}), not {len(entries):,}"
        raise BanditError(problem, key)
