"""Many runs over time: the mean regret among its quantiles and bounds, and the best arm's share."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.typed_numbers import brief, percent
from bandit_explorer.experiments.summary import SAMPLED_RUNS
from bandit_explorer.presentation.charts.any_round import BracketedValue, RegretInAnyRound
from bandit_explorer.presentation.charts.comparisons.comparison import ComparisonOverRounds
from bandit_explorer.presentation.charts.contract import REGRET_SCALES, Chart
from bandit_explorer.presentation.charts.framing import SHARE_SPAN, frame_around_marks
from bandit_explorer.presentation.charts.marks import (
    Axis,
    Form,
    Mark,
    Role,
    Stop,
    fixed_text,
    stop_index,
    text_by_stop,
)
from bandit_explorer.presentation.charts.notes import regret_note, regret_title
from bandit_explorer.presentation.view import shown_bounds, tables
from bandit_explorer.presentation.view.axes.ranges import Frame
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.presentation.wording import counted
from bandit_explorer.simulation.trace import Trace
from bandit_explorer.theory.bounds import BoundEvaluation

_REGRET_COLUMNS = (
    "regret_mean",
    "regret_se",
    "regret_q10",
    "regret_median",
    "regret_q90",
    "delta",
    "regret_q_1_minus_delta",
)


class MeanRegret(ComparisonOverRounds):
    """The chart of each policy's mean regret, with the selected policy's spread and bounds.

    Its `stops` are the measured rounds. The cursor may lie between two of those, so it has stops
    of its own: `len(stops) + n` stands for the cursor after n rounds.
    """

    key = "mean-regret"
    name = "Mean regret"
    counterpart = "regret"
    scales = REGRET_SCALES
    has_bounds = True

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self._axis_end = self.last_round_on_axis(snapshot, self.scenario.horizon)
        self.note = regret_note(self.scenario, self.scale)
        self.title = self.scale.titled(self.name)
        quantity = self.scale.titled(regret_title("regret", self.scenario))
        if not self.view.spread:  # Beside the band of runs, these words would seem to describe it.
            quantity += " ± standard error"
        self.y_axis = Axis(quantity, signed=True)
        self._regrets = {
            position: RegretInAnyRound(summary, self.scenario.environment)
            for position, summary in self.summaries.items()
        }
        for position, summary in self.summaries.items():
            mean = self._in_axis_units(summary.mean_curve)
            error = self._in_axis_units(summary.se_curve)
            mark = self.mean_mark(position, mean, error)
            self.curves.append(replace(mark, value=partial(self._mean_text, position)))
            if position != self.policy:
                continue
            if self.view.spread:
                self.curves += [self._band_mark(), self._quantile_mark()]
            if trace := self.open_run_to_mark(snapshot):
                self.curves.append(self._run_mark(trace, snapshot.run.number))
        view = replace(self.view, policy=self.policy)
        in_any_round = self.is_read_at_cursor(view)
        evaluations = shown_bounds.drawn_bounds(self.scenario, view, in_any_round=in_any_round)
        self.bounds += [self._bound_mark(evaluation) for evaluation in evaluations]

    @classmethod
    def can_follow(cls) -> bool:
        return True

    @classmethod
    def follows(cls, view: ViewState) -> bool:
        # On a page without `fit_axes`, the key `follow` speaks of one run only.
        return view.follow and view.fit_axes

    def rebuild_key(self, snapshot: Snapshot) -> Hashable:
        return self.last_round_on_axis(snapshot, self.scenario.horizon)

    def stop_read(self, snapshot: Snapshot, hovered: Stop) -> Stop:
        stop = super().stop_read(snapshot, hovered)
        if stop is None and self.follows(self.view):
            return self._stop_after(min(snapshot.cursor.completed, self.scenario.horizon))
        return stop

    def _stop_after(self, completed: int) -> int:
        return len(self.stops) + completed

    def _round_at(self, stop: Stop) -> int:
        """The number of rounds after which a stop reads the chart."""
        index = stop_index(stop)
        return int(self.rounds[index]) if index < len(self.stops) else index - len(self.stops)

    def x_at(self, stop: int) -> float:
        return max(self._round_at(stop), self.scale.first_round)

    def y_at(self, mark: Mark, stop: int) -> float:
        if stop < len(self.stops):
            return super().y_at(mark, stop)
        if mark.form != Form.LINE or mark.is_marker:
            return np.nan
        return float(np.interp(self._round_at(stop), mark.x, mark.y, left=0, right=np.nan))

    def subtitle(self, stop: Stop) -> str:
        if not self.follows(self.view):
            return super().subtitle(stop)
        return f"{self.runs_subtitle()}, after {counted(self._round_at(stop), 'round')}"

    def end_readout(self, mark: Mark, stop: Stop) -> tuple[str, str]:
        value, remark = self.readout(mark, stop)
        # A bound's label does not move with the cursor, so it would seem to give another value.
        is_behind_label = stop is not None and len(self.stops) <= stop < self._last_stop
        if mark.role == Role.BOUND and is_behind_label and not mark.is_marker:
            value = ""
        return value, remark

    @property
    def _last_stop(self) -> int:
        return self._stop_after(self.scenario.horizon)

    def ghost_of(self, mark: Mark, earlier: Chart) -> Mark:
        assert isinstance(earlier, MeanRegret)

        def value(stop: Stop) -> str:
            completed = self._round_at(stop)
            if completed > earlier.scenario.horizon:
                return ""
            return mark.value(earlier._stop_after(completed))

        return replace(super().ghost_of(mark, earlier), value=value)

    def _factor_after(self, completed: int) -> float:
        """What turns the regret after so many rounds into the axis's units."""
        return float(self.scale.reading(np.ones(1), np.array([completed]))[0])

    def _mean_text(self, position: int, stop: Stop) -> str:
        completed = self._round_at(stop)
        return self._regrets[position].mean_text(completed, self._factor_after(completed))

    def _quantile_at(self, level: float, stop: Stop) -> BracketedValue:
        curve = self.selected.quantile_curves[level]
        return self._regrets[self.policy].read(curve, self._round_at(stop))

    def _quantile_text(self, level: float, stop: Stop) -> str:
        return self._quantile_at(level, stop).times(self._factor_after(self._round_at(stop))).text()

    def _band_text(self, stop: Stop) -> str:
        return f"{self._quantile_text(0.1, stop)} to {self._quantile_text(0.9, stop)}"

    def _exact_text(self, after: Callable[[Ints], Floats], completed: int) -> str:
        """The value of a curve that is known after any round, in the axis's units."""
        return brief(after(np.array([completed]))[0] * self._factor_after(completed))

    def _in_axis_units(self, values: Floats) -> Floats:
        return self.scale.reading(values, self.rounds)

    def _band_mark(self) -> Mark:
        low = self._in_axis_units(self.selected.quantile_curves[0.1])
        high = self._in_axis_units(self.selected.quantile_curves[0.9])
        remark = f"drawn from {SAMPLED_RUNS:,} runs" if self.selected.runs > SAMPLED_RUNS else ""
        return Mark(
            "10% to 90% of runs",
            Role.BAND,
            self.policy,
            form=Form.BAND,
            x=self.rounds,
            y=high,
            low=low,
            high=high,
            value=self._band_text,
            remark=fixed_text(remark),
        )

    def _quantile_mark(self) -> Mark:
        quantile = self._in_axis_units(self.selected.quantile_curves[1 - self.selected.delta])
        return Mark(
            self.quantile_label(),
            Role.QUANTILE,
            self.policy,
            x=self.rounds,
            y=quantile,
            value=partial(self._quantile_text, 1 - self.selected.delta),
            remark=fixed_text(self.quantile_remark()),
        )

    def _run_mark(self, trace: Trace, run: int) -> Mark:
        regret = self._in_axis_units(trace.regret_after(self.rounds))
        label = f"Run {run:,}"
        if run == self.selected.worst_run:
            label += ", the worst"
        elif run == self.selected.median_run:
            label += ", the median"
        return Mark(
            label,
            Role.RUN,
            self.policy,
            x=self.rounds,
            y=regret,
            value=lambda stop: self._exact_text(trace.regret_after, self._round_at(stop)),
        )

    def _bound_mark(self, evaluation: BoundEvaluation) -> Mark:
        values = self._in_axis_units(evaluation.after(self.rounds))
        horizon_only = evaluation.bound.horizon_only
        x, y = self.rounds, values
        if horizon_only:
            is_held = self.is_held_in_view(evaluation)
            x = np.array([self._axis_end]) if is_held else self.rounds[-1:]
            y = values[-1:]

        def round_read(stop: Stop) -> int:
            """No formula has a value before round 1."""
            return self.scenario.horizon if horizon_only else max(self._round_at(stop), 1)

        def remark(stop: Stop) -> str:
            round = round_read(stop)
            mean = quantile = np.nan  # The plainer chart gives no ratio.
            if self.view.spread:
                mean = self._regrets[self.policy].mean(round).value
                quantile = self._quantile_at(1 - self.selected.delta, self._stop_after(round)).value
            return self.bound_remark(evaluation, round, mean, quantile)

        return replace(
            Mark.of_bound(evaluation),
            x=x,
            y=y,
            value=lambda stop: self._exact_text(evaluation.after, round_read(stop)),
            remark=remark,
            caption=f"{brief(values[-1])} at T",
        )

    def frame(self, *, every_bound: bool = False) -> Frame:
        last = self.scenario.horizon if every_bound else self._axis_end
        at_the_end = [mark.y[mark.x <= last][-1:] for mark in self.bounds]
        return frame_around_marks(self, every_bound=every_bound, bounds=at_the_end, last=last)

    def table(self) -> Iterator[tables.Row]:
        # The table has the columns of the spread's further bounds, whether or not those are drawn.
        view = replace(self.view, policy=self.policy, spread=True)
        evaluations = shown_bounds.drawn_bounds(self.scenario, view)
        yield ["policy", "runs", "round", *_REGRET_COLUMNS, *map(tables.bound_column, evaluations)]
        blank = np.full(len(self.rounds), np.nan)
        for position, summary in self.summaries.items():
            quantiles = summary.quantile_curves
            columns = [
                summary.mean_curve,
                summary.se_curve,
                quantiles[0.1],
                quantiles[0.5],
                quantiles[0.9],
                np.full_like(blank, summary.delta),
                quantiles[1 - summary.delta],
            ]
            for evaluation in evaluations:
                columns.append(evaluation.along(self.rounds) if position == self.policy else blank)
            name = tables.policy_name(self.scenario, position)
            for row in zip(self.rounds.tolist(), *map(tables.cells, columns), strict=True):
                yield [name, summary.runs, *row]


