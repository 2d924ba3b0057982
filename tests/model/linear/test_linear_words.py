"""What the linear policies say of a round, and their bound."""

import re
from dataclasses import replace
from math import hypot, log, sqrt

import numpy as np
import pytest

import bandit_explorer as be
from bandit_explorer.base.cursor import Cursor, Phase
from bandit_explorer.io.exports.exercise import Exercise
from bandit_explorer.presentation import mark_meanings
from bandit_explorer.presentation.narration import sentence
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.word_problems import problems
from bandit_explorer.simulation.run import play
from bandit_explorer.theory.bounds import evaluate_bounds
from tests.oracles.calculator import calculate, shown
from tests.support.context_scenarios import labelled_table
from tests.support.contexts import FORMS, LINEAR, with_context
from tests.support.samples import each

NAMES = ["circle", "three-lines", "three-audiences", "easy"]


def snapshot_of(scenario, policy, round=30, phase=Phase.DRAW):
    if isinstance(scenario, str):
        scenario = be.load(scenario)
    return Snapshot(play(replace(scenario, policies=[policy], horizon=40)), Cursor(round, phase))


@pytest.mark.parametrize("name", NAMES)
@each([be.LinUcb(2), be.LinUcb(alpha=3), be.LinThompson(), be.LinGreedy()])
def test_every_formula_is_typeset_and_gives_its_result_on_a_calculator(policy, name):
    for round, phase in ((1, Phase.COMPARE), (30, Phase.DRAW), (30, Phase.UPDATE)):
        snapshot = snapshot_of(name, policy, round, phase)
        assert not re.search(r"nan|∞|–|None", sentence(snapshot))
        working = policy.worked_formula(snapshot.explainer, 1)
        numbers = working.numbers
        lines = working.latex.splitlines()
        for line in lines:
            assert problems(f"${re.sub('<[a-z0-9]+>', '1', line)}$", "short") == []
        if policy.kind == "lin-thompson":
            posterior = calculate(lines[0].split(" = ")[1], numbers)
            mean, sd = (each[0, 1] for each in policy.posterior(snapshot.explainer.stats))
            assert (posterior.mean(), posterior.std()) == pytest.approx((mean, sd), abs=1e-3)
        elif policy.kind == "lin-ucb" or name in NAMES[:2]:  # An indicator has no product to show.
            worked, result = working.latex.split("= ")[-2:]
            expected = shown(numbers[result.strip("<>")])
            assert calculate(worked, numbers) == pytest.approx(expected, abs=1e-3)


def test_the_sentence_names_a_neighbour_that_learns_without_being_pulled():
    snapshot = snapshot_of("circle", be.LinUcb(alpha=1), round=1, phase=Phase.UPDATE)
    # V = I + φφᵀ, so an arm at 30° to φ has the squared width 1 − cos²(30°)/2.
    ending = r"its bonus falls from 1.000 to 0.707, and that of (\w) falls from 1.000 to 0.791\.$"
    neighbour = snapshot.scenario.arm_labels.index(re.search(ending, sentence(snapshot))[1])
    assert (neighbour - snapshot.chosen) % 12 in (1, 11)


def test_an_unpulled_arms_estimate_is_said_to_come_from_the_others():
    snapshot = snapshot_of("circle", be.LinUcb(), round=3)
    unpulled = int(snapshot.state.pulls.argmin())
    assert "from the rewards of all the arms" in mark_meanings._estimate(unpulled, snapshot)


def test_with_a_context_a_pull_teaches_only_its_own_arm():
    said = sentence(snapshot_of("three-lines", be.LinUcb(), phase=Phase.UPDATE))
    assert "its bonus falls" in said
    assert "that of" not in said


def test_the_true_norm_is_left_out_while_the_means_are_hidden():
    snapshot = snapshot_of("circle", be.LinUcb(), phase=Phase.UPDATE)
    for is_hidden in (False, True):
        working = be.LinUcb().worked_formula(snapshot.viewed(means_hidden=is_hidden).explainer, 0)
        assert ("<norm>" in working.latex) != is_hidden


