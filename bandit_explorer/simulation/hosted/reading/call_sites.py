"""The calls that a function makes, as far as its compiled code shows them."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile
from types import CodeType
from typing import NamedTuple

from bandit_explorer.simulation.hosted.reading.steps import KEPT_FUNCTIONS, Step, steps_of

_LOADING_A_NAME = ("LOAD_FAST", "LOAD_ATTR")
_CALLING = ("CALL", "PRECALL", "KW_NAMES")


class CallSite(NamedTuple):
    """One call of a variable or an attribute, such as `self.env.pull(self.arm, t + 1)`."""

    name: str  # Here it is "pull".
    owner: str  # Here it is "env". It is empty for a local variable.
    arguments: tuple[str, ...]  # Each goes by the last name in it, if any: here "arm" and "t".


@lru_cache(maxsize=KEPT_FUNCTIONS)
def call_sites(code: CodeType) -> tuple[CallSite, ...]:
    """The calls in a function's own code, less those of globals."""
    steps = [step for step in steps_of(code) if step.operation != "PUSH_NULL"]
    steps = [step for step in steps if step.start and None not in step.start]
    sites = []
    for position, callee in enumerate(steps):
        if callee.operation not in _LOADING_A_NAME:
            continue
        # A call starts where its callee does, and its arguments start later.
        within = _starting_after(callee, steps[position + 1 :])
        if _leads_with_a_call_of(callee, steps[position + 1 + len(within) :]):
            names = reversed(list(_names_from_the_last(within)))
            owner = str(steps[position - 1].value) if callee.operation == "LOAD_ATTR" else ""
            sites.append(CallSite(callee.value, owner, tuple(names)))
    return tuple(sites)


def _starting_after(first: Step, steps: Sequence[Step]) -> list[Step]:
    """The leading steps whose expressions start later in the text than that of `first`."""
    return list(takewhile(lambda step: step.start > first.start, steps))


def _leads_with_a_call_of(callee: Step, steps: Sequence[Step]) -> bool:
    for step in steps:
        if step.operation != "LOAD_CONST":  # The names of any keywords come as a constant.
            return step.start == callee.start and step.operation.startswith(_CALLING)
    return False


def _names_from_the_last(steps: Sequence[Step]) -> Iterator[str]:
    """The names of the arguments that these steps work out, from the last to the first."""
    left = list(steps)
    while left:
        start = left[-1].start  # An argument's last step starts where the whole argument does.
        name = ""
        while left and left[-1].start >= start:
            step = left.pop()
            if not name and step.operation in _LOADING_A_NAME:
                name = step.value
        yield name
