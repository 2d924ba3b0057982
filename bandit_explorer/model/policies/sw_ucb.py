"""Sliding-window UCB (Garivier and Moulines): UCB on the last so many rounds alone."""

from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.limits import MAX_WINDOW
from bandit_explorer.base.parameters import Number
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics, State, places_of
from bandit_explorer.model.policy_base.explanation import ExplainContext, Explanation, Memory
from bandit_explorer.model.policy_base.forgetting import ForgettingUcb
from bandit_explorer.model.policy_base.optimism import Formula, index_formula
from bandit_explorer.model.policy_base.problem import Problem, Size
from bandit_explorer.model.policy_base.sigma import SIGMA

_WINDOW = Number(
    "Window", "How many of the latest rounds count.", 1, MAX_WINDOW, whole=True, usual=(10, 10_000)
)


@dataclass(frozen=True)
class SwUcb(ForgettingUcb):
    """The policy whose index is m + σ sqrt(2 ln min(t, window) / N), with m and N from the window.

    Its state is each arm's pulls before the window, and their totals; then, as two rings, the arm
    and the reward of each round in the window.
    """

    kind = "sw-ucb"
    title = "Sliding-window UCB"
    summary = "UCB on the latest rounds alone, so that it notices when a mean changes."

    window: int = _WINDOW.field(200)
    sigma: float | None = SIGMA.field(None)

    @property
    def lag(self) -> int:
        return self.window

    @property
    def memory(self) -> Memory:
        return Memory(window=self.window)

    def init(self, problem: Problem, rows: int) -> State:
        width = 2 * problem.arm_count + 2 * min(self.window, problem.horizon)
        return np.zeros((rows, width), order="F")

    def update(self, stats: ArmStatistics, arms: Ints, rewards: Floats) -> State:
        state, count = stats.state, stats.problem.arm_count
        length, before = state.shape[1] // 2 - count, stats.pulls.sum(axis=1).astype(np.int64) - 1
        rows, slot = places_of(before % length + 2 * count)
        _, leaving = places_of(state[rows, slot].astype(np.int64))
        state[rows, leaving] += before >= length  # until the ring is full, its entries are 0
        state[rows, leaving + count] += state[rows, slot + length]
        state[rows, slot], state[rows, slot + length] = arms, rewards
        return state

    def counted_pulls(self, stats: ArmStatistics) -> Floats:
        return np.asarray(stats.pulls - stats.state[:, : stats.problem.arm_count])

    def recent_means(self, stats: ArmStatistics) -> Floats:
        count = stats.problem.arm_count
        totals = stats.totals - stats.state[:, count : 2 * count]
        return np.asarray(totals / np.maximum(self.counted_pulls(stats), 1))

    def optimism(self, rounds: Floats, problem: Problem) -> Floats:
        return np.asarray(2 * problem.known**2 * np.log(np.minimum(rounds, self.window)))

    def formula(self, problem: Size) -> Formula:
        return index_formula(
            r"\sigma \sqrt{\frac{2 \ln \, \min(t, w)}{N}}",
            r"<sigma> \cdot \sqrt{\frac{2 \ln(<span>)}{<pulls>}}",
        )

    def numbers(self, context: ExplainContext, arm: int) -> dict[str, str]:
        pulls = int(self.counted_pulls(context.stats)[0, arm])
        span = min(context.state.round, self.window)
        return context.numbers(arm, sigma=context.problem.known, span=span, pulls=pulls)

    def explain(self, context: ExplainContext) -> Explanation:
        if np.isinf(context.state.indices).sum() != 1:
            return super().explain(context)
        said = f"{context.name()} has no pull left in the window, so its index is unbounded"
        return Explanation(said, said)

    def givens(self, context: ExplainContext) -> str:
        return f"Estimates and N are of the last w = {self.window:,} rounds."
