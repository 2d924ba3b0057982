"""Slides and pictures as pixels, in a printed deck, and in the web page."""

import base64
import io
import re
from pathlib import Path

import numpy as np
import pypdf
import pypdfium2
import pytest
from PIL import Image
from PySide6.QtCore import QSizeF
from PySide6.QtGui import QImage, QPainter

from bandit_explorer import BanditError, save_deck
from bandit_explorer.io import library
from bandit_explorer.lessons.lesson import Lesson, Page
from bandit_explorer.lessons.words import Words
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.pictures import pixels
from bandit_explorer.render.pictures.drawing import draw_picture
from bandit_explorer.render.text_metrics import TextMetrics
from bandit_explorer.render.theme import LIGHT
from tests.support.slides import SLIDES, write_slides

BLUE = (0x20, 0x40, 0xC0)


def painted(page, width, height, ratio=1):
    """The red, green and blue of a pane that has so many of the device's pixels."""
    image = QImage(width, height, QImage.Format.Format_RGB32)
    image.fill(0)
    image.setDevicePixelRatio(ratio)
    with QPainter(image) as qpainter:
        painter = Painter(qpainter, TextMetrics(LIGHT, 10))
        draw_picture(painter, QSizeF(width, height) / ratio, Words(page, "short", 0))
    return np.array(image.constBits()).reshape(height, width, 4)[..., 2::-1].copy()


@pytest.mark.parametrize("ratio", [1, 1.25, 2])
def test_a_slide_has_pdfiums_own_pixel_for_each_of_the_screens(tmp_path, ratio):
    file = write_slides(tmp_path / "deck.pdf")
    with pypdfium2.PdfDocument(file) as document:
        expected = np.array(document[1].render(scale=3).to_pil().convert("RGB"))
    shown = painted(Page.of_slide(str(file), 2), 1000, 540, ratio)
    assert np.array_equal(shown[:, 20:980], expected)


def test_only_a_few_slides_are_kept_as_pixels(tmp_path):
    lesson = library.read(write_slides(tmp_path / "deck.pdf", [(f"S{n}", "") for n in range(12)]))
    pixels.render_ahead(lesson.pages, QSizeF(64, 36)).join()
    assert [number for _, number, *_ in pixels._images] == [8, 9, 10, 11, 12]


