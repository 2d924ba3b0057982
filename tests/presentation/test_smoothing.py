"""Smoothed curves and the regret in each round, as charts, tables and pages."""

import csv
import io
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import sem

import bandit_explorer as be
from bandit_explorer.lessons.page_keys import read_scene, scene_table
from bandit_explorer.presentation.charts.contract import RUNNING
from bandit_explorer.presentation.charts.registry import CHARTS, chart_of, notice_for
from tests.oracles import plain
from tests.support.samples import coins, csv_of, shown

MEANS = np.array([0.3, 0.7, 0.5])
RUNS, HORIZON = 6, 200
COINS = be.Scenario(arms=coins(*MEANS), policies=[be.Ucb1()], horizon=HORIZON, runs=RUNS)
PER_ROUND = ["mean-reward", "regret-now", "best-arm-now", "arm-shares"]


@pytest.fixture(scope="module")
def by_hand():
    """For each chart, what it averages, of shape (runs, rounds, curves)."""
    runs = [list(plain.play(COINS, COINS.policies[0], run)) for run in range(1, RUNS + 1)]
    arms = np.array([[[step.arm - 1] for step in steps] for steps in runs])
    return {
        "mean-reward": np.array([[[step.reward] for step in steps] for steps in runs], float),
        "regret-now": 0.7 - MEANS[arms],
        "best-arm-now": 1.0 * (arms == 1),
        "arm-shares": 1.0 * (arms == np.arange(3)),
    }


def smoothed(values, length):
    """Each run's mean of the last rounds, of shape (rounds, runs, curves)."""
    return np.array([values[:, max(t - length, 0) : t].mean(axis=1) for t in range(1, HORIZON + 1)])


def assert_table(text, each_run):
    header, *rows = csv.reader(io.StringIO(text, newline=""))
    assert [key for key in header if key not in ("arm", "name")] == [
        "policy",
        "round",
        "value",
        "se",
    ]
    found = np.array([row[-2:] for row in rows], float).T
    expected = each_run.mean(axis=1).ravel(), sem(each_run, axis=1).ravel()
    np.testing.assert_allclose(found, expected, atol=1e-9)


@pytest.mark.filterwarnings("ignore:Precision loss")
@pytest.mark.parametrize("view", PER_ROUND)
@pytest.mark.parametrize(
    ("smooth", "drawn", "tabled"), [("auto", 20, 1), (1, 1, 1), (25, 25, 25), (999, 200, 200)]
)
def test_a_picture_is_smoothed_and_says_so_and_a_table_only_if_asked(
    view, smooth, drawn, tabled, by_hand
):
    snapshot = shown(COINS, view, smooth=smooth)
    chart, expected = chart_of(snapshot), smoothed(by_hand[view], drawn).mean(axis=1)
    for curve, means in zip(chart.curves, expected.T, strict=False):
        means[: max(drawn // 5 - 1, 0)] = np.nan  # A curve starts once its window is a fifth full.
        np.testing.assert_allclose(curve.y, means, atol=1e-9)
    assert (f"Mean of the last {drawn} rounds" in chart.note) == (drawn > 1)
    assert ("smoothed" in chart.y_axis.title) == (drawn > 1)
    assert_table(csv_of(snapshot, view).decode(), smoothed(by_hand[view], tabled))


@pytest.mark.filterwarnings("ignore:Precision loss")
@pytest.mark.parametrize(("view", "smooth"), [("regret-now", None), ("mean-reward", 25)])
def test_a_result_of_compare_can_be_saved_with_what_it_lacks(view, smooth, by_hand, tmp_path):
    be.save_figure(be.compare(COINS), tmp_path / "a.csv", view=view, smooth=smooth)
    text = (tmp_path / "a.csv").read_text(encoding="utf-8")
    assert_table(text, smoothed(by_hand[view], smooth or 1))


@pytest.mark.parametrize("view", PER_ROUND[:3])
def test_a_raw_curves_label_gives_its_last_rounds_until_one_is_pointed_at(view, by_hand):
    chart = chart_of(shown(COINS, view, smooth=1))
    curve, last_rounds = chart.curves[0], by_hand[view][:, 190:].mean()
    text = curve.value(None)
    number = float(text[:-1]) / 100 if text.endswith("%") else float(text)
    assert number == pytest.approx(last_rounds, abs=0.05)
    assert curve.level == pytest.approx(last_rounds)
    assert chart.subtitle(None).endswith("6 runs, t = 191 to 200")
    assert chart.subtitle(199).endswith("6 runs, at t = 200")


@pytest.mark.parametrize("view", PER_ROUND)
def test_the_testbed_is_raw_as_in_the_book_and_smoothed_at_few_runs(view):
    testbed = be.load("testbed")
    assert CHARTS[view].automatic_length(testbed) == 1
    assert 10 <= CHARTS[view].automatic_length(replace(testbed, runs=100)) <= 100
    assert CHARTS[view].automatic_length(replace(testbed, runs=100, horizon=30)) == 1


@pytest.mark.parametrize("horizons", [(200, 100), (30, 200)])
def test_a_ghost_is_smoothed_as_the_curves_beside_it_are(horizons):
    now, before = (replace(COINS, horizon=horizon) for horizon in horizons)
    chart = chart_of(shown(now, "mean-reward", ghost=before))
    (ghost,) = chart.ghosts
    # UCB1 does not know the horizon, so the two curves are one as far as both go.
    np.testing.assert_allclose(ghost.y, chart.curves[0].y[: min(horizons)], atol=1e-9)


def test_another_charts_result_is_not_drawn_as_this_ones():
    snapshot = shown(COINS, "mean-reward")
    assert notice_for(snapshot.viewed(chart="regret-now")) == RUNNING
    assert notice_for(snapshot.viewed(chart="best-arm-now")) == RUNNING
    assert notice_for(snapshot.viewed(chart="mean-regret")) == ""


def test_rare_clicks_are_read_in_percent():
    scenario = replace(be.load("rare-clicks"), horizon=100, runs=3)
    for view in ("mean-reward", "running-reward"):
        chart = chart_of(shown(scenario, view))
        assert (chart.y_axis.percent, chart.curves[-1].value(None)) == (True, "5%")


@pytest.mark.parametrize("view", ["mean-reward", "best-arm-now", "arm-shares"])
def test_a_page_that_says_nothing_stays_raw_and_any_other_keeps_its_choice(view):
    assert read_scene(COINS, {"view": view}).view.smooth == 1
    for smooth in ("auto", 20):
        scene = read_scene(COINS, {"view": view, "smooth": smooth})
        assert scene_table(scene) == {"view": view, "smooth": smooth}


@pytest.mark.parametrize("smooth", [0, 2.5, "yes", True])
def test_a_bad_smoothing_is_refused_by_name(smooth):
    with pytest.raises(be.BanditError, match=r"smooth.*must be"):
        read_scene(COINS, {"smooth": smooth})
