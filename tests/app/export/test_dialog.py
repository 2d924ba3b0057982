import io
import os
import subprocess
import sys
from dataclasses import replace
from unittest.mock import patch
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetricsF, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from bandit_explorer import (
    BanditError,
    Gaussian,
    Scenario,
    Ucb1,
    figure,
    load,
    save_deck,
    save_figure,
)
from bandit_explorer.cli import main
from bandit_explorer.io import library
from bandit_explorer.lessons.lesson import Lesson, Page
from bandit_explorer.presentation.charts.registry import VIEWS
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.theme import DARK, LIGHT
from tests.oracles import plain
from tests.support.exports import export, fill, pixels, share_of, unlike, words
from tests.support.lecturer import choose, click, dialogs, enter, pick, press
from tests.support.samples import COURSE_EXAMPLE, DATA

COURSE = load(COURSE_EXAMPLE)


def test_a_png_has_the_chosen_size_and_is_on_white_even_from_the_dark_theme(user, tmp_path):
    press("Ctrl+D")
    export(tmp_path / "figure", width="901", height="507")
    image = pixels(tmp_path / "figure.png")
    assert image.shape == (507, 901, 3)
    assert share_of(image, "#ffffff") > 0.6
    assert all(share_of(image, LIGHT.arm(k)) > 0 for k in range(3))
    export(tmp_path / "dark", theme="Dark")
    assert share_of(pixels(tmp_path / "dark.png"), DARK.paper) > 0.6


def test_a_pdf_holds_the_screens_round_range_and_options(user, tmp_path):
    user.go_to(37)
    choose(user.window.regret.controls.scales, "Divided by ln t")
    user.wheel(user.arms, user.point(user.arms, 0.5, 0.8), 14)
    export(tmp_path / "figure", format="PDF")
    (page,) = PdfReader(tmp_path / "figure.pdf").pages
    assert (page.mediabox.width, page.mediabox.height, len(page.images)) == (960, 540, 0)
    text = words(tmp_path / "figure.pdf")
    top = max(plain.play(COURSE, COURSE.policies[0])[36].indices)
    for expected in ("Round 37", f"{top:.3f}", "Regret / ln t", "Gap bound", "round t", "0.80"):
        assert expected in text


def test_hidden_means_stay_hidden_in_a_figure(user, tmp_path):
    press("H")
    export(tmp_path / "figure", format="PDF")
    text = words(tmp_path / "figure.pdf")
    assert "Regret is hidden" in text
    assert "Gap bound" not in text


def test_a_bad_size_is_refused_in_the_dialog(user):
    def refuse(dialog):
        enter(dialog.form.fields["width"].editor, "50000")
        click(dialog.copy_button)
        assert "10,000" in dialog.form.fields["width"].message.text()
        dialog.reject()

    with dialogs(refuse):
        press("Ctrl+E")
    assert QApplication.clipboard().image().isNull()


def test_the_clipboard_gets_the_figure_that_the_api_draws(user, tmp_path):
    press("Ctrl+C")
    QApplication.clipboard().image().save(str(tmp_path / "copied.png"))
    save_figure(COURSE, tmp_path / "saved.png", round=500)
    assert (pixels(tmp_path / "copied.png") == pixels(tmp_path / "saved.png")).all()


@pytest.mark.parametrize("view", ["dashboard", "arms", "regret", "pulls"])
def test_an_svg_is_vectors_that_render_like_the_png(tmp_path, view):
    for suffix in ("svg", "png"):
        save_figure(COURSE, tmp_path / f"a.{suffix}", view=view, round=90, size=(1280, 720))
    tags = {element.tag.split("}")[1] for element in ElementTree.parse(tmp_path / "a.svg").iter()}
    assert not tags & {"image", "text"}
    rendered = QImage(1280, 720, QImage.Format.Format_RGB32)
    with QPainter(rendered) as qpainter:
        QSvgRenderer(str(tmp_path / "a.svg")).render(qpainter)
    rendered.save(str(tmp_path / "svg.png"))
    svg, png = pixels(tmp_path / "svg.png"), pixels(tmp_path / "a.png")
    inked = (png < 200).any(axis=-1).mean()
    assert (abs(svg - png) > 128).any(axis=-1).mean() < 0.1 * inked


