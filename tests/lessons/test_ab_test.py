"""Every claim of the lesson on an A/B test, checked on the page that makes it."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx  # noqa: PT013
from scipy import stats

from tests.lessons.pages import Pages, Shown, about, clearly_below, lesson
from tests.support.long_experiments import choosing_once, compare

NAME = "ab-test"
on = Pages(NAME)
CLICKS, VIEWS = np.array([40, 24, 38, 17]), np.array([3756, 3694, 3763, 3737])
RATES, READERS = CLICKS / VIEWS, 14_950
SPLIT_LOSES = READERS * (RATES.max() - RATES.mean())


@pytest.fixture(scope="module", autouse=True)
def _thompson_chooses_once():
    """Three pages measure the same runs of Thompson sampling."""
    scenario = Shown(NAME, "Who gets the readers?").scenario
    with choosing_once(scenario, position=1):
        yield


def fisher(one, other):
    return stats.fisher_exact([[CLICKS[k], VIEWS[k] - CLICKS[k]] for k in (one, other)]).pvalue


def biases(page):
    """Each arm's mean error at the horizon, and the standard error of that."""
    ends = np.array([(curve.y[-1], curve.high[-1]) for curve in page.chart.curves])
    return ends[:, 0] - RATES, ends[:, 1] - ends[:, 0]


def test_every_page_has_a_test():
    assert on.untested() == []


def test_every_page_has_the_rates_and_the_readers_of_the_table():
    for page in lesson(NAME).pages:
        assert [arm.mean for arm in page.scenario.arms] == RATES.tolist()
        assert page.scenario.horizon == VIEWS.sum() == READERS


@on("An A/B test, or a bandit?")
def test_the_title_page(page):
    page.quotes("Four headlines")
    page.credits("J. Nathan Matias", "natematias/design-governance-experiments")
    assert (page.written.layout, lesson(NAME).pages[0]) == ("title", page.written)


@on("Four headlines for one story")
def test_the_table(page):
    page.quotes("14,950 readers", "**A**: 40 clicks in 3,756 views, or 1.06%")
    page.quotes(
        *(f"**{'ABCD'[k]}**: {CLICKS[k]} in {VIEWS[k]:,}, or {RATES[k]:.2%}" for k in (1, 2, 3))
    )
    assert f"{RATES[0]:.2%}" == "1.06%"
    page.quotes("0.2 to 0.3 percentage points", "95% intervals", "only D is clearly behind them")
    assert set((196 * np.sqrt(RATES * (1 - RATES) / VIEWS)).round(1)) == {0.2, 0.3}
    page.quotes(
        f"p = {fisher(0, 2):.2f}; against B, {fisher(0, 1):.2f}; against D, {fisher(0, 3):.3f}"
    )
    assert min(fisher(0, 1), fisher(2, 1)) > 0.05 > 6 * fisher(0, 3)
    assert fisher(2, 3) < 0.01


@on("Replay the test")
def test_the_even_split(page):
    # The page says "pretend that the table's rates are the true means".
    page.quotes("keeps showing all four")
    page.quotes("other readers, C comes first", "A wins only about six replays of ten")
    assert page.kinds == ["uniform"]
    assert page.clicked(1).state.pulls == approx([READERS / 4] * 4, rel=0.05)
    assert [page.clicked(n).state.estimates.argmax() for n in (1, 2)] == [0, 2]
    random = np.random.default_rng(0)
    views = random.multinomial(READERS, [0.25] * 4, 20_000)
    winners = (random.binomial(views, RATES) / views).argmax(axis=1)
    assert (winners == 0).mean() == approx(0.6, abs=0.02)


@on("Clicks lost")
def test_clicks_lost(page):
    page.quotes("would earn 159 clicks", "loses 40 of them", "UCB saves only 5")
    page.quotes("KL-UCB saves half, and Thompson sampling a little more")
    split, ucb, kl, thompson = page.results
    assert page.kinds == ["uniform", "ucb-anytime", "kl-ucb", "thompson"]
    assert (round(READERS * RATES[0]), round(SPLIT_LOSES)) == (159, 40)
    assert about(split, SPLIT_LOSES, 0.02)
    assert (about(ucb, SPLIT_LOSES - 5, 0.5), about(kl, SPLIT_LOSES / 2, 0.5)) == (True, True)
    assert (clearly_below(thompson, kl), thompson.regret_mean > SPLIT_LOSES / 3) == (True, True)
    assert [page.lit(0), page.lit(1)] == [["Even split"], ["UCB"]]


@on("Intervals for rare clicks")
def test_the_intervals(page):
    # The page says "allows for a fair coin's noise".
    page.quotes("that of a 1% click is 0.1", "about a quarter")
    ucb, kl = (snapshot.state for snapshot in page.last.pair)
    assert ucb.bonuses == approx(0.5 * np.sqrt(2 * np.log(READERS) / ucb.pulls))
    assert ucb.bonuses.min() > 4 * np.ptp(RATES)
    assert stats.bernoulli(0.01).std() == approx(0.1, abs=0.001)
    at_same_counts = 0.5 * np.sqrt(2 * np.log(READERS) / kl.pulls)
    assert kl.bonuses / at_same_counts == approx([0.25] * 4, abs=0.05)


@on("Who gets the readers?")
def test_the_losers(page):
    page.quotes("D gets about 1,000 views, where the split gives it 3,700", "four or five clicks")
    split, thompson = page.results
    assert (round(split.mean_pulls[3], -2), thompson.mean_pulls[3]) == (3700, approx(1000, abs=80))
    assert 4 < thompson.mean_pulls[3] * RATES[3] < 5
    assert thompson.mean_pulls[1] < split.mean_pulls[1] / 2


@on("The split's estimates are fair")
def test_no_bias(page):
    # The page says "Under an even split, it sits on the true mean".
    bias, error = biases(page)
    assert page.chart.y_axis.title == "estimate under Even split"
    assert (abs(bias) < 3 * error).all()


@on("The bandit's estimates are low")
def test_the_bias(page):
    # The page says "Every estimate is biased downwards".
    page.quotes("nearly a tenth, and D's by about a fifth")
    bias, error = biases(page)
    assert page.chart.y_axis.title == "estimate under Thompson"
    assert (bias < -5 * error).all()
    assert (bias / RATES)[[0, 3]] == approx([-0.09, -0.2], rel=0.2)
    assert page.first.view.ranges == Shown(NAME, "The split's estimates are fair").first.view.ranges


@on("Earn, or learn?")
def test_the_summary(page):
    # The page says "its losers are poorly measured" and "gaps are smaller, there is less to save".
    pages = (
        Shown(NAME, "The bandit's estimates are low"),
        Shown(NAME, "The split's estimates are fair"),
    )
    wide, narrow = (biases(own)[1] * own.results.runs**0.5 for own in pages)  # from run to run
    assert (wide > 1.5 * narrow)[[1, 3]].all()
    closer = [replace(arm, mean=(arm.mean + RATES.mean()) / 2) for arm in page.scenario.arms]
    split, thompson = compare(replace(page.scenario, arms=closer, runs=40))
    saved = SPLIT_LOSES - Shown(NAME, "Who gets the readers?").results[1].regret_mean
    assert 0 < split.regret_mean - thompson.regret_mean < saved / 2


def test_left_to_itself_the_axis_of_the_bias_suits_rare_clicks():
    span = Shown(NAME, "The bandit's estimates are low").chart.frame().y
    assert -0.005 < span.low < RATES.min() < RATES.max() < span.high < 0.02
