"""Every bound against published values and a slow evaluation of its definition."""

import re
from dataclasses import replace
from math import ceil, exp, log, pi, sqrt

import numpy as np
import pytest
from scipy.optimize import minimize_scalar

from bandit_explorer import (
    Bernoulli,
    Beta,
    EpsilonGreedy,
    Exp3,
    ExploreThenCommit,
    Gaussian,
    Greedy,
    KlUcb,
    LinUcb,
    Moss,
    OneArmedUcb,
    Scenario,
    Thompson,
    Ucb1,
    UcbAnytime,
    UcbDelta,
    UcbHoeffding,
    UcbKnownVariance,
    bounds,
    compare,
)
from bandit_explorer.theory.bounds import BOUNDS, evaluate_bounds
from tests.oracles import plain
from tests.support.samples import alone, coins, gaussians, one_armed

MEANS, GAPS = (0.2, 0.9, 0.6, 0.9), (0.7, 0.3)
K = 4
T = 40_000
SIGMA = 1.5
DELTA = 0.1
DEFAULT_F = plain.EXPLORATION["1 + t*log(t)^2"]
L = log(2 * K * T / DELTA)


def evaluation(bound, policy, arms, horizon=1000):
    return next(
        v for v in evaluate_bounds(alone(policy, arms, horizon), policy) if v.bound.id == bound
    )


def theorem_8_1(first, a, c):
    """(8.1), with each arm's infimum over ε found by search."""
    second = 2 * (a + sqrt(pi * a) + c)

    def term(epsilon, gap):
        return gap * (1 + SIGMA**2 * (first / epsilon**2 + second / (gap - epsilon) ** 2))

    options = {"xatol": 1e-13}
    return sum(minimize_scalar(term, bounds=(0, d), args=(d,), options=options).fun for d in GAPS)


def general_f(f, t):
    first = sum(min(2, 1 / log(f(s))) / f(s) for s in range(K + 1, t + 1))
    return theorem_8_1(first, log(f(t)), 1)


def half_gap(t):
    return 8 * log(DEFAULT_F(t)) + 8 * sqrt(pi * log(DEFAULT_F(t))) + 44


def kl(p, q):
    return p * log(p / q) + (1 - p) * log((1 - p) / (1 - q))


def etc(t, n=9):
    """No round costs more than 1, so neither do the first t of the nK."""
    return t if t < n * K else n * K + (t - n * K) * sqrt(2 * log(2 * K / DELTA) / n)


def etc_mean(t, n=9):
    """Coins are 1/2-subgaussian, so 4σ² is 1."""
    if t < n * K:
        return ceil(t / K) * sum(GAPS)
    return sum(n * d + (t - n * K) * d * exp(-n * d**2) for d in GAPS)


def lin_ucb(t, ridge=2, norm=3):
    """Plain arms are K indicators, each of length 1."""
    growth = K * log(1 + t / (K * ridge))
    radius = sqrt(ridge) * norm + SIGMA * sqrt(2 * log(1 / DELTA) + growth)
    return max(2 * radius, 0.7) * sqrt(2 * t * growth)


