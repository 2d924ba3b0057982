"""Theorem 8.1's two counts against ε, and the line μ* − ε on the arms."""

import math
from collections.abc import Callable

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.errors import inside
from bandit_explorer.base.parameters import Number
from bandit_explorer.base.progress import Progress
from bandit_explorer.base.typed_numbers import brief
from bandit_explorer.experiments.measure import checkpoints
from bandit_explorer.experiments.proofs import lemma
from bandit_explorer.experiments.proofs.counts import EPSILON_STEPS, CountsMeasure
from bandit_explorer.experiments.proofs.coverage import place_of
from bandit_explorer.experiments.proofs.sums import RunSums
from bandit_explorer.experiments.request import ChartRequest, Plan
from bandit_explorer.model.policies.ucb.ucb_anytime import UcbAnytime
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.charts.contract import Overlay
from bandit_explorer.presentation.charts.marks import Axis, Form, Mark, Role, Stop, Target
from bandit_explorer.presentation.charts.notes import unfinished_runs
from bandit_explorer.presentation.charts.proofs.base import MeasuredLines, measuring
from bandit_explorer.presentation.charts.subject import ChartSubject
from bandit_explorer.presentation.charts.traits import ChartInput
from bandit_explorer.presentation.view.axes.ranges import Frame, Span
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.theory.bounds import BOUNDS, evaluate_bound
from bandit_explorer.theory.bounds.chapter_8 import best_epsilon_share

_LOG_AXIS_BOTTOM = -2  # The axis starts at a hundredth of a round.
_AXIS_HEADROOM = 40  # It ends at so many times the sum of the least values of the two bounds.


class _WithinGap(ChartSubject):
    """A subject that is a suboptimal arm, and one of the measured steps of ε below its gap."""

    usual_step = EPSILON_STEPS // 2

    @property
    def arms(self) -> list[int]:
        """The suboptimal arms, from the smallest gap; or all arms, if none is suboptimal."""
        gaps = self.environment.gaps
        suboptimal = [arm for arm in np.argsort(gaps, kind="stable").tolist() if gaps[arm]]
        return suboptimal if suboptimal else super().arms

    def _largest_epsilon(self) -> float:
        return float(self.environment.gaps[self.arm])

    @property
    def epsilon(self) -> float:
        return self.epsilon_at(self.epsilon_step)

    def check_epsilon(self) -> None:
        allowed = Number("", "", 0, self.epsilon_range, above_low=True, below_high=True)
        with inside("epsilon"):
            allowed.clean(self.view.epsilon)


class Threshold(Overlay):
    """The line μ* − ε, and which of the two counts of the book's (8.4) this round adds to.

    Attributes:
        best: The best arm.
        arm: The suboptimal arm whose pulls are counted.
        level: The height μ* − ε.
        first: Whether the round adds to count 1, since the best arm's index is at most `level`.
        second: Whether it adds to count 2, since `arm` is pulled with an index of at least `level`.
    """

    margin = 3.2

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        environment = snapshot.scenario.environment
        subject = _WithinGap(environment, snapshot.view)
        self.best = int(environment.means.argmax())
        self.arm = subject.arm
        self.level = float(environment.means[self.best] - subject.epsilon)
        self.first = self.second = False
        if snapshot.cursor.shows_choice:
            indices = snapshot.state.indices
            is_past_first_pulls = snapshot.cursor.round > environment.arm_count
            self.first = bool(is_past_first_pulls and indices[self.best] <= self.level)
            self.second = bool(snapshot.chosen == self.arm and indices[self.arm] >= self.level)
        if self.second:
            name = snapshot.explainer.name(self.arm)
            self.sentence = f"{name} is pulled with its index above μ* − ε, which adds to count 2."
        elif self.first:
            name = snapshot.explainer.name(self.best)
            self.sentence = (
                f"The index of the best arm, {name}, is below μ* − ε, which adds to count 1."
            )


