"""Making a run's object: the constructor and any set-up method are filled by name."""

import re
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from inspect import Parameter
from typing import Any

from bandit_explorer.base.errors import BanditError, quoted, suggestion
from bandit_explorer.model.class_code.arguments import ARMS, HORIZON
from bandit_explorer.model.class_code.outline import CHOOSING, LEARNING
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.simulation.hosted.parameter_names import (
    Meaning,
    is_required,
    is_tuning,
    linear_among,
    sizes_among,
)
from bandit_explorer.simulation.hosted.signatures import (
    call_by_name,
    constructor_parameters,
    method_parameters,
    uncalled_methods,
)

# It holds the number of arms and the horizon; and the arms' features and the dimension, if any.
Sizes = Mapping[Meaning, Any]

_SETTING_UP = re.compile(r"(?i)init|initiali[sz]e|set_?up|start_?game")
_PERHAPS_SETTING_UP = re.compile(r"(?i)(init|set_?up|start|reset|restart|clear|begin)\w*")
_LIKELY_NAMES = {"choose": CHOOSING, "update": LEARNING, "setup": _PERHAPS_SETTING_UP}
_USUAL_FORMS = {
    "choose": "choose(self) to give an arm, apart from update(self, arm, reward)",
    "update": "update(self, arm, reward)",
    "setup": "it",
}


class Maker:
    """Makes an object of a user's class, ready for round 1, or says what the class lacks."""

    def __init__(self, cls: type, policy: PythonPolicy) -> None:
        self._cls = cls
        self._policy = policy
        self._title = policy.own_title
        self._constructor, self._takes_any_name = constructor_parameters(cls)
        self._setup: list[Parameter] = []
        self.call = ""  # Once the constructor is called, this shows how, for a message.
        if policy.setup:
            self._require_method(cls, "setup")
            self._setup = method_parameters(cls, policy.setup)

    def takes(self, name: str) -> bool:
        """Whether the class accepts an argument of this name."""
        return self._takes_any_name or name in self.parameter_names

    @property
    def parameter_names(self) -> list[str]:
        """The names of the parameters of the constructor and of any set-up method."""
        return list(dict.fromkeys(each.name for each in (*self._constructor, *self._setup)))

    def make(self, sizes: Sizes) -> Any:
        """A new object, on which any set-up method has been called."""
        policy = self._policy
        self._refuse_unknown_arguments()
        given = self._given(sizes)
        for_constructor = self._values(self._constructor, given, sizes)
        for_setup = self._values(self._setup, given, sizes)
        self._refuse_uncalled_setup(sizes)
        if first := self._first_for_the_arms(sizes):
            for_constructor[first] = sizes[Meaning.ARMS]
        self._refuse_missing(self._constructor, for_constructor)
        self._refuse_missing(self._setup, for_setup)
        # Any argument that no parameter is named for goes to the constructor's `**kwargs`.
        named = self.parameter_names
        for_constructor |= {name: value for name, value in given.items() if name not in named}
        listed = ", ".join(f"{name}={quoted(value)}" for name, value in for_constructor.items())
        self.call = f"{self._title}({listed})"
        made = call_by_name(self._cls, self._constructor, for_constructor)
        if policy.setup:
            call_by_name(getattr(made, policy.setup), self._setup, for_setup)
        self._require_method(made, "choose")
        self._require_method(made, "update")
        return made

    @property
    def setup_hint(self) -> str:
        """Words on a method that may have been meant to be called first; empty if none is."""
        names = list(filter(_PERHAPS_SETTING_UP.fullmatch, self._uncalled_methods()))
        if not names:
            return ""
        return f"If {names[0]}() must be called first, {_how_to_name('setup', names[0])}"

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
        values = {name: sizes[meaning] for name, meaning in meanings.items()}
        for each in parameters:
            if each.name in given:
                values[each.name] = _as_declared(given[each.name], each)
        return values

    @property
    def _has_a_name_for_the_arms(self) -> bool:
        named = [*sizes_among(self._constructor).values(), *sizes_among(self._setup).values()]
        return Meaning.ARMS in named or ARMS in self._policy.arguments.values()

    def _first_for_the_arms(self, sizes: Sizes) -> str:
        """The name of the first parameter, if it is to get the number of arms; else empty."""
        if self._has_a_name_for_the_arms or not self._constructor:
            return ""
        first = self._constructor[0]
        is_filled = first.name in self._values(self._constructor, self._policy.arguments, sizes)
        if linear_among(
            [first], offered=[Meaning.FEATURES]
        ):  # A number could never serve for them.
            return ""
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
            f'"{ARMS}" stands for the number of arms, and "{HORIZON}" for the horizon'
        )

    def _refuse_uncalled_setup(self, sizes: Sizes) -> None:
        """Refuse a class that would play without having been set up."""
        knows_the_arms = self._has_a_name_for_the_arms or self._first_for_the_arms(sizes)
        for name in self._uncalled_methods():
            wants_the_arms = False
            if not (knows_the_arms or CHOOSING.fullmatch(name)):
                named = sizes_among(method_parameters(self._cls, name))
                wants_the_arms = Meaning.ARMS in named.values()
            if wants_the_arms or _SETTING_UP.fullmatch(name):
                remedy = _how_to_name("setup", name)
                raise BanditError(
                    f"{self._title} has a method {name}() that nothing calls; {remedy}"
                )

    def _uncalled_methods(self) -> list[str]:
        """The methods that a run never reaches. None is suspected once a set-up method is named."""
        policy = self._policy
        if policy.setup:
            return []
        entry_points = ["__init__", "__post_init__", "indices", policy.choose, policy.update]
        return uncalled_methods(self._cls, entry_points)

    def _require_method(self, owner: object, role: str) -> None:
        """Refuse a class or an object that lacks its method for "choose", "update" or "setup"."""
        name = getattr(self._policy, role)
        if callable(getattr(owner, name, None)):
            return
        public = [each for each in dir(self._cls) if not each.startswith("_")]
        methods = [each for each in public if callable(getattr(self._cls, each))]
        problem = f"{self._title} has no method {name!r}"
        near = get_close_matches(name, methods, n=1)
        if not near:
            near = list(filter(_LIKELY_NAMES[role].fullmatch, methods))
        if near:
            remedy = f"did you mean {near[0]!r}? Rename it, or {_how_to_name(role, near[0])}"
        else:
            remedy = f"write {_USUAL_FORMS[role]}, or {_how_to_name(role, 'METHOD')}"
        raise BanditError(f"{problem}; {remedy}")


def _how_to_name(role: str, method: str) -> str:
    return (
        f'name it with --{role} {method}, as {role} = "{method}", '
        "or under the pencil on its card in the window"
    )


def _as_declared(value: Any, parameter: Parameter) -> Any:
    """A whole number as a float, where one is expected: `np.full(k, 5)` would hold no fractions."""
    expects_float = isinstance(parameter.default, float) or parameter.annotation in (float, "float")
    return float(value) if expects_float and type(value) is int else value