HOEFFDING = UcbHoeffding(DELTA)
ANYTIME = UcbAnytime(sigma=SIGMA)
FIXED = UcbDelta(sigma=SIGMA)
DEFINITIONS = {
    "slides": (HOEFFDING, "1-delta", lambda t: 2 * K * sqrt(2 * t * L)),
    "slides-sqrt-kt": (HOEFFDING, "1-delta", lambda t: sum(GAPS) + sqrt(2 * (K - 1) * t * L)),
    "slides-gap": (HOEFFDING, "1-delta", lambda t: sum(d + 2 * L / d for d in GAPS)),
    "theorem-8.1": (ANYTIME, "mean", lambda t: theorem_8_1(5, log(DEFAULT_F(t)), 3)),
    "theorem-8.1-published": (ANYTIME, "mean", lambda t: theorem_8_1(5, log(DEFAULT_F(t)), 1)),
    "equation-8.3": (ANYTIME, "mean", lambda t: sum(d + SIGMA**2 * half_gap(t) / d for d in GAPS)),
    "equation-8.2": (ANYTIME, "asymptotic", lambda t: sum(2 * SIGMA**2 * log(t) / d for d in GAPS)),
    "chapter-8-worst-case": (
        ANYTIME,
        "mean",
        lambda t: sum(GAPS) + 2 * SIGMA * sqrt(t * K * half_gap(t)),
    ),
    "general-f": (ANYTIME, "mean", lambda t: general_f(DEFAULT_F, t)),
    "theorem-7.1": (FIXED, "mean", lambda t: sum(3 * d + 16 * SIGMA**2 * log(t) / d for d in GAPS)),
    "theorem-7.2": (FIXED, "mean", lambda t: 8 * SIGMA * sqrt(t * K * log(t)) + 3 * sum(GAPS)),
    "ucb1": (Ucb1(), "mean", lambda t: sum(8 * log(t) / d + (1 + pi**2 / 3) * d for d in GAPS)),
    "etc": (ExploreThenCommit(9, DELTA), "1-delta", etc),
    "etc-mean": (ExploreThenCommit(9), "mean", etc_mean),
    "epsilon-floor": (EpsilonGreedy(0.2), "floor", lambda t: 0.2 * (t - K) * sum(GAPS) / K),
    "moss": (Moss(SIGMA), "mean", lambda t: 39 * SIGMA * sqrt(K * t) + sum(GAPS)),
    "exp3": (Exp3(0.02), "mean", lambda t: log(K) / 0.02 + 0.02 * t * K / 2),
    "lin-ucb": (LinUcb(2, delta=DELTA, sigma=SIGMA, norm=3), "1-delta", lin_ucb),
    "exercise-8.3": (OneArmedUcb(), "asymptotic", lambda t: 2 * log(t) / 0.4),
    "exercise-8.5": (
        UcbKnownVariance(),
        "asymptotic",
        lambda t: 2 * log(t) * (4 / 0.7 + 0.25 / 0.3),
    ),
    "lai-robbins": (
        Ucb1(),
        "asymptotic",
        lambda t: sum(log(t) * d / kl(0.9 - d, 0.9) for d in GAPS),
    ),
    "minimax": (Ucb1(), "worst-case", lambda t: sqrt((K - 1) * t) / 27),
    "trivial": (Ucb1(), "trivial", lambda t: t * 0.7),
}
OWN_ARMS = {
    "minimax": gaussians(*MEANS),
    "exercise-8.3": one_armed(0.3),
    "exercise-8.5": [Gaussian(mean, sd) for mean, sd in zip(MEANS, (2, 1, 0.5, 3), strict=True)],
}


@pytest.mark.parametrize("bound", [bound.id for bound in BOUNDS])
def test_a_bound_is_its_definition(bound):
    policy, kind, definition = DEFINITIONS[bound]
    found = evaluation(bound, policy, OWN_ARMS.get(bound, coins(*MEANS)), T)
    rounds = [5, 36, 37, 1000, T]
    assert (found.applies, found.bound.kind.value) == (True, kind)
    assert found.after(np.array(rounds)) == pytest.approx([definition(t) for t in rounds], rel=1e-9)
    assert found.at_horizon == pytest.approx(definition(T), rel=1e-9)


def on_a_calculator(latex):
    """The value of a formula that has only numbers in it."""
    text = re.sub(r"\\frac\{(.*?)\}\{([^{}]*)\}", r"((\1)/(\2))", latex)
    for old, new in {r"\cdot": "*", "^": "**", "{": "(", "}": ")", "\\": " "}.items():
        text = text.replace(old, new)
    text = re.sub(r"(?<=[\d)])\s*(?=\(|sqrt|ln)", "*", text)
    return eval(text, {"sqrt": sqrt, "ln": log, "pi": pi})


@pytest.mark.parametrize("rounds", [5, 1000, T])
@pytest.mark.parametrize("bound", [bound.id for bound in BOUNDS])
def test_a_bounds_worked_numbers_give_its_value_on_a_calculator(bound, rounds):
    policy, _, definition = DEFINITIONS[bound]
    worked = evaluation(bound, policy, OWN_ARMS.get(bound, coins(*MEANS)), T).worked(rounds)
    printed = re.sub(r"<(\w+)>", lambda place: worked.numbers[place[1]], worked.latex)
    working, result = printed.split(" = ")
    # Each number is printed to three digits, and so is off by at most a half of one percent.
    assert float(result) == pytest.approx(definition(rounds), rel=0.005)
    assert on_a_calculator(working) == pytest.approx(definition(rounds), rel=0.01)


