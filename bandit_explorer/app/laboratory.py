"""Runs the experiment that the chart needs, and remembers what earlier ones found."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from bandit_explorer.app.background import Background, Cooperate
from bandit_explorer.core.bounds import BOUNDS
from bandit_explorer.core.errors import BanditError
from bandit_explorer.core.experiments.comparison import Comparison
from bandit_explorer.core.experiments.crews import Crew, cores
from bandit_explorer.core.experiments.knobs import with_some_sweep
from bandit_explorer.core.experiments.schedule import Found, measure
from bandit_explorer.core.experiments.summary import Trial
from bandit_explorer.core.experiments.sweeping import SweepPlan
from bandit_explorer.core.picture import Results
from bandit_explorer.core.scenario import Scenario

if TYPE_CHECKING:
    from bandit_explorer.core.experiments.workers import Workers

# Forecasts, in seconds, from which workers pay: to start them, and to use them once started.
_WORTH_STARTING_S, _WORTH_USING_S = 0.6, 0.1
_REMEMBERED_BYTES = 64 * 2**20


class Laboratory(Background):
    """`results` lag an edit, and are `stale` until the first of its own have come."""

    changed = Signal()
    _news = Signal(int, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, grace_s=0.15)
        self.results: Results = None
        self.stale = self.running = self.stopped = False
        self._wanted: tuple[str, Scenario] | None = None
        self._first = self._number = 0  # the requests whose results suit the present chart
        # These two belong to the thread.
        self._known: Found = {}
        self._workers: Workers | None = None
        self._news.connect(partial(self._receive, finished=False))
        self.finished.connect(partial(self._receive, finished=True))
        self.failed.connect(self._on_failed)

    def want(self, needs: str, scenario: Scenario) -> None:
        """Start a "comparison" or a "sweep", unless it is in hand; anything else needs none."""
        wanted = (needs, scenario) if needs in ("comparison", "sweep") else None
        if wanted != self._wanted:
            same_kind = bool(wanted and self._wanted and wanted[0] == self._wanted[0])
            self._wanted = wanted
            self._restart(keep=same_kind)

    def forget(self) -> None:
        """Another scenario is opened: the last one's chart is not to linger."""
        self._wanted = None
        self._restart(keep=False)

    def stop(self) -> None:
        """Keep what has been found so far."""
        if self.running:
            self.abandon()
            self._first, self.running, self.stopped = self._number + 1, False, True
            if self.stale or self.results is None:
                self.results, self.stale = "Stopped before the first results.", False
            self.changed.emit()

    def resume(self) -> None:
        if self.stopped:
            self._restart(keep=True)
            self.stale = False
            self.changed.emit()

    def close(self) -> None:
        super().close()
        if self._workers:
            self._workers.close()

    def _restart(self, *, keep: bool) -> None:
        self.abandon()
        if not keep or isinstance(self.results, str):
            self.results, self._first = None, self._number + 1
        self.running, self.stopped = self._wanted is not None, False
        self.stale = self.results is not None
        if self._wanted:
            self._number = self.start(partial(self._work, *self._wanted))

    def _receive(self, number: int, results: Results, *, finished: bool) -> None:
        if number >= self._first and self._wanted:
            self.results, self.stale = results, number != self._number
            self.running = self.stale or not finished
            self.changed.emit()

    def _on_failed(self, number: int, error: Exception) -> None:
        if number != self._number or not self.running:
            return
        self.results, self.stale, self.running = "The experiment failed.", False, False
        if isinstance(error, BanditError):
            self.results = _explained(error)
        elif isinstance(error, MemoryError):
            self.results = "There is not enough memory. Shorten the horizon, or make fewer runs."
        self.stopped = not (isinstance(error, BanditError) and error.field)  # so it may be retried
        self.changed.emit()
        if not isinstance(error, BanditError | MemoryError):
            raise error

    def _work(self, needs: str, scenario: Scenario, number: int, cooperate: Cooperate) -> Results:
        conclude: Callable[[Found], Results] = partial(Comparison.of, scenario)
        trials = Comparison.trials(scenario)
        if needs == "sweep":
            plan = SweepPlan(with_some_sweep(scenario), partial(cooperate, 0.0))
            trials, conclude = plan.trials, plan.result
            for position, policy in enumerate(scenario.policies):  # off the window's thread
                for bound in (b for b in BOUNDS if b.headline and isinstance(policy, b.policy)):
                    plan.verdicts(bound, position)
                    cooperate(0.0)
        found = {trial: self._known.pop(trial) for trial in trials if trial in self._known}
        self._remember(found)

        def news(more: Found) -> None:
            self._remember(more)
            self._news.emit(number, conclude(found | more))

        if missing := [trial for trial in trials if trial not in found]:
            found |= measure(missing, self._crew_for, cooperate, news)
            self._remember(found)
        return conclude(found)

    def _remember(self, found: Found) -> None:
        """Finished trials only, and the newest of those."""

        def size(trial: Trial) -> int:
            return 2000 + trial.detailed * (20_000 + 8 * trial.runs)

        self._known |= {trial: got for trial, got in found.items() if got.runs == trial.runs}
        excess = sum(map(size, self._known)) - _REMEMBERED_BYTES
        while excess > 0:
            excess -= size(oldest := next(iter(self._known)))
            del self._known[oldest]

    def _crew_for(self, seconds: float) -> Crew:
        if self._workers and self._workers.is_broken:
            self._workers.close()
            self._workers = None
        if seconds < (_WORTH_USING_S if self._workers else _WORTH_STARTING_S):
            return Crew()
        if self._workers is None:
            from bandit_explorer.core.experiments.workers import Workers

            self._workers = Workers(cores(), polite=True)
        return self._workers


def _explained(error: BanditError) -> str:
    subject = {"vary": "Vary: ", "values": "The value ", "worst_gaps": "Gaps: "}.get(
        error.field, ""
    )
    text = f"{subject}{error.problem}."
    return text[0].upper() + text[1:]
