"""Every claim of the lecture on arms that change, checked on the page that makes it."""

from dataclasses import replace
from math import log, sqrt

import numpy as np
from pytest import approx  # noqa: PT013
from scipy import special, stats

from bandit_explorer import Bernoulli, Uniform, bounds, simulate
from bandit_explorer.presentation.charts.marks import Role
from bandit_explorer.presentation.charts.registry import chart_of
from tests.lessons.pages import Pages, Shown, about, clearly_below, lesson, mean_at
from tests.support.long_experiments import compare

NAME = "changing-arms"
on = Pages(NAME)
SWITCH = (Bernoulli(0.8, name="A", changes=[(1001, 0.1)]), Bernoulli(0.4, name="B"))


def share(trace, arm, first, last):
    return (trace.arms[first - 1 : last] == arm).mean()


def every_mean(trace):
    return trace.means_in(np.arange(1, len(trace.arms) + 1))


def lost(summary, first, last):
    """The mean regret of the rounds after `first`, up to `last`."""
    return np.diff(np.interp([first, last], summary.rounds, summary.mean_curve))[0]


def shaded(page):
    """What the page's chart calls its shaded band."""
    return [mark.caption for mark in page.chart.unlisted if mark.role is Role.INTERVAL]


def results(title):
    return Shown(NAME, title).results


def test_every_page_has_a_test():
    assert on.untested() == []


def test_a_policy_keeps_a_colour_of_its_own():
    pairs = set()
    for place, page in enumerate(lesson(NAME).pages):
        pairs |= set(
            zip(page.scenario.policy_labels, lesson(NAME).policy_slots(place), strict=True)
        )
    assert sorted(slot for _, slot in pairs) == list(range(len(dict(pairs))))


@on("Arms that change")
def test_the_title_page(page):
    page.credits("Garivier and Eric Moulines", "Exercise 2.5 of Sutton and Barto", "due to Auer")
    assert (page.written.layout, lesson(NAME).pages[0]) == ("title", page.written)


@on("The best arm breaks")
def test_the_switch(page):
    page.quotes("chances 0.8 and 0.4", "soon settles on A", "In round 1,001, A drops to **0.1**")
    page.quotes("still gives A most of its pulls", r"\sqrt{\ln t / 2N}")
    before, after = page.clicked(1), page.last
    assert (page.means, after.scenario.arms, after.cursor.completed) == ([0.8, 0.4], SWITCH, 2000)
    assert after.trace.arms[:1000].tolist() == before.trace.arms[:1000].tolist()
    assert share(after.trace, 1, 51, 200) > 0.9
    assert share(after.trace, 1, 1901, 2000) > 0.75
    assert before.state.bonuses == approx(np.sqrt(log(1001) / (2 * before.state.pulls)))


@on("The weight of the past")
def test_the_weight_of_the_past(page):
    # The page says "averages all its rewards".
    page.quotes("as many bad ones to drag it halfway down")
    # The page says "stays narrow, and far from the truth".
    page.quotes("0.45, which is still above B's 0.4")
    trace, state = page.last.trace, page.last.state
    assert trace.arms.tolist() == Shown(NAME, "The best arm breaks").last.trace.arms.tolist()
    assert state.estimates[0] == approx(trace.rewards[trace.arms == 1].mean())
    assert (share(trace, 1, 1, 1000), share(trace, 1, 1001, 2000)) == approx((1, 1), abs=0.11)
    assert state.estimates[0] == approx((0.8 + 0.1) / 2, abs=0.03)
    assert (state.bonuses[0] < 0.05, state.lower[0] > 0.4, page.lit(2)) == (True, True, ["A"])
    assert (shaded(page), page.first.cursor.completed) == (["interval of A"], 1000)
    page.quotes("The longer A was good, the longer UCB stays")
    early = replace(page.scenario, arms=[replace(SWITCH[0], changes=[(201, 0.1)]), SWITCH[1]])
    assert share(simulate(early)[0], 1, 201, 1200) < share(trace, 1, 1001, 2000) - 0.3


