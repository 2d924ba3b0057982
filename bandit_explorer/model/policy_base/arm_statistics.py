"""What a policy has to go on when it chooses."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.random_streams import NO_DRAWS, Draws
from bandit_explorer.model.policy_base.problem import Problem
from bandit_explorer.model.policy_base.state import NO_STATE, State

ROUNDING = 1e-11  # Scores that differ by so small a share may be two ways of writing one formula.
_ALL_ARMS = slice(None)
_ARM_POSITIONS = np.arange(256, dtype=np.uint8)


@dataclass(slots=True, kw_only=True, eq=False)
class ArmStatistics:
    """What a policy knows when it chooses. The arrays broadcast to (rows, arms).

    A row is any independent case: a run, or a round that an engine looks ahead to.
    An engine may reuse the object in the next round, so a policy must not keep it.

    Attributes:
        pulls: How often each arm has been pulled.
        totals: The sum of each arm's rewards.
        round: The round t (from 1) to choose in: a column, or one number for all the rows.
            It may be NaN for a policy that `looks_ahead`, which reads only the `time_term`.
        time_term: The policy's own `time_term` of that round.
        problem: What the policy was told before it played.
        state: What the policy itself remembers.
        draws: The round's random numbers, for a randomised policy.
        arms: Which of the problem's arms the columns are. Only a policy that `looks_ahead` is
            ever asked about fewer than all.
        running_averages: `totals / pulls`, if the engine keeps that up to date to save time.
            It is 0 for an arm that has had no pull.
        running_roots: The square roots of the pulls, likewise.
        context: The round's context, of shape (rows, dimension). In `update` it is that of the
            round just played. It is None if there is no context, or its rows have no features.
        context_row: Which of the context's rows (from 0) that is, of shape (rows,). It is None
            if the context is drawn, or there is none.
    """

    pulls: Floats
    totals: Floats
    round: Floats
    time_term: Floats
    problem: Problem
    state: State = field(default_factory=lambda: NO_STATE)
    draws: Draws = NO_DRAWS
    arms: slice = field(default_factory=lambda: _ALL_ARMS)
    running_averages: Floats | None = None
    running_roots: Floats | None = None
    context: Floats | None = None
    context_row: Ints | None = None

    @property
    def estimates(self) -> Floats:
        """Each arm's average reward. It means nothing for an arm that has had no pull."""
        if self.running_averages is None:
            return self._averages_over(self.pulls)
        if self.problem.lattice:
            return self._averages_over(np.maximum(self.pulls, 1))
        return self.running_averages

    def estimates_from(self, initial: float) -> Floats:
        """The estimates, with `initial` for an arm that has had no pull."""
        if self.running_averages is None:
            estimates = self._averages_over(np.maximum(self.pulls, 1))
        else:
            estimates = self.estimates
        if initial == 0:  # The average of no rewards has come out as 0 already.
            return estimates
        return np.where(self.pulls > 0, estimates, initial)

    def _averages_over(self, pulls: Floats) -> Floats:
        if self.problem.lattice:
            return self.problem.lattice.means(self.totals, pulls, self.arms)
        return self.totals / pulls

    @property
    def roots(self) -> Floats:
        """The square roots of the pulls."""
        if self.running_roots is None:
            return np.sqrt(self.pulls)
        return self.running_roots

    def draw(self, number: int) -> Floats:
        """A column of uniform random numbers. Each `number` gives another one for the round."""
        return self.draws.column(number)

    def one_hot(self, arms: Floats | Ints) -> Floats:
        """Scores that are 1 for one arm of each row and else 0. `arms` is a column, from 0."""
        scores = np.empty_like(self.pulls)
        np.equal(arms, _ARM_POSITIONS[: self.problem.arm_count], out=scores)
        return scores


def one_per_row(columns: Ints) -> tuple[Any, Any]:
    """The index that selects one given column, such as the pulled arm, from each row of an array.

    A single column stands for all the rows. Its index is then a slice, which is quicker.
    """
    if len(columns) == 1:
        return slice(None), columns.item()
    return np.arange(len(columns)), columns


def leaders(scores: Floats) -> NDArray[np.bool_]:
    """Which arms have the highest score of their row."""
    by_arm = scores.T  # numpy reduces and broadcasts along a first axis with less ado.
    is_highest: NDArray[np.bool_] = by_arm == np.maximum.reduce(by_arm)
    return is_highest.T
