"""The picture in the export dialog."""

from dataclasses import replace

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPixmap, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QLabel, QSizePolicy

from bandit_explorer.base.limits import MIN_FIGURE_SIDE
from bandit_explorer.presentation.figure_spec import FigureSpec
from bandit_explorer.render.export import encoding
from bandit_explorer.render.export.figure import FigureContent
from bandit_explorer.widgets.controls import PaletteRole
from bandit_explorer.widgets.guard import guarded

_MARGIN = 10  # This many pixels of the backdrop surround the figure.
# Where a figure is transparent, its preview shows dots on a ground that suits its theme.
_DOT_COLOUR = "#9aa0aa"
_DARK_GROUND = "#30343c"
_LIGHT_GROUND = "#ffffff"


@guarded
class Preview(QLabel):
    """Shows a figure in its own shape, as large as there is room for."""

    def __init__(self) -> None:
        super().__init__(alignment=Qt.AlignmentFlag.AlignCenter)
        self.setAutoFillBackground(True)
        self.setBackgroundRole(PaletteRole.Mid)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._shown: tuple[FigureContent, FigureSpec] | None = None

    def display(self, figure: FigureContent, spec: FigureSpec) -> None:
        self._shown = (figure, spec)
        self._redraw()

    def showEvent(self, event: QShowEvent) -> None:
        self._redraw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._redraw()

    def _redraw(self) -> None:
        if self._shown is None or not self.isVisible():
            return
        figure, spec = self._shown
        pixel_ratio = self.devicePixelRatioF()
        room = (self.size() - QSize(2 * _MARGIN, 2 * _MARGIN)) * pixel_ratio
        size = QSize(spec.width, spec.height).scaled(room, Qt.AspectRatioMode.KeepAspectRatio)
        size = size.expandedTo(QSize(MIN_FIGURE_SIDE, MIN_FIGURE_SIDE))
        picture = _over_dots(figure, replace(spec, width=size.width(), height=size.height()))
        picture.setDevicePixelRatio(pixel_ratio)
        self.setPixmap(QPixmap.fromImage(picture))


def _over_dots(figure: FigureContent, spec: FigureSpec) -> QImage:
    """The figure's pixels, over a pattern that shows where it is transparent."""
    picture = QImage(spec.width, spec.height, QImage.Format.Format_RGB32)
    picture.fill(QColor(_DARK_GROUND if spec.theme == "dark" else _LIGHT_GROUND))
    dots = QBrush(QColor(_DOT_COLOUR), Qt.BrushStyle.Dense7Pattern)
    with QPainter(picture) as qpainter:
        qpainter.fillRect(picture.rect(), dots)
        qpainter.drawImage(0, 0, encoding.image(figure, spec))
    return picture
