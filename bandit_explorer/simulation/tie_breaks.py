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
_POSITIONS = np.arange(256, dtype=np.uint8)
_ONLY_LANE = 0  # A lane is an endless list of random numbers. A run's ties need just one.

# Among few arms, a leader's code is 16 plus its position. The sum of a row's codes then tells both
# whether it has one leader and which that is. For 11 arms it still fits a byte.
_FEW_ARMS = 11
_FIRST_CODE = 16
# These are arrays, since numpy would turn a Python number into one at every use.
_POSITION_BITS = np.array(_FIRST_CODE - 1, np.uint8)
_TWO_CODES = np.array(2 * _FIRST_CODE, np.uint8)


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
def _position_table(shape: tuple[int, int], is_by_column: bool, first: int) -> NDArray[np.uint8]:
    """Each cell's column, counted from `first`. A whole table is quicker than a row to repeat."""
    positions = _POSITIONS[first : first + shape[1]]
    return np.full(shape, positions, order="F" if is_by_column else "C")


@lru_cache(maxsize=4)
def _bit_table(shape: tuple[int, int], is_by_column: bool) -> Ints:
    """Each cell's column's bit, likewise."""
    return np.full(shape, _bits(shape[1]), order="F" if is_by_column else "C")


def _leaders_positions(is_leader: NDArray[np.bool_], first: int) -> NDArray[np.uint8]:
    """Each leader's column, counted from `first`, and 0 elsewhere.

    To reduce these along short rows is much faster than argmax.
    """
    table = _position_table(is_leader.shape, is_leader.flags.f_contiguous, first)
    return is_leader.view(np.uint8) * table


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
        arm_count = scores.shape[1]
        if arm_count == 2:
            return self._choose_of_two(scores[:, 0], scores[:, 1], rounds)
        if arm_count <= _FEW_ARMS:
            return self._choose_of_few(leaders(scores), rounds)
        return self._choose_of_many(leaders(scores), rounds)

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

    def _choose_of_few(
        self, is_leader: NDArray[np.bool_], rounds: int | Floats
    ) -> NDArray[np.uint8]:
        """Choose by summing the codes of each row's leaders."""
        sums = np.add.reduce(_leaders_positions(is_leader, _FIRST_CODE), axis=1, dtype=np.uint8)
        (rows,) = (sums >= _TWO_CODES).nonzero()
        if _are_many(len(rows), len(sums)):
            return self._look_up(is_leader, rounds)
        arms: NDArray[np.uint8] = sums & _POSITION_BITS
        for row in rows.tolist():
            arms[row] = self._winner_of_row(is_leader, row, rounds)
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

    def _choose_of_many(
        self, is_leader: NDArray[np.bool_], rounds: int | Floats
    ) -> NDArray[np.uint8]:
        """Choose by searching the rows, which serves any number of arms."""
        arms: NDArray[np.uint8] = np.maximum.reduce(_leaders_positions(is_leader, 0), axis=1)
        if np.count_nonzero(is_leader) <= len(arms):
            return arms
        marks = is_leader.view(np.uint8)
        leader_counts = np.add.reduce(marks, axis=1, dtype=np.uint8)
        (rows,) = (leader_counts > 1).nonzero()
        if _are_many(len(rows), len(arms)):
            ranks = _winning_rank(self._uniforms(rounds)[rows], leader_counts[rows])
            leaders_so_far = marks[rows].cumsum(axis=1, dtype=np.uint8)
            arms[rows] = (leaders_so_far > ranks.astype(np.uint8)[:, None]).argmax(axis=1)
            return arms
        for row in rows.tolist():
            arms[row] = self._winner_of_row(is_leader, row, rounds)
        return arms

    def _winner_of_row(self, is_leader: NDArray[np.bool_], row: int, rounds: int | Floats) -> int:
        (tied,) = is_leader[row].nonzero()
        return int(tied[int(_winning_rank(self._uniform(row, rounds), len(tied)))])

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
