"""Slides and pictures as pixels, in a printed deck, and in the web page."""

import base64
import io
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pypdf
import pypdfium2
import pytest
from PIL import ExifTags, Image, ImageOps
from pypdf.annotations import Highlight, Rectangle
from PySide6.QtCore import QSizeF
from PySide6.QtGui import QImage, QPainter

from bandit_explorer import BanditError, save_deck
from bandit_explorer.io import library
from bandit_explorer.io.pictures.raster import Raster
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


def with_exif(kind, orientation):
    """The bytes of a picture whose six pixels all differ, as a camera of the make "Acme" saves."""
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    exif[ExifTags.Base.Make] = "Acme"
    file = io.BytesIO()
    Image.frombytes("L", (3, 2), bytes(range(0, 240, 40))).save(file, kind, exif=exif)
    return file.getvalue()


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_picture_is_turned_as_pillow_turns_it(orientation):
    data = with_exif("PNG", orientation)
    expected = ImageOps.exif_transpose(Image.open(io.BytesIO(data))).convert("RGBA")
    raster = Raster(data)
    assert (raster.size, raster.decoded().tobytes()) == (expected.size, expected.tobytes())


def test_a_cameras_malformed_tag_does_no_harm():
    make, resolution = b"\x01\x0f\x00\x02", b"\x01\x1a\x00\x02"  # Each is a tag and its type.
    data = with_exif("JPEG", 6)
    assert data.count(make) == 1
    assert Raster(data.replace(make, resolution)).decoded().size == (2, 3)


def test_a_picture_that_was_prepared_ahead_is_not_decoded_on_the_turn(tmp_path, monkeypatch):
    page = halves(tmp_path, "jpg")
    pixels.render_ahead([page], QSizeF(32, 18)).join()
    monkeypatch.delattr(Raster, "decoded")
    assert painted(page, 123, 77).any()


def test_an_svg_is_not_read_again_for_each_paint(tmp_path, monkeypatch):
    page = halves(tmp_path, "svg")
    first = painted(page, 100, 60)
    monkeypatch.delattr(pixels, "QSvgRenderer")
    assert (painted(page, 100, 60) == first).all()


def test_a_pictures_font_name_stays_out_of_an_exported_svgs_markup(tmp_path):
    (tmp_path / "a.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 80 40">'
        '<text y="20" font-family="a&quot; stray=&quot;b">Words</text></svg>'
    )
    lesson = Lesson(pages=[Page(image=str(tmp_path / "a.svg"), layout="text")])
    save_deck(lesson, tmp_path / "out.svg", page=1)
    elements = list(ElementTree.parse(tmp_path / "out.svg").iter())
    assert not any("stray" in element.attrib for element in elements)
    assert any(element.tag.endswith("image") for element in elements)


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


def test_a_printed_slide_has_its_highlights_and_ink(tmp_path):
    writer = pypdf.PdfWriter(clone_from=write_slides(tmp_path / "plain.pdf"))
    corners = map(pypdf.generic.FloatObject, (200, 60, 300, 60, 200, 40, 300, 40))
    yellow = Highlight(
        rect=(200, 40, 300, 60),
        quad_points=pypdf.generic.ArrayObject(corners),
        highlight_color="ffff00",
        printing=True,
    )
    writer.add_annotation(0, yellow)
    writer.add_annotation(0, Rectangle((200, 100, 300, 120), interior_color="ff0000"))  # Unprinted.
    writer.write(tmp_path / "deck.pdf")
    save_deck(tmp_path / "deck.pdf", out := tmp_path / "out.pdf", size=(1280, 720), page=1)
    colours = [sheet(out, 0).getpixel(at) for at in [(2, 2), (500, 260), (500, 140)]]
    assert colours == [BLUE, (255, 255, 0), (255, 255, 255)]
    assert "Arms" in pypdf.PdfReader(out).pages[0].extract_text()


def test_a_printed_slide_brings_no_drawing_of_a_slide_that_is_left_out(tmp_path):
    name, table = pypdf.generic.NameObject, pypdf.generic.DictionaryObject
    writer = pypdf.PdfWriter()
    drawings = table()
    shared = writer._add_object(table({name("/XObject"): drawings}))

    def stream(content, **keys):
        made = pypdf.generic.DecodedStreamObject()
        made.set_data(content)
        made.update({name(f"/{key}"): value for key, value in keys.items()})
        return writer._add_object(made)

    form = {"Subtype": name("/Form"), "BBox": pypdf.generic.RectangleObject((0, 0, 320, 180))}
    drawings[name("/Outer")] = stream(b"/Middle Do", **form, Resources=shared)
    drawings[name("/Middle")] = stream(b"/Red#20box Do", **form)
    drawings[name("/Red box")] = stream(b"1 0 0 rg 0 0 320 180 re f", **form)
    drawings[name("/Answer")] = stream(b"% SECRET", **form, Resources=shared)
    for content in (b"/Outer Do", b"/Answer Do"):
        page = writer.add_blank_page(320, 180)
        page.update({name("/Resources"): shared, name("/Contents"): stream(content)})
    writer.write(tmp_path / "deck.pdf")

    def has_secret(page):
        save_deck(tmp_path / "deck.pdf", tmp_path / "out.pdf", page=page)
        reader = pypdf.PdfReader(tmp_path / "out.pdf")
        parts = map(reader.get_object, reader.xref[0])
        return any(b"SECRET" in part.get_data() for part in parts if hasattr(part, "get_data"))

    assert (has_secret(2), has_secret(1)) == (True, False)
    assert sheet(tmp_path / "out.pdf", 0).getpixel((320, 180)) == (255, 0, 0)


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
