"""What the tour says of its pages and of the keys; and what the ready scenarios' titles say."""

from dataclasses import replace

import numpy as np
import pytest

import bandit_explorer as be
from bandit_explorer.app.actions import MENUS
from bandit_explorer.base.cursor import USUAL_PHASES, Cursor
from bandit_explorer.experiments.request import USUAL_RUNS
from bandit_explorer.io import library
from bandit_explorer.presentation.charts.registry import chart_of
from tests.lessons.pages import Pages, clearly_below, lesson

on = Pages("tour")
COMMANDS = {key: c.id for menu in MENUS.values() for c in menu for key in c.keys.split()}


def commands(keys):
    return " ".join(COMMANDS[key] for key in keys.split())


def paid(trace, arm):
    return trace.rewards[trace.arms == arm]


def test_every_page_has_a_test():
    assert on.untested() == []


@on("Welcome")
def test_welcome(page):
    page.quotes("Three bent coins, a thousand tosses")
    assert (len(set(page.means)), page.scenario.horizon, page.written.layout) == (3, 1000, "title")
    assert commands("PgDown PgUp") == "advance retreat"


@on("An arm")
def test_an_arm(page):
    # The page says "the average of what it has paid" and "true mean".
    page.quotes("pays 1 or 0")
    trace, state = page.last.trace, page.last.state
    averages = [paid(trace, arm)[: state.pulls[arm - 1]].mean() for arm in (1, 2, 3)]
    assert (set(trace.rewards), state.estimates) == ({0, 1}, pytest.approx(averages))
    assert np.isnan(state.upper).all()  # intervals are for the next page
    assert (page.clicked(1).view.means_hidden, page.last.view.means_hidden) == (True, False)


@on("An interval")
def test_an_interval(page):
    page.quotes("A has had few pulls, so its interval is wide", "B has had the most")
    early, late = page.clicked(1), page.last
    assert (
        early.view.highlight_arm == early.state.pulls.argmin() == early.state.bonuses.argmax() == 0
    )
    assert late.view.highlight_arm == late.state.pulls.argmax() == late.state.bonuses.argmin() == 1


@on("Be optimistic")
def test_optimism(page):
    # The page says "The top of an interval" and "pulls the highest index".
    page.quotes("C gets a turn, though B looks")
    state = page.first.state
    assert (state.upper, state.arm) == (pytest.approx(state.indices), state.indices.argmax() + 1)
    assert (state.arm, state.estimates.argmax() + 1) == (3, 2)
    cursors = [page.clicked(clicks).cursor for clicks in range(4)]
    assert cursors == [Cursor(state.round, phase) for phase in USUAL_PHASES]
    page.quotes("Z shows the numbers")
    assert commands("Z") == "detail"


@on("Regret")
def test_regret(page):
    # The page says "the gap between its mean and the best", "regret flattens" and "Space plays".
    regret = page.last.trace.regret
    assert regret[-1] == pytest.approx(sum(0.75 - page.means[a - 1] for a in page.last.trace.arms))
    assert regret[-1] - regret[499] < 0.2 * regret[499]
    assert (commands("Space"), page.last.cursor.completed) == ("play", 1000)


@on("Against the bounds")
def test_the_bounds(page):
    page.quotes("holds in 95% of runs", "over four times this run's regret")
    chart = chart_of(page.last)
    ends = [mark.after(np.array([1000]))[0] for mark in chart.bounds]
    assert len(ends) == 2
    assert min(ends) > 4 * page.last.trace.regret[-1]
    assert page.last.scenario.policies[0].delta == 0.05


@on("Each arm over time")
def test_the_history(page):
    # The page says "The tops of the intervals stay level".
    page.quotes("A's interval stays wide")
    assert max(np.ptp(page.last.trace.at(t).upper) for t in range(200, 1001)) < 0.1
    assert (page.lit(1), page.last.state.bonuses[0] > 0.5) == (["A"], True)


@on("What if?")
def test_editing(page):
    # The page says "on the same luck" and "Backspace puts the page back".
    page.quotes("C's mean has risen")
    assert (page.last.view.strip, commands("Backspace")) == (True, "as-written")
    old = paid(page.last.earlier.trace, 3)
    new = paid(page.last.trace, 3)[: len(old)]
    assert set(new - old) == {0, 1}  # a raised mean only turns losses into wins


