"""The engine looks ahead; its results must be those of a loop that does not."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import pytest

from bandit_explorer import (
    Bernoulli,
    Beta,
    Gaussian,
    Scenario,
    TwoPoint,
    Ucb1,
    UcbAnytime,
    UcbDelta,
    UcbHoeffding,
    bounds,
    simulate,
)
from bandit_explorer.model.policy_base.explanation import IndexStyle
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.simulation.run import play
from tests.oracles import plain
from tests.support.covering import covering
from tests.support.samples import alone, coins, each_pair, gaussians, label, trace_of
from tests.support.short_stretches import SHORT_STRETCH, USUAL_STRETCH, set_stretch

DEFAULTS = [UcbHoeffding(), UcbAnytime(), UcbDelta(), Ucb1()]
TUNED = [
    *(UcbHoeffding(0.3, union) for union in ("horizon", "round", "none")),
    *(UcbAnytime(f, 0.5) for f in plain.EXPLORATION),
    UcbDelta(0.1, 0.25),
]
ARMS = {
    "coins": coins(0.1, 0.8, 0.4),
    "equal coins": coins(0.5, 0.5, 0.5),
    "equal constants": gaussians(0.5, 0.5, 0.5, 0.25, sd=0),
    "every kind": [Bernoulli(0.6), Gaussian(0.5, 2), Beta(0.4, 5), TwoPoint(-1, 2, 0.45)],
}


def assert_matches_the_plain_loop(scenario, run=1):
    (trace,) = simulate(scenario, run=run)
    steps = plain.play(scenario, trace.policy, run)
    assert trace.arms.tolist() == [step.arm for step in steps]
    # The two inverse CDFs may differ in the last digits.
    np.testing.assert_allclose(trace.rewards, [step.reward for step in steps], rtol=0, atol=1e-12)
    np.testing.assert_allclose(trace.regret, [step.regret for step in steps], rtol=1e-10)
    for round in {*range(1, len(steps), 1 + len(steps) // 12), len(steps)}:
        state, step = trace.at(round), steps[round - 1]
        assert state.pulls.tolist() == step.pulls
        np.testing.assert_allclose(state.indices, step.indices, rtol=0, atol=1e-12)


@each_pair([*product(DEFAULTS, ARMS), *covering(TUNED, ARMS)])
def test_every_policy_matches_the_plain_loop(policy, arms):
    assert_matches_the_plain_loop(alone(policy, ARMS[arms], 600, seed=7), run=3)


@pytest.mark.parametrize("policy", [*DEFAULTS, UcbAnytime("1e6/t")], ids=label)
def test_a_run_of_several_stretches_matches_the_plain_loop(policy, monkeypatch):
    stretch = USUAL_STRETCH if policy == UcbAnytime() else SHORT_STRETCH
    set_stretch(monkeypatch, stretch)
    assert_matches_the_plain_loop(alone(policy, coins(0.7, 0.6, 0.3), 2 * stretch + 50))


def test_ties_are_broken_alike_in_a_later_stretch():
    assert_matches_the_plain_loop(alone(Ucb1(), coins(1, 1), USUAL_STRETCH + 200))


@pytest.mark.parametrize("policy", DEFAULTS, ids=label)
def test_200_arms_match_the_plain_loop(policy):
    assert_matches_the_plain_loop(alone(policy, coins(*np.linspace(0, 1, 200)), 900))


@pytest.mark.parametrize("horizon", [1, 2, 4, 5, 6])
@pytest.mark.parametrize("policy", DEFAULTS, ids=label)
def test_a_horizon_near_or_below_the_number_of_arms(policy, horizon):
    assert_matches_the_plain_loop(alone(policy, coins(0.1, 0.9, 0.5, 0.3, 0.7), horizon))


def test_progress_rises_to_one():
    shares = []
    play(Scenario(arms=ARMS["coins"], policies=DEFAULTS, horizon=200), progress=shares.append)
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (1 / 800, 1)


def test_progress_can_stop_the_longest_run_early():
    shares = []

    def stop(share):
        shares.append(share)
        if share > 0.001:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        play(alone(Ucb1(), ARMS["coins"], 10**7), progress=stop)
    assert shares[-1] < 0.01


@dataclass(frozen=True)
class Jitter(Policy):
    """Randomised, with no forced first pulls, no interval and no promise to look ahead on."""

    kind = title = "jitter"
    is_randomised = True
    index_style = IndexStyle.SAMPLE

    def initial_pulls(self, environment):
        return 0

    def scores(self, stats):
        return stats.totals / (stats.pulls + 1) + stats.draws()


def test_a_randomised_policy_fits_the_contract():
    scenario = alone(Jitter(), ARMS["coins"], 200, seed=5)
    (trace,) = simulate(scenario, run=2)
    pulls, totals = [0, 0, 0], [0, 0, 0]
    for t in range(1, 201):
        draws = [plain.uniform(5, 2, plain.POLICY, lane, t) for lane in (1, 2, 3)]
        scores = [totals[k] / (pulls[k] + 1) + draws[k] for k in range(3)]
        k = scores.index(max(scores))
        state = trace.at(t)
        assert (state.arm, state.indices.tolist()) == (k + 1, scores)
        assert np.isnan([state.lower, state.upper]).all()
        pulls[k] += 1
        totals[k] += plain.reward(
            scenario.arms[k], plain.uniform(5, 2, plain.REWARDS, k + 1, pulls[k])
        )
    assert [row.bound for row in bounds(scenario) if row.applies] == ["trivial"]


def test_a_randomised_policy_draws_the_same_in_company():
    scenario = alone(Jitter(), ARMS["coins"], 200)
    crowded = replace(scenario, policies=[Jitter(), Ucb1(), Jitter()])
    assert simulate(crowded)[2].arms.tolist() == simulate(scenario)[0].arms.tolist()


def test_another_seed_or_run_is_other_luck():
    luck = [(0, 1), (1, 1), (0, 2)]
    assert len({trace_of(Ucb1(), gaussians(0, 1), 5, *key).rewards[0] for key in luck}) == 3
