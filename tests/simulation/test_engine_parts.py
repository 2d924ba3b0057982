"""What the engines share: the choice among them, the tie-break, the instance and the regret."""

from dataclasses import replace

import numpy as np
import pytest

import bandit_explorer as be
from bandit_explorer.model.bandit.instance import Instance
from bandit_explorer.simulation.batch_engine import BatchEngine
from bandit_explorer.simulation.engines import engine_for
from bandit_explorer.simulation.lookahead import GuessingEngine, StreakEngine
from bandit_explorer.simulation.round_by_round import RestSkippingEngine, RoundByRoundEngine
from bandit_explorer.simulation.tie_breaks import TieBreaks
from tests.oracles import plain
from tests.support.samples import alone, coins

FIXED = coins(0.3, 0.6)
DRAWN = [be.Bernoulli(0.3), be.Bernoulli(0.6, mean_from="uniform(0, 1)")]
CHANGING = [be.Bernoulli(0.3), be.Bernoulli(0.6, changes=[(20, 0.1)])]
DRIFTING = [be.Bernoulli(0.3), be.Bernoulli(0.6, drift=0.05)]


@pytest.mark.parametrize(
    ("policy", "arms", "engine"),
    [
        (be.Ucb1(), FIXED, StreakEngine),
        (be.Ucb1(), CHANGING, StreakEngine),
        (be.Ucb1(), DRIFTING, RoundByRoundEngine),
        (be.Thompson(), FIXED, GuessingEngine),
        (be.FollowTheLeader(step=0.1), FIXED, RoundByRoundEngine),
        (be.Dmed(), FIXED, RestSkippingEngine),
        (be.Dmed(), DRAWN, RestSkippingEngine),
        (be.Dmed(), CHANGING, RoundByRoundEngine),
    ],
)
def test_the_quickest_engine_that_is_sound_is_chosen(policy, arms, engine):
    assert engine_for(policy, alone(policy, arms, 40).environment) is engine


@pytest.mark.parametrize("arm_count", [2, 3, 11, 12, 13, 200])
@pytest.mark.parametrize("rows", [1, 3, 60], ids=["one tie", "few ties", "many ties"])
def test_a_tie_is_broken_alike_by_run_by_round_and_alone(rows, arm_count):
    scores = np.random.default_rng(0).integers(3, size=(rows, arm_count)).astype(float)
    scores[0] = 1  # All the arms tie in this row.
    numbers = np.arange(1, rows + 1)
    by_run = TieBreaks(5, numbers).choose(scores, 9)
    by_round = TieBreaks(5, 9).choose(scores, numbers.astype(float))
    for row, number in enumerate(numbers.tolist()):
        tied = np.flatnonzero(scores[row] == scores[row].max()).tolist()
        for arm, run, round in [(by_run[row], number, 9), (by_round[row], 9, number)]:
            assert arm == tied[int(plain.uniform(5, run, plain.TIES, 0, round) * len(tied))]
            assert arm == TieBreaks(5, run).winner(tied, round)


@pytest.mark.parametrize("arms", [FIXED, DRAWN, CHANGING, DRIFTING])
def test_an_instance_gives_each_runs_means(arms):
    traces = [be.simulate(alone(be.Ucb1(), arms, 40), run=run)[0] for run in (2, 3)]
    instance = Instance([arms], 0, range(2, 4))
    for t in range(1, 41):
        means = instance.means(t)
        assert means.tolist() == [trace.means(t).tolist() for trace in traces]


@pytest.mark.parametrize("best_fixed", [False, True])
def test_a_batch_of_fixed_and_varying_means_has_the_regret_of_each_run_alone(best_fixed):
    regret = {"regret": "best-fixed"} if best_fixed else {}
    arm_sets = [CHANGING, FIXED, DRIFTING]
    scenarios = [replace(alone(be.Ucb1(), arms, 40), **regret) for arms in arm_sets]
    engine = BatchEngine(be.Ucb1(), [each.environment for each in scenarios], 0, range(1, 3))
    engine.play(40)
    traces = [be.simulate(scenario, run=run)[0] for scenario in scenarios for run in (1, 2)]
    assert engine.regret == pytest.approx([trace.regret[-1] for trace in traces], abs=1e-12)
    realised = [trace.realised_regret[-1] for trace in traces]
    assert engine.realised_regret() == pytest.approx(realised, abs=1e-12)
    rounds = np.arange(1, 41)
    for trace, best_pulls in zip(traces, engine.best_pulls, strict=True):
        is_best = trace.choices == trace.means_in(rounds).argmax(axis=1)
        assert trace.is_best_in(rounds).tolist() == is_best.tolist()
        assert trace.best_pulls_after(np.array([0, 40])).tolist() == [0, best_pulls]
        assert best_pulls == is_best.sum()
