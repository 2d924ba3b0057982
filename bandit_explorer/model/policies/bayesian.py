"""Thompson sampling and Bayes-UCB, which keep the same posterior."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.cursor import Phase
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.parameters import Number, Numbers
from bandit_explorer.base.typed_numbers import as_typed
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics, one_per_row
from bandit_explorer.model.policy_base.explanation import (
    Explanation,
    IndexStyle,
    RoundExplainer,
    Row,
    WorkedFormula,
    needs_a_pull,
)
from bandit_explorer.model.policy_base.families.action_values import UNFORCED
from bandit_explorer.model.policy_base.families.sigma import SIGMA, SigmaPolicy
from bandit_explorer.model.policy_base.posterior import BetaPosterior, NormalPosterior, Posterior
from bandit_explorer.model.policy_base.problem import Problem
from bandit_explorer.model.policy_base.state import InitialState

_PRIOR_COUNT = Number("", "", 0.001, 10**6)
_LEAST_SIGMA = 1e-300  # On constant arms σ is 0, which would make an unbounded end NaN.
_WIN_DRAW = 2**30  # This draw decides whether a reward is a win. No sample reads so high a one.
_UNIFORM_PRIOR = (1, 1)
_TAIL_SLACK = 1e-6  # It covers the error of a Beta's tail, so that `exceeds` is sure.


@dataclass(frozen=True)
class _Prior(Numbers):
    """A parameter that holds a Beta prior's a and b, or nothing."""

    def clean(self, value: object) -> tuple[float | None, ...]:
        counts = () if value is None else super().clean(value)
        if len(counts) not in (0, 2):
            raise BanditError(f"must be two numbers, such as [1, 1], not {len(counts)}")
        return tuple(map(_PRIOR_COUNT.clean, counts))

    def read(self, text: str) -> object:
        """A prior is two numbers, so a comma parts them unless something else does."""
        if re.fullmatch(r"[^\s,;]+,[^\s,;]+", text.strip()):
            text = text.replace(",", " ")
        return super().read(text)

    def describe(self, value: Sequence[float]) -> str:
        return f"prior Beta({', '.join(map(as_typed, value))})" if value else "the usual prior"


_PRIOR = _Prior(
    "Prior a, b", "A Beta(a, b) prior for every arm, for rewards in [0, 1].", example="such as 1 1"
)


class _Told(NamedTuple):
    """What a Bayesian policy is told of the arms."""

    are_coins: bool  # Every arm pays only 0 or 1.
    sigma: float | None  # It is None if the posterior is a Beta.


class _PosteriorLatex(NamedTuple):
    """One arm's posterior in LaTeX."""

    symbolic: str
    worked: str  # with a placeholder for each of the numbers
    numbers: dict[str, str]


