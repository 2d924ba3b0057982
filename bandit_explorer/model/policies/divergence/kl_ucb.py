"""KL-UCB and KL-UCB++: the largest q with N kl(estimate, q) at most a threshold."""

import math
from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.errors import inside
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policies.ucb.moss import shortfall, while_short
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.model.policy_base.divergence import Divergence
from bandit_explorer.model.policy_base.explanation import RoundExplainer, steady
from bandit_explorer.model.policy_base.exploration import DEFAULT_F, Exploration
from bandit_explorer.model.policy_base.families.optimism import Formula, OptimisticPolicy
from bandit_explorer.model.policy_base.problem import Problem, Size
from bandit_explorer.model.policy_base.tuning import (
    EXPLORATION_FUNCTION,
    FAR_HORIZON,
    all_warnings,
    is_at_least,
)


@dataclass(frozen=True)
class _ByDivergence(OptimisticPolicy):
    """A policy whose index is the top of a KL interval. `problem.known` is the divergence's σ."""

    relative_cost = 15

    def threshold(self, stats: ArmStatistics) -> Floats:
        """The most that N kl may be."""
        return stats.time_term

    def scores(self, stats: ArmStatistics) -> Floats:
        allowed = self.threshold(stats) / stats.pulls
        return Divergence(stats.problem.known).upper(stats.estimates, allowed)

    def interval(self, stats: ArmStatistics) -> tuple[Floats, Floats]:
        allowed = self.threshold(stats) / stats.pulls
        lower = Divergence(stats.problem.known).lower(stats.estimates, allowed)
        return lower, self.scores(stats)

    def known_parameters(self, environment: Environment) -> Hashable:
        return Divergence.of(environment).sigma

    def warning(self, environment: Environment) -> str:
        return Divergence.of(environment).warning

    def givens(self, explainer: RoundExplainer) -> str:
        return Divergence(explainer.problem.known).in_words

    def numbers(self, explainer: RoundExplainer, arm: int) -> dict[str, str]:
        with np.errstate(divide="ignore"):
            thresholds = np.broadcast_to(
                self.threshold(explainer.stats), explainer.stats.pulls.shape
            )
        return explainer.numbers(arm) | {"threshold": steady(thresholds[0, arm])}


def _formula(threshold: str) -> Formula:
    """The formula of the index, given the LaTeX of its threshold."""
    return Formula(
        rf"\max \{{ q : N \, \mathrm{{kl}}(\hat{{\mu}}, q) \le {threshold} \}}",
        r"\max \{ q : <pulls> \, \mathrm{kl}(<estimate>, q) \le <threshold> \}",
        needs_two_lines=True,
    )


@dataclass(frozen=True)
class KlUcb(_ByDivergence, looks_ahead=True):
    kind = "kl-ucb"
    title = "KL-UCB"
    summary = "An interval from the KL divergence: lopsided, and tighter near 0 and 1."

    f: str = EXPLORATION_FUNCTION.field(DEFAULT_F)

    def time_term(self, rounds: Floats, problem: Problem) -> Floats:
        return Exploration.of(self.f, problem).log(rounds)

    def formula(self, problem: Size) -> Formula:
        return _formula(r"\ln f(t)")

    def check(self, environment: Environment) -> None:
        with inside("f"):
            Exploration.of(self.f, environment).shape()

    def warning(self, environment: Environment) -> str:
        shape = Exploration.of(self.f, environment).shape()
        return all_warnings(super().warning(environment), shape.warning)

    def is_consistent(self, environment: Environment) -> bool:
        """Whether f(t) is at least t, judged at an enormous horizon."""
        far_problem = Problem(environment.arm_count, FAR_HORIZON)
        log_f = self.time_term(np.array([float(FAR_HORIZON)]), far_problem)[0]
        return is_at_least(log_f, math.log(FAR_HORIZON))


@dataclass(frozen=True)
class KlUcbPlusPlus(_ByDivergence, looks_ahead=True):
    kind = "kl-ucb-pp"
    title = "KL-UCB++"
    summary = "KL-UCB with MOSS's kind of threshold: optimal both in the limit and at worst."

    def threshold(self, stats: ArmStatistics) -> Floats:
        log_y = np.log(shortfall(stats))
        # The time term is 0. Adding it gives a row for each time term that is asked about.
        return np.asarray(stats.time_term + log_y + np.log1p(log_y**2))

    def interval(self, stats: ArmStatistics) -> tuple[Floats, Floats]:
        return while_short(*super().interval(stats), stats)

    def formula(self, problem: Size) -> Formula:
        formula = _formula(r"\ln^{+} (y (1 + (\ln^{+} y)^2))")
        return formula._replace(symbolic=formula.symbolic + r", \; y = T/KN")

    def is_consistent(self, environment: Environment) -> bool:
        """Whether its regret is known to grow slower than any power of T on such arms."""
        return True
