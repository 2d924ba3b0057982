"""The base classes of the charts that measure one step of a proof."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.typed_numbers import brief, so_many_runs
from bandit_explorer.experiments.proofs.sums import SummedMeasure
from bandit_explorer.experiments.request import ChartRequest, Plan, Ready, usual_runs
from bandit_explorer.experiments.spec import ExperimentSpec
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.charts.digits import MeasuredMean
from bandit_explorer.presentation.charts.experiment_chart import ExperimentChart
from bandit_explorer.presentation.charts.framing import frame_around_marks
from bandit_explorer.presentation.charts.marks import Mark, Role, Stop, fixed_text, stop_index
from bandit_explorer.presentation.charts.traits import ChartData, ChartInput
from bandit_explorer.presentation.view import tables
from bandit_explorer.presentation.view.axes.ranges import Frame, Span
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.view.state import ViewState


def why_no_proof(scenario: Scenario, view: ViewState) -> str:
    """Why no proof at all can be shown for this scenario and view; empty if one can."""
    if view.means_hidden:
        return "This would give the true means away"
    if scenario.context:
        return "This proof needs means that do not depend on a context."
    if not scenario.environment.is_stationary:
        return "This proof needs means that never change."
    if scenario.environment.varies_by_run:
        return "This proof needs the same means in every run."
    return ""


class ProofChart(ExperimentChart):
    """A chart of one step of a proof, measured for the selected policy."""

    needs = ChartData.PROOF

    @classmethod
    def why_not(cls, scenario: Scenario, view: ViewState) -> str:
        if reason := why_no_proof(scenario, view):
            return reason
        if not isinstance(scenario.policies[view.policy], cls.about):
            return f"This proof is about {cls.about.title}. Add that policy, or select it."
        return ""

    @classmethod
    def request(cls, scenario: Scenario, view: ViewState) -> ChartRequest:
        """A request with only what the chart `takes`, so that other choices recompute nothing."""
        bare_scenario = replace(scenario, title="", runs=1, sweep=None)
        request = ChartRequest(cls.experiment, bare_scenario, view.policy)
        subject = cls.subject(scenario.environment, view)
        if ChartInput.RUN in cls.takes:
            request = request._replace(run=view.run)
        if ChartInput.RUNS in cls.takes:
            request = request._replace(runs=usual_runs(scenario))
        if ChartInput.ARM in cls.takes:
            request = request._replace(arm=subject.arm)
        if ChartInput.EPSILON in cls.takes:
            request = request._replace(epsilon=subject.epsilon)
        return request


def answered_request(snapshot: Snapshot) -> ChartRequest:
    """The request that the snapshot's result answers, whose scenario may predate the snapshot's."""
    assert isinstance(snapshot.result, Ready)
    return snapshot.result.request


def measuring(request: ChartRequest, measure: SummedMeasure) -> Plan:
    """The plan to take a measure of the requested policy's runs."""
    spec = ExperimentSpec.of(request.scenario, request.runs, measure)[request.policy]
    return Plan([spec], lambda results: results.get(spec))


class MeasuredLines(ProofChart):
    """A proof's chart of lines that share one set of stops.

    Attributes:
        answered: The request whose result is drawn.
        scenario: That request's scenario.
        policy: The policy that it is about.
        arm_name: The name of the arm that it is about.
    """

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self.answered = answered_request(snapshot)
        self.scenario = self.answered.scenario
        self.policy = self.scenario.policies[self.answered.policy]
        self.arm_name = self.scenario.arm_labels[self.answered.arm]

    def add_line(
        self,
        label: str,
        role: Role,
        position: int,
        y: Floats,
        *,
        error: Floats | None = None,
        remark: str = "",
        column: str = "",
        as_text: Callable[[float], str] = brief,
    ) -> None:
        """Add a curve.

        Args:
            label: Its name.
            role: What it stands for.
            position: Which of that role's colours it gets.
            y: Its value at each stop.
            error: The standard error of each value, which is shaded.
            remark: The words that follow its value.
            column: Its heading in the table, if that is not its label.
            as_text: How a value that has no error is written.
        """

        def value(stop: Stop) -> str:
            index = stop_index(stop, self.home)
            if error is None:
                return as_text(y[index])
            lines = [mark for mark in self.curves + self.unlisted if len(mark.y) == len(y)]
            others = [mark.y[index] for mark in lines]
            return MeasuredMean(y[index], error[index]).text(others, percent=self.y_axis.percent)

        mark = Mark(
            label,
            role,
            position,
            x=self.stops,
            y=y,
            value=value,
            remark=fixed_text(remark),
            column=column,
        )
        if error is not None:
            mark = replace(mark, low=y - error, high=y + error)
        self.curves.append(mark)

    def runs_text(self, done: int) -> str:
        """A number of runs in words, with the number wanted if that is more."""
        return so_many_runs(done, self.answered.runs)

    def x_text(self, stop: Stop) -> str:
        """The x of the stop that is read."""
        return brief(self.stops[stop_index(stop, self.home)])

    def samples_text(self, stop: Stop) -> str:
        """The x of the stop that is read, on a chart where that is a number of samples."""
        count = self.x_text(stop)
        return "1 sample" if count == "1" else f"{count} samples"

    def x_span(self) -> Span:
        return self.scale.round_span(int(self.stops[-1]))

    def frame(self, *, every_bound: bool = False) -> Frame:
        return frame_around_marks(self, every_bound=every_bound)

    def table(self) -> Iterator[tables.Row]:
        columns = {self.x_axis.title: tables.cells(self.stops.astype(np.float64))}
        for mark in self.curves:
            columns[tables.unique_name(mark.heading, columns)] = tables.cells(mark.y)
            if mark.high is not None:
                name = tables.unique_name(f"{mark.heading}, s.e.", columns)
                columns[name] = tables.cells(mark.high - mark.y)
        return tables.of_columns(columns)
