"""Each arm's distribution of rewards, behind its true mean."""

import numpy as np
import pytest
from scipy import stats

import bandit_explorer as be
from bandit_explorer.presentation.mark_meanings import ArmMark, meaning
from bandit_explorer.presentation.view.reward_shapes import Bars, shape_of
from tests.render.painted_arms import PaintedArms, snapshot_at
from tests.support.samples import alone, coins


def violins_of(painted, arm):
    return [mark.box for mark in painted.marks if (mark.kind, mark.arm) == (ArmMark.VIOLIN, arm)]


@pytest.mark.parametrize(
    ("arm", "reference"),
    [(be.Gaussian(0, 2), stats.norm(0.3, 2)), (be.Beta(0.9, 10), stats.beta(3, 7))],
)
def test_a_violin_is_the_density_at_the_present_mean(arm, reference):
    rewards, widths = shape_of(arm, 0.3)
    density = reference.pdf(rewards)
    np.testing.assert_allclose(widths, density / density.max(), atol=0.025)
    assert reference.cdf(rewards[-1]) - reference.cdf(rewards[0]) > 0.998


@pytest.mark.parametrize(
    ("arm", "rewards", "chances"),
    [
        (be.Bernoulli(0.2), [0, 1], [0.8, 0.2]),
        (be.TwoPoint(-1, 3, 0.25), [-1, 3], [0.75, 0.25]),
        (be.Gaussian(2, 0), [2], [1]),
        (be.Beta(1, 5), [1], [1]),
        (be.Empirical([5, 1, 5, 2, 9], [1, 2, 4, 3, 0]), [1, 2, 5], [0.2, 0.3, 0.5]),
    ],
)
def test_a_few_values_get_a_bar_each(arm, rewards, chances):
    shape = shape_of(arm, arm.mean)
    assert isinstance(shape, Bars)
    np.testing.assert_allclose(shape, [rewards, chances])


def test_many_observed_values_are_a_histogram_without_the_wild_one():
    values = [*np.random.default_rng(0).exponential(size=999), 1e6]
    rewards, widths = shape_of(be.Empirical(values), 0)
    counts, _ = np.histogram(values, np.unique(rewards))
    assert rewards[-1] < 10
    np.testing.assert_allclose(widths[::2], counts / counts.max())


def test_a_coins_bars_follow_a_change_and_tell_their_chances():
    arms = [be.Bernoulli(0.9, changes=[(20, 0.25)]), be.Bernoulli(0.5)]
    snapshot = snapshot_at(alone(be.Ucb1(), arms, 50), 30, violins=True)
    painted = PaintedArms(snapshot)
    loss, win = violins_of(painted, 0)
    assert (loss.y, win.y) == pytest.approx(painted.layout.axes.y(np.array([0.0, 1.0])))
    assert loss.half_width == pytest.approx(3 * win.half_width)
    assert "0 with chance 75%, 1 with chance 25%" in meaning(ArmMark.VIOLIN, 0, snapshot)


def test_the_axis_takes_the_violins_in():
    arms = [be.Gaussian(0, 5), be.Gaussian(1, 0.1), be.Beta(0.5, 0.001), be.Beta(1e-9, 1e6)]
    painted = PaintedArms(snapshot_at(alone(be.EpsilonGreedy(), arms), 900, violins=True))
    assert painted.layout.axes.holds_y(painted.layout.axes.y(-12.0))
    assert all(violins_of(painted, arm) for arm in range(len(arms)))


def test_they_are_off_by_default_and_hidden_with_the_means():
    scenario = alone(be.Ucb1(), coins(0.02, 0.05), 50)
    assert not violins_of(PaintedArms(snapshot_at(scenario, 30)), 0)
    with_them, without = (
        PaintedArms(snapshot_at(scenario, 30, means_hidden=True, violins=violins)).image
        for violins in (True, False)
    )
    assert with_them == without
