"""The declaration of a field of the view state: its checks, and where it is offered."""

from dataclasses import dataclass, field
from typing import Any, Literal

from bandit_explorer.base.errors import BanditError, quoted
from bandit_explorer.base.limits import MAX_CONTROLS
from bandit_explorer.base.parameters import Number, Parameter, Text
from bandit_explorer.model import paths
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.view.leaderboard import (
    Leaderboard,
    table_of,
)
from bandit_explorer.presentation.view.options.coordinate import (
    CoordinateParameter,
    choice_in,
)
from bandit_explorer.presentation.view.options.plane import (
    PlaneParameter,
    plane_in,
)


@dataclass(frozen=True)
class Position(Parameter):
    """A parameter that names an arm or a policy. People count from 1, and the state from 0."""

    group: Literal["arms", "policies"]


@dataclass(frozen=True)
class Paths(Parameter):
    """A parameter that lists numbers of the scenario, by paths such as "arms.2.mean"."""

    def clean(self, value: object) -> tuple[str, ...]:
        if not isinstance(value, list | tuple):
            raise BanditError(f'must be a list such as ["horizon", "seed"], not {quoted(value)}')
        if len(value) > MAX_CONTROLS:
            raise BanditError(f"must be at most {MAX_CONTROLS}, not {len(value):,}")
        return tuple(dict.fromkeys(paths.tidied(Text("", "").clean(path)) for path in value))


@dataclass(frozen=True)
class Option:
    """The declaration of a field of the view state, and of the places where it is offered.

    Attributes:
        parameter: Its checks, label and help.
        key: Its key in a lesson's page, if it has one.
        flag: Its flag of `export` without the dashes, if it has one.
        negated: Whether the flag says the opposite of the field.
        shortcut: Its key in the window, which may be empty. With None, the menus do not offer it.
        glyph: The name of its icon.
    """

    parameter: Parameter
    key: str = ""
    flag: str = ""
    negated: bool = False
    shortcut: str | None = None
    glyph: str = ""

    def field(self, default: object) -> Any:
        """The dataclass field that this option declares."""
        return field(default=default, metadata={"option": self})

    @property
    def keyword(self) -> str:
        """The flag as a keyword of `save_figure`, and as argparse stores it."""
        return self.flag.replace("-", "_")

    def read(self, value: object, scenario: Scenario) -> Any:
        """The field's value for what a person wrote, or a `BanditError`."""
        if isinstance(self.parameter, Position):
            count = len(getattr(scenario, self.parameter.group))
            number = Number("", "", 1, count, whole=True).clean(value)
            assert number is not None
            return int(number) - 1
        if isinstance(self.parameter, CoordinateParameter):
            return choice_in(scenario.context, self.parameter.clean(value))
        if isinstance(self.parameter, PlaneParameter):
            return plane_in(scenario, self.parameter.clean(value))
        return self.parameter.clean(value)

    def written(self, value: Any) -> object:
        """What a person would write for a value of the field."""
        if isinstance(value, Leaderboard):
            return table_of(value)
        return value + 1 if isinstance(self.parameter, Position) else value
