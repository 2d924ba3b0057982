"""The key under the plane: a sign and a few words for each kind of mark."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF

from bandit_explorer.presentation.charts.ellipse import words
from bandit_explorer.presentation.charts.ellipse.picture import Ellipse
from bandit_explorer.presentation.charts.ellipse.words import Method, PlaneMark
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.charts.ellipse.marks import (
    ELLIPSE_TINT,
    LEVEL_DASHES,
    MARKER_RADIUS,
    marker_shape,
    shared_colour,
)
from bandit_explorer.render.charts.title import LEFT_MARGIN
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.text_metrics import TextMetrics

# These lengths and sizes of type are in ems.
_SIZE = 0.85
_ROW = 1.3
_SIGN_WIDTH = 1.3
_SIGN_GAP = 0.25
_ENTRY_GAP = 0.9
_OVAL_HEIGHT = 0.75
_LINE_WEIGHT = 0.12

_OVAL_SIDES = 24


class _Entry(NamedTuple):
    mark: PlaneMark
    text: str
    left: float
    row: int


def _texts(snapshot: Snapshot, method: Method) -> dict[PlaneMark, str]:
    """The words for each kind of mark that the run's pictures have."""
    environment = snapshot.scenario.environment
    texts = {}
    if not snapshot.view.means_hidden:
        texts[PlaneMark.TRUTH] = words.truth_name(snapshot)
    if method is Method.NO_FIT:
        return texts
    texts[PlaneMark.ESTIMATE] = "estimate"
    if method is not Method.GREED:
        name = words.ellipse_name(method)
        is_shadow = method is Method.OPTIMISM and environment.dimension > 2
        texts[PlaneMark.ELLIPSE] = "the ellipsoid's shadow" if is_shadow else name
        texts[PlaneMark.HOPE] = "sample" if method is Method.SAMPLING else "hoped-for θ"
    if environment.dimension == 2:
        texts[PlaneMark.LEVEL] = f"φ·θ = highest {method.value}"
    return texts


class Key:
    """The key, in as many rows as its width needs. `height` is in pixels."""

    def __init__(
        self, snapshot: Snapshot, method: Method, metrics: TextMetrics, width: float
    ) -> None:
        self._method = method
        self._has_context = snapshot.scenario.environment.has_context
        self._entries: list[_Entry] = []
        self.height = 0.0
        if not metrics.parts.legend:
            return
        em = metrics.em
        left, row = LEFT_MARGIN * em, 0
        for mark, text in _texts(snapshot, method).items():
            length = (_SIGN_WIDTH + _SIGN_GAP) * em + metrics.width(text, _SIZE)
            if self._entries and left + length > width:
                left, row = LEFT_MARGIN * em, row + 1
            self._entries.append(_Entry(mark, text, left, row))
            left += length + _ENTRY_GAP * em
            self.height = (row + 1) * _ROW * em

    def draw(self, painter: Painter, top: float) -> None:
        em = painter.em
        for entry in self._entries:
            y = top + (entry.row + 0.5) * _ROW * em
            self._draw_sign(painter, entry.mark, entry.left, y)
            left = entry.left + (_SIGN_WIDTH + _SIGN_GAP) * em
            painter.text(left, y, entry.text, painter.theme.muted, _SIZE)

    def _draw_sign(self, painter: Painter, mark: PlaneMark, left: float, y: float) -> None:
        em, colour = painter.em, self._colour(painter, mark)
        width = _SIGN_WIDTH * em
        if mark is PlaneMark.LEVEL:
            painter.line(QLineF(left, y, left + width, y), colour, _LINE_WEIGHT * em, LEVEL_DASHES)
        elif mark is PlaneMark.ELLIPSE:
            semi_axes = np.array([width, _OVAL_HEIGHT * em]) / 2
            ellipse = Ellipse(np.array([left + width / 2, y]), np.diag(semi_axes**2))
            oval = ellipse.outline(_OVAL_SIDES)
            painter.area(oval, painter.theme.tint(colour, ELLIPSE_TINT))
            painter.curve(oval, colour, _LINE_WEIGHT * em)
        else:
            shape = marker_shape(mark, self._method)
            painter.marker(left + width / 2, y, shape, MARKER_RADIUS * em, colour)

    def _colour(self, painter: Painter, mark: PlaneMark) -> str:
        """A sign's colour. It is grey if such marks take the colours of their arms."""
        if self._has_context:
            return painter.theme.muted
        return shared_colour(mark, self._method, painter.theme) or painter.theme.muted
