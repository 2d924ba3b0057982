"""Bounds on UCB(δ) tuned to the horizon by δ = 1/T²."""

from functools import partial

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.model.bandit.environment import Setting
from bandit_explorer.model.policies import UcbDelta
from bandit_explorer.theory.bounds.contract import BOOK, Bound, Kind


def _theorem_7_1(policy: UcbDelta, setting: Setting, t: Floats) -> Floats:
    gaps = setting.positive_gaps
    return 3 * float(gaps.sum()) + 16 * policy.sigma**2 * np.log(t) * float((1 / gaps).sum())


def _theorem_7_2(policy: UcbDelta, setting: Setting, t: Floats) -> Floats:
    root = np.sqrt(t * setting.arm_count * np.log(t))
    return 8 * policy.sigma * root + 3 * float(setting.gaps.sum())


def _objection(policy: UcbDelta, setting: Setting) -> str:
    if not policy.is_tuned(setting):
        return "needs δ = 1/T²"
    return policy.warning(setting)


_bound = partial(
    Bound[UcbDelta],
    kind=Kind.MEAN,
    source=f"{BOOK}, chapter 7; scaling by σ derived here",
    policy=UcbDelta,
    objection=_objection,
    horizon_only=True,
    headline=True,
)
BOUNDS = (
    _bound(
        id="theorem-7.1",
        title="Theorem 7.1",
        latex=r"3\sum_k \Delta_k + \sum_k \frac{16\sigma^2 \ln T}{\Delta_k}",
        value=_theorem_7_1,
    ),
    _bound(
        id="theorem-7.2",
        title="Theorem 7.2",
        latex=r"8\sigma\sqrt{TK \ln T} + 3\sum_k \Delta_k",
        value=_theorem_7_2,
    ),
)
