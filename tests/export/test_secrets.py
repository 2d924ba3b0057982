"""A written file holds only what its picture shows, unless it is asked to hold more."""

import base64
import contextlib
import csv
import json
import re
import zlib
from dataclasses import replace

import pytest
from PIL import Image
from PIL.PngImagePlugin import PngInfo
from pypdf import PdfReader

import bandit_explorer as be
from bandit_explorer.cli import main
from bandit_explorer.io import class_file, library
from bandit_explorer.io.documents import document_file, figure_metadata
from bandit_explorer.lessons.lesson import Lesson, Page
from tests.release.observations import metadata
from tests.support.samples import alone, coins

pytestmark = pytest.mark.usefixtures("qapp")

SMALL = ("--size", "320x180")
MEAN, VALUE = "0.731943", "48213.57"
SALARIES = be.Scenario(
    title="SECRETtitle",
    arms=[
        be.Bernoulli(float(MEAN), name="A"),
        be.Empirical([0, 1, float(VALUE)], [10**6, 10**6, 1], name="B"),
    ],
    policies=[be.UcbAnytime(name="Shown")],
    horizon=12,
)
GHOST = be.Scenario(
    title="SECRETghost",
    arms=[be.Bernoulli(0.2, name="SECRETarm"), replace(SALARIES.arms[1], name="SECRETother")],
    policies=[be.UcbAnytime(name="SECRETpolicy")],
    horizon=12,
)


def everything_in(path):
    """A file's bytes, and all that inflates or decodes from them, as one text."""
    data = path.read_bytes()
    parts = [data]
    for start in re.finditer(rb"[\x08\x18\x28\x38\x48\x58\x68\x78]", data):  # zlib's first byte
        if int.from_bytes(data[start.start() : start.start() + 2], "big") % 31:
            continue  # zlib would refuse this header, whose two bytes must be a multiple of 31.
        with contextlib.suppress(zlib.error):
            parts.append(zlib.decompressobj().decompress(memoryview(data)[start.start() :]))
    parts += map(base64.b64decode, re.findall(rb"base64,([\w+/=]+)", data))
    if path.suffix == ".pdf":
        parts += (page.extract_text().encode() for page in PdfReader(path).pages)
    return b"\n".join(parts).replace(b"\0", b"").decode("latin-1")  # UTF-16 loses its zeros.


def secrets_in(*paths):
    assert paths
    found = re.findall(rf"SECRET\w*|{MEAN}|{VALUE}", "\n".join(map(everything_in, paths)))
    return set(found)


def export(source, out, *options):
    return main(["export", str(source), "-o", str(out), *map(str, options)])


@pytest.fixture
def folder(tmp_path):
    (path := tmp_path / "SECRETfolder").mkdir()
    return path


@pytest.fixture
def lesson(folder):
    """A page that hides its means and has a ghost, and a page of words alone."""
    words = {"title": "Shown", "notes": "SECRETnotes", "layout": "plot"}
    hidden = Page.read(
        SALARIES, ghost=GHOST, means_hidden=True, round=6, bounds=["slides"], **words
    )
    plain = Page.read(GHOST, layout="text", caption="Words")
    document_file.write(
        Lesson(title="Shown as the title of a whole deck", pages=[hidden, plain]),
        folder / "SECRETfile.toml",
    )
    return folder / "SECRETfile.toml"


@pytest.mark.parametrize("format", ["png", "svg", "pdf", "csv", "tex"])
def test_a_page_gives_nothing_away(lesson, format):
    out = lesson.with_name(f"page.{format}")
    size = () if format in ("csv", "tex") else SMALL
    assert export(lesson, out, "--page", 1, *size) == 0
    assert secrets_in(out) == set()


@pytest.mark.parametrize("format", ["svg", "pdf"])
def test_a_page_of_words_holds_nothing_of_its_scenario(lesson, format):
    assert export(lesson, out := lesson.with_name(f"page.{format}"), "--page", 2, *SMALL) == 0
    assert secrets_in(out) == set()