@on("Thompson sampling")
def test_thompson_sampling(page):
    # The page says "creeps down, and stays narrow" and "sure, and wrong".
    page.quotes("a narrow peak at 0.8")
    trace, beliefs = page.last.trace, []
    for clicks in range(3):
        played = page.clicked(clicks).cursor.completed
        paid = trace.rewards[:played][trace.arms[:played] == 1]
        beliefs.append(stats.beta(1 + paid.sum(), 1 + len(paid) - paid.sum()))
    assert (trace.policy.kind, page.scenario.arms) == ("thompson", SWITCH)
    assert [belief.mean() for belief in beliefs] == approx([0.8, 0.64, 0.46], abs=0.03)
    assert max(belief.std() for belief in beliefs) < 0.015


@on("Both fail")
def test_both_fail(page):
    page.quotes("each loses less than 10", "UCB loses almost 250 more, and Thompson sampling 280")
    # The page says "ahead before the switch and behind after".
    page.quotes("Never leaving A would lose 300")
    ucb, thompson = page.results
    assert (page.scenario.arms, 1000 * (0.4 - 0.1)) == (SWITCH, approx(300))
    assert (about(ucb, 251.6, 0.6), about(thompson, 287.2, 0.4)) == (True, True)  # independent runs
    assert lost(thompson, 0, 1000) < lost(ucb, 0, 1000) < 10
    assert [lost(each, 1000, 2000) for each in page.results] == approx([246, 280], abs=4)
    # The page says "bounds need means that never change".
    policies = [replace(page.scenario.policies[0], f="1 + t*log(t)^2")]
    for arms, applies in ((SWITCH, False), ([Bernoulli(0.8), Bernoulli(0.4)], True)):
        scenario = replace(page.scenario, arms=arms, policies=policies)
        assert {v.applies for v in bounds(scenario) if v.bound == "theorem-8.1"} == {applies}


@on("A sliding window")
def test_the_window(page):
    page.quotes("the last $w = 200$ rounds alone", r"\sqrt{\frac{\ln \min(t, w)}{2N}}")
    page.quotes("By round 1,200 none is left, and B has taken over")
    trace = page.last.trace
    for t in (150, 1100, 1201):
        window = slice(max(t - 201, 0), t - 1)
        paid = [trace.rewards[window][trace.arms[window] == arm] for arm in (1, 2)]
        indices = [own.mean() + sqrt(log(min(t, 200)) / (2 * len(own))) for own in paid]
        assert trace.state(t, updated=False).indices == approx(indices)
    before, during, after = (page.clicked(n).state.estimates[0] for n in range(3))
    assert (before, after) == approx((0.8, 0.1), abs=0.08)
    assert after + 0.2 < during < before - 0.2
    assert (page.last.state.round, share(trace, 2, 1151, 1250) > 0.7) == (1201, True)


@on("Doubt grows back")
def test_the_interval_widens(page):
    # The page says "its interval is narrow", "widens again" and "checked now and then, for ever".
    narrow, *wide = (page.clicked(n).state.bonuses[0] for n in range(3))
    assert (narrow < 0.13, min(wide) > 2.5 * narrow) == (True, True)
    assert shaded(page) == ["interval of A"]
    (_, long) = simulate(replace(page.scenario, horizon=10_000))
    assert np.diff(np.flatnonzero(np.append(long.arms, 1) == 1)).max() <= 201
    assert share(long, 1, 1301, 10_000) < 0.15


@on("Or let the past fade")
def test_the_discount(page):
    page.quotes(r"every count and total by $\gamma = 0.995$", r"1/(1 - \gamma) = 200")
    # The page says "It too follows the switch".
    page.quotes("its bonus is twice the window's")
    trace, state = page.last.trace, page.last.trace.state(1901, updated=False)
    weights = 0.995 ** np.arange(1900)[::-1] * (trace.arms[:1900] == np.array([[1], [2]]))
    counts = weights.sum(axis=1)
    assert counts.sum() == approx(200, abs=0.1)
    assert state.estimates == approx(weights @ trace.rewards[:1900] / counts)
    assert state.bonuses == approx(2 * np.sqrt(log(200) / (2 * counts)), rel=1e-4)
    assert page.last.state.estimates == approx([0.1, 0.4], abs=0.06)


