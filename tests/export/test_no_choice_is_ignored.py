"""Every flag and keyword changes the result, or is refused."""

import argparse
import functools
import re
from dataclasses import replace

import pytest

import bandit_explorer as be
from bandit_explorer.cli import main
from bandit_explorer.cli.commands import COMMANDS
from bandit_explorer.cli.flags import file_options
from bandit_explorer.io import class_file
from bandit_explorer.io.documents import document_file
from bandit_explorer.lessons.lesson import Lesson, Page
from bandit_explorer.presentation.charts.registry import CHARTS
from bandit_explorer.presentation.figure_request import CHOICES
from tests.support.contexts import FORMS
from tests.support.exports import share_experiments
from tests.support.leaderboards import VIEWS_OF_A_SCENARIO
from tests.support.linear_bandits import ring
from tests.support.samples import coins

pytestmark = pytest.mark.usefixtures("qapp")

SCENARIO = be.Scenario(
    arms=coins(0.2, 0.7, 0.5, 0.4, 0.3),
    policies=[be.UcbHoeffding(0.9, union="all"), be.UcbAnytime(sigma=0.5)],
    horizon=40,
    seed=3,
    sweep=be.Sweep(vary="gap", values=[0.1, 0.3], runs=3),
)
# For each keyword, values that are not the usual one. One of them must make a difference.
OF_THE_SCENE = {
    "names": [False],
    "sheet": [1],
    "round": [17],
    "phase": ["update", "compare"],
    "run": [2],
    "policy": [2, 3],
    "beside": [2, 1],
    "same_history": [True],
    "arm": [4, 5],
    "epsilon": [0.11],
    "notation": ["book"],
    "spread": [True],
    "violins": [True],
    "smooth": [7],
    "all_policies": [False],
    "plane": [(3, 1)],
    "coordinate": [3],
    "detail": ["picture"],
    "scale": ["log-t", "log", "log-x", "linear"],
    "bounds": ["trivial"],
    "cursor": [True],
    "title": [False],
    "legend": [False],
}
OF_THE_FORM = {
    "size": (400, 200),
    "dpi": 200,
    "text_size": 1.3,
    "theme": "dark",
    "transparent": True,
    "title": False,
    "legend": False,
    "metadata": True,
    "fps": 2,
    "exercise": True,
    "answers": True,
    "rounds": "2:3",
    "view": "pulls",
}


def test_every_keyword_is_tried():
    # The tests of secrets hold `means` and `ghost`, which are accepted wherever they keep their
    # promise. `follow` is accepted either way, and is tried by itself.
    assert {*OF_THE_SCENE, *OF_THE_FORM, "means", "ghost", "follow"} == CHOICES


def written(scenario, folder, format, **choices):
    """The bytes of all that is written, less a PDF's dates and ids; None if it is refused."""
    for old in folder.glob("out*"):
        old.unlink()
    if format not in ("csv", "tex"):
        choices = {"size": (320, 240)} | choices
    try:
        be.save_figure(scenario, folder / f"out.{format}", **choices)
    except be.BanditError:
        assert list(folder.glob("out*")) == []
        return None
    return without_stamps(b"".join(path.read_bytes() for path in sorted(folder.glob("out*"))))


def without_stamps(data):
    return re.sub(rb"D:\d{14}|\d{4}-\d\d-\d\dT[\d:]{8}|uuid:[\w-]+|/ID \[.*?\]", b"", data)


def scenario_for(view):
    """The scenario, with a second policy of the kind that a proof is about."""
    scenario = SCENARIO
    if view in CHARTS and CHARTS[view].needs_experiment():
        scenario = replace(scenario, runs=30 if view == "coverage" else 5)
    if view == "ellipse":
        return ring(5, be.LinUcb(), be.LinThompson(), more=1)
    if view == "lines":
        return replace(FORMS["drawn"], policies=[be.LinUcb(), be.LinThompson()])
    if view in ("mean-regret", "histogram"):
        # This policy's bound is for T only, which is n in the book.
        return replace(scenario, policies=[be.ExploreThenCommit(), *scenario.policies])
    if view in ("ledger", "coverage"):
        return replace(scenario, policies=[*scenario.policies, be.UcbHoeffding(0.01)])
    if view in ("counts", "kappa", "sum-f"):
        return replace(scenario, policies=[*scenario.policies, be.UcbAnytime("t^9", sigma=0.5)])
    return scenario


