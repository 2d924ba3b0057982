"""A slide or a picture as pixels of an exact size. The last few are remembered."""

import threading
from collections import OrderedDict
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QByteArray, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColorSpace, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from bandit_explorer.base.errors import BanditError
from bandit_explorer.io.pictures import store
from bandit_explorer.io.pictures.pdf import Pdf
from bandit_explorer.io.pictures.raster import Raster
from bandit_explorer.io.pictures.svg import Svg
from bandit_explorer.lessons.lesson import Page

# They are those of the page on show, of its two neighbours, and of the speaker view.
_IMAGES_KEPT = 5
_RASTERS_KEPT = 3  # They are those of the page on show and of its neighbours, before any scaling.
_MOST_PIXELS_KEPT = 20 * 10**6  # A larger image is for an export, and not for a screen.

_images: OrderedDict[tuple[str, int, int, int], QImage] = OrderedDict()
_images_lock = threading.Lock()
_rendering_lock = threading.Lock()


class Picture(NamedTuple):
    """What a page shows from a file: a PDF's page with this `number`, or a picture."""

    source: Pdf | Raster | Svg
    number: int

    @classmethod
    def of(cls, page: Page) -> "Picture":
        return cls(store.source_at(page.file), page.slide_number)

    @property
    def shape(self) -> QSizeF:
        """Its own size, in any unit. It raises if there is nothing to show."""
        if isinstance(self.source, Pdf):
            return QSizeF(*self.source.size(self.number))
        if isinstance(self.source, Raster):
            return QSizeF(*self.source.size)
        return _shape_of(self.source)

    def fitted(self, room: QSizeF) -> QSize:
        """The largest size in whole pixels that has its shape and fits the `room`."""
        size = self.shape.scaled(room, Qt.AspectRatioMode.KeepAspectRatio).toSize()
        return size.expandedTo(QSize(1, 1))

    def fitted_without_enlarging(self, room: QSizeF) -> QSize:
        """As `fitted`, but a PNG or a JPEG gets no more pixels than it has."""
        if isinstance(self.source, Raster):
            return self.fitted(room).boundedTo(self.shape.toSize())
        return self.fitted(room)

    def image(self, size: QSize) -> QImage:
        """Its pixels at a size. A picture lies on white, so that dark lines show in any theme."""
        if size.width() * size.height() > _MOST_PIXELS_KEPT:
            return self._render(size)
        key = (self.source.digest, self.number, size.width(), size.height())
        if (image := _remembered(key)) is not None:
            return image
        with _rendering_lock:
            image = _remembered(key)  # The other thread may just have made it.
            if image is None:
                image = self._render(size)
            with _images_lock:
                _images[key] = image
                if len(_images) > _IMAGES_KEPT:
                    _images.popitem(last=False)
        return image

    def _render(self, size: QSize) -> QImage:
        if isinstance(self.source, Pdf):
            pixels = self.source.pixels(self.number, size.width(), size.height())
            return QImage(pixels, size.width(), size.height(), QImage.Format.Format_RGB32).copy()
        image = QImage(size, QImage.Format.Format_RGB32)
        image.fill(Qt.GlobalColor.white)
        with QPainter(image) as qpainter:
            if isinstance(self.source, Svg):
                svg_renderer(self.source).render(qpainter, QRectF(image.rect()))
            else:
                smooth = Qt.TransformationMode.SmoothTransformation
                qpainter.drawImage(0, 0, _decoded(self.source).scaled(size, mode=smooth))
        return image


def _remembered(key: tuple[str, int, int, int]) -> QImage | None:
    with _images_lock:
        if key in _images:
            _images.move_to_end(key)
        return _images.get(key)


@lru_cache(maxsize=_IMAGES_KEPT)  # Each paint asks for it, and a large SVG is slow to read.
def _shape_of(svg: Svg) -> QSizeF:
    return svg_renderer(svg).viewBoxF().size()


@lru_cache(maxsize=_RASTERS_KEPT)
def _decoded(raster: Raster) -> QImage:
    decoded = raster.decoded()
    pixels = decoded.tobytes()
    image = QImage(pixels, decoded.width, decoded.height, QImage.Format.Format_RGBA8888)
    image = image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
    if profile := decoded.info.get("icc_profile"):
        colours = QColorSpace.fromIccProfile(profile)
        if colours.isValid() and colours.colorModel() == QColorSpace.ColorModel.Rgb:
            image.setColorSpace(colours)
            image.convertToColorSpace(QColorSpace(QColorSpace.NamedColorSpace.SRgb))
    return image


def svg_renderer(svg: Svg) -> QSvgRenderer:
    renderer = QSvgRenderer()
    renderer.setAnimationEnabled(False)
    if not renderer.load(QByteArray(svg.data)) or renderer.viewBoxF().isEmpty():
        raise BanditError("cannot be drawn; save it as a PNG")
    return renderer


def render_ahead(pages: Sequence[Page], room: QSizeF) -> threading.Thread:
    """Start to prepare some pages' files on another thread.

    A slide is rendered for a `room` of pixels. A PNG or JPEG is decoded, which is most of its work.
    """
    pictures = []
    for page in pages:
        if page.file:
            with suppress(BanditError):  # The page will say what is wrong when it is shown.
                pictures.append(Picture.of(page))

    def render() -> None:
        for picture in pictures:
            with suppress(BanditError):
                if isinstance(picture.source, Pdf):
                    picture.image(picture.fitted(room))
                    picture.source.text(picture.number)  # A screen reader is told it on the turn.
                elif isinstance(picture.source, Raster):
                    with _rendering_lock:
                        _decoded(picture.source)

    thread = threading.Thread(target=render, name="slides ahead")
    thread.start()
    return thread
