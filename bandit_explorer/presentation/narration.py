"""One plain sentence on what is happening, and why."""

import numpy as np

from bandit_explorer.base.cursor import Phase
from bandit_explorer.experiments.check import allowed_in
from bandit_explorer.model.policy_base.explanation import Explanation, IndexStyle
from bandit_explorer.model.policy_base.rule import NoScore
from bandit_explorer.presentation import quiz
from bandit_explorer.presentation.charts.registry import overlay_of
from bandit_explorer.presentation.view.snapshot import Snapshot


def sentence(snapshot: Snapshot) -> str:
    if snapshot.play:
        return snapshot.play.sentence
    if snapshot.trace.notice:
        return snapshot.trace.notice
    if snapshot.leader is not None:
        return _of_follower(snapshot, snapshot.scenario.policy_labels[snapshot.leader])
    if snapshot.concealed:
        return quiz.question(snapshot)
    return quiz.verdict(snapshot) + (overlay_of(snapshot).sentence or _of_policy(snapshot))


def _of_policy(snapshot: Snapshot) -> str:
    phase, policy = snapshot.cursor.phase, snapshot.trace.policy
    if phase is Phase.UPDATE:
        return _update(snapshot)
    opening = snapshot.cursor.round <= snapshot.trace.initial_pulls
    explanation = _opening(snapshot) if opening else policy.explain(snapshot.context)
    pays = f"pays\N{NO-BREAK SPACE}{snapshot.reward_text}"
    if phase is Phase.COMPARE:
        return f"{explanation.before}."
    if phase is Phase.CHOOSE:
        return explanation.reason + ("." if explanation.ends_on_arm else ": it is chosen.")
    link = ", which" if explanation.ends_on_arm else ": it is pulled and"
    return f"{explanation.reason}{link} {pays}."


def _of_follower(snapshot: Snapshot, leader: str) -> str:
    """What a policy makes of a class's pull, on the class's own history."""
    context, rounds = snapshot.context, np.array([snapshot.cursor.round])
    if snapshot.cursor.phase is Phase.UPDATE:
        return f"These are its numbers on the pulls that {leader} has made."
    try:
        allowed = np.flatnonzero(allowed_in(snapshot.trace, rounds)[0]).tolist()
    except NoScore as error:
        return f"On these pulls, {error.problem}."
    if not allowed:
        return f"It could never have come to the pulls that {leader} has made."
    could = f"On the same pulls it picks {'one of ' * (len(allowed) > 1)}{context.names(allowed)}"
    if snapshot.cursor.phase is Phase.COMPARE:
        return f"{could}."
    if snapshot.chosen in allowed:
        return f"{could}, so it agrees with {leader}."
    return f"{could}, but {leader} pulled {context.name()}."


def _opening(snapshot: Snapshot) -> Explanation:
    context, policy = snapshot.context, snapshot.trace.policy
    name, untried = context.name(), np.flatnonzero(context.state.indices == np.inf).tolist()
    if policy.index_style is not IndexStyle.BONUS:
        who = "each arm" if snapshot.trace.initial_pulls > 1 else name
        said = f"The policy starts by trying {who} once"
        said += f", in order, and it is the turn of {name}" * (who != name)
        return Explanation(said, said, ends_on_arm=who != name)
    if len(untried) > 1:
        tie = f"{context.names(untried)} are untried, so their indices are unbounded"
        return Explanation(tie, f"{tie}; they go in order, starting with {name}", ends_on_arm=True)
    said = f"{name} is untried, so its index is unbounded"
    return Explanation(said, said)


def _update(snapshot: Snapshot) -> str:
    arm, after = snapshot.chosen, snapshot.context
    before = snapshot.at(snapshot.cursor._replace(phase=Phase.DRAW)).context
    old, new = before.state.estimates[arm], after.state.estimates[arm]
    if np.isnan(old):
        effect = f"which gives it a first estimate, {after.number(new)}"
    else:
        effect = f"so its estimate {after.change(old, new)}"
    more = snapshot.trace.policy.consequence(before, after)
    effect = f", {effect}" * snapshot.trace.policy.uses_estimates
    return f"{after.name()} paid {snapshot.reward_text}{effect}{more}."
