"""Every claim of the lecture after Sutton and Barto, checked on the page that makes it."""

from dataclasses import replace
from functools import cache
from math import log, sqrt

import numpy as np
from pytest import approx  # noqa: PT013
from scipy import integrate, special, stats

from bandit_explorer import Gaussian, simulate
from bandit_explorer.io import library
from bandit_explorer.presentation.charts.registry import chart_of
from bandit_explorer.simulation.batch_engine import BatchEngine
from tests.lessons.pages import Pages, Shown, clearly_below, lesson, mean_at
from tests.support.long_experiments import compare

NAME = "ten-armed-testbed"
on = Pages(NAME)
BEST_OF_TEN = integrate.quad(lambda x: 10 * x * stats.norm.pdf(x) * special.ndtr(x) ** 9, -9, 9)[0]


def reward(summary, first=901, last=1000):
    return summary.each_round.reward[first - 1 : last].mean()


def share(summary, first=901, last=1000):
    return summary.each_round.best_arm_share[first - 1 : last].mean()


def best_arm(snapshot):
    return int(np.argmax(snapshot.true_means)) + 1


def settings(page, *keys):
    return [tuple(getattr(policy, key) for key in keys) for policy in page.scenario.policies]


@cache
def openings(policy):
    """The arms pulled and the rewards in the first 12 rounds of 300 runs, a row for each run."""
    scenario = replace(library.built_in("testbed"), policies=[policy], horizon=12)
    engine = BatchEngine(policy, [scenario.environment], scenario.seed, range(1, 301))
    rewards = []
    choices = engine.play(12, after_each=lambda: rewards.append(engine.rewards))
    return choices.T + 1, np.transpose(rewards)


def is_greedy_in_round_11(policy):
    arms, rewards = openings(policy)
    luckiest = arms[np.arange(len(arms)), rewards[:, :10].argmax(axis=1)]
    return (np.sort(arms[:, :10]) == np.arange(1, 11)).all() and (arms[:, 10] == luckiest).all()


def leaving(policy):
    """The share of runs whose round 12 goes to another arm than round 11."""
    arms, _ = openings(policy)
    return (arms[:, 11] != arms[:, 10]).mean()


def test_every_page_has_a_test():
    assert on.untested() == []


def test_a_rule_keeps_its_colour():
    slots = {}
    for place, page in enumerate(lesson(NAME).pages):
        for policy, slot in zip(
            page.scenario.policies, lesson(NAME).policy_slots(place), strict=True
        ):
            rule = policy.kind, getattr(policy, "epsilon", 0), getattr(policy, "baseline", 0)
            slots.setdefault((*rule, policy.kind == "gradient" and policy.step), set()).add(slot)
    assert sorted(map(tuple, slots.values())) == [(slot,) for slot in range(8)]


@on("The ten-armed testbed")
def test_the_title_page(page):
    page.quotes("Four ways to explore")
    page.credits("Reinforcement Learning: An Introduction, 2nd edition")
    assert (page.written.layout, lesson(NAME).pages[0]) == ("title", page.written)
    assert len(set(Shown(NAME, "A parameter study").kinds)) == 4


@on("Ten arms, new in every run")
def test_the_testbed(page):
    # The page says "drawn from a standard normal", "plus standard normal noise" and "draws its
    # own".
    # The page says "All rules meet the same arms, and the same luck".
    page.quotes("2,000 runs of 1,000 rounds")
    assert [(arm.mean_from, arm.sd) for arm in page.scenario.arms] == [("normal(0, 1)", 1)] * 10
    assert len({tuple(page.clicked(n).true_means) for n in range(3)}) == 3
    testbed = Shown(NAME, "Exploring pays").scenario
    assert (testbed.runs, testbed.horizon, testbed.arms) == (2000, 1000, page.scenario.arms)
    first, _, greedy = simulate(testbed, run=2)
    assert first.rewards[first.arms == 1][:20].tolist() == greedy.rewards[:20].tolist()


