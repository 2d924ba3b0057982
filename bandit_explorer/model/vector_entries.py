"""The single numbers of a scenario's lists, by their paths: `theta.1`, `arms.2.weights.1`, ..."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

from bandit_explorer.base.errors import inside
from bandit_explorer.base.parameters import Number
from bandit_explorer.model.bandit.arm_base import VECTOR_KEYS
from bandit_explorer.model.bandit.contexts.context import Context
from bandit_explorer.model.scenario import Scenario

_LARGEST_TABLE = 10_000  # Each point of a sweep has its own copy of the table that it varies.
_POSITION = r"([1-9]\d{0,8})"
_OF_THETA = re.compile(rf"theta\.{_POSITION}")
_OF_AN_ARM = re.compile(rf"arms\.{_POSITION}\.({'|'.join(VECTOR_KEYS)})\.{_POSITION}")
_OF_THE_DRAW = re.compile(rf"context\.draw\.{_POSITION}")
_OF_THE_ROWS = re.compile(rf"context\.rows\.{_POSITION}\.{_POSITION}")


class VectorEntry(NamedTuple):
    """One number of θ, of an arm's features, weights or means, or of the context."""

    title: str
    number: Number
    value: float
    with_value: Callable[[float], Scenario]


def entry_paths(scenario: Scenario) -> Iterator[str]:
    """The path of each entry, of which there may be very many. `entry_at` refuses a few of them."""
    for number in _numbers(scenario.theta):
        yield f"theta.{number}"
    for (arm_number, arm), key in product(enumerate(scenario.arms, 1), VECTOR_KEYS):
        for number in _numbers(getattr(arm, key)):
            yield f"arms.{arm_number}.{key}.{number}"
    if context := scenario.context:
        for number in _numbers(context.draw):
            yield f"context.draw.{number}"
        for row in _numbers(context.table or ()):
            for column in range(1, context.dimension + 1):
                yield f"context.rows.{row}.{column}"


def _numbers(entries: Sequence[object]) -> range:
    return range(1, len(entries) + 1)


def entry_at(scenario: Scenario, path: str) -> VectorEntry | None:
    """The entry that a path names; None if it names no number that can be varied."""
    context = scenario.context
    if match := _OF_THETA.fullmatch(path):
        return _of_theta(scenario, int(match[1]) - 1)
    if match := _OF_AN_ARM.fullmatch(path):
        return _of_an_arm(scenario, int(match[1]) - 1, match[2], int(match[3]) - 1)
    if context and (match := _OF_THE_DRAW.fullmatch(path)):
        return _of_the_draw(scenario, context, int(match[1]) - 1)
    if context and (match := _OF_THE_ROWS.fullmatch(path)):
        return _of_the_rows(scenario, context, int(match[1]) - 1, int(match[2]) - 1)
    return None


def _of_theta(scenario: Scenario, position: int) -> VectorEntry | None:
    if position >= len(scenario.theta):
        return None

    def with_value(value: float) -> Scenario:
        return replace(scenario, theta=_with_entry(scenario.theta, position, value))

    return _entry(f"coordinate {position + 1} of θ", scenario.theta[position], with_value)


def _of_an_arm(
    scenario: Scenario, arm_position: int, key: str, position: int
) -> VectorEntry | None:
    if arm_position >= len(scenario.arms):
        return None
    arm = scenario.arms[arm_position]
    vector = getattr(arm, key)
    if not position < len(vector) <= _LARGEST_TABLE:
        return None

    def with_value(value: float) -> Scenario:
        with inside(f"arms.{arm_position + 1}"):
            changed = arm.with_setting(key, _with_entry(vector, position, value))
        return scenario.with_arm(arm_position, changed)

    owner = scenario.arm_labels[arm_position]
    context = scenario.context
    if context is None:
        return _entry(f"feature {position + 1} of {owner}", vector[position], with_value)
    if key == "weights":
        title = f"weight of {owner} on {context.name_of(position)}"
        return _entry(title, vector[position], with_value)
    title = f"mean of {owner} for {context.label_of(position)}"
    return VectorEntry(
        title, Number(title, "", *arm.mean_range, step=0.05), vector[position], with_value
    )


def _of_the_draw(scenario: Scenario, context: Context, position: int) -> VectorEntry | None:
    if position >= len(context.draw):
        return None
    present = context.draw[position]
    if isinstance(present, str):
        return None

    def with_value(value: float) -> Scenario:
        return _with_context(scenario, context, draw=_with_entry(context.draw, position, value))

    return _entry(f"{context.name_of(position)} of the context", present, with_value)


def _of_the_rows(scenario: Scenario, context: Context, row: int, column: int) -> VectorEntry | None:
    table = context.table
    if table is None or table.array.size > _LARGEST_TABLE:
        return None
    if row >= context.row_count or column >= context.dimension:
        return None

    def with_value(value: float) -> Scenario:
        return _with_context(scenario, context, rows=table.with_entry((row, column), value))

    title = f"{context.name_of(column)} of {context.label_of(row)}"
    return _entry(title, table[row][column], with_value)


def _entry(title: str, value: float, with_value: Callable[[float], Scenario]) -> VectorEntry:
    return VectorEntry(title, Number(title, "", step=0.1), value, with_value)


def _with_entry(entries: Sequence[Any], position: int, value: float) -> list[Any]:
    changed = list(entries)
    changed[position] = value
    return changed


def _with_context(scenario: Scenario, context: Context, **changes: Any) -> Scenario:
    with inside("context"):
        changed = replace(context, **changes)
    return replace(scenario, context=changed)
