"""The policies. A new one is a file beside these and an entry in `POLICY_KINDS`."""

from bandit_explorer.core.policies.contract import Policy
from bandit_explorer.core.policies.ucb1 import Ucb1
from bandit_explorer.core.policies.ucb_anytime import UcbAnytime
from bandit_explorer.core.policies.ucb_delta import UcbDelta
from bandit_explorer.core.policies.ucb_hoeffding import UcbHoeffding

POLICY_KINDS: dict[str, type[Policy]] = {
    policy.kind: policy for policy in (UcbHoeffding, UcbAnytime, UcbDelta, Ucb1)
}

__all__ = ["POLICY_KINDS", "Policy", "Ucb1", "UcbAnytime", "UcbDelta", "UcbHoeffding"]
