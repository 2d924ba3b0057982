"""What many runs earn and pull in each round, against the same runs played one by one."""

import csv
import tracemalloc
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy.stats import sem

import bandit_explorer as be
from bandit_explorer.experiments.batch import Batch
from bandit_explorer.experiments.regret import RegretMeasure
from tests.oracles import plain
from tests.support.classes import scripted
from tests.support.covering import covering
from tests.support.samples import alone, coins, gaussians

ARMS = {
    "two best coins": coins(0.3, 0.6, 0.6),
    "every kind": [be.TwoPoint(-1, 2, 0.45), be.Bernoulli(0.6), be.Gaussian(0.5), be.Beta(0.4, 5)],
    "a change": [be.Bernoulli(0.8, changes=[(20, 0.1)]), be.Bernoulli(0.4)],
    "drawn": [be.Gaussian(mean_from="normal(4, 0.5)")] * 3,
    "huge": gaussians(-1e9, 1e9, sd=1e9),
    "tiny": gaussians(1e-9, 2e-9, sd=1e-9),
    "far from 0": gaussians(1e6, 1e6 + 1),
    "one far below": gaussians(-1e6, 0, 0.5),
    "a rare prize": [be.TwoPoint(0, 1e6, 1e-6), be.Bernoulli(0.5)],
}
POLICY, RUNS = be.EpsilonGreedy(0.2, initial=0), 12


@cache
def one_by_one(scenario):
    """With a row for each run: the rewards, the arms, and whether each was that round's best."""
    rewards = []
    arms = []
    is_best = []
    for run in range(1, RUNS + 1):
        (trace,) = be.simulate(scenario, run=run)
        own = plain.sampled(scenario.arms, 0, run, scenario.horizon)
        means = [[plain.mean_at(arm, t) for arm in own] for t in range(1, scenario.horizon + 1)]
        rewards.append(trace.rewards)
        arms.append(trace.arms)
        is_best.append([row[k - 1] == max(row) for row, k in zip(means, trace.arms, strict=True)])
    return np.array(rewards), np.array(arms), np.array(is_best)


def assert_close(found, expected):
    """Each to four digits, or else within a thousandth of the usual one."""
    np.testing.assert_allclose(found, expected, 1e-4, 1e-3 * np.median(np.abs(expected)))


@pytest.mark.parametrize("lockstep", [True, False], ids=["together", "alone"])
@pytest.mark.parametrize("arms", ARMS)
def test_the_means_of_each_round_and_of_the_totals(arms, lockstep, monkeypatch):
    monkeypatch.setattr(Batch, "uses_batch_engine", lockstep)
    scenario = alone(POLICY, ARMS[arms], 50)
    (summary,), (rewards, pulled, is_best) = be.compare(scenario, RUNS), one_by_one(scenario)
    rounds, totals = summary.each_round, rewards.cumsum(axis=1)
    assert rounds.rounds.tolist() == list(range(1, 51))
    assert_close(rounds.reward, rewards.mean(axis=0))
    assert_close(rounds.reward_se, sem(rewards))
    assert rounds.best_arm_share == pytest.approx(is_best.mean(axis=0))
    for arm, shares in enumerate(rounds.arm_shares.T, 1):
        assert shares == pytest.approx((pulled == arm).mean(axis=0))
    found = summary.total_reward_curve, summary.total_reward_se_curve
    np.testing.assert_allclose(found, (totals.mean(axis=0), sem(totals)), 1e-7)
    means = rewards.mean(axis=1)
    np.testing.assert_allclose((summary.reward_mean, summary.reward_se), (means.mean(), sem(means)))


def test_runs_that_all_earn_the_same_have_no_error():
    (summary,) = be.compare(alone(be.Ucb1(), gaussians(0.1, 0.7, 0.33, sd=0), 30), 5)
    assert (summary.each_round.reward_se == 0).all()
    assert summary.each_round.reward[:3] == pytest.approx([0.1, 0.7, 0.33], abs=1e-11)


@pytest.mark.parametrize("runs", [RUNS, 5000])
def test_an_arm_far_from_the_rest_does_not_blur_their_standard_error(runs):
    scenario = alone(be.Ucb1(), gaussians(-1e8, 0), 3)
    luck = [plain.uniform(0, run, plain.REWARDS, 2, 2) for run in range(1, runs + 1)]
    expected = sem([plain.reward(scenario.arms[1], cell) for cell in luck])
    assert be.compare(scenario, runs)[0].each_round.reward_se[2] == pytest.approx(expected, 1e-4)


def test_one_run_has_no_standard_error():
    (summary,) = be.compare(alone(POLICY, coins(0.3, 0.6), 9), 1)
    assert np.isnan([summary.reward_se, *summary.each_round.reward_se]).all()


@pytest.mark.parametrize(("horizon", "lockstep"), covering([2000, 2001, 21_000], [True, False]))
def test_a_long_run_is_counted_in_2000_rounds(horizon, lockstep, monkeypatch):
    monkeypatch.setattr(Batch, "uses_batch_engine", lockstep)
    scenario = alone(be.Ucb1(), gaussians(0, 0.1), horizon)
    rounds = be.compare(scenario, 2)[0].each_round
    kept = rounds.rounds.tolist()
    assert (len(set(kept)), kept[:200], kept[-1]) == (2000, list(range(1, 201)), horizon)
    rewards = np.mean([be.simulate(scenario, run=run)[0].rewards for run in (1, 2)], axis=0)
    assert rounds.reward == pytest.approx(rewards[rounds.rounds - 1], abs=1e-9)


def test_the_charts_as_csv(qapp, tmp_path):
    scenario = replace(alone(POLICY, ARMS["a change"], 50), runs=RUNS)
    rewards, pulled, is_best = one_by_one(scenario)
    totals = rewards.cumsum(axis=1)
    for view, values in {
        "mean-reward": rewards,
        "best-arm-now": is_best.astype(float),
        "total-reward": totals,
        "running-reward": totals / np.arange(1, 51),
        "arm-shares": np.stack([pulled == 1, pulled == 2], axis=2).reshape(RUNS, -1) * 1.0,
    }.items():
        be.save_figure(scenario, tmp_path / "a.csv", view=view)
        header, *rows = csv.reader((tmp_path / "a.csv").read_text(encoding="utf-8").splitlines())
        columns = [key for key in header if key not in ("arm", "name")]
        assert columns == ["policy", "round", "value", "se"]
        assert sorted({int(row[1]) for row in rows}) == list(range(1, 51))
        found = np.array([row[-2:] for row in rows], float).T
        np.testing.assert_allclose(found, (values.mean(axis=0), sem(values)), 1e-9, 1e-12)


def peak_bytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_memory_does_not_grow_with_runs_times_horizon():
    def peak(horizon):
        scenario = alone(be.Gradient(), coins(0.4, 0.6), horizon)
        return peak_bytes(lambda: be.compare(scenario, 1000, workers=1))

    short = peak(2000)
    assert peak(4000) - short < 1000 * 2000 / 2  # half a byte for each further pull


def test_nor_does_it_for_a_class():
    policy = be.PythonPolicy(scripted([1, 2] * 10_000))
    scenario = alone(policy, coins(0.4, 0.6), 20_000)

    def peak(runs):
        batch = Batch(
            policy, (scenario.environment,), 0, range(1, runs + 1), RegretMeasure(detailed=True)
        )
        return peak_bytes(batch.play)

    few = peak(2)
    assert peak(12) - few < 10 * 20_000 / 2
