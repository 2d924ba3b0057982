"""Exp3's γ and β, a typed index without first pulls, and explore-then-commit tuned by a formula."""

import math
from dataclasses import replace

import numpy as np
import pytest

import bandit_explorer as be
from bandit_explorer.base.cursor import Cursor, Phase
from bandit_explorer.experiments.sweep_parameters import sweep_parameters
from bandit_explorer.io.documents.scenario_file import to_toml
from bandit_explorer.io.exports.exercise import Exercise, tuning
from bandit_explorer.presentation.narration import sentence
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.render.arms.caveats import caveats
from bandit_explorer.simulation.batch_engine import BatchEngine
from bandit_explorer.simulation.run import play
from bandit_explorer.theory.bounds import BOUNDS, evaluate_bound
from tests.model.test_every_policy import assert_matches_its_definition
from tests.oracles.calculator import calculate
from tests.support.samples import alone, coins, each, from_toml, gaussians, trace_of

BY_GAP = "4/gap^2 * log(T*gap^2/4)"
POSTERIOR_MEAN = be.Index("(mean*N + 1)/(N + 2)", first_pulls=False)
VARIANTS = [
    be.Exp3(0.3, gamma=0.2),
    be.Exp3(0.3, implicit=0.15),
    be.Exp3(gamma=1, implicit=2),
    *map(be.ExploreThenCommit, (BY_GAP, "1/gap^2", "(T/K)^(2/3)")),
]


def at(policy, arms, round, phase=Phase.COMPARE, horizon=1000, **view):
    return Snapshot(play(alone(policy, arms, horizon)), Cursor(round, phase), ViewState(**view))


def working_of(snapshot, arm=0):
    return snapshot.trace.policy.worked_formula(snapshot.explainer, arm)


def evaluated(bound_id, scenario):
    (bound,) = (bound for bound in BOUNDS if bound.id == bound_id)
    return evaluate_bound(bound, scenario, scenario.policies[0])


@pytest.mark.parametrize("arms", [coins(0.2, 0.7, 0.1), coins(0.5, 0.5)], ids=["unlike", "alike"])
@each(VARIANTS)
def test_a_variant_follows_its_definition_and_survives_its_file(policy, arms):
    assert_matches_its_definition(policy, arms, 200)
    assert from_toml(to_toml(alone(policy, arms))) == alone(policy, arms)


def test_exp3_by_hand():
    """Both coins always lose, so the first pull adds 1/(0.5 + 0.3) to its arm's loss."""
    policy = be.Exp3(0.8, gamma=0.1, implicit=0.3)
    snapshot = at(policy, coins(0, 0), 1, Phase.UPDATE)
    chance = 0.9 / (1 + math.e) + 0.05
    assert snapshot.state.indices[snapshot.chosen] == pytest.approx(chance)
    assert "(1 − reward)/(chance + β) = 1/(0.5000 + 0.3) = 1.25" in sentence(snapshot)
    working = working_of(snapshot, snapshot.chosen)
    assert calculate(working.latex.split("=")[-2], working.numbers) == pytest.approx(chance, 1e-3)


def test_exp3s_bound_and_exercise_know_the_variants():
    for policy in VARIANTS[:2]:
        assert not evaluated("exp3", alone(policy, coins(0.2, 0.7))).applies
    assert evaluated("exp3", alone(be.Exp3(0.3), coins(0.2, 0.7))).applies
    assert tuning(at(be.Exp3(0.3), coins(0.2, 0.7), 5)) == "Exp3, η = 0.3, K = 2, T = 1000"
    mixed = at(VARIANTS[0], coins(0.2, 0.7), 5)
    assert "γ = 0.2" in tuning(mixed)
    assert "(1 − γ)q + γ/K" in Exercise(mixed, 5).givens


def test_an_index_without_first_pulls_may_never_try_an_arm():
    trace = trace_of(POSTERIOR_MEAN, coins(1, 1, 1), 20)
    assert len(set(trace.arms.tolist())) == 1
    assert sorted(trace.at(4).indices) == [0.5, 0.5, 0.8]
    assert sorted(trace.at(4).bonuses) == pytest.approx([-0.2, 0.5, 0.5])


def test_an_unpulled_arm_has_its_formula_worked_out():
    snapshot = at(replace(POSTERIOR_MEAN, initial=3), coins(0.2, 0.7), 1)
    working = working_of(snapshot)
    assert (working.numbers["pulls"], float(working.numbers["estimate"])) == ("0", 3)
    assert calculate(working.latex.split("=")[-2], working.numbers) == 0.5
    assert caveats(snapshot) == "No forced first pulls."
    assert "no forced first pulls, Initial mean = 3" in tuning(snapshot)


