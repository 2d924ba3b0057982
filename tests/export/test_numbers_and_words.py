"""A figure or a table says what it shows, and shows no more than has happened."""

import csv
from dataclasses import replace

import numpy as np
import pytest

import bandit_explorer as be
from bandit_explorer.base.cursor import Cursor, Phase
from bandit_explorer.cli import main
from bandit_explorer.experiments.execution import run_experiment
from bandit_explorer.experiments.request import Ready
from bandit_explorer.io import class_file, library
from bandit_explorer.io.documents import document_file
from bandit_explorer.io.exports.round_tables import tabular
from bandit_explorer.lessons.lesson import Lesson, Page
from bandit_explorer.presentation.charts.registry import chart_of
from bandit_explorer.presentation.compute import snapshot_of
from bandit_explorer.presentation.figure_spec import FigureSpec
from bandit_explorer.presentation.game import deal_game, game_snapshot
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.render.arms.drawing import ArmsDrawing
from bandit_explorer.render.export.encoding import image
from bandit_explorer.render.export.figure import FigureContent
from tests.support.lecturer import painted_texts
from tests.support.samples import alone, coins, gaussians, shown

pytestmark = pytest.mark.usefixtures("qapp")


def texts_of(snapshot, view):
    return painted_texts(
        lambda: image(FigureContent(snapshot, view), FigureSpec(width=640, height=360))
    )


def test_the_tape_gives_the_mean_of_its_cells_whatever_the_policy_makes_of_them():
    scenario = alone(be.EpsilonGreedy(0.5, step=0.9, initial=5), gaussians(0, 1), 30)
    (trace,) = be.simulate(scenario)
    texts = texts_of(shown(scenario, "tape"), "tape")
    for arm in (1, 2):
        rewards = trace.rewards[trace.arms == arm]
        assert f"{len(rewards)} read, mean {rewards.mean():.3f}".replace("-", "−") in texts


@pytest.mark.parametrize(("realised", "bounds"), [(False, ["trivial"]), (True, [])])
def test_the_ceiling_of_pseudo_regret_is_not_drawn_on_realised_regret(realised, bounds):
    scenario = replace(alone(be.Uniform(), gaussians(0, 0.1, sd=5), 10), runs=20)
    chart = chart_of(shown(scenario, "histogram", realised=realised))
    assert [mark.evaluation.bound.id for mark in chart.bounds] == bounds


def policy_column(capsys, *words):
    assert main([*map(str, words)]) == 0
    rows = csv.DictReader(capsys.readouterr().out.splitlines())
    return list(dict.fromkeys(row["policy"] for row in rows))


@pytest.mark.parametrize("command", ["run", "bounds", "compare", "sweep"])
def test_policies_of_one_kind_are_named_by_what_differs(command, tmp_path, capsys):
    greedy = [be.EpsilonGreedy(epsilon, step=0.5) for epsilon in (0.1, 0.2, 0.2)]
    scenario = be.Scenario(
        arms=coins(0.2, 0.8),
        policies=[*greedy, be.Ucb1(), be.Ucb1(name="Ours"), be.Uniform(name="Ours")],
        horizon=5,
        runs=2,
        sweep=be.Sweep(vary="horizon", values=[5], runs=2),
    )
    be.save(scenario, path := tmp_path / "a.toml")
    assert policy_column(capsys, command, path) == [
        "epsilon-greedy (ε = 0.1)",
        "epsilon-greedy (ε = 0.2) #2",
        "epsilon-greedy (ε = 0.2) #3",
        "ucb1",
        "Ours (UCB1)",
        f"Ours ({be.Uniform.title})",
    ]


def test_classes_of_one_name_are_named_by_their_files_and_never_by_a_folder(tmp_path, capsys):
    for name in ("ann.py", "bo.py"):
        (tmp_path / name).write_text(class_file.STARTER)
    be.save(alone(be.Ucb1(), coins(0.2, 0.8), 5), path := tmp_path / "a.toml")
    classes = [f"{tmp_path / name}:Mine" for name in ("ann.py", "bo.py")]
    added = ["--python", classes[0], "--python", classes[1]]
    names = policy_column(capsys, "compare", path, "--runs", 2, *added)
    assert names == ["ucb1", "Mine (ann.py)", "Mine (bo.py)"]
    scenario = replace(be.load(path), policies=[be.PythonPolicy(each) for each in classes])
    assert scenario.policy_labels == ("Mine, ann.py", "Mine, bo.py")


def test_a_table_of_this_moment_ends_with_it_and_latex_has_its_names_in_words(tmp_path):
    be.save_figure("easy", sheet := tmp_path / "a.tex", view="regret", round=8, bounds="slides")
    _, heading, *rows, _ = sheet.read_text().splitlines()
    assert [row.split(" & ")[0] for row in rows] == [f"{{{t}}}" for t in range(1, 9)]
    assert "bound:" not in heading
    assert "{Basic K" in heading
    be.save_figure("easy", table := tmp_path / "a.csv", view="regret", round=8, bounds="slides")
    heading, *rows = table.read_text().splitlines()
    assert (heading.endswith("bound:slides"), len(rows)) == (True, 8)


@pytest.mark.parametrize("view", ["mean-regret", "histogram", "decomposition", "sweep", "tape"])
def test_no_latex_table_has_a_name_meant_for_programs(view, tmp_path):
    sweep = be.Sweep(vary="horizon", values=[5, 9], worst_gaps=[0.2], runs=2)
    scenario = replace(alone(be.UcbHoeffding(), coins(0.2, 0.8), 9), runs=3, sweep=sweep)
    be.save_figure(scenario, sheet := tmp_path / "a.tex", view=view)
    assert not any(name in sheet.read_text() for name in (r"\_", "bound:", "ucb-hoeffding"))


