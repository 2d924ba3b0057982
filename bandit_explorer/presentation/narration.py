"""One plain sentence on what is happening, and why."""

from weakref import WeakKeyDictionary

import numpy as np

from bandit_explorer.base.cursor import Phase
from bandit_explorer.experiments.check import allowed_in
from bandit_explorer.model.policy_base.explanation import Explanation, IndexStyle
from bandit_explorer.model.policy_base.rule import NoScore
from bandit_explorer.presentation import quiz
from bandit_explorer.presentation.charts.registry import overlay_of
from bandit_explorer.presentation.game import game_sentence
from bandit_explorer.presentation.view.context_words import arrival_sentence
from bandit_explorer.presentation.view.snapshot import Snapshot

# Each frame asks twice: for the screen, and for a screen reader.
_SENTENCES: WeakKeyDictionary[Snapshot, str] = WeakKeyDictionary()


def sentence(snapshot: Snapshot) -> str:
    """The sentence that stands over the arms at the snapshot's cursor."""
    if snapshot not in _SENTENCES:
        _SENTENCES[snapshot] = _compose(snapshot)
    return _SENTENCES[snapshot]


def _compose(snapshot: Snapshot) -> str:
    if snapshot.game:
        return game_sentence(snapshot)
    if snapshot.trace.notice:
        return snapshot.trace.notice
    if snapshot.cursor.phase is Phase.CONTEXT and not snapshot.concealed:
        return arrival_sentence(snapshot)
    if snapshot.leader is not None:
        return _follower_sentence(snapshot, snapshot.scenario.policy_labels[snapshot.leader])
    if snapshot.concealed:
        return quiz.question(snapshot)
    verdict = quiz.verdict(snapshot)
    if overlay_sentence := overlay_of(snapshot).sentence:
        return verdict + overlay_sentence
    if snapshot.cursor.phase is Phase.UPDATE:
        return verdict + _update_sentence(snapshot)
    return verdict + _choice_sentence(snapshot)


def _choice_sentence(snapshot: Snapshot) -> str:
    """The policy's reason for this round's choice, told as far as the cursor's phase."""
    if snapshot.trace.is_initial_pull(snapshot.cursor.round):
        explanation = _explain_first_pull(snapshot)
    else:
        explanation = snapshot.trace.policy.explain(snapshot.sentence_explainer)
    if snapshot.cursor.phase is Phase.COMPARE:
        return f"{explanation.before}."
    if snapshot.cursor.phase is Phase.CHOOSE:
        ending = "." if explanation.ends_on_arm else ": it is chosen."
        return explanation.reason + ending
    link = ", which" if explanation.ends_on_arm else ": it is pulled and"
    return f"{explanation.reason}{link} pays\N{NO-BREAK SPACE}{snapshot.reward_text}."


def _follower_sentence(snapshot: Snapshot, leader: str) -> str:
    """What a built-in policy would do after the pulls of the user's class named `leader`."""
    if snapshot.cursor.phase is Phase.UPDATE:
        return f"These are its numbers on the pulls that {leader} has made."
    explainer = snapshot.explainer
    try:
        is_allowed = allowed_in(snapshot.trace, np.array([snapshot.cursor.round]))[0]
    except NoScore as error:
        return f"On these pulls, {error.problem}."
    allowed = np.flatnonzero(is_allowed).tolist()
    if not allowed:
        return f"It could never have come to the pulls that {leader} has made."
    arms = explainer.names(allowed)
    if len(allowed) > 1:
        arms = f"one of {arms}"
    picks = f"On the same pulls it picks {arms}"
    if snapshot.cursor.phase is Phase.COMPARE:
        return f"{picks}."
    if snapshot.chosen in allowed:
        return f"{picks}, so it agrees with {leader}."
    return f"{picks}, but {leader} pulled {explainer.name()}."


def _explain_first_pull(snapshot: Snapshot) -> Explanation:
    """The explanation of one of the forced pulls with which a policy starts."""
    explainer = snapshot.explainer
    name = explainer.name()
    if snapshot.trace.policy.index_style is not IndexStyle.BONUS:
        if snapshot.trace.initial_pulls == 1:
            reason = f"The policy starts by trying {name} once"
            return Explanation(reason, reason)
        reason = (
            f"The policy starts by trying each arm once, in order, and it is the turn of {name}"
        )
        return Explanation(reason, reason, ends_on_arm=True)
    untried = np.flatnonzero(explainer.state.indices == np.inf).tolist()
    if len(untried) > 1:
        tie = f"{explainer.names(untried)} are untried, so their indices are unbounded"
        return Explanation(tie, f"{tie}; they go in order, starting with {name}", ends_on_arm=True)
    reason = f"{name} is untried, so its index is unbounded"
    return Explanation(reason, reason)


def _update_sentence(snapshot: Snapshot) -> str:
    """What the arm paid, and what the policy learns from that."""
    policy = snapshot.trace.policy
    before = snapshot.at(snapshot.cursor._replace(phase=Phase.DRAW)).sentence_explainer
    after = snapshot.sentence_explainer
    text = f"{after.name()} paid {snapshot.reward_text}"
    if policy.uses_estimates:
        old = before.state.estimates[snapshot.chosen]
        new = after.state.estimates[snapshot.chosen]
        if np.isnan(old):
            text += f", which gives it a first estimate, {after.number(new)}"
        else:
            text += f", so its estimate {after.change(old, new)}"
    return f"{text}{policy.consequence(before, after)}."