@dataclass(frozen=True)
class _Bayesian(SigmaPolicy):
    """A policy that keeps a posterior for each arm's mean.

    That is Beta(1 + wins, 1 + losses) if every arm pays only 0 or 1; else Normal(estimate, σ²/N).
    With a `prior` it is Beta(a + wins, b + losses), and a reward r is a win with chance r. If an
    arm can pay between 0 and 1, the wins are then its state.
    """

    updates_by_chance = True
    reads_roots = True

    sigma: float | None = SIGMA.field(None)
    prior: Sequence[float] = _PRIOR.field(())

    @property
    def _beta_prior(self) -> Sequence[float]:
        return self.prior if self.prior else _UNIFORM_PRIOR

    def _is_beta(self, problem: Problem) -> bool:
        return problem.known.sigma is None

    def initial_state(self, problem: Problem) -> InitialState:
        if self.prior and not problem.known.are_coins:
            return {"wins": np.zeros(problem.arm_count)}
        return {}

    def update(self, stats: ArmStatistics, arms: Ints, rewards: Floats) -> None:
        is_win = stats.draw(_WIN_DRAW)[:, 0] < rewards
        stats.state["wins"][one_per_row(arms)] += is_win

    def is_deterministic(self, problem: Problem) -> bool:
        return not (self.is_randomised or self.has_state(problem))

    def check(self, environment: Environment) -> None:
        if self.prior and not environment.in_unit_interval:
            problem = "A Beta prior needs rewards in [0, 1], and an arm can pay outside that"
            raise BanditError(problem, "prior")

    def convention(self, problem: Problem) -> str:
        return UNFORCED if self.prior else ""

    def initial_pulls(self, problem: Problem) -> int:
        return 0 if self._is_beta(problem) else problem.arm_count

    def known_parameters(self, environment: Environment) -> Hashable:
        are_coins = environment.pays_zero_or_one
        if are_coins or self.prior:
            return _Told(are_coins, sigma=None)
        return _Told(are_coins, self.sigma_in(environment))

    def idle_fields(self, environment: Environment) -> tuple[str, ...]:
        idle = super().idle_fields(environment)
        if self._is_beta(self.problem(environment)):
            return (*idle, "sigma")
        return idle if environment.in_unit_interval else (*idle, "prior")

    def _wins(self, stats: ArmStatistics) -> Floats:
        return stats.totals if stats.problem.known.are_coins else stats.state["wins"]

    def posterior(self, stats: ArmStatistics) -> Posterior:
        if self._is_beta(stats.problem):
            a, b = self._beta_prior
            wins = self._wins(stats)
            return BetaPosterior(a + wins, b + (stats.pulls - wins))
        sigma = max(stats.problem.known.sigma, _LEAST_SIGMA)
        return NormalPosterior(stats.estimates, sigma / stats.roots)

    def warning(self, environment: Environment) -> str:
        is_beta = self._is_beta(self.problem(environment))
        return "" if is_beta else super().warning(environment)

    def is_consistent(self, environment: Environment) -> bool:
        """Whether its regret is known to grow slower than any power of T on such arms."""
        return not self.warning(environment)

    def consequence(self, before: RoundExplainer, after: RoundExplainer) -> str:
        if self._is_beta(after.problem):
            numbers = self._posterior_latex(after, after.chosen).numbers
            return f"; its posterior is now Beta({numbers['a']},\N{NO-BREAK SPACE}{numbers['b']})"
        sd = after.problem.known.sigma / np.sqrt(after.state.pulls[after.chosen])
        return f"; its posterior now has an sd of {after.number(sd)}"

    def givens(self, explainer: RoundExplainer) -> str:
        if not self._is_beta(explainer.problem):
            return "An arm's posterior is normal, around its estimate and with variance σ²/N."
        first, second = map(as_typed, self._beta_prior)
        wins = ", ".join(f"{count:.0f}" for count in self._wins(explainer.stats)[0].tolist())
        return (
            f"An arm's posterior is Beta({first} + wins, {second} + losses). "
            f"Before round {explainer.state.round} the arms' wins are {wins}."
        )

    def _contest(self, explainer: RoundExplainer, noun: str, how: str) -> Explanation:
        """The choice in words. `how` tells how a posterior beat an arm with a better estimate."""
        values = explainer.state.indices
        remark = ""
        favourite = explainer.outdone_by()
        if favourite is not None:
            remark = (
                f"{explainer.name()} has a worse estimate than {explainer.name(favourite)}, "
                f"but its posterior {how} {explainer.number(values[explainer.chosen])}"
            )
        return explainer.contest(values, f"posterior {noun}", remark)

    def _posterior_latex(self, explainer: RoundExplainer, arm: int) -> _PosteriorLatex:
        if not self._is_beta(explainer.problem):
            return _PosteriorLatex(
                r"\mathcal{N}(\hat{\mu}, \sigma^2/N)",
                r"\mathcal{N}(<estimate>, {<sigma>}^2/<pulls>)",
                explainer.numbers(arm, sigma=explainer.problem.known.sigma),
            )
        a, b = (as_typed(float(counts[0, arm])) for counts in self.posterior(explainer.stats))
        first, second = map(as_typed, self._beta_prior)
        return _PosteriorLatex(
            rf"\mathrm{{Beta}}({first} + \text{{wins}}, {second} + \text{{losses}})",
            r"\mathrm{Beta}(<a>, <b>)",
            explainer.numbers(arm) | {"a": a, "b": b},
        )

    def _worked(
        self, explainer: RoundExplainer, arm: int, caption: str, latex: str
    ) -> WorkedFormula:
        """A worked formula from `latex`, where SYMBOLIC and WORKED stand for the posterior."""
        symbolic, worked, numbers = self._posterior_latex(explainer, arm)
        if explainer.state.pulls[arm] == 0 and self.initial_pulls(explainer.problem):
            return needs_a_pull("posterior of {arm}", symbolic)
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

    def explain(self, explainer: RoundExplainer) -> Explanation:
        return self._contest(explainer, "sample", "gave the highest sample,")

    def worked_formula(self, explainer: RoundExplainer, arm: int) -> WorkedFormula:
        if explainer.phase is Phase.UPDATE:  # The next sample belongs to the next round.
            return self._worked(explainer, arm, "posterior of {arm}", "SYMBOLIC = WORKED")
        latex = "SYMBOLIC = WORKED\n" r"\text{a draw from it: } \theta = <index>"
        return self._worked(explainer, arm, "sample of {arm}", latex)

    def given_draws(self, explainer: RoundExplainer) -> str:
        samples = ", ".join(map(explainer.number, explainer.state.indices.tolist()))
        return f"The draws from the posteriors are {samples}."

    def row(self, explainer: RoundExplainer) -> Row:
        if explainer.phase is Phase.UPDATE:
            return np.full(explainer.problem.arm_count, np.nan)
        return super().row(explainer)


