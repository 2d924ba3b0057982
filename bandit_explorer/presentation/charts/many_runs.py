"""Many runs over time: the mean regret among its quantiles and bounds, and the best arm's share."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import ClassVar

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.typed_numbers import brief, percent, so_many_runs, with_error
from bandit_explorer.experiments.batch import Progress
from bandit_explorer.experiments.comparison import Comparison
from bandit_explorer.experiments.request import ChartRequest, Plan
from bandit_explorer.experiments.summary import SAMPLED_RUNS, Summary
from bandit_explorer.presentation.charts.contract import (
    OVER_ROUNDS,
    Axis,
    Chart,
    Mark,
    Role,
    Stop,
    change_marks,
    first_pulls_note,
    regret_note,
    regret_title,
    unfinished_runs,
)
from bandit_explorer.presentation.view import shown_bounds, tables
from bandit_explorer.presentation.view.ranges import Frame, Span
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.theory.bounds import BoundEvaluation, Kind


class OfComparison(Chart):
    """A chart of a comparison. `own` is the selected policy's summary, and `policy` its place."""

    needs = "comparison"

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        comparison = snapshot.found(Comparison)
        self.scenario, self.summaries = comparison.scenario, comparison.summaries
        self.policy = snapshot.policy if snapshot.policy in self.summaries else min(self.summaries)
        self.own, self.label = self.summaries[self.policy], self.scenario.policy_labels[self.policy]
        self.bounds_heading = shown_bounds.heading(self.scenario, self.policy)
        self.unfinished = unfinished_runs(self._fewest_runs(snapshot), self.scenario.runs)
        # While either is being computed, the run on screen may not be one of these runs.
        on_screen = replace(snapshot.scenario, runs=self.scenario.runs, title=self.scenario.title)
        same = (
            snapshot.leader is None
            and snapshot.policy == self.policy
            and on_screen == self.scenario
        )
        self._trace, self._run = snapshot.trace if same else None, snapshot.run.number

    @staticmethod
    def experiment(request: ChartRequest, progress: Progress) -> Plan:
        return Plan(Comparison.specs(request.scenario), partial(Comparison.of, request.scenario))

    @classmethod
    def why_empty(cls, snapshot: Snapshot) -> str:
        """Why the chart cannot be drawn now; empty if it can.

        An outdated comparison may have fewer policies; a current one must have the selected.
        """
        if (reason := super().why_empty(snapshot)) or (found := snapshot.comparison) is None:
            return reason
        is_current = found.scenario.policies == snapshot.scenario.policies
        return (
            "" if (snapshot.policy in found.summaries if is_current else len(found)) else "Running…"
        )

    def _fewest_runs(self, snapshot: Snapshot) -> int:
        """The runs made by the policy that is furthest behind, of those that can run."""
        counts = [summary.runs for summary in self.summaries.values()]
        for position, policy in enumerate(self.scenario.policies):
            if position not in self.summaries and policy not in snapshot.idle_policies:
                counts.append(0)
        return min(counts)

    def runs(self, count: int) -> str:
        return so_many_runs(count, self.scenario.runs)

    def evaluations(self) -> list[BoundEvaluation]:
        return shown_bounds.drawn_bounds(self.scenario, replace(self.view, policy=self.policy))

    def quantile_remark(self) -> str:
        return "too few runs: it is the worst" * (self.own.runs * self.own.delta < 1 - 1e-9)

    def bound_remark(
        self, evaluation: BoundEvaluation, rounds: int, mean: float, quantile: float
    ) -> str:
        """A bound's remark: its kind, its ratio to that kind's measure, and its share crossed."""
        own, kind, parts = self.own, evaluation.bound.kind, [shown_bounds.tag(evaluation)]
        value = float(evaluation.after(np.array([rounds]))[0])
        measure, word = (quantile, "quantile") if kind is Kind.HIGH_PROBABILITY else (mean, "mean")
        if evaluation.applies and kind.is_guarantee and evaluation.is_vacuous(value, rounds):
            parts.append(shown_bounds.VACUOUS)
        elif evaluation.applies and kind.is_guarantee and measure > 0:
            parts.append(f"{brief(float(f'{value / measure:.2g}'))}× the {word}")
        if (share := own.crossed.get(evaluation.bound.id)) is not None:
            crossed = f"{percent(share)} crossed" if share else "no run crossed"
            parts.insert(len(parts) * evaluation.applies, crossed)
        return ", ".join(parts)


class OverRounds(OfComparison):
    """A chart of a comparison against the round."""

    x_axis = Axis("round t", whole=True)
    has_rounds = True
    preposition = "of"  # between the title and the count of runs
    ghost_role: ClassVar[Role | None] = "policy"

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self.stops = self.rounds = self.own.rounds
        self.note = first_pulls_note(self.scenario)
        self.unlisted += change_marks(self.scenario, self.view)

    def subtitle(self, stop: Stop) -> str:
        least = min(summary.runs for summary in self.summaries.values())
        return f"{self.preposition} {self.runs(least)}, at t = {self.rounds[_place(stop)]:,}"

    def _count_of(self, summary: Summary) -> str:
        """A policy's count of runs, while it is further on than the subtitle says; else empty."""
        ahead = summary.runs > min(other.runs for other in self.summaries.values())
        return f"{summary.runs:,} runs" * ahead

    def mean_mark(self, position: int, mean: Floats, error: Floats) -> Mark:
        """A policy's curve, shaded by its standard error."""
        return Mark(
            *(self.scenario.policy_labels[position], "policy", position),
            x=self.rounds,
            y=mean,
            low=mean - error,
            high=mean + error,
            value=lambda stop: with_error(mean[_place(stop)], error[_place(stop)]),
            remark=_always(self._count_of(self.summaries[position])),
        )

    def x_span(self) -> Span:
        return self.scale.round_span(self.scenario.horizon)


