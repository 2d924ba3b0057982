"""Presenter mode, notation, and the class taking part."""

from dataclasses import replace

import pytest
from PySide6.QtWidgets import QApplication

from bandit_explorer import Ucb1, UcbHoeffding, load
from bandit_explorer.io import library
from bandit_explorer.render import typeset
from bandit_explorer.render.theme import PROJECTOR
from bandit_explorer.widgets.tab_order import FocusRing
from tests.oracles import plain
from tests.support.lecturer import activate, click
from tests.support.samples import COURSE_EXAMPLE, alone, gaussians
from tests.support.short_lessons import page_within_horizon, with_few_runs

COURSE = load(COURSE_EXAMPLE)


def present(user):
    user.press("F5")
    activate(user.window)
    user.settle()


def test_one_key_presents_and_escape_puts_everything_back(user):
    window, before = user.window, user.arms.metrics.em
    editors = (window.setup, window.regret.controls, window.menuBar(), window.transport.speed)
    present(user)
    assert window.isFullScreen()
    assert not any(editor.isVisible() for editor in editors)
    assert all(
        plot.isVisible() and plot.metrics.theme == PROJECTOR for plot in (user.arms, user.chart)
    )
    user.press("PgDown")
    assert user.cursor == (500, "update")
    user.press("PgUp", "PgUp")
    assert user.cursor == (500, "choose")
    user.press("Esc")
    assert not window.isFullScreen()
    assert all(editor.isVisible() for editor in editors)
    assert window.regret.isAncestorOf(user.chart)
    assert user.arms.metrics.em == pytest.approx(before, rel=0.03)


def test_the_heading_names_the_policy_on_show_among_several(launch):
    user = launch(load("switch"))
    present(user)
    user.press("P")
    assert ", Sliding-window UCB" in user.texts(user.arms)


def test_the_text_size_is_adjustable_and_remembered(launch):
    user = launch()
    present(user)
    usual = user.arms.metrics.em
    user.press(">", ">")
    assert user.arms.metrics.em == pytest.approx(1.2 * usual)
    user.press("Esc")
    present(again := launch())
    assert again.arms.metrics.em == pytest.approx(1.2 * usual)


def test_blanking_hides_all_and_the_next_key_only_brings_it_back(user):
    present(user)
    for key in ("B", "."):
        user.press(key)
        image = user.window.grab().toImage()
        spots = ((x, y) for x in range(0, image.width(), 37) for y in range(0, image.height(), 23))
        assert {image.pixelColor(*spot).name() for spot in spots} == {"#000000"}, key
        user.press("PgDown")
        assert not user.window.presenter.blank.isVisible(), key
        assert user.cursor == (500, "draw"), key
        user.press("PgDown")
        assert user.cursor == (500, "update"), key
        user.press("PgUp")


def test_a_display_is_chosen_from_a_menu_and_one_that_has_gone_does_no_harm(user):
    user.window.preferences.set("display", "a projector that was unplugged")
    present(user)
    assert user.window.isFullScreen()
    user.press("Esc")
    user.menu("View", "Present on", f"1  {QApplication.primaryScreen().name()}")
    assert user.window.isFullScreen()


def test_the_notation_switch_reaches_the_formula_the_table_and_the_bounds(user, monkeypatch):
    seen, typeset_ = [], typeset._typeset

    def spy(latex, *more):
        seen.append(latex)
        return typeset_(latex, *more)

    spy.cache_info = typeset_.cache_info
    monkeypatch.setattr(typeset, "_typeset", spy)
    user.press("Y")
    user.texts(user.arms)
    assert any(r"\hat{\mu}_t^{(k)}" in latex and "N_t^{(k)}" in latex for latex in seen)
    user.press("Y")
    assert "pulls Tᵢ" in user.texts(user.arms)
    assert any(r"\log(2K n/\delta)" in latex and "T_i(t-1)" in latex for latex in seen)
    user.press("End")
    assert "Gap bound 93 at n" in user.read(user.chart)