@dataclass(frozen=True)
class BayesUcb(_Bayesian, looks_ahead=True):
    kind = "bayes-ucb"
    title = "Bayes-UCB"
    summary = "The index is the posterior's quantile at 1 − 1/t."
    index_style = IndexStyle.QUANTILE
    row_heading = "quantile"
    relative_cost = 30

    def time_term(self, rounds: Floats, problem: Problem) -> Floats:
        """The chance at which the quantile is taken."""
        return 1 - 1 / rounds

    def scores(self, stats: ArmStatistics) -> Floats:
        return self.posterior(stats).quantile(stats.time_term)

    def exceeds(self, stats: ArmStatistics, ceiling: float) -> NDArray[np.bool_]:
        posterior = self.posterior(stats)
        if isinstance(posterior, BetaPosterior):  # Its tail is much quicker than its quantile.
            return posterior.above(ceiling) > (1 - stats.time_term) * (1 + _TAIL_SLACK)
        return super().exceeds(stats, ceiling)

    def explain(self, explainer: RoundExplainer) -> Explanation:
        return self._contest(explainer, "quantile", "reaches highest, to")

    def worked_formula(self, explainer: RoundExplainer, arm: int) -> WorkedFormula:
        latex = r"Q(1 - 1/t, \text{posterior}) = Q(1 - 1/<t>, WORKED) = <index>"
        if explainer.state.indices[arm] == -np.inf:  # A normal posterior's is, in round 1.
            latex = latex.replace("<index>", r"-\infty")
        return self._worked(explainer, arm, "quantile of {arm}", latex)

    def row(self, explainer: RoundExplainer) -> Row:
        return explainer.state.indices

    def why_no_exercises(self, environment: Environment) -> str:
        if self._is_beta(self.problem(environment)):
            return "a calculator cannot find the quantile of a Beta posterior"
        return ""

    def givens(self, explainer: RoundExplainer) -> str:
        if self._is_beta(explainer.problem):
            return super().givens(explainer)
        standard = NormalPosterior(np.zeros((1, 1)), np.ones((1, 1)))
        quantile = explainer.fine(standard.quantile(explainer.stats.time_term).item())
        said = f"The standard normal quantile at 1 − 1/{explainer.state.round} is {quantile}."
        return f"{super().givens(explainer)} {said}"
