"""Theorem 8.1's two counts against ε, and the line μ* − ε on the arms."""

import math
from collections.abc import Callable

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.errors import inside
from bandit_explorer.base.parameters import Number
from bandit_explorer.base.typed_numbers import brief
from bandit_explorer.experiments.batch import Progress, checkpoints
from bandit_explorer.experiments.probe import Probed
from bandit_explorer.experiments.proofs import lemma
from bandit_explorer.experiments.proofs.counts import EPSILON_STEPS, CountsProbe
from bandit_explorer.experiments.proofs.coverage import place_of
from bandit_explorer.experiments.request import ChartRequest, Plan
from bandit_explorer.model.policies.ucb_anytime import UcbAnytime
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.charts.contract import (
    Axis,
    Mark,
    Overlay,
    Stop,
    Target,
    unfinished_runs,
)
from bandit_explorer.presentation.charts.proofs import MeasuredLines, probing
from bandit_explorer.presentation.charts.subject import Subject
from bandit_explorer.presentation.view.ranges import Frame, Span
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.theory.bounds import BOUNDS, evaluate_bound
from bandit_explorer.theory.bounds.chapter_8 import best_epsilon_share


class _WithinGap(Subject):
    """A subject that is a suboptimal arm, and one of the measured steps of ε below its gap."""

    usual_step = EPSILON_STEPS // 2

    @property
    def arms(self) -> list[int]:
        gaps = self.environment.gaps
        return [
            arm for arm in np.argsort(gaps, kind="stable").tolist() if gaps[arm]
        ] or super().arms

    def _reach(self) -> float:
        return float(self.environment.gaps[self.arm])

    @property
    def epsilon(self) -> float:
        return self.epsilon_at(self.epsilon_step)

    def check_epsilon(self) -> None:
        allowed = Number("", "", 0, self.epsilon_range, above_low=True, below_high=True)
        with inside("epsilon"):
            allowed.clean(self.view.epsilon)


class Threshold(Overlay):
    """The line μ* − ε, and which of the two counts of (8.4) this round adds to."""

    def __init__(self, snapshot: Snapshot) -> None:
        environment, indices = snapshot.scenario.environment, snapshot.state.indices
        subject, name = _WithinGap(environment, snapshot.view), snapshot.context.name
        self.best, self.arm = best, arm = int(environment.means.argmax()), subject.arm
        self.level = level = float(environment.means[best] - subject.epsilon)
        now, opened = snapshot.cursor.is_deciding, snapshot.cursor.round > environment.arm_count
        self.first = bool(now and opened and indices[best] <= level)
        self.second = bool(now and snapshot.chosen == arm and indices[arm] >= level)
        if self.second:
            said = f"{name(arm)} is pulled with its index above μ* − ε"
            self.sentence = f"{said}, which adds to count 2."
        elif self.first:
            said = f"The index of the best arm, {name(best)}, is below μ* − ε"
            self.sentence = f"{said}, which adds to count 1."


class Counts(MeasuredLines):
    """The chart of Theorem 8.1's two counts against ε, up to the cursor's round."""

    title = name = "Theorem 8.1"
    key, about, scales, takes = "counts", UcbAnytime, ("log",), ("arm", "runs", "epsilon")
    subject, overlay_margin = _WithinGap, 3.2
    x_axis = Axis("ε")

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self.found = snapshot.found(Probed)
        self.unfinished = unfinished_runs(self.found.runs, self.question.runs)
        scenario, policy, environment = self.scenario, self.policy, self.scenario.environment
        assert isinstance(policy, UcbAnytime)
        self._gap = gap = float(environment.gaps[self.question.arm])
        place = self.rebuild_key(snapshot)
        self._round = int(checkpoints(scenario.horizon)[place])
        self.stops = epsilons = gap * np.arange(1, EPSILON_STEPS) / EPSILON_STEPS
        self.home = _WithinGap(environment, self.view).epsilon_step - 1
        self.y_axis = Axis(f"rounds, for {self.arm_name}")
        first, second = self.found.sums[place] / self.found.runs
        a = lemma.log_f(scenario, policy, self._round)
        sigma = policy.sigma_in(environment)

        def bounds(epsilon: Floats) -> tuple[Floats, Floats]:
            return lemma.first_count_bound(epsilon, sigma), lemma.kappa_bound(
                a, gap - epsilon, sigma
            )

        theorem = next(bound for bound in BOUNDS if bound.id == "theorem-8.1-published")
        why_not = evaluate_bound(theorem, scenario, policy).why_not
        void, (one, two) = why_not and f"does not apply: {why_not}", bounds(epsilons)
        unmet = (broken := policy.warning(environment)) and f"does not apply: {broken}"
        best = np.array([gap * best_epsilon_share(a, c=1)])
        least = np.add(*bounds(best))
        self.curves += [
            self.line("Count 1", "measured", 0, first[1:-1], remark="best index ≤ μ* − ε"),
            self.line("5σ²/ε²", "limit", 0, one, remark=void),
            self.line("Count 2", "measured", 2, second[1:-1], remark="pulled, index ≥ μ* − ε"),
            self.line("Lemma 8.1", "limit", 2, two, remark=unmet or "at Δ − ε"),
            self.line("Mean pulls", "total", 1, np.full_like(one, second[-1])),
            self.line("Both bounds", "limit", 1, one + two, remark=void),
        ]
        caption = f"least {brief(least[0])}, at {brief(best[0])}"
        self.unlisted += [
            Mark("", "measured", 1, form="ring", x=best, y=least, caption=caption),
            Mark("", "run", 0, form="upright", x=epsilons[self.home : self.home + 1]),
        ]
        # The range is the horizon's, so that it holds still while the run plays.
        last = lemma.kappa_bound(
            lemma.log_f(scenario, policy, scenario.horizon), np.array([gap]), sigma
        )
        self._top = math.log10(40 * (last[0] + lemma.first_count_bound(np.array([gap]), sigma)[0]))

    @staticmethod
    def experiment(request: ChartRequest, progress: Progress) -> Plan:
        return probing(request, CountsProbe(request.arm))

    @classmethod
    def request(cls, scenario: Scenario, view: ViewState) -> ChartRequest:
        return super().request(scenario, view)._replace(epsilon=0.0)  # all are measured at once

    @classmethod
    def why_not(cls, scenario: Scenario, view: ViewState) -> str:
        all_best = "This proof is about a suboptimal arm, and here every arm is best."
        return super().why_not(scenario, view) or all_best * (not scenario.environment.gaps.any())

    @classmethod
    def overlay(cls, snapshot: Snapshot) -> Threshold:
        return Threshold(snapshot)

    @classmethod
    def heeded(cls, *, as_table: bool) -> set[str]:
        keywords = super().heeded(as_table=as_table)
        return keywords - {"epsilon"} if as_table else keywords  # The table has every ε.

    def rebuild_key(self, snapshot: Snapshot) -> int:
        return place_of(snapshot.cursor.played, self.scenario.horizon)

    def subtitle(self, stop: Stop) -> str:
        return f"ε = {self.at(stop)}, t = {self._round:,}, {self.runs(self.found.runs)}"

    def x_span(self) -> Span:
        return Span(0, self._gap)

    def frame(self, *, every_bound: bool = False) -> Frame:
        return Frame(self.x_span(), Span(-2, self._top))

    def target(self, stop: int, distance: Callable[[float], float]) -> Target:
        return Target(self.question.policy, epsilon=float(self.stops[stop]))
