"""The rate that no consistent policy beats in the limit."""

import math

import numpy as np

from bandit_explorer.core.arms import Arm, Bernoulli, Gaussian
from bandit_explorer.core.arrays import Floats
from bandit_explorer.core.bounds.contract import Bound, Kind
from bandit_explorer.core.policies import Policy
from bandit_explorer.core.setting import Setting


def _bernoulli_divergence(mean: float, gap: float) -> float:
    """kl(mean, mean + gap), through log1p so that a tiny gap does not cancel to nothing."""
    if mean + gap >= 1:
        return math.inf
    wins = -mean * math.log1p(gap / mean) if mean > 1e-300 else 0.0
    losses = -(1 - mean) * math.log1p(-gap / (1 - mean))
    return max(wins + losses, 2 * gap**2)  # Pinsker's inequality, against what rounding is left


def _rate(arm: Arm, gap: float) -> float:
    if isinstance(arm, Bernoulli):
        return gap / _bernoulli_divergence(arm.mean, gap)
    return 2 * arm.scale**2 / gap


def _value(policy: Policy, setting: Setting, t: Floats) -> Floats:
    pairs = zip(setting.arms, setting.gaps.tolist(), strict=True)
    return np.log(t) * sum(_rate(arm, gap) for arm, gap in pairs if gap > 0)


def _objection(policy: Policy, setting: Setting) -> str:
    if {type(arm) for arm in setting.arms} not in ({Bernoulli}, {Gaussian}):
        return "needs arms that are all Bernoulli or all Gaussian"
    if not policy.is_consistent(setting):
        return "needs a consistent policy, and this tuning is not known to give one"
    return ""


BOUND = Bound(
    id="lai-robbins",
    title="Lai–Robbins rate",
    kind=Kind.ASYMPTOTIC,
    source="Lai and Robbins (1985)",
    latex=r"\ln t \sum_k \frac{\Delta_k}{\mathrm{kl}(\mu_k, \mu^*)}",
    where=r"\mathrm{kl} = \Delta_k^2 / 2\sigma_k^2 \text{ for Gaussians}",
    policy=Policy,
    value=_value,
    objection=_objection,
)
