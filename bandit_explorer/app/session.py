"""The one owner of the scenario, its run, the cursor and the undo history."""

import itertools
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from bandit_explorer.app.laboratory import Laboratory
from bandit_explorer.app.simulator import Simulator
from bandit_explorer.core.cursor import START, Cursor
from bandit_explorer.core.diagrams.diagram import Target
from bandit_explorer.core.experiments.comparison import Comparison
from bandit_explorer.core.options import USUAL_RUNS, Options
from bandit_explorer.core.picture import Picture
from bandit_explorer.core.scenario import Scenario
from bandit_explorer.core.simulation import Run

_EDIT_EASE_MS = 160


class _State(NamedTuple):
    scenario: Scenario
    selected: int


class _Gesture(NamedTuple):
    text: str
    key: int  # edits with one key merge
    start: int  # the place in the history before its first edit


class _Edit(QUndoCommand):
    def __init__(
        self, text: str, restore: Callable[[_State], None], before: _State, after: _State, key: int
    ) -> None:
        super().__init__(text)
        self._restore, self._before, self._after, self._key = restore, before, after, key

    def id(self) -> int:
        return self._key

    def mergeWith(self, other: QUndoCommand) -> bool:
        assert isinstance(other, _Edit)
        self._after = other._after
        self.setObsolete(self._after == self._before)
        return True

    def redo(self) -> None:
        self._restore(self._after)

    def undo(self) -> None:
        self._restore(self._before)


