"""Many runs against values found independently: by other simulations, or exactly."""

import math
from statistics import NormalDist

import numpy as np
import pytest
from scipy.stats import binom

import bandit_explorer as be
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.simulation.batch_engine import BatchEngine
from tests.support import long_experiments
from tests.support.samples import DATA, alone, coins, gaussians, label, one_armed, trace_of

CLOSE_COINS = coins(0.9, 0.8)


def agrees(value, error=0.0, *, own):
    """Within four combined standard errors, and 0.005 for regret from very rare runs."""
    return pytest.approx(value, abs=4 * math.hypot(error, own) + 0.005)


def standing_of(policy, arms, horizon, runs):
    return long_experiments.standing(alone(policy, arms, horizon), runs)


@pytest.mark.parametrize(
    ("policy", "arms", "horizon", "runs", "mean", "error"),
    [
        (be.UcbAnytime(), gaussians(0.1, 0), 1000, 2000, 29.38, 0.14),
        (be.UcbAnytime(), gaussians(0.5, 0), 1000, 2000, 25.95, 0.13),
        (be.UcbAnytime(), gaussians(1, 0), 1000, 2000, 17.02, 0.08),
        (be.UcbHoeffding(), coins(0.9, 0.8, 0.7, 0.6, 0.5), 1000, 1000, 52.7, 0.13),
        (be.Ucb1(), CLOSE_COINS, 10**4, 400, 87.8, 0.4),
        (be.UcbAnytime(sigma=0.5), CLOSE_COINS, 10**4, 400, 41.9, 0.3),
        (be.Moss(0.5), CLOSE_COINS, 10**4, 400, 30.2, 0.2),
        (be.KlUcb(), CLOSE_COINS, 10**4, 300, 21.5, 0.4),
        (be.Imed(), CLOSE_COINS, 10**4, 400, 10.5, 0.2),
        (be.Thompson(), CLOSE_COINS, 10**4, 300, 9.8, 0.2),
    ],
    ids=lambda value: label(value) if hasattr(value, "kind") else None,
)
def test_mean_regret(policy, arms, horizon, runs, mean, error):
    standing = standing_of(policy, arms, horizon, runs)
    assert standing.regret_mean == agrees(mean, error, own=standing.regret_se)


def test_explore_then_commit_has_its_exact_regret():
    def exact(n, gap=0.5, horizon=1000):
        return n * gap + (horizon - 2 * n) * gap * NormalDist().cdf(-gap * math.sqrt(n / 2))

    assert f"{exact(25):.2f}" == "30.81"
    for n in (5, 25, 100):
        standing = standing_of(be.ExploreThenCommit(n), gaussians(0.5, 0), 1000, 3000)
        # From the exact chance of a wrong commitment, which may be too rare for these runs to show.
        wrong = NormalDist().cdf(-0.5 * math.sqrt(n / 2))
        error = (1000 - 2 * n) * 0.5 * math.sqrt(wrong * (1 - wrong) / 3000)
        assert standing.regret_mean == agrees(exact(n), own=error)


def test_explore_then_commit_tries_each_of_two_arms_82_times_in_1000_rounds():
    assert trace_of(be.ExploreThenCommit(), coins(0, 1)).arms.tolist() == [1, 2] * 82 + [2] * 836


def test_exercise_8_4():
    chances, *columns = np.loadtxt(DATA / "exercise-8-4.csv", delimiter=",", skiprows=1).T
    scenario = be.load(DATA / "exercise-8-4.toml")
    result = long_experiments.sweep(scenario, "arms.1.p", chances.tolist(), 2000)
    found = zip(result.regret_mean.T, result.regret_se.T, columns, strict=True)
    for means, errors, exact in found:
        assert list(means) == [agrees(x, own=se) for x, se in zip(exact, errors, strict=True)]
    assert chances[result.regret_mean.argmax(axis=0)].tolist() == [0.6, 0.4]


def test_exercise_8_5():
    arms = [be.Gaussian(1, 1), be.Gaussian(0.5, 0), be.Gaussian(0.5, 0.5), be.Gaussian(0.5, 2)]
    (summary,) = long_experiments.compare(alone(be.UcbKnownVariance(), arms, 10**4), 500)
    assert summary.regret_mean == agrees(185.6, 2.2, own=summary.regret_se)
    assert 1 <= summary.mean_pulls[1] < 1.5


def first_arms_pulls_and_estimates(policy, arms, horizon, runs):
    together = BatchEngine(policy, [Environment(tuple(arms), horizon)], 0, range(1, runs + 1))
    together.play(horizon)
    return together.pulls[:, 0], together.totals[:, 0] / together.pulls[:, 0]


