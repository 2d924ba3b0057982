"""Typing an index, and the textbook's rules, in the window."""

import math
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton

import bandit_explorer as be
from bandit_explorer.base.typed_numbers import percent
from bandit_explorer.model.policies.registry import FAMILIES
from tests.support.lecturer import click, type_text
from tests.support.samples import alone, coins

COINS = alone(be.Ucb1(), coins(0.3, 0.6, 0.5), 200)
TYPED = replace(COINS, policies=[be.Index("mean + c*sqrt(log(t)/N)", {"c": 2})])


def card(user, position=-1):
    return user.window.setup.policies.cards[position]


def test_an_index_is_typed_and_its_new_name_becomes_a_slider(launch):
    user = launch(COINS)
    user.add_policy("Type an index")
    user.qtbot.waitUntil(user.field("index", 1).editor.hasFocus)
    type_text("mean + b/sqrt(N)")
    user.press("Return", "Return")
    assert user.scenario.policies[1] == be.Index.usual()
    answer(user.field("index", 1), "b", "A constant")
    assert user.scenario.policies[1] == be.Index("mean + b/sqrt(N)", {"b": 1})
    slider = card(user).constants.fields["b"].slider
    knob = QPoint(slider.width() * slider.value() // slider.maximum(), slider.height() // 2)
    user.drag(slider, knob, knob + QPoint(25, 0))
    b, state = user.scenario.policies[1].constants["b"], user.arms.snapshot.state
    assert b > 1
    index = state.estimates[0] + b / math.sqrt(state.pulls[0])
    assert any(text.startswith(f"{index:.4f}"[:4]) for text in user.texts(user.arms))
    user.press("Ctrl+Z")
    assert user.scenario.policies[1].constants["b"] == 1


def answer(field, name, caption):
    assert field.message.text() == f"What does “{name}” stand for?"
    (button,) = (
        each
        for each in field.question.findChildren(QPushButton)
        if each.isVisible() and each.text() == caption
    )
    click(button)


def test_each_unknown_name_is_asked_about_and_n_may_be_the_round(launch):
    user = launch(TYPED)
    user.enter(field := user.field("index", 0), "mean + sqrt(2*log(n)/n_j)")
    answer(field, "n", "t, the round")
    assert user.scenario == TYPED
    answer(field, "n_j", "N, its pulls")
    assert user.scenario.policies[0] == be.Index("mean + sqrt(2*log(t)/N)")
    assert field.line.text() == "mean + sqrt(2*log(t)/N)"
    assert not field.question.isVisible()


def test_n_is_asked_about_once_the_pulls_have_another_name(launch):
    user = launch(TYPED)
    user.enter(field := user.field("index", 0), "wi/ni + c*sqrt(ln(N)/ni)")
    answer(field, "wi", "Its total reward")
    answer(field, "ni", "N, its pulls")
    answer(field, "N", "t, the round")
    assert user.scenario.policies[0] == be.Index("(mean*N)/N + c*sqrt(ln(t)/N)", {"c": 2})


def test_any_name_can_be_any_variable_or_a_constant(launch):
    user = launch(TYPED)
    user.enter(field := user.field("index", 0), "mean + n/zork")
    answer(field, "n", "A constant")
    menu = field.question.menu
    (horizon,) = (action for action in menu.actions() if action.text() == "T, the horizon")
    menu.popup(QPoint())
    QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(horizon).center())
    assert user.scenario.policies[0] == be.Index("mean + n/T", {"n": 1})


def test_a_formula_without_a_number_says_where_and_the_last_good_run_stays(launch):
    user = launch(TYPED)
    before = user.read(user.arms)
    user.enter(user.field("index", 0), "mean + sqrt(10 - t)")
    assert "gives no number in round 11 for arm 1" in card(user).fault.text()
    assert user.read(user.arms) == before
    user.press("Ctrl+Z")
    assert (user.scenario, card(user).fault.text()) == (TYPED, "")


def test_edit_as_formula_keeps_the_run(launch):
    user = launch(replace(COINS, policies=[be.UcbHoeffding(0.2)]))
    before = user.arms.snapshot.trace.arms
    click(card(user).more_button)
    click(card(user).formula_button)
    assert isinstance(user.scenario.policies[0], be.Index)
    assert np.array_equal(user.arms.snapshot.trace.arms, before)
    assert list(card(user).constants.fields) == ["delta"]


def test_a_constant_is_on_the_strip_and_is_what_a_sweep_starts_with(launch):
    user = launch(replace(TYPED, horizon=60))
    user.press("I", "+")
    assert user.window.plot_area.strip.buttons[0].text().startswith("c")
    assert user.scenario.policies[0].constants["c"] > 2
    user.press("I", "S")
    assert "c of Typed index" in user.read(user.chart)


def test_the_add_menu_is_short_and_offers_every_policy(launch):
    actions = launch(COINS).window.setup.policies.add_button.menu().actions()
    assert len(actions) <= 12
    offered = [each.text() for a in actions if a.menu() for each in a.menu().actions()]
    assert offered == [kind.title for family in FAMILIES.values() for kind in family]


def test_the_screen_says_whether_first_pulls_are_forced(launch):
    user = launch(replace(COINS, policies=[be.EpsilonGreedy(0.1)]))
    assert "First pulls forced" in user.read(user.arms)
    assert "First pulls forced" not in user.read(user.chart)  # It is said once.
    user.enter(user.field("initial", 0), "5")
    assert "No forced first pulls" in user.read(user.arms)
    assert "No forced first pulls" not in user.read(user.chart)
    user.press("Home")
    assert user.arms.snapshot.state.estimates.tolist() == [5, 5, 5]


def test_softmax_shows_its_chances(launch):
    user = launch(replace(COINS, policies=[be.Softmax(0.2)]))
    weights = np.exp(user.arms.snapshot.state.estimates / 0.2)
    assert {percent(chance) for chance in weights / weights.sum()} <= set(user.texts(user.arms))


def test_the_gradient_bandit_speaks_of_preferences_and_not_of_estimates(launch):
    user = launch(replace(COINS, policies=[be.Gradient()]))
    user.press("PgDown")
    said = user.read(user.arms)
    assert ("its preference" in said, "estimate" in said) == (True, False)


def test_each_run_shows_its_own_means_and_the_dice_keep_them(launch):
    user = launch(replace(COINS, runs=20))
    click(user.arm_details(0).draw_button)
    assert {arm.mean_from for arm in user.scenario.arms} == {"uniform(0, 1)"}
    first = user.arms.snapshot.true_means.tolist()
    click(user.window.regret.controls.options_button)
    user.enter(user.window.regret.controls.run, "7")
    seventh = user.arms.snapshot.true_means.tolist()
    assert not set(first) & set(seventh)
    assert float(user.mean(2).line.text()) == pytest.approx(seventh[2], rel=0.006)
    click(user.arm_details(0).draw_button)
    assert user.scenario.arms == tuple(coins(*seventh))
