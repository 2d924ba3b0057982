"""Lessons that show a PDF's slides and pictures: their files, following a PDF, and faults."""

import os
import random
import shutil
from dataclasses import replace

import pypdf
import pytest
from PIL import Image

from bandit_explorer import BanditError, load
from bandit_explorer.base import limits
from bandit_explorer.cli.program import run
from bandit_explorer.io import library
from bandit_explorer.io.documents import document_file
from bandit_explorer.io.pictures import lesson_pictures, store
from bandit_explorer.io.pictures.gathering import gather
from bandit_explorer.lessons.decks import Deck, marks_of
from bandit_explorer.lessons.following import followed
from bandit_explorer.lessons.lesson import Lesson, Page
from tests.support.samples import DATA
from tests.support.slides import SLIDES, outline, with_slide, write_slides

pytestmark = pytest.mark.usefixtures("qapp")


def deck(*texts):
    return Deck("/d.pdf", repr(texts), tuple(marks_of([text.replace(":", "\n") for text in texts])))


def lesson_on(old, *pages):
    """A number is a slide, and a text is the title of another page."""
    made = [
        Page(title=page, layout="text") if isinstance(page, str) else Page.of_slide(old.pdf, page)
        for page in pages
    ]
    return Lesson(pages=made, decks=[old])


def numbers(lesson):
    return [page.pdf_page or page.title for page in lesson.pages]


A, B, C, D = "Arms:unknown means", "Bonus:it shrinks with n", "Choice:the top index", "Done:thanks"
NEW = "Fresh:another matter"


@pytest.mark.parametrize(
    ("pages", "new", "expected"),
    [
        ([1, 2, "live", 3, 4], [NEW, A, B, C, D], [1, 2, 3, "live", 4, 5]),
        ([1, 2, "live", 3, 4], [A, B, NEW, C, D], [1, 2, "live", 3, 4, 5]),
        (["live", 1, 2, 3, 4], [NEW, A, B, C, D], ["live", 1, 2, 3, 4, 5]),
        # One more overlay of the same frame comes before the live page.
        ([1, 2, "live", 3, 4], [A, B, B + " and more", C, D], [1, 2, 3, "live", 4, 5]),
        ([1, 2, "live", 3, 4], [A, C, D], [1, "live", 2, 3]),
        ([1, 2, "live", 3, 4], [A, C, D, B], [1, 2, 3, 4, "live"]),
        # The slide is reworded, renamed or rewritten, while another is added.
        ([1, 2, "live", 3, 4], [A, NEW, "Bonus:all new words", C, D], [1, 2, 3, "live", 4, 5]),
        ([1, 2, "live", 3, 4], [A, NEW, "Width:it shrinks with n", C, D], [1, 2, 3, "live", 4, 5]),
        ([1, 2, "live", 3, 4], [NEW, A, "Other:wholly", C, D], [1, 2, 3, "live", 4, 5]),
        # What the lecturer took out stays out, and an order of their own stays.
        ([1, "live", 3, 4], [A, B, C, NEW, D], [1, "live", 3, 4, 5]),
        ([4, 1, "live", 2, 3], [A, B, C, NEW, D], [5, 1, "live", 2, 3, 4]),
        ([3, "live"], [A, NEW, B, C, D], [4, "live"]),
    ],
)
def test_live_pages_keep_their_places(pages, new, expected):
    assert numbers(followed(lesson_on(deck(A, B, C, D), *pages), deck(*new))) == expected


def test_after_any_shuffle_each_page_follows_the_slide_that_it_followed():
    luck = random.Random(0)
    for _ in range(50):
        old = [f"Head{n}:body{n}" for n in range(8)]
        new = luck.sample([*old, "Extra:one", "More:two"], 10)
        pages = [page for n in range(8) for page in (n + 1, f"after Head{n}")]
        names = outline(followed(lesson_on(deck(*old), *pages), deck(*new)))
        assert [name for name in names if "after" not in name] == [n.split(":")[0] for n in new]
        assert all(names[names.index(f"Head{n}") + 1] == f"after Head{n}" for n in range(8))


