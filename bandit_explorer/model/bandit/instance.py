"""Some runs of a bandit, with their luck drawn: the true means and the rewards, round by round."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base import random_streams
from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.random_streams import States, Stream
from bandit_explorer.model.bandit import drift
from bandit_explorer.model.bandit.arm_base import Arm
from bandit_explorer.model.bandit.changes import Change
from bandit_explorer.model.bandit.contexts.context import Context
from bandit_explorer.model.bandit.contexts.feed import ContextFeed
from bandit_explorer.model.bandit.mean_from import distribution
from bandit_explorer.model.bandit.reward_feed import RewardFeed, Rewards
from bandit_explorer.model.bandit.stock import Stock, block_length

_SMALLEST_GAP = np.array(1e-100)  # It keeps σ²/Δ finite in every bound.
# An arm's lane of means has its first mean in cell 1, and then a cell for each change that draws.
_FIRST_CELL_OF_CHANGES = 2
_ROUNDING = np.array(4 * np.finfo(np.float64).eps)


def gaps_of(means: Floats, scale: Floats | float) -> Floats:
    """Each arm's distance below the best mean of its row.

    A gap within rounding error is none: a two-point mean of 0.19999999999999996 ties with 0.2.

    Args:
        means: The means, with the arms along the last axis.
        scale: The noisiest arm's scale, which tells the size of the numbers that a mean came from.
    """
    best = means.max(axis=-1, keepdims=True)
    worst = means.min(axis=-1, keepdims=True)
    return _gaps_below(best, means, _rounding_error(best, worst, scale))


def _rounding_error(best: Floats, worst: Floats, scale: Floats | float) -> Floats:
    """The largest gap that counts as none, among means from `worst` to `best`."""
    size = np.maximum(np.maximum(best, -worst), scale)
    return np.asarray(np.maximum(_ROUNDING * size, _SMALLEST_GAP))


def _gaps_below(best: Floats, means: Floats, rounding_error: Floats) -> Floats:
    gaps = best - means
    gaps *= gaps > rounding_error
    return gaps


def first_means(arms: Sequence[Arm], seed: int, runs: range) -> list[Floats]:
    """For each arm, the mean with which each run starts."""
    arm_numbers = np.arange(1, len(arms) + 1)[:, None]
    lanes = random_streams.lanes(seed, runs, Stream.MEANS, arm_numbers)
    uniforms = random_streams.cells(lanes, 1)
    return [arm.first_means(own) for arm, own in zip(arms, uniforms, strict=True)]


def sampled_arms(arms: Sequence[Arm], seed: int, run: int) -> tuple[Arm, ...]:
    """The arms with the means that one run draws for them, at its start and at their changes."""
    runs = range(run, run + 1)
    sampled = []
    for position, first_mean in enumerate(first_means(arms, seed, runs)):
        arm = arms[position]
        if arm.mean_from:
            arm = arm.with_mean(first_mean.item())
        if arm.drawn_changes:
            means = _means_of_changes(arm, position, seed, runs)
            changes = [Change(round, means_of_runs().item()) for round, means_of_runs in means]
            arm = replace(arm, changes=changes)
        sampled.append(arm)
    return tuple(sampled)


def _means_of_changes(
    arm: Arm, position: int, seed: int, runs: range
) -> Iterator[tuple[int, Callable[[], Floats]]]:
    """The round of each of an arm's changes, and a function that gives its mean in each run.

    Means are drawn only when they are asked for, since all of them could fill the memory.
    """
    cells = count(_FIRST_CELL_OF_CHANGES)
    for change in arm.changes:
        if change.mean_from:
            draw = partial(_drawn_means, change.mean_from, position, next(cells), seed, runs)
            yield change.round, draw
        else:
            yield change.round, partial(np.array, [change.mean])  # One number serves all the runs.


def _drawn_means(mean_from: str, position: int, cell: int, seed: int, runs: range) -> Floats:
    lanes = random_streams.lanes(seed, runs, Stream.MEANS, position + 1)
    return distribution(mean_from).quantile(random_streams.cells(lanes, cell))


class Instance:
    """The true means and rewards of some runs, with a row for each run of each set of arms.

    It is read forwards, a round at a time: t never falls, and skips no round. A sweep plays several
    sets of arms at once.

    A place is an arm of a row, numbered arm × rows + row. So flat arrays are stored arm by arm, and
    numpy's inner loops run along the rows.

    Attributes:
        runs: The number of each row's run.
        contexts: Each row's contexts, if the sets of arms share a context; else None.
    """

    def __init__(
        self,
        arm_sets: Sequence[Sequence[Arm]],
        seed: int,
        runs: range,
        context: Context | None = None,
        horizon: int = 0,
        *,
        sums_gaps: bool = False,
    ) -> None:
        """Draw what the runs need for round 1.

        Args:
            arm_sets: The sets of arms. All have the same number of arms.
            seed: The scenario's seed.
            runs: The numbers of the runs, each of which is played on every set.
            context: The context that the sets share, if any.
            horizon: The number of rounds to expect. It only tells how far ahead to draw rewards.
            sums_gaps: Whether `gap_totals` will be asked for.
        """
        self.runs = np.tile(runs, len(arm_sets))
        self._rows = np.arange(len(self.runs))
        self._row_count = np.array(len(self.runs))  # numpy is quicker with an array than an int.
        self._arm_count = len(arm_sets[0])
        arm_numbers = np.arange(1, self._arm_count + 1)[:, None]
        # Each of these arms has the next `len(runs)` places.
        arms = [arm for same_position in zip(*arm_sets, strict=True) for arm in same_position]

        scales = [max(arm.scale for arm in arm_set) for arm_set in arm_sets]
        self._scales = np.repeat(scales, len(runs))

        # These are the means before any drift: as they were drawn, or as a change last set them.
        drawn = [first_means(arm_set, seed, runs) for arm_set in arm_sets]
        self._set_means = np.concatenate(drawn, axis=1).ravel()
        self._changes = _changes_by_round(arms, len(arm_sets), seed, runs)
        self._walks = None
        if any(arm.drift for arm in arms):
            self._walks = _Walks(arms, len(runs), drift.lanes(seed, self.runs, arm_numbers).ravel())
        self.contexts = ContextFeed(context, arm_sets, seed, runs) if context else None
        self._move_every_round = bool(self._walks or self.contexts)
        lanes = random_streams.lanes(seed, self.runs, Stream.REWARDS, arm_numbers).ravel()
        self._rewards = RewardFeed(arms, len(runs), lanes, self._move_every_round)

        # The means have stood since round `_since`, and these sums are of the rounds before it.
        self._earlier_best_total = np.zeros(len(self.runs))
        self._earlier_gap_totals = np.zeros(len(self._set_means))
        self._sums_gaps = sums_gaps
        self._move_means(1)

        self._stock = None
        length = block_length(len(self.runs), self._arm_count, horizon)
        if length and not (self._move_every_round or self._changes):
            self._stock = Stock(self._rewards.draw_ahead, len(lanes), length)

    def places(self, arms: NDArray[np.uint8]) -> Ints:
        """The place of one given arm (from 0) in each row."""
        places = arms.astype(np.int64)
        places *= self._row_count
        places += self._rows
        return places

    def as_rows(self, by_place: Floats) -> Floats:
        """A view of shape (rows, arms) of an array with an entry for each place."""
        return by_place.reshape(self._arm_count, -1).T

    def means(self, t: int) -> Floats:
        """The true means in round t, of shape (rows, arms). A later round may overwrite them."""
        return self.as_rows(self._means_by_place(t))

    def rewards(self, t: int, places: Ints) -> Rewards:
        """Pull one place of each row. It pays its next cell, through round t's distribution."""
        if self._stock:
            return self._stock.take(places)
        self._means_by_place(t)
        return self._rewards.draw(places)

    def gaps(self, places: Ints) -> Floats:
        """How far one place of each row lies below that row's best mean, in the latest round."""
        if self._gaps is None:
            return _gaps_below(self._best_means, self._means[places], self._rounding_errors)
        return self._gaps[places]

    def best_total(self, t: int) -> Floats:
        """Each row's sum of the best mean of every round up to the latest, t."""
        return self._earlier_best_total + (t + 1 - self._since) * self._best_means

    def gap_totals(self, t: int) -> Floats:
        """Each arm's sum of its gaps up to the latest round, t, of shape (rows, arms)."""
        return self.as_rows(self._gap_totals_by_place(t))

    def _gap_totals_by_place(self, t: int) -> Floats:
        assert self._sums_gaps
        assert self._gaps is not None
        rounds = t + 1 - self._since
        if rounds == 1:  # Drifting means always come here, and save a multiplication.
            return self._earlier_gap_totals + self._gaps
        return self._earlier_gap_totals + rounds * self._gaps

    def _means_by_place(self, t: int) -> Floats:
        """The means of round t. Every way in which means vary over time enters here."""
        if t > self._since and (self._move_every_round or t in self._changes):
            self._earlier_best_total = self.best_total(t - 1)
            if self._sums_gaps:
                self._earlier_gap_totals = self._gap_totals_by_place(t - 1)
            self._move_means(t)
        return self._means

    def _move_means(self, t: int) -> None:
        """Set the means of round t, and all that follows from them."""
        if self._walks and t > 1:
            self._walks.step(after_round=t - 1)
        for places, means_of_runs in self._changes.get(t, ()):
            self._set_means[places] = means_of_runs()
            if self._walks:
                self._walks.restart(places)
        self._since: int = t
        if self.contexts:
            self._means = self.contexts.means(t)
        elif self._walks:
            self._means = self._walks.means(self._set_means)
        else:
            self._means = self._set_means
        by_arm = self._means.reshape(self._arm_count, -1)
        self._best_means: Floats = np.maximum.reduce(by_arm)
        worst_means = np.minimum.reduce(by_arm)
        self._rounding_errors = _rounding_error(self._best_means, worst_means, self._scales)
        # Of means that last only a round, it is usually enough to find the pulled arm's gap.
        self._gaps: Floats | None = None
        if self._sums_gaps or not self._move_every_round:
            self._gaps = _gaps_below(self._best_means, by_arm, self._rounding_errors).ravel()
        self._rewards.set_means(self._means)


