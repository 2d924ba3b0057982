"""Every claim of the lesson on Thompson sampling, checked on the page that makes it."""

from functools import cache

import numpy as np
from pytest import approx  # noqa: PT013
from scipy import integrate, stats

from tests.lessons import plain_runs as plain
from tests.lessons.pages import Pages, Shown, about, clearly_below, lesson, mean_at

NAME = "thompson-sampling"
on = Pages(NAME)
COINS = [0.3, 0.7, 0.5]
A, B, C = range(3)


@cache
def plain_thompson(a=1, b=1, runs=300):
    return plain.on_coins(plain.thompson(a, b), COINS, 1000, runs)


def counts(snapshot):
    """Each arm's wins and losses, as the screen has them."""
    pulls = snapshot.state.pulls
    wins = np.nan_to_num(snapshot.state.estimates) * pulls
    return wins.round().tolist(), (pulls - wins).round().tolist()


def posteriors(snapshot, a=1, b=1):
    return [
        stats.beta(a + wins, b + losses) for wins, losses in zip(*counts(snapshot), strict=True)
    ]


def chances_to_be_best(beliefs):
    means = np.linspace(0, 1, 401)
    chances = []
    for belief in beliefs:
        others_below = np.prod([other.cdf(means) for other in beliefs if other is not belief], 0)
        chances.append(integrate.simpson(belief.pdf(means) * others_below, x=means))
    return np.array(chances)


def share_that_ends_badly(runs):
    """The share of runs that give most of their last hundred pulls to worse coins."""
    return ((runs.gaps[:, -100:] > 0).mean(axis=1) > 0.5).mean()


def test_every_page_has_a_test_and_notes():
    assert on.untested() == []
    assert all(page.notes for page in lesson(NAME).pages)


@on("Thompson sampling")
def test_the_title_page(page):
    page.credits("William R. Thompson", "1933")
    assert (page.written.layout, lesson(NAME).pages[0]) == ("title", page.written)


@on("A belief about each coin")
def test_the_posteriors(page):
    page.quotes(r"$\mathrm{Beta}(1 + \text{wins},\ 1 + \text{losses})$")
    assert (page.means, page.kinds) == (COINS, ["thompson"])
    assert [counts(page.clicked(clicks)) for clicks in range(3)] == [
        ([0, 0, 0], [0, 0, 0]),
        ([0, 0, 0], [0, 1, 0]),
        ([0, 0, 1], [0, 1, 0]),
    ]
    # The notes say that one pull "turns the flat prior into a triangle".
    means = np.linspace(0, 1, 5)
    flat, lost, won = (belief.pdf(means) for belief in posteriors(page.last))
    assert (lost, won) == (approx(2 * flat * (1 - means)), approx(2 * flat * means))


@on("One sample each")
def test_the_algorithm(page):
    sampled, chosen, updated, afresh = (page.clicked(clicks).state for clicks in range(4))
    assert sampled.indices.argmax() == C
    assert (updated.pulls - chosen.pulls).tolist() == [0, 0, 1]
    assert (afresh.round, (afresh.indices != sampled.indices).all()) == (sampled.round + 1, True)


@on("Why that explores")
def test_exploring(page):
    page.quotes("C has won all three of its pulls. B has lost its only one", "only 5%")
    assert counts(page.first) == ([1, 0, 3], [1, 1, 0])
    assert chances_to_be_best(posteriors(page.first))[B] == approx(0.05, abs=0.005)
    assert (page.last.state.round, page.last.state.indices.argmax()) == (7, B)


@on("Probability matching")
def test_probability_matching(page):
    beliefs = posteriors(page.first)
    chances = chances_to_be_best(beliefs)
    page.quotes("A has {:.0%}, B has {:.0%}, C has {:.0%}".format(*chances))
    page.quotes(f"A is pulled next? Also {chances[A]:.0%}")
    random = np.random.default_rng(0)
    pulled = np.argmax([belief.rvs(20_000, random) for belief in beliefs], axis=0)
    assert np.bincount(pulled) / len(pulled) == approx(chances, abs=0.01)


