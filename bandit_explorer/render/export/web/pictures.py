"""A page's slide or picture in the web page. It is painted anew, so no file's metadata gets in."""

import base64
import io
from html import escape

from PIL import Image
from PySide6.QtCore import QSizeF
from PySide6.QtGui import QImage

from bandit_explorer.base.errors import BanditError
from bandit_explorer.io.pictures.pdf import Pdf
from bandit_explorer.io.pictures.raster import Raster
from bandit_explorer.lessons.lesson import Page
from bandit_explorer.render.pictures.pixels import Picture

_ROOM = QSizeF(1920, 1440)
_QUALITY = 85


def picture_element(page: Page) -> str:
    """The HTML of a page's slide or picture. A slide's words follow it as text."""
    try:
        picture = Picture.of(page)
        size = picture.fitted(_ROOM)
        if isinstance(picture.source, Raster):
            size = size.boundedTo(picture.shape.toSize())
        address = _data_address(picture.image(size))
        text = picture.source.text(picture.number) if isinstance(picture.source, Pdf) else ""
    except BanditError:
        kind = "slide" if page.pdf else "picture"
        return f'<p class="picture">This {kind} is not available. {escape(page.alt)}</p>'
    alt = page.alt
    if page.pdf and not alt:
        alt = f"Slide {page.slide_number}"
    return (
        f'<div class="picture"><img src="{address}" alt="{escape(alt)}">{_as_details(text)}</div>'
    )


def _as_details(text: str) -> str:
    lines = ["".join(filter(str.isprintable, line)) for line in text.splitlines()]
    if not any(lines):
        return ""
    body = "<br>".join(map(escape, lines))
    return f"<details><summary>The slide's text</summary>{body}</details>"


def _data_address(image: QImage) -> str:
    rgb = image.convertToFormat(QImage.Format.Format_RGB888)
    size = (rgb.width(), rgb.height())
    pixels = Image.frombytes("RGB", size, bytes(rgb.constBits()), "raw", "RGB", rgb.bytesPerLine())
    encoded = io.BytesIO()
    pixels.save(encoded, "WEBP", quality=_QUALITY, method=2)
    return f"data:image/webp;base64,{base64.b64encode(encoded.getvalue()).decode()}"
