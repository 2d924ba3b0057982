"""The row under the title of the view `lines`, which says what each kind of mark is."""

import numpy as np
from PySide6.QtCore import QLineF

from bandit_explorer.presentation.charts.lines.chart import Lines
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.charts.lines import marks
from bandit_explorer.render.charts.title import LEFT_MARGIN
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.theme import POSTERIOR_TINT

# These sizes and lengths are in ems.
KEY_HEIGHT = 1.2
_SIZE = 0.85
_SIGN_WIDTH = 1.3
_SIGN_GAP = 0.3
_ENTRY_GAP = 0.8
_BAND_HEIGHT = 0.7


def key_words(chart: Lines, snapshot: Snapshot) -> list[str]:
    """The kinds of mark that the plot has in the course of the run."""
    # The class's question hides some marks for a moment, and the key must hold still.
    plain = snapshot if snapshot.game else snapshot.viewed(activity=None)
    lines = chart.slice_at(plain, chart.x_span())
    fit = snapshot.linear_fit
    words = []
    if not snapshot.view.means_hidden:
        words.append("true" if chart.is_truth_linear else "best fit")
    if fit or not (snapshot.trace.policy.uses_context or snapshot.game):
        words.append("fitted" if fit else snapshot.estimate_word)
    if not np.isnan(lines.upper).all():
        words.append("band")
    if fit and fit.draw is not None:
        words.append("sample")
    return [*words, "rewards"]


def draw_key(painter: Painter, words: list[str], y: float, width: float) -> None:
    """Draw a sign and its word for each kind of mark, shrunk to fit a row of this width."""
    em = painter.em
    beside_words = (_SIGN_WIDTH + _SIGN_GAP + _ENTRY_GAP) * em
    full_width = sum(painter.width(word, _SIZE) + beside_words for word in words)
    scale = min((width - LEFT_MARGIN * em) / full_width, 1)
    x = LEFT_MARGIN * em
    for word in words:
        _draw_sign(painter, word, QLineF(x, y, x + scale * _SIGN_WIDTH * em, y))
        x += scale * (_SIGN_WIDTH + _SIGN_GAP) * em
        x += painter.text(x, y, word, painter.theme.muted, scale * _SIZE) + scale * _ENTRY_GAP * em


def _draw_sign(painter: Painter, word: str, line: QLineF) -> None:
    colour, em = painter.theme.muted, painter.em
    if word in ("true", "best fit"):
        painter.line(line, colour, marks.TRUTH_WEIGHT * em, marks.TRUTH_DASHES)
    elif word == "sample":
        painter.line(line, colour, marks.DRAW_WEIGHT * em, marks.DRAW_DASHES)
    elif word == "band":
        top, height = line.y1() - _BAND_HEIGHT * em / 2, _BAND_HEIGHT * em
        painter.block(line.x1(), top, line.dx(), height, painter.theme.tint(colour, POSTERIOR_TINT))
    elif word == "rewards":
        centres = [line.pointAt(share).toTuple() for share in (0.2, 0.55, 0.9)]
        painter.dots(np.array(centres), marks.DOT_RADIUS * em, colour)
    else:
        painter.line(line, colour, marks.FIT_WEIGHT * em)
