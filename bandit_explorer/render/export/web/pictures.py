"""A page's slide or picture in the web page. It is painted anew, so no file's metadata gets in."""

import base64
import io
import re
import unicodedata
from html import escape
from itertools import groupby

from PIL import Image
from PySide6.QtCore import QSizeF
from PySide6.QtGui import QImage

from bandit_explorer.base.errors import BanditError
from bandit_explorer.io.pictures.pdf import Pdf
from bandit_explorer.lessons.lesson import Page
from bandit_explorer.render.pictures.pixels import Picture

_ROOM = QSizeF(1920, 1440)
_QUALITY = 85
_FORMULA = "[formula: see the slide]"
_WORD = re.compile(r"[^\W\d_]{3,}")
_FUNCTION_NAMES = ("arg", "cos", "det", "exp", "inf", "lim", "log", "max", "min", "sin", "sup")


def picture_element(page: Page) -> str:
    """The HTML of a page's slide or picture. A slide's words follow it as text."""
    try:
        picture = Picture.of(page)
        size = picture.fitted_without_enlarging(_ROOM)
        address = _data_address(picture.image(size))
        text = picture.source.text(picture.number) if isinstance(picture.source, Pdf) else ""
    except BanditError:
        kind = "slide" if page.pdf else "picture"
        return f'<p class="picture">This {kind} is not available. {escape(page.alt)}</p>'
    alt = page.alt
    if page.pdf and not alt:
        alt = f"Slide {page.slide_number}"
    image = f'<div class="viewport"><img src="{address}" alt="{escape(alt)}"></div>'
    return f'<div class="picture">{image}{_as_details(text)}</div>'


def _as_details(text: str) -> str:
    lines = ["".join(filter(str.isprintable, line)) for line in text.splitlines()]
    if not any(lines):
        return ""
    body = "<br>".join(map(escape, without_formulas(lines)))
    return f"<details><summary>The slide's text</summary>{body}</details>"


def without_formulas(lines: list[str]) -> list[str]:
    """A slide's lines of text, with a pointer to the slide in place of each displayed formula.

    A PDF gives a formula as scraps, a line for each limit and fraction. So lines without words
    that follow one another are taken for a formula, if there is a sign of maths among them.
    """
    kept = []
    for has_words, group in groupby(lines, key=_has_words):
        neighbours = list(group)
        if not has_words and any(map(_is_sign_of_maths, "".join(neighbours))):
            kept.append(_FORMULA)
        else:
            kept += neighbours
    return kept


def _has_words(line: str) -> bool:
    if any(unicodedata.category(letter) == "Lo" for letter in line):  # Chinese words are short.
        return True
    return any(word not in _FUNCTION_NAMES for word in _WORD.findall(line))


def _is_sign_of_maths(character: str) -> bool:
    is_greek = unicodedata.name(character, "").startswith(("GREEK", "MICRO", "MATHEMATICAL"))
    return is_greek or unicodedata.category(character) == "Sm"


def _data_address(image: QImage) -> str:
    rgb = image.convertToFormat(QImage.Format.Format_RGB888)
    size = (rgb.width(), rgb.height())
    pixels = Image.frombytes("RGB", size, bytes(rgb.constBits()), "raw", "RGB", rgb.bytesPerLine())
    encoded = io.BytesIO()
    pixels.save(encoded, "WEBP", quality=_QUALITY, method=2)
    return f"data:image/webp;base64,{base64.b64encode(encoded.getvalue()).decode()}"
