"""The contract of a measure: something that is found from many runs of a policy.

An experiment is cut into batches of runs. A measure takes a reading from each batch, perhaps in a
worker process, and its `Total` adds the readings up in the order of their runs.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Ints, distinct
from bandit_explorer.base.typed_numbers import rounded_up
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.simulation.batch_engine import BatchEngine
from bandit_explorer.simulation.trace import Trace

_EVEN_CHECKPOINTS = 200  # At most so many are evenly spaced.
_IN_EACH_DECADE = [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9]
_DECADES = 7  # These span the longest horizon.

Reading = Any  # Each measure has its own type of reading, which must survive pickling.


@lru_cache(maxsize=64)
def checkpoints(horizon: int) -> Ints:
    """At most 270 rounds that suit a linear and a log axis alike, ending with the horizon."""
    step = round(rounded_up(max(horizon / _EVEN_CHECKPOINTS, 1)))
    even = np.arange(step, horizon, step)
    logarithmic = np.outer(10 ** np.arange(_DECADES), _IN_EACH_DECADE).astype(int)
    early = logarithmic[logarithmic < min(10 * step, horizon)]
    rounds = distinct(np.concatenate([early, even, [horizon]]))
    rounds.flags.writeable = False  # Every caller gets this one array.
    return rounds


class RunSet(NamedTuple):
    """What a batch plays: so many runs of one policy, in each of some environments."""

    policy: Policy
    environments: tuple[Environment, ...]
    runs: int


class Stretch(NamedTuple):
    """A number of rounds to play without a pause."""

    rounds: int
    ends_at_checkpoint: bool


class Total(ABC):
    """The running total of a measure's readings, for one policy in one environment."""

    runs: int = 0  # The readings so far cover this many.

    @abstractmethod
    def add(self, reading: Reading) -> None:
        """Add the reading of the runs that come next."""

    @abstractmethod
    def result(self) -> Any:
        """The result of the runs so far. It says how many they are in its attribute `runs`."""


@dataclass(frozen=True)
class Measure(ABC):
    """Something to find from many runs. It is frozen, since it is part of its result's key."""

    # Whether it has `read_traces`, so that runs may be played one by one where that is quicker.
    can_read_traces: ClassVar[bool] = False

    @property
    def has_curves(self) -> bool:
        """Whether it is taken at every one of the `checkpoints`, and not at the horizon alone."""
        return True

    def rounds(self, horizon: int) -> Ints:
        """The rounds after which it is taken."""
        return checkpoints(horizon) if self.has_curves else np.array([horizon])

    @abstractmethod
    def read_engine(
        self, run_set: RunSet, engine: BatchEngine, stretches: Iterator[Stretch]
    ) -> Sequence[Reading]:
        """Play all the runs together, and give a reading for each environment.

        Args:
            run_set: What is played.
            engine: It stands before round 1. Its rows are the runs of each environment in turn.
            stretches: The rounds to play. They reach the horizon, and stop at each of `rounds`.
        """

    def read_traces(self, run_set: RunSet, traces: Iterator[Trace]) -> Sequence[Reading]:
        """Give just what `read_engine` would, from the runs of each environment in turn."""
        raise NotImplementedError

    @abstractmethod
    def new_total(self, policy: Policy, environment: Environment) -> Total:
        """An empty total for this measure's readings."""

    def bytes_per_run(self, environment: Environment) -> int:
        """The memory that it needs for each row of a batch engine, if that can be much."""
        return 0

    @abstractmethod
    def result_bytes(self, environment: Environment, runs: int) -> int:
        """A generous estimate of the memory that the result of so many runs takes."""
