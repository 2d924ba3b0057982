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
    # Such a round is most likely one of those in which the most pulled arm is passed over.
    choices = trace.choices[:middle]
    most_pulled = trace.pulls_after(np.array([middle]))[0].argmax()
    rounds = np.flatnonzero(choices != most_pulled)[-_ROUNDS_TRIED:] + 1
    rounds = rounds[trace.own_rounds(rounds) > trace.initial_pulls]
    if trace.environment.has_context:
        # A few rounds would show too few contexts, and the bonus may win only in the first.
        rounds = rounds[rounds > middle // 2]
    if not len(rounds):
        return middle
    estimates, _ = trace.read(trace.estimates_and_indices, rounds, trace.pulls_after(rounds - 1))
    chosen_estimates = estimates[np.arange(len(rounds)), choices[rounds - 1]]
    won_on_bonus = rounds[chosen_estimates < estimates.max(axis=1)]
    return int(won_on_bonus[-1]) if len(won_on_bonus) else middle
