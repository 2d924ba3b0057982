"""The structures that arms can have, with the edits that lead to each and away from it."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from bandit_explorer.base.limits import MAX_POLICIES
from bandit_explorer.model.policies.linear.lin_ucb import LinUcb
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation import linear_edits
from bandit_explorer.presentation.charts.ellipse.chart import first_linear_policy
from bandit_explorer.presentation.contexts.forms import with_context, without_context


def _unchanged(scenario: Scenario) -> Scenario:
    return scenario


class Structure(NamedTuple):
    """One way in which the arms' means are related.

    Attributes:
        title: Its name in the dropdown.
        is_in: Whether a scenario has it.
        give: It gives the structure to a scenario of plain arms, or of arms with features.
        take_away: It makes a scenario that has the structure into one of those.
        chart: The key of the chart that shows it best, if one does.
    """

    title: str
    is_in: Callable[[Scenario], bool]
    give: Callable[[Scenario], Scenario]
    take_away: Callable[[Scenario], Scenario] = _unchanged
    chart: str = ""


# A scenario has the last of these that `is_in` it.
STRUCTURES = {
    "plain": Structure("Plain arms", lambda scenario: True, linear_edits.with_plain_arms),
    "features": Structure(
        "Features, any means",
        lambda scenario: scenario.environment.has_features,
        linear_edits.with_features,
        chart="ellipse",
    ),
    "linear": Structure(
        "Linear: features · θ",
        lambda scenario: bool(scenario.theta),
        linear_edits.with_linear_means,
        chart="ellipse",
    ),
    "context": Structure(
        "With a context",
        lambda scenario: scenario.context is not None,
        with_context,
        take_away=without_context,
        chart="lines",
    ),
}


def structure_of(scenario: Scenario) -> str:
    """The key of a scenario's structure."""
    return next(key for key in reversed(STRUCTURES) if STRUCTURES[key].is_in(scenario))


def restructured(scenario: Scenario, key: str) -> Scenario:
    """The scenario with another structure. It gains LinUCB if it has no linear policy to use it."""
    structure = STRUCTURES[key]
    former = STRUCTURES[structure_of(scenario)]
    scenario = structure.give(former.take_away(scenario))
    has_linear_policy = first_linear_policy(scenario) is not None
    if has_linear_policy or not structure.chart or len(scenario.policies) >= MAX_POLICIES:
        return scenario
    return replace(scenario, policies=[*scenario.policies, LinUcb()])
