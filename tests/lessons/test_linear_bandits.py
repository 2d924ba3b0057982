"""Every claim of the lesson on linear bandits, checked on the page that makes it."""

from dataclasses import replace
from functools import cache

import numpy as np
from pytest import approx  # noqa: PT013
from scipy import stats

import bandit_explorer as be
from tests.lessons import plain_runs as plain
from tests.lessons.pages import Pages, Shown, about, clearly_below, lesson, mean_at

NAME = "linear-bandits"
on = Pages(NAME)
THETA = np.array([1.3, 0.8])
A, B, C, D, G, J = 0, 1, 2, 3, 6, 9
CLICKS = np.array([[0.7, 0.3, 0.5], [0.2, 0.6, 0.4], [0.3, 0.4, 0.8]])  # a row for each audience
WEIGHTS = np.array([[0.5, 0.4], [0.6, 0], [0.4, -0.5]])
RUNS = 60


def circle(count):
    angles = 2 * np.pi * np.arange(count) / count
    return np.column_stack([np.cos(angles), np.sin(angles)])


CIRCLE = circle(12)


def plain_lin_ucb(features, means):
    norm = np.linalg.norm(THETA)
    arms = np.tile(features, (RUNS, 1, 1)), np.tile(means, (RUNS, 1))
    return plain.lin_ucb(lambda gram: plain.confident_radius(gram, norm), lambda _: arms, 1, RUNS)


@cache
def plain_circle(count):
    return plain_lin_ucb(circle(count), circle(count) @ THETA)


def fit(features, rewards):
    """V and the estimate of θ, by a direct solve."""
    gram = np.eye(features.shape[1]) + features.T @ features
    return gram, np.linalg.solve(gram, features.T @ rewards)


def fit_after(trace, rounds):
    return fit(CIRCLE[trace.arms[:rounds] - 1], trace.rewards[:rounds])


def widths(features, gram):
    return np.sqrt(np.diag(features @ np.linalg.solve(gram, features.T)))


def band_of(trace, arm, rounds, places):
    """One arm's fitted line and its half-width, at some values of x."""
    is_own = trace.arms[:rounds] - 1 == arm
    gram, weights = fit(trace.contexts[:rounds][is_own], trace.rewards[:rounds][is_own])
    contexts = np.column_stack([np.ones(len(places)), places])
    return contexts @ weights, widths(contexts, gram)


def pulls_by_row(trace):
    pulls = np.zeros((3, 3))
    np.add.at(pulls, (trace.context_rows_in(np.arange(1, 3001)), trace.arms - 1), 1)
    return pulls


def test_every_page_has_a_test_and_notes():
    assert on.untested() == []
    assert all(page.notes for page in lesson(NAME).pages)


@on("Linear and contextual bandits")
def test_the_title_page(page):
    page.credits("Li, Chu, Langford and Schapire", "Abbasi-Yadkori, Pál and Szepesvári")
    assert (page.written.layout, lesson(NAME).pages[0]) == ("title", page.written)


@on("Twelve arms, two unknowns")
def test_the_arms(page):
    page.quotes(r"$\varphi \cdot \theta$", "best? B", "two numbers", "sd 1")
    assert np.array([arm.features for arm in page.scenario.arms]) == approx(CIRCLE)
    assert page.means == approx(CIRCLE @ THETA)
    assert (np.argmax(page.means), {arm.sd for arm in page.scenario.arms}) == (B, {1})


@on("One pull, many lessons")
def test_one_pull(page):
    page.quotes("pull D", "Only A and G, at right angles to D", "J learns just as much as D")
    page.quotes(r"$\rho = 2$")
    before, after = page.first.state, page.last.state
    assert before.bonuses == approx([2] * 12)
    assert after.pulls.nonzero()[0].tolist() == [D]
    shares = after.bonuses / before.bonuses
    assert shares == approx(np.sqrt(1 - (CIRCLE @ CIRCLE[D]) ** 2 / 2))
    assert (shares > 0.99).nonzero()[0].tolist() == [A, G]
    assert (shares[J], page.means[J]) == approx((shares[D], -page.means[D]))


@on("The ellipse")
def test_the_ellipse(page):
    page.quotes(r"$V = I + \sum \varphi \varphi^\top$ $\hat{\theta} = V^{-1} \sum \varphi r$")
    page.quotes(r"$(\theta - \hat{\theta})^\top V (\theta - \hat{\theta}) \le \rho^2$", "still 2")
    trace = page.first.trace
    assert (trace.policy.alpha, trace.policy.ridge) == (2, 1)
    assert page.last.state.estimates == approx(CIRCLE @ fit_after(trace, 2)[1])
    # The page says "A pull squeezes it along that arm", and not along A and G.
    assert trace.at(2).bonuses[[A, G, D]] == approx([2, 2, 2 / np.sqrt(2)])


