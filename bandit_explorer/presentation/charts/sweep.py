"""Mean regret, or mean reward, against the number that a sweep varies."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import ClassVar

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.typed_numbers import brief, fixed, with_error
from bandit_explorer.experiments.batch import Progress
from bandit_explorer.experiments.request import ChartRequest, Plan
from bandit_explorer.experiments.sweep_parameters import sweep_parameter, with_some_sweep, word_for
from bandit_explorer.experiments.sweeps import SweepPlan, SweepResult
from bandit_explorer.model.policy_base.constants import Constant
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation import assumptions
from bandit_explorer.presentation.charts.contract import (
    Axis,
    Chart,
    Mark,
    Stop,
    Target,
    regret_note,
    regret_title,
    unfinished_runs,
)
from bandit_explorer.presentation.view import shown_bounds, tables
from bandit_explorer.presentation.view.ranges import Frame, Span
from bandit_explorer.presentation.view.scales import SCALES, Scale
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.theory.bounds import BOUNDS, BoundEvaluation, Kind

_WITHIN_REACH = 1.5  # ems between a click and the point that it opens


class SweepChart(Chart):
    title = name = "Sweep"
    key, needs = "sweep", "sweep"
    scales: ClassVar[tuple[str, ...]] = ("auto", "linear", "log", "log-x", "log-log")
    alone = still = True
    headroom, ghost_role = 2, "policy"
    has_bounds: ClassVar[bool] = True

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        result = snapshot.found(SweepResult)
        self._result, plan, scenario = result, result.plan, result.scenario
        self._policy = policy = min(snapshot.policy, len(scenario.policies) - 1)
        self._by_horizon = plan.parameter.path == "horizon"
        self._means, self._errors = self._measure()
        # Whoever tunes a number looks for its best value; whoever tests a policy, for its worst.
        is_tuning = plan.parameter.shared or isinstance(plan.parameter.number, Constant)
        is_tuning = is_tuning or plan.parameter.path.endswith((".window", ".discount"))
        self._seeks = "best" if is_tuning or not self.has_bounds else "worst"
        self._is_study = bool(plan.parameter.shared)
        self.title = "Parameter study" if self._is_study else self.name
        self._peaks: dict[int, str] = {}  # in words, by policy
        self.scale = self.scale_for(scenario, self.view)
        self.note = regret_note(scenario, self.scale)
        self._order = np.argsort(result.values, kind="stable")
        self.stops = result.values[self._order]
        self.x_axis = Axis(plan.parameter.title, whole=plan.parameter.number.whole)
        when = "" if self._by_horizon else f" at T = {scenario.horizon:,}"
        # Over horizons that take in more and more changes, regret follows no power of T.
        varying = next(
            (s for point in plan.points for s in point if not s.environment.is_stationary), None
        )
        self._sloped = self._by_horizon and varying is None
        quantity = regret_title("mean regret", varying or plan.points[0][0])
        if not self.has_bounds:
            quantity, self._sloped = "mean reward", False
            when = " of a round" if self._by_horizon else f" over {scenario.horizon:,} rounds"
        quantity += ", worst gap" * bool(plan.sweep.worst_gaps)
        self.y_axis = Axis(quantity + when, signed=True)
        self._fitted = self._sloped and self.scale.log_x and self.scale.log_y
        self.bounds_heading = shown_bounds.heading(scenario, policy)
        for position in np.flatnonzero(plan.wanted.any(axis=0)).tolist():
            self._add_curve(position)
        self.bounds += self._bounds(spread=self.view.spread)
        self.unfinished = self._what_is_unfinished(snapshot)

    def _what_is_unfinished(self, snapshot: Snapshot) -> str:
        plan = self._result.plan
        can_run = [policy not in snapshot.idle_policies for policy in plan.scenario.policies]
        if not np.isfinite(self._means[plan.wanted & can_run]).all():
            return "Unfinished: some points are missing"
        standings = (each for row in self._result.standings for each in row if each)
        fewest = min((standing.runs for standing in standings), default=plan.sweep.runs)
        return unfinished_runs(fewest, plan.sweep.runs)

    def broken_assumptions(self, snapshot: Snapshot) -> list[str]:
        return assumptions.broken_in_sweep(self._result.plan)

    def _measure(self) -> tuple[Floats, Floats]:
        return self._result.regret_mean, self._result.regret_se

    def _bounds(self, *, spread: bool) -> list[Mark]:
        if not self.has_bounds:
            return []
        view = replace(self.view, policy=self._policy, spread=spread)
        evaluations = shown_bounds.drawn_bounds(self._result.scenario, view)
        # A rate for one gap, in the limit, says nothing of the worst gap at each horizon.
        skipped = Kind.ASYMPTOTIC if self._result.plan.sweep.worst_gaps else None
        return [self._bound(v) for v in evaluations if v.bound.kind is not skipped]

    @staticmethod
    def experiment(request: ChartRequest, progress: Progress) -> Plan:
        sweep = SweepPlan(with_some_sweep(request.scenario), partial(progress, 0.0))
        for position, policy in enumerate(request.scenario.policies):  # so drawing need not wait
            for bound in (b for b in BOUNDS if b.headline and isinstance(policy, b.policy)):
                sweep.evaluations(bound, position)
                progress(0.0)
        return Plan(sweep.specs, sweep.result)

    @classmethod
    def scale_for(cls, scenario: Scenario, view: ViewState) -> Scale:
        asked, sweep = cls.scale_in(view), with_some_sweep(scenario).sweep
        assert sweep is not None
        parameter = sweep_parameter(scenario, sweep.vary)
        values = sweep.grid(whole=parameter.number.whole)
        if min(values) <= 0:
            return SCALES["log" if asked in ("log", "log-log") else "linear"]
        spread = max(values) >= 30 * min(values) if sweep.values else sweep.spacing == "log"
        grows = parameter.path == "horizon" and cls.has_bounds
        usual = "log-log" if grows else "log-x" if spread else "linear"
        return SCALES[usual if asked == "auto" else asked]

    def _add_curve(self, position: int) -> None:
        result, x = self._result, self.stops
        mean, error, gaps = (
            table[self._order, position] for table in (self._means, self._errors, result.worst_gaps)
        )
        sign = -1 if self._seeks == "best" and self.has_bounds else 1
        peak, wanted = int(np.nan_to_num(sign * mean, nan=-np.inf).argmax()), result.plan.wanted
        # While some points are missing, its peak may be yet to come.
        has_peak = np.isfinite(mean[wanted[self._order, position]]).all() and (
            np.nanmax(mean) > np.nanmin(mean) if self._seeks == "best" else mean[peak] != 0
        )
        slope, intercept = result.fits[position]

        def value(stop: Stop) -> str:
            at = peak if stop is None else stop
            return with_error(mean[at], error[at])

        def remark(stop: Stop) -> str:
            at, parts = peak if stop is None else stop, []
            if self._sloped:
                parts.append(f"slope {fixed(slope, 2)}")
            elif has_peak:
                parts.append(f"{self._seeks} at {brief(x[peak])}")
            if math.isfinite(gaps[at] + mean[at]):
                parts.append(f"gap {brief(gaps[at])}")
            return ", ".join(parts)

        mark = partial(Mark, position=position)
        label = result.scenario.policy_labels[position]
        if own := result.plan.parameter.shared.get(position):
            label = f"{self._name_of(position)} ({word_for(own)})"
        bars = {"low": mean - error, "high": mean + error}
        self.curves.append(
            mark(label, "policy", form="points", x=x, y=mean, value=value, remark=remark, **bars)
        )
        if has_peak and not self._sloped:
            part, text = slice(peak, peak + 1), value(None).partition(" ±")[0]
            self._peaks[position] = f"{self._seeks} {text}, at {brief(x[peak])}"
            # A study's curves cross all round their peaks, so its words go with the names.
            text = "" if self._is_study else self._peaks[position]
            self.unlisted.append(
                mark("", "policy", form="ring", x=x[part], y=mean[part], caption=text)
            )
        if self._fitted and math.isfinite(slope):
            ends = x[mean > 0][[0, -1]]
            fitted = np.exp(intercept + slope * np.log(ends))
            self.unlisted.append(mark("", "fit", x=ends, y=fitted))

    def _name_of(self, position: int) -> str:
        """A policy's label in a study, which must not quote the number that is being varied."""
        scenario = self._result.scenario
        policy, titles = scenario.policies[position], [p.own_title for p in scenario.policies]
        number = f" #{position + 1}" * (titles.count(policy.own_title) > 1)
        return policy.one_line_name or policy.own_title + number

    def _bound(self, evaluation: BoundEvaluation) -> Mark:
        """A bound's mark: where it applies or, if asked for though it never does, everywhere."""
        each = self._result.plan.evaluations(evaluation.bound, self._policy)
        each = [each[point] for point in self._order]
        shown = next((one for one in each if one.applies), each[0])
        values = np.array([v.at_horizon if v.applies == shown.applies else np.nan for v in each])
        if evaluation.bound.uses_gaps and evaluation.bound.kind is not Kind.TRIVIAL:
            # Many a bound soars as the gap closes and is 0 once it has; no line joins the two.
            values[[not one.environment.gaps.any() for one in each]] = np.nan
        tag = shown_bounds.tag(shown).removesuffix(", at T only")
        if len({getattr(one.tuning, "delta", None) for one in each}) > 1 and shown.applies:
            tag = shown.bound.kind.label.replace("with probability", "prob.")

        # At rest it is read where the policy is at its worst, beside the number that it bounds.
        home = int(np.nan_to_num(self._means[self._order, self._policy], nan=-1).argmax())

        def remark(stop: Stop) -> str:
            one = each[home if stop is None else stop]
            if not one.applies:
                return shown_bounds.tag(one)
            return tag + f", {shown_bounds.VACUOUS}" * (one.bound.kind.is_guarantee and one.vacuous)

        def value(stop: Stop) -> str:
            return brief(values[home if stop is None else stop])

        return Mark(
            *Mark.naming(shown),
            x=self.stops,
            y=values,
            value=value,
            remark=remark,
            caption=f"up to {brief(np.fmax.reduce(values))}",
        )

    def end_readout(self, mark: Mark, stop: Stop) -> tuple[str, str]:
        """At rest a curve's label has its slope, if any, or in a study its best point."""
        value, remark = self.readout(mark, stop)
        is_resting = stop is None
        if is_resting and mark.role == "policy" and not mark.is_ghost:
            if self._is_study:
                return self._peaks.get(mark.position, ""), ""
            return remark.partition(",")[0] * self._sloped, ""
        return value * (not is_resting), remark

    def widest(self, mark: Mark) -> tuple[str, str]:
        value, remark = super().widest(mark)
        return max(value, self.end_readout(mark, None)[0], key=len), remark

    def _reach(self, bound: Mark) -> Floats:
        return bound.y

    def subtitle(self, stop: Stop) -> str:
        if stop is not None:
            return f"at {self.x_axis.title} = {brief(self.stops[stop])}"
        runs = self._result.plan.sweep.runs
        if self.unfinished:
            return f"mean ± s.e. of {runs:,} runs, unfinished"
        if self._fitted:
            return f"mean ± s.e. of {runs:,} runs; pale lines are the fits"
        return f"mean ± s.e. of {runs:,} runs"

    def x_span(self) -> Span:
        return Span(*self.scale.x(self.stops[[0, -1]]).tolist()).padded(0.035)

    def target(self, stop: int, distance: Callable[[float], float]) -> Target | None:
        point = int(self._order[stop])
        distances = [distance(mean) for mean in self._means[point].tolist()]
        near = [(d, k != self._policy, k) for k, d in enumerate(distances) if d < _WITHIN_REACH]
        if not near:
            return None
        policy = min(near)[-1]
        return Target(policy, scenario=self._result.opened(point, policy))

    def table(self) -> Iterator[tables.Row]:
        bounds, places = self._bounds(spread=True), np.argsort(self._order)  # with every column
        names = [tables.bound_column(mark.evaluation) for mark in bounds if mark.evaluation]

        def more(point: int, policy: int) -> tables.Row:
            values = [m.y[places[point]] if policy == self._policy else np.nan for m in bounds]
            return tables.cells(np.array(values + [self._result.slopes[policy]] * self._by_horizon))

        return tables.sweep_table(self._result, [*names, *["slope"] * self._by_horizon], more)


class RewardSweep(SweepChart):
    title = name = "Sweep of reward"
    key, scales, has_bounds = "sweep-reward", ("auto", "linear", "log-x"), False

    def _measure(self) -> tuple[Floats, Floats]:
        return self._result.reward_mean, self._result.reward_se

    def frame(self, *, every_bound: bool = False) -> Frame:
        errors = np.nan_to_num(self._errors)
        values = np.concatenate([self._means - errors, self._means + errors], axis=None)
        values = np.concatenate([values, *(ghost.y for ghost in self.ghosts)])
        values = values[np.isfinite(values)]
        span = Span(float(values.min()), float(values.max())) if len(values) else Span(0, 1)
        return Frame(self.x_span(), span.padded(0.12))
