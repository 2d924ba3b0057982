"""Many different rewards fit in a scenario, which starts with what suits them."""

import math
import statistics
from collections import Counter

import numpy as np
import pytest

import bandit_explorer as be
from bandit_explorer.io.tables.rewards import observations
from bandit_explorer.io.tables.rewards.starter import starting_scenario
from tests.support.tables import HEADLINES, as_text, read

CHANCE = np.random.default_rng(1)
SHAPES = {
    "normal": CHANCE.normal(1000.4, 0.2, 6000),
    "long tail": CHANCE.lognormal(0, 2.5, 6000),
    "common price": np.where(CHANCE.random(6000) < 0.6, 9.99, CHANCE.uniform(0, 20, 6000)),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_condensing_keeps_the_mean_the_range_and_nearly_the_spread(shape, monkeypatch):
    monkeypatch.setattr(observations, "_BLOCK", 1500)
    rewards = SHAPES[shape].tolist()
    found = read(as_text([("x", "y"), *(("A", x) for x in rewards), ("B", 0.1), ("B", 0.3)]))
    (arm, other), (notice,) = found.arms, found.notices
    assert len(arm.values) <= 1000
    assert sum(arm.counts) == 6000
    assert arm.mean == pytest.approx(math.fsum(rewards) / 6000, rel=1e-14)
    assert arm.support == (min(rewards), max(rewards))
    assert arm.deviation == pytest.approx(statistics.pstdev(rewards), rel=1e-4)
    assert dict(zip(arm.values, arm.counts, strict=True)).get(9.99, 0) == Counter(rewards)[9.99]
    assert other.values == (0.1, 0.3)
    assert notice.startswith("Condensed to at most 1,000 different values each: 'A'.")


def test_as_many_values_as_an_arm_holds_stay_as_they_are():
    found = read(as_text([("A", "B"), *((n / 8, -n / 8) for n in range(1000))]))
    assert found.arms[0].values == tuple(n / 8 for n in range(1000))
    assert found.notices == []


def test_the_most_arms_with_the_longest_numbers_fit_in_a_file(tmp_path):
    rewards = CHANCE.normal(-1e-7, 1e-8, (400, 200))
    found = read(as_text([[f"arm {k}" for k in range(200)], *rewards.tolist()]))
    be.save(scenario := starting_scenario(found.arms), path := tmp_path / "a.toml")
    assert path.stat().st_size < 2.5e6
    assert be.load(path) == scenario
    assert scenario.environment.means == pytest.approx(rewards.mean(axis=0), rel=1e-13, abs=0)


def test_ratings_get_the_sigma_that_the_theorems_need():
    scenario = starting_scenario(read("x,stars\nA,1\nA,4\nA,5\nB,3\nB,4").arms)
    assert [policy.sigma for policy in scenario.policies[:2]] == [2, 2]
    assert not any(policy.warning(scenario.environment) for policy in scenario.policies)


def regrets(scenario):
    return [summary.regret_mean for summary in be.compare(scenario, 8, workers=1)]


def test_rare_clicks_start_with_policies_and_a_horizon_that_beat_an_even_split():
    scenario = starting_scenario([be.Bernoulli(c / n) for _, c, n in HEADLINES], "a/news.csv")
    assert [policy.kind for policy in scenario.policies] == ["kl-ucb", "thompson", "uniform"]
    assert scenario.title == "news (true mean = the table's mean)"
    *adaptive, even = (
        trace.regret_after(np.array([scenario.horizon]))[0] for trace in be.simulate(scenario)
    )
    assert max(adaptive) < 0.6 * even


@pytest.mark.parametrize("unit", [1e-4, 1, 1e4])
def test_other_rewards_get_a_sigma_in_their_own_unit(unit):
    rewards = unit * np.random.default_rng(2).normal((100, 100.5, 101), 1, (300, 3))
    scenario = starting_scenario(read(as_text([list("ABC"), *rewards.tolist()])).arms)
    assert [p.sigma / unit for p in scenario.policies[:2]] == pytest.approx([1, 1], rel=0.15)
    *adaptive, even = regrets(scenario)
    assert max(adaptive) < 0.3 * even


@pytest.mark.parametrize(
    "text", ["x,y\nA,2\nB,2", "x,y\nA,2\nB,3", "x,y\nA,0\nB,0", "x,y\nA,-1e9\nA,1e9\nB,1e-300"]
)
def test_arms_with_no_spread_or_no_gap_still_start(text):
    assert len(be.simulate(starting_scenario(read(text).arms))) == 3
