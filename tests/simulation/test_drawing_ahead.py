"""What the batch engine computes in blocks is what a round at a time would give."""

import numpy as np
import pytest

import bandit_explorer as be
from bandit_explorer.base import arrays, random_streams
from bandit_explorer.base.random_streams import Draws, DrawsAhead, Stream
from bandit_explorer.model.bandit.instance import Instance
from bandit_explorer.model.bandit.stock import block_length
from tests.support.samples import coins, gaussians

ARM_SETS = {
    "coins": [coins(0.3, 0.6), coins(0.9, 0)],
    "Gaussians": [
        gaussians(0.3, 0.6),
        [be.Gaussian(1, 0), be.Gaussian(0, mean_from="normal(0, 1)")],
    ],
    "empirical": [[be.Empirical([0.05, 0.3, 19.99]), be.Empirical([1, 2], [3, 1])]],
    "mixed": [[be.TwoPoint(-1, 1, 0.4), be.Gaussian(2, 0)], [be.Beta(0.3, 5), be.Bernoulli(0.5)]],
}


@pytest.mark.parametrize("arm_sets", ARM_SETS.values(), ids=ARM_SETS)
def test_rewards_in_stock_are_those_drawn_pull_by_pull(arm_sets):
    runs, horizon = range(3, 7), 400
    rows = len(runs) * len(arm_sets)
    assert (block_length(rows, 2, horizon), block_length(rows, 2, 0)) == (16, 0)
    stocked = Instance(arm_sets, 5, runs, horizon=horizon)
    plain = Instance(arm_sets, 5, runs, horizon=0)
    # The first run never leaves the first arm, and the last never leaves the second.
    chances = np.linspace(0, 1, rows)
    choices = (np.random.default_rng(0).random((horizon, rows)) < chances).astype(np.uint8)
    for t, arms in enumerate(choices, 1):
        places = plain.places(arms)
        assert stocked.rewards(t, places).tolist() == plain.rewards(t, places).tolist()


def two_draws(draws):
    return np.array([draws(0), draws(5)])


@pytest.mark.parametrize("rows", [1, 1000, 9000])
def test_draws_ahead_are_those_of_each_round(rows):
    lanes = random_streams.lanes(5, np.arange(rows), Stream.POLICY, np.arange(3)[:, None])
    ahead = DrawsAhead(lanes)
    for round in (1, 2, 3, 8, 9, 10, 2):
        ahead.round = round
        plain = Draws.of(lanes.T, round)
        assert np.array_equal(ahead.column(1), plain(1)[:, :1])
        assert np.array_equal(ahead.derived(two_draws), two_draws(plain))


@pytest.mark.parametrize("count", [16, 31, 32, 40])
def test_top_bits_are_those_of_the_cells(count):
    lanes = random_streams.lanes(5, np.arange(100), Stream.DRIFT, 1)
    expected = np.floor(random_streams.cells(lanes, 7) * 2.0**count)
    assert random_streams.top_bits(lanes, 7, count).tolist() == expected.tolist()


def test_rows_are_summed_as_numpy_sums_one_row():
    """`row_sums` copies numpy's order of additions. If numpy changes that, this must fail."""
    # With fewer rows, `row_sums` would call numpy, and numpy would be compared with itself.
    table = np.random.default_rng(0).normal(size=(arrays._MANY_ROWS, 200))
    for columns in range(1, 201):
        rows = table[:, :columns].copy()
        sums = arrays.row_sums(np.asfortranarray(rows)).tolist()
        assert sums == rows.sum(axis=1).tolist()
        if columns >= 8:  # From here on, these numbers tell numpy's order from left to right.
            assert sums != rows.cumsum(axis=1)[:, -1].tolist()
