"""A typeset formula as a widget, in the widget's own font size and colour."""

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from bandit_explorer.presentation.view import notation
from bandit_explorer.render import typeset
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.text_metrics import TextMetrics
from bandit_explorer.render.theme import LIGHT
from bandit_explorer.widgets.guard import guarded

# These heights are in the formula's own ems.
_TALL_HEIGHT = 3.1
_FLAT_HEIGHT = 1.5


@guarded
class FormulaLabel(QWidget):
    """A formula, `size` times as large as the widget's text, or smaller if it does not fit.

    Its height is guessed from the LaTeX, so that nothing is typeset until it is in view.
    """

    def __init__(self, latex: str, size: float = 1.15) -> None:
        super().__init__()
        self._latex = latex
        self._size = size
        self._notation = "short"
        is_tall = r"\sum" in latex or r"\frac" in latex
        self._height_in_ems = _TALL_HEIGHT if is_tall else _FLAT_HEIGHT
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setAccessibleName(latex)

    def set_notation(self, symbols: str) -> None:
        if symbols != self._notation:
            self._notation = symbols
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(100, round(self._height_in_ems * self._size * self.fontInfo().pixelSize()))

    def _typeset(self) -> typeset.TypesetFormula:
        return typeset.TypesetFormula(notation.written(self._latex, self._notation))

    def paintEvent(self, event: QPaintEvent) -> None:
        if not typeset.is_loaded():
            return
        formula = self._typeset()
        size = self._size * self.fontInfo().pixelSize()
        colour = self.palette().color(self.foregroundRole())
        with QPainter(self) as qpainter:
            draw_formula(qpainter, formula, QRectF(self.rect()), size, colour)


def fitting_size(formula: typeset.TypesetFormula, room: QRectF, wanted: float) -> float:
    """The `wanted` size of a formula's type in pixels, or the largest at which it fits the room."""
    shape = formula.shape
    return min(wanted, room.width() / shape.width(1), room.height() / shape.height(1))


def draw_formula(
    qpainter: QPainter, formula: typeset.TypesetFormula, room: QRectF, size: float, colour: QColor
) -> None:
    """Draw a formula at the left of the room, in type of `size` pixels, or less if it must be."""
    shape = formula.shape
    pixels = fitting_size(formula, room, size)
    axis = room.center().y() - shape.height(pixels) / 2 + shape.axis_depth(pixels)
    painter = Painter(qpainter, TextMetrics(LIGHT, pixels))
    formula.draw(painter, room.left(), axis, pixels, colour.name())