@on("Forgetting pays")
def test_forgetting_pays(page):
    # The page says "explore more" and "plain UCB loses least".
    page.quotes("to about a quarter", "about halves it")
    ucb, window, discount = page.results
    assert about(window, 64.9, 0.2)  # an independent simulation
    ratios = [each.regret_mean / ucb.regret_mean for each in (window, discount)]
    assert ratios == approx([0.25, 0.5], abs=0.04)
    assert 4 * lost(ucb, 0, 1000) < 2 * lost(window, 0, 1000) < lost(discount, 0, 1000)
    assert [page.lit(0), page.lit(1)] == [["Sliding-window UCB"], ["Discounted UCB"]]


@on("The price of forgetting")
def test_the_price(page):
    # The page says "The same coins, but nothing changes", "flattens" and "never stops climbing".
    ucb, *others = page.results
    assert (page.means, page.scenario.environment.is_stationary) == ([0.8, 0.4], True)
    assert page.scenario.policies == Shown(NAME, "Forgetting pays").scenario.policies
    assert lost(ucb, 1000, 2000) < lost(ucb, 0, 1000) / 4
    for other in others:
        assert lost(other, 1200, 2000) == approx(lost(other, 400, 1200), rel=0.1)
        assert other.regret_mean > 5 * ucb.regret_mean


@on("How long a window?")
def test_the_length(page):
    # The page says "explores all the time" and "slow to notice".
    page.quotes("At 2,000 rounds it is plain UCB")
    # The page says "depends on how often the means change".
    regret, (policy,) = page.results.regret_mean[:, 0], page.scenario.policies
    assert min(regret[0], regret[-1]) > 2.5 * regret.min()
    assert page.results.values[regret.argmin()] in (200, 300)
    assert regret[-1] == approx(results("Both fail")[0].final_regret[:200].mean())
    policies = [replace(policy, window=window) for window in (10, 50, 200, 1000)]
    plain = replace(page.scenario, policies=policies, sweep=None, runs=50)
    short, _, middling, long = compare(plain)
    assert lost(short, 0, 1000) > 4 * lost(middling, 0, 1000)
    assert lost(long, 1200, 1500) > 4 * lost(middling, 1200, 1500)
    often = [(t, 0.1 if t % 200 == 101 else 0.8) for t in range(101, 2000, 100)]
    _, shorter, middling, _ = compare(
        replace(plain, arms=[replace(SWITCH[0], changes=often), SWITCH[1]])
    )
    assert clearly_below(shorter, middling)


@on("A change out of sight")
def test_a_change_out_of_sight(page):
    page.quotes("In round 3,000 a **worse** one, C, leaps to 0.9", "In round 5,000 C falls back")
    # The page says "its good past keeps UCB there".
    page.quotes("seldom pulls C, so it sees the change late")
    trace = page.last.trace
    means = trace.means_in(np.array([2999, 3000, 4999, 5000])).tolist()
    assert means == [[0.5, 0.3, c] for c in (0.4, 0.9, 0.9, 0.4)]
    assert share(trace, 3, 2500, 3300) < 0.05
    assert share(trace, 3, 4000, 9000) > 0.95


@on("Two changes")
def test_two_changes(page):
    page.quotes("to find C, and to leave it", "1,200 rounds loses less than half as much")
    # The page says "reacts quickly, but pays all along".
    ucb, window, discount = page.results
    independent = zip(page.results, (658, 286, 593.3), (6, 4, 1.2), strict=True)
    assert all(about(*each) for each in independent)
    assert (page.scenario.policies[1].window, window.regret_mean < ucb.regret_mean / 2) == (
        1200,
        True,
    )
    assert min(lost(ucb, 3000, 5000), lost(ucb, 5000, 7000)) > 4 * lost(ucb, 0, 3000)
    assert lost(discount, 3000, 4000) < lost(ucb, 3000, 4000) / 3
    assert lost(discount, 0, 3000) > 4 * lost(ucb, 0, 3000)
    assert [page.lit(n) for n in range(3)] == [[label] for label in page.scenario.policy_labels]


