"""Each policy's index, warnings and regret, against values worked out elsewhere."""

import math

import numpy as np
import pytest

from bandit_explorer import (
    BanditError,
    ExploreThenCommit,
    Gaussian,
    Imed,
    KlUcb,
    Moss,
    OneArmedUcb,
    Peeker,
    Thompson,
    TwoPoint,
    Ucb1,
    UcbAnytime,
    UcbDelta,
    UcbHoeffding,
    UcbKnownVariance,
)
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.model.policy_base.families.optimism import OptimisticPolicy
from bandit_explorer.simulation.batch_engine import BatchEngine
from tests.support.samples import SYMMETRIC, alone, coins, each, gaussians, one_armed, trace_of

OPTIMISTS = [policy for policy in SYMMETRIC if isinstance(policy, OptimisticPolicy)]
LINEAR = ("lin-ucb", "lin-thompson", "lin-greedy")  # Their ridge stands in for first pulls.
NO_FIRST_PULLS = ("uniform", "exp3", "gradient", "thompson", "bayes-ucb", *LINEAR)
OPENING_WITH_EACH_ARM = [policy for policy in SYMMETRIC if policy.kind not in NO_FIRST_PULLS]


@pytest.mark.parametrize(
    ("policy", "index"),
    [
        (Ucb1(), 2.0174),
        (UcbHoeffding(), 1.6879),  # 0.5 + sqrt(ln(80000) / 8)
        (UcbAnytime(), 2.4570),  # 0.5 + sqrt(ln(2121.76) / 2)
        (UcbDelta(sigma=0.5), 1.8141),  # 0.5 + sqrt(ln(10^6) / 2) / 2
    ],
)
def test_the_index_in_round_100_of_an_arm_with_mean_one_half_from_four_pulls(policy, index):
    environment = Environment(tuple(coins(0.5, 0.5)), 1000)
    time_term = policy.time_term(np.array([100.0]), policy.problem(environment))
    stats = ArmStatistics(
        pulls=np.array([[4.0]]),
        totals=np.array([[2.0]]),
        round=np.array([[100.0]]),
        time_term=time_term[:, None],
        problem=policy.problem(environment),
        arms=slice(0, 1),
    )
    assert policy.scores(stats).item() == pytest.approx(index, abs=5e-5)


@each([policy for policy in OPTIMISTS if policy.kind not in LINEAR])
def test_an_unpulled_arm_is_unbounded(policy):
    state = trace_of(policy, coins(0.2, 0.8)).at(1)
    assert np.isnan(state.estimates).all()
    assert np.isposinf([state.indices, state.bonuses, state.upper, -state.lower]).all()


@each([policy for policy in SYMMETRIC if not isinstance(policy, OptimisticPolicy)])
def test_no_interval_is_invented(policy):
    trace = trace_of(policy, coins(0.2, 0.8), 50)
    assert np.isnan([(trace.at(t).lower, trace.at(t).upper) for t in (1, 2, 3, 50)]).all()


@each(OPENING_WITH_EACH_ARM)
def test_three_arms_that_pay_nothing_get_one_pull_each(policy):
    assert trace_of(policy, coins(0, 0, 0), 3).arms.tolist() == [1, 2, 3]


@each([p for p in OPTIMISTS if p.kind != "d-ucb"])  # for which an earlier first pull counts less
def test_the_first_arm_has_no_advantage(policy):
    first, last = (trace_of(policy, coins(*means), 200) for means in [(1, 0, 0), (0, 0, 1)])
    assert first.regret[2:].tolist() == last.regret[2:].tolist()


def test_a_tie_goes_to_each_arm_equally_often():
    winners = [trace_of(Ucb1(), coins(0, 0, 0), 4, run=run).arms[3] for run in range(1, 451)]
    assert np.bincount(winners)[1:] == pytest.approx([150] * 3, abs=4 * 10)  # sd = sqrt(450 × 2/9)


@pytest.mark.parametrize(("policy", "direction"), [(UcbAnytime(), 1), (UcbHoeffding(), 0)])
def test_a_resting_arms_index_rises_only_under_anytime_ucb(policy, direction):
    trace = trace_of(policy, coins(0.1, 0.9), 200)
    resting = [t for t in range(3, 200) if trace.arms[t - 1] == 2]
    changes = [trace.at(t + 1).indices[0] - trace.at(t).indices[0] for t in resting]
    assert set(np.sign(changes)) == {direction}


@pytest.mark.parametrize("policy", [UcbHoeffding(1e-320), UcbDelta(1e-320)])
def test_the_tiniest_delta_gives_finite_indices(policy):
    assert np.isfinite(trace_of(policy, coins(0.2, 0.8), 50).at(50).indices).all()


