"""Exp3 and an arm that changes, in the window."""

import pytest

import bandit_explorer as be
from bandit_explorer.base.typed_numbers import percent
from bandit_explorer.render.theme import LIGHT
from tests.oracles.plain_policies import Player
from tests.support.lecturer import click
from tests.support.samples import DATA

STORED = DATA / "changes-and-exp3.toml"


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
    note = user.window.setup.arms.changes
    assert note.text() == "Its mean changes to 0.1 in round 101, 0.6 in round 251."
    user.press("H")
    assert (is_drawn_at(0.1), note.isVisible()) == (False, False)


def test_a_drag_moves_the_mean_that_holds_in_the_round_on_show(user):
    user.go_to(150)
    user.drag(user.arms, user.point(user.arms, 0, 0.1), user.point(user.arms, 0, 0.3))
    assert user.scenario.arms[0].all_means == pytest.approx((0.8, 0.3, 0.6), abs=0.011)
    user.press("Ctrl+Z")
    assert user.scenario == be.load(STORED)


def test_edits_keep_the_changes_and_a_new_arm_has_none(user):
    changes = user.scenario.arms[0].changes
    user.edit_cell(0, 2, "0.7")
    click(user.window.setup.arms.add_button)
    assert [(arm.mean, arm.changes) for arm in user.scenario.arms[::2]] == [
        (0.7, changes),
        (0.55, ()),
    ]


def test_no_bound_or_proof_claims_anything(user):
    user.add_policy("Hoeffding UCB")
    user.settle()
    row = user.window.regret.bounds.rows["slides"]
    assert not row.tick.isChecked()
    assert row.remark.text() == "Does not apply: it needs means that never change."
    assert "each round's best" in user.read(user.chart)
    user.press("H")
    assert not row.isVisible()  # or it would tell that the means change
    user.press("H")
    user.menu("Proofs", "Proof of the K√t")
    assert user.read(user.chart) == "This proof needs means that never change."


def test_predicting_gives_no_chance_away(user):
    user.press("Q")
    assert "%" not in user.read(user.arms)
