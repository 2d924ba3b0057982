"""The regret that some unit Gaussian arms force on any policy."""

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.model.bandit.arms import Gaussian
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.theory.bounds.contract import BOOK, Bound, Kind


def _value(policy: Policy, environment: Environment, t: Floats) -> Floats:
    return np.sqrt((environment.arm_count - 1) * t) / 27


def _why_not(policy: Policy, environment: Environment) -> str:
    if not all(isinstance(arm, Gaussian) and arm.sd == 1 for arm in environment.arms):
        return "needs Gaussian arms with sd 1"
    if environment.horizon < environment.arm_count - 1:
        return "needs a horizon of at least K − 1"
    return ""


BOUND = Bound(
    id="minimax",
    title="Minimax lower bound",
    kind=Kind.WORST_CASE,
    source=f"{BOOK}, chapter 15",
    latex=r"\frac{\sqrt{(K-1)T}}{27}",
    worked=r"\frac{\sqrt{(<K> - 1) \cdot <t>}}{27}",
    policy=Policy,
    value=_value,
    why_not=_why_not,
    horizon_only=True,
    uses_gaps=False,
)
