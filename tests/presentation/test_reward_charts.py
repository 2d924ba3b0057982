"""The charts of reward and of shares in each round, against single runs that are averaged here."""

import csv
import io
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from pytest import approx  # noqa: PT013
from scipy import stats

import bandit_explorer as be
from bandit_explorer.presentation.charts.registry import chart_of
from tests.support.samples import coins, csv_of, shown

RUNS, HORIZON = 12, 25
ROUNDS = np.arange(1, HORIZON + 1)
POLICIES = [
    be.EpsilonGreedy(name="Dither", epsilon=0.3, initial=0),
    be.Index("mean + c*sqrt(log(t)/N)", {"c": 2}, name="Hope"),
]
ARMS = {
    "two best": coins(0.7, 0.2, 0.7),
    "drawn": [be.Gaussian(mean_from="normal(-3, 1)")] * 3,
    "changing": [be.Gaussian(1, changes=[{"round": 12, "mean": -1}]), be.Gaussian(0)],
}
on_all_arms = pytest.mark.parametrize("arms", ARMS)


def scenario_on(arms):
    return be.Scenario(arms=ARMS[arms], policies=POLICIES, horizon=HORIZON, seed=5, runs=RUNS)


@cache
def simulated_runs(arms):
    """Rewards and arms by policy, run and round; and the true means by run, round and arm."""
    scenario = scenario_on(arms)
    runs = [be.simulate(scenario, run=run) for run in range(1, RUNS + 1)]
    rewards, pulled = (
        np.array([[getattr(run[k], key) for run in runs] for k in (0, 1)])
        for key in ("rewards", "arms")
    )
    if arms == "changing":
        return rewards, pulled - 1, np.array([[[1 if t < 12 else -1, 0] for t in ROUNDS]] * RUNS)
    means = [shown(scenario, "regret", run).true_means for run in range(1, RUNS + 1)]
    return rewards, pulled - 1, np.repeat(np.array(means)[:, None], HORIZON, axis=1)


def samples(view, arms):
    """What a chart averages over the runs, by policy, run and round."""
    rewards, pulled, means = simulated_runs(arms)
    own = np.take_along_axis(means[None], pulled[..., None], axis=3)[..., 0]
    return {
        "mean-reward": rewards,
        "running-reward": rewards.cumsum(axis=2) / ROUNDS,
        "total-reward": rewards.cumsum(axis=2),
        "best-arm-now": 1.0 * (own == means.max(axis=2)),
    }[view]


def table(snapshot, view):
    header, *rows = csv.reader(io.StringIO(csv_of(snapshot, view).decode(), newline=""))
    return header, rows


def numbers(rows, column):
    return np.array([float(row[column]) for row in rows])


@on_all_arms
@pytest.mark.parametrize("view", ["mean-reward", "running-reward", "total-reward", "best-arm-now"])
def test_a_curve_and_its_table_are_the_mean_over_runs(view, arms):
    snapshot, own = shown(scenario_on(arms), view), samples(view, arms)
    header, rows = table(snapshot, view)
    assert header == ["policy", "round", "value", "se"]
    assert [row[:2] for row in rows] == [[p.name, str(t)] for p in POLICIES for t in ROUNDS]
    assert numbers(rows, 2) == approx(own.mean(axis=1).ravel(), abs=1e-8)
    assert numbers(rows, 3) == approx(stats.sem(own, axis=1).ravel(), abs=1e-4)
    chart = chart_of(snapshot)
    for curve, mean in zip(chart.curves, own.mean(axis=1), strict=False):
        assert (curve.x.tolist(), curve.y) == (ROUNDS.tolist(), approx(mean, abs=1e-8))
        assert chart.frame().y.low <= mean.min() <= mean.max() <= chart.frame().y.high
        assert (curve.low is not None) == ("shaded" in chart.y_axis.title)
    assert chart.note == "First pulls forced only for Hope"


@on_all_arms
@pytest.mark.parametrize("view", ["mean-reward", "running-reward", "total-reward"])
def test_the_best_arm_is_drawn_unless_the_means_change(view, arms):
    lines = [curve.y for curve in chart_of(shown(scenario_on(arms), view)).curves[2:]]
    best = simulated_runs(arms)[2].max(axis=2).mean(axis=0)
    expected = best.cumsum() if view == "total-reward" else best
    assert lines == ([] if arms == "changing" else [approx(expected)])


@on_all_arms
def test_each_arms_share(arms):
    snapshot, count = shown(scenario_on(arms), "arm-shares", policy=1), len(ARMS[arms])
    is_pulled = 1.0 * (simulated_runs(arms)[1][..., None] == np.arange(count))
    header, rows = table(snapshot, "arm-shares")
    assert header == ["policy", "round", "arm", "name", "value", "se"]
    assert rows[count + 1][:4] == ["Dither", "2", "2", "Arm 2"]
    assert numbers(rows, 4) == approx(is_pulled.mean(axis=1).ravel())
    assert numbers(rows, 5) == approx(stats.sem(is_pulled, axis=1).ravel())
    chart = chart_of(snapshot)
    assert np.column_stack([curve.y for curve in chart.curves]) == approx(is_pulled[1].mean(axis=0))
    assert ("Each run draws its own means" in chart.note) == (arms == "drawn")


@pytest.mark.parametrize("view", ["mean-reward", "best-arm-now"])
@pytest.mark.parametrize("horizon", [2000, 2500])
def test_a_table_has_every_round_up_to_a_horizon_of_2000(view, horizon):
    scenario = replace(scenario_on("two best"), policies=POLICIES[:1], horizon=horizon, runs=2)
    _, rows = table(shown(scenario, view), view)
    rounds = numbers(rows, 1).astype(int)
    assert (len(set(rounds)), rounds[-1], rounds[199]) == (2000, horizon, 200)
    traces = [be.simulate(scenario, run=run)[0] for run in (1, 2)]
    own = [trace.rewards if view == "mean-reward" else trace.arms != 2 for trace in traces]
    assert numbers(rows, 2) == approx(np.mean(own, axis=0)[rounds - 1])


@pytest.mark.parametrize("vary", ["own", "policies.1.epsilon, policies.2.c"])
def test_a_parameter_study_gives_each_policy_its_own_number(vary):
    values, scenario = [0.05, 0.5, 2], scenario_on("drawn")
    snapshot = shown(scenario.swept(vary=vary, values=values, runs=RUNS), "sweep-reward")
    chart, (header, rows) = chart_of(snapshot), table(snapshot, "sweep-reward")

    def earned(policy):
        alone = replace(scenario, policies=[policy])
        return [be.simulate(alone, run=run)[0].rewards.mean() for run in range(1, RUNS + 1)]

    dither = [earned(replace(POLICIES[0], epsilon=value)) for value in values[:2]]  # ε ≤ 1
    hope = [earned(replace(POLICIES[1], constants={"c": value})) for value in values]
    assert (chart.title, chart.scale.log_x) == ("Parameter study", True)
    assert [curve.label for curve in chart.curves] == ["Dither (ε)", "Hope (c)"]
    assert header[-2:] == ["reward_mean", "reward_se"]
    for curve, policy, own in zip(chart.curves, POLICIES, (dither, hope), strict=True):
        means, own_rows = np.mean(own, axis=1), [row for row in rows if row[1] == policy.name]
        assert curve.y[np.isfinite(curve.y)] == approx(means)
        assert numbers(own_rows, -2) == approx(means)
        assert numbers(own_rows, -1) == approx(stats.sem(own, axis=1))
