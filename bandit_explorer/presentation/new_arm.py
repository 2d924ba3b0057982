"""The arm that a scenario gains when the user adds one."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from bandit_explorer.base.typed_numbers import to_digits
from bandit_explorer.model.bandit.arm_base import Arm
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.contexts.parts import half_flattened
from bandit_explorer.presentation.linear_edits import features_for_new_arm


def new_arm_like(arm: Arm, scenario: Scenario) -> Arm:
    """An arm like one of a scenario's, but midway in the widest space between the means.

    It gets features that point another way; or, if it follows a context, a flatter line.
    """
    if arm.features:
        arm = replace(arm, features=features_for_new_arm(scenario, arm))
    if scenario.context and arm.follows_context:
        arm = half_flattened(scenario.context, arm)
    elif not arm.mean_from:
        least, most = arm.mean_range
        mean = _middle_of_widest_space(scenario.arms)
        arm = arm.with_mean(min(max(mean, least), most))
    return replace(arm, changes=(), name=_letter_after(scenario.arms[-1].name))


def _middle_of_widest_space(arms: Sequence[Arm]) -> float:
    """The middle of the widest space between neighbouring means, to three significant digits."""
    means = sorted(arm.mean for arm in arms)
    low, high = max(pairwise(means), key=lambda pair: pair[1] - pair[0])
    return to_digits((low + high) / 2, 3)


def _letter_after(name: str) -> str:
    """The next capital letter, if the name is one. Otherwise the result is empty."""
    if len(name) == 1 and "A" <= name < "Z":
        return chr(ord(name) + 1)
    return ""
