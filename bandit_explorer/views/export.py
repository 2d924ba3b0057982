"""Figures: the screen's own drawings, at a chosen size, as PNG, SVG or PDF."""

from collections.abc import Callable, Iterable, Mapping
from types import MappingProxyType
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from bandit_explorer.core import figure_numbers
from bandit_explorer.core.charts import OVER_ONE_RUN
from bandit_explorer.core.errors import BanditError
from bandit_explorer.core.figures import VIEWS, FigureSpec
from bandit_explorer.core.framing import Frame, Span
from bandit_explorer.core.narration import sentence
from bandit_explorer.core.options import CHARTS
from bandit_explorer.core.picture import Picture
from bandit_explorer.views.arms_drawing import ArmsDrawing
from bandit_explorer.views.card import Card, Words, goes_beside
from bandit_explorer.views.drawings import Drawing, chart_drawing
from bandit_explorer.views.ink import Ink, Look
from bandit_explorer.views.theme import THEMES, Theme

# A figure is laid out at one text size and then scaled, so that it looks the same at any size.
_EM = 20.0
_ARMS_EMS, _PAIRED_EMS, _ASIDE_EMS, _HEIGHT_EMS = 43, 34, 27, 39
_CHART_EMS, _DIAGRAM_EMS = (30, 28), (34, 30)
_ON_A_PAGE = 0.85  # of that height, where a lesson's words take their share
_DPI = 96

# Ranges other than the usual, by view: whole frames, or spans by the names of `Scene.ranges`.
Frames = Mapping[str, Frame | Span]


class Figure(NamedTuple):
    picture: Picture
    view: str
    frames: Frames = MappingProxyType({})
    words: Words | None = None  # of a lesson's page


def image(figure: Figure, spec: FigureSpec) -> QImage:
    pixels = QImage(spec.width, spec.height, QImage.Format.Format_RGB32)
    if pixels.isNull():
        raise BanditError("there is not enough memory for a picture this large", "size")
    _paint(pixels, [figure], spec)
    return pixels


def encode(figure: Figure, spec: FigureSpec, format: str) -> bytes:
    """The bytes of a file. Nothing touches the disk until the whole figure exists."""
    picture, title = figure.picture, figure.picture.scenario.title
    if format == "csv":
        return figure_numbers.csv(picture, figure.view)
    if format == "pdf":
        return pdf([figure], spec, title)
    buffer = _open_buffer()
    if format == "png":
        image(figure, spec).save(buffer, "PNG")  # type: ignore[call-overload]
    else:
        svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        svg.setOutputDevice(buffer)
        svg.setSize(QSize(spec.width, spec.height))
        svg.setViewBox(QRectF(0, 0, spec.width, spec.height))
        svg.setResolution(_DPI)
        svg.setTitle(_printable(title) or "Bandit Explorer")
        svg.setDescription(
            VIEWS[figure.view] if figure.view in CHARTS else _printable(sentence(picture))
        )
        _paint(svg, [figure], spec)
    return bytes(buffer.data().data())


def pdf(pages: Iterable[Figure], spec: FigureSpec, title: str) -> bytes:
    writer = QPdfWriter(buffer := _open_buffer())
    writer.setResolution(_DPI)
    points = QSizeF(spec.width, spec.height) * (72 / _DPI)
    exactly = QPageSize.SizeMatchPolicy.ExactMatch
    writer.setPageSize(QPageSize(points, QPageSize.Unit.Point, "", exactly))
    writer.setPageMargins(QMarginsF())
    writer.setTitle(_printable(title))
    writer.setCreator("Bandit Explorer")
    _paint(writer, pages, spec, writer.newPage)
    return bytes(buffer.data().data())


def _open_buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    return buffer


def _printable(text: str) -> str:
    """XML has no way to hold control characters."""
    return "".join(character for character in text if character.isprintable())


def _paint(
    device: QPaintDevice,
    pages: Iterable[Figure],
    spec: FigureSpec,
    turn: Callable[[], object] = lambda: None,
) -> None:
    theme = THEMES[spec.theme]
    with QPainter(device) as painter:
        for number, figure in enumerate(pages):
            if number:
                turn()
            painter.resetTransform()
            painter.fillRect(QRectF(0, 0, spec.width + 1, spec.height + 1), theme.paper)
            size = QSizeF(spec.width, spec.height)
            if figure.words:
                size = _draw_card(painter, figure, size, theme)
            _draw_panes(painter, figure, size, theme)


def _ink(painter: QPainter, look: Look) -> Ink:
    """An SVG embeds no fonts, so its text is outlined."""
    return Ink(
        painter, look, outline_text=painter.paintEngine().type() == painter.paintEngine().Type.SVG
    )


def _draw_card(painter: QPainter, figure: Figure, size: QSizeF, theme: Theme) -> QSizeF:
    """Leaves the painter at the corner of what remains, and gives its size."""
    assert figure.words is not None
    beside, scale = goes_beside(figure.picture.options), size.height() / 720
    card = Card(figure.words, size / scale, theme, beside=beside)
    painter.save()
    painter.scale(scale, scale)
    card.draw(_ink(painter, card.look))
    painter.restore()
    taken = QSizeF(card.size.width(), 0) if beside else QSizeF(0, card.size.height())
    painter.translate(taken.width() * scale, taken.height() * scale)
    return size - taken * scale


def _draw_panes(painter: QPainter, figure: Figure, size: QSizeF, theme: Theme) -> None:
    panes, down = _panes(figure.picture, figure.view)
    across, down = sum(ems for _, _, ems in panes), down * (_ON_A_PAGE if figure.words else 1)
    scale = min(size.width() / across, size.height() / down) / _EM
    painter.scale(scale, scale)
    ink = _ink(painter, Look(theme, _EM))
    for view, own, ems in panes:
        pane = QSizeF(size.width() * ems / across, size.height()) / scale
        drawing: ArmsDrawing | Drawing = ArmsDrawing(own) if view == "arms" else chart_drawing(own)
        frame = figure.frames.get(view)
        if not isinstance(frame, Frame):
            frame = drawing.frame(own).with_ranges(figure.frames, of_arms=view == "arms")
        drawing.draw(ink, drawing.layout(pane, ink, frame), own)
        painter.translate(pane.width(), 0)


def _panes(picture: Picture, view: str) -> tuple[list[tuple[str, Picture, float]], float]:
    """From the left, each pane's view, picture and least width; and the least height, in ems."""
    if view in CHARTS:
        across, down = _CHART_EMS if view in OVER_ONE_RUN else _DIAGRAM_EMS
        return [(view, picture.charting(view), across)], down
    each = _ARMS_EMS if len(picture.pair) == 1 else _PAIRED_EMS
    arms: list[tuple[str, Picture, float]] = [("arms", own, each) for own in picture.pair]
    if view == "arms":
        return arms, _HEIGHT_EMS - 2
    return [*arms, (picture.options.chart, picture, _ASIDE_EMS)], _HEIGHT_EMS