@on("Greedy")
def test_greedy(page):
    page.quotes("starts at 0, and is then its average reward", "Arm 1 wins the tie, and pays 0.92")
    page.quotes("never falls below 0, so no other arm is ever tried", "arm 7 is", "run 2")
    trace = page.last.trace
    assert (page.first.state.estimates.tolist(), page.first.view.means_hidden) == ([0] * 10, True)
    assert (set(trace.arms), trace.rewards[0]) == ({1}, approx(0.92, abs=0.005))
    assert trace.rewards.cumsum().min() > 0
    assert page.last.state.estimates[0] == approx(trace.rewards.mean())
    assert (best_arm(page.last), page.last.run.number) == (7, 2)


@on("ε-greedy")
def test_epsilon_greedy(page):
    page.quotes(r"\varepsilon = 0.1", "On the same arms, it too starts on arm 1", "find arm 7")
    assert settings(page, "epsilon", "initial") == [(0.1, 0)]
    assert list(page.last.true_means) == list(Shown(NAME, "Greedy").last.true_means)
    assert [page.clicked(n).state.pulls.argmax() + 1 for n in (1, 2, 3)] == [1, 7, 7]


@on("Exploring pays")
def test_figure_2_2_upper(page):
    page.quotes("worth about 1.5", "has the mean 1.54", "levels off near 1", "about 1.35")
    # The page says "climbs slowly, and is climbing still".
    lit = [page.lit(n) for n in range(4)]
    assert lit == [["Best arm"], ["Greedy"], ["ε = 0.1"], ["ε = 0.01"]]
    assert round(BEST_OF_TEN, 2) == 1.54
    assert page.curve("Best arm").y[0] == approx(BEST_OF_TEN, abs=0.04)
    often, seldom, greedy = page.results
    assert list(map(reward, page.results)) == approx([1.36, 1.32, 1.02], abs=0.04)
    assert reward(often) == approx(1.35, abs=0.03)
    assert reward(greedy) == approx(reward(greedy, 101, 200), abs=0.015)
    assert reward(seldom) > reward(seldom, 701, 800) + 0.015
    assert reward(seldom, 101, 200) < reward(often, 101, 200) - 0.1


@on("Who finds the best arm?")
def test_figure_2_2_lower(page):
    page.quotes("little more than a third", "four pulls in five", "To 91%")
    assert list(map(share, page.results)) == approx([0.80, 0.61, 0.36], abs=0.025)
    arms = [Gaussian(10), *[Gaussian(-10)] * 9]  # so far apart that the best is never in doubt
    (sure,) = compare(
        replace(page.scenario, arms=arms, policies=page.scenario.policies[:1], runs=200)
    )
    assert share(sure) == approx(0.91, abs=0.006)


@on("The long run")
def test_the_long_run(page):
    # The page says "overtakes".
    page.quotes("ten times as long", "each earns 1 − ε of the best mean")
    often, seldom, _ = page.results
    assert (page.scenario.horizon, page.lit(1)) == (10_000, ["ε = 0.01"])
    assert mean_at(often, 1000) < mean_at(seldom, 1000) - 50
    assert clearly_below(seldom, often)
    late = often.each_round.reward[-400:].mean()
    assert late == approx(0.9 * page.curve("Best arm").y[0], abs=0.015)


@on("Counting the loss")
def test_unforced(page):
    page.quotes("Greedy loses twice as much as ε-greedy")
    explorer, greedy = page.results
    assert page.chart.note == "No forced first pulls"
    assert greedy.regret_mean / explorer.regret_mean == approx(2, abs=0.25)


@on("The first pulls reverse it")
def test_forced(page):
    # The page says "The same arms and luck", "greedy wins" and "most of its loss".
    page.quotes("three runs of ten")
    before, (explorer, greedy) = Shown(NAME, "Counting the loss"), page.results
    started = [replace(policy, initial=0) for policy in page.scenario.policies]
    assert replace(page.scenario, policies=started) == before.scenario
    assert page.chart.note == "First pulls forced"
    assert page.first.view.ranges == before.first.view.ranges
    assert clearly_below(greedy, explorer)
    assert greedy.regret_mean < before.results[1].regret_mean / 3
    assert 1 - share(greedy) == approx(0.3, abs=0.03)
    assert np.diff(mean_at(greedy, 500, 1000)) > 40


