"""Drifting means, regret against the best fixed arm, and the policies that forget."""

from dataclasses import replace
from math import hypot, log, sqrt

import numpy as np
import pytest
from scipy import stats

import bandit_explorer as be
from bandit_explorer.base.errors import BanditError
from bandit_explorer.io.documents import scenario_file
from bandit_explorer.lessons.lesson import Page
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.simulation.tape import Tape
from tests.lessons.pages import Shown
from tests.oracles import plain
from tests.support.long_experiments import compare, standing
from tests.support.samples import alone, coins, from_toml, gaussians, trace_of

SWITCH = [be.Bernoulli(0.8, changes=[(1001, 0.1)]), be.Bernoulli(0.4)], 2000
BURST = [*coins(0.5, 0.3), be.Bernoulli(0.4, changes=[(3000, 0.9), (5000, 0.4)])], 10_000
WALKS = [be.Gaussian(0, drift=0.01)] * 10, 10_000
INDEX = be.Index("mean + sqrt(0.5*log(t)/N)")


@pytest.mark.parametrize(
    ("policy", "regret", "error"),
    [
        (be.EpsilonGreedy(0.1, initial=0), 3150, 50),
        (be.EpsilonGreedy(0.1, initial=0, step=0.1), 1518, 7),
    ],
    ids=["averages", "constant step"],
)
def test_regret_on_random_walks_is_that_of_an_independent_simulation(policy, regret, error):
    page = Shown("changing-arms", "A constant step")  # Its runs are played for the lesson anyway.
    assert page.scenario.environment == alone(policy, *WALKS).environment
    policies = [replace(each, name="") for each in page.scenario.policies]
    summary = page.results[policies.index(policy)]
    assert summary.runs >= 500
    assert abs(summary.regret_mean - regret) < 3.5 * hypot(summary.regret_se, error)


def test_regret_after_a_switch_is_that_of_an_independent_simulation():
    (summary,) = compare(alone(be.SwUcb(200, 0.5), *SWITCH), 500)  # A lesson has just these runs.
    assert abs(summary.regret_mean - 64.9) < 3.5 * hypot(summary.regret_se, 0.1)


@pytest.mark.parametrize(
    ("policy", "regret", "error"),
    [(INDEX, 658, 3), (be.SwUcb(1200, 0.5), 286, 2), (be.DUcb(0.9975, 0.5), 593.3, 0.6)],
    ids=["index", "window", "discount"],
)
def test_regret_in_a_burst_is_that_of_an_independent_simulation(policy, regret, error):
    found = standing(alone(policy, *BURST), 400)
    assert abs(found.regret_mean - regret) < 3.5 * hypot(found.regret_se, error)


def means_of(arms, horizon, run=1):
    return trace_of(be.Uniform(), arms, horizon, run=run).means_in(np.arange(1, horizon + 1))


def means_on_tape(arms, horizon):
    """The same means, without the cost of playing a long run."""
    tape = Tape(Environment(tuple(arms), horizon), seed=0, run=1)
    return tape.means.at(np.arange(1, horizon + 1))


def test_a_run_has_the_means_of_its_tape():
    arms = [be.Gaussian(3, drift=0.2), be.Bernoulli(1, drift=0.3), be.Beta(0, 5, drift=7)]
    assert (means_of(arms, 100) == means_on_tape(arms, 100)).all()


def test_the_steps_are_independent_and_normal_with_the_stated_deviation():
    means = means_on_tape([be.Gaussian(3, drift=0.2)] * 2, 70_000)  # past one block of the walk
    steps = np.diff(means, axis=0) / 0.2
    assert means[0].tolist() == [3, 3]
    assert stats.kstest(steps.ravel(), "norm").pvalue > 0.001
    pairs = [steps[1:, 0], steps[:-1, 0], steps[1:, 1]]
    assert np.abs(np.corrcoef(pairs) - np.eye(3)).max() < 4 / sqrt(len(steps))


def test_a_reflected_mean_spreads_evenly_over_its_range():
    means = means_on_tape([be.Bernoulli(1, drift=0.3), be.Beta(0, 5, drift=7)], 20_000)[50::25]
    assert stats.kstest(means.ravel(), "uniform").pvalue > 0.001


def test_a_longer_horizon_only_adds_to_a_walk():
    arms = [be.Gaussian(0, drift=1, changes=[(20, 5)]), be.Bernoulli(0.5)]
    short, long = means_of(arms, 30), means_of(arms, 300)
    assert (short == long[:30]).all()
    assert short[19, 0] == 5 != short[20, 0]


def test_stored_walks_replay():
    """Files that hold `drift` rely on these numbers."""
    arm = be.Gaussian(0, drift=1)
    walk = [plain.mean_at(plain.walked(arm, 1, 0, 1, 4), t) for t in (1, 2, 3, 4)]
    assert means_of([arm, arm], 4)[:, 0].tolist() == walk


