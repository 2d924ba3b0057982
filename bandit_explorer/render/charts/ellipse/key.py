"""The key under the plane: a sign and a few words for each kind of mark."""

from functools import partial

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
from bandit_explorer.render.key_row import KeyEntry, KeyRow, KeySpacing
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.text_metrics import TextMetrics

# These lengths are in ems.
_ROW = 1.3
_SPACING = KeySpacing(sign_width=1.3, sign_gap=0.25, entry_gap=0.9)
_OVAL_HEIGHT = 0.75
_LINE_WEIGHT = 0.12

_OVAL_SIDES = 24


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
        entries = []
        if metrics.parts.legend:
            has_context = snapshot.scenario.environment.has_context
            for mark, text in _texts(snapshot, method).items():
                entries.append(KeyEntry(text, partial(_draw_sign, mark, method, has_context)))
        room = width - LEFT_MARGIN * metrics.em
        self._rows = KeyRow(entries, _SPACING).wrapped(metrics, room)
        self.height = len(self._rows) * _ROW * metrics.em

    def draw(self, painter: Painter, top: float) -> None:
        em = painter.em
        for place, row in enumerate(self._rows):
            row.draw(painter, LEFT_MARGIN * em, top + (place + 0.5) * _ROW * em)


def _draw_sign(
    mark: PlaneMark,
    method: Method,
    has_context: bool,
    painter: Painter,
    x: float,
    y: float,
    em: float,
) -> None:
    """Draw a sign. It is grey if such marks take the colours of their arms."""
    colour = painter.theme.muted
    if not has_context:
        colour = shared_colour(mark, method, painter.theme) or colour
    width = _SPACING.sign_width * em
    if mark is PlaneMark.LEVEL:
        painter.line(QLineF(x, y, x + width, y), colour, _LINE_WEIGHT * em, LEVEL_DASHES)
    elif mark is PlaneMark.ELLIPSE:
        semi_axes = np.array([width, _OVAL_HEIGHT * em]) / 2
        ellipse = Ellipse(np.array([x + width / 2, y]), np.diag(semi_axes**2))
        oval = ellipse.outline(_OVAL_SIDES)
        painter.area(oval, painter.theme.tint(colour, ELLIPSE_TINT))
        painter.curve(oval, colour, _LINE_WEIGHT * em)
    else:
        painter.marker(x + width / 2, y, marker_shape(mark, method), MARKER_RADIUS * em, colour)
