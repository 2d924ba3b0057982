"""The few words in the setup panel that say how the arms pay, and what a policy is."""

from collections.abc import Sequence

from bandit_explorer.base.typed_numbers import as_typed
from bandit_explorer.model.bandit.arm_base import Arm
from bandit_explorer.model.bandit.arms import Bernoulli, Beta, Gaussian, TwoPoint
from bandit_explorer.model.bandit.empirical import Empirical
from bandit_explorer.model.policies.linear.lin_ucb import LinUcb
from bandit_explorer.model.policies.ucb.ucb_anytime import UcbAnytime
from bandit_explorer.model.policies.ucb.ucb_hoeffding import UcbHoeffding
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.scenario import Scenario

# A newcomer meets these two side by side, so their words say how they differ and what to try.
_FIRST_POLICIES = {
    UcbHoeffding.kind: "Knows the horizon T. A smaller δ makes it explore more.",
    UcbAnytime.kind: "Needs no horizon. A larger f(t) makes it explore more.",
}
_REWARDS = {
    Bernoulli.kind: "0 or 1".replace(" ", "\N{NO-BREAK SPACE}"),
    Beta.kind: "Beta",
    TwoPoint.kind: "one of two values",
    Empirical.kind: "as observed",
}


def describe_policy(policy: Policy) -> str:
    """What a kind of policy does. A Python class needs no such words."""
    if policy.is_user_class:
        return ""
    words = _FIRST_POLICIES.get(policy.kind, policy.summary)
    if isinstance(policy, UcbAnytime) and policy.sigma is not None:  # Its card then shows σ.
        words += " σ is the noise it expects."
    if isinstance(policy, LinUcb) and policy.is_told_true_norm:
        words += " It is told the true ‖θ‖."
    return words


def describe_arms(scenario: Scenario, *, means_hidden: bool) -> str:
    """What the arms' sliders set, and whatever about the arms is folded away and not as usual."""
    subject = f"K = {len(scenario.arms)} true means"
    if not means_hidden:
        subject += ", ◆ in the plot"
    sentences = [f"{subject}. Rewards: {_rewards_of(scenario.arms)}."]
    if scenario.context:
        sentences.append("They depend on the context; these are their averages.")
    if scenario.theta:
        sentences.append("Each is its arm's features · θ.")
    if any(arm.mean_from for arm in scenario.arms):
        sentences.append("Drawn anew for each run.")
    if not means_hidden and scenario.environment.means_move:
        sentences.append("They start so, and change later.")
    return " ".join(sentences)


def _rewards_of(arms: Sequence[Arm]) -> str:
    titles = list(dict.fromkeys(arm.title for arm in arms))
    if len(titles) > 1:
        return f"{', '.join(titles[:-1])} and {titles[-1]}"
    if not isinstance(arms[0], Gaussian):
        return _REWARDS[arms[0].kind]
    deviations = [arm.deviation for arm in arms]
    least, most = as_typed(min(deviations)), as_typed(max(deviations))
    if least == most:
        return f"Gaussian, sd {least}"
    return f"Gaussian, sd {least} to {most}"