@pytest.mark.parametrize("view", ["mean-regret", "decomposition", "coverage", "bias", "sweep"])
def test_a_chart_of_an_experiment_that_lacks_runs_says_so(view):
    sweep = be.Sweep(vary="horizon", values=[5, 9], runs=50)
    scenario = replace(alone(be.Ucb1(), coins(0.2, 0.8), 9), runs=50, sweep=sweep)
    finished = shown(scenario, view)
    assert not any("nfinished" in text for text in texts_of(finished, view))
    request = finished.result.request
    specs, conclude = request.experiment(request, lambda share: None)
    few = {spec: replace(spec, runs=2) for spec in specs}
    found = run_experiment(list(few.values()))
    early = conclude({spec: found[short] for spec, short in few.items()})
    unfinished = replace(finished, result=Ready(request, early))
    assert "Unfinished: 2 of 50 runs" in texts_of(unfinished, view)


def hidden(scenario, round, phase=Phase.DRAW, **options):
    view = ViewState(means_hidden=True, **options)
    return snapshot_of(Scene(scenario, Cursor(round, phase), view))


@pytest.mark.parametrize("view", ["arms", "history", "dashboard"])
def test_a_hidden_mean_that_has_not_been_observed_moves_no_pixel(view):
    """Two arms have been pulled. The third is the worst arm, and then the best."""
    pictures = []
    for last in (97, 107):
        scenario = alone(be.UcbAnytime(), gaussians(100, 101, last), 200)
        figure = FigureContent(hidden(scenario, 3, Phase.CHOOSE), view)
        pictures.append(image(figure, FigureSpec(width=640, height=360)))
    assert pictures[0] == pictures[1]


@pytest.mark.parametrize(
    "arms", [gaussians(100, 110, 90, sd=3), coins(0.01, 0.03), gaussians(-5, 5, sd=0)]
)
def test_with_hidden_means_the_axis_frames_the_estimates_and_seldom_moves(arms):
    snapshot = hidden(alone(be.Thompson(), arms, 2000), 1)
    drawing, spans = ArmsDrawing(snapshot), []
    for round in range(1, 2001, 3):
        now = snapshot.at(Cursor(round))
        spans.append(span := drawing.frame(now).y)
        estimates = now.state.estimates[np.isfinite(now.state.estimates)]
        assert ((span.low <= estimates) & (estimates <= span.high)).all()
    assert len(set(spans)) <= 10
    assert spans[-1].length < 5 * np.ptp([arm.mean for arm in arms]) + 0.1


def test_a_reward_that_has_not_been_drawn_does_not_show_in_the_axis_of_hidden_means():
    frames = []
    for prize in (10, 1000):
        arms = [be.TwoPoint(0, 5, 0.5), be.TwoPoint(1, prize, 1e-6)]
        snapshot = hidden(alone(be.FollowTheLeader(), arms, 100), 6)
        frames.append(ArmsDrawing(snapshot).frame(snapshot))
    assert frames[0] == frames[1]
    assert frames[0].y.high < 10


def test_a_games_chart_tells_nothing_of_the_means_before_the_first_pull():
    def frame(arms):
        game = deal_game(alone(be.Uniform(), arms, 30), 1)
        return chart_of(game_snapshot(ViewState(activity=game))).frame()

    assert frame(gaussians(0, 1)) == frame(gaussians(50, 90))
    assert frame(coins(0.1, 0.2)) == frame(coins(0.5, 0.9))


def test_a_round_of_a_game_prints_as_an_exercise_though_the_class_has_no_scores():
    game = replace(deal_game(alone(be.Ucb1(), coins(1, 1), 30), 1), choices=(1, 0, 1))
    lines = list(tabular(game_snapshot(ViewState(activity=game)), [3], exercise=True))
    assert "Complete round 3: which arm is pulled?" in lines
    assert r"3 & {Arm 1} & 1 & $1.000$ &  &  \\" in lines


def test_a_question_stays_open_until_its_answer_or_else_its_last_beat():
    scenario, beats = alone(be.Ucb1(), coins(0.2, 0.8), 9), ["round", "reveal answer", "round"]
    answered = Page.read(scenario, round=1, question="When?", answer="Now.", beats=beats)
    unanswered = Page.read(scenario, round=1, question="When?", beats=["round", "round"])
    for page, expected in (
        (answered, [True, True, False, False]),
        (unanswered, [True, True, False]),
    ):
        assert [page.scene(n).view.question_open for n in range(len(expected))] == expected


@pytest.mark.parametrize("slip", ["", "unknown = 1\n"])
def test_a_scenario_never_replaces_a_lesson(slip, tmp_path, capsys):
    document_file.write(
        Lesson(pages=[Page.read(library.built_in("easy"))]), lesson := tmp_path / "a.toml"
    )
    lesson.write_text(text := lesson.read_text() + slip)
    (table := tmp_path / "t.csv").write_text("arm,reward\nA,1\nB,0\nA,0\nB,0\n")
    assert main(["import", str(table), "-o", str(lesson)]) == 2
    assert "is a lesson" in capsys.readouterr().err
    with pytest.raises(be.BanditError, match="is a lesson"):
        be.save(be.load("easy"), lesson)
    assert lesson.read_text() == text
