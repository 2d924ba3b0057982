"""Honda and Takemura's IMED, which weighs the evidence that an arm is not the best."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.typed_numbers import fixed
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.model.policy_base.divergence import Divergence
from bandit_explorer.model.policy_base.explanation import (
    Explanation,
    RoundExplainer,
    Row,
    WorkedFormula,
    lead_of,
    needs_a_pull,
)
from bandit_explorer.model.policy_base.policy import Policy

_SYMBOLIC = r"N \, \mathrm{kl}(\hat{\mu}, \hat{\mu}^{*}) + \ln N"
_WORKED = r"<pulls> \, \mathrm{kl}(<estimate>, <best>) + \ln <pulls> = <index>"


@dataclass(frozen=True)
class MinimumDivergence(Policy):
    """The index that IMED and DMED share. `problem.known` is the divergence's σ."""

    row_heading = "index"
    relative_cost = 4

    def indices(self, stats: ArmStatistics) -> Floats:
        """Each arm's N kl(estimate, best estimate) + ln N. The lower, the more worth a pull."""
        estimates = stats.estimates
        best = np.fmax.reduce(estimates, axis=1, keepdims=True)
        divergences = Divergence(stats.problem.known).between(estimates, best)
        return np.asarray(stats.pulls * divergences + np.log(stats.pulls))

    def known_parameters(self, environment: Environment) -> Hashable:
        return Divergence.of(environment).sigma

    def warning(self, environment: Environment) -> str:
        return Divergence.of(environment).warning

    def is_consistent(self, environment: Environment) -> bool:
        """Whether its regret is known to grow slower than any power of T on such arms."""
        return True

    def consequence(self, before: RoundExplainer, after: RoundExplainer) -> str:
        return f"; its index is now {fixed(after.state.indices[after.chosen], 2)}"

    def worked_formula(self, explainer: RoundExplainer, arm: int) -> WorkedFormula:
        state = explainer.state
        if state.pulls[arm] == 0:
            return needs_a_pull("index of {arm}", _SYMBOLIC)
        numbers = explainer.numbers(arm) | {
            "best": fixed(np.nanmax(state.estimates), explainer.decimals + 1),
            "index": fixed(state.indices[arm], 2),
        }
        worked = _WORKED if state.indices[arm] < np.inf else _WORKED.replace("<index>", r"\infty")
        return WorkedFormula("index of {arm}", f"{_SYMBOLIC}\n= {worked}", numbers)

    def givens(self, explainer: RoundExplainer) -> str:
        divergence = Divergence(explainer.problem.known).in_words
        return f"An arm's index is N kl(estimate, best estimate) + ln N. {divergence}"

    def margin(self, explainer: RoundExplainer) -> float:
        """An error in an estimate counts N times over in the index."""
        return lead_of(-explainer.state.indices) / float(explainer.state.pulls.max())

    def row(self, explainer: RoundExplainer) -> Row:
        state = explainer.state
        return [fixed(index, 2) for index in np.where(state.pulls > 0, state.indices, np.nan)]


@dataclass(frozen=True)
class Imed(MinimumDivergence):
    kind = "imed"
    title = "IMED"
    summary = "Pulls the arm with the least evidence against it, counting its pulls against it too."

    def scores(self, stats: ArmStatistics) -> Floats:
        return -self.indices(stats)

    def givens(self, explainer: RoundExplainer) -> str:
        return f"{super().givens(explainer)} The lowest index is pulled."

    def explain(self, explainer: RoundExplainer) -> Explanation:
        indices = explainer.state.indices
        remark = ""
        explainer = explainer.with_decimals(2)
        favourite = explainer.outdone_by()
        if favourite is not None:
            remark = (
                f"{explainer.name()} trails {explainer.name(favourite)}, but on so little evidence "
                f"that it has the lowest index, {explainer.number(indices[explainer.chosen])}"
            )
        return explainer.contest(indices, "index", remark, lowest=True)
