"""Charts of arms that change: the lines at the changes, and regret below zero."""

from dataclasses import replace

import pytest

from bandit_explorer import Bernoulli, Scenario, SwUcb
from bandit_explorer.presentation.charts.marks import Form, Role
from bandit_explorer.presentation.charts.registry import chart_of
from tests.support.samples import shown

ARMS = [Bernoulli(0.9, changes=[(101, 0.1)]), Bernoulli(0.1, changes=[(101, 0.8), (190, 0.7)])]
SWAP = Scenario(arms=ARMS, policies=[SwUcb(window=20, sigma=0.5)], horizon=200, regret="best-fixed")
MANY = replace(SWAP, runs=20)


def changes(scenario, chart, **options):
    marks = chart_of(shown(scenario, chart, **options)).unlisted
    return [(*mark.x, mark.caption) for mark in marks if mark.role == Role.CHANGE]


@pytest.mark.parametrize(("scenario", "chart"), [(SWAP, "history"), (MANY, "mean-regret")])
def test_each_round_with_a_change_has_a_line_that_says_what_changes(scenario, chart):
    assert changes(scenario, chart) == [
        (101, "Arm 1 becomes 0.1, Arm 2 becomes 0.8"),
        (190, "Arm 2 becomes 0.7"),
    ]


def test_changes_that_are_hidden_or_crowded_have_no_lines():
    assert changes(SWAP, "history", means_hidden=True) == []
    busy = Bernoulli(0, changes=[(t, t % 2) for t in range(1, 30)])
    assert changes(SWAP.with_arm(0, busy), "history") == []


def test_negative_regret_leaves_room_above_and_below():
    chart = chart_of(shown(MANY, "mean-regret"))
    (curve,), span = chart.curves, chart.frame().y
    assert span.low < curve.y.min() < -20
    assert span.high - curve.y.max() > 0.1 * span.length


@pytest.mark.parametrize(("regret", "is_said"), [("best-fixed", True), (Scenario.regret, False)])
def test_a_log_axis_says_that_it_leaves_out_negative_regret(regret, is_said):
    scenario = replace(SWAP, regret=regret)
    assert (
        "below 0" in chart_of(shown(scenario, "regret", scales={"rounds": "log"})).note
    ) == is_said
    assert chart_of(shown(scenario, "regret")).note == ""


def test_a_bar_of_negative_regret_says_where_it_starts():
    assert chart_of(shown(MANY, "histogram")).subtitle(0).count("−") == 2


def test_a_sweep_of_the_window_rings_the_best():
    chart = chart_of(
        shown(SWAP.swept(vary="policies.1.window", values=[2, 20, 200], runs=10), "sweep")
    )
    (ring,) = (mark for mark in chart.unlisted if mark.form == Form.RING)
    assert (ring.x.tolist(), ring.caption.split()[0]) == ([20], "best")
