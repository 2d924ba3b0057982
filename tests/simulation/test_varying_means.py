"""Means that vary by round or by run: every engine against the definitions, and what is refused."""

from dataclasses import replace
from functools import cache
from itertools import accumulate, product

import numpy as np
import pytest

import bandit_explorer as be
from bandit_explorer.presentation.charts.contract import Overlay
from bandit_explorer.presentation.charts.registry import (
    CHARTS,
    PROOFS,
    chart_of,
    notice_for,
    overlay_of,
)
from tests.oracles import plain
from tests.oracles.own_rules import FORMS
from tests.oracles.plain_linear import player_for
from tests.oracles.plain_policies import Player
from tests.support.covering import covering
from tests.support.linear_bandits import suited_to
from tests.support.samples import EVERY_KIND, alone, coins, csv_of, each, each_pair, shown, trace_of

TOLD = [be.OneArmedUcb(), be.Peeker(), be.UcbKnownVariance()]
UNTOLD = [policy for policy in EVERY_KIND if policy not in TOLD]
COINS = [
    be.Bernoulli(0.8, changes=[(31, 0.1), (70, 0.6)]),
    *coins(0.4),
    be.Bernoulli(0.2, changes=[(50, 0.6)]),
]
MIXED = [
    be.Gaussian(1, 0.5, changes=[(20, -1)]),
    be.Beta(0.4, 5, changes=[(45, 0.8)]),
    be.TwoPoint(0, 1, 0.5),
]
DRAWN = [
    be.Gaussian(mean_from="normal(0, 1)"),
    be.Gaussian(sd=2, mean_from="normal(4, 0.5)", changes=[(40, -1)]),
    be.Bernoulli(mean_from="uniform(0.2, 0.6)"),
    be.Bernoulli(0.5),
]
DRAWN_COINS = [be.Bernoulli(mean_from="beta(1, 3)")] * 3
DRIFTING = [
    be.Bernoulli(0.9, drift=0.1, changes=[(40, 0.05)]),
    be.Gaussian(mean_from="normal(0, 1)", drift=0.05),
    be.Bernoulli(0.5),
]
ARMS = {
    "coins": COINS,
    "mixed": MIXED,
    "drawn": DRAWN,
    "drawn coins": DRAWN_COINS,
    "drifting": DRIFTING,
}
# The engine looks ahead for the first; the second draws by the arms' kind; the third keeps a state.
ON_ALL_ARMS = [be.Ucb1(), be.Thompson(), be.Exp3()]
SWITCH = be.Scenario(arms=COINS, policies=[be.UcbHoeffding(), be.UcbAnytime()], horizon=90, runs=5)


@cache
def plain_means(arms, seed, run, horizon):
    """A row of true means for each round."""
    own = plain.sampled(arms, seed, run, horizon)
    return np.array([[plain.mean_at(arm, t) for arm in own] for t in range(1, horizon + 1)])


class ImedPlayer(Player):
    """Unlike counts can tie, as 3 kl(1/3, 2/3) + ln 3 = ln 6 do; there, rounding may decide."""

    taken = ()

    def highest(self, values, t):
        k = self.taken[t - 1] - 1
        return k if values[k] == max(values) else super().highest(values, t)


@each_pair(
    [
        *covering([*UNTOLD, *FORMS[::3], be.SwUcb(12, 0.5), be.DUcb(0.9, 0.5)], ARMS),
        *product(ON_ALL_ARMS, ARMS),
    ]
)
def test_one_run_and_many_follow_the_definitions(policy, arms):
    check_against_the_definitions(policy, ARMS[arms])


def check_against_the_definitions(policy, arms):
    scenario = alone(policy, arms, 90, seed=4)
    (summary,), on_best = be.compare(scenario, 3), 0
    for run in (1, 2, 3):
        (trace,) = be.simulate(scenario, run=run)
        player = (ImedPlayer if policy.kind == "imed" else player_for)(scenario, policy, run)
        player.taken = trace.arms.tolist()
        player.play()
        means = plain_means(scenario.arms, 4, run, 90)
        gaps = means.max(axis=1) - means[np.arange(90), np.array(player.arms) - 1]
        assert trace.arms.tolist() == player.arms
        realised = (means.max(axis=1) - player.rewards).cumsum()
        np.testing.assert_allclose(
            [trace.rewards, trace.regret, trace.realised_regret],
            [player.rewards, list(accumulate(gaps)), realised],
            rtol=1e-9,
            atol=1e-12,
        )
        assert trace.at(77).reward == pytest.approx(player.rewards[76])
        # A run whose drawn means stay multiplies gaps by pulls, where a batch adds them up.
        rounding = 1e-13 if arms is DRAWN_COINS else 0
        assert abs(summary.final_regret[run - 1] - trace.regret[-1]) <= rounding
        on_best += (gaps == 0).sum()
    assert summary.best_arm_share == pytest.approx(on_best / 270)


@each(UNTOLD)
def test_a_change_leaves_every_earlier_round_as_it_was(policy):
    changed, steady = (trace_of(policy, arms, 60) for arms in (COINS, coins(0.8, 0.4, 0.2)))
    assert changed.arms[:31].tolist() == steady.arms[:31].tolist()
    assert changed.rewards[:30].tolist() == steady.rewards[:30].tolist()


