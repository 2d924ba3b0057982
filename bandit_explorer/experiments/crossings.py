"""Which runs ever cross a bound that is promised with probability 1 − δ."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.policy import Policy

if TYPE_CHECKING:
    from bandit_explorer.theory.bounds import Bound

_ROUNDING_SLACK = 1 + 1e-9  # A bound may be exactly what a run has lost.


def high_probability_bounds(policy: Policy, environment: Environment) -> "list[Bound[Any]]":
    """The policy's own bounds that a share δ of runs may cross, and whose crossings are counted.

    On fixed means, those are all of them. With a context, they are those that apply.
    """
    # A worker may never need the bounds, so they are not loaded as it starts.
    from bandit_explorer.theory.bounds import BOUNDS, Kind

    own = [
        bound
        for bound in BOUNDS
        if bound.kind is Kind.HIGH_PROBABILITY and isinstance(policy, bound.policy)
    ]
    if environment.has_fixed_means:
        return own
    if not environment.has_context:
        return []
    return [
        bound
        for bound in own
        if not (bound.if_means_change(environment) or bound.why_not(policy, environment))
    ]


class Crossings:
    """Compares the regret of some runs with the `high_probability_bounds`, in every round."""

    def __init__(self, policy: Policy, environment: Environment, runs: int) -> None:
        self._policy = policy
        self._environment = environment
        self._bounds = high_probability_bounds(policy, environment)
        self._regret_so_far = np.zeros(runs)
        self._has_crossed = np.zeros((len(self._bounds), runs), np.bool_)

    @property
    def needs_regret(self) -> bool:
        """Whether `add_regret` must be called in place of `add`, as the gaps differ by round."""
        return bool(self._bounds) and not self._environment.has_fixed_means

    def add(self, runs: slice, done: int, choices: NDArray[np.uint8]) -> None:
        """Follow some of the runs further, on fixed means.

        Args:
            runs: Which of the runs made the choices.
            done: How many rounds they had played before.
            choices: A row for each further round, and a column for each of those runs.
        """
        if not self._bounds:
            return
        regret = self._regret_so_far[runs] + self._environment.gaps.take(choices).cumsum(axis=0)
        self._regret_so_far[runs] = regret[-1]
        self.add_regret(runs, done, regret)

    def add_regret(self, runs: slice, done: int, regret: Floats) -> None:
        """As `add`, but given the runs' `regret` after each further round."""
        rounds = np.arange(done + 1.0, done + 1 + len(regret))
        for has_crossed, bound in zip(self._has_crossed, self._bounds, strict=True):
            limits = bound.value(self._policy, self._environment, rounds) * _ROUNDING_SLACK
            if bound.horizon_only:
                limits[rounds < self._environment.horizon] = np.inf
            # This quick test spares most comparisons.
            if regret.max() > limits.min():
                has_crossed[runs] |= (regret > limits[:, None]).any(axis=0)

    def counts(self) -> Ints:
        """How many runs have crossed each of the bounds."""
        return np.asarray(self._has_crossed.sum(axis=1))