def test_what_was_written_for_a_removed_slide_is_kept():
    lesson = lesson_on(deck(A, B, C, D), 1, 2, 3, 4)
    first, second, third, last = lesson.pages
    pages = [first, replace(second, notes="Go slowly"), replace(third, question="Why?"), last]
    after = followed(replace(lesson, pages=pages), deck(A, D))
    assert after.pages[0].notes.endswith("Go slowly")
    assert [(page.pdf_page, page.question) for page in after.pages[1:]] == [(None, "Why?"), (2, "")]


def test_a_plot_beside_a_removed_slide_is_kept():
    lesson = lesson_on(deck(A, B, C), 1, 2, 3)
    first, second, last = lesson.pages
    live = Page.read(library.built_in("easy"), round=7, pdf=second.pdf, pdf_page=2)
    after = followed(replace(lesson, pages=[first, live, last]), deck(A, C))
    assert [page.pdf_page for page in after.pages] == [1, None, 2]
    assert (after.pages[1].figure, after.pages[1].has_plot) == (live.figure, True)


@pytest.fixture
def saved(tmp_path):
    """The file of a lesson with four slides, and a picture after the second."""
    lesson = library.read(write_slides(tmp_path / "deck.pdf"))
    Image.new("RGB", (8, 4), "red").save(tmp_path / "red.png")
    pages = list(lesson.pages)
    pages.insert(2, Page(title="Mine", image=str(tmp_path / "red.png"), layout="text"))
    document_file.write(replace(lesson, pages=pages), tmp_path / "lesson.toml")
    return tmp_path / "lesson.toml"


def test_a_pdf_compiled_while_the_app_was_closed_is_followed(saved):
    write_slides(saved.with_name("deck.pdf"), with_slide(1))
    lesson = library.read(saved)
    assert outline(lesson) == ["Arms", "Optimism", "Intervals", "Mine", "Algorithm", "Regret"]
    assert numbers(lesson) == [1, 2, 3, "Mine", 4, 5]


def test_files_are_found_after_saving_elsewhere_and_after_gathering(saved, tmp_path):
    (tmp_path / "far").mkdir()
    lesson = library.read(saved)
    text = document_file.write(lesson, tmp_path / "far" / "copy.toml")
    assert '[[pages]]\npdf = "../deck.pdf"\npdf_page = 4\n' in text
    assert library.read(tmp_path / "far" / "copy.toml") == lesson

    Image.new("RGB", (8, 4), "blue").save(tmp_path / "far" / "red.png")
    namesake = Page(image=str(tmp_path / "far" / "red.png"), layout="text")
    file = gather(replace(lesson, pages=[*lesson.pages, namesake]), tmp_path / "far")
    assert file == tmp_path / "far-2" / "far.toml"
    moved = shutil.move(file.parent, tmp_path / "far" / "handed on")
    copy = library.read(f"{moved}/far.toml")
    assert copy.files == [f"{moved}{os.sep}{name}" for name in ("deck.pdf", "red.png", "red-2.png")]
    assert lesson_pictures.problems(copy) == []
    assert Image.open(copy.files[2]).convert("RGB").getpixel((0, 0)) == (0, 0, 255)


def lesson_with_class(folder, name):
    (folder / "l.toml").write_text(
        'version = 3\n[[pages]]\nscenario = "s"\n[scenarios.s]\nhorizon = 10\n'
        'arms = [{kind = "bernoulli", mean = 0.1}, {kind = "bernoulli", mean = 0.2}]\n'
        f'policies = [{{kind = "python", file = "{name}", class = "Mine"}}]\n'
    )
    return library.read(folder / "l.toml")


