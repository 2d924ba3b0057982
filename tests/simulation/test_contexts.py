"""Runs with contexts: against the slow definition, and alike in every engine."""

import tracemalloc
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import chisquare

import bandit_explorer as be
from bandit_explorer.model.bandit.contexts.arrivals import Arrivals, context_lanes
from bandit_explorer.simulation.batch_engine import BatchEngine
from bandit_explorer.simulation.tape import Tape
from tests.oracles import plain, plain_contexts
from tests.support.contexts import FORMS, LINEAR, with_context
from tests.support.samples import SYMMETRIC, each

each_form = pytest.mark.parametrize("scenario", FORMS.values(), ids=FORMS)
pytestmark = pytest.mark.filterwarnings("ignore::bandit_explorer.AssumptionWarning")


def rows_in(context, rounds, runs):
    """The rows of some rounds, with a column for each of so many runs."""
    return Arrivals(context, context_lanes(context, 1, range(1, runs + 1)), np.array(rounds)).rows


@each_form
def test_a_run_has_the_contexts_pulls_rewards_and_regret_of_the_definition(scenario):
    (trace,) = be.simulate(scenario, run=2)
    steps = plain.play(plain_contexts.as_changes(scenario, 2), scenario.policies[0], run=2)
    np.testing.assert_allclose(trace.contexts, plain_contexts.contexts_of(scenario, 2), atol=1e-9)
    assert trace.arms.tolist() == [step.arm for step in steps]
    np.testing.assert_allclose(trace.rewards, [step.reward for step in steps], atol=1e-9)
    np.testing.assert_allclose(trace.regret, [step.regret for step in steps], atol=1e-9)
    np.testing.assert_allclose(trace.at(41).indices, steps[40].indices, atol=1e-9)
    if scenario.context.rows:
        assert (trace.context_rows - 1).tolist() == plain_contexts.rows_of(scenario, 2)


@each_form
def test_the_best_fixed_arm_is_the_best_for_the_contexts_that_came(scenario):
    scenario = replace(scenario, regret="best-fixed")
    (trace,) = be.simulate(scenario)
    means = np.array(plain_contexts.means_of(scenario, 1))
    earned = means[trace.arms - 1, np.arange(scenario.horizon)].cumsum()
    expected = means.cumsum(axis=1).max(axis=0) - earned
    np.testing.assert_allclose(trace.regret, expected, atol=1e-9)
    assert be.compare(scenario, 3, workers=1)[0].final_regret[0] == pytest.approx(expected[-1])


@each_form
def test_a_batch_plays_each_run_of_each_environment_as_it_is_played_alone(scenario):
    policy = be.Exp3() if scenario.context.dimension > 4 else be.LinUcb()
    swapped = replace(scenario, arms=scenario.arms[::-1])
    scenarios = [replace(each, policies=[policy]) for each in (scenario, swapped)]
    engine = BatchEngine(
        policy, [each.environment for each in scenarios], scenario.seed, range(2, 4)
    )
    choices = engine.play(scenario.horizon)
    traces = [be.simulate(each, run=run)[0] for each in scenarios for run in (2, 3)]
    assert (choices.T + 1).tolist() == [trace.arms.tolist() for trace in traces]
    assert engine.regret.tolist() == [trace.regret[-1] for trace in traces]


@each([policy for policy in SYMMETRIC if policy.kind != "ucb-known-variance"])
def test_every_policy_chooses_alike_alone_and_in_a_wide_batch(policy):
    """The batch is so wide that it computes its contexts in several blocks of rounds."""
    scenario = replace(FORMS["a table"], policies=[policy], horizon=30)
    choices = BatchEngine(policy, [scenario.environment], scenario.seed, range(1, 2001)).play(30)
    assert (choices[:, 1998] + 1).tolist() == be.simulate(scenario, run=1999)[0].arms.tolist()


def test_all_policies_and_all_arms_meet_the_same_contexts():
    scenario = replace(FORMS["drawn"], policies=[be.Uniform(), be.Thompson()])
    first, second = be.simulate(scenario)
    other_arms = be.simulate(replace(scenario, arms=scenario.arms[:2]))[0]
    assert first.contexts.tolist() == second.contexts.tolist() == other_arms.contexts.tolist()
    assert first.contexts.tolist() != be.simulate(scenario, run=2)[0].contexts.tolist()


def test_features_change_nothing_for_a_policy_that_ignores_them():
    arms = [be.Gaussian(0.5), be.Bernoulli(0.75), be.Gaussian(-0.25)]
    (plain_trace,) = be.simulate(replace(LINEAR, theta=(), arms=arms))
    (trace,) = be.simulate(LINEAR)
    assert trace.rewards.tolist() == plain_trace.rewards.tolist()
    assert trace.regret.tolist() == plain_trace.regret.tolist()


@pytest.mark.parametrize("count", [1, 2, 32, 33, 37, 1000, 100_000])
def test_each_pass_of_shuffled_rows_has_every_row_once(count):
    passes = rows_in(be.Context(rows=count, order="shuffled"), range(1, 2 * count + 1), runs=1)
    first, second = passes.reshape(2, count)
    assert sorted(first) == sorted(second) == list(range(count))
    assert count < 3 or first.tolist() != second.tolist()


@pytest.mark.parametrize(("count", "rounds"), [(4, [1, 2, 3]), (33, [1, 2]), (50, [57, 65])])
def test_shuffled_rows_come_in_every_order_equally_often(count, rounds):
    rows = rows_in(be.Context(rows=count, order="shuffled"), rounds, runs=40_000)
    seen = Counter(map(tuple, rows.T.tolist()))
    assert len(seen) == np.prod(count - np.arange(len(rounds)))
    assert chisquare(list(seen.values())).pvalue > 0.001


def test_a_late_rounds_row_needs_no_table_of_runs_by_rows():
    context = be.Context(rows=100_000, order="shuffled")
    tracemalloc.start()
    rows_in(context, [10**7], runs=1000)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 10**6


def test_a_long_runs_means_are_found_without_holding_all_its_contexts():
    context = be.Context(rows=np.arange(600).reshape(3, 200), order="as-given")
    arms = [be.Gaussian(weights=[1] + [0] * 199), be.Gaussian(0)]
    tape = Tape(with_context(context, arms, horizon=30_000).environment, seed=0, run=1)
    tracemalloc.start()
    means = tape.means.of_arm(0, np.arange(1, 30_001))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert means.tolist() == [0, 200, 400] * 10_000
    assert peak < 10**7  # All the contexts would take 48 MB.


def test_a_batchs_memory_does_not_grow_with_its_rounds():
    scenario = FORMS["drawn"]
    engine = BatchEngine(
        be.Ucb1(), [replace(scenario.environment, horizon=10**6)], 0, range(1, 500)
    )
    peaks = []
    for stretches in (2, 12):
        tracemalloc.start()
        for _ in range(stretches):
            engine.play(50)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.2 * peaks[0]


def test_a_table_of_constants_as_given_pays_its_own_cells():
    columns = [[3, -1, 4, 1.5], [2, 7, 1, 8]]
    arms = [be.Gaussian(means=column, sd=0) for column in columns]
    context = be.Context(rows=4, order="as-given")
    (trace,) = be.simulate(
        be.Scenario(context=context, arms=arms, policies=[be.Greedy()], horizon=6)
    )
    # After one pull each, arm 2 leads with 7, then has 4, then 5.33, then 4.5.
    assert trace.rewards.tolist() == [3, 7, 1, 8, 2, 7]
    assert trace.regret.tolist() == [0, 0, 3, 3, 4, 4]
    assert trace.environment.reward_limits == (-1, 8)
