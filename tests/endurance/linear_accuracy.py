"""A whole run of a million rounds against exact arithmetic. It takes a few minutes."""

import numpy as np
import pytest

import bandit_explorer as be
from tests.model.linear.test_square_root import FEATURES, RIDGE, exact_solve

ROUNDS = 10**6


@pytest.mark.parametrize("through_a_context", [False, True])
def test_a_million_rounds_on_nearly_collinear_vectors(through_a_context):
    policy = be.LinUcb(RIDGE)
    if through_a_context:
        arms = [be.Gaussian(weights=weights) for weights in ([1, 0], [0, -1])]
        parts = {"context": be.Context(rows=FEATURES), "arms": arms}
    else:
        parts = {"theta": [1, 0], "arms": [be.Gaussian(features=row) for row in FEATURES]}
    (trace,) = be.simulate(be.Scenario(**parts, policies=[policy], horizon=ROUNDS))
    if through_a_context:  # The first arm's regression is read in each row.
        is_own = trace.arms == 1
        exact = exact_solve(trace.context_rows[is_own] - 1, trace.rewards[is_own])
        found = [each[:, 0] for each in policy.predict(trace.stats_by_row(ROUNDS, updated=True))]
    else:
        exact = exact_solve(trace.arms - 1, trace.rewards)
        found = [each[0] for each in policy.predict(trace.stats_at(ROUNDS, updated=True))]
    estimate_error = np.abs(found[0] - exact[0]).max()
    width_error = np.abs(found[1] / exact[1] - 1).max()
    print(f"Estimates are off by {estimate_error:.1e}, and widths by a share {width_error:.1e}.")
    assert max(estimate_error, width_error) < 1e-7
