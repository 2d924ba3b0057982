"""The speaker's own window: the page, the next one, the notes, the time and the editors."""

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

from bandit_explorer.app.dialogs.page_preview import PagePreview
from bandit_explorer.app.panels.chart.chart_controls import ChartControls
from bandit_explorer.app.panels.plot_area import PlotArea
from bandit_explorer.app.panels.setup.setup_panel import SetupPanel
from bandit_explorer.app.state.session import Session
from bandit_explorer.app.state.undo import Bookmark
from bandit_explorer.render.card import PageCard
from bandit_explorer.render.text_metrics import TextMetrics
from bandit_explorer.render.theme import LIGHT, Theme
from bandit_explorer.widgets import system
from bandit_explorer.widgets.controls import Note, PaletteRole, Scroller, tool_button
from bandit_explorer.widgets.guard import guarded
from bandit_explorer.widgets.keyboard import leave_field
from bandit_explorer.widgets.views.card_view import CardView

_TICK_MS = 250
_TABS = (Qt.Key.Key_Tab, Qt.Key.Key_Backtab)
_TICKS_TO_SETTLE = 3  # After a change, the plots have finished easing within this many ticks.
_NEXT_PAGE_WIDTH_LINES = 12  # This is its least width.
_NEXT_PAGE_SHARE = 0.26  # It takes this share of the window's width.
_LARGE_TYPE_LINES = 1.5  # This is the size of the clock and of the next click's words.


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

    Args:
        projected: The main window, which the class sees.
        session: The session that both windows share.
        plot_area: The main window's plot area, which has the page's notes.
        commands: The main window's actions by key.
        coming: Returns words for what the next click does.
    """

    dismissed = Signal()  # The speaker has closed this window.

    def __init__(
        self,
        projected: QMainWindow,
        session: Session,
        plot_area: PlotArea,
        commands: Mapping[str, QAction],
        coming: Callable[[], str],
    ) -> None:
        super().__init__()
        self._projected = projected
        self._session = session
        self._plot_area = plot_area
        self._coming = coming
        self._theme = LIGHT
        self._ticks_to_mirror = 0  # The projected window is copied at this many more ticks.
        self.setWindowTitle("Speaker view – Bandit Explorer")
        self.addActions(projected.actions())
        self.mirror = _Mirror()
        self.next_page = PagePreview(session, _NEXT_PAGE_WIDTH_LINES * self.fontMetrics().height())
        self.next_page.setAccessibleName("Next page")
        self._previewed: Bookmark | None = None
        self.notes = CardView()
        self.notes.setAccessibleName("Notes")
        self.setup = SetupPanel(session)
        large_font = QFont()
        large_font.setPixelSize(round(_LARGE_TYPE_LINES * self.fontMetrics().height()))
        self.next_click = Note(PaletteRole.Link)
        self.next_click.setFont(large_font)
        self.next_click.setFixedHeight(3 * large_font.pixelSize())
        self.clock = QLabel()
        self.clock.setFont(large_font)
        self.restart = tool_button("restart", "Count the time from now", self._restart_clock)
        self.toast_row = QHBoxLayout()  # The toast stands at the start of the clock's row.
        self._lay_out(ChartControls(session, commands))
        self._elapsed = QElapsedTimer()
        self._timer = QTimer(self, interval=_TICK_MS)
        self._timer.timeout.connect(self._tick)
        for signal in (session.shown, session.edited, session.turned):
            signal.connect(self.outdate)

    def _lay_out(self, chart_controls: ChartControls) -> None:
        self.toast_row.addStretch()
        self.toast_row.addWidget(self.clock)
        self.toast_row.addWidget(self.restart)
        left = QVBoxLayout()
        left.addLayout(self.toast_row)
        left.addWidget(self.mirror, stretch=5)
        words = QVBoxLayout()
        words.addWidget(self.next_click)
        words.addWidget(self.notes, stretch=1)
        foot = QHBoxLayout()
        foot.addLayout(words, stretch=1)
        foot.addWidget(self.next_page, alignment=Qt.AlignmentFlag.AlignTop)
        left.addLayout(foot, stretch=4)
        right = QVBoxLayout()
        right.addWidget(Scroller(self.setup), stretch=1)
        right.addWidget(chart_controls)
        central = QWidget()
        central.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        row = QHBoxLayout(central)
        row.addLayout(left, stretch=3)
        row.addLayout(right, stretch=1)
        self.setCentralWidget(central)

    def open_on(self, screen: QScreen, theme: Theme) -> None:
        """Fill a display and start the clock. If the view is open, only its theme changes."""
        self.set_theme(theme)
        if self.isVisible():
            return
        self.setWindowState(Qt.WindowState.WindowNoState)
        self.setScreen(screen)
        self.setGeometry(screen.availableGeometry())
        if system.name() == system.WAYLAND:  # There, only a full screen can choose its display.
            self.showFullScreen()
        else:
            self.showMaximized()
        self.activateWindow()
        leave_field(self)
        self._restart_clock()
        self._timer.start()

    def set_theme(self, theme: Theme) -> None:
        self._theme = theme
        self.setup.set_theme(theme)
        self.outdate()

    def outdate(self) -> None:
        """Note that the projected window has changed, so that its copy is made anew."""
        self._ticks_to_mirror = _TICKS_TO_SETTLE
        if self.isVisible():
            QTimer.singleShot(0, self, self._show_words)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._timer.stop()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.dismissed.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        least_width = _NEXT_PAGE_WIDTH_LINES * self.fontMetrics().height()
        self.next_page.set_width(max(round(_NEXT_PAGE_SHARE * self.width()), least_width))
        self.outdate()

    def event(self, event: QEvent) -> bool:
        """Pass every key but Tab to the projected window, so that a clicker works in both."""
        is_key = event.type() in (QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress)
        if is_key and isinstance(event, QKeyEvent) and event.key() not in _TABS:
            return self._projected.event(event)
        return super().event(event)

    def _restart_clock(self) -> None:
        self._elapsed.start()
        self._tick()

    def _tick(self) -> None:
        minutes, seconds = divmod(self._elapsed.elapsed() // 1000, 60)
        now = QLocale().toString(QTime.currentTime(), QLocale.FormatType.ShortFormat)
        self.clock.setText(f"{minutes}:{seconds:02} gone  ·  it is {now}")
        if self._ticks_to_mirror:
            self._ticks_to_mirror -= 1
            self.mirror.picture = self._projected.grab()
            self.mirror.update()
            self._show_words()
        self._show_next_page()

    def _show_next_page(self) -> None:
        """Show the next page as it will open. It waits for a tick, so that it delays no turn.

        It also waits for the page's experiment, which the window computes ahead.
        """
        now = self._session.bookmark
        coming = None
        if now and now.place + 1 < len(now.lesson.pages):
            coming = Bookmark(now.lesson, now.place + 1)
        self.next_page.setVisible(coming is not None)
        if coming is None or coming == self._previewed:
            return
        self.next_page.clear()
        self._previewed = None
        if not self.next_page.needs_experiment(coming):
            self.next_page.display(coming)
            self._previewed = coming

    def _show_words(self) -> None:
        self.next_click.say(f"Next click: {self._coming()}")
        words = self._plot_area.words
        self.notes.setVisible(bool(words))
        if words:
            metrics = TextMetrics(self._theme, self.fontMetrics().height())
            self.notes.display(PageCard(words.notes, QSizeF(self.notes.size()), metrics, "notes"))
