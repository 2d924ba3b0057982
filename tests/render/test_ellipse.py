"""How the view `ellipse` is painted, and the files that it becomes."""

import csv
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
from PySide6.QtCore import QSize
from PySide6.QtGui import QColor

import bandit_explorer as be
from bandit_explorer.base.cursor import Cursor, Phase
from bandit_explorer.cli import main
from bandit_explorer.io import library
from bandit_explorer.presentation.mark_meanings import ArmMark
from bandit_explorer.presentation.view.axes.ranges import Span
from bandit_explorer.render.arms.plot.plot_context import PlotContext
from bandit_explorer.simulation.run import play
from tests.render.painted_arms import PaintedArms, snapshot_at
from tests.render.painted_chart import PLACES, PaintedChart
from tests.support.covering import covering
from tests.support.linear_bandits import ellipse_at, ring, solved
from tests.support.samples import coins
from tests.support.shared_runs import shared_run


@pytest.mark.parametrize("count", [2, 12, 200])
def test_scales_are_equal_and_no_words_collide(count):
    run = shared_run(ring(count, be.LinUcb(), be.LinThompson(), be.LinGreedy(), horizon=200), 1)
    moments = [(0, 1, Phase.DRAW), (0, 6, Phase.UPDATE), (0, 200, Phase.DRAW)]
    moments += [(1, 30, Phase.DRAW), (2, 30, Phase.DRAW)]
    for (policy, round, phase), place in covering(moments, PLACES):
        snapshot = ellipse_at(run, round, phase, policy=policy)
        painted = PaintedChart(snapshot, PLACES[place])
        axes = painted.layout.axes
        assert axes.x(1.0) - axes.x(0.0) == pytest.approx(axes.y(0.0) - axes.y(1.0))
        assert painted.faults() == []
        if policy == 0 and phase is Phase.DRAW:
            index = snapshot.number(snapshot.state.indices.max())
            assert f"Arm {snapshot.chosen + 1}: {index}" in painted.paint().prose


def test_the_squares_hold_their_arms_names_while_there_is_room():
    run = play(replace(be.load("circle"), horizon=5))
    words = PaintedChart(ellipse_at(run, 1, Phase.COMPARE)).paint().prose.split()
    # Each letter is written at its arrow, and in its square.
    assert [words.count(letter) for letter in "ABCDEFGHIJKL"] == [2] * 12


def test_arms_too_narrow_for_numbers_keep_their_letters():
    run = play(replace(be.load("circle"), horizon=5))
    painted = PaintedArms(ellipse_at(run, 3), size=QSize(400, 600))
    assert not painted.layout.has_numbers
    assert set("ABCDEFGHIJKL") <= set(painted.texts)


def test_the_line_at_the_highest_sample_strikes_through_no_number():
    run = play(be.Scenario(arms=coins(0.4, 0.5, 0.6), policies=[be.Thompson()], horizon=12))
    for round in range(1, 13):
        snapshot = ellipse_at(run, round, Phase.CHOOSE).viewed(chart="regret", detail="picture")
        with patch.object(PlotContext, "write_in", autospec=True) as write_in:
            PaintedArms(snapshot)
        assert write_in.call_count >= 3
        for plot, _, box, *_ in (call.args for call in write_in.call_args_list):
            assert abs(box.y - plot.top_index_y) >= box.half_height - 1e-6


def test_the_tint_fills_the_ellipse_and_nothing_else():
    run = play(ring(3, be.LinUcb(alpha=2)))
    painted = PaintedChart(ellipse_at(run, 20, Phase.COMPARE))
    painted.paint()
    design, estimate = solved(run, 19)
    axes, theme = painted.layout.axes, painted.place.theme
    tint = QColor(theme.tint(theme.accent, 0.13))
    pixels = np.random.default_rng(0).uniform(
        [axes.left, axes.top], [axes.right, axes.bottom], (3000, 2)
    )
    offsets = np.array([(axes.x_at(x), axes.y_at(y)) for x, y in pixels]) - estimate
    norms = np.sqrt(np.einsum("ni,ij,nj->n", offsets, design, offsets))
    is_tinted = np.array([painted.image.pixelColor(int(x), int(y)) == tint for x, y in pixels])
    assert not is_tinted[norms > 2].any()
    assert is_tinted[norms < 1.9].mean() > 0.8  # Marks and words cover the rest.


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    "features",
    [([0, 0], [0, 0]), ([1, 1], [2, 2]), ([1e-200, 0], [0, 1e-300]), ([1e6, 0], [0, 1e-6])],
)
def test_awkward_features_are_drawn(features):
    arms = [be.Gaussian(features=each) for each in features]
    run = play(be.Scenario(arms=arms, theta=features[1], policies=[be.LinUcb()], horizon=5))
    assert PaintedChart(ellipse_at(run, 5)).faults() == []


def test_a_policy_without_a_fit_shows_the_arms_and_theta_and_says_what_is_missing():
    painted = PaintedChart(ellipse_at(play(ring(3, be.Ucb1())), 20))
    words = painted.paint(Cursor(21)).prose
    for expected in ("Arm 1", "Arm 3", "true θ", "UCB1 does not estimate θ"):
        assert expected in words


def test_on_the_arms_plot_an_update_outlines_the_interval_that_an_unpulled_arm_had():
    scenario = ring(5, be.LinUcb(alpha=1))
    snapshot = snapshot_at(scenario, 4, Phase.UPDATE)
    neighbour = (snapshot.chosen + 1) % 5
    features = np.array(scenario.arms[neighbour].features)
    design, estimate = solved(snapshot.run, 3)
    width = np.sqrt(features @ np.linalg.solve(design, features))
    painted = PaintedArms(snapshot.viewed(ranges={"reward": Span(-3, 3)}))
    former = [mark for mark in painted.marks if mark.kind is ArmMark.FORMER_INTERVAL]
    ends = [painted.layout.axes.y_at(mark.box.y) for mark in former if mark.arm == neighbour]
    assert ends == pytest.approx(features @ estimate + np.array([width, -width]))
    assert snapshot.state.bonuses[neighbour] < width


def test_the_plane_is_a_flag_and_comes_back_with_the_figure(tmp_path, capsys):
    scenario = ring(4, more=1)
    be.save(scenario, file := tmp_path / "three.toml")
    export = ["export", str(file), "--view", "ellipse", "--round", "9", "--plane"]
    assert main([*export, "3,1", "-o", str(tmp_path / "out.csv")]) == 0
    with (tmp_path / "out.csv").open(newline="") as table:
        points = {row["mark"]: [row["x"], row["y"]] for row in csv.DictReader(table)}
    assert np.array(points["estimate"], float) == pytest.approx(
        solved(play(scenario), 8)[1][[2, 0]]
    )
    assert (
        main([*export, "3,1", "--metadata", "--size", "400x300", "-o", str(tmp_path / "a.svg")])
        == 0
    )
    assert library.read(tmp_path / "a.svg").view.plane == (3, 1)
    for plane, reason in (("1,4", "feature 4"), ("2,2", "different"), ("1", "two features")):
        assert main([*export, plane, "-o", str(tmp_path / "b.png")]) != 0
        assert reason in capsys.readouterr().err
