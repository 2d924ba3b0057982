"""What a class does with a variable, as far as its compiled code shows it.

A variable goes by its last name here, so `self.env` and a parameter `env` are both "env".
"""

import dis
from collections.abc import Collection, Iterable
from functools import lru_cache
from types import CodeType
from typing import Any, NamedTuple

_KEPT_FUNCTIONS = 1024
_LOADING_AN_ATTRIBUTE = ("LOAD_ATTR", "LOAD_METHOD")
_LOADING_A_VARIABLE = ("LOAD_FAST", "LOAD_DEREF")
_AS_FUNCTIONS = {"GET_ITER": "iter", "BINARY_OP": "operator"}
_NAMELESS = "?"
_TAKING_A_LIST = ("len", "enumerate", "iter")
_TAKING_A_NUMBER = ("range", "operator", "isinstance")


class Use(NamedTuple):
    """One place at which a variable is read."""

    name: str  # It is empty for what has no name, such as `arms[i]`.
    owner: str = ""  # It is an attribute of this variable; or else a local one.
    attribute: str = ""  # This attribute of it is read.
    # It is this function's first argument. A loop counts as "iter", and a sum as "operator".
    given_to: str = ""
    kept_as: str = ""  # It is stored as this attribute.


def uses_in(codes: Iterable[CodeType]) -> list[Use]:
    return [use for code in codes for use in _uses(code)]


def names_for(parameter: str, uses: Iterable[Use]) -> set[str]:
    """The name of a parameter, and those of the attributes that keep its value."""
    return {parameter, *(use.kept_as for use in uses if use.name == parameter and use.kept_as)}


def is_a_list(names: Collection[str], uses: Iterable[Use]) -> bool:
    """Whether a variable so named is measured or looped over, and never used as a number."""
    functions = {use.given_to for use in uses if use.name in names}
    return not functions.isdisjoint(_TAKING_A_LIST) and functions.isdisjoint(_TAKING_A_NUMBER)


def unpacked_lengths(codes: Iterable[CodeType]) -> set[int]:
    """The numbers of names on the left of assignments such as `a, b = pair`."""
    steps = (step for code in codes for step in _steps(code))
    return {value for operation, value in steps if operation == "UNPACK_SEQUENCE"}


@lru_cache(maxsize=_KEPT_FUNCTIONS)
def _uses(code: CodeType) -> tuple[Use, ...]:
    steps = _steps(code)
    uses = []
    function = ""  # This global was loaded just before the present chain, such as `self.env.arms`.
    name = ""
    for position, (operation, value) in enumerate(steps[:-2]):
        is_an_attribute = operation in _LOADING_AN_ATTRIBUTE
        owner = (name or _NAMELESS) if is_an_attribute else ""
        name = value if is_an_attribute or operation in _LOADING_A_VARIABLE else ""
        following, attribute = steps[position + 1]
        store, kept_as = steps[position + 2]
        if following in _LOADING_AN_ATTRIBUTE:
            if operation != "LOAD_GLOBAL":  # That would be a module, as in `random.sample`.
                uses.append(Use(name, owner, attribute=attribute))
            if name:
                continue
        elif name and store == "STORE_ATTR" and following not in _AS_FUNCTIONS:
            uses.append(Use(name, owner, kept_as=kept_as))
        elif name:
            uses.append(Use(name, owner, given_to=_AS_FUNCTIONS.get(following, function)))
        function = value if operation == "LOAD_GLOBAL" else ""
    return tuple(uses)


@lru_cache(maxsize=_KEPT_FUNCTIONS)
def _steps(code: CodeType) -> tuple[tuple[str, Any], ...]:
    """Each instruction's operation and value, in the same words for every version of Python."""
    steps: list[tuple[str, Any]] = []
    for each in dis.get_instructions(code):
        if each.opname.startswith("LOAD_FAST"):  # From Python 3.13, one instruction may load two.
            names = each.argval if isinstance(each.argval, tuple) else [each.argval]
            steps += [("LOAD_FAST", name) for name in names]
        elif each.opname != "EXTENDED_ARG":
            steps.append((each.opname, each.argval))
    return tuple(steps)
