"""Every claim of the lecture after the slides, checked on the page that makes it."""

from dataclasses import replace
from math import log, sqrt

import numpy as np
from pytest import approx  # noqa: PT013
from scipy import stats

from bandit_explorer import simulate
from bandit_explorer.base.cursor import Cursor
from bandit_explorer.presentation.charts.proofs.reward_tape import RewardTape
from bandit_explorer.presentation.charts.registry import overlay_of
from tests.lessons.pages import Pages, Shown, clearly_below, lesson, mean_at
from tests.oracles import plain
from tests.support.long_experiments import compare

on = Pages("ucb-lecture")
L = log(2 * 3 * 1000 / 0.05)


def test_every_page_has_a_test():
    assert on.untested() == []


@on("The upper confidence bound algorithm")
def test_the_title_page(page):
    assert (page.written.layout, lesson("ucb-lecture").pages[0]) == ("title", page.written)


@on("The bandit problem")
def test_the_problem(page):
    # The page says "pseudo-regret".
    page.quotes(r"\sum_{t=1}^{T} \left(\mu^* - \mu_{A_t}\right)")
    (trace,) = simulate(page.scenario)
    assert trace.regret[-1] == approx(sum(max(page.means) - page.means[a - 1] for a in trace.arms))


@on("Three coins, thirty pulls")
def test_the_game(page):
    page.quotes("Each arm pays 1 with its own unknown chance")
    dealt = page.first.scenario
    assert ([arm.kind for arm in dealt.arms], dealt.horizon) == (["bernoulli"] * 3, 30)
    assert len(set(page.means)) == 3
    assert (page.first.asks, page.first.view.means_hidden) == (True, True)
    assert not page.last.view.means_hidden


@on("Pure greedy")
def test_greedy(page):
    # The page says "Try each arm once".
    page.quotes("The best arm, B, lost its only pull, and never gets another")
    page.quotes("A and C tied, and C won the toss", "C's estimate sinks below A's lone 1")
    assert (page.clicked(3).state.estimates.tolist(), page.clicked(3).chosen) == ([1, 0, 1], 2)
    assert page.last.state.estimates[2] < page.last.state.estimates[0] == page.last.state.pulls[0]
    arms, rewards = page.last.trace.arms, page.last.trace.rewards
    assert page.scenario.arm_labels[np.argmax(page.means)] == "B"
    assert (arms[:3].tolist(), rewards[1], page.last.state.pulls[1]) == ([1, 2, 3], 0, 1)
    assert (len(set(arms[3:])), rewards[arms[3] - 1], page.last.cursor.completed) == (1, 1, 200)


@on("Two ways to linear regret")
def test_linear_regret(page):
    # The page says "greedy often settles on a worse arm", "never settles" and "both curves are
    # straight".
    assert (page.lit(1), page.lit(2)) == (["Pure greedy"], ["Pure exploration"])
    greedy, uniform = page.results
    assert page.kinds == ["greedy", "uniform"]
    assert (greedy.final_regret > 200).mean() > 0.3
    assert uniform.best_arm_share == approx(1 / 3, abs=0.005)
    for summary in page.results:
        steps = np.diff(mean_at(summary, 200, 400, 600, 800, 1000))
        assert steps == approx([summary.regret_mean / 5] * 4, rel=0.02)


@on("Explore, then commit")
def test_etc(page):
    # The page says "keep to the best estimate" and "stops if it has committed".
    page.quotes("every arm 64 times")
    state, regret = page.after(2).state, page.last.trace.regret
    assert (state.round, state.pulls.tolist()) == (193, [64] * 3)
    assert set(page.last.trace.arms[192:]) == {state.estimates.argmax() + 1}
    assert regret[191] == regret[-1] == approx(64 * (0.45 + 0.25))


