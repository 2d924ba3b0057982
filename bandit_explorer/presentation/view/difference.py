"""What an edit changed in a scenario, in words short enough to label the curve from before it."""

from dataclasses import replace
from typing import NamedTuple

from bandit_explorer.base.number_table import LongList
from bandit_explorer.base.parameters import Part
from bandit_explorer.base.typed_numbers import in_full
from bandit_explorer.model.bandit.arm_base import Arm
from bandit_explorer.model.bandit.contexts.context import Context
from bandit_explorer.model.bandit.features import THETA, Vector
from bandit_explorer.model.policies.index import IndexText
from bandit_explorer.model.scenario import Scenario


class Difference(NamedTuple):
    """One thing that an edit changed: as it was, for a label and for a table; and as it is."""

    label: str
    column: str
    now: str = ""


_UNSPECIFIED = Difference("", "before")  # This stands for what is secret or too long to say.
_LONGEST_FORMULA = 28  # characters
_MOST_IN_A_LABEL = 2


def has_same_parts(old: Scenario, new: Scenario) -> bool:
    """Whether two scenarios have as many arms and as many policies as each other."""
    return len(old.arms) == len(new.arms) and len(old.policies) == len(new.policies)


def differences(
    old: Scenario, new: Scenario, policy: int | None = None, *, means_hidden: bool = False
) -> list[Difference]:
    """The differences between two scenarios that bear on a run. A new name is not one.

    Args:
        old: The scenario before an edit.
        new: The scenario after it.
        policy: The position of the policy whose run it is, or None for any policy's.
        means_hidden: Whether a change to an arm must be left unspecified.
    """
    if not has_same_parts(old, new):
        return [_UNSPECIFIED]
    found = []
    if old.horizon != new.horizon:
        found.append(_alike(f"T = {old.horizon:,}", now=f"T = {new.horizon:,}"))
    if old.seed != new.seed:
        found.append(Difference("other luck", "earlier luck"))
    if old.theta != new.theta:
        found.append(_UNSPECIFIED if means_hidden else _theta_difference(old, new))
    if _unlabelled(old.context) != _unlabelled(new.context):
        found.append(Difference("other contexts", "earlier contexts"))
    for position, (label, old_arm) in enumerate(zip(new.arm_labels, old.arms, strict=True)):
        new_arm = new.arms[position]
        are_means_given = all(each.environment.gives_mean_of(position) for each in (old, new))
        if are_means_given and old_arm.kind == new_arm.kind:
            old_arm = old_arm.with_mean(new_arm.mean)  # The mean only follows from the edit.
        if old_arm is new_arm or replace(old_arm, name="") == replace(new_arm, name=""):
            continue
        changes = _arm_differences(label, old_arm, new_arm)
        if means_hidden:
            found.append(_UNSPECIFIED)
        else:
            found += changes
    for position in range(len(new.policies)):
        if policy is None or position == policy:
            found += _part_differences(old.policies[position], new.policies[position])
    return found


def in_short(found: list[Difference]) -> Difference:
    """The differences as one, whose label starts with "before". Many are left unspecified."""
    if len(found) > _MOST_IN_A_LABEL or _UNSPECIFIED in found:
        return _alike("before")
    label = ", ".join(each.label for each in found)
    column = ", ".join(each.column for each in found)
    now = ", ".join(each.now for each in found if each.now)
    return Difference(f"before: {label}", column, f"now: {now}" if now else "")


def _alike(words: str, now: str = "") -> Difference:
    return Difference(words, words, now)


def _theta_difference(old: Scenario, new: Scenario) -> Difference:
    before, after = THETA.describe(old.theta), THETA.describe(new.theta)
    if max(len(before), len(after)) > _LONGEST_FORMULA:
        return _UNSPECIFIED
    return _alike(before, now=after)


def _unlabelled(context: Context | None) -> Context | None:
    """A context without its words, which change no run."""
    return context.nameless if context else None


def _arm_differences(name: str, old: Arm, new: Arm) -> list[Difference]:
    """The change in an arm's mean, if there is one, and otherwise those in its settings."""
    is_mean_drawn = old.mean_from or new.mean_from
    if old.mean != new.mean and not is_mean_drawn:
        mean = in_full(old.mean)
        return [
            Difference(
                f"{name} = {mean}", f"{name}: mean = {mean}", f"{name} = {in_full(new.mean)}"
            )
        ]
    changes = _part_differences(old, new)
    if _UNSPECIFIED in changes:
        return [_UNSPECIFIED]
    return [
        Difference(f"{name}, {label}", f"{name}: {column}", now) for label, column, now in changes
    ]


def _part_differences(old: Part, new: Part) -> list[Difference]:
    """The change in an arm's or a policy's kind, or else the changes in its settings."""
    if old.kind != new.kind:
        return [_alike(old.title, now=new.title)]
    old_values = {key: value for key, (_, value) in old.settings().items()}
    found = []
    for key, (parameter, value) in new.settings().items():
        if key not in old_values or old_values[key] == value:
            continue
        before, after = parameter.describe(old_values[key]), parameter.describe(value)
        may_be_long = isinstance(parameter, IndexText | Vector | LongList)
        is_too_long = may_be_long and max(len(before), len(after)) > _LONGEST_FORMULA
        if before == after or is_too_long:
            found.append(_UNSPECIFIED)
        else:
            found.append(Difference(old.setting_label(key), before, new.setting_label(key)))
    return found
