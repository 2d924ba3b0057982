"""Means that change, and the policies for them, in the window."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import bandit_explorer as be
from bandit_explorer.base.typed_numbers import percent
from bandit_explorer.render.theme import LIGHT
from tests.oracles.plain_policies import Player
from tests.support.lecturer import LEFT, PLAIN, activate, click, type_text
from tests.support.samples import DATA, alone, coins, gaussians

STORED = DATA / "changes-and-exp3.toml"


SHIFT = Qt.KeyboardModifier.ShiftModifier
COINS = alone(be.UcbHoeffding(), coins(0.8, 0.4), 400)


def on_timeline(user, round, down=0.36):
    timeline = user.window.transport.timeline
    x = timeline.track.left() + timeline.track.width() * (round - 0.5) / user.scenario.horizon
    return QPoint(int(x), int(down * timeline.height()))


def timeline_colour(user, at):
    return user.window.transport.timeline.grab().toImage().pixelColor(at).name()


def has_flag(user, round, arm):
    """A flag is the arm's colour on a line of ink. The cursor is ink all the way up."""
    places = [on_timeline(user, round, down) for down in (0.36, 0.95)]
    return [timeline_colour(user, at) for at in places] == [LIGHT.arm(arm), LIGHT.ink]


@pytest.fixture
def user(launch):
    return launch(path=STORED)


def test_stepping_back_over_a_change_shows_each_rounds_chances_again(user):
    player = Player(user.scenario, be.Exp3()).play()
    user.go_to(99)
    forwards = []
    for round in range(99, 104):
        forwards.append(texts := user.texts(user.arms))
        for chance in player.indices[round]:  # in the bar and in the table
            assert [text.split()[-1] for text in texts if text.strip()].count(percent(chance)) >= 2
        user.press("Right")
    for texts in reversed(forwards):
        user.press("Left")
        assert user.texts(user.arms) == texts


def test_the_true_mean_moves_in_its_round_and_hides_with_the_rest(user):
    def is_drawn_at(mean):
        return user.has_colour_near(
            user.arms, 0, mean, LIGHT.ink, round(user.arms.places.half_mean)
        )

    for number, marks in ((100, [True, False]), (101, [False, True])):
        user.go_to(number)
        assert [is_drawn_at(0.8), is_drawn_at(0.1)] == marks
    box = user.arm_details(0).changes.changes
    assert [box.itemText(k) for k in range(box.count())] == ["From round 101", "From round 251"]
    assert has_flag(user, 101, arm=0)
    user.press("H")
    assert [is_drawn_at(0.1), box.isVisible(), has_flag(user, 101, arm=0)] == [False] * 3
    assert not user.window.regret.controls.regret.isVisible()


def test_a_drag_moves_the_mean_that_holds_in_the_round_on_show(user):
    user.go_to(150)
    user.drag(user.arms, user.point(user.arms, 0, 0.1), user.point(user.arms, 0, 0.3))
    arm = user.scenario.arms[0]
    assert (arm.mean, arm.changes) == (0.8, ((101, pytest.approx(0.3, abs=0.011)), (251, 0.6)))
    user.press("Ctrl+Z")
    assert user.scenario == be.load(STORED)


def test_edits_keep_the_changes_and_a_new_arm_has_none(user):
    changes = user.scenario.arms[0].changes
    user.enter(user.mean(0), "0.7")
    click(user.window.setup.arms.add_button)
    assert [(arm.mean, arm.changes) for arm in user.scenario.arms[::2]] == [
        (0.7, changes),
        (0.55, ()),
    ]


def test_no_bound_or_proof_claims_anything(user):
    user.add_policy("Hoeffding UCB")
    user.settle()
    bounds = user.window.regret.bounds
    click(bounds.others_button)
    tick = bounds.others.ticks["slides"]
    assert tick.isVisible()
    assert not tick.isChecked()
    assert bounds.others.reasons["slides"].text() == "needs means that never change"
    assert "each round's best" in user.read(user.chart)
    user.press("H")
    assert not tick.isVisible()  # or it would tell that the means change
    user.press("H")
    user.menu("Charts", "Proofs", "Proof of the K√t")
    assert user.read(user.chart) == "This proof needs means that never change."


