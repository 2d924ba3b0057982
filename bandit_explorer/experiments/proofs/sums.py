"""The measures of the proofs, whose readings are plain sums over runs.

A batch of runs is played in stretches, each a number of rounds without a pause.
"""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.experiments.measure import Measure, RunSet, Stretch, Total
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.simulation.batch_engine import BatchEngine

FIRST_RUNS = 80  # So many runs can be shown one by one.
_RESULT_BYTES = 2**21  # The cache of results counts this generous estimate against its budget.


@dataclass(frozen=True, eq=False)
class RunSums:
    """What some runs add up to. It is both a batch's reading and the whole result."""

    runs: int
    sums: Floats
    # A row for each of the `FIRST_RUNS`, if the measure keeps any.
    first: Floats = field(default_factory=lambda: np.empty(0))


@dataclass(frozen=True)
class SummedMeasure(Measure):
    """A measure that is summed over the runs of a single environment."""

    @abstractmethod
    def sum_runs(
        self, engine: BatchEngine, environment: Environment, stretches: Iterator[Stretch]
    ) -> RunSums:
        """Play each stretch on the engine, and give the sums over its runs."""

    def read_engine(
        self, run_set: RunSet, engine: BatchEngine, stretches: Iterator[Stretch]
    ) -> list[RunSums]:
        (environment,) = run_set.environments
        return [self.sum_runs(engine, environment, stretches)]

    def new_total(self, policy: Policy, environment: Environment) -> Total:
        return _SumsTotal()

    def result_bytes(self, environment: Environment, runs: int) -> int:
        return _RESULT_BYTES


class _SumsTotal(Total):
    """The readings so far, added up. Their count of `runs` comes from `Total`, and starts at 0."""

    def __init__(self) -> None:
        self._sums = np.zeros(1)  # It broadcasts to the shape of the first reading.
        self._first = np.empty(0)

    def add(self, reading: RunSums) -> None:
        first = np.concatenate([self._first, reading.first]) if self.runs else reading.first
        self._first = first[:FIRST_RUNS]
        self._sums = self._sums + reading.sums
        self.runs += reading.runs

    def result(self) -> RunSums:
        return RunSums(self.runs, self._sums, self._first)
