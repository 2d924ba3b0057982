"""The sentences that the quiz and the game share."""

from bandit_explorer.base.typed_numbers import brief
from bandit_explorer.presentation.view.state import ViewState


def how_to_pick(view: ViewState) -> str:
    """The instruction for picking an arm, which changes once a clicker is in use."""
    if view.pointed is None:
        return "Click an arm, or press its number."
    return "On a clicker, back points at the next arm, and forward picks it."


def winner_sentence(class_score: float, rival_score: float, rival: str) -> str:
    """Who has won and by how much, where `rival` is the name of the class's opponent."""
    if class_score == rival_score:
        return f"A draw, at {brief(class_score)} each"
    winner = "The class" if class_score > rival_score else rival
    low, high = sorted((class_score, rival_score))
    if brief(high) == brief(low):  # More digits are needed to tell the scores apart.
        return f"{winner} wins, {high:,.6g} to {low:,.6g}"
    return f"{winner} wins, {brief(high)} to {brief(low)}"
