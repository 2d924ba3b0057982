"""What each arm's pulls pay in one run, and the running totals of those rewards."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from bandit_explorer.base.arrays import Floats

_SHORTEST_FILL = 512
_LONGEST_FILL = 16_384


class Payouts:
    """The rewards of a run by arm (from 0) and pull (from 1), summed as far as they are read.

    A sum never changes unless `forget_after` drops it. So the window may read the sums while the
    simulation thread adds more.
    """

    def __init__(
        self, rewards: Callable[[int, ArrayLike], Floats], arm_count: int, horizon: int
    ) -> None:
        """`rewards(arm, pulls)` gives what some pulls of an arm pay."""
        self.rewards = rewards
        self._horizon = horizon
        self._totals = [np.zeros(1) for _ in range(arm_count)]
        self._summed_pulls = [0] * arm_count

    def totals(self, arm: int, pulls: int) -> Floats:
        """An array whose entry n is the sum of the arm's first n rewards, valid up to `pulls`."""
        summed = self._summed_pulls[arm]
        if pulls > summed:
            # Summing ahead, and further each time, saves many small calls of numpy.
            ahead = min(max(summed, _SHORTEST_FILL), _LONGEST_FILL)
            self._extend(arm, max(pulls, min(summed + ahead, self._horizon)))
        return self._totals[arm]

    def sum_exactly(self, arm: int, pulls: int) -> None:
        """Sum so many of an arm's rewards, and ask for none beyond them."""
        while self._summed_pulls[arm] < pulls:
            self._extend(arm, min(self._summed_pulls[arm] + _LONGEST_FILL, pulls))

    def forget_after(self, arm: int, pulls: int) -> None:
        """Drop the sums beyond so many pulls, because the arm's later pulls now pay otherwise."""
        self._summed_pulls[arm] = pulls

    def _extend(self, arm: int, end: int) -> None:
        start = self._summed_pulls[arm]
        if end >= len(self._totals[arm]):
            grown = np.empty(max(end, min(2 * end, self._horizon)) + 1)
            grown[: start + 1] = self._totals[arm][: start + 1]
            self._totals[arm] = grown
        # Summing on from the last total rounds exactly as a loop of `total += reward` does.
        stretch = self._totals[arm][start : end + 1]
        stretch[1:] = self.rewards(arm, np.arange(start + 1, end + 1))
        np.cumsum(stretch, out=stretch)
        self._summed_pulls[arm] = end