class BestArmShare(ComparisonOverRounds):
    """The chart of the share of each policy's pulls so far that were of a best arm."""

    key = "best-arm"
    name = title = "Best-arm share"
    counterpart = "regret"
    scales = ("linear", "log-t")
    y_axis = Axis("pulls so far on a best arm", percent=True)

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        # Until each arm can have had a turn, the share only tells which arm is listed first.
        first_drawn = min(len(self.scenario.arms), self.rounds[-1])
        for position, summary in self.summaries.items():
            mark = Mark(
                self.scenario.policy_labels[position],
                Role.POLICY,
                position,
                x=self.rounds,
                y=np.where(self.rounds >= first_drawn, summary.best_arm_curve, np.nan),
                value=text_by_stop(summary.best_arm_curve, percent),
                remark=fixed_text(self.runs_remark(summary)),
            )
            self.curves.append(mark)

    def frame(self, *, every_bound: bool = False) -> Frame:
        return Frame(self.x_span(), SHARE_SPAN)

    def table(self) -> Iterator[tables.Row]:
        yield ["policy", "runs", "round", "best_arm_share"]
        for position, summary in self.summaries.items():
            name = tables.policy_name(self.scenario, position)
            for row in zip(self.rounds.tolist(), summary.best_arm_curve.tolist(), strict=True):
                yield [name, summary.runs, *row]
