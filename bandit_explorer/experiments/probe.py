"""A way to watch a policy's runs round by round, for what the regret does not tell."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.simulation.batch_engine import BatchEngine

FIRST_RUNS = 80

Stretches = Iterator[tuple[int, bool]]  # so many rounds, and whether they end at a checkpoint


class Reading(NamedTuple):
    """What a probe measured in one batch."""

    sums: Floats  # over its runs
    first: Floats  # a row for each of its first runs, or empty


@dataclass(frozen=True)
class Probe:
    def watch(self, runs: BatchEngine, environment: Environment, stretches: Stretches) -> Reading:
        """Play each stretch, and give what was measured."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Probed:
    """The readings of so many runs, put together."""

    runs: int
    sums: Floats
    first: Floats

    def plus(self, runs: int, reading: Reading) -> "Probed":
        first = np.concatenate([self.first, reading.first]) if self.runs else reading.first
        return Probed(self.runs + runs, self.sums + reading.sums, first[:FIRST_RUNS])


NOTHING_PROBED = Probed(0, np.zeros(1), np.empty(0))
