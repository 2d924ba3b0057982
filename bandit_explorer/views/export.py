"""Figures: the screen's own drawings, at a chosen size, as PNG, SVG or PDF."""

from collections.abc import Mapping

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from bandit_explorer.core import figures
from bandit_explorer.core.errors import BanditError
from bandit_explorer.core.figures import VIEWS, FigureSpec
from bandit_explorer.core.framing import Frame
from bandit_explorer.core.narration import sentence
from bandit_explorer.core.options import CHARTS
from bandit_explorer.core.picture import Picture
from bandit_explorer.views.arms_drawing import ArmsDrawing
from bandit_explorer.views.diagram_drawing import chart_drawing
from bandit_explorer.views.ink import Ink, Look
from bandit_explorer.views.theme import THEMES

# A figure is laid out at one text size and then scaled, so that it looks the same at any size.
_EM = 20.0
_ARMS_EMS, _PAIRED_EMS, _ASIDE_EMS, _HEIGHT_EMS = 43, 34, 27, 39
_CHART_EMS, _DIAGRAM_EMS = (30, 28), (34, 30)
_DPI = 96

Frames = Mapping[str, Frame]  # the ranges on screen, by view; any that is absent is the default


def image(picture: Picture, spec: FigureSpec, frames: Frames | None = None) -> QImage:
    pixels = QImage(spec.width, spec.height, QImage.Format.Format_RGB32)
    if pixels.isNull():
        raise BanditError("there is not enough memory for a picture this large", "size")
    _paint(pixels, picture, spec, frames or {})
    return pixels


def encode(picture: Picture, spec: FigureSpec, format: str, frames: Frames | None = None) -> bytes:
    """The bytes of a file. Nothing touches the disk until the whole figure exists."""
    if format == "csv":
        return figures.csv(picture, spec.view)
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    if format == "png":
        image(picture, spec, frames).save(buffer, "PNG")  # type: ignore[call-overload]
    elif format == "svg":
        svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        svg.setOutputDevice(buffer)
        svg.setSize(QSize(spec.width, spec.height))
        svg.setViewBox(QRectF(0, 0, spec.width, spec.height))
        svg.setResolution(_DPI)
        svg.setTitle(_printable(picture.scenario.title) or "Bandit Explorer")
        svg.setDescription(
            VIEWS[spec.view] if spec.view in CHARTS else _printable(sentence(picture))
        )
        _paint(svg, picture, spec, frames or {})
    else:
        pdf = QPdfWriter(buffer)
        pdf.setResolution(_DPI)
        points = QSizeF(spec.width, spec.height) * (72 / _DPI)
        exactly = QPageSize.SizeMatchPolicy.ExactMatch
        pdf.setPageSize(QPageSize(points, QPageSize.Unit.Point, "", exactly))
        pdf.setPageMargins(QMarginsF())
        pdf.setTitle(_printable(picture.scenario.title))
        pdf.setCreator("Bandit Explorer")
        _paint(pdf, picture, spec, frames or {})
    return bytes(buffer.data().data())


def _printable(text: str) -> str:
    """XML has no way to hold control characters."""
    return "".join(character for character in text if character.isprintable())


def _paint(device: QPaintDevice, picture: Picture, spec: FigureSpec, frames: Frames) -> None:
    panes, down = _panes(picture, spec.view)
    across = sum(ems for _, _, ems in panes)
    scale = min(spec.width / across, spec.height / down) / _EM
    width, height = spec.width / scale, spec.height / scale
    look = Look(THEMES[spec.theme], _EM)
    with QPainter(device) as painter:
        # An SVG embeds no fonts, so its text is outlined.
        ink = Ink(painter, look, outline_text=isinstance(device, QSvgGenerator))
        ink.block(0, 0, spec.width + 1, spec.height + 1, look.theme.paper)
        painter.scale(scale, scale)
        for view, own, ems in panes:
            size = QSizeF(width * ems / across, height)
            drawing = ArmsDrawing(own) if view == "arms" else chart_drawing(own)
            frame = frames.get(view) or drawing.frame(own)
            drawing.draw(ink, drawing.layout(size, ink, frame), own)  # type: ignore[arg-type]
            painter.translate(size.width(), 0)


def _panes(picture: Picture, view: str) -> tuple[list[tuple[str, Picture, float]], float]:
    """From the left, each pane's view, picture and least width; and the least height, in ems."""
    if view in CHARTS:
        across, down = _CHART_EMS if CHARTS[view].needs == "run" else _DIAGRAM_EMS
        return [(view, picture.charting(view), across)], down
    each = _ARMS_EMS if len(picture.pair) == 1 else _PAIRED_EMS
    arms: list[tuple[str, Picture, float]] = [("arms", own, each) for own in picture.pair]
    if view == "arms":
        return arms, _HEIGHT_EMS - 2
    return [*arms, (picture.options.chart, picture, _ASIDE_EMS)], _HEIGHT_EMS