def test_a_sweep_of_drift_is_its_comparisons():
    scenario = alone(be.SwUcb(20), [be.Bernoulli(0.5, changes=[(9, 0.7)]), be.Gaussian(0.6)], 60)
    result = be.sweep(scenario, "arms.1.drift", [0, 0.01, 0.3], 6)
    for point, (mean,) in enumerate(result.regret_mean.tolist()):
        assert mean == be.compare(result.opened(point, 0))[0].regret_mean
    assert len(set(result.regret_mean.ravel())) == 3


def test_best_fixed_regret_by_hand():
    """Greedy commits to the first constant, which pays 3 until round 5, and then 0."""
    arms = [be.Gaussian(3, 0, changes=[(5, 0)]), be.Gaussian(2, 0)]
    (trace,) = be.simulate(replace(alone(be.Greedy(), arms, 8), regret="best-fixed"))
    # It gets 3, 5, 8, 11, 11, ...; arm 1 would have 3, 6, 9, 12, 12, ...; arm 2 has 2t.
    assert trace.regret.tolist() == trace.realised_regret.tolist() == [0, 1, 1, 1, 1, 1, 3, 5]


@pytest.mark.parametrize("drift", [0, 0.05])
def test_best_fixed_regret_follows_its_definition_and_can_be_negative(drift):
    arms = [be.Bernoulli(0.9, changes=[(101, 0.1)]), be.Bernoulli(0.1, changes=[(101, 0.9)])]
    arms = [replace(arm, drift=drift) for arm in arms]
    scenario = replace(alone(be.SwUcb(30, 0.3), arms, 200), regret="best-fixed")
    (summary,), curves = be.compare(scenario, 4), []
    for run in (1, 2, 3, 4):
        (trace,), own = be.simulate(scenario, run=run), plain.sampled(arms, 0, run, 200)
        means = np.array([[plain.mean_at(arm, t) for arm in own] for t in range(1, 201)])
        best = means.cumsum(axis=0).max(axis=1)
        curves.append(best - means[np.arange(200), trace.arms - 1].cumsum())
        assert trace.regret == pytest.approx(curves[-1])
        assert trace.realised_regret == pytest.approx(best - trace.rewards.cumsum())
        assert summary.final_realised_regret[run - 1] == pytest.approx(trace.realised_regret[-1])
    assert summary.mean_curve == pytest.approx(np.mean(curves, axis=0)[summary.rounds - 1])
    assert np.min(curves) < 0


def test_on_fixed_means_the_two_regrets_are_one():
    scenario = alone(be.Ucb1(), gaussians(0, 1), 50)
    usual, fixed = (
        be.compare(replace(scenario, regret=r), 9)[0] for r in ("each-round", "best-fixed")
    )
    assert usual.final_regret.tolist() == fixed.final_regret.tolist()


def test_only_exp3s_bound_holds_and_only_against_the_best_fixed_arm():
    scenario = be.Scenario(arms=SWITCH[0], policies=[be.Exp3(), be.Ucb1()], horizon=2000)
    assert not any(row.applies for row in be.bounds(scenario))
    fixed = replace(scenario, regret="best-fixed")
    assert [(row.bound, row.value) for row in be.bounds(fixed) if row.applies] == [
        ("exp3", pytest.approx(sqrt(2 * 2000 * 2 * log(2))))
    ]


def test_a_beat_changes_a_mean_from_the_round_that_the_page_has_reached():
    beats = ["play to 40", "set arms.1.from_now = 0.1", "play to 60", "set arms.1.from_now = 0.9"]
    page = Page.read(alone(be.Ucb1(), coins(0.8, 0.4), 99), round=1, beats=beats)
    assert page.scene(4).scenario.arms[0] == be.Bernoulli(0.8, changes=[(40, 0.1), (60, 0.9)])


def test_the_new_keys_survive_their_file_and_are_left_out_where_they_say_nothing():
    plain_one = alone(be.Ucb1(), coins(0.5, 0.6), 9)
    assert not {"regret", "drift"} & set(scenario_file.to_toml(plain_one).split())
    for scenario in (
        replace(plain_one, regret="best-fixed"),
        plain_one.with_arm(0, be.Bernoulli(0.5, drift=0.01)),
    ):
        assert from_toml(scenario_file.to_toml(scenario)) == scenario


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: be.TwoPoint(0, 1, 0.5, drift=0.1), "drift: is for Bernoulli, Gaussian and Beta"),
        (lambda: be.Bernoulli(0.5, drift=-1), "drift: must be from 0"),
        (lambda: alone(be.Ucb1(), WALKS[0], 2_000_001), "at most 2,000,000 while 10 arms drift"),
        (lambda: alone(be.Peeker(), WALKS[0], 9), "needs means that never change"),
        (lambda: be.SwUcb(0.5), "window: must be a whole number from 1"),
        (lambda: be.DUcb(0), "discount: must be above 0"),
        (lambda: replace(alone(be.Ucb1(), coins(0, 1)), regret="fixed"), "mean 'best-fixed'"),
    ],
)
def test_what_cannot_be_is_refused(make, words):
    with pytest.raises(BanditError, match=words):
        make()
