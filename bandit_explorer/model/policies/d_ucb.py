"""Discounted UCB (Garivier and Moulines): UCB in which a reward counts for less as it ages."""

import math
from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.parameters import Number
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics, State, places_of
from bandit_explorer.model.policy_base.explanation import ExplainContext, Memory, steady
from bandit_explorer.model.policy_base.forgetting import ForgettingUcb
from bandit_explorer.model.policy_base.optimism import Formula, index_formula
from bandit_explorer.model.policy_base.problem import Problem, Size
from bandit_explorer.model.policy_base.sigma import SIGMA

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

    Its state is each arm's N, and then its m, which a discount leaves as it is.
    """

    kind = "d-ucb"
    title = "Discounted UCB"
    summary = "UCB in which old rewards fade, so that it notices when a mean changes."

    discount: float = _DISCOUNT.field(0.99)
    sigma: float | None = SIGMA.field(None)

    @property
    def memory(self) -> Memory:
        return Memory(discount=self.discount)

    def init(self, problem: Problem, rows: int) -> State:
        return np.zeros((rows, 2 * problem.arm_count), order="F")

    def update(self, stats: ArmStatistics, arms: Ints, rewards: Floats) -> State:
        counts, pulled = self.counted_pulls(stats), places_of(arms)
        means = stats.state[:, stats.problem.arm_count :]
        counts *= self.discount
        counts[pulled] = count = counts[pulled] + 1
        means[pulled] += (rewards - means[pulled]) / count
        return stats.state

    def counted_pulls(self, stats: ArmStatistics) -> Floats:
        return stats.state[:, : stats.problem.arm_count]

    def recent_means(self, stats: ArmStatistics) -> Floats:
        if self.discount == 1:  # arms can then tie, which running means would leave to rounding
            return stats.estimates_from(0)
        return stats.state[:, stats.problem.arm_count :]

    def _all_counts(self, rounds: Floats) -> Floats:
        """n in some rounds: 1 + γ + γ² + ..., with a term for each earlier one."""
        if self.discount == 1:
            return np.maximum(rounds - 1, 1)
        return np.maximum(np.expm1((rounds - 1) * math.log(self.discount)) / (self.discount - 1), 1)

    def optimism(self, rounds: Floats, problem: Problem) -> Floats:
        return np.asarray(8 * problem.known**2 * np.log(self._all_counts(rounds)))

    def formula(self, problem: Size) -> Formula:
        return index_formula(
            r"2\sigma \sqrt{\frac{2 \ln(\Sigma N)}{N}}",
            r"2 \cdot <sigma> \cdot \sqrt{\frac{2 \ln(<all>)}{<pulls>}}",
        )

    def numbers(self, context: ExplainContext, arm: int) -> dict[str, str]:
        counts = self.counted_pulls(context.stats)[0, arm]
        every = self._all_counts(np.array([float(context.state.round)]))[0]
        return context.numbers(arm, sigma=context.problem.known) | {
            "pulls": steady(counts),
            "all": steady(every),
        }

    def givens(self, context: ExplainContext) -> str:
        return f"Estimates and N are discounted by {self.discount:g} a round."
