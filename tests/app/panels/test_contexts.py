"""A lecturer steps through contexts, drags lines, and edits a context in the setup panel."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QWidget

from bandit_explorer import Bernoulli, Context, ExploreThenCommit, Scenario, Ucb1, load
from bandit_explorer.app.panels.chart.chart_controls import ChartControls
from bandit_explorer.render.painter import Painter
from tests.support.context_scenarios import labelled_table, three_lines, three_rows
from tests.support.lecturer import choose, click, unfold
from tests.support.samples import COURSE_EXAMPLE


def context_editor(user):
    user.settle()
    editor = user.window.setup.arms.context
    unfold(editor.button)
    return editor


def test_it_opens_on_the_lines_and_steps_through_the_context_both_ways(launch):
    user = launch(three_lines())
    assert "Lines in round 60, LinUCB" in user.read(user.chart)
    user.press("PgDown")
    button = user.window.transport.buttons["phase"]
    assert button.text() == "Next phase: context"
    click(button)
    assert user.cursor == (61, "context")
    assert "A context arrives: age = " in user.read(user.arms)
    user.press("PgUp")
    assert user.cursor == (60, "update")
    user.press("Home", "V")
    assert user.cursor == (1, "context")
    assert "Ignored context" in user.read(user.window.plot_layout.plots[1])


def test_an_arm_that_cannot_be_added_names_what_stands_in_its_way(launch, monkeypatch):
    monkeypatch.setattr("bandit_explorer.model.bandit.structure.MAX_TABLE_NUMBERS", 6)
    arms = [Bernoulli(0.4), Bernoulli(0.6)]
    user = launch(Scenario(arms=arms, policies=[Ucb1()], context=Context(rows=3), horizon=20))
    editor = user.window.setup.arms
    click(editor.add_button)
    assert editor.message.text().startswith("With 3 arms, the context's rows can be at most 2")
    planned = ExploreThenCommit(pulls="sqrt(2.5 - K)")
    user.session.open(Scenario(arms=arms, policies=[planned], horizon=20))
    click(editor.add_button)
    assert editor.message.text().startswith(f"With 3 arms, {planned.parameters()['pulls'].label} ")


def test_a_line_is_tilted_on_the_same_luck_in_one_step(launch):
    user = launch(three_lines())
    rounds = np.arange(1, 121)
    contexts = user.arms.snapshot.trace.contexts_in(rounds)
    user.drag(user.chart, user.point(user.chart, 1, -0.1), user.point(user.chart, 1, 0.7))
    assert user.scenario.arms[2].weights == pytest.approx((0.8, -0.1), abs=0.02)
    assert (user.arms.snapshot.trace.contexts_in(rounds) == contexts).all()
    user.press("Ctrl+Z")
    assert user.scenario == three_lines()
    user.press("H")
    user.drag(user.chart, user.point(user.chart, 0, 0.6), user.point(user.chart, 0, 0.2))
    assert user.scenario == three_lines()


def test_a_drag_in_the_arms_plot_changes_this_rounds_row_alone(launch):
    user = launch(three_rows())
    row, means = user.arms.snapshot.context_row, list(three_rows().arms[0].means)
    user.drag(user.arms, user.point(user.arms, 0, means[row]), user.point(user.arms, 0, 0.9))
    means[row] = 0.9
    assert list(user.scenario.arms[0].means) == pytest.approx(means, abs=0.015)


def test_the_grid_leaves_nothing_of_an_earlier_frame(launch):
    user = launch(three_rows())
    chart = user.chart
    image = QImage(chart.size(), QImage.Format.Format_RGB32)
    image.fill("red")
    with QPainter(image) as qpainter:
        chart.draw(Painter(qpainter, chart.metrics, live=True))
    assert image.pixelColor(1, image.height() - 2).name() == chart.metrics.theme.paper


def test_a_context_is_given_edited_and_taken_away(launch):
    user = launch(replace(load(COURSE_EXAMPLE), horizon=60))
    plain, arms = user.scenario, user.window.setup.arms
    unfold(arms.fold.button)
    choose(arms.structure.box, "With a context")
    editor = context_editor(user)
    click(editor.coordinates.add_button)
    user.enter(editor.coordinates.form.fields["name"], "dose")
    user.enter(editor.coordinates.form.fields["value"], "uniform(0, 1)")
    user.enter(editor.arms.form.fields["0"], "0.3 0.1 0.2")
    click(arms.add_button)
    assert user.scenario.context == Context(
        draw=[1, "uniform(-1, 1)", "uniform(0, 1)"], names=["constant", "z", "dose"]
    )
    assert user.scenario.arms[-1].weights == (0.35, 0.05, 0.1)  # It averages 0.4, as arm 1 does.

    user.enter(editor.coordinates.form.fields["value"], "normal(0, 1)")
    assert "would give means from" in editor.coordinates.form.fields["value"].message.text()
    user.press("Esc")
    choose(user.window.regret.controls.curve_options.coordinate, "Against dose")
    assert "dose = " in user.read(user.chart)

    choose(editor.form.fields["form"].box, "Rows")
    user.enter(editor.rows.form.fields["label"], "Young")
    click(editor.rows.add_button)
    assert user.scenario.context == Context(rows=4, labels=["Young", "", "", ""])
    assert "Rows by arms" in user.read(user.chart)
    assert user.window.findChild(ChartControls).contents.currentText() == "Rows by arms"

    choose(arms.structure.box, "Plain arms")
    assert user.scenario.context is None
    assert not editor.isVisible()
    while user.session.history.index():
        user.press("Ctrl+Z")
    assert user.scenario == plain


def test_a_long_table_gets_a_summary_and_hidden_means_hide_the_editor(launch):
    user = launch(labelled_table(rows=5000))
    editor = context_editor(user)
    assert editor.summary.text().startswith("5,000 rows of 5 coordinates")
    assert not editor.rows.isVisible()
    assert not editor.arms.form.fields["0"].editor.isVisible()
    assert len(editor.findChildren(QWidget)) < 150
    user.press("H")
    assert not editor.isVisible()