def test_gathering_takes_no_other_file_for_a_class(tmp_path):
    (tmp_path / "diary.txt").write_text("Dear diary")
    with pytest.raises(BanditError, match=r"diary\.txt: is named as Python code"):
        gather(lesson_with_class(tmp_path, "diary.txt"), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_gathering_takes_a_class_and_its_helper(tmp_path):
    (tmp_path / "mine.py").write_text("import aid\nclass Mine:\n    def choose(self): return 0\n")
    (tmp_path / "aid.py").write_text("")
    file = gather(lesson_with_class(tmp_path, "mine.py"), tmp_path / "out")
    assert 'file = "code/mine.py"' in file.read_text()
    assert sorted(path.name for path in file.with_name("code").iterdir()) == ["aid.py", "mine.py"]


def test_a_gathering_that_lacks_a_file_leaves_nothing(saved, tmp_path):
    saved.with_name("red.png").unlink()
    with pytest.raises(BanditError, match=r"red\.png: is missing"):
        gather(library.read(saved), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_file_is_also_looked_for_beside_the_lesson_and_comments_are_kept(tmp_path):
    write_slides(tmp_path / "deck.pdf")
    file = tmp_path / "typed.toml"
    file.write_text('version = 3\n\n[[pages]]\npdf = "gone/deck.pdf"\npdf_page = 2  # mine\n')
    lesson = library.read(file)
    assert outline(lesson) == ["Intervals"]
    assert 'pdf = "deck.pdf"\npdf_page = 2  # mine\n' in document_file.write(lesson, file)
    assert library.read(file) == lesson


def test_a_missing_file_is_not_mistaken_for_another_pages_namesake(tmp_path):
    Image.new("RGB", (8, 4), "red").save(tmp_path / "plot.png")
    file = tmp_path / "typed.toml"
    file.write_text('version = 3\npages = [{image = "plot.png"}, {image = "gone/plot.png"}]\n')
    assert lesson_pictures.problems(library.read(file)) == ["Page 2: plot.png is missing."]


def test_the_sample_of_the_format():
    lesson = library.read(DATA / "slides-lesson.toml")
    slide, picture = lesson.pages
    assert (slide.pdf, slide.pdf_page, slide.has_plot) == (str(DATA / "lecture.pdf"), 2, False)
    assert (picture.image, picture.has_plot) == (str(DATA / "pictures" / "slots.png"), False)
    assert outline(lesson) == ["Intervals", "Three slot machines"]


def encrypt(path):
    writer = pypdf.PdfWriter(clone_from=path)
    writer.encrypt("secret", algorithm="RC4-128")
    writer.write(path)


def enlarge(path):
    os.truncate(path, limits.MAX_PDF_BYTES + 1)


def lengthen(path):
    writer = pypdf.PdfWriter()
    for _ in range(limits.MAX_PAGES + 1):
        writer.add_blank_page(10, 10)
    writer.write(path)


@pytest.mark.parametrize(
    ("harm", "problem"),
    [
        (os.remove, "is missing"),
        (encrypt, "is encrypted"),
        (enlarge, "is larger than the limit of 200 MB"),
        (lengthen, "has 501 pages, and the limit is 500"),
        (lambda path: os.truncate(path, 3000), "is damaged, or is still being written"),
        (lambda path: path.write_text("%PDF-1.4 and no more %%EOF"), "is damaged"),
        (lambda path: path.write_text("words"), "is not a PDF file"),
    ],
)
def test_a_bad_pdf_is_named_and_its_lesson_stays_whole(saved, harm, problem):
    whole = library.read(saved)
    harm(saved.with_name("deck.pdf"))
    assert library.read(saved) == whole
    [sentence] = lesson_pictures.problems(whole)
    assert sentence.startswith(f"Pages 1–2, 4–5: deck.pdf {problem}")
    with pytest.raises(BanditError, match=problem):
        library.read(saved.with_name("deck.pdf"))


def svg(body, head=""):
    spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f'{head}<svg {spaces} viewBox="0 0 8 4">{body}</svg>'


def copies_of_copies(levels):
    """A body that draws one square ten times over, and that ten times over, and so on."""
    uses = [10 * f'<use href="#g{level}"/>' for level in range(levels)]
    groups = "".join(f'<g id="g{level}">{body}</g>' for level, body in enumerate(uses, 1))
    return f'<rect id="g0" width="1" height="1"/>{groups}'


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (svg('<image xlink:href="#red.png"/>'), "refers to another file"),
        (svg('<image href="data:image/png;base64,/../../red.png"/>'), "refers to another file"),
        (svg(copies_of_copies(9)), "draws more than 500,000 parts"),
        (svg('<image xlink:href="red.png"/>'), "refers to another file"),
        (svg('<use href="other.svg#a"/>'), "refers to another file"),
        (svg('<image href="data:image/svg+xml;base64,AA"/>'), "refers to another file"),
        (svg("<rect fill=\"url( 'other.svg#a')\"/>"), "refers to another file"),
        (svg("<style>@import 'a.css';</style>"), "refers to another file"),
        (svg("", '<?xml-stylesheet type="text/css" href="a.css"?>'), "refers to another file"),
        (svg("&e;", '<!DOCTYPE svg [<!ENTITY e SYSTEM "a.txt">]>'), "is damaged"),
        (svg("<g>"), "is damaged"),
        ("<html/>", "is not a PNG, JPEG or SVG"),
    ],
)
def test_an_svg_must_hold_all_that_it_shows(tmp_path, text, problem):
    (tmp_path / "a.svg").write_text(text)
    with pytest.raises(BanditError, match=problem):
        lesson_pictures.checked_path(tmp_path / "a.svg")


