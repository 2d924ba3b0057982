"""A figure carries its origin out of a window, and back into one."""

import pytest
from PIL import Image
from PySide6.QtWidgets import QMessageBox

from bandit_explorer import load, save, save_figure
from bandit_explorer.app.state.preferences import Preferences
from bandit_explorer.lessons.lesson import Lesson, Page
from bandit_explorer.presentation.charts.registry import chart_of
from tests.support.exports import export, fill, pixels, remember_a_small_size, save_as, words
from tests.support.lecturer import choose, click, dialogs, pick, press
from tests.support.samples import COURSE_EXAMPLE

COURSE = load(COURSE_EXAMPLE)


@pytest.fixture(autouse=True)
def _small_figures(_nothing_leaks):
    remember_a_small_size()


def test_dropping_a_figure_restores_its_moment_and_saving_spares_it(launch, tmp_path):
    author = launch()
    author.go_to(37)
    author.press("P", "Shift+Left", "H")
    author.wheel(author.arms, author.point(author.arms, 0.5, 0.8), 5)
    export(tmp_path / "a.png", metadata=True)
    export(tmp_path / "b.svg", metadata=True)
    for path in (tmp_path / "a.png", tmp_path / "b.svg"):
        reader = launch(load("easy"))
        reader.drop(path)
        assert (reader.scenario, reader.cursor) == (COURSE, (37, "choose")), path
        assert reader.arms.shown_frame.y == pytest.approx(author.arms.shown_frame.y), path
        assert reader.read(reader.arms) == author.read(author.arms), path
        before = path.read_bytes()
        with dialogs(pick(path.with_suffix(".toml"))):
            press("Ctrl+S")
        assert path.read_bytes() == before


def test_a_figure_reopens_with_the_axes_that_the_screen_kept_through_an_edit(user, tmp_path):
    choose(user.window.regret.controls.scales, "Linear")
    user.enter(user.field("delta", 0), "0.1")
    assert user.chart.settled_frame != chart_of(user.session.snapshot).frame()
    export(tmp_path / "a.png", metadata=True)
    save_figure(tmp_path / "a.png", tmp_path / "b.png", size=(480, 270))
    assert (pixels(tmp_path / "a.png") == pixels(tmp_path / "b.png")).all()


def reopens(path):
    with Image.open(path) as image:
        return "bandit-explorer" in image.info


def test_a_figure_cannot_be_reopened_unless_that_is_ticked(user, tmp_path):
    def read(box):
        assert "holds no scenario" in box.text()
        click(box.button(QMessageBox.StandardButton.Ok))

    export(tmp_path / "a.png")
    with Image.open(tmp_path / "a.png") as image:
        assert image.text == {}
    with dialogs(read):
        user.drop(tmp_path / "a.png")
    assert user.scenario == COURSE


def test_the_tick_says_what_it_gives_away_and_starts_clear_while_means_are_hidden(user, tmp_path):
    def tick(dialog):
        assert dialog.caution.text() == ""
        fill(dialog, metadata=True)
        assert "the true means" in dialog.caution.text()
        assert "gives away what the picture hides" in dialog.caution.text()
        save_as(dialog, tmp_path / "asked.png")

    export(tmp_path / "a.png", metadata=True)
    user.press("Ctrl+Shift+E", "H", "Ctrl+Shift+E")
    with dialogs(tick):
        press("Ctrl+E")
    names = ("a.png", "a_2.png", "a_3.png", "asked.png")
    assert [reopens(tmp_path / name) for name in names] == [True, True, False, True]


def test_the_tick_is_kept_for_no_other_scenario_and_no_later_launch(launch, tmp_path):
    user = launch()
    export(tmp_path / "a.png", metadata=True)
    save(load("easy"), tmp_path / "easy.toml")
    user.drop(tmp_path / "easy.toml")
    user.press("Ctrl+Shift+E")
    launch().press("Ctrl+Shift+E")
    names = ("a.png", "a_2.png", "a_3.png")
    assert [reopens(tmp_path / name) for name in names] == [True, False, False]


def test_a_tick_that_an_earlier_release_remembered_as_its_default_does_not_count(launch, tmp_path):
    Preferences().set("export", '{"metadata": true, "width": 320, "height": 180}')
    launch()
    export(tmp_path / "a.png")
    assert pixels(tmp_path / "a.png").shape == (180, 320, 3)
    assert not reopens(tmp_path / "a.png")


def test_a_page_that_was_strayed_from_is_exported_with_its_mark(launch, tmp_path):
    user = launch(Lesson(pages=[Page.read(COURSE, title="As written", round=9)]))
    export(tmp_path / "a.pdf", format="PDF")
    user.press("L")
    export(tmp_path / "b.pdf")
    assert ["changed" in words(tmp_path / name) for name in ("a.pdf", "b.pdf")] == [False, True]
