"""The bar at the foot of the window: timeline, play and step buttons, speed and round."""

from collections.abc import Mapping

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QLabel, QSlider, QToolButton, QVBoxLayout, QWidget

from bandit_explorer.app.state.playback import Playback
from bandit_explorer.app.state.session import Session
from bandit_explorer.base.cursor import Cursor, Phase, end
from bandit_explorer.base.limits import MAX_HORIZON
from bandit_explorer.base.parameters import Number
from bandit_explorer.presentation.charts.registry import CHARTS
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.widgets.controls import button_for, icon
from bandit_explorer.widgets.fields import NumberField
from bandit_explorer.widgets.guard import guarded
from bandit_explorer.widgets.timeline import ChangeFlag, Timeline

_ROUND = Number("Round", "Type a round and press Enter (G).", 1, MAX_HORIZON, whole=True, step=1)
_STEPS = ("first", "back", "play", "forward", "last", "", "phase-back", "phase", "change")
_NARROWEST, _ROOMY = 62, 76  # widths in lines of text; between them, two buttons lose their words
_TOOLS = ("beside", "means-hidden", "fit", "reset-zoom", "export")
_WORDED = {
    "play": "Play",
    "phase": "The end",
    "change": "Change of arm",
    "means-hidden": "Hide means",
}


def _announce(phase: Phase) -> str:
    return f"Next: {phase.name.lower()}"


