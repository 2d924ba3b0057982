"""Each policy in the window, and two side by side."""

from dataclasses import replace

import pytest
from PySide6.QtWidgets import QMessageBox

import bandit_explorer as be
from bandit_explorer.base.cursor import Cursor, Phase
from bandit_explorer.model.scenario import example
from tests.support.covering import covering
from tests.support.lecturer import answer, click, dialogs
from tests.support.samples import EVERY_KIND, alone, coins

ARMS = [coins(0.4, 0), [be.Gaussian(-0.2), be.Gaussian(0, 0)]]


def test_every_policy_opens_fits_the_plot_and_plays_to_the_end(user, tmp_path):
    for policy, arms in covering(EVERY_KIND, ARMS):
        path = tmp_path / f"{policy.kind}.toml"
        be.save(alone(policy, arms, 40), path)
        user.drop(path)
        assert user.scenario.policies == (policy,)
        user.arms.grab()  # A painting that raises fails the test.
        user.session.move_to(Cursor(4, Phase.CHOOSE))
        user.press("F", "End")
        assert f"paid {user.arms.snapshot.reward_text}" in user.read(user.arms), policy.kind
        user.chart.grab()


def test_a_policy_that_needs_other_arms_offers_to_change_them(launch):
    user = launch(example())
    with dialogs(answer(QMessageBox.StandardButton.Cancel)):
        user.add_policy("One-armed UCB")
    assert user.scenario == example()
    with dialogs(answer(QMessageBox.StandardButton.Yes)):
        user.add_policy("One-armed UCB")
    assert user.scenario.arms == (example().arms[0], be.Gaussian(0.75, 0, name="B"))
    click(user.window.setup.arms.add_button)
    assert user.window.setup.arms.message.text().startswith("One-armed UCB needs two arms")


def test_two_policies_share_a_cursor_an_axis_and_a_tape(launch):
    user = launch(replace(example(), policies=[be.Ucb1(), be.Thompson(), be.Greedy()]))
    second = user.window.plot_area.second
    user.press("V", "Right")
    assert user.read(user.arms).count("UCB1")
    assert "Thompson sampling t = 501, draw" in user.read(second)
    assert user.arms.snapshot.run is second.snapshot.run
    user.wheel(second, user.point(second, 1, 0.7), 3)
    assert user.arms.shown_frame == second.shown_frame
    assert user.arms.places.axes.top == second.places.axes.top
    user.drag(second, user.point(second, 2, 0.5), user.point(second, 2, 0.6))
    assert user.scenario.arms[2].mean == pytest.approx(0.6, abs=0.011)
    user.press("Shift+P")
    assert "Pure greedy" in user.read(second)
    assert not user.window.setup.isVisible()
    user.press("V")
    assert user.window.setup.isVisible()
    assert not second.isVisible()
