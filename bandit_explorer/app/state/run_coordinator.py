"""Asking the workers for runs and experiments, and choosing which of their answers to show."""

from PySide6.QtCore import QObject, Signal

from bandit_explorer.app.jobs.experiment_worker import ExperimentWorker
from bandit_explorer.app.jobs.run_worker import Runs, RunWorker
from bandit_explorer.base.cursor import Cursor
from bandit_explorer.experiments.request import Failed
from bandit_explorer.experiments.stored.disk_cache import DiskCache
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.charts.registry import ghost_request, request_for
from bandit_explorer.presentation.view.snapshot import Ghost, Snapshot
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.simulation import isolation
from bandit_explorer.simulation.run import Run


class RunCoordinator(QObject):
    """The owner of the two workers, of the run and the ghost on screen, and of policies' faults.

    Requests are numbered in order. The answer to an outdated request is still shown, which keeps
    a drag smooth, unless another document or page has been opened since it was asked for.
    """

    # This passes the new run, and whether it is the first since a scene was opened.
    run_arrived = Signal(object, bool)
    busy_changed = Signal(bool)
    failed = Signal(object)  # This passes the exception that ended the newest request.
    faults_changed = Signal()

    def __init__(self, parent: QObject, disk: DiskCache | None = None) -> None:
        super().__init__(parent)
        isolation.begin()
        self.run_worker = RunWorker(self, disk)
        self.run_worker.finished.connect(self._on_finished)
        self.run_worker.failed.connect(self._on_failed)
        self.experiment_worker = ExperimentWorker(self, disk)
        self.last_run: Run | None = None  # It may belong to the scene before the present one.
        self.newest_run: Run | None = None  # This is kept even while the last good one is shown.
        self.faults: dict[Policy, str] = {}  # This says why each policy failed in the newest run.
        self.shows_last_good_run = False  # An earlier run is shown in place of that newest one.
        self._ghost_run: Run | None = None
        self._newest_request = 0
        self._answered_request = 0
        self._opening_request = 0

    @property
    def busy(self) -> bool:
        """Whether the newest request is still being computed."""
        return self._answered_request != self._newest_request

    @property
    def run(self) -> Run | None:
        """The run to show. It is None from the opening of a scene until its first run arrives."""
        return None if self._is_opening else self.last_run

    @property
    def _is_opening(self) -> bool:
        return self._answered_request < self._opening_request

    def request_run(self, scenario: Scenario, view: ViewState, *, opening: bool) -> None:
        """Ask for a run, its ghost's, and the chart's experiments.

        `opening` says that the scene is another one, of which no earlier answer may be shown.
        """
        self._newest_request = self.run_worker.request(scenario, view)
        if opening:
            self._opening_request = self._newest_request
        self.request_experiments(scenario, view, opening=opening)
        self.busy_changed.emit(True)

    def request_experiments(
        self, scenario: Scenario, view: ViewState, *, opening: bool = False
    ) -> None:
        """Ask for what the chart and its ghost need beyond the run."""
        self.experiment_worker.want(
            request_for(scenario, view), ghost_request(scenario, view), afresh=opening
        )

    def forget_ghost(self) -> None:
        self._ghost_run = None

    def snapshot(self, cursor: Cursor, view: ViewState) -> Snapshot:
        """The snapshot of `run`, with whatever the experiments have found so far."""
        run = self.run
        assert run is not None
        experiments = self.experiment_worker
        fault = experiments.faults.get(run.scenario.policies[view.policy])
        result = Failed(fault) if fault else experiments.result
        ghost = Ghost(self._ghost_run, experiments.ghost_result) if self._ghost_run else None
        return Snapshot(run, cursor.within(run.scenario.horizon), view, result, ghost=ghost)

    def close(self) -> None:
        """Stop both workers. Results that are still on their way then reach nobody."""
        self.blockSignals(True)
        self.run_worker.close()
        self.experiment_worker.close()
        isolation.end()

    def _on_finished(self, request: int, runs: Runs) -> None:
        if request < self._opening_request:
            return
        is_first = self._is_opening
        self._answered_request = request
        self.newest_run = runs.shown
        self.shows_last_good_run = not is_first and self._prefers_last_run_to(runs.shown)
        if not self.shows_last_good_run:
            self.last_run = runs.shown
            self._ghost_run = runs.ghost
        if runs.shown.failures or self.faults:
            self.faults = runs.shown.failures
            self.faults_changed.emit()
        self.run_arrived.emit(runs.shown, is_first)
        self.busy_changed.emit(self.busy)

    def _prefers_last_run_to(self, new_run: Run) -> bool:
        """Whether the run on screen stays, because a policy that worked has failed in the new one.

        Once the arms, the luck or another policy is edited, the screen must follow, failure and
        all. A policy that has just been added has no good run to show.
        """
        last_run = self.last_run
        if last_run is None or len(new_run.traces) != len(last_run.traces):
            return False
        pairs = list(zip(last_run.traces, new_run.traces, strict=True))
        has_working_edit = any(old.policy != new.policy and not new.notice for old, new in pairs)
        has_new_failure = any(
            new.policy in new_run.failures and not old.notice for old, new in pairs
        )
        if has_working_edit or not has_new_failure:
            return False
        is_first_failure = not self.faults
        return is_first_failure or new_run.tape.holds_the_same_as(last_run.tape)

    def _on_failed(self, request: int, error: Exception) -> None:
        if request == self._newest_request:
            self._answered_request = request
            self.busy_changed.emit(False)
            self.failed.emit(error)