def test_predicting_gives_no_chance_away(user):
    user.press("Q")
    assert "%" not in user.read(user.arms)


def test_a_shifted_drag_leaves_the_past_as_it_was_and_is_one_step_to_undo(launch):
    user = launch(COINS)
    before = user.arms.snapshot.trace
    user.drag(user.arms, user.point(user.arms, 0, 0.8), user.point(user.arms, 0, 0.1), SHIFT)
    arm, after = user.scenario.arms[0], user.arms.snapshot.trace
    assert (arm.mean, arm.changes) == (0.8, ((200, pytest.approx(0.1, abs=0.011)),))
    assert np.array_equal(after.rewards[:199], before.rewards[:199])
    assert after.rewards[199:].mean() < 0.5 < before.rewards[199:].mean()
    assert "miss" in user.read(user.arms)
    assert "before: Arm 1, no change" in user.read(user.chart)
    assert has_flag(user, 200, arm=0)
    user.press("Ctrl+Z")
    assert user.scenario == COINS


def test_a_policy_that_is_told_the_means_says_why_they_cannot_change(launch):
    user = launch(scenario := replace(COINS, policies=[be.Peeker()]))
    user.drag(user.arms, user.point(user.arms, 0, 0.8), user.point(user.arms, 0, 0.1), SHIFT)
    assert user.scenario == scenario
    assert "needs means that never change" in user.window.toast.text()


@pytest.mark.parametrize("arms", [coins(0.8, 0.4), gaussians(0.8, 0.4)])
def test_a_drifting_mean_follows_the_hand(launch, arms):
    user = launch(replace(COINS, arms=[replace(arm, drift=0.01) for arm in arms]))
    start = user.arms.snapshot.true_means[1]
    assert abs(start - 0.4) > 0.03  # else this would not tell the start from the present mean
    user.drag(user.arms, user.point(user.arms, 1, start), user.point(user.arms, 1, 0.6))
    assert user.arms.snapshot.true_means[1] == pytest.approx(0.6, abs=0.025)
    assert user.scenario.arms[1].changes == ()


def test_a_flag_is_dragged_past_another_clicked_and_removed(user):
    timeline, stored = user.window.transport.timeline, user.scenario
    round = user.cursor[0]
    user.drag(timeline, on_timeline(user, 101), on_timeline(user, 280))
    assert user.scenario.arms[0].changes == ((251, 0.6), (280, 0.1))
    assert user.cursor[0] == round
    user.press("Ctrl+Z")
    assert user.scenario == stored
    click(timeline, on_timeline(user, 101) + QPoint(3, 0))
    assert user.cursor[0] == 101
    user.drag(timeline, on_timeline(user, 101, down=0.9), on_timeline(user, 50, down=0.9))
    assert (user.cursor[0], user.scenario) == (50, stored)
    at = on_timeline(user, 251)
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, timeline.mapToGlobal(at))
    QApplication.sendEvent(timeline, event)
    menu = QApplication.activePopupWidget()
    click(menu, menu.actionGeometry(menu.actions()[1]).center())
    activate(user.window)
    assert user.scenario.arms[0].changes == ((101, 0.1),)


def test_a_double_click_on_a_flag_offers_its_mean_for_typing(user):
    user.arm_details(1)
    at = user.window.transport.timeline.mapTo(user.window, on_timeline(user, 251))
    QTest.mouseDClick(user.window.windowHandle(), LEFT, PLAIN, at)
    type_text("0.25")
    user.press("Return")
    assert user.scenario.arms[0].changes == ((101, 0.1), (251, 0.25))


def test_changes_and_drift_are_edited_in_the_panel(launch):
    user = launch(COINS)
    arms = user.arm_details(0)
    assert arms.changes is None
    click(arms.change_fold.button)
    click((editor := arms.changes).add_button)
    type_text("0.2")
    user.press("Return")
    user.enter(editor.form.fields["round"], "120")
    assert user.scenario.arms[0].changes == ((120, 0.2),)
    user.enter(editor.form.fields["mean"], "7")
    assert "from 0 to 1, not 7" in editor.form.fields["mean"].message.text()
    user.press("Esc")
    user.enter(editor.drift.fields["drift"], "0.02")
    click(editor.all_button)
    click(editor.remove_button)
    assert user.scenario.arms == (be.Bernoulli(0.8, drift=0.02), be.Bernoulli(0.4, drift=0.02))
    user.press(*["Ctrl+Z"] * 6)
    assert user.scenario == COINS


