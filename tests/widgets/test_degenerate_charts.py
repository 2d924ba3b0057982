"""The chart's widget on its own, with results whose numbers leave its axes no natural range."""

import math
from dataclasses import replace
from functools import partial

import pytest

from bandit_explorer import UcbAnytime, UcbHoeffding
from bandit_explorer.base.cursor import Cursor, Phase, end
from bandit_explorer.presentation.charts.registry import CHARTS, charts_needing, with_scale
from bandit_explorer.presentation.charts.traits import ChartData
from bandit_explorer.presentation.compute import snapshot_of
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.widgets.views.chart_view import ChartView
from tests.support.lecturer import finish_easing, painted_texts
from tests.support.samples import alone, coins, gaussians

DEGENERATE_RUNS = [
    (coins(0.5, 0.5), 100),
    (coins(0.5, 0.5 + 1e-9), 100),
    (gaussians(0, 0, 0, sd=0), 3),
    (gaussians(-1e9, 1e9, sd=1e9), 50),
    (gaussians(1e9, 1e9, sd=1e-9), 50),
    (coins(0.1, 0.2, 0.3), 1),
]


@pytest.fixture
def chart_view(qtbot):
    view = ChartView()
    view.resize(480, 420)
    with qtbot.waitExposed(view):
        view.show()
    yield view
    view.hide()  # pyqtgraph's own close() would delete the canvas while events for it are pending.
    view.deleteLater()


def assert_has_finite_axes(chart_view):
    finish_easing(chart_view)
    assert all(0 < span.length < math.inf for span in chart_view.shown_frame)


def assert_has_finite_texts(chart_view):
    chart_view.refresh()
    texts = painted_texts(chart_view.grab)
    assert texts
    assert not any("nan" in text or "inf" in text for text in texts)


@pytest.mark.parametrize(("arms", "horizon"), DEGENERATE_RUNS)
def test_degenerate_runs_draw_on_every_scale(chart_view, arms, horizon):
    scenario = alone(UcbAnytime(), arms, horizon)
    for scale in CHARTS["regret"].scales:
        start = snapshot_of(
            Scene(scenario, Cursor(1, Phase.COMPARE), with_scale(ViewState(), scale))
        )
        steps = (
            partial(chart_view.display, start),
            partial(chart_view.display, start.at(end(horizon))),
            chart_view.fit,
            chart_view.reset_zoom,
        )
        for step in steps:
            step()
            assert_has_finite_axes(chart_view)
            assert_has_finite_texts(chart_view)


@pytest.mark.parametrize(
    ("arms", "horizon", "runs"),
    [
        (coins(0.5, 0.5), 50, 20),
        (gaussians(1, 0, sd=0), 50, 2),
        (gaussians(1e9, 0), 30, 20),
        (gaussians(1e-9, 0, sd=1e-9), 30, 20),
        (coins(0.1, 0.2, 0.3), 1, 5),
        (coins(*[0.005 * k for k in range(200)]), 250, 5),
    ],
    ids=["equal means", "no noise", "huge gap", "tiny gap", "one round", "200 arms"],
)
def test_degenerate_experiments_draw_on_every_scale(chart_view, arms, horizon, runs):
    scenario = replace(alone(UcbHoeffding(), arms, horizon), runs=runs)
    halfway = Cursor(max(horizon // 2, 1))
    results = {}
    for key in charts_needing(ChartData.COMPARISON):
        for scale in CHARTS[key].scales:
            scene = Scene(scenario, halfway, with_scale(ViewState(chart=key), scale))
            chart_view.display(snapshot_of(scene, known=results))
            assert_has_finite_axes(chart_view)
            chart_view.fit()
            assert_has_finite_axes(chart_view)
            chart_view.hover(*chart_view.places.axes.rect.center().toTuple())
            assert chart_view.hovered is not None
            assert_has_finite_texts(chart_view)
