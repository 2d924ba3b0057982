"""The arms along one coordinate of the context, while the others stand at the round's values."""

from typing import NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.cursor import Phase
from bandit_explorer.model.policy_base.linear_fit import LinearFit
from bandit_explorer.presentation.view.context_words import ignores_context
from bandit_explorer.presentation.view.snapshot import Snapshot

POSTERIOR_SDS = 2  # The band of a posterior reaches so many standard deviations each way.
NO_ARM = -1
_TIE = 1e-9  # Lines this near, as a share of their size, are level.


class Slice(NamedTuple):
    """The arms' lines. Each but `x` has a row for each arm, with NaN for what is not shown.

    Attributes:
        x: The values of the coordinate.
        truth: The true means; or their best linear fit, if they are not linear.
        estimates: What the policy takes the means to be.
        lower: The lower edges of the bands.
        upper: Their upper edges.
        draws: Thompson sampling's draws.
        scores: The lines of which the policy pulls the highest.
    """

    x: Floats
    truth: Floats
    estimates: Floats
    lower: Floats
    upper: Floats
    draws: Floats
    scores: Floats


def slice_of(snapshot: Snapshot, coordinate: int, x: Floats) -> Slice:
    """The lines at the snapshot's cursor, for some values `x` of a coordinate (from 0)."""
    contexts = np.tile(snapshot.context_vector, (len(x), 1))
    contexts[:, coordinate] = x
    missing = np.full((len(snapshot.scenario.arms), len(x)), np.nan)
    lines = Slice(
        x,
        truth=missing,
        estimates=missing,
        lower=missing,
        upper=missing,
        draws=missing,
        scores=missing,
    )
    if not snapshot.view.means_hidden:
        lines = lines._replace(truth=_truth(snapshot, contexts))
    if fit := snapshot.linear_fit:
        lines = _with_fit(lines, fit, contexts)
    elif ignores_context(snapshot):
        lines = _with_flat_beliefs(lines, snapshot)
    if snapshot.concealed:
        return lines._replace(lower=missing, upper=missing, draws=missing, scores=missing)
    # A draw is made once the context is known, and has served once its arm is pulled.
    has_draw = Phase.COMPARE <= snapshot.cursor.phase <= Phase.DRAW
    if np.isfinite(lines.draws).any() and not has_draw:
        return lines._replace(draws=missing, scores=missing)
    return lines


def _truth(snapshot: Snapshot, contexts: Floats) -> Floats:
    truth: Floats = snapshot.scenario.environment.true_weights @ contexts.T
    for position, arm in enumerate(snapshot.scenario.arms):
        if not arm.follows_context:  # Its line is flat, even if no weights can make it so.
            truth[position] = arm.mean
    return truth


def _with_fit(lines: Slice, fit: LinearFit, contexts: Floats) -> Slice:
    estimates = fit.theta @ contexts.T
    lines = lines._replace(estimates=estimates, scores=estimates)
    if fit.radius is not None:
        reach = fit.radius * fit.widths(contexts)
        upper = estimates + reach
        return lines._replace(lower=estimates - reach, upper=upper, scores=upper)
    if fit.draw is not None and fit.sigma is not None:
        reach = POSTERIOR_SDS * fit.sigma * fit.widths(contexts)
        draws = fit.draw @ contexts.T
        lower, upper = estimates - reach, estimates + reach
        return lines._replace(lower=lower, upper=upper, draws=draws, scores=draws)
    return lines


def _with_flat_beliefs(lines: Slice, snapshot: Snapshot) -> Slice:
    """The lines of a policy that believes the same at every context."""

    def flat(values: Floats) -> Floats:
        return np.repeat(values[:, None], len(lines.x), axis=1)

    state = snapshot.state
    return lines._replace(
        estimates=flat(state.estimates),
        lower=flat(state.lower),
        upper=flat(state.upper),
        scores=flat(state.indices) if snapshot.trace.index_style.on_axis else lines.scores,
    )


def highest_arms(lines: Floats) -> Ints:
    """At each x, the arm whose line is highest; or `NO_ARM`, if no one line is."""
    lines = np.nan_to_num(lines, nan=-np.inf, posinf=np.inf)
    is_highest = np.isclose(lines, lines.max(axis=0), rtol=_TIE, atol=0)
    return np.where(is_highest.sum(axis=0) == 1, is_highest.argmax(axis=0), NO_ARM)
