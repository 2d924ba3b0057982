"""Which point of a sweep gets a ring."""

import numpy as np
import pytest

import bandit_explorer as be
from bandit_explorer.presentation.charts.marks import Form
from bandit_explorer.presentation.charts.registry import chart_of
from bandit_explorer.presentation.charts.sweeps.peaks import is_flat
from tests.support.samples import alone, coins, gaussians, shown

EPSILONS = [0, 0.1, 1]
RACE = be.Scenario(
    arms=coins(0.3, 0.7), policies=[be.EpsilonGreedy(initial=0), be.Ucb1()], horizon=100
)


def swept(scenario, vary, values, view="sweep"):
    """The chart, and the position, x and words of each of its rings."""
    chart = chart_of(shown(scenario.swept(vary=vary, values=values, runs=100), view))
    rings = [mark for mark in chart.unlisted if mark.form == Form.RING]
    return chart, [(ring.position, ring.x[0], ring.caption) for ring in rings]


@pytest.mark.parametrize("view", ["sweep", "sweep-reward"])
def test_a_tuned_policy_has_its_best_value_ringed_and_the_others_nothing(view):
    # Never exploring often sticks to the worse arm, and always exploring loses 20.
    _, rings = swept(RACE, "policies.1.epsilon", EPSILONS, view)
    assert rings == [(0, 0.1, "best at 0.1")]


@pytest.mark.parametrize(("vary", "worst"), [("gap", 0.6), ("arms.1.mean", 0.1)])
def test_moving_the_means_rings_the_worst_case_of_regret(vary, worst):
    scenario = alone(be.Uniform(), coins(0.3, 0.7), 100)
    chart, rings = swept(scenario, vary, [0.1, 0.3, 0.6])
    word, height, place = rings[0][2].split(" ", 2)
    assert (len(rings), rings[0][1], word, place) == (1, worst, "worst", f"at {worst}")
    assert float(height) == pytest.approx(chart.curves[0].y.max(), abs=0.05)
    assert swept(scenario, vary, [0.1, 0.3, 0.6], "sweep-reward")[1] == []


def test_more_noise_is_worse_as_a_matter_of_course():
    chart, rings = swept(alone(be.Ucb1(), gaussians(0, 1), 100), "arms.2.sd", [0.1, 5])
    assert chart.curves[0].low[1] > 2 * chart.curves[0].high[0]
    assert rings == []


def test_a_curve_that_differs_only_within_its_noise_has_no_ring():
    chart, rings = swept(RACE, "policies.1.epsilon", [0.1, 0.105, 0.11])
    assert len(set(chart.curves[0].y)) > 1
    assert rings == []


def test_a_study_names_each_best_point_beside_its_policy():
    chart, rings = swept(RACE, "own", EPSILONS, "sweep-reward")
    curve = chart.curves[0]
    assert rings[0] == (0, 0.1, "")
    assert chart.end_readout(curve, None) == ("best at 0.1", "")


@pytest.mark.parametrize("points", [3, 20, 200])
def test_noise_about_a_level_line_is_seldom_taken_for_a_peak_but_a_hump_is(points):
    curves = np.random.default_rng(0).normal(size=(200, points))
    errors = np.ones(points)
    hump = 10 * np.sin(np.linspace(0, np.pi, points))
    assert np.mean([is_flat(curve, errors) for curve in curves]) > 0.9
    assert not any(is_flat(curve + hump, errors) for curve in curves)
