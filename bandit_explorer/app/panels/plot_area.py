"""The middle of the window: a lesson page's words, and the plots that are in front."""

from collections.abc import Sequence

from PySide6.QtCore import QSize
from PySide6.QtGui import QFocusEvent, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from bandit_explorer.app.state.session import Session
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.render.card import Words
from bandit_explorer.render.theme import LIGHT, Theme
from bandit_explorer.widgets.accessibility import announce
from bandit_explorer.widgets.arms_view import ArmsView
from bandit_explorer.widgets.card_view import CardView
from bandit_explorer.widgets.chart_view import ChartView
from bandit_explorer.widgets.guard import guarded

_ARMS_SHARE, _PAIRED_SHARE, _CHART_SHARE = 58, 44, 42


@guarded
class PlotArea(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.arms, self.second = ArmsView(), ArmsView()
        self.second.setAccessibleName("Arms of the second policy")
        self.second.hide()
        self.card: CardView | None = None
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(0, 0, 0, 0)
        self._row.setSpacing(3)
        self._row.setSizeConstraint(QHBoxLayout.SizeConstraint.SetNoConstraint)
        for view in (self.arms, self.second):
            self._row.addWidget(view, 1)
            view.mean_dragged.connect(session.drag_mean)
            view.drag_finished.connect(session.end_gesture)
        self._front: list[QWidget] = [self.arms]
        self.words: Words | None = None
        self._beside, self._theme, self._zoom = False, LIGHT, 1.0

    def take_keys(self) -> None:
        self._front[0].setFocus()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.take_keys()

    def bring_forward(self, plots: Sequence[QWidget], chart: ChartView) -> None:
        """Show these plots, and hide any other that is in the plot area."""
        if chart in plots and self._row.indexOf(chart) < 0:
            self._row.addWidget(chart)
        elif list(plots) == self._front:
            return
        self._front = list(plots)
        for plot in (self.arms, self.second, chart):
            if plot.parent() is self:
                plot.setVisible(plot in plots)
                arms = _PAIRED_SHARE if self.second in plots else _ARMS_SHARE
                self._row.setStretchFactor(plot, _CHART_SHARE if plot is chart else arms)
        self.take_keys()

    def display(self, snapshot: Snapshot, ease_ms: int, *, fresh: bool) -> None:
        paired = len(snapshot.pair) > 1
        joining = paired and self.arms.twin is None
        self.arms.twin, self.second.twin = (self.second, self.arms) if paired else (None, None)
        for view, own in zip((self.arms, self.second), snapshot.pair, strict=False):
            view.display(own, ease_ms, fresh=fresh or joining)

    def say(self, words: Words | None, *, beside: bool = False) -> None:
        if (words, beside) != (self.words, self._beside):
            self.words, self._beside = words, beside
            said = self.card and self.card.accessibleDescription()
            self._place_card()
            if words and self.card and said != self.card.accessibleDescription():
                announce(self, self.card.accessibleDescription())

    def restyle(self, theme: Theme, zoom: float) -> None:
        self._theme, self._zoom = theme, zoom
        self._place_card()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_card()

    def _place_card(self) -> None:
        """Place the card in the layout's margin, since its size depends on the plot area's."""
        left = top = 0
        if self.words:
            self.card = card = self.card or CardView(self)
            card.display(self.words, self.size(), self._theme, beside=self._beside, zoom=self._zoom)
            assert card.card is not None
            card.resize(card.card.size.toSize())
            left, top = (card.width(), 0) if self._beside else (0, card.height())
        if self.card:
            self.card.setVisible(bool(self.words))
        self._row.setContentsMargins(left, top, 0, 0)

    def minimumSizeHint(self) -> QSize:
        """A fixed least size, or the card and the plot area would push each other ever larger."""
        return QSize(380, 380)
