"""The ceiling above which a bound says nothing."""

from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.theory.bounds.contract import Bound, Kind, allows_a_context

BOUND = Bound(
    id="trivial",
    title="Worst arm every round",
    kind=Kind.TRIVIAL,
    source="The definition of regret",
    latex=r"t \, \max_k \Delta_k",
    worked=r"<t> \cdot <largest_gap>",
    quantities=lambda policy, environment, t: {"largest_gap": environment.largest_gap},
    policy=Policy,
    value=lambda policy, environment, t: t * environment.largest_gap,
    why_not=lambda policy, environment: "",
    if_means_change=allows_a_context,
)
