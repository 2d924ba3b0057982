"""Every policy explains every phase, and its formula's numbers give the result that it shows."""

import re

import numpy as np
import pytest

import bandit_explorer as be
from bandit_explorer.base.cursor import Cursor, Phase
from bandit_explorer.model.policy_base.explanation import Gauge
from bandit_explorer.presentation.narration import sentence
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.simulation.run import play
from tests.oracles.calculator import calculate, shown
from tests.oracles.plain_policies import Player, draw
from tests.support.covering import covering
from tests.support.samples import EVERY_KIND, alone, coins, each, each_pair, gaussians, suiting

ARMS = {
    "coins": coins(0.3, 0.6, 0.5),
    "sure coins": coins(0, 1, 1),
    "gaussians": gaussians(-1, 0.5, 0, sd=2),
    "constants": gaussians(-3, 7, 7, sd=0),
}
UNIONS = ("all", "horizon", "round", "none")
UCBS = [
    *(be.UcbHoeffding(0.1, union) for union in UNIONS),
    be.UcbAnytime(sigma=0.5),
    be.UcbAnytime("0.5"),
    be.UcbDelta(),
    be.UcbDelta(0.01, 2),
    be.Ucb1(),
    be.Moss(0.5),
    be.UcbKnownVariance(),
    be.OneArmedUcb(),
]


def snapshots(policy, arms, rounds, phases=Phase, horizon=100):
    run = play(alone(policy, suiting(policy, arms), horizon))
    return [Snapshot(run, Cursor(round, phase)) for round in rounds for phase in phases]


def sides(working):
    return [side.strip() for side in working.latex.split("=")]


def assert_gives(worked, result, numbers, sigma=None):
    """To within one in the last digit shown."""
    digit = 10.0 ** -len(numbers[result].partition(".")[2])
    assert calculate(worked, numbers, sigma) == pytest.approx(shown(numbers[result]), abs=digit)


@each_pair(
    [
        *covering(EVERY_KIND, ["coins", "sure coins"]),
        *covering(EVERY_KIND, ["constants", "gaussians"]),
    ]
)
def test_every_phase_is_explained(policy, arms):
    for snapshot in snapshots(policy, ARMS[arms], [1, 2, 3, 4, 5, 37, 100]):
        moment = snapshot.explainer
        text = sentence(snapshot)
        count = len(snapshot.scenario.arms)
        assert re.fullmatch(r"[A-Z\d].*[^.]\.", text)
        assert not re.search(r"\bnan\b|\binf\b|None|–|  ", text), text
        if snapshot.cursor.phase is not Phase.COMPARE:
            assert f"Arm {snapshot.state.arm}" in text
        if snapshot.cursor.phase >= Phase.DRAW:
            assert snapshot.reward_text in text
        for arm in range(count):
            working = policy.worked_formula(moment, arm)
            assert working.latex.count("{") == working.latex.count("}")
            for place in re.findall(r"<(\w+)>", working.latex):
                number = shown(working.numbers[place])
                at_zero = (policy.kind, place, snapshot.cursor.round) == ("bayes-ucb", "index", 1)
                assert np.isfinite(number) or (at_zero and number == -np.inf), working
        assert len(policy.row(moment)) == count
        assert set(policy.tags(moment)) <= set(range(count))
        if gauge := policy.gauge(moment):
            assert 0 <= (gauge.split if isinstance(gauge, Gauge) else gauge.chances.min()) <= 1
            assert gauge.needle is None or 0 <= gauge.needle <= 1


@each(UCBS)
def test_the_worked_formula_is_the_index(policy):
    (snapshot,) = snapshots(policy, ARMS["coins"], [37], [Phase.DRAW])
    for arm in range(len(snapshot.scenario.arms)):
        working = policy.worked_formula(snapshot.explainer.with_decimals(12), arm)
        index = snapshot.state.indices[arm if working.about is None else working.about]
        tolerance = 1e-4 if "<f>" in working.latex else 1e-9  # f(t) is shown to four digits
        assert calculate(sides(working)[-2], working.numbers) == pytest.approx(index, tolerance)


@pytest.mark.parametrize(("arms", "sigma"), [("coins", None), ("gaussians", 2)])
@each([*UCBS, be.KlUcb(), be.KlUcbPlusPlus(), be.BayesUcb(0.5), be.FollowTheLeader(), be.Imed()])
def test_the_numbers_on_screen_give_the_index_on_screen(policy, arms, sigma):
    for snapshot in snapshots(policy, ARMS[arms], [9, 37, 900], [Phase.DRAW, Phase.UPDATE], 1000):
        for arm in range(len(snapshot.scenario.arms)):
            working = policy.worked_formula(snapshot.explainer, arm)
            if working.numbers and sides(working)[-1] != r"\infty":
                assert sides(working)[-1] == "<index>"
                assert_gives(sides(working)[-2], "index", working.numbers, sigma)
            else:
                assert snapshot.state.indices[arm] == np.inf


