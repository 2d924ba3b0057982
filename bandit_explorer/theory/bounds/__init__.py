"""The bounds. A new one is a file beside these and an entry in `BOUNDS`."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.typed_numbers import brief
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.explanation import WorkedFormula
from bandit_explorer.model.policy_base.families.sigma import SigmaPolicy
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.theory.bounds import (
    chapter_7,
    chapter_8,
    fixed_exploration,
    general_f,
    lai_robbins,
    linear,
    minimax,
    other_policies,
    slides,
    trivial,
    ucb1,
)
from bandit_explorer.theory.bounds.contract import Bound, Kind

__all__ = ["BOUNDS", "Bound", "BoundEvaluation", "Kind", "evaluate_bound", "evaluate_bounds"]

BOUNDS: tuple[Bound[Any], ...] = (
    *slides.BOUNDS,
    *chapter_8.BOUNDS,
    general_f.BOUND,
    *chapter_7.BOUNDS,
    ucb1.BOUND,
    *fixed_exploration.BOUNDS,
    *other_policies.BOUNDS,
    linear.BOUND,
    lai_robbins.BOUND,
    minimax.BOUND,
    trivial.BOUND,
)


@dataclass(frozen=True)
class BoundEvaluation:
    """A bound set against one policy of one scenario."""

    bound: Bound[Any]
    environment: Environment
    tuning: Policy  # This policy's δ, σ and f go into the formula.
    why_not: str  # This says why the bound does not apply. It is empty if it does.
    at_horizon: float

    @property
    def applies(self) -> bool:
        return not self.why_not

    @property
    def ceiling(self) -> float:
        """The most that any policy could lose by the horizon."""
        return self._ceiling_after(self.environment.horizon)

    @property
    def vacuous(self) -> bool:
        """Whether the bound says nothing at the horizon."""
        return self.is_vacuous(self.at_horizon, self.environment.horizon)

    def is_vacuous(self, value: float, rounds: int) -> bool:
        """Whether the bound's value after so many rounds is above what any policy could lose."""
        knows_gaps = self.environment.has_fixed_means or self.environment.has_context
        has_ceiling = self.bound.kind is not Kind.WORST_CASE and knows_gaps
        return has_ceiling and value > self._ceiling_after(rounds)

    def _ceiling_after(self, rounds: int) -> float:
        return float(_evaluate(trivial.BOUND, self.tuning, self.environment, np.array([rounds]))[0])

    def after(self, rounds: Ints) -> Floats:
        """The formula's value after each of some rounds, whether or not it holds there."""
        return _evaluate(self.bound, self.tuning, self.environment, rounds)

    def worked(self, rounds: int) -> WorkedFormula:
        """The formula with this scenario's numbers in it, after so many rounds (at least 1)."""
        environment = self.environment
        t = np.array([float(rounds)])
        quantities: dict[str, float | Floats] = {
            "t": t,
            "gap_sum": float(environment.gaps.sum()),
            "inverse_gap_sum": float((1 / environment.positive_gaps).sum()),
            "value": self.after(np.array([rounds])),
        }
        if isinstance(self.tuning, SigmaPolicy):
            quantities["sigma"] = self.tuning.sigma_in(environment)
        quantities.update(self.bound.quantities(self.tuning, environment, t))
        numbers = {name: _as_operand(np.asarray(each).item()) for name, each in quantities.items()}
        numbers["K"] = str(environment.arm_count)
        return WorkedFormula(self.bound.title, f"{self.bound.worked} = <value>", numbers)

    def along(self, rounds: Ints) -> Floats:
        """The bound's value after each round, with NaN in the rounds of which it says nothing."""
        values = self.after(rounds)
        if self.bound.horizon_only:
            return np.where(rounds < self.environment.horizon, np.nan, values)
        return values


def evaluate_bounds(scenario: Scenario, policy: Policy) -> tuple[BoundEvaluation, ...]:
    """The evaluation of every bound for a policy."""
    return tuple(evaluate_bound(bound, scenario, policy) for bound in BOUNDS)


def evaluate_bound(bound: Bound[Any], scenario: Scenario, policy: Policy) -> BoundEvaluation:
    """The evaluation of one bound for a policy.

    Another policy's bound can still be drawn on request. It takes the tuning of the scenario's
    first policy of the right kind, or else that kind's defaults.
    """
    environment = scenario.environment
    if isinstance(policy, bound.policy):
        tuning = policy
        why_not = _why_not(bound, policy, environment)
    else:
        owners = (other for other in scenario.policies if isinstance(other, bound.policy))
        tuning = next(owners, bound.policy())
        why_not = f"is for {bound.policy.title} only"
    value = float(_evaluate(bound, tuning, environment, np.array([scenario.horizon]))[0])
    return BoundEvaluation(bound, environment, tuning, why_not, value)


def _why_not(bound: Bound[Any], policy: Policy, environment: Environment) -> str:
    """Why a policy's own bound does not apply, or "" if it does. Varying means are named first."""
    if policy.per_context:
        return "is about one copy of a policy, not a copy for each context"
    if not environment.is_stationary:
        if reason := bound.if_means_change(environment):
            return reason
    elif environment.varies_by_run and bound.uses_gaps:
        return "depends on the gaps, and each run draws its own; it is about one run's arms"
    return bound.why_not(policy, environment)


def _as_operand(value: float) -> str:
    """A number to about three digits, without the commas that would read as a list in a formula."""
    return brief(value).replace(",", "")


def _evaluate(bound: Bound[Any], policy: Policy, environment: Environment, rounds: Ints) -> Floats:
    return bound.value(policy, environment, rounds.astype(np.float64))
