"""The what-if strip, and the ghost that an edit leaves."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint

from bandit_explorer import Ucb1, UcbHoeffding, compare, load, simulate
from bandit_explorer.base.typed_numbers import brief
from bandit_explorer.io import library
from bandit_explorer.lessons.lesson import Lesson, Page
from bandit_explorer.presentation.charts.digits import MeasuredMean
from tests.support.exports import export, words
from tests.support.lecturer import click, press, type_text
from tests.support.samples import COURSE_EXAMPLE, alone, coins

COURSE = load(COURSE_EXAMPLE)


def present(user, *keys):
    user.press("F5")
    user.window.resize(1280, 720)
    user.press(*keys)


def regret(round=499, **changes):
    return brief(simulate(COURSE.with_policy(0, UcbHoeffding(**changes)))[0].regret[round - 1])


def buttons(user):
    return [button.text() for button in user.window.plot_area.strip.buttons if button.isVisible()]


def test_the_strip_is_worked_by_keys_while_presenting_and_leaves_one_ghost_and_one_undo(user):
    present(user, "I")
    means = ["mean of Right coin", "Middle coin from now"]
    assert buttons(user) == ["δ", "f(t)", "T", *means, "new luck"]
    assert user.window.plot_area.strip.field.text() == "0.05"
    user.window.resize(1900, 720)  # which has room for every value
    user.settle()
    means = ["mean of Right coin = 0.4", "Middle coin from now = 0.8"]
    assert buttons(user) == ["δ = 0.05", "f(t)", "T = 1000", *means, "new luck"]
    assert not user.window.setup.isVisible()
    user.press("+", "+", "+", "+")
    assert user.scenario.policies[0].delta == 0.5
    said = user.read(user.chart)
    assert f"before: δ = 0.05 ({regret()})" in said
    assert f"Hoeffding UCB {regret(delta=0.5)}" in said
    assert len(user.chart.drawing.chart.ghosts) == 1  # the other policy's curve has not moved
    user.press("Tab", "Tab", "-")
    assert (user.scenario.horizon, user.session.view.ghost.policies[0].delta) == (500, 0.5)
    user.press("Ctrl+Z", "Ctrl+Z")
    assert (user.scenario, user.chart.drawing.chart.ghosts) == (COURSE, [])
    user.press("Esc")
    assert (user.window.plot_area.strip.isVisible(), user.window.presenter.presenting) == (
        False,
        True,
    )


def test_the_strip_is_worked_by_the_mouse(user):
    present(user, "I")
    strip = user.window.plot_area.strip
    click(strip.buttons[3])
    user.settle()
    middle = strip.slider.height() // 2
    user.drag(
        strip.slider,
        QPoint(round(0.17 * strip.slider.width()), middle),
        QPoint(strip.slider.width() + 60, middle),
    )
    assert user.scenario.arms[2].mean == 1
    assert "before: Right coin = 0.4" in user.read(user.chart)
    click(strip.buttons[5])
    assert user.scenario.seed == 185
    assert "before: other luck" in user.read(user.chart)
    assert strip.fontInfo().pixelSize() >= 20


def test_a_typed_value_goes_into_the_strip_and_a_bad_one_is_refused_with_its_cause(user):
    user.press("F5", "D")
    type_text("2")
    user.press("Return")
    assert ("below 1" in user.window.toast.text(), user.scenario) == (True, COURSE)
    user.press("D")
    type_text("30%")
    user.press("Return", "Shift+F")
    type_text("t^2")
    user.press("Return")
    assert (user.scenario.policies[0].delta, user.scenario.policies[1].f) == (0.3, "t^2")
    assert (user.session.view.policy, user.window.setup.isVisible()) == (1, False)


def test_a_finished_run_stays_finished_at_another_horizon(user):
    user.press("End", "T")
    type_text("1000")
    user.press("Return", "F5", "I", "Tab", "Tab", "+")
    assert user.cursor == (2000, "update")
    assert "before: T = 1,000" in user.read(user.chart)


def test_a_ghost_can_be_pinned_and_cleared(user):
    user.enter(user.field("delta", 0), "0.5")
    user.press("Shift+U")
    user.enter(user.field("delta", 0), "0.9")
    assert f"δ = 0.05 ({regret()})" in user.read(user.chart)
    user.press("Shift+U")
    user.enter(user.field("delta", 0), "0.2")
    assert f"δ = 0.9 ({regret(delta=0.9)})" in user.read(user.chart)
    user.enter(user.field("title"), "No run depends on this")
    assert "δ = 0.9" in user.read(user.chart)
    user.press("U")
    assert "δ =" not in user.read(user.chart)


def test_many_runs_have_a_ghost_too(launch, qtbot):
    scenario = replace(COURSE, runs=30, horizon=200)
    user = launch(scenario)
    user.press("End")
    user.enter(user.field("delta", 0), "0.9")
    qtbot.waitUntil(lambda: bool(user.chart.drawing.chart.ghosts))
    before = compare(scenario, workers=1)[0]
    value = MeasuredMean(before.regret_mean, before.regret_se).text_with_error()
    assert {"before: δ = 0.05", value} <= set(user.texts(user.chart))  # They are in the legend.


def test_hidden_means_stay_hidden(user):
    user.press("I", "Tab")
    click(user.window.plot_area.strip.buttons[3])
    user.press("+", "H", "X")
    assert [text.partition(" =")[0] for text in buttons(user)] == ["δ", "f(t)", "T", "new luck"]
    said = user.read(user.chart)
    assert ("before" in said, "coin =" in said) == (True, False)


def test_a_ghost_exports(user, tmp_path):
    user.enter(user.field("delta", 0), "0.5")
    export(tmp_path / "a.png", metadata=True)
    export(tmp_path / "a.pdf")
    export(tmp_path / "a.csv")
    assert "before: δ = 0.05" in words(tmp_path / "a.pdf")
    assert "UCB: δ = 0.5" in words(tmp_path / "a.pdf")
    assert library.read(tmp_path / "a.png").view.ghost == replace(COURSE, title="")
    heading, *rows = (tmp_path / "a.csv").read_text(encoding="utf-8").splitlines()
    assert heading.endswith(",ghost:δ = 0.05")
    round, *_, ghost_regret = rows[-1].split(",")
    assert round == "500"
    assert float(ghost_regret) == pytest.approx(simulate(COURSE)[0].regret[499])


def test_the_strip_does_not_end_a_game(user):
    user.press("A", "1")
    press("I")
    assert (user.session.game.choices, user.session.view.strip) == ((0,), False)


def test_a_run_that_was_given_up_is_no_ghost_to_wait_for(launch):
    user = launch(short := alone(Ucb1(), coins(0, 0)))  # at ten million rounds, minutes of work
    click(user.field("horizon").editor)
    type_text("1e7")
    press("Return")
    assert user.session.busy
    user.enter(user.field("horizon"), "50")
    assert (user.scenario.horizon, user.session.view.ghost) == (50, short)


def test_no_mean_is_changed_behind_a_game(user):
    present(user, "A", "1", "Shift+C")
    assert (user.session.game.choices, user.session.view.strip) == ((0,), False)
    user.press("R", "Shift+C")  # once it is revealed, the game makes way
    assert user.session.game is None
    assert user.window.plot_area.strip.chosen.label == "Middle coin from now"


def test_the_strip_of_a_page_that_was_left_does_not_edit_the_next(launch):
    long = replace(alone(Ucb1(), coins(0, 0)), horizon=10**7)  # minutes of work
    first = Page.read(COURSE, strip=True, what_if=["horizon", "seed"])
    user = launch(Lesson(pages=[first, Page.read(long)]))
    strip = user.window.plot_area.strip
    press("PgDown")
    assert user.session.busy
    click(strip.buttons[1])  # new luck, on show until the run is there
    assert user.session.scenario == long
    user.press("PgUp")
    click(strip.buttons[1])
    assert user.scenario.seed == COURSE.seed + 1