def test_a_deck_holds_its_notes_only_when_asked(lesson):
    assert export(lesson, deck := lesson.with_name("deck.pdf"), "--beats") == 0
    assert secrets_in(deck) == set()
    assert export(lesson, deck, "--notes") == 0
    assert secrets_in(deck) == {"SECRETnotes"}


@pytest.mark.parametrize("format", ["png", "svg", "pdf", "gif", "mp4", "csv", "tex"])
def test_a_range_of_rounds_gives_nothing_away(folder, format):
    size = {} if format in ("csv", "tex") else {"size": (320, 180)}
    be.save_figure(SALARIES, folder / f"a.{format}", rounds="3:4", **size)
    assert secrets_in(*folder.iterdir()) == set()


@pytest.mark.parametrize("format", ["png", "svg", "pdf"])
def test_a_race_holds_the_picture_alone(folder, format):
    be.save(SALARIES, source := folder / "SECRETtable.toml")
    out = folder / f"race.{format}"
    assert main(["compare", str(source), "--runs", "3", "-o", str(out), *SMALL]) == 0
    assert secrets_in(out) == set()


def test_a_notebooks_figure_holds_the_picture_alone(folder):
    (out := folder / "a.png").write_bytes(be.figure(SALARIES, size=(320, 180)).png)
    assert secrets_in(out) == set()


@pytest.mark.parametrize("format", ["png", "svg"])
def test_metadata_holds_the_scenario_but_no_ghost_that_is_not_drawn(lesson, format):
    out = lesson.with_name(f"page.{format}")
    assert export(lesson, out, "--page", 1, "--metadata", *SMALL) == 0
    assert secrets_in(out) == {"SECRETtitle", MEAN, VALUE}
    assert list(metadata(out)["scenarios"]) == ["s1"]


@pytest.mark.parametrize(("view", "has_ghost"), [("regret", True), ("arms", False)])
def test_a_ghost_keeps_only_what_its_curves_need(folder, view, has_ghost):
    source, first, second = folder / "a.toml", folder / "a.png", folder / "b.png"
    document_file.write(Lesson(pages=[Page.read(SALARIES, ghost=GHOST, view=view)]), source)
    assert export(source, first, "--page", 1, "--metadata", *SMALL) == 0
    assert secrets_in(first) == {"SECRETtitle", MEAN, VALUE}
    reopened = library.read(first)
    assert (reopened.view.ghost is not None) == has_ghost
    be.save_figure(reopened, first, size=(320, 180))
    be.save_figure(library.read(source).page(1).opening, second, size=(320, 180))
    assert first.read_bytes() == second.read_bytes()


@pytest.mark.parametrize("format", ["png", "csv"])
def test_without_its_ghost_a_page_or_a_figure_is_one_that_never_had_any(folder, format):
    options = ("--metadata", *SMALL) if format == "png" else ()
    page_file, figure_file = folder / "a.toml", folder / "figure.png"

    def exports(ghost, *flags):
        """The bytes of a page's export, and of an export of a figure of that page."""
        keys = {"ghost": ghost} if ghost else {}
        document_file.write(Lesson(pages=[Page.read(SALARIES, view="regret", **keys)]), page_file)
        assert export(page_file, figure_file, "--page", 1, "--metadata", *SMALL) == 0
        outs = (folder / f"page.{format}", folder / f"again.{format}")
        assert export(page_file, outs[0], "--page", 1, *options, *flags) == 0
        assert export(figure_file, outs[1], *options, *flags) == 0
        return [out.read_bytes() for out in outs]

    never = exports(None)
    assert exports(GHOST, "--no-ghost") == never
    assert set(exports(GHOST)).isdisjoint(never)