@pytest.mark.parametrize(
    ("view", "format"),
    [
        *((view, format) for view in VIEWS_OF_A_SCENARIO for format in ("png", "csv")),
        ("arms", "tex"),
    ],
)
def test_a_choice_of_what_to_show(view, format, tmp_path, monkeypatch):
    share_experiments(monkeypatch)
    write = functools.partial(written, scenario_for(view), tmp_path, format, view=view)
    if view == "histogram" and format == "png":  # A flag needs this width for all its words.
        write = functools.partial(write, size=(640, 200))
    if view in ("mean-regret", "histogram") and format == "png":
        write = functools.partial(write, bounds="etc")  # This is the one that is for T only.
    moment = {"round": 9}
    usual = write(**moment)
    if usual is None:  # The view is the same in every round.
        moment = {}
        usual = write()
    assert usual
    ignored = [
        key
        for key, values in OF_THE_SCENE.items()
        if _is_ignored((write(**moment | {key: value}) for value in values), usual)
    ]
    if "notation" in ignored and moment:  # A chart may name the horizon only when it reaches it.
        assert write(notation="book") not in (None, write())
        ignored.remove("notation")
    assert ignored == []
    has_chart_that_follows = view == "dashboard" or (view in CHARTS and CHARTS[view].can_follow())
    can_follow = format == "png" and has_chart_that_follows
    assert (write(**moment, follow=False) != usual) == can_follow


def _is_ignored(results, usual):
    """Whether some value is accepted, and none makes a difference."""
    is_accepted = False
    for result in results:
        if result not in (None, usual):
            return False
        is_accepted |= result is not None
    return is_accepted


@pytest.mark.parametrize("format", ["png", "svg", "pdf", "gif", "mp4", "csv", "tex"])
def test_a_choice_of_form(format, tmp_path, monkeypatch):
    moment = {"rounds": "8:9", "view": "regret"} if format in ("gif", "mp4") else {}
    write = functools.partial(written, SCENARIO, tmp_path, format)
    usual = write(**moment)
    assert usual == write(**moment), "the same choices must give the same bytes"
    share_experiments(monkeypatch)
    ignored = [key for key, value in OF_THE_FORM.items() if write(**moment | {key: value}) == usual]
    assert ignored == []


@pytest.mark.parametrize("format", ["pdf", "png", "csv", "tex"])
def test_a_choice_for_a_lessons_page(format, tmp_path):
    page = Page.read(
        SCENARIO, round=9, detail="formula", title="A page", notes="A note", beats=["round"]
    )
    document_file.write(Lesson(pages=[page]), lesson := tmp_path / "lesson.toml")

    def write(**choices):
        size = {} if format in ("csv", "tex") else {"size": (320, 240)}
        try:
            be.save_deck(lesson, out := tmp_path / f"out.{format}", page=1, **size | choices)
        except be.BanditError:
            return None
        return without_stamps(out.read_bytes())

    tried = {key: values[0] for key, values in OF_THE_SCENE.items()} | OF_THE_FORM
    tried |= {"follow": True, "means": False, "beats": True, "notes": True}
    usual = write()
    assert usual
    assert [key for key, value in tried.items() if write(**{key: value}) == usual] == []


def test_a_switch_that_asks_for_what_holds_anyway_is_accepted(tmp_path):
    same = {"metadata": False, "title": True, "follow": False, "cursor": False, "means": True}
    assert written(SCENARIO, tmp_path, "csv", **same) == written(SCENARIO, tmp_path, "csv")


