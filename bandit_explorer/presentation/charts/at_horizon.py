"""One policy's runs at the horizon: the histogram of their regret, and their pulls by arm."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.typed_numbers import brief, percent, with_error
from bandit_explorer.experiments.summary import quantile_run
from bandit_explorer.presentation.charts.contract import (
    Axis,
    Mark,
    Role,
    Stop,
    Target,
    regret_title,
)
from bandit_explorer.presentation.charts.many_runs import OfComparison
from bandit_explorer.presentation.view import shown_bounds, tables
from bandit_explorer.presentation.view.ranges import Frame, Span
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.theory.bounds import BOUNDS, BoundEvaluation, Kind

_MOST_BARS = 36
_FEW_ARMS = 12


def bin_edges(regrets: Floats) -> Floats:
    """The edges of equal bins. Regret that comes in steps gets whole steps, or bars form a comb."""
    low, high = float(regrets.min()), float(regrets.max())
    if high - low <= 1e-9 * abs(high):
        return np.array([low - (reach := 0.02 * abs(high) or 0.02), low + reach])
    rough = (high - low) / min(_MOST_BARS, math.ceil(1.5 * math.sqrt(len(regrets))))
    steps = np.diff(np.unique(regrets[:20_000]))
    step = float(steps.min(where=steps > 1e-9 * abs(high), initial=high - low))
    if step > rough / 20:
        step /= math.ceil(step / (high - low) * 8)  # a few distinct values get slim bars
        width, start = step * math.ceil(rough / step - 1e-9), low - step / 2
    else:
        power = 10.0 ** math.floor(math.log10(rough))
        width = next(n * power for n in (1, 2, 2.5, 5, 10) if n * power >= rough)
        start = math.floor(low / width) * width
    return start + width * np.arange(math.floor((high - start) / width + 1e-9) + 2)


class _Bars(OfComparison):
    scales, still = ("linear", "log"), True

    def _frame(self, x: Span, heights: Floats, least: float) -> Frame:
        """The frame for bars of these heights. `least` is where a log axis starts."""
        top = float(heights.max())
        if self.scale.log_y:
            return Frame(
                x, Span(math.log10(least), math.log10(top * 2) + 0.15 * math.log10(top + 1))
            )
        return Frame(x, Span(0, 1.2 * top))


class Histogram(_Bars):
    title = name = "Final regret"
    key, counterpart = "histogram", "regret"
    realised_name = "Final realised regret"
    y_axis = Axis("runs", whole=True)

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        own, horizon = self.own, self.scenario.horizon
        realised = self.view.realised
        self._finals = finals = own.final_realised_regret if realised else own.final_regret
        quantity = regret_title("realised regret" if realised else "pseudo-regret", self.scenario)
        self.x_axis = Axis(f"{quantity} after {horizon:,} rounds")
        self._edges = edges = bin_edges(finals)
        self._bins = np.searchsorted(edges[1:-1], finals, side="right")
        self._counts = np.bincount(self._bins, minlength=len(edges) - 1).astype(np.float64)
        self.stops = (edges[1:] + edges[:-1]) / 2
        bars = partial(Mark, form="bars", x=self.stops, y=self._counts)
        self.unlisted.append(bars("", "band", self.policy, low=edges[:-1], high=edges[1:]))
        mean, error = own.regret_mean, own.regret_se
        if realised:
            mean, error = (
                finals.mean(),
                finals.std(ddof=1) / math.sqrt(own.runs) if own.runs > 1 else 0,
            )
        top, self._worst = finals[quantile_run(finals, 1 - own.delta) - 1], quantile_run(finals, 1)
        quantile = f"{shown_bounds.confidence(own.delta)} quantile"
        self.curves += [
            self._upright(self.label, "policy", mean, "mean", text=with_error(mean, error)),
            self._upright(quantile, "quantile", top, self.quantile_remark()),
            self._run_mark("Median", "median", quantile_run(finals, 0.5)),
            self._run_mark("Worst", "worst", self._worst),
        ]
        if self._trace:
            after = self._trace.realised_regret_after if realised else self._trace.regret_after
            regret = float(after(np.array([horizon]))[0])
            beats = percent(float((finals < regret).mean()))
            self.curves.append(
                self._upright(f"Run {self._run:,}", "run", regret, f"{beats} did better")
            )
        # The two regrets have one expectation, but a promise about runs is about pseudo-regret.
        skipped = Kind.HIGH_PROBABILITY if realised else None
        self.bounds += [self._bound(e) for e in self.evaluations() if e.bound.kind is not skipped]

    def _upright(self, label: str, role: Role, x: float, remark: str, text: str = "") -> Mark:
        mark = Mark(label, role, self.policy, form="upright", x=np.array([x]))
        return replace(mark, value=lambda stop: text or brief(x), remark=lambda stop: remark)

    def _run_mark(self, label: str, role: Role, run: int) -> Mark:
        mark = self._upright(label, role, self._finals[run - 1], f"run {run:,}")
        return replace(mark, opens=Target(self.policy, (run,)))

    def _bound(self, evaluation: BoundEvaluation) -> Mark:
        own, bound = self.own, evaluation.bound
        measures = own.regret_mean, own.regret_q_1_minus_delta
        remark = self.bound_remark(evaluation, self.scenario.horizon, *measures)
        mark = self._upright(bound.title, "bound", evaluation.at_horizon, remark)
        return replace(mark, position=BOUNDS.index(bound), evaluation=evaluation)

    def subtitle(self, stop: Stop) -> str:
        if stop is None:
            return f"of {self.runs(self.own.runs)}"
        count, (low, high) = int(self._counts[stop]), self._edges[stop : stop + 2]
        low = low if self.view.realised else max(low, 0)
        return f"{brief(low)} to {brief(high)}: {count:,} run{'s' * (count != 1)}"

    def frame(self, *, every_bound: bool = False) -> Frame:
        """The frame that holds the bars, and any line that leaves them most of the width."""
        low, high = self._edges[[0, -1]].tolist()
        reach = math.inf if every_bound else 0.6 * (high - low)
        lines = [float(mark.x[0]) for mark in self.curves + self.bounds]
        near = [x for x in lines if low - reach <= x <= high + reach and x < 1e200]
        x = Span(min([low, *near]), max([high, *near])).padded(
            0.04 if high - low > 0.1 * abs(low) else 2
        )
        return self._frame(x, self._counts, least=0.5)

    def target(self, stop: int, distance: Callable[[float], float]) -> Target | None:
        """The bar's runs, from its middle one; in the last bar, from the worst."""
        (runs,) = (self._bins == stop).nonzero()
        runs = runs[np.argsort(-self._finals[runs], kind="stable")]
        runs = np.roll(runs, 0 if self._worst - 1 in runs[:1] else -(len(runs) // 2))
        return Target(self.policy, tuple((runs[:1000] + 1).tolist())) if len(runs) else None

    def table(self) -> Iterator[tables.Row]:
        yield ["policy", "regret_from", "regret_below", "runs"]
        name, edges = tables.policy_name(self.scenario.policies[self.policy]), self._edges.tolist()
        for low, high, count in zip(edges, edges[1:], self._counts, strict=False):
            yield [name, low, high, int(count)]


class Decomposition(_Bars):
    """The chart of pulls by arm. With fixed means, mean regret is the sum of gap × mean pulls."""

    title = name = "Pulls per arm"
    key, counterpart = "decomposition", "pulls"

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        scenario, own = self.scenario, self.own
        is_fixed, pulls = scenario.environment.has_fixed_means, own.mean_pulls
        self._gaps = gaps = np.where(is_fixed, scenario.environment.gaps, np.nan)
        few = len(scenario.arms) <= _FEW_ARMS
        self.x_axis = Axis("", names=scenario.arm_labels) if few else Axis("arm", whole=True)
        self.y_axis = Axis(f"mean pulls by {self.label}")
        self.stops = np.arange(len(gaps)) + (not few)
        how = "Σ gap × pulls" if is_fixed else "the gaps change"
        total = with_error(own.regret_mean, own.regret_se)
        whole = partial(Mark, form="upright", value=lambda _: total)
        self.curves.append(whole("Mean regret", "sum", self.policy, remark=lambda _: how))
        # The legend lists the first few, so among many those should be the costliest.
        costs = gaps * pulls if is_fixed else pulls
        for arm in range(len(gaps)) if few else np.argsort(-costs, kind="stable").tolist():
            self.curves.append(self._bar(arm, float(gaps[arm]), float(pulls[arm]), few))

    def _bar(self, arm: int, gap: float, pulls: float, captioned: bool) -> Mark:
        x = self.stops[arm : arm + 1].astype(np.float64)
        return Mark(
            self.scenario.arm_labels[arm],
            "arm",
            arm,
            form="bars",
            x=x,
            y=np.array([pulls]),
            low=x - 0.36,
            high=x + 0.36,
            value=lambda stop: brief(pulls if math.isnan(gap) else gap * pulls),
            remark=lambda stop: "pulls" if math.isnan(gap) else f"{brief(gap)} × {brief(pulls)}",
            caption=brief(pulls) * captioned,
        )

    def subtitle(self, stop: Stop) -> str:
        if stop is None:
            return f"mean of {self.runs(self.own.runs)}"
        return f"{self.scenario.arm_labels[stop]}: {brief(self.own.mean_pulls[stop])}"

    def frame(self, *, every_bound: bool = False) -> Frame:
        pulls, x = self.own.mean_pulls, Span(self.stops[0] - 0.6, self.stops[-1] + 0.6)
        return self._frame(x, pulls, least=min(0.5, pulls[pulls > 0].min() / 2))

    def table(self) -> Iterator[tables.Row]:
        yield ["policy", "runs", "arm", "name", "gap", "pulls_mean", "regret_mean"]
        scenario = self.scenario
        for position, summary in self.summaries.items():
            name = tables.policy_name(scenario.policies[position])
            pulls = summary.mean_pulls
            rows = zip(*map(tables.cells, (self._gaps, pulls, self._gaps * pulls)), strict=True)
            for arm, row in enumerate(rows):
                yield [name, summary.runs, arm + 1, tables.inert(scenario.arm_labels[arm]), *row]
