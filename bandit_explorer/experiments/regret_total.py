"""Adding up the regret of many batches, so that how the runs were cut changes no digit."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.experiments.crossings import high_probability_bounds
from bandit_explorer.experiments.each_round import RoundCounter
from bandit_explorer.experiments.measure import Total
from bandit_explorer.experiments.moving_means import MovingWindow
from bandit_explorer.experiments.summary import (
    SAMPLED_RUNS,
    USUAL_DELTA,
    Standing,
    Summary,
    quantile_rank,
    quantile_run,
)
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.policy import Policy

_CELLS_AT_ONCE = 2**15  # Temporary arrays of this size stay in the processor's cache.
_NO_COUNTS = np.empty(0, np.int64)


class RegretReading(NamedTuple):
    """The regret of a batch's runs in one environment.

    Floats are kept run by run, since their sum depends on its order. Counts are summed over runs.
    """

    regret: Floats  # (runs, checkpoints)
    total_reward: Floats  # (runs, checkpoints)
    realised_regret: Floats  # (runs,), at the horizon
    best_pulls: Ints  # (checkpoints,)
    best_pull_squares: Ints  # (checkpoints,)
    pulls: Ints  # (arms,), at the horizon
    # The last three are empty unless the measure is detailed.
    round_counts: Ints = _NO_COUNTS  # the counts of a `RoundCounter`
    crossings: Ints = _NO_COUNTS  # the counts of `Crossings`
    window_sums: Sequence[Ints] = ()  # the sums of a `WindowCounter` for each window

    @classmethod
    def empty(cls, runs: int, checkpoints: int, arms: int) -> "RegretReading":
        """A reading that is yet to be filled in."""
        return cls(
            regret=np.empty((runs, checkpoints)),
            total_reward=np.empty((runs, checkpoints)),
            realised_regret=np.empty(runs),
            best_pulls=np.zeros(checkpoints, np.int64),
            best_pull_squares=np.zeros(checkpoints, np.int64),
            pulls=np.zeros(arms, np.int64),
        )


class RegretTotal(Total):
    """The total of `RegretReading`s. Its result is a `Summary` if `detailed`, else a `Standing`."""

    def __init__(
        self,
        policy: Policy,
        environment: Environment,
        checkpoints: Ints,
        detailed: bool,
        windows: tuple[MovingWindow, ...],
    ) -> None:
        self._policy = policy
        self._environment = environment
        self._checkpoints = checkpoints
        self._detailed = detailed
        self._regret = _Moments()
        self._total_reward = _Moments()
        # These lists have an entry for each batch.
        self._final_regret: list[Floats] = []
        self._realised_regret: list[Floats] = []
        self._sampled_curves: list[Floats] = []
        # These broadcast to the shapes of the first reading.
        zero: Ints = np.zeros(1, np.int64)
        self._best_pulls = self._pulls = self._round_counts = self._crossings = zero
        # These are Python's integers, which stay exact however many runs are added.
        self._best_pull_squares = np.zeros(1, object)
        self._window_sums = dict.fromkeys(windows, zero)

    def add(self, reading: RegretReading) -> None:
        self._regret.add(reading.regret)
        self._total_reward.add(reading.total_reward)
        self._best_pulls = self._best_pulls + reading.best_pulls
        # A slice is copied, or it would keep the whole of the reading's array alive.
        self._final_regret.append(reading.regret[:, -1].copy())
        if self._detailed:
            self._realised_regret.append(reading.realised_regret)
            squares = reading.best_pull_squares.astype(object)
            self._best_pull_squares = self._best_pull_squares + squares
            self._pulls = self._pulls + reading.pulls
            self._round_counts = self._round_counts + reading.round_counts
            self._crossings = self._crossings + reading.crossings
            for window, sums in zip(self._window_sums, reading.window_sums, strict=True):
                self._window_sums[window] = self._window_sums[window] + sums
            if self.runs < SAMPLED_RUNS:
                self._sampled_curves.append(reading.regret[: SAMPLED_RUNS - self.runs].copy())
        self.runs += len(reading.regret)

    def result(self) -> Standing:
        final_regret = np.concatenate(self._final_regret)
        standing = self._standing(final_regret)
        return self._summary(standing, final_regret) if self._detailed else standing

    def _standing(self, final_regret: Floats) -> Standing:
        ordered = np.sort(final_regret)

        def quantile(level: float) -> float:
            return float(ordered[quantile_rank(level, self.runs)])

        has_own_delta = bool(high_probability_bounds(self._policy, self._environment))
        delta = vars(self._policy)["delta"] if has_own_delta else USUAL_DELTA
        regret, regret_error = self._regret.mean_and_error()
        reward, reward_error = self._total_reward.mean_and_error()
        deviation, deviation_error = _deviation_and_error(final_regret)
        scored_rounds = self._checkpoints[-1]
        return Standing(
            runs=self.runs,
            regret_mean=float(regret[-1]),
            regret_se=float(regret_error[-1]),
            regret_q10=quantile(0.1),
            regret_median=quantile(0.5),
            regret_q90=quantile(0.9),
            delta=delta,
            regret_q_1_minus_delta=quantile(1 - delta),
            regret_max=float(ordered[-1]),
            best_arm_share=float(self._best_arm_shares()[-1]),
            median_run=quantile_run(final_regret, 0.5),
            worst_run=int(final_regret.argmax()) + 1,
            reward_mean=float(reward[-1] / scored_rounds),
            reward_se=float(reward_error[-1] / scored_rounds),
            regret_sd=deviation,
            regret_sd_se=deviation_error,
        )

    def _summary(self, standing: Standing, final_regret: Floats) -> Summary:
        regret, regret_error = self._regret.mean_and_error()
        reward, reward_error = self._total_reward.mean_and_error()
        bounds = high_probability_bounds(self._policy, self._environment)
        crossings = zip(bounds, self._crossings.tolist(), strict=False)
        return Summary(
            **vars(standing),
            final_regret=final_regret,
            final_realised_regret=np.concatenate(self._realised_regret),
            mean_pulls=self._pulls / self.runs,
            crossed={bound.id: count / self.runs for bound, count in crossings},
            rounds=self._checkpoints,
            mean_curve=regret,
            se_curve=regret_error,
            best_arm_curve=self._best_arm_shares(),
            quantile_curves=self._quantile_curves(standing),
            total_reward_curve=reward,
            total_reward_se_curve=reward_error,
            best_arm_se_curve=self._best_arm_errors(),
            each_round=RoundCounter(self._environment).means(self._round_counts, self.runs),
            moving_means={
                window: window.means(self._environment, sums, self.runs)
                for window, sums in self._window_sums.items()
            },
        )

    def _best_arm_shares(self) -> Floats:
        return self._best_pulls / self._checkpoints / self.runs

    def _best_arm_errors(self) -> Floats:
        """The standard error of each of the `_best_arm_shares`; NaN for a single run."""
        if self.runs == 1:
            return np.full(len(self._checkpoints), np.nan)
        scatter = self.runs * self._best_pull_squares - self._best_pulls.astype(object) ** 2
        variance = scatter.astype(np.float64) / self.runs / (self.runs - 1)
        return np.asarray(np.sqrt(variance / self.runs) / self._checkpoints)

    def _quantile_curves(self, standing: Standing) -> dict[float, Floats]:
        """The quantiles of the sampled runs. Each curve ends at the quantile of all the runs."""
        at_horizon = {
            0.1: standing.regret_q10,
            0.5: standing.regret_median,
            0.9: standing.regret_q90,
            1 - standing.delta: standing.regret_q_1_minus_delta,
        }
        sample = np.concatenate(self._sampled_curves)
        sample.sort(axis=0)
        return {
            level: np.append(sample[quantile_rank(level, len(sample)), :-1], last)
            for level, last in at_horizon.items()
        }


def _deviation_and_error(values: Floats) -> tuple[float, float]:
    """The sample standard deviation and its standard error; both are NaN for a single value.

    Regret has heavy tails, so the error rests on the values' own fourth moment (the delta method).
    """
    count = len(values)
    if count == 1:
        return math.nan, math.nan
    offsets = values - values[0]  # Equal values then have no deviation at all, despite rounding.
    deviation = float(offsets.std(ddof=1))
    if deviation == 0:
        return 0.0, 0.0
    kurtosis = float(np.mean(((offsets - offsets.mean()) / deviation) ** 4))
    relative_variance = (kurtosis - (count - 3) / (count - 1)) / count
    return deviation, deviation * math.sqrt(max(relative_variance, 0)) / 2


class _Moments:
    """The mean and standard error of rows that come a few at a time.

    It sums each row's difference from the first row, which keeps the variance from cancelling.
    """

    def __init__(self) -> None:
        self._count = 0
        self._first = self._sums = self._squares = np.zeros(1)

    def add(self, rows: Floats) -> None:
        if self._count == 0:
            self._first = rows[0].copy()
        self._count += len(rows)
        step = _CELLS_AT_ONCE // rows.shape[1]
        for start in range(0, len(rows), step):
            differences = rows[start : start + step] - self._first
            self._squares = _added_in_order(self._squares, differences**2)
            self._sums = _added_in_order(self._sums, differences)

    def mean_and_error(self) -> tuple[Floats, Floats]:
        """The mean of each column, and its standard error, which is NaN for a single row."""
        count = self._count
        mean = self._first + self._sums / count
        if count == 1:
            return mean, np.full_like(mean, np.nan)
        squared_deviations = np.maximum(self._squares - self._sums**2 / count, 0)
        return mean, np.sqrt(squared_deviations / (count - 1) / count)


def _added_in_order(total: Floats, rows: Floats) -> Floats:
    """`total` plus each row in turn. This overwrites the first row.

    numpy's `sum` adds rows in pairs, so its rounding would depend on where a batch ends.
    """
    rows[0] += total
    return np.array(rows.cumsum(axis=0)[-1])
