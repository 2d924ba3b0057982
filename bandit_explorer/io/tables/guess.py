"""The likeliest layout of a table, and the question to ask if another also fits."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

from bandit_explorer.base.errors import BanditError, quoted
from bandit_explorer.io.tables import headings
from bandit_explorer.io.tables.column import Column
from bandit_explorer.io.tables.head import MANY_ROWS, Head
from bandit_explorer.io.tables.layout import MOST_WORDS, Layout

_WINS = re.compile(r"(?i)click(ed)?|convert(ed)?|w[io]n|success|bought|purchased?|y|t|ja|oui|s[ií]")
_MOST_NAMED = 30  # columns in a message
_MOST_COUNTS = 20  # columns that are tried as successes and trials


class Guess(NamedTuple):
    layout: Layout
    is_sure: bool  # no other reading fits


def ambiguous(head: Head, likely: Layout, *, flags: bool) -> BanditError:
    """The refusal of a table that can be read in several ways, or in none."""
    names = ", ".join(map(_mentioned, head.columns[:_MOST_NAMED]))
    if len(head.columns) > _MOST_NAMED:
        names += ", ..."
    if len(head.columns) == 1:
        return BanditError(
            f"has only one column, {names}; it needs the arms beside their rewards, or a column "
            "for each arm, with a delimiter such as a comma or a tab between them"
        )
    ways = (
        Layout(arm="COLUMN", reward="COLUMN"),
        Layout(weight="COLUMN"),
        Layout(unit="COLUMN"),
        Layout(win="TEXT"),
        Layout(out_of="COLUMN"),
        Layout(failures="COLUMN"),
        Layout(wide=True),
    )
    remedy = (
        "For a row for each observation give {}, with {} if a row stands for several, {} if "
        "several rows are one, or {} if the reward is a word; for successes add {} or {}; "
        "for a column for each arm give {}"
    ).format(*(way.spelled(flags=flags) for way in ways))
    if (added := head.columns[-1]).names_parts:
        remedy += f". The added column {quoted(added.name)} says where each row is from"
    if likely.wide or None not in (likely.arm, likely.reward):
        remedy += f". Perhaps: {likely.spelled(flags=flags)}"
    return BanditError(f"does not say which column is which. It has {names}. {remedy}")


def _mentioned(column: Column) -> str:
    return quoted(column.name) if column.filled else f"{quoted(column.name)} (empty)"


def likely_win(words: Sequence[str]) -> str | None:
    return next(filter(_WINS.fullmatch, words), words[0] if words else None)


def complete(head: Head, given: Layout) -> Guess:
    """The likeliest layout that has what is given."""
    given.check()
    if given.wide or given.columns:
        return Guess(replace(given, wide=True), True)
    chosen = given.columns_in(head)
    if {"arm", "reward"} <= chosen.keys():
        return Guess(given, True)
    return _Guesser(head, given, chosen).guess()


def _possible_arms(head: Head, free: list[Column]) -> list[Column]:
    """The columns that could say which arm a row is about, with the likeliest first."""
    own = [column for column in free if column.filled and not column.names_parts]
    texts = [column for column in own if not (column.is_numeric or column.is_date)]
    if head.is_complete:  # further down, a sorted log may name other arms
        texts = [column for column in texts if len(column.distinct) > 1]
    words = [column for column in texts if not head.is_bookkeeping(column)]
    # So many words that all differ are not a list of arms with one reward each.
    words = [c for c in words if c.repeats or len(c.filled) < MANY_ROWS] or words
    # Ids may name the arms; so may an index, as a groupby leaves it.
    ids = [column for column in texts if head.is_bookkeeping(column)]
    repeated_ids = [column for column in ids if column.repeats]
    named = [column for column in own if headings.ARM.fullmatch(column.heading)]
    numbers = [column for column in own if column.is_numeric and not head.is_bookkeeping(column)]
    # A column such as `action` is the reward if it is all wins and losses, and no other could be.
    has_other_ids = any(not headings.PERSON.fullmatch(column.heading) for column in repeated_ids)
    if has_other_ids and not words and named == numbers and all(c.is_binary for c in named):
        named = []
    likely = named + [column for column in words if column not in named]
    if (added := head.columns[-1]).names_parts and added in free:
        if namesakes := [column for column in likely if _go_together(column, added)]:
            return namesakes[:1] + [column for column in named if column not in namesakes]
        if not named:
            return [added, *likely]
    return likely or repeated_ids or ids


def _go_together(one: Column, other: Column) -> bool:
    """Whether two columns cut the rows into the same groups."""
    pairs = {pair for pair in zip(one.sample, other.sample, strict=True) if all(pair)}
    return len(pairs) == len(one.distinct) == len(other.distinct)


class _Guesser:
    def __init__(self, head: Head, given: Layout, chosen: dict[str, Column]) -> None:
        self._head = head
        self._given, self._chosen = given, chosen
        free = [column for column in head.columns if column not in chosen.values()]
        useful = [c for c in free if not (head.is_bookkeeping(c) or c.names_parts)]
        self._numbers = [column for column in useful if column.is_numeric]
        self._outcomes = [c for c in useful if c.repeats and len(c.distinct) <= MOST_WORDS]
        self._arms = [chosen["arm"]] if "arm" in chosen else _possible_arms(head, free)

    def guess(self) -> Guess:
        arms = self._arms
        if not arms:
            return self._of_numbers_alone()
        numbers = [column for column in self._numbers if column is not arms[0]]
        if arms[0].repeats:  # in a log, a column that counts the rows is not the reward
            numbers = [column for column in numbers if not column.counts_rows] or numbers
        layout = replace(self._given, arm=self._word(arms[0]))
        is_sure = len(arms) == 1
        if "reward" in self._chosen:
            return Guess(layout, is_sure)
        if self._given.win is not None or not numbers:
            return self._in_words(layout, arms)
        if self._chosen.keys() <= {"arm"} and self._given.unit is None and len(numbers) > 1:
            return self._of_several_numbers(layout, arms[0], numbers, is_sure)
        if self._chosen.keys() <= {"arm"} and (outcome := self._counted_outcome(arms[0], numbers)):
            layout = replace(layout, win=likely_win(outcome.distinct))
            return self._weighted(layout, outcome, numbers[0])
        layout = replace(layout, reward=self._word(_likeliest(numbers)))
        return Guess(layout, is_sure and len(numbers) == 1)

    def _counted_outcome(self, arm: Column, numbers: list[Column]) -> Column | None:
        """The outcomes in words, if the table has one row and one count for each in each arm."""
        if len(numbers) > 1 or not numbers[0].is_whole or self._given.unit is not None:
            return None
        for column in self._outcomes:
            pairs = set(zip(arm.sample, column.sample, strict=True))
            if len(pairs) == len(arm.sample) and any(map(_WINS.fullmatch, column.distinct)):
                return column
        return None

    def _word(self, column: Column) -> str | int:
        alike = [c for c in self._head.columns if c.name.casefold() == column.name.casefold()]
        return column.heading if column.heading and len(alike) == 1 else column.position + 1

    def _of_numbers_alone(self) -> Guess:
        """Such a table is wide, unless a column of whole numbers could be naming the arms."""
        if self._given != Layout(win=self._given.win) or len(self._numbers) < 2:
            return self._of_one_arm()
        if self._constants() and any(headings.is_measure(c.heading) for c in self._numbers):
            return self._of_one_arm()
        lengths = {len(column.filled) for column in self._numbers}
        naming = [c for c in self._numbers if c.is_whole and len(c.filled) == max(lengths)]
        last = self._numbers[-1]
        if naming and naming[0] is not last and headings.REWARD.match(last.heading):
            return Guess(Layout(self._word(naming[0]), self._word(last)), False)
        first = self._numbers[0]
        if first.counts_rows and len(self._numbers) > 2:
            return Guess(
                Layout(columns=tuple(map(self._word, self._numbers[1:])), wide=True), False
            )
        if first.rises:  # It may be an arm, or it may number the rows.
            return Guess(self._given, False)
        return Guess(replace(self._given, wide=True), not naming)

    def _constants(self) -> list[Column]:
        """Where no column can name the arms, any column of words has only one word."""
        return [column for column in self._outcomes if not column.is_numeric]

    def _of_one_arm(self) -> Guess:
        """Such a column is taken for the arm, so that the refusal says that there is only one."""
        self._arms = self._constants()[:1]
        return self.guess() if self._arms else Guess(self._given, False)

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
        weights = [c for c in counts if arm.repeats and headings.WEIGHT.fullmatch(c.heading)]
        if weights:
            reward = _likeliest([column for column in numbers if column is not weights[0]])
            return self._weighted(layout, reward, weights[0])
        counts = [c for c in counts if not headings.is_amount(c.heading)]
        pairs = list(permutations(counts[:_MOST_COUNTS], 2))
        # Only a heading tells trials from failures, or either from some other count.
        opposites = [pair for pair in pairs if _may_be_beside(*pair, arm)]
        losses = [second for _, second in opposites]
        if pair := _likeliest_pair([pair for pair in opposites if pair[0] not in losses]):
            wins, failures = map(self._word, pair)
            return Guess(replace(layout, reward=wins, failures=failures), False)
        named = [pair for pair in pairs if _may_be_out_of(*pair, arm)]
        if pair := _likeliest_pair(named):
            wins, trials = map(self._word, pair)
            is_plain = len(numbers) == 2 and bool(headings.ONLY_TRIALS.fullmatch(pair[1].heading))
            is_sure = is_sure and len(named) == 1 and (is_plain or not arm.repeats)
            return Guess(replace(layout, reward=wins, out_of=trials), is_sure)
        rates = [column for column in numbers if headings.RATE.fullmatch(column.heading)]
        sizes = [column for column in counts if headings.TRIALS.fullmatch(column.heading)]
        if rates and sizes and rates[0] is not sizes[0]:
            return self._weighted(layout, rates[0], sizes[0])
        if arm.repeats:
            return Guess(replace(layout, reward=self._word(_likeliest(numbers))), False)
        names_rows = self._head.is_bookkeeping(arm) and not headings.ARM.fullmatch(arm.heading)
        if arm.heading and names_rows and self._given == Layout():
            return Guess(Layout(wide=True), False)
        # Several numbers beside each name may be any summary, with the arms down or across.
        return Guess(layout, False)

    def _weighted(self, layout: Layout, reward: Column, weight: Column) -> Guess:
        return Guess(replace(layout, reward=self._word(reward), weight=self._word(weight)), False)


def _likeliest_pair(pairs: list[tuple[Column, Column]]) -> tuple[Column, Column] | None:
    """The pair whose first column holds the successes, if it is alone or its heading says so."""
    firsts = list(dict.fromkeys(first for first, _ in pairs))
    if len(firsts) > 1:
        firsts = [column for column in firsts if headings.REWARD.search(column.heading)]
    if not firsts:
        return None
    wins = _likeliest(firsts)
    return next(pair for pair in pairs if pair[0] is wins)


def _may_be_beside(wins: Column, failures: Column, arm: Column) -> bool:
    is_log = arm.repeats and wins.is_binary
    return not is_log and headings.are_opposites(wins.heading, failures.heading)


def _may_be_out_of(wins: Column, trials: Column, arm: Column) -> bool:
    if not headings.says_trials(trials.heading):
        return False
    # In a log, wins and losses are rewards themselves, though they never exceed a user's views.
    is_log = len(wins.filled) >= MANY_ROWS and arm.repeats and wins.is_binary
    if is_log and not headings.ONLY_TRIALS.fullmatch(trials.heading):
        return False
    return all(0 <= a <= b for a, b in zip(wins.numbers, trials.numbers, strict=False))


def _likeliest(columns: list[Column]) -> Column:
    """The likeliest reward: by its heading, then one of wins and losses, then the last."""

    def likelihood(column: Column) -> tuple[bool, bool, int]:
        return bool(headings.REWARD.search(column.heading)), column.is_binary, column.position

    rewards = [column for column in columns if not headings.SPREAD.fullmatch(column.heading)]
    return max(rewards or columns, key=likelihood)