@pytest.mark.parametrize("arms", [coins(0.3, 0.75, 0.5), gaussians(0, 0.5, 2, sd=2)])
@pytest.mark.parametrize(
    ("bound", "policy", "side"),
    [
        ("epsilon-floor", EpsilonGreedy(0.3), 1),
        ("epsilon-floor", EpsilonGreedy(0.3, initial=5), 1),
        ("etc-mean", ExploreThenCommit(4), -1),
    ],
)
def test_the_mean_of_many_runs_keeps_to_its_side_of_the_bound(bound, policy, side, arms):
    (summary,) = compare(alone(policy, arms, 300), 400)
    limit = evaluation(bound, policy, arms, 300).at_horizon
    assert side * (summary.regret_mean - limit) > 3 * summary.regret_se


def test_without_noise_explore_then_commit_pays_only_for_exploring():
    assert evaluation("etc-mean", ExploreThenCommit(7), gaussians(0, 2, sd=0)).at_horizon == 14


def test_no_title_needs_its_source_to_be_understood_and_no_two_are_alike():
    titles = [bound.title for bound in BOUNDS]
    assert len(set(titles)) == len(titles)
    assert [title for title in titles if re.search(r"\d\.\d|Chapter", title)] == []


@pytest.mark.parametrize(
    ("text", "f"),
    [("t", lambda t: t), ("1 + t/100", lambda t: 1 + t / 100), ("T*K", lambda t: T * K)],
)
def test_the_bound_for_any_f_is_a_direct_sum(text, f):
    found = evaluation("general-f", UcbAnytime(text, SIGMA), coins(*MEANS), T)
    rounds = [5, 35, 36, 37, 2**15 + K, 2**15 + K + 1, T]
    assert found.applies
    assert found.after(np.array(rounds)) == pytest.approx([general_f(f, t) for t in rounds], 1e-9)


@pytest.mark.parametrize(
    ("bound", "policy", "arms", "horizon", "printed"),
    [
        ("theorem-8.1", UcbAnytime(), gaussians(0.5, 0), 1000, "266.8076"),
        ("theorem-8.1-published", UcbAnytime(), gaussians(0.5, 0), 1000, "248.5076"),
        ("equation-8.3", UcbAnytime(), gaussians(0.5, 0), 1000, "353.9508"),
        ("equation-8.2", UcbAnytime(), gaussians(0.5, 0), 1000, "27.631"),
        ("equation-8.2", UcbAnytime(), gaussians(0.1, 0), 1000, "138"),
        ("theorem-7.1", UcbDelta(), gaussians(0.5, 0), 1000, "222.5482"),
        ("slides", UcbHoeffding(), coins(0.5, 0), 1000, "601.1"),
        ("slides", UcbHoeffding(), coins(0.1, 0.8, 0.4), 1000, "918"),
        ("lai-robbins", Ucb1(), coins(0.9, 0.8), 10**4, "20.7"),
        # By hand. An arm's own sd counts; kl(0, 1/2) = ln 2; a certain best arm is found at once.
        ("lai-robbins", UcbAnytime(sigma=3), [Gaussian(1, 3), Gaussian(0, 2)], 1000, "55.262"),
        ("lai-robbins", Ucb1(), coins(0, 0.5), 1024, "5.000000"),
        ("lai-robbins", Ucb1(), coins(0.3, 1), 1000, "0.000000"),
        ("exercise-8.3", OneArmedUcb(), one_armed(0.7), 1000, "0.000000"),
        # 164 + 836 sqrt(2 ln 80 / 82), for the default of 82 pulls.
        ("etc", ExploreThenCommit(), coins(0.5, 0), 1000, "437.3"),
        # sqrt(2TK ln K), for the usual η.
        ("exp3", Exp3(), coins(0.5, 0.55), 10**4, "166.511"),
        ("exp3", Exp3(), coins(*MEANS), 1000, "105.311"),
    ],
)
def test_reference_values(bound, policy, arms, horizon, printed):
    found = evaluation(bound, policy, arms, horizon)
    assert found.applies
    assert f"{found.at_horizon:.{len(printed.partition('.')[2])}f}" == printed


def test_the_lower_bound_survives_a_tiny_gap():
    found = evaluation("lai-robbins", Ucb1(), coins(0.3, 0.3 + 1e-9))
    assert found.at_horizon == pytest.approx(log(1000) * 2 * 0.3 * 0.7 / 1e-9, rel=1e-5)


