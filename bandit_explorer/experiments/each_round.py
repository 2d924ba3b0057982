"""What many runs earn and pull in each single round.

Rewards are added up as whole numbers of a tiny unit. So the sums are exact, and they are the same
however the runs were shared out.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats, Ints, distinct
from bandit_explorer.model.bandit.environment import Environment

_MOST_ROUNDS = 2000
_FIRST_ROUNDS = 200
_BITS = 40  # A reward has so many. The sum over a million runs then fits in 64.
_SMALLEST_EXPONENT = -200  # This keeps the unit from underflowing where rewards hardly differ.

# The columns of the counts. A sum of squares overflows 64 bits, so it takes two columns: one has
# it roughly, in multiples of 2^40, and the other has it exactly but modulo 2^64.
# From `_FIRST_ARM` on there is a column for the pulls of each arm.
_REWARDS, _ROUGH_SQUARES, _WRAPPED_SQUARES, _BEST_PULLS, _FIRST_ARM = range(5)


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
        # A reward is stored as its distance from the origin, in units. The unit is a power of 2.
        low, high = environment.reward_limits
        _, exponent = math.frexp(high - low)
        self._unit = math.ldexp(1, max(exponent, _SMALLEST_EXPONENT) - _BITS)
        self._origin = low - math.fmod(low, self._unit)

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

        units = np.rint((rewards - self._origin) / self._unit)
        whole_units = units.astype(np.int64)
        counts[:, _REWARDS] += whole_units.sum(axis=1)
        counts[:, _WRAPPED_SQUARES] += np.einsum("ij,ij->i", whole_units, whole_units)
        counts[:, _ROUGH_SQUARES] += (units * units * 2.0**-_BITS).astype(np.int64).sum(axis=1)

        pulls = _pulls_in_each_row(choices, self._environment.arm_count)
        counts[:, _FIRST_ARM:] += pulls
        if is_best is None:
            counts[:, _BEST_PULLS] += pulls[:, self._environment.gaps == 0].sum(axis=1)
        else:
            counts[:, _BEST_PULLS] += is_best.sum(axis=1)

    def means(self, counts: Ints, runs: int) -> EachRound:
        """The means for `counts`, which are summed over so many `runs` in this environment."""
        # Python's integers are exact, so a spread that is small beside the range does not cancel.
        sums = counts[:, _REWARDS].astype(object)
        variance = (runs * _exact_squares(counts) - sums * sums).astype(np.float64) / runs**2
        if runs > 1:
            errors = self._unit * np.sqrt(variance / (runs - 1))
        else:
            errors = np.full_like(variance, np.nan)
        return EachRound(
            rounds=self.rounds,
            reward=self._origin + self._unit * (counts[:, _REWARDS] / runs),
            reward_se=errors,
            best_arm_share=counts[:, _BEST_PULLS] / runs,
            arm_shares=counts[:, _FIRST_ARM:] / runs,
        )


def _pulls_in_each_row(choices: NDArray[np.uint8], arm_count: int) -> Ints:
    """How often each arm occurs in each row. Every row gets bins of its own in one `bincount`."""
    bins = choices + arm_count * np.arange(len(choices))[:, None]
    return np.bincount(bins.ravel(), minlength=arm_count * len(choices)).reshape(-1, arm_count)


def _exact_squares(counts: Ints) -> NDArray[np.object_]:
    """Each round's sum of squares, in Python's integers.

    The rough sum is within 2^63 of the truth, so the sum modulo 2^64 tells how far out it is.
    """
    rough = counts[:, _ROUGH_SQUARES].astype(object) << _BITS
    wrapped = counts[:, _WRAPPED_SQUARES].astype(object)
    correction = (wrapped - rough + 2**63) % 2**64 - 2**63
    return np.asarray(rough + correction)
