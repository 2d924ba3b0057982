"""What a policy has to go on, and how its scores become a choice."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.random_streams import NO_DRAWS, Draws
from bandit_explorer.model.policy_base.problem import Problem

State = NDArray[Any]  # a policy's own memory: an array of any type, with a row for each run
NO_STATE: State = np.empty((0, 0))

ROUNDING = 1e-11  # Scores that differ by so small a share may be two ways of writing one formula.
_POSITIONS = np.arange(256, dtype=np.uint8)


class ArmStatistics(NamedTuple):
    """What a policy knows when it chooses. Arrays broadcast to (rows, arms).

    A row is any independent case: a run, or a round being looked ahead to.
    """

    pulls: Floats
    totals: Floats
    time_term: Floats  # the policy's own `time_term` of each row's round
    problem: Problem
    arms: slice = slice(None)  # which of the problem's arms the columns are
    draws: Draws = NO_DRAWS
    kept: tuple[Floats, Floats] | None = None  # the two below, if the caller keeps them up to date
    state: State = NO_STATE

    @property
    def estimates(self) -> Floats:
        if lattice := self.problem.lattice:
            pulls = np.maximum(self.pulls, 1) if self.kept else self.pulls
            return lattice.means(self.totals, pulls, self.arms)
        return self.kept[0] if self.kept else self.totals / self.pulls

    def estimates_from(self, initial: float) -> Floats:
        """The estimates, with `initial` for an arm that has had no pull."""
        counted = self if self.kept else self._replace(pulls=np.maximum(self.pulls, 1))
        return np.where(self.pulls > 0, counted.estimates, initial)

    @property
    def roots(self) -> Floats:
        """The square roots of the pulls."""
        return self.kept[1] if self.kept else np.sqrt(self.pulls)

    def draw(self, number: int) -> Floats:
        """One of the round's own random numbers, as a column."""
        return Draws(self.draws.keys[:, :1])(number)

    def only(self, arms: Floats) -> Floats:
        """Scores that pick the given position in each row."""
        scores = np.empty_like(self.pulls)
        np.equal(arms, _POSITIONS[: self.problem.arm_count], out=scores)
        return scores


def places_of(arms: Ints) -> tuple[Any, Any]:
    """The index of one given arm in each row. For one run it is of slices, which are quicker."""
    if len(arms) == 1:
        return slice(None), arms.item()
    return np.arange(len(arms)), arms


def leaders(scores: Floats) -> NDArray[np.bool_]:
    top: NDArray[np.bool_] = scores == np.maximum.reduce(scores, 1, keepdims=True)
    return top


def choose(top: NDArray[np.bool_], tie_breaks: Callable[[Ints], Floats]) -> NDArray[np.uint8]:
    """A leader from each row. `tie_breaks` gives a uniform number for each row that has several."""
    marks = top.view(np.uint8)
    # With few columns, this is several times faster than argmax.
    arms: NDArray[np.uint8] = np.maximum.reduce(marks * _POSITIONS[: top.shape[1]], 1)
    if np.count_nonzero(top) > len(top):
        counts = np.add.reduce(marks, 1, np.uint8)
        (rows,) = (counts > 1).nonzero()
        picks = (tie_breaks(rows) * counts[rows]).astype(np.uint8)
        arms[rows] = (marks[rows].cumsum(axis=1, dtype=np.uint8) > picks[:, None]).argmax(axis=1)
    return arms
