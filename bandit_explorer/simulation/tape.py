"""The reward tape: the luck of one run, fixed before any policy plays."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.random_streams import Draws, Stream, cells, lanes, one_cell
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.bandit.run_means import RunMeans

_LONGEST_FILL, _BLOCK = 16_384, 256


class Tape:
    """Each arm's rewards in one run. Policies share it, and it is filled as far as they read.

    Filled cells never change, so the window may read them while the simulation thread fills more.
    Its `environment` has the means that this run drew; a policy is told only of the `declared` one.
    """

    def __init__(self, environment: Environment, seed: int, run: int) -> None:
        self.declared, self.environment = environment, environment.sampled(seed, run)
        self.seed = seed
        self.run = run
        numbers = np.arange(1, environment.arm_count + 1)
        self._rewards = lanes(seed, run, Stream.REWARDS, numbers)
        self._ties = lanes(seed, run, Stream.TIES, 0)
        self._draws = lanes(seed, run, Stream.POLICY, numbers)
        self._totals = [np.zeros(1) for _ in environment.arms]
        self._filled = [0] * environment.arm_count

    @cached_property
    def means(self) -> RunMeans:
        return RunMeans(self.environment.arms, self.environment.horizon, self.seed, self.run)

    def as_played(self, choices: NDArray[np.uint8]) -> "Tape":
        """The tape that a policy with these choices has read."""
        return self if self.environment.has_fixed_means else _PlayedTape(self, choices)

    def holds_the_same_as(self, other: "Tape") -> bool:
        luck = [(tape.seed, tape.run, tape.declared.nameless) for tape in (self, other)]
        return luck[0] == luck[1]

    def rewards(self, arm: int, pulls: ArrayLike) -> Floats:
        """What some pulls (from 1) of an arm (from 0) pay. If means vary, ask `as_played`."""
        return self.environment.arms[arm].quantile(cells(self._rewards[arm : arm + 1], pulls))

    def reader(self) -> Callable[[int, int, int], float]:
        """For a plain loop: the reward as a function of an arm, its pull and the round."""
        arms = self.environment.arms
        if self.environment.has_fixed_means:
            rewards = [_by_blocks(partial(self.rewards, arm)) for arm in range(len(arms))]
            return lambda arm, pull, round: rewards[arm](pull)
        luck = [_by_blocks(partial(cells, self._rewards[k : k + 1])) for k in range(len(arms))]
        horizon = self.environment.horizon
        means = _by_blocks(lambda rounds: self.means.at(np.minimum(rounds, horizon)))
        return lambda arm, pull, round: float(
            arms[arm].quantile(luck[arm](pull), means(round)[arm])
        )

    def tie_breaks(self, rounds: ArrayLike) -> Floats:
        return cells(self._ties, rounds)

    def tie_break(self, round: int) -> float:
        return one_cell(self._ties.item(), round)

    def policy_draws(self, rounds: Floats | Ints) -> Draws:
        """A randomised policy's own draws, for a column of rounds."""
        return Draws.of(self._draws, rounds)

    def totals(self, arm: int, pulls: int) -> Floats:
        """An array whose entry n is the sum of the arm's first n rewards, valid up to `pulls`."""
        filled = self._filled[arm]
        if pulls > filled:
            spare = min(max(filled, 512), _LONGEST_FILL)
            self._fill(arm, max(pulls, min(filled + spare, self.environment.horizon)))
        return self._totals[arm]

    def _fill(self, arm: int, end: int) -> None:
        start = self._filled[arm]
        if end >= len(self._totals[arm]):
            grown = np.empty(max(end, min(2 * end, self.environment.horizon)) + 1)
            grown[: start + 1] = self._totals[arm][: start + 1]
            self._totals[arm] = grown
        # Summing on from the last total rounds exactly as a loop of `total += reward` does.
        stretch = self._totals[arm][start : end + 1]
        stretch[1:] = self.rewards(arm, np.arange(start + 1, end + 1))
        np.cumsum(stretch, out=stretch)
        self._filled[arm] = end


def _by_blocks(values_at: Callable[[Ints], Floats]) -> Callable[[int], Any]:
    """A function of one number from 1 that gives its value, from a block that it computes ahead."""
    held, values = -1, []

    def value(number: int) -> Any:
        nonlocal held, values
        block, at = divmod(number - 1, _BLOCK)
        if block != held:
            held, values = block, values_at(np.arange(number - at, number - at + _BLOCK)).tolist()
        return values[at]

    return value


class _PlayedTape(Tape):
    """One policy's tape where means vary: pull n reads cell n through its round's distribution."""

    def __init__(self, tape: Tape, choices: NDArray[np.uint8]) -> None:
        super().__init__(tape.declared, tape.seed, tape.run)
        self.means = tape.means
        counts = np.bincount(choices, minlength=self.environment.arm_count)
        rounds = np.argsort(choices, kind="stable").astype(np.int32) + 1
        self._rounds = np.split(rounds, counts.cumsum()[:-1])  # of each arm's pulls
        for arm, count in enumerate(counts.tolist()):
            while (filled := self._filled[arm]) < count:
                self._fill(arm, min(filled + _LONGEST_FILL, count))

    def rewards(self, arm: int, pulls: ArrayLike) -> Floats:
        means = self.means.of_arm(arm, self._rounds[arm][np.asarray(pulls) - 1])
        return self.environment.arms[arm].quantile(
            cells(self._rewards[arm : arm + 1], pulls), means
        )


class TapeInPlay(Tape):
    """One player's own tape, whose unread cells pay at the means that have last been set."""

    def __init__(self, tape: Tape) -> None:
        super().__init__(tape.declared, tape.seed, tape.run)
        self._means = self.environment.means.copy()

    def set_mean(self, arm: int, mean: float, pulls: int) -> None:
        """Give an arm another mean, once it has had so many pulls."""
        self._means[arm], self._filled[arm] = mean, pulls

    def rewards(self, arm: int, pulls: ArrayLike) -> Floats:
        luck = cells(self._rewards[arm : arm + 1], pulls)
        return self.environment.arms[arm].quantile(luck, self._means[arm])
