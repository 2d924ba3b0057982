"""How scores become a choice: the highest wins, and a seeded draw decides a tie.

Each round of each run has one uniform number for that. `_winning_rank` is the definition, which
every engine reaches through `TieBreaks`, for one row of scores or for many at once.
"""

from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bandit_explorer.base import random_streams
from bandit_explorer.base.arrays import Floats, Ints, RoundBlocks
from bandit_explorer.base.random_streams import Stream
from bandit_explorer.model.policy_base.arm_statistics import leaders

_ROWS_FOR_ONE_TIE = 200  # numpy settles so many rows in the time that Python takes for one.
_UNIFORMS_AT_ONCE = 2**13
_MOST_TABLED_ARMS = 12  # A table has a row for every subset of the arms.
_POSITIONS = np.arange(256, dtype=np.uint8)
_ONE = np.array(1, np.uint8)  # numpy would turn a Python number into an array at every use.
_ONLY_LANE = 0  # A lane is an endless list of random numbers. A run's ties need just one.


def _winning_rank(uniform: Any, tied_count: Any) -> Any:
    """Which of the tied arms wins, from 0 in the arms' order. The caller rounds it down."""
    return uniform * tied_count


class _Subsets(NamedTuple):
    """Every set of arms, by its bit mask. Looking a set up is quicker than searching a row."""

    sizes: Floats
    members: NDArray[np.uint8]  # Each set's arms in rising order, one set after another.
    first_member: Ints  # where each set starts in `members`


def _bits(arm_count: int) -> Ints:
    """Each arm's bit, in the smallest type that holds a mask."""
    return (2 ** np.arange(arm_count)).astype(np.min_scalar_type(2**arm_count - 1))


@cache
def _subsets(arm_count: int) -> _Subsets:
    is_member = (np.arange(2**arm_count)[:, None] & _bits(arm_count)) > 0
    sizes = is_member.sum(axis=1)
    _, members = is_member.nonzero()
    return _Subsets(sizes.astype(np.float64), members.astype(np.uint8), sizes.cumsum() - sizes)


@lru_cache(maxsize=4)
def _position_table(shape: tuple[int, int], is_by_column: bool) -> NDArray[np.uint8]:
    """Each cell's column. numpy is quicker with this whole table than with one row to repeat."""
    return np.full(shape, _POSITIONS[: shape[1]], order="F" if is_by_column else "C")


@lru_cache(maxsize=4)
def _bit_table(shape: tuple[int, int], is_by_column: bool) -> Ints:
    """Each cell's column's bit, likewise."""
    return np.full(shape, _bits(shape[1]), order="F" if is_by_column else "C")


def _last_leaders(is_leader: NDArray[np.bool_]) -> NDArray[np.uint8]:
    """Each row's last leading arm. This is much faster than argmax along short rows."""
    table = _position_table(is_leader.shape, is_leader.flags.f_contiguous)
    arms: NDArray[np.uint8] = np.maximum.reduce(is_leader.view(np.uint8) * table, 1)
    return arms


def _are_many(tied_rows: int, row_count: int) -> bool:
    """Whether it is quicker to draw for all the rows at once, than for the tied ones in turn."""
    return tied_rows > 1 + row_count // _ROWS_FOR_ONE_TIE


class TieBreaks:
    """The luck that decides ties in one run, or in each of an array of runs."""

    def __init__(self, seed: int, runs: ArrayLike) -> None:
        # Each run has its own lane, in which the number at position t is for round t.
        self._lanes = random_streams.lanes(seed, runs, Stream.TIES, _ONLY_LANE)
        lanes = self._lanes  # The blocks do not refer to this object, which would make a cycle.
        self._uniforms_of_runs = RoundBlocks(
            lambda rounds: random_streams.cells(lanes, rounds[:, None]),
            max(_UNIFORMS_AT_ONCE // len(lanes), 1),
        )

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
        row_count, arm_count = scores.shape
        if arm_count == 2:
            return self._choose_of_two(scores[:, 0], scores[:, 1], rounds)
        is_leader = leaders(scores)
        extra_leaders = np.count_nonzero(is_leader) - row_count
        if extra_leaders <= 0:
            return _last_leaders(is_leader)
        may_have_many_ties = _are_many(min(extra_leaders, row_count), row_count)
        if may_have_many_ties and arm_count <= _MOST_TABLED_ARMS:
            return self._look_up(is_leader, rounds)
        return self._search(is_leader, rounds)

    def _choose_of_two(
        self, first: Floats, second: Floats, rounds: int | Floats
    ) -> NDArray[np.uint8]:
        """Choose between two arms, by comparing their scores."""
        arms = (second > first).view(np.uint8)
        (rows,) = (second == first).nonzero()
        if _are_many(len(rows), len(arms)):
            arms[rows] = _winning_rank(self._uniforms(rounds)[rows], 2)
            return arms
        for row in rows.tolist():
            arms[row] = int(_winning_rank(self._uniform(row, rounds), 2))
        return arms

    def _look_up(self, is_leader: NDArray[np.bool_], rounds: int | Floats) -> NDArray[np.uint8]:
        """Choose by finding each row's set of leaders in a table, which suits many ties."""
        subsets = _subsets(is_leader.shape[1])
        bits = _bit_table(is_leader.shape, is_leader.flags.f_contiguous)
        marks = is_leader.astype(bits.dtype)
        marks *= bits
        masks = np.bitwise_or.reduce(marks, axis=1).astype(np.intp)
        ranks = _winning_rank(self._uniforms(rounds), subsets.sizes[masks])
        positions = subsets.first_member[masks]
        positions += ranks.astype(np.intp)
        arms: NDArray[np.uint8] = subsets.members[positions]
        return arms

    def _search(self, is_leader: NDArray[np.bool_], rounds: int | Floats) -> NDArray[np.uint8]:
        """Choose by searching the rows, which serves any number of arms."""
        marks = is_leader.view(np.uint8)
        arms = _last_leaders(is_leader)
        leader_counts = np.add.reduce(marks, axis=1, dtype=np.uint8)
        (rows,) = (leader_counts > _ONE).nonzero()
        if _are_many(len(rows), len(arms)):
            ranks = _winning_rank(self._uniforms(rounds)[rows], leader_counts[rows])
            leaders_so_far = marks[rows].cumsum(axis=1, dtype=np.uint8)
            arms[rows] = (leaders_so_far > ranks.astype(np.uint8)[:, None]).argmax(axis=1)
            return arms
        for row in rows.tolist():
            (tied,) = is_leader[row].nonzero()
            arms[row] = tied[int(_winning_rank(self._uniform(row, rounds), len(tied)))]
        return arms

    def _uniforms(self, rounds: int | Floats) -> Floats:
        """The uniform number of each of the rows of `choose`."""
        if isinstance(rounds, int):
            return self._uniforms_of_runs.at(rounds)
        return random_streams.cells(self._lanes, rounds.ravel())

    def _uniform(self, row: int, rounds: int | Floats) -> float:
        """The uniform number of one such row."""
        if isinstance(rounds, int):
            return random_streams.one_cell(self._lanes.item(row), rounds)
        return random_streams.one_cell(self._lanes.item(), int(rounds[row]))
