"""The named numbers of a typed formula, as a declared field."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from bandit_explorer.base.errors import BanditError, inside, quoted
from bandit_explorer.base.limits import MAX_CONSTANTS, MAX_MAGNITUDE
from bandit_explorer.base.parameters import Number, Parameter
from bandit_explorer.base.typed_numbers import rounded_up

_SLIDER_HEADROOM = 2.5  # A slider reaches at least so many times its constant's value.
_SLIDER_REACH_OF_ZERO = 2.0
_NEARLY_ZERO = 1e-300
_LONGEST_NAME_IN_ERROR = 60


class Constants(Mapping[str, float]):
    """Numbers by name. Unlike a dict it never changes, so a policy that has it can be a key."""

    def __init__(self, values: Mapping[str, float]) -> None:
        self._values = dict(values)

    def __getitem__(self, name: str) -> float:
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __hash__(self) -> int:
        return hash(frozenset(self._values.items()))

    def __repr__(self) -> str:
        return repr(self._values)


@dataclass(frozen=True)
class Constant(Number):
    """The declaration of one constant, labelled by its name."""

    help: str = "A constant of the index. It can be swept, and put on the what-if strip."


def slider_range(value: float) -> tuple[float, float]:
    """A round range from 0 that holds a constant's value well inside it."""
    reach = _SLIDER_REACH_OF_ZERO
    if abs(value) > _NEARLY_ZERO:
        reach = min(rounded_up(_SLIDER_HEADROOM * abs(value)), MAX_MAGNITUDE)
    return (-reach, 0) if value < 0 else (0, reach)


@dataclass(frozen=True)
class ConstantsTable(Parameter):
    """A parameter that holds a table of constants by name."""

    def clean(self, value: object) -> Constants:
        if not isinstance(value, Mapping) or not all(isinstance(name, str) for name in value):
            raise BanditError(f"must be a table such as {{ c = 2 }}, not {quoted(value)}")
        if len(value) > MAX_CONSTANTS:
            raise BanditError(f"are more than the limit of {MAX_CONSTANTS}")
        values = {}
        for name, number in value.items():
            with inside(name[:_LONGEST_NAME_IN_ERROR]):
                cleaned = Constant(name).clean(number)
            values[name] = cleaned if cleaned else 0.0  # This also turns −0 into 0.
        return Constants(values)
