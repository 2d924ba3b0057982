"""The commands that move the cursor through the run: playing, stepping and jumping."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from bandit_explorer.app.panels.transport import Transport
from bandit_explorer.app.state.playback import Playback


class PlaybackCommands(QObject):
    """Passes these commands on to the playback."""

    said = Signal(str)  # It gives the reason why the cursor has not moved.

    def __init__(self, playback: Playback, transport: Transport) -> None:
        super().__init__(transport)
        self._playback = playback
        self._transport = transport

    def handlers(self) -> dict[str, Callable[..., object]]:
        """What each of this controller's commands does, by the command's key."""
        playback = self._playback
        return {
            "play": playback.toggle,
            "faster": lambda: playback.set_notch(playback.notch + 1),
            "slower": lambda: playback.set_notch(playback.notch - 1),
            "forward": partial(playback.step_round, 1),
            "back": partial(playback.step_round, -1),
            "phase": partial(playback.step_phase, 1),
            "phase-back": partial(playback.step_phase, -1),
            "change": partial(self._jump_to_change, 1),
            "change-back": partial(self._jump_to_change, -1),
            "first": playback.go_to_start,
            "last": playback.go_to_end,
            "go": self._transport.ask_for_round,
        }

    def _jump_to_change(self, step: int) -> None:
        if not self._playback.jump_to_change(step):
            self.said.emit(f"There is no {'later' if step > 0 else 'earlier'} change of arm")
