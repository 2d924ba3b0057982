"""Sliding-window UCB (Garivier and Moulines): UCB on the last so many rounds alone."""

from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.limits import MAX_WINDOW
from bandit_explorer.base.parameters import Number
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics, one_per_row
from bandit_explorer.model.policy_base.explanation import Explanation, Memory, RoundExplainer
from bandit_explorer.model.policy_base.families.forgetting import ForgettingUcb
from bandit_explorer.model.policy_base.families.optimism import Formula, index_formula
from bandit_explorer.model.policy_base.families.sigma import SIGMA
from bandit_explorer.model.policy_base.problem import Problem, Size
from bandit_explorer.model.policy_base.state import InitialState

_WINDOW = Number(
    "Window", "How many of the latest rounds count.", 1, MAX_WINDOW, whole=True, usual=(10, 10_000)
)


@dataclass(frozen=True)
class SwUcb(ForgettingUcb):
    """The policy whose index is m + σ sqrt(2 ln min(t, window) / N), with m and N from the window.

    Its state has each arm's pulls and total from before the window, and the arm and the reward of
    each round in the window, in two ring buffers.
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

    def initial_state(self, problem: Problem) -> InitialState:
        slots = min(self.window, problem.horizon)
        return {
            "lagged_pulls": np.zeros(problem.arm_count),
            "lagged_totals": np.zeros(problem.arm_count),
            "window_arms": np.zeros(slots, np.intp),
            "window_rewards": np.zeros(slots),
        }

    def update(self, stats: ArmStatistics, arms: Ints, rewards: Floats) -> None:
        """Move the oldest round out of the window, and put the latest in its slot."""
        state = stats.state
        slots = state["window_arms"].shape[1]
        latest = stats.round - 2  # This is the round that was just played, counted from 0.
        slot = one_per_row(np.array(latest % slots, np.intp).ravel())
        leaving = one_per_row(state["window_arms"][slot])
        # Until the window is full, the slot holds no pull and a reward of 0.
        state["lagged_pulls"][leaving] += np.array(latest >= slots, np.float64).ravel()
        state["lagged_totals"][leaving] += state["window_rewards"][slot]
        state["window_arms"][slot] = arms
        state["window_rewards"][slot] = rewards

    def counted_pulls(self, stats: ArmStatistics) -> Floats:
        return np.asarray(stats.pulls - stats.state["lagged_pulls"])

    def recent_means(self, stats: ArmStatistics) -> Floats:
        totals = stats.totals - stats.state["lagged_totals"]
        return np.asarray(totals / np.maximum(self.counted_pulls(stats), 1))

    def optimism(self, rounds: Floats, problem: Problem) -> Floats:
        """The number under the root of the bonus, before it is divided by the pulls."""
        sigma = problem.known
        return np.asarray(2 * sigma**2 * np.log(np.minimum(rounds, self.window)))

    def formula(self, problem: Size) -> Formula:
        return index_formula(
            r"\sigma \sqrt{\frac{2 \ln \, \min(t, w)}{N}}",
            r"<sigma> \cdot \sqrt{\frac{2 \ln(<span>)}{<pulls>}}",
        )

    def numbers(self, explainer: RoundExplainer, arm: int) -> dict[str, str]:
        pulls = int(self.counted_pulls(explainer.stats)[0, arm])
        span = min(explainer.state.round, self.window)
        return explainer.numbers(arm, sigma=explainer.problem.known, span=span, pulls=pulls)

    def explain(self, explainer: RoundExplainer) -> Explanation:
        if np.isinf(explainer.state.indices).sum() != 1:
            return super().explain(explainer)
        said = f"{explainer.name()} has no pull left in the window, so its index is unbounded"
        return Explanation(said, said)

    def givens(self, explainer: RoundExplainer) -> str:
        return f"Estimates and N are of the last w = {self.window:,} rounds."
