"""The one owner of the scenario, the open lesson, the view state and the undo stack.

The ghost is the scenario from before an edit, whose curves stay on the chart for comparison.
A gesture is a series of like edits, such as those of one drag, which are undone together.
"""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from bandit_explorer.app.state.code_permits import CodePermits
from bandit_explorer.app.state.run_coordinator import RunCoordinator
from bandit_explorer.app.state.undo import Bookmark, Checkpoint, UndoStack, UndoStep
from bandit_explorer.base.cursor import START, Cursor, end
from bandit_explorer.base.limits import MAX_HORIZON
from bandit_explorer.experiments.stored.disk_cache import DiskCache
from bandit_explorer.lessons.lesson import Lesson
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation import view_changes
from bandit_explorer.presentation.charts.contract import Chart
from bandit_explorer.presentation.charts.registry import CHARTS, for_runs
from bandit_explorer.presentation.game import game_snapshot
from bandit_explorer.presentation.opening import opening_round
from bandit_explorer.presentation.view.activity import Game
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.simulation.run import Run

# The marks glide to their new places for so many milliseconds.
_EDIT_EASE_MS = 160
_SELECTION_EASE_MS = 300
_GAME_EASE_MS = 320


class Session(QObject):
    """What is open and how it is viewed. Widgets ask it for changes, and it emits snapshots."""

    edited = Signal()  # The scenario or the view state has changed.
    started = Signal()  # Another document is about to be shown.
    turned = Signal()  # The bookmark has changed.
    # This passes a snapshot, the milliseconds to ease into it, and whether it is newly opened.
    shown = Signal(object, int, bool)
    refused = Signal(str)  # This says why an edit that has no field of its own was not made.

    def __init__(
        self,
        scenario: Scenario,
        parent: QObject,
        code: CodePermits | None = None,
        disk: DiskCache | None = None,
    ) -> None:
        super().__init__(parent)
        self.scenario = scenario
        self.view = ViewState()
        self.bookmark: Bookmark | None = None
        self.snapshot: Snapshot | None = None  # It lags `scenario` while the run is computed.
        self.history = UndoStack(self, self._restore)
        self.code = code or CodePermits(self)
        self.code.changed.connect(self._on_code_changed)
        self.coordinator = RunCoordinator(self, disk)
        self.coordinator.run_arrived.connect(self._on_run_arrived)
        self.coordinator.experiment_worker.changed.connect(lambda: self._show())
        # The cursor may lie past the horizon, so a horizon that is cut and restored gives it back.
        self._cursor = START
        self._seeks_opening_round = False  # The coming run is to decide where the cursor goes.
        self.open(scenario)

    @property
    def busy(self) -> bool:
        """Whether the snapshot lags the scenario, because a run is being computed."""
        return self.coordinator.busy

    @property
    def chart(self) -> type[Chart]:
        return CHARTS[self.view.chart]

    @property
    def game(self) -> Game | None:
        """The game that the students play. While there is one, it is shown in place of the run."""
        return self.view.game

    @property
    def scene(self) -> Scene:
        scene = Scene(self.scenario, self._cursor.within(self.scenario.horizon), self.view)
        if self.game:
            return scene.viewed(means_hidden=not self.game.is_revealed)
        return scene

    @property
    def checkpoint(self) -> Checkpoint:
        return Checkpoint(self.scene, self.bookmark)

    # Going to another scene

    def open(self, scenario: Scenario) -> None:
        """Start afresh, far enough in that the intervals and the regret have taken shape."""
        # A page's axes are its own, and not the lecturer's choice.
        view = view_changes.for_new_scenario(self.view, scenario, keep_axes=self.bookmark is None)
        halfway = Cursor(max(1, scenario.horizon // 2))
        self.start(Checkpoint(Scene(scenario, halfway, view)))
        self._seeks_opening_round = True

    def start(self, goal: Checkpoint) -> None:
        """Take up another document, with nothing to undo."""
        self.history.clear()
        self.started.emit()
        self.turn(goal)

    def turn(self, goal: Checkpoint, text: str = "") -> None:
        """Show another scene. With a `text` for the Edit menu, that is a step to undo."""
        self.end_gesture()
        if text:
            # Taking the step calls `_restore`, which comes back here without a text.
            self.history.take(UndoStep(text, self.checkpoint, goal, turns=True))
            return
        self.bookmark = goal.bookmark
        self.scenario = self.code.given(goal.scene.scenario)
        self.view = replace(goal.scene.view, notation=self.view.notation)
        if self.game and self.game.deal is None:  # Only a game that has been dealt can be shown.
            self.view = self.view.without_game()
        self._set_cursor(goal.scene.cursor)
        self._request_run(opening=True)
        self.edited.emit()
        self.turned.emit()

    def set_bookmark(self, bookmark: Bookmark | None) -> None:
        self.bookmark = bookmark
        self.turned.emit()

    # Edits, which can be undone

    def edit(
        self, text: str, scenario: Scenario, *, select: int | None = None, gesture: bool = False
    ) -> None:
        """Change the scenario, as a step to undo.

        Args:
            text: The step's name in the Edit menu.
            scenario: The scenario after the edit.
            select: The position of a policy to select.
            gesture: Whether edits with this text are undone together, until `end_gesture`.
        """
        scenario = self.code.given(scenario)
        if scenario == self.scenario:
            return
        view = self.view.without_game().following(self.scenario, scenario)
        if select is not None:
            view = view.selecting(select)
        # The ghost is the run on screen, never one that was given up before it was finished.
        shown_run = self.coordinator.run
        keeps_ghost = gesture and self.history.continues(text) and view.ghost is not None
        if shown_run and not keeps_ghost:
            view = view.with_ghost(shown_run.scenario, scenario)
        scene = Scene(scenario, self._cursor.within(scenario.horizon), view)
        step = UndoStep(text, self.checkpoint, Checkpoint(scene, self.bookmark), turns=False)
        self.history.take(step, gesture=gesture)

    def edit_lesson(self, text: str, lesson: Lesson) -> None:
        """Change the lesson's own fields as part of a gesture, and leave the screen as it is."""
        if self.bookmark and lesson != self.bookmark.lesson:
            after = Checkpoint(self.scene, self.bookmark._replace(lesson=lesson))
            self.history.take(UndoStep(text, self.checkpoint, after, turns=False), gesture=True)

    def end_gesture(self) -> None:
        self.history.end_gesture()

    def cancel_gesture(self) -> None:
        self.history.cancel_gesture()

    # Changes of what is shown, which are not undone

    def take_beat(self, scenario: Scenario, ghost: Scenario | None) -> None:
        """Show the scenario and the ghost of a beat, which is one click's work on a lesson's page.

        This is no edit, so it leaves nothing to undo.
        """
        self.end_gesture()
        self._rerun(scenario, replace(self.view.following(self.scenario, scenario), ghost=ghost))

    def show_departure(self, candidate: int, reference: int, run: int, round: int) -> None:
        """Show the round of a run in which a user's class departs from a built-in policy.

        `candidate` and `reference` are their positions.
        """
        self._set_cursor(Cursor(round))
        self._rerun(self.scenario, view_changes.on_departure(self.view, candidate, reference, run))

    def open_run(self, number: int) -> None:
        if number != self.view.run:
            self._rerun(self.scenario, replace(self.view, run=number))

    def move_to(self, cursor: Cursor, ease_ms: int = 0) -> None:
        """Move the cursor within the run on screen. A game has no cursor to move."""
        if self.game:
            return
        run = self.coordinator.run
        horizon = run.scenario.horizon if run else self.scenario.horizon
        self._set_cursor(cursor.within(horizon))
        self._show(ease_ms)

    def keep_to_end(self) -> None:
        """If the run is finished, have it stay so at any horizon."""
        if self.scene.cursor == end(self.scenario.horizon):
            self._cursor = end(MAX_HORIZON)

    def select(self, policy: int) -> None:
        self._change_view(self.view.selecting(policy), _SELECTION_EASE_MS)

    def set_view(self, **changes: Any) -> None:
        """Change some fields of the view state."""
        self._change_view(replace(self.view, **changes))

    def show_chart(self, key: str, **changes: Any) -> None:
        """Show a chart, with any other changes of the view state."""
        self._change_view(view_changes.with_chart(self.view, self.scenario, key, **changes))

    def set_game(self, game: Game | None) -> None:
        """Start a game, take its next state, or end it with None."""
        old_deal = self.game.deal if self.game else None
        new_deal = game.deal if game else None
        has_other_arms = new_deal is not old_deal
        view = replace(self.view, activity=game) if game else self.view.without_game()
        if has_other_arms:
            view = replace(view, ranges={}, strip=False)
        self._change_view(view, _GAME_EASE_MS, fresh=has_other_arms)

    def end_quiz(self) -> None:
        self._change_view(self.view.without_quiz())

    def point_at(self, arm: int | None) -> None:
        """Choose the arm that a clicker would pick in the students' game or quiz."""
        self._change_view(self.view.pointing_at(arm))

    def close(self) -> None:
        """Stop the workers, and emit nothing more."""
        self.blockSignals(True)
        self.coordinator.close()

    def _on_code_changed(self) -> None:
        """Replay with the user's Python classes as they are now, which is no edit.

        The last run becomes the ghost if all its policies played. There is no ghost while a class
        is held back from playing.
        """
        scenario = self.code.given(self.scenario)
        if scenario == self.scenario:
            return
        view = self.view
        last_run = self.coordinator.last_run
        if any(policy.held_back for policy in scenario.classes):
            view = replace(view, ghost=None)
        elif last_run and not any(trace.notice for trace in last_run.traces):
            view = view.with_ghost(last_run.scenario, scenario)
        self._rerun(scenario, view)

    def _restore(self, origin: Checkpoint, goal: Checkpoint, turns: bool) -> None:
        """Go from one of a step's checkpoints to the other, as it is done or undone.

        An edit leaves the cursor and the view alone, unless it was made on another page.
        """
        here, there = self.bookmark, goal.bookmark
        if turns or (here and there and here.place != there.place):
            self.turn(goal)
            return
        if here and there and here.lesson is not there.lesson:
            self.set_bookmark(here._replace(lesson=there.lesson))
        scenario = self.code.given(goal.scene.scenario)
        if scenario == self.scenario:
            return
        view = self.view.following(self.scenario, scenario).selecting(goal.scene.view.policy)
        if self.view.positions == origin.scene.view.positions:
            # An arm or a policy that comes back is chosen again, as it was before its removal.
            view = replace(view, **goal.scene.view.positions)
        ghost = view.ghost if view.pinned and view.ghost else goal.scene.view.ghost
        slots = goal.scene.view.policy_slots
        self._rerun(scenario, replace(view, ranges={}, ghost=ghost, policy_slots=slots))

    def _set_cursor(self, cursor: Cursor) -> None:
        self._cursor = cursor
        self._seeks_opening_round = False

    def _change_view(self, view: ViewState, ease_ms: int = 0, *, fresh: bool = False) -> None:
        """Take a view state that needs no other run."""
        self.view = for_runs(view, self.scenario.runs)
        self.coordinator.request_experiments(self.scenario, self.scene.view)
        self.edited.emit()
        self._show(ease_ms, fresh=fresh)

    def _rerun(self, scenario: Scenario, view: ViewState) -> None:
        """Take a scenario and a view state that need another run."""
        self.scenario = self.code.given(scenario)
        self.view = view.for_another_run()
        self._request_run(opening=False)
        self.edited.emit()

    def _request_run(self, *, opening: bool) -> None:
        """Fit the ghost and the chart to the scenario, and ask for its run.

        `opening` says that this is another scene, so no run asked for earlier may be shown.
        """
        if self.view.ghost:
            ghost = self.code.given(self.view.ghost, keep_older=True)
            if ghost.regret != self.scenario.regret:  # Both curves must measure the same thing.
                ghost = replace(ghost, regret=self.scenario.regret)
            self.view = replace(self.view, ghost=ghost)
        self.view = for_runs(self.view, self.scenario.runs)
        self.coordinator.request_run(self.scenario, self.scene.view, opening=opening)

    def _on_run_arrived(self, run: Run, is_first: bool) -> None:
        """Show a run. `is_first` says that it is the first since a scene was opened."""
        if self._seeks_opening_round:
            self._set_cursor(Cursor(opening_round(run.traces[self._view_of(run).policy])))
        self._show(_EDIT_EASE_MS, fresh=is_first)

    def _show(self, ease_ms: int = 0, *, fresh: bool = False) -> None:
        """Emit the snapshot of what is to be on screen, unless its run has yet to arrive."""
        run = self.coordinator.run
        if run is None:
            return
        if self.view.ghost is None:
            self.coordinator.forget_ghost()
        view = self._view_of(run)
        snapshot = (
            game_snapshot(view) if view.game else self.coordinator.snapshot(self._cursor, view)
        )
        showed_game = self.snapshot is not None and self.snapshot.game is not None
        shows_game = view.game is not None
        self.snapshot = snapshot
        self.shown.emit(snapshot, ease_ms, fresh or showed_game != shows_game)
        if self.snapshot is not snapshot:
            # Showing it moved the focus, which applied what was typed and showed a newer one.
            self._show()

    def _view_of(self, run: Run) -> ViewState:
        """The view state fitted to a run, which may predate the addition of an arm or a policy."""
        if run.scenario is self.scenario:
            return self.view
        view = self.view.following(self.scenario, run.scenario)
        has_other_policies = len(run.traces) != len(self.scenario.policies)
        if has_other_policies and self.snapshot and self.snapshot.run is run:
            return view.selecting(self.snapshot.policy)
        return view
