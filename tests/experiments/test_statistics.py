"""A comparison's numbers, against numpy on the traces of its runs."""

from dataclasses import replace
from math import log, sqrt

import numpy as np
import pytest

import bandit_explorer as be
from bandit_explorer.experiments.batch import Batch
from bandit_explorer.experiments.measure import checkpoints
from bandit_explorer.simulation.batch_engine import BatchEngine
from bandit_explorer.theory import bounds
from bandit_explorer.theory.bounds import linear
from tests.support.samples import alone, coins, gaussians

RUNS = 80
T = 450
DELTA = 0.2
GAPS = np.array([1.5, 0, 0, 3])
# So noisy that Hoeffding's bounds, which assume rewards in [0, 1], fail in some runs.
NOISY = alone(be.UcbHoeffding(DELTA), gaussians(*(3 - GAPS), sd=6), T, seed=4)


def quantile(values, level):
    return np.quantile(values, level - 1e-12, axis=0, method="inverted_cdf")


@pytest.fixture(scope="module")
def arms():
    """A row a run, from 0."""
    return np.array([be.simulate(NOISY, run=run)[0].arms - 1 for run in range(1, RUNS + 1)])


@pytest.fixture(scope="module", params=[True, False], ids=["in lock step", "one by one"])
def summary(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Batch, "uses_batch_engine", request.param)
        return be.compare(NOISY, RUNS, workers=1)[0]


def test_the_numbers_at_the_horizon(summary, arms):
    finals = GAPS[arms].sum(axis=1)
    assert (summary.runs, summary.delta) == (RUNS, DELTA)
    assert summary.final_regret.tolist() == finals.tolist()
    assert summary.regret_mean == pytest.approx(finals.mean(), rel=1e-12)
    assert summary.regret_se == pytest.approx(finals.std(ddof=1) / sqrt(RUNS), rel=1e-12)
    found = [summary.regret_q10, summary.regret_median, summary.regret_q_1_minus_delta]
    found += [summary.regret_q90, summary.regret_max]
    assert found == [quantile(finals, level) for level in (0.1, 0.5, 0.8, 0.9, 1)]
    assert finals[summary.median_run - 1] == quantile(finals, 0.5)
    assert finals[summary.worst_run - 1] == finals.max()


def test_the_curves(summary, arms):
    regret = GAPS[arms].cumsum(axis=1)[:, summary.rounds - 1]
    np.testing.assert_allclose(summary.mean_curve, regret.mean(axis=0), rtol=1e-12)
    np.testing.assert_allclose(summary.se_curve, regret.std(axis=0, ddof=1) / sqrt(RUNS), 1e-12)
    assert set(summary.quantile_curves) == {0.1, 0.5, 0.8, 0.9}
    for level, curve in summary.quantile_curves.items():
        assert curve.tolist() == quantile(regret, level).tolist()


def test_pulls_count_every_best_arm_and_decompose_the_regret(summary, arms):
    shares = np.isin(arms, [1, 2]).cumsum(axis=1).mean(axis=0) / np.arange(1, T + 1)
    np.testing.assert_allclose(summary.best_arm_curve, shares[summary.rounds - 1])
    assert summary.best_arm_share == pytest.approx(shares[-1])
    assert summary.mean_pulls == pytest.approx(np.bincount(arms.ravel()) / RUNS)
    assert summary.mean_pulls @ GAPS == pytest.approx(summary.regret_mean)


def test_a_run_crosses_a_bound_if_it_does_so_in_any_round(summary, arms):
    regret = GAPS[arms].cumsum(axis=1)
    t = np.arange(1, T + 1)
    L = log(2 * 4 * T / DELTA)
    limits = {
        "slides": 2 * 4 * np.sqrt(2 * t * L),
        "slides-sqrt-kt": GAPS.sum() + np.sqrt(2 * 3 * t * L),
        "slides-gap": sum(gap + 2 * L / gap for gap in (1.5, 3)),
    }
    expected = {bound: (regret > limit).any(axis=1).mean() for bound, limit in limits.items()}
    assert summary.crossed == pytest.approx(expected)
    assert 0 < (regret > limits["slides-sqrt-kt"])[:, -1].mean() < expected["slides-sqrt-kt"] < 1


