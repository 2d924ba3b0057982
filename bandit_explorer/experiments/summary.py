"""What many runs of one policy in one environment come to."""

import math
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.experiments.each_round import EachRound
from bandit_explorer.experiments.moving_means import MovingMeans, MovingWindow

SAMPLED_RUNS = 2000  # So many runs keep their regret at every checkpoint, for the quantiles.
USUAL_DELTA = 0.05  # This stands in for a policy that has no δ of its own.
_ROUNDING_SLACK = 1e-9  # A product such as 0.07 × 100 may round to just above a whole number.


@dataclass(frozen=True, eq=False)
class Standing:
    """A policy's regret at the horizon. Up to `reward_se`, the fields are `compare`'s columns.

    A quantile is the regret of an actual run: the least that so large a share does not exceed.
    """

    runs: int
    regret_mean: float
    regret_se: float  # NaN for a single run
    regret_q10: float
    regret_median: float
    regret_q90: float
    delta: float  # the policy's own if it has a bound with probability 1 − δ, else 0.05
    regret_q_1_minus_delta: float
    regret_max: float
    best_arm_share: float
    median_run: int
    worst_run: int
    _: KW_ONLY
    reward_mean: float = math.nan  # of a round, over the horizon
    reward_se: float = math.nan
    regret_sd: float = math.nan  # between runs; NaN for a single run
    regret_sd_se: float = math.nan


@dataclass(frozen=True, eq=False)
class Summary(Standing):
    """A standing, and how it came about. Each curve has an entry for each of `rounds`."""

    final_regret: Floats  # of each run, from run 1
    final_realised_regret: Floats
    mean_pulls: Floats  # of each arm
    crossed: Mapping[str, float]  # the share of runs that ever passed each of its 1 − δ bounds
    rounds: Ints
    mean_curve: Floats
    se_curve: Floats
    best_arm_curve: Floats
    # By level: 0.1, 0.5, 0.9 and 1 − δ. Before the horizon, of the first 2,000 runs.
    quantile_curves: Mapping[float, Floats]
    _: KW_ONLY
    total_reward_curve: Floats = field(default_factory=lambda: np.empty(0))
    total_reward_se_curve: Floats = field(default_factory=lambda: np.empty(0))
    best_arm_se_curve: Floats = field(default_factory=lambda: np.empty(0))
    each_round: EachRound | None = None
    moving_means: Mapping[MovingWindow, MovingMeans] = field(
        default_factory=dict
    )  # those asked for


def quantile_run(values: Floats, level: float) -> int:
    """The first run, counted from 1, whose entry in `values` is their quantile at `level`."""
    quantile = np.sort(values)[quantile_rank(level, len(values))]
    return int((values == quantile).argmax()) + 1


def quantile_rank(level: float, count: int) -> int:
    """The position, from 0, of the quantile at `level` among `count` sorted values."""
    covered = math.ceil(level * count - _ROUNDING_SLACK)
    return min(max(covered, 1), count) - 1