def test_an_svg_may_refer_to_its_own_parts_and_have_links(tmp_path):
    link = '<a href="other.svg"><use xlink:href="#a" clip-path="url(#b)"/></a>'
    text = svg(link + '<image href="data:image/png;base64,AA+/&#10;AA=="/>' + copies_of_copies(3))
    (tmp_path / "a.svg").write_text(text)
    assert store.source_at(lesson_pictures.checked_path(tmp_path / "a.svg")).data == text.encode()


@pytest.mark.parametrize("name", ["a.png", "a.jpg"])
def test_a_picture_that_is_cut_short_is_damaged(tmp_path, name):
    Image.effect_noise((200, 200), 50).save(tmp_path / name)
    os.truncate(tmp_path / name, 5000)
    with pytest.raises(BanditError, match="is damaged"):
        lesson_pictures.checked_path(tmp_path / name)


def test_a_picture_with_too_many_pixels_is_refused(tmp_path):
    Image.new("1", (8001, 8000)).save(tmp_path / "a.png")
    with pytest.raises(BanditError, match="8,001 × 8,000 pixels, and the limit is 64 million"):
        lesson_pictures.checked_path(tmp_path / "a.png")


@pytest.mark.parametrize(
    ("keys", "problem"),
    [
        ('image = "a.gif"', "pages.1.image: must name a file that ends in .png"),
        ('image = "a.png"\npdf = "a.pdf"', "cannot share a page with a slide"),
        ('layout = "text"\npdf_page = 2', "pdf_page: needs its file"),
        ('pdf = "a.pdf"\npdf_page = 0', "pages.1.pdf_page"),
        ('pdf = "my\\file.pdf"', "has lost a backslash"),
        ('pdf = "a.pdf"\n[[decks]]\npdf = "a.pdf"', "decks: must stay as the app wrote them"),
    ],
)
def test_bad_keys_are_named(tmp_path, keys, problem):
    with pytest.raises(BanditError, match=problem):
        document_file.from_text(f"version = 3\n[[pages]]\n{keys}\n", tmp_path)


def test_a_slide_is_no_scenario(saved):
    with pytest.raises(BanditError, match="holds no scenario on this page"):
        load(saved)


def test_the_import_command_writes_a_lesson_and_replaces_none(tmp_path, capsys):
    pdf, out = str(write_slides(tmp_path / "deck.pdf")), str(tmp_path / "out.toml")
    assert run(["import", pdf, "-o", out]) == 0
    assert capsys.readouterr().out.split()[:3] == ["page,heading", "1,Arms", "2,Intervals"]
    assert outline(library.read(out)) == list(SLIDES)
    for words, problem in [
        (["-o", out], "is a lesson already"),
        (["-o", pdf], "must end in .toml"),
        (["--wide"], "--wide: is for a table"),
    ]:
        assert run(["import", pdf, *words]) != 0
        assert problem in capsys.readouterr().err
