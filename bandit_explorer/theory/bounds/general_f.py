"""Theorem 8.1 for any non-decreasing f: its constant 5 becomes a sum that depends on f."""

from functools import lru_cache

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policies.ucb.ucb_anytime import UcbAnytime
from bandit_explorer.model.policy_base.exploration import Exploration
from bandit_explorer.theory.bounds import chapter_8
from bandit_explorer.theory.bounds.contract import BOOK, Bound, Kind, Quantities

_BLOCK = 32  # The running sum is kept after each block of so many rounds.


def _terms(f: Exploration, rounds: Floats) -> Floats:
    """The sum's term in each round, min(2, 1/ln f) / f."""
    values = f.floored(rounds)
    return 1 / np.maximum(np.log(values), 0.5) / values


@lru_cache(maxsize=32)
def _block_sums(f: Exploration) -> Floats:
    """The sum of the terms after 0, 1, 2, ... whole blocks, which start at round K + 1."""
    sums = [
        np.add.reduceat(_terms(f, rounds), np.arange(0, len(rounds), _BLOCK))
        for rounds in f.deciding_rounds()
    ]
    return np.concatenate([[0.0], *sums]).cumsum()


def _sum_up_to(f: Exploration, t: Floats) -> Floats:
    """The sum of the terms over K < s <= t."""
    blocks = (np.maximum(t - f.arm_count, 0) // _BLOCK).astype(np.intp)
    next_block = (f.arm_count + 1.0 + blocks * _BLOCK)[:, None] + np.arange(_BLOCK)
    rest = _terms(f, next_block).sum(axis=1, where=next_block <= t[:, None])
    return np.asarray(_block_sums(f)[blocks] + rest)


def _log(f: Exploration, t: Floats) -> Floats:
    """ln f(t), made non-decreasing.

    The policy never reads f up to round K, so f may fall there. Each of those rounds takes the
    least value from itself to round K + 1.
    """
    backwards = np.arange(f.arm_count + 1.0, -1, -1)
    least_to_come = np.minimum.accumulate(f.log(backwards))[::-1]  # by round, from 0
    in_opening = least_to_come[np.minimum(t, f.arm_count).astype(int)]
    return np.where(t > f.arm_count, f.log(t), in_opening)


def _value(policy: UcbAnytime, environment: Environment, t: Floats) -> Floats:
    f = policy.exploration(environment)
    numerator = chapter_8.at_best_epsilon(_sum_up_to(f, t), _log(f, t), c=1)
    return chapter_8.logarithmic_bound(policy, environment, numerator)


def _quantities(policy: UcbAnytime, environment: Environment, t: Floats) -> Quantities:
    f = policy.exploration(environment)
    return chapter_8.theorem_quantities(_sum_up_to(f, t), _log(f, t), c=1)


def _why_not(policy: UcbAnytime, environment: Environment) -> str:
    f = policy.exploration(environment)
    if not f.shape().never_falls:
        return "needs an f(t) that never falls"
    if not f(np.array([environment.arm_count + 1.0]))[0] > 1:
        return f"needs f(t) above 1 from round {environment.arm_count + 1}"
    return policy.warning(environment)


BOUND = Bound(
    id="general-f",
    title="Log bound, any f(t)",
    kind=Kind.MEAN,
    source=f"Derived here from the proof of Theorem 8.1 of {BOOK}",
    latex=chapter_8.theorem_latex("S"),
    where=r"S = \sum_{s=K+1}^t \frac{\min(2, 1/\ln f(s))}{f(s)} \\ " + chapter_8.theorem_where(1),
    worked=chapter_8.THEOREM_WORKED,
    quantities=_quantities,
    policy=UcbAnytime,
    value=_value,
    why_not=_why_not,
)