def _place(stop: Stop) -> int:
    return -1 if stop is None else stop


def _always(text: str) -> Callable[[Stop], str]:
    return lambda stop: text


def _at(values: Floats, text: Callable[[float], str] = brief) -> Callable[[Stop], str]:
    return lambda stop: text(values[_place(stop)])


class MeanRegret(OverRounds):
    key, name, counterpart, scales = "mean-regret", "Mean regret", "regret", OVER_ROUNDS
    has_bounds = True

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self.note = regret_note(self.scenario, self.scale)
        per_log = " / ln t" * self.scale.per_log_t
        shade = ", ± s.e. shaded" * (not snapshot.view.spread)  # else it would pass for the band
        self.title, self.y_axis = (
            f"Mean regret{per_log}",
            Axis(regret_title("regret", self.scenario) + per_log + shade, signed=True),
        )
        for position, summary in self.summaries.items():
            mean, error = self._read(summary.mean_curve), self._read(summary.se_curve)
            self.curves.append(self.mean_mark(position, mean, error))
            if position == self.policy and snapshot.view.spread:
                self.curves += self._spread()
            if position == self.policy and (snapshot.view.spread or self._run > 1):
                self.curves += self._own_run()
        self.bounds += map(self._bound, self.evaluations())

    def _read(self, values: Floats) -> Floats:
        return self.scale.reading(values, self.rounds)

    def _spread(self) -> Iterator[Mark]:
        own, mark = self.own, partial(Mark, position=self.policy, x=self.rounds)
        low, high, top = (self._read(own.quantile_curves[q]) for q in (0.1, 0.9, 1 - own.delta))
        sampled = f"drawn from {SAMPLED_RUNS:,} runs" * (own.runs > SAMPLED_RUNS)
        yield mark(
            "10% to 90% of runs",
            "band",
            form="band",
            y=high,
            low=low,
            high=high,
            value=lambda stop: f"{brief(low[_place(stop)])} to {brief(high[_place(stop)])}",
            remark=_always(sampled),
        )
        name, remark = f"{shown_bounds.confidence(own.delta)} quantile", self.quantile_remark()
        yield mark(name, "quantile", y=top, value=_at(top), remark=_always(remark))

    def _own_run(self) -> Iterator[Mark]:
        if self._trace:
            run = self._read(self._trace.regret_after(self.rounds))
            kinds = {self.own.median_run: ", the median", self.own.worst_run: ", the worst"}
            name = f"Run {self._run:,}{kinds.get(self._run, '')}"
            yield Mark(name, "run", self.policy, x=self.rounds, y=run, value=_at(run))

    def _bound(self, evaluation: BoundEvaluation) -> Mark:
        own, values = self.own, self._read(evaluation.after(self.rounds))
        part = slice(-1 if evaluation.bound.horizon_only else 0, None)

        def place(stop: Stop) -> int:
            return -1 if evaluation.bound.horizon_only else _place(stop)

        def remark(stop: Stop) -> str:
            at, top = place(stop), own.quantile_curves[1 - own.delta]
            return self.bound_remark(evaluation, int(self.rounds[at]), own.mean_curve[at], top[at])

        return Mark(
            *Mark.naming(evaluation),
            x=self.rounds[part],
            y=values[part],
            value=lambda stop: brief(values[place(stop)]),
            remark=remark,
            caption=f"{brief(values[-1])} at T",
        )

    def table(self) -> Iterator[tables.Row]:
        view = replace(self.view, policy=self.policy, spread=True)  # so that it has every column
        evaluations = shown_bounds.drawn_bounds(self.scenario, view)
        names = ["regret_mean", "regret_se", "regret_q10", "regret_median", "regret_q90"]
        bounds = map(tables.bound_column, evaluations)
        yield ["policy", "runs", "round", *names, "delta", "regret_q_1_minus_delta", *bounds]
        nothing = np.full(len(self.rounds), np.nan)
        for position, summary in self.summaries.items():
            quantiles, delta = summary.quantile_curves, np.full_like(nothing, summary.delta)
            columns = [summary.mean_curve, summary.se_curve]
            columns += [quantiles[level] for level in (0.1, 0.5, 0.9)]
            columns += [delta, quantiles[1 - summary.delta]]
            columns += [
                v.along(self.rounds) if position == self.policy else nothing for v in evaluations
            ]
            name = tables.policy_name(self.scenario, position)
            for row in zip(self.rounds.tolist(), *map(tables.cells, columns), strict=True):
                yield [name, summary.runs, *row]


class BestArmShare(OverRounds):
    title = name = "Best-arm share"
    key, counterpart, scales = "best-arm", "regret", ("linear", "log-t")
    y_axis = Axis("pulls so far on a best arm", percent=True)

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        for position, summary in self.summaries.items():
            label, share = self.scenario.policy_labels[position], summary.best_arm_curve
            # Before each arm can have had a turn, the share only tells which comes first.
            drawn = np.where(
                self.rounds >= min(len(self.scenario.arms), self.rounds[-1]), share, np.nan
            )
            mark = partial(Mark, x=self.rounds, y=drawn, value=_at(share, percent))
            self.curves.append(
                mark(label, "policy", position, remark=_always(self._count_of(summary)))
            )

    def frame(self, *, every_bound: bool = False) -> Frame:
        return Frame(self.x_span(), Span(0, 1.04))

    def table(self) -> Iterator[tables.Row]:
        yield ["policy", "runs", "round", "best_arm_share"]
        for position, summary in self.summaries.items():
            name = tables.policy_name(self.scenario, position)
            for row in zip(self.rounds.tolist(), summary.best_arm_curve.tolist(), strict=True):
                yield [name, summary.runs, *row]