@on("Means that drift")
def test_drift(page):
    # The page says "changes again and again".
    page.quotes("Ten arms start level", "deviation 0.01", "run 6")
    # The page says "averages lag behind" and "near the mean".
    page.quotes("ends on arm 7, though two arms are better")
    trace, means = page.last.trace, every_mean(page.last.trace)
    assert (means[0].tolist(), np.diff(means, axis=0).std()) == ([0] * 10, approx(0.01, rel=0.01))
    assert len(set(means[1000:].argmax(axis=1))) >= 3
    assert (share(trace, 7, 9501, 10_000) > 0.85, (means[-1] > means[-1, 6]).sum()) == (True, 2)
    better = means[-1] > means[-1, 6]
    assert (page.last.state.estimates[better] < means[-1, better] - 0.3).all()
    assert trace.regret[-1] == approx(results("A constant step")[0].regret_mean, rel=0.1)
    assert {arm.sd for arm in page.scenario.arms} == {1}


@on("A constant step")
def test_exercise_2_5(page):
    page.quotes(
        r"$\alpha = 0.1$", "three pulls of four", "averages, under half", "halves the regret"
    )
    page.quotes("In round 1 all arms are level")
    average, step = page.results
    assert [(p.epsilon, p.step) for p in page.scenario.policies] == [(0.1, None), (0.1, 0.1)]
    assert (about(average, 3150, 100), about(step, 1518, 14)) == (True, True)  # independent runs
    shares = [each.each_round.best_arm_share for each in page.results]
    assert shares[0][-50:].mean() < 0.5
    assert (shares[1][-50:].mean(), shares[1][0]) == (approx(0.75, abs=0.03), 1)
    assert step.regret_mean / average.regret_mean == approx(0.5, abs=0.05)


@on("Two kinds of regret")
def test_the_two_regrets(page):
    # The page says "An easier rival".
    page.quotes(r"\sum_t \max_k \mu_k(t) - \sum_t \mu_{A_t}(t)")
    page.quotes(r"\max_k \sum_t \mu_k(t) - \sum_t \mu_{A_t}(t)", "the two are the same")
    usual = Shown(NAME, "A sliding window").scenario
    fixed, moving = simulate(page.scenario)[1], simulate(usual)[1]
    means = every_mean(fixed)
    earned = means[np.arange(2000), fixed.arms - 1].sum()
    assert moving.regret[-1] == approx(means.max(axis=1).sum() - earned)
    assert fixed.regret[-1] == approx(means.sum(axis=0).max() - earned)
    still = [replace(arm, changes=()) for arm in SWITCH]
    one, other = (simulate(replace(s, arms=still))[1].regret for s in (usual, page.scenario))
    assert one == approx(other)


@on("Regret below zero")
def test_negative_regret(page):
    page.quotes("is A, which earns 900 in all", "earns 1,200", "every final regret is 300 less")
    # The page says "the window beats every fixed arm" and "Even UCB looks good".
    means = every_mean(page.first.trace)
    assert (means.sum(axis=0), means.max(axis=1).sum()) == (approx([900, 800]), approx(1200))
    for own, usual in zip(page.results, results("Forgetting pays"), strict=False):
        assert own.final_regret == approx(usual.final_regret - 300)
        assert own.regret_mean < -40
    assert "best fixed arm" in page.chart.y_axis.title


@on("An adversary")
def test_the_adversary(page):
    # The page says "walks into every trap".
    page.quotes("0 for the arm that it will pull, and 1 for the other")
    # The page says "from ever being tied".
    page.quotes("Round 1 is a gift: A pays 1", "Each mean is 0 or 1")
    pulls, listed = [1, 0], [[1, 0]]
    for t in range(2, 101):  # the list, worked out afresh from UCB's rule
        a, b = (
            (arm == 0) / n + sqrt(log(t) / (2 * n)) if n else np.inf for arm, n in enumerate(pulls)
        )
        assert abs(a - b) > 1e-6
        pulls[b > a] += 1
        listed.append([int(b > a), int(a > b)])
    assert every_mean(page.last.trace).tolist() == listed
    for seed in range(5):
        assert simulate(replace(page.scenario, seed=seed))[0].rewards.tolist() == [1] + [0] * 99


