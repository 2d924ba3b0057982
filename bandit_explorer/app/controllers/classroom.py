"""The commands with which the class takes part: predicting a choice, and playing a game."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from bandit_explorer.app.state.playback import Playback
from bandit_explorer.app.state.session import Session
from bandit_explorer.base.cursor import Cursor, Phase
from bandit_explorer.presentation import quiz
from bandit_explorer.presentation.charts.registry import PROOFS
from bandit_explorer.presentation.game import new_game

# The commands that would end a game, or act unseen behind it.
_NOT_IN_A_GAME = (
    *("many", "next-chart", "spread", "worst", "median", "first-run", "sweep", "open-read"),
    *PROOFS,
    *("policy", "beside", "next-beside", "enlarge", "arms-alone", "predict"),
    *("luck", "paste", "undo", "redo", "edit-horizon", "edit-delta", "edit-f", "strip"),
    *("edit-change", "history"),
)

_QUESTIONS = 5  # after which the guessing has a winner
Handlers = dict[str, Callable[..., object]]


class Classroom(QObject):
    said = Signal(str)

    def __init__(
        self, window: QWidget, session: Session, playback: Playback, commands: Mapping[str, QAction]
    ) -> None:
        super().__init__(window)
        self._session, self._playback, self._commands = session, playback, commands
        session.edited.connect(self._show_state)
        self._show_state()

    def handlers(self) -> Handlers:
        return {
            "predict": self._predict,
            "game": self._play,
            "new-game": partial(self._play, True),
            "reveal": self.reveal,
            "means-hidden": self._hide_means,
        }

    def guarded(self, handlers: Handlers) -> Handlers:
        """The handlers, guarded so that a stray key does not cost the class its game."""

        def unless_playing(handler: Callable[..., object], *state: bool) -> None:
            if self._session.game and not self._session.game.is_revealed:
                self._session.edited.emit()  # puts the command's tick back
                self.said.emit("A game is on: R reveals it, A ends it")
                return
            if self._session.game:
                self._session.set_game(None)
            handler(*state)

        guarded = {key: partial(unless_playing, handlers[key]) for key in _NOT_IN_A_GAME}
        clicks = {"advance": self._click_forward, "retreat": self._click_back}
        return (
            handlers
            | guarded
            | {key: partial(click, handlers[key]) for key, click in clicks.items()}
        )

    @property
    def coming(self) -> str:
        """What a click forward does while the class picks an arm; else empty."""
        if not self._asks:
            return ""
        if (pointed := self._session.view.pointed) is None:
            return "Point at the first arm" * bool(self._session.game)
        return f"Pick arm {pointed + 1}; back points at the next arm"

    def _click_forward(self, otherwise: Callable[..., object]) -> None:
        """Pick the arm that is pointed at. A game is never given away by a click."""
        session = self._session
        if not self.coming:
            otherwise()
        elif session.view.pointed is None:
            session.set_view(pointed=0)
        else:
            self.pick(session.view.pointed)

    def _click_back(self, otherwise: Callable[..., object]) -> None:
        """Point at the next arm; past the last, go back, unless a game is under way."""
        session = self._session
        following = 0 if session.view.pointed is None else session.view.pointed + 1
        if self._asks:
            count = len(session.scenario.arms)
            if following < count or (session.game and session.game.choices):
                session.set_view(pointed=following % count)
                return
            session.set_view(pointed=None)
        otherwise()

    @property
    def _asks(self) -> bool:
        """Whether the class is to pick an arm. A quick click may come before the screen says so."""
        session = self._session
        if session.game:
            return not session.game.is_over
        return session.view.guesses is not None and session.scene.cursor.phase is Phase.COMPARE

    def may_pick(self, arm: int) -> bool:
        return self._asks and arm < len(self._session.scenario.arms)

    def pick(self, arm: int) -> None:
        """Take an arm as the class's pull, or as its guess."""
        session = self._session
        if not self.may_pick(arm):
            return
        if session.game:
            session.set_game(session.game.pulled(arm))
            return
        round, guesses = session.scene.cursor.round, session.view.guesses or {}
        self._playback.go_to(Cursor(round))
        session.set_view(
            guesses={round: arm, **guesses}, pointed=None
        )  # a second try does not count

    def reveal(self) -> None:
        session, snapshot = self._session, self._session.snapshot
        if session.game:
            session.set_game(session.game.revealed())
        elif snapshot and snapshot.concealed:
            self._playback.go_to(Cursor(snapshot.cursor.round))
        else:
            session.set_view(means_hidden=False)

    def leave(self) -> bool:
        """End the game or the predicting, and say whether there was either."""
        active = bool(self._session.game) or self._session.view.guesses is not None
        if active:
            self._play(False)
            self._predict(False)
        return active

    def _hide_means(self, on: bool) -> None:
        if self._session.game:
            self.reveal()
        else:
            self._session.set_view(means_hidden=on)

    def _predict(self, on: bool) -> None:
        session, cursor = self._session, self._session.scene.cursor
        if not on:
            outcome = quiz.outcome(session.snapshot) if session.snapshot else ""
            session.set_view(guesses=None, pointed=None)
            if outcome:
                self.said.emit(outcome)
            return
        self._play(False)
        if session.chart.alone or session.chart.needs == "proof":
            session.show_chart("regret")
        # This round's choice may have been seen already.
        self._playback.go_to(Cursor(cursor.round + (cursor.phase > Phase.COMPARE), Phase.COMPARE))
        last = session.scene.cursor.round + _QUESTIONS - 1
        session.set_view(guesses={}, quiz_end=last, pointed=None, enlarged=False, beside=None)

    def _play(self, on: bool) -> None:
        self._playback.pause()
        if on:
            self._session.set_view(guesses=None)
        self._session.set_game(new_game(self._session.scenario) if on else None)

    def _show_state(self) -> None:
        session, commands = self._session, self._commands
        commands["predict"].setChecked(session.view.guesses is not None)
        commands["game"].setChecked(bool(session.game))