def test_kl_ucb_plus_plus_does_not_call_its_threshold_f():
    """f is 1 + y ln² y in every other formula, which is not this policy's y (1 + ln² y)."""
    (snapshot,) = snapshots(be.KlUcbPlusPlus(), ARMS["coins"], [4], [Phase.DRAW], horizon=30)
    working = be.KlUcbPlusPlus().worked_formula(snapshot.explainer, 0)
    assert working.numbers["threshold"] == "4.143"  # ln(10 (1 + ln² 10))
    assert not re.search(r"\bf\(", working.latex)


def test_dmeds_formula_sets_its_index_against_ln_t():
    signs = set()
    for snapshot in snapshots(be.Dmed(), coins(0.1, 0.7), [20, 60, 100], [Phase.DRAW]):
        for arm in range(2):
            working = be.Dmed().worked_formula(snapshot.explainer, arm)
            _, worked, evaluation, _ = sides(working)
            assert_gives(worked, "index", working.numbers)
            assert_gives(r"\ln <t>", "level", working.numbers)
            below = calculate(worked, working.numbers) <= np.log(snapshot.cursor.round)
            assert (r"\le " in evaluation) == below
            signs.add(below)
    assert signs == {True, False}


def test_dmed_tags_the_arms_that_are_still_queued():
    found = snapshots(be.Dmed(), coins(1, 1, 1), [4, 5, 6], [Phase.DRAW, Phase.UPDATE])
    assert [list(be.Dmed().tags(p.explainer)) for p in found] == [
        [0, 1, 2],
        [1, 2],
        [1, 2],
        [2],
        [2],
        [],
    ]
    assert "The queue made in round 4 goes on with Arm 3" in sentence(found[4])


def test_explore_then_commit_works_out_its_pulls_and_shows_its_phase():
    policy = be.ExploreThenCommit()
    exploring, committed = snapshots(policy, coins(0, 1), [164, 165], [Phase.DRAW], 1000)
    working = policy.worked_formula(exploring.explainer, 0)
    assert working.numbers["n"] == "82"
    assert round(calculate(sides(working)[-1].partition(r"\approx")[0], working.numbers)) == 82
    assert "pull 82 of 82 goes to Arm 2" in sentence(exploring)
    assert [policy.tags(p.explainer) for p in (exploring, committed)] == [{}, {1: "committed"}]
    assert policy.row(exploring.explainer) == ["0", "1"]
    before, after = (policy.gauge(p.explainer) for p in (exploring, committed))
    assert before.needle < before.split == 0.164 == after.split < after.needle


def test_epsilon_greedy_shows_its_coin_only_once_it_is_flipped():
    policy, modes = be.EpsilonGreedy(), set()
    for round in range(30, 50):
        before, after = snapshots(policy, ARMS["coins"], [round], [Phase.COMPARE, Phase.CHOOSE])
        coin, epsilon = draw(0, 1, 1, round), (3 * np.log(round) / round) ** (1 / 3)
        assert policy.gauge(before.explainer).needle is None
        assert policy.gauge(after.explainer)[1:] == pytest.approx((epsilon, coin))
        modes.add(mode := "so it explores" if coin < epsilon else "so it exploits")
        assert mode in sentence(after)
        working = policy.worked_formula(after.explainer, 0)
        assert_gives(sides(working)[-2], "epsilon", working.numbers)
    assert len(modes) == 2


@each([be.Peeker(0.1, union) for union in UNIONS])
def test_the_peekers_formula_gives_its_width(policy):
    for snapshot in snapshots(policy, coins(0.5, 0.5), [2, 37], [Phase.DRAW, Phase.UPDATE]):
        working = policy.worked_formula(snapshot.explainer, 1)
        assert_gives(sides(working)[-2].partition(r"\pm ")[2], "width", working.numbers)


def test_thompson_shows_the_posterior_and_the_sample_that_it_chose_by():
    policy = be.Thompson()
    (snapshot,) = snapshots(policy, ARMS["coins"], [37], [Phase.DRAW])
    earlier = Player(alone(policy, ARMS["coins"], 36), policy).play()
    for arm, (pulls, wins) in enumerate(zip(earlier.pulls, earlier.totals, strict=True)):
        numbers = policy.worked_formula(snapshot.explainer, arm).numbers
        assert (int(numbers["a"]), int(numbers["b"])) == (1 + wins, 1 + pulls - wins)
        assert numbers["index"] == f"{earlier.belief(arm, 37):.3f}"


def test_exp3_brackets_a_negative_loss_and_shortens_a_slim_chance():
    run = play(alone(be.Exp3(1), gaussians(30, 30, sd=0), 10))
    snapshot = Snapshot(run, Cursor(2, Phase.COMPARE))  # the arm that was pulled has L = −29/0.5
    working = snapshot.trace.policy.worked_formula(snapshot.explainer, 0)
    assert ("- (<least>)" in working.latex, working.numbers["least"]) == (True, "−58.00")
    assert sorted(snapshot.trace.policy.row(snapshot.explainer)) == ["<0.1%", ">99.9%"]


def test_a_rule_that_joins_a_testbed_forces_no_first_pulls():
    testbed, fixed = (be.load(name).environment for name in ("testbed", "easy"))
    assert [be.Softmax().suited_to(each).initial for each in (testbed, fixed)] == [0, None]
