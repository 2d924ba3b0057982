"""Stored pages keep their axes and their bounds, and a captured page keeps the window's."""

import pytest

import bandit_explorer as be
from bandit_explorer.base.cursor import Cursor
from bandit_explorer.io.documents import lesson_file, scenario_file
from bandit_explorer.lessons.lesson import Lesson, Page
from bandit_explorer.presentation.charts.registry import chart_of
from bandit_explorer.presentation.compute import snapshot_of
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.state import ViewState
from tests.support.samples import coins

STORED = """
version = 2
[[pages]]
scenario = "two"
round = 12
{keys}
[scenarios.two]
horizon = 60
runs = {runs}
arms = [{{ kind = "{arm}", mean = 0.2 }}, {{ kind = "{arm}", mean = 0.8 }}]
policies = [{{ kind = "{policy}" }}]
"""
FOLLOWING = "follow = true\nspread = false"
SLIDES = ["slides", "slides-gap"]


def first_chart_in(text):
    (page,) = lesson_file.from_table(scenario_file.parse(text)).pages
    return chart_of(snapshot_of(page.opening))


def bound_ids(chart):
    return [mark.evaluation.bound.id for mark in chart.bounds]


# The axes' ends and the bounds are those that the release of format 2 gave.
@pytest.mark.parametrize(
    ("policy", "arm", "runs", "keys", "ends", "ids"),
    [
        ("ucb-hoeffding", "bernoulli", 1, "", (60, 33.4713), SLIDES),
        ("ucb-hoeffding", "bernoulli", 1, FOLLOWING, (20, 33.4713), SLIDES),
        ("ucb-hoeffding", "bernoulli", 4, "", (60, 11.136), SLIDES),
        ("ucb-hoeffding", "bernoulli", 4, FOLLOWING, (60, 8.0156), SLIDES),
        ("epsilon-greedy", "bernoulli", 1, "", (60, 41.76), ["trivial"]),
        ("etc", "bernoulli", 1, "", (60, 62.543), ["etc"]),
        ("etc", "gaussian", 1, "", (60, 41.76), ["trivial"]),
        ("etc", "gaussian", 4, "", (60, 9.048), ["trivial"]),
    ],
)
def test_a_stored_page_keeps_its_axes_and_its_bounds(policy, arm, runs, keys, ends, ids):
    chart = first_chart_in(STORED.format(policy=policy, arm=arm, runs=runs, keys=keys))
    frame = chart.frame()
    assert (frame.x.high, frame.y.high) == pytest.approx(ends, abs=1e-4)
    assert not chart.scale.breaks
    assert bound_ids(chart) == ids


@pytest.mark.parametrize(("runs", "chart"), [(1, "regret"), (4, "mean-regret")])
def test_a_captured_page_has_the_chart_of_the_window(runs, chart):
    scenario = be.Scenario(
        arms=coins(0.3, 0.75), policies=[be.UcbHoeffding()], horizon=1000, runs=runs
    )
    scene = Scene(scenario, Cursor(12), ViewState(chart=chart))
    reopened = first_chart_in(lesson_file.to_toml(Lesson(pages=[Page.of(scene)])))
    assert reopened.frame() == chart_of(snapshot_of(scene)).frame()
    assert reopened.frame().x.high == 20
    assert reopened.scale.breaks
    assert bound_ids(reopened) == ["slides-sqrt-kt", "slides-gap"]