@on("A step towards each reward")
def test_the_step(page):
    # The page says "forgets its initial value at once".
    page.quotes(r"\hat{\mu} + \alpha\,(r - \hat{\mu})")
    page.quotes(r"(1 - \alpha)^N")
    (policy,) = page.scenario.policies
    averaging = replace(policy, step=None)
    stepped, averaged = simulate(replace(page.scenario, policies=[policy, averaging], horizon=60))
    for arm in range(10):
        own = stepped.rewards[stepped.arms == arm + 1]
        faded = 5 * 0.9 ** len(own) + 0.1 * own[::-1] @ 0.9 ** np.arange(len(own))
        assert stepped.state(60, updated=True).estimates[arm] == approx(faded)
        own = averaged.rewards[averaged.arms == arm + 1]
        assert averaged.state(60, updated=True).estimates[arm] == approx(own.mean())


@on("Optimistic initial values")
def test_the_optimist(page):
    # The page says "the next goes elsewhere".
    page.quotes(r"at 5, far too high, with $\alpha = 0.1$")
    # The page says "sink together, until the best arm's holds".
    assert settings(page, "kind", "initial", "step") == [("follow-the-leader", 5, 0.1)]
    assert page.clicked(3).state.pulls.tolist() == [1] * 10
    middle = page.clicked(4).state.estimates
    assert (middle.max() < 2.5, np.ptp(middle) < 0.6) == (True, True)
    assert set(page.last.trace.arms[-300:]) == {best_arm(page.last)}


@on("Optimism explores, then stops")
def test_figure_2_3(page):
    # The page says "starts worse", "passes ε-greedy", "optimism would be spent" and "same cause as
    # UCB's".
    assert settings(page, "initial", "step") == [(5, 0.1), (0, 0.1)]
    optimist, explorer = page.results
    assert share(optimist, 20, 80) < share(explorer, 20, 80) - 0.1
    # An independent simulation of 250,000 runs gave 85.6%. These runs' standard error is 0.7%.
    assert share(optimist) == approx(0.856, abs=0.021)
    assert share(optimist) > share(explorer) + 0.07
    assert share(optimist, 11, 11) > share(optimist, 13, 13) + 0.2
    # The rare reward above 5 keeps an optimist from trying every arm in the first ten rounds.
    arms, rewards = openings(page.scenario.policies[0])
    assert (arms[:, 10] == arms[np.arange(300), rewards[:, :10].argmax(axis=1)]).mean() > 0.98
    risen = Gaussian(-1, changes=[{"round": 501, "mean": 3}])
    after = compare(replace(page.scenario, arms=[Gaussian(2), risen], runs=100))
    assert (share(after[0]) < 0.3, share(after[1]) > 0.8) == (True, True)


@on("Upper confidence bounds")
def test_ucb(page):
    # The page says "the arms that might be best".
    page.quotes(r"\hat{\mu} + c\,\sqrt{\frac{\ln t}{N}}", "c = 2")
    state, trace = page.first.state, page.last.trace
    assert state.indices == approx(state.estimates + 2 * np.sqrt(log(30) / state.pulls))
    assert (trace.arms[:10].tolist(), trace.arms[29]) == (
        list(range(1, 11)),
        state.indices.argmax() + 1,
    )
    pulls = page.last.state.pulls[np.argsort(page.last.true_means)]
    assert pulls[:3].max() < pulls[-4:].min() / 3


@on("UCB against ε-greedy")
def test_figure_2_4(page):
    # The page says "starts slowly, and then earns more".
    page.quotes("about 0.1 a round")
    ucb, explorer = page.results
    assert reward(ucb, 1, 30) < reward(explorer, 1, 30) - 0.1
    assert clearly_below(ucb, explorer)
    assert reward(ucb) - reward(explorer) == approx(0.1, abs=0.03)