@on("How long to explore?")
def test_the_length_of_exploring(page):
    # The page says "rising".
    page.quotes("With 64 pulls of each arm, almost every run", "With 3, three runs in ten")
    (long,), (short,) = page.results, page.last.result.value
    assert page.last.earlier.scenario == page.scenario
    assert (long.final_regret > 64 * 0.7 + 1).mean() < 0.01
    assert (short.final_regret > 200).mean() == approx(0.3, abs=0.045)
    assert np.diff(mean_at(short, 500, 1000)) > 40
    page.quotes("20 pulls beat both", "The 64 is tuned for the worst gaps")
    tuned, twenty = (replace(page.scenario.policies[0], pulls=n) for n in (None, 20))
    tuned, twenty = compare(replace(page.scenario, policies=[tuned, twenty]))
    assert tuned.regret_mean == long.regret_mean
    assert (clearly_below(twenty, long), clearly_below(twenty, short)) == (True, True)


@on("ε-greedy")
def test_epsilon_greedy(page):
    # The page says "a random arm, else the best estimate" and "The chance falls with time".
    page.quotes("a hopeless arm is explored as often as a promising one")
    states = [page.first.trace.at(t) for t in range(4, 1001)]
    strays = [s for s in states if s.estimates[s.arm - 1] < s.estimates.max()]
    for rounds in (range(4, 301), range(301, 1001)):
        each = sum(min(1, (3 * log(t) / t) ** (1 / 3)) for t in rounds) / 3
        for arm in (1, 3):
            count = sum(s.arm == arm and s.round in rounds for s in strays)
            assert count == approx(each, abs=4 * sqrt(each))


@on("Both reach about $T^{2/3}$")
def test_rates(page):
    # The page says "the gap that hurts each policy most" and "the slope is the exponent".
    assert (page.chart.scale.log_x, page.chart.scale.log_y) == (True, True)
    assert np.isfinite(page.results.worst_gaps).all()
    page.quotes("naive policies have slope 1", "has about 2/3, and ε-greedy a little more")
    assert page.kinds == ["etc", "epsilon-greedy", "greedy", "uniform"]
    etc, epsilon, *naive = page.results.slopes
    assert naive == approx([1, 1], abs=0.03)
    assert etc == approx(2 / 3, abs=0.03)
    # The page says "from its logarithm".
    assert etc < epsilon == approx(2 / 3 + 1 / (3 * log(1000)), abs=0.03)


@on("Hoeffding's interval")
def test_hoeffding(page):
    page.quotes(r"\sqrt{\frac{\ln(2/\delta)}{2\samples}}", "With 500 pulls fixed")
    assert page.first.view.highlight_column == 1
    column, width = page.coverage.columns[0], sqrt(log(2 / 0.05) / (2 * 500))
    assert column.widths == approx(width)
    page.quotes("under 1% of the intervals miss, where 5% may")
    exact = 2 * stats.binom.sf(500 * (0.5 + width), 500, 0.5)
    assert max(column.share, exact) < 0.01 < page.coverage.delta == 0.05
    assert column.share == approx(exact, abs=4 * column.error)


@on("But a bandit chooses its samples")
def test_bias(page):
    # The page says "always pulls the better estimate".
    page.quotes("Two fair coins", "final estimate is 0.3")
    assert (page.means, page.kinds) == ([0.5, 0.5], ["follow-the-leader"])
    assert [curve.y[-1] for curve in page.chart.curves] == approx([0.3, 0.3], abs=0.01)
    # The page says "is dropped, and keeps its bad estimate" and "pulled until its luck evens out".
    state = page.first.state
    assert state.estimates[state.pulls.argmax()] == approx(0.5, abs=0.06)
    assert state.estimates[state.pulls.argmin()] < 0.5


@on("A policy that peeks")
def test_the_peeker(page):
    # The page says "stays wrong".
    page.quotes("pulls coin 1 until the interval misses", "eight tails in a row")
    before, turned = page.after(1), page.after(2)
    assert (turned.state.pulls[0], turned.state.estimates[0]) == (8, 0)
    assert 0.5 - turned.state.upper[0] > 0.015  # so that the miss can be seen
    assert (before.chosen, before.misses[0]) == (0, False)
    assert (turned.chosen, turned.misses[0], page.last.misses[0]) == (1, True, True)
    assert page.last.state.pulls[0] == before.state.pulls[0] + 1


