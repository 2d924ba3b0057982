"""LinUCB: the highest φ·θ̂ + ρ √(φᵀV⁻¹φ), which is the most that any θ in an ellipse promises."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.cursor import Phase
from bandit_explorer.base.parameters import Number
from bandit_explorer.base.typed_numbers import as_typed, fixed
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.bandit.instance import first_means
from bandit_explorer.model.policies.linear.linear_policy import (
    LinearPolicy,
    Told,
    regression_of,
    with_ties,
)
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.model.policy_base.explanation import RoundExplainer, WorkedFormula, lead_of
from bandit_explorer.model.policy_base.families.optimism import Formula, OptimisticPolicy
from bandit_explorer.model.policy_base.families.sigma import SIGMA, SigmaPolicy, sigma_warning
from bandit_explorer.model.policy_base.linear_fit import LinearFit
from bandit_explorer.model.policy_base.problem import Problem
from bandit_explorer.model.policy_base.tuning import all_warnings, delta_parameter, is_at_least

_ALPHA = Number(
    "Radius α",
    "A fixed radius for the ellipse: the bonus is α times an arm's width. "
    "Left empty, the radius grows so that θ stays inside with probability 1 − δ.",
    0,
    step=0.1,
    automatic="from δ",
    usual=(0.01, 10),
)
_NORM = Number(
    "Norm S",
    "The most that θ's length is assumed to be. Left empty, the policy is told the true length.",
    0,
    step=0.1,
    automatic="true ‖θ‖",
    reveals_mean=True,
    usual=(0.1, 100),
)
_RADIUS_LATEX = r"\rho = \sqrt{\lambda} S + \sigma \sqrt{2 \ln(1/\delta) + \ln(\det V / \lambda^D)}"
_WORKED_RADIUS = r"\sqrt{<ridge>} \cdot <norm> + <sigma> \cdot \sqrt{2 \ln(1/<delta>) + <growth>}"


@dataclass(frozen=True)
class LinUcb(LinearPolicy, SigmaPolicy, OptimisticPolicy):
    """The radius ρ is `alpha`, as Li, Chu, Langford and Schapire have it, if that is given.

    Otherwise it is Abbasi-Yadkori, Pál and Szepesvári's, from `delta`, `sigma` and `norm`.
    """

    kind = "lin-ucb"
    title = "LinUCB"
    summary = "Fits the means as linear in features or a context, and adds a bonus for doubt."

    alpha: float | None = _ALPHA.field(None)
    delta: float = delta_parameter().field(0.05)
    sigma: float | None = SIGMA.field(None)
    norm: float | None = _NORM.field(None)

    @property
    def main_setting(self) -> str:
        return "delta" if self.alpha is None else "alpha"

    @property
    def is_told_true_norm(self) -> bool:
        return self.alpha is None and self.norm is None

    def norm_in(self, environment: Environment) -> float:
        """The S in force on these arms."""
        return true_norm(environment) if self.norm is None else self.norm

    def known_parameters(self, environment: Environment) -> Hashable:
        regression = self.regression_for(environment)
        if self.alpha is not None:
            return Told(regression)
        return Told(regression, self.sigma_in(environment), self.norm_in(environment))

    def problem_in_runs(
        self, environments: Sequence[Environment], seed: int, runs: range
    ) -> Problem:
        problem = self.problem(environments[0])
        if not (self.is_told_true_norm and any(map(_draws_theta, environments))):
            return problem
        thetas = [np.column_stack(first_means(each.arms, seed, runs)) for each in environments]
        norms = np.linalg.norm(np.concatenate(thetas), axis=1, keepdims=True)
        return replace(problem, known=problem.known._replace(norm=norms))

    def confident_radius(self, log_growth: Floats, sigma: float, norm: float) -> Floats:
        """The radius that holds θ with probability 1 − δ, given ln(det V / λ^D)."""
        noise: Floats = sigma * np.sqrt(log_growth - 2 * math.log(self.delta))
        return noise + math.sqrt(self.ridge) * norm

    def radius(self, stats: ArmStatistics) -> Floats | float:
        """The radius ρ: a column, or one number for all the rows."""
        if self.alpha is not None:
            return self.alpha
        regression, sigma, norm = stats.problem.known
        return self.confident_radius(regression.log_growth(stats), sigma, norm)

    def scores(self, stats: ArmStatistics) -> Floats:
        estimates, widths = self.predict(stats)
        return with_ties(estimates + self.radius(stats) * widths)

    def interval(self, stats: ArmStatistics) -> tuple[Floats, Floats]:
        estimates, widths = self.predict(stats)
        return estimates - self.radius(stats) * widths, self.scores(stats)

    def linear_fit(self, stats: ArmStatistics) -> LinearFit | None:
        fit = super().linear_fit(stats)
        return None if fit is None else fit._replace(radius=self._first_radius(stats))

    def _first_radius(self, stats: ArmStatistics) -> float:
        return float(np.ravel(self.radius(stats))[0])

    def idle_fields(self, environment: Environment) -> tuple[str, ...]:
        return () if self.alpha is None else ("delta", "sigma", "norm")

    def automatic_values(self, environment: Environment) -> dict[str, float]:
        values = super().automatic_values(environment)
        if not _draws_theta(environment):
            values["norm"] = true_norm(environment)
        return values

    def warning(self, environment: Environment) -> str:
        not_linear = super().warning(environment)
        if self.alpha is not None:
            return not_linear
        too_noisy = sigma_warning(self.sigma_in(environment), environment.scale)
        norm = self.norm_in(environment)
        too_long = ""
        if not is_at_least(norm, true_norm(environment)):
            too_long = f"assumes ‖θ‖ ≤ {as_typed(norm)}, but θ is longer"
        return all_warnings(not_linear, too_noisy, too_long)

    def formula(self, problem: Problem) -> Formula:
        symbols = regression_of(problem).symbols
        radius = r"\rho" if self.alpha is None else r"\alpha"
        return Formula(
            rf"{symbols.estimate} + {radius} \sqrt{{{symbols.squared_width}}}",
            r"<estimate> + <radius> \cdot <width>",
        )

    def numbers(self, explainer: RoundExplainer, arm: int) -> dict[str, str]:
        width = {"width": self._width_text(explainer, arm)}
        if self.alpha is not None:
            return explainer.numbers(arm, radius=self.alpha) | width
        regression, sigma, norms = explainer.problem.known
        norm = np.asarray(norms).item()
        numbers = explainer.numbers(arm, ridge=self.ridge, delta=self.delta, sigma=sigma, norm=norm)
        decimals = explainer.decimals + 1
        numbers["radius"] = fixed(self._first_radius(explainer.stats), decimals)
        numbers["growth"] = fixed(regression.log_growth(explainer.stats).item(), decimals)
        return numbers | width

    def worked_formula(self, explainer: RoundExplainer, arm: int) -> WorkedFormula:
        """The arm's index; but in the update, which is when it grows, the radius."""
        numbers = self.numbers(explainer, arm)
        if self.alpha is not None or explainer.phase is not Phase.UPDATE:
            return self.formula(explainer.problem).with_numbers(numbers)
        if explainer.means_hidden and self.norm is None:  # S would be the length of the true θ.
            return WorkedFormula("the radius", f"{_RADIUS_LATEX} = <radius>", numbers)
        return WorkedFormula(
            "the radius", f"{_RADIUS_LATEX}\n= {_WORKED_RADIUS} = <radius>", numbers
        )

    def consequence(self, before: RoundExplainer, after: RoundExplainer) -> str:
        old = before.state.optimism
        new = after.state.optimism
        said = f"; its bonus {after.change(old[after.chosen], new[after.chosen])}"
        other = self._other_arm_most_taught(before, after)
        if other is None or new[other] >= old[other]:
            return said
        return f"{said}, and that of {after.name(other)} {after.change(old[other], new[other])}"

    def givens(self, explainer: RoundExplainer) -> str:
        widths = explainer.in_order(self.predict(explainer.stats).widths[0])
        said = f"In round {explainer.state.round} the widths (the square roots) are {widths}"
        if self.alpha is not None:
            return f"{said}."
        return f"{said}, and ρ = {explainer.fine(self._first_radius(explainer.stats))}."

    def margin(self, explainer: RoundExplainer) -> float:
        # An error in a width is multiplied by the radius, and one in the radius by a width.
        widest = float(self.predict(explainer.stats).widths.max())
        return lead_of(explainer.state.indices) / (1 + self._first_radius(explainer.stats) + widest)


def true_norm(environment: Environment) -> float:
    """The length of θ in round 1, or of the least-squares fit to means that are not linear."""
    return float(np.linalg.norm(environment.true_weights))


def _draws_theta(environment: Environment) -> bool:
    """Whether each run draws its own θ, as it does if plain arms draw their means."""
    return environment.varies_by_run and not environment.has_features