@on("The spike")
def test_the_spike(page):
    # The page says "falls back".
    page.quotes("earns 0 on average", "In round 11 it leaps to 1.1", "2,000 runs")
    (ucb,), (whole, _) = page.results, Shown(NAME, "UCB against ε-greedy").results
    rewards = page.curve("UCB").y
    assert (ucb.runs, rewards) == (2000, approx(whole.each_round.reward[:30]))
    assert rewards[:10].mean() == approx(0, abs=0.03)
    # Given a first reward x, the arm's mean is x / 2 on average, and x has variance 2.
    assert round(BEST_OF_TEN / sqrt(2), 1) == round(rewards[10], 1) == 1.1
    assert rewards[11:].max() < rewards[10] - 4 * ucb.each_round.reward_se[10]


@on("Why up?")
def test_round_11(page):
    # The page says "bonuses are equal" and "Every run is greedy".
    page.quotes("every $N$ is 1", "here, arm 9's")
    page.quotes("about 45% of the runs. In this run it does not")
    state = page.clicked(4).state
    assert (state.round, state.pulls.tolist()) == (11, [1] * 10)
    assert state.bonuses == approx([2 * sqrt(log(11))] * 10)
    assert (page.last.state.round, page.last.chosen + 1, best_arm(page.last)) == (11, 9, 7)
    assert is_greedy_in_round_11(page.scenario.policies[0])
    assert share(Shown(NAME, "The spike").results[0], 11, 11) == approx(0.45, abs=0.025)


@on("Why down again?")
def test_round_12(page):
    page.quotes("from 3.1 to 2.2", "round 12 goes to the runner-up, and round 13 to the third")
    # The page says "Most runs leave their favourite in the same round".
    assert [page.clicked(n).state.bonuses[8].round(1) for n in (0, 1)] == [3.1, 2.2]
    ranked = np.argsort(-page.first.state.estimates)[:3].tolist()
    assert [page.clicked(n).chosen for n in (0, 2, 3)] == ranked
    assert leaving(page.scenario.policies[0]) > 0.6


@on("A test of that story")
def test_a_smaller_bonus(page):
    # The page says "fall is far less" and "fewer runs".
    page.quotes("Halve $c$", "Round 11 should stay as it is")
    (wide,), (narrow,) = page.scenario.policies, page.last.scenario.policies
    assert (wide.constants["c"], narrow.constants["c"]) == (2, 1)
    chart = chart_of(page.last)
    before, after = chart.ghosts[0].y, chart.curves[0].y
    assert after[:11].tolist() == before[:11].tolist()
    assert after[10] - after[11:].min() < (before[10] - before[11:].min()) / 2
    assert leaving(narrow) < leaving(wide) - 0.1


@on("The gradient bandit")
def test_the_gradient_rule(page):
    page.quotes(r"\frac{\exp(H_k)}{\exp(H_1) + \cdots + \exp(H_K)}", "Each starts at 0")
    # The page says "counts the newest reward too".
    page.quotes(r"H_k + \alpha\,(r - b)\,(\mathbf{1}[k = A_t] - p_k)")
    trace, preferences = page.last.trace, np.zeros(10)
    for t in range(1, 40):
        chances, arm = special.softmax(preferences), trace.arms[t - 1] - 1
        assert trace.state(t, updated=False).indices == approx(chances)
        push = 0.1 * (trace.rewards[t - 1] - trace.rewards[:t].mean())
        preferences += push * ((np.arange(10) == arm) - chances)
        assert push <= 0 or special.softmax(preferences)[arm] > chances[arm]


@on("Learning the chances")
def test_with_the_baseline(page):
    # The page says "gain on the rest".
    page.quotes("drawn around 4", "10% each", "arm 3, the best, has nearly all")
    assert {arm.mean_from for arm in page.scenario.arms} == {"normal(4, 1)"}
    assert page.first.state.indices == approx([0.1] * 10)
    early = page.clicked(1)
    above = early.state.estimates > early.trace.rewards[:29].mean()
    assert early.state.indices[above].mean() > 1.3 * early.state.indices[~above].mean()
    assert (best_arm(page.last), page.last.state.indices[2] > 0.98) == (3, True)


