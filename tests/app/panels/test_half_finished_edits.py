"""What is being typed or dragged is neither lost nor applied to the wrong thing."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from bandit_explorer import Bernoulli, Gaussian, Scenario, TwoPoint, Ucb1
from bandit_explorer.app.state import direct_edits
from bandit_explorer.widgets.intervals import INTERVALS
from tests.support.lecturer import choose, click, dialogs, press, type_text
from tests.support.samples import alone, coins


@pytest.mark.parametrize("target", ["add", "fold", "policy", "play"])
def test_a_click_elsewhere_applies_what_was_typed(user, target):
    setup = user.window.setup
    button = {
        "add": setup.arms.add_button,
        "fold": setup.fold.button,
        "policy": setup.policies.cards[1].radio,
        "play": user.window.transport.buttons["forward"],
    }[target]
    click(user.mean(0).editor)
    type_text("0.33")
    click(button)
    click(user.field("horizon").editor)
    type_text("2000")
    click(button)
    assert (user.scenario.arms[0].mean, user.scenario.horizon) == (0.33, 2000)
    user.press("Home")
    assert user.cursor == (1, "compare")


def test_a_mean_applies_after_a_pause_and_keeps_its_text(user, qtbot, monkeypatch):
    monkeypatch.setattr(INTERVALS, "typing_pause_ms", 50)
    click(user.mean(0).editor)
    type_text("0,30")
    qtbot.waitUntil(lambda: user.session.scenario.arms[0].mean == 0.3)
    assert QApplication.focusWidget().text() == "0,30"
    user.press("Ctrl+Z")
    assert user.scenario.arms[0].mean == 0.1


def test_escape_takes_back_this_visit_to_a_field_and_no_more(user):
    user.press("L")
    before = user.scenario
    user.press("D", "Up", "Up")
    assert user.scenario.policies[0].delta == 0.2
    user.press("Esc")
    click(user.mean(0).editor)
    user.press("Up", "Up")
    assert user.scenario.arms[0].mean == 0.2
    user.press("Esc", "D", "Esc")
    assert user.scenario == before


def test_export_opens_from_within_a_field(user):
    press("D")
    with dialogs(lambda dialog: dialog.reject()):
        press("Ctrl+E")


def test_a_mean_typed_before_the_list_scrolls_stays_with_its_arm(launch):
    user = launch(alone(Ucb1(), coins(*[0.5] * 9), horizon=20))
    click(user.mean(0).editor)
    type_text("0.3")
    user.window.setup.arms.list.scroll_bar.setValue(3)
    assert list(user.scenario.arms) == coins(0.3, *[0.5] * 8)
    assert user.window.setup.arms.list.rows[0].line.text() == "0.5"


def test_a_name_typed_before_another_arm_is_clicked_stays_with_its_arm(user):
    click(user.arm_details(0).form.fields["name"].editor)
    type_text("Mine")
    user.arm_details(1)
    assert [arm.name for arm in user.scenario.arms[:2]] == ["Mine", "Middle coin"]


def test_a_two_point_arms_ends_can_be_typed_in_either_order(launch):
    user = launch(alone(Ucb1(), [TwoPoint(-1, 1, 0.5), Bernoulli(0.5)]))
    fields = user.arm_details(0).form.fields
    for key, text in (("low", "2"), ("high", "5")):
        user.enter(fields[key], text)
    assert user.scenario.arms[0] == TwoPoint(2, 5, 0.5)
    for key, text in (("high", "-3"), ("low", "-4")):
        user.enter(fields[key], text)
    assert user.scenario.arms[0] == TwoPoint(-4, -3, 0.5)


def test_a_refusal_does_not_quote_a_hidden_mean(launch):
    user = launch(alone(Ucb1(), [Gaussian(3.7), Gaussian(0)]))
    press("H")
    kind = user.arm_details(0).form.fields["kind"]
    choose(kind.box, "Bernoulli")
    assert kind.message.text() == "The mean does not suit that kind."


def test_typing_a_list_of_means_clears_the_complaint_about_its_start(user):
    def type_list(dialog):
        type_text("0.9 0.8")
        assert not dialog.message.isVisible()
        click(dialog.ok)

    with dialogs(type_list):
        press("Ctrl+V")
    assert list(user.scenario.arms) == coins(0.9, 0.8)


def test_a_drag_on_an_out_of_date_plot_edits_no_other_arm(launch):
    user = launch(alone(Ucb1(), [Gaussian(0.5), *coins(0, 0)]))
    user.settle = lambda: None  # the next run, all ties, would take minutes
    user.enter(user.field("horizon"), "1e7")
    click(user.arm_details(0).remove_button)
    user.drag(user.arms, user.point(user.arms, 0, 0.5), user.point(user.arms, 0, -0.3))
    assert user.session.busy
    assert list(user.session.scenario.arms) == coins(0, 0)


def test_the_selected_policy_scrolls_into_view(launch, qtbot):
    user = launch(Scenario(arms=coins(0, 1), policies=[Ucb1()] * 16, horizon=10))
    last = user.window.setup.policies.cards[-1].radio
    assert last.visibleRegion().isEmpty()
    press(*["P"] * 15)
    qtbot.waitUntil(lambda: not last.visibleRegion().isEmpty())
    assert last.accessibleName() == "UCB1 #16"


@pytest.mark.usefixtures("new_windows")
def test_news_that_comes_after_closing_starts_no_timer(user):
    direct_edits.set_mean(user.session, 0, 0.25)
    user.session.coordinator.run_worker._pool.submit(
        int
    ).result()  # the run is now queued for the window
    user.session.edit("horizon", replace(user.session.scenario, horizon=10**7))
    user.window.shut_down()
    QApplication.processEvents()
    assert not [timer for timer in user.window.findChildren(QTimer) if timer.isActive()]


def test_a_round_applied_because_the_plots_took_the_focus_is_the_one_on_show(user):
    press("G")
    type_text("3")
    user.window.commands["enlarge"].trigger()
    assert user.cursor == (3, "draw")
    assert user.chart.snapshot.cursor.round == 3


def test_tab_after_a_typed_preset_of_f_goes_on_to_sigma(user):
    user.field("sigma", 1)
    user.press("Shift+F")
    type_text("t")
    user.press("Tab")
    type_text("0.354")
    user.press("Return")
    assert (user.scenario.policies[1].f, user.scenario.policies[1].sigma) == ("t", 0.354)
