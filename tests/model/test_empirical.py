"""Arms that draw from observed rewards."""

import statistics

import numpy as np
import pytest

import bandit_explorer as be
from bandit_explorer.io.documents import scenario_file
from tests.oracles import plain
from tests.support.samples import alone, from_toml

RATINGS = be.Empirical([5, 1, 3, 2], [40, 5, 0, 25])
ARMS = [RATINGS, be.Empirical([-0.5, 7, 4.25]), be.Gaussian(3), RATINGS, be.Empirical([3])]


def test_its_numbers_are_those_of_its_observations():
    seen = plain.observed(RATINGS)
    assert RATINGS.mean == statistics.mean(seen)
    assert RATINGS.deviation == pytest.approx(statistics.pstdev(seen))
    assert (RATINGS.support, RATINGS.scale) == ((1, 5), 2)


def test_one_run_and_many_follow_the_definition():
    scenario = alone(policy := be.UcbAnytime(sigma=2), ARMS, 150, seed=5)
    (summary,) = be.compare(scenario, 300, workers=1)  # enough to be played together
    for run in (1, 2, 300):
        steps, (trace,) = plain.play(scenario, policy, run), be.simulate(scenario, run=run)
        assert trace.rewards == pytest.approx([step.reward for step in steps])
        assert summary.final_regret[run - 1] == pytest.approx(steps[-1].regret)


def test_another_mean_moves_all_its_values_alike():
    moved = RATINGS.with_mean(10)
    assert moved.mean == pytest.approx(10)
    assert np.ptp(np.subtract(moved.values, RATINGS.values)) < 1e-12


def test_it_survives_its_file_in_few_lines():
    values = np.random.default_rng(0).normal(size=1000) * 1e-7
    scenario = alone(be.Ucb1(), [be.Empirical(values, range(1000)), RATINGS])
    assert from_toml(text := scenario_file.to_toml(scenario)) == scenario
    assert (text.startswith("version = 3"), len(text.splitlines()) < 500) == (True, True)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"values": []}, "values: must hold at least one"),
        ({"values": range(1001)}, "limit of 1,000 values"),
        ({"values": [1, float("nan")]}, "values: must be from"),
        ({"values": "12"}, "values: must be a list"),
        ({"values": [1, 2], "counts": [1]}, "for each of the 2 values, not 1"),
        ({"values": [1, 2], "counts": [0, 0]}, "counts: must not all be 0"),
        ({"values": [1, 2], "counts": [1, -1]}, "counts: must be from 0"),
        ({"values": [1], "changes": [(2, 1)]}, "not Empirical ones"),
    ],
)
def test_bad_fields_are_refused(fields, words):
    with pytest.raises(be.BanditError, match=words):
        be.Empirical(**fields)
