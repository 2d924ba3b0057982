"""What the charts of a sweep share: a measure of each policy, against the number that varies."""

import math
from abc import abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import ClassVar

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.progress import Progress
from bandit_explorer.base.typed_numbers import brief, fixed
from bandit_explorer.experiments.request import ChartRequest, Plan
from bandit_explorer.experiments.sweep_parameters import sweep_parameter, with_some_sweep, word_for
from bandit_explorer.experiments.sweeps import SweepPlan, SweepResult
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation import assumptions
from bandit_explorer.presentation.charts.digits import MeasuredMean
from bandit_explorer.presentation.charts.experiment_chart import ExperimentChart
from bandit_explorer.presentation.charts.marks import (
    Axis,
    Form,
    Mark,
    Role,
    Stop,
    Target,
    stop_index,
)
from bandit_explorer.presentation.charts.notes import regret_note, regret_title, unfinished_runs
from bandit_explorer.presentation.charts.sweeps.peaks import Peak, is_flat, sought_peak
from bandit_explorer.presentation.charts.sweeps.sweep_bounds import sweep_bound_marks
from bandit_explorer.presentation.charts.traits import ChartData, Timing
from bandit_explorer.presentation.view import shown_bounds, tables
from bandit_explorer.presentation.view.axes.ranges import Span, in_percent
from bandit_explorer.presentation.view.axes.scales import SCALES, Scale
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.presentation.wording import counted, joined
from bandit_explorer.theory.bounds import BOUNDS

_CLICK_REACH = 1.5  # A click opens a point that is within so many ems.
_LOG_AXIS_RATIO = 30  # Listed values get a log axis if the largest is so many times the smallest.


