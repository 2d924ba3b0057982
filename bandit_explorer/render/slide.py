"""How a lecture's screen is shared between a page's words and its plots, live and in print."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from PySide6.QtCore import QPoint, QRect, QSize, QSizeF

from bandit_explorer.lessons.words import Words
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.render.card import LECTURE_EMS, Card, placement
from bandit_explorer.render.painter import TextMetrics

_SHARES = {"arms": 58, "second": 44, "chart": 42}
_NARROW_EMS, _HEIGHT_EMS = 51, 30  # across a 4:3 screen; and down any
SEAM = 3  # pixels between two plots


def lecture_type(area: QSize, zoom: float = 1) -> float:
    """The size of a lecture's type, which is the same on every page and in every plot."""
    across = LECTURE_EMS if area.width() > 1.5 * area.height() else _NARROW_EMS
    return zoom * min(area.width() / across, area.height() / _HEIGHT_EMS)


def panes_of(view: ViewState, *, with_chart: bool = True) -> list[str]:
    """The plots that a view state puts in front, from the left."""
    if view.enlarged:
        return ["chart"]
    return [
        "arms",
        *["second"] * (view.beside is not None),
        *["chart"] * (with_chart and not view.arms_alone),
    ]


def card_for(words: Words, view: ViewState, area: QSize, metrics: TextMetrics) -> Card:
    return Card(words, QSizeF(area), metrics, placement(words.page, view))


def places(panes: Sequence[str], area: QSize, card: Card | None) -> dict[str, QRect]:
    """Each plot's rectangle in what the card leaves. A card that fills the area leaves none."""
    rest = QRect(QPoint(), area)
    taken = card.size.toSize() if card else QSize(0, area.height())
    if taken == area:
        return {}
    rest.setTopLeft(
        QPoint(taken.width(), 0) if taken.width() < area.width() else QPoint(0, taken.height())
    )
    shares = [_SHARES["second" if "second" in panes and pane == "arms" else pane] for pane in panes]
    whole = rest.width() + SEAM
    edges = [rest.left() + whole * share // sum(shares) for share in accumulate(shares, initial=0)]
    return {
        pane: QRect(left, rest.top(), right - left - SEAM, rest.height())
        for pane, (left, right) in zip(panes, pairwise(edges), strict=True)
    }
