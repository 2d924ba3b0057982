"""Charts of the proofs' measurements: bias, the tail, κ and the sum of 1/f."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.typed_numbers import brief, fixed, in_full, so_many_runs, with_error
from bandit_explorer.experiments.batch import Progress, checkpoints
from bandit_explorer.experiments.probe import Probe, Probed
from bandit_explorer.experiments.proofs import lemma
from bandit_explorer.experiments.proofs.coverage import BiasProbe
from bandit_explorer.experiments.request import ChartRequest, Plan, Ready, usual_runs
from bandit_explorer.experiments.summary import ExperimentSpec
from bandit_explorer.model.policies.ucb_anytime import UcbAnytime
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.charts.contract import (
    Axis,
    Chart,
    Mark,
    Needs,
    Role,
    Stop,
    unfinished_runs,
)
from bandit_explorer.presentation.view import tables
from bandit_explorer.presentation.view.ranges import Frame, Span
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.view.state import ViewState


class ProofChart(Chart):
    """A chart of one step of a proof, measured for the selected policy."""

    needs: ClassVar[Needs] = "proof"

    @classmethod
    def why_not(cls, scenario: Scenario, view: ViewState) -> str:
        if view.means_hidden:
            return "This would give the true means away"
        if not scenario.environment.is_stationary:
            return "This proof needs means that never change."
        if scenario.environment.varies_by_run:
            return "This proof needs the same means in every run."
        if not isinstance(scenario.policies[view.policy], cls.about):
            return f"This proof is about {cls.about.title}. Add that policy, or select it."
        return ""

    @classmethod
    def request(cls, scenario: Scenario, view: ViewState) -> ChartRequest:
        subject = cls.subject(scenario.environment, view)
        given = {"run": view.run, "runs": usual_runs(scenario), "arm": subject.arm}
        taken: dict[str, Any] = given | {"epsilon": subject.epsilon}
        bare = replace(scenario, title="", runs=1, sweep=None)
        return ChartRequest(cls.experiment, bare, view.policy, **{k: taken[k] for k in cls.takes})


def question_of(snapshot: Snapshot) -> ChartRequest:
    """The request that a proof's result answers, whose scenario may predate the snapshot's."""
    assert isinstance(snapshot.result, Ready)
    return snapshot.result.request


def probing(request: ChartRequest, probe: Probe) -> Plan:
    """The plan to watch the requested policy's runs."""
    spec = ExperimentSpec.of(request.scenario, request.runs, detailed=True)[request.policy]
    spec = spec._replace(probe=probe)
    return Plan([spec], lambda found: found.get(spec))


class MeasuredLines(ProofChart):
    """A proof's chart of lines over one set of stops, read at `home` unless one is hovered."""

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self.question = question_of(snapshot)
        self.scenario = self.question.scenario
        self.policy = self.scenario.policies[self.question.policy]
        self.arm_name = self.scenario.arm_labels[self.question.arm]

    def line(
        self,
        label: str,
        role: Role,
        position: int,
        y: Floats,
        error: Floats | None = None,
        remark: str = "",
        text: Callable[[float], str] = brief,
    ) -> Mark:
        def value(stop: Stop) -> str:
            at = self.home if stop is None else stop
            return text(y[at]) if error is None else with_error(y[at], error[at])

        low, high = (None, None) if error is None else (y - error, y + error)
        mark = partial(Mark, x=self.stops, y=y, low=low, high=high, value=value)
        return mark(label, role, position, remark=lambda stop: remark)

    def runs(self, done: int) -> str:
        return so_many_runs(done, self.question.runs)

    def at(self, stop: Stop) -> str:
        return brief(self.stops[self.home if stop is None else stop])

    def samples(self, stop: Stop) -> str:
        return f"{self.at(stop)} sample{'s' * (self.at(stop) != '1')}"

    def x_span(self) -> Span:
        return self.scale.round_span(int(self.stops[-1]))

    def table(self) -> Iterator[tables.Row]:
        columns = {self.x_axis.title: tables.cells(self.stops.astype(np.float64))}
        for mark in (mark for mark in self.curves if mark.form == "line"):
            columns[tables.fresh(mark.label, columns)] = tables.cells(mark.y)
            if mark.high is not None:
                columns[tables.fresh(f"{mark.label}, s.e.", columns)] = tables.cells(
                    mark.high - mark.y
                )
        return tables.of_columns(columns)


