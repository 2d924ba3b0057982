"""Bounds on UCB(δ) tuned to the horizon by δ = 1/T²."""

from functools import partial

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policies.ucb.ucb_delta import UcbDelta
from bandit_explorer.theory.bounds.contract import BOOK, Bound, Kind


def _theorem_7_1(policy: UcbDelta, environment: Environment, t: Floats) -> Floats:
    gaps = environment.positive_gaps
    sigma = policy.sigma_in(environment)
    return 3 * float(gaps.sum()) + 16 * sigma**2 * np.log(t) * float((1 / gaps).sum())


def _theorem_7_2(policy: UcbDelta, environment: Environment, t: Floats) -> Floats:
    root = np.sqrt(t * environment.arm_count * np.log(t))
    return 8 * policy.sigma_in(environment) * root + 3 * float(environment.gaps.sum())


def _why_not(policy: UcbDelta, environment: Environment) -> str:
    if not policy.is_tuned(environment):
        return "needs δ = 1/T²"
    return policy.warning(environment)


_bound = partial(
    Bound[UcbDelta],
    kind=Kind.MEAN,
    policy=UcbDelta,
    why_not=_why_not,
    horizon_only=True,
    headline=True,
)
BOUNDS = (
    _bound(
        id="theorem-7.1",
        title="UCB(δ)'s log bound",
        source=f"{BOOK}, Theorem 7.1; scaling by σ derived here",
        latex=r"3\sum_k \Delta_k + \sum_k \frac{16\sigma^2 \ln T}{\Delta_k}",
        worked=r"3 \cdot <gap_sum> + 16 \cdot <sigma>^2 \ln(<t>) \cdot <inverse_gap_sum>",
        value=_theorem_7_1,
    ),
    _bound(
        id="theorem-7.2",
        title="UCB(δ)'s √T bound",
        source=f"{BOOK}, Theorem 7.2; scaling by σ derived here",
        latex=r"8\sigma\sqrt{TK \ln T} + 3\sum_k \Delta_k",
        worked=r"8 \cdot <sigma> \sqrt{<t> \cdot <K> \ln(<t>)} + 3 \cdot <gap_sum>",
        value=_theorem_7_2,
    ),
)
