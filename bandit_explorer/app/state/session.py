"""The one owner of the scenario, its run, the cursor, the options and the undo history."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from bandit_explorer.app.jobs.experiment_worker import ExperimentWorker
from bandit_explorer.app.jobs.run_worker import RunWorker
from bandit_explorer.app.state.undo import State, UndoStack
from bandit_explorer.base.cursor import START, Cursor
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.charts.request import ChartRequest
from bandit_explorer.presentation.view import proof_subject
from bandit_explorer.presentation.view.ranges import Span
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.view.state import CHARTS, Options
from bandit_explorer.simulation.run import Run

if TYPE_CHECKING:
    from bandit_explorer.presentation.game import Game

_EDIT_EASE_MS = 160


class Session(QObject):
    edited = Signal()  # the scenario, the selected policy, the run's number, the options, the game
    shown = Signal(object, int, bool)  # a Picture, milliseconds to ease, whether newly opened
    busy_changed = Signal(bool)
    failed = Signal(object)

    def __init__(self, scenario: Scenario, parent: QObject) -> None:
        super().__init__(parent)
        self.scenario = scenario
        self.selected = 0
        self.run_number = 1
        self.options = Options()
        self.game: Game | None = None  # while there is one, it is shown in place of the run
        self.snapshot: Snapshot | None = None  # lags `scenario` while its run is computed
        self.history = UndoStack(self, self._restore)
        self.run_worker = RunWorker(self)
        self.run_worker.finished.connect(self._on_finished)
        self.run_worker.failed.connect(self._on_failed)
        self.experiment_worker = ExperimentWorker(self)
        self.experiment_worker.changed.connect(lambda: self._show(0))
        self._ranges: Mapping[str, Span] = {}
        self._run: Run | None = None
        self._cursor = START  # as asked for: a horizon cut short and restored gives it back
        self._requested = self._answered = self._opened = 0
        self.open(scenario)

    @property
    def busy(self) -> bool:
        return self._answered != self._requested

    @property
    def scene(self) -> Scene:
        options, cursor = self.options, self._cursor.within(self.scenario.horizon)
        if game := self.game:
            options = replace(options, means_hidden=not game.is_revealed)
        return Scene(self.scenario, cursor, options, self.selected, self.run_number, bool(game))

    def open(self, scenario: Scenario) -> None:
        """Start afresh, far enough in that the intervals and the regret have taken shape."""
        old = self.options
        options = Options(
            old.means_hidden,
            old.widen_at_first,
            chart=old.chart if old.kind.counterpart else "regret",
            scale=old.scale,
            realised=old.realised,
            follow=old.follow,
        )
        self.load_scene(Scene(scenario, Cursor(max(1, scenario.horizon // 2)), options))

    def load_scene(self, scene: Scene, game: "Game | None" = None) -> None:
        """Start afresh on a scene. What is on show stays until its run has come."""
        self.history.clear()
        self.end_gesture()
        self.scenario, self.selected, self.run_number = scene.scenario, scene.policy, scene.run
        self.options = replace(scene.options, notation=self.options.notation)
        self._cursor, self.game, self._ranges = scene.cursor, game, scene.ranges
        self._request(afresh=True)
        self._opened = self._requested
        self.edited.emit()

    def take_ranges(self) -> Mapping[str, Span]:
        """Those of the scene that was staged last, once."""
        ranges, self._ranges = self._ranges, {}
        return ranges

    def edit(
        self, text: str, scenario: Scenario, *, select: int | None = None, gesture: bool = False
    ) -> None:
        """Change the scenario, undoably. Like edits in one `gesture` are undone together."""
        if scenario != self.scenario:
            selected = min(self.selected if select is None else select, len(scenario.policies) - 1)
            before, after = State(self.scenario, self.selected), State(scenario, selected)
            self.history.record(text, before, after, gesture=gesture)

    def end_gesture(self) -> None:
        self.history.end_gesture()

    def cancel_gesture(self) -> None:
        self.history.cancel_gesture()

    def set_mean(self, arm: int, mean: float) -> None:
        changed = self.scenario.with_arm(arm, self.scenario.arms[arm].with_mean(mean))
        self.edit(f"mean of arm {arm + 1}", changed, gesture=True)

    def drag_mean(self, arm: int, mean: float) -> None:
        """Set the mean of an arm on screen, unless the arms have changed since that run."""

        def outline(scenario: Scenario) -> object:
            return [(each.name, each.mean_range) for each in scenario.arms]

        if self._run and not self.game and outline(self._run.scenario) == outline(self.scenario):
            self.set_mean(arm, mean)

    def select(self, policy: int) -> None:
        if policy == self.options.beside:  # the two change roles, and both stay on show
            self.options = replace(self.options, beside=self.selected)
        if policy != self.selected:
            self._forget_guesses()
        self.selected = policy
        self._changed(300)

    def set_options(self, **changes: Any) -> None:
        self.options = replace(self.options, **changes)
        self._changed(0)

    def show_chart(self, chart: str, **changes: Any) -> None:
        """One in which the arms have no part takes their place, and gives it back."""
        if CHARTS[chart].alone or self.options.kind.alone:
            changes["enlarged"] = CHARTS[chart].alone
        if chart in proof_subject.NEEDS:
            changes |= {"beside": None, "enlarged": CHARTS[chart].alone}
        if "counts" in (chart, self.options.chart):  # its ε is on another scale than the others'
            changes["epsilon"] = None
        self.selected = proof_subject.policy(self.scenario, chart, self.selected)
        self.game = None
        self.set_options(chart=chart, arms_alone=False, **changes)

    def set_game(self, game: "Game | None") -> None:
        dealt = (game and game.rivals) is not (self.game and self.game.rivals)
        self.game = game
        self._changed(320, fresh=dealt)

    def open_run(self, number: int) -> None:
        if number != self.run_number:
            self.run_number, self.game = number, None
            self._forget_guesses()
            self._request()
            self.edited.emit()

    def move_to(self, cursor: Cursor, ease_ms: int = 0) -> None:
        if not self.game:
            shown = self._run and self._answered >= self._opened and self._run.scenario
            self._cursor = cursor.within((shown or self.scenario).horizon)
            self._show(ease_ms)

    def close(self) -> None:
        """Results that are still on their way then reach nobody."""
        self.blockSignals(True)
        self.run_worker.close()
        self.experiment_worker.close()

    def _forget_guesses(self) -> None:
        if self.options.guesses:
            self.options = replace(self.options, guesses={})

    def _restore(self, state: State) -> None:
        (self.scenario, self.selected), self.game = state, None
        self._forget_guesses()
        self._request()
        self.edited.emit()

    def _changed(self, ease_ms: int, *, fresh: bool = False) -> None:
        self._request_results()
        self.edited.emit()
        self._show(ease_ms, fresh=fresh)

    def _request(self, *, afresh: bool = False) -> None:
        self._requested = self.run_worker.request(self.scenario, self.run_number)
        self._request_results(afresh=afresh)
        self.busy_changed.emit(True)

    def _request_results(self, *, afresh: bool = False) -> None:
        """Suit the chart to the number of runs, and ask for what it needs."""
        self.options = replace(self.options, chart=self.options.chart_for(self.scenario.runs))
        request = ChartRequest.of(self.scenario, self.selected, self.run_number, self.options)
        self.experiment_worker.want(None if self.game else request, afresh=afresh)

    def _on_finished(self, number: int, run: Run) -> None:
        if number >= self._opened:
            fresh, self._answered, self._run = self._answered < self._opened, number, run
            self._show(_EDIT_EASE_MS, fresh=fresh)
            self.busy_changed.emit(self.busy)

    def _on_failed(self, number: int, error: Exception) -> None:
        if number == self._requested:
            self._answered = number
            self.busy_changed.emit(False)
            self.failed.emit(error)

    def _show(self, ease_ms: int, *, fresh: bool = False) -> None:
        if (run := self._run) is None or self._answered < self._opened:
            return
        policy = self.selected
        if self.snapshot and len(run.traces) != len(self.scenario.policies):
            policy = self.snapshot.policy  # the selection counts in a list that this run predates
        cursor, policy = self._cursor.within(run.scenario.horizon), min(policy, len(run.traces) - 1)
        fresh |= bool(self.snapshot and self.snapshot.play) != bool(self.game)
        self.snapshot = Snapshot(run, policy, cursor, self.options, self.experiment_worker.results)
        if self.game:
            self.snapshot = self.game.snapshot(self.options)
        self.shown.emit(snapshot := self.snapshot, ease_ms, fresh)
        if (
            self.snapshot is not snapshot
        ):  # showing it moved the focus, which applied what was typed
            self._show(0)
