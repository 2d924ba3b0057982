"""The policies by kind. A new one is a file in its family's folder and an entry in `FAMILIES`."""

from bandit_explorer.model.policies.bayesian import BayesUcb, Thompson
from bandit_explorer.model.policies.chances.exp3 import Exp3
from bandit_explorer.model.policies.chances.gradient import Gradient
from bandit_explorer.model.policies.chances.softmax import Softmax
from bandit_explorer.model.policies.chances.uniform import Uniform
from bandit_explorer.model.policies.changing_means.d_ucb import DUcb
from bandit_explorer.model.policies.changing_means.sw_ucb import SwUcb
from bandit_explorer.model.policies.divergence.dmed import Dmed
from bandit_explorer.model.policies.divergence.imed import Imed
from bandit_explorer.model.policies.divergence.kl_ucb import KlUcb, KlUcbPlusPlus
from bandit_explorer.model.policies.exercises.fixed_arm import FixedArm
from bandit_explorer.model.policies.exercises.one_armed_ucb import OneArmedUcb
from bandit_explorer.model.policies.exercises.peeker import Peeker
from bandit_explorer.model.policies.exercises.ucb_known_variance import UcbKnownVariance
from bandit_explorer.model.policies.greedy.epsilon_greedy import EpsilonGreedy
from bandit_explorer.model.policies.greedy.explore_then_commit import ExploreThenCommit, Greedy
from bandit_explorer.model.policies.greedy.follow_the_leader import FollowTheLeader
from bandit_explorer.model.policies.index import Index
from bandit_explorer.model.policies.linear.lin_greedy import LinGreedy
from bandit_explorer.model.policies.linear.lin_thompson import LinThompson
from bandit_explorer.model.policies.linear.lin_ucb import LinUcb
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.model.policies.ucb.moss import Moss
from bandit_explorer.model.policies.ucb.ucb1 import Ucb1
from bandit_explorer.model.policies.ucb.ucb_anytime import UcbAnytime
from bandit_explorer.model.policies.ucb.ucb_delta import UcbDelta
from bandit_explorer.model.policies.ucb.ucb_hoeffding import UcbHoeffding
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