@guarded
class Transport(QWidget):
    def __init__(
        self, session: Session, playback: Playback, actions: Mapping[str, QAction]
    ) -> None:
        super().__init__()
        self._session, self._playback, self._actions = session, playback, actions
        self._playing: bool | None = None
        self.timeline = Timeline()
        self.timeline.scrubbed.connect(lambda round: playback.go_to(Cursor(round), ease_ms=0))
        self.timeline.change_moved.connect(self._move_change)
        self.timeline.change_dropped.connect(session.end_gesture)
        self.timeline.change_removed.connect(self._remove_change)
        self.buttons: dict[str, QToolButton] = {
            key: button_for(actions[key], _WORDED.get(key, "")) for key in (*_STEPS, *_TOOLS) if key
        }
        self.speed = QSlider(Qt.Orientation.Horizontal)
        self.speed.setPageStep(1)
        self.speed.setAccessibleName("Speed")
        self.speed.setToolTip("Speed (+ and −). Up to one round a second, each phase is shown.")
        self.speed.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.speed.valueChanged.connect(playback.set_notch)
        self.speed_label = QLabel()
        self.round = NumberField(_ROUND, self._go_to, live=False)
        self.round.message.setWordWrap(False)

        row = QHBoxLayout()
        row.setSpacing(2)
        for key in _STEPS:
            row.addWidget(self.buttons[key]) if key else row.addSpacing(10)
        row.addSpacing(14)
        row.addWidget(self.speed)
        row.addSpacing(6)
        row.addWidget(self.speed_label)
        row.addWidget(self.round.label)
        row.addSpacing(4)
        row.addWidget(self.round.editor)
        row.addStretch(1)
        for key in _TOOLS:
            row.addWidget(self.buttons[key])
        column = QVBoxLayout(self)
        column.setContentsMargins(2, 0, 2, 0)
        column.setSpacing(0)
        self.timeline_row = QHBoxLayout()
        self.timeline_row.addWidget(self.timeline)
        column.addLayout(self.timeline_row)
        policy = self.timeline.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.timeline.setSizePolicy(policy)
        self._controls = QWidget()
        self._controls.setLayout(row)
        row.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self._controls)
        column.addWidget(self.round.message, alignment=Qt.AlignmentFlag.AlignHCenter)
        playback.changed.connect(self._show_playback)
        session.edited.connect(self._show_playback)
        self._show_playback()
        self._measure()

    def display(self, snapshot: Snapshot) -> None:
        self.timeline.display(snapshot)
        self._show_timeline()
        cursor = snapshot.cursor
        if not (self._playback.playing and self.round.editor.hasFocus()):
            self.round.display(cursor.round)
        last = cursor == end(snapshot.scenario.horizon)
        self._actions["phase"].setIconText("The end" if last else _announce(cursor.moved(1).phase))

    def set_bare(self, bare: bool) -> None:
        """Hide or show the controls. Bare, only the timeline shows, and only if something plays."""
        self._controls.setVisible(not bare)
        self._show_timeline()

    def _show_timeline(self) -> None:
        view = self._session.snapshot.view if self._session.snapshot else ViewState()
        chart, bookmark = CHARTS[view.chart], self._session.bookmark
        still = view.enlarged and chart.needs != "run" and not chart.unfolds
        still |= bool(bookmark and not bookmark.lesson.pages[bookmark.place].has_plot)
        self.timeline.setVisible(not (still and self._controls.isHidden()))

    def ask_for_round(self) -> None:
        self._playback.pause()
        self.round.editor.setFocus()
        self.round.box.selectAll()

    def minimumSizeHint(self) -> QSize:
        lines = _NARROWEST * self._controls.isVisibleTo(self)
        return QSize(lines * self.fontMetrics().height(), super().minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        roomy, style = self.width() > _ROOMY * self.fontMetrics().height(), Qt.ToolButtonStyle
        for key in ("change", "means-hidden"):
            self.buttons[key].setToolButtonStyle(
                style.ToolButtonTextBesideIcon if roomy else style.ToolButtonIconOnly
            )

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._measure()

    def _measure(self) -> None:
        """Fix the widths of whatever changes its text, so that the row never shifts."""
        metrics = self.fontMetrics()
        side = self.buttons["play"].iconSize().width()
        phases = [_announce(phase) for phase in Phase]
        for key, words in (("play", ["Pause"]), ("phase", phases)):
            self.buttons[key].setFixedWidth(max(map(metrics.horizontalAdvance, words)) + side + 24)
        self.speed.setMinimumWidth(round(3.5 * metrics.height()))
        self.speed.setMaximumWidth(8 * metrics.height())
        self.speed_label.setFixedWidth(metrics.horizontalAdvance("5,000 rounds/s  "))
        self.round.editor.setFixedWidth(metrics.horizontalAdvance("10000000") + 28)

    def _move_change(self, position: int, round: int, to: int) -> None:
        """Move a change that is being dragged. It skips the rounds of the arm's others."""
        arms = self._session.scenario.arms[position : position + 1]
        taken = [change.round for arm in arms for change in arm.changes]
        if round in taken and to not in taken:
            self._session.edit_changes(
                position, "round of a change", lambda arm: arm.with_change_moved(round, to)
            )
            self.timeline.follow(ChangeFlag(position, to))

    def _remove_change(self, position: int, round: int) -> None:
        if position < len(self._session.scenario.arms):
            self._session.edit_changes(
                position, "removal of a change", lambda arm: arm.without_change(round)
            )
            self._session.end_gesture()

    def _go_to(self, round: int) -> None:
        if snapshot := self._session.snapshot:
            self._playback.go_to(Cursor(snapshot.scenario.environment.check_round(round)))

    def _show_playback(self) -> None:
        playback = self._playback
        if (playing := playback.playing or playback.waiting) != self._playing:
            self._playing = playing
            self._actions["play"].setIconText("Pause" if playing else "Play")
            self._actions["play"].setIcon(icon("pause" if playing else "play"))
        self.speed.blockSignals(True)
        self.speed.setRange(0, len(playback.speeds) - 1)
        self.speed.setValue(playback.notch)
        self.speed.blockSignals(False)
        speed = playback.speed
        count = f"{speed / 1000:,.0f}k" if speed >= 10_000 else f"{speed:,.0f}"
        count = f"{speed / 10**6:.0f}M" if speed >= 10**6 else count
        text = f"{count} round{'s' * (speed > 1)}/s" if speed >= 1 else "2 s a round"
        self.speed_label.setText(text)
