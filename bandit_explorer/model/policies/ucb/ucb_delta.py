"""UCB at a fixed confidence, chapter 8's "Algorithm 2": estimate + σ sqrt(2 ln(1/δ) / N)."""

import math
from dataclasses import dataclass, replace

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.explanation import RoundExplainer
from bandit_explorer.model.policy_base.families.optimism import Formula, Ucb, index_formula
from bandit_explorer.model.policy_base.families.sigma import SIGMA, SigmaUcb
from bandit_explorer.model.policy_base.problem import Problem, Size
from bandit_explorer.model.policy_base.tuning import delta_parameter


@dataclass(frozen=True)
class UcbDelta(SigmaUcb, looks_ahead=True):
    kind = "ucb-delta"
    title = "UCB(δ)"
    summary = "Intervals at one fixed confidence; δ = 1/T² unless it is given."

    delta: float | None = delta_parameter(automatic="1/T²").field(None)
    sigma: float | None = SIGMA.field(None)

    def delta_in(self, problem: Size) -> float:
        """The δ in force."""
        return 1 / problem.horizon**2 if self.delta is None else self.delta

    def is_tuned(self, problem: Size) -> bool:
        """Whether δ = 1/T², by default or typed out."""
        return math.isclose(self.delta_in(problem), UcbDelta().delta_in(problem))

    def is_consistent(self, environment: Environment) -> bool:
        """Whether its regret is known to grow slower than any power of T on such arms."""
        if not self.is_tuned(environment):
            return False
        # A typed δ would not follow the enormous horizon at which consistency is judged.
        return Ucb.is_consistent(replace(self, delta=None), environment)

    def optimism(self, rounds: Floats, problem: Problem) -> Floats:
        """The number under the root of the bonus, before it is divided by the pulls."""
        sigma = problem.known
        return np.full_like(rounds, 2 * sigma**2 * abs(math.log(self.delta_in(problem))))

    def formula(self, problem: Size) -> Formula:
        inverse = "{<T>}^2" if self.delta is None else "1/<delta>"
        return index_formula(
            r"\sigma \sqrt{\frac{2 \ln(1/\delta)}{N}}",
            rf"<sigma> \cdot \sqrt{{\frac{{2 \ln({inverse})}}{{<pulls>}}}}",
        )

    def numbers(self, explainer: RoundExplainer, arm: int) -> dict[str, str]:
        return explainer.numbers(
            arm, sigma=explainer.problem.known, delta=self.delta_in(explainer.problem)
        )

    def as_formula(self, environment: Environment) -> tuple[str, dict[str, float]]:
        """The index as one would type it into a formula policy, with its constants."""
        constants = {"sigma": self.sigma_in(environment)}
        if self.delta is None:
            return "mean + sigma*sqrt(2*log(T^2)/N)", constants
        return "mean + sigma*sqrt(2*log(1/delta)/N)", constants | {"delta": self.delta}
