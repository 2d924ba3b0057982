"""The round on which a scenario opens."""

import numpy as np

from bandit_explorer.model.policy_base.explanation import IndexStyle
from bandit_explorer.simulation.trace import Trace

_ROUNDS_TRIED = 200


def opening_round(trace: Trace) -> int:
    """The last round up to halfway in which a worse estimate wins on its bonus; or else halfway."""
    middle = max(1, trace.environment.horizon // 2)
    if trace.index_style is not IndexStyle.BONUS:
        return middle
    choices = trace.choices[:middle]
    favourite = trace.pulls_after(np.array([middle]))[0].argmax()
    rounds = np.flatnonzero(choices != favourite)[-_ROUNDS_TRIED:] + 1
    if not len(rounds := rounds[rounds > trace.initial_pulls]):
        return middle
    estimates, _ = trace.estimates_and_indices(trace.stats(rounds, trace.pulls_after(rounds - 1)))
    is_worse = estimates[np.arange(len(rounds)), choices[rounds - 1]] < estimates.max(axis=1)
    return int(rounds[is_worse][-1]) if is_worse.any() else middle
