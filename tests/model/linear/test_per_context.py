"""With `per_context`, any policy is a copy for each row, with its own first pulls and its own t."""

from dataclasses import replace

import numpy as np
import pytest

import bandit_explorer as be
from bandit_explorer.base.cursor import Cursor, Phase
from bandit_explorer.experiments.check import allowed_in
from bandit_explorer.io.documents.scenario_file import to_toml
from bandit_explorer.io.exports.exercise import Exercise
from bandit_explorer.presentation.narration import sentence
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.view.tables import run_table
from bandit_explorer.simulation import state_checkpoints
from bandit_explorer.simulation.batch_engine import BatchEngine
from bandit_explorer.simulation.run import play
from tests.oracles.plain_linear import PerContextPlayer
from tests.support.contexts import FORMS, with_context
from tests.support.samples import SYMMETRIC, alone, coins, each, from_toml

ROWS = FORMS["three rows"]
OTHER_STATES = [be.SwUcb(5), be.Thompson(prior=[2, 1]), be.EpsilonGreedy(0.2, step=0.3, initial=1)]
COPIED = [
    replace(policy, per_context=True)
    for policy in SYMMETRIC + OTHER_STATES
    if "per_context" in policy.parameters() and policy.kind != "ucb-known-variance"
]
UCB = be.Ucb1(per_context=True)


@each(COPIED)
def test_each_row_plays_its_own_copy_alone_in_a_batch_and_in_a_replay(policy, monkeypatch):
    monkeypatch.setattr(state_checkpoints, "_MOST_BYTES", 1500)  # Most rounds must be replayed.
    scenario = replace(ROWS, policies=[policy], horizon=50)
    (trace,) = be.simulate(scenario, run=2)
    player = PerContextPlayer(scenario, policy, run=2).play()
    assert trace.arms.tolist() == player.arms
    together = BatchEngine(policy, [scenario.environment], scenario.seed, range(1, 5)).play(50)
    assert (together[:, 1] + 1).tolist() == player.arms
    for round in (4, 29, 50):
        state = trace.at(round)
        assert state.pulls.tolist() == player.own_pulls[round]
        if round in player.indices:
            np.testing.assert_allclose(state.indices, player.indices[round], 1e-8, 1e-8)


@each(COPIED)
def test_a_copy_is_explained_as_if_it_were_alone(policy):
    """Where only one row ever comes, every word and number is that of the plain policy."""
    arms = [be.Bernoulli(means=[mean]) for mean in (0.3, 0.6, 0.5)]
    pair = [policy, replace(policy, per_context=False)]
    run = play(with_context(be.Context(rows=1), arms, pair, horizon=12))
    for cursor in (Cursor(2, Phase.DRAW), Cursor(12, Phase.DRAW), Cursor(12, Phase.UPDATE)):
        copy, plain = (Snapshot(run, cursor).viewed(policy=position) for position in (0, 1))
        assert sentence(copy) == sentence(plain)
        assert policy.worked_formula(copy.explainer, 1) == policy.worked_formula(plain.explainer, 1)


def test_a_row_that_comes_late_has_its_own_first_pulls_and_its_own_t():
    scenario = replace(ROWS, context=be.Context(rows=3, order="as-given"), policies=[UCB])
    run = play(scenario)
    (trace,) = run.traces
    assert trace.arms[:9].tolist() == [1, 1, 1, 2, 2, 2, 3, 3, 3]
    assert sentence(Snapshot(run, Cursor(9, Phase.COMPARE))).startswith("Arm 3 is untried")
    assert allowed_in(trace, np.array([5])).tolist() == [[False, True, True]]
    for phase, pulls in ((Phase.DRAW, 9), (Phase.UPDATE, 10)):
        snapshot = Snapshot(run, Cursor(29, phase))  # It is the tenth round of the second row.
        assert UCB.worked_formula(snapshot.explainer, 0).numbers["t"] == "10"
        assert (snapshot.state.round, snapshot.state.pulls.sum()) == (29, pulls)
    assert trace.stats_by_row(29, updated=True).pulls.sum(axis=1).tolist() == [10, 10, 9]
    assert "t = 10." in Exercise(snapshot, 29).givens
    heading, *rounds = run_table(run)
    assert sum(rounds[28][heading.index(f"pulls_{arm}")] for arm in (1, 2, 3)) == 9


def test_a_formula_that_fails_in_a_batch_names_its_own_run():
    policy = be.Index("log(mean)^0.5", per_context=True)
    scenario = replace(ROWS, policies=[policy])
    with pytest.raises(be.BanditError) as together:
        BatchEngine(policy, [scenario.environment], 0, range(2, 30)).play(80)
    run = int(str(together.value).rpartition("(run ")[2][:-1])
    with pytest.raises(be.BanditError) as by_itself:
        be.simulate(scenario, run=run)
    assert str(together.value) in str(by_itself.value)


def test_it_is_saved_only_where_it_is_on_and_tells_twins_apart():
    scenario = replace(ROWS, policies=[be.Ucb1(), UCB])
    text = to_toml(scenario)
    assert (text.count("per_context"), from_toml(text)) == (1, scenario)
    assert scenario.policy_labels == ("UCB1, ignoring the context", "UCB1, per context")


@pytest.mark.parametrize("scenario", [alone(be.Ucb1(), coins(0, 1)), FORMS["drawn"]])
def test_it_needs_rows(scenario):
    with pytest.raises(be.BanditError, match="per_context: needs a context that has rows"):
        replace(scenario, policies=[UCB])
    for policy in COPIED:
        assert "per_context" in policy.idle_fields(scenario.environment)


def test_a_linear_policy_and_a_class_have_no_such_field():
    assert "per_context" not in be.LinUcb.parameters() | be.PythonPolicy.parameters()


def test_no_bound_on_one_copy_is_claimed_for_several():
    scenario = replace(ROWS, policies=[be.Exp3(per_context=True)], regret="best-fixed")
    assert not any(row.applies for row in be.bounds(scenario))
