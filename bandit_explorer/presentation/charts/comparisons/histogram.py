"""The histogram of one policy's regret at the horizon, over many runs."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.typed_numbers import brief, percent
from bandit_explorer.experiments.summary import quantile_run
from bandit_explorer.presentation.charts.comparisons.comparison import ComparisonChart
from bandit_explorer.presentation.charts.contract import Chart
from bandit_explorer.presentation.charts.digits import MeasuredMean
from bandit_explorer.presentation.charts.framing import span_of_bars
from bandit_explorer.presentation.charts.marks import (
    Axis,
    Form,
    Mark,
    Role,
    Stop,
    Target,
    fixed_text,
)
from bandit_explorer.presentation.charts.notes import regret_title
from bandit_explorer.presentation.charts.traits import Labelling, Timing
from bandit_explorer.presentation.view import tables
from bandit_explorer.presentation.view.axes.ranges import Frame, Span
from bandit_explorer.presentation.view.axes.scales import LARGEST_READING
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.wording import counted
from bandit_explorer.simulation.trace import Trace
from bandit_explorer.theory.bounds import BoundEvaluation, Kind

_ROUNDING = 1e-9  # A relative difference below this is taken for a rounding error.
_MOST_BINS = 36
_FEWEST_BINS = 8  # Regret that takes only a few values still gets bars this slim.
_BINS_PER_ROOT_OF_RUNS = 1.5
_LONE_BIN_REACH = 0.02  # If all runs agree, their bin reaches this share of the regret each way.
_RUNS_SEARCHED_FOR_STEP = 20_000
_MOST_STEPS_IN_A_BIN = 20  # With more, one step more or less in a bin cannot be seen.
_ROUND_WIDTHS = (1, 2, 2.5, 5, 10)

_LINE_REACH = 0.6  # The x axis takes in lines within this share of the bars' width on each side.
_LOG_FLOOR = 0.5  # A log axis starts here, so that a bar of one run has some height.
_MOST_RUNS_TO_OPEN = 1000


def bin_edges(regrets: Floats) -> Floats:
    """The edges of equal bins that hold all the regrets.

    Regret often comes in steps of one gap. A bin is then a whole number of steps wide, or an equal
    part of one, because bins that hold different numbers would make the bars look like a comb.
    """
    low, high = float(regrets.min()), float(regrets.max())
    rounding_error = _ROUNDING * abs(high)
    if high - low <= rounding_error:
        reach = _LONE_BIN_REACH * abs(high)
        if reach == 0:
            reach = _LONE_BIN_REACH
        return np.array([low - reach, low + reach])

    wanted_bins = min(_MOST_BINS, math.ceil(_BINS_PER_ROOT_OF_RUNS * math.sqrt(len(regrets))))
    least_width = (high - low) / wanted_bins
    steps = np.diff(np.unique(regrets[:_RUNS_SEARCHED_FOR_STEP]))
    step = float(steps.min(where=steps > rounding_error, initial=high - low))
    if step > least_width / _MOST_STEPS_IN_A_BIN:
        # A step so long that it would leave too few bins is split, with empty bins between bars.
        parts_of_step = math.ceil(step / (high - low) * _FEWEST_BINS)
        step /= parts_of_step
        width = step * math.ceil(least_width / step - _ROUNDING)
        start = low - step / 2
    else:
        power = 10.0 ** math.floor(math.log10(least_width))
        width = next(n * power for n in _ROUND_WIDTHS if n * power >= least_width)
        start = math.floor(low / width) * width
    bin_count = math.floor((high - start) / width + _ROUNDING) + 1
    return start + width * np.arange(bin_count + 1)


class Histogram(ComparisonChart):
    """The histogram of final regret, with upright lines at its mean, notable runs and bounds.

    Its `stops`, the places at which the pointer reads it, are the middles of the bins. The bars
    are `unlisted`, which means that they are drawn but not named in the legend.
    """

    key = "histogram"
    name = title = "Final regret"
    realised_name = "Final realised regret"
    counterpart = "regret"
    timing = Timing.STILL
    scales = ("linear", "log")
    has_bounds = True
    ghost_role = Role.POLICY
    labelling = Labelling.FLAGS
    y_axis = Axis("runs", whole=True)

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        if self.view.realised:
            self._regrets = self.selected.final_realised_regret
            quantity = regret_title("realised regret", self.scenario)
        else:
            self._regrets = self.selected.final_regret
            quantity = regret_title("pseudo-regret", self.scenario)
        self.x_axis = Axis(f"{quantity} by round {self.scenario.horizon:,}")
        self._edges = edges = bin_edges(self._regrets)
        self._bin_of_run = np.searchsorted(edges[1:-1], self._regrets, side="right")
        self._counts = np.bincount(self._bin_of_run, minlength=len(edges) - 1).astype(np.float64)
        self._worst_run = quantile_run(self._regrets, 1)
        self.stops = (edges[1:] + edges[:-1]) / 2

        bars = Mark("", Role.BAND, self.policy, form=Form.BARS, x=self.stops, y=self._counts)
        self.unlisted.append(replace(bars, low=edges[:-1], high=edges[1:]))
        self.curves.append(self._mean_mark())
        if self.view.spread:
            self.curves.append(self._quantile_mark())
        self.curves.append(self._run_mark("Median", Role.MEDIAN, quantile_run(self._regrets, 0.5)))
        self.curves.append(self._run_mark("Worst", Role.WORST, self._worst_run))
        if trace := self.open_run_to_mark(snapshot):
            self.curves.append(self._open_run_mark(trace, snapshot.run.number))
        for evaluation in self.drawn_bounds():
            # The two regrets have one expectation, but a promise about runs is about pseudo-regret.
            is_about_runs = evaluation.bound.kind in (Kind.HIGH_PROBABILITY, Kind.TRIVIAL)
            if not (self.view.realised and is_about_runs):
                self.bounds.append(self._bound_mark(evaluation))

    @classmethod
    def export_keywords(cls, *, as_table: bool) -> set[str]:
        keywords = super().export_keywords(as_table=as_table)
        return keywords - {"bounds"} if as_table else keywords  # The table has only the bars.

    def _mean_mark(self) -> Mark:
        mean, error = self.selected.regret_mean, self.selected.regret_se
        if self.view.realised:
            runs = self.selected.runs
            mean = self._regrets.mean()
            error = self._regrets.std(ddof=1) / math.sqrt(runs) if runs > 1 else 0
        mark = _upright(Mark(self.label, Role.POLICY, self.policy), mean, "mean")
        return replace(mark, value=fixed_text(MeasuredMean(mean, error).text()))

    def _quantile_mark(self) -> Mark:
        run = quantile_run(self._regrets, 1 - self.selected.delta)
        mark = Mark(self.quantile_label(), Role.QUANTILE, self.policy)
        return _upright(mark, self._regrets[run - 1], self.quantile_remark())

    def _run_mark(self, label: str, role: Role, run: int) -> Mark:
        mark = Mark(label, role, self.policy, opens=Target(self.policy, (run,)))
        return _upright(mark, self._regrets[run - 1], f"run {run:,}")

    def _open_run_mark(self, trace: Trace, run: int) -> Mark:
        after = trace.realised_regret_after if self.view.realised else trace.regret_after
        regret = float(after(np.array([self.scenario.horizon]))[0])
        share_better = float((self._regrets < regret).mean())
        mark = Mark(f"Run {run:,}", Role.RUN, self.policy)
        return _upright(mark, regret, f"{percent(share_better)} did better")

    def _bound_mark(self, evaluation: BoundEvaluation) -> Mark:
        remark = self.bound_remark(
            evaluation,
            self.scenario.horizon,
            mean=self.selected.regret_mean,
            quantile=self.selected.regret_q_1_minus_delta,
        )
        return _upright(Mark.of_bound(evaluation), evaluation.at_horizon, remark)

    def ghost_of(self, mark: Mark, earlier: Chart) -> Mark:
        """The faint line, or ghost, that stays after an edit. It is the earlier mean, unchanged."""
        return mark

    def subtitle(self, stop: Stop) -> str:
        if stop is None:
            return f"of {self.runs_text(self.selected.runs)}"
        low, high = self._edges[stop : stop + 2]
        can_be_negative = self.view.realised or self._regrets.min() < 0
        if not can_be_negative:
            low = max(low, 0)
        return f"{brief(low)} to {brief(high)}: {counted(int(self._counts[stop]), 'run')}"

    def frame(self, *, every_bound: bool = False) -> Frame:
        """The frame that holds the bars, and any line that leaves them most of the width."""
        low, high = self._edges[[0, -1]].tolist()
        reach = math.inf if every_bound else _LINE_REACH * (high - low)
        lines = [float(mark.x[0]) for mark in self.labelled]
        near = [x for x in lines if low - reach <= x <= high + reach and x < LARGEST_READING]
        x_span = Span(min([low, *near]), max([high, *near]))
        # Runs that nearly agree should look it, so their bars get wide margins.
        runs_differ = high - low > 0.1 * abs(low)
        x_span = x_span.padded(0.04 if runs_differ else 2)
        y_span = span_of_bars(self._counts, is_log=self.scale.log_y, log_floor=_LOG_FLOOR)
        return Frame(x_span, y_span)

    def target(self, stop: int, distance: Callable[[float], float]) -> Target | None:
        """The bar's runs, starting with its middle one, or with the worst if the bar holds it."""
        runs = np.flatnonzero(self._bin_of_run == stop) + 1
        if not len(runs):
            return None
        runs = runs[np.argsort(-self._regrets[runs - 1], kind="stable")]
        if runs[0] != self._worst_run:
            runs = np.roll(runs, -(len(runs) // 2))
        return Target(self.policy, tuple(runs[:_MOST_RUNS_TO_OPEN].tolist()))

    def table(self) -> Iterator[tables.Row]:
        yield ["policy", "regret_from", "regret_below", "runs"]
        name = tables.policy_name(self.scenario, self.policy)
        edges = self._edges.tolist()
        for low, high, count in zip(edges[:-1], edges[1:], self._counts, strict=True):
            yield [name, low, high, int(count)]


def _upright(mark: Mark, regret: float, remark: str) -> Mark:
    """The mark as an upright line at a regret, which is also its value."""
    return replace(
        mark,
        form=Form.UPRIGHT,
        x=np.array([regret]),
        value=fixed_text(brief(regret)),
        remark=fixed_text(remark),
    )