def halves(tmp_path, kind):
    """A picture that is twice as wide as tall, black at the left and white at the right."""
    file = tmp_path / f"halves.{kind}"
    black_and_white = Image.new("L", (80, 40), 255)
    black_and_white.paste(0, (0, 0, 40, 40))
    if kind == "svg":
        rect = '<rect width="4" height="4"/>'
        file.write_text(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 4">{rect}</svg>')
    elif kind == "jpg":
        exif = Image.Exif()
        exif[0x0112] = 6  # The viewer is to turn it clockwise.
        black_and_white.rotate(90, expand=True).save(file, exif=exif)
    else:  # Its right half is clear.
        clear = Image.new("RGBA", (80, 40), (0, 0, 0, 0))
        clear.paste("black", (0, 0, 40, 40))
        clear.save(file)
    return Page(image=str(file), layout="text", alt="Two <halves>")


@pytest.mark.parametrize("kind", ["png", "jpg", "svg"])
def test_a_picture_is_upright_and_on_white(tmp_path, kind):
    grey = painted(halves(tmp_path, kind), 216, 216)[..., 1]
    assert grey[62:154, 12:100].max() < 10
    assert grey[62:154, 116:204].min() > 245
    assert grey[:57].max() == 0  # It keeps its shape.


def test_sixteen_bit_greys_stay_grey(tmp_path):
    Image.fromarray(np.full((4, 4), 0x8000, np.uint16)).save(tmp_path / "grey.png")
    page = Page(image=str(tmp_path / "grey.png"), layout="text")
    assert tuple(painted(page, 50, 50)[25, 25]) == (128, 128, 128)


def sheet(path, place):
    with pypdfium2.PdfDocument(path) as document:
        page = document[place]
        return page.render(scale=640 / page.get_width()).to_pil().convert("RGB")


def test_a_printed_deck_has_its_slides_as_vectors_with_one_copy_of_their_font(tmp_path):
    slides = library.read(write_slides(tmp_path / "deck.pdf")).pages
    pages = [slides[2], Page(title="Between", layout="text"), slides[0], slides[2]]
    save_deck(Lesson(pages=pages), out := tmp_path / "out.pdf", size=(1280, 720))
    sheets = pypdf.PdfReader(out).pages
    words = [" ".join(each.extract_text().split()) for each in sheets]
    assert [text.split()[0] for text in words] == ["Algorithm", "Between", "Arms", "Algorithm"]
    assert SLIDES["Arms"] in words[2]
    assert not any(each.images for each in sheets)
    save_deck(Lesson(pages=pages), alone := tmp_path / "words.pdf", page=2)
    assert out.read_bytes().count(b"/FontFile2") == alone.read_bytes().count(b"/FontFile2") + 1
    picture = sheet(out, 2)
    assert [picture.getpixel(at) for at in [(2, 2), (637, 33)]] == [BLUE, BLUE]
    assert picture.getpixel((320, 39)) == (255, 255, 255)


def test_a_turned_and_cropped_slide_prints_as_it_shows_and_without_its_script(tmp_path):
    writer = pypdf.PdfWriter(clone_from=write_slides(tmp_path / "plain.pdf"))
    writer.pages[0].rotate(90).cropbox = pypdf.generic.RectangleObject((100, 90, 280, 180))
    name, table = pypdf.generic.NameObject, pypdf.generic.DictionaryObject
    script = {name("/S"): name("/JavaScript"), name("/JS"): pypdf.generic.TextStringObject("1")}
    writer.pages[0][name("/AA")] = table({name("/O"): table(script)})
    writer.write(tmp_path / "deck.pdf")
    save_deck(tmp_path / "deck.pdf", out := tmp_path / "out.pdf", size=(1280, 720), page=1)
    # The slide is 180 pixels wide, in the middle, and its band is now the fifth at the right.
    is_blue = (np.array(sheet(out, 0)) == BLUE).all(axis=2)
    assert is_blue[2:358, 376:408].all()
    assert not is_blue[:, :372].any()
    assert not is_blue[:, 412:].any()
    assert b"JavaScript" not in out.read_bytes()


def test_printing_can_be_stopped_while_the_slides_are_placed(tmp_path):
    def stop_late(share):
        if share > 0.6:
            raise BanditError("Stop")

    lesson = library.read(write_slides(tmp_path / "deck.pdf"))
    with pytest.raises(BanditError, match="Stop"):
        save_deck(lesson, tmp_path / "out.pdf", progress=stop_late)
    assert [path.name for path in tmp_path.iterdir()] == ["deck.pdf"]
    renderer = pixels.render_ahead(lesson.pages, QSizeF(32, 18))
    renderer.join(10)
    assert not renderer.is_alive()  # PDFium's lock is free again.


def test_a_deck_is_never_printed_over_its_own_slides(tmp_path):
    file = write_slides(tmp_path / "deck.pdf")
    before = file.read_bytes()
    with pytest.raises(BanditError, match="is shown in the lesson"):
        save_deck(file, file)
    assert file.read_bytes() == before


def test_a_missing_picture_is_warned_of_and_the_rest_is_printed(tmp_path):
    pages = [Page(image=str(tmp_path / "gone.png"), layout="text"), halves(tmp_path, "jpg")]
    with pytest.warns(UserWarning, match=r"Page 1: gone\.png is missing"):
        save_deck(Lesson(pages=pages), tmp_path / "out.pdf")
    first, second = pypdf.PdfReader(tmp_path / "out.pdf").pages
    assert first.extract_text().split() == ["gone.png", "is", "missing."]
    assert second.images[0].image.size == (80, 40)


def test_the_web_page_has_slides_with_their_text_and_pictures_but_no_path(tmp_path):
    slides = library.read(write_slides(tmp_path / "private.pdf", {"A <b> tag": "x"})).pages
    save_deck(Lesson(pages=[*slides, halves(tmp_path, "jpg")]), tmp_path / "out.html")
    html = Path(tmp_path / "out.html").read_text(encoding="utf-8")
    found = re.findall(r'<img src="data:image/webp;base64,(.*?)" alt="(.*?)">', html)
    assert [alt for _, alt in found] == ["Slide 1", "Two &lt;halves&gt;"]
    sizes = [Image.open(io.BytesIO(base64.b64decode(data))).size for data, _ in found]
    assert sizes == [(1920, 1080), (80, 40)]
    assert "A &lt;b&gt; tag" in html
    assert not any(name in html for name in ("private", "halves.jpg", tmp_path.name))