@pytest.mark.parametrize("name", ["three-lines", "three-audiences"])
def test_an_exercise_gives_enough_to_find_the_arm(name):
    snapshot = snapshot_of(name, be.LinUcb())
    for round in range(10, 40, 3):
        exercise = Exercise(snapshot, round)
        *widths, radius = map(float, re.findall(r"\d+\.\d+", exercise.givens))
        state = snapshot.trace.at(round)
        indices = state.estimates.round(exercise.decimals) + radius * np.array(widths)
        assert indices[state.arm - 1] == indices.max()


def bound_of(scenario, policy):
    found = evaluate_bounds(replace(scenario, policies=[policy]), policy)
    return next(each for each in found if each.bound.id == "lin-ucb")


def formula(t, length, longest, norm, sigma, gap, ridge=1):
    growth = length * log(1 + t * longest**2 / (length * ridge))
    radius = sqrt(ridge) * norm + sigma * sqrt(2 * log(1 / 0.05) + growth)
    return max(2 * radius, gap) * sqrt(2 * t * growth)


STEEP = with_context(
    be.Context(draw=[30, "uniform(-10, 20)"]),
    [be.Gaussian(weights=weights, sd=0.01) for weights in ([0.1, 1], [0, -1])],
)
STEEP_ROWS = replace(STEEP, context=be.Context(rows=[[30, -10], [0, 5]]))


@pytest.mark.parametrize(
    ("scenario", "expected"),
    [
        (be.load("circle"), formula(1000, 2, 1, 1, 1, 2)),
        (be.load("three-lines"), formula(1000, 6, sqrt(2), sqrt(1.18), 0.3, 1)),
        (be.load("three-audiences"), formula(3000, 9, 1, sqrt(2.28), 0.5, 0.5)),
        # In these two the largest gap is above 2ρ̄.
        (STEEP, formula(80, 4, hypot(30, 20), sqrt(2.01), 0.01, 3 + 40)),
        (STEEP_ROWS, formula(80, 4, hypot(30, 10), sqrt(2.01), 0.01, 20 - 3)),
    ],
)
def test_the_bound_is_its_formula_and_holds(scenario, expected):
    found = bound_of(scenario, be.LinUcb())
    assert found.applies
    assert found.at_horizon == pytest.approx(expected)
    (trace,) = be.simulate(replace(scenario, policies=[be.LinUcb()], horizon=80))
    assert (trace.regret <= found.after(np.arange(1, 81))).all()


def test_with_a_context_the_bound_is_vacuous_above_the_largest_gap_in_every_round():
    # At the right end, arm A has a mean of 0.9 and arm C one of −0.1.
    short, long = (replace(be.load("three-lines"), horizon=t) for t in (1000, 100_000))
    found = bound_of(short, be.LinUcb())
    assert (found.ceiling, found.vacuous) == (pytest.approx(1000), True)
    assert not bound_of(long, be.LinUcb()).vacuous


def test_the_largest_gap_counts_an_arm_whose_mean_no_weights_could_give():
    arms = [be.Gaussian(weights=[1]), be.Gaussian(5)]
    scenario = with_context(be.Context(draw=["uniform(-1, 1)"]), arms)
    # At the left end, the first arm has a mean of −1.
    assert bound_of(scenario, be.LinUcb()).ceiling == pytest.approx(6 * scenario.horizon)


UNBOUNDED = with_context(be.Context(draw=["normal(1, 2)"]), [be.Gaussian(weights=[1])] * 2)


@pytest.mark.parametrize(
    ("scenario", "policy", "reason"),
    [
        (LINEAR, be.LinUcb(alpha=1), "not a fixed α"),
        (LINEAR, be.LinUcb(norm=0.5), "θ is longer"),
        (LINEAR, be.LinUcb(sigma=0.9), "needs 1"),
        (LINEAR, be.LinThompson(), "for LinUCB only"),
        (FORMS["a table"], be.LinUcb(), "linear in the context"),
        (labelled_table(), be.LinUcb(), "linear in the context"),
        (UNBOUNDED, be.LinUcb(), "needs a bounded context"),
        (be.load("switch"), be.LinUcb(), "never change"),
    ],
)
def test_the_bound_knows_its_assumptions(scenario, policy, reason):
    found = bound_of(scenario, policy)
    assert reason in found.why_not
    assert np.isfinite(found.at_horizon)
