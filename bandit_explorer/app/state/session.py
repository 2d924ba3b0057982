"""The one owner of the scenario, the open lesson, the view state, the run and the undo stack."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from bandit_explorer.app.jobs.experiment_worker import ExperimentWorker
from bandit_explorer.app.jobs.run_worker import Runs, RunWorker
from bandit_explorer.app.state.code_permits import CodePermits
from bandit_explorer.app.state.undo import Bookmark, Checkpoint, Step, UndoStack
from bandit_explorer.base.cursor import START, Cursor, end
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_HORIZON
from bandit_explorer.experiments.request import Failed
from bandit_explorer.lessons.lesson import Lesson
from bandit_explorer.model.bandit.arms import Arm
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.charts.contract import Chart
from bandit_explorer.presentation.charts.registry import (
    CHARTS,
    for_runs,
    ghost_request,
    on_its_policy,
    request_for,
)
from bandit_explorer.presentation.game import Game, game_snapshot
from bandit_explorer.presentation.opening import opening_round
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.snapshot import Ghost, Snapshot
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.simulation import isolation
from bandit_explorer.simulation.run import Run

_EDIT_EASE_MS = 160
_KEPT_ON_OPENING = ("means_hidden", "widen", "scales", "realised", "follow", "detail")


class Session(QObject):
    edited = Signal()  # the scenario, the view state or the game
    turned = Signal()  # the bookmark
    shown = Signal(object, int, bool)  # a Snapshot, milliseconds to ease, whether newly opened
    busy_changed = Signal(bool)
    failed = Signal(object)
    refused = Signal(str)  # why an edit that has no field of its own was not made
    faults_changed = Signal()

    def __init__(
        self, scenario: Scenario, parent: QObject, code: CodePermits | None = None
    ) -> None:
        super().__init__(parent)
        isolation.begin()
        self.code = code or CodePermits(self)
        self.code.changed.connect(self._take_code)
        self.faults: dict[Policy, str] = {}  # why each policy failed in the latest run
        self.shows_last_good_run = False  # in place of that one
        self.scenario, self.view = scenario, ViewState()
        self.bookmark: Bookmark | None = None
        self.snapshot: Snapshot | None = None  # lags `scenario` while its run is computed
        self.history = UndoStack(self, self._restore)
        self.run_worker = RunWorker(self)
        self.run_worker.finished.connect(self._on_finished)
        self.run_worker.failed.connect(self._on_failed)
        self.experiment_worker = ExperimentWorker(self)
        self.experiment_worker.changed.connect(lambda: self._show(0))
        self._run: Run | None = None
        self._ghost_run: Run | None = None
        self._seeks_round = False  # the cursor is to go where the coming run shows the idea
        self._cursor = START  # as asked for: a horizon cut short and restored gives it back
        self._requested = self._answered = self._opened = 0
        self.open(scenario)

    @property
    def busy(self) -> bool:
        return self._answered != self._requested

    @property
    def chart(self) -> type[Chart]:
        return CHARTS[self.view.chart]

    @property
    def game(self) -> Game | None:
        """The class's game. While there is one, it is shown in place of the run."""
        return self.view.game  # type: ignore[return-value]

    @property
    def scene(self) -> Scene:
        scene = Scene(self.scenario, self._cursor.within(self.scenario.horizon), self.view)
        if self.game:
            return scene.viewed(means_hidden=not self.game.is_revealed)
        return scene

    @property
    def checkpoint(self) -> Checkpoint:
        return Checkpoint(self.scene, self.bookmark)

    def open(self, scenario: Scenario) -> None:
        """Start afresh, far enough in that the intervals and the regret have taken shape."""
        kept = {name: getattr(self.view, name) for name in _KEPT_ON_OPENING}
        view = ViewState(chart=self.view.chart if self.chart.counterpart else "regret", **kept)
        self.start(Checkpoint(Scene(scenario, Cursor(max(1, scenario.horizon // 2)), view)))
        self._seeks_round = True

    def start(self, goal: Checkpoint) -> None:
        """Take up another document, with nothing to undo."""
        self.history.clear()
        self.turn(goal)

    def turn(self, goal: Checkpoint, text: str = "") -> None:
        """Show another scene; as a step to undo, if it has a `text`."""
        self.end_gesture()
        if text:
            self.history.take(Step(text, self.checkpoint, goal, turns=True))
            return
        (scene, self.bookmark, game), self._seeks_round = goal, False
        if game:
            scene = scene.viewed(activity=game)
        self.scenario, self._cursor = self.code.given(scene.scenario), scene.cursor
        self.view = replace(scene.view, notation=self.view.notation)
        if self.game and self.game.deal is None:
            self.view = self.view.without_game()
        self._request(afresh=True)
        self._opened = self._requested
        self.edited.emit()
        self.turned.emit()

    def set_bookmark(self, bookmark: Bookmark | None) -> None:
        self.bookmark = bookmark
        self.turned.emit()

    def edit(
        self, text: str, scenario: Scenario, *, select: int | None = None, gesture: bool = False
    ) -> None:
        """Change the scenario, undoably. Like edits in one `gesture` are undone together."""
        if (scenario := self.code.given(scenario)) != self.scenario:
            view = self.view.without_game().following(self.scenario, scenario)
            view = view if select is None else view.selecting(select)
            # The ghost is the run on screen, never one that was given up before it was finished.
            shown = self._run if self._answered >= self._opened else None
            if shown and not (gesture and self.history.continues(text) and view.ghost):
                view = view.with_ghost(shown.scenario, scenario)
            after = Checkpoint(
                Scene(scenario, self._cursor.within(scenario.horizon), view), self.bookmark
            )
            self.history.take(Step(text, self.checkpoint, after, turns=False), gesture=gesture)

    def take_beat(self, scenario: Scenario, ghost: Scenario | None) -> None:
        """Show another scenario and ghost as a lesson's beat has them, which is no edit."""
        self.end_gesture()
        self._rerun(scenario, replace(self.view.following(self.scenario, scenario), ghost=ghost))

    def show_departure(self, candidate: int, reference: int, run: int, round: int) -> None:
        """Show a class beside a built-in policy's numbers on its history, in one round of a run."""
        chart = "regret" if self.chart.alone or self.chart.about is not Policy else self.view.chart
        view = replace(self.view, policy=candidate, beside=reference, same_history=True, run=run)
        self._cursor, self._seeks_round = Cursor(round), False
        self._rerun(self.scenario, replace(view, chart=chart, enlarged=False, activity=None))

    def keep_to_end(self) -> None:
        """If the run is finished, have it stay so at any horizon."""
        if self.scene.cursor == end(self.scenario.horizon):
            self._cursor = end(MAX_HORIZON)

    def edit_lesson(self, text: str, lesson: Lesson) -> None:
        """Change the lesson's own fields as part of a gesture, and leave the screen as it is."""
        if self.bookmark and lesson != self.bookmark.lesson:
            after = self.checkpoint._replace(bookmark=self.bookmark._replace(lesson=lesson))
            self.history.take(Step(text, self.checkpoint, after, turns=False), gesture=True)

    def end_gesture(self) -> None:
        self.history.end_gesture()

    def cancel_gesture(self) -> None:
        self.history.cancel_gesture()

    def set_mean(self, arm: int, mean: float, round: int = 0) -> None:
        """Set the mean that holds in a round; by default, the one before any change."""
        changed = self.scenario.with_arm(arm, self.scenario.arms[arm].with_mean_at(round, mean))
        self.edit(f"mean of arm {arm + 1}", changed, gesture=True)

    def drag_mean(self, arm: int, mean: float, since: int) -> None:
        """Set the mean of an arm on screen, unless the arms have changed since that run.

        With a round for `since`, the past stays as it was. With 0, the mean has always been so.
        """

        def outline(scenario: Scenario) -> object:
            return [(each.name, each.mean_range) for each in scenario.arms]

        if not self._run or self.game or outline(self._run.scenario) != outline(self.scenario):
            return
        round = min(self.scene.cursor.round, self._run.scenario.horizon)
        if since:
            self.edit_changes(arm, "change", lambda old: old.with_change(since, mean))
        else:
            start = self._run.tape.means.start_for(arm, round, mean)
            self.set_mean(arm, start if start == mean else float(f"{start:.6g}"), round)

    def edit_changes(self, arm: int, verb: str, edit: Callable[[Arm], Arm]) -> None:
        """Edit an arm's changes as part of a gesture, or say why that cannot be."""
        try:
            changed = self.scenario.with_arm(arm, edit(self.scenario.arms[arm]))
        except BanditError as error:
            self.refused.emit(error.about("Changes of mean"))
            return
        self.edit(f"{verb} of arm {arm + 1}", changed, gesture=True)

    def select(self, policy: int) -> None:
        self.view = self.view.selecting(policy)
        self._changed(300)

    def set_view(self, **changes: Any) -> None:
        self.view = replace(self.view, **changes)
        self._changed(0)

    def show_chart(self, key: str, **changes: Any) -> None:
        """Show a chart. One in which the arms have no part takes their place, and gives it back."""
        old, new = self.chart, CHARTS[key]
        if new.alone or old.alone or new.about is not Policy:
            changes["enlarged"] = new.alone
        if new.about is not Policy:
            changes["beside"] = None
        if new.subject is not old.subject:  # their ε are on different scales
            changes["epsilon"] = None
        view = replace(self.view, chart=key, arms_alone=False, ranges={}, **changes)
        self.view = on_its_policy(self.scenario, view.without_game())
        self._changed(0)

    def set_game(self, game: Game | None) -> None:
        """Start a game, take its next state, or end it with None."""
        old_deal = self.game.deal if self.game else None
        new_deal = game.deal if game else None
        has_other_arms = new_deal is not old_deal
        view = replace(self.view, activity=game) if game else self.view.without_game()
        self.view = replace(view, ranges={}, strip=False) if has_other_arms else view
        self._changed(320, fresh=has_other_arms)

    def end_quiz(self) -> None:
        self.set_view(activity=self.view.without_quiz().activity)

    def point_at(self, arm: int | None) -> None:
        """Choose the arm that a clicker would pick in the activity."""
        self.set_view(activity=self.view.pointing_at(arm).activity)

    def open_run(self, number: int) -> None:
        if number != self.view.run:
            self._rerun(self.scenario, replace(self.view, run=number))

    def move_to(self, cursor: Cursor, ease_ms: int = 0) -> None:
        if not self.game:
            shown = self._run and self._answered >= self._opened and self._run.scenario
            self._cursor = cursor.within((shown or self.scenario).horizon)
            self._seeks_round = False
            self._show(ease_ms)

    def close(self) -> None:
        """Stop both workers. Results that are still on their way then reach nobody."""
        self.blockSignals(True)
        self.run_worker.close()
        self.experiment_worker.close()
        isolation.end()

    def _take_code(self) -> None:
        """Replay with the code as it is now. That is no edit, but a new version leaves a ghost."""
        if (scenario := self.code.given(self.scenario)) == self.scenario:
            return
        view, shown = self.view, self._run
        if any(policy.held_back for policy in scenario.classes):
            view = replace(view, ghost=None)
        elif shown and not any(trace.notice for trace in shown.traces):
            view = view.with_ghost(shown.scenario, scenario)
        self._rerun(scenario, view)

    def _restore(self, origin: Checkpoint, goal: Checkpoint, turns: bool) -> None:
        """Go to a checkpoint, for a step that is done or undone.

        An edit leaves the cursor and the view alone, unless it was made on another page.
        """
        here, there = self.bookmark, goal.bookmark
        if turns or (here and there and here.place != there.place):
            self.turn(goal)
            return
        if here and there and here.lesson is not there.lesson:
            self.set_bookmark(here._replace(lesson=there.lesson))
        if (scenario := self.code.given(goal.scene.scenario)) != self.scenario:
            view = self.view.following(self.scenario, scenario).selecting(goal.scene.view.policy)
            if self.view.positions == origin.scene.view.positions:  # so a removed one comes back
                view = replace(view, **goal.scene.view.positions)
            ghost = view.ghost if view.pinned and view.ghost else goal.scene.view.ghost
            self._rerun(scenario, replace(view, ranges={}, ghost=ghost))

    def _rerun(self, scenario: Scenario, view: ViewState) -> None:
        """Ask for another run, and drop the class's game and guesses, which were about the last."""
        self.scenario = self.code.given(scenario)
        self.view = view.for_another_run()
        self._request()
        self.edited.emit()

    def _changed(self, ease_ms: int, *, fresh: bool = False) -> None:
        self._request_result()
        self.edited.emit()
        self._show(ease_ms, fresh=fresh)

    def _request(self, *, afresh: bool = False) -> None:
        if self.view.ghost:
            ghost = self.code.given(self.view.ghost, keep_older=True)
            if ghost.regret != self.scenario.regret:  # both curves must measure the same
                ghost = replace(ghost, regret=self.scenario.regret)
            self.view = replace(self.view, ghost=ghost)
        self._requested = self.run_worker.request(self.scenario, self.view)
        self._request_result(afresh=afresh)
        self.busy_changed.emit(True)

    def _request_result(self, *, afresh: bool = False) -> None:
        """Suit the chart to the number of runs, and ask for what it needs."""
        self.view = for_runs(self.view, self.scenario.runs)
        asked = self.scenario, self.scene.view
        self.experiment_worker.want(request_for(*asked), ghost_request(*asked), afresh=afresh)

    def _on_finished(self, number: int, runs: Runs) -> None:
        if number >= self._opened:
            fresh, self._answered = self._answered < self._opened, number
            self.shows_last_good_run = not fresh and self._is_better_than(runs.shown)
            if not self.shows_last_good_run:
                self._run, self._ghost_run = runs
            faults = runs.shown.failures
            if faults or self.faults:
                self.faults = faults
                self.faults_changed.emit()
            if self._seeks_round:
                self._cursor, self._seeks_round = Cursor(opening_round(runs.shown.traces[0])), False
            self._show(_EDIT_EASE_MS, fresh=fresh)
            self.busy_changed.emit(self.busy)

    def _is_better_than(self, run: Run) -> bool:
        """Whether the run on screen stays, since a policy has failed in the next.

        Once the arms, the luck or another policy is edited, the screen must follow, failure and
        all. A policy that has just been added has no good run to show.
        """
        if self._run is None or len(run.traces) != len(self._run.traces):
            return False
        pairs = list(zip(self._run.traces, run.traces, strict=True))
        if any(old.policy != new.policy and not new.notice for old, new in pairs):
            return False
        if not any(new.policy in run.failures and not old.notice for old, new in pairs):
            return False
        return not self.faults or run.tape.holds_the_same_as(self._run.tape)

    def _on_failed(self, number: int, error: Exception) -> None:
        if number == self._requested:
            self._answered = number
            self.busy_changed.emit(False)
            self.failed.emit(error)

    def _show(self, ease_ms: int, *, fresh: bool = False) -> None:
        if (run := self._run) is None or self._answered < self._opened:
            return
        view, last = self.view, self.snapshot
        if run.scenario is not self.scenario:  # the run may predate an arm or a policy
            view = view.following(self.scenario, run.scenario)
            if last and last.run is run and len(run.traces) != len(self.scenario.policies):
                view = view.selecting(last.policy)
        fresh |= bool(last and last.game) != bool(self.game)
        cursor, result = self._cursor.within(run.scenario.horizon), self.experiment_worker.result
        if fault := self.experiment_worker.faults.get(run.scenario.policies[view.policy]):
            result = Failed(fault)
        earlier = self._ghost_run = self._ghost_run if view.ghost else None
        ghost = Ghost(earlier, self.experiment_worker.ghost_result) if earlier else None
        self.snapshot = (
            game_snapshot(view) if self.game else Snapshot(run, cursor, view, result, ghost=ghost)
        )
        self.shown.emit(snapshot := self.snapshot, ease_ms, fresh)
        if (
            self.snapshot is not snapshot
        ):  # showing it moved the focus, which applied what was typed
            self._show(0)
