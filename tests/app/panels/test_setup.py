from dataclasses import replace

import pytest
from PySide6.QtCore import QLocale, QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from bandit_explorer import Bernoulli, Gaussian, Thompson, TwoPoint, Ucb1, UcbAnytime, UcbDelta
from bandit_explorer.model.scenario import example
from bandit_explorer.widgets.intervals import INTERVALS
from tests.oracles import plain
from tests.support.lecturer import LEFT, PLAIN, choose, click, dialogs, press, type_text
from tests.support.samples import alone, coins, gaussians


@pytest.mark.usefixtures("new_windows")
def test_delta_horizon_and_f_are_in_sight_at_first_launch(launch):
    user = launch(example())
    for field in (user.field("horizon"), user.field("delta", 0), user.field("f", 1)):
        assert field.editor.visibleRegion().boundingRect() == field.editor.rect()


@pytest.mark.parametrize(
    ("key", "policy", "text", "value"),
    [
        ("delta", 0, "0.2", 0.2),
        ("delta", 0, "1e-320", 1e-320),
        ("horizon", None, "2,000", 2000),
        ("seed", None, "9223372036854775807", 2**63 - 1),
        ("sigma", 1, "0,8", 0.8),
        ("f", 1, "t^2", "t^2"),
    ],
)
def test_an_edit_recomputes_keeps_the_round_and_can_be_undone(user, key, policy, text, value):
    before = user.scenario
    user.enter(user.field(key, policy), text)
    after = user.scenario
    assert getattr(after if policy is None else after.policies[policy], key) == value
    assert user.cursor == (500, "draw")
    assert user.arms.snapshot.policy == (policy or 0)
    if value != 1e-320:  # where the plain loop's own division overflows
        expected = plain.play(after, after.policies[policy or 0])[499].indices
        assert user.arms.snapshot.state.indices == pytest.approx(expected)
    user.press("Ctrl+Z")
    assert user.scenario == before
    user.press("Ctrl+Shift+Z")
    assert user.scenario == after


BAD_VALUES = [
    ("delta", 0, "0", "δ must be above 0 and below 1"),
    ("delta", 0, "nan", "'nan' is not a number"),
    ("horizon", None, "1e8", "from 1 to 10,000,000"),
    ("horizon", None, "", "needs a number"),
    ("sigma", 1, "-1", "σ must be above 0"),
    ("f", 1, "t - 5", "f(t) is -1 at round 4"),
    ("f", 1, "exp(t)", "round 710"),
    ("f", 1, "foo(t)", "'foo'"),
]


def test_a_bad_value_gets_a_message_and_the_run_stays(user):
    run = user.arms.snapshot.run
    for key, policy, text, message in BAD_VALUES:
        field = user.field(key, policy)
        good = field.line.text()
        user.enter(field, text)
        assert field.message.isVisible(), text
        assert message in field.message.text()
        assert user.arms.snapshot.run is run, text
        assert field.line.text() == text
        press("Esc")
        assert field.line.text() == good
        assert not field.message.isVisible(), text


def test_a_horizon_that_breaks_f_blames_f(launch):
    user = launch(alone(UcbAnytime("exp(t)"), coins(0, 1), horizon=100))
    user.enter(user.field("horizon"), "1000")
    assert user.field("horizon").message.text().startswith("f(t) overflows")


def test_typing_applies_after_a_pause_without_enter(user, qtbot, monkeypatch):
    monkeypatch.setattr(INTERVALS, "typing_pause_ms", 50)
    click(user.field("delta", 0).editor)
    type_text("0.30")
    qtbot.waitUntil(lambda: user.session.scenario.policies[0].delta == 0.3)
    assert user.field("delta", 0).line.text() == "0.30"
    user.press("Ctrl+Z")  # still in the field
    assert user.scenario.policies[0].delta == 0.05


def test_arrows_climb_round_values_and_undo_as_one(user):
    click(user.field("delta", 0).editor)
    user.press(*["Up"] * 5)
    assert user.scenario.policies[0].delta == 0.5
    user.press("Return", "Ctrl+Z")
    assert user.scenario.policies[0].delta == 0.05


def test_a_horizon_cut_short_and_restored_gives_the_round_back(user):
    user.enter(user.field("horizon"), "2")
    assert user.cursor == (2, "update")
    user.press("Ctrl+Z")
    assert user.cursor == (500, "draw")


