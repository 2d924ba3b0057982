"""Every claim of the lesson on chapter 8, checked on the page that makes it."""

from dataclasses import replace
from math import exp, log, pi, sqrt

import numpy as np
from pytest import approx  # noqa: PT013
from scipy import stats

from bandit_explorer import Gaussian, TwoPoint, UcbAnytime, bounds, simulate
from bandit_explorer.base.cursor import Cursor
from bandit_explorer.presentation.charts.registry import chart_of, overlay_of
from tests.lessons.pages import Pages, about, clearly_below, lesson, mean_at
from tests.oracles import plain
from tests.support.samples import DATA

on = Pages("chapter-8")
f = plain.EXPLORATION["1 + t*log(t)^2"]
A = log(f(1000))


def test_every_page_has_a_test():
    assert on.untested() == []


@on("UCB: asymptotic optimality")
def test_the_title_page(page):
    assert (page.written.layout, lesson("chapter-8").pages[0]) == ("title", page.written)


@on("What to remember")
def test_the_summary(page):
    # The page says "no horizon".
    page.quotes(r"$2 \ln T / \Delta_k$ for each worse arm")
    short, long = (simulate(replace(page.scenario, horizon=n))[0].arms for n in (100, 1000))
    assert short.tolist() == long[:100].tolist()
    (limit,) = (row.value for row in bounds(page.scenario) if row.bound == "equation-8.2")
    assert limit == approx(2 * log(1000) / 0.5)


@on("The price of the horizon")
def test_the_price_of_the_horizon(page):
    # The page says "from the very start".
    page.quotes(r"\delta = 1/T^2", "two unit Gaussians")
    assert [(arm.kind, arm.sd) for arm in page.scenario.arms] == [("gaussian", 1)] * 2
    assert page.first.trace.at(3).bonuses == approx([sqrt(2 * log(10_000**2))] * 2)
    page.quotes("it loses about 60", "loses about 45")
    fixed, anytime = page.results
    assert page.scenario.policies[1] == UcbAnytime()
    assert (about(fixed, 60, 2.5), about(anytime, 45, 2.5)) == (True, True)


@on("And if the horizon is wrong?")
def test_a_wrong_horizon(page):
    page.quotes(r"$\delta = 1/4$, as if the game would end after 2 rounds. It goes on for 10,000")
    assert (page.scenario.policies[0].delta, page.scenario.horizon) == (2**-2, 10_000)
    # The page says "a straight line", "a few runs drop the best arm" and "they pay in every round".
    own = page.result_alone(0)
    stuck = own.final_regret > 0.95 * 5000
    assert 0 < stuck.mean() < 0.1
    steps = np.diff(mean_at(own, 4000, 6000, 8000, 10_000))
    assert steps == approx([2000 * 0.5 * stuck.mean()] * 3, rel=0.1)


@on("Anytime UCB")
def test_algorithm_5(page):
    # The page says "Pull each arm once".
    page.quotes(r"\sqrt{\frac{2 \ln f(t)}{N}}", r"f(t) = 1 + t \ln^2 t")
    trace = page.last.trace
    assert trace.arms[:3].tolist() == [1, 2, 3]
    for state in map(trace.at, range(4, page.last.cursor.round + 1)):
        indices = state.estimates + np.sqrt(2 * log(f(state.round)) / state.pulls)
        assert (state.indices, state.arm) == (approx(indices), indices.argmax() + 1)


@on("No arm is dropped for good")
def test_a_resting_arm(page):
    # The page says "stand still" and "creeps up until it is pulled again".
    page.quotes("Watch A while it rests")
    arm, rounds = page.scenario.arm_labels.index("A"), (page.first.cursor, page.last.cursor)
    states = [page.first.trace.at(t) for t in range(rounds[0].round, rounds[1].round + 1)]
    assert len({(state.pulls[arm], state.estimates[arm]) for state in states}) == 1
    assert (np.diff([state.indices[arm] for state in states]) > 0).all()
    assert page.last.chosen == arm


@on("What $f$ is doing")
def test_the_bonuses(page):
    # The page says "drops at each pull of its arm, and creeps up in between" and "a bonus can only
    # fall".
    rounds = np.arange(20, 1000)
    for growing, constant in zip(page.chart.curves, chart_of(page.last).curves, strict=True):
        pulled = page.first.trace.choices[rounds[1:] - 1] == growing.position
        assert ((np.diff(growing.after(rounds)) > 0) == ~pulled)[rounds[1:] < 100].all()
        assert (np.diff(growing.after(rounds)) > 0)[~pulled].all()
        assert (np.diff(constant.after(rounds)) <= 0).all()


