"""Single figures, written through the API and the command."""

import io
import os
from dataclasses import replace
from unittest.mock import patch
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetricsF, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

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
from bandit_explorer.lessons.lesson import Lesson, Page
from bandit_explorer.presentation.compute import snapshot_of
from bandit_explorer.presentation.figure_request import form_for, scene_for, usual_scene
from bandit_explorer.presentation.figure_spec import FigureSpec
from bandit_explorer.render.export import encoding
from bandit_explorer.render.export.figure import FigureContent
from bandit_explorer.render.painter import Painter
from tests.support.covering import covering
from tests.support.exports import in_any_channel, pixels, share_of, unlike, words
from tests.support.leaderboards import VIEWS_OF_A_SCENARIO
from tests.support.linear_bandits import suited_to
from tests.support.samples import COURSE_EXAMPLE

COURSE = load(COURSE_EXAMPLE)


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
    inked = in_any_channel(png < 200).mean()
    assert in_any_channel(abs(svg - png) > 128).mean() < 0.1 * inked


def drawn(snapshot, spec):
    """A figure's pixels as red, green and blue, with no file between."""
    picture = encoding.image(FigureContent(snapshot, spec.view), spec)
    picture = picture.convertToFormat(QImage.Format.Format_RGBX8888)
    rows = np.frombuffer(bytes(picture.constBits()), np.uint8)
    return rows.reshape(spec.height, spec.width, 4)[..., :3]


def snapshot_for(scenario, view):
    """The snapshot that `save_figure` would draw for a view."""
    return snapshot_of(scene_for(usual_scene(scenario), {}, view))


def test_lines_and_type_scale_with_the_size(qapp):
    snapshot = snapshot_for(COURSE, "regret")
    small, large = (
        255 - drawn(snapshot, FigureSpec("regret", *size)).mean()
        for size in ((960, 540), (3840, 2160))
    )
    assert small == pytest.approx(large, rel=0.15)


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


def test_the_export_command_needs_no_display(tmp_path, warm_python):
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    env = {key: value for key, value in os.environ.items() if key not in screens}
    options = ["-o", tmp_path / "a.PDF", "--view", "arms", "--round", "7", "--policy", "2"]
    done = warm_python.run("-m", "bandit_explorer", "export", COURSE_EXAMPLE, *options, env=env)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    text = words(tmp_path / "a.PDF")
    assert "Round 7" in text
    assert "Anytime UCB" in text
    assert "Regret" not in text


def test_each_part_can_be_left_out(tmp_path):
    marks = {"title": "highest index", "legend": "true mean", "means": "Square-root"}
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


@pytest.mark.parametrize(
    ("preset", "inches"), [("slide-4:3", (10, 7.5)), ("column", (3.4, 6)), ("notes", (6.25, 7.7))]
)
def test_a_preset_fixes_the_size_on_paper_at_any_resolution(tmp_path, preset, inches):
    for dpi in (100, 200):
        save_figure(COURSE, tmp_path / "a.png", size=preset, dpi=dpi)
        with Image.open(tmp_path / "a.png") as image:
            assert np.divide(image.size, image.info["dpi"]) == pytest.approx(inches, rel=1e-3)


LEAST_POINTS = {"notes": 6, "slide": 9, "slide-4:3": 7, "column": 4.5}


@pytest.mark.parametrize(
    ("view", "wide_preset"),
    covering(
        [view for view in VIEWS_OF_A_SCENARIO if not view.startswith("sweep")],
        ["notes", "slide", "slide-4:3"],
    ),
)
def test_text_is_legible_and_unclipped_at_each_preset_and_print_is_grey(qapp, view, wide_preset):
    snapshot = snapshot_for(suited_to(view, replace(COURSE, horizon=60, runs=40)), view)
    glyphs = Painter.glyphs
    for preset in (wide_preset, "column"):  # Every view is tried in the narrowest.
        boxes = []

        def record(painter, baseline, text, font, colour, boxes=boxes):
            move = painter.qpainter.transform()
            box = QFontMetricsF(font).tightBoundingRect(text).translated(baseline)
            boxes.append((text, move.mapRect(box), font.pixelSize() * move.determinant() ** 0.5))
            glyphs(painter, baseline, text, font, colour)

        with patch.object(Painter, "glyphs", record):
            image = drawn(snapshot, form_for({"size": preset, "dpi": 72, "theme": "print"}, view))
        page = QRectF(0, 0, *image.shape[1::-1])
        assert [text for text, box, _ in boxes if text.strip() and not page.contains(box)] == []
        assert [text for text, _, _ in boxes if text.endswith("…")] == []
        assert min(points for *_, points in boxes) >= LEAST_POINTS[preset]
        red, green, blue = np.moveaxis(image, -1, 0)
        assert ((red == green) & (green == blue)).all()


def test_a_notebook_is_given_the_png_that_would_be_saved(tmp_path):
    save_figure(COURSE, tmp_path / "a.png", round=9, size=(1280, 720))
    shown = pixels(io.BytesIO(figure(COURSE, round=9)._repr_png_()))
    assert (shown == pixels(tmp_path / "a.png")).all()


def test_a_figure_without_the_means_does_not_hold_them_unasked(tmp_path):
    save_figure(COURSE, tmp_path / "a.png", means=False, size=(320, 180))
    with pytest.raises(BanditError, match="holds no scenario"):
        load(tmp_path / "a.png")
