"""The bar at the foot of the window: timeline, play and step buttons, speed and round."""

from collections.abc import Mapping

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import (
    QHBoxLayout,
    QLabel,
    QSizePolicy,
    QSpacerItem,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from bandit_explorer.app.state import direct_edits
from bandit_explorer.app.state.playback import Playback
from bandit_explorer.app.state.session import Session
from bandit_explorer.base.cursor import Cursor, Phase, end
from bandit_explorer.base.limits import MAX_HORIZON
from bandit_explorer.base.parameters import Number
from bandit_explorer.presentation.charts.leaderboard.chart import LeaderboardChart
from bandit_explorer.presentation.charts.registry import CHARTS
from bandit_explorer.presentation.charts.traits import ChartData
from bandit_explorer.presentation.opening import opening_round
from bandit_explorer.presentation.view.scene import phases_of
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.widgets.controls import MUTED, Slider, button_for
from bandit_explorer.widgets.editors.fields import NumberField
from bandit_explorer.widgets.guard import guarded
from bandit_explorer.widgets.icons import icon
from bandit_explorer.widgets.style.flat_shapes import Look
from bandit_explorer.widgets.timeline import SIDE_MARGIN, ChangeFlag, Timeline

_ROUND = Number("Round", "Type a round and press Enter (G).", 1, MAX_HORIZON, whole=True, step=1)
# Each of these commands has a button, with these words and this look.
_BUTTONS = {
    "play": ("Play", Look.PRIMARY),
    "first": ("To start", Look.OUTLINED),
    "back": ("", Look.BARE),
    "forward": ("Step a round", Look.BARE),
    "last": ("", Look.BARE),
    "phase": ("The end", Look.BARE),
    "luck": ("New luck", Look.BARE),
    "means-hidden": ("Hide means", Look.BARE),
}
_OPENING_HINT = "Opened mid-run, so that there is something to see. Drag to any round."
# These lengths are multiples of the height of a line of text.
_ICON_LINES = 1.25
_LEAST_WIDTH_LINES = 62
_ROOMY_WIDTH_LINES = 72  # In a narrower bar, the buttons at the right lose their words.
_LEAST_SLIDER_LINES = 3
_MOST_SLIDER_LINES = 7
_GROUP_GAP_PX = 14
_BUTTON_PADDING_PX = 24
_ROUND_FIELD_PADDING_PX = 14


@guarded
class Transport(QWidget):
    """The timeline, above a row of controls that move through the run.

    Args:
        session: The session whose run is shown. A flag dragged on the timeline edits it.
        playback: What plays the run and moves the cursor.
        actions: The window's actions by key. The buttons trigger these.
    """

    def __init__(
        self, session: Session, playback: Playback, actions: Mapping[str, QAction]
    ) -> None:
        super().__init__()
        self._session = session
        self._playback = playback
        self._actions = actions
        self._is_bare = False
        self._is_run_shown = True
        self._shown_as_playing: bool | None = None
        self._opening_cursor: Cursor | None = None  # It is kept until the cursor first moves.
        self.timeline = self._make_timeline()
        self.caption = QLabel("Arm pulled in each round")
        self.caption.setForegroundRole(MUTED)
        self.caption.setIndent(SIDE_MARGIN)
        self.buttons: dict[str, QToolButton] = {
            key: button_for(actions[key], text, _ICON_LINES, look)
            for key, (text, look) in _BUTTONS.items()
        }
        self.speed = self._make_speed_slider()
        self.speed_label = QLabel()
        self.speed_label.setForegroundRole(MUTED)
        self.round = NumberField(_ROUND, self._go_to, live=False)
        self.round.message.setWordWrap(False)
        self.round.box.setButtonSymbols(self.round.box.ButtonSymbols.NoButtons)
        # With opaque text, the box round it need not be painted again in each frame.
        self.round.box.lineEdit().setAutoFillBackground(True)
        self.timeline_row = QHBoxLayout()  # While presenting, the toast stands in this row too.
        self.timeline_row.addWidget(self.caption)
        self.timeline_row.addWidget(self.timeline)
        self._controls = QWidget()
        self._controls.setLayout(self._row_of_controls())
        column = QVBoxLayout(self)
        column.setContentsMargins(2, 2, 2, 0)
        column.setSpacing(0)
        column.addLayout(self.timeline_row)
        column.addWidget(self._controls)
        column.addWidget(self.round.message, alignment=Qt.AlignmentFlag.AlignHCenter)
        playback.changed.connect(self._show_playback)
        session.edited.connect(self._show_playback)
        self._show_playback()
        self._fix_widths()

    def _make_timeline(self) -> Timeline:
        timeline = Timeline()
        timeline.scrubbed.connect(lambda round: self._playback.go_to(Cursor(round), ease_ms=0))
        timeline.change_moved.connect(self._move_change)
        timeline.change_dropped.connect(self._session.end_gesture)
        timeline.change_removed.connect(self._remove_change)
        size_policy = timeline.sizePolicy()
        size_policy.setRetainSizeWhenHidden(True)
        timeline.setSizePolicy(size_policy)
        return timeline

    def _make_speed_slider(self) -> Slider:
        slider = Slider()
        slider.setPageStep(1)
        slider.setAccessibleName("Speed")
        slider.setToolTip("Speed (+ and −). Up to one round a second, each phase is shown.")
        slider.valueChanged.connect(self._playback.set_notch)
        return slider

    def _row_of_controls(self) -> QHBoxLayout:
        row = QHBoxLayout()
        row.setContentsMargins(SIDE_MARGIN, 2, SIDE_MARGIN, 4)
        row.setSpacing(4)
        buttons = self.buttons
        groups = (
            (buttons["play"], buttons["first"]),
            (buttons["back"], buttons["forward"], buttons["last"], buttons["phase"]),
            (self.round.label, self.round.editor),
            (self.speed, self.speed_label),
        )
        for group in groups:
            for widget in group:
                row.addWidget(widget)
            row.addSpacerItem(QSpacerItem(_GROUP_GAP_PX, 0, QSizePolicy.Policy.Maximum))
        row.addStretch(1)
        row.addWidget(buttons["luck"])
        row.addWidget(buttons["means-hidden"])
        return row

    def display(self, snapshot: Snapshot, *, fresh: bool) -> None:
        """Show a snapshot's run on the timeline, its round, and the phase that comes next.

        It is `fresh` after an opening or a page turn.
        """
        shows_leaderboard = snapshot.view.layout == LeaderboardChart.key
        if fresh and not shows_leaderboard and self._has_opened_mid_run(snapshot):
            self._set_opening_cursor(snapshot.cursor)
        elif fresh or snapshot.cursor != self._opening_cursor or shows_leaderboard:
            self._set_opening_cursor(None)
        self.timeline.display(snapshot)
        self._show_or_hide_timeline()
        cursor = snapshot.cursor
        would_disturb_typing = self._playback.playing and self.round.editor.hasFocus()
        if not would_disturb_typing:
            self.round.display(cursor.round)
        if cursor == end(snapshot.scenario.horizon):
            self._actions["phase"].setIconText("The end")
        else:
            following = cursor.moved(1, phases_of(snapshot.scenario))
            self._actions["phase"].setIconText(_next_phase_text(following.phase))

    def _has_opened_mid_run(self, snapshot: Snapshot) -> bool:
        """Whether the app chose the round on show, and no audience would see a hint about that."""
        is_in_lesson = self._session.bookmark is not None
        is_in_quiz_or_game = snapshot.view.activity is not None
        if is_in_lesson or is_in_quiz_or_game or self._is_bare:
            return False
        round = snapshot.cursor.round
        return round > 1 and round == opening_round(snapshot.run.traces[snapshot.policy])

    def _set_opening_cursor(self, cursor: Cursor | None) -> None:
        self._opening_cursor = cursor
        self.timeline.set_hint(_OPENING_HINT if cursor else "")

    def set_bare(self, bare: bool) -> None:
        """Hide or show the controls. A bare bar has only the timeline, if anything can play."""
        self._is_bare = bare
        self._set_opening_cursor(None)
        self._show_or_hide_controls()

    def set_run_shown(self, shown: bool) -> None:
        """Empty the bar while nothing of the run is `shown`, as on a slide. It keeps its height."""
        if shown != self._is_run_shown:
            self._is_run_shown = shown
            self._show_or_hide_controls()

    def _show_or_hide_controls(self) -> None:
        for part in (self._controls, self.caption):
            size_policy = part.sizePolicy()
            size_policy.setRetainSizeWhenHidden(not self._is_bare)
            part.setSizePolicy(size_policy)
            part.setVisible(self._is_run_shown and not self._is_bare)
        self._show_or_hide_timeline()

    def _show_or_hide_timeline(self) -> None:
        self.timeline.setVisible(self._can_anything_play() if self._is_bare else self._is_run_shown)

    def _can_anything_play(self) -> bool:
        """Whether a plot in front changes as the run plays."""
        bookmark = self._session.bookmark
        if bookmark and not bookmark.lesson.pages[bookmark.place].has_plot:
            return False
        snapshot = self._session.snapshot
        view = snapshot.view if snapshot else ViewState()
        if not view.enlarged:  # The arms are in front.
            return True
        chart = CHARTS[view.chart]
        return chart.needs is ChartData.RUN or chart.ends_at_cursor()

    def ask_for_round(self) -> None:
        """Pause, and put the keyboard in the field of the round."""
        self._playback.pause()
        if not self._is_run_shown:
            return
        self.round.editor.setFocus()
        self.round.box.selectAll()

    def minimumSizeHint(self) -> QSize:
        width = 0
        if not self._is_bare:
            width = _LEAST_WIDTH_LINES * self.fontMetrics().height()
        return QSize(width, super().minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.width() > _ROOMY_WIDTH_LINES * self.fontMetrics().height():
            style = Qt.ToolButtonStyle.ToolButtonTextBesideIcon
        else:
            style = Qt.ToolButtonStyle.ToolButtonIconOnly
        for key in ("luck", "means-hidden"):
            self.buttons[key].setToolButtonStyle(style)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._fix_widths()

    def _fix_widths(self) -> None:
        """Fix the widths of whatever changes its text, so that the row never shifts."""
        text_width = self.fontMetrics().horizontalAdvance
        line = self.fontMetrics().height()
        beside_text = self.buttons["play"].iconSize().width() + _BUTTON_PADDING_PX
        widest_phase = max(text_width(_next_phase_text(phase)) for phase in Phase)
        self.buttons["play"].setFixedWidth(text_width("Pause") + beside_text)
        self.buttons["phase"].setFixedWidth(widest_phase + beside_text)
        self.speed.setMinimumWidth(round(_LEAST_SLIDER_LINES * line))
        self.speed.setMaximumWidth(_MOST_SLIDER_LINES * line)
        self.speed_label.setFixedWidth(text_width("5,000 rounds/s  "))
        self.round.editor.setFixedWidth(text_width("10000000") + _ROUND_FIELD_PADDING_PX)

    def _move_change(self, position: int, old_round: int, new_round: int) -> None:
        """Move a change of the arm at `position`, unless the arm has another in the new round."""
        arms = self._session.scenario.arms
        if position >= len(arms):  # The timeline can lag behind the removal of an arm.
            return
        rounds = [change.round for change in arms[position].changes]
        if old_round in rounds and new_round not in rounds:
            direct_edits.edit_changes(
                self._session,
                position,
                "round of a change",
                lambda arm: arm.with_change_moved(old_round, new_round),
            )
            self.timeline.follow(ChangeFlag(position, new_round))

    def _remove_change(self, position: int, round: int) -> None:
        if position < len(self._session.scenario.arms):
            direct_edits.edit_changes(
                self._session,
                position,
                "removal of a change",
                lambda arm: arm.without_change(round),
            )
            self._session.end_gesture()

    def _go_to(self, round: int) -> None:
        if snapshot := self._session.snapshot:
            self._playback.go_to(Cursor(snapshot.scenario.environment.check_round(round)))

    def _show_playback(self) -> None:
        playback = self._playback
        is_playing = playback.playing or playback.waiting
        if is_playing != self._shown_as_playing:
            self._shown_as_playing = is_playing
            self._actions["play"].setIconText("Pause" if is_playing else "Play")
            self._actions["play"].setIcon(icon("pause" if is_playing else "play"))
        with QSignalBlocker(self.speed):
            self.speed.setRange(0, len(playback.speeds) - 1)
            self.speed.setValue(playback.notch)
        self.speed_label.setText(_speed_text(playback.speed))


def _next_phase_text(phase: Phase) -> str:
    return f"Next phase: {phase.name.lower()}"


def _speed_text(rounds_a_second: float) -> str:
    if rounds_a_second < 1:  # Playback has only one speed that is so slow.
        return "2 s a round"
    if rounds_a_second == 1:
        return "1 round/s"
    if rounds_a_second < 10_000:
        return f"{rounds_a_second:,.0f} rounds/s"
    if rounds_a_second < 1_000_000:
        return f"{rounds_a_second / 1000:,.0f}k rounds/s"
    return f"{rounds_a_second / 1_000_000:.0f}M rounds/s"
