"""The calls that a function makes, as far as its compiled code shows them."""

from functools import lru_cache
from types import CodeType
from typing import NamedTuple

from bandit_explorer.simulation.hosted.reading.steps import KEPT_FUNCTIONS, CodeStep, steps_of

_LOADING_A_NAME = ("LOAD_FAST", "LOAD_ATTR")
_CALLING = ("CALL", "CALL_KW", "PRECALL")  # In Python 3.11, a PRECALL comes before each CALL.


class CallSite(NamedTuple):
    """One call of a variable or an attribute, such as `self.env.pull(self.arm, t + 1)`."""

    name: str  # Here it is "pull".
    owner: str  # Here it is "env". It is empty for a local variable.
    arguments: tuple[str, ...]  # Each goes by the last name in it, if any: here "arm" and "t".


@lru_cache(maxsize=KEPT_FUNCTIONS)
def call_sites(code: CodeType) -> tuple[CallSite, ...]:
    """The calls in a function's own code, less those of globals."""
    steps = steps_of(code)
    sites = []
    for position, step in enumerate(steps):
        if step.operation not in _CALLING or steps[position - 1].operation == "PRECALL":
            continue
        before = list(steps[:position])
        if step.operation == "CALL_KW":
            before.pop()  # It loads the keywords.
        names = [_take_an_argument(before) for _ in range(step.value)]
        before = [each for each in before if each.operation != "PUSH_NULL"]
        if before and before[-1].operation in _LOADING_A_NAME:
            callee = before[-1]
            owner = str(before[-2].value) if callee.operation == "LOAD_ATTR" else ""
            sites.append(CallSite(callee.value, owner, tuple(reversed(names))))
    return tuple(sites)


def _take_an_argument(steps: list[CodeStep]) -> str:
    """Remove the last steps, which leave one value on the stack, and give the last name in them."""
    name = ""
    growth = 0
    while steps and growth < 1:
        step = steps.pop()
        growth += step.growth
        if not name and step.operation in _LOADING_A_NAME:
            name = step.value
    return name
