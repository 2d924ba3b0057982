"""Linear Thompson sampling: draw one θ from the posterior, and pull the best arm for that θ."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.cursor import Phase
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policies.linear.linear_policy import (
    LinearPolicy,
    Told,
    regression_of,
    with_ties,
)
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.model.policy_base.explanation import (
    Explanation,
    IndexStyle,
    RoundExplainer,
    Row,
    WorkedFormula,
)
from bandit_explorer.model.policy_base.families.sigma import SIGMA, SigmaPolicy
from bandit_explorer.model.policy_base.linear_fit import LinearFit
from bandit_explorer.model.policy_base.posterior import NormalPosterior
from bandit_explorer.model.policy_base.tuning import all_warnings


@dataclass(frozen=True)
class LinThompson(LinearPolicy, SigmaPolicy):
    """The posterior of θ is Normal(θ̂, σ²V⁻¹), so an arm's mean has the sd σ times its width."""

    kind = "lin-thompson"
    title = "Linear Thompson"
    summary = "Draws one θ from its posterior, and pulls the arm that is best for that θ."
    index_style = IndexStyle.SAMPLE
    row_heading = "sample"
    is_randomised = True
    relative_cost = 12

    sigma: float | None = SIGMA.field(None)

    @property
    def main_setting(self) -> str:
        return "sigma"

    def known_parameters(self, environment: Environment) -> Hashable:
        return Told(self.regression_for(environment), self.sigma_in(environment))

    def scores(self, stats: ArmStatistics) -> Floats:
        return with_ties(regression_of(stats.problem).sample(stats, stats.problem.known.sigma))

    def posterior(self, stats: ArmStatistics) -> NormalPosterior:
        estimates, widths = self.predict(stats)
        return NormalPosterior(estimates, stats.problem.known.sigma * widths)

    def linear_fit(self, stats: ArmStatistics) -> LinearFit | None:
        return regression_of(stats.problem).fit(stats, stats.problem.known.sigma)

    def warning(self, environment: Environment) -> str:
        return all_warnings(super().warning(environment), SigmaPolicy.warning(self, environment))

    def explain(self, explainer: RoundExplainer) -> Explanation:
        samples = explainer.state.indices
        remark = ""
        favourite = explainer.outdone_by()
        if favourite is not None:
            highest = explainer.number(samples[explainer.chosen])
            remark = (
                f"{explainer.name()} has a worse estimate than {explainer.name(favourite)}, "
                f"but the drawn θ gives it the highest sample, {highest}"
            )
        return explainer.contest(samples, "sample", remark)

    def consequence(self, before: RoundExplainer, after: RoundExplainer) -> str:
        old = self.posterior(before.stats).sd[0]
        new = self.posterior(after.stats).sd[0]
        said = f"; its posterior's sd {after.change(old[after.chosen], new[after.chosen])}"
        other = self._other_arm_most_taught(before, after)
        if other is None:
            return said
        return f"{said}, and that of {after.name(other)} {after.change(old[other], new[other])}"

    def worked_formula(self, explainer: RoundExplainer, arm: int) -> WorkedFormula:
        symbols = regression_of(explainer.problem).symbols
        numbers = explainer.numbers(arm, sigma=explainer.problem.known.sigma)
        numbers["width"] = self._width_text(explainer, arm)
        posterior = (
            rf"\mathcal{{N}}({symbols.estimate}, \sigma^2 {symbols.squared_width})"
            r" = \mathcal{N}(<estimate>, {<sigma>}^2 \cdot {<width>}^2)"
        )
        if explainer.phase is Phase.UPDATE:  # The next draw belongs to the next round.
            return WorkedFormula("posterior of {arm}", posterior, numbers)
        draw = (
            r"\text{one draw } \tilde{\theta} \sim \mathcal{N}(\hat{\theta}, \sigma^2 V^{-1})"
            rf" \text{{ gives }} {symbols.sample} = <index>"
        )
        return WorkedFormula("sample of {arm}", f"{posterior}\n{draw}", numbers)

    def row(self, explainer: RoundExplainer) -> Row:
        if explainer.phase is Phase.UPDATE:
            return np.full(explainer.problem.arm_count, np.nan)
        return super().row(explainer)

    def givens(self, explainer: RoundExplainer) -> str:
        widths = explainer.in_order(self.predict(explainer.stats).widths[0])
        return (
            "An arm's posterior is normal, around its estimate and with an sd of σ times its "
            f"width. In round {explainer.state.round} the widths are {widths}."
        )

    def given_draws(self, explainer: RoundExplainer) -> str:
        samples = ", ".join(map(explainer.number, explainer.state.indices.tolist()))
        return f"The drawn θ gives the arms the samples {samples}."
