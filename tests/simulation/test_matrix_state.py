"""A policy with a matrix for its state needs one file and one registration."""

import math

import numpy as np
import pytest

import bandit_explorer as be
from bandit_explorer.model.policies.registry import POLICY_KINDS
from bandit_explorer.model.policy_base.state import State
from bandit_explorer.simulation import state_checkpoints
from bandit_explorer.simulation.batch_engine import BatchEngine
from bandit_explorer.simulation.engines import follow
from bandit_explorer.simulation.progress import no_report
from bandit_explorer.simulation.round_by_round import RestSkippingEngine, RoundByRoundEngine
from bandit_explorer.simulation.tape import Tape
from bandit_explorer.simulation.trace import Trace
from tests.oracles import plain
from tests.simulation.matrix_policy import Transitions
from tests.support.samples import alone, coins

HORIZON = 300
RUNS = range(1, 4)
POLICY = Transitions(0.3)
SCENARIO = alone(POLICY, coins(0.3, 0.97, 0.6), HORIZON)


def plain_loop(run):
    """The arms (from 0) of a run, and the matrix before each round and after the last."""
    pulls = [0, 0, 0]
    totals = [0, 0, 0]
    matrix = np.ones((3, 3))
    arms = []
    matrices = [matrix.tolist()]
    previous = 0
    for t in range(1, HORIZON + 1):
        arm = t - 1
        if t > 3:
            scores = [
                totals[k] / pulls[k] + math.sqrt(math.log(t) / pulls[k]) + 0.3 * matrix[previous, k]
                for k in range(3)
            ]
            tied = [k for k in range(3) if scores[k] == max(scores)]
            arm = tied[int(plain.uniform(0, run, plain.TIES, 0, t) * len(tied))]
        pulls[arm] += 1
        cell = plain.uniform(0, run, plain.REWARDS, arm + 1, pulls[arm])
        reward = plain.reward(SCENARIO.arms[arm], cell)
        totals[arm] += reward
        matrix[previous, arm] = reward
        previous = arm
        arms.append(arm)
        matrices.append(matrix.tolist())
    return arms, matrices


def matrix_after(trace, rounds_done):
    rounds = np.array([rounds_done])
    return trace.stats(rounds + 1, trace.pulls_after(rounds)).state["latest_rewards"][0].tolist()


def test_once_registered_it_is_saved_loaded_swept_and_drawn(monkeypatch, tmp_path):
    monkeypatch.setitem(POLICY_KINDS, Transitions.kind, Transitions)
    be.save(SCENARIO, tmp_path / "a.toml")
    scenario = be.load(tmp_path / "a.toml")
    assert scenario == SCENARIO
    (_, (swept,)) = be.sweep(scenario, "policies.1.weight", [0, 0.3], 3).standings
    assert swept.regret_mean == pytest.approx(
        np.mean([scenario.environment.gaps[plain_loop(run)[0]].sum() for run in RUNS])
    )
    assert be.figure(scenario, round=50).png.startswith(b"\x89PNG")


@pytest.mark.parametrize("engine", [RoundByRoundEngine, RestSkippingEngine])
def test_it_plays_one_run_as_a_plain_loop_does(engine):
    for run in RUNS:
        trace = engine(POLICY, Tape(SCENARIO.environment, 0, run)).play(no_report)
        assert trace.choices.tolist() == plain_loop(run)[0]


def test_its_rests_are_skipped():
    reports = []
    RestSkippingEngine(POLICY, Tape(SCENARIO.environment, 0, 1)).play(reports.append)
    assert np.diff(reports).max() > 20


def test_it_plays_many_runs_as_a_plain_loop_does():
    engine = BatchEngine(POLICY, [SCENARIO.environment], 0, RUNS)
    choices = engine.play(HORIZON)
    for row, run in enumerate(RUNS):
        arms, matrices = plain_loop(run)
        assert choices[:, row].tolist() == arms
        assert engine.state["latest_rewards"][row].tolist() == matrices[-1]


@pytest.mark.parametrize("room", [2**24, 2000], ids=["every round kept", "few rounds kept"])
def test_it_steps_backwards_exactly(room, monkeypatch):
    monkeypatch.setattr(state_checkpoints, "_MOST_BYTES", room)
    (played,) = be.simulate(SCENARIO)
    followed = follow(POLICY, Tape(SCENARIO.environment, 0, 1), played.choices, no_report)
    _, matrices = plain_loop(1)
    for trace in (played, followed):
        for done in [*range(HORIZON, HORIZON - 30, -1), 2, 1, 0]:
            assert matrix_after(trace, done) == matrices[done]


def test_a_trace_that_was_not_played_keeps_the_first_state():
    trace = Trace.unplayed(POLICY, Tape(SCENARIO.environment, 0, 1), "It failed.")
    assert matrix_after(trace, 200) == np.ones((3, 3)).tolist()


def test_assigning_to_a_field_keeps_its_shape_and_type():
    state = State.repeated({"count": 0, "matrix": np.eye(2)}, rows=3)
    state["matrix"] = 7
    assert (state["matrix"].shape, state["matrix"].dtype) == ((3, 2, 2), np.float64)
    assert state["matrix"].min() == 7
    assert state["count"].tolist() == [0, 0, 0]
    with pytest.raises(KeyError):
        state["misspelt"] = 1
