"""Figures: the screen's own drawings, at a chosen size, as PNG, SVG or PDF."""

from collections.abc import Mapping
from dataclasses import replace

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from bandit_explorer.core.errors import BanditError
from bandit_explorer.core.figures import FigureSpec
from bandit_explorer.core.framing import Frame
from bandit_explorer.core.narration import sentence
from bandit_explorer.core.picture import Picture
from bandit_explorer.views.arms_drawing import ArmsDrawing
from bandit_explorer.views.chart_drawing import ChartDrawing
from bandit_explorer.views.ink import Ink, Look
from bandit_explorer.views.theme import THEMES

# A figure is laid out at one text size and then scaled, so that it looks the same at any size.
_EM = 20.0
_LEAST_EMS = {"dashboard": (70, 39), "arms": (42, 37), "regret": (30, 28), "pulls": (30, 28)}
_ARMS_SHARE = 0.62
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
        svg.setDescription(_printable(sentence(picture)))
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
    across, down = _LEAST_EMS[spec.view]
    scale = min(spec.width / across, spec.height / down) / _EM
    width, height = spec.width / scale, spec.height / scale
    panes = {spec.view: width}
    if spec.view == "dashboard":
        panes = {"arms": _ARMS_SHARE * width, picture.options.chart: (1 - _ARMS_SHARE) * width}
    look = Look(THEMES[spec.theme], _EM)
    with QPainter(device) as painter:
        # An SVG embeds no fonts, so its text is outlined.
        ink = Ink(painter, look, outline_text=isinstance(device, QSvgGenerator))
        ink.block(0, 0, spec.width + 1, spec.height + 1, look.theme.paper)
        painter.scale(scale, scale)
        for view, pane in panes.items():
            _draw_pane(ink, view, QSizeF(pane, height), picture, frames.get(view))
            painter.translate(pane, 0)


def _draw_pane(ink: Ink, view: str, size: QSizeF, picture: Picture, frame: Frame | None) -> None:
    if view == "arms":
        arms = ArmsDrawing(picture)
        arms.draw(ink, arms.layout(size, ink, frame or arms.frame(picture)), picture)
    else:
        picture = replace(picture, options=replace(picture.options, chart=view))
        chart = ChartDrawing(picture)
        chart.draw(ink, chart.layout(size, ink, frame or chart.frame(picture)), picture)
