"""The speaker's own window: the page, its notes, the next click, the time and the editors."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import (
    QElapsedTimer,
    QEvent,
    QLocale,
    QPoint,
    QRect,
    QSizeF,
    Qt,
    QTime,
    QTimer,
    Signal,
)
from PySide6.QtGui import (
    QAction,
    QCloseEvent,
    QFont,
    QHideEvent,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QResizeEvent,
    QScreen,
)
from PySide6.QtWidgets import QHBoxLayout, QLabel, QMainWindow, QVBoxLayout, QWidget

from bandit_explorer.app.panels.chart_controls import ChartControls
from bandit_explorer.app.panels.plot_area import PlotArea
from bandit_explorer.app.panels.setup_panel import SetupPanel
from bandit_explorer.app.state.session import Session
from bandit_explorer.render.card import Card
from bandit_explorer.render.painter import TextMetrics
from bandit_explorer.render.theme import LIGHT, Theme
from bandit_explorer.widgets import system
from bandit_explorer.widgets.card_view import CardView
from bandit_explorer.widgets.controls import Note, PaletteRole, Scroller, tool_button
from bandit_explorer.widgets.guard import guarded
from bandit_explorer.widgets.keyboard import leave_field

_TICK_MS = 250
_TABS = (Qt.Key.Key_Tab, Qt.Key.Key_Backtab)
_TICKS_TO_SETTLE = 3  # after a change, for the plots to finish easing


@guarded
class _Mirror(QWidget):
    """A small copy of what is projected."""

    def __init__(self) -> None:
        super().__init__()
        self.picture = QPixmap()
        self.setAccessibleName("What is projected")

    def paintEvent(self, event: QPaintEvent) -> None:
        size = self.picture.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
        with QPainter(self) as qpainter:
            qpainter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            place = QRect(QPoint((self.width() - size.width()) // 2, 0), size)
            qpainter.drawPixmap(place, self.picture)
            qpainter.drawRect(place.adjusted(0, 0, -1, -1))


@guarded
class SpeakerView(QMainWindow):
    """The speaker view. Its keys are those of the `projected` window.

    `coming` says what the next click does.
    """

    dismissed = Signal()

    def __init__(
        self,
        projected: QMainWindow,
        session: Session,
        plot_area: PlotArea,
        commands: Mapping[str, QAction],
        coming: Callable[[], str],
    ) -> None:
        super().__init__()
        self._projected, self._plot_area, self._coming = projected, plot_area, coming
        self.setWindowTitle("Speaker view – Bandit Explorer")
        self.addActions(projected.actions())
        self.mirror, self.notes, self.setup = _Mirror(), CardView(), SetupPanel(session)
        self.notes.setAccessibleName("Notes")
        self.next_click, self.clock = Note(PaletteRole.Link), QLabel()
        font = QFont()
        font.setPixelSize(round(1.5 * self.fontMetrics().height()))
        for label in (self.next_click, self.clock):
            label.setFont(font)
        self.next_click.setFixedHeight(3 * font.pixelSize())
        self.restart = tool_button("restart", "Count the time from now", self._restart)
        self.toast_row = QHBoxLayout()
        self.toast_row.addStretch()
        for widget in (self.clock, self.restart):
            self.toast_row.addWidget(widget)
        left, right, row = QVBoxLayout(), QVBoxLayout(), QHBoxLayout(middle := QWidget())
        left.addLayout(self.toast_row)
        for part, share in ((self.mirror, 5), (self.next_click, 0), (self.notes, 4)):
            left.addWidget(part, share)
        right.addWidget(Scroller(self.setup), 1)
        right.addWidget(ChartControls(session, commands))
        row.addLayout(left, 3)
        row.addLayout(right, 1)
        middle.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setCentralWidget(middle)
        self._theme, self._stale_ticks = LIGHT, 0
        self._elapsed, self._timer = QElapsedTimer(), QTimer(self, interval=_TICK_MS)
        self._timer.timeout.connect(self._tick)
        for signal in (session.shown, session.edited, session.turned):
            signal.connect(self.outdate)

    def open_on(self, screen: QScreen, theme: Theme) -> None:
        self.set_theme(theme)
        if self.isVisible():
            return
        self.setWindowState(Qt.WindowState.WindowNoState)
        self.setScreen(screen)
        self.setGeometry(screen.availableGeometry())
        if system.name() == system.WAYLAND:  # where only a full screen has a say in its display
            self.showFullScreen()
        else:
            self.showMaximized()
        self.activateWindow()
        leave_field(self)
        self._restart()
        self._timer.start()

    def set_theme(self, theme: Theme) -> None:
        self._theme = theme
        self.setup.set_theme(theme)
        self.outdate()

    def outdate(self) -> None:
        self._stale_ticks = _TICKS_TO_SETTLE
        if self.isVisible():
            QTimer.singleShot(0, self, self._show_words)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._timer.stop()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.dismissed.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.outdate()

    def event(self, event: QEvent) -> bool:
        is_key = event.type() in (QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress)
        if is_key and isinstance(event, QKeyEvent) and event.key() not in _TABS:
            return self._projected.event(event)
        return super().event(event)

    def _restart(self) -> None:
        self._elapsed.start()
        self._tick()

    def _tick(self) -> None:
        minutes, seconds = divmod(self._elapsed.elapsed() // 1000, 60)
        now = QLocale().toString(QTime.currentTime(), QLocale.FormatType.ShortFormat)
        self.clock.setText(f"{minutes}:{seconds:02} gone  ·  it is {now}")
        if self._stale_ticks:
            self._stale_ticks -= 1
            self.mirror.picture = self._projected.grab()
            self.mirror.update()
            self._show_words()

    def _show_words(self) -> None:
        self.next_click.say(f"Next click: {self._coming()}")
        self.notes.setVisible(bool(words := self._plot_area.words))
        if words:
            metrics = TextMetrics(self._theme, self.fontMetrics().height())
            self.notes.display(Card(words.notes, QSizeF(self.notes.size()), metrics, "notes"))
