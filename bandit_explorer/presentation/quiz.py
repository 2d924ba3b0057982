"""Predict, then reveal: what is asked and said while the class guesses each choice."""

from bandit_explorer.base.cursor import Cursor
from bandit_explorer.base.typed_numbers import brief
from bandit_explorer.model.policies.python_class import PythonPolicy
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
    if isinstance(policy, PythonPolicy):  # whose indices need not be what it goes by
        return False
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
    return f"Which arm will {policy} pull now? {how_to_pick(snapshot)}"


def how_to_pick(snapshot: Snapshot) -> str:
    if snapshot.view.pointed is None:
        return "Click an arm, or press its number."
    return "On a clicker, back points at the next arm, and forward picks it."


def guess(snapshot: Snapshot) -> int | None:
    """The class's guess for the round on show, once the choice is revealed."""
    arm = (snapshot.view.guesses or {}).get(snapshot.cursor.round)
    is_shown = snapshot.cursor.is_deciding and arm is not None and arm < len(snapshot.state.pulls)
    return arm if is_shown else None


def winner(ours: float, theirs: float, rival: str) -> str:
    if ours == theirs:
        return f"A draw, at {brief(ours)} each"
    close = brief(ours) == brief(theirs)
    high, low = (f"{x:,.6g}" if close else brief(x) for x in sorted((ours, theirs), reverse=True))
    return f"{'The class' if ours > theirs else rival} wins, {high} to {low}"


def outcome(snapshot: Snapshot) -> str:
    """Who has won the guessing so far: a wrong guess is the policy's point. Empty before any."""
    right, made = score(snapshot)
    return winner(right, made - right, snapshot.scenario.policy_labels[snapshot.policy]) * (
        made > 0
    )


def final_words(snapshot: Snapshot) -> str:
    """The winner of a game or of the guessing, at its end; else empty."""
    if snapshot.play:
        return snapshot.play.winner
    last = min(snapshot.view.quiz_end, snapshot.scenario.horizon)
    return outcome(snapshot) if snapshot.cursor.round == last and not snapshot.concealed else ""


def verdict(snapshot: Snapshot) -> str:
    """The words that go before the explanation, if the class guessed this round."""
    if (arm := guess(snapshot)) is None:
        return ""
    if not is_right(snapshot, arm):
        return f"Not {snapshot.context.name(arm)}. "
    return "Right! " if arm == snapshot.chosen else "Right, but for the tie. "
