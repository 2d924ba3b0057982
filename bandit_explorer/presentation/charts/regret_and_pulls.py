"""The usual charts of one run: its regret, its pull counts, and the scores of a class's game."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.typed_numbers import brief
from bandit_explorer.presentation.charts.contract import HIDDEN, REGRET_SCALES
from bandit_explorer.presentation.charts.marks import Mark, Role, Stop
from bandit_explorer.presentation.charts.notes import regret_note, regret_title
from bandit_explorer.presentation.charts.one_run import WIDEST_VALUE, OneRunChart
from bandit_explorer.presentation.view import shown_bounds
from bandit_explorer.presentation.view.axes.observed_axis import has_public_range, public_noise
from bandit_explorer.presentation.view.axes.ranges import Frame, Span
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.simulation.trace import Trace
from bandit_explorer.theory.bounds import BoundEvaluation

_MOST_ARMS_IN_ORDER = 12


class RegretChart(OneRunChart):
    """The chart of each policy's regret, with the selected policy's bounds."""

    key = "regret"
    name = "Regret"
    realised_name = "With realised"
    counterpart = "mean-regret"
    scales = REGRET_SCALES
    has_bounds = True
    ghost_role = Role.POLICY

    def __init__(self, snapshot: Snapshot) -> None:
        scenario, view = snapshot.scenario, snapshot.view
        quantity = regret_title("regret" if view.realised else "pseudo-regret", scenario)
        super().__init__(snapshot, self.name, quantity)
        self.y_axis = self.y_axis._replace(signed=True)
        self.bounds_heading = shown_bounds.heading(scenario, view.policy)
        this_run = shown_bounds.of_this_run(snapshot)
        evaluations = shown_bounds.drawn_bounds(this_run, view, in_any_round=True)
        self.bounds += [self._bound_mark(evaluation) for evaluation in evaluations]
        if view.means_hidden:
            self.notice = HIDDEN
            return
        self.note = regret_note(scenario, self.scale)
        for position, trace in enumerate(snapshot.run.traces):
            if trace.notice:
                continue
            label, column = scenario.policy_labels[position], scenario.policy_headings[position]
            curve = Mark(label, Role.POLICY, position, after=trace.regret_after, column=column)
            self.curves.append(curve)
            if view.realised:
                realised = Mark(
                    f"{label}, realised",
                    Role.REALISED,
                    position,
                    after=trace.realised_regret_after,
                    column=f"{column}, realised",
                )
                self.curves.append(realised)

    def _bound_mark(self, evaluation: BoundEvaluation) -> Mark:
        mark = replace(Mark.of_bound(evaluation), after=evaluation.after)
        return replace(mark, caption=f"{brief(self.y_at(mark, self.horizon))} at T")

    def readout(self, mark: Mark, stop: Stop) -> tuple[str, str]:
        """A mark's value and remark. A bound's remark says if it is vacuous at that stop."""
        value, remark = super().readout(mark, stop)
        evaluation = mark.evaluation
        if evaluation is None:
            return value, remark
        round = self._round_read(mark, stop)
        is_vacuous = False
        if round > 0 and self._can_be_vacuous(evaluation):
            bound = float(evaluation.after(np.array([round]))[0])
            is_vacuous = evaluation.is_vacuous(bound, round)
        return value, _bound_remark(evaluation, is_vacuous=is_vacuous)

    def widest_readout(self, mark: Mark) -> tuple[str, str]:
        if mark.evaluation is None:
            return WIDEST_VALUE, ""
        is_vacuous = self._can_be_vacuous(mark.evaluation)
        return WIDEST_VALUE, _bound_remark(mark.evaluation, is_vacuous=is_vacuous)

    def _can_be_vacuous(self, evaluation: BoundEvaluation) -> bool:
        if self.view.means_hidden:  # Whether a bound is vacuous depends on the gaps.
            return False
        return evaluation.applies and evaluation.bound.kind.is_guarantee


def _bound_remark(evaluation: BoundEvaluation, *, is_vacuous: bool) -> str:
    tag = shown_bounds.tag(evaluation)
    return f"{tag}, {shown_bounds.VACUOUS}" if is_vacuous else tag


class PullsChart(OneRunChart):
    """The chart of how often the selected policy has pulled each arm."""

    key = "pulls"
    name = "Pull counts"
    counterpart = "decomposition"
    ghost_role = Role.ARM

    def __init__(self, snapshot: Snapshot) -> None:
        scenario = snapshot.scenario
        super().__init__(snapshot, "Pulls", f"pulls by {scenario.policy_labels[snapshot.policy]}")
        cache = _PullsCache(snapshot.trace)
        for arm, label in enumerate(scenario.arm_labels):
            self.curves.append(Mark(label, Role.ARM, arm, after=partial(cache.pulls_after, arm)))
        # Of many arms the legend lists only the first few, so those should be the most pulled.
        if len(self.curves) > _MOST_ARMS_IN_ORDER and not snapshot.hides_future:
            end = np.array([self.horizon])
            self.curves.sort(key=lambda mark: -cache.pulls_after(mark.position, end)[0])


class _PullsCache:
    """All arms' pull counts after the rounds last asked for, since each mark asks in turn."""

    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self._rounds: Ints | None = None
        self._pulls = np.empty((0, 0))

    def pulls_after(self, arm: int, rounds: Ints) -> Floats:
        if rounds is not self._rounds:
            self._pulls = self._trace.pulls_after(rounds).astype(np.float64)
            self._rounds = rounds
        return self._pulls[:, arm]


class GameChart(OneRunChart):
    """A game's chart: total reward while the means are hidden, and then regret."""

    def __init__(self, snapshot: Snapshot) -> None:
        scenario = snapshot.scenario
        means_hidden = snapshot.view.means_hidden
        if means_hidden:
            super().__init__(snapshot, "Total reward", "Total reward")
        else:
            super().__init__(snapshot, "Regret", regret_title("pseudo-regret", scenario))
        for position, trace in enumerate(snapshot.run.traces):
            role = Role.CLASS if position == snapshot.policy else Role.POLICY
            after = trace.total_after if means_hidden else trace.regret_after
            label, column = scenario.policy_labels[position], scenario.policy_headings[position]
            self.curves.append(Mark(label, role, position, after=after, column=column))
        # The class is the game's last policy, and should be the legend's first.
        self.curves.insert(0, self.curves.pop())
        if means_hidden:
            self._y_span = self._span_of_totals(snapshot)
        else:
            curves = [self.readings(mark, np.arange(self._played + 1)) for mark in self.curves]
            self._y_span = self.scale.y_span(curves, [], every_bound=False)

    @classmethod
    def can_follow(cls) -> bool:
        return False  # The class should see how much of the game is left.

    def _span_of_totals(self, snapshot: Snapshot) -> Span:
        """The range of total reward, which must not give the means away.

        It is all that coins can pay, or else what the pulls so far lead one to expect.
        """
        environment = snapshot.scenario.environment
        if has_public_range(environment):
            return Span(0, float(self.horizon)).padded(0)
        played = np.array([self._played])
        totals = [self.readings(mark, played)[0] for mark in self.curves]
        expected = [total * self.horizon / max(self._played, 1) for total in totals]
        two_deviations = 2 * public_noise(environment) * math.sqrt(self.horizon)
        low = min(expected) - two_deviations
        high = max(expected) + two_deviations
        return Span(min(low, 0), max(high, 0)).padded(0)

    def frame_until(self, last: int, *, every_bound: bool = False) -> Frame:
        return Frame(self.scale.round_span(last), self._y_span)
