"""Theorem 8.1 for any non-decreasing f: its constant 5 becomes a sum that depends on f."""

from functools import lru_cache

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policies.ucb_anytime import UcbAnytime
from bandit_explorer.model.policy_base.exploration import Exploration
from bandit_explorer.theory.bounds import chapter_8
from bandit_explorer.theory.bounds.contract import Bound, Kind

_BLOCK = 32  # the running sum is kept once a block, so that any round's value is at hand


def _terms(f: Exploration, rounds: Floats) -> Floats:
    """The sum's term in each round, min(2, 1/ln f) / f."""
    values = f.floored(rounds)
    return 1 / np.maximum(np.log(values), 0.5) / values


@lru_cache(maxsize=32)
def _block_sums(f: Exploration) -> Floats:
    sums = [
        np.add.reduceat(_terms(f, rounds), np.arange(0, len(rounds), _BLOCK))
        for rounds in f.deciding_rounds()
    ]
    return np.concatenate([[0.0], *sums]).cumsum()


def _sum_up_to(f: Exploration, t: Floats) -> Floats:
    """The sum of the terms over K < s <= t."""
    blocks = (np.maximum(t - f.arm_count, 0) // _BLOCK).astype(np.intp)
    rest = (f.arm_count + 1.0 + blocks * _BLOCK)[:, None] + np.arange(_BLOCK)
    return np.asarray(_block_sums(f)[blocks] + _terms(f, rest).sum(1, where=rest <= t[:, None]))


def _log(f: Exploration, t: Floats) -> Floats:
    """ln f(t). Up to round K, where f is never read and may fall, the least to come will do."""
    least = np.minimum.accumulate(f.log(np.arange(f.arm_count + 1.0, -1, -1)))[::-1]
    return np.where(t > f.arm_count, f.log(t), least[np.minimum(t, f.arm_count).astype(int)])


def _value(policy: UcbAnytime, environment: Environment, t: Floats) -> Floats:
    f = policy.exploration(environment)
    numerator = chapter_8.at_best_epsilon(_sum_up_to(f, t), _log(f, t), c=1)
    return chapter_8.gap_sum(policy, environment, numerator)


def _why_not(policy: UcbAnytime, environment: Environment) -> str:
    f = policy.exploration(environment)
    if not f.shape().never_falls:
        return "needs an f(t) that never falls"
    if not f(np.array([environment.arm_count + 1.0]))[0] > 1:
        return f"needs f(t) above 1 from round {environment.arm_count + 1}"
    return policy.warning(environment)


BOUND = Bound(
    id="general-f",
    title="Theorem 8.1 for any f",
    kind=Kind.MEAN,
    source="Derived here from the proof of Theorem 8.1",
    latex=chapter_8.theorem_latex("S"),
    where=r"S = \sum_{s=K+1}^t \frac{\min(2, 1/\ln f(s))}{f(s)} \\ " + chapter_8.theorem_where(1),
    policy=UcbAnytime,
    value=_value,
    why_not=_why_not,
)
