"""The timeline's picture of a whole run, coloured by the arm pulled in each round."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
from PySide6.QtGui import QColor, QImage, QPainter, qGray

from bandit_explorer.base.arrays import Ints, distinct
from bandit_explorer.render.painter import Painter
from bandit_explorer.render.text_metrics import TextMetrics
from bandit_explorer.render.theme import Theme
from bandit_explorer.simulation.trace import Trace

_TEXT_SHARE = 0.75  # The names take this share of the strip's height.
_LEAST_TEXT_PIXELS = 10
_DARK_GREY_LEVEL = 115  # A name is white on a colour that is no lighter than this, out of 255.
# These are in ems.
_NAME_INDENT = 0.2
_NAME_PADDING = 0.3


def strip_image(
    trace: Trace, names: Sequence[str], theme: Theme, width: int, height: int
) -> QImage:
    """An image of the run in `trace`, of `width` by `height` pixels.

    Where a column of pixels spans several rounds, the arms share its height by their pulls.
    A stretch that one arm leads has that arm's name from `names`, if there is room, so that
    colour is not the only clue.
    """
    pulls = _pulls_by_column(trace, width)
    image = _stacked_colours(pulls, theme, height)
    if _TEXT_SHARE * height >= _LEAST_TEXT_PIXELS:
        with QPainter(image) as qpainter:
            painter = Painter(qpainter, TextMetrics(theme, _TEXT_SHARE * height))
            _name_stretches(painter, pulls.argmax(axis=1).tolist(), names, height / 2)
    return image


def _pulls_by_column(trace: Trace, width: int) -> Ints:
    """Each arm's pulls in the rounds that each column spans, with the shape (columns, arms)."""
    edges = np.arange(width + 1) * trace.environment.horizon // width
    starts = edges[:-1]
    ends = np.maximum(edges[1:], starts + 1)  # In a short run, several columns show one round.
    # Most columns end where the next starts, so each of those rounds is counted only once.
    rounds = distinct(np.concatenate([starts, ends]))
    pulls = trace.pulls_after(rounds)
    pulls_within: Ints = pulls[rounds.searchsorted(ends)] - pulls[rounds.searchsorted(starts)]
    return pulls_within


def _stacked_colours(pulls: Ints, theme: Theme, height: int) -> QImage:
    width, arm_count = pulls.shape
    shares_so_far = pulls.cumsum(axis=1) / pulls.sum(axis=1, keepdims=True)
    band_bottoms = (shares_so_far * height).round().astype(int)
    band_heights = np.diff(band_bottoms, prepend=0)
    colours = np.array([QColor(theme.arm(arm)).rgb() for arm in range(arm_count)], np.uint32)
    columns = np.repeat(np.tile(colours, width), band_heights.ravel()).reshape(width, height)
    rows = columns.T.tobytes()
    # A QImage does not own the bytes that it is made from, but its copy does.
    return QImage(rows, width, height, QImage.Format.Format_RGB32).copy()


def _name_stretches(painter: Painter, leaders: list[int], names: Sequence[str], y: float) -> None:
    """Name each stretch of columns that one arm leads. `leaders` has the arm of each column."""
    left = 0
    for arm, columns in groupby(leaders):
        room = len(list(columns))
        for name in (names[arm], names[arm].removeprefix("Arm ")):
            if painter.width(name) + _NAME_PADDING * painter.em < room:
                is_dark = qGray(QColor(painter.theme.arm(arm)).rgb()) <= _DARK_GREY_LEVEL
                colour = "#ffffff" if is_dark else "#000000"
                painter.text(left + _NAME_INDENT * painter.em, y, name, colour)
                break
        left += room
