"""Moving the cursor, by steps or by the clock."""

from PySide6.QtCore import QElapsedTimer, QObject, Qt, QTimer, Signal

from bandit_explorer.app.state.session import Session
from bandit_explorer.base.cursor import START, Cursor, Phase, end
from bandit_explorer.simulation.run import Run

_FRAME_MS = 16
_STEP_EASE_MS = 320
_FASTEST_IN_PHASES = 1  # rounds a second; faster play shows whole rounds
_FASTEST_EASED = 5
_SHORTEST_RUN_S = 3
_OUTDATED_MS = 250  # for so long an outdated run plays on, which keeps a drag smooth


def speeds(horizon: int) -> list[float]:
    """The speeds on offer, in rounds a second: from 0.5 to the whole horizon in a few seconds."""
    ladder = [n * 10.0**power for power in range(8) for n in (1, 2, 5)]
    fastest = max(float(f"{horizon / _SHORTEST_RUN_S:.1g}"), 2)
    return [0.5, *(speed for speed in ladder if speed < fastest), fastest]


class Playback(QObject):
    """The player of the run on screen. It waits for a run that is still being computed."""

    changed = Signal()  # playing, waiting, or the speed

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._notch = 0
        self._owed = 0.0  # steps due but not yet taken
        self.waiting = False  # Play was pressed, and its run has not come yet
        self._run: Run | None = None  # at the last tick
        self._outdated_ms = 0  # for how long it has been played while the next is computed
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
        snapshot, self.waiting = self._session.snapshot, False
        if snapshot is None or snapshot.game:
            self.pause()
            return
        self._owed = 0.8  # the first step comes promptly
        if snapshot.cursor == end(snapshot.scenario.horizon):
            self._session.move_to(START)
            self._owed = 0.0
        self._clock.start()
        self._timer.start()
        self.changed.emit()

    def pause(self) -> None:
        self.waiting, self._run = False, None
        self._timer.stop()
        self.changed.emit()

    def go_to(self, cursor: Cursor, ease_ms: int = _STEP_EASE_MS) -> None:
        self.pause()
        self._session.move_to(cursor, ease_ms)

    def go_to_end(self) -> None:
        if snapshot := self._session.snapshot:
            self.go_to(end(snapshot.scenario.horizon))

    def step_phase(self, step: int) -> None:
        if snapshot := self._session.snapshot:
            self.go_to(snapshot.cursor.step_phase(step, asking=snapshot.view.quiz is not None))

    def step_round(self, step: int) -> None:
        if snapshot := self._session.snapshot:
            self.go_to(snapshot.cursor.step_round(step, asking=snapshot.view.quiz is not None))

    def jump_to_change(self, step: int) -> bool:
        """Go to the next or the previous round that changes arm, and say whether there is one."""
        if (snapshot := self._session.snapshot) is None:
            return False
        find = snapshot.trace.next_change if step > 0 else snapshot.trace.previous_change
        if round := find(snapshot.cursor.round):
            self.go_to(Cursor(round))
        return round is not None

    def _tick(self) -> None:
        snapshot, speed = self._session.snapshot, self.speed
        assert snapshot is not None
        # After a stall the run goes on from where it was; it does not leap to catch up.
        elapsed = min(self._clock.restart(), 100)
        is_outdated = self._session.busy and snapshot.run is self._run
        self._run, self._outdated_ms = snapshot.run, is_outdated * (self._outdated_ms + elapsed)
        if self._outdated_ms > _OUTDATED_MS:
            return
        in_phases = speed <= _FASTEST_IN_PHASES
        rate = speed * len(Phase) if in_phases else speed
        self._owed += rate * elapsed / 1000
        steps, self._owed = int(self._owed), self._owed % 1
        if not steps:
            return
        cursor = (
            snapshot.cursor.moved(steps) if in_phases else Cursor(snapshot.cursor.round + steps)
        )
        self._session.move_to(cursor, round(700 / rate) if speed <= _FASTEST_EASED else 0)
        if cursor >= end(snapshot.scenario.horizon):
            self.pause()