class Counts(MeasuredLines):
    """The chart of Theorem 8.1's two counts against ε, up to the cursor's round."""

    key = "counts"
    name = "Why a worse arm is pulled (Theorem 8.1)"
    title = "A worse arm's pulls"
    about = UcbAnytime
    takes = (ChartInput.ARM, ChartInput.RUNS, ChartInput.EPSILON)
    subject = _WithinGap
    scales = ("log",)
    overlay_type = Threshold
    x_axis = Axis("ε")

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        scenario, policy = self.scenario, self.policy
        assert isinstance(policy, UcbAnytime)
        run_sums = snapshot.found(RunSums)
        checkpoint = self.rebuild_key(snapshot)
        self._runs = run_sums.runs
        self._round = int(checkpoints(scenario.horizon)[checkpoint])
        self._gap = float(scenario.environment.gaps[self.answered.arm])
        self._sigma = policy.sigma_in(scenario.environment)
        self._log_f = lemma.log_f(scenario, policy, self._round)
        self._final_log_f = lemma.log_f(scenario, policy, scenario.horizon)
        self.unfinished = unfinished_runs(run_sums.runs, self.answered.runs)
        self.stops = self._gap * np.arange(1, EPSILON_STEPS) / EPSILON_STEPS
        self.home = _WithinGap(scenario.environment, self.view).epsilon_step - 1
        self.y_axis = Axis(f"rounds, for {self.arm_name}")

        first_count, second_count = run_sums.sums[checkpoint] / run_sums.runs
        self._add_lines(first_count, second_count)
        chosen_epsilon = Mark("", Role.RUN, 0, form=Form.UPRIGHT, x=self.stops[[self.home]])
        self.unlisted += [self._ring_at_best_epsilon(), chosen_epsilon]

    def _bounds_at(self, epsilons: Floats) -> tuple[Floats, Floats]:
        """The proof's bounds on the two counts."""
        first = lemma.first_count_bound(epsilons, self._sigma)
        second = lemma.kappa_bound(self._log_f, self._gap - epsilons, self._sigma)
        return first, second

    def _add_lines(self, first_count: Floats, second_count: Floats) -> None:
        """Add the mean counts and their bounds.

        Each count has one more entry at each end than there are stops. The second count's last
        entry is the arm's mean number of pulls.
        """
        first_bound, second_bound = self._bounds_at(self.stops.astype(np.float64))
        theorem = next(bound for bound in BOUNDS if bound.id == "theorem-8.1-published")
        why_not = evaluate_bound(theorem, self.scenario, self.policy).why_not
        theorem_remark = f"does not apply: {why_not}" if why_not else ""
        warning = self.policy.warning(self.scenario.environment)
        lemma_remark = f"does not apply: {warning}" if warning else "Lemma 8.1, at Δ − ε"

        self.add_line("Count 1", Role.MEASURED, 0, first_count[1:-1], remark="best index ≤ μ* − ε")
        self.add_line("5σ²/ε²", Role.LIMIT, 0, first_bound, remark=theorem_remark)
        self.add_line(
            "Count 2", Role.MEASURED, 2, second_count[1:-1], remark="pulled, index ≥ μ* − ε"
        )
        self.add_line(
            "Bound on count 2", Role.LIMIT, 2, second_bound, remark=lemma_remark, column="Lemma 8.1"
        )
        self.add_line("Mean pulls", Role.TOTAL, 1, np.full_like(first_bound, second_count[-1]))
        self.add_line(
            "Both bounds",
            Role.LIMIT,
            1,
            first_bound + second_bound,
            remark=theorem_remark or "Theorem 8.1",
        )

    def _ring_at_best_epsilon(self) -> Mark:
        """A ring where the sum of the two bounds is least."""
        epsilon = np.array([self._gap * best_epsilon_share(self._log_f, c=1)])
        first_bound, second_bound = self._bounds_at(epsilon)
        least = first_bound + second_bound
        caption = f"least {brief(least[0])}, at {brief(epsilon[0])}"
        return Mark("", Role.MEASURED, 1, form=Form.RING, x=epsilon, y=least, caption=caption)

    @staticmethod
    def experiment(request: ChartRequest, progress: Progress) -> Plan:
        return measuring(request, CountsMeasure(request.arm))

    @classmethod
    def request(cls, scenario: Scenario, view: ViewState) -> ChartRequest:
        # Every ε is measured at once, so the chosen one is no part of the request.
        return super().request(scenario, view)._replace(epsilon=0.0)

    @classmethod
    def why_not(cls, scenario: Scenario, view: ViewState) -> str:
        if reason := super().why_not(scenario, view):
            return reason
        if not scenario.environment.gaps.any():
            return "This proof is about a suboptimal arm, and here every arm is best."
        return ""

    @classmethod
    def export_keywords(cls, *, as_table: bool) -> set[str]:
        keywords = super().export_keywords(as_table=as_table)
        return keywords - {"epsilon"} if as_table else keywords  # The table has every ε.

    def rebuild_key(self, snapshot: Snapshot) -> int:
        """The index of the last checkpoint up to the cursor."""
        return place_of(snapshot.cursor.played, self.scenario.horizon)

    def subtitle(self, stop: Stop) -> str:
        return f"ε = {self.x_text(stop)}, t = {self._round:,}, {self.runs_text(self._runs)}"

    def x_span(self) -> Span:
        return Span(0, self._gap)

    def frame(self, *, every_bound: bool = False) -> Frame:
        """The frame for the bounds at the horizon, so that it holds still while the run plays."""
        gap = np.array([self._gap])
        first_bound = lemma.first_count_bound(gap, self._sigma)[0]
        second_bound = lemma.kappa_bound(self._final_log_f, gap, self._sigma)[0]
        top = math.log10(_AXIS_HEADROOM * (second_bound + first_bound))
        return Frame(self.x_span(), Span(_LOG_AXIS_BOTTOM, top))

    def target(self, stop: int, distance: Callable[[float], float]) -> Target:
        return Target(self.answered.policy, epsilon=float(self.stops[stop]))
