"""The screen as a lesson's beats see it: the `Stage` on which they perform."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, QVariantAnimation

from bandit_explorer.app.state.playback import STEP_EASE_MS, Playback
from bandit_explorer.app.state.session import Session
from bandit_explorer.base.cursor import START, Cursor
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.view.scene import Scene

_ROUND_MS = 450  # A beat plays each round for so long, unless there are too many.
_LONGEST_PLAY_MS = 4000
# Over many rounds, the share played is this power of the share of the time. So the first rounds,
# each of which changes the picture most, go slowly.
_SLOW_START_POWER = 2.5


class LessonStage(QObject):
    """It carries out what beats ask for, and animates those that play many rounds."""

    def __init__(self, parent: QObject, session: Session, playback: Playback) -> None:
        super().__init__(parent)
        self._session = session
        self._playback = playback
        self._start = START
        self._goal = START
        self._animation = QVariantAnimation(self)
        self._animation.setStartValue(0.0)
        self._animation.setEndValue(1.0)
        self._animation.valueChanged.connect(self._on_frame)
        playback.changed.connect(self._animation.stop)

    @property
    def scene(self) -> Scene:
        return self._session.scene

    def set_view(self, **changes: Any) -> None:
        self._session.set_view(**changes)

    def select_policy(self, policy: int) -> None:
        self._session.select(policy)

    def set_means_hidden(self, hidden: bool) -> None:
        game = self._session.game
        if game:
            self._session.set_game(replace(game, is_revealed=not hidden))
        else:
            self._session.set_view(means_hidden=hidden)

    def change_scenario(self, scenario: Scenario, ghost: Scenario | None) -> None:
        self._session.keep_to_end()
        self._session.take_beat(scenario, ghost)

    def step_to(self, cursor: Cursor) -> None:
        self._playback.go_to(cursor)

    def play_to(self, cursor: Cursor) -> None:
        self._playback.pause()
        self._start = self.scene.cursor
        self._goal = cursor
        rounds = self._goal.round - self._start.round
        self._animation.setDuration(min(_ROUND_MS * rounds, _LONGEST_PLAY_MS))
        self._animation.start()

    @property
    def is_playing(self) -> bool:
        return self._animation.state() == QVariantAnimation.State.Running

    def finish_playing(self) -> None:
        """Jump to the round that is being played to."""
        self._animation.setCurrentTime(self._animation.duration())

    def stop_playing(self) -> None:
        """Stop at the round that has been reached."""
        self._animation.stop()

    def _on_frame(self, time_share: float) -> None:
        if not self.is_playing:  # Setting the duration signals too.
            return
        rounds = self._goal.round - self._start.round
        shows_each_round = rounds * _ROUND_MS <= _LONGEST_PLAY_MS
        if time_share >= 1:
            cursor = self._goal
        else:
            share = time_share if shows_each_round else time_share**_SLOW_START_POWER
            reached = Cursor(self._start.round + round(rounds * share))
            cursor = min(max(reached, self._start), self._goal)
        if cursor != self.scene.cursor:
            self._session.move_to(cursor, STEP_EASE_MS if shows_each_round else 0)
