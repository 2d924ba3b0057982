"""The data behind the charts of experiments: their bars, what a click opens, and their CSV."""

import csv
from dataclasses import replace
from math import log, sqrt

import numpy as np
import pytest

import bandit_explorer as be
from bandit_explorer.base.cursor import end
from bandit_explorer.presentation.charts.comparisons.histogram import bin_edges
from bandit_explorer.presentation.charts.experiment_chart import ExperimentChart
from bandit_explorer.presentation.charts.marks import Form, Role
from bandit_explorer.presentation.charts.registry import (
    CHARTS,
    chart_of,
    charts_needing,
    request_for,
)
from bandit_explorer.presentation.charts.traits import ChartData
from bandit_explorer.presentation.compute import snapshot_of
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.state import ViewState
from tests.support.leaderboards import VIEWS_OF_A_SCENARIO
from tests.support.linear_bandits import suited_to
from tests.support.samples import EVERY_KIND, alone, coins, each, gaussians, suiting

RACE = be.Scenario(
    arms=[be.Bernoulli(0.3, name="=B1"), be.Bernoulli(0.7, name="红"), be.Bernoulli(0.55)],
    policies=[be.UcbHoeffding(name="@A"), be.Thompson(name='a,"b"')],
    horizon=300,
    runs=120,
)
NAMES = ["'@A", 'a,"b"']
COMPARISON_CHARTS = charts_needing(ChartData.COMPARISON)


@pytest.fixture(scope="module")
def comparison():
    return be.compare(RACE)


def chart_with(results, chart, policy=0, **options):
    scenario, view = results.scenario, ViewState(chart=chart, policy=policy, **options)
    known = {request_for(scenario, view): results}
    return chart_of(snapshot_of(Scene(scenario, end(scenario.horizon), view), known=known))


@pytest.fixture
def table(tmp_path):
    def saved(subject, **options):
        be.save_figure(subject, tmp_path / "numbers.csv", **options)
        with (tmp_path / "numbers.csv").open(encoding="utf-8", newline="") as stream:
            return list(csv.DictReader(stream))

    return saved


def column(rows, key, policy=None):
    return [float(row[key] or "nan") for row in rows if policy in (None, row["policy"])]


@pytest.mark.parametrize(
    "regrets",
    [
        np.zeros(5),
        np.array([7.3]),
        np.array([0.5, 499.5] * 20),
        0.1 * np.arange(1000),
        0.1 * np.arange(3, 8),
        1e9 + np.arange(50.0),
        1e-9 * np.arange(1, 50) ** 1.5,
        np.random.default_rng(0).lognormal(3, 1, 30_000),
    ],
)
def test_equal_bins_hold_every_run(regrets):
    edges = bin_edges(regrets)
    assert edges[0] <= regrets.min() <= regrets.max() < edges[-1]
    assert np.diff(edges) == pytest.approx(edges[1] - edges[0], rel=1e-6)
    assert len(edges) <= 40


def test_regret_that_comes_in_steps_makes_no_comb():
    regrets = 0.1 * np.arange(1000).repeat(3)
    assert len(set(np.histogram(regrets, bin_edges(regrets))[0][:-1])) == 1


@pytest.mark.parametrize("policy", [0, 1])
def test_a_bar_counts_its_runs_and_a_click_opens_them(comparison, table, policy):
    rows, own = table(comparison, view="histogram", policy=policy + 1), comparison[policy]
    histogram, finals = chart_with(comparison, "histogram", policy), own.final_regret
    assert {row["policy"] for row in rows} == {NAMES[policy]}
    assert sum(column(rows, "runs")) == 120
    for stop, row in enumerate(rows):
        within = (float(row["regret_from"]) <= finals) & (finals < float(row["regret_below"]))
        target = histogram.target(stop, abs)
        assert int(row["runs"]) == within.sum() == histogram.unlisted[0].y[stop]
        assert sorted(target.runs if target else ()) == (np.flatnonzero(within) + 1).tolist()
    assert (target.policy, target.runs[0]) == (policy, own.worst_run)


def test_the_median_and_worst_marks_open_those_very_runs(comparison):
    marks = {mark.role: mark for mark in chart_with(comparison, "histogram", 1).curves}
    ordered = np.sort(comparison[1].final_regret)
    for role, regret in [(Role.MEDIAN, ordered[59]), (Role.WORST, ordered[-1])]:
        policy, (run,), *_ = marks[role].opens
        assert be.simulate(RACE, run=run)[policy].regret[-1] == marks[role].x[0] == regret


def test_the_table_of_mean_regret_has_each_curve_and_the_first_policys_bounds(comparison, table):
    rows = table(comparison)
    for name, summary in zip(NAMES, comparison, strict=True):
        levels = {"q10": 0.1, "median": 0.5, "q90": 0.9, "q_1_minus_delta": 0.95}
        expected = {f"regret_{key}": summary.quantile_curves[q] for key, q in levels.items()}
        expected |= {"regret_mean": summary.mean_curve, "regret_se": summary.se_curve}
        for key, values in (expected | {"round": summary.rounds}).items():
            assert column(rows, key, name) == values.tolist()
    slides = [6 * sqrt(2 * t * log(36_000)) for t in comparison[0].rounds]
    assert column(rows, "bound:slides", NAMES[0]) == pytest.approx(slides)
    assert np.isnan(column(rows, "bound:slides", NAMES[1])).all()


