"""Policies with their own state: any round replays exactly, and the engines cannot disagree."""

import re
from dataclasses import dataclass

import numpy as np
import pytest

import bandit_explorer as be
from bandit_explorer.base.cursor import USUAL_PHASES, Cursor
from bandit_explorer.model.policies.registry import POLICY_KINDS
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.presentation.narration import sentence
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.simulation import state_checkpoints
from bandit_explorer.simulation.batch_engine import BatchEngine
from bandit_explorer.simulation.run import play
from tests.oracles.plain_policies import Player
from tests.simulation.matrix_policy import Transitions
from tests.support.covering import covering
from tests.support.samples import alone, coins, each, gaussians, trace_of

CHANGING = [be.Bernoulli(0.8, changes=[(100, 0.1)]), *coins(0.4, 0.5)]


@dataclass(frozen=True)
class WinStay(Policy):
    """Stays with an arm while it pays, and else goes on to the next."""

    kind, title = "win-stay", "Win-stay, lose-shift"

    def initial_state(self, problem):
        return {"next_arm": 0}

    def scores(self, stats):
        return stats.one_hot(stats.state["next_arm"][:, None])

    def update(self, stats, arms, rewards):
        following = (arms + 1) % stats.problem.arm_count
        stats.state["next_arm"] = np.where(rewards > 0, arms, following)


def row_of(state, row):
    return {name: field[row].tolist() for name, field in state.items()}


@pytest.mark.parametrize("arms", [coins(0.3, 0.99, 0.6), CHANGING], ids=["fixed", "changing"])
def test_a_policy_needs_only_its_rule(arms):
    scenario = alone(WinStay(), arms, 900)
    run = play(scenario)
    pulled, paid = run.traces[0].arms, run.traces[0].rewards
    assert pulled[3:].tolist() == ((pulled[2:-1] - 1 + (paid[2:-1] == 0)) % 3 + 1).tolist()
    assert be.compare(scenario, 40)[0].final_regret[0] == run.traces[0].regret[-1]
    assert f"Arm {pulled[49]} has the highest score" in sentence(Snapshot(run, Cursor(50)))
    assert run.traces[0].at(50).indices.tolist() == [arm == pulled[49] for arm in (1, 2, 3)]
    for round in (1, 50):
        assert be.figure(scenario, round=round).png.startswith(b"\x89PNG")


# The room is for the states of every round, of some, or of few.
@pytest.mark.parametrize(
    ("room", "arms"), covering([2**24, 1000, 30], [coins(0.3, 0.9, 0.6), CHANGING])
)
@each([be.Exp3(0.1), be.Dmed(), WinStay(), Transitions()])
def test_any_round_replays_to_the_last_bit(policy, arms, room, monkeypatch):
    monkeypatch.setattr(state_checkpoints, "_MOST_BYTES", room)
    scenario = alone(policy, arms, 400)
    engine = BatchEngine(policy, [scenario.environment], 0, range(1, 2))
    (trace,) = be.simulate(scenario)
    states = [row_of(engine.state, 0)]
    choices = engine.play(400, lambda: states.append(row_of(engine.state, 0)))
    assert trace.choices.tolist() == choices[:, 0].tolist()
    done = np.arange(400, -1, -1)
    replayed = trace.stats(done + 1, trace.pulls_after(done)).state
    assert [row_of(replayed, row) for row in range(401)] == states[::-1]


def test_a_long_run_keeps_a_bounded_state(monkeypatch):
    monkeypatch.setattr(state_checkpoints, "_MOST_BYTES", 4000)
    trace = trace_of(be.Exp3(), coins(*np.linspace(0.1, 0.9, 10)), 3000)
    assert trace.checkpoints.states.nbytes <= 4000 + 160  # One more state has 20 numbers.


def test_exp3_by_hand():
    """Constants 0 and 1, with η = ln 2. A first pull of arm 1 makes its loss 1/(1/2) = 2."""
    traces = [
        trace_of(be.Exp3(np.log(2)), gaussians(0, 1, sd=0), 2, run=run) for run in range(1, 9)
    ]
    assert {trace.arms[0] for trace in traces} == {1, 2}
    for trace in traces:
        assert trace.at(1).indices.tolist() == [0.5, 0.5]
        assert trace.at(2).indices == pytest.approx([0.2, 0.8] if trace.arms[0] == 1 else [0.5] * 2)


def test_exp3_explains_its_chances_its_draw_and_its_update():
    scenario = alone(policy := be.Exp3(0.1), coins(0.3, 0.7), 60)
    run, player = play(scenario), Player(scenario, policy).play()
    t = next(t for t in range(30, 60) if player.rewards[t - 1] == 0)
    chances = player.indices[t]
    arm = player.arms[t - 1] - 1
    draw = player.draw(0, t)
    compare, choose, _, update = (Snapshot(run, Cursor(t, phase)) for phase in USUAL_PHASES)
    assert policy.gauge(compare.explainer).needle is None
    assert "draw will decide" in sentence(compare)
    assert policy.gauge(choose.explainer) == (pytest.approx(chances), draw)
    stretch = f"{sum(chances[:arm]):.3f} to {sum(chances[: arm + 1]):.3f}"
    assert f"The draw, {draw:.3f}, is in {stretch}" in sentence(choose)
    assert f"= {1 / chances[arm]:.3g}." in sentence(update)
    assert policy.gauge(update.explainer).chances == pytest.approx(player.indices[t + 1])
    for k in (0, 1):
        n = {
            key: float(text)
            for key, text in policy.worked_formula(choose.explainer, k).numbers.items()
        }
        assert n["weight"] == pytest.approx(np.exp(-n["eta"] * (n["loss"] - n["least"])), abs=1e-3)
        worked = n["weight"] / n["sum"]
        assert [worked, n["index"]] == pytest.approx([chances[k]] * 2, abs=1e-3)


@dataclass(frozen=True)
class Envious(be.Ucb1):
    """Its bonus reads every arm's count, which the look-ahead cannot serve."""

    def bonus(self, stats):
        return super().bonus(stats) * stats.pulls.max(axis=1, keepdims=True) / stats.pulls


def test_a_subclass_does_not_inherit_the_look_ahead():
    scenario = alone(Envious(), coins(0.3, 0.8, 0.5), 600)
    together = BatchEngine(Envious(), [scenario.environment], 0, range(1, 2)).play(600)
    assert be.simulate(scenario)[0].choices.tolist() == together[:, 0].tolist()
    assert (be.Ucb1.looks_ahead, Envious.looks_ahead) == (True, False)
    assert sum(kind.looks_ahead for kind in POLICY_KINDS.values()) == 11


def test_an_exercise_on_exp3_can_be_solved_as_printed(tmp_path):
    scenario = alone(be.Exp3(), coins(0.3, 0.7, 0.5), 60)
    be.save_figure(scenario, path := tmp_path / "a.tex", rounds="30:30", exercise=True)
    given = path.read_text("utf-8").partition("proportion")[2].partition("The table")[0]
    eta, *losses, draw = map(float, re.findall(r"\d+\.\d+", given))
    weights = np.exp(-eta * np.array(losses))
    player = Player(scenario, be.Exp3()).play()
    assert weights / weights.sum() == pytest.approx(player.indices[30], abs=1e-3)
    assert (weights.cumsum() / weights.sum() < draw).sum() + 1 == player.arms[29]
