"""The row above the arms that names the round's context."""

from PySide6.QtCore import QRectF

from bandit_explorer.presentation.view.context_words import context_phrase, ignores_context
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.arms.layout import ArmsLayout
from bandit_explorer.render.context_pill import pill_colours
from bandit_explorer.render.painter import Painter

# These sizes and lengths are in ems.
_SIZE = 0.95
_LEAST_SIZE = 0.65
_HEIGHT = 1.4
_PADDING = 0.6
_GAP = 0.45


def draw_context_row(painter: Painter, layout: ArmsLayout, snapshot: Snapshot) -> None:
    """Name the context on a pill that is lit while it arrives, and say if it is ignored."""
    if snapshot.scenario.context is None:
        return
    theme, em = painter.theme, painter.em
    y = layout.context_y
    heading = "Ignored context" if ignores_context(snapshot) else "Context"
    left = layout.left + painter.text(layout.left, y, heading, theme.muted, _SIZE) + _GAP * em

    phrase = context_phrase(snapshot)
    room = max(layout.right - left - 2 * _PADDING * em, em)
    size = painter.fitting(phrase, room, _SIZE, _LEAST_SIZE, bold=True)
    phrase = painter.elided(phrase, room, size, bold=True)
    width = painter.width(phrase, size, bold=True) + 2 * _PADDING * em
    fill, ink = pill_colours(theme, snapshot.cursor.phase)
    painter.pill(QRectF(left, y - _HEIGHT * em / 2, width, _HEIGHT * em), fill)
    painter.text(left + _PADDING * em, y, phrase, ink, size, bold=True)
