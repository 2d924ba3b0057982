"""A policy's state at evenly spaced rounds of a run, from which any round can be replayed."""

import math

import numpy as np

from bandit_explorer.base.arrays import Ints
from bandit_explorer.model.policy_base.state import State

_MOST_BYTES = 2**24  # for one run; a longer run keeps its state in fewer of its rounds


class StateCheckpoints:
    """The state after 0 rounds, after `stride` rounds, after twice as many, and so on."""

    def __init__(self, states: State, count: int, stride: int) -> None:
        """`states` has a row for each checkpoint, of which the first `count` are filled."""
        self.states = states
        self._count = count
        self._stride = stride

    @classmethod
    def starting_with(cls, first: State, horizon: int) -> "StateCheckpoints":
        """Room for a run's checkpoints, given its state of one row before round 1."""
        stride = max(math.ceil(horizon * first.nbytes / _MOST_BYTES), 1)
        rows = horizon // stride + 1
        room = {name: np.empty((rows, *row.shape[1:]), row.dtype) for name, row in first.items()}
        checkpoints = cls(State(room), count=0, stride=stride)
        checkpoints.store(first, rounds_done=0)
        return checkpoints

    @classmethod
    def from_parts(cls, states: dict[str, np.ndarray], stride: int) -> "StateCheckpoints":
        """The checkpoints whose `parts` these are."""
        count = len(next(iter(states.values())))
        return cls(State(states), count, stride)

    def parts(self) -> tuple[dict[str, np.ndarray], int]:
        """The filled rows of each of the state's arrays, and the stride."""
        return {name: rows[: self._count] for name, rows in self.states.items()}, self._stride

    def store(self, state: State, rounds_done: int) -> None:
        """Store a state of one row at every checkpoint that was reached since the last call."""
        reached = rounds_done // self._stride + 1
        if reached > self._count:
            self.states.put(slice(self._count, reached), state)
            self._count = reached

    def latest(self, rounds_done: Ints) -> tuple[Ints, Ints]:
        """For each number of rounds: the row of its latest checkpoint, and the rounds since then.

        A run that was played has all its checkpoints. The stand-in for one that was not played has
        only the first, and a stride of 1, so it gives that state for every round.
        """
        checkpoints, rounds_since = np.divmod(rounds_done, self._stride)
        return np.minimum(checkpoints, self._count - 1), rounds_since
