"""The two features in whose plane the ellipse is drawn. They count from 1."""

from dataclasses import dataclass

from bandit_explorer.base.errors import BanditError, quoted
from bandit_explorer.base.parameters import Number, Parameter
from bandit_explorer.model.scenario import Scenario

Plane = tuple[int, int]

FIRST_PLANE: Plane = (1, 2)

_FEATURE_NUMBER = Number("", "", 1, whole=True)


@dataclass(frozen=True)
class PlaneParameter(Parameter):
    """A parameter that names two different features, as a list or as text such as "1,3"."""

    def clean(self, value: object) -> Plane:
        parts = value.split(",") if isinstance(value, str) else value
        if not isinstance(parts, list | tuple) or len(parts) != 2:
            raise BanditError(f"must be the numbers of two features, not {quoted(value)}")
        across, up = (_feature_number(part) for part in parts)
        if across == up:
            raise BanditError(f"must be two different features, not {across} twice")
        return across, up


def _feature_number(part: object) -> int:
    number = _FEATURE_NUMBER.read(part) if isinstance(part, str) else _FEATURE_NUMBER.clean(part)
    assert isinstance(number, int | float)
    return int(number)


def is_plane_of(plane: Plane, scenario: Scenario) -> bool:
    """Whether a scenario has the features of a plane. The first plane suits any."""
    environment = scenario.environment
    has_vectors = environment.has_features or environment.has_context
    return plane == FIRST_PLANE or (has_vectors and max(plane) <= environment.dimension)


def plane_in(scenario: Scenario, plane: Plane) -> Plane:
    """The plane, or a `BanditError` if the scenario lacks one of its features."""
    if not is_plane_of(plane, scenario):
        raise BanditError(f"names feature {max(plane)}, which this scenario does not have")
    return plane


def columns_of(plane: Plane, scenario: Scenario) -> list[int]:
    """The positions, from 0, of a plane's features; or of the first two, if one has gone."""
    return [number - 1 for number in (plane if is_plane_of(plane, scenario) else FIRST_PLANE)]
