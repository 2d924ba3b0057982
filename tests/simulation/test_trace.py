from itertools import accumulate

import numpy as np
import pytest

from bandit_explorer import BanditError, Gaussian, TwoPoint, Ucb1, simulate
from bandit_explorer.base.cursor import START, USUAL_PHASES, Cursor, Phase, end
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.simulation.tape import Tape
from bandit_explorer.simulation.trace import Trace
from tests.oracles import plain
from tests.support.samples import alone, coins, gaussians, trace_of

SCENARIO = alone(Ucb1(), gaussians(0.2, 0.7, 0.5), 96)  # ends exactly on a checkpoint
STEPS = plain.play(SCENARIO, Ucb1())


def pulling(*arms):
    tape = Tape(Environment(tuple(coins(0.1, 0.2, 0.3)), len(arms)), seed=0, run=1)
    return Trace(Ucb1(), tape, np.array(arms, np.uint8) - 1)


def test_every_round_is_the_same_backwards_and_forwards():
    (trace,) = simulate(SCENARIO)
    for round in [*range(96, 3, -1), *range(4, 97)]:
        state, step = trace.at(round), STEPS[round - 1]
        estimates = np.divide(step.totals, step.pulls)
        bonuses = np.sqrt(2 * np.log(round) / step.pulls)
        assert (state.round, state.arm, list(state.pulls)) == (round, step.arm, step.pulls)
        assert state.reward == pytest.approx(step.reward)
        np.testing.assert_allclose(
            [state.estimates, state.bonuses, state.lower, state.upper],
            [estimates, bonuses, estimates - bonuses, estimates + bonuses],
        )


def test_an_updated_round_counts_its_own_reward():
    (trace,) = simulate(SCENARIO)
    for round in range(3, 96):
        state, step, following = trace.state(round, updated=True), *STEPS[round - 1 : round + 1]
        assert (state.arm, state.reward) == (step.arm, pytest.approx(step.reward))
        assert state.estimates == pytest.approx(np.divide(following.totals, following.pulls))
    assert trace.state(96, updated=True).pulls.sum() == 96


def test_realised_regret_is_the_best_mean_less_each_reward():
    expected = list(accumulate(0.7 - step.reward for step in STEPS))
    assert simulate(SCENARIO)[0].realised_regret == pytest.approx(expected)


def test_pull_counts_hold_over_a_run_that_is_counted_in_pieces():
    arms = np.random.default_rng(0).integers(1, 4, 300_000)
    rounds = np.array([0, 1, 262_143, 262_144, 262_145, 299_999, 300_000])
    expected = [np.bincount(arms[:t], minlength=4)[1:].tolist() for t in rounds]
    assert pulling(*arms).pulls_after(rounds).tolist() == expected


@pytest.mark.parametrize("round", [0, -1, 97, 1.5, True, "3"])
def test_a_round_outside_the_run_is_refused(round):
    with pytest.raises(BanditError, match=r"^round: must be"):
        simulate(SCENARIO)[0].at(round)


def test_jumping_between_changes_of_arm():
    trace, rounds = pulling(1, 2, 2, 2, 3, 1, 1), range(1, 8)
    assert [trace.next_change(t) for t in rounds] == [2, 5, 5, 5, 6, None, None]
    assert [trace.previous_change(t) for t in rounds] == [None, None, 2, 2, 2, 5, 6]
    assert (pulling(1).next_change(1), pulling(1).previous_change(1)) == (None, None)


@pytest.mark.parametrize("arms", [coins(0.5, 0.5), [TwoPoint(-1, 1, 0.6), Gaussian(0.2)]])
def test_equal_means_cost_nothing(arms):
    assert not trace_of(Ucb1(), arms, 100).regret.any()


def test_a_tiny_gap_still_counts():
    trace = trace_of(Ucb1(), coins(0.5, 0.5 + 1e-9), 100)
    assert trace.regret[-1] == pytest.approx(1e-9 * (trace.arms == 1).sum(), rel=1e-6, abs=0)


def test_the_cursor_moves_by_phase_across_rounds():
    assert Cursor(5, Phase.COMPARE).moved(1) == (5, Phase.CHOOSE)
    assert Cursor(5, Phase.UPDATE).moved(1) == (6, Phase.COMPARE)
    assert Cursor(5, Phase.COMPARE).moved(-1) == (4, Phase.UPDATE)
    assert Cursor(5).moved(8) == (7, Phase.DRAW)


def test_a_round_is_completed_only_by_its_update():
    assert [Cursor(5, phase).completed for phase in USUAL_PHASES] == [4, 4, 4, 5]


def test_the_cursor_stays_within_the_run():
    assert START.moved(-1).within(10) == (1, Phase.COMPARE)
    assert end(10).moved(1).within(10) == Cursor(50).within(10) == (10, Phase.UPDATE)
    assert Cursor(10, Phase.CHOOSE).within(10) == (10, Phase.CHOOSE)
