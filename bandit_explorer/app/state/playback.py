"""Moving the cursor, by steps or by the clock."""

from PySide6.QtCore import QElapsedTimer, QObject, Qt, QTimer, Signal

from bandit_explorer.app.state.session import Session
from bandit_explorer.base.cursor import Cursor, end
from bandit_explorer.base.typed_numbers import to_digits
from bandit_explorer.presentation.view.scene import phases_of
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.simulation.run import Run

STEP_EASE_MS = 320  # After a step, the marks glide to their new places for so long.
_FRAME_MS = 16
_LONGEST_FRAME_MS = 100  # After a stall the run goes on from where it was, and does not catch up.
# Speeds are in rounds a second.
_SLOWEST = 0.5
_FASTEST_IN_PHASES = 1  # Faster play shows whole rounds.
_FASTEST_EASED = 5
_EASE_MS_PER_SECOND = 700  # In play, the marks glide for so much of the time between two steps.
_SHORTEST_RUN_S = 3
_OUTDATED_MS = 250  # An outdated run plays on for so long, which keeps a drag smooth.
_HEAD_START = 0.8  # Play begins with so much of a step due, so that the first comes promptly.


def speeds(horizon: int) -> list[float]:
    """The speeds on offer, in rounds a second: from 0.5 to the whole horizon in a few seconds."""
    ladder = [digit * 10.0**power for power in range(8) for digit in (1, 2, 5)]
    fastest = max(to_digits(horizon / _SHORTEST_RUN_S, 1), 2)
    return [_SLOWEST, *(speed for speed in ladder if speed < fastest), fastest]


class Playback(QObject):
    """The player of the run on screen. It waits for a run that is still being computed."""

    changed = Signal()  # `playing`, `waiting` or the speed has changed.

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.waiting = False  # Play was pressed, and its run has not come yet.
        self._session = session
        self._notch = 0
        self._steps_due = 0.0
        self._run_at_last_tick: Run | None = None
        self._outdated_ms = 0  # That run has played for so long while the next is computed.
        self._clock = QElapsedTimer()
        self._timer = QTimer(self, interval=_FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        session.coordinator.busy_changed.connect(self._on_busy)
        session.turned.connect(self._stop_waiting)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    @property
    def speeds(self) -> list[float]:
        return speeds(self._session.scenario.horizon)

    @property
    def notch(self) -> int:
        """The position of the present speed among `speeds`."""
        return min(self._notch, len(self.speeds) - 1)

    @property
    def speed(self) -> float:
        return self.speeds[self.notch]

    def set_notch(self, notch: int) -> None:
        self._notch = min(max(notch, 0), len(self.speeds) - 1)
        self.changed.emit()

    def toggle(self) -> None:
        if self.playing or self.waiting:
            self.pause()
        elif self._session.busy:
            self.waiting = True
            self.changed.emit()
        else:
            self._play()

    def _on_busy(self, busy: bool) -> None:
        if self.waiting and not busy:
            self._play()

    def _stop_waiting(self) -> None:
        if self.waiting:
            self.pause()

    def _play(self) -> None:
        self.waiting = False
        snapshot = self._session.snapshot
        if snapshot is None or snapshot.game:
            self.pause()
            return
        self._steps_due = _HEAD_START
        if snapshot.cursor == end(snapshot.scenario.horizon):
            self._session.move_to(self._start)
            self._steps_due = 0.0
        self._clock.start()
        self._timer.start()
        self.changed.emit()

    def pause(self) -> None:
        self.waiting = False
        self._run_at_last_tick = None
        self._timer.stop()
        self.changed.emit()

    def go_to(self, cursor: Cursor, ease_ms: int = STEP_EASE_MS) -> None:
        """Pause, and move the cursor."""
        self.pause()
        self._session.move_to(cursor, ease_ms)

    @property
    def _start(self) -> Cursor:
        return Cursor(1, phases_of(self._session.scenario)[0])

    def go_to_start(self) -> None:
        self.go_to(self._start)

    def go_to_end(self) -> None:
        if snapshot := self._session.snapshot:
            self.go_to(end(snapshot.scenario.horizon))

    def step_phase(self, step: int) -> None:
        """Go a phase forwards if `step` is 1, or back if it is -1."""
        if snapshot := self._session.snapshot:
            self.go_to(snapshot.scene.cursor_after(step))

    def step_round(self, step: int) -> None:
        """Go a round forwards if `step` is 1, or back if it is -1."""
        if snapshot := self._session.snapshot:
            self.go_to(snapshot.cursor.step_round(step, asking=snapshot.view.quiz is not None))

    def jump_to_change(self, step: int) -> bool:
        """Go to the next or the previous round that changes arm, and say whether there is one."""
        snapshot = self._session.snapshot
        if snapshot is None:
            return False
        find = snapshot.trace.next_change if step > 0 else snapshot.trace.previous_change
        round = find(snapshot.cursor.round)
        if round:
            self.go_to(Cursor(round))
        return round is not None

    def _tick(self) -> None:
        snapshot = self._session.snapshot
        assert snapshot is not None
        elapsed_ms = min(self._clock.restart(), _LONGEST_FRAME_MS)
        if self._session.busy and snapshot.run is self._run_at_last_tick:
            self._outdated_ms += elapsed_ms
        else:
            self._outdated_ms = 0
        self._run_at_last_tick = snapshot.run
        if self._outdated_ms <= _OUTDATED_MS:
            self._take_due_steps(snapshot, elapsed_ms)

    def _take_due_steps(self, snapshot: Snapshot, elapsed_ms: int) -> None:
        speed = self.speed
        in_phases = speed <= _FASTEST_IN_PHASES
        phases = phases_of(snapshot.scenario)
        steps_per_second = speed * len(phases) if in_phases else speed
        self._steps_due += steps_per_second * elapsed_ms / 1000
        steps = int(self._steps_due)
        self._steps_due -= steps
        if not steps:
            return
        if in_phases:
            cursor = snapshot.cursor.moved(steps, phases)
        else:
            cursor = Cursor(snapshot.cursor.round + steps)
        ease_ms = round(_EASE_MS_PER_SECOND / steps_per_second) if speed <= _FASTEST_EASED else 0
        self._session.move_to(cursor, ease_ms)
        if cursor >= end(snapshot.scenario.horizon):
            self.pause()
