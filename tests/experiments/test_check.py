"""`check` finds the first round in which a class pulls what a built-in policy could not."""

from dataclasses import replace
from math import log, sqrt

import pytest

import bandit_explorer as be
from bandit_explorer.io.class_file import STARTER
from tests.oracles.own_rules import FORMS
from tests.support.classes import policy_in, scripted
from tests.support.covering import covering
from tests.support.samples import (
    EVERY_KIND,
    alone,
    coins,
    each,
    each_pair,
    gaussians,
    suiting,
    trace_of,
)

COINS = coins(0.3, 0.6, 0.5)
UCB1 = alone(be.Ucb1(), COINS, 200, seed=2)
BY_CHANCE = ("epsilon-greedy", "softmax", "gradient", "exp3", "uniform", "thompson")
BY_CHANCE += ("lin-thompson",)
DETERMINISTIC = [
    *(p for p in EVERY_KIND + FORMS if p.kind not in BY_CHANCE or getattr(p, "epsilon", 1) == 0),
    be.BayesUcb(prior=[2, 5]),
    be.ExploreThenCommit(4),
]


def first_departure(trace):
    """From UCB1's definition: the round, the arm pulled, and the arms that UCB1 could pull."""
    pulls, totals = [0] * 3, [0.0] * 3
    for t, (arm, reward) in enumerate(zip(trace.arms, trace.rewards, strict=True), 1):
        pairs = zip(pulls, totals, strict=True)
        indices = [total / n + sqrt(2 * log(t) / n) if n else 1e9 for n, total in pairs]
        allowed = tuple(k for k, index in enumerate(indices, 1) if index >= max(indices) - 1e-12)
        if arm not in allowed:
            return t, arm, allowed
        pulls[arm - 1] += 1
        totals[arm - 1] += reward
    return None


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("", ""),
        ("indices.index(max(indices))", "max(range(3), key=lambda k: (indices[k], k))"),
        ("math.sqrt(2 * math.log(t) / n)", "(math.log(t * t)) ** 0.5 * n**-0.5"),
    ],
    ids=["the starter", "last arm first", "other arithmetic"],
)
def test_a_right_class_passes_however_it_breaks_ties(tmp_path, old, new):
    assert old in STARTER
    assert be.check(UCB1, policy_in(tmp_path, STARTER.replace(old, new))) == []


def test_a_class_with_auers_t_departs_and_is_told_why(tmp_path):
    auers = policy_in(tmp_path, STARTER.replace("sum(self.pulls) + 1", "max(sum(self.pulls), 1)"))
    with pytest.warns(UserWarning, match="It matches UCB1 in every run if t counts the pulls"):
        found = be.check(UCB1, auers)
    assert found
    for run, *departure in found:
        assert tuple(departure) == first_departure(trace_of(auers, COINS, 200, 2, run))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("2 * math.log", "math.log"),
        ("math.log(t)", "math.log10(t)"),
        ("totals[arm] += reward", "totals[arm] = reward"),
        ("math.inf", "0"),
    ],
)
def test_a_planted_bug_is_found_in_its_first_round(tmp_path, old, new):
    buggy = policy_in(tmp_path, STARTER.replace(old, new))
    found = {run: first_departure(trace_of(buggy, COINS, 200, 2, run)) for run in range(1, 21)}
    expected = [(run, *departure) for run, departure in found.items() if departure]
    assert expected
    assert be.check(UCB1, buggy) == expected
    assert be.check(UCB1, buggy, runs=3) == [each for each in expected if each[0] <= 3]


@pytest.mark.parametrize(
    ("arms", "expected"),
    [([3, 1, 2], []), ([2, 2, 1], [(1, 2, 2, (1, 3))]), ([3, 1, 3], [(1, 3, 3, (2,))])],
)
def test_the_first_pulls_go_in_any_order_but_none_twice(arms, expected):
    assert be.check(replace(UCB1, horizon=3), scripted(arms), runs=1) == expected


@each_pair(covering(DETERMINISTIC, ["coins", "gaussians"]))
def test_a_policys_own_choices_pass(policy, arms):
    arms = COINS if arms == "coins" else gaussians(0, 0.5, 0.3)
    if getattr(policy, "prior", ()) and arms is not COINS:
        arms = coins(0, 1, 1)
    scenario = alone(policy, suiting(policy, arms), 120)
    assert be.check(scenario, scripted(be.simulate(scenario)[0].arms.tolist()), runs=1) == []


@each([p for p in DETERMINISTIC if getattr(p, "index", "") not in ("t", "-N")])
def test_one_changed_choice_is_found(policy):
    arms = [be.Beta(0.4, 5), be.Beta(0.6, 5), be.Beta(0.5, 5)]
    scenario = alone(policy, COINS if getattr(policy, "prior", ()) else suiting(policy, arms), 120)
    arms = be.simulate(scenario)[0].arms.tolist()
    own, arms[99] = arms[99], 2 if arms[99] == 1 else 1
    assert be.check(scenario, scripted(arms), runs=1) == [(1, 100, arms[99], (own,))]


@pytest.mark.parametrize(
    ("policy", "arms", "round"),
    [
        (be.Greedy(), [2, 1, 1, 1, 1, 1], None),
        (be.Greedy(), [1, 2, 2, 2, 2, 2], None),
        (be.Greedy(), [1, 2, 2, 2, 1, 1], 5),
        (be.ExploreThenCommit(2), [2, 1, 2, 1, 2, 2], None),
        (be.ExploreThenCommit(2), [1, 1, 2, 2, 1, 1], None),
        (be.ExploreThenCommit(2), [1, 1, 1, 2, 2, 2], 3),
        (be.FollowTheLeader(initial=0), [2, 2, 2, 2, 2, 2], None),
        (be.FollowTheLeader(initial=0), [2, 1, 1, 1, 1, 1], 2),
    ],
)
def test_a_tie_allows_any_leader_but_a_commitment_is_kept(policy, arms, round):
    found = be.check(alone(policy, coins(1, 1), 6), scripted(arms), runs=1)
    assert [each.round for each in found] == ([round] if round else [])


def test_a_departure_is_found_before_the_round_in_which_the_index_then_fails():
    scenario = alone(be.Index("-N + 0*sqrt(t/2 + 1 - N)"), coins(1, 1), 30)
    assert be.check(scenario, scripted([1, 2] + [1] * 28), runs=1) == [(1, 4, 1, (2,))]


@each([p for p in EVERY_KIND if p.kind in BY_CHANCE] + [be.EpsilonGreedy("1/t")])
def test_a_policy_that_chooses_at_random_says_so(policy):
    with pytest.raises(be.BanditError, match=r"chooses at random.* serves deterministic policies"):
        be.check(alone(policy, COINS, 9), scripted([1] * 9))


def test_the_policy_is_counted_from_1_and_must_be_a_built_in():
    candidate = be.PythonPolicy(scripted([1, 2, 2, 2]))
    policies = [be.Index("-N"), be.Index("N"), candidate]
    scenario = be.Scenario(arms=coins(0, 1), policies=policies, horizon=4)
    assert [len(be.check(scenario, candidate, policy, 2)) for policy in (1, 2)] == [2, 0]
    for policy, message in ((3, "is itself a class"), (4, "policy: "), (0, "policy: ")):
        with pytest.raises(be.BanditError, match=message):
            be.check(scenario, candidate, policy)
    with pytest.raises(be.BanditError, match="runs"):
        be.check(scenario, candidate, runs=0)
