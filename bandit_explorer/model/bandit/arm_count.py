"""The same problem with more arms or fewer, where it is plain what another arm would be."""

from dataclasses import replace
from typing import Any

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_ARMS, MIN_ARMS
from bandit_explorer.base.parameters import Number
from bandit_explorer.model.bandit.arm_base import Arm
from bandit_explorer.model.bandit.environment import Environment

ARM_COUNT = Number("number of arms K", "", MIN_ARMS, MAX_ARMS, whole=True, step=1)


def why_count_is_fixed(environment: Environment) -> str:
    """Why the number of arms cannot be set; empty if it can."""
    subject = "the number of arms can be set only"
    if environment.has_features or environment.has_context:
        return f"{subject} for arms without features or a context"
    first, *rest = _all_but_the_best(environment)
    traits = _traits(first)
    if any(_traits(arm) != traits for arm in rest):
        return f"{subject} where all are alike but the best, or draw their means alike"
    return ""


def arms_of_count(environment: Environment, count: float) -> list[Arm]:
    """So many arms, of which one is the best. Arms come and go at the end, and so keep their luck.

    If the best arm would go, it takes the last place instead.
    """
    ARM_COUNT.clean(count)
    if reason := why_count_is_fixed(environment):
        raise BanditError(reason)
    count = int(count)
    arms = list(environment.arms[:count])
    another = replace(_all_but_the_best(environment)[0], name="")
    arms += [another] * (count - len(arms))
    best = _best_position(environment)
    if best >= count:
        arms[-1] = environment.arms[best]
    return arms


def _best_position(environment: Environment) -> int:
    return int(environment.means.argmax())


def _all_but_the_best(environment: Environment) -> list[Arm]:
    best = _best_position(environment)
    return [arm for position, arm in enumerate(environment.arms) if position != best]


def _traits(arm: Arm) -> tuple[str, dict[str, Any]]:
    """What decides an arm's rewards. Its own `mean` does not, if each run draws another."""
    values = {key: value for key, (_, value) in arm.settings().items()}
    if arm.mean_from:
        del values["mean"]
    return arm.kind, values
