"""Whatever a page's slides, picture or words hold, it is shown or the fault is named."""

import io
import random
from collections import Counter

import pypdf
import pytest
from PIL import ExifTags, Image
from PySide6.QtCore import QSizeF

from bandit_explorer import BanditError
from bandit_explorer.io.documents import document_file, old_markup
from bandit_explorer.io.pictures.pdf import Pdf, with_slides
from bandit_explorer.io.pictures.raster import Raster
from bandit_explorer.io.pictures.svg import Svg
from bandit_explorer.lessons.decks import SlideMark
from bandit_explorer.lessons.lesson import Lesson, Page
from bandit_explorer.lessons.printing import printed
from bandit_explorer.presentation.figure_spec import FigureSpec
from bandit_explorer.render import prose, word_problems
from bandit_explorer.render.export import deck, encoding
from bandit_explorer.render.pictures.pixels import Picture
from tests.support.fuzzing import EFFORT, with_other_word, wounded
from tests.support.slides import write_slides

pytestmark = pytest.mark.usefixtures("qapp")

ROOM = QSizeF(48, 48)
NUMBERS = b"0 -1 1 2 7 0.0001 1e39 nan 99999999999".split()
PDF_WORDS = [
    *NUMBERS,
    *b"null [] <<>> () Page Pages Resources Contents XObject Form Filter".split(),
]
SVG_WORDS = [*NUMBERS, *b"svg use image style g a href width viewBox 100% &amp;".split()]
SVG = b"""<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20" viewBox="0 0 40 20">
<linearGradient id="b"><stop offset="0" stop-color="red"/></linearGradient>
<g id="a" transform="scale(2)"><rect width="9" height="5" fill="url(#b)"/></g>
<use href="#a" x="3"/><path d="M 0 0 L 9 9" stroke="blue"/><text font-size="6">Hi</text></svg>"""


def accepted_share(count, attempt):
    """Try so many times, and give the share of the attempts that were not refused."""
    chance = random.Random(0)
    outcomes = Counter()
    for _ in range(count * EFFORT):
        try:
            attempt(chance)
            outcomes["accepted"] += 1
        except BanditError:
            outcomes["refused"] += 1
    return outcomes["accepted"] / outcomes.total()


def show(source, number=1):
    picture = Picture(source, number)
    size = picture.fitted(ROOM)
    assert size.width() <= ROOM.width()
    assert size.height() <= ROOM.height()
    assert picture.image(size).size() == size


def test_damaged_slides_are_shown_and_printed_or_refused(tmp_path):
    whole = write_slides(tmp_path / "deck.pdf", {"Arms": "", "Mean": ""}).read_bytes()
    structure = whole[: whole.index(b"/FontDescriptor")]  # The font's own bytes come later.
    blank = pypdf.PdfWriter()
    blank.add_blank_page(320, 180)
    blank.write(sheet := io.BytesIO())

    def attempt(chance):
        damaged = with_other_word(structure, chance, PDF_WORDS) + whole[len(structure) :]
        pdf = Pdf(wounded(damaged, chance, PDF_WORDS) if chance.random() < 0.5 else damaged)
        assert len(pdf.frames) == pdf.page_count
        assert [SlideMark.read(str(mark)) for mark in pdf.marks] == list(pdf.marks)
        show(pdf)
        place = pdf.placed(1, sheet=0, left=0, top=0, width=320)
        assert with_slides(sheet.getvalue(), [place], lambda share: None).startswith(b"%PDF")

    assert 0.3 < accepted_share(30, attempt) < 1


@pytest.mark.parametrize(("format", "mode"), [("png", "P"), ("png", "I;16"), ("jpeg", "RGB")])
@pytest.mark.filterwarnings("ignore::UserWarning:PIL")  # Pillow warns of a damaged EXIF.
def test_a_damaged_picture_is_shown_or_refused(format, mode):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.Base.Make] = "A camera"
    picture = Image.linear_gradient("L").resize((12, 8)).convert(mode)
    picture.save(whole := io.BytesIO(), format, exif=exif)
    scraps = [b"\0\0\0\0", b"\xff\xff", b"\xff\xd9", b"\xff\xe1", b"tRNS", b"acTL", b"IEND"]

    def attempt(chance):
        show(Raster(wounded(whole.getvalue(), chance, scraps)))

    assert 0 < accepted_share(100, attempt) < 1


def test_a_damaged_svg_is_shown_or_refused():
    def attempt(chance):
        damage = chance.choice([with_other_word, with_other_word, wounded])
        show(Svg(damage(SVG, chance, SVG_WORDS)))

    assert 0.2 < accepted_share(100, attempt) < 0.9


MARKDOWN = ["\n", "\n", "\n- ", "\n  1. ", "\n# ", "\n```\n", "\n|a|b|\n|-|:-:|\n", "|", "`", "*"]
MARKDOWN += [
    "**",
    "_",
    "\\",
    "$",
    "$$",
    r"\[",
    r"\)",
    " ",
    "\t",
    "word",
    "5",
    "红",
    "\ufdd0",
    "<b>",
]
LATEX = [*"{}[]^_&#%x1 ", "#1", r"\\", r"\a", r"\b", r"\frac", r"\sqrt", r"\left(", r"\right)"]
LATEX += [r"\text{a}", r"\tag{1}", r"\live{round}", r"\begin{cases}", r"\end{cases}", r"\hat"]
DEFINITIONS = [
    r"\newcommand{\a}{%s}",
    r"\newcommand{\b}[2][x]{%s}",
    r"\def\a#1{%s}",
    r"\let\b%s",
    r"\DeclareMathOperator*{\a}{%s}",
    r"\DeclarePairedDelimiter\b{%s}\rvert",
]


def any_latex(chance):
    return "".join(chance.choices(LATEX, k=chance.randint(1, 4)))


def test_any_macros_and_markdown_are_drawn_and_saved(tmp_path):
    chance = random.Random(0)
    for _ in range(20 * EFFORT):
        macros = "\n".join(each % any_latex(chance) for each in chance.choices(DEFINITIONS, k=2))
        pieces = chance.choices(MARKDOWN, k=8)
        pieces += [f"${any_latex(chance)}$", f"$${any_latex(chance)}$$"]
        text = "".join(chance.sample(pieces, len(pieces)))
        for words in (text, old_markup.as_markdown(text)):
            word_problems.problems(words, "book", macros)
        assert "\n" not in prose.as_plain(text, "book", macros)
        lesson = Lesson(pages=[Page(title=text, caption=text, layout="text")], macros=macros)
        figure = deck.page_figure(*printed(lesson, 0, 0))
        assert encoding.encode(figure, FigureSpec(width=160, height=100), "png")
        assert document_file.from_text(document_file.text_of(lesson), tmp_path) == lesson