@on("Doubt fades where it matters")
def test_the_end_of_the_run(page):
    page.quotes("1,000 rounds", "B's is far sharper", "B gets about 950")
    spreads = [belief.std() for belief in posteriors(page.last)]
    assert 3 * spreads[B] < min(spreads[A], spreads[C])
    assert (plain_thompson().gaps == 0).sum(axis=1).mean() == approx(950, abs=10)


@on("Why sample at all?")
def test_greedy_on_the_posterior_mean(page):
    page.quotes("Over 50 rounds", "over 1,000", "about one run in five")
    sampling, greedy = page.results
    assert (page.means, page.first.state.round) == (COINS, 50)
    assert (mean_at(greedy, 50) < mean_at(sampling, 50), clearly_below(sampling, greedy)) == (1, 1)
    runs = plain.on_coins(plain.posterior_mean, COINS, 1000, 1500)
    assert runs.regret(50).mean() < 0.9 * plain_thompson().regret(50).mean()
    assert about(greedy, runs.regret().mean(), slack=3)
    assert share_that_ends_badly(runs) == approx(1 / 5, abs=0.035)
    # The page says "a straight line", and "less and less often".
    _, *later_quarters = runs.gaps.mean(axis=0).reshape(4, -1).sum(axis=1)
    assert later_quarters == approx([later_quarters[0]] * 3, rel=0.05)
    assert (np.diff(plain_thompson().gaps.mean(axis=0).reshape(4, -1).sum(axis=1)) < 0).all()


@on("A prior is a head start")
def test_an_informed_prior(page):
    page.quotes("Six adverts. After 20 views", "50% clicks", r"about 5% $\mathrm{Beta}(1, 19)$")
    page.quotes("20 imagined views, with one click")
    assert (len(page.means), page.first.state.pulls.sum()) == (6, 20)
    assert page.scenario.policies[1].prior == (1, 19)
    assert np.mean(page.means) == approx(0.05) == stats.beta(1, 19).mean()
    assert sum(belief.sf(0.5) for belief in posteriors(page.first)) > 0.25
    assert sum(belief.sf(0.5) for belief in posteriors(page.last, 1, 19)) < 1e-4


@on("A good prior pays")
def test_what_it_saves(page):
    page.quotes("a quarter of the regret in 300 views", "loses 18 clicks, the informed one 13.5")
    flat, informed = page.results
    assert (about(flat, 18, 0.2), about(informed, 13.5, 0.1)) == (True, True)
    assert informed.regret_mean / flat.regret_mean == approx(0.75, abs=0.03)
    assert plain.on_coins(plain.thompson(), page.means, 300, 300).suit(18)
    assert plain.on_coins(plain.thompson(1, 19), page.means, 300, 300).suit(13.5, slack=0.1)


@on("Two wrong priors")
def test_wrong_priors(page):
    page.quotes(r"$\mathrm{Beta}(30, 1)$ $\mathrm{Beta}(1, 30)$")
    page.quotes("After 1,000 rounds the flat prior has lost 13, hopeful 37, gloomy about 70")
    assert [policy.prior for policy in page.scenario.policies] == [(), (30, 1), (1, 30)]
    runs = (plain_thompson(), plain_thompson(30, 1), plain_thompson(1, 30, 1000))
    for summary, own, quoted in zip(page.results, runs, (13, 37, 70), strict=True):
        assert (about(summary, quoted, 0.5), own.suit(quoted)) == (True, True)
    # The notes say "So far hope has cost more".
    _, hopeful, gloomy = page.results
    so_far = page.first.state.round
    assert mean_at(hopeful, so_far) > 1.3 * mean_at(gloomy, so_far)
    assert clearly_below(hopeful, gloomy)


