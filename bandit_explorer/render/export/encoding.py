"""A figure as pixels, or as the bytes of a PNG, an SVG or a PDF."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

from PySide6.QtCore import QIODevice, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.progress import Progress, ignore_progress
from bandit_explorer.base.waiting import call_while
from bandit_explorer.io.documents import figure_metadata
from bandit_explorer.presentation.charts.registry import CHARTS, VIEWS
from bandit_explorer.presentation.figure_spec import FigureSpec
from bandit_explorer.presentation.narration import sentence
from bandit_explorer.render.buffers import bytes_in, open_buffer
from bandit_explorer.render.export.figure import FigureContent, paint
from bandit_explorer.render.prose import as_plain

if TYPE_CHECKING:
    from bandit_explorer.io.pictures.pdf import Pdf, PlacedSlide

_METRES_PER_INCH = 0.0254
_POINTS_PER_INCH = 72


def image(figure: FigureContent, spec: FigureSpec) -> QImage:
    """Paint a figure into a new image, in the size and the theme of `spec`."""
    if spec.transparent:
        pixel_format = QImage.Format.Format_ARGB32_Premultiplied
    else:
        pixel_format = QImage.Format.Format_RGB32
    pixels = QImage(spec.width, spec.height, pixel_format)
    if pixels.isNull():
        raise BanditError("there is not enough memory for a picture this large", "size")
    pixels.fill(0)
    paint(pixels, [figure], spec)
    return pixels


def encode(
    figure: FigureContent, spec: FigureSpec, format: str, waiting: Callable[[], None] = lambda: None
) -> bytes:
    """The bytes of a PNG, SVG or PDF. Nothing touches the disk until the whole figure exists.

    Unless the spec asks for metadata, they hold nothing that the picture does not show.

    Args:
        format: This is "png", "svg" or "pdf".
        waiting: This is called repeatedly while a PNG is compressed, to keep a window alive.
    """
    if format == "pdf":
        return pdf([figure], spec)
    metadata = figure_metadata.text_of(figure.snapshot, figure.view) if spec.metadata else ""
    if format == "png":
        png = _png(figure, spec, waiting)
        return figure_metadata.into_png(png, metadata) if metadata else png
    svg = _svg(figure, spec)
    return figure_metadata.into_svg(svg, metadata) if metadata else svg


def _png(figure: FigureContent, spec: FigureSpec, waiting: Callable[[], None]) -> bytes:
    pixels = image(figure, spec)
    per_metre = round(spec.dpi / _METRES_PER_INCH)
    pixels.setDotsPerMeterX(per_metre)
    pixels.setDotsPerMeterY(per_metre)
    buffer = open_buffer()
    call_while(waiting, lambda: pixels.save(buffer, "PNG"))  # type: ignore[call-overload]
    return bytes_in(buffer)


def _svg(figure: FigureContent, spec: FigureSpec) -> bytes:
    buffer = open_buffer()
    svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    svg.setOutputDevice(buffer)
    svg.setSize(QSize(spec.width, spec.height))
    svg.setViewBox(QRectF(0, 0, spec.width, spec.height))
    svg.setResolution(spec.dpi)
    svg.setTitle(_title(figure, spec))
    svg.setDescription(_description(figure, spec))
    paint(svg, [figure], spec)
    return bytes_in(buffer)


def _title(figure: FigureContent, spec: FigureSpec) -> str:
    """The document's own title: that of its page, or the name of its view."""
    if not spec.title:
        return ""
    if figure.words and figure.words.page.title:
        words = figure.words
        return _printable(as_plain(words.page.title, words.notation, words.macros))
    return VIEWS[figure.view]


def _description(figure: FigureContent, spec: FigureSpec) -> str:
    """The round's sentence, for a screen reader, if the picture has it."""
    has_plot = figure.words is None or figure.words.page.has_plot
    if spec.title and has_plot and figure.view not in CHARTS:
        return _printable(sentence(figure.snapshot))
    return ""


def pdf(
    pages: Iterable[FigureContent],
    spec: FigureSpec,
    title: str = "",
    placing: Progress = ignore_progress,
) -> bytes:
    """The bytes of the PDF that `print_pages` writes, with each slide kept as vectors.

    Once the pages are painted, `placing` is told the share of the slides that are in their places.
    """
    slides: list[PlacedSlide] = []

    def place_slide(sheet: int, source: "Pdf", number: int, place: QRectF) -> None:
        points = _POINTS_PER_INCH / spec.dpi
        left = place.left() * points
        top = place.top() * points
        width = place.width() * points
        slides.append(source.placed(number, sheet, left, top, width))

    sheets = (
        page._replace(place_slide=partial(place_slide, sheet)) for sheet, page in enumerate(pages)
    )
    buffer = open_buffer()
    print_pages(buffer, sheets, spec, title)
    printed = bytes_in(buffer)
    if not slides:
        return printed
    from bandit_explorer.io.pictures.pdf import with_slides  # Only now is PDFium needed.

    return with_slides(printed, slides, placing)


def print_pages(
    device: QIODevice, pages: Iterable[FigureContent], spec: FigureSpec, title: str = ""
) -> None:
    """Write a PDF to an open `device`. Without a `title`, it takes that of its first page."""
    pages = iter(pages)
    first = next(pages)
    writer = QPdfWriter(device)
    writer.setResolution(spec.dpi)
    points = QSizeF(spec.width, spec.height) * (_POINTS_PER_INCH / spec.dpi)
    exactly = QPageSize.SizeMatchPolicy.ExactMatch
    writer.setPageSize(QPageSize(points, QPageSize.Unit.Point, "", exactly))
    writer.setPageMargins(QMarginsF())
    title = _printable(title)
    if not title:
        title = _title(first, spec)
    writer.setTitle(title)
    writer.setCreator("Bandit Explorer")
    paint(writer, chain([first], pages), spec, turn_page=writer.newPage)


def _printable(text: str) -> str:
    """The text without control characters, which XML has no way to hold."""
    return "".join(character for character in text if character.isprintable())
