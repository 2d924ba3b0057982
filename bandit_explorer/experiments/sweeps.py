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
from bandit_explorer.experiments.schedule import Found
from bandit_explorer.experiments.summary import ExperimentSpec, Standing
from bandit_explorer.experiments.sweep_parameters import sweep_parameter, with_gap
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.theory.bounds import Bound, BoundEvaluation, evaluate_bound


class SweepPlan:
    """The scenario at each point of its sweep: one for each of the worst gaps, if it has any."""

    def __init__(self, scenario: Scenario, pause: Callable[[], None] = lambda: None) -> None:
        """`pause` is called between points, whose checks can take a while, and may raise."""
        assert scenario.sweep is not None
        self.scenario, self.sweep = scenario, scenario.sweep
        self.parameter = sweep_parameter(scenario, self.sweep.vary)
        self.values = self.sweep.grid(whole=self.parameter.number.whole)
        self.points: list[list[Scenario]] = []
        self._specs: list[list[list[ExperimentSpec | None]]] = []  # by point, gap and policy
        self._evaluations: dict[tuple[str, int], list[BoundEvaluation]] = {}
        for value in self.values:
            self.points.append(self._point(value))
            self._specs.append([self._specs_of(case, value) for case in self.points[-1]])
            pause()

    def _specs_of(self, case: Scenario, value: float) -> list[ExperimentSpec | None]:
        specs = enumerate(ExperimentSpec.of(case, self.sweep.runs, detailed=False))
        return [spec if self.parameter.suits(policy, value) else None for policy, spec in specs]

    @cached_property
    def wanted(self) -> NDArray[np.bool_]:
        """By value and policy, whether there is to be a result."""
        return np.array([[bool(s and not s.policy.held_back) for s in p[0]] for p in self._specs])

    def _point(self, value: float) -> list[Scenario]:
        try:
            point = self.parameter.with_value(value)
        except BanditError as error:
            raise BanditError(f"{as_typed(value)} does not work: {error}", "values") from None
        with inside("worst_gaps"):
            return [with_gap(point, gap) for gap in self.sweep.worst_gaps] or [point]

    @property
    def specs(self) -> list[ExperimentSpec]:
        return [spec for point in self._specs for case in point for spec in case if spec]

    def result(self, found: Found) -> "SweepResult":
        """The sweep's result so far. A point counts for a policy once all its gaps have results."""
        standings, cases = [], np.zeros((len(self.values), len(self.scenario.policies)), np.int64)
        for point, specs in enumerate(self._specs):
            row: list[Standing | None] = []
            for policy, own in enumerate(zip(*specs, strict=True)):
                results = [found[spec] for spec in own if spec in found]
                if len(results) == len(own):
                    cases[point, policy] = np.argmax([result.regret_mean for result in results])
                row.append(results[cases[point, policy]] if len(results) == len(own) else None)
            standings.append(row)
        return SweepResult(self, standings, cases)

    def evaluations(self, bound: Bound[Any], policy: int) -> list[BoundEvaluation]:
        """A bound's evaluation at each point. Of several gaps: one that fails, else the highest."""
        if (bound.id, policy) not in self._evaluations:
            cases = ((evaluate_bound(bound, s, s.policies[policy]) for s in p) for p in self.points)
            self._evaluations[bound.id, policy] = [max(each, key=_severity) for each in cases]
        return self._evaluations[bound.id, policy]


def _severity(evaluation: BoundEvaluation) -> tuple[bool, float, float]:
    return not evaluation.applies, evaluation.at_horizon, evaluation.ceiling


@dataclass(frozen=True, eq=False)
class SweepResult:
    """What a sweep found: each policy's standing at each value.

    Public: `values`, `standings`, `regret_mean`, `regret_se`, `reward_mean`, `reward_se`,
    `worst_gaps` and `slopes`.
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
    def reward_mean(self) -> Floats:
        return self._column("reward_mean")

    @cached_property
    def reward_se(self) -> Floats:
        return self._column("reward_se")

    @property
    def worst_gaps(self) -> Floats:
        """The gap at which each result was found; NaN unless the sweep takes the worst of some."""
        return np.take(self.plan.sweep.worst_gaps or [np.nan], self._cases)

    @property
    def slopes(self) -> Floats:
        """The slope of each policy's ln(mean regret) against ln(value), by least squares.

        Points where either is not positive are left out. NaN if fewer than two values remain.
        """
        return np.array([slope for slope, _ in self.fits])

    @cached_property
    def fits(self) -> list[tuple[float, float]]:
        """Each policy's slope and intercept."""
        fits = []
        for means in self.regret_mean.T:
            usable = (means > 0) & (self.values > 0)
            x, y = np.log(self.values[usable]), np.log(means[usable])
            if len(set(x)) < 2:
                fits.append((np.nan, np.nan))
                continue
            slope = float(np.cov(x, y)[0, 1] / x.var(ddof=1))
            fits.append((slope, float(y.mean() - slope * x.mean())))
        return fits

    def opened(self, point: int, policy: int) -> Scenario:
        """The scenario behind one plotted point, with the runs that made it."""
        case: Scenario = self.plan.points[point][self._cases[point, policy]]
        return replace(case, runs=self.plan.sweep.runs)

    def _column(self, name: str) -> Floats:
        return np.array([[getattr(cell, name, np.nan) for cell in row] for row in self.standings])
