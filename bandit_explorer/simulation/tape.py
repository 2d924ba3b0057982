"""The reward tape: the luck of one run, fixed before any policy plays.

Each arm has a list of uniform numbers, its cells. Its n-th pull reads cell n, and pays that
quantile of the arm's distribution in the round of the pull.
"""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bandit_explorer.base import random_streams
from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.random_streams import Draws, States, Stream
from bandit_explorer.model.bandit.arm_base import Arm
from bandit_explorer.model.bandit.contexts.arrivals import Seen
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.bandit.run_means import RunMeans
from bandit_explorer.model.policy_base.problem import Problem
from bandit_explorer.model.policy_base.rule import Rule
from bandit_explorer.simulation.payouts import Payouts
from bandit_explorer.simulation.tie_breaks import TieBreaks

_BLOCK = 256  # values that a plain loop's reader computes at once

# Given an arm and some of its pulls, this gives the arm's mean at each. None is its first mean.
MeansOfPulls = Callable[[int, ArrayLike], Floats | None]


class Tape:
    """The luck of one run, which all policies share. Arms count from 0, and pulls from 1.

    Attributes:
        declared: The scenario's environment, with no run's means drawn.
        environment: That environment with the means that this run drew.
        tie_breaks: The luck that decides ties.
        fixed_payouts: What the pulls pay while every arm keeps its first mean.
    """

    def __init__(self, environment: Environment, seed: int, run: int) -> None:
        self.declared = environment
        self.environment = environment.sampled(seed, run)
        self.seed = seed
        self.run = run
        arm_numbers = np.arange(1, environment.arm_count + 1)
        self._reward_lanes = random_streams.lanes(seed, run, Stream.REWARDS, arm_numbers)
        self._policy_lanes = random_streams.lanes(seed, run, Stream.POLICY, arm_numbers)
        self.tie_breaks = TieBreaks(seed, run)
        self.fixed_payouts = self.payouts(lambda arm, pulls: None)

    @cached_property
    def means(self) -> RunMeans:
        """The true means in every round."""
        return RunMeans(self.environment, self.seed, self.run)

    def contexts_in(self, rounds: Ints) -> Seen:
        """What a policy sees of the contexts of some rounds, with a row for each round."""
        if not self.environment.has_context:
            return Seen()
        arrivals = self.means.arrivals(rounds)
        assert arrivals is not None
        return arrivals.seen(slice(None), 0)

    def context_reader(self) -> Callable[[int], Seen]:
        """A function that gives one round's context, for a loop that goes through the run."""

        def each_of(rounds: Ints) -> list[Seen]:
            arrivals = self.means.arrivals(rounds)
            assert arrivals is not None
            return [arrivals.seen(position, slice(None)) for position in range(len(rounds))]

        return _in_blocks(each_of)

    def problem_of(self, policy: Rule) -> Problem:
        """What a policy is told in this run."""
        return policy.problem_in_runs([self.declared], self.seed, range(self.run, self.run + 1))

    def holds_the_same_as(self, other: "Tape") -> bool:
        """Whether every policy would play alike on both tapes."""
        has_same_luck = self.seed == other.seed and self.run == other.run
        return has_same_luck and self.declared.nameless == other.declared.nameless

    def policy_draws(self, rounds: Floats | Ints) -> Draws:
        """A randomised policy's own draws, for a column of rounds."""
        return Draws.of(self._policy_lanes, rounds)

    def payouts(self, means_of_pulls: MeansOfPulls) -> Payouts:
        """What the pulls pay if the arms have the given means when they are pulled."""
        environment = self.environment
        # The payouts do not refer to the tape. A cycle would keep their large arrays alive.
        rewards = partial(_rewards, environment.arms, self._reward_lanes, means_of_pulls)
        return Payouts(rewards, environment.arm_count, environment.horizon)

    def payouts_of(self, choices: NDArray[np.uint8]) -> Payouts:
        """What the pulls paid in a run with these choices, which has an arm for each round."""
        if self.environment.has_fixed_means:
            return self.fixed_payouts
        pull_counts = np.bincount(choices, minlength=self.environment.arm_count)
        rounds_in_order_of_arm = np.argsort(choices, kind="stable").astype(np.int32) + 1
        rounds_of_arm = np.split(rounds_in_order_of_arm, pull_counts.cumsum()[:-1])

        def means_of_pulls(arm: int, pulls: ArrayLike) -> Floats:
            return self.means.of_arm(arm, rounds_of_arm[arm][np.asarray(pulls) - 1])

        payouts = self.payouts(means_of_pulls)
        for arm, count in enumerate(pull_counts.tolist()):
            payouts.sum_exactly(arm, count)  # A pull that was never made has no round.
        return payouts

    def reader(self) -> Callable[[int, int, int], float]:
        """A function `reward(arm, pull, round)`, for a loop that goes through the run in order."""
        arms = self.environment.arms
        positions = range(len(arms))
        if self.environment.has_fixed_means:
            rewards = [_in_blocks(partial(self.fixed_payouts.rewards, arm)) for arm in positions]
            return lambda arm, pull, round: rewards[arm](pull)

        horizon = self.environment.horizon
        cells = [_in_blocks(partial(_cells, self._reward_lanes, arm)) for arm in positions]
        means_in = _in_blocks(lambda rounds: self.means.at(np.minimum(rounds, horizon)))

        def reward(arm: int, pull: int, round: int) -> float:
            return float(arms[arm].quantile(cells[arm](pull), means_in(round)[arm]))

        return reward


def _cells(lanes: States, arm: int, pulls: ArrayLike) -> Floats:
    return random_streams.cells(lanes[arm : arm + 1], pulls)


def _rewards(
    arms: tuple[Arm, ...], lanes: States, means_of_pulls: MeansOfPulls, arm: int, pulls: ArrayLike
) -> Floats:
    return arms[arm].quantile(_cells(lanes, arm, pulls), means_of_pulls(arm, pulls))


def _in_blocks(values_at: Callable[[Ints], Floats | list[Any]]) -> Callable[[int], Any]:
    """Turn a function of many numbers (from 1) into a function of one.

    It computes a whole block of values at a time, since numpy is slow on single numbers.
    """
    held_block = -1
    held_values: list[Any] = []

    def value_at(number: int) -> Any:
        nonlocal held_block, held_values
        block, offset = divmod(number - 1, _BLOCK)
        if block != held_block:
            first = number - offset
            values = values_at(np.arange(first, first + _BLOCK))
            held_values = values if isinstance(values, list) else values.tolist()
            held_block = block
        return held_values[offset]

    return value_at
