"""A leaderboard as a figure and as a lesson's page, with its names and without."""

import csv
from dataclasses import replace
from itertools import combinations

import pytest
from pypdf import PdfReader
from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QFontMetricsF, QImage, QPainter

import bandit_explorer as be
from bandit_explorer.io import library
from bandit_explorer.io.documents import document_file
from bandit_explorer.lessons.lesson import Lesson, Page
from bandit_explorer.presentation.charts.leaderboard.from_grades import scene_of
from bandit_explorer.presentation.compute import snapshot_of
from bandit_explorer.render.charts.drawings import chart_drawing
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.text_metrics import TextMetrics
from bandit_explorer.render.theme import LIGHT
from tests.support.leaderboards import LAB, NAMES, gradebook, gradebook_of, mixed_gradebook
from tests.support.samples import DATA

pytestmark = pytest.mark.usefixtures("qapp")
SIZE = (640, 360)


def painted(book, size, monkeypatch, **view):
    """Each text of the leaderboard with its box and its size in pixels; and the picture."""
    found = []

    def record(painter, baseline, text, font, colour):
        box = QFontMetricsF(font).tightBoundingRect(text).translated(baseline)
        found.append((text, box, font.pixelSize()))

    monkeypatch.setattr(Painter, "glyphs", record)
    snapshot = snapshot_of(scene_of(book).viewed(**view))
    drawing = chart_drawing(snapshot)
    image = QImage(*size, QImage.Format.Format_RGB32)
    image.fill(LIGHT.paper)
    with QPainter(image) as qpainter:
        painter = Painter(qpainter, TextMetrics(LIGHT, 22))
        layout = drawing.layout(QSizeF(*size), painter, drawing.frame(snapshot))
        drawing.draw(painter, layout, snapshot)
    return [each for each in found if each[0]], image


def lesson_file(path, **view):
    page = Page.of(scene_of(mixed_gradebook()).viewed(**view), title="The lab")
    document_file.write(Lesson(pages=[page]), path)
    return path


def test_the_lines_run_from_the_best_down_with_the_reference_in_its_place(tmp_path):
    be.save_figure(mixed_gradebook(), path := tmp_path / "a.csv")
    assert list(csv.reader(path.read_text(encoding="utf-8").splitlines()))[1:] == [
        ["", "UCB1", "reference", "6.0", "0.5", ""],
        ["1", "Ximena", "ok", "6.0", "0.5", ""],
        ["1", "<b>Quill & Co", "ok", "6.0", "0.5", ""],
        ["", "'=Zbigniew", "departs", "3.0", "1.0", "wrong in round 7"],
        ["", "Oyelaran", "departs", "12.0", "2.0", "wrong in round 7"],
        ["", "Thackeray", "error", "", "", "raised IndexError"],
        ["", "Vasquez", "timeout", "", "", "ran out of time"],
    ]


def test_the_lines_that_match_are_marked_and_counted_without_their_names(monkeypatch):
    book = mixed_gradebook()
    grades = [replace(grade, is_variant=grade.submission == "Oyelaran") for grade in book]
    found, _ = painted(gradebook(grades), (1366, 768), monkeypatch, names_hidden=True)
    texts = [text for text, _, _ in found]
    assert [texts.count(sign) for sign in "✓≈≠"] == [2, 1, 1]
    assert (texts.count("matches UCB1"), texts.count("t = pulls so far")) == (2, 1)
    ranks = [text for text, box, _ in found if box.right() < 60 and len(text) == 1]
    assert ranks == ["1", "1", "3", "–", "–", "–"]
    key = " ".join(texts)
    assert "✓\N{NO-BREAK SPACE}2 of 4 that ran match UCB1" in key
    assert "≠\N{NO-BREAK SPACE}makes a wrong pull" in key


def test_an_error_bar_reaches_one_standard_error_on_each_side(monkeypatch):
    texts, image = painted(mixed_gradebook(), (1000, 500), monkeypatch)
    centres = {text: box.center() for text, box, _ in texts}
    y = round(centres["Oyelaran"].y()) - 3
    zero = centres["0"].x()
    unit = (centres["10"].x() - zero) / 10
    dark = [x for x in range(1000) if image.pixelColor(x, y).lightness() < 110]
    low, high = min(x for x in dark if x > zero + 8 * unit), max(dark)
    assert low == pytest.approx(zero + 10 * unit, abs=3)
    assert high == pytest.approx(zero + 14 * unit, abs=3)


