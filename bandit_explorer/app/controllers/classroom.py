"""The commands with which the class takes part: predicting a choice, and playing a game."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from bandit_explorer.app.controllers.view_commands import OTHER_CHARTS
from bandit_explorer.app.state.playback import Playback
from bandit_explorer.app.state.session import Session
from bandit_explorer.base.cursor import Cursor, Phase
from bandit_explorer.presentation import quiz
from bandit_explorer.presentation.charts.registry import PROOFS
from bandit_explorer.presentation.charts.traits import ChartData
from bandit_explorer.presentation.game import new_game
from bandit_explorer.presentation.view.activity import Quiz

# These commands would end a game, or act unseen behind it.
_NOT_IN_A_GAME = (
    "arms-alone",
    "beside",
    "edit-change",
    "edit-delta",
    "edit-f",
    "edit-horizon",
    "enlarge",
    "first-run",
    "grade",
    "history",
    "leaderboard",
    "luck",
    "many",
    "median",
    "next-beside",
    "next-chart",
    "open-read",
    "paste",
    "policy",
    "predict",
    "redo",
    "spread",
    "strip",
    "sweep",
    "undo",
    "worst",
    *OTHER_CHARTS,
    *PROOFS,
)
_QUESTIONS_IN_A_QUIZ = 5

Handler = Callable[..., object]
Handlers = dict[str, Handler]


class Classroom(QObject):
    """The controller of the class's activity, by keys, by the mouse or by a clicker."""

    said = Signal(str)

    def __init__(
        self, window: QWidget, session: Session, playback: Playback, commands: Mapping[str, QAction]
    ) -> None:
        super().__init__(window)
        self._session = session
        self._playback = playback
        self._commands = commands
        session.edited.connect(self._update_ticks)
        self._update_ticks()

    def handlers(self) -> Handlers:
        return {
            "predict": self._toggle_quiz,
            "game": self._toggle_game,
            "new-game": self._start_game,
            "reveal": self.reveal,
            "means-hidden": self._hide_means,
        }

    def guarded(self, handlers: Handlers) -> Handlers:
        """The window's handlers, wrapped to suit an activity.

        A stray key then does not cost the class its game, and a clicker's two buttons pick arms.
        """
        wrapped = dict(handlers)
        for key in _NOT_IN_A_GAME:
            wrapped[key] = partial(self._unless_playing, handlers[key])
        wrapped["advance"] = partial(self._click_forward, handlers["advance"])
        wrapped["retreat"] = partial(self._click_back, handlers["retreat"])
        return wrapped

    def _unless_playing(self, handler: Handler, *checked: bool) -> None:
        """Call a handler, unless a game is under way. A game that is revealed ends first."""
        game = self._session.game
        if game and not game.is_revealed:
            self._session.edited.emit()  # This puts the command's tick back.
            self.said.emit("A game is on: R reveals it, A ends it")
            return
        if game:
            self._session.set_game(None)
        handler(*checked)

    @property
    def coming(self) -> str:
        """What a click forward does about picking an arm. It is empty if the click moves on."""
        if not self._is_asking:
            return ""
        pointed = self._session.view.pointed
        if pointed is not None:
            return f"Pick arm {pointed + 1}; back points at the next arm"
        return "Point at the first arm" if self._session.game else ""

    def _click_forward(self, move_on: Handler) -> None:
        """Pick the arm that is pointed at. A game is never given away by a click."""
        pointed = self._session.view.pointed
        if not self.coming:
            move_on()
        elif pointed is None:
            self._session.point_at(0)
        else:
            self.pick(pointed)

    def _click_back(self, move_back: Handler) -> None:
        """Point at the next arm. Past the last one, move back, unless a game is under way."""
        session = self._session
        if not self._is_asking:
            move_back()
            return
        next_arm = 0 if session.view.pointed is None else session.view.pointed + 1
        if next_arm < len(session.scenario.arms):
            session.point_at(next_arm)
        elif session.game and session.game.choices:
            session.point_at(0)
        else:
            session.point_at(None)
            move_back()

    @property
    def _is_asking(self) -> bool:
        """Whether the class is to pick an arm.

        The session is asked rather than its snapshot, since a quick click may outrun the screen.
        """
        session = self._session
        if session.game:
            return not session.game.is_over
        return session.view.quiz is not None and session.scene.cursor.is_before_choice

    def may_pick(self, arm: int) -> bool:
        return self._is_asking and arm < len(self._session.scenario.arms)

    def pick(self, arm: int) -> None:
        """Take an arm, counted from 0, as the class's pull or as its guess."""
        session = self._session
        if not self.may_pick(arm):
            return
        activity = session.view.activity
        if session.game:
            session.set_game(session.game.pulled(arm))
        elif isinstance(activity, Quiz):
            round = session.scene.cursor.round
            self._playback.go_to(Cursor(round))
            session.set_view(activity=activity.with_guess(round, arm))

    def reveal(self) -> None:
        """Show what is hidden: a game's arms, or this round's choice, or else the true means."""
        session = self._session
        snapshot = session.snapshot
        if session.game:
            session.set_game(session.game.revealed())
        elif snapshot and snapshot.concealed:
            self._playback.go_to(Cursor(snapshot.cursor.round))
        else:
            session.set_view(means_hidden=False)

    def leave(self) -> bool:
        """End the game or the quiz, and return whether there was either."""
        if self._session.view.activity is None:
            return False
        self._end_game()
        self._end_quiz()
        return True

    def _hide_means(self, on: bool) -> None:
        if self._session.game:
            self.reveal()
        else:
            self._session.set_view(means_hidden=on)

    def _toggle_quiz(self, on: bool) -> None:
        if on:
            self._start_quiz()
        else:
            self._end_quiz()

    def _start_quiz(self) -> None:
        session = self._session
        cursor = session.scene.cursor
        self._end_game()
        if session.chart.replaces_arms or session.chart.needs is ChartData.PROOF:
            session.show_chart("regret")
        is_choice_seen = cursor.phase > Phase.COMPARE
        first_round = cursor.round + 1 if is_choice_seen else cursor.round
        self._playback.go_to(Cursor(first_round, Phase.COMPARE))
        last_round = session.scene.cursor.round + _QUESTIONS_IN_A_QUIZ - 1
        session.set_view(activity=Quiz(last_round=last_round), enlarged=False, beside=None)

    def _end_quiz(self) -> None:
        snapshot = self._session.snapshot
        outcome = quiz.outcome(snapshot) if snapshot else ""
        self._session.end_quiz()
        if outcome:
            self.said.emit(outcome)

    def _toggle_game(self, on: bool) -> None:
        if on:
            self._start_game()
        else:
            self._end_game()

    def _start_game(self) -> None:
        self._playback.pause()
        self._session.set_game(new_game(self._session.scenario))

    def _end_game(self) -> None:
        self._playback.pause()
        self._session.set_game(None)

    def _update_ticks(self) -> None:
        view = self._session.view
        self._commands["predict"].setChecked(view.quiz is not None)
        self._commands["game"].setChecked(view.game is not None)