def test_f_has_presets_and_an_adjustable_alpha(user):
    field = user.field("f", 1)
    assert not field.alpha.editor.isVisible()
    choose(field.box, "t")
    assert user.scenario.policies[1].f == "t"
    choose(field.box, "t*log(t)^alpha")
    user.enter(field.alpha, "2.5")
    assert user.scenario.policies[1].f == field.line.text() == "t*log(t)^2.5"


def test_an_empty_delta_is_one_over_t_squared(launch):
    user = launch(alone(UcbDelta(0.1), coins(0, 1)))
    user.enter(user.field("delta", 0), "")
    assert user.scenario.policies[0].delta is None


def test_a_broken_assumption_warns_until_sigma_matches_the_arms(launch):
    user = launch(alone(UcbAnytime(sigma=1), gaussians(5, 6, sd=2)))
    card = user.window.setup.policies.cards[0]
    assert "needs 2" in card.warning.text()
    assert any(text.startswith("Warning") for text in user.texts(user.arms))
    click(card.sigma_buttons.match)
    assert user.scenario.policies[0].sigma == 2
    assert not card.warning.isVisible()


def test_an_absent_sigma_shows_the_value_in_force_and_can_be_had_back(launch):
    user = launch(alone(UcbAnytime(), gaussians(100, 110, sd=30)))
    field = user.field("sigma", 0)
    assert (field.line.text(), field.line.placeholderText()) == ("", "30 (automatic)")
    click(field.editor)
    press("Up")
    assert user.scenario.policies[0].sigma == 30.1
    click(user.window.setup.policies.cards[0].sigma_buttons.automatic)
    assert (user.scenario.policies[0].sigma, field.line.text()) == (None, "")
    user.enter(field, "2")
    assert user.scenario.policies[0].sigma == 2
    click(field.editor)
    press("Ctrl+A", "Del", "Return")
    assert user.scenario.policies[0].sigma is None


def test_a_prior_typed_with_a_comma_is_two_numbers(launch):
    user = launch(alone(Thompson(), coins(0.2, 0.6)))
    user.enter(user.field("prior", 0), "2,5")
    assert user.scenario.policies[0].prior == (2, 5)


def test_new_luck_changes_the_seed_alone(user):
    before = user.scenario
    click(user.window.setup.fold.button)
    click(user.window.setup.luck_button)
    assert user.scenario.seed != before.seed
    assert replace(user.scenario, seed=before.seed) == before


def test_arms_are_named_edited_added_and_removed(user):
    editor = user.window.setup.arms
    label = user.mean(1).label
    at = label.mapTo(user.window, label.rect().center())
    QTest.mouseDClick(user.window.windowHandle(), LEFT, PLAIN, at)
    type_text("μ₁ & <b>")
    user.press("Return")
    QLocale.setDefault(QLocale("de_DE"))
    user.enter(user.mean(1), "0,7")
    QLocale.setDefault(QLocale.system())
    assert user.scenario.arms[1] == Bernoulli(0.7, name="μ₁ & <b>")
    user.enter(user.mean(1), "1.5")
    assert "from 0 to 1" in user.mean(1).message.text()
    click(editor.add_button)
    assert [arm.mean for arm in user.scenario.arms] == [0.1, 0.7, 0.4, 0.25]
    user.arm_details(0)
    click(editor.details.remove_button)
    click(editor.details.remove_button)
    assert [arm.mean for arm in user.scenario.arms] == [0.4, 0.25]
    assert not editor.details.remove_button.isEnabled()


def test_an_arm_changes_kind_and_keeps_its_mean_or_says_why_not(user):
    editor = user.arm_details(0)
    choose(editor.form.fields["kind"].box, "Two-point")
    assert user.scenario.arms[0] == TwoPoint(-1, 1, 0.55, name="Left coin")
    choose(editor.form.fields["kind"].box, "Gaussian")
    user.settle()
    user.enter(editor.form.fields["sd"], "2")
    user.enter(user.mean(0), "5")
    assert user.scenario.arms[0] == Gaussian(5, 2, name="Left coin")
    choose(editor.form.fields["kind"].box, "Bernoulli")
    assert "from 0 to 1" in editor.form.fields["kind"].message.text()
    assert editor.form.fields["kind"].box.currentText() == "Gaussian"


