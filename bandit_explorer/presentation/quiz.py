"""Predict, then reveal: what is asked and said while the class guesses each choice."""

from bandit_explorer.base.cursor import Cursor
from bandit_explorer.model.policy_base.arm_statistics import leaders
from bandit_explorer.model.policy_base.explanation import IndexStyle
from bandit_explorer.presentation.contest import how_to_pick, winner_sentence
from bandit_explorer.presentation.game import game_winner
from bandit_explorer.presentation.view.context_words import context_phrase
from bandit_explorer.presentation.view.snapshot import Snapshot


def is_right(snapshot: Snapshot, guess: int) -> bool:
    """Whether a guess is right. An arm that only lost a random tie-break counts too."""
    policy = snapshot.trace.policy
    state = snapshot.state
    if guess == snapshot.chosen:
        return True
    if snapshot.trace.is_initial_pull(state.round):
        # Every arm that has not been pulled has an infinite bonus, so they all tie.
        return policy.index_style is IndexStyle.BONUS and bool(state.pulls[guess] == 0)
    if not policy.follows_scores:  # A user's class need not follow the indices it shows.
        return False
    scores = policy.scores(snapshot.explainer.stats)  # They have one row, for the run on show.
    (has_top_score,) = leaders(scores)
    return bool(has_top_score[guess])


def _guesses(snapshot: Snapshot) -> dict[int, int]:
    """The guesses by round, less any about a round or an arm that an edit has removed."""
    quiz = snapshot.view.quiz
    if quiz is None:
        return {}
    scenario = snapshot.scenario
    return {
        round: arm
        for round, arm in quiz.guesses.items()
        if round <= scenario.horizon and arm < len(scenario.arms)
    }


def score(snapshot: Snapshot) -> tuple[int, int]:
    """How many guesses were right, and how many were made."""
    guesses = _guesses(snapshot)
    right = sum(is_right(snapshot.at(Cursor(round)), arm) for round, arm in guesses.items())
    return right, len(guesses)


def question(snapshot: Snapshot) -> str:
    policy = snapshot.scenario.policy_labels[snapshot.policy]
    moment = f"for {context_phrase(snapshot)}" if snapshot.scenario.context else "now"
    return f"Which arm will {policy} pull {moment}? {how_to_pick(snapshot.view)}"


def guess(snapshot: Snapshot) -> int | None:
    """The class's guess for the round on show, once the choice is revealed."""
    if not snapshot.cursor.shows_choice:
        return None
    return _guesses(snapshot).get(snapshot.cursor.round)


def outcome(snapshot: Snapshot) -> str:
    """Who has won the quiz so far, where a wrong guess is the policy's point.

    It is empty before the first guess.
    """
    right, made = score(snapshot)
    if not made:
        return ""
    return winner_sentence(right, made - right, snapshot.scenario.policy_labels[snapshot.policy])


def final_words(snapshot: Snapshot) -> str:
    """The winner of a game or of a quiz, at its end. At any other time it is empty."""
    if snapshot.game:
        return game_winner(snapshot)
    quiz = snapshot.view.quiz
    if quiz is None or snapshot.concealed:
        return ""
    last_round = min(quiz.last_round, snapshot.scenario.horizon)
    return outcome(snapshot) if snapshot.cursor.round == last_round else ""


def verdict(snapshot: Snapshot) -> str:
    """The words that go before the explanation, if the class guessed this round."""
    arm = guess(snapshot)
    if arm is None:
        return ""
    if not is_right(snapshot, arm):
        return f"Not {snapshot.explainer.name(arm)}. "
    return "Right! " if arm == snapshot.chosen else "Right, but for the tie. "