class Bias(MeasuredLines):
    key, name, title, scales = "bias", "Bias of estimates", "Mean estimate", ("linear", "log-t")
    alone, takes = True, ("runs",)
    x_axis = Axis("round t", whole=True)
    has_rounds = True

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        scenario, self.stops = self.scenario, checkpoints(self.scenario.horizon)
        # It measures the average of each arm's rewards. A policy with a state may go by another.
        has_state = self.policy.has_state(self.policy.problem(scenario.environment))
        quantity = "plain average" if has_state else "estimate"
        self.y_axis = Axis(f"{quantity} under {scenario.policy_labels[self.question.policy]}")
        self.found = snapshot.found(Probed)
        self.unfinished = unfinished_runs(self.found.runs, self.question.runs)
        count, total, square = self.found.sums.transpose(1, 2, 0)
        with np.errstate(divide="ignore", invalid="ignore"):
            bias = total / count
            error = np.sqrt(np.maximum(square / count - bias**2, 0) / (count - 1))
        for arm, (label, mean) in enumerate(
            zip(scenario.arm_labels, scenario.environment.means, strict=True)
        ):
            remark = f"true mean {in_full(mean)}"
            estimates = np.where(abs(mean + bias[arm]) < 1e-12 * abs(mean), 0, mean + bias[arm])
            self.curves.append(self.line(label, "arm", arm, estimates, error[arm], remark))
            self.unlisted.append(self.line("", "truth", arm, np.full(len(self.stops), mean)))

    @staticmethod
    def experiment(request: ChartRequest, progress: Progress) -> Plan:
        return probing(request, BiasProbe())

    @classmethod
    def heeded(cls, *, as_table: bool) -> set[str]:
        return super().heeded(as_table=as_table) - {"detail"}  # Its labels are always whole.

    def subtitle(self, stop: Stop) -> str:
        return f"of {self.runs(self.found.runs)}, at t = {self.at(stop)}"

    def frame(self, *, every_bound: bool = False) -> Frame:
        environment, curves = self.scenario.environment, [mark.y for mark in self.curves]
        least = 0.2 * environment.scale  # so that noise does not pass for bias
        if 0 < (noise := float(environment.deviations.max())) < environment.scale / 3:
            # Rare events: room to suit their rates, and none for early rounds' lone successes.
            least = 0.2 * noise**2 / environment.scale
            curves = (
                curves if every_bound else [y[self.stops >= self.stops[-1] / 20] for y in curves]
            )
        values = np.concatenate([*curves, environment.means])
        span = Span(float(np.nanmin(values)), float(np.nanmax(values)))
        return Frame(self.x_span(), Span(span.low - least, span.high + least).padded(0.05))


class Tail(MeasuredLines):
    key, name, title, scales = "tail", "Subgaussian tail", "Tail", ("log", "linear")
    alone, still, takes = True, True, ("arm", "runs", "epsilon")
    experiment = staticmethod(lemma.tail)
    x_axis = Axis("samples", whole=True)

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        (self.stops, share, error), epsilon = snapshot.found(lemma.Measured), self.question.epsilon
        self.y_axis = Axis(f"chance of a mean {brief(epsilon)} too high")
        sigma = self.scenario.arms[self.question.arm].scale
        bound = lemma.tail_bound(self.stops, epsilon, sigma)
        self.home = int(np.abs(bound - 0.1).argmin())
        self.curves += [
            self.line("Measured", "measured", 2, share, error, f"for {self.arm_name}"),
            self.line("Subgaussian bound", "limit", 0, bound, remark=f"σ = {brief(sigma)}"),
        ]

    @classmethod
    def why_not(cls, scenario: Scenario, view: ViewState) -> str:
        arm = scenario.arms[cls.subject(scenario.environment, view).arm]
        constant = "This arm pays a constant, so it has no tail. Choose another."
        return super().why_not(scenario, view) or ("" if arm.deviation else constant)

    @classmethod
    def heeded(cls, *, as_table: bool) -> set[str]:
        return super().heeded(as_table=as_table) - {"policy"}  # It is about an arm alone.

    def broken_assumptions(self, snapshot: Snapshot) -> list[str]:
        return []

    def subtitle(self, stop: Stop) -> str:
        epsilon, runs = brief(self.question.epsilon), self.runs(self.question.runs)
        return f"ε = {epsilon}, {runs}, {self.samples(stop)}"

    def frame(self, *, every_bound: bool = False) -> Frame:
        lowest = min(float(self.curves[1].y[-1]), 3 / self.question.runs)
        y = Span(math.log10(max(lowest, 1e-12)) - 0.3, 0.1) if self.scale.log_y else Span(0, 1.04)
        return Frame(self.x_span(), y)