def test_regret_by_hand():
    """Greedy commits to the first constant, which pays 3, 3, 3 and then 0; the other pays 1."""
    trace = trace_of(be.Greedy(), [be.Gaussian(3, 0, changes=[(5, 0)]), be.Gaussian(1, 0)], 7)
    assert trace.rewards.tolist() == [3, 1, 3, 3, 0, 0, 0]
    assert trace.regret.tolist() == trace.realised_regret.tolist() == [0, 2, 2, 2, 3, 4, 5]


def test_a_sweeps_points_are_their_comparisons_on_either_side_of_a_change():
    for vary, values in (("horizon", [30, 31, 80]), ("arms.1.mean", [0.2, 0.9])):
        result = be.sweep(SWITCH, vary, values, 6)
        for point, means in enumerate(result.regret_mean.tolist()):
            assert means == [each.regret_mean for each in be.compare(result.opened(point, 0))]


@each([be.Ucb1(), be.Thompson(), be.Exp3()])
def test_each_run_can_have_its_own_means(policy):
    coin = be.Bernoulli(mean_from="uniform(0, 1)")
    scenario = alone(policy, [coin, replace(coin, changes=[(30, 0.25)])], 50, seed=9)
    (summary,) = be.compare(scenario, 4)
    for run in (1, 2, 3, 4):
        first, second = (plain.uniform(9, run, 3, lane, 1) for lane in (1, 2))
        (trace,) = be.simulate(scenario, run=run)
        assert [trace.means(t).tolist() for t in (29, 30)] == [[first, second], [first, 0.25]]
        gaps = [
            trace.means(t).max() - trace.means(t)[arm - 1] for t, arm in enumerate(trace.arms, 1)
        ]
        assert summary.final_regret[run - 1] == trace.regret[-1] == pytest.approx(sum(gaps))
        if policy.kind == "ucb1":
            own = [be.Bernoulli(first), be.Bernoulli(second, changes=[(30, 0.25)])]
            assert trace.arms.tolist() == trace_of(policy, own, 50, 9, run).arms.tolist()
    assert not any(row.applies for row in be.bounds(scenario))


@each(TOLD)
def test_a_policy_that_is_told_what_would_change_refuses(policy):
    arms = [COINS[0], be.Gaussian(0.5, 0)]
    with pytest.raises(be.BanditError, match=r"policies.1: .* is told .* means that never change"):
        alone(policy, arms)
    environment = policy.nearest_supported(alone(be.Ucb1(), arms).environment)
    assert alone(policy, environment.arms).arms == (be.Bernoulli(0.8), arms[1])


def test_known_variances_stay_known_when_a_gaussians_mean_moves():
    scenario = alone(policy := be.UcbKnownVariance(), [MIXED[0], be.Gaussian(0, 2)], 60)
    assert be.simulate(scenario)[0].arms.tolist() == player_for(scenario, policy).play().arms


def test_no_bound_applies_once_a_change_falls_within_the_horizon():
    assert [row for row in be.bounds(SWITCH) if row.applies] == []
    assert {row.reason for row in be.bounds(SWITCH) if row.bound == "trivial"} == {
        "needs means that never change"
    }
    assert (be.compare(SWITCH)[0].crossed, chart_of(shown(SWITCH, "regret")).bounds) == ({}, [])
    before = replace(SWITCH, horizon=30)
    assert be.bounds(before) == be.bounds(replace(before, arms=coins(0.8, 0.4, 0.2)))


@pytest.mark.parametrize("chart", PROOFS)
def test_no_proof_is_drawn(chart):
    snapshot = shown(SWITCH, chart)
    assert notice_for(snapshot) == "This proof needs means that never change."
    assert type(overlay_of(snapshot)) is Overlay


@pytest.mark.parametrize("chart", [key for key in CHARTS if key not in (*PROOFS, "leaderboard")])
def test_every_other_chart_has_its_numbers(chart):
    scenario = replace(SWITCH, sweep=be.Sweep(vary="horizon", values=[20, 60], runs=2))
    text = csv_of(shown(suited_to(chart, scenario), chart), chart).decode()
    assert len(text.splitlines()) > 2
    assert "nan" not in text


def test_pulls_are_not_multiplied_by_gaps_that_changed():
    _, *rows = chart_of(shown(SWITCH, "decomposition")).table()
    assert [(gap, regret) for *_, gap, _, regret in rows] == [(None, None)] * 6


def test_the_gap_cannot_be_swept():
    with pytest.raises(be.BanditError, match="only for means that never change"):
        be.sweep(SWITCH, "gap", [0.1], 2)


def test_no_slope_is_drawn_across_a_change():
    def remark(values):
        sweep = be.Sweep(vary="horizon", values=values, runs=2)
        return chart_of(shown(replace(SWITCH, sweep=sweep), "sweep")).curves[0].remark(None)

    assert ["slope" in remark(values) for values in ([10, 30], [10, 60])] == [True, False]
