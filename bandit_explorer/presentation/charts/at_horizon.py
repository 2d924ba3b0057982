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
    Chart,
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
    labelling, ghost_role, has_bounds = "flags", "policy", True

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        own, horizon = self.own, self.scenario.horizon
        realised = self.view.realised
        self._finals = finals = own.final_realised_regret if realised else own.final_regret
        quantity = regret_title("realised regret" if realised else "pseudo-regret", self.scenario)
        self.x_axis = Axis(f"{quantity} by round {horizon:,}")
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
            *[self._upright(quantile, "quantile", top, self.quantile_remark())] * self.view.spread,
            self._run_mark("Median", "median", quantile_run(finals, 0.5)),
            self._run_mark("Worst", "worst", self._worst),
        ]
        if self._trace and (self.view.spread or self._run > 1):
            after = self._trace.realised_regret_after if realised else self._trace.regret_after
            regret = float(after(np.array([horizon]))[0])
            beats = percent(float((finals < regret).mean()))
            self.curves.append(
                self._upright(f"Run {self._run:,}", "run", regret, f"{beats} did better")
            )
        # The two regrets have one expectation, but a promise about runs is about pseudo-regret.
        skipped = (Kind.HIGH_PROBABILITY, Kind.TRIVIAL) if realised else ()
        self.bounds += [self._bound(e) for e in self.evaluations() if e.bound.kind not in skipped]

    @classmethod
    def heeded(cls, *, as_table: bool) -> set[str]:
        keywords = super().heeded(as_table=as_table)
        return keywords - {"bounds"} if as_table else keywords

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

    def ghost_of(self, mark: Mark, earlier: Chart) -> Mark:
        """The ghost is the line at the earlier mean."""
        return mark

    def subtitle(self, stop: Stop) -> str:
        if stop is None:
            return f"of {self.runs(self.own.runs)}"
        count, (low, high) = int(self._counts[stop]), self._edges[stop : stop + 2]
        low = low if self.view.realised or self._finals.min() < 0 else max(low, 0)
        return f"{brief(low)} to {brief(high)}: {count:,} run{'s' * (count != 1)}"

    def frame(self, *, every_bound: bool = False) -> Frame:
        """The frame that holds the bars, and any line that leaves them most of the width."""
        low, high = self._edges[[0, -1]].tolist()
        reach = math.inf if every_bound else 0.6 * (high - low)
        lines = [float(mark.x[0]) for mark in self.labelled]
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
        name, edges = tables.policy_name(self.scenario, self.policy), self._edges.tolist()
        for low, high, count in zip(edges, edges[1:], self._counts, strict=False):
            yield [name, low, high, int(count)]


class Decomposition(_Bars):
    """The chart of pulls by arm. With fixed means, mean regret is the sum of gap × mean pulls.

    With a second policy beside the first, each arm has a bar for each.
    """

    title = name = "Pulls per arm"
    key, counterpart, labelling = "decomposition", "pulls", "captions"

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        scenario, self._is_fixed = self.scenario, self.scenario.environment.has_fixed_means
        self._gaps = np.where(self._is_fixed, scenario.environment.gaps, np.nan)
        self._shown = sorted(k for k in self.summaries if k in (self.policy, self.view.beside))
        few = len(scenario.arms) <= _FEW_ARMS
        self.x_axis = Axis("", names=scenario.arm_labels) if few else Axis("arm", whole=True)
        self.y_axis = Axis("mean pulls" + f" by {self.label}" * (len(self._shown) == 1))
        self.stops = np.arange(len(scenario.arms)) + (not few)
        self.curves += [self._bar(arm, k) for arm in range(len(self.stops)) for k in self._shown]
        totals = {k: with_error(s.regret_mean, s.regret_se) for k, s in self.summaries.items()}
        how = " = Σ gap × pulls" * self._is_fixed
        each = ", ".join(f"{totals[k]} for {scenario.policy_labels[k]}" for k in self._shown)
        self.note = f"Mean regret{how}: {each if len(self._shown) > 1 else totals[self.policy]}"

    @property
    def units(self) -> object:
        """Those of the bars that are asked for, so that a range outlasts a policy's arrival."""
        return type(self), self.scale, self.x_axis, self.view.policy, self.view.beside

    @classmethod
    def heeded(cls, *, as_table: bool) -> set[str]:
        keywords = super().heeded(as_table=as_table)
        return keywords if as_table else keywords | {"beside"}

    def _bar(self, arm: int, policy: int) -> Mark:
        gap, pulls = float(self._gaps[arm]), float(self.summaries[policy].mean_pulls[arm])
        width = 0.76 / len(self._shown)
        left = self.stops[arm : arm + 1] - 0.38 + width * self._shown.index(policy)
        bar = partial(Mark, form="bars", x=left + width / 2, y=np.array([pulls]), low=left)
        bar = partial(bar, high=left + width, caption=brief(pulls))
        if len(self._shown) > 1:
            label = self.scenario.policy_labels[policy]
            return bar(label, "policy", policy, remark=lambda stop: label)
        return bar(
            *(self.scenario.arm_labels[arm], "arm", arm),
            value=lambda stop: brief(gap * pulls if self._is_fixed else pulls),
            remark=lambda stop: f"× {brief(gap)} = {brief(gap * pulls)}" * self._is_fixed,
        )

    def subtitle(self, stop: Stop) -> str:
        if stop is None:
            return f"mean of {self.runs(min(self.summaries[k].runs for k in self._shown))}"
        pulls = " and ".join(brief(self.summaries[k].mean_pulls[stop]) for k in self._shown)
        return f"{self.scenario.arm_labels[stop]}: {pulls}"

    def frame(self, *, every_bound: bool = False) -> Frame:
        pulls = np.concatenate([self.summaries[k].mean_pulls for k in self._shown])
        x = Span(self.stops[0] - 0.6, self.stops[-1] + 0.6)
        return self._frame(x, pulls, least=min(0.5, pulls[pulls > 0].min() / 2))

    def table(self) -> Iterator[tables.Row]:
        yield ["policy", "runs", "arm", "name", "gap", "pulls_mean", "regret_mean"]
        scenario = self.scenario
        for position, summary in self.summaries.items():
            name = tables.policy_name(scenario, position)
            pulls = summary.mean_pulls
            rows = zip(*map(tables.cells, (self._gaps, pulls, self._gaps * pulls)), strict=True)
            for arm, row in enumerate(rows):
                yield [name, summary.runs, arm + 1, tables.inert(scenario.arm_labels[arm]), *row]
