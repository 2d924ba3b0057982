"""Making a run's object: the constructor and any set-up method are filled by name."""

import dis
import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from difflib import get_close_matches
from inspect import Parameter
from types import FunctionType
from typing import Any

from bandit_explorer.base.errors import BanditError, quoted, suggestion
from bandit_explorer.model.class_code.arguments import ARMS, HORIZON
from bandit_explorer.model.class_code.outline import CHOOSING, LEARNING
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.simulation.hosted.parameter_names import (
    Meaning,
    is_required,
    is_tuning,
    sizes_among,
)

Sizes = Mapping[Meaning, int]

_SETTING_UP = re.compile(r"(?i)init|initiali[sz]e|set_?up|start_?game")
_PERHAPS_SETTING_UP = re.compile(r"(?i)(init|set_?up|start|reset|restart|clear|begin)\w*")
_LIKELY_NAMES = {"choose": CHOOSING, "update": LEARNING, "setup": _PERHAPS_SETTING_UP}
_USUAL_FORMS = {
    "choose": "choose(self) to give an arm, apart from update(self, arm, reward)",
    "update": "update(self, arm, reward)",
    "setup": "it",
}
_COLLECTING = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


def named_parameters(function: Callable[..., Any]) -> list[Parameter]:
    """A function's parameters, less `*args` and `**kwargs`."""
    return [each for each in all_parameters(function) if each.kind not in _COLLECTING]


def all_parameters(function: Callable[..., Any]) -> list[Parameter]:
    try:
        return list(inspect.signature(function).parameters.values())
    except ValueError:  # It is written in C, and does not say.
        return []


def call_by_name(
    function: Callable[..., Any], parameters: Sequence[Parameter], values: Mapping[str, Any]
) -> Any:
    by_name = dict(values)
    only_by_position = [each for each in parameters if each.kind is Parameter.POSITIONAL_ONLY]
    by_position = [by_name.pop(each.name, each.default) for each in only_by_position]
    return function(*by_position, **by_name)


class Maker:
    """What a class needs before round 1."""

    def __init__(self, cls: type, policy: PythonPolicy) -> None:
        self._cls = cls
        self._policy = policy
        self._title = policy.own_title
        self._constructor, self._takes_any_name = _constructor_parameters(cls)
        self._setup: list[Parameter] = []
        self.call = ""  # how the constructor was called, in words for a message
        if policy.setup:
            self._require_method(cls, "setup")
            self._setup = _method_parameters(cls, policy.setup)

    def takes(self, name: str) -> bool:
        return self._takes_any_name or name in self.parameter_names

    @property
    def parameter_names(self) -> list[str]:
        return list(dict.fromkeys(each.name for each in (*self._constructor, *self._setup)))

    def make(self, sizes: Sizes) -> Any:
        policy = self._policy
        if unknown := [name for name in policy.arguments if not self.takes(name)]:
            known = self.parameter_names
            remedy = suggestion(unknown[0], known) if known else "leave it out"
            raise BanditError(f"{self._title} takes no argument {unknown[0]!r}; {remedy}")
        given = self._given(sizes)
        for_constructor = self._values(self._constructor, given, sizes)
        for_setup = self._values(self._setup, given, sizes)
        self._refuse_uncalled_setup()
        if first := self._first_for_the_arms():
            for_constructor[first] = sizes[Meaning.ARMS]
        self._refuse_missing(self._constructor, for_constructor)
        self._refuse_missing(self._setup, for_setup)
        for_constructor |= {k: v for k, v in given.items() if k not in self.parameter_names}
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
        values = {name: sizes[meaning] for name, meaning in sizes_among(parameters).items()}
        for each in parameters:
            if each.name in given:
                values[each.name] = _as_declared(given[each.name], each)
        return values

    @property
    def _has_a_name_for_the_arms(self) -> bool:
        named = [*sizes_among(self._constructor).values(), *sizes_among(self._setup).values()]
        return Meaning.ARMS in named or ARMS in self._policy.arguments.values()

    def _first_for_the_arms(self) -> str:
        """The first parameter, if it has no default and nothing else is for the arms."""
        if self._has_a_name_for_the_arms or not self._constructor:
            return ""
        first = self._constructor[0]
        is_filled = first.name in (*self._policy.arguments, *sizes_among(self._constructor))
        return first.name if is_required(first) and not (is_filled or is_tuning(first)) else ""

    def _refuse_missing(self, parameters: Sequence[Parameter], values: Mapping[str, Any]) -> None:
        missing = [e.name for e in parameters if is_required(e) and e.name not in values]
        if not missing:
            return
        name = missing[0]
        raise BanditError(
            f"{self._title} needs a value for {' and '.join(missing)}. Give it under Arguments in "
            f"the window, with --argument {name}=VALUE, or as arguments = {{ {name} = VALUE }}. "
            f'"{ARMS}" stands for the number of arms, and "{HORIZON}" for the horizon'
        )

    def _refuse_uncalled_setup(self) -> None:
        """Refuse a class that would play without having been set up."""
        knows_the_arms = self._has_a_name_for_the_arms or self._first_for_the_arms()
        for name in self._uncalled_methods():
            wants_the_arms = False
            if not (knows_the_arms or CHOOSING.fullmatch(name)):
                sizes = sizes_among(_method_parameters(self._cls, name))
                wants_the_arms = Meaning.ARMS in sizes.values()
            if wants_the_arms or _SETTING_UP.fullmatch(name):
                remedy = _how_to_name("setup", name)
                raise BanditError(
                    f"{self._title} has a method {name}() that nothing calls; {remedy}"
                )

    def _uncalled_methods(self) -> list[str]:
        """The methods that do something, and that neither the run nor the constructor calls."""
        policy = self._policy
        if policy.setup:
            return []
        versions: dict[str, list[FunctionType]] = {}
        for base in self._cls.__mro__:
            for name, value in vars(base).items():
                if isinstance(value, FunctionType):
                    versions.setdefault(name, []).append(inspect.unwrap(value))
        called = set()
        waiting = ["__init__", "__post_init__", "indices", policy.choose, policy.update]
        while waiting:
            if (name := waiting.pop()) not in called:
                called.add(name)
                waiting += [n for each in versions.get(name, ()) for n in each.__code__.co_names]
        return [
            name
            for name, (function, *_) in versions.items()
            if name not in called and not name.startswith("_") and _does_something(function)
        ]

    def _require_method(self, owner: object, role: str) -> None:
        name = getattr(self._policy, role)
        if callable(getattr(owner, name, None)):
            return
        methods = [k for k in dir(self._cls) if k[0] != "_" and callable(getattr(self._cls, k))]
        problem = f"{self._title} has no method {name!r}"
        likely = list(filter(_LIKELY_NAMES[role].fullmatch, methods))
        near = get_close_matches(name, methods, n=1) or likely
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


