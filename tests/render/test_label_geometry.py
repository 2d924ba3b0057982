"""No label overlaps another, hides a curve or leaves the picture, wherever a chart is shown."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bandit_explorer import BanditError, Scenario
from bandit_explorer.base.cursor import Cursor, Phase
from bandit_explorer.io import library
from bandit_explorer.presentation.charts.registry import CHARTS, on_its_policy, with_scale
from bandit_explorer.presentation.compute import snapshot_of
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.render.slide import panes_of
from tests.render.painted_chart import PLACES, PaintedChart
from tests.support.covering import covering
from tests.support.fuzzing import EFFORT, seeded
from tests.support.samples import SYMMETRIC, alone, coins, gaussians
from tests.support.shared_runs import sharing_runs

# Fewer runs make curves rougher and error bars longer, and so harder to keep clear of.
FEW_RUNS = 3
LONGEST_HORIZON = 60 * EFFORT
SWEPT = ["arms.2.mean", "arms.1.mean"]
MOST_SWEEP_POINTS = 3 * EFFORT


def shortened(scenario):
    """A scenario whose experiments are quick. Its means change at the same shares of the run."""
    scenario = replace(scenario, runs=min(scenario.runs, FEW_RUNS))
    share = LONGEST_HORIZON / scenario.horizon
    if share < 1 and (scenario.runs > 1 or scenario.sweep):
        arms = []
        for arm in scenario.arms:
            changes = {round(at * share) + 1: mean for at, mean in arm.changes}
            arms.append(replace(arm, changes=list(changes.items())))
        scenario = replace(scenario, arms=arms, horizon=LONGEST_HORIZON)
    if scenario.sweep:
        grid = scenario.sweep.grid(whole=scenario.sweep.vary == "horizon")
        scenario = scenario.swept(runs=FEW_RUNS, values=list(grid[:MOST_SWEEP_POINTS]))
    return scenario


def scenes_of(name):
    """The scenes of a built-in lesson that show a chart: each page's last, or all with FUZZ."""
    for page in library.built_in(name).pages:
        scenes = page.scenes if EFFORT > 1 else page.scenes[-1:]
        for scene in scenes:
            if page.has_plot and "chart" in panes_of(scene.view):
                yield page.title, scene


def faults_in(snapshot, place):
    painted = PaintedChart(snapshot, PLACES[place])
    return [f"{place}: {fault}" for fault in painted.faults()]


@pytest.mark.parametrize("name", library.LESSONS)
def test_built_in_pages(name):
    known = {}
    faults = []
    for (title, scene), place in covering(scenes_of(name), PLACES):
        scenario = shortened(scene.scenario)
        ghost = shortened(scene.view.ghost) if scene.view.ghost else None
        cursor = scene.cursor.within(scenario.horizon)
        view = replace(scene.view, ghost=ghost)
        if scenario.horizon != scene.scenario.horizon:
            view = replace(view, ranges={})  # The page's own axes would not suit so short a run.
        with sharing_runs():
            snapshot = snapshot_of(Scene(scenario, cursor, view), known=known)
        faults += [f"{title}, {fault}" for fault in faults_in(snapshot, place)]
    assert known
    assert faults == []


def can_play(policy, arms, horizon):
    try:
        alone(policy, arms, horizon)
    except BanditError:
        return False
    return True


@st.composite
def scenes(draw):
    means = draw(st.lists(st.integers(1, 19).map(lambda n: n / 20), min_size=2, max_size=7))
    arms = draw(st.sampled_from([coins, gaussians]))(*means)
    horizon = draw(st.sampled_from([12, 40, 150]))
    if draw(st.integers(0, 4)) == 4:
        arms[0] = replace(arms[0], changes=[(horizon // 3, 0.9), (horizon // 2, 0.1)])
    suitable = [policy for policy in SYMMETRIC if can_play(policy, arms, horizon)]
    policies = draw(st.lists(st.sampled_from(suitable), min_size=1, max_size=5))
    chart = CHARTS[draw(st.sampled_from(["regret", "mean-regret", *CHARTS]))]
    runs = FEW_RUNS if chart.needs_experiment() else 1
    scenario = Scenario(
        arms=arms, policies=policies, horizon=horizon, runs=runs, seed=draw(st.integers(0, 99))
    ).swept(vary=draw(st.sampled_from(SWEPT)), values=[0.2, 0.5, 0.8], runs=FEW_RUNS)
    view = ViewState(
        chart=chart.key,
        policy=draw(st.integers(0, len(policies) - 1)),
        spread=draw(st.booleans()),
        follow=draw(st.booleans()),
        ghost=draw(st.sampled_from([None, replace(scenario, seed=100)])),
    )
    view = with_scale(on_its_policy(scenario, view), draw(st.sampled_from(chart.scales)))
    return Scene(scenario, Cursor(draw(st.integers(1, horizon)), Phase.UPDATE), view)


@seeded(25)
@given(scenes(), st.sampled_from(list(PLACES)), st.floats(0, 1))
def test_random_scenarios_at_rest_and_under_the_pointer(scene, place, share):
    painted = PaintedChart(snapshot_of(scene), PLACES[place])
    axes = painted.layout.axes
    hovered = painted.chart.stop_near(axes.x_at(axes.left + share * axes.width))
    assert painted.faults() == []
    assert painted.faults(hovered=hovered) == []