@on("The naive interval fails")
def test_the_naive_interval(page):
    page.quotes(r"$\ln(2/\delta)$ ends up missing in about 10% of runs. It promised 5%")
    naive, *wider = page.coverage.columns
    assert (page.kinds, page.coverage.round, page.coverage.delta) == (["peeker"], 1000, 0.05)
    assert naive.share == approx(0.103, abs=4 * naive.error)
    assert round(naive.share, 2) in (0.10, 0.11)
    page.quotes("The three wider ones keep their promises")
    assert [c.share + 4 * c.error < 0.05 for c in wider] == [True] * 3
    assert all((c.widths > naive.widths).all() for c in wider)


@on("The reward tape")
def test_the_tape(page):
    page.quotes("written out in advance. A pull only reads the next cell")
    early, trace = RewardTape(page.first), page.last.trace
    for arm, pulls in enumerate(page.last.state.pulls):
        assert early.cells(arm, 1, pulls).tolist() == trace.rewards[trace.choices == arm].tolist()
    # The page says "obeys Hoeffding".
    assert all((abs(s.means - page.means[s.arm]) <= s.widths).all() for s in early.strips)


@on(r"A union bound over $\samples \le t$")
def test_a_union_over_sample_sizes(page):
    # The page says "lies in wait for that interval".
    page.quotes(r"$\ln(2t/\delta)$")
    assert page.first.view.highlight_column == 2
    column, policy = page.coverage.columns[1], page.scenario.policies[0]
    assert (policy.kind, policy.union, column.union) == ("peeker", "round", "round")
    assert column.widths.min() == approx(sqrt(log(2000 / 0.05) / 2000))
    # The page says "gets nowhere".
    page.quotes(r"With probability $1 - \delta$ all hold at once")
    assert column.share + 4 * column.error < 0.05 / 10


@on("Every round, every arm")
def test_the_uniform_intervals(page):
    # The page says "an arm for the whole run".
    page.quotes("over the $K$ arms, covers them all")
    assert [page.clicked(n).view.highlight_column for n in (0, 1)] == [3, 4]
    (*_, one, every), state = page.coverage.columns, page.first.state
    assert one.widths[0] == approx(sqrt(log(2000 / 0.05) / (2 * state.pulls[0])))
    # The page says "the interval that UCB uses".
    assert every.widths[0] == approx(sqrt(log(4000 / 0.05) / (2 * state.pulls[0])))
    assert every.widths[0] == approx(state.bonuses[0])
    assert max(one.share, every.share) < 0.05


@on("The UCB algorithm")
def test_ucb(page):
    page.quotes(r"argmax}}\; \hat{\mu} + \sqrt{\frac{L}{2N}}", r"L = \ln(2KT/\delta)")
    # The page says "no upper limit, so each is pulled once".
    steps, trace = plain.play(page.scenario, page.scenario.policies[0]), page.first.trace
    assert page.first.state.indices.tolist() == [np.inf] * 3
    assert trace.arms.tolist() == [step.arm for step in steps]
    # The page says "a pull shrinks its own arm's interval and leaves the others alone".
    for t in range(4, page.last.cursor.round + 1):
        now, then, own = trace.at(t), trace.at(t + 1), np.arange(3) == trace.choices[t - 1]
        assert now.indices == approx(now.estimates + np.sqrt(L / (2 * now.pulls)))
        assert then.bonuses[own] < now.bonuses[own]
        assert (then.upper == now.upper)[~own].all()


@on("Your turn")
def test_the_quiz(page):
    # The page says "Which arm comes next?".
    page.quotes(r"The bonus is about $2.4/\sqrt{N}$")
    asked = [page.after(beats) for beats in range(0, len(page.written.steps), 2)]
    for state in (snapshot.state for snapshot in asked):
        assert (state.estimates + 2.4 / np.sqrt(state.pulls)).argmax() == state.arm - 1
        assert state.bonuses * np.sqrt(state.pulls) == approx([2.4] * 3, abs=0.05)
    assert [snapshot.concealed for snapshot in (*asked, page.last)] == [True] * 3 + [False]


