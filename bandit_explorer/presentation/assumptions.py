"""The assumptions that a result breaks, in sentences to stand beside it."""

from collections.abc import Iterable
from itertools import compress

from bandit_explorer.experiments.sweeps import SweepPlan
from bandit_explorer.model.scenario import Scenario

_MOST_NAMED = 3  # If more policies break one assumption, they are only counted.


def broken(scenario: Scenario, positions: Iterable[int] | None = None) -> list[str]:
    """A sentence for each assumption that the arms break, of the policies at `positions` or all."""
    if positions is None:
        positions = range(len(scenario.policies))
    warnings = {k: scenario.policies[k].warning(scenario.environment) for k in positions}
    return _sentences(scenario, warnings)


def broken_in_sweep(plan: SweepPlan) -> list[str]:
    """A sentence for each assumption that a sweep breaks, quoting the first point that does."""
    scenario = plan.scenario
    everywhere: dict[int, str] = {}
    in_places: dict[int, str] = {}
    for position in range(len(scenario.policies)):
        points = compress(plan.points, plan.wanted[:, position])
        cases = [case for point in points for case in point]
        warnings = [case.policies[position].warning(case.environment) for case in cases]
        first = next((warning for warning in warnings if warning), "")
        if all(warning == first for warning in warnings):
            everywhere[position] = first
        else:
            in_places[position] = first
    partly = [f"In part of the sweep, {text}" for text in _sentences(scenario, in_places)]
    return _sentences(scenario, everywhere) + partly


def _sentences(scenario: Scenario, warnings: dict[int, str]) -> list[str]:
    """The warnings, given by the policies' positions, with those that are alike said once."""
    labels: dict[str, list[str]] = {}
    for position, warning in warnings.items():
        if warning:
            labels.setdefault(warning, []).append(scenario.policy_labels[position])
    return [f"{_subject(names)} {warning}." for warning, names in labels.items()]


def _subject(labels: list[str]) -> str:
    """The subject of a sentence about these policies. It always takes a singular verb."""
    *others, last = labels
    if not others:
        return last
    if len(labels) > _MOST_NAMED:
        return f"Each of {len(labels)} policies"
    return f"Each of {', '.join(others)} and {last}"