@pytest.mark.parametrize("size", [(1366, 768), (1024, 768)])
@pytest.mark.parametrize(("count", "sheet", "least_px"), [(30, 0, 19), (200, 0, 11), (200, 3, 19)])
def test_every_name_is_whole_legible_and_clear(size, count, sheet, least_px, monkeypatch):
    texts, _ = painted(gradebook_of(count), size, monkeypatch, sheet=sheet)
    names = {text: px for text, _, px in texts if text.startswith("Student ")}
    assert len(names) == (30 if sheet else count)
    assert all(name.split()[1].isdigit() for name in names)
    assert max(names.values()) >= least_px
    assert all(QRectF(0, 0, *size).contains(box) for _, box, _ in texts)
    assert [(a[0], b[0]) for a, b in combinations(texts, 2) if a[1].intersects(b[1])] == []


@pytest.mark.parametrize("format", ["png", "svg", "csv", "html"])
def test_with_the_names_hidden_a_file_does_not_depend_on_them(format, tmp_path):
    choices = {"size": SIZE, "metadata": True} if format in ("png", "svg") else {}

    def written(names, *, shown):
        be.save_figure(mixed_gradebook(names), path, names=shown, **choices)
        return path.read_bytes()

    path = tmp_path / f"a.{format}"
    others = [f"{letter} longer name" for letter in "FEDCBA"]
    assert written(NAMES, shown=False) == written(others, shown=False)
    assert written(NAMES, shown=True) != written(others, shown=True)


def test_a_page_keeps_the_numbers_and_reopens_on_them(tmp_path):
    path = lesson_file(tmp_path / "lesson.toml")
    scene = library.read(path).pages[0].opening
    assert scene.view.leaderboard == scene_of(mixed_gradebook()).view.leaderboard
    assert (scene.view.layout, scene.scenario) == ("leaderboard", LAB)
    assert ".py" not in path.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "view",
    [{"names_hidden": True}, {"chart": "regret"}, {"arms_alone": True, "enlarged": False}],
    ids=str,
)
def test_a_page_holds_no_name_that_it_does_not_show(view, tmp_path):
    text = lesson_file(tmp_path / "lesson.toml", **view).read_text(encoding="utf-8")
    assert [name for name in NAMES if name in text] == []


def test_an_edit_of_a_written_lesson_leaves_its_leaderboard_as_it_was(tmp_path):
    text = (DATA / "leaderboard-lesson.toml").read_text(encoding="utf-8")
    (page,) = library.read(DATA / "leaderboard-lesson.toml").pages
    assert page.opening.view.leaderboard.entries[1].name == "Ben"
    lesson = Lesson(pages=[replace(page, title="Ranks"), Page.of(scene_of(mixed_gradebook()))])
    written = document_file.write(lesson, path := tmp_path / "lesson.toml", text)
    assert library.read(path) == lesson
    assert text[text.index("leaderboard = ") : text.index("] }")] in written


def test_a_page_that_hides_the_names_it_holds_is_printed_and_published_without_them(tmp_path):
    def outputs(path):
        be.save_deck(path, pdf := tmp_path / "deck.pdf")
        be.save_deck(path, html := tmp_path / "deck.html")
        return PdfReader(pdf).pages[0].extract_text(), html.read_text(encoding="utf-8")

    path = lesson_file(tmp_path / "lesson.toml")
    printed, _ = outputs(path)
    assert "Oyelaran" in printed
    text = path.read_text(encoding="utf-8").replace("[[pages]]", "[[pages]]\nnames_hidden = true")
    path.write_text(text, encoding="utf-8")
    printed, published = outputs(path)
    assert "Oyelaran" not in printed
    assert "12.00" in printed
    assert published == outputs(lesson_file(tmp_path / "lesson.toml", names_hidden=True))[1]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("regret = 3.0", 'regret = "3"', "leaderboard.entries.3.regret"),
        ("regret = 3.0", "regret = nan", "leaderboard.entries.3.regret"),
        ("rank = 1", "rnak = 1", "did you mean 'rank'"),
        ("entries = [", "entries = [7,", "must be a table"),
    ],
)
def test_a_mistake_in_a_stored_leaderboard_is_named(old, new, words, tmp_path):
    path = lesson_file(tmp_path / "lesson.toml")
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    with pytest.raises(be.BanditError, match=words):
        library.read(path)


@pytest.mark.parametrize("regret", [None, 0.0, -4.0, 1e-9, 1e12])
def test_a_class_of_one_with_any_regret_is_drawn(regret, monkeypatch):
    book = mixed_gradebook()
    book = replace(book, grades=(replace(book[0], regret_mean=regret, regret_se=float("nan")),))
    texts, _ = painted(book, SIZE, monkeypatch)
    assert "Ximena" in [text for text, _, _ in texts]


def test_a_scenario_alone_has_no_leaderboard(tmp_path):
    with pytest.raises(be.BanditError, match="until a folder has been graded"):
        be.save_figure(LAB, tmp_path / "a.png", view="leaderboard")
