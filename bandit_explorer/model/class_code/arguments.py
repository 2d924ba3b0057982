"""The values that a user gives to the constructor of their class, as a declared field."""

import numbers
import tomllib
from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

from bandit_explorer.base.errors import BanditError, inside, quoted
from bandit_explorer.base.limits import MAX_MAGNITUDE, MAX_TEXT
from bandit_explorer.base.parameters import Parameter
from bandit_explorer.model.policy_base.constants import Constant

MAX_ARGUMENTS = 24
# As an argument's value, these stand for the number of arms and the horizon.
ARMS = "K"
HORIZON = "T"
# For a method that is called in each round, these stand for the round, less 0 or 1.
ROUND_SHIFTS = {"t": 0, "t-1": 1}
_DEEPEST = 8  # A value may have so many levels of lists and tables.
_LARGEST_INTEGER = 2**128
_EXAMPLE = "epsilon = 0.1"


def with_sizes(arguments: Mapping[str, Any], arm_count: int, horizon: int) -> dict[str, Any]:
    """The arguments, with the sizes in place of "K" and "T"."""
    filled = dict(arguments)
    for name, value in arguments.items():
        if value == ARMS:
            filled[name] = arm_count
        elif value == HORIZON:
            filled[name] = horizon
    return filled


class Arguments(Mapping[str, Any]):
    """Values by name, which never change. Since a class can tell 2 from 2.0, so does equality."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        self._values = dict(values)
        self._key = repr(sorted(self._values.items()))

    def __getitem__(self, name: str) -> Any:
        return deepcopy(self._values[name])  # A class may change a list that it is given.

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Arguments):
            return self._key == other._key
        return self._values == other

    def __hash__(self) -> int:
        return hash(self._key)

    def __repr__(self) -> str:
        return repr(self._values)


@dataclass(frozen=True)
class NumberArgument(Constant):
    """The declaration of an argument that has a slider."""

    help: str = "An argument of the class. It can be swept, and put on the what-if strip."


@dataclass(frozen=True)
class OtherArgument(Parameter):
    """The declaration of an argument that has no slider. Its setting is its value as text."""

    help: str = "An argument of the class."


def has_slider(value: object) -> bool:
    """Whether an argument with this value can be dragged and swept."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return False
    return abs(value) <= MAX_MAGNITUDE


@dataclass(frozen=True)
class ArgumentsTable(Parameter):
    """A parameter that holds all the `Arguments` of a class."""

    def clean(self, value: object) -> Arguments:
        if not isinstance(value, Mapping):
            raise BanditError(f"must be a table such as {{ {_EXAMPLE} }}, not {quoted(value)}")
        if len(value) > MAX_ARGUMENTS:
            raise BanditError(f"are more than the limit of {MAX_ARGUMENTS}")
        values = {}
        for name, given in value.items():
            if not (isinstance(name, str) and name.isidentifier() and len(name) <= MAX_TEXT):
                raise BanditError(f"{quoted(name)} cannot be the name of a parameter")
            with inside(name):
                values[name] = _plain(given, _DEEPEST)
        return Arguments(values)

    def read(self, text: str) -> Arguments:
        """The arguments of a line such as `epsilon = 0.1, rounds = "T"`."""
        try:
            return self.clean(_toml_value(f"{{ {text.strip().removesuffix(',')} }}"))
        except tomllib.TOMLDecodeError:
            raise BanditError(f'must be written like {_EXAMPLE}, rounds = "T"') from None


def read_argument(text: str) -> tuple[str, Any]:
    """The name and value of `NAME=VALUE`. The value is TOML if it can be, and else text."""
    name, equals, typed = (part.strip() for part in text.partition("="))
    if not (equals and name.isidentifier()):
        raise BanditError(f"must be NAME=VALUE, as in epsilon=0.1, not {quoted(text)}")
    # As text, Python's `False` would count as true, and its `.5` would be no number.
    if typed in ("True", "False"):
        return name, typed == "True"
    for read in (_toml_value, int, float):
        try:
            return name, read(typed)
        except ValueError:
            continue
    return name, typed


def _toml_value(text: str) -> Any:
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except RecursionError:
        raise BanditError("is nested too deeply") from None


def _plain(value: object, depth: int) -> Any:
    """A value in the types that a file can hold. It may have `depth` levels at most."""
    if depth == 0:
        raise BanditError("is nested too deeply")
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, str):
        return str(value)
    if isinstance(value, numbers.Integral) and abs(int(value)) < _LARGEST_INTEGER:
        return int(value)
    if isinstance(value, float | np.floating):
        return float(value)
    if isinstance(value, list | tuple):
        return [_plain(each, depth - 1) for each in value]
    if isinstance(value, Mapping) and all(isinstance(key, str) for key in value):
        return {key: _plain(each, depth - 1) for key, each in value.items()}
    wanted = "a number, text, true or false, or a list or table of those"
    raise BanditError(f"must be {wanted}, not {quoted(value)}")