@pytest.mark.parametrize("horizon", [1, 100])
@pytest.mark.parametrize("arms", [coins(0.5, 0.5), coins(0, 1e-9), gaussians(0, 5e-324, sd=0)])
def test_bounds_stay_finite_as_the_gap_vanishes(arms, horizon):
    scenario = alone(UcbAnytime(), arms, horizon)
    assert np.isfinite([v.at_horizon for v in evaluate_bounds(scenario, UcbAnytime())]).all()


def test_bounds_stay_finite_for_a_coin_beside_a_huge_reward():
    scenario = alone(Ucb1(), [Bernoulli(0), Gaussian(1e9)])
    assert np.isfinite([v.at_horizon for v in evaluate_bounds(scenario, Ucb1())]).all()


SLIDES = {"slides", "slides-sqrt-kt", "slides-gap"}
CHAPTER_7 = {"theorem-7.1", "theorem-7.2"}
CHAPTER_8 = {name for name, (policy, *_) in DEFINITIONS.items() if policy is ANYTIME}


@pytest.mark.parametrize(
    ("policy", "arms", "expected"),
    [
        (UcbHoeffding(), coins(0.2, 0.8), {*SLIDES, "lai-robbins"}),
        (UcbHoeffding(), [Bernoulli(0.2), Beta(0.8, 3)], SLIDES),
        (UcbHoeffding(), gaussians(5, 6), {"minimax"}),
        (UcbAnytime(), gaussians(5, 6), {*CHAPTER_8, "lai-robbins", "minimax"}),
        (UcbAnytime("t ln²t + 1", 0.5), coins(0.2, 0.8), {*CHAPTER_8, "lai-robbins"}),
        (UcbAnytime("t"), coins(0.2, 0.8), {"general-f", "lai-robbins"}),
        (UcbAnytime(sigma=1), gaussians(0, 1, sd=2), set()),
        (UcbAnytime(), gaussians(0, 1, sd=2), {*CHAPTER_8, "lai-robbins"}),
        (UcbDelta(), coins(0.2, 0.8), {*CHAPTER_7, "lai-robbins"}),
        (UcbDelta(0.1), gaussians(0, 1), {"minimax"}),
        (Ucb1(), coins(0.2, 0.8), {"ucb1", "lai-robbins"}),
        (ExploreThenCommit(), coins(0.2, 0.8), {"etc", "etc-mean"}),
        (ExploreThenCommit(25), gaussians(0, 1), {"etc-mean", "minimax"}),
        (EpsilonGreedy(0.1), coins(0.2, 0.8), {"epsilon-floor"}),
        (EpsilonGreedy(0), coins(0.2, 0.8), set()),
        (EpsilonGreedy("1/t"), coins(0.2, 0.8), set()),
        (EpsilonGreedy(), coins(0.2, 0.8), set()),
        (Greedy(), coins(0.2, 0.8), set()),
        (Exp3(), coins(0.2, 0.8), {"exp3"}),
        (Moss(1), gaussians(0, 1, sd=2), set()),
        (Thompson(), coins(0.2, 0.8), {"lai-robbins"}),
        (KlUcb(), coins(0.2, 0.8), {"lai-robbins"}),
        (KlUcb("2"), coins(0.2, 0.8), set()),
        (OneArmedUcb(), one_armed(0.3), {"exercise-8.3"}),
        (UcbKnownVariance(), gaussians(0, 1, sd=2), {"exercise-8.5", "lai-robbins"}),
        (UcbKnownVariance(), coins(0.2, 0.8), set()),
    ],
)
def test_which_bounds_apply(policy, arms, expected):
    rows = bounds(alone(policy, arms))
    assert {row.bound for row in rows if row.applies} == {*expected, "trivial"}
    assert all(row.reason and row.value is None for row in rows if not row.applies)


