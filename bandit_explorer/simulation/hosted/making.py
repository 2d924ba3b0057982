"""Making a run's object: the constructor and any set-up method are filled by name."""

from collections.abc import Callable, Collection, Mapping
from functools import cached_property
from inspect import Parameter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bandit_explorer.base.errors import BanditError, quoted, suggestion
from bandit_explorer.model.class_code.class_errors import MissingArgument
from bandit_explorer.model.class_code.method_question import how_to_name
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.simulation.hosted.reading.abilities import Abilities
from bandit_explorer.simulation.hosted.reading.parameter_names import (
    Meaning,
    Sizes,
    is_required,
    may_be_the_true_means,
)
from bandit_explorer.simulation.hosted.reading.roles import roles_of
from bandit_explorer.simulation.hosted.reading.round_calls import RoundCall
from bandit_explorer.simulation.hosted.reading.signatures import call_by_name
from bandit_explorer.simulation.hosted.reading.starting_calls import (
    Call,
    StartingCalls,
)
from bandit_explorer.simulation.hosted.reading.steps import code_of
from bandit_explorer.simulation.hosted.schedules import arguments_for


class Maker:
    """Makes an object of a user's class, ready for round 1, or says what the class lacks."""

    def __init__(self, cls: type, policy: PythonPolicy, offered: Collection[Meaning] = ()) -> None:
        """Read a class. It is `offered` the features and their number if the scenario has them."""
        self._cls = cls
        self._policy = policy
        self._title = policy.own_title
        self.abilities = Abilities(cls, policy)
        self.roles = roles_of(self.abilities)
        self.calls = StartingCalls(self.abilities, self.roles, offered)
        self.made_as = ""  # Once the constructor is called, this shows how, for a message.

    def takes(self, name: str) -> bool:
        """Whether the class accepts an argument of this name."""
        return self.abilities.takes_any_name or name in self.parameter_names

    @cached_property
    def parameter_names(self) -> list[str]:
        """The names of the parameters that a user may give."""
        names = [each.name for call in self.calls for each in call.parameters]
        names += [name for call in self.round_calls.values() for name in call.open_to_the_user]
        return list(dict.fromkeys(names))

    def defaults_replaced_by(self, arguments: Mapping[str, Any]) -> dict[str, str]:
        """The class's defaults that differ from these arguments, as text, by their names."""
        replaced = {}
        for call in self.calls:
            for each in call.parameters:
                if each.name not in arguments or is_required(each):
                    continue
                if not np.array_equal(_as_objects(each.default), _as_objects(arguments[each.name])):
                    replaced[each.name] = quoted(each.default)
        return replaced

    @cached_property
    def round_calls(self) -> dict[str, RoundCall]:
        """The calls that the app makes in each round, by the method's name."""
        roles = self.roles
        return {
            name: self.abilities.round_call(name, learns=name == roles.update)
            for name in (roles.choose, roles.update)
            if code_of(getattr(self._cls, name, None)) and not roles.pulls_itself
        }

    def gets(self, *wanted: Meaning) -> bool:
        """Whether any parameter of any call has one of these meanings."""
        meanings = [call.meanings for call in self.calls]
        meanings += [call.meanings for call in self.round_calls.values()]
        return any(meaning in wanted for each in meanings for meaning in each.values())

    def make(self, sizes: Sizes) -> Any:
        """A new object, on which any set-up method has been called."""
        self._refuse_unknown_arguments()
        constructor, setup = self.calls.constructor, self.calls.setup
        for_constructor = self._values(constructor, sizes)
        for_setup = self._values(setup, sizes)
        for name, value in arguments_for(self.abilities, sizes).items():
            if name not in self.parameter_names:  # It is for the constructor's `**kwargs`.
                for_constructor[name] = value
        listed = ", ".join(f"{name}={quoted(value)}" for name, value in for_constructor.items())
        self.made_as = f"{self._title}({listed})"
        made = call_by_name(self._cls, constructor.parameters, for_constructor)
        if self.roles.setup:
            call_by_name(getattr(made, self.roles.setup), setup.parameters, for_setup)
        return made

    def player_of(self, made: Any, sizes: Sizes, round: Callable[[], int]) -> Callable[[], Any]:
        """The method in which an object pulls its bandit, as a function that takes no arguments."""
        method = getattr(made, self.roles.choose)
        parameters, meanings = self.calls.playing
        values = self._values(self.calls.playing, {**sizes, Meaning.ROUND: 0})
        rounds = [name for name in meanings if meanings[name] is Meaning.ROUND]
        return lambda: call_by_name(method, parameters, values | dict.fromkeys(rounds, round()))

    @property
    def setup_hint(self) -> str:
        """Words on a method that may have been meant to be called first; empty if none is."""
        name = self.roles.passed_over
        if not name:
            return ""
        return f"If {name}() must be called first, {how_to_name('setup', name)}"

    def _values(self, call: Call, sizes: Sizes) -> dict[str, Any]:
        """The values for a call. One that the user has given comes before one from the run."""
        given = arguments_for(self.abilities, sizes)
        values = {}
        missing = []
        for each in call.parameters:
            if each.name in given:
                values[each.name] = _as_declared(given[each.name], each)
            elif each.name in call.meanings:
                values[each.name] = sizes[call.meanings[each.name]]
            elif is_required(each):
                missing.append(each)
        if missing:
            raise self._lack_of(missing)
        return values

    def _refuse_unknown_arguments(self) -> None:
        unknown = [name for name in self._policy.arguments if not self.takes(name)]
        if unknown:
            known = self.parameter_names
            remedy = suggestion(unknown[0], known) if known else "leave it out"
            raise BanditError(f"{self._title} takes no argument {unknown[0]!r}; {remedy}")

    def _lack_of(self, missing: list[Parameter]) -> BanditError:
        if missing[0].name == "features":
            return BanditError(f"{self._title} needs features, but these arms have none")
        last_resort = "A parameter that takes an object needs a default in the class"
        for each in filter(may_be_the_true_means, missing):
            last_resort = (
                f"But if {each.name} tells it what an arm pays, take it out. The app pays "
                "the rewards, and wants one class that chooses among all the arms"
            )
        return MissingArgument(self._title, tuple(each.name for each in missing), last_resort)


def _as_objects(value: object) -> NDArray[np.object_]:
    """Any value in a form that can be compared, and in which a tuple equals a list."""
    return np.array(value, dtype=object)


def _as_declared(value: Any, parameter: Parameter) -> Any:
    """A whole number as a float, where one is expected: `np.full(k, 5)` would hold no fractions."""
    expects_float = isinstance(parameter.default, float) or parameter.annotation in (float, "float")
    return float(value) if expects_float and type(value) is int else value
