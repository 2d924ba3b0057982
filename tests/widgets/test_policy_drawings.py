"""How each policy is drawn, and two side by side."""

import re
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QMessageBox
from scipy import stats

import bandit_explorer as be
from bandit_explorer.model.policies.registry import POLICY_KINDS
from bandit_explorer.model.scenario import example
from bandit_explorer.render import typeset
from bandit_explorer.render.theme import BONUS_TINT, LIGHT, LOWER_TINT, POSTERIOR_TINT
from tests.support.lecturer import answer, click, dialogs
from tests.support.samples import EVERY_KIND, alone, coins, each, gaussians

WITH_INTERVALS = {"moss", "peeker", "index", *(kind for kind in POLICY_KINDS if "ucb" in kind)} - {
    "bayes-ucb"
}


@pytest.mark.parametrize("arms", [coins(0.4, 0), [be.Gaussian(-0.2), be.Gaussian(0, 0)]])
@each(EVERY_KIND)
def test_every_policy_draws_every_phase_and_invents_no_interval(launch, policy, arms):
    user, kind = launch(alone(policy, arms, 40)), policy.kind
    assert np.isfinite(user.arms.pose().upper).any() == (kind in WITH_INTERVALS)
    has_one = kind in WITH_INTERVALS - {"one-armed-ucb", "peeker", "index"}  # on the last arm
    assert ("interval" in user.texts(user.arms)) == has_one
    user.press("Home")
    for _ in range(13):
        assert not re.search(r"\b(nan|inf|None)\b", user.read(user.arms))
        user.press("PgDown")
    user.press("F", "End")
    assert f"paid {user.arms.snapshot.reward_text}" in user.read(user.arms)


def test_a_space_after_a_number_does_not_steal_its_place():
    formula = typeset.Worked(r"(<a> \ln <b> \text{ rounds})", {"a": "3", "b": "12"})
    assert set(formula.set.slots) == {1, 2}


def test_thompson_sampling_shows_its_posterior_and_its_sample(launch):
    user = launch(alone(be.Thompson(), coins(0.2, 0.9), 60))
    state, tint = user.arms.snapshot.state, LIGHT.tint(LIGHT.arm(0), POSTERIOR_TINT)
    wins = round(state.estimates[0] * state.pulls[0])
    posterior = stats.beta(1 + wins, 1 + state.pulls[0] - wins)
    grid = [k / 50 for k in range(1, 50)]
    clear = [y for y in grid if min(abs(y - z) for z in (0.2, *state.indices)) > 0.03]
    half = user.arms.places.half_box / max(posterior.pdf([0, *grid]))
    for y in clear[1:]:
        reach = half * posterior.pdf(y)
        assert user.colour(user.arms, 0, y, shift=round(reach) + 5) != tint
        assert reach < 16 or user.colour(user.arms, 0, y, shift=round(reach) - 5) == tint
    assert user.has_colour_near(user.arms, 0, state.indices[0], LIGHT.arm(0), shift=15)
    user.press("PgDown")  # the sample is spent once the posterior has moved on
    assert f"{state.indices[0]:.3f}" not in user.texts(user.arms)


def test_a_kl_interval_is_lopsided_and_stays_in_the_unit_interval(launch):
    user = launch(alone(be.KlUcb("100"), [be.Gaussian(0, 0), be.Gaussian(0.4, 0)], 2000))
    user.press("End")
    assert user.arms.snapshot.state.pulls[0] == 9  # 1 − 100^(−1/N) falls below 0.44 there
    assert "0.401" in user.texts(user.arms)
    assert user.colour(user.arms, 0, 0.2, shift=15) == LIGHT.tint(LIGHT.arm(0), BONUS_TINT)
    assert user.colour(user.arms, 0, -0.03, shift=15) != LIGHT.tint(LIGHT.arm(0), LOWER_TINT)


def test_explore_then_commit_shows_its_phase(launch):
    user = launch(alone(be.ExploreThenCommit(pulls=5), gaussians(0.2, 0.7, sd=0), 40))
    user.go_to(7)
    assert "pull 4 of 5 goes to Arm 1" in user.read(user.arms)
    assert {"explore for 10 rounds", "commit"} <= set(user.texts(user.arms))
    assert "committed" not in user.texts(user.arms)
    user.go_to(20)
    assert "Since round 11 the policy has been committed to Arm 2" in user.read(user.arms)
    assert "committed" in user.texts(user.arms)


def test_the_coin_of_epsilon_greedy_is_not_shown_before_the_choice(launch):
    user = launch(alone(be.EpsilonGreedy(1), coins(0.2, 0.7), 40))
    assert "so it explores" in user.read(user.arms)
    user.press("PgUp", "PgUp")
    assert "A coin will decide" in user.read(user.arms)
    assert "shows" not in user.read(user.arms)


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