@on("The choice of $f$")
def test_the_choice_of_f(page):
    page.quotes("$t^2$ costs most of the three that grow", "$f(t) = t$ does best here")
    assert (page.lit(1), page.lit(2)) == (["f = 2"], ["f = t"])
    assert [p.f for p in page.scenario.policies] == ["1 + t*log(t)^2", "t^2", "t", "2"]
    default, square, linear, constant = page.results
    assert (clearly_below(linear, default), clearly_below(default, square)) == (True, True)
    page.quotes("small constant $f$ is far worse, since it lets runs get stuck")
    stuck = constant.final_regret > 0.9 * 5000
    assert constant.regret_mean - 3 * constant.regret_se > 2 * square.regret_mean
    assert constant.final_regret[stuck].sum() > 0.9 * constant.final_regret.sum()


@on("Because $1/f$ must add up")
def test_summable(page):
    # The page says "makes it converge".
    page.quotes("For $f(t) = t$ the sum grows without limit")
    default, linear = page.chart.curves[:2]
    assert linear.y[-1] == approx(log(10**6) + np.euler_gamma)
    assert default.y[-1] + 1 / log(10**6) < 2.5  # the rest is below the integral of 1 / t ln² t
    page.quotes(r"$\ln f(t) / \ln t$ still tends to 1", "a chance of order at most $1/f(t)$")
    assert log(f(1e300)) / log(1e300) == approx(1, abs=0.02)
    pulls = np.arange(1, 10**4)
    for t in (10, 1000):  # by a union over the pulls, with the line 1 below the mean
        assert stats.norm.sf(sqrt(2 * log(f(t))) + np.sqrt(pulls)).sum() < 2 / f(t)


@on("Logarithmic regret")
def test_the_theorem(page):
    page.quotes(r"1 + \frac{5}{\varepsilon^2} + \frac{2(a + \sqrt{\pi a} + 3)}{(\Delta - \vare")
    page.quotes("gives 267 here", r"\Delta/2$ gives 354", "The truth is about 26")
    assert [page.lit(n) for n in (1, 2, 3)] == [
        ["Logarithmic bound"],
        ["Simpler log bound"],
        ["Anytime UCB"],
    ]
    epsilons = np.arange(1, 5000) / 10_000
    bound = 0.5 * (1 + 5 / epsilons**2 + 2 * (A + sqrt(pi * A) + 3) / (0.5 - epsilons) ** 2)
    assert page.bounds == approx({"theorem-8.1": bound.min(), "equation-8.3": bound[2499]})
    assert (round(bound.min()), round(bound[2499])) == (267, 354)
    assert about(page.results[0], 26, 0.5)


@on("The rate in the limit")
def test_the_limit(page):
    page.quotes(
        r"\frac{2}{\Delta_k}", "Here that is 4", "100,000 rounds the ratio is still about 5"
    )
    assert page.chart.bounds[0].y[-1] == approx(4)
    ratio = page.chart.curves[0]
    assert ratio.x[-1] == 100_000
    assert 4.5 < ratio.low[-1] < ratio.high[-1] < 5.5


@on("The proof's two terms")
def test_the_two_terms(page):
    # The page says "When the worse arm is pulled".
    page.quotes("below the line (count 1)", "above it (count 2)")
    line = overlay_of(page.first)
    assert (line.level, page.first.chosen, line.second) == (0.5 - page.first.view.epsilon, 1, True)
    for t in np.flatnonzero(page.first.trace.arms == 2) + 1:
        line = overlay_of(page.first.at(Cursor(int(t))))
        assert line.first or line.second


@on("The proof, term by term")
def test_the_proof(page):
    page.quotes(r"\underbrace{5/\varepsilon^2}_{\live{curve 2}}", r"at most $\live{curve 6}$")
    pulls, one, two, first, second, both = page.live(page.last).values()
    assert first == approx(5 / 0.17**2, abs=0.5)
    assert second == approx(1 + 2 * (A + sqrt(pi * A) + 1) / 0.33**2, abs=0.5)
    assert (pulls <= one + two, one < first, two < second) == (True, True, True)
    assert both == approx(first + second, abs=1)
    assert [page.lit(n) for n in (1, 2, 3)] == [["5σ²/ε²"], ["Bound on count 2"], ["Both bounds"]]


