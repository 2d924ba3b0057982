"""Beat the algorithm, and predict then reveal."""

import csv
import io
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import bandit_explorer as be
from bandit_explorer.base.cursor import Cursor, Phase
from bandit_explorer.presentation import narration, quiz
from bandit_explorer.presentation.charts.registry import chart_of
from bandit_explorer.presentation.game import deal_game, game_sentence, game_snapshot
from bandit_explorer.presentation.view.activity import Quiz
from bandit_explorer.presentation.view.state import ViewState
from tests.oracles import plain
from tests.support.samples import SYMMETRIC, alone, coins, csv_of, each, one_armed, shown

ARMS = [be.Bernoulli(0.137, name="Poor"), be.Bernoulli(0.853, name="Top"), be.Bernoulli(0.419)]
TABLE = alone(be.UcbHoeffding(), ARMS, 20, seed=5)


def played(game, choices):
    for arm in choices:
        game = game.pulled(arm)
    return game


def snapshot_of_game(game, **options):
    return game_snapshot(ViewState(activity=game, **options))


def order(game):
    return tuple(arm.mean for arm in game.deal.rivals.scenario.arms)


def test_a_deal_is_a_fair_shuffle_that_its_number_fixes():
    orders = Counter(order(deal_game(TABLE, run)) for run in range(1, 241))
    assert {tuple(sorted(means)) for means in orders} == {(0.137, 0.419, 0.853)}
    assert list(orders.values()) == pytest.approx([40] * 6, abs=23)  # four standard deviations
    assert order(deal_game(TABLE, 7)) == order(deal_game(TABLE, 7))


@pytest.mark.parametrize(("horizon", "length"), [(1, 1), (100, 100), (101, 30), (10**7, 30)])
def test_a_game_ends_at_a_length_that_a_class_can_play(horizon, length):
    game = played(deal_game(replace(TABLE, horizon=horizon), 1), [2] * (length - 1))
    assert not game.is_over
    game = played(game, [0, 1])
    assert (len(game.choices), snapshot_of_game(game).asks) == (length, False)


@pytest.mark.parametrize("run", [1, 2, 3])
def test_a_class_that_copies_the_policy_is_paid_the_same(run):
    game = deal_game(TABLE, run)
    steps = plain.play(game.deal.rivals.scenario, TABLE.policies[0], run)
    game, total = played(game, [step.arm - 1 for step in steps]), sum(s.reward for s in steps)
    snapshot, end = snapshot_of_game(game), np.array([20])
    assert snapshot.trace.rewards.tolist() == [step.reward for step in steps]
    assert f"The class has {total:g}; Hoeffding UCB has {total:g}." in game_sentence(snapshot)
    assert [curve.after(end)[0] for curve in chart_of(snapshot).curves] == [total] * 2
    regrets = [curve.after(end)[0] for curve in chart_of(snapshot_of_game(game.revealed())).curves]
    assert regrets == pytest.approx([steps[-1].regret] * 2)


@pytest.mark.parametrize("chart", ["regret", "histogram", "tape", "ledger"])
def test_names_means_and_regret_wait_for_the_reveal(chart):
    game = played(deal_game(TABLE, 1), [0, 1, 2, 2])
    snapshot = snapshot_of_game(game, chart=chart, realised=True, beside=0)
    listing = chart_of(snapshot)
    assert snapshot.scenario.arm_labels == ("Arm 1", "Arm 2", "Arm 3")
    assert (listing.title, listing.bounds, len(snapshot.pair)) == ("Total reward", [], 1)
    assert (snapshot.view.means_hidden, snapshot.hides_future) == (True, True)
    words = narration.sentence(snapshot) + csv_of(snapshot, "arms").decode()
    assert [w for w in ("Top", "Poor", "egret", "853", "137", "419") if w in words] == []
    revealed = snapshot_of_game(game.revealed().pulled(0))
    labels = dict(zip(revealed.scenario.arm_labels, order(game), strict=True))
    top, poor = (order(game).index(mean) + 1 for mean in (0.853, 0.137))
    assert (labels[f"Top (arm {top})"], labels[f"Poor (arm {poor})"]) == (0.853, 0.137)
    assert revealed.cursor.completed == 4
    best = f"Best: Top (arm {top}), with a mean of 0.853. Regret: "
    assert narration.sentence(revealed).startswith(best)