def test_a_pasted_column_gives_an_arm_for_each_value(user):
    QApplication.clipboard().setText("0,9\r\n0,8\r\n0,5\r\n1,5\r\n")

    def paste(dialog):
        assert "Value 4" in dialog.message.text()
        assert not dialog.ok.isEnabled()
        choose(dialog.kinds, "Gaussian")
        click(dialog.ok)

    with dialogs(paste):
        press("Ctrl+V")
    assert list(user.scenario.arms) == gaussians(0.9, 0.8, 0.5, 1.5)


def test_policies_are_added_selected_named_and_removed(user):
    editor, first = user.window.setup.policies, user.arms.snapshot.run.traces[0].arms
    user.add_policy("UCB1")
    assert user.scenario.policies[2] == user.arms.snapshot.trace.policy == Ucb1()
    assert (user.arms.snapshot.run.traces[0].arms == first).all()
    click(user.field("name", 2).editor)
    type_text("Classic")
    user.press("Return")
    assert "Classic" in user.texts(user.chart)
    click(editor.cards[1].radio)
    user.remove_policy(0)
    assert [policy.kind for policy in user.scenario.policies] == ["ucb-anytime", "ucb1"]
    assert user.arms.snapshot.trace.policy.kind == "ucb-anytime"
    user.press("P")
    assert editor.cards[1].radio.isChecked()


def test_text_typed_for_a_removed_policy_does_not_land_on_the_next(launch):
    user = launch(replace(example(), policies=[UcbAnytime(), UcbDelta()]))
    click(user.field("sigma", 0).editor)
    type_text("7")
    user.remove_policy(0)
    assert user.scenario.policies == (UcbDelta(),)


def test_a_long_run_shows_progress_leaves_the_window_alive_and_yields_to_undo(launch, qtbot):
    user = launch(alone(Ucb1(), coins(0, 0)))  # ties in every other round: minutes of work
    on_mean = user.point(user.arms, 0, 0) + QPoint(
        round(user.arms.places.half_mean) - 2, 0
    )  # dark until the run is out of date
    assert (
        user.window.grab().toImage().pixelColor(user.arms.mapTo(user.window, on_mean)).lightness()
        < 100
    )
    click(user.field("horizon").editor)
    type_text("1e7")
    press("Return")
    qtbot.waitUntil(lambda: "Computing" in user.window.toast.text())
    press("Right")
    assert user.session.busy
    assert (
        user.window.grab().toImage().pixelColor(user.arms.mapTo(user.window, on_mean)).lightness()
        > 100
    )
    assert user.cursor == (501, "draw")
    user.press("Ctrl+Z")
    assert user.scenario.horizon == 1000


def test_selecting_an_arm_leaves_the_keys_to_the_transport(user):
    user.arm_details(1)
    user.press("Right", "H")
    assert user.cursor == (501, "draw")
    assert user.arms.snapshot.view.means_hidden
    assert user.scenario.arms[1].name == "Middle coin"


def test_the_keyboard_alone_reaches_the_setup(user):
    reached = set()
    for _ in range(70):
        press("Tab")
        reached.add(QApplication.focusWidget())
    fields = (user.field("horizon"), user.field("delta", 0), user.field("f", 1))
    assert {
        user.mean(2).editor,
        user.mean(2).slider,
        *(field.editor for field in fields),
    } <= reached
    press("Esc")
    for key, text in (("T", "700"), ("D", "0.2"), ("Shift+F", "t^2")):
        press(key)
        QTest.keyClicks(QApplication.focusWidget(), text)
        press("Return")
    scenario = user.scenario
    assert (scenario.horizon, scenario.policies[0].delta, scenario.policies[1].f) == (
        700,
        0.2,
        "t^2",
    )


def test_a_new_policy_is_scrolled_into_view_when_it_calls_up_the_scroll_bar(user, qtbot):
    for title in ("ε-greedy", "Explore-then-commit"):
        user.add_policy(title)
        card = user.window.setup.policies.cards[-1]
        qtbot.waitUntil(lambda card=card: card.visibleRegion().boundingRect() == card.rect())


def test_what_is_typed_after_a_click_replaces_the_round_and_the_formula(user):
    for editor, text in (
        (user.window.transport.round.editor, "40"),
        (user.field("f", 1).editor, "t"),
    ):
        click(editor)
        QApplication.processEvents()
        QTest.keyClicks(QApplication.focusWidget(), text)
        user.press("Return")
    assert (user.cursor[0], user.scenario.policies[1].f) == (40, "t")
