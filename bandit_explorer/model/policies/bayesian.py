"""Thompson sampling and Bayes-UCB, which keep the same posterior."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.cursor import Phase
from bandit_explorer.model.bandit.arms import Bernoulli
from bandit_explorer.model.bandit.environment import Setting
from bandit_explorer.model.policy_base.arm_statistics import Evidence
from bandit_explorer.model.policy_base.explanation import Account, Moment, Portrayal, Row, Working
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.policy_base.posterior import BetaPosterior, NormalPosterior, Posterior
from bandit_explorer.model.policy_base.tuning import SIGMA, sigma_warning


@dataclass(frozen=True)
class _Bayesian(Policy):
    """Beta(1 + wins, 1 + losses) if every arm is Bernoulli; else Normal(estimate, σ²/N)."""

    sigma: float = SIGMA.field(1.0)

    def opening(self, setting: Setting) -> int:
        return 0 if setting.all_are(Bernoulli) else setting.arm_count

    def knows(self, setting: Setting) -> Hashable:
        return setting.all_are(Bernoulli)

    def idle_fields(self, setting: Setting) -> tuple[str, ...]:
        return ("sigma",) * setting.all_are(Bernoulli)

    def posterior(self, evidence: Evidence) -> Posterior:
        if evidence.setting.all_are(Bernoulli):
            return BetaPosterior(1 + evidence.totals, 1 + evidence.pulls - evidence.totals)
        return NormalPosterior(evidence.estimates, self.sigma / evidence.roots)

    def warning(self, setting: Setting) -> str:
        return "" if setting.all_are(Bernoulli) else sigma_warning(self.sigma, setting)

    def is_consistent(self, setting: Setting) -> bool:
        return not self.warning(setting)

    def consequence(self, before: Moment, after: Moment) -> str:
        if after.setting.all_are(Bernoulli):
            return "; its posterior is now Beta({a}, {b})".format(**self._belief(after)[2])
        sd = self.sigma / np.sqrt(after.state.pulls[after.chosen])
        return f"; its posterior now has an sd of {after.number(sd)}"

    def _contest(self, moment: Moment, noun: str, how: str) -> Account:
        values, remark = moment.state.indices, ""
        if (favourite := moment.outdone_by()) is not None:
            remark = (
                f"{moment.name()} has a worse estimate than {moment.name(favourite)}, "
                f"but its posterior {how} {moment.number(values[moment.chosen])}"
            )
        return moment.contest(values, f"posterior {noun}", remark)

    def _belief(self, moment: Moment, arm: int | None = None) -> tuple[str, str, dict[str, str]]:
        """An arm's posterior in LaTeX, in symbols and in numbers, and those numbers."""
        arm = moment.chosen if arm is None else arm
        if not moment.setting.all_are(Bernoulli):
            return (
                r"\mathcal{N}(\hat{\mu}, \sigma^2/N)",
                r"\mathcal{N}(<estimate>, {<sigma>}^2/<pulls>)",
                moment.numbers(arm, sigma=self.sigma),
            )
        a, b = (int(counts[0, arm]) for counts in self.posterior(moment.evidence))
        return (
            r"\mathrm{Beta}(1 + \text{wins}, 1 + \text{losses})",
            r"\mathrm{Beta}(<a>, <b>)",
            moment.numbers(arm, a=a, b=b),
        )

    def _working(self, moment: Moment, arm: int, caption: str, latex: str) -> Working:
        """`latex` has the posterior's two forms as SYMBOLIC and WORKED."""
        symbolic, worked, numbers = self._belief(moment, arm)
        if moment.state.pulls[arm] == 0 and self.opening(moment.setting):
            return Working("posterior of {arm}", rf"{symbolic} \quad \text{{needs }} N \ge 1")
        latex = latex.replace("SYMBOLIC", symbolic).replace("WORKED", worked)
        return Working(caption, latex, numbers)


@dataclass(frozen=True)
class Thompson(_Bayesian):
    kind = "thompson"
    title = "Thompson sampling"
    summary = "Draws a mean for each arm from its posterior, and pulls the highest draw."
    portrayal = Portrayal.SAMPLE
    row_heading = "sample"
    is_randomised = True
    effort = 15

    def scores(self, evidence: Evidence) -> Floats:
        return self.posterior(evidence).sample(evidence.draws)

    def account(self, moment: Moment) -> Account:
        return self._contest(moment, "sample", "gave the highest sample,")

    def working(self, moment: Moment, arm: int) -> Working:
        if moment.phase is Phase.UPDATE:  # the next sample belongs to the next round
            return self._working(moment, arm, "posterior of {arm}", "SYMBOLIC = WORKED")
        latex = "SYMBOLIC = WORKED\n" r"\text{a draw from it: } \theta = <index>"
        return self._working(moment, arm, "sample of {arm}", latex)

    def row(self, moment: Moment) -> Row:
        samples = moment.state.indices
        return np.where(np.isfinite(samples) & (moment.phase < Phase.UPDATE), samples, np.nan)


@dataclass(frozen=True)
class BayesUcb(_Bayesian):
    kind = "bayes-ucb"
    title = "Bayes-UCB"
    summary = "The index is the posterior's quantile at 1 − 1/t."
    portrayal = Portrayal.QUANTILE
    row_heading = "quantile"
    looks_ahead = True
    effort = 30

    def level(self, rounds: Floats, setting: Setting) -> Floats:
        return 1 - 1 / rounds

    def scores(self, evidence: Evidence) -> Floats:
        return self.posterior(evidence).quantile(evidence.level)

    def exceeds(self, evidence: Evidence, ceiling: float) -> NDArray[np.bool_]:
        if isinstance(posterior := self.posterior(evidence), BetaPosterior):
            return posterior.above(ceiling) > (1 - evidence.level) * (1 + 1e-6)
        return super().exceeds(evidence, ceiling)

    def account(self, moment: Moment) -> Account:
        return self._contest(moment, "quantile", "reaches highest, to")

    def working(self, moment: Moment, arm: int) -> Working:
        latex = r"Q(1 - 1/t, \text{posterior}) = Q(1 - 1/<t>, WORKED) = <index>"
        if moment.state.indices[arm] == -np.inf:  # a Gaussian's, in round 1
            latex = latex.replace("<index>", r"-\infty")
        return self._working(moment, arm, "quantile of {arm}", latex)

    def row(self, moment: Moment) -> Row:
        return moment.state.indices
