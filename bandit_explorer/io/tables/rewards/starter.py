"""A first scenario for a table's arms, with policies and a horizon that suit them."""

from collections.abc import Sequence
from decimal import ROUND_CEILING, Context

import numpy as np

from bandit_explorer.base.typed_numbers import rounded_up, to_digits
from bandit_explorer.io.tables.notices import table_name
from bandit_explorer.model.bandit.arm_base import Arm
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policies.bayesian import Thompson
from bandit_explorer.model.policies.chances.uniform import Uniform
from bandit_explorer.model.policies.divergence.kl_ucb import KlUcb
from bandit_explorer.model.policies.ucb.ucb_anytime import UcbAnytime
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.scenario import Scenario

_SHORTEST_HORIZON = 1000
_LONGEST_HORIZON = 50_000
_MOST_WORK = 2 * 10**6  # This limits rounds × arms, so that the first run comes at once.
_LEAST_PULLS = 20  # The horizon has room for so many pulls of each arm.
# Telling two arms apart takes about so many pulls of each, times (sd / gap)².
_PULLS_TO_TELL_APART = 6


def starting_scenario(arms: Sequence[Arm], file: str = "") -> Scenario:
    """Two adaptive policies against the even split of an A/B test, for long enough to part."""
    environment = Environment(tuple(arms), 1)
    return Scenario(
        title=f"{table_name(file)} (true mean = the table's mean)",
        arms=arms,
        policies=[*_adaptive_policies(environment), Uniform(name="Even split")],
        horizon=_horizon(environment),
    )


def _adaptive_policies(environment: Environment) -> list[Policy]:
    if environment.pays_zero_or_one:  # Hoeffding's interval is far too wide for rare clicks.
        return [KlUcb(), Thompson()]
    sigma = _sigma(environment)
    return [UcbAnytime(sigma=sigma), Thompson(sigma=sigma)]


def _sigma(environment: Environment) -> float:
    """A σ of two digits that suits the arms."""
    spread = float(environment.deviations.max())
    if not spread:  # No arm has any noise, so the gaps give the scale.
        spread = float(environment.gaps.max()) / 10
    if not spread:
        spread = 1.0
    # The theorems need half the range, but a few large rewards make that far too cautious.
    if 0 < environment.scale <= 2 * spread:
        # It is rounded up, once the noise in a float's last digits has been dropped.
        two_digits_up = Context(prec=2, rounding=ROUND_CEILING)
        return float(two_digits_up.create_decimal(f"{environment.scale:.13g}"))
    return to_digits(spread, 2)


def _horizon(environment: Environment) -> int:
    gaps = environment.positive_gaps
    arm_count = environment.arm_count
    sd_per_gap = float(environment.deviations.max() / np.median(gaps)) if len(gaps) else 0
    sd_per_gap = min(sd_per_gap, _LONGEST_HORIZON)  # Its square must not overflow.
    to_tell_apart = arm_count * _PULLS_TO_TELL_APART * sd_per_gap**2
    wanted = max(to_tell_apart, _LEAST_PULLS * arm_count, _SHORTEST_HORIZON)
    return round(rounded_up(min(wanted, _LONGEST_HORIZON, _MOST_WORK / arm_count)))
