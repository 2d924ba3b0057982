"""A figure carries its origin."""

from dataclasses import replace

import pytest
from PIL import Image
from PySide6.QtWidgets import QMessageBox

from bandit_explorer import BanditError, Gaussian, Sweep, load, save_figure
from bandit_explorer.cli import main
from bandit_explorer.io import library
from bandit_explorer.presentation.charts.registry import VIEWS
from tests.support.exports import export, fill, pixels
from tests.support.lecturer import click, dialogs, pick, press
from tests.support.samples import COURSE_EXAMPLE, DATA

COURSE = load(COURSE_EXAMPLE)
SIZE = (640, 360)


@pytest.mark.parametrize("view", VIEWS)
def test_a_figure_drawn_from_a_figure_is_the_same(tmp_path, view):
    runs = 1 if view in ("dashboard", "arms") else 20
    scenario = replace(
        COURSE, horizon=60, runs=runs, sweep=Sweep(vary="gap", values=[0.1, 0.3], runs=9)
    )
    choices = {"view": view, "round": 17, "run": 3, "notation": "book", "size": SIZE}
    for format in ("png", "svg"):
        save_figure(scenario, tmp_path / f"a.{format}", **choices)
        save_figure(tmp_path / f"a.{format}", tmp_path / "b.png", size=SIZE)
        assert (pixels(tmp_path / "a.png") == pixels(tmp_path / "b.png")).all()


@pytest.mark.parametrize("format", ["png", "svg"])
def test_any_name_comes_back(tmp_path, format):
    name = "</origin>&\\\"' μ₁ 红 🎲  <title>"
    scenario = replace(COURSE, arms=[Gaussian(0.1, name=name), Gaussian(1 / 3)], title=name)
    save_figure(scenario, tmp_path / f"a.{format}", size=SIZE)
    assert load(tmp_path / f"a.{format}") == scenario


@pytest.mark.parametrize("format", ["png", "svg"])
def test_dropping_a_figure_restores_its_moment_and_saving_spares_it(launch, tmp_path, format):
    author = launch()
    author.go_to(37)
    author.press("P", "Shift+Left", "H")
    author.wheel(author.arms, author.point(author.arms, 0.5, 0.8), 5)
    export(path := tmp_path / f"a.{format}")
    reader = launch(load("easy"))
    reader.drop(path)
    assert (reader.scenario, reader.cursor) == (COURSE, (37, "choose"))
    assert reader.arms.shown_frame.y == pytest.approx(author.arms.shown_frame.y)
    assert reader.read(reader.arms) == author.read(author.arms)
    before = path.read_bytes()
    with dialogs(pick(tmp_path / "a.toml")):
        press("Ctrl+S")
    assert path.read_bytes() == before


def test_every_command_takes_a_figure_as_its_file(tmp_path, capsys):
    save_figure(COURSE, tmp_path / "a.png", size=SIZE)
    sweep = ["sweep", "--vary", "gap", "--values", "0.1", "--runs", "3"]
    for command, *options in (["run"], ["bounds"], ["compare", "--runs", "3"], sweep):
        printed = []
        for file in (COURSE_EXAMPLE, tmp_path / "a.png"):
            assert main([command, str(file), *options]) == 0
            printed.append(capsys.readouterr().out)
        assert printed[0] == printed[1]


def test_the_dialog_warns_of_hidden_means_and_can_leave_the_metadata_out(user, tmp_path):
    def leave_out(dialog):
        assert "can see the means" in dialog.caution.text()
        fill(dialog, metadata=False)
        assert dialog.caution.text() == ""
        click(dialog.save_button)

    def read(box):
        assert "holds no scenario" in box.text()
        click(box.button(QMessageBox.StandardButton.Ok))

    user.press("H")
    with dialogs(leave_out, pick(tmp_path / "a.png")):
        press("Ctrl+E")
    with Image.open(tmp_path / "a.png") as image:
        assert image.text == {}
    with dialogs(read):
        user.drop(tmp_path / "a.png")
    assert user.scenario == COURSE


@pytest.mark.parametrize("format", ["png", "svg", "pdf"])
def test_a_picture_without_metadata_or_cut_short_gets_a_message(tmp_path, format):
    save_figure(COURSE, path := tmp_path / f"a.{format}", size=SIZE, metadata=False)
    with pytest.raises(BanditError, match=f"a.{format}: holds no scenario"):
        load(path)
    save_figure(COURSE, path, size=SIZE)
    path.write_bytes(path.read_bytes()[:300])
    with pytest.raises(BanditError, match=r"no whole|holds no scenario"):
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
