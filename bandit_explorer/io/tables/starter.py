"""A first scenario for a table's arms, with policies and a horizon that suit them."""

from collections.abc import Sequence
from decimal import ROUND_CEILING, Context
from pathlib import Path

import numpy as np

from bandit_explorer.base.typed_numbers import rounded_up
from bandit_explorer.io.tables.cells import name_in
from bandit_explorer.model.bandit.arms import Arm
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policies.bayesian import Thompson
from bandit_explorer.model.policies.kl_ucb import KlUcb
from bandit_explorer.model.policies.ucb_anytime import UcbAnytime
from bandit_explorer.model.policies.uniform import Uniform
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.scenario import Scenario

_SHORTEST, _LONGEST = 1000, 50_000
_MOST_WORK = 2 * 10**6  # rounds × arms, so that the first run comes at once
_PULLS = 6  # of each arm, in units of (sd / gap)², which is what it takes to tell two arms apart


def starting_scenario(arms: Sequence[Arm], file: str = "") -> Scenario:
    """Two adaptive policies against the even split of an A/B test, for long enough to part."""
    environment = Environment(tuple(arms), 1)
    name = name_in(Path(file).stem)[:100] or "Your table"
    return Scenario(
        title=f"{name} (true mean = the table's mean)",
        arms=arms,
        policies=[*_adaptive(environment), Uniform(name="Even split")],
        horizon=_horizon(environment),
    )


def _adaptive(environment: Environment) -> list[Policy]:
    if environment.pays_zero_or_one:  # Hoeffding's interval is far too wide for rare clicks
        return [KlUcb(), Thompson()]
    spread = float(environment.deviations.max()) or float(environment.gaps.max()) / 10 or 1.0
    sigma = float(f"{spread:.2g}")
    # The theorems need half the range, but a few large rewards make that far too cautious.
    if 0 < environment.scale <= 2 * spread:
        sigma = float(Context(2, ROUND_CEILING).create_decimal(f"{environment.scale:.13g}"))
    return [UcbAnytime(sigma=sigma), Thompson(sigma=sigma)]


def _horizon(environment: Environment) -> int:
    gaps, count = environment.positive_gaps, environment.arm_count
    noise = float(environment.deviations.max() / np.median(gaps)) if len(gaps) else 0
    wanted = max(count * _PULLS * min(noise, _LONGEST) ** 2, 20 * count, _SHORTEST)
    return round(rounded_up(min(wanted, _LONGEST, _MOST_WORK / count)))