@on(r"Choosing $\varepsilon$")
def test_choosing_epsilon(page):
    page.quotes("count 1 rarer and count 2 more common", r"least near $\varepsilon = 0.17$")
    labels = ("Count 1", "5σ²/ε²", "Count 2", "Bound on count 2", "Both bounds")
    (one, first, two, second, both), home = (page.curve(k).y for k in labels), page.chart.home
    assert (one.tolist(), two.tolist()) == (sorted(one, reverse=True), sorted(two))
    assert (one[0] > one[-1], two[0] < two[-1]) == (True, True)
    assert page.chart.stops[home] == page.chart.stops[both.argmin()] == approx(0.17)
    # The page says "lie well below".
    page.quotes("nearly always zero, yet its bound is a third of the total")
    assert max((one / first).max(), (two / second).max()) < 0.5
    assert first[home] / both[home] == approx(1 / 3, abs=0.02)
    assert one[home] < 0.3
    page.quotes("have $+1$ where the theorem prints $+3$")
    assert second[home] == approx(1 + 2 * (A + sqrt(pi * A) + 1) / (0.5 - 0.17) ** 2)


@on("One tool for both")
def test_the_tail(page):
    # The page says "On a log axis" and "measured tail lies below it".
    page.quotes(r"\exp({-\samples} \varepsilon^2 / 2)")
    measured, bound = page.chart.curves
    assert page.chart.scale.log_y
    assert bound.y == approx([exp(-n * 0.4**2 / 2) for n in bound.x])
    assert (measured.high < bound.y).all()
    # The page says "falls at nearly the same rate".
    seen = (measured.x >= 20) & (measured.y > 0.001)
    assert np.polyfit(measured.x[seen], np.log(measured.y[seen]), 1)[0] == approx(-0.08, rel=0.25)


@on("How long an index stays high")
def test_the_lemma(page):
    page.quotes(
        r"1 + \frac{2(a + \sqrt{\pi a} + 1)}{\varepsilon^2}", r"$a = 5$ and $\varepsilon = 1"
    )
    page.quotes("takes 10 samples", "Noise makes it 10.5; the lemma allows 20.9")
    assert page.chart.subtitle(None).startswith("a = 5, ε = 1,")
    kappa, bound, noiseless = (curve.y[-1] for curve in page.chart.curves)
    assert (bound, noiseless) == approx((1 + 2 * (6 + sqrt(5 * pi)), 10))
    exact = stats.norm.cdf(sqrt(10) - np.sqrt(np.arange(1, 1001))).sum()
    assert (round(exact, 1), round(bound, 1), kappa) == (10.5, 20.9, approx(10.5, abs=0.1))


@on("A limit is no floor")
def test_no_floor(page):
    page.quotes("a gap of 0.1", "138 at $T = 1000$", "loses 29", "every time costs only 100")
    assert (page.means, page.scenario.horizon) == ([0.1, 0], 1000)
    assert round(page.bounds["equation-8.2"]) == round(2 * log(1000) / 0.1) == 138
    assert about(page.results[0], 29, 0.5)


@on("Where the 5 comes from")
def test_exercise_8_1(page):
    page.quotes(r"$2/\varepsilon^2$, from a geometric series", "tends to 2.492, just under 5/2")
    assert all(1 / (exp(e * e / 2) - 1) < 2 / e**2 for e in (0.01, 0.3, 2))
    sums, ceiling = page.chart.curves
    assert round(sums.y[-1] + 1 / log(10**6), 3) == 2.492 < ceiling.y[-1] == 2.5
    page.quotes("sums to 3.11")
    t = np.arange(2, 10**5 + 1)
    assert round(1 + (1 / (t * np.log(t) ** 2)).sum() + 1 / log(10**5), 2) == 3.11


@on("Play or pass")
def test_exercise_8_2(page):
    # The page says "We infer this model".
    page.quotes("pays 1 with chance $p$, else $-1$; passing pays 0")
    assert page.scenario.arms == (TwoPoint(-1, 1, 1, name="Play"), Gaussian(0, 0, name="Pass"))
    page.quotes("so it is 2", "2.46 at a thousand rounds, and 2.78 at 100,000")
    rounds = np.array([1000, 100_000])
    (limit,) = (row.value for row in bounds(page.scenario) if row.bound == "equation-8.2")
    assert limit / log(100_000) == approx(2)
    assert page.chart.readings(page.chart.curves[0], rounds).round(2).tolist() == [2.46, 2.78]
    page.quotes(r"by $2 \ln \ln t$")
    assert log(f(1000)) - log(1000) == approx(2 * log(log(1000)), abs=1e-4)


@on("When passing is known")
def test_exercise_8_3(page):
    page.quotes("play whenever the machine’s index is at least 0")
    for state in map(page.last.trace.at, range(2, 1001)):
        index = state.estimates[0] + sqrt(2 * log(f(state.round)) / state.pulls[0])
        assert (state.arm == 1) == (index >= 0)
    page.quotes("$2/(1 - 2p)$ if $p < 1/2$, as here")
    assert (p := page.scenario.arms[0].p) < 0.5
    assert page.bounds["exercise-8.3"] == approx(2 / (1 - 2 * p) * log(1000))