def test_rewards_outside_the_unit_interval_are_not_clipped():
    trace = trace_of(UcbHoeffding(), gaussians(5, 6))
    assert trace.rewards.mean() > 4.5
    assert "[0, 1]" in trace.policy.warning(trace.environment)


@pytest.mark.parametrize(
    ("policy", "arms", "warns"),
    [
        (Ucb1(), coins(0, 1), False),
        (Ucb1(), gaussians(0, 1, sd=0), False),
        (Ucb1(), gaussians(0.4, 0.5, sd=0.01), True),
        (UcbHoeffding(), one_armed(0.5), True),
        (UcbAnytime(sigma=0.5), coins(0.1, 0.2), False),
        (UcbAnytime(sigma=0.49), coins(0.1, 0.2), True),
        (UcbAnytime(), one_armed(0.5), False),
        (UcbDelta(sigma=1), [Gaussian(0), Gaussian(0, 1.1)], True),
        (UcbDelta(), [Gaussian(0), Gaussian(0, 1.1)], False),
        (KlUcb(), coins(0, 1), False),
        (KlUcb(), gaussians(0, 1), True),
        (Imed(), gaussians(0, 1), True),
        (Thompson(0.1), coins(0, 1), False),
        (Thompson(1), gaussians(0, 1, sd=2), True),
        (Thompson(), gaussians(0, 1, sd=2), False),
        (Peeker(), [*coins(0.5), Gaussian(3)], False),
        (Peeker(), [Gaussian(3), *coins(0.5)], True),
        (OneArmedUcb(), [Gaussian(0), TwoPoint(-5, 5, 1)], False),
        (OneArmedUcb(), [Gaussian(0, 2), Gaussian(0, 0)], True),
        (Moss(0.5), coins(0, 1), False),
        (Moss(0.5), gaussians(0, 1), True),
        (ExploreThenCommit(), gaussians(0, 1), True),
        (ExploreThenCommit(25), gaussians(0, 1), False),
        (UcbKnownVariance(), gaussians(0, 1, sd=5), False),
        (UcbKnownVariance(), coins(0.1, 0.2), True),
    ],
)
def test_a_broken_assumption_gets_a_warning(policy, arms, warns):
    assert bool(policy.warning(Environment(tuple(arms), 100))) == warns


@pytest.mark.parametrize("arms", [coins(0.2, 0.8), gaussians(0, 1, 2, sd=0)])
def test_one_armed_ucb_refuses_other_bandits(arms):
    with pytest.raises(BanditError, match=r"^policies\.1: .* two arms, the second a constant"):
        trace_of(OneArmedUcb(), arms)


def test_one_armed_ucb_gives_a_tie_to_the_first_arm():
    first_index = trace_of(OneArmedUcb(), gaussians(0, 9, sd=0), 2).at(2).indices[0]
    for run in range(1, 9):
        tied = trace_of(OneArmedUcb(), gaussians(0, first_index, sd=0), 2, run=run)
        assert tied.arms.tolist() == [1, 1]


@pytest.mark.parametrize(("horizon", "regret"), [(10**3, 17), (10**4, 25), (10**5, 32)])
def test_exercise_8_2(horizon, regret):
    assert trace_of(UcbAnytime(), one_armed(1), horizon).regret[-1] == regret


@pytest.mark.parametrize(
    ("policy", "arms", "horizon", "runs", "mean", "error"),
    [
        (UcbAnytime(), gaussians(0.1, 0), 1000, 200, 29.38, 0.14),
        (UcbAnytime(), gaussians(0.5, 0), 1000, 300, 25.95, 0.13),
        (UcbAnytime(), gaussians(1, 0), 1000, 300, 17.02, 0.08),
        (UcbHoeffding(), coins(0.9, 0.8, 0.7, 0.6, 0.5), 1000, 100, 52.7, 0.13),
        (Ucb1(), coins(0.9, 0.8), 10**4, 40, 87.8, 0.4),
        (UcbAnytime(sigma=0.5), coins(0.9, 0.8), 10**4, 60, 41.9, 0.3),
        # Exercise 8.4, by exact recursion.
        (UcbAnytime(), one_armed(0.2), 1000, 150, 22.867, 0),
        (UcbAnytime(), one_armed(0.6), 1000, 150, 35.343, 0),
    ],
)
def test_mean_regret_matches_the_reference(policy, arms, horizon, runs, mean, error):
    engine = BatchEngine(policy, [alone(policy, arms, horizon).environment], 0, range(1, runs + 1))
    engine.play(horizon)
    regrets = engine.regret
    combined = math.hypot(error, regrets.std(ddof=1) / math.sqrt(runs))
    assert regrets.mean() == pytest.approx(mean, abs=4 * combined + 0.005)
