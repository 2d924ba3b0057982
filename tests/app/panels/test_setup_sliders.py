"""The setup panel's sliders, its typeset f(t), and what it folds away."""

from dataclasses import replace

from PySide6.QtCore import QPoint, QPointF
from PySide6.QtTest import QTest

import bandit_explorer as be
from bandit_explorer.app.panels.setup.arms_list import MOST_ROWS
from bandit_explorer.model.scenario import example
from tests.support.lecturer import choose, click, press, type_text
from tests.support.samples import alone, coins, gaussians

SHORT = replace(example(), horizon=100)


def slide(user, slider, share):
    """Drag a slider's knob to a share of its travel."""
    knob = slider.knob()
    x = knob.width() / 2 + share * (slider.width() - knob.width())
    user.drag(slider, knob.center().toPoint(), QPoint(round(x), slider.height() // 2))


def turn_wheel(user, widget):
    at = QPointF(widget.mapTo(user.window, widget.rect().center()))
    QTest.wheelEvent(user.window.windowHandle(), at, QPoint(0, -120))


def test_a_drag_is_live_is_one_step_leaves_one_ghost_and_gives_the_keys_back(launch):
    user = launch(SHORT)
    seen = []
    user.session.edited.connect(lambda: seen.append(user.session.scenario.arms[0].mean))
    click(user.field("horizon").editor)  # The keyboard starts in a box.
    slide(user, user.mean(0).slider, 1)
    assert len(set(seen)) >= 5
    assert user.scenario == SHORT.with_arm(0, replace(SHORT.arms[0], mean=1))
    assert (user.session.view.ghost, user.session.history.count()) == (SHORT, 1)
    user.press("Right")
    assert (user.cursor[0], user.scenario.arms[0].mean) == (51, 1)
    after_first_drag = user.scenario
    slide(user, user.mean(0).slider, 0)
    assert (user.scenario.arms[0].mean, user.session.view.ghost) == (0, after_first_drag)
    user.press("Ctrl+Z", "Ctrl+Z")
    assert user.scenario == SHORT
    assert user.mean(0).slider.stops[user.mean(0).slider.value()] == 0.3


def test_a_click_on_a_card_or_a_drag_of_its_number_selects_the_policy(launch):
    user = launch(SHORT)
    click(user.window.setup.policies.cards[1].summary)
    assert user.session.view.policy == 1
    slide(user, user.field("delta", 0).slider, 0)
    assert (user.session.view.policy, user.scenario.policies[0].delta) == (0, 1e-8)
    assert user.field("delta", 0).line.text() == "1e-8"


def test_a_slider_stops_short_of_a_refused_value_and_says_why(launch):
    user = launch(alone(be.UcbAnytime("exp(t)"), coins(0, 1), horizon=100))
    field = user.field("horizon")
    slide(user, field.slider, 1)
    assert user.scenario.horizon < 710
    assert field.slider.stops[field.slider.value()] == user.scenario.horizon
    assert field.line.text() == str(user.scenario.horizon)
    assert field.message.text().startswith("f(t) overflows")


def test_the_wheel_edits_nothing_and_any_of_200_arms_can_be_reached(launch):
    scenario = alone(be.UcbHoeffding(), coins(*[0.5] * 200), horizon=20)
    user = launch(scenario, size=(1024, 768))
    arms = user.window.setup.arms
    for slider in (user.mean(0).slider, user.field("delta", 0).slider):
        turn_wheel(user, slider)
    assert (user.scenario, len(arms.list.rows)) == (scenario, MOST_ROWS)
    assert arms.list.scroll_bar.value() > 0
    choose(user.arm_details(0).chooser, "Arm 12")
    user.enter(arms.list.rows[-1], "0.9")
    assert user.scenario == scenario.with_arm(11, be.Bernoulli(0.9))
    name = user.mean(199).label
    user.settle()
    assert name.text() == "Arm 200"
    assert name.width() >= name.sizeHint().width()


def test_hidden_means_leave_no_knob_and_no_word_of_their_changes(launch):
    arms = [be.Bernoulli(0.8, changes=[(11, 0.1)]), be.Bernoulli(0.4)]
    user = launch(alone(be.Ucb1(), arms, horizon=20))
    editor = user.window.setup.arms
    assert "change later" in editor.summary.text()
    user.press("H")
    assert "change" not in editor.summary.text()
    for row in (user.mean(0), user.mean(1)):
        assert not row.slider.isVisible()
        assert (row.line.text(), row.editor.isEnabled()) == ("hidden", False)


def test_a_setting_is_folded_away_only_while_it_has_its_default(launch):
    policies = [be.UcbHoeffding(), be.UcbHoeffding(union="none"), be.UcbAnytime(sigma=2)]
    user = launch(be.Scenario(arms=gaussians(0, 1, sd=2), policies=policies, horizon=20, seed=7))
    setup = user.window.setup

    def in_view(card):
        return [key for key, field in card.form.fields.items() if field.editor.isVisible()]

    cards = setup.policies.cards
    assert list(map(in_view, cards)) == [["delta"], ["delta", "union"], ["f", "sigma"]]
    assert cards[0].warning.isVisible()
    assert "Gaussian, sd 2" in setup.arms.summary.text()
    assert "Seed 7" in setup.fold.button.text()
    click(cards[0].more_button)
    assert in_view(cards[0]) == ["delta", "union", "name"]


def test_f_is_typeset_except_while_it_is_typed(launch):
    user = launch(SHORT)
    line = user.field("f", 1).line

    def picture_after_typing(text):
        press("Shift+F")
        assert line.typeset_formula() is None
        type_text(text)
        user.press("Return")
        return line.grab().toImage()

    squared = picture_after_typing("t^2")
    assert picture_after_typing("(t) ^ 2") == squared
    assert picture_after_typing("t^3") != squared


def test_the_sliders_ranges_do_not_depend_on_the_document_before(launch, tmp_path):
    def stops():
        return [list(field.slider.stops) for field in (user.mean(0), user.field("delta", 0))]

    narrow = alone(be.UcbHoeffding(0.05), gaussians(0.5, 1), 50)
    be.save(narrow, path := tmp_path / "narrow.toml")
    user = launch(narrow)
    before = stops()
    user.window.documents.adopt(alone(be.UcbHoeffding(1e-30), gaussians(-1, 3), 50), None)
    assert all(now != then for now, then in zip(stops(), before, strict=True))
    user.drop(path)
    assert stops() == before
