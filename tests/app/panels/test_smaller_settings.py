"""The settings that are folded away: variants of policies, drawn changes, violins and scoring."""

from dataclasses import replace

import bandit_explorer as be
from tests.support.lecturer import choose, click
from tests.support.samples import alone, coins, gaussians


def test_variants_of_policies_are_typed_into_their_cards(launch):
    policies = [be.ExploreThenCommit(), be.Exp3(), be.Index("(mean*N + 1)/(N + 2)")]
    user = launch(be.Scenario(arms=coins(0.2, 0.7), policies=policies, horizon=100))
    cards = user.window.setup.policies.cards
    assert cards[1].form.fields["gamma"].editor.isHidden()
    assert cards[2].form.fields["first_pulls"].editor.isHidden()
    user.enter(user.field("pulls", 0), "2/gap^2")
    assert "told the gap" in cards[0].warning.text()
    assert "explore for 16 rounds" in user.read(user.arms)
    user.enter(user.field("gamma", 1), "0.1")
    assert user.scenario.policies[1] == be.Exp3(gamma=0.1)
    assert user.field("initial", 2).editor.isHidden()
    click(user.field("first_pulls", 2).box)
    user.enter(user.field("initial", 2), "3")
    assert user.scenario.policies[2] == replace(policies[2], first_pulls=False, initial=3)


def test_a_two_point_arm_gets_a_change_that_draws_its_mean(launch):
    user = launch(alone(be.Ucb1(), [be.TwoPoint(-1, 2, 0.9), be.Bernoulli(0.4)], 100))
    user.menu("View", "Reward distributions")
    assert "all rewards" in user.read(user.arms)
    user.go_to(40)
    user.press("Shift+C")
    editor = user.window.setup.arms.details.changes
    assert editor.drift.isHidden()
    user.enter(editor.form.fields["mean_from"], "normal(0, 1)")
    assert "can pass a Two-point arm's range" in editor.form.fields["mean_from"].message.text()
    user.enter(editor.form.fields["mean_from"], "uniform(-1, 0)")
    assert user.scenario.arms[0].changes == ((40, "uniform(-1, 0)"),)
    drawn = user.arms.snapshot.true_means[0]
    assert -1 < drawn < 0
    user.enter(editor.form.fields["mean_from"], " ")
    assert user.scenario.arms[0].changes == ((40, drawn),)


def test_the_number_of_arms_is_swept_over_the_last_rounds(launch):
    user = launch(alone(be.ExploreThenCommit(10), gaussians(1, 0.5, sd=0), 100))
    user.press("S")
    fields = user.window.regret.sweep.form.fields
    user.enter(fields["last"], "80")
    choose(fields["vary"].box, "number of arms K")
    user.enter(fields["values"], "2 4")
    assert "mean regret in the last 80 rounds" in user.read(user.chart)
    # With four arms, rounds 21 to 40 still explore, and 15 of them cost the gap.
    assert user.chart.snapshot.result.value.regret_mean[:, 0].tolist() == [0, 7.5]
