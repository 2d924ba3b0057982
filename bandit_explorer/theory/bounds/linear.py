"""LinUCB's bound, from the confidence ellipse and the elliptical potential lemma.

While θ is in the ellipse, a round costs at most 2ρw, where w is the width of its pull. It also
costs at most the largest gap, and so at most max(2ρ̄, that gap) × min(1, w). The squares of
min(1, w) add up to at most 2 ln(det V / λ^D) ≤ 2G. Cauchy–Schwarz then gives the bound.
"""

import math

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.bandit.structure import RAREST_DRAW
from bandit_explorer.model.policies.linear.lin_ucb import LinUcb
from bandit_explorer.theory.bounds.contract import Bound, Kind, Quantities, allows_a_context


def _longest_vector(environment: Environment) -> float:
    """M. An unbounded context has the longest that a run can draw, so that a line can be drawn."""
    if environment.context:
        return environment.context.largest_norm(RAREST_DRAW)
    return environment.largest_feature_norm


def _quantities(policy: LinUcb, environment: Environment, t: Floats) -> Quantities:
    length = environment.true_weights.size  # This is D. With a context, it counts every block.
    growth = length * np.log1p(t * _longest_vector(environment) ** 2 / (length * policy.ridge))
    sigma = policy.sigma_in(environment)
    return {
        "growth": growth,
        "radius": policy.confident_radius(growth, sigma, policy.norm_in(environment)),
        "largest_gap": environment.largest_gap,
    }


def _value(policy: LinUcb, environment: Environment, t: Floats) -> Floats:
    numbers = _quantities(policy, environment, t)
    worst_round = np.maximum(2 * numbers["radius"], numbers["largest_gap"])
    return np.asarray(worst_round * np.sqrt(2 * t * numbers["growth"]))


def _why_not(policy: LinUcb, environment: Environment) -> str:
    if policy.alpha is not None:
        return "needs the radius that follows from δ, not a fixed α"
    if warning := policy.warning(environment):
        return warning
    if not environment.is_linear:
        return "needs means that are linear in the context, and a table's labels are not"
    if math.isinf(environment.largest_feature_norm):
        return "needs a bounded context, and a normal coordinate has no limit"
    return ""


BOUND = Bound(
    id="lin-ucb",
    title="LinUCB's bound",
    kind=Kind.HIGH_PROBABILITY,
    source="Derived from the proof of Abbasi-Yadkori, Pál and Szepesvári (2011)",
    latex=r"\max(2\bar{\rho}, \Delta_{\max}) \sqrt{2tG}",
    where=(
        r"G = D \ln(1 + tM^2/D\lambda), \quad"
        r" \bar{\rho} = \sqrt{\lambda} S + \sigma \sqrt{2 \ln(1/\delta) + G}"
    ),
    worked=r"\max(2 \cdot <radius>, <largest_gap>) \sqrt{2 \cdot <t> \cdot <growth>}",
    quantities=_quantities,
    policy=LinUcb,
    value=_value,
    why_not=_why_not,
    if_means_change=allows_a_context,
    headline=True,
)