@pytest.mark.parametrize(
    ("bound", "policy", "arms", "reason"),
    [
        ("slides", Ucb1(), coins(0, 1), "is for Hoeffding UCB only"),
        ("slides", UcbHoeffding(union="round"), coins(0, 1), "ln(2KT/δ)"),
        ("slides", UcbHoeffding(), gaussians(5, 6), "[0, 1]"),
        ("ucb1", Ucb1(), gaussians(5, 6), "[0, 1]"),
        ("theorem-8.1", UcbAnytime("t*log(t)^2"), coins(0, 1), "1 + t ln² t"),
        ("theorem-8.1", UcbAnytime("min(1 + t*log(t)^2, 1e6)"), coins(0, 1), "1 + t ln² t"),
        ("theorem-8.1", UcbAnytime(sigma=0.4), coins(0, 1), "needs 0.5"),
        ("general-f", UcbAnytime("2 + (t - 300)^2"), coins(0, 1), "never falls"),
        ("general-f", UcbAnytime("t/3"), coins(0, 1), "above 1 from round 3"),
        ("theorem-7.1", UcbDelta(1e-5), coins(0, 1), "1/T²"),
        ("theorem-7.2", UcbDelta(sigma=0.5), gaussians(0, 1), "needs 1"),
        ("lai-robbins", UcbHoeffding(union="none"), coins(0, 1), "consistent"),
        ("lai-robbins", UcbDelta(1e-200), coins(0, 1), "consistent"),
        ("lai-robbins", UcbAnytime("1e6"), gaussians(0, 1), "consistent"),
        (
            "lai-robbins",
            UcbAnytime(),
            [Bernoulli(0), Gaussian(1)],
            "only 0 or 1, or are all Gaussian",
        ),
        ("minimax", Ucb1(), coins(0, 1), "sd 1"),
        ("etc", ExploreThenCommit(25), gaussians(0, 1), "[0, 1]"),
        ("etc", ExploreThenCommit("1/gap"), [Bernoulli(mean_from="beta(1, 1)")] * 2, "each run"),
        ("exp3", Exp3(), gaussians(0, 1), "[0, 1]"),
        ("exp3", Exp3(0), coins(0, 1), "η > 0"),
        ("exp3", Exp3(), [Bernoulli(0), Bernoulli(1, changes=[(9, 0)])], "best fixed arm"),
        ("moss", Moss(0.5), gaussians(0, 1), "needs 1"),
        ("exercise-8.3", OneArmedUcb(), [Gaussian(0, 2), Gaussian(1, 0)], "needs 2"),
        ("exercise-8.5", UcbKnownVariance(), coins(0, 1), "Gaussian"),
    ],
)
def test_a_bound_that_does_not_apply_says_why(bound, policy, arms, reason):
    assert reason in evaluation(bound, policy, arms).why_not


def test_a_typed_delta_counts_as_tuned_only_at_its_own_horizon():
    assert evaluation("theorem-7.1", UcbDelta(1e-6), coins(0, 1), 1000).applies
    assert not evaluation("theorem-7.1", UcbDelta(1e-6), coins(0, 1), 1001).applies


@pytest.mark.parametrize(("arm_count", "horizon"), [(2, 326), (5, 2635), (10, 12_329)])
def test_the_horizon_at_which_the_slides_bound_stops_being_vacuous(arm_count, horizon):
    scenario = alone(UcbHoeffding(), coins(1, *[0] * (arm_count - 1)), horizon)
    before, after = bounds(replace(scenario, horizon=horizon - 1))[0], bounds(scenario)[0]
    assert (before.bound, before.applies, after.applies) == ("slides", True, True)
    assert before.reason.startswith("vacuous")
    assert after.reason == ""


def test_a_lower_bound_about_other_arms_is_never_vacuous():
    assert not evaluation("minimax", Ucb1(), gaussians(0, 0)).vacuous


def test_horizon_bounds_are_marked():
    assert {bound.id for bound in BOUNDS if bound.horizon_only} == {
        *CHAPTER_7,
        "minimax",
        "etc",
        "moss",
    }


def test_a_bound_that_moves_with_the_means_is_marked_as_giving_them_away():
    policies = [Ucb1(), EpsilonGreedy(0.1)]  # The floor takes its ε from the second.
    scenarios = [
        Scenario(arms=coins(0.4, best), policies=policies, horizon=T) for best in (0.5, 0.9)
    ]
    near, far = (evaluate_bounds(scenario, Ucb1()) for scenario in scenarios)
    for one, other in zip(near, far, strict=True):
        assert one.bound.uses_gaps == (one.at_horizon != other.at_horizon), one.bound.id


def test_another_policys_bound_takes_that_policys_tuning():
    scenario = Scenario(arms=coins(*MEANS), policies=[Ucb1(), HOEFFDING], horizon=T)
    found = next(v for v in evaluate_bounds(scenario, Ucb1()) if v.bound.id == "slides")
    assert not found.applies
    assert found.at_horizon == pytest.approx(2 * K * sqrt(2 * T * L))
