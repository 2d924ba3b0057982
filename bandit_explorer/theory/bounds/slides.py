"""Bounds on Hoeffding UCB, all on the event that every interval covers its mean."""

from functools import partial

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policies.ucb.ucb_hoeffding import UcbHoeffding
from bandit_explorer.theory.bounds.contract import SLIDES, Bound, Kind, Quantities


def _log_term(policy: UcbHoeffding, environment: Environment, t: Floats) -> Floats:
    """L = ln(2KT/δ), also when the bound is drawn beside a policy with another logarithm."""
    return UcbHoeffding(policy.delta).log_term(t, environment)


def _quantities(policy: UcbHoeffding, environment: Environment, t: Floats) -> Quantities:
    return {"L": _log_term(policy, environment, t)}


def _slides(policy: UcbHoeffding, environment: Environment, t: Floats) -> Floats:
    return 2 * environment.arm_count * np.sqrt(2 * t * _log_term(policy, environment, t))


def _sqrt_kt(policy: UcbHoeffding, environment: Environment, t: Floats) -> Floats:
    spread = 2 * (environment.arm_count - 1) * t * _log_term(policy, environment, t)
    return float(environment.gaps.sum()) + np.sqrt(spread)


def _by_gap(policy: UcbHoeffding, environment: Environment, t: Floats) -> Floats:
    gaps = environment.positive_gaps
    return float(gaps.sum()) + 2 * _log_term(policy, environment, t) * float((1 / gaps).sum())


def _why_not(policy: UcbHoeffding, environment: Environment) -> str:
    if policy.union != "all":
        return "needs the union over all arms and rounds, ln(2KT/δ)"
    return policy.warning(environment)


_bound = partial(
    Bound[UcbHoeffding],
    kind=Kind.HIGH_PROBABILITY,
    where=r"L = \ln(2KT/\delta)",
    quantities=_quantities,
    policy=UcbHoeffding,
    why_not=_why_not,
)
BOUNDS = (
    _bound(
        id="slides",
        title="Basic K√t bound",
        source=SLIDES,
        latex=r"2K\sqrt{2tL}",
        worked=r"2 \cdot <K> \sqrt{2 \cdot <t> \cdot <L>}",
        value=_slides,
        uses_gaps=False,
        headline=True,
    ),
    _bound(
        id="slides-sqrt-kt",
        title="Square-root bound",
        source="Derived here from the slides' proof",
        latex=r"\sum_k \Delta_k + \sqrt{2(K-1)tL}",
        worked=r"<gap_sum> + \sqrt{2 \cdot (<K> - 1) \cdot <t> \cdot <L>}",
        value=_sqrt_kt,
    ),
    _bound(
        id="slides-gap",
        title="Gap bound",
        source="Derived here from the slides' proof",
        latex=r"\sum_k \left(\Delta_k + \frac{2L}{\Delta_k}\right)",
        worked=r"<gap_sum> + 2 \cdot <L> \cdot <inverse_gap_sum>",
        value=_by_gap,
        headline=True,
    ),
)