@on("How large a radius?")
def test_the_radius(page):
    page.quotes(r"$S + \sigma \sqrt{2 \ln(1/\delta) + \ln \det V}$", r"$1 - \delta$ 95%")
    page.quotes("starts at 3.97, and is 4.11")
    trace = page.first.trace
    assert (trace.policy.delta, trace.policy.ridge, trace.arms[0] - 1) == (0.05, 1, D)
    # The width of A stays 1, so its bonus is the radius. The determinant of V goes from 1 to 2.
    radii = np.linalg.norm(THETA) + np.sqrt(2 * np.log(20) + np.log([1, 2]))
    assert [trace.at(round).bonuses[A] for round in (1, 2)] == approx(radii)
    assert radii == approx([3.97, 4.11], abs=0.005)
    # A run leaves the ellipse in some round with a chance of at most 5%.
    short = replace(page.scenario, horizon=50, policies=[trace.policy])
    escapes = 0
    for run in range(1, 21):
        (own,) = be.simulate(short, run=run)
        escapes += any(
            (THETA - estimate) @ gram @ (THETA - estimate)
            > plain.confident_radius(gram, np.linalg.norm(THETA)) ** 2
            for gram, estimate in (fit_after(own, rounds) for rounds in range(51))
        )
    assert escapes <= 1


@on("LinUCB")
def test_the_index(page):
    page.quotes(r"$\varphi \cdot \hat{\theta} + \rho \sqrt{\varphi^\top V^{-1} \varphi}$")
    page.quotes(r"$1 + N$ $\rho/\sqrt{1 + N}$")
    state, trace = page.first.state, page.first.trace
    gram, estimate = fit_after(trace, state.round - 1)
    radius = plain.confident_radius(gram, np.linalg.norm(THETA))
    assert state.indices == approx(CIRCLE @ estimate + radius * widths(CIRCLE, gram))
    # The page says "Credit each arm with the best θ in the ellipse".
    edge = estimate + radius * circle(3600) @ np.linalg.inv(np.linalg.cholesky(gram))
    assert state.indices == approx((edge @ CIRCLE.T).max(axis=0), abs=1e-4)
    coins = [be.Bernoulli(mean=0.4), be.Bernoulli(mean=0.6)]
    (on_coins,) = be.simulate(be.Scenario(arms=coins, policies=[be.LinUcb(alpha=1)], horizon=9))
    assert on_coins.at(9).bonuses == approx(1 / np.sqrt(1 + on_coins.at(9).pulls))


@on("The ellipse that shrinks")
def test_the_thin_ellipse(page):
    page.quotes("1,000 rounds", "go to B and its two neighbours", "three to four times")
    runs, grams = plain_circle(12)
    own_gram, _ = fit_after(page.last.trace, 1000)
    values, directions = np.linalg.eigh([own_gram, *grams])
    ratios = np.sqrt(values[:, 1] / values[:, 0])
    is_typical = (ratios > 3) & (ratios < 4) & (abs(directions[:, :, 1] @ CIRCLE[B]) > 0.97)
    assert (is_typical[0], is_typical.mean() > 0.9) == (True, True)
    means = CIRCLE @ THETA
    assert (runs.gaps <= means[B] - means[[A, C]].min()).mean() > 0.97


@on("Or sample from it")
def test_linear_thompson_sampling(page):
    page.quotes(r"$\mathcal{N}(\hat{\theta},\ \sigma^2 V^{-1})$")
    page.quotes(r"$\mathcal{N}(0,\ \sigma^2 I)$")
    trace = page.first.trace
    standardised = []
    for round in range(1, 151):
        samples = trace.at(round).indices
        theta = samples[[A, D]]
        assert samples == approx(CIRCLE @ theta, abs=1e-6)  # One θ serves all the arms.
        gram, estimate = fit_after(trace, round - 1)
        standardised += list((theta - estimate) @ np.linalg.cholesky(gram))
    assert stats.kstest(standardised, "norm").pvalue > 0.01


@on("What the features save")
def test_twelve_arms(page):
    page.quotes("half as much", "five times as many arms")
    lin_ucb, ucb, thompson = page.results
    assert page.kinds == ["lin-ucb", "ucb-anytime", "lin-thompson"]
    assert lin_ucb.regret_mean / ucb.regret_mean == approx(0.5, abs=0.03)
    assert plain_circle(12)[0].suit(lin_ucb.regret_mean)
    assert plain.on_gaussians(plain.ucb(sigma=1), page.means, 1000, RUNS).suit(ucb.regret_mean)
    assert clearly_below(thompson, lin_ucb)


@on("Sixty arms")
def test_sixty_arms(page):
    page.quotes("from 63 to 72", "two numbers", r"$\tilde{O}(D\sqrt{T})$")
    assert np.array([arm.features for arm in page.scenario.arms]) == approx(circle(60), abs=1e-3)
    twelve = Shown(NAME, "What the features save")
    assert page.first.view.ghost == twelve.scenario
    lin_ucb, ucb, _ = page.results
    assert (about(twelve.results[0], 63, 0.5), plain_circle(12)[0].suit(63)) == (True, True)
    assert (about(lin_ucb, 72, 0.5), plain_circle(60)[0].suit(72)) == (True, True)
    # The page says "UCB's regret nearly triples".
    assert 2.7 < ucb.regret_mean / twelve.results[1].regret_mean < 3
    assert plain.on_gaussians(plain.ucb(sigma=1), page.means, 1000, 20).suit(ucb.regret_mean)


