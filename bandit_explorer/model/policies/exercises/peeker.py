"""A demonstration that an interval for a fixed sample size fails if the data decide the size."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policies.ucb.ucb_hoeffding import (
    UNION,
    UcbHoeffding,
    bonus_latex,
    log_term,
)
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.model.policy_base.engine_hints import Choices, Highest
from bandit_explorer.model.policy_base.explanation import (
    Explanation,
    RoundExplainer,
    Row,
    WorkedFormula,
)
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.policy_base.problem import Problem
from bandit_explorer.model.policy_base.tuning import (
    delta_parameter,
    range_warning,
    require_fixed_means,
)


@dataclass(frozen=True)
class Peeker(Policy):
    kind = "peeker"
    title = "Peeker"
    summary = "Pulls arm 1 until its interval misses its true mean, then arm 2. It is a cheat."
    row_heading = "± width"
    has_index = False

    delta: float = delta_parameter().field(0.05)
    union: str = UNION.field("none")

    def initial_pulls(self, problem: Problem) -> int:
        return 1

    def known_parameters(self, environment: Environment) -> Hashable:
        return environment.arms[0].mean

    def _width(self, stats: ArmStatistics) -> Floats:
        """The half-width of arm 1's interval. Its t is the round of that arm's last pull: its N."""
        pulls = stats.pulls[:, :1]
        return np.sqrt(log_term(self.delta, self.union, pulls, stats.problem) / 2 / pulls)

    def scores(self, stats: ArmStatistics) -> Floats:
        """Scores that pick arm 1 until its interval misses. Unpulled, it then misses for good."""
        return stats.one_hot(self._arms(stats))

    def choices(self, stats: ArmStatistics, highest: Highest) -> Choices:
        return self._arms(stats)[:, 0]

    def _arms(self, stats: ArmStatistics) -> Choices:
        """A column that has 1, the second arm, where the interval misses, and otherwise 0."""
        true_mean = stats.problem.known
        error = stats.totals[:, :1] / stats.pulls[:, :1] - true_mean
        misses = np.abs(error) > self._width(stats)
        return np.asarray(misses, np.uint8)

    def interval(self, stats: ArmStatistics) -> tuple[Floats, Floats]:
        is_first_arm = np.arange(stats.problem.arm_count) == 0
        width = np.where(is_first_arm, self._width(stats), np.nan)
        return stats.estimates - width, stats.estimates + width

    def check(self, environment: Environment) -> None:
        require_fixed_means(self.title, "the first arm's mean", environment)

    def warning(self, environment: Environment) -> str:
        """Only the first arm has an interval, so only its rewards count."""
        return range_warning(replace(environment, arms=environment.arms[:1]))

    def explain(self, explainer: RoundExplainer) -> Explanation:
        first = explainer.name(0)
        if explainer.chosen == 0:
            said = f"The interval of {first} still holds its true mean, so it goes on with {first}"
        else:
            said = (
                f"After {explainer.state.pulls[0]:,} pulls the interval of {first} misses its true "
                f"mean; to keep it so, it turns for good to {explainer.name()}"
            )
        return Explanation(said, said, ends_on_arm=True)

    def worked_formula(self, explainer: RoundExplainer, arm: int) -> WorkedFormula:
        state = explainer.state
        symbolic, worked = bonus_latex(self.union)
        if state.pulls[0] == 0:
            return WorkedFormula("interval of {arm}", rf"\hat{{\mu}} \pm {symbolic}", about=0)
        numbers = UcbHoeffding(self.delta).numbers(explainer, 0)
        numbers |= {"t": numbers["pulls"], "width": explainer.number(state.bonuses[0])}
        latex = rf"\hat{{\mu}} \pm {symbolic} = <estimate> \pm {worked} = <estimate> \pm <width>"
        return WorkedFormula("interval of {arm}", latex, numbers, about=0)

    def row(self, explainer: RoundExplainer) -> Row:
        return explainer.state.bonuses
