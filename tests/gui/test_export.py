import os
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from bandit_explorer import BanditError, Gaussian, Scenario, Ucb1, load, save_figure
from bandit_explorer.cli import main
from bandit_explorer.views.theme import DARK, LIGHT
from tests.core import plain
from tests.core.samples import COURSE_EXAMPLE
from tests.gui.lecturer import choose, click, dialogs, enter, pick, press

COURSE = load(COURSE_EXAMPLE)


def pixels(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGB")).astype(int)


def share_of(image, colour):
    return (image == list(bytes.fromhex(colour[1:]))).all(axis=-1).mean()


def words(path):
    return " ".join(PdfReader(path).pages[0].extract_text().split())


def export(path, **choices):
    def fill(dialog):
        for key, text in choices.items():
            field = dialog.form.fields[key]
            if key in ("width", "height"):
                click(field.editor)
                field.line.clear()
                press(*text, "Tab")
            else:
                choose(field.box, text)
        click(dialog.save_button)

    with dialogs(fill, pick(path)):
        press("Ctrl+E")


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
    def fill(dialog):
        enter(dialog.form.fields["width"].editor, "50000")
        click(dialog.copy_button)
        assert "10,000" in dialog.form.fields["width"].message.text()
        dialog.reject()

    with dialogs(fill):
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
    with QPainter(rendered) as painter:
        QSvgRenderer(str(tmp_path / "a.svg")).render(painter)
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
    scenario = Scenario(arms=arms, policies=[Ucb1()], horizon=9, title="</title>\x01&")
    save_figure(scenario, tmp_path / "a.svg", round=1)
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
