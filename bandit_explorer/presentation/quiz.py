"""Predict, then reveal: what is asked and said while the class guesses each choice."""

from bandit_explorer.base.cursor import Cursor, Phase
from bandit_explorer.model.policy_base.arm_statistics import leaders
from bandit_explorer.model.policy_base.explanation import Portrayal
from bandit_explorer.presentation.view.snapshot import Picture


def is_right(picture: Picture, guess: int) -> bool:
    """An arm that only lost a random tie-break counts too."""
    policy, state = picture.trace.policy, picture.state
    if guess == picture.chosen:
        return True
    if state.round <= policy.opening(picture.scenario.setting):
        return policy.portrayal is Portrayal.BONUS and bool(state.pulls[guess] == 0)
    return not policy.queues and bool(leaders(policy.scores(picture.moment.evidence))[0, guess])


def score(picture: Picture) -> tuple[int, int]:
    """How many guesses were right, and how many were made."""
    horizon, guesses = picture.scenario.horizon, picture.options.guesses or {}
    made = [
        (t, arm) for t, arm in guesses.items() if t <= horizon and arm < len(picture.state.pulls)
    ]
    return sum(is_right(picture.at(Cursor(t)), arm) for t, arm in made), len(made)


def question(picture: Picture) -> str:
    policy = picture.scenario.policy_labels[picture.policy]
    return f"Which arm will {policy} pull now? Click it, or press its number."


def verdict(picture: Picture) -> str:
    """The words that go before the explanation, if the class guessed this round."""
    guess = (picture.options.guesses or {}).get(picture.cursor.round)
    if guess is None or guess >= len(picture.state.pulls) or picture.cursor.phase is Phase.UPDATE:
        return ""
    if not is_right(picture, guess):
        return f"Not {picture.moment.name(guess)}. "
    return "Right! " if guess == picture.chosen else "Right, but for the tie. "
