"""ε-greedy: a coin decides between a random arm and the highest estimate."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.cursor import Phase
from bandit_explorer.base.errors import inside
from bandit_explorer.base.typed_numbers import percent
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policies.chances.uniform import any_arm, random_arms
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.model.policy_base.engine_hints import Choices, Highest
from bandit_explorer.model.policy_base.explanation import (
    Explanation,
    Gauge,
    IndexStyle,
    RoundExplainer,
    Row,
    WorkedFormula,
    lead_of,
    steady,
)
from bandit_explorer.model.policy_base.families.action_values import ActionValues
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.policy_base.problem import Problem
from bandit_explorer.model.policy_base.schedule import (
    Schedule,
    check_formula,
    latex_pair,
    values_of,
)

EPSILON = Schedule(
    "ε",
    "The chance of exploring in a round: a number, or a formula such as 1/sqrt(t). "
    "Left empty, it falls as min(1, (K ln t / t)^(1/3)).",
    0,
    1,
    step=0.05,
    automatic="(K ln t / t)^⅓",
)


@dataclass(frozen=True)
class EpsilonRule(Policy):
    """The coin and its words. A subclass has the estimates, and declares the field `epsilon`."""

    index_style = IndexStyle.ESTIMATE
    row_heading = "chance"
    is_randomised = True

    if TYPE_CHECKING:

        @property
        def epsilon(self) -> float | str | None: ...

    def is_deterministic(self, problem: Problem) -> bool:
        return self.epsilon == 0

    def check(self, environment: Environment) -> None:
        if isinstance(self.epsilon, str):
            first_round = self.initial_pulls(self.problem(environment)) + 1
            with inside("epsilon"):
                check_formula(
                    self.epsilon,
                    first_round,
                    environment.arm_count,
                    environment.horizon,
                    positive=False,
                )

    def time_term(self, rounds: Floats, problem: Problem) -> Floats:
        """The ε of each round."""
        if self.epsilon is not None:
            return np.clip(values_of(self.epsilon, rounds, problem), 0, 1)
        return np.asarray(np.minimum(np.cbrt(problem.arm_count * np.log(rounds) / rounds), 1))

    def scores(self, stats: ArmStatistics) -> Floats:
        return np.where(self._explores(stats), any_arm(stats), self.estimates(stats))

    def choices(self, stats: ArmStatistics, highest: Highest) -> Choices:
        greedy_arms = highest(self.estimates(stats))
        return np.where(self._explores(stats)[:, 0], random_arms(stats), greedy_arms)

    def _explores(self, stats: ArmStatistics) -> NDArray[np.bool_]:
        """A column of whether each row's coin says to explore."""
        return stats.draw(0) < stats.time_term

    def indices(self, stats: ArmStatistics) -> Floats:
        return self.estimates(stats)

    def explain(self, explainer: RoundExplainer) -> Explanation:
        if self.epsilon == 0:
            return explainer.contest(explainer.state.estimates, "estimate")
        coin = explainer.stats.draw(0).item()
        epsilon = explainer.time_term
        odds = f"A coin will decide: explore with chance ε = {epsilon:.3g}, else exploit"
        shown, limit = explainer.with_decimals(3).told_apart(coin, epsilon)
        if coin < epsilon:
            said = f"The coin shows {shown}, below ε = {limit}, so it explores; a random draw picks"
            return Explanation(odds, f"{said} {explainer.name()}", ends_on_arm=True)
        best = explainer.contest(explainer.state.estimates, "estimate")
        said = f"The coin shows {shown}, above ε = {limit}, so it exploits. {best.reason}"
        return best._replace(before=odds, reason=said)

    def odds_formula(self, explainer: RoundExplainer, arm: int) -> WorkedFormula:
        """How the round's ε comes about."""
        if self.is_initial_pull(explainer):
            return WorkedFormula("the odds", r"\text{The coin is first flipped in round } K + 1")
        numbers = explainer.numbers(arm) | {"epsilon": steady(explainer.time_term)}
        if self.epsilon is None:
            latex = (
                r"\varepsilon = \min(1, (K \ln(t) / t)^{1/3})"
                "\n"
                r"= \min(1, (<K> \ln(<t>) / <t>)^{1/3}) = <epsilon>"
            )
        elif isinstance(self.epsilon, str):
            symbolic, worked = latex_pair(self.epsilon)
            rounds = np.array([float(explainer.state.round)])
            (unclipped,) = values_of(self.epsilon, rounds, explainer.problem)
            link = "=" if unclipped == explainer.time_term else r"\text{, kept to }"
            latex = rf"\varepsilon = {symbolic} = {worked} {link} <epsilon>"
        else:
            latex = r"\Pr(\text{explore}) = \varepsilon = <epsilon>"
        return WorkedFormula("the odds", latex, numbers)

    def row(self, explainer: RoundExplainer) -> Row:
        """Each arm's chance of being pulled."""
        count = explainer.problem.arm_count
        if self.is_initial_pull(explainer) or explainer.phase is Phase.UPDATE:
            return np.full(count, np.nan)
        epsilon = explainer.time_term
        is_best = explainer.state.estimates == explainer.state.estimates.max()
        chances = epsilon / count + np.where(is_best, (1 - epsilon) / is_best.sum(), 0)
        return [percent(chance) for chance in chances]

    def why_no_exercises(self, environment: Environment) -> str:
        if self.epsilon == 0:
            return "it has no bonus and ε is 0, so the answer is always the best estimate"
        return ""

    def given_draws(self, explainer: RoundExplainer) -> str:
        if self.epsilon == 0:
            return ""
        coin = explainer.fine(explainer.stats.draw(0).item())
        random_arm = explainer.name(int(any_arm(explainer.stats).argmax()))
        return (
            "It explores if the coin is below ε, "
            f"which is now {explainer.fine(explainer.time_term)}. "
            f"The coin shows {coin}, and the random arm would be {random_arm}."
        )

    def margin(self, explainer: RoundExplainer) -> float:
        clearance = abs(explainer.stats.draw(0).item() - explainer.time_term)
        return min(clearance, lead_of(explainer.state.estimates))

    def gauge(self, explainer: RoundExplainer) -> Gauge | None:
        if self.epsilon == 0:
            return None
        names = "coin below ε: explore", "exploit"
        if self.is_initial_pull(explainer):
            return Gauge(names, split=1, needle=None)
        is_flipped = explainer.phase >= Phase.CHOOSE
        coin = explainer.stats.draw(0).item() if is_flipped else None
        return Gauge(names, split=explainer.time_term, needle=coin)


@dataclass(frozen=True)
class EpsilonGreedy(ActionValues, EpsilonRule):
    kind = "epsilon-greedy"
    title = "ε-greedy"
    summary = "With chance ε a random arm, else the highest estimate."

    epsilon: float | str | None = EPSILON.field(None)

    @property
    def main_setting(self) -> str:
        """ε; but a rule that never explores by chance is studied by its optimism."""
        return "initial" if self.epsilon == 0 and self.initial is not None else "epsilon"

    def worked_formula(self, explainer: RoundExplainer, arm: int) -> WorkedFormula:
        if self.epsilon == 0 or (self.step is not None and explainer.phase is Phase.UPDATE):
            return self.estimate_formula(explainer, arm)
        return self.odds_formula(explainer, arm)
