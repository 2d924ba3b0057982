"""What many runs of one policy in one environment come to."""

import math
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.experiments.batch import Outcome, checkpoints, likely_bounds
from bandit_explorer.experiments.each_round import EachRound, Tally
from bandit_explorer.experiments.probe import Probe
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.scenario import Scenario

SAMPLED_RUNS = 2000  # whose regret is kept at every checkpoint, for the quantiles
_USUAL_DELTA = 0.05


class ExperimentSpec(NamedTuple):
    """The spec of many runs of one policy: all that their summary depends on."""

    policy: Policy
    environment: Environment
    seed: int
    runs: int
    detailed: bool
    probe: Probe | None = None

    @classmethod
    def of(cls, scenario: Scenario, runs: int, *, detailed: bool) -> list["ExperimentSpec"]:
        """A spec for each of the scenario's policies."""
        environment, seed = scenario.environment.nameless, scenario.seed
        return [
            cls(replace(p, name=""), environment, seed, runs, detailed) for p in scenario.policies
        ]


@dataclass(frozen=True, eq=False)
class Standing:
    """A policy's regret at the horizon. The fields are the columns of `compare`, in order.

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
    each_round: EachRound | None = None


def quantile_run(values: Floats, level: float) -> int:
    """The first run, from 1, whose value is the quantile at a level."""
    return int((values == np.sort(values)[_rank(level, len(values))]).argmax()) + 1


def _rank(level: float, count: int) -> int:
    return min(max(math.ceil(level * count - 1e-9), 1), count) - 1


class Accumulator:
    """A running total of outcomes, added in run order. How they were split changes no result."""

    def __init__(self, spec: ExperimentSpec) -> None:
        self._spec = spec
        self.runs = 0
        self._finals: list[Floats] = []
        self._realised: list[Floats] = []
        self._samples: list[Floats] = []
        self._counts: list[Ints] = []
        self._regret, self._reward = _Moments(), _Moments()

    def add(self, outcome: Outcome) -> None:
        regret, realised, totals, *counts = outcome
        if self._counts:
            counts = [old + new for old, new in zip(self._counts, counts, strict=True)]
        self._counts = counts
        self._finals.append(regret[:, -1].copy())
        if self._spec.detailed:
            self._realised.append(realised.copy())
        if self.runs < SAMPLED_RUNS and self._spec.detailed:
            self._samples.append(regret[: SAMPLED_RUNS - self.runs].copy())
        self.runs += len(regret)
        self._regret.add(regret)
        self._reward.add(totals)

    def result(self) -> Standing:
        """The standing of the runs so far: a `Summary` if the spec is detailed."""
        (policy, environment, *_), runs = self._spec, self.runs
        each_round, best, pulls, crossed = self._counts
        rounds = checkpoints(environment.horizon)[-len(best) :]
        finals, (means, errors) = np.concatenate(self._finals), self._regret.mean_and_error()
        totals, total_errors = self._reward.mean_and_error()
        bounds, shares, ordered = likely_bounds(policy), best / rounds / runs, np.sort(finals)
        delta = vars(policy)["delta"] if bounds else _USUAL_DELTA
        at = {level: float(ordered[_rank(level, runs)]) for level in (0.1, 0.5, 0.9, 1 - delta)}
        standing = Standing(
            runs=runs,
            regret_mean=float(means[-1]),
            regret_se=float(errors[-1]),
            regret_q10=at[0.1],
            regret_median=at[0.5],
            regret_q90=at[0.9],
            delta=delta,
            regret_q_1_minus_delta=at[1 - delta],
            regret_max=float(ordered[-1]),
            best_arm_share=float(shares[-1]),
            median_run=quantile_run(finals, 0.5),
            worst_run=int(finals.argmax()) + 1,
            reward_mean=float(totals[-1] / environment.horizon),
            reward_se=float(total_errors[-1] / environment.horizon),
        )
        if not self._spec.detailed:
            return standing
        sample = np.concatenate(self._samples)
        sample.sort(axis=0)
        return Summary(
            **vars(standing),
            final_regret=finals,
            final_realised_regret=np.concatenate(self._realised),
            mean_pulls=pulls / runs,
            crossed={b.id: n / runs for b, n in zip(bounds, crossed.tolist(), strict=False)},
            rounds=rounds,
            mean_curve=means,
            se_curve=errors,
            best_arm_curve=shares,
            quantile_curves={
                level: np.append(sample[_rank(level, len(sample)), :-1], last)
                for level, last in at.items()
            },
            total_reward_curve=totals,
            total_reward_se_curve=total_errors,
            each_round=Tally(environment).means(each_round, runs),
        )


class _Moments:
    """The mean and standard error of rows that come a few at a time."""

    def __init__(self) -> None:
        self._count = 0
        # Of each row's difference from the first, which keeps the variance from cancelling.
        self._first = self._sums = self._squares = np.zeros(1)

    def add(self, rows: Floats) -> None:
        self._first = self._first if self._count else rows[0].copy()
        self._count += len(rows)
        for start in range(0, len(rows), step := 2**15 // rows.shape[1]):
            differences = rows[start : start + step] - self._first
            self._squares = _added_in_order(self._squares, differences**2)
            self._sums = _added_in_order(self._sums, differences)

    def mean_and_error(self) -> tuple[Floats, Floats]:
        count = self._count
        spread = np.maximum(self._squares - self._sums**2 / count, 0)
        errors = np.sqrt(spread / (count - 1) / count) if count > 1 else spread * np.nan
        return self._first + self._sums / count, errors


def _added_in_order(total: Floats, rows: Floats) -> Floats:
    """`total` plus each row in turn, as in a loop; `sum` pairs them up, and rounds otherwise."""
    rows[0] += total
    return np.array(rows.cumsum(axis=0)[-1])
