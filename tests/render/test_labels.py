"""What a chart's labels say, and where they stand."""

from dataclasses import replace
from itertools import combinations, pairwise
from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtCore import QRectF

from bandit_explorer import EpsilonGreedy, Index, Scenario, UcbAnytime, UcbHoeffding
from bandit_explorer.base.cursor import Cursor, Phase
from bandit_explorer.presentation.charts.marks import Mark
from bandit_explorer.presentation.view.axes.ranges import Span
from bandit_explorer.presentation.view.shown_bounds import offered_bounds
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.render.charts.labelling.free_space import FreeSpace
from bandit_explorer.render.charts.labelling.placement import Spot, leader_for
from bandit_explorer.render.charts.style import style_of
from bandit_explorer.render.text_metrics import TextMetrics
from bandit_explorer.render.theme import LIGHT
from tests.render.painted_arms import snapshot_at
from tests.render.painted_chart import COLUMN, PANEL, PLACES, PaintedChart
from tests.support.samples import SYMMETRIC, alone, coins, csv_of, shown

ARMS = [replace(arm, name=name) for arm, name in zip(coins(0.3, 0.75, 0.5), "ABC", strict=True)]
TWO = Scenario(arms=ARMS, policies=[UcbHoeffding(), UcbAnytime()], horizon=300)


def box_of(painted, words):
    (text,) = (text for text in painted.texts if text.words == words)
    return text.ink


def distance(painted, words):
    """How many pixels lie between a name and the nearest point of the curve that it names."""
    box = box_of(painted, words)
    xs, ys = np.vstack([stroke.points for stroke in painted.strokes if stroke.name == words]).T
    across = np.maximum(np.maximum(box.left() - xs, xs - box.right()), 0)
    down = np.maximum(np.maximum(box.top() - ys, ys - box.bottom()), 0)
    return np.hypot(across, down).min()


@pytest.mark.parametrize(("chart", "runs"), [("regret", 1), ("mean-regret", 5)])
def test_names_stand_by_their_curves_inside_a_wide_plot(chart, runs):
    picture = PaintedChart(shown(replace(TWO, runs=runs), chart, follow=runs == 1))
    painted, plot = picture.paint(), picture.layout.axes.rect
    assert plot.width() >= 400
    for mark in picture.chart.labelled:
        assert plot.contains(box_of(painted, mark.label).center())
        assert distance(painted, mark.label) < 3 * PANEL.em


def test_many_runs_that_follow_the_cursor_give_their_values_in_a_legend():
    picture = PaintedChart(shown(replace(TWO, runs=5), "mean-regret"))
    painted = picture.paint()
    for name in TWO.policy_labels:
        assert box_of(painted, name).bottom() < picture.layout.axes.top


def test_a_label_that_is_nearer_to_another_curve_gets_a_line_to_its_own():
    space = FreeSpace(QRectF(0, 0, 200, 100), 10)
    own, rival = (space.outline([np.array([[0.0, y], [200.0, y]])]) for y in (60, 50))
    text = SimpleNamespace(width=40, resting_width=40)
    above_both, below_both = (Spot(text, QRectF(80, y, 40, 10), 0, True, False) for y in (30, 70))
    leader = leader_for(space, above_both, own, [rival])
    assert (leader.y1(), leader.y2()) == (40, 60)
    assert leader_for(space, below_both, own, [rival]) is None


def test_labels_glide_while_a_run_plays_and_hide_nothing():
    picture = PaintedChart(snapshot_at(TWO, 1, follow=False))
    rounds = range(1, 301, 5)
    frames = [picture.paint(Cursor(round, Phase.UPDATE)) for round in rounds]
    assert [frame.overlapping_texts() + frame.hidden_curves() for frame in frames] == [[]] * 60
    for name in TWO.policy_labels:
        corners = [box_of(frame, name).topLeft() for frame in frames]
        steps = [after - before for before, after in pairwise(corners)]
        assert all(step.x() >= 0 for step in steps)
        # Two labels may have to change places once, but none jumps to and fro.
        assert sum(abs(step.y()) > PANEL.em for step in steps) <= 1
        assert max(distance(frame, name) for frame in frames[10:]) < 3 * PANEL.em
    for bound in picture.chart.bounds:
        assert len({box_of(frame, bound.label).getCoords() for frame in frames}) == 1

    afresh = PaintedChart(snapshot_at(TWO, 151, Phase.UPDATE, follow=False)).paint()
    assert afresh.texts == frames[rounds.index(151)].texts


