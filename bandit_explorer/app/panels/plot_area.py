"""The middle of the window: a lesson page's words, the plots in front, and the what-if strip."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QRect, QSize, Signal
from PySide6.QtGui import QFocusEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from bandit_explorer.app.state import direct_edits
from bandit_explorer.app.state.session import Session
from bandit_explorer.lessons.words import Words
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.render.card import PageCard, placement
from bandit_explorer.render.slide import card_for, lecture_type, panes_of, panes_on, places
from bandit_explorer.render.text_metrics import TextMetrics
from bandit_explorer.render.theme import LIGHT, Theme
from bandit_explorer.widgets.accessibility import announce
from bandit_explorer.widgets.guard import guarded
from bandit_explorer.widgets.views.arms_view import ArmsView
from bandit_explorer.widgets.views.card_view import CardView
from bandit_explorer.widgets.views.chart_view import ChartView
from bandit_explorer.widgets.views.plot import Plot

if TYPE_CHECKING:
    from bandit_explorer.app.panels.what_if_strip import WhatIfStrip
    from bandit_explorer.widgets.views.picture_view import PictureView

_STRIP_HEIGHT_EMS = 2.3
_LEAST_SIZE = QSize(380, 380)


@guarded
class PlotArea(QWidget):
    """Holds the plots and a page's words.

    It has no Qt layout. It places its parts by the rules in `render.slide`, which also print a
    page. A pane is the name of a plot: "arms", "second" (another policy's arms) or "chart".
    """

    said = Signal(str)  # It gives a remark for the toast.
    resized = Signal()
    run_shown = Signal(bool)  # It gives whether anything on show comes from the run.

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.arms = ArmsView()
        self.second = ArmsView()
        self.second.setAccessibleName("Arms of the second policy")
        for view in (self.arms, self.second):
            view.setParent(self)
            view.mean_dragged.connect(partial(direct_edits.drag_mean, session))
            view.drag_finished.connect(session.end_gesture)
        session.refused.connect(self.said)
        self.words: Words | None = None
        self.card: CardView | None = None  # It shows the words, and is made when first wanted.
        self.picture: PictureView | None = None  # So is this, which shows a slide or a picture.
        self._strip: WhatIfStrip | None = None
        self._plots: dict[str, Plot] = {"arms": self.arms, "second": self.second}
        self._shown_panes = ["arms"]
        self._view = ViewState()
        self._theme = LIGHT
        self._zoom = 1.0
        self._is_lecture = False
        self._is_presenting = False
        # Placing and styling are costly, so each is skipped while its inputs stay the same.
        self._last_placing_inputs: object = None
        self._last_strip_style: tuple[Theme, float] | None = None

    @property
    def strip(self) -> "WhatIfStrip":
        """The what-if strip, made when first wanted."""
        if self._strip is None:
            from bandit_explorer.app.panels.what_if_strip import WhatIfStrip

            self._strip = WhatIfStrip(self._session, self)
            self._strip.said.connect(self.said)
            self._strip.refresh()
        return self._strip

    @property
    def _first_plot(self) -> Plot:
        return self._plots[self._shown_panes[0]]

    def take_focus(self) -> None:
        """Give the keyboard to the first plot. On a page of words alone, the area itself has it."""
        if self._first_plot.isHidden() and self.words:
            self.setFocus()
        else:
            self._first_plot.setFocus()

    def focusInEvent(self, event: QFocusEvent) -> None:
        if not self._first_plot.isHidden():
            self.take_focus()

    def bring_forward(self, view: ViewState, chart: ChartView | None, *, lecture: bool) -> None:
        """Show the plots that a view state puts in front.

        Args:
            view: The view state.
            chart: The chart while it is lent to this area, or None while it is in its dock.
            lecture: Whether a lesson is open or the window is presenting.
        """
        self._plots = {"arms": self.arms, "second": self.second}
        if chart:
            self._plots["chart"] = chart
        self._view = view
        self._is_lecture = lecture
        old_panes = self._shown_panes
        self._shown_panes = panes_of(view, with_chart=lecture)
        self._place()
        if self._shown_panes != old_panes:
            self.take_focus()

    def display(self, snapshot: Snapshot, ease_ms: int, *, fresh: bool) -> None:
        """Show the arms of one policy, or of two side by side.

        Args:
            snapshot: What to show.
            ease_ms: How long the marks take to move to their new places.
            fresh: Whether to drop the old zoom, as when a page has turned.
        """
        if len(snapshot.pair) > 1:
            if self.arms.twin is None:  # The two views must start with the same axes.
                fresh = True
            self.arms.twin = self.second
            self.second.twin = self.arms
        else:
            self.arms.twin = self.second.twin = None
        for view, own_snapshot in zip((self.arms, self.second), snapshot.pair, strict=False):
            view.display(own_snapshot, ease_ms, fresh=fresh)

    def say(self, words: Words | None) -> None:
        """Show a page's words, or none. A screen reader is told of them if they are new."""
        old_description = self._description()
        self.words = words
        self.run_shown.emit(words is None or words.shows_run)
        self._place()
        if words and self._description() != old_description:
            announce(self, self._description())

    def _description(self) -> str:
        parts = [part for part in (self.card, self.picture) if part and not part.isHidden()]
        return " ".join(part.accessibleDescription() for part in parts)

    def restyle(self, theme: Theme, zoom: float) -> None:
        """Take a theme, and the factor by which a lecture's type is enlarged."""
        self._theme = theme
        self._zoom = zoom
        self._place()

    def set_presenting(self, presenting: bool) -> None:
        self._is_presenting = presenting
        self._place()

    @property
    def slide_holder(self) -> QWidget:
        """The widget that a slide fills. While presenting, it covers the timeline's bar too."""
        return self.window() if self._is_presenting else self

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place()
        self.resized.emit()

    def minimumSizeHint(self) -> QSize:
        return QSize(_LEAST_SIZE)

    def _place(self) -> None:
        """Share the area among the strip, the words and the plots, in that order."""
        area = self.size()
        em = lecture_type(area, self._zoom)
        inputs = self._placing_inputs(em)
        if inputs == self._last_placing_inputs:
            return
        self._last_placing_inputs = inputs
        if self._view.strip or self._strip:
            area = self._place_strip(lecture_type(area))
        card = self._place_card(area, em)
        panes = panes_on(self.words.page, self._shown_panes) if self.words else self._shown_panes
        rects = places(panes, area, card)
        self._place_picture(rects.get("picture"), em)
        # A plot's heading names its run only if that is not the one that the words are about.
        page_run = self.words.page.opening.view.run if self.words else None
        for pane, plot in self._plots.items():
            if plot.parent() is not self:  # Taking the chart back to its dock resizes this area.
                continue
            plot.set_lecture_type(em if self._is_lecture else None, page_run)
            if pane in rects:
                plot.setGeometry(rects[pane])
            plot.setVisible(pane in rects)
            if plot.isHidden() and self.window().focusWidget() is plot:
                # The window is not active yet. Qt would later give the keys to its first button.
                self.setFocus()

    def _placing_inputs(self, em: float) -> object:
        """Everything on which the places of the parts depend."""
        card_placement = placement(self.words.page, self._view) if self.words else None
        return (
            self.size(),
            em,
            self._theme,
            self._view.strip,
            self.words,
            card_placement,
            self._shown_panes,
            list(self._plots),
            self._is_lecture,
            self.slide_holder.size(),
        )

    def _place_card(self, area: QSize, em: float) -> PageCard | None:
        """Show the card of the page's words, and return it. Hide it if there are no words."""
        card = None
        if self.words:
            card = card_for(self.words, self._view, area, TextMetrics(self._theme, em))
        if card is None:
            if self.card:
                self.card.hide()
            return None
        if self.card is None:
            self.card = CardView(self)
        self.card.display(card)
        self.card.resize(card.size.toSize())
        self.card.show()
        return card

    def _place_picture(self, rect: QRect | None, em: float) -> None:
        """Show the page's slide or picture in a rectangle. Hide it if there is none."""
        if self.words is None or rect is None:
            if self.picture:
                self.picture.hide()
            return
        if self.picture is None:
            from bandit_explorer.widgets.views.picture_view import PictureView

            self.picture = PictureView(self)
        holder: QWidget = self
        if self.words.page.is_whole_slide and not self._view.strip:
            holder = self.slide_holder
            rect = holder.rect()
        if self.picture.parent() is not holder:
            self.picture.setParent(holder)
        self.picture.display(self.words, TextMetrics(self._theme, em))
        self.picture.setGeometry(rect)
        self.picture.show()

    def _place_strip(self, em: float) -> QSize:
        """Show the strip at the foot, or hide it. Return the size that is left for the rest."""
        height = 0
        if self._view.strip:
            height = round(_STRIP_HEIGHT_EMS * em)
            style = (self._theme, em)
            if self.strip.isHidden() or style != self._last_strip_style:
                self._last_strip_style = style
                self.strip.restyle(self._theme, em)
        self.strip.setGeometry(0, self.height() - height, self.width(), height)
        self.strip.setVisible(self._view.strip)
        return self.size() - QSize(0, height)
