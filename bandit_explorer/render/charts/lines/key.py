"""The row under the title of the view `lines`, which says what each kind of mark is."""

from enum import Enum, auto
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF

from bandit_explorer.presentation.charts.lines.chart import Lines
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.charts.lines import marks
from bandit_explorer.render.charts.title import LEFT_MARGIN
from bandit_explorer.render.key_row import KEY_SIZE, KeyEntry, KeyRow, KeySpacing
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.theme import POSTERIOR_TINT

# These sizes and lengths are in ems.
KEY_HEIGHT = 1.2
_SPACING = KeySpacing(sign_width=1.3, sign_gap=0.3, entry_gap=0.8)
_BAND_HEIGHT = 0.7


class Sign(Enum):
    """The kinds of mark that the key explains."""

    TRUTH = auto()
    ESTIMATE = auto()
    BAND = auto()
    SAMPLE = auto()
    REWARDS = auto()


def key_words(chart: Lines, snapshot: Snapshot) -> dict[Sign, str]:
    """The word for each kind of mark that the plot has in the course of the run."""
    # The class's question hides some marks for a moment, and the key must hold still.
    plain = snapshot if snapshot.game else snapshot.viewed(activity=None)
    lines = chart.slice_at(plain, chart.x_span())
    fit = snapshot.linear_fit
    words = {}
    if not snapshot.view.means_hidden:
        words[Sign.TRUTH] = "true" if chart.is_truth_linear else "best fit"
    if fit or not (snapshot.trace.policy.uses_context or snapshot.game):
        words[Sign.ESTIMATE] = "fitted" if fit else snapshot.estimate_word
    if not np.isnan(lines.upper).all():
        words[Sign.BAND] = "band"
    if fit and fit.draw is not None:
        words[Sign.SAMPLE] = "sample"
    words[Sign.REWARDS] = "rewards"
    return words


def draw_key(painter: Painter, words: dict[Sign, str], y: float, width: float) -> None:
    """Draw a sign and its word for each kind of mark, shrunk to fit a row of this width."""
    entries = [KeyEntry(word, partial(_draw_sign, sign)) for sign, word in words.items()]
    row = KeyRow(entries, _SPACING)
    left = LEFT_MARGIN * painter.em
    # One more gap keeps the last word clear of the edge.
    full_width = row.width(painter) + _SPACING.entry_gap * painter.em
    scale = min((width - left) / full_width, 1)
    row.at_size(scale * KEY_SIZE).draw(painter, left, y)


def _draw_sign(sign: Sign, painter: Painter, x: float, y: float, row_em: float) -> None:
    """Draw a sign. In a shrunken row it is shorter, but its lines keep their weight."""
    line = QLineF(x, y, x + _SPACING.sign_width * row_em, y)
    colour, em = painter.theme.muted, painter.em
    if sign is Sign.TRUTH:
        painter.line(line, colour, marks.TRUTH_WEIGHT * em, marks.TRUTH_DASHES)
    elif sign is Sign.SAMPLE:
        painter.line(line, colour, marks.DRAW_WEIGHT * em, marks.DRAW_DASHES)
    elif sign is Sign.BAND:
        top, height = line.y1() - _BAND_HEIGHT * em / 2, _BAND_HEIGHT * em
        painter.block(line.x1(), top, line.dx(), height, painter.theme.tint(colour, POSTERIOR_TINT))
    elif sign is Sign.REWARDS:
        centres = [line.pointAt(share).toTuple() for share in (0.2, 0.55, 0.9)]
        painter.dots(np.array(centres), marks.DOT_RADIUS * em, colour)
    else:
        painter.line(line, colour, marks.FIT_WEIGHT * em)