@on("Two policies, the same luck")
def test_side_by_side(page):
    # The page says "n-th pulls of an arm pay the same".
    page.quotes("V shows two policies side by side")
    one, other = (snapshot.trace for snapshot in page.first.pair)
    assert (commands("V"), one.policy == other.policy) == ("beside", False)
    for arm in (1, 2, 3):
        assert {a - b for a, b in zip(paid(one, arm), paid(other, arm), strict=False)} == {0}


@on("Is that typical?")
def test_many_runs(page):
    page.quotes("M turns one run into a thousand", "X changes the chart", "S sweeps")
    assert (commands("M X S"), page.results[0].runs) == ("many next-chart sweep", 1000)
    page.quotes("Click a bar to open one of its runs")
    assert page.chart.target(int(page.chart.unlisted[0].y.argmax()), abs).runs
    assert USUAL_RUNS == 1000


@on("Let the class take part")
def test_taking_part(page):
    page.quotes("Q hides the indices and asks the class", "A starts a game")
    assert commands("Q A") == "predict game"
    assert (page.first.asks, np.isnan(page.first.heights).all()) == (True, True)


@on("Teach with it")
def test_teaching(page):
    # The page says "Lessons ▸ Close".
    page.quotes("F5** presents", "seven more lessons", "Ctrl+M** adds", "F1** lists")
    page.quotes("Ctrl+E** exports", "Ctrl+K** finds")
    assert commands("F5 Ctrl+M F1 Ctrl+E Ctrl+K") == "present add-page keys export search"
    assert len(set(library.LESSONS) - {"tour"}) == 7
    assert "close-lesson" in [command.id for command in MENUS["&Lessons"]]


@pytest.mark.parametrize(
    ("name", "authors"),
    [
        ("ucb-lecture", "Janson and Sham Kakade"),
        ("chapter-8", "Szepesvári"),
        ("thompson-sampling", "Thompson (1933)"),
        ("linear-bandits", "Abbasi-Yadkori"),
        ("ten-armed-testbed", "Sutton and Barto"),
        ("changing-arms", "Garivier and Moulines"),
        ("ab-test", "J. Nathan Matias"),
    ],
)
def test_a_lecture_credits_its_source(name, authors):
    assert authors in lesson(name).credit


def ready(name, title):
    scenario = be.load(name)
    assert title in scenario.title == library.title_of(name)
    return scenario, sorted(arm.mean for arm in scenario.arms)


def test_the_menu_has_eleven_ready_scenarios_and_each_plays():
    assert len(library.SCENARIOS) == 11
    for scenario in map(be.load, library.SCENARIOS):
        for trace in be.simulate(replace(scenario, horizon=100)):
            assert (len(trace.arms), trace.policy.warning(scenario.environment)) == (100, "")


def test_the_ready_scenarios_have_the_arms_that_their_titles_promise():
    *_, second, best = ready("easy", "one arm stands out")[1]
    assert best - second >= 0.5
    assert ready("close-call", "50% against 53%")[1] == [0.5, 0.53]
    assert [a.kind for a in ready("many-arms", "thirty coins")[0].arms] == ["bernoulli"] * 30
    assert len({arm.sd for arm in ready("unequal-noise", "Unequal noise")[0].arms}) == 4


def test_kl_intervals_pay_on_rare_clicks():
    scenario, means = ready("rare-clicks", "Rare clicks: where KL intervals pay")
    pair = replace(scenario, policies=scenario.policies[:2], horizon=5000)
    assert ([p.kind for p in pair.policies], means[-1] <= 0.05) == (["kl-ucb", "ucb1"], True)
    assert clearly_below(*be.compare(pair, 50, workers=1))


def test_a_window_notices_the_switch():
    scenario, _ = ready("switch", "the best coin gets worse halfway")
    ucb, window = be.simulate(scenario)
    before, after = ucb.means_in(np.array([0, 1]) + scenario.horizon // 2)
    assert (before.argmax(), after.argmax(), before[1]) == (0, 1, after[1])
    assert (window.policy.kind, window.regret[-1] < ucb.regret[-1] / 2) == ("sw-ucb", True)


def test_the_unlucky_start():
    scenario, _ = ready("unlucky-start", "the best arm loses four times")
    ucb, leader = be.simulate(scenario)
    assert scenario.arms[0].mean > scenario.arms[1].mean
    assert paid(ucb, 1)[:5].tolist() == [0, 0, 0, 0, 1]
    assert (ucb.arms == 1).mean() > 0.5 > (leader.arms == 1).mean()
