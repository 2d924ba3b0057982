"""What a table's columns mean: the layouts."""

import re
import shlex
from dataclasses import dataclass, fields

from bandit_explorer.base.errors import BanditError, inside, quoted
from bandit_explorer.base.limits import MAX_ARMS
from bandit_explorer.base.parameters import Numbers
from bandit_explorer.io.tables.structure.column import TableColumn
from bandit_explorer.io.tables.structure.head import Head

MOST_WORDS = 6  # A column with more different words is not taken for a reward.
EACH_ROW = "row"  # With this for its unit, every row of a table is an observation.
EMPTY = {"skip": "Leave the row out", "zero": "Count it as 0"}
CUTS = Numbers("Cuts", "", most=MAX_ARMS - 1, noun="cuts")
ROLES = ("arm", "reward", "weight", "out_of", "failures", "unit")
# For each field, these are the fields that cannot be given with it.
_CONFLICTS = {
    "label": (*ROLES, "win", "wide", "columns", "replay", "empty"),
    "wide": ROLES,
    "columns": ROLES,
    "replay": ROLES,
    "unit": ("weight", "out_of", "failures"),
    "failures": ("out_of", "weight", "win"),
    "out_of": ("weight", "win"),
}


@dataclass(frozen=True)
class TableLayout:
    """Which columns hold what. A column is named by its heading, or by its number from 1.

    Attributes:
        arm: The column that says which arm a row is about.
        reward: The column of its reward or, with `out_of` or `failures`, of its successes.
        weight: The column that says how many observations a row stands for.
        out_of: The column of the trials that the successes are out of.
        win: If the reward is a word, the one that counts as 1.
        wide: Whether each column is an arm.
        columns: The arms of a wide table; by default, all the columns that could be.
        unit: The rows that share an arm and a value of this column are one observation.
        empty: What an empty reward means, as a key of `EMPTY`.
        failures: The column of the failures beside the successes, in place of `out_of`.
        replay: Whether round t pays row t of a wide table.
        label: The column that says which arm is right for a row, whose other cells are a context.
        features: The columns of that context; by default, all that could be.
        cuts: The numbers at which a numeric label is cut into ranges, each of which is an arm.
    """

    arm: str | int | None = None
    reward: str | int | None = None
    weight: str | int | None = None
    out_of: str | int | None = None
    win: str | None = None
    wide: bool = False
    columns: tuple[str | int, ...] = ()
    unit: str | int | None = None
    empty: str | None = None
    failures: str | int | None = None
    replay: bool = False
    label: str | int | None = None
    features: tuple[str | int, ...] = ()
    cuts: tuple[float, ...] = ()

    @property
    def headings(self) -> list[str]:
        """The headings by which it names columns."""
        words = (self.arm, self.reward, self.weight, self.out_of, self.failures, *self.columns)
        words += (self.label, *self.features)
        if self.unit != EACH_ROW:
            words += (self.unit,)
        return [word for word in words if isinstance(word, str)]

    @property
    def gives_contexts(self) -> bool:
        """Whether each row becomes the context of a round."""
        return self.replay or self.label is not None

    @property
    def counts_successes(self) -> bool:
        return self.out_of is not None or self.failures is not None

    def columns_in(self, head: Head) -> dict[str, TableColumn]:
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
        """Refuse a layout that no table could have."""
        if self.empty is not None and self.empty not in EMPTY:
            raise BanditError(f"must be {' or '.join(EMPTY)}, not {quoted(self.empty)}", "empty")
        with inside("cuts"):
            CUTS.clean(self.cuts)
        given = self._given()
        for key, conflicting in _CONFLICTS.items():
            clashes = [other for other in conflicting if other in given]
            if key in given and clashes:
                raise BanditError(f"cannot go with {clashes[0].replace('_', '-')}; give one", key)
        for key in ("wide", "columns"):
            if key in given and self.empty is not None and not self.replay:
                raise BanditError("cannot go with empty; give one", key)
        for key in ("features", "cuts"):
            if key in given and self.label is None:
                raise BanditError("is for a labelled table; also give the label's column", key)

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
        words = []
        for key, value in self._given().items():
            words.append(f"--{key.replace('_', '-')}")
            if value is not True:
                words.append(_as_shell_words(value))
        return " ".join(words)


def _as_shell_words(value: object) -> str:
    """A flag's value as it is typed. Double quotes are preferred, since every shell has them."""
    if isinstance(value, tuple):
        return " ".join(map(_as_shell_words, value))
    text = str(value)
    if re.fullmatch(r"[\w.]+", text):
        return text
    if re.search(r'["$`\\!]', text):  # A shell acts on these even between double quotes.
        return shlex.quote(text)
    return f'"{text}"'


def wide_columns(head: Head, layout: TableLayout) -> list[TableColumn]:
    """The columns that are arms, in a wide table."""
    if layout.columns:
        with inside("columns"):
            return list(dict.fromkeys(head.column(word) for word in layout.columns))
    return [column for column in head.columns if _may_be_an_arm(column, head, layout)]


def _may_be_an_arm(column: TableColumn, head: Head, layout: TableLayout) -> bool:
    if column.heading and not column.filled:
        return True  # Its rewards may start further down.
    if head.is_bookkeeping(column):
        return False
    if column.names_parts:
        return False  # It was added to say which file or sheet each row is from.
    if layout.win is None:
        return column.is_numeric
    return len(column.distinct) <= MOST_WORDS