class _Walks:
    """How far each place's mean has drifted since it was last set."""

    def __init__(self, arms: Sequence[Arm], run_count: int, lanes: States) -> None:
        self._lanes = lanes
        self._walked = np.zeros(len(lanes), np.int32)
        self._units = np.repeat([drift.unit(arm.drift) for arm in arms], run_count)
        self._is_bounded = np.repeat([arm.is_bounded for arm in arms], run_count)
        self._are_all_bounded = bool(self._is_bounded.all())
        self._is_any_bounded = bool(self._is_bounded.any())

    def step(self, after_round: int) -> None:
        self._walked += drift.steps(self._lanes, after_round)

    def restart(self, places: slice) -> None:
        self._walked[places] = 0

    def means(self, set_means: Floats) -> Floats:
        """Where the means have drifted to. Those of bounded arms are kept within [0, 1]."""
        free = drift.drifted(set_means, self._units, self._walked)
        if self._are_all_bounded:
            return drift.reflected(free)
        if self._is_any_bounded:
            return np.where(self._is_bounded, drift.reflected(free), free)
        return free


def _changes_by_round(
    arms: Sequence[Arm], set_count: int, seed: int, runs: range
) -> dict[int, list[tuple[slice, Callable[[], Floats]]]]:
    """For each round in which means change, the places that change and what gives their means.

    `arms` has the first arm of each of so many sets, then the second of each, and so on.
    """
    changes: dict[int, list[tuple[slice, Callable[[], Floats]]]] = {}
    for index, arm in enumerate(arms):
        places = slice(index * len(runs), (index + 1) * len(runs))
        for round, means_of_runs in _means_of_changes(arm, index // set_count, seed, runs):
            changes.setdefault(round, []).append((places, means_of_runs))
    return changes
