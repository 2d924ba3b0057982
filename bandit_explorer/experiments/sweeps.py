"""A sweep's points, and what was found at them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.errors import BanditError, inside
from bandit_explorer.base.typed_numbers import as_typed
from bandit_explorer.experiments.regret import RegretMeasure
from bandit_explorer.experiments.spec import ExperimentSpec, Found
from bandit_explorer.experiments.summary import Standing
from bandit_explorer.experiments.sweep_parameters import sweep_parameter, with_gap
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.theory.bounds import Bound, BoundEvaluation, evaluate_bound


class SweepPlan:
    """The scenarios that a sweep plays.

    There is a point for each value. A point has a case for each of the sweep's worst gaps, or a
    single case if it has none. `points` holds the scenario of each case.
    """

    def __init__(self, scenario: Scenario, pause: Callable[[], None] = lambda: None) -> None:
        """`pause` is called between points, whose checks can take a while. It may raise."""
        assert scenario.sweep is not None
        self.scenario = scenario
        self.sweep = scenario.sweep
        self.parameter = sweep_parameter(scenario, self.sweep.vary)
        self.values = self.sweep.grid(whole=self.parameter.number.whole)
        self.points: list[list[Scenario]] = []
        self._specs: list[list[list[ExperimentSpec | None]]] = []  # by point, case and policy
        self._evaluations: dict[tuple[str, int], list[BoundEvaluation]] = {}
        for value in self.values:
            cases = self._cases_at(value)
            self.points.append(cases)
            self._specs.append([self._specs_of(case, value) for case in cases])
            pause()

    def _cases_at(self, value: float) -> list[Scenario]:
        try:
            point = self.parameter.with_value(value)
        except BanditError as error:
            raise BanditError(f"{as_typed(value)} does not work: {error}", "values") from None
        if not self.sweep.worst_gaps:
            return [point]
        with inside("worst_gaps"):
            return [with_gap(point, gap) for gap in self.sweep.worst_gaps]

    def _specs_of(self, case: Scenario, value: float) -> list[ExperimentSpec | None]:
        """Each policy's spec, or None for a policy that the value does not suit."""
        measure = RegretMeasure(detailed=False, last=self.sweep.last)
        specs = enumerate(ExperimentSpec.of(case, self.sweep.runs, measure))
        return [spec if self.parameter.suits(policy, value) else None for policy, spec in specs]

    @cached_property
    def wanted(self) -> NDArray[np.bool_]:
        """By value and policy, whether there is to be a result."""
        rows = [
            [spec is not None and not spec.policy.held_back for spec in first_case]
            for first_case, *_ in self._specs
        ]
        return np.array(rows)

    @cached_property
    def leaves_out_rounds(self) -> bool:
        """Whether some point is scored on fewer rounds than it plays."""
        last = self.sweep.last
        return last is not None and any(last < point[0].horizon for point in self.points)

    @property
    def specs(self) -> list[ExperimentSpec]:
        """All that must be measured."""
        return [spec for point in self._specs for case in point for spec in case if spec]

    def result(self, found: Found) -> "SweepResult":
        """The sweep's result so far.

        A policy has a standing at a point once all its cases are `found`. It is that of the case
        with the highest mean regret.
        """
        shape = len(self.values), len(self.scenario.policies)
        standings: list[list[Standing | None]] = [[None] * shape[1] for _ in self.values]
        worst_cases = np.zeros(shape, np.int64)
        for point, cases in enumerate(self._specs):
            for policy, specs in enumerate(zip(*cases, strict=True)):
                results = [found[spec] for spec in specs if spec in found]
                if len(results) == len(cases):
                    worst = int(np.argmax([result.regret_mean for result in results]))
                    worst_cases[point, policy] = worst
                    standings[point][policy] = results[worst]
        return SweepResult(self, standings, worst_cases)

    def evaluations(self, bound: Bound[Any], policy: int) -> list[BoundEvaluation]:
        """A bound's evaluation at each point, for the policy at that position."""
        key = bound.id, policy
        if key not in self._evaluations:
            self._evaluations[key] = [
                _worst_evaluation(bound, policy, cases) for cases in self.points
            ]
        return self._evaluations[key]


def _worst_evaluation(bound: Bound[Any], policy: int, cases: list[Scenario]) -> BoundEvaluation:
    """The evaluation for a case in which the bound does not apply, or else the highest one."""
    evaluations = (evaluate_bound(bound, case, case.policies[policy]) for case in cases)
    return max(evaluations, key=lambda each: (not each.applies, each.at_horizon, each.ceiling))


@dataclass(frozen=True, eq=False)
class SweepResult:
    """What a sweep found: each policy's standing at each value.

    Public: `values`, `standings`, `regret_mean`, `regret_se`, `regret_sd`, `regret_sd_se`,
    `reward_mean`, `reward_se`, `worst_gaps` and `slopes`.
    Tables have a row for each value and a column for each policy.
    """

    plan: SweepPlan
    standings: Sequence[Sequence[Any]]  # of Standing; None where there is none, or none yet
    _cases: Ints  # which of the worst gaps each result is for

    @property
    def scenario(self) -> Scenario:
        return self.plan.scenario

    @property
    def values(self) -> Floats:
        return np.array(self.plan.values, np.float64)

    @cached_property
    def regret_mean(self) -> Floats:
        return self._column("regret_mean")

    @cached_property
    def regret_se(self) -> Floats:
        return self._column("regret_se")

    @cached_property
    def regret_sd(self) -> Floats:
        return self._column("regret_sd")

    @cached_property
    def regret_sd_se(self) -> Floats:
        return self._column("regret_sd_se")

    @cached_property
    def reward_mean(self) -> Floats:
        return self._column("reward_mean")

    @cached_property
    def reward_se(self) -> Floats:
        return self._column("reward_se")

    @property
    def worst_gaps(self) -> Floats:
        """The gap at which each result was found; NaN unless the sweep takes the worst of some."""
        if not self.plan.sweep.worst_gaps:
            return np.full(self._cases.shape, np.nan)
        return np.take(self.plan.sweep.worst_gaps, self._cases)

    @property
    def slopes(self) -> Floats:
        """The slope of each policy's ln(mean regret) against ln(value), by least squares.

        Points where either is not positive are left out. NaN if fewer than two values remain.
        """
        return np.array([slope for slope, _ in self.fits])

    @cached_property
    def fits(self) -> list[tuple[float, float]]:
        """Each policy's slope and intercept."""
        return [_log_log_fit(self.values, means) for means in self.regret_mean.T]

    def opened(self, point: int, policy: int) -> Scenario:
        """The scenario behind one plotted point, with the runs that made it."""
        case: Scenario = self.plan.points[point][self._cases[point, policy]]
        return replace(case, runs=self.plan.sweep.runs)

    def _column(self, name: str) -> Floats:
        """One field of every standing as a table, with NaN where there is no standing."""
        return np.array([[getattr(cell, name, np.nan) for cell in row] for row in self.standings])


def _log_log_fit(values: Floats, means: Floats) -> tuple[float, float]:
    """The slope and intercept of the least-squares line through ln(mean) against ln(value)."""
    usable = (means > 0) & (values > 0)
    x, y = np.log(values[usable]), np.log(means[usable])
    if len(set(x)) < 2:
        return np.nan, np.nan
    slope = float(np.cov(x, y)[0, 1] / x.var(ddof=1))
    return slope, float(y.mean() - slope * x.mean())