def test_a_class_is_named_by_its_files_name_alone(folder, tmp_path):
    (file := folder / "mine.py").write_text(class_file.STARTER)
    scenario = alone(be.PythonPolicy(f"{file}:Mine"), coins(0.2, 0.8), 9)
    be.save_figure(scenario, saved := tmp_path / "a.png", size=(320, 180), metadata=True)
    (shown := tmp_path / "b.png").write_bytes(be.figure(scenario, metadata=True).png)
    for figure in (saved, shown):
        assert secrets_in(figure) == set()
        assert metadata(figure)["scenarios"]["s1"]["policies"][0]["file"] == "mine.py"
    beside_its_class = saved.rename(folder / "a.png")
    assert be.load(beside_its_class, allow_code=True) == scenario


def test_without_its_title_a_document_has_none(folder):
    for title, expected in ((True, "Regret"), (False, "")):
        be.save_figure(SALARIES, pdf := folder / "a.pdf", view="regret", title=title)
        be.save_figure(SALARIES, svg := folder / "a.svg", view="regret", title=title)
        assert (PdfReader(pdf).metadata.title or "") == expected
        assert "".join(re.findall("<title>(.*)</title>", svg.read_text())) == expected


@pytest.fixture
def prediction(tmp_path):
    scenario = alone(be.Ucb1(), coins(1, 0), 20)
    page = Page.read(scenario, view="arms", activity="predict", round=3)
    document_file.write(Lesson(pages=[page]), path := tmp_path / "guess.toml")
    return path


def test_the_numbers_of_a_prediction_hide_what_its_picture_hides(prediction):
    table, sheet = prediction.with_suffix(".csv"), prediction.with_suffix(".tex")
    assert export(prediction, table, "--page", 1) == 0
    rows = [list(row.values())[4:] for row in csv.DictReader(table.read_text().splitlines())]
    assert rows == [["1", "1.0", "", "", ""], ["1", "0.0", "", "", ""]]
    assert export(prediction, sheet, "--page", 1) == 0
    rows = [line.removesuffix(r"\\").split("&")[2:] for line in sheet.read_text().splitlines()]
    cells = [[cell.strip() for cell in row] for row in rows if row][1:]
    assert cells == [["1", "$1.000$", "", "", ""], ["1", "$0.000$", "", "", ""]]


def test_a_table_does_not_run_past_a_prediction(prediction):
    scene = library.read(prediction).page(1).opening
    be.save_figure(scene, table := prediction.with_suffix(".csv"), rounds="2:3")
    pulled = [row["pulled"] for row in csv.DictReader(table.read_text().splitlines())]
    assert pulled == ["false", "true", "", ""]
    with pytest.raises(be.BanditError, match="would give away round 3"):
        be.save_figure(scene, table, rounds="2:4")


def test_a_figure_that_cannot_be_reopened_refuses_to_say_that_it_can(tmp_path):
    game = Page.read(alone(be.Ucb1(), coins(1, 0), 20), activity="game").opening
    with pytest.raises(be.BanditError, match="metadata: a figure of a game cannot be reopened"):
        be.save_figure(game, tmp_path / "a.png", metadata=True)
    assert list(tmp_path.iterdir()) == []


@pytest.fixture(scope="module")
def large():
    arms = [be.Empirical([k + n / 997 + 1e-4 / 3 for n in range(1000)]) for k in range(60)]
    return alone(be.Uniform(), arms, 5)


def test_a_png_with_over_a_megabyte_of_metadata_opens_in_pillow_and_reopens(large, tmp_path):
    be.save_figure(large, path := tmp_path / "a.png", view="regret", size=(320, 180), metadata=True)
    with Image.open(path) as image:
        image.load()
        assert len(image.info["bandit-explorer"]) > 2**20
    assert be.load(path) == large


def test_such_a_png_reopens_if_its_metadata_is_compressed_as_it_used_to_be(large, tmp_path):
    chunks, text = PngInfo(), document_file.text_of(Lesson(pages=[Page.read(large)]))
    chunks.add_text(figure_metadata.PNG_KEY, json.dumps(text), zip=True)
    Image.new("RGB", (9, 9)).save(path := tmp_path / "a.png", pnginfo=chunks)
    assert be.load(path) == large
