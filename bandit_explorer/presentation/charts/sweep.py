"""Mean regret against the number that a sweep varies."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.typed_numbers import brief, fixed, with_error
from bandit_explorer.experiments.batch import Progress
from bandit_explorer.experiments.request import ChartRequest, Plan
from bandit_explorer.experiments.sweep_parameters import with_some_sweep
from bandit_explorer.experiments.sweeps import SweepPlan, SweepResult
from bandit_explorer.presentation.charts.contract import (
    Axis,
    Chart,
    Mark,
    Stop,
    Target,
    regret_title,
)
from bandit_explorer.presentation.view import shown_bounds, tables
from bandit_explorer.presentation.view.ranges import Span
from bandit_explorer.presentation.view.scales import SCALES
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.theory.bounds import BOUNDS, BoundEvaluation, Kind

_WITHIN_REACH = 1.5  # ems between a click and the point that it opens


class SweepChart(Chart):
    title = name = "Sweep"
    key, needs, scales = "sweep", "sweep", ("auto", "linear", "log", "log-x", "log-log")
    alone = still = True
    headroom, ghost_role, has_bounds = 2, "policy", True

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        result = snapshot.found(SweepResult)
        self._result, plan, scenario = result, result.plan, result.scenario
        self._policy = policy = min(snapshot.policy, len(scenario.policies) - 1)
        self._by_horizon = plan.parameter.path == "horizon"
        self.scale = SCALES[self._scale(self.scale_in(self.view))]
        self._order = np.argsort(result.values, kind="stable")
        self.stops = result.values[self._order]
        self.x_axis = Axis(plan.parameter.title, whole=plan.parameter.number.whole)
        when = "" if self._by_horizon else f" at T = {scenario.horizon:,}"
        # Over horizons that take in more and more changes, regret follows no power of T.
        varying = next(
            (s for point in plan.points for s in point if not s.environment.has_fixed_means), None
        )
        self._sloped = self._by_horizon and varying is None
        self.y_axis = Axis(
            regret_title("mean regret", varying or plan.points[0][0])
            + ", worst gap" * bool(plan.sweep.worst_gaps)
            + when
        )
        self._fitted = self._sloped and self.scale.log_x and self.scale.log_y
        self.bounds_heading = shown_bounds.heading(scenario, policy)
        for position in range(len(scenario.policies)):
            self._add_curve(position)
        self.bounds += self._bounds(spread=self.view.spread)

    def _bounds(self, *, spread: bool) -> list[Mark]:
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

    def _scale(self, asked: str) -> str:
        sweep, values = self._result.plan.sweep, self._result.values
        if values.min() <= 0:
            return "log" if asked in ("log", "log-log") else "linear"
        spread = values.max() >= 30 * values.min() if sweep.values else sweep.spacing == "log"
        usual = "log-log" if self._by_horizon else "log-x" if spread else "linear"
        return usual if asked == "auto" else asked

    def _add_curve(self, position: int) -> None:
        result, x = self._result, self.stops
        mean, error, gaps = (
            table[self._order, position]
            for table in (result.regret_mean, result.regret_se, result.worst_gaps)
        )
        worst = int(np.nan_to_num(mean, nan=-1).argmax())
        whole = bool(np.isfinite(mean).all())  # else its worst point may be yet to come
        slope, intercept = result.fits[position]

        def value(stop: Stop) -> str:
            at = worst if stop is None else stop
            return with_error(mean[at], error[at])

        def remark(stop: Stop) -> str:
            at, parts = worst if stop is None else stop, []
            if self._sloped:
                parts.append(f"slope {fixed(slope, 2)}")
            elif mean[worst] > 0 and whole:
                parts.append(f"worst at {brief(x[worst])}")
            if math.isfinite(gaps[at] + mean[at]):
                parts.append(f"gap {brief(gaps[at])}")
            return ", ".join(parts)

        mark = partial(Mark, position=position)
        label = result.scenario.policy_labels[position]
        bars = {"low": mean - error, "high": mean + error}
        self.curves.append(
            mark(label, "policy", form="points", x=x, y=mean, value=value, remark=remark, **bars)
        )
        if mean[worst] > 0 and whole and not self._sloped:
            part, text = slice(worst, worst + 1), value(None).partition(" ±")[0]
            text = f"worst {text}, at {brief(x[worst])}"
            self.unlisted.append(
                mark("", "policy", form="ring", x=x[part], y=mean[part], caption=text)
            )
        if self._fitted and math.isfinite(slope):
            ends = x[mean > 0][[0, -1]]
            fitted = np.exp(intercept + slope * np.log(ends))
            self.unlisted.append(mark("", "fit", x=ends, y=fitted))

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
        home = int(np.nan_to_num(self.curves[self._policy].y, nan=-1).argmax())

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
        """At rest a curve's label has its slope, if any; its ring has its worst point."""
        value, remark = self.readout(mark, stop)
        is_resting = stop is None
        if is_resting and mark.role == "policy" and not mark.is_ghost:
            return remark.partition(",")[0] * self._sloped, ""
        return value * (not is_resting), remark

    def _reach(self, bound: Mark) -> Floats:
        return bound.y

    def subtitle(self, stop: Stop) -> str:
        if stop is not None:
            return f"at {self.x_axis.title} = {brief(self.stops[stop])}"
        runs, done = self._result.plan.sweep.runs, np.isfinite(self._result.regret_mean).all()
        if done and self._fitted:
            return f"mean ± s.e. of {runs:,} runs; pale lines are the fits"
        return f"mean ± s.e. of {runs:,} runs" + ("" if done else ", unfinished")

    def x_span(self) -> Span:
        return Span(*self.scale.x(self.stops[[0, -1]]).tolist()).padded(0.035)

    def target(self, stop: int, distance: Callable[[float], float]) -> Target | None:
        point = int(self._order[stop])
        distances = [distance(mean) for mean in self._result.regret_mean[point].tolist()]
        near = [(d, k != self._policy, k) for k, d in enumerate(distances) if d < _WITHIN_REACH]
        if not near:
            return None
        policy = min(near)[-1]
        return Target(policy, scenario=self._result.opened(point, policy))

    def table(self) -> Iterator[tables.Row]:
        rows, policies = tables.sweep_table(self._result), len(self._result.scenario.policies)
        bounds = self._bounds(spread=True)  # so that it has every column
        evaluations = [mark.evaluation for mark in bounds if mark.evaluation]
        yield [*next(rows), *map(tables.bound_column, evaluations), *["slope"] * self._by_horizon]
        places = np.argsort(self._order)
        for number, row in enumerate(rows):
            point, policy = divmod(number, policies)
            values = [
                mark.y[places[point]] if policy == self._policy else np.nan for mark in bounds
            ]
            values += [self._result.slopes[policy]] * self._by_horizon
            yield [*row, *tables.cells(np.array(values))]
