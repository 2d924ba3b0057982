"""The range that the means' sliders share."""

from bandit_explorer import Ucb1
from bandit_explorer.presentation.slider_stops import mean_stops
from tests.support.samples import alone, coins, gaussians


def stops_for(arms, former=()):
    return mean_stops(alone(Ucb1(), arms).environment, [arm.mean for arm in arms], list(former))


def test_coins_go_from_0_to_1_in_hundredths_whatever_came_before():
    hundredths = [step / 100 for step in range(101)]
    assert stops_for(coins(0.3, 0.75)) == hundredths
    assert stops_for(coins(0.3, 0.75), stops_for(gaussians(0, 1))) == hundredths


def test_rare_clicks_get_a_finer_range():
    stops = stops_for(coins(0.01, 0.025), stops_for(coins(0.3, 0.75)))
    assert (stops[0], stops[1], stops[-1]) == (0, 0.0005, 0.05)


def test_the_range_holds_still_until_a_mean_reaches_its_end():
    stops = stops_for(gaussians(0, 1))
    assert stops_for(gaussians(0, stops[-2]), stops) == stops
    assert stops_for(gaussians(0, stops[-1]), stops)[-1] > stops[-1]
    assert stops_for(gaussians(stops[0], 1), stops)[0] < stops[0]
