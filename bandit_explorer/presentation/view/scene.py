"""A scene: all that fixes what is on show, before any of it is computed."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

from bandit_explorer.base.cursor import Cursor
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.view.state import ViewState


@dataclass(frozen=True)
class Scene:
    scenario: Scenario
    cursor: Cursor
    view: ViewState = field(default_factory=ViewState)

    def viewed(self, **changes: Any) -> Self:
        """This scene with some fields of its view state changed."""
        return replace(self, view=replace(self.view, **changes))