def _does_something(function: FunctionType) -> bool:
    return bool(set(function.__code__.co_names) - {"NotImplementedError", "NotImplemented"})


def _as_declared(value: Any, parameter: Parameter) -> Any:
    """A whole number as a float, where one is expected: `np.full(k, 5)` would hold no fractions."""
    expects_float = isinstance(parameter.default, float) or parameter.annotation in (float, "float")
    return float(value) if expects_float and type(value) is int else value


def _method_parameters(cls: type, name: str) -> list[Parameter]:
    parameters = named_parameters(getattr(cls, name))
    has_self = isinstance(inspect.getattr_static(cls, name), FunctionType)
    return parameters[1:] if has_self else parameters


def _constructor_parameters(cls: type) -> tuple[list[Parameter], bool]:
    """The constructor's named parameters, and whether it takes any other name.

    One that takes `**kwargs` is taken to hand them to its base class.
    """
    found = {each.name: each for each in named_parameters(cls)}
    if not _takes_keywords(cls):
        return list(found.values()), False
    for base in [base for base in cls.__mro__[:-1] if "__init__" in vars(base)][1:]:
        inherited = _method_parameters(base, "__init__")
        own_sizes = sizes_among(list(found.values())).values()
        sizes = sizes_among(inherited)
        is_bare = not found
        for each in inherited:
            if each.name in sizes and sizes[each.name] in own_sizes:
                continue
            # The subclass may itself supply what its base requires.
            is_supplied = is_required(each) and not is_bare
            found.setdefault(each.name, each.replace(default=None) if is_supplied else each)
        if not _takes_keywords(vars(base)["__init__"]):
            return list(found.values()), False
    return list(found.values()), _reads_its_keywords(cls)


def _takes_keywords(function: Callable[..., Any]) -> bool:
    return any(each.kind is Parameter.VAR_KEYWORD for each in all_parameters(function))


def _reads_its_keywords(cls: type) -> bool:
    """False for a constructor that accepts `**kwargs` only to ignore them."""
    constructor = inspect.unwrap(cls.__init__)  # type: ignore[misc]
    if not isinstance(constructor, FunctionType):
        return True
    names = [each.name for each in all_parameters(constructor) if each.kind is each.VAR_KEYWORD]
    used = (instruction.argrepr for instruction in dis.get_instructions(constructor))
    return any(name in words for words in used for name in names)
