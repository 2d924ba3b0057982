"""Drawing a page's slide or picture as large as its place allows, or saying why that cannot be."""

import math
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPaintEngine, QPainter, QPainterStateGuard

from bandit_explorer.base.errors import BanditError
from bandit_explorer.io.pictures.pdf import Pdf
from bandit_explorer.io.pictures.svg import Svg
from bandit_explorer.lessons.words import Words
from bandit_explorer.render.notice import draw_notice
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.pictures.pixels import Picture, svg_renderer

# It is given a PDF, the number of its page, and the place for that page on the paint device.
PlaceSlide = Callable[[Pdf, int, QRectF], None]

_MARGIN_EMS = 0.8  # This surrounds a picture, or a slide that has words beside it.
_VECTOR_ROOM = QSizeF(2560, 2560)  # An SVG or a PDF holds pixels that fit in this.
_VECTOR_ENGINES = (QPaintEngine.Type.Pdf, QPaintEngine.Type.SVG)


def draw_picture(
    painter: Painter, size: QSizeF, words: Words, place_slide: PlaceSlide | None = None
) -> None:
    """Draw the slide or the picture of a page in the middle of a pane of this `size`.

    With `place_slide`, a slide is not painted, since the caller will put it there as vectors.
    """
    page = words.page
    if page.is_whole_slide and not words.is_printed:
        painter.block(0, 0, size.width(), size.height(), painter.theme.panel)
    margin = 0 if page.is_whole_slide else _MARGIN_EMS * painter.em
    room = QRectF(QPointF(), size).adjusted(margin, margin, -margin, -margin)
    if room.isEmpty():
        return
    try:
        with QPainterStateGuard(painter.qpainter):
            _draw(painter.qpainter, Picture.of(page), room, place_slide)
    except BanditError as error:
        draw_notice(painter, size, f"{error.about(Path(page.file).name)} {page.alt}".strip())


def _draw(
    qpainter: QPainter, picture: Picture, room: QRectF, place_slide: PlaceSlide | None
) -> None:
    if qpainter.paintEngine().type() not in _VECTOR_ENGINES:
        _draw_pixel_for_pixel(qpainter, picture, room)
        return
    place = QRectF(QPointF(), picture.shape.scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio))
    place.moveCenter(room.center())
    source = picture.source
    qpainter.fillRect(place, Qt.GlobalColor.white)
    if isinstance(source, Pdf) and place_slide:
        place_slide(source, picture.number, qpainter.transform().mapRect(place))
    elif isinstance(source, Svg) and qpainter.paintEngine().type() == QPaintEngine.Type.Pdf:
        # An SVG file gets pixels instead, since Qt would copy a font's name into it unescaped.
        qpainter.setClipRect(place)
        svg_renderer(source).render(qpainter, place)
    else:
        size = picture.fitted_without_enlarging(_VECTOR_ROOM)
        qpainter.setRenderHint(QPainter.RenderHint.LosslessImageRendering, _is_png(picture))
        qpainter.drawImage(place, picture.image(size))


def _is_png(picture: Picture) -> bool:
    return picture.source.data.startswith(b"\x89PNG")


def _draw_pixel_for_pixel(qpainter: QPainter, picture: Picture, room: QRectF) -> None:
    """Draw an image that has one pixel for each of the device's, at any scale and pixel ratio."""
    to_device = qpainter.deviceTransform()
    device_room = to_device.mapRect(room)
    size = picture.fitted(device_room.size())
    left = math.floor(device_room.center().x() - size.width() / 2 + 0.5)
    top = math.floor(device_room.center().y() - size.height() / 2 + 0.5)
    from_device, _ = to_device.inverted()
    place = from_device.mapRect(QRectF(left, top, size.width(), size.height()))
    qpainter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    qpainter.drawImage(place, picture.image(size))