def test_lines_and_type_scale_with_the_size(tmp_path):
    darkness = []
    for size in ((960, 540), (3840, 2160)):
        save_figure(COURSE, tmp_path / "a.png", view="regret", size=size)
        darkness.append((255 - pixels(tmp_path / "a.png")).mean())
    assert darkness[0] == pytest.approx(darkness[1], rel=0.15)


def test_names_stay_text_in_an_svg_and_a_pdf(tmp_path):
    name = "<b>A</b> & =B1"
    arms = [Gaussian(1, name=name), Gaussian(0)]
    scenario = Scenario(arms=arms, policies=[Ucb1()], horizon=9)
    page = Page.read(scenario, round=1, title="</title>\x01&")
    save_deck(Lesson(pages=[page]), tmp_path / "a.svg", page=1)
    root = ElementTree.parse(tmp_path / "a.svg").getroot()
    assert root.find("{*}title").text == "</title>&"
    assert name in root.find("{*}desc").text
    save_figure(scenario, tmp_path / "a.pdf")
    assert name in words(tmp_path / "a.pdf")


@pytest.mark.parametrize("size", [(100, 100), (100, 3000), (5000, 100)])
def test_any_allowed_shape_is_drawn(tmp_path, size):
    save_figure(COURSE, tmp_path / "a.png", size=size)
    image = pixels(tmp_path / "a.png")
    assert image.shape[1::-1] == size
    assert 0 < share_of(image, "#ffffff") < 1


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.jpg", [], "must end in .png, .svg or .pdf"),
        ("a.png", ["--round", "1001"], "round: must be a whole number from 1 to 1,000"),
        ("a.png", ["--size", "20000x100"], "from 100 to 10,000"),
        ("a.png", ["--policy", "3"], "from 1 to 2"),
        ("missing/a.png", [], "its folder does not exist"),
    ],
)
def test_a_bad_export_command_is_one_line_and_no_file(tmp_path, capsys, name, options, message):
    folder = tmp_path / "out"
    folder.mkdir()
    assert main(["export", str(COURSE_EXAMPLE), "-o", str(folder / name), *options]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert list(folder.iterdir()) == []


def test_the_api_names_an_unknown_view(tmp_path):
    with pytest.raises(BanditError, match="did you mean 'arms'"):
        save_figure(COURSE, tmp_path / "a.png", view="arm")


def test_the_export_command_needs_no_display(tmp_path):
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    env = {key: value for key, value in os.environ.items() if key not in screens}
    options = ["-o", tmp_path / "a.PDF", "--view", "arms", "--round", "7", "--policy", "2"]
    command = [sys.executable, "-m", "bandit_explorer", "export", COURSE_EXAMPLE, *options]
    done = subprocess.run(command, env=env, capture_output=True, timeout=120)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    text = words(tmp_path / "a.PDF")
    assert "Round 7" in text
    assert "Anytime UCB" in text
    assert "Regret" not in text


def test_the_preview_follows_each_choice_and_is_what_is_saved(user, tmp_path):
    seen = []

    def look(dialog):
        for choice in (
            {},
            {"legend": False},
            {"title": False},
            {"means": False},
            {"text_size": 1.3},
        ):
            fill(dialog, **choice)
            dialog.preview.pixmap().save(str(tmp_path / "preview.png"))
            seen.append(pixels(tmp_path / "preview.png"))
        fill(dialog, width=seen[-1].shape[1], height=seen[-1].shape[0])
        click(dialog.save_button)

    with dialogs(look, pick(tmp_path / "a.png")):
        press("Ctrl+E")
    assert len({image.tobytes() for image in seen}) == 5
    assert (seen[-1] == pixels(tmp_path / "a.png")).all()


def test_the_choices_are_remembered_and_one_key_repeats_them_under_a_free_name(launch, tmp_path):
    launch()
    export(tmp_path / "a", format="PDF", preset="Slide, 4:3", legend=False)
    (tmp_path / "a_2.pdf").write_text("mine")
    later = launch()
    for round in (7, 8):
        later.go_to(round)
        press("Ctrl+Shift+E")
    assert (tmp_path / "a_2.pdf").read_text() == "mine"
    for name, round in (("a", 500), ("a_3", 7), ("a_4", 8)):
        assert PdfReader(path := tmp_path / f"{name}.pdf").pages[0].mediabox[2:] == [720, 540]
        assert f"Round {round} " in words(path)
        assert "true mean" not in words(path)


def test_each_part_can_be_left_out(tmp_path):
    marks = {"title": "highest index", "legend": "true mean", "means": "Gap bound"}
    save_figure(COURSE, tmp_path / "a.pdf", round=90)
    assert all(mark in words(tmp_path / "a.pdf") for mark in marks.values())
    for part, mark in marks.items():
        save_figure(COURSE, tmp_path / "a.pdf", round=90, **{part: False})
        assert mark not in words(tmp_path / "a.pdf")
        assert "Left coin" in words(tmp_path / "a.pdf")


def test_a_transparent_figure_laid_on_white_is_the_usual_one(tmp_path):
    save_figure(COURSE, tmp_path / "a.png", size=(960, 540))
    save_figure(COURSE, tmp_path / "b.png", size=(960, 540), transparent=True)
    assert (pixels(tmp_path / "b.png", "RGBA")[..., 3] == 0).mean() > 0.6
    with Image.open(tmp_path / "b.png") as clear:
        laid = Image.alpha_composite(Image.new("RGBA", clear.size, "white"), clear)
    assert unlike(pixels(tmp_path / "a.png"), pixels(laid)) < 0.01


@pytest.mark.parametrize(("preset", "inches"), [("slide-4:3", (10, 7.5)), ("column", (3.4, 6))])
def test_a_preset_fixes_the_size_on_paper_at_any_resolution(tmp_path, preset, inches):
    for dpi in (100, 200):
        save_figure(COURSE, tmp_path / "a.png", size=preset, dpi=dpi)
        with Image.open(tmp_path / "a.png") as image:
            assert np.divide(image.size, image.info["dpi"]) == pytest.approx(inches, rel=1e-3)


@pytest.mark.parametrize("view", [view for view in VIEWS if not view.startswith("sweep")])
def test_text_is_legible_and_unclipped_at_every_preset_and_print_is_grey(tmp_path, view):
    scenario, glyphs = replace(COURSE, horizon=60, runs=40), Painter.glyphs
    for preset, least_points in (("slide", 9), ("slide-4:3", 7), ("column", 4.5)):
        boxes = []

        def record(painter, baseline, text, font, colour, boxes=boxes):
            move = painter.qpainter.transform()
            box = QFontMetricsF(font).tightBoundingRect(text).translated(baseline)
            boxes.append((text, move.mapRect(box), font.pixelSize() * move.determinant() ** 0.5))
            glyphs(painter, baseline, text, font, colour)

        with patch.object(Painter, "glyphs", record):
            save_figure(scenario, tmp_path / "a.png", view=view, size=preset, dpi=72, theme="print")
        image = pixels(tmp_path / "a.png")
        page = QRectF(0, 0, *image.shape[1::-1])
        assert [text for text, box, _ in boxes if text.strip() and not page.contains(box)] == []
        assert [text for text, _, _ in boxes if text.endswith("…")] == []
        assert min(points for *_, points in boxes) >= least_points
        assert np.ptp(image, axis=-1).max() == 0


def test_a_notebook_is_given_the_png_that_would_be_saved(tmp_path):
    save_figure(COURSE, tmp_path / "a.png", round=9, size=(1280, 720))
    shown = pixels(io.BytesIO(figure(COURSE, round=9)._repr_png_()))
    assert (shown == pixels(tmp_path / "a.png")).all()


def test_the_dialog_starts_from_what_is_on_screen_with_a_pages_words(launch, tmp_path):
    launch().press("E")
    export(tmp_path / "chart", format="PDF")
    assert "Left coin" not in words(tmp_path / "chart.pdf")
    launch(library.read(DATA / "lesson.toml"))
    export(tmp_path / "page")
    assert words(tmp_path / "page.pdf").startswith("First")
    assert "1 pull" in words(tmp_path / "page.pdf")


def test_a_figure_without_the_means_does_not_hold_them_unasked(tmp_path):
    save_figure(COURSE, tmp_path / "a.png", means=False, size=(320, 180))
    with pytest.raises(BanditError, match="holds no scenario"):
        load(tmp_path / "a.png")
