"""What an edit changed in a scenario, in words short enough to label two curves."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from bandit_explorer.base.parameters import Part
from bandit_explorer.base.typed_numbers import in_full
from bandit_explorer.model.policies.index import IndexText
from bandit_explorer.model.scenario import Scenario


class Difference(NamedTuple):
    before: str
    after: str


_UNSAID = Difference("before", "now")
_LONGEST_FORMULA = 28


def has_same_parts(old: Scenario, new: Scenario) -> bool:
    return (len(old.arms), len(old.policies)) == (len(new.arms), len(new.policies))


def differences(
    old: Scenario, new: Scenario, policy: int | None = None, *, means_hidden: bool = False
) -> list[Difference]:
    """The differences that bear on one policy's run, or on any policy's. Names are none."""
    found = []
    if old.horizon != new.horizon:
        found.append(Difference(f"T = {old.horizon:,}", f"T = {new.horizon:,}"))
    if old.seed != new.seed:
        found.append(Difference("earlier luck", "new luck"))
    if not has_same_parts(old, new):
        return [_UNSAID]
    for label, was, now in zip(new.arm_labels, old.arms, new.arms, strict=True):
        if was is now or replace(was, name="") == replace(now, name=""):
            continue
        said = [Difference(*(f"mean = {in_full(arm.mean)}" for arm in (was, now)))]
        said = (
            said
            if was.mean != now.mean and not (was.mean_from or now.mean_from)
            else list(_of_part(was, now))
        )
        named = (Difference(*(f"{label}: {words}" for words in each)) for each in said)
        found += [_UNSAID] if means_hidden or _UNSAID in said else named
    for position, pair in enumerate(zip(old.policies, new.policies, strict=True)):
        found += _of_part(*pair) if policy in (None, position) else ()
    return found


def in_short(found: list[Difference]) -> Difference:
    """One or two differences in one; more are left unsaid."""
    if len(found) > 2 or _UNSAID in found:
        return _UNSAID
    return Difference(*map(", ".join, zip(*found, strict=True)))


def _of_part(old: Part, new: Part) -> Iterator[Difference]:
    if old.kind != new.kind:
        yield Difference(old.title, new.title)
        return
    before = old.settings()
    for key, (parameter, now) in new.settings().items():
        if key in before and (was := before[key][1]) != now:
            said = Difference(parameter.describe(was), parameter.describe(now))
            is_long = isinstance(parameter, IndexText) and max(map(len, said)) > _LONGEST_FORMULA
            yield _UNSAID if said.before == said.after or is_long else said
