"""How scores become a choice: the highest wins, and a seeded draw decides a tie.

Each round of each run has one uniform number for that. `_winning_rank` is the definition, which
every engine reaches through `TieBreaks`, for one row of scores or for many at once.
"""

from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bandit_explorer.base import random_streams
from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.random_streams import Stream
from bandit_explorer.model.policy_base.arm_statistics import leaders

_FEW_TIED_ROWS = 6  # So many are settled sooner one by one than by numpy.
_MOST_TABLED_ARMS = 12  # A table has a row for every subset of the arms.
_POSITIONS = np.arange(256, dtype=np.uint8)
_ONLY_LANE = 0  # A lane is an endless list of random numbers. A run's ties need just one.
_SEVERAL = 255  # This stands in the place of an arm for a set that has several.


def _winning_rank(uniform: Any, tied_count: Any) -> Any:
    """Which of the tied arms wins, from 0 in the arms' order. The caller rounds it down."""
    return uniform * tied_count


class _Subsets(NamedTuple):
    """Every set of arms, by its bit mask. Looking a set up is quicker than searching a row."""

    bits: NDArray[np.uint16]  # each arm's bit
    sizes: Floats
    members: NDArray[np.uint8]  # Each set's row starts with its arms, in rising order.
    only_member: NDArray[np.uint8]


@cache
def _subsets(arm_count: int) -> _Subsets:
    bits = (2 ** np.arange(arm_count)).astype(np.uint16)
    is_absent = (np.arange(2**arm_count)[:, None] & bits) == 0
    sizes = arm_count - is_absent.sum(axis=1, dtype=np.float64)
    members = is_absent.argsort(axis=1, kind="stable").astype(np.uint8)
    only_member = np.where(sizes > 1, np.uint8(_SEVERAL), members[:, 0])
    return _Subsets(bits, sizes, members, only_member)


@lru_cache(maxsize=4)
def _position_table(shape: tuple[int, int], is_by_column: bool) -> NDArray[np.uint8]:
    """Each cell's column. numpy is quicker with this whole table than with one row to repeat."""
    return np.full(shape, _POSITIONS[: shape[1]], order="F" if is_by_column else "C")


def _last_leaders(is_leader: NDArray[np.bool_]) -> NDArray[np.uint8]:
    """Each row's last leading arm. This is much faster than argmax along short rows."""
    table = _position_table(is_leader.shape, is_leader.flags.f_contiguous)
    arms: NDArray[np.uint8] = np.maximum.reduce(is_leader.view(np.uint8) * table, 1)
    return arms


class TieBreaks:
    """The luck that decides ties in one run, or in each of an array of runs."""

    def __init__(self, seed: int, runs: ArrayLike) -> None:
        # Each run has its own lane, in which the number at position t is for round t.
        self._lanes = random_streams.lanes(seed, runs, Stream.TIES, _ONLY_LANE)

    def winner(self, tied: list[int] | Ints, round: int) -> int:
        """The winner among some tied arms, given in rising order, in a round of the only run."""
        uniform = random_streams.one_cell(self._lanes.item(), round)
        return int(tied[int(_winning_rank(uniform, len(tied)))])

    def choose(self, scores: Floats, rounds: int | Floats) -> NDArray[np.uint8]:
        """The arm to pull in each row of scores.

        Args:
            scores: An array of shape (rows, arms).
            rounds: One round, if the rows are the runs. For one run, the round of each row.
        """
        is_leader = leaders(scores)
        row_count, arm_count = scores.shape
        extra_leaders = np.count_nonzero(is_leader) - row_count
        if extra_leaders <= 0:
            return _last_leaders(is_leader)
        may_have_many_ties = min(extra_leaders, row_count) > _FEW_TIED_ROWS
        if may_have_many_ties and arm_count <= _MOST_TABLED_ARMS:
            return self._look_up(is_leader, rounds)
        return self._search(is_leader, rounds)

    def _look_up(self, is_leader: NDArray[np.bool_], rounds: int | Floats) -> NDArray[np.uint8]:
        """Choose by finding each row's set of leaders in a table, which suits many ties."""
        subsets = _subsets(is_leader.shape[1])
        marks = is_leader.astype(np.uint16)
        marks *= subsets.bits
        masks: NDArray[np.uint16] = np.bitwise_or.reduce(marks, axis=1)
        arms: NDArray[np.uint8] = subsets.only_member.take(masks, mode="clip")
        (rows,) = (arms == _SEVERAL).nonzero()
        tied = masks.take(rows)
        ranks = _winning_rank(self._uniforms(rows, rounds), subsets.sizes.take(tied))
        arms[rows] = subsets.members[tied, ranks.astype(np.intp)]
        return arms

    def _search(self, is_leader: NDArray[np.bool_], rounds: int | Floats) -> NDArray[np.uint8]:
        """Choose by searching the rows, which serves any number of arms."""
        marks = is_leader.view(np.uint8)
        arms = _last_leaders(is_leader)
        leader_counts = np.add.reduce(marks, axis=1, dtype=np.uint8)
        (rows,) = (leader_counts > 1).nonzero()
        if len(rows) > _FEW_TIED_ROWS:
            ranks = _winning_rank(self._uniforms(rows, rounds), leader_counts[rows])
            leaders_so_far = marks[rows].cumsum(axis=1, dtype=np.uint8)
            arms[rows] = (leaders_so_far > ranks.astype(np.uint8)[:, None]).argmax(axis=1)
            return arms
        for row in rows.tolist():
            (tied,) = is_leader[row].nonzero()
            arms[row] = tied[int(_winning_rank(self._uniform(row, rounds), len(tied)))]
        return arms

    def _uniforms(self, rows: Ints, rounds: int | Floats) -> Floats:
        """The uniform numbers of some of the rows of `choose`."""
        if isinstance(rounds, int):
            return random_streams.cells(self._lanes.take(rows), rounds)
        return random_streams.cells(self._lanes, rounds.take(rows))

    def _uniform(self, row: int, rounds: int | Floats) -> float:
        """The uniform number of one such row."""
        if isinstance(rounds, int):
            return random_streams.one_cell(self._lanes.item(row), rounds)
        return random_streams.one_cell(self._lanes.item(), int(rounds[row]))