class SweepChart(ExperimentChart):
    """A chart of one measure of each policy against the swept number, with each curve's peak.

    A "parameter study" is a sweep that varies a different number of each policy at once.
    The `stops` are the swept values in rising order. A `stop` is the index of the one that the user
    points at, or None if the user points at none. A curve is then read at its peak.
    """

    needs = ChartData.SWEEP
    timing = Timing.STILL
    replaces_arms = True
    ghost_role = Role.POLICY
    is_of_regret: ClassVar[bool]  # Lower is then better, and the curves may grow as a power of T.
    is_of_mean: ClassVar[bool] = True  # Only a mean has a peak to ring, or a slope to fit.

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self._result = result = snapshot.found(SweepResult)
        plan, scenario = result.plan, result.scenario
        self._policy = min(snapshot.policy, len(scenario.policies) - 1)
        self._means, self._errors = self._measure()
        self._varies_horizon = plan.parameter.path == "horizon"
        self._is_study = bool(plan.parameter.shared)
        self._sought = None
        if self.is_of_mean:
            self._sought = sought_peak(plan.parameter, is_of_regret=self.is_of_regret)
        self._in_percent = not self.is_of_regret and all(
            in_percent(point[0].environment) for point in plan.points
        )
        self._peak_texts: dict[int, str] = {}  # The key is a policy's position.
        # For each stop, this holds the index of its point in the plan.
        self._order = np.argsort(result.values, kind="stable")
        self.stops = result.values[self._order]
        self.scale = self.scale_for(scenario, self.view)
        # Over horizons that take in more and more changes of the means, regret is no power of T.
        is_stationary = _first_changing_scenario(plan) is None
        is_of_mean_regret = self.is_of_regret and self.is_of_mean
        self._has_slopes = is_of_mean_regret and self._varies_horizon and is_stationary
        self._has_fits = self._has_slopes and self.scale.log_x and self.scale.log_y

        self.title = "Parameter study" if self._is_study else self.name
        self.note = regret_note(scenario, self.scale)
        if self.has_bounds and plan.leaves_out_rounds:
            self.note = joined(". ", self.note, "No bound is about the last rounds alone")
        self.bounds_heading = shown_bounds.heading(scenario, self._policy)
        self.x_axis = Axis(plan.parameter.title, whole=plan.parameter.number.whole)
        self.y_axis = Axis(self._y_title(), signed=True, percent=self._in_percent)
        for position in np.flatnonzero(plan.wanted.any(axis=0)).tolist():
            self._add_curve(position)
        self.bounds += self._bound_marks(spread=self.view.spread)
        self.unfinished = self._unfinished_notice(snapshot)

    @abstractmethod
    def _measure(self) -> tuple[Floats, Floats]:
        """The measure's mean and its standard error, each an array of (points, policies)."""

    @abstractmethod
    def _y_title(self) -> str: ...

    def _over_worst_gap(self, quantity: str) -> str:
        """The quantity's name, with a note if each point is the worst over several gaps."""
        return f"{quantity}, worst gap" if self._result.plan.sweep.worst_gaps else quantity

    def _last_rounds(self) -> str:
        """The rounds that are scored, as in "the last 100 rounds"; empty if all of them are."""
        plan = self._result.plan
        if plan.sweep.last is None or not plan.leaves_out_rounds:
            return ""
        return f"the last {counted(plan.sweep.last, 'round')}"

    def _regret_title(self, statistic: str) -> str:
        """The title of an axis of regret, whose `statistic` is such as "mean regret"."""
        plan = self._result.plan
        example = _first_changing_scenario(plan)
        if example is None:
            example = plan.points[0][0]
        quantity = self._over_worst_gap(regret_title(statistic, example))
        if last_rounds := self._last_rounds():
            return f"{quantity} in {last_rounds}"
        if self._varies_horizon:
            return quantity
        return f"{quantity} at T = {self._result.scenario.horizon:,}"

    @staticmethod
    def experiment(request: ChartRequest, progress: Progress) -> Plan:
        sweep = SweepPlan(with_some_sweep(request.scenario), partial(progress, 0.0))
        # The plan keeps the usual bounds once they are computed, so drawing need not wait for them.
        for position, policy in enumerate(request.scenario.policies):
            for bound in BOUNDS:
                if bound.headline and isinstance(policy, bound.policy):
                    sweep.evaluations(bound, position)
                    progress(0.0)  # This lets the listener stop the work.
        return Plan(sweep.specs, sweep.result)

    @classmethod
    def scale_for(cls, scenario: Scenario, view: ViewState) -> Scale:
        asked = cls.scale_in(view)
        sweep = with_some_sweep(scenario).sweep
        assert sweep is not None
        parameter = sweep_parameter(scenario, sweep.vary)
        values = sweep.grid(whole=parameter.number.whole)
        if min(values) <= 0:  # A log x axis has no place for such a value.
            return SCALES["log" if asked in ("log", "log-log") else "linear"]
        if asked != "auto":
            return SCALES[asked]
        if parameter.path == "horizon" and cls.is_of_regret:
            return SCALES["log-log"]
        if sweep.values:
            is_log_spaced = max(values) >= _LOG_AXIS_RATIO * min(values)
        else:
            is_log_spaced = sweep.spacing == "log"
        return SCALES["log-x" if is_log_spaced else "linear"]

    def _unfinished_notice(self, snapshot: Snapshot) -> str:
        plan = self._result.plan
        can_run = [policy not in snapshot.idle_policies for policy in plan.scenario.policies]
        if not np.isfinite(self._means[plan.wanted & can_run]).all():
            return "Unfinished: some points are missing"
        runs = [standing.runs for row in self._result.standings for standing in row if standing]
        return unfinished_runs(min(runs, default=plan.sweep.runs), plan.sweep.runs)

    def broken_assumptions(self, snapshot: Snapshot) -> list[str]:
        return assumptions.broken_in_sweep(self._result.plan)

    def _bound_marks(self, *, spread: bool) -> list[Mark]:
        """The selected policy's bounds. The view's `spread` option ticks more by default."""
        if not self.has_bounds or self._result.plan.leaves_out_rounds:
            return []
        view = replace(self.view, policy=self._policy, spread=spread)
        return sweep_bound_marks(self._result, view, self._order)

    def _add_curve(self, position: int) -> None:
        """Add a policy's points, with a ring round their peak or else their fitted line."""
        mean = self._means[self._order, position]
        error = self._errors[self._order, position]
        worst_gaps = self._result.worst_gaps[self._order, position]
        slope, intercept = self._result.fits[position]
        peak = self._peak_index(mean)
        shows_peak = self._has_peak(position)

        def value(stop: Stop) -> str:
            index = stop_index(stop, peak)
            others = self._means[self._order[index]]
            return self._measured(position, index).text(others, percent=self._in_percent)

        def remark(stop: Stop) -> str:
            index = stop_index(stop, peak)
            parts = []
            if self._has_slopes:
                parts.append(f"slope {fixed(slope, 2)}")
            if shows_peak:
                parts.append(f"{self._sought} at {brief(self.stops[peak])}")
            if math.isfinite(worst_gaps[index]) and math.isfinite(mean[index]):
                parts.append(f"gap {brief(worst_gaps[index])}")
            return ", ".join(parts)

        curve = Mark(
            self._curve_label(position),
            Role.POLICY,
            position,
            form=Form.POINTS,
            x=self.stops,
            y=mean,
            low=mean - error,
            high=mean + error,
            value=value,
            remark=remark,
        )
        self.curves.append(curve)
        if shows_peak:
            self._add_ring(curve, peak)
        if self._has_fits and math.isfinite(slope):
            ends = self.stops[mean > 0][[0, -1]]
            fitted = np.exp(intercept + slope * np.log(ends))
            self.unlisted.append(Mark("", Role.FIT, position, x=ends, y=fitted))

    def _peak_index(self, mean: Floats) -> int:
        """The stop at which a curve is at its best, or else at its highest."""
        seeks_lowest = self.is_of_regret and self._sought is Peak.BEST
        heights = -mean if seeks_lowest else mean
        return int(np.nan_to_num(heights, nan=-np.inf).argmax())

    def _has_peak(self, position: int) -> bool:
        if self._sought is None:
            return False
        # Regret decides on a chart of reward too, since the luck of the arms adds no noise to it.
        result = self._result
        wanted = result.plan.wanted[:, position]
        regret = result.regret_mean[wanted, position]
        if not np.isfinite(regret).all():  # The peak may be among the missing points.
            return False
        return not is_flat(regret, result.regret_se[wanted, position])

    def _measured(self, position: int, stop: int) -> MeasuredMean:
        point = self._order[stop]
        return MeasuredMean(
            float(self._means[point, position]), float(self._errors[point, position])
        )

    def _add_ring(self, curve: Mark, peak: int) -> None:
        place = f"at {brief(self.stops[peak])}"
        height = self._measured(curve.position, peak).bare_text(percent=self._in_percent)
        # Of a best point one wants to know where it is, and of a worst also how bad.
        caption = f"worst {height} {place}" if self._sought is Peak.WORST else f"best {place}"
        if self._is_study:
            # A study's curves cross all round their peaks, so its words go with the names instead.
            self._peak_texts[curve.position] = caption
            caption = ""
        x, y = curve.x[[peak]], curve.y[[peak]]
        self.unlisted.append(
            Mark("", Role.POLICY, curve.position, form=Form.RING, x=x, y=y, caption=caption)
        )

    def _curve_label(self, position: int) -> str:
        """A policy's name. In a study it names the number that varies, but no value of it."""
        scenario = self._result.scenario
        varied = self._result.plan.parameter.shared.get(position)
        if not varied:
            return scenario.policy_labels[position]
        policy = scenario.policies[position]
        titles = [each.own_title for each in scenario.policies]
        if policy.one_line_name:
            name = policy.one_line_name
        elif titles.count(policy.own_title) > 1:
            name = f"{policy.own_title} #{position + 1}"
        else:
            name = policy.own_title
        return f"{name} ({word_for(varied)})"

    def end_readout(self, mark: Mark, stop: Stop) -> tuple[str, str]:
        """The value and the remark for the label at a mark's end.

        While the user points at no stop, a curve gives only its slope or, in a study, its peak.
        """
        value, remark = self.readout(mark, stop)
        if stop is not None:
            return value, remark
        if mark.role != Role.POLICY or mark.is_ghost:
            return "", remark
        if self._is_study:
            return self._peak_texts.get(mark.position, ""), ""
        if self._has_slopes:
            slope_text = remark.partition(",")[0]
            return slope_text, ""
        return "", ""

    def widest_readout(self, mark: Mark) -> tuple[str, str]:
        value, remark = super().widest_readout(mark)
        resting_value, _ = self.end_readout(mark, None)
        return max(value, resting_value, key=len), remark

    def subtitle(self, stop: Stop) -> str:
        if stop is not None:
            return f"at {self.x_axis.title} = {brief(self.stops[stop])}"
        subtitle = f"± s.e. of {self._result.plan.sweep.runs:,} runs"
        if self.is_of_mean:
            subtitle = f"mean {subtitle}"
        if self.unfinished:
            return f"{subtitle}, unfinished"
        if self._has_fits:
            return f"{subtitle}; pale lines are the fits"
        return subtitle

    def x_span(self) -> Span:
        first, last = self.scale.x(self.stops[[0, -1]]).tolist()
        return Span(first, last).padded(0.035)

    def target(self, stop: int, distance: Callable[[float], float]) -> Target | None:
        """What a click opens: the scenario of the nearest point, if one is within reach.

        `distance` takes a point's y value, and gives its distance from the click in ems.
        The selected policy's point wins a tie.
        """
        point = int(self._order[stop])
        distances = [distance(mean) for mean in self._means[point].tolist()]
        near = [policy for policy, ems in enumerate(distances) if ems < _CLICK_REACH]
        if not near:
            return None
        nearest = min(near, key=lambda policy: (distances[policy], policy != self._policy))
        return Target(nearest, scenario=self._result.opened(point, nearest))

    def table(self) -> Iterator[tables.Row]:
        # The table has the columns of the spread's further bounds, whether or not those are drawn.
        bounds = self._bound_marks(spread=True)
        names = [tables.bound_column(mark.evaluation) for mark in bounds if mark.evaluation]
        if self._varies_horizon:
            names.append("slope")
        stop_of_point = np.argsort(self._order)

        def extra_cells(point: int, policy: int) -> tables.Row:
            if policy == self._policy:
                values = [mark.y[stop_of_point[point]] for mark in bounds]
            else:
                values = [np.nan] * len(bounds)
            if self._varies_horizon:
                values.append(self._result.slopes[policy])
            return tables.cells(np.array(values))

        return tables.sweep_table(self._result, names, extra_cells)


def _first_changing_scenario(plan: SweepPlan) -> Scenario | None:
    """The first of a sweep's scenarios whose means change during a run, if any do."""
    for point in plan.points:
        for scenario in point:
            if scenario.environment.means_move:
                return scenario
    return None