@on("No deterministic policy is safe")
def test_the_lower_bound(page):
    page.quotes("In every round one of the two arms pays 1", "the regret is at least $T/2$")
    # The page says "list is written before".
    page.quotes("A pays 47 and B 53. UCB earns 1, so its regret is 52")
    ucb, exp3 = simulate(page.scenario)
    assert set(every_mean(ucb).sum(axis=1)) == {1}
    assert (every_mean(ucb).sum(axis=0).tolist(), ucb.regret[-1]) == ([47, 53], 52)
    assert every_mean(exp3).tolist() == every_mean(ucb).tolist()


@on("Exp3")
def test_the_rule_of_exp3(page):
    page.quotes(r"p_k \propto e^{-\eta L_k}", "add $(1 - r)/p_k$", "wins nearly half of the rounds")
    trace, losses = page.last.trace, np.zeros(2)
    for t, (arm, reward) in enumerate(zip(trace.arms - 1, trace.rewards, strict=True), 1):
        chances = special.softmax(-sqrt(2 * log(2) / 200) * losses)
        assert trace.state(t, updated=False).indices == approx(chances)
        losses[arm] += (1 - reward) / chances[arm]
    assert 45 <= trace.rewards.sum() < 50


@on("A promise for any rewards")
def test_the_bound_of_exp3(page):
    page.quotes(r"\sqrt{2TK \ln K}", "That is 16.7 here", "UCB loses three times as much")
    # The page says "a single run may do worse" and "a fair coin would do as well", while Exp3
    # does not.
    (ucb, exp3), bound = page.results, sqrt(2 * 100 * 2 * log(2))
    assert (page.bounds, round(bound, 1)) == ({"exp3": approx(bound)}, 16.7)
    page.quotes("at an earlier round t the bound is ln K / η + ηKt/2")
    (line,), rate = page.chart.bounds, sqrt(2 * log(2) / 200)
    assert line.y == approx(log(2) / rate + rate * line.x)
    assert ucb.regret_mean / bound == approx(3, abs=0.15)
    assert exp3.regret_mean < bound < exp3.final_regret.max()
    rivals = replace(page.scenario, policies=[Uniform(), page.scenario.policies[1]], runs=200)
    assert about(compare(rivals)[0], 53 - 50)
    coin, learner = compare(replace(rivals, arms=[Bernoulli(1), Bernoulli(0)]))
    assert (about(coin, 50), learner.regret_mean < bound) == (True, True)


@on("A modest promise")
def test_exp3_does_not_track(page):
    # The page says "It keeps its promise".
    # The page says "Exp3 does no better than UCB".
    page.quotes("then below 0")
    ucb, _, exp3 = page.results
    assert (page.scenario.arms, page.lit(0)) == (SWITCH, ["Exp3"])
    assert "each round's best" in chart_of(page.last).y_axis.title
    assert (clearly_below(ucb, exp3), exp3.regret_mean < 300) == (True, True)


@on("What to remember")
def test_the_summary(page):
    # The page says "slow to notice a change" and "It pays for that when nothing changes".
    changing, still = results("Forgetting pays"), results("The price of forgetting")
    assert all(clearly_below(changing[k], changing[0]) for k in (1, 2))
    assert all(clearly_below(still[0], still[k]) for k in (1, 2))
    drift = Shown(NAME, "A constant step").scenario
    level = [replace(arm, drift=0, mean=k / 5) for k, arm in enumerate(drift.arms)]
    average, step = compare(replace(drift, arms=level, horizon=4000, runs=50))
    assert np.diff(mean_at(average, 2000, 4000)) < np.diff(mean_at(step, 2000, 4000))
