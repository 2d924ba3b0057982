"""(8.5) of chapter 8: UCB for a bandit whose second arm pays a known constant."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.typed_numbers import as_typed
from bandit_explorer.model.bandit.arms import Gaussian
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.model.policy_base.explanation import (
    Explanation,
    RoundExplainer,
    Row,
    WorkedFormula,
)
from bandit_explorer.model.policy_base.exploration import DEFAULT_F, Exploration
from bandit_explorer.model.policy_base.families.optimism import Formula, Ucb, index_formula
from bandit_explorer.model.policy_base.families.sigma import BOOK_SIGMA, sigma_warning
from bandit_explorer.model.policy_base.problem import Problem, Size
from bandit_explorer.model.policy_base.tuning import require_fixed_means

_IS_FIRST = np.array([True, False])


@dataclass(frozen=True)
class OneArmedUcb(Ucb, looks_ahead=True):
    kind = "one-armed-ucb"
    title = "One-armed UCB"
    summary = "For two arms, the second a known constant, which needs no exploring (Exercise 8.3)."

    def initial_pulls(self, problem: Problem) -> int:
        return 1

    def optimism(self, rounds: Floats, problem: Problem) -> Floats:
        """The number under the root of the bonus, before it is divided by the pulls."""
        return 2 * Exploration.of(DEFAULT_F, problem).log(rounds)

    def scores(self, stats: ArmStatistics) -> Floats:
        """The indices, with the constant lowered by the least step so that arm 1 wins a tie."""
        return self._against(np.nextafter(stats.problem.known, -np.inf), stats)

    def indices(self, stats: ArmStatistics) -> Floats:
        return self._against(stats.problem.known, stats)

    def _against(self, constant: float, stats: ArmStatistics) -> Floats:
        """UCB's index for the first arm, and the constant for the second."""
        # The second arm may have had no pull, and its own index then means nothing.
        with np.errstate(divide="ignore", invalid="ignore"):
            indices = super().scores(stats)
        if not _IS_FIRST[stats.arms][-1]:  # An engine may ask about the first arm alone.
            indices[:, -1] = constant
        return indices

    def known_parameters(self, environment: Environment) -> Hashable:
        return environment.arms[1].mean

    def interval(self, stats: ArmStatistics) -> tuple[Floats, Floats]:
        lower, upper = super().interval(stats)
        return np.where(_IS_FIRST, lower, np.nan), np.where(_IS_FIRST, upper, np.nan)

    def check(self, environment: Environment) -> None:
        require_fixed_means(self.title, "the second arm's mean", environment)
        if environment.arm_count != 2 or environment.deviations[1] != 0:
            raise BanditError(
                f"{self.title} needs two arms, the second a constant: a Gaussian with sd 0"
            )

    def nearest_supported(self, environment: Environment) -> Environment:
        fixed = environment.with_fixed_means()
        first, second = fixed.arms[:2]
        constant = Gaussian(second.mean, 0, name=second.name, features=second.features)
        return replace(fixed, arms=(first, constant))

    def warning(self, environment: Environment) -> str:
        return sigma_warning(BOOK_SIGMA, environment.arms[0].scale)

    def formula(self, problem: Size) -> Formula:
        return index_formula(r"\sqrt{\frac{2 \ln f(t)}{N}}", r"\sqrt{\frac{2 \ln <f>}{<pulls>}}")

    def numbers(self, explainer: RoundExplainer, arm: int) -> dict[str, str]:
        f = Exploration.of(DEFAULT_F, explainer.problem).shown(explainer.state.round)
        return explainer.numbers(arm) | {"f": f}

    def explain(self, explainer: RoundExplainer) -> Explanation:
        index, constant = explainer.told_apart(*explainer.state.indices)
        first = explainer.name(0)
        second = explainer.name(1)
        if explainer.chosen == 0:
            said = f"{first} has an index of {index}, at least the {constant} that {second} pays"
            return Explanation(said, f"{said}, so the rule picks {first}", ends_on_arm=True)
        said = f"{first} has an index of only {index}, below the {constant} that {second} pays"
        return Explanation(said, f"{said}, so the rule picks {second}", ends_on_arm=True)

    def consequence(self, before: RoundExplainer, after: RoundExplainer) -> str:
        if after.chosen == 0:
            return super().consequence(before, after)
        return "; it was known all along"

    def worked_formula(self, explainer: RoundExplainer, arm: int) -> WorkedFormula:
        """Arm 1's formula, whatever `arm` is, since the constant has nothing to work out."""
        return super().worked_formula(explainer, 0)._replace(about=0)

    def row(self, explainer: RoundExplainer) -> Row:
        return np.where(_IS_FIRST, super().row(explainer), np.nan)

    def givens(self, explainer: RoundExplainer) -> str:
        return (
            f"Here f(t) = {DEFAULT_F}. The second arm's index is its constant, "
            f"{as_typed(explainer.problem.known)}, and the first arm wins a tie."
        )
