"""A scene: all that fixes what is on show, before any of it is computed."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

from bandit_explorer.base.cursor import ALL_PHASES, PHASE, USUAL_PHASES, Cursor, Phase, Phases
from bandit_explorer.base.errors import BanditError
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.view.state import ViewState


def phases_of(scenario: Scenario) -> Phases:
    """The phases of a scenario's rounds. If it has a context, they begin with its arrival."""
    return USUAL_PHASES if scenario.context is None else ALL_PHASES


def phase_named(name: object, scenario: Scenario) -> Phase:
    """The phase that a person has named, or a `BanditError` if the scenario has no such phase."""
    phase = Phase[PHASE.clean(name).upper()]
    if phase not in phases_of(scenario):
        raise BanditError('can be "context" only in a scenario that has a context')
    return phase


@dataclass(frozen=True)
class Scene:
    scenario: Scenario
    cursor: Cursor
    view: ViewState = field(default_factory=ViewState)

    def __post_init__(self) -> None:
        # An edit may take the context away while the cursor is at its arrival.
        object.__setattr__(self, "cursor", self.cursor.among(phases_of(self.scenario)))

    def cursor_after(self, step: int) -> Cursor:
        """The cursor a phase later if `step` is 1, or a phase earlier if it is -1."""
        is_asking = self.view.quiz is not None
        return self.cursor.step_phase(step, phases_of(self.scenario), asking=is_asking)

    def viewed(self, **changes: Any) -> Self:
        """This scene with some fields of its view state changed."""
        return replace(self, view=replace(self.view, **changes))
