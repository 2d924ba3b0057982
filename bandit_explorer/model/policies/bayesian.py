"""Thompson sampling and Bayes-UCB, which keep the same posterior."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.cursor import Phase
from bandit_explorer.model.bandit.arms import Bernoulli
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.model.policy_base.explanation import (
    ExplainContext,
    Explanation,
    IndexStyle,
    Row,
    WorkedFormula,
)
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.policy_base.posterior import BetaPosterior, NormalPosterior, Posterior
from bandit_explorer.model.policy_base.problem import Problem
from bandit_explorer.model.policy_base.tuning import SIGMA, sigma_warning


@dataclass(frozen=True)
class _Bayesian(Policy):
    """A policy that keeps a posterior for each arm's mean.

    That is Beta(1 + wins, 1 + losses) if every arm is Bernoulli; else Normal(estimate, σ²/N).
    """

    sigma: float = SIGMA.field(1.0)

    def initial_pulls(self, problem: Problem) -> int:
        return 0 if problem.known else problem.arm_count

    def known_parameters(self, environment: Environment) -> Hashable:
        """Whether the rewards are wins and losses."""
        return environment.all_are(Bernoulli)

    def idle_fields(self, environment: Environment) -> tuple[str, ...]:
        return ("sigma",) * environment.all_are(Bernoulli)

    def posterior(self, stats: ArmStatistics) -> Posterior:
        if stats.problem.known:
            return BetaPosterior(1 + stats.totals, 1 + stats.pulls - stats.totals)
        return NormalPosterior(stats.estimates, self.sigma / stats.roots)

    def warning(self, environment: Environment) -> str:
        return "" if environment.all_are(Bernoulli) else sigma_warning(self.sigma, environment)

    def is_consistent(self, environment: Environment) -> bool:
        return not self.warning(environment)

    def consequence(self, before: ExplainContext, after: ExplainContext) -> str:
        if after.problem.known:
            return "; its posterior is now Beta({a}, {b})".format(**self._belief(after)[2])
        sd = self.sigma / np.sqrt(after.state.pulls[after.chosen])
        return f"; its posterior now has an sd of {after.number(sd)}"

    def _contest(self, context: ExplainContext, noun: str, how: str) -> Explanation:
        values, remark = context.state.indices, ""
        if (favourite := context.outdone_by()) is not None:
            remark = (
                f"{context.name()} has a worse estimate than {context.name(favourite)}, "
                f"but its posterior {how} {context.number(values[context.chosen])}"
            )
        return context.contest(values, f"posterior {noun}", remark)

    def _belief(
        self, context: ExplainContext, arm: int | None = None
    ) -> tuple[str, str, dict[str, str]]:
        """An arm's posterior in LaTeX, in symbols and in numbers, and those numbers."""
        arm = context.chosen if arm is None else arm
        if not context.problem.known:
            return (
                r"\mathcal{N}(\hat{\mu}, \sigma^2/N)",
                r"\mathcal{N}(<estimate>, {<sigma>}^2/<pulls>)",
                context.numbers(arm, sigma=self.sigma),
            )
        a, b = (int(counts[0, arm]) for counts in self.posterior(context.stats))
        return (
            r"\mathrm{Beta}(1 + \text{wins}, 1 + \text{losses})",
            r"\mathrm{Beta}(<a>, <b>)",
            context.numbers(arm, a=a, b=b),
        )

    def _worked(self, context: ExplainContext, arm: int, caption: str, latex: str) -> WorkedFormula:
        """A worked formula from `latex`, where SYMBOLIC and WORKED stand for the posterior."""
        symbolic, worked, numbers = self._belief(context, arm)
        if context.state.pulls[arm] == 0 and self.initial_pulls(context.problem):
            return WorkedFormula("posterior of {arm}", rf"{symbolic} \quad \text{{needs }} N \ge 1")
        latex = latex.replace("SYMBOLIC", symbolic).replace("WORKED", worked)
        return WorkedFormula(caption, latex, numbers)


@dataclass(frozen=True)
class Thompson(_Bayesian):
    kind = "thompson"
    title = "Thompson sampling"
    summary = "Draws a mean for each arm from its posterior, and pulls the highest draw."
    index_style = IndexStyle.SAMPLE
    row_heading = "sample"
    is_randomised = True
    relative_cost = 15

    def scores(self, stats: ArmStatistics) -> Floats:
        return self.posterior(stats).sample(stats.draws)

    def explain(self, context: ExplainContext) -> Explanation:
        return self._contest(context, "sample", "gave the highest sample,")

    def worked_formula(self, context: ExplainContext, arm: int) -> WorkedFormula:
        if context.phase is Phase.UPDATE:  # the next sample belongs to the next round
            return self._worked(context, arm, "posterior of {arm}", "SYMBOLIC = WORKED")
        latex = "SYMBOLIC = WORKED\n" r"\text{a draw from it: } \theta = <index>"
        return self._worked(context, arm, "sample of {arm}", latex)

    def row(self, context: ExplainContext) -> Row:
        samples = context.state.indices
        return np.where(np.isfinite(samples) & (context.phase < Phase.UPDATE), samples, np.nan)


@dataclass(frozen=True)
class BayesUcb(_Bayesian, looks_ahead=True):
    kind = "bayes-ucb"
    title = "Bayes-UCB"
    summary = "The index is the posterior's quantile at 1 − 1/t."
    index_style = IndexStyle.QUANTILE
    row_heading = "quantile"
    relative_cost = 30

    def time_term(self, rounds: Floats, problem: Problem) -> Floats:
        return 1 - 1 / rounds

    def scores(self, stats: ArmStatistics) -> Floats:
        return self.posterior(stats).quantile(stats.time_term)

    def exceeds(self, stats: ArmStatistics, ceiling: float) -> NDArray[np.bool_]:
        if isinstance(posterior := self.posterior(stats), BetaPosterior):
            return posterior.above(ceiling) > (1 - stats.time_term) * (1 + 1e-6)
        return super().exceeds(stats, ceiling)

    def explain(self, context: ExplainContext) -> Explanation:
        return self._contest(context, "quantile", "reaches highest, to")

    def worked_formula(self, context: ExplainContext, arm: int) -> WorkedFormula:
        latex = r"Q(1 - 1/t, \text{posterior}) = Q(1 - 1/<t>, WORKED) = <index>"
        if context.state.indices[arm] == -np.inf:  # a Gaussian's, in round 1
            latex = latex.replace("<index>", r"-\infty")
        return self._worked(context, arm, "quantile of {arm}", latex)

    def row(self, context: ExplainContext) -> Row:
        return context.state.indices