def test_the_axes_do_not_tell_a_good_choice_from_a_bad_one():
    games = [played(deal_game(TABLE, run), [k] * 9) for run in (1, 2, 3) for k in range(3)]
    snapshots = [snapshot_of_game(game) for game in games]
    assert len({(chart_of(p).frame(), p.reward_span) for p in snapshots}) == 1


def test_a_games_table_holds_only_the_rounds_played():
    snapshot = snapshot_of_game(played(deal_game(TABLE, 1), [1, 2, 1]))
    rows = csv.DictReader(io.StringIO(csv_of(snapshot, "regret").decode()))
    assert [row["round"] for row in rows] == ["1", "2", "3"]


def test_policies_that_know_which_arm_is_which_sit_out():
    scenario = be.Scenario(arms=one_armed(0.4), policies=[be.Ucb1()], horizon=1000)
    told = replace(scenario, policies=[be.OneArmedUcb(), be.Peeker()])
    assert deal_game(told, 1).deal.rivals.scenario.policies == (be.UcbAnytime(),)
    mixed = replace(scenario, policies=[be.Peeker(), be.Ucb1(), be.UcbAnytime("T - 500")])
    assert deal_game(mixed, 1).deal.rivals.scenario.policies == (be.Ucb1(),)
    full = snapshot_of_game(deal_game(replace(scenario, policies=SYMMETRIC[:16]), 1))
    assert full.scenario.policy_labels[15:] == ("The class",)


def asked(policy, arms, round, guesses, phase=Phase.DRAW):
    snapshot = shown(alone(policy, arms, 30), "regret", activity=Quiz(guesses=guesses))
    return snapshot.at(Cursor(round, phase))


def test_a_guess_is_right_if_its_index_is_highest():
    scenario, ties = alone(be.UcbHoeffding(), coins(0.5, 0.5, 0.5), 30), 0
    for t, step in enumerate(plain.play(scenario, scenario.policies[0]), 1):
        for guess, index in enumerate(step.indices):
            expected = f"Not Arm {guess + 1}. "
            if index == max(step.indices):
                expected = "Right! " if guess == step.arm - 1 else "Right, but for the tie. "
            snapshot = asked(scenario.policies[0], scenario.arms, t, {t: guess})
            assert narration.sentence(snapshot).startswith(expected)
            ties += t > 3 and "tie" in expected
    assert ties > 0


def test_an_opening_in_fixed_order_has_one_right_answer():
    snapshot = asked(be.Greedy(), ARMS, 2, {})
    assert [quiz.is_right(snapshot, guess) for guess in range(3)] == [False, True, False]


def test_the_score_leaves_out_guesses_that_an_edit_made_void():
    # On sure coins, greedy pulls arms 1, 2, and then 2 for good.
    snapshot = asked(be.Greedy(), coins(0, 1), 9, {1: 0, 3: 0, 4: 1, 5: 2, 31: 1})
    assert quiz.score(snapshot) == (2, 3)
    assert quiz.verdict(snapshot.at(Cursor(5))) == quiz.verdict(snapshot.at(Cursor(6))) == ""


@each(SYMMETRIC)
def test_the_question_hides_the_choice_and_the_indices(policy):
    snapshot = asked(policy, ARMS, 10, {}, Phase.COMPARE)
    assert narration.sentence(snapshot).startswith(f"Which arm will {policy.title} pull now?")
    assert (np.isnan(snapshot.heights).all(), snapshot.misses.any()) == (True, False)
    assert not snapshot.at(snapshot.cursor.step_round(1, asking=True)).concealed
