"""How a lecture's screen is shared between a page's words, picture and plots, live and in print."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from PySide6.QtCore import QPoint, QRect, QSize, QSizeF

from bandit_explorer.lessons.lesson import Page
from bandit_explorer.lessons.words import Words
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.render.card import LECTURE_EMS, WIDE_ASPECT, PageCard, placement
from bandit_explorer.render.text_metrics import TextMetrics

SEAM = 3  # Two plots stand this many pixels apart.

# The plots share the width in these proportions. Two views of the arms are equally wide.
_WIDTH_WEIGHTS = {"arms": 58, "second": 44, "chart": 42, "picture": 32}
_NARROW_EMS = 51  # A 4:3 screen is this many ems across.
_HEIGHT_EMS = 30  # Any screen is at least this many ems tall.


def lecture_type(area: QSize, zoom: float = 1) -> float:
    """The size of a lecture's type in pixels, on a screen of this `area`, times `zoom`.

    It is the same on every page and in every plot.
    """
    is_wide = area.width() > WIDE_ASPECT * area.height()
    ems_across = LECTURE_EMS if is_wide else _NARROW_EMS
    return zoom * min(area.width() / ems_across, area.height() / _HEIGHT_EMS)


def panes_of(view: ViewState, *, with_chart: bool = True) -> list[str]:
    """The plots that a view state puts in front, from the left.

    They are among "arms", "second" (another policy's arms) and "chart". Without `with_chart`,
    the chart is left out unless it is the only plot.
    """
    if view.enlarged:
        return ["chart"]
    panes = ["arms"]
    if view.beside is not None:
        panes.append("second")
    if with_chart and not view.arms_alone:
        panes.append("chart")
    return panes


def panes_on(page: Page, plots: Sequence[str]) -> list[str]:
    """The panes of a page from the left: "picture" for any slide or picture, and its `plots`."""
    panes = ["picture"] if page.file else []
    if page.has_plot:
        panes += plots
    return panes


def card_for(words: Words, view: ViewState, area: QSize, metrics: TextMetrics) -> PageCard | None:
    """A page's words, laid out in the part of `area` that suits the plots of `view`.

    A slide or a picture that has its page to itself has no card.
    """
    page = words.page
    if page.file and not page.has_words and not page.has_plot:
        return None
    return PageCard(words, QSizeF(area), metrics, placement(page, view))


def places(panes: Sequence[str], area: QSize, card: PageCard | None) -> dict[str, QRect]:
    """The rectangle of each of the `panes`, in the part of `area` that any `card` leaves.

    A card that fills the area leaves no rectangles.
    """
    card_size = card.size.toSize() if card else QSize(0, area.height())
    if card_size == area or not panes:
        return {}
    free = QRect(QPoint(), area)
    if card_size.width() < area.width():
        free.setLeft(card_size.width())
    else:
        free.setTop(card_size.height())

    weight_of = dict(_WIDTH_WEIGHTS)
    if "second" in panes:
        weight_of["arms"] = weight_of["second"]
    weights = [weight_of[pane] for pane in panes]
    width = free.width() + SEAM  # Each plot ends in a seam, and the last seam lies outside.
    edges = [
        free.left() + width * weight_so_far // sum(weights)
        for weight_so_far in accumulate(weights, initial=0)
    ]
    rects = {
        pane: QRect(left, free.top(), right - left - SEAM, free.height())
        for pane, (left, right) in zip(panes, pairwise(edges), strict=True)
    }
    if "second" in panes:  # The odd pixel joins a seam, so that both size their type alike.
        rects["second"].setLeft(rects["second"].right() + 1 - rects["arms"].width())
    return rects
