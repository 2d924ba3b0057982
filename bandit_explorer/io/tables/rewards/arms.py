"""The arms that a tally gives, with what the user should know about them."""

from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.errors import BanditError, inside, quoted
from bandit_explorer.base.limits import MAX_ARMS, MAX_VALUES, MIN_ARMS
from bandit_explorer.base.parameters import Number
from bandit_explorer.base.progress import Progress
from bandit_explorer.base.typed_numbers import percent
from bandit_explorer.io.tables.cells import names_with_lookalikes, shortened
from bandit_explorer.io.tables.limits import MAX_TOTAL_VALUES
from bandit_explorer.io.tables.notices import listed
from bandit_explorer.io.tables.rewards.long_scan import ids_are_no_arms
from bandit_explorer.io.tables.rewards.observations import Observed
from bandit_explorer.io.tables.rewards.tally import RewardTally
from bandit_explorer.model.bandit.arm_base import Arm
from bandit_explorer.model.bandit.arms import Bernoulli
from bandit_explorer.model.bandit.empirical import Empirical
from bandit_explorer.presentation.wording import counted

TOP = Number("Arms", "How many of the most observed arms to keep.", MIN_ARMS, MAX_ARMS, whole=True)
_LEAST_REPORTED_NARROWING = 1e-4
_MOST_NOTICES_IN_A_REFUSAL = 5


@dataclass(frozen=True)
class ImportedArms:
    arms: list[Arm]
    observations: list[int]
    notices: list[str]
    file: str  # It is empty unless the table is a single file.


def arms_of(tally: RewardTally, top: int | None, progress: Progress) -> ImportedArms:
    """The `top` most observed arms: Bernoulli for wins and losses or for rates, else empirical."""
    notices = list(tally.notices)
    kept = _most_observed(tally, top, notices)
    most_values = min(MAX_VALUES, MAX_TOTAL_VALUES // len(kept))
    names = [shortened(tally.names[arm]) for arm in kept]
    rewards = []
    narrowing = {}  # For each arm that is condensed, this is the share of its sd that it loses.
    for done, (arm, name) in enumerate(zip(kept, names, strict=True)):
        progress(done / len(kept))
        original = tally.observations.of(arm)
        condensed = original.condensed(most_values)
        rewards.append(condensed)
        if condensed is not original:
            deviation = original.deviation
            narrowing[name] = 1 - condensed.deviation / (deviation if deviation else 1)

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
        notices.append(_notice_of_condensing(narrowing, most_values))
    if alike := names_with_lookalikes(names):
        notices.append(f"These are separate arms, though their names are alike: {listed(alike)}.")
    arms = [_arm(name, each, are_coins) for name, each in zip(names, rewards, strict=True)]
    observation_counts = [each.observation_count for each in rewards]
    return ImportedArms(arms, observation_counts, notices, tally.file)


def _notice_of_condensing(narrowing: dict[str, float], most_values: int) -> str:
    worst = max(*narrowing.values(), _LEAST_REPORTED_NARROWING)
    return (
        f"Condensed to at most {most_values:,} different values each: {listed(narrowing)}. "
        "Neighbouring values were replaced by their mean, so each arm's mean and range are "
        f"exact, and no sd is lower by more than {percent(worst)}."
    )


def _arm(name: str, rewards: Observed, is_coin: bool) -> Arm:
    if is_coin:
        return Bernoulli(rewards.mean, name=name)
    with inside(quoted(name)):
        return Empirical(rewards.values.tolist(), rewards.counts.astype(int).tolist(), name=name)


def _most_observed(tally: RewardTally, top: int | None, notices: list[str]) -> list[int]:
    """The arms to keep, in the table's order. What is left out is added to `notices`."""
    totals = tally.totals
    if empty := [name for name, n in zip(tally.names, totals, strict=True) if name and not n]:
        notices.append(f"No arm was made of what has no rewards: {listed(empty)}.")
    (seen,) = totals.nonzero()
    if len(seen) < MIN_ARMS:
        found = f"only one arm, {quoted(tally.names[seen[0]])}" if len(seen) else "no rewards"
        problem = f"has {found}; it needs {MIN_ARMS} arms or more."
        raise BanditError(
            " ".join([problem, *notices[:_MOST_NOTICES_IN_A_REFUSAL]]).removesuffix(".")
        )
    if top is None and tally.has_too_many_arms:
        if tally.looks_like_ids:
            raise ids_are_no_arms(tally.arm_column, f"{len(seen):,}")
        raise BanditError(
            f"the table has {len(seen):,} arms, and the limit is {MAX_ARMS}; "
            f"give a number up to {MAX_ARMS} to keep the most observed",
            "top",
        )
    with inside("top"):
        count = int(TOP.clean(MAX_ARMS if top is None else top) or 0)
    by_observations = np.argsort(-totals, kind="stable")
    kept = np.sort(by_observations[: min(count, len(seen))])
    if len(kept) < len(seen):
        lost = counted(int(totals.sum() - totals[kept].sum()), "observation")
        notices.append(
            f"The {len(kept)} most observed of {len(seen):,} arms were kept; "
            f"the rest, with {lost}, were left out."
        )
    return list(kept.tolist())
