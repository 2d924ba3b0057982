"""Changes that draw their means, and two-point arms that change."""

from dataclasses import replace

import numpy as np
import pytest

import bandit_explorer as be
from bandit_explorer.io.documents.scenario_file import to_toml
from bandit_explorer.simulation.batch_engine import BatchEngine
from tests.simulation import test_varying_means as varying
from tests.support.samples import alone, coins, each, from_toml

SOME_COIN = "uniform(0.2, 0.6)"
REDRAWN = [
    be.Gaussian(mean_from="normal(0, 1)", changes=[(20, "normal(0, 1)"), (60, "normal(0, 1)")]),
    be.Bernoulli(0.9, drift=0.05, changes=[(10, 0.3), (45, "beta(1, 3)")]),
]
TWO_POINTS = [
    be.TwoPoint(-1, 2, 0.45, changes=[(30, -0.7), (55, SOME_COIN)]),
    be.TwoPoint(0.25, 0.75, 0.3),  # The definitions add these up without rounding.
    be.Gaussian(0, 0, changes=[(40, SOME_COIN)]),
]


@pytest.mark.parametrize("arms", [REDRAWN, TWO_POINTS], ids=["redrawn", "two-point"])
@each([be.Ucb1(), be.EpsilonGreedy(0.2), be.SwUcb(12, 0.5), be.Thompson()])
def test_one_run_and_many_follow_the_definitions(policy, arms):
    varying.check_against_the_definitions(policy, arms)
    assert from_toml(to_toml(alone(policy, arms))) == alone(policy, arms)


def test_the_points_of_a_sweep_draw_as_they_would_alone():
    wider = [replace(TWO_POINTS[0], high=3), *TWO_POINTS[1:]]
    points = [alone(be.Ucb1(), arms, 80) for arms in (TWO_POINTS, wider)]
    engine = BatchEngine(be.Ucb1(), [point.environment for point in points], 0, range(3, 6))
    singly = [be.simulate(point, run=run)[0].arms.tolist() for point in points for run in (3, 4, 5)]
    assert (engine.play(80).T + 1).tolist() == singly


def test_a_drawn_change_costs_what_its_distribution_says():
    """Against a coin of 0.4, half of all draws are 0.1 better and half 0.1 worse, on average."""
    arms = [be.Bernoulli(0.4, changes=[(11, SOME_COIN)]), be.Bernoulli(0.4)]
    (result,) = be.compare(alone(be.Uniform(), arms, 30), runs=2000)
    assert result.regret_mean == pytest.approx(20 * 0.1 / 2, abs=4 * result.regret_se)
    assert result.regret_se < 0.02


def test_a_change_that_is_moved_keeps_its_draw():
    arm = be.Bernoulli(0.4, changes=[{"round": 11, "mean_from": SOME_COIN}])
    first, moved = (
        alone(be.Ucb1(), [each, *coins(0.5)]).sampled(7).arms[0].changes[0]
        for each in (arm, arm.with_change_moved(11, 25))
    )
    assert (moved.round, moved.mean) == (25, first.mean)
    assert first.mean != 0.4


def test_a_two_point_arm_pays_its_two_values_at_the_new_mean():
    arms = [be.TwoPoint(-1, 3, 1, changes=[(11, -1), (21, 0)])] * 2
    (trace,) = be.simulate(alone(be.Uniform(), arms, 4020))
    assert trace.rewards[:20].tolist() == [3] * 10 + [-1] * 10
    assert set(trace.rewards[20:]) == {-1, 3}
    assert np.mean(trace.rewards[20:] == 3) == pytest.approx(0.25, abs=0.025)


@pytest.mark.parametrize(
    ("arm", "change", "complaint"),
    [
        (be.Bernoulli(0.5), (5, "normal(0, 1)"), "changes.1.mean_from: can pass a Bernoulli"),
        (be.Bernoulli(0.5), (5, "soon"), "changes.1.mean_from: must be normal"),
        (be.Bernoulli(0.5), {"round": 5, "mean": 0, "mean_from": SOME_COIN}, "keep one"),
        (be.Bernoulli(0.5), {"mean_from": SOME_COIN}, "changes.1.round: is missing"),
        (be.TwoPoint(0, 2, 0.5), (5, 3), "changes: must have means from 0 to 2, not 3"),
        (be.Empirical([0, 1]), (5, 0.5), "changes: are for .* not Empirical ones"),
    ],
)
def test_a_change_that_cannot_be_is_refused(arm, change, complaint):
    with pytest.raises(be.BanditError, match=complaint):
        replace(arm, changes=[change])
