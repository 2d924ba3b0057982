"""What a table's columns mean: the three layouts."""

import re
from dataclasses import dataclass, fields

from bandit_explorer.base.errors import BanditError, inside, quoted
from bandit_explorer.io.tables.column import Column
from bandit_explorer.io.tables.head import Head

MOST_WORDS = 6  # in a column that may be a reward in words
EACH_ROW = "row"  # the unit of a table in which every row is an observation
EMPTY = {"skip": "Leave the row out", "zero": "Count it as 0"}
ROLES = ("arm", "reward", "weight", "out_of", "failures", "unit")


@dataclass(frozen=True)
class Layout:
    """Which columns hold what. A column is named by its heading, or by its number from 1."""

    arm: str | int | None = None
    reward: str | int | None = None
    weight: str | int | None = None
    out_of: str | int | None = None
    win: str | None = None
    wide: bool = False
    columns: tuple[str | int, ...] = ()  # the arms of a wide table; by default, all that could be
    unit: str | int | None = None  # the rows that share it and an arm are one observation
    empty: str | None = None  # what an empty reward means
    failures: str | int | None = None  # beside the successes, in place of their trials

    @property
    def headings(self) -> list[str]:
        words = (self.arm, self.reward, self.weight, self.out_of, self.failures, *self.columns)
        if self.unit != EACH_ROW:
            words += (self.unit,)
        return [word for word in words if isinstance(word, str)]

    @property
    def counts_successes(self) -> bool:
        return self.out_of is not None or self.failures is not None

    def columns_in(self, head: Head) -> dict[str, Column]:
        """The columns that are given, by their roles."""
        chosen = {}
        for role in ROLES:
            word = getattr(self, role)
            if word is not None and (role, word) != ("unit", EACH_ROW):
                with inside(role):
                    chosen[role] = head.column(word)
        if len({column.position for column in chosen.values()}) < len(chosen):
            raise BanditError("one column cannot play two parts; choose a different one for each")
        return chosen

    def check(self) -> None:
        if self.empty is not None and self.empty not in EMPTY:
            raise BanditError(f"must be {' or '.join(EMPTY)}, not {quoted(self.empty)}", "empty")
        given = self._given()
        for one, others in (
            ("wide", (*ROLES, "empty")),
            ("columns", (*ROLES, "empty")),
            ("unit", ("weight", "out_of", "failures")),
            ("failures", ("out_of", "weight", "win")),
            ("out_of", ("weight", "win")),
        ):
            if one in given and (other := next((key for key in others if key in given), None)):
                raise BanditError(f"cannot go with {other.replace('_', '-')}; give one", one)

    def _given(self) -> dict[str, object]:
        return {
            field.name: getattr(self, field.name)
            for field in fields(self)
            if getattr(self, field.name) is not field.default
        }

    def spelled(self, *, flags: bool) -> str:
        """The layout as a command's flags, or as a function's keywords."""
        if not flags:
            return ", ".join(f"{key}={value!r}" for key, value in self._given().items())
        return " ".join(
            f"--{key.replace('_', '-')}" + ("" if value is True else f" {_shell(value)}")
            for key, value in self._given().items()
        )


def _shell(value: object) -> str:
    if isinstance(value, tuple):
        return " ".join(map(_shell, value))
    return str(value) if re.fullmatch(r"[\w.]+", str(value)) else f'"{value}"'


def wide_columns(head: Head, layout: Layout) -> list[Column]:
    """The columns that are arms, in a wide table."""
    if layout.columns:
        with inside("columns"):
            return list({c.position: c for c in map(head.column, layout.columns)}.values())
    return [
        column
        for column in head.columns
        if (column.heading and not column.filled)  # it may start further down
        or (
            not (head.is_bookkeeping(column) or column.names_parts)
            and (column.is_numeric if layout.win is None else len(column.distinct) <= MOST_WORDS)
        )
    ]
