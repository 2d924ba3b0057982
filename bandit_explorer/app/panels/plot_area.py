"""The middle of the window: a lesson page's words, the plots in front, and the what-if strip."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QFocusEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from bandit_explorer.app.state.session import Session
from bandit_explorer.lessons.words import Words
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.render.card import placement
from bandit_explorer.render.painter import TextMetrics
from bandit_explorer.render.slide import card_for, lecture_type, panes_of, places
from bandit_explorer.render.theme import LIGHT, Theme
from bandit_explorer.widgets.accessibility import announce
from bandit_explorer.widgets.arms_view import ArmsView
from bandit_explorer.widgets.card_view import CardView
from bandit_explorer.widgets.chart_view import ChartView
from bandit_explorer.widgets.guard import guarded
from bandit_explorer.widgets.plot import Plot

if TYPE_CHECKING:
    from bandit_explorer.app.panels.what_if_strip import WhatIfStrip

_STRIP_EMS = 2.3


@guarded
class PlotArea(QWidget):
    """The plot area. It places its parts by hand, by the rules that print a page too."""

    said = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.arms, self.second = ArmsView(), ArmsView()
        self.second.setAccessibleName("Arms of the second policy")
        for view in (self.arms, self.second):
            view.setParent(self)
            view.mean_dragged.connect(session.drag_mean)
            view.drag_finished.connect(session.end_gesture)
        session.refused.connect(self.said)
        self.card: CardView | None = None
        self._strip: WhatIfStrip | None = None
        self._plots: dict[str, Plot] = {"arms": self.arms, "second": self.second}
        self._panes, self._view = ["arms"], ViewState()
        self.words: Words | None = None
        self._theme, self._zoom, self._is_lecture = LIGHT, 1.0, False
        self._placed: object = None  # what the parts were last placed for
        self._strip_style: object = None

    @property
    def strip(self) -> "WhatIfStrip":
        """The what-if strip, made when first wanted."""
        if self._strip is None:
            from bandit_explorer.app.panels.what_if_strip import WhatIfStrip

            self._strip = WhatIfStrip(self._session, self)
            self._strip.said.connect(self.said)
            self._strip.refresh()
        return self._strip

    def take_keys(self) -> None:
        front = self._plots[self._panes[0]]
        (self if front.isHidden() and self.words else front).setFocus()

    def focusInEvent(self, event: QFocusEvent) -> None:
        if not self._plots[self._panes[0]].isHidden():
            self.take_keys()

    def bring_forward(self, view: ViewState, chart: ChartView | None, *, lecture: bool) -> None:
        """Show the plots that a view state puts in front. `chart` is given if it is here."""
        self._plots = {"arms": self.arms, "second": self.second} | (
            {"chart": chart} if chart else {}
        )
        panes, self._view, self._is_lecture = self._panes, view, lecture
        self._panes = panes_of(view, with_chart=lecture)
        self._place()
        if panes != self._panes:
            self.take_keys()

    def display(self, snapshot: Snapshot, ease_ms: int, *, fresh: bool) -> None:
        paired = len(snapshot.pair) > 1
        joining = paired and self.arms.twin is None
        self.arms.twin, self.second.twin = (self.second, self.arms) if paired else (None, None)
        for view, own in zip((self.arms, self.second), snapshot.pair, strict=False):
            view.display(own, ease_ms, fresh=fresh or joining)

    def say(self, words: Words | None) -> None:
        said, self.words = self.card and self.card.accessibleDescription(), words
        self._place()
        if words and self.card and said != self.card.accessibleDescription():
            announce(self, self.card.accessibleDescription())

    def restyle(self, theme: Theme, zoom: float) -> None:
        self._theme, self._zoom = theme, zoom
        self._place()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place()

    def minimumSizeHint(self) -> QSize:
        return QSize(380, 380)

    def _place(self) -> None:
        words, view, area = self.words, self._view, self.size()
        em = lecture_type(area, self._zoom)
        frame = (area, em, self._theme, view.strip)
        where = words and placement(words.page, view)
        placed = (frame, words, where, self._panes, [*self._plots], self._is_lecture)
        if placed == self._placed:
            return
        self._placed = placed
        if view.strip or self._strip:
            area = self._place_strip(lecture_type(area))
        card = words and card_for(words, view, area, TextMetrics(self._theme, em))
        if card:
            self.card = self.card or CardView(self)
            self.card.display(card)
            self.card.resize(card.size.toSize())
        if self.card:
            self.card.setVisible(bool(card))
        rects = places(self._panes, area, card)
        for pane, plot in self._plots.items():
            plot.set_lecture_type(em if self._is_lecture else None)
            if pane in rects:
                plot.setGeometry(rects[pane])
            plot.setVisible(pane in rects)

    def _place_strip(self, em: float) -> QSize:
        """Show the strip at the foot, or hide it; and give the size that it leaves."""
        height = round(_STRIP_EMS * em) * self._view.strip
        if height and (self.strip.isHidden() or (self._theme, em) != self._strip_style):
            self._strip_style = self._theme, em
            self.strip.restyle(self._theme, em)
        self.strip.setGeometry(0, self.height() - height, self.width(), height)
        self.strip.setVisible(self._view.strip)
        return self.size() - QSize(0, height)
