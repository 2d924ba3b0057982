"""Going through choices with one key."""

from collections.abc import Sequence
from typing import TypeVar

_Choice = TypeVar("_Choice")


def next_in_cycle(choices: Sequence[_Choice], current: _Choice) -> _Choice:
    """The choice after `current`. It is the first if `current` is the last, or is not a choice."""
    if current not in choices:
        return choices[0]
    return choices[(choices.index(current) + 1) % len(choices)]