def test_predicting_hides_the_indices_explains_and_keeps_score(user):
    steps = plain.play(COURSE, COURSE.policies[0])
    user.go_to(19)
    user.press("Q")
    said = user.read(user.arms)
    assert user.cursor == (20, "compare")
    assert "Which arm will Hoeffding UCB pull" in said
    assert not any(f"{index:.3f}" in said for index in steps[19].indices)
    assert user.colour(user.arms, 0, 0.65, shift=12) == "#ffffff"  # no interval
    user.press(str(steps[19].arm))
    said = user.read(user.arms)
    assert all(text in said for text in ("Right!", "Score 1 of 1", f"{max(steps[19].indices):.3f}"))
    user.press("PgDown")
    assert user.cursor == (21, "compare")
    wrong = steps[20].indices.index(min(steps[20].indices))
    user.click_at(user.arms, wrong, 0.6)
    assert f"Not {COURSE.arm_labels[wrong]}." in user.read(user.arms)
    user.press("PgUp", str(steps[20].arm))  # a second try does not count
    assert "Score 1 of 2" in user.read(user.arms)
    user.press("PgDown", "PgDown")  # the clicker reveals, and nothing is scored
    assert (user.cursor, "Score 1 of 2" in user.read(user.arms)) == ((22, "draw"), True)
    user.press("Esc")
    assert "Score" not in user.read(user.arms)


def test_hovering_tells_nothing_of_the_rounds_to_come_while_the_class_predicts(user):
    user.press("Q")
    user.hover(user.chart, user.point(user.chart, 900, 10))
    assert "after 500 rounds" in user.read(user.chart)


def test_a_game_hides_the_means_and_the_regret_until_it_is_revealed(launch):
    arms = [
        replace(arm, name=name) for arm, name in zip(gaussians(7, 2, 4, sd=0), "XYZ", strict=True)
    ]
    user = launch(alone(Ucb1(), arms, horizon=5))
    user.press("A")
    assert not user.window.setup.isVisible()
    assert "true mean" not in user.texts(user.arms)
    assert not {"X", "Y", "Z"} & set(user.texts(user.arms))
    user.press("1", "2")
    user.press("X", "M", "V", "L", "Q")  # stray keys
    assert not user.window.commands["many"].isChecked()
    user.click_at(user.arms, 2, 3)
    assert "Total 13" in user.read(user.arms)
    assert "Total reward after 3 rounds" in user.read(user.chart)
    assert "egret" not in user.read(user.chart) + user.read(user.arms)
    worst = user.arms.snapshot.state.estimates.argmin() + 1
    user.press(str(worst), str(worst), "1", "Space", "Home")  # the last three change nothing
    assert "The class has 17; UCB1 has 27. That was the last pull" in user.read(user.arms)
    best = user.arms.snapshot.state.estimates.argmax() + 1
    user.press("PgDown")
    assert f"X (arm {best}), with a mean of 7. Regret: 18 for the class, 8 for UCB1." in user.read(
        user.arms
    )
    assert "Regret after 5 rounds" in user.read(user.chart)
    user.press("Esc")
    assert user.window.setup.isVisible()
    assert user.arms.snapshot.scenario.arms == tuple(arms)


def test_each_game_has_its_own_shuffle(launch):
    user, orders = launch(alone(UcbHoeffding(), gaussians(*range(9)))), set()
    for _ in range(3):
        user.press("Shift+A")
        orders.add(tuple(user.arms.snapshot.scenario.environment.means))
    assert len(orders) > 1  # three alike would be a chance in 10^11


def test_the_tour_is_offered_once_and_blocks_nothing(launch):
    user = launch()
    assert user.window.welcome.start.isVisible()
    user.press("Right")
    assert user.cursor == (501, "draw")
    click(user.window.welcome.start)
    assert "Welcome" in user.card()
    assert not launch().window.welcome.start.isVisible()


def with_short_runs(page):
    """The page with few runs of 100 rounds at most, and without its beats."""
    return with_few_runs(page_within_horizon(replace(page, beats=()), 100))


def test_no_page_of_the_tour_has_a_focus_ring(launch):
    """`test_real_display` looks for one on every page of every lesson."""
    lesson = library.built_in("tour")
    user = launch(replace(lesson, pages=list(map(with_short_runs, lesson.pages))))
    user.patient = False
    user.press("F5")
    for _ in lesson.pages:
        user.press("Ctrl+PgDown")
        assert [ring for ring in user.window.findChildren(FocusRing) if ring.isVisible()] == []


def test_the_ring_that_tab_gives_follows_its_widget(user):
    user.press("Shift+Tab")
    *_, ring = user.window.findChildren(FocusRing)
    before = ring.size()
    user.window.resize(1800, 1000)
    user.settle()
    assert before != ring.size() == ring.parentWidget().size()


def test_a_panel_called_up_on_a_page_leaves_when_the_page_turns(launch):
    user = launch(library.built_in("tour"))
    user.press("F5", "Ctrl+1")
    assert user.window.setup.isVisible()
    user.press("Ctrl+PgDown")
    assert not user.window.setup.isVisible()
    user.press("Esc")
    assert not user.window.dock_layout.setup_dock.isHidden()
