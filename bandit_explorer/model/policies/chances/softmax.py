"""Softmax, or Boltzmann exploration: chances in proportion to exp(estimate / temperature)."""

from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.errors import inside
from bandit_explorer.base.typed_numbers import fixed
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.model.policy_base.explanation import (
    RoundExplainer,
    Row,
    WorkedFormula,
    steady,
    subtrahend,
)
from bandit_explorer.model.policy_base.families.action_values import ActionValues
from bandit_explorer.model.policy_base.families.lottery import LotteryPolicy, softmax
from bandit_explorer.model.policy_base.problem import Problem
from bandit_explorer.model.policy_base.schedule import Schedule, check_formula, values_of

_TEMPERATURE = Schedule(
    "Temperature τ",
    "High is nearly uniform, and low nearly greedy. A number, or a formula such as 1/log(t + 1).",
    0,
    above_low=True,
    usual=(0.01, 2),
)
_COLDEST = 1e-200  # A colder temperature is no greedier, and would overflow.


@dataclass(frozen=True)
class Softmax(LotteryPolicy, ActionValues):
    kind = "softmax"
    title = "Softmax"
    summary = "Draws an arm by chances that grow with its estimate; a temperature evens them out."
    merit = "the highest estimate"

    temperature: float | str = _TEMPERATURE.field(0.1)

    def time_term(self, rounds: Floats, problem: Problem) -> Floats:
        """The temperature τ in each of the rounds."""
        return np.fmax(values_of(self.temperature, rounds, problem), _COLDEST)

    def indices(self, stats: ArmStatistics) -> Floats:
        """Each arm's chance of being pulled, which is what a lottery policy has for an index."""
        return softmax(self.estimates(stats), 1 / stats.time_term)

    def check(self, environment: Environment) -> None:
        if isinstance(self.temperature, str):
            first_round = self.initial_pulls(self.problem(environment)) + 1
            with inside("temperature"):
                check_formula(
                    self.temperature,
                    first_round,
                    environment.arm_count,
                    environment.horizon,
                    positive=True,
                )

    def worked_formula(self, explainer: RoundExplainer, arm: int) -> WorkedFormula:
        """An arm's chance worked out in LaTeX, where each <name> stands for one of `numbers`."""
        if self.is_initial_pull(explainer):
            return self.estimate_formula(explainer, arm)
        best = explainer.state.estimates.max()
        temperature = steady(explainer.time_term)  # It keeps trailing zeros, and so its width.
        numbers = explainer.numbers(arm) | {"tau": temperature}
        numbers["best"] = fixed(best, explainer.decimals + 1)
        best_placeholder = subtrahend("best", best)  # It is in brackets if it is negative.
        weight = (
            r"\exp((\hat{\mu} - \hat{\mu}^{*})/\tau)"
            rf" = \exp((<estimate> - {best_placeholder})/<tau>)"
        )
        return self.chance_formula(explainer, arm, weight, numbers)

    def row(self, explainer: RoundExplainer) -> Row:
        """The policy's row in the table of arms: each arm's chance, or NaN if a pull is forced."""
        if self.is_initial_pull(explainer):
            return np.full(explainer.problem.arm_count, np.nan)
        return super().row(explainer)

    def givens(self, explainer: RoundExplainer) -> str:
        """What an exercise tells a student, besides the pulls and the estimates."""
        return f"Chances are in proportion to exp(estimate / τ). {super().givens(explainer)}"

    def sharpness(self, explainer: RoundExplainer) -> float:
        """How far the logarithm of an arm's weight moves with its estimate.

        `margin` divides by this to say how much rounding an exercise's numbers can bear.
        """
        return 1 / explainer.time_term
