"""How scores become a choice: the highest wins, and a seeded draw decides a tie.

Each round of each run has one uniform number for that. `_winning_rank` is the definition, which
every engine reaches through `TieBreaks`, for one row of scores or for many at once.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bandit_explorer.base import random_streams
from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.random_streams import Stream
from bandit_explorer.model.policy_base.arm_statistics import leaders

_FEW_TIED_ROWS = 6  # So many are settled sooner one by one than by numpy.


def _winning_rank(uniform: Any, tied_count: Any) -> Any:
    """Which of the tied arms wins, from 0 in the arms' order. The caller rounds it down."""
    return uniform * tied_count


class TieBreaks:
    """The luck that decides ties in one run, or in each of an array of runs."""

    def __init__(self, seed: int, runs: ArrayLike) -> None:
        self._lanes = random_streams.lanes(seed, runs, Stream.TIES, 0)
        self._positions = np.empty((0, 0), np.uint8)

    def winner(self, tied: list[int] | Ints, round: int, run_position: int = 0) -> int:
        """The winner among some tied arms, given in rising order, in one round of one run."""
        uniform = random_streams.one_cell(self._lanes.item(run_position), round)
        return int(tied[int(_winning_rank(uniform, len(tied)))])

    def choose(self, scores: Floats, rounds: int | Floats) -> NDArray[np.uint8]:
        """The arm to pull in each row of scores.

        Args:
            scores: An array of shape (rows, arms).
            rounds: One round, if the rows are the runs. For one run, the round of each row.
        """
        is_leader = leaders(scores)
        marks = is_leader.view(np.uint8)
        # This finds each row's last leader. With few columns it is much faster than argmax.
        arms: NDArray[np.uint8] = np.maximum.reduce(marks * self._positions_like(marks), axis=1)
        if np.count_nonzero(is_leader) > len(scores):
            self._settle_ties(arms, is_leader, rounds)
        return arms

    def _positions_like(self, marks: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """Each arm's position, with a row for each run: a full table multiplies twice as fast."""
        rows = len(self._lanes)
        arm_count = marks.shape[1]
        if self._positions.shape != (rows, arm_count):
            positions = np.arange(arm_count, dtype=np.uint8)
            self._positions = np.full((rows, arm_count), positions, order="F")
        return self._positions

    def _settle_ties(
        self, arms: NDArray[np.uint8], is_leader: NDArray[np.bool_], rounds: int | Floats
    ) -> None:
        """Overwrite the arm of each row that has several leaders with their winner."""
        marks = is_leader.view(np.uint8)
        leader_counts = np.add.reduce(marks, axis=1, dtype=np.uint8)
        (rows,) = (leader_counts > 1).nonzero()
        if len(rows) <= _FEW_TIED_ROWS:
            for row in rows.tolist():
                (tied,) = is_leader[row].nonzero()
                if isinstance(rounds, int):
                    arms[row] = self.winner(tied, rounds, run_position=row)
                else:
                    arms[row] = self.winner(tied, int(rounds[row]))
            return
        if isinstance(rounds, int):
            uniforms = random_streams.cells(self._lanes[rows], rounds)
        else:
            uniforms = random_streams.cells(self._lanes, rounds[rows])
        ranks = _winning_rank(uniforms, leader_counts[rows]).astype(np.uint8)
        leaders_so_far = marks[rows].cumsum(axis=1, dtype=np.uint8)
        arms[rows] = (leaders_so_far > ranks[:, None]).argmax(axis=1)
