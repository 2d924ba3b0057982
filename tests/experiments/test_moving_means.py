"""Moving means of many runs, against the same runs played one by one and averaged in a loop."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy.stats import sem

import bandit_explorer as be
from bandit_explorer.experiments import schedule
from bandit_explorer.experiments.batch import Batch
from bandit_explorer.experiments.comparison import Comparison
from bandit_explorer.experiments.each_round import counted_rounds
from bandit_explorer.experiments.execution import run_experiment
from bandit_explorer.experiments.moving_means import MovingWindow, Quantity
from tests.oracles import plain
from tests.support.samples import alone, coins, gaussians

RUNS = 8
POLICY = be.EpsilonGreedy(0.2, initial=0)
SWITCH = [be.Bernoulli(0.8, changes=[(16, 0.1)]), be.Bernoulli(0.4)]
SCENARIOS = {
    "two best coins": alone(POLICY, coins(0.3, 0.6, 0.6), 40),
    "far from 0": alone(POLICY, gaussians(1000, 1001), 40),
    "drawn": alone(POLICY, [be.Gaussian(mean_from="normal(4, 0.5)")] * 3, 40),
    "a change": alone(POLICY, SWITCH, 40),
    "against the best fixed arm": replace(alone(POLICY, SWITCH, 40), regret="best-fixed"),
}


@cache
def by_hand(scenario, runs=RUNS):
    """For each quantity, what each round of each run adds to it: (runs, rounds, columns)."""
    added = {quantity: [] for quantity in Quantity}
    rounds = np.arange(scenario.horizon)
    for run in range(1, runs + 1):
        (trace,) = be.simulate(scenario, run=run)
        arms = plain.sampled(scenario.arms, 0, run, scenario.horizon)
        means = np.array([[plain.mean_at(arm, t + 1) for arm in arms] for t in rounds])
        own, best = means[rounds, trace.arms - 1], means.max(axis=1)
        benchmark = best
        if scenario.environment.best_fixed:  # It is the arm whose total so far is highest.
            benchmark = np.diff(means.cumsum(axis=0).max(axis=1), prepend=0)
        added[Quantity.REWARD].append(trace.rewards[:, None])
        added[Quantity.REGRET].append((benchmark - own)[:, None])
        added[Quantity.BEST_PULLS].append((own == best)[:, None])
        added[Quantity.PULLS].append(trace.arms[:, None] == np.arange(1, len(arms) + 1))
    return {quantity: np.array(rows, float) for quantity, rows in added.items()}


def measured(scenario, windows, runs=RUNS):
    specs = Comparison.specs(replace(scenario, runs=runs), windows)
    return run_experiment(specs, workers=1)[specs[0]].moving_means


def assert_as_by_hand(scenario, windows, runs=RUNS):
    found = measured(scenario, windows, runs)
    for window in windows:
        added = by_hand(scenario, runs)[window.quantity]
        ends = counted_rounds(scenario.horizon)
        each_run = np.array([added[:, max(t - window.length, 0) : t].mean(axis=1) for t in ends])
        np.testing.assert_allclose(found[window].mean, each_run.mean(axis=1), atol=1e-7)
        np.testing.assert_allclose(found[window].error, sem(each_run, axis=1), atol=1e-7)


@pytest.mark.filterwarnings("ignore:Precision loss")
@pytest.mark.parametrize("together", [True, False], ids=["together", "alone"])
@pytest.mark.parametrize("name", SCENARIOS)
def test_a_moving_mean_and_its_error_are_those_of_each_runs_own(name, together, monkeypatch):
    monkeypatch.setattr(Batch, "uses_batch_engine", together)
    windows = tuple(
        MovingWindow(quantity, length) for quantity in Quantity for length in (1, 7, 40)
    )
    assert_as_by_hand(SCENARIOS[name], windows)


@pytest.mark.filterwarnings("ignore:Precision loss")
@pytest.mark.parametrize("together", [True, False], ids=["together", "alone"])
def test_a_window_takes_in_the_rounds_that_a_long_run_does_not_report(together, monkeypatch):
    monkeypatch.setattr(Batch, "uses_batch_engine", together)
    scenario = alone(be.Ucb1(), gaussians(0, 0.1), 5003)
    windows = (
        MovingWindow(Quantity.REGRET, 1),
        MovingWindow(Quantity.REWARD, 2),
        MovingWindow(Quantity.PULLS, 333),
    )
    assert_as_by_hand(scenario, windows, runs=3)


def test_how_the_runs_are_cut_changes_no_digit(monkeypatch):
    windows = tuple(MovingWindow(quantity, 7) for quantity in Quantity)
    whole = measured(SCENARIOS["drawn"], windows)
    monkeypatch.setattr(schedule, "_MOST_ROWS", 3)
    np.testing.assert_equal(measured(SCENARIOS["drawn"], windows), whole)


def test_a_batch_is_small_enough_for_the_windows_that_it_keeps_open():
    scenario = replace(alone(POLICY, coins(*[0.5] * 100), 2000), runs=1000)
    (job,) = schedule._jobs(Comparison.specs(scenario, (MovingWindow(Quantity.PULLS, 1000),)))
    # In round 1,000 a thousand windows are open, and each holds a float for each arm of each run.
    assert 0 < schedule._most_rows(job) * 1000 * 100 * 8 <= 2**26