def test_the_keyboard_alone_makes_a_change(launch):
    user = launch(COINS)
    user.press("Shift+C")
    type_text("0.15")
    user.press("Return")
    assert user.scenario.arms[0].changes == ((200, 0.15),)
    assert user.session.view.ghost == COINS
    user.press("Ctrl+Z")
    assert user.scenario == COINS


def test_a_number_that_was_pushed_off_a_full_strip_can_be_typed_again(launch):
    user = launch(COINS)
    full = ("seed", "gap", "arms.1.mean", "arms.2.mean", "arms.2.from_now", "horizon")
    user.session.set_view(what_if=full)
    user.press("F5", "Shift+C", "Return", "T")
    type_text("77")
    user.press("Return")
    assert user.scenario.horizon == 77


def test_the_strip_changes_the_best_arm_from_now_and_takes_that_back(launch):
    user = launch(COINS)
    user.press("I")
    strip = user.window.plot_area.strip
    click(next(button for button in strip.buttons if button.text().startswith("Arm 1 from now")))
    user.press("-", "-")
    ((round, mean),) = user.scenario.arms[0].changes
    assert (round, strip.field.text()) == (200, str(mean))
    assert mean < 0.8
    user.press("Left")
    assert strip.field.text() == "0.8"
    user.press("Right", "+", "+")
    assert user.scenario == COINS


def test_the_kind_of_regret_is_chosen_and_named_and_brings_exp3s_bound(user):
    user.press("End")
    player = Player(user.scenario, be.Exp3()).play()
    horizon, other = user.scenario.horizon, user.scenario.arms[1].mean
    first = [0.8] * 100 + [0.1] * 150 + [0.6] * (horizon - 250)
    got = sum(other if arm == 2 else mean for arm, mean in zip(player.arms, first, strict=True))
    assert "Exp3's bound" not in user.read(user.chart)
    user.choose("regret", "Regret against the best fixed arm")
    said = user.read(user.chart)
    assert all(words in said for words in ("to best fixed arm", "Exp3's bound"))
    expected = max(sum(first), horizon * other) - got
    assert user.arms.snapshot.trace.regret[-1] == pytest.approx(expected)


def test_a_window_mends_ucb_and_is_seen_on_the_timeline(launch):
    arms = [be.Bernoulli(0.8, changes=[(1001, 0.1)]), be.Bernoulli(0.4)]
    user = launch(alone(be.UcbHoeffding(), arms, 2000))
    user.add_policy("Sliding-window UCB")
    user.go_to(1500)
    hoeffding, windowed = user.arms.snapshot.run.traces
    assert windowed.policy == be.SwUcb(200, 0.5)
    assert windowed.regret[1499] < hoeffding.regret[1499]
    inside, ever = ((windowed.arms[start:1499] == 1).sum() for start in (1299, 0))
    assert {"in window", f"{inside} of {ever:,}"} <= set(user.texts(user.arms))

    def is_vivid(first):
        places = (on_timeline(user, round, down=0.75) for round in range(first, first + 100, 5))
        return any(timeline_colour(user, at) in (LIGHT.arm(0), LIGHT.arm(1)) for at in places)

    assert [is_vivid(first) for first in (500, 1150, 1350, 1600)] == [False, False, True, False]


def test_an_empirical_arm_says_what_its_mean_is_and_cannot_change(launch):
    user = launch(replace(COINS, arms=[be.Empirical([0, 0.5, 1], [1, 1, 4]), be.Bernoulli(0.4)]))
    arms = user.arm_details(0)
    assert "6 observed rewards, of 3 values" in arms.note.text()
    user.enter(user.mean(0), "1")
    assert user.scenario.arms[0] == be.Empirical([0.25, 0.75, 1.25], [1, 1, 4])
    click(arms.change_fold.button)
    assert ("cannot change" in arms.note.text(), arms.changes.isVisible()) == (True, False)
