"""The policies by kind. A new one is a file beside these and an entry in `FAMILIES`."""

from bandit_explorer.model.policies.bayesian import BayesUcb, Thompson
from bandit_explorer.model.policies.d_ucb import DUcb
from bandit_explorer.model.policies.dmed import Dmed
from bandit_explorer.model.policies.epsilon_greedy import EpsilonGreedy
from bandit_explorer.model.policies.exp3 import Exp3
from bandit_explorer.model.policies.explore_then_commit import ExploreThenCommit, Greedy
from bandit_explorer.model.policies.fixed_arm import FixedArm
from bandit_explorer.model.policies.follow_the_leader import FollowTheLeader
from bandit_explorer.model.policies.gradient import Gradient
from bandit_explorer.model.policies.imed import Imed
from bandit_explorer.model.policies.index import Index
from bandit_explorer.model.policies.kl_ucb import KlUcb, KlUcbPlusPlus
from bandit_explorer.model.policies.linear.lin_greedy import LinGreedy
from bandit_explorer.model.policies.linear.lin_thompson import LinThompson
from bandit_explorer.model.policies.linear.lin_ucb import LinUcb
from bandit_explorer.model.policies.moss import Moss
from bandit_explorer.model.policies.one_armed_ucb import OneArmedUcb
from bandit_explorer.model.policies.peeker import Peeker
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.model.policies.softmax import Softmax
from bandit_explorer.model.policies.sw_ucb import SwUcb
from bandit_explorer.model.policies.ucb1 import Ucb1
from bandit_explorer.model.policies.ucb_anytime import UcbAnytime
from bandit_explorer.model.policies.ucb_delta import UcbDelta
from bandit_explorer.model.policies.ucb_hoeffding import UcbHoeffding
from bandit_explorer.model.policies.ucb_known_variance import UcbKnownVariance
from bandit_explorer.model.policies.uniform import Uniform
from bandit_explorer.model.policy_base.policy import Policy

# The Add menu has a submenu for each family. The two kinds that the user writes are in none.
FAMILIES: dict[str, tuple[type[Policy], ...]] = {
    "Upper confidence bounds": (UcbHoeffding, UcbAnytime, UcbDelta, Ucb1, Moss),
    "Greedy, and exploring first": (EpsilonGreedy, FollowTheLeader, Greedy, ExploreThenCommit),
    "Drawing by chances": (Softmax, Gradient, Exp3, Uniform),
    "Bayesian": (Thompson, BayesUcb),
    "By KL divergence": (KlUcb, KlUcbPlusPlus, Imed, Dmed),
    "For means that change": (SwUcb, DUcb),
    "For features and contexts": (LinUcb, LinThompson, LinGreedy),
    "For exercises and proofs": (UcbKnownVariance, OneArmedUcb, Peeker, FixedArm),
}
POLICY_KINDS: dict[str, type[Policy]] = {
    policy.kind: policy
    for family in (*FAMILIES.values(), (Index, PythonPolicy))
    for policy in family
}