@on("A context arrives")
def test_ignoring_the_context(page):
    page.quotes("C, the best on average", "two visitors in three", "0.4, 0.43 and 0.57")
    assert [list(arm.means) for arm in page.scenario.arms] == CLICKS.T.tolist()
    assert CLICKS.argmax(axis=1).tolist() == [A, B, C]
    assert CLICKS.mean(axis=0) == approx([0.4, 0.43, 0.57], abs=0.005)
    assert pulls_by_row(page.last.trace).argmax(axis=1).tolist() == [C, C, C]


@on("A UCB for each context")
def test_a_copy_for_each(page):
    page.quotes("a third of them")
    pulls = pulls_by_row(page.last.trace)
    assert pulls.argmax(axis=1).tolist() == [A, B, C]
    assert pulls.sum(axis=1) == approx([1000] * 3, rel=0.1)


@on("What the context saves")
def test_their_regrets(page):
    page.quotes("C loses 0.13", "about 490", "about 130")
    best = CLICKS.max(axis=1).mean()
    loss_of_c = best - CLICKS[:, C].mean()
    assert round(loss_of_c, 2) == 0.13
    one, each = page.results
    assert (about(one, 490, 2), about(each, 130, 2)) == (True, True)
    # The page says "it never levels off".
    assert np.diff(mean_at(one, 2000, 3000)) > 1000 * loss_of_c
    # To one UCB, the arms are three plain coins. Each copy plays a third of the rounds.
    ucb1 = plain.ucb(sigma=1)
    assert plain.on_coins(ucb1, CLICKS.mean(axis=0), 3000, 30).suit(490 - 3000 * loss_of_c, 2)
    copies = [plain.on_coins(ucb1, row, 1000, 30).gaps for row in CLICKS]
    assert plain.Runs(np.hstack(copies)).suit(130, 2)


@on("A line for each arm")
def test_the_highest_band(page):
    page.quotes("$x = (1, z)$", r"$\rho = 1$")
    trace = page.first.trace
    assert [arm.weights for arm in page.scenario.arms] == list(map(tuple, WEIGHTS))
    for round in range(page.first.state.round, page.last.state.round + 1):
        x = trace.contexts[round - 1, 1:]
        tops = np.ravel([sum(band_of(trace, arm, round - 1, x)) for arm in (A, B, C)])
        assert trace.at(round).indices == approx(tops)
        assert trace.arms[round - 1] - 1 == tops.argmax()


def three_lines(random):
    """Each arm has the context in its own two of six features."""
    contexts = np.column_stack([np.ones(RUNS), random.uniform(-1, 1, RUNS)])
    return np.kron(np.eye(3), contexts[:, None, :]), contexts @ WEIGHTS.T


@on("Sure where it matters")
def test_the_narrow_bands(page):
    page.quotes("1,000 rounds", "A is best above $z = 0.25$, and C below $z = -0.4$")
    page.quotes("only about 12", "would lose 100")
    places = np.linspace(-1, 1, 2001)
    contexts = np.column_stack([np.ones(len(places)), places])
    means = contexts @ WEIGHTS.T
    best = means.argmax(axis=1)
    assert (places[best == A].min(), places[best == C].max()) == approx((0.25, -0.4), abs=0.002)
    assert 1000 * (means.max(axis=1).mean() - means.mean(axis=0).max()) == approx(100, abs=2)
    for arm in (A, B, C):
        _, own_widths = band_of(page.last.trace, arm, 1000, places)
        assert best[own_widths.argmin()] == arm
    runs, grams = plain.lin_ucb(lambda gram: 1, three_lines, 0.3, RUNS)
    assert runs.suit(12)
    # A band is narrowest at the mean x of its arm's pulls. So it is in the other runs too.
    for arm in (A, B, C):
        narrowest = grams[:, 2 * arm, 2 * arm + 1] / grams[:, 2 * arm, 2 * arm]
        assert (best[np.searchsorted(places, narrowest)] == arm).mean() > 0.9


@on("A model that is wrong")
def test_a_wrong_model(page):
    page.quotes("G now has the highest mean", "over three runs in four", "over 500", "about 105")
    means = np.array(page.means)
    assert (abs(means - CIRCLE @ THETA) > 0.01).nonzero()[0].tolist() == [G] == [means.argmax()]
    # The page says "one change", so the radius is that of the circle.
    assert page.first.state.bonuses == approx(
        Shown(NAME, "How large a radius?").first.state.bonuses
    )
    state = page.last.state
    assert (state.pulls[G], state.indices[G] < means[G] - 2) == (0, True)
    runs, _ = plain_lin_ucb(CIRCLE, means)
    assert (runs.gaps > 0).all(axis=1).mean() > 3 / 4
    assert runs.regret().mean() > 500
    assert plain.on_gaussians(plain.ucb(sigma=1), means, 1000, RUNS).suit(105)


@on("What to remember")
def test_the_summary(page):
    assert (page.written.layout, lesson(NAME).pages[-1]) == ("text", page.written)
