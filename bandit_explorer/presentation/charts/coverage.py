"""The chart of how often the slides' four intervals miss."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.experiments.batch import Progress, checkpoints
from bandit_explorer.experiments.probe import Probed
from bandit_explorer.experiments.proofs.coverage import (
    EVENTS,
    CoverageProbe,
    delta_of,
    half_width,
    log_terms,
    place_of,
)
from bandit_explorer.experiments.request import ChartRequest, Plan
from bandit_explorer.presentation.charts.contract import unfinished_runs
from bandit_explorer.presentation.charts.proofs import ProofChart, probing, question_of
from bandit_explorer.presentation.view import tables
from bandit_explorer.presentation.view.snapshot import Snapshot


class Column(NamedTuple):
    """One of the four intervals. The arrays are of the first runs."""

    union: str
    share: float  # of all runs, in which its event failed
    error: float  # one standard error of that
    widths: Floats  # half widths; infinite where the arm is unpulled
    missed: Floats


class Coverage(ProofChart):
    """The chart of the four intervals, read at the last checkpoint up to the cursor."""

    key, name, alone, takes = "coverage", "Coverage", True, ("arm", "runs")

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self._probed = probed = snapshot.found(Probed)
        question, self.runs = question_of(snapshot), probed.runs
        self.scenario, self.wanted = question.scenario, question.runs
        self.unfinished = unfinished_runs(self.runs, self.wanted)
        self.policy, self.arm = question.policy, question.arm
        environment = self.scenario.environment
        self.delta = delta_of(self.scenario.policies[self.policy])
        self.place = self.rebuild_key(snapshot)
        self.round = int(checkpoints(environment.horizon)[self.place])
        pulls, self.estimates, *missed = probed.first[:, self.place].T
        self.columns = []
        logs = log_terms(self.delta, self.round, environment)
        for union, log, count, flags in zip(
            EVENTS, logs, probed.sums[self.place], missed, strict=True
        ):
            with np.errstate(divide="ignore"):
                widths, share = half_width(log, pulls, environment), count / probed.runs
            error = (share * (1 - share) / probed.runs) ** 0.5
            self.columns.append(Column(union, share, error, widths, flags))

    @staticmethod
    def experiment(request: ChartRequest, progress: Progress) -> Plan:
        delta = delta_of(request.scenario.policies[request.policy])
        return probing(request, CoverageProbe(request.arm, delta))

    @classmethod
    def heeded(cls, *, as_table: bool) -> set[str]:
        keywords = super().heeded(as_table=as_table)
        return keywords if as_table else keywords | {"notation"}

    def rebuild_key(self, snapshot: Snapshot) -> int:
        return place_of(snapshot.cursor.played, self.scenario.horizon)

    def table(self) -> Iterator[tables.Row]:
        yield ["round", "runs", "delta", "union", "event", "miss_rate"]
        shown = slice(self.place + 1)
        rounds = checkpoints(self.scenario.horizon)[shown].tolist()
        for round, counts in zip(rounds, self._probed.sums[shown].tolist(), strict=True):
            for (union, event), count in zip(EVENTS.items(), counts, strict=True):
                yield [round, self.runs, self.delta, union, event, count / self.runs]
