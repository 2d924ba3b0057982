"""What a class does with a variable, as far as its compiled code shows it.

A variable goes by its last name here, so `self.env` and a parameter `env` are both "env".
"""

from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from types import CodeType
from typing import NamedTuple

from bandit_explorer.simulation.hosted.reading.steps import KEPT_FUNCTIONS, CodeStep, steps_of

_AS_FUNCTIONS = {"GET_ITER": "iter", "BINARY_OP": "operator"}
_NAMELESS = "?"
_TAKING_A_LIST = ("len", "enumerate", "iter", "list", "sorted", "zip")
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
    """Whether a variable so named is measured, looped over or searched, and is never a number."""
    own = [use for use in uses if use.name in names]
    functions = {use.given_to for use in own}
    is_searched = any(use.attribute == "index" for use in own)
    is_listed = is_searched or not functions.isdisjoint(_TAKING_A_LIST)
    return is_listed and functions.isdisjoint(_TAKING_A_NUMBER)


def unpacked_calls(code: CodeType) -> Iterator[tuple[str, list[str]]]:
    """For each line such as `a, b = thing.method()`, the method and the names on the left.

    The class's own methods, which are called on `self`, are left out.
    """
    steps = steps_of(code)
    for position, step in enumerate(steps):
        if step.operation != "UNPACK_SEQUENCE":
            continue
        call = steps[position - 1]
        chain = [
            each.value
            for each in steps[:position]
            if each.start == call.start and each.operation in ("LOAD_FAST", "LOAD_ATTR")
        ]
        is_own = chain[:-1] == ["self"]
        if call.operation.startswith("CALL") and chain and not is_own:
            yield chain[-1], list(_targets(steps[position:]))[: step.value]


def _targets(steps: Iterable[CodeStep]) -> Iterator[str]:
    """The names that these steps assign to."""
    for step in steps:
        if step.operation.startswith("STORE"):
            yield step.value or _NAMELESS
        elif step.operation == "POP_TOP":  # From Python 3.13, a repeated `_` is not stored.
            yield "_"


@lru_cache(maxsize=KEPT_FUNCTIONS)
def _uses(code: CodeType) -> tuple[Use, ...]:
    steps = [(step.operation, step.value) for step in steps_of(code)]
    uses = []
    function = ""  # This global was loaded just before the present chain, such as `self.env.arms`.
    name = ""
    for position, (operation, value) in enumerate(steps[:-2]):
        is_an_attribute = operation == "LOAD_ATTR"
        owner = (name or _NAMELESS) if is_an_attribute else ""
        name = value if is_an_attribute or operation == "LOAD_FAST" else ""
        following, attribute = steps[position + 1]
        store, kept_as = steps[position + 2]
        if following == "LOAD_ATTR":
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