@on("Optimism")
def test_optimism(page):
    # The page says "little known, as now, and we explore" and "estimate is high, as in this next
    # round".
    now, then = page.first, page.last
    assert now.chosen == now.state.pulls.argmin() != now.state.estimates.argmax()
    assert then.chosen == then.state.estimates.argmax() == then.state.bonuses.argmin()
    assert then.cursor.round == now.cursor.round + 1


@on("The whole run")
def test_the_history(page):
    # The page says "The tops of the intervals stay level".
    page.quotes("A poor arm is left with a wide interval")
    assert max(np.ptp(page.last.trace.at(t).upper) for t in range(200, 1001)) < 0.1
    state = page.last.state
    assert (page.lit(2), np.argmin(page.means)) == (["A"], 0)
    assert state.bonuses[0] > 5 * state.bonuses[1]


@on("Exploration that adapts")
def test_adaptive_exploration(page):
    page.quotes("26 pulls on C, and 10 on A, which is far worse", "gives both worse arms 64")
    poor, middling, _ = np.argsort(page.means)
    ucb, etc = (summary.mean_pulls[[middling, poor]].round().tolist() for summary in page.results)
    assert (ucb, etc) == ([26, 10], [64, 64])
    assert [page.scenario.arm_labels[arm] for arm in (middling, poor)] == ["C", "A"]
    assert [bar.label for bar in page.chart.curves[:2]] == ["Hoeffding UCB", "Explore-then-commit"]


@on("The cost of one round")
def test_one_round(page):
    # The page says "every interval holds its mean" and "best mean is below its index".
    # The page says "below the chosen arm's" and "costs at most the width".
    page.quotes("within one width")
    state, chosen, best = page.first.state, page.first.chosen, np.argmax(page.means)
    width = sqrt(2 * L / state.pulls[chosen])
    assert (page.first.misses.any(), chosen == best) == (False, False)
    assert page.means[best] < state.upper[best] < state.upper[chosen] < page.means[chosen] + width
    assert overlay_of(page.first).chain.terms[::3] == approx((0.8 - page.means[chosen], width))
    terms = np.array([0.8, state.upper[best], state.upper[chosen]]) - page.means[chosen]
    assert list(page.live(page.last).values()) == approx([*terms, width], abs=0.0005)
    assert [page.clicked(n).view.highlight_column for n in range(4)] == [1, 2, 3, 4]


@on("Adding up the widths")
def test_the_ledger(page):
    page.quotes(r"\underbrace{2K\sqrt{2TL}}_{\live{curve 1}}", r"\frac{dx}{\sqrt{x}} = 2\sqrt{T}")
    assert sum(n**-0.5 for n in range(1, 1001)) < 2 * sqrt(1000)
    lines = np.array([curve.after(np.array([1000]))[0] for curve in page.chart.curves])[::-1]
    assert lines[3] == approx(6 * sqrt(2000 * L))
    assert list(page.live(page.last).values()) == approx(lines[[0, 1, 3]], rel=0.003)
    own = np.diff(page.results.widths)[page.first.trace.choices == 1]  # the best arm's
    samples = np.arange(1, len(own))
    assert own[1:] == approx(np.sqrt(2 * L / samples))
    assert (abs(own[1:].cumsum() / sqrt(2 * L) - 2 * np.sqrt(samples)) < 1.5).all()
    # The page says "The largest factor" and "the best arm is charged its width".
    factors = lines[1:] / lines[:-1]
    assert factors[0] > 10 * factors[1:].max() > 10
    assert own.sum() > (lines[1] - lines[0]) / 2


@on("Without coverage, no proof")
def test_failed_coverage(page):
    page.quotes(
        r"no union bound and $\delta = 0.9$", "interval slips below its mean. **Step 1 fails"
    )
    policy, start = page.scenario.policies[0], page.first.cursor.round
    assert (policy.union, policy.delta) == ("none", 0.9)
    assert page.first.state.upper[1] < page.means[1] == max(page.means)
    assert overlay_of(page.first).sentence.startswith("Step 1 fails")
    # The page says "all but abandoned".
    assert (page.last.trace.arms[start - 1 :] == 2).sum() <= 1


