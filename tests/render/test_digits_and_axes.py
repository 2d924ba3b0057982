"""Digits, labels and axes suit data of any size."""

from dataclasses import replace

import numpy as np
import pytest

import bandit_explorer as be
from bandit_explorer.presentation.charts.registry import chart_of
from bandit_explorer.presentation.figure_spec import FigureSpec
from bandit_explorer.render.arms.drawing import ArmsDrawing
from bandit_explorer.render.export.encoding import image
from bandit_explorer.render.export.figure import FigureContent
from bandit_explorer.render.spacing import spread_out
from tests.support.lecturer import painted_texts
from tests.support.samples import alone, coins, gaussians, shown


def figure_texts(scenario, view, size=(1280, 720)):
    snapshot = shown(scenario, "regret" if view == "arms" else view)
    return painted_texts(lambda: image(FigureContent(snapshot, view), FigureSpec(view, *size)))


def test_the_axis_frames_the_posteriors_of_rare_clicks():
    snapshot = shown(alone(be.Thompson(), coins(0.014, 0.008, 0.012), 20_000), "regret")
    low, high = ArmsDrawing(snapshot).frame(snapshot).y
    assert -0.005 < low < 0.004
    assert 0.02 < high < 0.05


@pytest.mark.parametrize(("means", "sd"), [((0.002, 0.003), 0.001), ((1000.1, 1000.4), 0.2)])
def test_the_tapes_cells_differ(means, sd):
    scenario = alone(be.Ucb1(), gaussians(*means, sd=sd), 2)
    first = be.simulate(scenario)[0].rewards
    cells = [
        float(t.replace("−", "-"))
        for t in figure_texts(scenario, "tape")
        if t.lstrip("−").replace(".", "").isdigit()
    ]
    assert [min(abs(np.array(cells) - reward)) < sd / 20 for reward in first] == [True, True]


def test_bias_tells_large_means_apart():
    scenario = replace(alone(be.Ucb1(), gaussians(1000.1, 1000.4, sd=0.2), 30), runs=200)
    readouts = [
        (mark.value(None), mark.remark(None)) for mark in chart_of(shown(scenario, "bias")).curves
    ]
    assert [remark for _, remark in readouts] == ["true mean 1000.1", "true mean 1000.4"]
    estimates = [float(value.partition(" ±")[0].replace(",", "")) for value, _ in readouts]
    assert estimates == pytest.approx([1000.1, 1000.4], abs=0.02)


def test_a_mean_estimate_of_nothing_is_zero():
    scenario = replace(alone(be.Ucb1(), coins(0.001, 0.003), 10), runs=3)
    assert [mark.value(None) for mark in chart_of(shown(scenario, "bias")).curves] == ["0%", "0%"]


def test_the_bars_of_nine_arms_are_told_apart():
    scenario = replace(alone(be.Ucb1(), coins(*np.linspace(0.1, 0.9, 9)), 20), runs=3)
    painted = figure_texts(scenario, "decomposition", (700, 600))
    assert [text for text in painted if text.endswith("…") and text.startswith("A")] == []
    assert set("123456789") <= {text.removeprefix("Arm ") for text in painted}


@pytest.mark.parametrize("policy", [be.UcbAnytime("0.5"), be.KlUcb("0.5")])
def test_an_f_below_one_gets_a_warning(policy):
    assert "f(t) below 1" in " ".join(figure_texts(alone(policy, coins(0.3, 0.6), 20), "arms"))
    assert "Warning" not in " ".join(
        figure_texts(alone(replace(policy, f="t"), coins(0.3, 0.6), 20), "arms")
    )


@pytest.mark.parametrize("runs", [2, 60], ids=["one by one", "together"])
@pytest.mark.parametrize("changes", [(), [(150, -1)]], ids=["fixed", "changing"])
def test_a_histogram_can_be_of_realised_regret(runs, changes):
    arms = [be.Gaussian(0.1, changes=changes), be.Gaussian(0)]
    scenario = replace(alone(be.UcbAnytime(), arms, 300), runs=runs)
    best = 0.1 * (149 if changes else 300)
    realised = [
        best - be.simulate(scenario, run=run)[0].rewards.sum() for run in range(1, runs + 1)
    ]
    chart = chart_of(shown(scenario, "histogram", realised=True, spread=True))
    marks, (_, *rows) = {mark.role: mark for mark in chart.curves}, chart.table()
    assert chart.x_axis.title.startswith("realised regret")
    assert [marks[role].x[0] for role in ("policy", "worst", "run")] == pytest.approx(
        [np.mean(realised), max(realised), realised[0]]
    )
    assert [n for *_, n in rows] == [sum(a <= r < b for r in realised) for _, a, b, _ in rows]


@pytest.mark.parametrize(
    ("middles", "tops"),
    [([20, 60], [15, 55]), ([52, 48], [50, 40]), ([0, 1, 50], [0, 10, 45]), ([99, 100], [80, 90])],
)
def test_labels_move_just_enough_to_stay_apart_and_inside(middles, tops):
    assert spread_out(middles, [10] * len(middles), 0, 100) == tops


@pytest.mark.parametrize("arms", [2, 4], ids=["wide bars", "slim bars"])
def test_two_policies_bars_are_named_in_full(arms):
    policies = [be.Uniform(name="Even split"), be.Thompson(name="Thompson")]
    scenario = be.Scenario(arms=coins(*[0.5] * arms), policies=policies, horizon=20, runs=3)
    figure = FigureContent(shown(scenario, "decomposition", beside=1), "decomposition")
    painted = painted_texts(lambda: image(figure, FigureSpec("decomposition", 440, 500)))
    assert (painted.count("Thompson"), painted.count("Even split")) == (1, 1)


def test_negative_regret_has_true_minus_signs():
    scenario = replace(be.load("switch"), regret="best-fixed", runs=5)
    painted = [text for text in figure_texts(scenario, "mean-regret") if " ± " in text]
    assert [text[0] for text in painted if "standard error" not in text] == ["−", "−"]
