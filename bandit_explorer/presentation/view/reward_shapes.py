"""The shape of each arm's distribution of rewards, as its violin shows it."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.base.typed_numbers import rounded_up
from bandit_explorer.model.bandit.arm_base import Arm
from bandit_explorer.model.bandit.arms import Beta, Gaussian
from bandit_explorer.model.bandit.empirical import Empirical
from bandit_explorer.presentation.view.axes.ranges import Span

_GAUSSIAN_REACH = 3.2  # A bell is drawn to so many standard deviations on each side.
_FRAMED_REACH = 2.6  # The axis holds it to so many.
_ROOM = 0.03  # The axis has this share to spare at each end.
_MOST_STEPS = 25  # It ends on multiples of a round step, of which it has at most about so many.
_BELL = np.linspace(-_GAUSSIAN_REACH, _GAUSSIAN_REACH, 49)
_BETA_SLICES = 60
_BETA_TAIL = 0.0005  # This share of the rewards is left out at each end.
_OBSERVED_SLICES = 24
_OBSERVED_TAIL = 0.005  # It is larger, so that a few wild values do not flatten the rest.
_MOST_BARS = 15  # More values than this are gathered into a histogram.


class Bars(NamedTuple):
    """The few rewards that an arm can pay, from the lowest, and the chance of each."""

    rewards: Floats
    chances: Floats

    @property
    def widths(self) -> Floats:
        """Each bar's share of the full width. Coins share a scale, so that they can be compared."""
        if len(self.chances) <= 2:
            return self.chances
        return np.asarray(self.chances / self.chances.max())


class Violin(NamedTuple):
    """An outline: rewards from the lowest, and the density at each as a share of the highest."""

    rewards: Floats
    widths: Floats


def shape_of(arm: Arm, mean: float) -> Bars | Violin:
    """The distribution of an arm's rewards while it has this mean."""
    if isinstance(arm, Empirical):
        return _observed_shape(arm)
    if isinstance(arm, Gaussian):
        if arm.sd == 0:
            return _constant(mean)
        return Violin(mean + arm.sd * _BELL, np.exp(-(_BELL**2) / 2))
    if isinstance(arm, Beta):
        return _beta_shape(mean, arm.concentration)
    low, high = arm.support
    chance_of_high = (mean - low) / (high - low)
    return Bars(np.array([low, high]), np.array([1 - chance_of_high, chance_of_high]))


def span_of_shapes(arms: Sequence[Arm], means: Span) -> Span:
    """An axis that shows the arms' shapes. Its ends are round, so a small edit leaves it alone."""
    lows, highs = zip(*(_span_of(arm, means) for arm in arms), strict=True)
    span = Span(min(lows), max(highs)).padded(_ROOM)
    return span.rounded_outwards(rounded_up(span.length / _MOST_STEPS))


def _span_of(arm: Arm, means: Span) -> Span:
    """The rewards that an axis must hold to show the arm's shape, at any mean in that span."""
    if isinstance(arm, Gaussian):
        reach = _FRAMED_REACH * arm.sd
        return Span(means.low - reach, means.high + reach)
    low_mean, high_mean = np.clip(means, *arm.mean_range).tolist()
    lowest = shape_of(arm, low_mean).rewards[0]
    highest = shape_of(arm, high_mean).rewards[-1]
    return Span(float(lowest), float(highest))


def _constant(reward: float) -> Bars:
    return Bars(np.array([reward]), np.ones(1))


@lru_cache(maxsize=512)
def _beta_shape(mean: float, concentration: float) -> Bars | Violin:
    """The chances of even slices stand for the density, which may be infinite at 0 or 1."""
    from scipy.special import betainc

    low, high = Beta.inverse_cdf(np.array([_BETA_TAIL, 1 - _BETA_TAIL]), mean, concentration)
    edges = np.linspace(low, high, _BETA_SLICES + 1)
    if not (np.diff(edges) > 0).all():  # Nearly all its rewards are one number.
        return _constant(float(low))
    chances = np.diff(betainc(mean * concentration, (1 - mean) * concentration, edges))
    middles = (edges[:-1] + edges[1:]) / 2
    widths = np.pad(chances / chances.max(), 1, mode="edge")
    return Violin(np.array([low, *middles, high]), widths)


def _observed_shape(arm: Empirical) -> Bars | Violin:
    """A bar for each of a few values, or else a histogram."""
    values, chances_up_to = arm.distribution
    if len(values) <= _MOST_BARS:
        return Bars(values, np.diff(chances_up_to, prepend=0))
    low, high = arm.quantile(np.array([_OBSERVED_TAIL, 1 - _OBSERVED_TAIL]))
    if low == high:  # One value is nearly all, so the rare ones are all that there is to see.
        low, high = arm.support
    edges = np.linspace(low, high, _OBSERVED_SLICES + 1)
    # Each slice holds its lower edge, and the last holds its upper edge too.
    values_below = values.searchsorted([*edges[:-1], np.nextafter(high, np.inf)])
    chances_below = np.where(values_below > 0, chances_up_to[values_below - 1], 0)
    chances = np.diff(chances_below)
    return Violin(edges.repeat(2)[1:-1], (chances / chances.max()).repeat(2))