def test_curves_with_no_room_for_names_get_a_legend_of_them_all():
    policies = [UcbAnytime(name=f"The same curve, number {number}") for number in range(6)]
    picture = PaintedChart(shown(replace(TWO, policies=policies), "regret"))
    assert picture.layout.labels.has_legend
    assert picture.layout.axes.width >= 400
    assert picture.faults() == []
    assert all(policy.name in picture.paint().prose for policy in policies)


def test_no_label_moves_with_the_rounds_that_are_a_secret():
    """The two runs are alike until round 200, when the worst arm of one becomes the best."""
    turning = replace(TWO, arms=[replace(ARMS[0], changes=[(200, 1.0)]), *ARMS[1:]])
    view = {
        "chart": "pulls",
        "means_hidden": True,
        "ranges": {"x": Span(0, 300), "y": Span(0, 300)},
    }
    for place in PLACES.values():
        one, other = (
            PaintedChart(snapshot_at(each, 190, **view), place) for each in (TWO, turning)
        )
        assert one.paint().texts == other.paint().texts


def test_a_figure_says_what_a_ghosts_setting_is_now():
    edited = shown(TWO.with_policy(0, UcbHoeffding(0.5)), "regret", ghost=TWO)
    figure = PaintedChart(edited, COLUMN).paint().prose
    assert "Hoeffding UCB: δ = 0.5" in figure
    assert "before: δ = 0.05" in figure
    assert "now:" not in figure
    assert "δ = 0.5" not in PaintedChart(edited, PANEL).paint().prose


def test_a_ghost_adds_one_label():
    edited = replace(TWO, arms=[ARMS[0], replace(ARMS[1], mean=0.6), ARMS[2]])
    plain = PaintedChart(shown(edited, "regret"))
    with_ghost = PaintedChart(shown(edited, "regret", ghost=TWO))
    assert len(with_ghost.chart.ghosts) == 2

    def words(picture):
        return {text.words for text in picture.paint().texts if any(map(str.isalpha, text.words))}

    # The ghosts also move the break in the axis, whose title gives its value.
    moved_break = f"above {with_ghost.layout.axes.band.low:g}"
    assert words(with_ghost) - words(plain) == {"before: B = 0.75", moved_break}
    heading = csv_of(with_ghost.snapshot, "regret").decode().splitlines()[0]
    assert "ghost:B: mean = 0.75" in heading


@pytest.mark.parametrize(
    ("first", "second", "typed", "label"),
    [
        (UcbAnytime(), UcbAnytime("t"), "f(t) = 1 + t*log(t)^2", "f(t) = 1 + t ln²(t)"),
        (EpsilonGreedy("1/sqrt(t)"), EpsilonGreedy(0.1), "ε = 1/sqrt(t)", "ε = 1/√t"),
        (Index("mean + 1/sqrt(N)"), Index("mean"), "mean + 1/sqrt(N)", "μ̂ + 1/√N"),
    ],
)
def test_a_formula_is_maths_in_a_figure_and_as_typed_in_a_table(first, second, typed, label):
    both = shown(Scenario(arms=ARMS, policies=[first, second], horizon=30), "regret")
    edited = shown(alone(second, ARMS, 30), "regret", ghost=alone(first, ARMS, 30))
    for snapshot in (both, edited):
        prose = PaintedChart(snapshot, COLUMN).paint().prose
        assert (label in prose, typed in prose) == (True, False)
        assert typed in csv_of(snapshot, "regret").decode()


def test_a_name_that_looks_like_a_formula_stays_as_it_is():
    named = alone(UcbAnytime(name="t*log(t)^2 $x$"), ARMS, 30)
    assert "t*log(t)^2 $x$" in PaintedChart(shown(named, "regret")).paint().prose


@pytest.mark.parametrize("policy", SYMMETRIC, ids=lambda policy: policy.kind)
def test_a_policys_bounds_differ_by_dash_and_none_is_red(policy):
    metrics = TextMetrics(LIGHT, 15)
    evaluations = offered_bounds(alone(policy, ARMS), ViewState())
    marks = [replace(Mark.of_bound(each), after=each.after) for each in evaluations]
    marks = [mark for mark in marks if isinstance(policy, mark.evaluation.bound.policy)]
    styles = [style_of(mark, metrics) for mark in marks]
    lines = [style for style in styles if style.weight]  # The others are single markers.
    assert all(one.dashes != other.dashes for one, other in combinations(lines, 2))
    assert not {style.colour for style in styles} & {LIGHT.alert, LIGHT.bound(0)}