@on("Sure, and wrong")
def test_the_trap(page):
    page.quotes("try B? Not in 1,000 rounds", "About one run in three")
    assert page.last.state.pulls.tolist() == [0, 0, 1000]
    assert chances_to_be_best(posteriors(page.last, 1, 30))[B] < 1e-8
    runs = plain_thompson(1, 30, 1000)
    assert share_that_ends_badly(runs) == approx(1 / 3, abs=0.05)
    # The notes say that the others "lose almost nothing".
    assert np.median(runs.regret()[runs.gaps[:, -1] == 0]) < 2


@on("Gaussian rewards")
def test_gaussian_rewards(page):
    page.quotes(r"$\mathcal{N}(\hat{\mu},\ \sigma^2/N)$", r"$\sigma/\sqrt{N}$", r"$\sigma = 1$")
    page.quotes(r"$\sqrt{2 \ln t}$ In round 100, that is three")
    assert np.sqrt(2 * np.log(100)) == approx(3, abs=0.05)
    assert {arm.sd for arm in page.scenario.arms} == {1}
    assert page.first.state.pulls.tolist() == [1, 1, 1]
    states = [page.first.trace.at(round) for round in range(4, 101)]
    bonuses = [(state.indices - state.estimates) * np.sqrt(state.pulls) for state in states]
    assert stats.kstest(np.ravel(bonuses), "norm").pvalue > 0.01


@on("Two ways to use doubt")
def test_beside_ucb(page):
    page.quotes(r"$\sqrt{\ln t / 2N}$")
    assert page.means == COINS
    ucb = page.first.pair[0].state
    assert ucb.bonuses == approx(np.sqrt(np.log(ucb.round) / (2 * ucb.pulls)))
    # The notes say "UCB's indices hardly move, while the samples jump".
    heights = [[own.state.indices for own in page.clicked(clicks).pair] for clicks in range(3)]
    indices_move, samples_move = np.ptp(heights, axis=0).max(axis=1)
    assert indices_move < 0.02 < 0.2 < samples_move


@on("The race")
def test_the_race(page):
    page.quotes("2%, 10% and 5%", "over twice as much", "After 100 rounds", "14, 17 and 36")
    assert (page.means, page.kinds) == ([0.02, 0.1, 0.05], ["ucb-anytime", "kl-ucb", "thompson"])
    ucb, kl_ucb, thompson = page.results
    assert np.ptp([mean_at(summary, 100) for summary in page.results]) < 0.6
    assert clearly_below(thompson, kl_ucb)
    assert ucb.regret_mean > 2 * thompson.regret_mean
    scores = (plain.ucb(sigma=0.5), plain.kl_ucb, plain.thompson())
    for summary, score, quoted in zip(page.results, scores, (36, 17, 14), strict=True):
        assert about(summary, quoted, 0.5)
        assert plain.on_coins(score, page.means, 2000, 30).suit(quoted)


@on("Below the lower bound?")
def test_the_lower_bound(page):
    page.quotes(r"$\ln t \sum_{k} \frac{\Delta_k}{\mathrm{kl}(\mu_k, \mu^*)}$", "is 3.5")
    slope = sum((0.7 - mean) / plain.kl(mean, 0.7) for mean in (0.3, 0.5))
    assert (page.means, round(slope, 1)) == (COINS, 3.5)
    assert page.bounds == {"lai-robbins": approx(slope * np.log(page.scenario.horizon))}
    (thompson,) = page.results
    rounds = np.array([10, 100, 1000, 10_000])
    regrets = mean_at(thompson, *rounds)
    assert (regrets < 0.7 * slope * np.log(rounds)).all()
    assert plain_thompson().suit(regrets[2])
    # The notes say that the slope "is still only about 2.6".
    page.quotes("about 2.6")
    assert (regrets[3] - regrets[1]) / np.log(100) == approx(2.6, abs=0.3)


@on("What to remember")
def test_the_summary(page):
    # The page says "it won our race".
    regrets = [summary.regret_mean for summary in Shown(NAME, "The race").results]
    assert (np.argmin(regrets), lesson(NAME).pages[-1]) == (2, page.written)
