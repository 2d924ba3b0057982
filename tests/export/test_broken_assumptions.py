"""A broken assumption is said wherever its result is."""

import warnings
from dataclasses import replace

import pytest
from pypdf import PdfReader

import bandit_explorer as be
from bandit_explorer.cli import main
from bandit_explorer.io.documents import document_file
from bandit_explorer.lessons.lesson import Lesson, Page
from bandit_explorer.presentation import assumptions
from bandit_explorer.render import typeset
from tests.support.exports import words
from tests.support.leaderboards import VIEWS_OF_A_SCENARIO
from tests.support.linear_bandits import suited_to
from tests.support.samples import alone, coins, gaussians

pytestmark = pytest.mark.usefixtures("qapp")

BROKEN = "assumes rewards in [0, 1], but an arm can pay outside that"
SCENARIO = be.Scenario(
    arms=gaussians(100, 110, sd=30),
    policies=[be.Ucb1()],
    horizon=20,
    runs=3,
    sweep=be.Sweep(vary="horizon", values=[10, 20], runs=2),
)
SOUND = replace(SCENARIO, arms=coins(0.2, 0.8))
CALLS = {
    "simulate": be.simulate,
    "bounds": be.bounds,
    "compare": be.compare,
    "sweep": be.sweep,
    "figure": lambda scenario: be.figure(scenario, size=(320, 180)),
}


@pytest.mark.parametrize("call", CALLS)
def test_a_function_warns_at_the_scripts_own_line(call):
    typeset.load()  # One of its libraries has a warning of its own as it is first imported.
    with pytest.warns(be.AssumptionWarning) as caught:
        CALLS[call](SCENARIO)
    assert [(str(each.message), each.filename) for each in caught] == [
        (f"UCB1 {BROKEN}.", __file__)
    ]
    with warnings.catch_warnings(action="error"):
        CALLS[call](SOUND)


@pytest.mark.parametrize(
    "line",
    [
        "run a.toml",
        "bounds a.toml",
        "compare a.toml",
        "compare a.toml -o a.png --size 320x180",
        "sweep a.toml -o a.csv",
        "export a.toml -o a.csv",
        "export lesson.toml -o a.pdf",
        "export lesson.toml --page 2 -o a.svg",
    ],
)
def test_a_command_says_it_once_on_standard_error(line, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for scenario, said in ((SCENARIO, [f"warning: UCB1 {BROKEN}."]), (SOUND, [])):
        be.save(scenario, "a.toml")
        pages = [Page.read(scenario), Page.read(scenario, view="histogram")]
        document_file.write(Lesson(pages=pages), "lesson.toml")
        assert main(line.split()) == 0
        assert capsys.readouterr().err.splitlines() == said


@pytest.mark.parametrize("view", [view for view in VIEWS_OF_A_SCENARIO if view != "tail"])
def test_every_figure_says_it_once_even_with_no_title_and_no_legend(view, tmp_path):
    policy, broken = be.UcbHoeffding(), BROKEN
    if view in ("counts", "kappa", "sum-f"):
        policy, broken = be.UcbAnytime(sigma=1), "assumes σ = 1, but the noisiest arm needs 30"
    scenario = suited_to(view, replace(SCENARIO, policies=[policy]))
    be.save_figure(scenario, path := tmp_path / "a.pdf", view=view, title=False, legend=False)
    assert len(PdfReader(path).pages) == 1
    assert words(path).count(broken) == 1


def test_the_chart_beside_the_arms_speaks_for_the_other_policies(tmp_path):
    scenario = replace(SCENARIO, runs=1, policies=[be.Thompson(), be.Ucb1(), be.Exp3()])
    be.save_figure(scenario, path := tmp_path / "a.pdf")
    assert f"Warning: Each of UCB1 and Exp3 {BROKEN}." in words(path)


def test_a_sweep_says_what_only_some_of_its_points_break():
    scenario = alone(be.UcbAnytime(), coins(0.2, 0.8), 10)
    with pytest.warns(be.AssumptionWarning, match="^In part of the sweep, .* assumes σ = 0.1, but"):
        be.sweep(scenario, "policies.1.sigma", [0.1, 1], runs=2)


def test_many_policies_that_break_one_assumption_are_counted():
    policies = [be.UcbHoeffding(delta) for delta in (0.1, 0.2, 0.3, 0.4)]
    said = assumptions.broken(replace(SCENARIO, policies=policies))
    assert said == [f"Each of 4 policies {BROKEN}."]


@pytest.mark.parametrize("choices", [{"rounds": "4:5", "exercise": True}, {"view": "histogram"}])
def test_a_latex_table_prints_it(choices, tmp_path):
    for scenario, count in ((SCENARIO, 1), (SOUND, 0)):
        be.save_figure(scenario, sheet := tmp_path / "a.tex", **choices)
        assert sheet.read_text().count("Warning: UCB1 assumes rewards in") == count


def test_it_does_not_quote_the_extremes_of_a_table():
    arms = [be.Empirical([1041, 2573296]), be.Empirical([1, 2])]
    (said,) = assumptions.broken(alone(be.Thompson(sigma=1), arms))
    assert said.endswith("assumes σ = 1, but the noisiest arm needs about 1,300,000.")
