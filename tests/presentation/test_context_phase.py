"""A context arrives as a phase of the round, and the arms then stand as they do for it."""

import itertools
from dataclasses import replace

import numpy as np
import pytest

from bandit_explorer import BanditError
from bandit_explorer.base.cursor import Cursor, Phase
from bandit_explorer.lessons.lesson import Page
from bandit_explorer.model.scenario import example
from bandit_explorer.presentation.charts.registry import CHARTS, chart_of, charts_needing
from bandit_explorer.presentation.charts.traits import ChartData
from bandit_explorer.presentation.compute import snapshot_of
from bandit_explorer.presentation.game import deal_game, game_snapshot
from bandit_explorer.presentation.narration import sentence
from bandit_explorer.presentation.view.activity import Quiz
from bandit_explorer.presentation.view.arms_axis import ArmsAxis
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.state import ViewState
from tests.support.context_scenarios import WEIGHTS, labelled_table, three_lines, three_rows


def at(scenario, round, phase=Phase.DRAW, **view):
    return snapshot_of(Scene(scenario, Cursor(round, phase), ViewState(**view)))


def said(snapshot):
    return sentence(snapshot).replace("\N{NO-BREAK SPACE}", " ")


def test_only_a_scenario_with_a_context_has_its_phase():
    update = Cursor(4, Phase.UPDATE)
    assert Scene(example(), update).cursor_after(1) == (5, Phase.COMPARE)
    assert Scene(three_lines(), update).cursor_after(1) == (5, Phase.CONTEXT)
    assert Scene(three_lines(), Cursor(5, Phase.CONTEXT)).cursor_after(-1) == update
    assert Scene(three_lines(), Cursor(1, Phase.CONTEXT)).cursor_after(-1) == (1, Phase.CONTEXT)
    assert Scene(example(), Cursor(5, Phase.CONTEXT)).cursor == (5, Phase.COMPARE)


def test_a_page_starts_at_the_context_and_steps_through_five_phases():
    page = Page.read(three_lines(), round=2, phase="context", beats=["phase"] * 5)
    phases = [scene.cursor.phase.name.lower() for scene in page.scenes]
    assert phases == ["context", "compare", "choose", "draw", "update", "context"]
    with pytest.raises(BanditError, match=r"phase: .*only in a scenario that has a context"):
        Page.read(example(), round=2, phase="context")


def test_the_sentence_names_what_arrived_and_gives_no_choice_away():
    snapshot = at(three_lines(), 30, Phase.CONTEXT)
    age = snapshot.context_vector[1]
    assert abs(age) >= 0.1
    assert f"A context arrives: age = {round(age, 2):g}.".replace("-", "−") in said(snapshot)
    assert "Arm" not in said(snapshot)
    assert "ignores" not in said(snapshot)
    assert np.isnan(snapshot.heights).all()
    assert snapshot.true_means == pytest.approx([a + b * age for a, b in WEIGHTS])
    assert "This policy ignores it" in said(snapshot.viewed(policy=1))


def test_a_row_is_named_by_its_label_or_else_by_its_number_and_first_coordinates():
    in_turn = replace(three_rows(), context=replace(three_rows().context, order="as-given"))
    assert "arrives: News." in said(at(in_turn, 5, Phase.CONTEXT))
    snapshot = at(labelled_table(), 5, Phase.CONTEXT)
    assert f"arrives: Row {snapshot.context_row + 1} (x2 = " in said(snapshot)
    assert " and 1 more)" in said(snapshot)


def test_the_quiz_asks_about_the_context():
    for phase in (Phase.CONTEXT, Phase.COMPARE):
        snapshot = at(three_rows(), 9, phase, activity=Quiz())
        label = snapshot.scenario.context.labels[snapshot.context_row]
        assert snapshot.concealed
        assert f"pull for {label}?" in said(snapshot)


def test_the_class_sees_each_context_before_it_pulls_and_what_it_has_drawn_so_far():
    game = deal_game(three_rows(horizon=3), run=4)
    rows = game.deal.rivals.traces[0].context_rows_in(np.arange(1, 4))
    for played, row in enumerate(rows.tolist()):
        snapshot = game_snapshot(ViewState(activity=game))
        assert f"Which arm for {three_rows().context.labels[row]}?" in said(snapshot)
        grid = chart_of(snapshot)
        assert grid.cells(snapshot).pulls.sum() == played
        assert np.isnan(grid.means).all()
        assert not grid.is_best.any()
        game = game.pulled(0)
    assert "last pull" in said(game_snapshot(ViewState(activity=game)))


@pytest.mark.parametrize("means_hidden", [False, True])
def test_the_arms_axis_does_not_follow_the_context(means_hidden):
    axis = ArmsAxis(at(three_lines(horizon=400), 1, means_hidden=means_hidden))
    spans = [axis.at(Cursor(round)) for round in range(1, 401)]
    assert sum(one != next_one for one, next_one in itertools.pairwise(spans)) <= 5


@pytest.mark.parametrize("scenario", [three_lines(30), three_rows(30)], ids=["drawn", "rows"])
def test_every_chart_has_numbers_or_says_why_not(scenario):
    for key in CHARTS.keys() - charts_needing(ChartData.SWEEP):
        chart = chart_of(at(replace(scenario, runs=4), 20, chart=key))
        assert chart.notice or len(list(chart.table())) > 1, key


def test_each_arm_over_time_is_read_at_the_average_context():
    snapshot = at(three_lines(), 60, Phase.UPDATE, chart="history")
    heights = snapshot.trace.policy.linear_fit(snapshot.explainer.stats).theta[:, 0]
    *_, first, second, third = chart_of(snapshot).table()
    assert [row[4] for row in (first, second, third)] == pytest.approx(heights)
    assert [row[-1] for row in (first, second, third)] == [0.5, 0.6, 0.4]
    assert "in each row" in chart_of(at(three_rows(), 60, chart="history")).notice
