"""Names that tell a scenario's policies apart, in a legend and in a table."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from bandit_explorer.model.policy_base.policy import Policy

# These settings say where a class comes from. Of that, a name holds only the file's own name.
_ORIGIN = ("file", "class_name", "code")


_Describe = Callable[[Policy, str], str]  # This puts the setting with some key into words.


def labels(policies: Sequence[Policy], arm_labels: Sequence[str]) -> tuple[str, ...]:
    """The policies' names in a picture, such as "Anytime UCB, f(t) = t²"."""
    return _with_commas(policies, arm_labels, lambda policy, key: policy.setting_label(key))


def headings(policies: Sequence[Policy], arm_labels: Sequence[str]) -> tuple[str, ...]:
    """The policies' names in a table, with formulas as typed: "Anytime UCB, f(t) = t^2"."""
    return _with_commas(policies, arm_labels, _as_typed)


def column_names(policies: Sequence[Policy]) -> tuple[str, ...]:
    """The policies' names for the `policy` column of a CSV, such as "epsilon-greedy (ε = 0.1)"."""
    plain = [policy.name or policy.kind for policy in policies]
    return _told_apart(
        policies, plain, _as_typed, lambda name, traits: f"{name} ({'; '.join(traits)})"
    )


def short_name(policy: Policy, among: Sequence[Policy]) -> str:
    """A policy's name. A user's class that is named like a built-in policy is called a class."""
    name = policy.one_line_name or policy.own_title
    built_in = {other.own_title.casefold() for other in among if not other.is_user_class}
    if policy.is_user_class and name.casefold() in built_in:
        return f"Class {name}"
    return name


def _as_typed(policy: Policy, key: str) -> str:
    parameter, value = policy.settings()[key]
    return parameter.describe(value)


def _with_commas(
    policies: Sequence[Policy], arm_labels: Sequence[str], describe: _Describe
) -> tuple[str, ...]:
    plain = []
    for policy in policies:
        after_an_arm = "" if policy.one_line_name else policy.title_among(arm_labels)
        plain.append(after_an_arm or short_name(policy, policies))
    return _told_apart(policies, plain, describe, lambda name, traits: ", ".join([name, *traits]))


def _told_apart(
    policies: Sequence[Policy],
    plain: list[str],
    describe: _Describe,
    joined: Callable[[str, list[str]], str],
) -> tuple[str, ...]:
    """The plain names, each with what sets its policy apart from others of that name.

    Policies that still share a name get their numbers.
    """
    names = []
    for policy, name in zip(policies, plain, strict=True):
        namesakes = [other for other, its in zip(policies, plain, strict=True) if its == name]
        traits = _traits(policy, namesakes, describe)
        names.append(joined(name, traits) if traits else name)
    uses = Counter(names)
    return tuple(
        f"{name} #{number}" if uses[name] > 1 else name for number, name in enumerate(names, 1)
    )


def _traits(policy: Policy, namesakes: list[Policy], describe: _Describe) -> list[str]:
    """In words, how a policy differs from its namesakes, among which it stands itself."""
    traits = []
    if any(other.own_title != policy.own_title for other in namesakes):
        traits.append(policy.own_title)
    twins = [other for other in namesakes if other.own_title == policy.own_title]
    if any(_file_name(twin) != _file_name(policy) for twin in twins) and _file_name(policy):
        traits.append(_file_name(policy))
    all_settings = [twin.settings() for twin in twins]
    for key, (_, value) in policy.settings().items():
        values = [settings[key][1] for settings in all_settings if key in settings]
        if key not in _ORIGIN and any(other != value for other in values):
            traits.append(describe(policy, key))
    return traits


def _file_name(policy: Policy) -> str:
    return Path(getattr(policy, "file", "")).name
