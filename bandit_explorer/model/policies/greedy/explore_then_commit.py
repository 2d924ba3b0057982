"""Policies that try every arm equally often, and then keep to one for good."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.cursor import Phase
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_HORIZON
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.model.policy_base.explanation import (
    Explanation,
    Gauge,
    RoundExplainer,
    Row,
    WorkedFormula,
    steady,
)
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.policy_base.problem import Problem, Size
from bandit_explorer.model.policy_base.pull_plan import (
    PullsFormula,
    PullsSchedule,
    gaps_of_runs,
    smallest_gaps,
)
from bandit_explorer.model.policy_base.tuning import delta_parameter, range_warning


@dataclass(frozen=True)
class _Committing(Policy):
    """A policy that tries the arms in turn, and then commits to the best estimate."""

    row_heading = "to explore"
    has_index = False

    def pulls_in(self, problem: Problem) -> int:
        """How often each arm is tried, in one run."""
        raise NotImplementedError

    def _pulls_by_row(self, problem: Problem) -> Floats | int:
        """How often each arm is tried: one number, or a column if the runs differ in that."""
        return self.pulls_in(problem)

    def _exploring_rounds(self, problem: Problem) -> int:
        return self.pulls_in(problem) * problem.arm_count

    def scores(self, stats: ArmStatistics) -> Floats:
        """Scores that pick each arm in turn, then the best estimate, then that arm for good."""
        rounds = stats.round
        last = self._pulls_by_row(stats.problem) * stats.problem.arm_count
        # Once it has committed, that arm is the one with the most pulls.
        if (rounds > last + 1).all():
            return stats.pulls
        in_turn = stats.one_hot((rounds - 1) % stats.problem.arm_count)
        afterwards = np.where(rounds == last + 1, stats.estimates, stats.pulls)
        return np.where(rounds <= last, in_turn, afterwards)

    def allowed(self, stats: ArmStatistics) -> NDArray[np.bool_]:
        """The arms that a user's class may pull and still agree with this policy.

        While it explores, that is any arm that is still owed a pull, whoever's turn it is.
        """
        is_exploring = stats.round <= self._exploring_rounds(stats.problem)
        owed = stats.pulls < self.pulls_in(stats.problem)
        return np.where(is_exploring, owed, super().allowed(stats))

    def explain(self, explainer: RoundExplainer) -> Explanation:
        state = explainer.state
        name = explainer.name()
        each = self.pulls_in(explainer.problem)
        last = self._exploring_rounds(explainer.problem)
        if state.round <= last:
            pull = state.pulls[explainer.chosen] + 1
            said = (
                f"Exploring, whatever the estimates say: pull {pull:,} of {each:,} goes to {name}"
            )
            return Explanation(said, said, ends_on_arm=True)
        if state.round == last + 1:
            best = explainer.contest(state.estimates, "estimate")
            over = "Exploring is over, and this choice is for good."
            return best._replace(before=f"{over} {best.before}", reason=f"{over} {best.reason}")
        commitment = f"round {last + 1:,} the policy has been committed to {name}"
        favourite = explainer.outdone_by()
        if favourite is None:
            said = f"Since {commitment}"
        else:
            said = f"{explainer.name(favourite)} now has a better estimate, but since {commitment}"
        return Explanation(said, said, ends_on_arm=True)

    def row(self, explainer: RoundExplainer) -> Row:
        left = np.maximum(self.pulls_in(explainer.problem) - explainer.state.pulls, 0)
        return [f"{count:,}" for count in left]

    def givens(self, explainer: RoundExplainer) -> str:
        """What an exercise tells a student, besides the pulls and the estimates."""
        each = self.pulls_in(explainer.problem)
        last = self._exploring_rounds(explainer.problem)
        return f"The arms take turns until round {last}, when each has N = {each}."

    def tags(self, explainer: RoundExplainer) -> dict[int, str]:
        """Write "committed" on the chosen arm, once the choice that commits has been shown."""
        choices_shown = explainer.state.round
        if explainer.phase is Phase.COMPARE:  # This round's choice is yet to be shown.
            choices_shown -= 1
        if choices_shown > self._exploring_rounds(explainer.problem):
            return {explainer.chosen: "committed"}
        return {}

    def gauge(self, explainer: RoundExplainer) -> Gauge:
        """A bar of the horizon, split where exploring ends, with a needle at this round."""
        horizon = explainer.problem.horizon
        last = min(self._exploring_rounds(explainer.problem), horizon)
        names = (f"explore for {last:,} rounds", "commit")
        return Gauge(names, last / horizon, (explainer.state.round - 0.5) / horizon)


@dataclass(frozen=True)
class Greedy(_Committing):
    kind = "greedy"
    title = "Pure greedy"
    summary = "One pull of each arm, then the best of those for good."

    def pulls_in(self, problem: Problem) -> int:
        return 1

    def worked_formula(self, explainer: RoundExplainer, arm: int) -> WorkedFormula:
        latex = r"A_t = \text{the arm whose first reward was highest, for all } t \gt K = <K>"
        return WorkedFormula("the rule", latex, explainer.numbers(arm))


@dataclass(frozen=True)
class _Plan:
    """What a formula for the pulls is told, and what it gives. `problem.known` holds this."""

    gap: float  # It is 0 for a formula that does not ask for it.
    pulls: int
    pulls_by_row: Floats | None = None  # It is a column, if the runs have drawn their means.


_PULLS = PullsSchedule(
    "Pulls n",
    "How often each arm is tried: a number, or a formula in T, K and the smallest gap, such as "
    "4/gap^2 * log(T*gap^2/4). Left empty, it is tuned to the horizon.",
    1,
    MAX_HORIZON,
    whole=True,
    automatic="tuned to T",
)


@dataclass(frozen=True)
class ExploreThenCommit(_Committing):
    kind = "etc"
    title = "Explore-then-commit"
    summary = "n pulls of each arm, then the best estimate for good."

    pulls: int | str | None = _PULLS.field(None)
    delta: float = delta_parameter().field(0.05)

    def log_term(self, problem: Size) -> float:
        """The logarithm in the tuning and the bound, l = ln(2K/δ)."""
        return math.log(2 * problem.arm_count) - math.log(self.delta)

    @property
    def _formula(self) -> PullsFormula | None:
        return PullsFormula(self.pulls) if isinstance(self.pulls, str) else None

    @property
    def _is_told_gap(self) -> bool:
        return self._formula is not None and self._formula.uses_gap

    @property
    def privilege(self) -> str:
        return "It is told the gap, which no real player knows." if self._is_told_gap else ""

    def known_parameters(self, environment: Environment) -> Hashable:
        if self._formula is None:
            return None
        gaps = self._told_gap(environment)
        return _Plan(gaps.item(), int(self._formula.pulls(environment, gaps).item()))

    def _told_gap(self, environment: Environment) -> Floats:
        """The gap of the declared means, as an array of one number; 0 if it is not asked for."""
        return smallest_gaps(environment.gaps[None]) if self._is_told_gap else np.zeros(1)

    def problem_in_runs(
        self, environments: Sequence[Environment], seed: int, runs: range
    ) -> Problem:
        """Where each run draws its means, each is told its own gap."""
        problem = super().problem_in_runs(environments, seed, runs)
        if not (self._is_told_gap and any(each.varies_by_run for each in environments)):
            return problem
        assert self._formula is not None
        gaps = gaps_of_runs(environments, seed, runs)
        pulls = self._formula.pulls(problem, gaps)
        return replace(problem, known=_Plan(float(gaps[0]), int(pulls[0]), pulls[:, None]))

    def check(self, environment: Environment) -> None:
        if self._formula is None:
            return
        if self._is_told_gap and not environment.is_stationary:
            raise BanditError(
                "uses the gap, so it needs means that stay the same in a run", "pulls"
            )
        gaps = self._told_gap(environment)
        # Between equal means any n is as good as another, and drawn means have no one gap to try.
        may_be_undefined = self._is_told_gap and (gaps.item() == 0 or environment.varies_by_run)
        if not may_be_undefined and np.isnan(self._formula.values(environment, gaps).item()):
            raise BanditError("gives no number for these arms and this horizon", "pulls")

    def _pulls_by_row(self, problem: Problem) -> Floats | int:
        plan: _Plan | None = problem.known
        if plan is None or plan.pulls_by_row is None:
            return self.pulls_in(problem)
        return plan.pulls_by_row

    def pulls_in(self, problem: Problem) -> int:
        if isinstance(self.pulls, str):
            plan: _Plan = problem.known
            return plan.pulls
        if self.pulls is not None:
            return self.pulls
        return max(1, min(self._tuned_pulls(problem), problem.horizon // problem.arm_count))

    def _tuned_pulls(self, problem: Size) -> int:
        """The n that balances the regret of exploring against that of a wrong commitment."""
        share = problem.horizon / problem.arm_count
        return round(math.cbrt(share**2 * self.log_term(problem) / 2))

    def warning(self, environment: Environment) -> str:
        return range_warning(environment) if self.pulls is None else ""

    def worked_formula(self, explainer: RoundExplainer, arm: int) -> WorkedFormula:
        if self._formula is not None:
            return self._worked_pulls(self._formula, explainer, arm)
        problem = explainer.problem
        each = self.pulls_in(problem)
        last = self._exploring_rounds(problem)
        numbers = explainer.numbers(arm, n=each, last=last, delta=self.delta)
        # The notation writes \each as n, or as m where n is the horizon.
        latex = r"\each K = <n> \cdot <K> = <last> \text{ rounds of exploring}"
        if self.pulls is None and each == self._tuned_pulls(problem):
            latex = (
                r"\each = \left(\frac{T}{K} \sqrt{\frac{\ln(2K/\delta)}{2}}\right)^{2/3} = \left("
                r"\frac{<T>}{<K>} \sqrt{\frac{\ln(2 \cdot <K>/<delta>)}{2}}\right)^{2/3}"
                r" \approx <n>"
            )
        return WorkedFormula("its plan", latex, numbers)

    def _worked_pulls(
        self, formula: PullsFormula, explainer: RoundExplainer, arm: int
    ) -> WorkedFormula:
        """The working of a typed formula for n. It leaves out a gap that is a secret."""
        plan: _Plan = explainer.problem.known
        rule = rf"\each = {formula.symbolic}"
        if formula.uses_gap and explainer.means_hidden:
            latex = rule + r" \text{, which comes to } <n>"
            return WorkedFormula("its plan", latex, explainer.numbers(arm, n=plan.pulls))
        value = formula.values(explainer.problem, np.array([plan.gap])).item()
        numbers = explainer.numbers(arm, n=plan.pulls, gap=float(f"{plan.gap:.4g}"))
        if not math.isfinite(value):
            outcome = r"\text{ has no finite value, so } \each = <n>"
        else:
            numbers["value"] = steady(value) if value >= 0 else f"−{steady(-value)}"
            is_in_range = plan.pulls - 1 < value <= plan.pulls or math.isclose(value, plan.pulls)
            step = "rounded up to" if is_in_range else "kept to"
            outcome = rf"= <value> \text{{, {step} }} <n>"
        return WorkedFormula("its plan", f"{rule} = {formula.worked} {outcome}", numbers)
