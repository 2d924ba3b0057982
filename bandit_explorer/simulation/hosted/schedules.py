"""The arguments as a class gets them. One that it calls, as in `epsilon(t)`, is a function."""

import math
import numbers
from typing import Any

from bandit_explorer.base.errors import inside, quoted
from bandit_explorer.base.expression import parse, value_of
from bandit_explorer.model.class_code.arguments import with_sizes
from bandit_explorer.simulation.hosted.reading.abilities import Abilities
from bandit_explorer.simulation.hosted.reading.parameter_names import Meaning, Sizes
from bandit_explorer.simulation.hosted.stand_in import Misuse


def arguments_for(abilities: Abilities, sizes: Sizes) -> dict[str, Any]:
    """The arguments, with the sizes in place of "K" and "T", and schedules for those it calls."""
    arm_count, horizon = sizes[Meaning.ARMS], sizes[Meaning.HORIZON]
    arguments = with_sizes(abilities.policy.arguments, arm_count, horizon)
    for name in abilities.schedules:
        arguments[name] = _Schedule(name, arguments[name], arm_count, horizon)
    return arguments


class _Schedule:
    """A function that gives a constant, or a formula's value with its one argument as t."""

    def __init__(self, name: str, given: float | str, arm_count: int, horizon: int) -> None:
        self._name = name
        self._given = given
        self._sizes = {"K": float(arm_count), "T": float(horizon)}
        with inside(name):
            self._formula = parse(given) if isinstance(given, str) else None

    def __call__(self, *arguments: Any, **keywords: Any) -> float | str:
        if self._formula is None:
            return self._given
        passed = [*arguments, *keywords.values()]
        if len(passed) != 1 or not isinstance(passed[0], numbers.Real):
            raise Misuse(f"{self._name} is a formula in t, so call it with one number")
        t = float(passed[0])
        value = float(value_of(self._formula, {"t": t, **self._sizes}))
        if math.isnan(value):
            raise Misuse(f"{self._name} = {quoted(self._given)} gives no number at t = {t:g}")
        return value

    def __repr__(self) -> str:
        return repr(self._given)
