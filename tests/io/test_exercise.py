"""An exercise is solved here as a student would solve it: from the printed numbers alone."""

import csv
import re
from itertools import product

import pytest

import bandit_explorer as be
from bandit_explorer.base.cursor import Cursor, Phase
from bandit_explorer.io.exports import round_tables
from bandit_explorer.presentation.view import tables
from bandit_explorer.presentation.view.activity import Quiz
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.simulation.run import play
from tests.oracles.by_hand import NUMBER, SOLVERS, Printed, plain_words
from tests.support.covering import covering
from tests.support.samples import EVERY_KIND, alone, coins, each, each_pair, gaussians, suiting

COINS, NOISY = coins(0.4, 0.5, 0.45), gaussians(1000, 1010, 1005, sd=300)


class Sheet(Printed):
    """The printed words, and the pulls and estimates of the round that is asked."""

    def __init__(self, snapshot, round, **options):
        self.latex = "\n".join(round_tables.tabular(snapshot, [round], exercise=True, **options))
        words = self.latex.partition(r"\begin{tabular}")[0]
        self.words = plain_words(words)
        lines = (line for line in self.latex.splitlines() if " & {Arm" in line)
        self.rows = [line.removesuffix(r"\\").split("&") for line in lines]
        self.pulls = [float(row[2]) for row in self.rows]
        self.estimates = [float(row[3].strip("$ ").replace("--", "nan")) for row in self.rows]
        self.round = int(self.after("Complete round"))


ARMS = {"coins": COINS, "noisy": NOISY}
WITH_TWO_POSTERIORS = [be.Thompson(), be.BayesUcb()]
ON_ANY_ARMS = [
    *(be.Thompson(), be.BayesUcb(), be.EpsilonGreedy(), be.EpsilonGreedy(0.3, initial=1)),
    *(be.Uniform(), be.Softmax(0.01), be.Softmax(50), be.Gradient(), be.Exp3()),
    *(be.FollowTheLeader(), be.Ucb1(), be.SwUcb(5), be.DUcb(0.9)),
]


def snapshot_for(policy, arms):
    return Snapshot(play(alone(policy, arms, 60)), Cursor(1))


def assert_every_round_is_solved(policy, arms):
    snapshot = snapshot_for(policy, arms)
    for round in range(1, 61):
        sheet = Sheet(snapshot, round)
        is_opening = "first pulled once, in order" in sheet.words
        answer = round if is_opening else SOLVERS[policy.kind](sheet)
        assert answer == snapshot.trace.arms[round - 1], sheet.latex
        assert not any(cell.strip() for row in sheet.rows for cell in row[4:])


@each_pair([*covering(ON_ANY_ARMS, ARMS), *product(WITH_TWO_POSTERIORS, ARMS)])
def test_the_printed_numbers_lead_to_the_arm_that_is_pulled(policy, arms):
    assert_every_round_is_solved(policy, ARMS[arms])


@each([be.Thompson(prior=[2, 5]), be.BayesUcb(prior=[2, 5])])
def test_wins_that_were_left_to_chance_are_given(policy):
    assert_every_round_is_solved(policy, [be.Beta(0.4, 5), be.Beta(0.5, 5)])


def test_a_near_tie_gets_the_decimals_that_settle_it():
    snapshot = snapshot_for(be.FollowTheLeader(), gaussians(0.5, 0.500004, 0.1, sd=0))
    assert Sheet(snapshot, 4).estimates == [0.5, 0.500004, 0.1]


def test_sigma_is_printed_only_where_it_counts():
    assert "sigma" not in Sheet(snapshot_for(be.Thompson(sigma=2), COINS), 9).words
    assert Sheet(snapshot_for(be.Thompson(), NOISY), 9).after("sigma =") == 300


def test_the_key_has_each_posterior():
    key = Sheet(snapshot_for(be.Thompson(prior=[2, 5]), coins(1, 0)), 9, answers=True)
    first, second = map(int, key.pulls)
    posteriors = [row[4].strip() for row in key.rows]
    assert posteriors == [
        rf"$\mathrm{{Beta}}({2 + first}, 5)$",
        rf"$\mathrm{{Beta}}(2, {5 + second})$",
    ]


def test_an_exercise_as_csv_has_the_draws_too():
    snapshot = snapshot_for(be.Thompson(), COINS)
    text = tables.as_csv(round_tables.rows(snapshot, [8, 9], exercise=True))
    (givens,) = filter(None, (row["givens"] for row in csv.DictReader(text.splitlines())))
    samples = [float(each) for each in re.findall(NUMBER, givens.partition("posteriors are")[2])]
    assert samples == pytest.approx(snapshot.trace.at(9).indices, abs=5e-4)


def test_a_prediction_keeps_its_draws_hidden():
    run = play(alone(be.Thompson(), COINS, 60))
    asking = Snapshot(run, Cursor(9, Phase.COMPARE), view=ViewState(activity=Quiz()))
    assert asking.concealed
    assert "posteriors are" not in Sheet(asking, 9).words
    assert "givens" not in next(round_tables.rows(asking, [9], exercise=True))


@each(EVERY_KIND)
def test_every_policy_has_a_key_that_names_the_arm_that_is_pulled(policy):
    snapshot = snapshot_for(policy, suiting(policy, NOISY))
    for round in (1, 2, 4, 30):
        key = Sheet(snapshot, round, answers=True)
        paid = [arm for arm, row in enumerate(key.rows, 1) if row[-1].strip()]
        assert paid == [snapshot.trace.arms[round - 1]]
        assert "nan" not in key.latex
