"""The definition of regret on means that vary. On fixed means, it is `Environment.regret`."""

from typing import NamedTuple

from bandit_explorer.base.arrays import Floats


class Regret(NamedTuple):
    """What some rows have lost so far. A row is a run, or a round of one run."""

    pseudo: Floats  # the benchmark, less the sum of the pulled arms' means
    benchmark: Floats  # the sum of the means that the policy is measured against


def regret_from_sums(pulled_gaps: Floats, best_means: Floats, arm_gaps: Floats | None) -> Regret:
    """The regret of each row, from sums over its rounds so far.

    Args:
        pulled_gaps: The sum of the pulled arm's gap to each round's best arm, of shape (rows,).
        best_means: The sum of each round's best mean, of shape (rows,).
        arm_gaps: The sum of each arm's gap, of shape (rows, arms), if the benchmark is the best
            fixed arm. It is None if the benchmark is each round's best arm.
    """
    if arm_gaps is None:
        return Regret(pulled_gaps, best_means)
    # What even the best fixed arm loses does not count against the policy.
    unavoidable = arm_gaps.min(axis=1)
    return Regret(pulled_gaps - unavoidable, best_means - unavoidable)