@on("Two rules for one machine")
def test_exercise_8_4(page):
    page.quotes("$T = 1000$ and 21 values of $p$", "worst at $p = 0.6$, with about 35")
    page.quotes("next to nothing above $1/2$, but about 100 at $p = 0.4$")
    exact, result = np.loadtxt(DATA / "exercise-8-4.csv", delimiter=",", skiprows=1), page.results
    assert result.values == approx(exact[:, 0])
    assert (abs(result.regret_mean - exact[:, 1:]) <= 4 * result.regret_se + 0.005).all()
    for regret in (result.regret_mean, exact[:, 1:]):
        assert result.values[regret.argmax(axis=0)].tolist() == [0.6, 0.4]
        assert regret.max(axis=0) == approx([35, 100], rel=0.04)
        assert regret[11:, 1].max() < 0.1
    assert all((curve.high > curve.low).any() for curve in page.chart.curves)


@on("Known variances")
def test_exercise_8_5(page):
    page.quotes(r"scale its bonus by $\sigma_k$", "The three worse arms share one gap")
    state, sds = page.last.state, np.array([arm.sd for arm in page.scenario.arms])
    assert page.means == [1, 0.5, 0.5, 0.5]
    assert state.bonuses == approx(sds * np.sqrt(2 * log(f(10_000)) / state.pulls))
    page.quotes(r"2\sigma_k^2 \ln T / \Delta_k", "Steady needs one pull, and Wild hundreds")
    for pulls in (state.pulls, page.results[0].mean_pulls):
        named = dict(zip(page.scenario.arm_labels, pulls, strict=True))
        assert (round(named["Steady"]), 200 < named["Wild"] < 1000) == (1, True)


@on("Other optimal policies")
def test_other_policies(page):
    # The page says "interval is lopsided", "has no interval" and "a posterior".
    page.quotes("stays within $[0, 1]$")
    kl, thompson = page.after(1).pair
    assert (kl.trace.policy.kind, thompson.trace.policy.kind) == ("kl-ucb", "thompson")
    states = [kl.trace.at(t) for t in range(4, 501)]
    assert all(s.lower.min() >= 0 and s.upper.max() <= 1 for s in states)
    assert abs(kl.state.upper + kl.state.lower - 2 * kl.state.estimates).max() > 0.1
    assert np.isnan(thompson.state.upper).all()
    assert thompson.outline is not None


@on("The same limit, other paths")
def test_the_optimal_policies(page):
    # The page says "KL-UCB, DMED, Thompson sampling, Bayes-UCB and KL-UCB++".
    page.quotes("coins of 0.9 and 0.8")
    assert set(page.kinds[:5]) == {"kl-ucb", "dmed", "thompson", "bayes-ucb", "kl-ucb-pp"}
    assert (page.means, page.scenario.policies[5]) == ([0.9, 0.8], UcbAnytime(sigma=0.5))
    page.quotes(r"all five beat anytime UCB, even at $\sigma = 1/2$", "about twice as much as Thom")
    *five, anytime = page.results
    assert [clearly_below(each, anytime) for each in five] == [True] * 5
    regret = dict(zip(page.kinds, (each.regret_mean for each in page.results), strict=True))
    assert regret["kl-ucb"] / regret["thompson"] == approx(2, abs=0.3)


@on(r"When $\sigma$ is wrong")
def test_a_wrong_sigma(page):
    # The page says "Too large, and regret grows steadily".
    page.quotes("The noise is 1")
    sigmas, result = page.results.values.tolist(), page.results
    regret, error, right = result.regret_mean[:, 0], result.regret_se[:, 0], sigmas.index(1)
    assert {arm.sd for arm in page.scenario.arms} == {1}
    assert (np.diff(regret[right:]) > 3 * error[right + 1 :]).all()
    # The page says "Much too small, and the mean shoots up".
    page.quotes("A little too small even helps")
    assert regret[right - 1] + 3 * error[right - 1] < regret[right] - 3 * error[right]
    assert regret[0] - 3 * error[0] > 2 * regret[right]


@on("What the mean hides")
def test_what_the_mean_hides(page):
    page.quotes(r"At $\sigma = 0.2$ most runs lose almost nothing", "more than one in ten")
    page.quotes("nearly the 500 that is possible")
    regret = page.results[0].final_regret
    assert (page.scenario.policies[0].sigma, page.scenario.horizon * 0.5) == (0.2, 500)
    assert (regret < 5).mean() > 0.6
    assert 0.1 < (regret > 475).mean() < 0.15