def test_an_index_that_needs_a_pull_says_what_to_do():
    with pytest.raises(be.BanditError, match=r"round 1 .* N = 0; divide by N \+ 1, or force the"):
        trace_of(be.Index("mean + sqrt(log(t)/N)", first_pulls=False), coins(0.2, 0.7))


def test_a_constant_may_still_be_called_initial():
    scenario = alone(be.Index("mean + initial/N", {"initial": 2}), coins(0.2, 0.7))
    parameter = sweep_parameters(scenario)["policies.1.initial"]
    assert not parameter.idle
    assert parameter.with_value(5).policies[0].constants == {"initial": 5}


@pytest.mark.parametrize(
    ("formula", "means", "pulls", "step"),
    [
        (BY_GAP, (0, 0.5), 67, "rounded up to"),  # 16 ln 62.5 = 66.2
        (BY_GAP, (0, 0.5, -3), 67, "rounded up to"),
        (BY_GAP, (0, 0.01), 1, "kept to"),  # The logarithm is negative.
        (BY_GAP, (0, 0), 1, "no finite value"),
        ("1/gap^2", (0.5, 0.6), 100, "rounded up to"),
        ("1/gap^2", (0, 0.01), 500, "kept to"),
        ("gap/gap", (1, 1), 1, "no finite value"),
    ],
)
def test_pulls_are_rounded_up_and_kept_in_range(formula, means, pulls, step):
    snapshot = at(be.ExploreThenCommit(formula), gaussians(*means), 1000, Phase.UPDATE)
    assert snapshot.state.pulls.min() == pulls
    assert working_of(snapshot).numbers["n"] == str(pulls)
    assert step in working_of(snapshot).latex


def test_the_screen_says_that_it_is_told_the_gap_but_keeps_a_secret():
    policy, arms = be.ExploreThenCommit(BY_GAP), coins(0.2, 0.57)
    assert "told the gap" in caveats(at(policy, arms, 1))
    assert caveats(at(be.ExploreThenCommit("T/10"), arms, 1)) == ""
    assert working_of(at(policy, arms, 1)).numbers["gap"] == "0.37"
    assert "0.37" not in str(working_of(at(policy, arms, 1, means_hidden=True)))


def test_each_run_is_told_the_gap_that_it_drew():
    policy = be.ExploreThenCommit("1/gap^2")
    scenario = alone(policy, [be.Gaussian(mean_from="normal(0, 1)")] * 2, 60, seed=7)
    fixed = alone(policy, gaussians(0, 0), 60, seed=7)
    runs = range(2, 8)
    together = BatchEngine(policy, [fixed.environment, scenario.environment], 7, runs).play(60)
    singly = [be.simulate(each, run=run)[0].arms for each in (fixed, scenario) for run in runs]
    assert (together.T + 1).tolist() == [arms.tolist() for arms in singly]
    assert len({np.bincount(arms)[1:].min() for arms in singly[len(runs) :]}) > 2
    for run in runs:
        assert_matches_its_definition(policy, scenario.arms, 60, run=run)


@pytest.mark.parametrize(
    ("formula", "arms", "complaint"),
    [
        ("t/2", coins(0.2, 0.7), "does not know .t.; use T, K, gap"),
        ("log(gap - 1)", coins(0.2, 0.7), "policies.1.pulls: gives no number"),
        ("sqrt(-T)", coins(0.5, 0.5), "policies.1.pulls: gives no number"),
        (BY_GAP, [be.Bernoulli(0.2, changes=[(5, 0.9)]), be.Bernoulli(0.5)], "stay the same"),
    ],
)
def test_a_formula_that_cannot_serve_is_refused(formula, arms, complaint):
    with pytest.raises(be.BanditError, match=complaint):
        alone(be.ExploreThenCommit(formula), arms)


def test_the_bound_on_the_mean_holds_for_tuned_pulls():
    scenario = alone(be.ExploreThenCommit(BY_GAP), gaussians(0, 0.5))
    bound = evaluated("etc-mean", scenario).at_horizon
    assert bound == pytest.approx(67 * 0.5 + 866 * 0.5 * math.exp(-67 / 16))
    # The commitment is wrong if a normal difference of variance 2/n passes the gap.
    exact = 67 * 0.5 + 866 * 0.5 * math.erfc(0.5 * math.sqrt(67) / 2) / 2
    (result,) = be.compare(scenario, runs=2000)
    assert result.regret_mean == pytest.approx(exact, abs=4 * result.regret_se)
    assert result.regret_mean < bound
