"""Adding and removing a context's coordinates and rows, and adding an arm that follows it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from bandit_explorer.base.arrays import Ints
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.number_table import NumberTable
from bandit_explorer.model.bandit.arm_base import Arm
from bandit_explorer.model.bandit.contexts.context import Context
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.contexts.forms import USUAL_DRAW, by_row, with_context_and_arms
from bandit_explorer.presentation.contexts.weights import (
    USUAL_DECIMALS,
    flat_weights,
    nearest_allowed,
)

T = TypeVar("T")


def _without(entries: Sequence[T], position: int) -> list[T]:
    return [entry for at, entry in enumerate(entries) if at != position]


def with_text(texts: Sequence[str], count: int, position: int, text: str) -> list[str]:
    """The names or labels of `count` things, with one changed. If all are blank, there are none."""
    changed = list(texts) if texts else [""] * count
    changed[position] = text
    return changed if any(changed) else []


def with_another_coordinate(scenario: Scenario) -> Scenario:
    """The scenario with one more coordinate, on which no mean depends as yet."""
    old = scenario.required_context
    names = [*old.names, ""] if old.names else []
    if old.table:
        rows = np.column_stack([old.table.array, np.zeros(old.row_count)])
        context = replace(old, rows=NumberTable(rows), names=names)
    else:
        context = replace(old, draw=[*old.draw, USUAL_DRAW], names=names)
    arms = [
        replace(arm, weights=[*arm.weights, 0]) if arm.weights else arm for arm in scenario.arms
    ]
    return with_context_and_arms(scenario, context, arms)


def without_coordinate(scenario: Scenario, coordinate: int) -> Scenario:
    """The scenario without a coordinate, whose average share of each mean goes to the constant."""
    old = scenario.required_context
    names = _without(old.names, coordinate)
    if old.table:
        rows = NumberTable(np.delete(old.table.array, coordinate, axis=1))
        context = replace(old, rows=rows, names=names)
    else:
        context = replace(old, draw=_without(old.draw, coordinate), names=names)
    arms = []
    for arm in scenario.arms:
        if arm.weights:
            share = flat_weights(context, arm.weights[coordinate] * old.average[coordinate])
            kept = np.delete(arm.weights, coordinate)
            weights = np.where(share == 0, kept, (kept + share).round(USUAL_DECIMALS))
            arm = nearest_allowed(context, arm, weights)
        arms.append(arm)
    return with_context_and_arms(scenario, context, arms)


def with_another_row(scenario: Scenario, like: int) -> Scenario:
    """The scenario with one more row, which has the features and the means of the row `like`."""
    context = scenario.required_context
    labels = [*context.labels, ""] if context.labels else []
    return _with_rows(scenario, np.append(np.arange(context.row_count), like), labels)


def without_row(scenario: Scenario, row: int) -> Scenario:
    context = scenario.required_context
    rows = np.delete(np.arange(context.row_count), row)
    return _with_rows(scenario, rows, _without(context.labels, row))


def _with_rows(scenario: Scenario, rows: Ints, labels: Sequence[str]) -> Scenario:
    """The scenario whose rows are these of its present ones."""
    old = scenario.required_context
    new_rows = NumberTable(old.table.array[rows]) if old.table else len(rows)
    arms = []
    for arm in scenario.arms:
        if arm.weights and not old.table:  # Bare rows have a weight each, which is their mean.
            arm = by_row(old, arm)
        if isinstance(arm.means, NumberTable):
            arm = replace(arm, means=NumberTable(arm.means.array[rows]))
        arms.append(arm)
    return with_context_and_arms(scenario, replace(old, rows=new_rows, labels=labels), arms)


def half_flattened(context: Context, arm: Arm) -> Arm:
    """A copy of an arm with half of its differences between contexts, to be added beside it."""
    if isinstance(arm.means, NumberTable):
        means = ((arm.means.array + arm.mean) / 2).round(USUAL_DECIMALS)
        return replace(arm, means=NumberTable(np.clip(means, *arm.mean_range)))
    weights = (np.array(arm.weights) + flat_weights(context, arm.mean)) / 2
    return nearest_allowed(context, arm, weights.round(USUAL_DECIMALS))


def with_other_context(scenario: Scenario, context: Context) -> Scenario:
    """The scenario with an edited context, or a `BanditError` that names an unsuited arm."""
    try:
        return replace(scenario, context=context)
    except BanditError as error:
        match error.field.split("."):
            case ["arms", number, key]:
                label = scenario.arm_labels[int(number) - 1]
                raise BanditError(f"The {key} of {label} would {error.problem}") from None
        raise
