"""The smoothing's dropdown and the tick for all policies, used as a lecturer would."""

from dataclasses import replace

from PySide6.QtWidgets import QDialogButtonBox

from bandit_explorer import load
from tests.support.lecturer import choose, click, dialogs, type_text
from tests.support.samples import COURSE_EXAMPLE

SMALL = replace(load(COURSE_EXAMPLE), horizon=100, runs=5)


def test_a_noisy_chart_starts_smoothed_and_the_dropdown_changes_that(launch):
    user = launch(SMALL)
    options = user.window.regret.controls.curve_options
    assert not options.isVisible()
    user.choose("contents", "Regret in each round")
    assert options.smoothing.currentText() == "Smoothed over 10 rounds (auto)"
    assert "Mean of the last 10 rounds" in user.read(user.chart)

    choose(options.smoothing, "Not smoothed")
    user.settle()
    assert "mean regret in round t" in user.read(user.chart)

    def fill(dialog):
        type_text("37")
        click(dialog.findChild(QDialogButtonBox).button(QDialogButtonBox.StandardButton.Ok))

    with dialogs(fill):
        choose(options.smoothing, "Another number…")
    user.choose("contents", "Mean reward")
    assert options.smoothing.currentText() == "Smoothed over 37 rounds"
    assert "Mean of the last 37 rounds" in user.read(user.chart)


def test_the_tick_narrows_pulls_per_arm_to_the_selected_policy(launch):
    user = launch(SMALL)
    options = user.window.regret.controls.curve_options
    user.choose("contents", "Pulls per arm")
    assert {"Hoeffding UCB", "Anytime UCB"} <= set(user.texts(user.chart))
    assert not options.smoothing.isVisible()
    click(options.all_policies)
    user.settle()
    assert "mean pulls by Hoeffding UCB" in user.texts(user.chart)
    assert "Anytime UCB" not in user.read(user.chart)