@pytest.mark.parametrize("in_lock_step", [True, False])
def test_crossings_are_counted_with_a_context(monkeypatch, in_lock_step):
    # No run would cross LinUCB's own bound, so a lower one stands in for it.
    low = replace(linear.BOUND, value=lambda policy, environment, t: 0.6 + 0.2 * t)
    monkeypatch.setattr(bounds, "BOUNDS", (low,))
    monkeypatch.setattr(Batch, "uses_batch_engine", in_lock_step)
    scenario = replace(be.load("three-lines"), policies=[be.LinUcb()], horizon=30)
    regret = np.array([be.simulate(scenario, run=run)[0].regret for run in range(1, 21)])
    share = (regret > 0.6 + 0.2 * np.arange(1, 31)).any(axis=1).mean()
    assert 0 < share < 1
    assert be.compare(scenario, 20, workers=1)[0].crossed == {"lin-ucb": pytest.approx(share)}


def test_a_bound_for_the_horizon_is_crossed_only_there():
    scenario = alone(be.ExploreThenCommit(20), gaussians(0, 2, sd=6), 300)
    (summary,) = be.compare(scenario, 200)
    # Exploring alone costs 2 in round 1, above that formula's 1.
    share = (summary.final_regret > 40 + 260 * sqrt(2 * log(80) / 20)).mean()
    assert summary.crossed == {"etc": pytest.approx(share)}
    assert 0 < share < 1


def test_beyond_2000_runs_only_the_earlier_quantiles_are_of_a_sample():
    scenario, runs = alone(be.Uniform(), gaussians(0, 2**0.5, np.pi), 30), 6500
    choices = BatchEngine(be.Uniform(), [scenario.environment], 0, range(1, runs + 1)).play(30)
    regret = scenario.environment.gaps[choices.T].cumsum(axis=1)
    (summary,) = be.compare(scenario, runs, workers=1)
    np.testing.assert_allclose(summary.final_regret, regret[:, -1])
    np.testing.assert_allclose(summary.mean_curve, regret.mean(axis=0))
    np.testing.assert_allclose(summary.se_curve, regret.std(axis=0, ddof=1) / sqrt(runs))
    assert summary.crossed == {}
    for level in (0.1, 0.5, 0.9, 0.95):
        expected = [*quantile(regret[:2000, :-1], level), quantile(regret[:, -1], level)]
        np.testing.assert_allclose(summary.quantile_curves[level], expected)
    assert be.simulate(scenario, run=summary.worst_run)[0].regret[-1] == summary.regret_max


def test_one_run_has_no_standard_error_and_equal_runs_have_none_to_speak_of():
    scenario = alone(be.Greedy(), gaussians(1e8 / 3, 0.1, sd=0), 20)
    one, many = be.compare(scenario, 1)[0], be.compare(scenario, 77)[0]
    assert np.isnan(one.regret_se)
    assert (many.regret_mean, many.regret_se) == (one.regret_mean, 0)


@pytest.mark.parametrize(("saved", "asked", "runs"), [(1, None, 1000), (7, None, 7), (7, 1, 1)])
def test_the_runs_are_those_asked_for_else_saved_else_1000(saved, asked, runs):
    scenario = replace(alone(be.Ucb1(), coins(0, 1), 3), runs=saved)
    assert be.compare(scenario, asked)[0].runs == runs


def test_policies_that_differ_in_name_alone_each_get_a_summary():
    policies = [be.Ucb1(name="A"), be.Uniform(), be.Ucb1(name="B")]
    first, other, last = be.compare(be.Scenario(arms=coins(0, 1), policies=policies, horizon=50), 9)
    assert first.regret_mean == last.regret_mean < other.regret_mean


@pytest.mark.parametrize("horizon", [1, 2, 200, 201, 999, 12_345, 10**6 + 1, 10**7])
def test_checkpoints_are_few_and_span_the_run(horizon):
    rounds = checkpoints(horizon)
    assert (rounds[0], rounds[-1]) == (1, horizon)
    assert (np.diff(rounds) > 0).all()
    assert min(horizon, 80) <= len(rounds) <= 270


@pytest.mark.parametrize("lockstep", [True, False])
def test_progress_rises_to_one(lockstep, monkeypatch):
    monkeypatch.setattr(Batch, "uses_batch_engine", lockstep)
    shares = []
    be.compare(replace(NOISY, policies=[be.Ucb1(), be.Dmed()]), 3, progress=shares.append)
    assert np.diff(shares).min() > -1e-12
    assert shares[0] < 0.05
    assert shares[-1] == pytest.approx(1)