class Kappa(MeasuredLines):
    title = name = "Lemma 8.1"
    key, about, alone, still, takes = "kappa", UcbAnytime, True, True, ("arm", "runs", "epsilon")
    experiment = staticmethod(lemma.kappa)
    x_axis = Axis("samples", whole=True)
    y_axis = Axis("indices at least ε above the mean")

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self.stops, mean, error = snapshot.found(lemma.Measured)
        policy, epsilon = self.policy, self.question.epsilon
        assert isinstance(policy, UcbAnytime)
        self._a = a = lemma.log_f(self.scenario, policy, self.scenario.horizon)
        flat, scale = partial(np.full_like, mean), self.scenario.arms[self.question.arm].scale
        sigma = policy.sigma_in(self.scenario.environment)
        bound = lemma.kappa_bound(a, flat(epsilon), sigma)
        void = "does not apply: σ is below this arm's" * (sigma < scale * (1 - 1e-12))
        limit = "κ if there were no noise"
        noiseless = flat(2 * a * (sigma / epsilon) ** 2)
        if noiseless[0] > self.scenario.horizon:
            limit = "but κ stops at the horizon"
        self.curves += [
            self.line("Mean κ", "measured", 2, mean, error, f"for {self.arm_name}"),
            self.line("The lemma's bound", "limit", 0, bound, remark=void),
            self.line("u = 2aσ²/ε²", "truth", 1, noiseless, remark=limit),
        ]

    def subtitle(self, stop: Stop) -> str:
        where = self.runs(self.question.runs) if stop is None else self.samples(stop)
        return f"a = {brief(self._a)}, ε = {brief(self.question.epsilon)}, {where}"


class SumOfF(MeasuredLines):
    title = name = "Sum of 1/f"
    key, about, alone, scales = "sum-f", UcbAnytime, True, ("log-t", "linear")
    ghost_role = "policy"
    experiment = staticmethod(lemma.sums_of_f)
    x_axis = Axis("round t", whole=True)
    y_axis = Axis("1/f(1) + … + 1/f(t)")
    has_rounds = True

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        scenario, self.stops = self.scenario, checkpoints(self.scenario.horizon)
        has_default, text = False, partial(fixed, decimals=3)
        for position, sums in snapshot.found(dict).items():
            policy = scenario.policies[position]
            assert isinstance(policy, UcbAnytime)
            has_default |= policy.exploration(scenario.environment).shape().is_default
            label = policy.one_line_name or f"f = {policy.f}"
            self.curves.append(self.line(label, "policy", position, sums, text=text))
        if has_default:
            ceiling, remark = np.full(len(self.stops), 2.5), "for f = 1 + t ln² t only"
            self.curves.append(self.line("5/2", "limit", 0, ceiling, remark=remark))

    @classmethod
    def heeded(cls, *, as_table: bool) -> set[str]:
        keywords = super().heeded(as_table=as_table)
        return keywords - {"policy"} if as_table else keywords  # The table has every policy.

    def subtitle(self, stop: Stop) -> str:
        return f"up to t = {self.at(stop)}"
