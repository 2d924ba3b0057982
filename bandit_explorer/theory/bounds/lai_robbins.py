"""The rate that no consistent policy beats in the limit."""

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.model.bandit.arm_base import Arm
from bandit_explorer.model.bandit.arms import Gaussian
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base import divergence
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.theory.bounds.contract import Bound, Kind, Quantities


def _rate(arm: Arm, gap: float, environment: Environment) -> float:
    """One arm's Δ / kl(μ, μ*)."""
    if arm.pays_zero_or_one and not environment.all_are(Gaussian):
        # Beside arms of other kinds, the best mean can lie above 1, where no coin's can.
        rise = min(gap, 1 - arm.mean)
        kl = float(divergence.bernoulli(np.array(arm.mean), np.array(rise)))
        return gap / kl if kl != 0 else 0.0
    return 2 * arm.scale**2 / gap


def _total_rate(environment: Environment) -> float:
    pairs = zip(environment.arms, environment.gaps.tolist(), strict=True)
    return sum(_rate(arm, gap, environment) for arm, gap in pairs if gap > 0)


def _value(policy: Policy, environment: Environment, t: Floats) -> Floats:
    return np.log(t) * _total_rate(environment)


def _quantities(policy: Policy, environment: Environment, t: Floats) -> Quantities:
    return {"rate": _total_rate(environment)}


def _why_not(policy: Policy, environment: Environment) -> str:
    if not (environment.pays_zero_or_one or environment.all_are(Gaussian)):
        return "needs arms that all pay only 0 or 1, or are all Gaussian"
    if not policy.is_consistent(environment):
        return "needs a consistent policy, and this one, so tuned, is not known to be"
    return ""


BOUND = Bound(
    id="lai-robbins",
    title="Lai–Robbins rate",
    kind=Kind.ASYMPTOTIC,
    source="Lai and Robbins (1985)",
    latex=r"\ln t \sum_k \frac{\Delta_k}{\mathrm{kl}(\mu_k, \mu^*)}",
    where=r"\mathrm{kl} = \Delta_k^2 / 2\sigma_k^2 \text{ for Gaussians}",
    worked=r"\ln(<t>) \cdot <rate>",
    quantities=_quantities,
    policy=Policy,
    value=_value,
    why_not=_why_not,
)
