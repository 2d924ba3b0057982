"""Pulls per arm of every policy, against pulls counted in a plain loop."""

import numpy as np
import pytest

import bandit_explorer as be
from bandit_explorer.lessons.page_keys import read_scene
from bandit_explorer.presentation.charts.marks import Form, Role
from bandit_explorer.presentation.charts.registry import chart_of
from tests.oracles import plain
from tests.support.samples import coins, csv_of, shown

RUNS = 3
POLICIES = [be.Ucb1(name="Hope"), be.UcbDelta(0.9, name="Rash"), be.UcbHoeffding(name="Wary")]
FEW = be.Scenario(arms=coins(0.3, 0.7, 0.5), policies=POLICIES, horizon=40, runs=RUNS)


def counted(scenario):
    """The mean pulls, by policy and arm."""
    pulls = np.zeros((len(scenario.policies), len(scenario.arms)))
    for position, policy in enumerate(scenario.policies):
        for run in range(1, RUNS + 1):
            for step in plain.play(scenario, policy, run):
                pulls[position, step.arm - 1] += 1 / RUNS
    return pulls


def test_each_policy_has_a_bar_at_each_arm_and_one_name():
    chart, pulls = chart_of(shown(FEW, "decomposition")), counted(FEW)
    bars = sorted(chart.curves, key=lambda bar: bar.x[0])
    assert [(round(bar.x[0]), bar.position) for bar in bars] == list(np.ndindex(3, 3))
    assert [bar.y[0] for bar in bars] == pytest.approx(pulls.T.ravel())
    assert [mark.label for mark in chart.labelled] == ["Hope", "Rash", "Wary"]
    at_second_arm = [float(chart.readout(mark, 1)[0]) for mark in chart.labelled]
    assert at_second_arm == pytest.approx(pulls[:, 1], abs=0.05)


def test_too_many_bars_become_lines_from_the_best_arm_to_the_worst():
    means = [0.05 * (7 * arm % 20) for arm in range(20)]
    scenario = be.Scenario(arms=coins(*means), policies=POLICIES, horizon=60, runs=RUNS)
    chart, ranked = chart_of(shown(scenario, "decomposition")), np.argsort(means)[::-1]
    assert ({mark.form for mark in chart.curves}, chart.scale.log_y) == ({Form.POINTS}, True)
    np.testing.assert_allclose([mark.y for mark in chart.curves], counted(scenario)[:, ranked])
    assert chart.subtitle(0) == f"at Arm {ranked[0] + 1}"


def test_the_chart_can_be_narrowed_to_one_policy_or_a_pair_but_not_its_table():
    alone = shown(FEW, "decomposition", policy=1, all_policies=False)
    assert [(bar.role, bar.y[0]) for bar in chart_of(alone).curves] == [
        (Role.ARM, pytest.approx(pulls)) for pulls in counted(FEW)[1]
    ]
    pair = chart_of(shown(FEW, "decomposition", beside=2))
    assert {bar.position for bar in pair.curves} == {0, 2}
    assert csv_of(alone, "decomposition") == csv_of(shown(FEW, "decomposition"), "decomposition")


def test_a_page_that_says_nothing_keeps_to_its_selected_policy():
    assert not read_scene(FEW, {"view": "decomposition"}).view.all_policies
    assert read_scene(FEW, {"view": "decomposition", "all_policies": True}).view.all_policies
