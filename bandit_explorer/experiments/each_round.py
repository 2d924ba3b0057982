"""What many runs earn and pull in each single round."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats, Ints, distinct
from bandit_explorer.experiments.exact_sums import SUM_COLUMNS, ExactSums
from bandit_explorer.model.bandit.environment import Environment

_MOST_ROUNDS = 2000
_FIRST_ROUNDS = 200

# The first columns of the counts hold the `ExactSums` of the rewards.
_BEST_PULLS = SUM_COLUMNS
_FIRST_ARM = SUM_COLUMNS + 1  # From here on there is a column for the pulls of each arm.


@lru_cache(maxsize=64)
def counted_rounds(horizon: int) -> Ints:
    """Every round, if there are at most 2,000. Otherwise the first 200, and an even spread."""
    later = np.linspace(_FIRST_ROUNDS, horizon, _MOST_ROUNDS - _FIRST_ROUNDS + 1).round()
    rounds = np.concatenate([np.arange(1, _FIRST_ROUNDS), later.astype(np.int64)])
    rounds = distinct(rounds[rounds <= horizon])
    rounds.flags.writeable = False  # Every caller gets this one array.
    return rounds


class EachRound(NamedTuple):
    """Means over runs, with an entry or a row for each of `rounds`."""

    rounds: Ints
    reward: Floats
    reward_se: Floats
    best_arm_share: Floats
    arm_shares: Floats


class RoundCounter:
    """Sums over runs, with a row of `counts` for each of the `counted_rounds`.

    The counts of two counters for the same environment can be added.
    """

    def __init__(self, environment: Environment) -> None:
        self._environment = environment
        self.rounds = counted_rounds(environment.horizon)
        self.counts = np.zeros((len(self.rounds), _FIRST_ARM + environment.arm_count), np.int64)
        self._rewards = ExactSums(*environment.reward_limits)

    def add(
        self,
        rounds: Ints,
        choices: NDArray[np.uint8],
        rewards: Floats,
        is_best: NDArray[np.bool_] | None,
    ) -> None:
        """Count some rounds of some runs. The tables have a row a round, and a column a run.

        Args:
            rounds: An unbroken part of the counter's `rounds`.
            choices: The arms that were pulled.
            rewards: What they paid.
            is_best: Whether each was a best arm. It may be None if the means are fixed.
        """
        first = int(self.rounds.searchsorted(rounds[0]))
        counts = self.counts[first : first + len(rounds)]

        self._rewards.add(counts[:, :SUM_COLUMNS], rewards)

        pulls = _pulls_in_each_row(choices, self._environment.arm_count)
        counts[:, _FIRST_ARM:] += pulls
        if is_best is None:
            counts[:, _BEST_PULLS] += pulls[:, self._environment.gaps == 0].sum(axis=1)
        else:
            counts[:, _BEST_PULLS] += is_best.sum(axis=1)

    def means(self, counts: Ints, runs: int) -> EachRound:
        """The means for `counts`, which are summed over so many `runs` in this environment."""
        reward, errors = self._rewards.mean_and_error(counts[:, :SUM_COLUMNS], runs)
        return EachRound(
            rounds=self.rounds,
            reward=reward,
            reward_se=errors,
            best_arm_share=counts[:, _BEST_PULLS] / runs,
            arm_shares=counts[:, _FIRST_ARM:] / runs,
        )


def _pulls_in_each_row(choices: NDArray[np.uint8], arm_count: int) -> Ints:
    """How often each arm occurs in each row. Every row gets bins of its own in one `bincount`."""
    bins = choices + arm_count * np.arange(len(choices))[:, None]
    return np.bincount(bins.ravel(), minlength=arm_count * len(choices)).reshape(-1, arm_count)
