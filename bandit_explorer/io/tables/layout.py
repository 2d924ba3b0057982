"""What a table's columns mean: the three layouts, and the guess among them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from itertools import permutations
from typing import NamedTuple

from bandit_explorer.base.errors import BanditError, inside, quoted
from bandit_explorer.io.tables.head import Column, Head

_ARM = re.compile(
    r"(?i)(.*[_. -])?(arm|variant|variation|version|group|treatment|condition|headline|ad|action|"
    r"design|banner|button|creative|offer|test)([_. -]?(id|name))?"
)
_REWARD = re.compile(r"(?i)reward|click|conver|success|win|outcome|result|revenue|rating|score")
_TRIALS = re.compile(
    r"(?i)(.*[_. -])?(views|pageviews|impressions|trials|visitors|visits|sessions|users|players|"
    r"patients|pulls|attempts|shown|sent|recipients|total|n|out[_ -]?of)"
)
_WEIGHT = re.compile(r"(?i)count|weight|freq(uency)?|n")
_WINS = re.compile(r"(?i)click(ed)?|convert(ed)?|w[io]n|success|bought|purchased?|y|t|ja|oui|s[ií]")
_MOST_WORDS = 6  # in a column that may be a reward in words
_MANY_ROWS = 30  # if so many all differ, they are not a list of arms with one reward each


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

    @property
    def headings(self) -> list[str]:
        words = (self.arm, self.reward, self.weight, self.out_of, *self.columns)
        return [word for word in words if isinstance(word, str)]

    def check(self) -> None:
        given = self._given()
        for one, others in (
            ("wide", ("arm", "reward", "weight", "out_of")),
            ("columns", ("arm", "reward", "weight", "out_of")),
            ("out_of", ("weight", "win")),
        ):
            if one in given and (other := next((key for key in others if key in given), None)):
                raise BanditError(f"cannot go with {other.replace('_', '-')}; give one", one)

    def _given(self) -> dict[str, object]:
        return {f.name: v for f in fields(self) if (v := getattr(self, f.name)) is not f.default}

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


class Guess(NamedTuple):
    layout: Layout
    is_sure: bool  # no other reading fits


def ambiguous(head: Head, likely: Layout, *, flags: bool) -> BanditError:
    """The refusal of a table that can be read in several ways, or in none."""
    names = ", ".join(quoted(column.name) for column in head.columns[:30])
    names += ", ..." * (len(head.columns) > 30)
    if len(head.columns) == 1:
        return BanditError(
            f"has only one column, {names}; it needs the arms beside their rewards, or a column "
            "for each arm, with commas, semicolons or tabs between them"
        )
    ways = (
        Layout(arm="COLUMN", reward="COLUMN"),
        *(Layout(weight="COLUMN"), Layout(win="TEXT"), Layout(out_of="COLUMN"), Layout(wide=True)),
    )
    remedy = (
        "For a row for each observation give {}, with {} if a row stands for several, or {} if the "
        "reward is a word; for successes out of trials add {}; for a column for each arm give {}"
    ).format(*(way.spelled(flags=flags) for way in ways))
    if likely.wide or None not in (likely.arm, likely.reward):
        remedy += f". Perhaps: {likely.spelled(flags=flags)}"
    return BanditError(f"does not say which column is which. It has {names}. {remedy}")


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
            not head.is_bookkeeping(column)
            and (column.is_numeric if layout.win is None else len(column.distinct) <= _MOST_WORDS)
        )
    ]


def likely_win(words: Sequence[str]) -> str | None:
    return next(filter(_WINS.fullmatch, words), words[0] if words else None)


def complete(head: Head, given: Layout) -> Guess:
    """The likeliest layout that has what is given."""
    given.check()
    if given.wide or given.columns:
        return Guess(replace(given, wide=True), True)
    chosen = {}
    for key in ("arm", "reward", "weight", "out_of"):
        if (word := getattr(given, key)) is not None:
            with inside(key):
                chosen[key] = head.column(word)
    if len(taken := {column.position for column in chosen.values()}) < len(chosen):
        raise BanditError("one column cannot play two parts; choose a different one for each")
    if {"arm", "reward"} <= chosen.keys():
        return Guess(given, True)
    free = [column for column in head.columns if column.position not in taken]
    return _Guesser(head, given, chosen, free).guess()


class _Guesser:
    def __init__(
        self, head: Head, given: Layout, chosen: dict[str, Column], free: list[Column]
    ) -> None:
        self._head, self._given, self._chosen = head, given, chosen
        useful = [column for column in free if not head.is_bookkeeping(column)]
        self._numbers = [column for column in useful if column.is_numeric]
        words = [column for column in useful if not column.is_numeric]
        self._outcomes = [c for c in useful if c.repeats and len(c.distinct) <= _MOST_WORDS]
        ids = [c for c in words if not c.repeats and len(c.filled) >= _MANY_ROWS]
        words = [c for c in words if c not in ids] or ids
        if len(head.rows) < _MANY_ROWS:  # further down, a sorted log may name other arms
            words = [c for c in words if len(c.distinct) > 1] or words
        named = [c for c in free if _ARM.fullmatch(c.heading) and c.filled]
        # An index that holds names, as a groupby leaves it, is the last resort.
        spare = [c for c in free if c.filled and not (c.is_numeric or c.is_date)]
        self._is_named = bool(named)
        self._arms = list({c.position: c for c in (*named, *words)}.values()) or spare

    def guess(self) -> Guess:
        arms = [self._chosen["arm"]] if "arm" in self._chosen else self._arms
        if not arms:
            return self._of_numbers_alone()
        numbers = [column for column in self._numbers if column is not arms[0]]
        if arms[0].repeats:  # in a log, a column that counts the rows is not the reward
            numbers = [column for column in numbers if not column.counts_rows] or numbers
        layout = replace(self._given, arm=self._word(arms[0]))
        if "reward" in self._chosen:
            return Guess(layout, len(arms) == 1)
        if self._given.win is not None or not numbers:
            return self._in_words(layout, arms)
        is_sure = len(arms) == 1
        if self._chosen.keys() <= {"arm"} and len(numbers) > 1:
            return self._of_several_numbers(layout, arms[0], numbers, is_sure)
        layout = replace(layout, reward=self._word(_likeliest(numbers)))
        return Guess(layout, is_sure and len(numbers) == 1)

    def _word(self, column: Column) -> str | int:
        alike = [c for c in self._head.columns if c.name.casefold() == column.name.casefold()]
        return column.heading if column.heading and len(alike) == 1 else column.position + 1

    def _of_numbers_alone(self) -> Guess:
        """Such a table is wide, unless a column of whole numbers could be naming the arms."""
        if self._chosen or len(self._numbers) < 2:
            return Guess(self._given, False)
        lengths = {len(column.filled) for column in self._numbers}
        naming = [c for c in self._numbers if c.is_whole and len(c.filled) == max(lengths)]
        last = self._numbers[-1]
        if naming and naming[0] is not last and _REWARD.match(last.heading):
            return Guess(Layout(self._word(naming[0]), self._word(last)), False)
        if self._numbers[0].counts_rows and len(self._numbers) > 2:
            return Guess(
                Layout(columns=tuple(map(self._word, self._numbers[1:])), wide=True), False
            )
        return Guess(replace(self._given, wide=True), not naming)

    def _in_words(self, layout: Layout, arms: list[Column]) -> Guess:
        win = self._given.win

        def wins(cell: str) -> bool:
            return bool(_WINS.fullmatch(cell)) if win is None else cell.casefold() == win.casefold()

        outcomes = [c for c in self._outcomes if any(map(wins, c.distinct))]
        others = [column for column in arms if column not in outcomes]
        if outcomes and not others:
            return Guess(Layout(win=win or likely_win(outcomes[0].distinct), wide=True), False)
        if not (likely := outcomes or [c for c in self._outcomes if c is not arms[0]]):
            return Guess(layout, False)
        word = win or likely_win(likely[0].distinct)
        layout = replace(layout, arm=self._word(others[0]), reward=self._word(likely[0]), win=word)
        is_alone = len(outcomes) == len(others) == 1
        return Guess(layout, win is not None and is_alone)

    def _of_several_numbers(
        self, layout: Layout, arm: Column, numbers: list[Column], is_sure: bool
    ) -> Guess:
        counts = [column for column in numbers if column.is_whole]
        for weight in (c for c in counts if arm.repeats and _WEIGHT.fullmatch(c.heading)):
            reward = _likeliest([column for column in numbers if column is not weight])
            return Guess(
                replace(layout, reward=self._word(reward), weight=self._word(weight)), False
            )
        pairs = [
            (wins, trials)
            for wins, trials in permutations(counts[:20], 2)
            if all(0 <= a <= b for a, b in zip(wins.numbers, trials.numbers, strict=False))
        ]
        # Only a heading tells trials from failures.
        named = [pair for pair in pairs if _TRIALS.fullmatch(pair[1].heading)]
        if pairs := named or ([] if arm.repeats else pairs):
            wins = _likeliest([pair[0] for pair in pairs])
            trials = next(pair[1] for pair in pairs if pair[0] is wins)
            layout = replace(layout, reward=self._word(wins), out_of=self._word(trials))
            return Guess(layout, is_sure and len(named) == 1 and not arm.repeats)
        if not (arm.repeats or self._is_named or self._chosen):  # it names the rows, not the arms
            return Guess(Layout(wide=True), False)
        return Guess(replace(layout, reward=self._word(_likeliest(numbers))), False)


def _likeliest(columns: list[Column]) -> Column:
    """The likeliest reward: by its heading, then one of wins and losses, then the last."""

    def likelihood(column: Column) -> tuple[bool, bool, int]:
        return bool(_REWARD.search(column.heading)), set(column.numbers) <= {0, 1}, column.position

    return max(columns, key=likelihood)
