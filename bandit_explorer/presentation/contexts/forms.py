"""Giving a scenario a context, taking it away, and changing the form that it has."""

from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum

import numpy as np

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_FEATURES
from bandit_explorer.base.typed_numbers import as_typed, to_digits
from bandit_explorer.model.bandit.arm_base import Arm
from bandit_explorer.model.bandit.contexts.context import Context
from bandit_explorer.model.bandit.contexts.means import means_by_row
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.contexts.weights import USUAL_DECIMALS, nearest_allowed

USUAL_DRAW = "uniform(-1, 1)"
_FIRST_CONTEXT = Context(draw=(1, USUAL_DRAW), names=("constant", "z"))
_ROWS_FROM_DRAWN = 3  # A drawn context becomes so many rows: a low, a middle and a high one.
_TAIL = 0.1  # The low and the high row leave out a normal coordinate's tails of this chance.


class ContextForm(StrEnum):
    DRAWN = "drawn"
    ROWS = "rows"  # These rows have no features.
    TABLE = "table"

    @staticmethod
    def of(context: Context) -> "ContextForm":
        if context.draw:
            return ContextForm.DRAWN
        return ContextForm.TABLE if context.table else ContextForm.ROWS


def with_context(scenario: Scenario) -> Scenario:
    """The scenario with a drawn context. Each arm keeps its mean on average, and the lines cross.

    Features, θ and means that change or are drawn cannot go with a context, so they are dropped.
    """
    means = np.array([arm.mean for arm in scenario.arms])
    spread = float(np.ptp(means))
    steepest = to_digits(2 * spread if spread > 0 else scenario.environment.scale, 1)
    # The best arm stays flat, and the others rise to the right and to the left in turn.
    ranks = np.argsort(np.argsort(-means, kind="stable"))
    slopes = np.where(ranks == 0, 0, np.where(ranks % 2, steepest, -steepest))
    arms = []
    for arm, slope in zip(scenario.arms, slopes.tolist(), strict=True):
        arm = replace(arm, features=(), changes=(), mean_from="", drift=0)
        if arm.can_be_linear:
            low, high = arm.mean_range
            room = round(min(arm.mean - low, high - arm.mean), USUAL_DECIMALS)
            weights = np.array([arm.mean, np.clip(slope, -room, room)])
            arm = nearest_allowed(_FIRST_CONTEXT, arm, weights)
        arms.append(arm)
    return with_context_and_arms(replace(scenario, theta=()), _FIRST_CONTEXT, arms)


def without_context(scenario: Scenario) -> Scenario:
    """The scenario with no context. Each arm's mean is its average over the contexts."""
    arms = [
        replace(arm, weights=(), means=()).with_mean(to_digits(arm.mean, 4))
        if arm.follows_context
        else arm
        for arm in scenario.arms
    ]
    return with_context_and_arms(scenario, None, arms)


def with_context_and_arms(
    scenario: Scenario, context: Context | None, arms: Sequence[Arm]
) -> Scenario:
    """The scenario with another context and its arms. Without rows, `per_context` is turned off."""
    policies = scenario.policies
    if context is None or not context.row_count:
        policies = [
            replace(each, per_context=False) if each.per_context else each for each in policies
        ]
    return replace(scenario, context=context, arms=arms, policies=policies)


def in_form(scenario: Scenario, form: ContextForm) -> Scenario:
    """The scenario with its context in another form, and with means as like as that allows."""
    old = scenario.required_context
    if form is ContextForm.of(old):
        return scenario
    if form is ContextForm.DRAWN:
        return _as_drawn(scenario, old)
    if form is ContextForm.TABLE:
        return _as_table(scenario, old)
    return _as_bare_rows(_as_table(scenario, old) if old.draw else scenario)


def by_row(context: Context, arm: Arm) -> Arm:
    """The arm with a mean for each row, in place of any weights; if its kind can have them."""
    if arm.means or not arm.can_be_linear:
        return arm
    means = np.clip(means_by_row(context, arm).array.round(USUAL_DECIMALS), *arm.mean_range)
    return replace(arm, weights=(), means=means.tolist())


def by_weights(scenario: Scenario, context: Context) -> list[Arm]:
    """The arms, with the weights that fit them best in place of any means by row.

    The weights are allowed in `context`, which has the same coordinates as the scenario's.
    """
    fits = scenario.environment.true_weights
    return [
        nearest_allowed(context, arm, fit if arm.weights else fit.round(USUAL_DECIMALS))
        if arm.follows_context
        else arm
        for arm, fit in zip(scenario.arms, fits, strict=True)
    ]


def _as_bare_rows(scenario: Scenario) -> Scenario:
    """A table loses its features, and each arm keeps its mean in each row."""
    old = scenario.required_context
    arms = [by_row(old, arm) for arm in scenario.arms]
    context = replace(old, rows=old.row_count, names=(), standardised=False)
    return with_context_and_arms(scenario, context, arms)


def _as_drawn(scenario: Scenario, old: Context) -> Scenario:
    """Each column of a table becomes uniform over its range. Bare rows start afresh."""
    if not old.table:
        return with_context(without_context(scenario))
    lows, highs = old.coordinate_limits()
    draw = [
        low if low == high else f"uniform({as_typed(low)}, {as_typed(high)})"
        for low, high in zip(lows.tolist(), highs.tolist(), strict=True)
    ]
    context = Context(draw=draw, names=old.names)
    return with_context_and_arms(scenario, context, by_weights(scenario, context))


def _as_table(scenario: Scenario, old: Context) -> Scenario:
    """A drawn context becomes a few typical rows, and bare rows get their indicators."""
    if not old.draw:
        if old.row_count > MAX_FEATURES:
            raise BanditError(f"can get features only if there are at most {MAX_FEATURES} rows")
        context = replace(old, rows=np.eye(old.row_count).tolist(), names=old.labels)
        return with_context_and_arms(scenario, context, scenario.arms)
    rows = np.linspace(*old.coordinate_limits(_TAIL), _ROWS_FROM_DRAWN).round(USUAL_DECIMALS)
    context = Context(rows=rows.tolist(), names=old.names)
    return with_context_and_arms(scenario, context, by_weights(scenario, context))
