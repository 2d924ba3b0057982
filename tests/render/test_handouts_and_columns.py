"""A handout's overlays, a slide's text, a caption's columns, and the place of a tag."""

from dataclasses import replace

import pypdf
import pytest
from PySide6.QtCore import QSizeF

import bandit_explorer as be
from bandit_explorer.io import library
from bandit_explorer.io.pictures.lesson_pictures import earlier_overlays
from bandit_explorer.lessons.lesson import Page
from bandit_explorer.lessons.markup import parsed
from bandit_explorer.lessons.words import Words
from bandit_explorer.render.card import PageCard
from bandit_explorer.render.export.web.pictures import without_formulas
from bandit_explorer.render.prose import TextStyle, WrappedParagraph
from bandit_explorer.render.text_metrics import TextMetrics
from bandit_explorer.render.theme import LIGHT
from tests.support.slides import write_slides

pytestmark = pytest.mark.usefixtures("qapp")

# Three overlays are followed by a frame that is not counted, and by one of the same title.
FRAMES = [("Arms", "one"), ("Arms", "two"), ("Arms", "three"), ("Aside", "four"), ("Aside", "last")]


@pytest.fixture
def lesson(tmp_path):
    writer = pypdf.PdfWriter(clone_from=write_slides(tmp_path / "plain.pdf", FRAMES * 2))
    for place, label in enumerate("1111233334"):
        writer.set_page_label(place, place, prefix=label)
    writer.write(tmp_path / "deck.pdf")
    return library.read(tmp_path / "deck.pdf")


@pytest.mark.parametrize(
    ("beats", "words"), [(False, "three four last"), (True, "one two three four last")]
)
def test_a_handout_has_the_last_overlay_of_each_frame(lesson, tmp_path, beats, words):
    be.save_deck(replace(lesson, pages=lesson.pages[:5]), tmp_path / "out.pdf", beats=beats)
    sheets = pypdf.PdfReader(tmp_path / "out.pdf").pages
    assert [sheet.extract_text().split()[1] for sheet in sheets] == words.split()


def test_an_overlay_stays_if_it_has_more_to_print_or_is_the_lessons_last(lesson, tmp_path):
    first, second, third, *_ = lesson.pages
    pages = [replace(first, caption="Look"), replace(second, notes="Slowly"), third]
    assert earlier_overlays(replace(lesson, pages=pages), notes=False) == {1}
    assert earlier_overlays(replace(lesson, pages=pages), notes=True) == set()
    assert earlier_overlays(replace(lesson, pages=[first, second]), notes=False) == {0}
    assert earlier_overlays(library.read(tmp_path / "plain.pdf"), notes=False) == set()


def test_a_slides_text_points_to_its_formula_and_keeps_short_words():
    scraps = ["Rn = nµ", "∗ − E", "Xn", "t=1", "16 log n"]
    lines = ["Regret", *scraps, "where ∆ is the gap", "2024", "Q&A"]
    assert without_formulas(lines) == ["Regret", "[formula: see the slide]", *lines[-3:]]


def above_plots(caption):
    words = Words(Page(title="Regret", caption=caption, layout="text"), "short", beats=0)
    card = PageCard(words, QSizeF(1366, 740), TextMetrics(LIGHT, 23), "above")
    return card, [block.x for block in card.blocks if block.key == "caption"]


def test_a_caption_takes_columns_only_if_it_would_shrink_and_its_parts_stay_whole():
    table = "| Arm | Gap |\n|---|---|\n| A | 0.45 |\n| C | 0.25 |"
    card, lefts = above_plots(f"The gaps:\n{table}\n- Explore\n  - while unsure\n- Exploit")
    assert card.shrinkage == 1
    assert len(set(lefts[1:4])) == 1
    assert lefts[4] == lefts[5] > lefts[3]
    _, lefts = above_plots("one\ntwo\nthree")
    assert len(set(lefts)) == 1


@pytest.mark.parametrize(
    "latex", [r"$$x = y \tag{1}$$", r"\begin{equation} x = y \tag*{A} \end{equation}"]
)
@pytest.mark.parametrize("width", [600, 60])
def test_a_tag_ends_at_the_margin_and_moves_its_equation_only_if_it_must(latex, width):
    (line,) = parsed(latex, "")
    paragraph = WrappedParagraph(line.spans, TextStyle(TextMetrics(LIGHT, 20), 1, "short"), width)
    ((equation, tag),) = paragraph._lines
    equation_end, tag_end = (
        placed.x + placed.scale * paragraph._width_of(placed.piece) for placed in (equation, tag)
    )
    assert tag_end == pytest.approx(width)
    assert equation_end == pytest.approx(min(width - equation.x, tag.x))
