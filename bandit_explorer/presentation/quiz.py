"""Predict, then reveal: what is asked and said while the class guesses each choice."""

from bandit_explorer.base.cursor import Cursor, Phase
from bandit_explorer.model.policy_base.arm_statistics import leaders
from bandit_explorer.model.policy_base.explanation import IndexStyle
from bandit_explorer.presentation.view.snapshot import Snapshot


def is_right(snapshot: Snapshot, guess: int) -> bool:
    """Whether a guess is right. An arm that only lost a random tie-break counts too."""
    policy, state = snapshot.trace.policy, snapshot.state
    if guess == snapshot.chosen:
        return True
    if state.round <= snapshot.trace.initial_pulls:
        return policy.index_style is IndexStyle.BONUS and bool(state.pulls[guess] == 0)
    return bool(leaders(policy.scores(snapshot.context.stats))[0, guess])


def score(snapshot: Snapshot) -> tuple[int, int]:
    """How many guesses were right, and how many were made."""
    horizon, guesses = snapshot.scenario.horizon, snapshot.view.guesses or {}
    made = [
        (t, arm) for t, arm in guesses.items() if t <= horizon and arm < len(snapshot.state.pulls)
    ]
    return sum(is_right(snapshot.at(Cursor(t)), arm) for t, arm in made), len(made)


def question(snapshot: Snapshot) -> str:
    policy = snapshot.scenario.policy_labels[snapshot.policy]
    return f"Which arm will {policy} pull now? Click it, or press its number."


def verdict(snapshot: Snapshot) -> str:
    """The words that go before the explanation, if the class guessed this round."""
    guess = (snapshot.view.guesses or {}).get(snapshot.cursor.round)
    if guess is None or guess >= len(snapshot.state.pulls) or snapshot.cursor.phase is Phase.UPDATE:
        return ""
    if not is_right(snapshot, guess):
        return f"Not {snapshot.context.name(guess)}. "
    return "Right! " if guess == snapshot.chosen else "Right, but for the tie. "
