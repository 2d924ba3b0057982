"""What a chart must say whatever else is left out: a broken assumption, or unfinished runs."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSizeF

from bandit_explorer.render.axes import Axes
from bandit_explorer.render.charts.title import LEFT_MARGIN
from bandit_explorer.render.painter import ROOM_SLACK, Painter
from bandit_explorer.render.text_metrics import TextMetrics

# Lengths and sizes of type are in ems.
_SIZE = 0.78
_LINE = 0.95
_BOTTOM_MARGIN = 0.3
_BANNER_SIZE = 1.0
_BANNER_LEAST_SIZE = 0.6
_BANNER_HEIGHT = 1.7
_BANNER_PADDING = 1.4  # This is for both ends together.

_MOST_SENTENCES = 2


class Cautions:
    """The sentences on broken assumptions, in lines at the foot of a chart's area.

    `top` is the height at which they start. They never take more than half of the area.
    """

    def __init__(self, sentences: Sequence[str], area: QSizeF, metrics: TextMetrics) -> None:
        self._area = area
        self._room = area.width() - 2 * LEFT_MARGIN * metrics.em
        self._lines: list[str] = []
        self.top = area.height()
        if not sentences:
            return
        parts = ["Warning:", *sentences[:_MOST_SENTENCES]]
        if len(sentences) > _MOST_SENTENCES:
            parts.append("Other policies' assumptions fail too.")
        self._lines = metrics.wrapped(" ".join(parts), self._room, _SIZE)
        height = (_LINE * len(self._lines) + _BOTTOM_MARGIN) * metrics.em
        self.top = max(area.height() - height, area.height() / 2)

    def draw(self, painter: Painter) -> None:
        theme, em = painter.theme, painter.em
        painter.block(0, self.top, self._area.width(), self._area.height() - self.top, theme.paper)
        room = self._room + ROOM_SLACK
        for row, line in enumerate(self._lines):
            middle = self.top + (row + 0.5) * _LINE * em
            painter.text(LEFT_MARGIN * em, middle, line, theme.caution, _SIZE, room=room)


def draw_unfinished(painter: Painter, axes: Axes, words: str) -> None:
    """Draw the words on a banner across the middle of the plot, where nobody can overlook them."""
    em = painter.em
    size = painter.fitting(words, axes.width - em, _BANNER_SIZE, _BANNER_LEAST_SIZE, bold=True)
    width = painter.width(words, size, bold=True) + _BANNER_PADDING * em
    banner = QRectF(0, 0, width, _BANNER_HEIGHT * em)
    banner.moveCenter(axes.rect.center())
    painter.pill(banner, painter.theme.caution)
    middle = banner.center()
    painter.text(middle.x(), middle.y(), words, painter.theme.paper, size, "centre", bold=True)
