"""A sweep's last rounds, the sd of its regret, and a sweep of the number of arms."""

import csv
from dataclasses import replace

import numpy as np
import pytest

import bandit_explorer as be
from bandit_explorer.base.cursor import Cursor
from bandit_explorer.experiments.batch import Batch
from bandit_explorer.experiments.sweep_parameters import sweep_parameter
from bandit_explorer.io.documents.scenario_file import to_toml
from bandit_explorer.presentation import what_if
from bandit_explorer.presentation.charts.registry import chart_of, notice_for
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.state import ViewState
from tests.support.samples import alone, coins, csv_of, from_toml, gaussians, shown

RUNS = 6
DRAWN = be.Gaussian(mean_from="normal(0, 1)")


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize("changes", [(), [(45, 0.9)]], ids=["fixed", "changing"])
def test_the_last_rounds_are_those_of_the_single_runs(changes, together, monkeypatch):
    monkeypatch.setattr(Batch, "uses_batch_engine", together)
    scenario = alone(be.Ucb1(), [be.Bernoulli(0.3, changes=changes), be.Bernoulli(0.6)])
    result = be.sweep(scenario, "horizon", [12, 20, 60], RUNS, last=20)
    for (standing,), horizon in zip(result.standings, (12, 20, 60), strict=True):
        point = replace(scenario, horizon=horizon)
        traces = [be.simulate(point, run=run)[0] for run in range(1, RUNS + 1)]
        losses = np.array([np.diff(trace.regret, prepend=0)[-20:] for trace in traces])
        assert standing.regret_mean == pytest.approx(losses.sum(axis=1).mean())
        assert standing.regret_sd == pytest.approx(losses.sum(axis=1).std(ddof=1))
        assert standing.best_arm_share == pytest.approx(np.mean(losses < 1e-9))
        assert standing.reward_mean == pytest.approx(np.mean([t.rewards[-20:] for t in traces]))


def test_a_chart_of_the_last_rounds_says_so_and_has_no_bound():
    scenario = alone(be.ExploreThenCommit(), gaussians(1, 0.5, sd=0), 100)
    whole = scenario.swept(vary="policies.1.pulls", values=[10, 45], runs=2)
    late = whole.swept(last=20)
    chart = chart_of(shown(late, "sweep"))
    assert chart.curves[0].y.tolist() == [0, 2.5]  # Five of the last 20 rounds try the worse arm.
    assert chart.y_axis.title == "mean regret in the last 20 rounds"
    assert not chart.bounds
    assert chart_of(shown(whole.swept(last=100), "sweep")).bounds
    assert from_toml(to_toml(late)) == late


def test_the_sd_and_its_error_are_those_of_a_binomial():
    """Uniform play loses the gap on a Binomial(T, 1/2) count of rounds. Its kurtosis is 3 − 2/T."""
    scenario = alone(be.Uniform(), coins(0.2, 0.7)).swept(vary="horizon", values=[1, 16], runs=4000)
    snapshot = shown(scenario, "sweep-sd")
    rows = list(csv.DictReader(csv_of(snapshot, "sweep-sd").decode().splitlines()))
    sd, error = ([float(row[key]) for row in rows] for key in ("regret_sd", "regret_sd_se"))
    assert chart_of(snapshot).curves[0].y == pytest.approx(sd)
    assert sd == pytest.approx([0.25, 1], rel=0.04)
    assert error[0] < 1e-3  # The error of normal data would be three times that.
    assert error[1] == pytest.approx(np.sqrt((2 - 2 / 16) / 4000) / 2, rel=0.1)
    assert "at least 2 runs" in notice_for(shown(scenario.swept(runs=1), "sweep-sd"))


def test_exploring_costs_the_gap_once_for_each_further_arm():
    scenario = alone(be.ExploreThenCommit(3), gaussians(0.5, 0.5, 0.5, 1, sd=0), 200)
    result = be.sweep(scenario, "arms", [2, 4, 30], 2)
    assert result.regret_mean[:, 0].tolist() == [1.5, 4.5, 43.5]
    assert result.opened(1, 0).arms == scenario.arms


def test_more_arms_that_draw_their_means_leave_the_first_ones_their_luck():
    scenario = alone(be.Ucb1(), [replace(DRAWN, mean=mean) for mean in (0, 0.3, 0.1)])
    means = [
        sweep_parameter(scenario, "arms").with_value(count).sampled(2).environment.means.tolist()
        for count in (3, 8)
    ]
    assert means[1][:3] == means[0]
    assert len(set(means[1])) == 8


@pytest.mark.parametrize(
    ("arms", "count", "complaint"),
    [
        (coins(0.3, 0.5, 0.7), 5, "only where all are alike but the best"),
        ([DRAWN, DRAWN, replace(DRAWN, sd=2)], 5, "or draw their means alike"),
        ([be.Gaussian(0, features=[1]), be.Gaussian(1, features=[2])], 5, "without features"),
        (coins(0.3, 0.5), 201, "from 2 to 200"),
    ],
)
def test_a_number_of_arms_that_cannot_be_is_refused(arms, count, complaint):
    with pytest.raises(be.BanditError, match=complaint):
        be.sweep(alone(be.Uniform(), arms), "arms", [count], 1)


def test_what_if_there_were_fewer_arms():
    scenario = alone(be.Ucb1(), coins(0.6, 0.4, 0.4, 0.4))
    scene = what_if.control(Scene(scenario, Cursor(5), ViewState(arm=3)), "arms").with_value(2)
    assert (list(scene.scenario.arms), scene.view.arm) == (coins(0.6, 0.4), None)
