"""What a chart must say whatever else is left out: a broken assumption, or unfinished runs."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSizeF

from bandit_explorer.render.axes import Axes
from bandit_explorer.render.painter import Painter, TextMetrics

# These lengths are in ems.
_SIZE = 0.78
_LINE = 0.95
_MARGIN = 0.9
_BELOW = 0.3

_MOST_SENTENCES = 2


class Cautions:
    """The sentences on broken assumptions, in lines at the foot of a chart's area."""

    def __init__(self, sentences: Sequence[str], area: QSizeF, metrics: TextMetrics) -> None:
        self._area = area
        self._room = area.width() - 2 * _MARGIN * metrics.em
        self._lines: list[str] = []
        self.top = area.height()
        if not sentences:
            return
        said = ["Warning:", *sentences[:_MOST_SENTENCES]]
        if len(sentences) > _MOST_SENTENCES:
            said.append("Other policies' assumptions fail too.")
        self._lines = metrics.wrapped(" ".join(said), self._room, _SIZE)
        height = (_LINE * len(self._lines) + _BELOW) * metrics.em
        self.top = max(area.height() - height, area.height() / 2)

    def draw(self, painter: Painter) -> None:
        theme, em = painter.theme, painter.em
        painter.block(0, self.top, self._area.width(), self._area.height() - self.top, theme.paper)
        for row, line in enumerate(self._lines):
            middle = self.top + (row + 0.5) * _LINE * em
            painter.text(_MARGIN * em, middle, line, theme.caution, _SIZE, room=self._room + 2)


def draw_unfinished(painter: Painter, axes: Axes, words: str) -> None:
    """Draw the words across the middle of the plot, where nobody can overlook them."""
    size = painter.fitting(words, axes.width - painter.em, 1.0, 0.6, bold=True)
    plate = QRectF(0, 0, painter.width(words, size, bold=True) + 1.4 * painter.em, 1.7 * painter.em)
    plate.moveCenter(axes.rect.center())
    painter.pill(plate, painter.theme.caution)
    middle = plate.center()
    painter.text(middle.x(), middle.y(), words, painter.theme.paper, size, "centre", bold=True)