def test_follow_the_leader_underestimates_a_fair_coin():
    _, estimates = first_arms_pulls_and_estimates(be.FollowTheLeader(), coins(0.5, 0.5), 1000, 4000)
    assert estimates.mean() == agrees(0.300, 0.002, own=estimates.std() / math.sqrt(4000))


def turns_away(policy, problem, pulls, wins):
    """Whether the policy turns to arm 2, for each number of wins in so many pulls of arm 1.

    The two broadcast.
    """
    pulls, wins = np.broadcast_arrays(pulls, wins)
    counts, totals = np.zeros((2, 2, wins.size)).transpose(0, 2, 1)
    counts[:, 0], totals[:, 0] = pulls.ravel(), wins.ravel()
    round = counts[:, :1] + 1
    stats = ArmStatistics(
        pulls=counts,
        totals=totals,
        round=round,
        time_term=round,
        problem=problem,
    )
    return policy.scores(stats)[:, 1].reshape(wins.shape) == 1


def fair_coins(horizon):
    return Environment(tuple(coins(0.5, 0.5)), horizon)


def as_printed(share, printed):
    return f"{100 * share:.{len(printed.partition('.')[2])}f}"


@pytest.mark.parametrize(("horizon", "percent"), [(1000, "0.72"), (10**4, "0.67")])
def test_the_naive_interval_holds_at_a_fixed_sample_size(horizon, percent):
    wins = np.arange(horizon + 1)
    problem = be.Peeker().problem(fair_coins(horizon))
    missed = wins[turns_away(be.Peeker(), problem, horizon, wins)]
    assert as_printed(binom.pmf(missed, horizon, 0.5).sum(), percent) == percent


@pytest.mark.parametrize(
    ("policy", "horizon", "percent"),
    [
        (be.Peeker(), 1000, "10.3"),
        (be.Peeker(), 10**4, "15.2"),
        (be.Peeker(0.1), 10**4, "29.0"),
        (be.Peeker(union="round"), 1000, "0.14"),
        (be.Peeker(union="round"), 10**4, "0.15"),
        (be.Peeker(union="all"), 1000, "0.005"),
        (be.Peeker(union="all"), 10**4, "0.001"),
    ],
)
def test_the_peekers_exact_miss_rate(policy, horizon, percent):
    """The chance of each number of wins is carried forward until the policy stops at it."""
    problem = policy.problem(fair_coins(horizon))
    chances = np.ones(1)
    fewest = 0
    for block in np.arange(1, horizon + 1).reshape(-1, 50):
        # The policy is asked at once about all the wins that these pulls can reach.
        wins = fewest + np.arange(len(chances) + len(block))
        for stops_by_wins in turns_away(policy, problem, block[:, None], wins):
            chances = np.convolve(chances, [0.5, 0.5])
            stops = stops_by_wins[fewest - wins[0] :][: len(chances)]
            chances, fewest = chances[~stops], fewest + int(stops.argmin())
    assert as_printed(1 - chances.sum(), percent) == percent


def test_the_peekers_runs_end_with_a_miss_that_often():
    pulls, estimates = first_arms_pulls_and_estimates(be.Peeker(), coins(0.5, 0.5), 1000, 6000)
    share = np.mean(np.abs(estimates - 0.5) > np.sqrt(np.log(2 / 0.05) / (2 * pulls)))
    assert share == agrees(0.103, own=math.sqrt(0.103 * 0.897 / 6000))


def test_the_modified_rule_loses_22_to_an_arm_that_always_loses():
    assert trace_of(be.OneArmedUcb(), one_armed(0)).regret[-1] == 22


def test_exp3_on_close_coins():
    (summary,) = long_experiments.compare(alone(be.Exp3(), coins(0.5, 0.55), 10_000), 1500)
    assert summary.regret_mean == agrees(96.3, 0.6, own=summary.regret_se)


HALF_LOG_T = be.UcbAnytime("t", 0.5)  # mean + sqrt(0.5 ln t / N)
FALLING = [be.Bernoulli(0.8, changes=[(1001, 0.1)]), be.Bernoulli(0.4)]
PASSING = [*coins(0.5, 0.3), be.Bernoulli(0.4, changes=[(3000, 0.9), (5000, 0.4)])]


@pytest.mark.parametrize(
    ("policy", "arms", "horizon", "runs", "regret", "error"),
    [
        (be.Thompson(), FALLING, 2000, 2000, 287.2, 0.2),
        (HALF_LOG_T, FALLING, 2000, 3000, 251.6, 0.3),
        (HALF_LOG_T, PASSING, 10_000, 2000, 658, 3),
    ],
    ids=["thompson after a fall", "ucb after a fall", "ucb and a passing best arm"],
)
def test_changing_means(policy, arms, horizon, runs, regret, error):
    standing = standing_of(policy, arms, horizon, runs)
    assert standing.regret_mean == agrees(regret, error, own=standing.regret_se)