@on("Take the baseline away")
def test_without_the_baseline(page):
    # The page says "almost every reward counts as good news".
    page.quotes("The same arms, with $b = 0$")
    page.quotes("Arm 5 takes over, though it is not the best", "About half of the runs")
    trace = page.last.trace
    assert list(page.last.true_means) == list(Shown(NAME, "Learning the chances").last.true_means)
    assert (trace.policy.baseline, (trace.rewards > 0).mean() > 0.99) == (False, True)
    assert page.clicked(1).state.indices[trace.arms[0] - 1] > 0.14
    assert (page.last.state.indices[4] > 0.98, best_arm(page.last)) == (True, 3)
    assert share(Shown(NAME, "The baseline matters").results[1]) == approx(0.5, abs=0.04)


@on("The baseline matters")
def test_figure_2_5(page):
    page.quotes(
        "no difference that all rewards are 4 higher", "half of the runs end on a worse arm"
    )
    page.quotes("A longer step learns sooner, but settles lower")
    assert settings(page, "step", "baseline") == [(a, b) for a in (0.1, 0.4) for b in (True, False)]
    assert [page.lit(0), page.lit(1)] == [["Baseline, α = 0.1"], ["No baseline, α = 0.1"]]
    judged, unjudged, hasty, hasty_unjudged = page.results
    centred = replace(library.built_in("testbed"), policies=page.scenario.policies[:1], runs=100)
    assert compare(centred)[0].final_regret == approx(judged.final_regret[:100])
    assert (share(judged) > 0.8, share(unjudged)) == (True, approx(0.5, abs=0.04))
    for short, long in ((judged, hasty), (unjudged, hasty_unjudged)):
        assert share(long, 5, 25) > share(short, 5, 25) + 0.02
        assert share(long) < share(short) - 0.05


@on("A parameter study")
def test_figure_2_6(page):
    # The page says "Every curve has a hump" and "UCB leads here, and ε-greedy comes last".
    # The page says "flat on the left because it still pulls each arm once".
    page.quotes("1,000 runs a point")
    # The page says "error bars mostly reflect which arms were drawn" and "Click a point to open its
    # runs".
    result, names = page.results, ["ε-greedy (ε)", "Gradient (step α)", "UCB (c)"]
    assert [curve.label for curve in page.chart.curves[:3]] == names
    assert (page.scenario.sweep.runs, page.lit(2)) == (1000, ["UCB (c)"])
    rewards = [column[np.isfinite(column)] for column in result.reward_mean.T]
    assert all(own.max() > max(own[0], own[-1]) + 0.05 for own in rewards)
    # All meet the same arms, so regret has the same order as reward, with far smaller errors.
    places = np.nanargmax(result.reward_mean, axis=0), np.arange(4)
    regrets, errors = result.regret_mean[places], result.regret_se[places]
    order = np.argsort(regrets)
    assert order.tolist() == np.argsort(-result.reward_mean[places]).tolist() == [2, 3, 1, 0]
    assert (np.diff(regrets[order]) > 3 * np.hypot(errors[order][1:], errors[order][:-1])).all()
    assert (errors / 1000 < result.reward_se[places] / 3).all()
    _, forced = Shown(NAME, "The first pulls reverse it").results
    assert result.regret_mean[0, 2] == approx(forced.regret_mean, rel=0.15)
    opened = page.chart.target(7, lambda value: 1e4 * abs(value - rewards[2][7]))
    assert (opened.policy, opened.scenario.policies[2].constants["c"]) == (2, 1)


@on("What to remember")
def test_the_summary(page):
    # The page says "Greedy gets stuck" and "can reverse it".
    page.quotes("a longer horizon, or ten forced pulls")

    def winner(title):
        shown = Shown(NAME, title)
        return shown.scenario.policy_labels[np.argmin([s.regret_mean for s in shown.results])]

    titles = ("Exploring pays", "The long run", "Counting the loss", "The first pulls reverse it")
    assert list(map(winner, titles)) == ["ε = 0.1", "ε = 0.01", "ε-greedy", "Greedy"]