@on("Then regret escapes")
def test_the_ledger_of_failed_coverage(page):
    # The page says "the same run", "Regret overtakes the summed widths" and "the rounds with a
    # miss".
    before = Shown("ucb-lecture", "Without coverage, no proof")
    assert (page.scenario, page.first.run.number) == (before.scenario, before.first.run.number)
    regret, start, ledger = page.last.trace.regret, before.first.cursor.round, page.results
    assert regret[start - 1] < ledger.widths[start]
    assert regret[-1] > ledger.widths[-1]
    missed = [t for t in range(1, 1001) if page.first.at(Cursor(t)).misses.any()]
    assert page.chart.failures.tolist() == missed


@on("How tight is it?")
def test_tightness(page):
    page.quotes("No run of a thousand crosses our bound", "it is 918.", "more than the 700")
    lit = [["Basic K√t bound"], ["Worst arm every round"], ["Square-root bound"]]
    assert [page.lit(clicks) for clicks in (1, 2, 3)] == lit
    assert (page.results[0].runs, page.results[0].crossed["slides"]) == (1000, 0)
    assert (round(page.bounds["slides"]), page.bounds["trivial"]) == (918, approx(700))
    # The page says "What both get right is the worst-case rate".
    page.quotes(r"turns $K$ into $\sqrt{K}$")
    assert page.bounds["slides-sqrt-kt"] == approx(1.1 + sqrt(2 * 2 * 1000 * L))


@on(r"$\sqrt{T}$, measured")
def test_the_square_root(page):
    page.quotes("slope is just above 1/2, the excess coming from $L$", "has beaten $T^{2/3}$")
    (ucb, etc, _), result = page.results.slopes, page.results
    assert page.kinds[:2] == ["ucb-hoeffding", "etc"]
    assert 0.5 < ucb < 0.6 < etc
    without = result.regret_mean[:, 0] / np.sqrt(np.log(4 * result.values / 0.05))
    assert np.polyfit(np.log(result.values), np.log(without), 1)[0] == approx(0.5, abs=0.03)


@on(r"Two arms, $1/\sqrt{T}$ apart")
def test_two_close_arms(page):
    # The page says "overlap to the end".
    page.quotes("Here $T = 1000$", "A, by 0.03", "B got half the pulls")
    assert page.means[0] - page.means[1] == approx(0.03) == round(page.scenario.horizon**-0.5, 2)
    states = [page.last.trace.at(t) for t in range(1, 1001)]
    assert all(state.lower.max() < state.upper.min() for state in states)
    assert page.last.state.pulls[1] == approx(500, abs=25)
    page.quotes("most of the pulls in about one run in six", "over a third of them on average")
    pulls = compare(page.scenario, 2000)[0].final_regret / 0.03
    assert ((pulls > 500).mean(), pulls.mean() > 1000 / 3) == (approx(1 / 6, abs=0.025), True)
    assert (page.first.view.means_hidden, page.last.view.means_hidden) == (True, False)


@on("The hardest gap")
def test_the_hardest_gap(page):
    page.quotes("A tiny gap costs little", r"between, at a few times $1/\sqrt{T}$")
    gaps, regret = page.results.values, page.results.regret_mean
    assert (regret[[1, -1]] < 0.6 * regret.max(axis=0)).all()
    assert all(1.5 < gap * sqrt(1000) < 6 for gap in gaps[regret.argmax(axis=0)])
    page.quotes(r"$\sqrt{T}/2 = 15.8$", "Thompson sampling peaks near 13")
    assert round(sqrt(page.scenario.horizon) / 2, 1) == 15.8
    assert regret[:, page.kinds.index("thompson")].max() == approx(13, abs=1)


@on("What to remember")
def test_the_summary(page):
    # The page says "explores only where it may pay".
    page.quotes(r"\tilde{O}(\sqrt{KT})")
    trace = page.last.trace
    assert all(trace.at(t).indices.max() >= max(page.means) for t in range(1, 1001))
    assert trace.regret[-1] < sqrt(3 * 1000 * L)
