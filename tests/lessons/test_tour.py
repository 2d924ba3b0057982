"""What the tour says of its pages and of the keys; and what the ready scenarios' titles say."""

from dataclasses import replace

import numpy as np
import pytest

import bandit_explorer as be
from bandit_explorer.app.actions import MENUS
from bandit_explorer.base.cursor import Cursor, Phase
from bandit_explorer.experiments.request import USUAL_RUNS
from bandit_explorer.io import library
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
    page.says("the top of the block its index", "the arm whose index is highest")
    state = page.first.state
    assert (state.upper, state.arm) == (pytest.approx(state.indices), state.indices.argmax() + 1)
    page.says("Press PageDown to move on. Here that steps through one round")
    cursors = [page.after(beats).cursor for beats in range(len(page.written.steps) + 1)]
    assert cursors == [Cursor(state.round, phase) for phase in Phase]
    assert commands("PgDown PgUp") == "advance retreat"


@on("Play, step, scrub")
def test_playing(page):
    page.says("Space plays, the arrow keys step", "the bounds that apply", "plays to the end")
    assert commands("Space Right Left") == "play forward back"
    assert (page.chart.title, "slides" in page.bounds) == ("Regret", True)
    assert page.after(1).cursor.completed == page.scenario.horizon


@on("Change anything")
def test_editing(page):
    page.says("Drag a true mean", "on the same luck", "Backspace puts the page back")
    assert (page.first.view.means_hidden, commands("Backspace")) == (False, "as-written")
    old = paid(page.first.trace, 3)
    new = paid(be.simulate(page.scenario.with_arm(2, be.Bernoulli(0.6)))[0], 3)[: len(old)]
    assert set(new - old) == {0, 1}  # a raised mean only turns losses into wins


@on("Two policies, one tape")
def test_side_by_side(page):
    page.says("V shows two policies side by side", "n-th pulls of an arm pay the same")
    one, other = (snapshot.trace for snapshot in page.first.pair)
    assert (commands("V"), one.policy == other.policy) == ("beside", False)
    for arm in (1, 2, 3):
        assert {a - b for a, b in zip(paid(one, arm), paid(other, arm), strict=False)} == {0}


@on("Is that typical?")
def test_many_runs(page):
    page.says("M turns one run into a thousand", "X changes the chart", "S sweeps")
    assert (commands("M X S"), page.results[0].runs) == ("many next-chart sweep", 1000)
    page.says("Click a bar to open one of its runs")
    assert page.chart.target(int(page.chart.unlisted[0].y.argmax()), abs).runs
    assert USUAL_RUNS == 1000


@on("Let the class take part")
def test_taking_part(page):
    page.says("Q hides the indices and asks the class", "A starts a game", "The Proofs menu")
    assert (commands("Q A"), "&Proofs" in MENUS) == ("predict game", True)
    assert (page.first.asks, np.isnan(page.first.heights).all()) == (True, True)


@on("Teach with it")
def test_teaching(page):
    page.says("F5 presents", "two whole lectures", "Ctrl+M adds", "F1 lists", "Lessons ▸ Close")
    assert commands("F5 Ctrl+M F1") == "present add-page keys"
    assert len(set(library.LESSONS) - {"tour"}) == 2
    assert "close-lesson" in [command.id for command in MENUS["&Lessons"]]


@pytest.mark.parametrize(
    ("name", "authors"), [("ucb-lecture", "Janson and Sham Kakade"), ("chapter-8", "Szepesvári")]
)
def test_a_lecture_credits_its_source(name, authors):
    assert authors in lesson(name).credit


def ready(name, title):
    scenario = be.load(name)
    assert title in scenario.title == library.title_of(name)
    return scenario, sorted(arm.mean for arm in scenario.arms)


def test_the_menu_has_six_ready_scenarios_and_each_plays():
    assert len(library.SCENARIOS) == 6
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
    assert clearly_below(*be.compare(pair, 8, workers=1))


def test_the_unlucky_start():
    scenario, _ = ready("unlucky-start", "the best arm loses four times")
    ucb, leader = be.simulate(scenario)
    assert scenario.arms[0].mean > scenario.arms[1].mean
    assert paid(ucb, 1)[:5].tolist() == [0, 0, 0, 0, 1]
    assert (ucb.arms == 1).mean() > 0.5 > (leader.arms == 1).mean()
