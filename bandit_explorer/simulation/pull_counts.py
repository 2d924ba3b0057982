"""How often each arm had been pulled after any round of a run."""

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Ints

_ELEMENTS_AT_ONCE = 2**18  # This bounds the memory and the time of one call of numpy.
_BYTES_PER_COUNT = 4
_SHORTEST_STRIDE = 32


class PullCounts:
    """The pull counts of a run, stored at checkpoints and counted on from there.

    The checkpoints are spaced in proportion to the number of arms, so they take at most one byte a
    round, however many arms there are.

    Attributes:
        rounds_at_once: How many rounds it is best to ask `after` about in one call.
    """

    def __init__(self, choices: NDArray[np.uint8], arm_count: int) -> None:
        self._choices = choices
        self._arm_count = arm_count
        self._stride = max(_BYTES_PER_COUNT * arm_count, _SHORTEST_STRIDE)
        self.rounds_at_once = _ELEMENTS_AT_ONCE // self._stride
        self._checkpoints = self._count_checkpoints()

    def after(self, rounds: Ints) -> Ints:
        """A row of pull counts for each number of completed rounds, from 0 to the horizon."""
        if len(rounds) == 1:  # Each frame asks for single rounds, which need fewer calls of numpy.
            return self._after_one(int(rounds[0]))[None]
        checkpoints = rounds // self._stride
        following = (checkpoints * self._stride)[:, None] + np.arange(self._stride)
        played = self._choices.take(following, mode="clip")
        played[following >= rounds[:, None]] = self._arm_count
        pulls: Ints = self._checkpoints[checkpoints] + self._count_each_row(played)
        return pulls

    def _after_one(self, round: int) -> Ints:
        checkpoint = round // self._stride
        played = self._choices[checkpoint * self._stride : round]
        pulls: Ints = self._checkpoints[checkpoint] + np.bincount(played, minlength=self._arm_count)
        return pulls

    def _count_checkpoints(self) -> NDArray[np.int32]:
        block_count = len(self._choices) // self._stride
        blocks = self._choices[: block_count * self._stride].reshape(-1, self._stride)
        checkpoints = np.zeros((block_count + 1, self._arm_count), np.int32)
        for start in range(0, block_count, self.rounds_at_once):
            end = start + self.rounds_at_once
            added = self._count_each_row(blocks[start:end]).cumsum(axis=0)
            checkpoints[start + 1 : end + 1] = checkpoints[start] + added
        return checkpoints

    def _count_each_row(self, played: NDArray[np.uint8]) -> Ints:
        """How often each arm occurs in each row. The value `arm_count` stands for no pull."""
        rows = len(played)
        bins_per_row = self._arm_count + 1
        bins = played + (np.arange(rows) * bins_per_row)[:, None]
        counts = np.bincount(bins.ravel(), minlength=rows * bins_per_row)
        return counts.reshape(rows, bins_per_row)[:, :-1]
