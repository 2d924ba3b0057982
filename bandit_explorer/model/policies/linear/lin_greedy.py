"""Linear ε-greedy: the highest fitted mean, but with chance ε a random arm."""

from dataclasses import dataclass, replace

from bandit_explorer.base.cursor import Phase
from bandit_explorer.base.typed_numbers import fixed
from bandit_explorer.model.policies.greedy.epsilon_greedy import EPSILON, EpsilonRule
from bandit_explorer.model.policies.linear.linear_policy import LinearPolicy, regression_of
from bandit_explorer.model.policy_base.explanation import RoundExplainer, WorkedFormula

_EPSILON = replace(
    EPSILON,
    help="The chance of exploring in a round: a number, or a formula such as 1/sqrt(t).",
    automatic="",
)
_MOST_TERMS = 3  # A longer product φ·θ̂ is not written out.


@dataclass(frozen=True)
class LinGreedy(LinearPolicy, EpsilonRule):
    kind = "lin-greedy"
    title = "Linear ε-greedy"
    summary = "With chance ε a random arm, else the highest mean of a linear fit."

    epsilon: float | str = _EPSILON.field(0.0)

    @property
    def main_setting(self) -> str:
        return "epsilon"

    def consequence(self, before: RoundExplainer, after: RoundExplainer) -> str:
        other = self._other_arm_most_taught(before, after)
        if other is None:
            return ""
        change = after.change(before.state.estimates[other], after.state.estimates[other])
        return f", and that of {after.name(other)} {change}"

    def worked_formula(self, explainer: RoundExplainer, arm: int) -> WorkedFormula:
        if self.epsilon != 0 and explainer.phase is not Phase.UPDATE:
            return self.odds_formula(explainer, arm)
        regression = regression_of(explainer.problem)
        numbers = explainer.numbers(arm)
        sides = [regression.symbols.estimate]
        factors = regression.factors(explainer.stats, arm)
        if 0 < len(factors) <= _MOST_TERMS:
            terms = []
            for place, (coordinate, weight) in enumerate(factors):
                numbers[f"x{place}"] = fixed(coordinate, explainer.decimals + 1)
                numbers[f"w{place}"] = fixed(weight, explainer.decimals + 1)
                terms.append(rf"(<x{place}>) (<w{place}>)")
            sides.append(" + ".join(terms))
        return WorkedFormula("estimate of {arm}", " = ".join([*sides, "<index>"]), numbers)
