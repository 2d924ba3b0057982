"""The gradient bandit of Sutton and Barto's section 2.8: preferences, and their softmax."""

from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.cursor import Phase
from bandit_explorer.base.parameters import Flag, Number
from bandit_explorer.base.typed_numbers import as_typed, brief, fixed
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics, one_per_row
from bandit_explorer.model.policy_base.explanation import RoundExplainer, WorkedFormula, subtrahend
from bandit_explorer.model.policy_base.families.action_values import UNFORCED
from bandit_explorer.model.policy_base.families.lottery import LotteryPolicy, softmax
from bandit_explorer.model.policy_base.problem import Problem
from bandit_explorer.model.policy_base.state import InitialState

_STEP = Number(
    "Step α", "How far a reward moves the preferences.", 0, above_low=True, usual=(0.01, 5)
)


@dataclass(frozen=True)
class _Baseline(Flag):
    def describe(self, value: bool) -> str:
        return "with baseline" if value else "no baseline"


@dataclass(frozen=True)
class Gradient(LotteryPolicy):
    kind = "gradient"
    title = "Gradient bandit"
    summary = "Draws an arm by preferences H, which a reward above the baseline raises."
    merit = "the highest preference H"
    uses_estimates = False

    step: float = _STEP.field(0.1)
    baseline: bool = _Baseline(
        "Baseline", "Judge a reward against the mean of all so far, and not against 0."
    ).field(True)

    def initial_pulls(self, problem: Problem) -> int:
        return 0

    def convention(self, problem: Problem) -> str:
        return UNFORCED

    def initial_state(self, problem: Problem) -> InitialState:
        count = problem.arm_count
        return {
            "preferences": np.zeros(count),
            "chances": np.full(count, 1 / count),
            "baseline": 0.0,
        }

    def preferences(self, stats: ArmStatistics) -> Floats:
        return stats.state["preferences"]

    def indices(self, stats: ArmStatistics) -> Floats:
        return stats.state["chances"]

    def update(self, stats: ArmStatistics, arms: Ints, rewards: Floats) -> None:
        """H_k += α (r − b)(1[k = a] − p_k), where b counts this reward too."""
        preferences = stats.state["preferences"]
        chances = stats.state["chances"]
        baseline = stats.state["baseline"]
        if self.baseline:
            rounds_played = stats.round.ravel() - 1
            baseline += (rewards - baseline) / rounds_played
        push = self.step * (rewards - baseline)
        descent = chances  # To save an array, α (r − b)(p_k − 1[k = a]) overwrites the old chances.
        descent[one_per_row(arms)] -= 1
        descent *= push[:, None]
        preferences -= descent
        chances[:] = softmax(preferences)

    def consequence(self, before: RoundExplainer, after: RoundExplainer) -> str:
        reward = after.state.reward
        baseline = after.stats.state["baseline"][0]
        against = f"the baseline, {after.number(baseline)}" if self.baseline else "0"
        if reward == baseline:
            return f", which equals {against}, so no preference moves"
        if reward > baseline:
            return f", which is above {against}, so its preference rises"
        return f", which is below {against}, so its preference falls"

    def worked_formula(self, explainer: RoundExplainer, arm: int) -> WorkedFormula:
        if explainer.phase is Phase.UPDATE:
            return self._step_formula(explainer, arm)
        preferences = self.preferences(explainer.stats)[0]
        numbers = {"own": fixed(preferences[arm], 3), "most": fixed(preferences.max(), 3)}
        weight = r"\exp(H_k - H_{\text{max}}) = \exp(<own> - <most>)"
        return self.chance_formula(explainer, arm, weight, numbers)

    def _step_formula(self, explainer: RoundExplainer, arm: int) -> WorkedFormula:
        """The working of the update that an arm's preference has just had."""
        baseline = explainer.stats.state["baseline"][0]
        indicator = int(arm == explainer.chosen)
        numbers = {
            "old": fixed(self.preferences(explainer.before)[0, arm], 3),
            "index": fixed(self.preferences(explainer.stats)[0, arm], 3),
            "alpha": as_typed(self.step),
            "reward": explainer.number(explainer.state.reward),
            "b": explainer.number(baseline),
            "chance": fixed(self.indices(explainer.before)[0, arm], 3),
        }
        taken = subtrahend("b", baseline)
        latex = (
            rf"H_k \leftarrow H_k + \alpha (r - b)({indicator} - p_k)"
            "\n"
            rf"= <old> + <alpha> \, (<reward> - {taken})({indicator} - <chance>) = <index>"
        )
        return WorkedFormula("preference of {arm}", latex, numbers)

    def tags(self, explainer: RoundExplainer) -> dict[int, str]:
        preferences = enumerate(self.preferences(explainer.stats)[0].tolist())
        return {
            arm: f"H = {brief(round(preference, 2))}"
            for arm, preference in preferences
            if explainer.state.pulls[arm]
        }

    def givens(self, explainer: RoundExplainer) -> str:
        preferences = explainer.in_order(self.preferences(explainer.stats)[0])
        return (
            f"Chances are in proportion to exp(H). In round {explainer.state.round} "
            f"the preferences H are {preferences}."
        )
