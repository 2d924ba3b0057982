"""A figure as pixels, or as the bytes of a PNG, an SVG or a PDF."""

from collections.abc import Callable, Iterable
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.waiting import call_while
from bandit_explorer.io import figure_metadata
from bandit_explorer.presentation.charts.registry import CHARTS, VIEWS
from bandit_explorer.presentation.figure_spec import FigureSpec
from bandit_explorer.presentation.narration import sentence
from bandit_explorer.render.export.figure import Figure, paint


def image(figure: Figure, spec: FigureSpec) -> QImage:
    formats = QImage.Format
    kind = formats.Format_ARGB32_Premultiplied if spec.transparent else formats.Format_RGB32
    pixels = QImage(spec.width, spec.height, kind)
    if pixels.isNull():
        raise BanditError("there is not enough memory for a picture this large", "size")
    pixels.fill(0)
    paint(pixels, [figure], spec)
    return pixels


def encode(
    figure: Figure,
    spec: FigureSpec,
    format: str,
    waiting: Callable[[], None] = lambda: None,
    folder: Path | None = None,
) -> bytes:
    """The bytes of a PNG, SVG or PDF. Nothing touches the disk until the whole figure exists."""
    title = figure.snapshot.scenario.title
    if format == "pdf":
        return pdf([figure], spec, title)
    keeps = spec.metadata and not figure.snapshot.play
    kept = figure_metadata.text_of(figure.snapshot.scene, figure.view, folder) if keeps else ""
    buffer = _open_buffer()
    if format == "png":
        pixels = image(figure, spec)
        pixels.setDotsPerMeterX(per_metre := round(spec.dpi / 0.0254))
        pixels.setDotsPerMeterY(per_metre)
        if kept:
            pixels.setText(figure_metadata.PNG_KEY, kept)
        call_while(waiting, lambda: pixels.save(buffer, "PNG"))  # type: ignore[call-overload]
        return bytes(buffer.data().data())
    svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    svg.setOutputDevice(buffer)
    svg.setSize(QSize(spec.width, spec.height))
    svg.setViewBox(QRectF(0, 0, spec.width, spec.height))
    svg.setResolution(spec.dpi)
    svg.setTitle(_printable(title) or "Bandit Explorer")
    told = spec.title and figure.view not in CHARTS
    svg.setDescription(_printable(sentence(figure.snapshot)) if told else VIEWS[figure.view])
    paint(svg, [figure], spec)
    data = bytes(buffer.data().data())
    return figure_metadata.into_svg(data, kept) if kept else data


def pdf(pages: Iterable[Figure], spec: FigureSpec, title: str) -> bytes:
    print_pages(buffer := _open_buffer(), pages, spec, title)
    return bytes(buffer.data().data())


def print_pages(device: QIODevice, pages: Iterable[Figure], spec: FigureSpec, title: str) -> None:
    writer = QPdfWriter(device)
    writer.setResolution(spec.dpi)
    points = QSizeF(spec.width, spec.height) * (72 / spec.dpi)
    exactly = QPageSize.SizeMatchPolicy.ExactMatch
    writer.setPageSize(QPageSize(points, QPageSize.Unit.Point, "", exactly))
    writer.setPageMargins(QMarginsF())
    writer.setTitle(_printable(title))
    writer.setCreator("Bandit Explorer")
    paint(writer, pages, spec, writer.newPage)


def _open_buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    return buffer


def _printable(text: str) -> str:
    """The text without control characters, which XML has no way to hold."""
    return "".join(character for character in text if character.isprintable())
