"""The chart of how often the slides' four intervals miss."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.progress import Progress
from bandit_explorer.base.typed_numbers import so_many_runs
from bandit_explorer.experiments.measure import checkpoints
from bandit_explorer.experiments.proofs.coverage import (
    EVENTS,
    CoverageMeasure,
    delta_of,
    half_width,
    log_terms,
    place_of,
)
from bandit_explorer.experiments.proofs.sums import RunSums
from bandit_explorer.experiments.request import ChartRequest, Plan
from bandit_explorer.presentation.charts.contract import UNIT_FRAME
from bandit_explorer.presentation.charts.marks import Stop
from bandit_explorer.presentation.charts.notes import unfinished_runs
from bandit_explorer.presentation.charts.proofs.base import ProofChart, answered_request, measuring
from bandit_explorer.presentation.charts.traits import ChartInput
from bandit_explorer.presentation.view import tables
from bandit_explorer.presentation.view.axes.ranges import Frame
from bandit_explorer.presentation.view.snapshot import Snapshot


class Column(NamedTuple):
    """One of the four intervals. Each array has an entry for each of the first few runs.

    Attributes:
        union: What its union bound is taken over, as a key of `EVENTS`.
        share: The share of all runs in which its promise failed.
        error: The standard error of that share.
        widths: Its half widths, which are infinite where the arm has not been pulled.
        missed: Whether its promise failed, as 0 or 1.
    """

    union: str
    share: float
    error: float
    widths: Floats
    missed: Floats


class Coverage(ProofChart):
    """The chart of the four intervals, read at the last checkpoint up to the cursor."""

    key = "coverage"
    name = "Coverage: how often intervals miss"
    title = "Coverage"
    takes = (ChartInput.ARM, ChartInput.RUNS)
    replaces_arms = True

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        request = answered_request(snapshot)
        self._run_sums = snapshot.found(RunSums)
        self._wanted_runs = request.runs
        self.runs = self._run_sums.runs
        self.unfinished = unfinished_runs(self.runs, request.runs)
        self.scenario = request.scenario
        self.policy = request.policy
        self.arm = request.arm
        self.delta = delta_of(self.scenario.policies[self.policy])
        self._checkpoint = self.rebuild_key(snapshot)
        self.round = int(checkpoints(self.scenario.horizon)[self._checkpoint])
        # Each of these has an entry for each of the first few runs.
        pulls, self.estimates, *missed = self._run_sums.first[:, self._checkpoint].T
        self.columns = self._columns(pulls, missed)

    def _columns(self, pulls: Floats, missed: list[Floats]) -> list[Column]:
        environment = self.scenario.environment
        logs = log_terms(self.delta, self.round, environment)
        shares = self._run_sums.sums[self._checkpoint] / self.runs
        columns = []
        for union, log, share, flags in zip(EVENTS, logs, shares, missed, strict=True):
            with np.errstate(divide="ignore"):
                widths = half_width(log, pulls, environment)
            error = (share * (1 - share) / self.runs) ** 0.5
            columns.append(Column(union, share, error, widths, flags))
        return columns

    @staticmethod
    def experiment(request: ChartRequest, progress: Progress) -> Plan:
        delta = delta_of(request.scenario.policies[request.policy])
        return measuring(request, CoverageMeasure(request.arm, delta))

    @classmethod
    def export_keywords(cls, *, as_table: bool) -> set[str]:
        keywords = super().export_keywords(as_table=as_table)
        return keywords if as_table else keywords | {"notation"}

    def rebuild_key(self, snapshot: Snapshot) -> int:
        """The index of the last checkpoint up to the cursor."""
        return place_of(snapshot.cursor.played, self.scenario.horizon)

    def frame(self, *, every_bound: bool = False) -> Frame:
        return UNIT_FRAME

    def subtitle(self, stop: Stop) -> str:
        arm = self.scenario.arm_labels[self.arm]
        return f"for {arm} at t = {self.round:,}, in {so_many_runs(self.runs, self._wanted_runs)}"

    def table(self) -> Iterator[tables.Row]:
        yield ["round", "runs", "delta", "union", "event", "miss_rate"]
        so_far = slice(self._checkpoint + 1)
        rounds = checkpoints(self.scenario.horizon)[so_far].tolist()
        for round, counts in zip(rounds, self._run_sums.sums[so_far].tolist(), strict=True):
            for (union, event), count in zip(EVENTS.items(), counts, strict=True):
                yield [round, self.runs, self.delta, union, event, count / self.runs]
