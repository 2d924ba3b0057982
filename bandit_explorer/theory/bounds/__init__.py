"""The bounds. A new one is a file beside these and an entry in `BOUNDS`."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.model.bandit.environment import Setting
from bandit_explorer.model.policies import Policy
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.theory.bounds import (
    chapter_7,
    chapter_8,
    general_f,
    lai_robbins,
    minimax,
    other_policies,
    slides,
    trivial,
    ucb1,
)
from bandit_explorer.theory.bounds.contract import Bound, Kind

__all__ = ["BOUNDS", "Bound", "Kind", "Verdict", "assess", "judge"]

BOUNDS: tuple[Bound[Any], ...] = (
    *slides.BOUNDS,
    *chapter_8.BOUNDS,
    general_f.BOUND,
    *chapter_7.BOUNDS,
    ucb1.BOUND,
    *other_policies.BOUNDS,
    lai_robbins.BOUND,
    minimax.BOUND,
    trivial.BOUND,
)


@dataclass(frozen=True)
class Verdict:
    """A bound set against one policy of one scenario."""

    bound: Bound[Any]
    setting: Setting
    tuning: Policy  # whose δ, σ and f go into the formula
    objection: str  # why it does not apply; empty if it does
    at_horizon: float

    @property
    def applies(self) -> bool:
        return not self.objection

    @property
    def ceiling(self) -> float:
        return self._ceiling_after(self.setting.horizon)

    @property
    def vacuous(self) -> bool:
        return self.is_vacuous(self.at_horizon, self.setting.horizon)

    def is_vacuous(self, value: float, rounds: int) -> bool:
        """Whether its value after so many rounds is above what any policy could lose."""
        return self.bound.kind is not Kind.WORST_CASE and value > self._ceiling_after(rounds)

    def _ceiling_after(self, rounds: int) -> float:
        return float(_evaluate(trivial.BOUND, self.tuning, self.setting, np.array([rounds]))[0])

    def after(self, rounds: Ints) -> Floats:
        return _evaluate(self.bound, self.tuning, self.setting, rounds)

    def along(self, rounds: Ints) -> Floats:
        """As `after`, but NaN in the rounds of which it says nothing."""
        silent = (rounds < self.setting.horizon) & self.bound.horizon_only
        return np.where(silent, np.nan, self.after(rounds))


def assess(scenario: Scenario, policy: Policy) -> tuple[Verdict, ...]:
    """Every bound's verdict on a policy."""
    return tuple(judge(bound, scenario, policy) for bound in BOUNDS)


def judge(bound: Bound[Any], scenario: Scenario, policy: Policy) -> Verdict:
    """One bound's verdict on a policy.

    Another policy's bound can still be drawn on request. It takes the tuning of the scenario's
    first policy of the right kind, or else that kind's defaults.
    """
    setting = scenario.setting
    if isinstance(policy, bound.policy):
        tuning, objection = policy, bound.objection(policy, setting)
    else:
        owners = (other for other in scenario.policies if isinstance(other, bound.policy))
        tuning, objection = next(owners, bound.policy()), f"is for {bound.policy.title} only"
    value = float(_evaluate(bound, tuning, setting, np.array([scenario.horizon]))[0])
    return Verdict(bound, setting, tuning, objection, value)


def _evaluate(bound: Bound[Any], policy: Policy, setting: Setting, rounds: Ints) -> Floats:
    return bound.value(policy, setting, rounds.astype(np.float64))