def test_a_line_marks_the_round_on_a_chart_of_many_runs(tmp_path):
    write = functools.partial(written, scenario_for("mean-regret"), tmp_path, "png")
    pictures = [write(view="mean-regret", round=round, cursor=True) for round in (9, 17)]
    assert None not in pictures
    assert pictures[0] != pictures[1]


# A value for each flag that is no keyword of a figure.
FLAGS = {
    "--page": "2",
    "--regret": "best-fixed",
    "--run": "2",
    "--runs": "4",
    "--policy": "2",
    "--vary": "policies.2.sigma",
    "--values": "0.2,0.4",
    "--range": "0.1:0.9:3",
    "--worst-gaps": "0.1,0.2",
    "--size": "400x200",
    "--dpi": "200",
    "--text-size": "1.3",
    "--theme": "dark",
    "--scale": "log",
    "--bounds": "trivial",
    "--detail": "picture",
    "--view": "best-arm",
}
# These say how a result is made or where it goes, and have tests of their own.
HOW = {"--help", "--output", "--workers", "--allow-code"}


def flags_of(command):
    parser = argparse.ArgumentParser()
    parser.add_argument("--page")
    file_options(parser.add_argument)
    COMMANDS[command].add_options(parser.add_argument)
    flags = (flag for action in parser._actions for flag in action.option_strings)
    return [flag for flag in flags if flag.startswith("--") and flag not in HOW]


@pytest.mark.parametrize("command", ["run", "bounds", "compare", "sweep", "check"])
def test_a_flag_of_a_command_that_prints(command, tmp_path, capsys, shared_class_host):
    arms = [be.Bernoulli(0.8, changes=[(9, 0.1)]), be.Bernoulli(0.4)]
    if command == "bounds":
        arms = [be.Bernoulli(mean_from="uniform(0, 1)")] * 2
    sweep = be.Sweep(vary="policies.1.delta", values=[0.1, 0.3], runs=3)
    scenario = replace(SCENARIO, arms=arms, runs=3, sweep=sweep)
    if command == "check":
        scenario = scenario.with_policy(1, be.Ucb1())
    be.save(scenario, source := tmp_path / "a.toml")
    (tmp_path / "mine.py").write_text(class_file.STARTER)
    needed = ["--python", f"{tmp_path}/mine.py:Mine", "--runs", "2"] if command == "check" else []

    def printed(*words):
        status = main([command, str(source), *needed, *words])
        text = capsys.readouterr().out
        return None if status == 2 else text

    usual = printed()
    assert usual
    tried = {flag: [flag, FLAGS[flag]] if flag in FLAGS else [flag] for flag in flags_of(command)}
    if command == "bounds":  # Where no mean changes, the two kinds of regret are one.
        del tried["--regret"]
    assert [flag for flag, words in tried.items() if printed(*words) == usual] == []


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("export easy --exercise --rounds 4:6 -o x.pdf", "it is for a table"),
        ("export easy --view history --beside 2 -o x.png", "beside: would change nothing"),
        ("export switch --no-means -o d.csv", "Regret is hidden with the true means"),
        ("export easy --metadata -o x.pdf", "only a .png or an .svg can be reopened"),
        ("compare easy --theme dark", "theme: is for a figure; name one with -o"),
        ("compare easy --runs 1000000 -o nowhere/x.png", "its folder does not exist"),
        ("sweep easy --vary gap --values 0.1 --runs 1000000 -o nowhere/x.png", "does not exist"),
        ("export testbed --view mean-regret -o nowhere/x.png", "its folder does not exist"),
    ],
)
def test_a_refusal_is_one_line_and_comes_before_any_work(
    words, cause, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("bandit_explorer.experiments.execution.run_specs", pytest.fail)
    assert main(words.split()) == 2
    out, errors = capsys.readouterr()
    (line,) = errors.splitlines()
    assert (out, cause in line, list(tmp_path.iterdir())) == ("", True, [])
