"""What many runs earn and pull in each single round."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats, Ints, distinct
from bandit_explorer.model.bandit.environment import Environment

_MOST_ROUNDS, _FIRST_ROUNDS = 2000, 200
# Rewards are added up as whole numbers of this many bits, which a million runs cannot overflow.
# So the sums are exact, and the same however the runs were shared out.
_BITS = 40
# A tally's columns. The sum of squares has two: roughly, in units of 2^40, and modulo 2^64.
_REWARD, _SQUARE, _SQUARE_WRAPPED, _BEST, _ARMS = range(5)


@lru_cache(maxsize=64)
def tallied_rounds(horizon: int) -> Ints:
    """Every round; or, of more than 2,000, the first 200 and the rest evenly spread."""
    later = np.linspace(_FIRST_ROUNDS, horizon, _MOST_ROUNDS - _FIRST_ROUNDS + 1).round()
    rounds = np.concatenate([np.arange(1, _FIRST_ROUNDS), later.astype(np.int64)])
    rounds = distinct(rounds[rounds <= horizon])
    rounds.flags.writeable = False  # every caller gets this one array
    return rounds


class EachRound(NamedTuple):
    """Means over runs, with an entry or a row for each of `rounds`."""

    rounds: Ints
    reward: Floats
    reward_se: Floats
    best_arm_share: Floats
    arm_shares: Floats


class Tally:
    """Sums over runs, a row for each of the tallied rounds. Two tallies' `counts` can be added."""

    def __init__(self, environment: Environment) -> None:
        self._environment, self.rounds = environment, tallied_rounds(environment.horizon)
        low, high = environment.reward_limits
        self._unit = math.ldexp(1, max(math.frexp(high - low)[1], -200) - _BITS)
        self._origin = low - math.fmod(low, self._unit)
        self.counts = np.zeros((len(self.rounds), _ARMS + environment.arm_count), np.int64)

    def add(
        self,
        places: slice,
        choices: NDArray[np.uint8],
        rewards: Floats,
        is_best: NDArray[np.bool_] | None,
    ) -> None:
        """Count some rounds, a row each, of some runs. `is_best` is needed only if means vary."""
        counts, width = self.counts[places], self._environment.arm_count
        steps = np.rint((rewards - self._origin) / self._unit)
        counts[:, _REWARD] += (whole := steps.astype(np.int64)).sum(axis=1)
        counts[:, _SQUARE_WRAPPED] += np.einsum("ij,ij->i", whole, whole)
        counts[:, _SQUARE] += (steps * steps * 2.0**-_BITS).astype(np.int64).sum(axis=1)
        cells = choices + width * np.arange(len(choices))[:, None]
        pulls = np.bincount(cells.ravel(), minlength=width * len(choices)).reshape(-1, width)
        counts[:, _ARMS:] += pulls
        best = pulls[:, self._environment.gaps == 0] if is_best is None else is_best
        counts[:, _BEST] += best.sum(axis=1)

    def means(self, counts: Ints, runs: int) -> EachRound:
        # In Python's integers, so that a spread that is small beside the range does not cancel.
        sums, rough, wrapped = counts[:, :_BEST].T.astype(object)
        squares = (rough << _BITS) + (wrapped - (rough << _BITS) + 2**63) % 2**64 - 2**63
        steps = counts[:, _REWARD] / runs
        variance = (runs * squares - sums * sums).astype(np.float64) / runs**2
        errors = self._unit * np.sqrt(variance / (runs - 1)) if runs > 1 else variance * np.nan
        shares = counts[:, _BEST] / runs, counts[:, _ARMS:] / runs
        return EachRound(self.rounds, self._origin + self._unit * steps, errors, *shares)
