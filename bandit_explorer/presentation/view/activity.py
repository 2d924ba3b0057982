"""What the class takes part in: a quiz on the policy's choices, or a game against the policies.

An activity is a frozen value in the view state. `presentation.quiz` and `presentation.game` work
out what is said about it.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from bandit_explorer.simulation.run import Run


@dataclass(frozen=True, kw_only=True)
class Activity:
    """Something in which the class picks arms. Arms are counted from 0."""

    pointed: int | None = None  # This is the arm that a clicker would pick.


@dataclass(frozen=True, kw_only=True)
class Quiz(Activity):
    """Predict, then reveal: the class guesses each choice before it is shown."""

    guesses: Mapping[int, int] = field(default_factory=dict, hash=False)  # arms, by round
    last_round: int = 0  # The winner is named after this round.

    def with_guess(self, round: int, arm: int) -> Self:
        """The quiz once the class has picked an arm. A second try at a round does not count."""
        return replace(self, guesses={round: arm, **self.guesses}, pointed=None)

    def without_guesses(self) -> Self:
        return replace(self, guesses={})


@dataclass(frozen=True, eq=False)
class Deal:
    """The shuffled arms of one game, and how the policies do on them."""

    rivals: Run  # The arms of its scenario have no names, which would give them away.
    arm_names: tuple[str, ...]  # These are shown once the game is revealed.


@dataclass(frozen=True, kw_only=True)
class Game(Activity):
    """Beat the algorithm: the class pulls the arms itself."""

    deal: Deal | None = None  # A lesson's page has none; its game is dealt when it is shown.
    choices: tuple[int, ...] = ()
    is_revealed: bool = False

    @property
    def has_made_every_pull(self) -> bool:
        return self.deal is not None and len(self.choices) == self.deal.rivals.scenario.horizon

    @property
    def is_over(self) -> bool:
        return self.is_revealed or self.has_made_every_pull

    def pulled(self, arm: int) -> Self:
        """The game after the class pulls an arm. A game that is over takes no more pulls."""
        if self.is_over:
            return self
        return replace(self, choices=(*self.choices, arm))

    def revealed(self) -> Self:
        return replace(self, is_revealed=True)
