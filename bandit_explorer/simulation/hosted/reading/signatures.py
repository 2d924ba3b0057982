"""What a loaded class declares: the parameters of its constructor and its methods."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from inspect import Parameter
from types import FunctionType
from typing import Any

from bandit_explorer.simulation.hosted.reading.bytecode import ignores
from bandit_explorer.simulation.hosted.reading.parameter_names import is_required, sizes_among
from bandit_explorer.simulation.hosted.reading.steps import steps_of

_COLLECTING = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


def named_parameters(function: Callable[..., Any]) -> list[Parameter]:
    """A function's parameters, less `*args` and `**kwargs`."""
    return [each for each in all_parameters(function) if each.kind not in _COLLECTING]


def all_parameters(function: Callable[..., Any]) -> list[Parameter]:
    """A function's parameters, with any `*args` and `**kwargs`."""
    try:
        return list(inspect.signature(function).parameters.values())
    except ValueError:  # It is written in C, and does not say.
        return []


def call_by_name(
    function: Callable[..., Any], parameters: Sequence[Parameter], values: Mapping[str, Any]
) -> Any:
    """Call a function with `values` by name, even for `parameters` that go only by position."""
    by_name = dict(values)
    only_by_position = [each for each in parameters if each.kind is Parameter.POSITIONAL_ONLY]
    by_position = [by_name.pop(each.name, each.default) for each in only_by_position]
    return function(*by_position, **by_name)


def method_parameters(cls: type, name: str) -> list[Parameter]:
    """The named parameters of one of a class's methods, less `self`."""
    parameters = named_parameters(getattr(cls, name))
    has_self = isinstance(inspect.getattr_static(cls, name), FunctionType)
    return parameters[1:] if has_self else parameters


def constructor_parameters(cls: type) -> tuple[list[Parameter], bool]:
    """The constructor's named parameters, and whether it takes any other name.

    One that takes `**kwargs` is taken to hand them to its base class.
    """
    found = {each.name: each for each in named_parameters(cls)}
    if not _takes_keywords(cls):
        return list(found.values()), False
    with_constructor = [base for base in cls.__mro__[:-1] if "__init__" in vars(base)]
    for base in with_constructor[1:]:  # The first has the constructor that was just read.
        _inherit(found, method_parameters(base, "__init__"))
        if not _takes_keywords(vars(base)["__init__"]):
            return list(found.values()), False
    return list(found.values()), _reads_its_keywords(cls)


def asserted_type(cls: type) -> type | None:
    """The user's class X, if a constructor's one check of a type is `assert isinstance(_, X)`."""
    for base in cls.__mro__:
        constructor = vars(base).get("__init__")
        if not isinstance(constructor, FunctionType):
            continue
        steps = steps_of(constructor.__code__)
        names = [step.value for step in steps if step.operation == "LOAD_GLOBAL"]
        raises = any(step.operation == "RAISE_VARARGS" for step in steps)
        if raises and names[:-1].count("isinstance") == 1:
            checked = constructor.__globals__.get(names[names.index("isinstance") + 1])
            if isinstance(checked, type):
                return checked
    return None


def _inherit(found: dict[str, Parameter], of_base: Sequence[Parameter]) -> None:
    """Add a base class's parameters to those that were `found` in its subclasses."""
    own_sizes = sizes_among(list(found.values())).values()
    sizes_of_base = sizes_among(of_base)
    # A subclass with parameters of its own may itself supply what its base requires.
    may_be_supplied = bool(found)
    for parameter in of_base:
        if sizes_of_base.get(parameter.name) in own_sizes:
            continue  # The subclass takes this size under a name of its own.
        if may_be_supplied and is_required(parameter):
            parameter = parameter.replace(default=None)
        found.setdefault(parameter.name, parameter)


def _takes_keywords(function: Callable[..., Any]) -> bool:
    return any(each.kind is Parameter.VAR_KEYWORD for each in all_parameters(function))


def _reads_its_keywords(cls: type) -> bool:
    """False for a constructor that accepts `**kwargs` only to ignore them."""
    constructor = cls.__init__  # type: ignore[misc]
    keywords = [each for each in all_parameters(constructor) if each.kind is each.VAR_KEYWORD]
    return not any(ignores(constructor, each.name) for each in keywords)
