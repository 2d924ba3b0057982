"""The likeliest layout of a table, and the question to ask if another also fits."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

from bandit_explorer.base.errors import BanditError, quoted
from bandit_explorer.io.tables import headings
from bandit_explorer.io.tables.label_guess import headed_label
from bandit_explorer.io.tables.layout import MOST_WORDS, TableLayout
from bandit_explorer.io.tables.structure.column import TableColumn
from bandit_explorer.io.tables.structure.head import MANY_ROWS, Head

_WINS = re.compile(r"(?i)click(ed)?|convert(ed)?|w[io]n|success|bought|purchased?|y|t|ja|oui|s[ií]")
_MOST_NAMED = 30  # A message names at most so many columns.
_MOST_COUNTS = 20  # At most so many columns are tried as successes and trials.


class Guess(NamedTuple):
    layout: TableLayout
    is_sure: bool  # It is true if no other reading fits.


def ambiguous(head: Head, likely: TableLayout, *, flags: bool) -> BanditError:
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
        TableLayout(arm="COLUMN", reward="COLUMN"),
        TableLayout(weight="COLUMN"),
        TableLayout(unit="COLUMN"),
        TableLayout(win="TEXT"),
        TableLayout(out_of="COLUMN"),
        TableLayout(failures="COLUMN"),
        TableLayout(wide=True),
        TableLayout(label="COLUMN"),
    )
    remedy = (
        "For a row for each observation give {}, with {} if a row stands for several, {} if "
        "several rows are one, or {} if the reward is a word; for successes add {} or {}; "
        "for a column for each arm give {}; for a label beside its features give {}"
    ).format(*(way.spelled(flags=flags) for way in ways))
    added = head.columns[-1]
    if added.names_parts:
        remedy += f". The added column {quoted(added.name)} says where each row is from"
    if label := headed_label(head):
        likely = TableLayout(label=label.heading)
    if likely.wide or likely.gives_contexts or None not in (likely.arm, likely.reward):
        remedy += f". Perhaps: {likely.spelled(flags=flags)}"
    return BanditError(f"does not say which column is which. It has {names}. {remedy}")


def _mentioned(column: TableColumn) -> str:
    return quoted(column.name) if column.filled else f"{quoted(column.name)} (empty)"


def likely_win(words: Sequence[str]) -> str | None:
    """The first word that sounds like a win; or else the first of all, if there is any."""
    for word in words:
        if _WINS.fullmatch(word):
            return word
    return words[0] if words else None


def guess_layout(head: Head, given: TableLayout) -> Guess:
    """The likeliest layout that has what is given."""
    given.check()
    if given.wide or given.columns:
        return Guess(replace(given, wide=True), is_sure=True)
    chosen = given.columns_in(head)
    if {"arm", "reward"} <= chosen.keys():
        return Guess(given, is_sure=True)
    return _Guesser(head, given, chosen).guess()


def _possible_arms(head: Head, free: list[TableColumn]) -> list[TableColumn]:
    """Which of the `free` columns could say which arm a row is about, with the likeliest first."""
    own = [column for column in free if column.filled and not column.names_parts]
    texts = [column for column in own if not (column.is_numeric or column.is_date)]
    if head.is_complete:  # Otherwise a sorted log may name other arms further down.
        texts = [column for column in texts if len(column.distinct) > 1]
    # Many words that all differ are unlikely to be a list of arms with one reward each.
    words = _preferring(
        [column for column in texts if not head.is_bookkeeping(column)],
        lambda column: column.repeats or len(column.filled) < MANY_ROWS,
    )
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

    added = head.columns[-1]
    if added.names_parts and added in free:
        # A column that only restates each row's file or sheet is used in place of the added one.
        restating = [column for column in likely if _go_together(column, added)]
        if restating:
            return [restating[0], *(column for column in named if column not in restating)]
        if not named:
            return [added, *likely]
    if likely:
        return likely
    return repeated_ids if repeated_ids else ids


def _preferring(
    columns: list[TableColumn], is_better: Callable[[TableColumn], bool]
) -> list[TableColumn]:
    """The columns that pass the test, or all of them if none does."""
    better = [column for column in columns if is_better(column)]
    return better if better else columns


def _go_together(one: TableColumn, other: TableColumn) -> bool:
    """Whether two columns cut the rows into the same groups."""
    pairs = {pair for pair in zip(one.sample, other.sample, strict=True) if all(pair)}
    return len(pairs) == len(one.distinct) == len(other.distinct)


class _Guesser:
    """Completes a layout that lacks its arm or its reward."""

    def __init__(self, head: Head, given: TableLayout, chosen: dict[str, TableColumn]) -> None:
        """`chosen` has the columns that `given` names, by their roles."""
        self._head = head
        self._given = given
        self._chosen = chosen
        free = [column for column in head.columns if column not in chosen.values()]
        useful = [c for c in free if not (head.is_bookkeeping(c) or c.names_parts)]
        self._numbers = [column for column in useful if column.is_numeric]
        # These have few values, so each could be a reward in words.
        self._outcomes = [c for c in useful if c.repeats and len(c.distinct) <= MOST_WORDS]
        self._arms = [chosen["arm"]] if "arm" in chosen else _possible_arms(head, free)

    def guess(self) -> Guess:
        if not self._arms:
            return self._of_numbers_alone()
        arm = self._arms[0]
        is_arm_sure = len(self._arms) == 1
        layout = replace(self._given, arm=self._reference(arm))
        if "reward" in self._chosen:
            return Guess(layout, is_arm_sure)

        numbers = [column for column in self._numbers if column is not arm]
        if arm.repeats:  # In a log, a column that counts the rows is not the reward.
            numbers = _preferring(numbers, lambda column: not column.counts_rows)
        if self._given.win is not None or not numbers:
            return self._of_reward_in_words(layout)
        is_at_most_arm_given = self._chosen.keys() <= {"arm"} and self._given.unit is None
        if is_at_most_arm_given and len(numbers) > 1:
            return self._of_several_numbers(layout, arm, numbers, is_arm_sure)
        if is_at_most_arm_given and (outcome := self._counted_outcome(arm, numbers[0])):
            layout = replace(layout, win=likely_win(outcome.distinct))
            return self._weighted(layout, outcome, numbers[0])
        layout = replace(layout, reward=self._reference(_likeliest_reward(numbers)))
        return Guess(layout, is_sure=is_arm_sure and len(numbers) == 1)

    def _counted_outcome(self, arm: TableColumn, counts: TableColumn) -> TableColumn | None:
        """The outcomes in words, if the table has one row and one count for each in each arm."""
        if not counts.is_whole:
            return None
        for column in self._outcomes:
            pairs = set(zip(arm.sample, column.sample, strict=True))
            if len(pairs) == len(arm.sample) and any(map(_WINS.fullmatch, column.distinct)):
                return column
        return None

    def _reference(self, column: TableColumn) -> str | int:
        """How a layout names a column: by its heading if that is unique, else by its number."""
        alike = [c for c in self._head.columns if c.name.casefold() == column.name.casefold()]
        return column.heading if column.heading and len(alike) == 1 else column.position + 1

    def _of_numbers_alone(self) -> Guess:
        """Such a table is wide, unless a column of whole numbers could be naming the arms."""
        is_more_than_win_given = self._given != TableLayout(win=self._given.win)
        if is_more_than_win_given or len(self._numbers) < 2:
            return self._of_one_arm()
        if self._constants() and any(headings.is_measure(c.heading) for c in self._numbers):
            return self._of_one_arm()
        longest = max(len(column.filled) for column in self._numbers)
        naming = [c for c in self._numbers if c.is_whole and len(c.filled) == longest]
        last = self._numbers[-1]
        if naming and naming[0] is not last and headings.REWARD.match(last.heading):
            layout = TableLayout(arm=self._reference(naming[0]), reward=self._reference(last))
            return Guess(layout, is_sure=False)
        first, *others = self._numbers
        if first.counts_rows and len(others) > 1:
            layout = TableLayout(columns=tuple(map(self._reference, others)), wide=True)
            return Guess(layout, is_sure=False)
        if first.rises:  # It may be an arm, or it may number the rows.
            return Guess(self._given, is_sure=False)
        return Guess(replace(self._given, wide=True), is_sure=not naming)

    def _constants(self) -> list[TableColumn]:
        """The columns of words. As none of them could name the arms, each has only one word."""
        return [column for column in self._outcomes if not column.is_numeric]

    def _of_one_arm(self) -> Guess:
        """Take a constant column for the arm, so that the refusal says that there is only one."""
        self._arms = self._constants()[:1]
        return self.guess() if self._arms else Guess(self._given, is_sure=False)

    def _of_reward_in_words(self, layout: TableLayout) -> Guess:
        given_win = self._given.win

        def is_win(cell: str) -> bool:
            if given_win is None:
                return bool(_WINS.fullmatch(cell))
            return cell.casefold() == given_win.casefold()

        def win_in(column: TableColumn) -> str | None:
            return given_win if given_win else likely_win(column.distinct)

        with_wins = [column for column in self._outcomes if any(map(is_win, column.distinct))]
        arms = [column for column in self._arms if column not in with_wins]
        if with_wins and not arms:
            return Guess(TableLayout(win=win_in(with_wins[0]), wide=True), is_sure=False)
        rewards = with_wins
        if not rewards:
            rewards = [column for column in self._outcomes if column is not self._arms[0]]
        if not rewards:
            return Guess(layout, is_sure=False)
        layout = replace(
            layout,
            arm=self._reference(arms[0]),
            reward=self._reference(rewards[0]),
            win=win_in(rewards[0]),
        )
        return Guess(layout, is_sure=given_win is not None and len(with_wins) == len(arms) == 1)

    def _of_several_numbers(
        self, layout: TableLayout, arm: TableColumn, numbers: list[TableColumn], is_arm_sure: bool
    ) -> Guess:
        """Try in turn: a reward with a weight, successes with another count, a rate with trials."""
        counts = [column for column in numbers if column.is_whole]
        weights = [column for column in counts if headings.WEIGHT.fullmatch(column.heading)]
        if weights and arm.repeats:
            reward = _likeliest_reward([column for column in numbers if column is not weights[0]])
            return self._weighted(layout, reward, weights[0])

        counts = [column for column in counts if not headings.is_amount(column.heading)]
        of_successes = self._of_successes(layout, arm, counts, are_alone=len(numbers) == 2)
        if of_successes is not None:
            return Guess(of_successes.layout, is_sure=is_arm_sure and of_successes.is_sure)

        rates = [column for column in numbers if headings.RATE.fullmatch(column.heading)]
        trials = [column for column in counts if headings.TRIALS.fullmatch(column.heading)]
        if rates and trials and rates[0] is not trials[0]:
            return self._weighted(layout, rates[0], trials[0])

        if arm.repeats:
            layout = replace(layout, reward=self._reference(_likeliest_reward(numbers)))
            return Guess(layout, is_sure=False)
        names_rows = self._head.is_bookkeeping(arm) and not headings.ARM.fullmatch(arm.heading)
        if arm.heading and names_rows and self._given == TableLayout():
            return Guess(TableLayout(wide=True), is_sure=False)
        # Several numbers beside each name may be any summary, with the arms down or across.
        return Guess(layout, is_sure=False)

    def _of_successes(
        self, layout: TableLayout, arm: TableColumn, counts: list[TableColumn], *, are_alone: bool
    ) -> Guess | None:
        """The guess that two of the `counts` are successes with their failures or their trials.

        Only a heading tells trials from failures, or either from some other count. `are_alone` says
        that the table has just two columns of numbers. The result is None if no two counts fit.
        """
        pairs = list(permutations(counts[:_MOST_COUNTS], 2))
        opposites = [pair for pair in pairs if _may_be_wins_and_failures(*pair, arm)]
        losses = [failures for _, failures in opposites]
        pair = _likeliest_pair([(wins, lost) for wins, lost in opposites if wins not in losses])
        if pair is not None:
            wins, failures = map(self._reference, pair)
            return Guess(replace(layout, reward=wins, failures=failures), is_sure=False)

        with_trials = [pair for pair in pairs if _may_be_out_of(*pair, arm)]
        pair = _likeliest_pair(with_trials)
        if pair is None:
            return None
        successes, trials = pair
        layout = replace(layout, reward=self._reference(successes), out_of=self._reference(trials))
        is_plain = are_alone and bool(headings.ONLY_TRIALS.fullmatch(trials.heading))
        return Guess(layout, is_sure=len(with_trials) == 1 and (is_plain or not arm.repeats))

    def _weighted(self, layout: TableLayout, reward: TableColumn, weight: TableColumn) -> Guess:
        layout = replace(layout, reward=self._reference(reward), weight=self._reference(weight))
        return Guess(layout, is_sure=False)


def _likeliest_pair(
    pairs: list[tuple[TableColumn, TableColumn]],
) -> tuple[TableColumn, TableColumn] | None:
    """The pair whose first column holds the successes, if it is alone or its heading says so."""
    firsts = list(dict.fromkeys(first for first, _ in pairs))
    if len(firsts) > 1:
        firsts = [column for column in firsts if headings.REWARD.search(column.heading)]
    if not firsts:
        return None
    wins = _likeliest_reward(firsts)
    return next((first, second) for first, second in pairs if first is wins)


def _may_be_wins_and_failures(wins: TableColumn, failures: TableColumn, arm: TableColumn) -> bool:
    is_log = arm.repeats and wins.is_binary
    return not is_log and headings.are_opposites(wins.heading, failures.heading)


def _may_be_out_of(wins: TableColumn, trials: TableColumn, arm: TableColumn) -> bool:
    if not headings.says_trials(trials.heading):
        return False
    # In a log, wins and losses are rewards themselves, though they never exceed a user's views.
    is_log = len(wins.filled) >= MANY_ROWS and arm.repeats and wins.is_binary
    if is_log and not headings.ONLY_TRIALS.fullmatch(trials.heading):
        return False
    return all(0 <= won <= tried for won, tried in zip(wins.numbers, trials.numbers, strict=False))


def _likeliest_reward(columns: list[TableColumn]) -> TableColumn:
    """The likeliest reward: by its heading, then one of wins and losses, then the last."""

    def likelihood(column: TableColumn) -> tuple[bool, bool, int]:
        return bool(headings.REWARD.search(column.heading)), column.is_binary, column.position

    rewards = _preferring(columns, lambda column: not headings.SPREAD.fullmatch(column.heading))
    return max(rewards, key=likelihood)
