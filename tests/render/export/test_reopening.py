"""A figure carries its origin."""

from dataclasses import replace

import pytest

from bandit_explorer import BanditError, Gaussian, Sweep, load, save_figure
from bandit_explorer.cli import main
from bandit_explorer.io import library
from tests.support.covering import covering
from tests.support.exports import pixels, share_experiments
from tests.support.leaderboards import VIEWS_OF_A_SCENARIO
from tests.support.linear_bandits import suited_to
from tests.support.samples import COURSE_EXAMPLE, DATA

COURSE = load(COURSE_EXAMPLE)
SIZE = (480, 270)


@pytest.mark.parametrize(("view", "format"), covering(VIEWS_OF_A_SCENARIO, ["png", "svg"]))
def test_a_figure_drawn_from_a_figure_is_the_same(tmp_path, monkeypatch, view, format):
    share_experiments(monkeypatch)
    runs = 1 if view in ("dashboard", "arms") else 20
    scenario = replace(
        COURSE, horizon=60, runs=runs, sweep=Sweep(vary="gap", values=[0.1, 0.3], runs=9)
    )
    scenario = suited_to(view, scenario)
    choices = {"view": view, "round": 17, "run": 3, "notation": "book", "size": SIZE}
    choices["metadata"] = True
    for written in {"png", format}:
        save_figure(scenario, tmp_path / f"a.{written}", **choices)
    save_figure(tmp_path / f"a.{format}", tmp_path / "b.png", size=SIZE)
    assert (pixels(tmp_path / "a.png") == pixels(tmp_path / "b.png")).all()


@pytest.mark.parametrize("format", ["png", "svg"])
def test_any_name_comes_back(tmp_path, format):
    name = "</origin>&\\\"' μ₁ 红 🎲  <title>"
    scenario = replace(COURSE, arms=[Gaussian(0.1, name=name), Gaussian(1 / 3)], title=name)
    save_figure(scenario, tmp_path / f"a.{format}", size=SIZE, metadata=True)
    assert load(tmp_path / f"a.{format}") == scenario


def test_every_command_takes_a_figure_as_its_file(tmp_path, capsys):
    save_figure(COURSE, tmp_path / "a.png", size=SIZE, metadata=True)
    sweep = ["sweep", "--vary", "gap", "--values", "0.1", "--runs", "3"]
    for command, *options in (["run"], ["bounds"], ["compare", "--runs", "3"], sweep):
        printed = []
        for file in (COURSE_EXAMPLE, tmp_path / "a.png"):
            assert main([command, str(file), *options]) == 0
            printed.append(capsys.readouterr().out)
        assert printed[0] == printed[1]


@pytest.mark.parametrize("format", ["png", "svg", "pdf"])
def test_a_picture_without_metadata_or_cut_short_gets_a_message(tmp_path, format):
    save_figure(COURSE, path := tmp_path / f"a.{format}", size=SIZE)
    with pytest.raises(BanditError, match=f"a.{format}: holds no scenario"):
        load(path)
    save_figure(COURSE, path, size=SIZE, metadata=format != "pdf")
    path.write_bytes(path.read_bytes()[:300])
    with pytest.raises(
        BanditError, match="end is missing" if format == "pdf" else "no whole|holds no scenario"
    ):
        load(path)


@pytest.mark.parametrize("name", ["figure.png", "figure.svg"])
def test_a_figure_stored_in_format_1_opens(name):
    scene = library.read(DATA / name)
    assert (scene.scenario, scene.cursor.round, scene.view.run, scene.view.policy) == (
        COURSE,
        37,
        2,
        1,
    )
    assert (scene.view.chart, scene.view.enlarged) == ("pulls", True)
