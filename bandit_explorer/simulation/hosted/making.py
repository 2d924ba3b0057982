"""Making a run's object: the constructor and any set-up method are filled by name."""

from collections.abc import Callable, Mapping, Sequence
from inspect import Parameter
from typing import Any

from bandit_explorer.base.errors import BanditError, quoted, suggestion
from bandit_explorer.model.class_code import conventions
from bandit_explorer.model.class_code.arguments import ARMS, HORIZON
from bandit_explorer.model.class_code.method_question import how_to_name
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.simulation.hosted.bytecode import ClassCode
from bandit_explorer.simulation.hosted.handing import Handing
from bandit_explorer.simulation.hosted.parameter_names import (
    Meaning,
    Sizes,
    is_required,
    is_tuning,
    linear_among,
    may_count_rounds,
    names_the_round,
    sizes_among,
)
from bandit_explorer.simulation.hosted.recognition import roles_of
from bandit_explorer.simulation.hosted.signatures import (
    call_by_name,
    constructor_parameters,
    method_parameters,
)


class Maker:
    """Makes an object of a user's class, ready for round 1, or says what the class lacks."""

    def __init__(self, cls: type, policy: PythonPolicy) -> None:
        self._cls = cls
        self._policy = policy
        self._title = policy.own_title
        self._constructor, self._takes_any_name = constructor_parameters(cls)
        self._setup: list[Parameter] = []
        self.call = ""  # Once the constructor is called, this shows how, for a message.
        self.handing = Handing(ClassCode(cls), policy.arguments)
        self.roles = roles_of(cls, policy, self.handing)
        self._playing: list[Parameter] = []  # These are of the method that pulls a bandit.
        if self.roles.pulls_itself:
            self._playing = method_parameters(cls, self.roles.choose)
        if self.roles.setup:
            self._setup = method_parameters(cls, self.roles.setup)
        self.handed = (
            self._handed(self._constructor, "__init__")
            | self._handed(self._setup, self.roles.setup)
            | self._handed(self._playing, self.roles.choose)
        )
        self.handed |= self._length_of_its_loop()

    def takes(self, name: str) -> bool:
        """Whether the class accepts an argument of this name."""
        return self._takes_any_name or name in self.parameter_names

    @property
    def parameter_names(self) -> list[str]:
        """The names of the parameters that a user may give."""
        parameters = *self._constructor, *self._setup, *self._playing
        return list(dict.fromkeys(each.name for each in parameters))

    def make(self, sizes: Sizes) -> Any:
        """A new object, on which any set-up method has been called."""
        self._refuse_unknown_arguments()
        given = self._given(sizes)
        for_constructor = self._values(self._constructor, given, sizes)
        for_setup = self._values(self._setup, given, sizes)
        if first := self.first_for_the_arms(sizes):
            for_constructor[first] = sizes[Meaning.ARMS]
        self._refuse_missing(self._constructor, for_constructor)
        self._refuse_missing(self._setup, for_setup)
        # Any argument that no parameter is named for goes to the constructor's `**kwargs`.
        named = self.parameter_names
        for_constructor |= {name: value for name, value in given.items() if name not in named}
        listed = ", ".join(f"{name}={quoted(value)}" for name, value in for_constructor.items())
        self.call = f"{self._title}({listed})"
        made = call_by_name(self._cls, self._constructor, for_constructor)
        if self.roles.setup:
            call_by_name(getattr(made, self.roles.setup), self._setup, for_setup)
        return made

    def player_of(self, made: Any, sizes: Sizes, round: Callable[[], int]) -> Callable[[], Any]:
        """The method in which an object pulls its bandit, as a function that takes no arguments."""
        method = getattr(made, self.roles.choose)
        meanings = self.playing_meanings
        rounds = [name for name in meanings if meanings[name] is Meaning.ROUND]
        values = {name: sizes.get(meaning) for name, meaning in meanings.items()}
        values |= self._values(self._playing, self._given(sizes), sizes)
        self._refuse_missing(self._playing, values)
        return lambda: call_by_name(method, self._playing, values | dict.fromkeys(rounds, round()))

    @property
    def playing_meanings(self) -> dict[str, Meaning]:
        """The parameters for the horizon and the round, of the method that pulls a bandit."""
        meanings: dict[str, Meaning] = {}
        for each in self._playing:
            if each.name in self._policy.arguments or conventions.RUNS.fullmatch(each.name):
                continue
            is_counted = self.handing.counts_up_to(each.name, self.roles.choose)
            is_vague = each.name in ("n", "N") or not (is_tuning(each) or sizes_among([each]))
            if may_count_rounds(each) or (is_counted and is_vague):
                if Meaning.HORIZON not in meanings.values():
                    meanings[each.name] = Meaning.HORIZON
            elif names_the_round(each):
                meanings[each.name] = Meaning.ROUND
        return meanings

    def _length_of_its_loop(self) -> dict[str, Meaning]:
        """A parameter such as `steps=1000`, if no other tells a class's own loop the horizon."""
        told = *self.playing_meanings.values(), *sizes_among(self._constructor).values()
        is_told = Meaning.HORIZON in told or HORIZON in self._policy.arguments.values()
        if is_told or not self.roles.pulls_itself:
            return {}
        named = [each.name for each in self._constructor if may_count_rounds(each)]
        if len(named) != 1 or named[0] in self._policy.arguments:
            return {}
        return {named[0]: Meaning.HORIZON}

    def _handed(self, parameters: Sequence[Parameter], method: str) -> dict[str, Meaning]:
        """The parameter that gets a stand-in. One with a default gets it only to be pulled."""
        wanting = [each for each in parameters if is_required(each) or self.roles.pulls_itself]
        return self.handing.among(wanting, method)

    @property
    def setup_hint(self) -> str:
        """Words on a method that may have been meant to be called first; empty if none is."""
        name = self.roles.passed_over
        if not name:
            return ""
        return f"If {name}() must be called first, {how_to_name('setup', name)}"

    def _given(self, sizes: Sizes) -> dict[str, Any]:
        """The user's arguments, with the sizes in place of "K" and "T"."""
        given = dict(self._policy.arguments)
        for name, value in given.items():
            if value == ARMS:
                given[name] = sizes[Meaning.ARMS]
            elif value == HORIZON:
                given[name] = sizes[Meaning.HORIZON]
        return given

    def _values(
        self, parameters: Sequence[Parameter], given: Mapping[str, Any], sizes: Sizes
    ) -> dict[str, Any]:
        """Values for the parameters that are named for a size, or for which one is `given`."""
        meanings = sizes_among(parameters) | linear_among(parameters, sizes)
        if parameters is self._playing:  # In `run(n)`, n counts the rounds.
            meanings = {name: meanings[name] for name in meanings.keys() - self.playing_meanings}
        values = {name: sizes[meaning] for name, meaning in meanings.items()}
        for each in parameters:
            if each.name in self.handed:
                values[each.name] = sizes.get(self.handed[each.name])
            if each.name in given:
                values[each.name] = _as_declared(given[each.name], each)
        return values

    @property
    def _has_a_name_for_the_arms(self) -> bool:
        named = [*sizes_among(self._constructor).values(), *sizes_among(self._setup).values()]
        return Meaning.ARMS in named or ARMS in self._policy.arguments.values()

    def first_for_the_arms(self, sizes: Sizes) -> str:
        """The name of the first parameter, if it is to get the number of arms; else empty."""
        is_handed = any(each.name in self.handed for each in self._constructor)
        if self._has_a_name_for_the_arms or is_handed or not self._constructor:
            return ""
        first = self._constructor[0]
        is_filled = first.name in self._values(self._constructor, self._policy.arguments, sizes)
        if linear_among([first], offered=[Meaning.FEATURES]):
            return ""  # A number could never serve for them.
        if is_filled or is_tuning(first) or not is_required(first):
            return ""
        return first.name

    def _refuse_unknown_arguments(self) -> None:
        unknown = [name for name in self._policy.arguments if not self.takes(name)]
        if unknown:
            known = self.parameter_names
            remedy = suggestion(unknown[0], known) if known else "leave it out"
            raise BanditError(f"{self._title} takes no argument {unknown[0]!r}; {remedy}")

    def _refuse_missing(self, parameters: Sequence[Parameter], values: Mapping[str, Any]) -> None:
        required = [each.name for each in parameters if is_required(each)]
        missing = [name for name in required if name not in values]
        if not missing:
            return
        name = missing[0]
        if name == "features":
            raise BanditError(f"{self._title} needs features, but these arms have none")
        raise BanditError(
            f"{self._title} needs a value for {' and '.join(missing)}. Give it under Arguments in "
            f"the window, with --argument {name}=VALUE, or as arguments = {{ {name} = VALUE }}. "
            f'"{ARMS}" stands for the number of arms, and "{HORIZON}" for the horizon. '
            "A parameter that takes an object needs a default in the class"
        )


def _as_declared(value: Any, parameter: Parameter) -> Any:
    """A whole number as a float, where one is expected: `np.full(k, 5)` would hold no fractions."""
    expects_float = isinstance(parameter.default, float) or parameter.annotation in (float, "float")
    return float(value) if expects_float and type(value) is int else value
