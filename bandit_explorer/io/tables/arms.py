"""The arms that a tally gives, with what the user should know about them."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.errors import BanditError, inside, quoted
from bandit_explorer.base.limits import MAX_ARMS, MAX_VALUES, MIN_ARMS
from bandit_explorer.base.parameters import Number
from bandit_explorer.base.typed_numbers import percent
from bandit_explorer.experiments.batch import Progress
from bandit_explorer.io.tables.cells import likeness, shortened
from bandit_explorer.io.tables.limits import MAX_TOTAL_VALUES
from bandit_explorer.io.tables.long_scan import identifiers
from bandit_explorer.io.tables.notices import counted, listed
from bandit_explorer.io.tables.observations import Observed
from bandit_explorer.io.tables.tally import Tally
from bandit_explorer.model.bandit.arms import Arm, Bernoulli
from bandit_explorer.model.bandit.empirical import Empirical

TOP = Number("Arms", "How many of the most observed arms to keep.", MIN_ARMS, MAX_ARMS, whole=True)


@dataclass(frozen=True)
class ImportedArms:
    arms: list[Arm]
    observations: list[int]
    notices: list[str]
    file: str  # the table's, if it is a single file


def arms_of(tally: Tally, top: int | None, progress: Progress) -> ImportedArms:
    """The `top` most observed arms: Bernoulli for wins and losses or for rates, else empirical."""
    notices = list(tally.notices)
    kept = _kept(tally, top, notices)
    most = min(MAX_VALUES, MAX_TOTAL_VALUES // len(kept))
    names = [shortened(tally.names[arm]) for arm in kept]
    rewards, narrowing = [], {}
    for done, (arm, name) in enumerate(zip(kept, names, strict=True)):
        progress(done / len(kept))
        whole = tally.observations.of(arm)
        rewards.append(whole.condensed(most))
        if rewards[-1] is not whole:
            narrowing[name] = 1 - rewards[-1].deviation / (whole.deviation or 1)
    are_chances = all(each.values[0] >= 0 and each.values[-1] <= 1 for each in rewards)
    are_coins = all(np.isin(each.values, (0, 1)).all() for each in rewards)
    if are_chances and not are_coins and (tally.has_one_number_each or tally.says_rates):
        are_coins = True
        notices.append("The numbers were read as rates: each arm pays 1 with that chance, else 0.")
    elif tally.has_one_number_each:
        notices.append(
            "Each arm has one number, so it always pays that. If these are means, paste them "
            "instead; if they are successes, say what they are out of."
        )
    elif narrowing:
        notices.append(
            f"Condensed to at most {most:,} different values each: {listed(narrowing)}. "
            "Neighbouring values were replaced by their mean, so each arm's mean and range are "
            f"exact, and no sd is lower by more than {percent(max(*narrowing.values(), 1e-4))}."
        )
    spellings = Counter(map(likeness, names))
    if alike := [name for name in names if spellings[likeness(name)] > 1]:
        notices.append(f"These are separate arms, though their names are alike: {listed(alike)}.")
    arms = [_arm(name, each, are_coins) for name, each in zip(names, rewards, strict=True)]
    return ImportedArms(arms, [each.total for each in rewards], notices, tally.file)


def _arm(name: str, rewards: Observed, is_coin: bool) -> Arm:
    if is_coin:
        return Bernoulli(rewards.mean, name=name)
    with inside(quoted(name)):
        return Empirical(rewards.values.tolist(), rewards.counts.astype(int).tolist(), name=name)


def _kept(tally: Tally, top: int | None, notices: list[str]) -> list[int]:
    totals = tally.totals
    if empty := [name for name, n in zip(tally.names, totals, strict=True) if name and not n]:
        notices.append(f"No arm was made of what has no rewards: {listed(empty)}.")
    (seen,) = totals.nonzero()
    if len(seen) < MIN_ARMS:
        found = f"only one arm, {quoted(tally.names[seen[0]])}" if len(seen) else "no rewards"
        problem = f"has {found}; it needs {MIN_ARMS} arms or more."
        raise BanditError(" ".join([problem, *notices[:5]]).removesuffix("."))
    if top is None and tally.has_too_many_arms:
        if tally.looks_like_ids:
            raise identifiers(tally.arm_column, f"{len(seen):,}")
        raise BanditError(
            f"the table has {len(seen):,} arms, and the limit is {MAX_ARMS}; "
            f"give a number up to {MAX_ARMS} to keep the most observed",
            "top",
        )
    with inside("top"):
        count = int(TOP.clean(MAX_ARMS if top is None else top) or 0)
    kept = np.sort(np.argsort(-totals, kind="stable")[: min(count, len(seen))])
    if len(kept) < len(seen):
        lost = counted(int(totals.sum() - totals[kept].sum()), "observation")
        notices.append(
            f"The {len(kept)} most observed of {len(seen):,} arms were kept; "
            f"the rest, with {lost}, were left out."
        )
    return list(kept.tolist())