def test_the_tables_of_pulls(comparison, table):
    shares, pulls = (table(comparison, view=view) for view in ("best-arm", "decomposition"))
    assert [row["name"] for row in pulls] == ["'=B1", "红", "Arm 3"] * 2
    for name, summary in zip(NAMES, comparison, strict=True):
        assert column(shares, "best_arm_share", name) == summary.best_arm_curve.tolist()
        assert column(pulls, "pulls_mean", name) == summary.mean_pulls.tolist()
        assert column(pulls, "gap", name) == pytest.approx([0.4, 0, 0.15])
        assert sum(column(pulls, "regret_mean", name)) == pytest.approx(summary.regret_mean)


@pytest.mark.parametrize("view", VIEWS_OF_A_SCENARIO)
def test_names_are_text_in_every_table(table, view):
    scenario = replace(RACE, horizon=9, runs=3, sweep=be.Sweep(vary="gap", values=[0.1], runs=2))
    scenario = replace(scenario, policies=[*RACE.policies, be.UcbAnytime(name="=B1")])
    scenario = suited_to(view, scenario)
    cells = [cell for row in table(scenario, view=view) for pair in row.items() for cell in pair]
    assert [cell for cell in cells if cell.startswith(("=", "@"))] == []
    nameless = view in ("tape", "coverage", "ledger", "counts", "tail", "kappa", "ellipse")
    assert bool({"'@A", "'=B1"} & set(cells)) != nameless


def test_a_sweeps_table_and_clicks_follow_values_that_are_out_of_order(table):
    result = be.sweep(RACE, "horizon", [200, 50, 100], 10)
    rows, chart = table(result), chart_with(result, "sweep")
    assert [row["value"] for row in rows] == ["200", "200", "50", "50", "100", "100"]
    assert column(rows, "regret_mean") == result.regret_mean.ravel().tolist()
    slides = [6 * sqrt(2 * t * log(120 * t)) for t in (200, 50, 100)]
    assert column(rows, "bound:slides", NAMES[0]) == pytest.approx(slides)
    assert chart.stops.tolist() == [50, 100, 200]
    for policy, curve in enumerate(chart.curves):
        mean = curve.y[1]
        target = chart.target(1, lambda y, mean=mean: 1000 * abs(y - mean))
        (summary,) = be.compare(replace(target.scenario, policies=[RACE.policies[policy]]))
        assert (target.policy, target.scenario.horizon, summary.regret_mean) == (policy, 100, mean)
        assert curve.high[1] - mean == pytest.approx(summary.regret_se)
    assert chart.target(1, lambda y: 10) is None


@pytest.mark.parametrize("chart", CHARTS.values(), ids=CHARTS)
def test_a_chart_has_an_experiment_just_if_it_says_that_it_needs_one(chart):
    assert issubclass(chart, ExperimentChart) == chart.needs_experiment()


def test_a_sweep_rings_each_curves_worst_point():
    result = be.sweep(alone(be.UcbAnytime(), gaussians(0, 0), 300), "gap", [2, 0, 0.3, 0.01], 50)
    (ring,) = chart_with(result, "sweep").unlisted
    assert (ring.form, ring.x[0], ring.y[0]) == (Form.RING, 0.3, result.regret_mean.max())


@pytest.mark.parametrize("chart", COMPARISON_CHARTS)
def test_hidden_means_leave_nothing_to_read(comparison, chart):
    hidden = chart_with(comparison, chart, means_hidden=True)
    assert hidden.notice
    assert hidden.curves + hidden.bounds + hidden.unlisted == []


def assert_can_be_drawn(results, chart):
    for scale in CHARTS[chart].scales:
        found = chart_with(results, chart, scales={CHARTS[chart].scale_group(): scale})
        for every_bound in (False, True):
            for low, high in found.frame(every_bound=every_bound):
                assert -np.inf < low < high < np.inf, (chart, scale)
        for stop in (None, 0, len(found.stops) - 1):
            texts = [text for m in found.curves + found.bounds for text in found.readout(m, stop)]
            assert "nan" not in " ".join([found.subtitle(stop), *texts]).lower().split()


@pytest.mark.parametrize(
    ("arms", "horizon", "runs"),
    [(coins(0.5, 0.5), 20, 5), (coins(0, 1, 0.5), 1, 2), (gaussians(0, 1e-9), 20, 1)],
    ids=["equal means", "one round", "one run"],
)
@each([p for p in EVERY_KIND if p.kind in ("ucb-hoeffding", "etc", "thompson", "one-armed-ucb")])
def test_awkward_results_have_finite_axes(policy, arms, horizon, runs):
    scenario = alone(policy, suiting(policy, arms), horizon)
    comparison = be.compare(scenario, runs)
    for chart in COMPARISON_CHARTS:
        assert_can_be_drawn(comparison, chart)
    for vary, values in [("gap", [0]), ("horizon", [1]), ("horizon", [1, 30])]:
        assert_can_be_drawn(be.sweep(scenario, vary, values, runs), "sweep")


def test_paired_bars_keep_their_axis_and_count_their_runs_while_the_second_policy_lags():
    scene = Scene(RACE, end(RACE.horizon), ViewState(chart="decomposition", beside=1))
    whole = snapshot_of(scene)

    def chart_with(*summaries):
        so_far = replace(whole.comparison, summaries=dict(enumerate(summaries)))
        return chart_of(replace(whole, result=replace(whole.result, value=so_far)))

    first, (_, few) = whole.comparison[0], be.compare(RACE, 3)
    assert chart_with(first).units == chart_of(whole).units
    assert chart_of(whole.viewed(beside=None, all_policies=False)).units != chart_of(whole).units
    assert chart_with(first, few).subtitle(None) == (
        f"by round {RACE.horizon:,}, mean of 3 of 120 runs"
    )
