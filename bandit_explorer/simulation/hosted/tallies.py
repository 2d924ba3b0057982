"""Finding the tallies that a class relies on but does not keep.

Some classes leave a line such as `agent.counts[arm] += 1` to the script that calls them. A run has
no such line, so the class would play on without an error, but not as its author meant.
"""

import inspect
from collections.abc import Mapping
from numbers import Real

import numpy as np

from bandit_explorer.model.class_code import conventions
from bandit_explorer.simulation.hosted.reading.bytecode import ClassCode
from bandit_explorer.simulation.hosted.reading.roles import Roles
from bandit_explorer.simulation.hosted.reading.variables import uses_in


def unkept_tallies(played: object, code: ClassCode, roles: Roles, arm_count: int) -> list[str]:
    """The attributes that each round reads and no round changes, and that look like tallies.

    The code alone cannot show that, since a list may be changed under another name. Nor can the
    values alone, since a sum of rewards may stay at 0. So both must agree.

    Args:
        played: An object of the class, after its last round.
        code: The class's code.
        roles: The methods that were called.
        arm_count: The number of arms.
    """
    if roles.pulls_itself:  # It plays whole rounds, and so leaves no part of one to its caller.
        return []
    uses = uses_in(code.codes(code.reached_from(roles.choose, roles.update)))
    read = {use.name for use in uses if use.owner == "self" and use.given_to != "len"}
    # A method that the app does not call has a remark of its own.
    changed = code.attributes_changed_by(roles.choose, roles.update, *roles.neglected)
    parameters = {use.kept_as for use in uses_in(code.codes(code.all_methods))}
    unkept = []
    for name in sorted(read - changed):
        value = inspect.getattr_static(played, name, None)  # This runs none of the class's code.
        is_a_setting = isinstance(value, Real) and name in parameters
        if not is_a_setting and _is_a_tally_at_its_start(name, value, arm_count):
            unkept.append(name)
    return unkept


def _is_a_tally_at_its_start(name: str, value: object, arm_count: int) -> bool:
    """Whether it has a 0 for each arm; or is named for a count, and is all 0 or all 1."""
    numbers = _numbers_in(value, arm_count)
    if numbers is None or conventions.STARTING_VALUE.fullmatch(name):
        return False
    if conventions.TALLY.fullmatch(conventions.squeezed(name)):
        return set(numbers) <= {0} or set(numbers) == {1}
    return numbers == [0] * arm_count


def _numbers_in(value: object, arm_count: int) -> list[Real] | None:
    """The numbers of a value that is one integer, or has at most one for each arm; else None."""
    entries: list[object]
    if type(value) is int:
        entries = [value]
    elif isinstance(value, Mapping) and len(value) <= arm_count:  # A Counter starts empty.
        entries = list(value.values())
    elif isinstance(value, list) and len(value) == arm_count:
        entries = value
    elif isinstance(value, np.ndarray) and value.size == arm_count:
        entries = value.ravel().tolist()
    else:
        return None
    numbers = [entry for entry in entries if isinstance(entry, Real)]
    return numbers if len(numbers) == len(entries) else None