class Session(QObject):
    edited = Signal()  # the scenario, the selected policy, the run's number or the options
    shown = Signal(object, int, bool)  # a Picture, milliseconds to ease, whether newly opened
    busy_changed = Signal(bool)
    failed = Signal(object)

    def __init__(self, scenario: Scenario, parent: QObject) -> None:
        super().__init__(parent)
        self.scenario = scenario
        self.selected = 0
        self.run_number = 1
        self.options = Options()
        self.picture: Picture | None = None  # lags `scenario` while its run is computed
        self.history = QUndoStack(self)
        self.simulator = Simulator(self)
        self.simulator.finished.connect(self._on_finished)
        self.simulator.failed.connect(self._on_failed)
        self.laboratory = Laboratory(self)
        self.laboratory.changed.connect(lambda: self._show_again(0))
        self._many_runs = USUAL_RUNS  # the last number above one
        self._cursor = START  # as asked for: a horizon cut short and restored gives it back
        self._requested = self._answered = self._opened = 0
        self._gesture: _Gesture | None = None
        self._keys = itertools.count()
        self.open(scenario)

    @property
    def busy(self) -> bool:
        return self._answered != self._requested

    def open(self, scenario: Scenario) -> None:
        """Start afresh on another scenario."""
        self.history.clear()
        self.end_gesture()
        self.scenario, self.selected, self.run_number = scenario, 0, 1
        chart = "regret" if self.options.needs == "sweep" else self.options.chart
        self.options = replace(self.options, chart=chart, ticks={}, beside=None, enlarged=False)
        self.laboratory.forget()
        self._request()
        self._opened = self._requested
        self.edited.emit()

    def edit(
        self, text: str, scenario: Scenario, *, select: int | None = None, gesture: bool = False
    ) -> None:
        """Change the scenario, undoably. Like edits in one `gesture` are undone together."""
        if scenario == self.scenario:
            return
        current = self._gesture
        if not (gesture and current and current.text == text):
            current = _Gesture(text, next(self._keys), self.history.index())
        self._gesture = current if gesture else None
        selected = min(self.selected if select is None else select, len(scenario.policies) - 1)
        before, after = _State(self.scenario, self.selected), _State(scenario, selected)
        self.history.push(_Edit(text, self._restore, before, after, current.key))

    def end_gesture(self) -> None:
        self._gesture = None

    def cancel_gesture(self) -> None:
        if self._gesture:
            self.history.setIndex(min(self._gesture.start, self.history.index()))
        self.end_gesture()

    def set_mean(self, arm: int, mean: float) -> None:
        changed = self.scenario.with_arm(arm, self.scenario.arms[arm].with_mean(mean))
        self.edit(f"mean of arm {arm + 1}", changed, gesture=True)

    def drag_mean(self, arm: int, mean: float) -> None:
        """Set the mean of an arm on screen, unless the arms have changed since that run."""

        def outline(scenario: Scenario) -> object:
            return [(each.name, each.mean_range) for each in scenario.arms]

        if self.picture and outline(self.picture.scenario) == outline(self.scenario):
            self.set_mean(arm, mean)

    def select(self, policy: int) -> None:
        if policy == self.options.beside:  # the two change roles, and both stay on show
            self.options = replace(self.options, beside=self.selected)
        self.selected = policy
        self.edited.emit()
        self._show_again(300)

    def set_options(self, **changes: Any) -> None:
        self.options = replace(self.options, **changes)
        self._experiment()
        self.edited.emit()
        self._show_again(0)

    def show_chart(self, chart: str, **changes: Any) -> None:
        """A sweep takes the place of the arms, which have no part in it, and gives it back."""
        if "sweep" in (chart, self.options.chart):
            changes["enlarged"] = chart == "sweep"
        self.set_options(chart=chart, **changes)

    def toggle_many_runs(self) -> None:
        runs = 1 if self.scenario.runs > 1 else self._many_runs
        if self.options.needs == "sweep":
            self.show_chart("regret")
        self.edit("number of runs", replace(self.scenario, runs=runs))

    def open_run(self, number: int) -> None:
        if number != self.run_number:
            self.run_number = number
            self._request()
            self.edited.emit()

    def open_target(self, target: Target) -> None:
        """Bring what was clicked on in a chart to the arms view."""
        policy, runs, scenario = target
        if scenario:
            scenario = replace(scenario, sweep=self.scenario.sweep or scenario.sweep)
            self.show_chart("mean-regret")
            self.edit("open the sweep's point", scenario, select=policy)
        else:
            after = runs.index(self.run_number) + 1 if self.run_number in runs else 0
            self.open_run(runs[after % len(runs)])
            self.set_options(enlarged=False)
        self.select(policy)

    def open_notable_run(self, which: str) -> bool:
        """The selected policy's "worst" or "median" run, if a comparison has found one."""
        results, laboratory = self.laboratory.results, self.laboratory
        known = isinstance(results, Comparison) and not laboratory.stale
        if summary := known and results.summaries.get(self.selected):  # type: ignore[union-attr]
            self.open_target(Target(self.selected, (getattr(summary, f"{which}_run"),)))
        return bool(summary)

    def close(self) -> None:
        self.simulator.close()
        self.laboratory.close()

    def move_to(self, cursor: Cursor, ease_ms: int = 0) -> None:
        if self.picture:
            self._cursor = cursor.within(self.picture.scenario.horizon)
            self._show_again(ease_ms)

    def _restore(self, state: _State) -> None:
        self.scenario, self.selected = state
        self._request()
        self.edited.emit()

    def _request(self) -> None:
        self._requested = self.simulator.request(self.scenario, self.run_number)
        self._experiment()
        self.busy_changed.emit(True)

    def _experiment(self) -> None:
        """Suit the chart to the number of runs, and ask for what it needs."""
        scenario = self.scenario
        self.options = replace(self.options, chart=self.options.chart_for(scenario.runs))
        self._many_runs = scenario.runs if scenario.runs > 1 else self._many_runs
        self.laboratory.want("" if self.options.means_hidden else self.options.needs, scenario)

    def _on_finished(self, number: int, run: Run) -> None:
        if number < self._opened:
            return
        fresh, self._answered = self._answered < self._opened, number
        if fresh:  # far enough in that the intervals and the regret have taken shape
            self._cursor = Cursor(max(1, run.scenario.horizon // 2))
        self._show(run, _EDIT_EASE_MS, fresh=fresh)
        self.busy_changed.emit(self.busy)

    def _on_failed(self, number: int, error: Exception) -> None:
        if number == self._requested:
            self._answered = number
            self.busy_changed.emit(False)
            self.failed.emit(error)

    def _show_again(self, ease_ms: int) -> None:
        if self.picture:
            self._show(self.picture.run, ease_ms)

    def _show(self, run: Run, ease_ms: int, *, fresh: bool = False) -> None:
        policy = self.selected
        if self.picture and len(run.traces) != len(self.scenario.policies):
            policy = self.picture.policy  # the selection counts in a list that this run predates
        cursor = self._cursor.within(run.scenario.horizon)
        policy = min(policy, len(run.traces) - 1)
        self.picture = Picture(run, policy, cursor, self.options, self.laboratory.results)
        self.shown.emit(self.picture, ease_ms, fresh)
