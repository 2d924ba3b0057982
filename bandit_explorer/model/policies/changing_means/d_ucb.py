"""Discounted UCB (Garivier and Moulines): UCB in which a reward counts for less as it ages."""

import math
from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.parameters import Number
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics, one_per_row
from bandit_explorer.model.policy_base.explanation import Memory, RoundExplainer, steady
from bandit_explorer.model.policy_base.families.forgetting import ForgettingUcb
from bandit_explorer.model.policy_base.families.optimism import Formula, index_formula
from bandit_explorer.model.policy_base.families.sigma import SIGMA
from bandit_explorer.model.policy_base.problem import Problem, Size
from bandit_explorer.model.policy_base.state import InitialState

_DISCOUNT = Number(
    "Discount γ",
    "After each round, every earlier reward counts this many times as much as it did.",
    0,
    1,
    above_low=True,
    step=0.001,
)


@dataclass(frozen=True)
class DUcb(ForgettingUcb):
    """The policy whose index is m + 2σ sqrt(2 ln n / N), with all three discounted; n sums the N.

    Its state has each arm's N as `counts`, and its m as `means`, which a discount leaves alone.
    """

    kind = "d-ucb"
    title = "Discounted UCB"
    summary = "UCB in which old rewards fade, so that it notices when a mean changes."

    discount: float = _DISCOUNT.field(0.99)
    sigma: float | None = SIGMA.field(None)

    @property
    def memory(self) -> Memory:
        return Memory(discount=self.discount)

    def initial_state(self, problem: Problem) -> InitialState:
        return {"counts": np.zeros(problem.arm_count), "means": np.zeros(problem.arm_count)}

    def update(self, stats: ArmStatistics, arms: Ints, rewards: Floats) -> None:
        counts = stats.state["counts"]
        means = stats.state["means"]
        pulled = one_per_row(arms)
        counts *= self.discount
        count = counts[pulled] + 1
        counts[pulled] = count
        means[pulled] += (rewards - means[pulled]) / count

    def counted_pulls(self, stats: ArmStatistics) -> Floats:
        return stats.state["counts"]

    def recent_means(self, stats: ArmStatistics) -> Floats:
        if self.discount == 1:  # Arms can then tie, which running means would leave to rounding.
            return stats.estimates_from(0)
        return stats.state["means"]

    def _all_counts(self, rounds: Floats) -> Floats:
        """n in some rounds: 1 + γ + γ² + ..., with a term for each earlier one."""
        if self.discount == 1:
            return np.maximum(rounds - 1, 1)
        geometric_sum = np.expm1((rounds - 1) * math.log(self.discount)) / (self.discount - 1)
        return np.asarray(np.maximum(geometric_sum, 1))

    def optimism(self, rounds: Floats, problem: Problem) -> Floats:
        """The number under the root of the bonus, before it is divided by the pulls."""
        sigma = problem.known
        return np.asarray(8 * sigma**2 * np.log(self._all_counts(rounds)))

    def formula(self, problem: Size) -> Formula:
        return index_formula(
            r"2\sigma \sqrt{\frac{2 \ln(\Sigma N)}{N}}",
            r"2 \cdot <sigma> \cdot \sqrt{\frac{2 \ln(<all>)}{<pulls>}}",
        )

    def numbers(self, explainer: RoundExplainer, arm: int) -> dict[str, str]:
        own_count = self.counted_pulls(explainer.stats)[0, arm]
        all_counts = self._all_counts(np.array([float(explainer.state.round)]))[0]
        return explainer.numbers(arm, sigma=explainer.problem.known) | {
            "pulls": steady(own_count),
            "all": steady(all_counts),
        }

    def givens(self, explainer: RoundExplainer) -> str:
        return f"Estimates and N are discounted by {self.discount:g} a round."
