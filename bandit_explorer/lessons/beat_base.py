"""What every beat provides. A beat is what one press of the clicker does before the page turns.

`after` gives the scene as the page is written, which serves a page turn and a printed deck.
`perform` does the same in a lecture, where the lecturer may have strayed from the page, so it
changes only what the beat is about.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Protocol

from bandit_explorer.base.cursor import Cursor
from bandit_explorer.base.errors import BanditError, quoted
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.view.scene import Scene


class Stage(Protocol):
    """What a beat can do to the screen during a lecture."""

    @property
    def scene(self) -> Scene:
        """What is on screen now."""

    def set_view(self, **changes: Any) -> None:
        """Change some fields of the view state."""

    def select_policy(self, policy: int) -> None:
        """Select the policy at a position."""

    def set_means_hidden(self, hidden: bool) -> None:
        """Hide or show the true means. In a game, this sets the game's `is_revealed`."""

    def step_to(self, cursor: Cursor) -> None:
        """Move the cursor in one step."""

    def play_to(self, cursor: Cursor) -> None:
        """Move the cursor through the rounds on the way."""

    def change_scenario(self, scenario: Scenario, ghost: Scenario | None) -> None:
        """Show another scenario, with a ghost. A run that was finished stays so."""


@dataclass(frozen=True)
class Beat(ABC):
    wording: ClassVar[str]  # A file has these words. Capitals stand for what is filled in.
    title: ClassVar[str]  # The editor's menu has these words.

    # One click takes a joined beat together with the beat before it.
    is_joined: bool = field(default=False, kw_only=True)

    def __str__(self) -> str:
        """The beat as a file has it."""
        return f"and {self._words()}" if self.is_joined else self._words()

    def _words(self) -> str:
        return self.wording

    def describe(self, scene: Scene) -> str:
        """What the beat will do to a scene, in words for the speaker."""
        return self.title

    @abstractmethod
    def after(self, scene: Scene) -> Scene:
        """The scene after this beat. It raises a `BanditError` if the beat does not suit it."""

    @abstractmethod
    def perform(self, stage: Stage, written: Scene, *, forwards: bool) -> bool:
        """Take the beat on screen, or take it back.

        Args:
            stage: The screen.
            written: The page's own scene once that is done.
            forwards: Whether the beat is taken, rather than taken back.

        Returns:
            False if there was nothing to do, so that the same click goes on to the next beat.
        """


@dataclass(frozen=True)
class NumberedBeat(Beat):
    """A beat about a round, an arm or the like, which is counted from 1."""

    number: int

    @classmethod
    @abstractmethod
    def highest_number(cls, scenario: Scenario) -> int:
        """The largest number that a beat of this kind can have."""

    @classmethod
    def names(cls, scenario: Scenario) -> Sequence[str]:
        """The names of the things that are numbered, in order. It is empty if they have none."""
        return ()

    def _words(self) -> str:
        return self.wording.replace("N", str(self.number))

    def describe(self, scene: Scene) -> str:
        return self._words().capitalize()

    def _check_number(self, scenario: Scenario) -> None:
        highest = self.highest_number(scenario)
        if not 1 <= self.number <= highest:
            raise BanditError(f"{quoted(str(self))} needs a number from 1 to {highest:,}")
