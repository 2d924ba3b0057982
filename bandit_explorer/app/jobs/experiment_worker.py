"""Runs the experiment that the chart needs, then those that will be needed, and remembers them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from bandit_explorer.app.jobs.background import Background, Cooperate
from bandit_explorer.base.errors import BanditError
from bandit_explorer.experiments.request import PENDING, ChartRequest, Failed, Ready, Result
from bandit_explorer.experiments.result_cache import ResultCache
from bandit_explorer.experiments.runners import ClassFault, Runner, cores
from bandit_explorer.experiments.schedule import Found, measure
from bandit_explorer.model.policy_base.policy import Policy

if TYPE_CHECKING:
    from bandit_explorer.experiments.workers import Workers

# Forecasts, in seconds, from which workers pay: to start them, and to use them once started.
_WORTH_STARTING_S, _WORTH_USING_S = 0.6, 0.1


class ExperimentWorker(Background):
    """The thread that runs the charts' experiments.

    Its `result` lags an edit, and is `stale` until the first of the edit's own has come.
    """

    changed = Signal()
    _news = Signal(int, object)
    _prepared = Signal(object)  # a Ready that was made ahead

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, grace_s=0.15)
        self.result: Result = PENDING
        self.stale = self.running = self.stopped = False
        self._wanted: ChartRequest | None = None
        self._pages: Sequence[ChartRequest] = ()
        self._ghost: ChartRequest | None = None
        self.ready: dict[ChartRequest, Ready] = {}  # of those ahead
        self._first = self._number = 0  # the requests whose results suit the present chart
        # These two belong to the thread.
        self._cache = ResultCache()
        self._workers: Workers | None = None
        self._news.connect(partial(self._receive, finished=False))
        self._prepared.connect(self._on_prepared)
        self.finished.connect(partial(self._receive, finished=True))
        self.failed.connect(self._on_failed)

    @property
    def ghost_result(self) -> Result:
        return self.ready.get(self._ghost, PENDING) if self._ghost else PENDING

    @property
    def faults(self) -> Mapping[Policy, str]:
        """Why each class that failed in one of the many runs has no result."""
        return self.result.faults if isinstance(self.result, Ready) else {}

    @property
    def known(self) -> dict[ChartRequest, Ready]:
        """The finished results that are at hand."""
        result, is_finished = self.result, not (self.running or self.stopped)
        return self.ready | (
            {result.request: result} if isinstance(result, Ready) and is_finished else {}
        )

    @property
    def _ahead(self) -> list[ChartRequest]:
        return [request for request in (self._ghost, *self._pages) if request]

    def want(
        self,
        request: ChartRequest | None,
        ghost: ChartRequest | None = None,
        *,
        afresh: bool = False,
    ) -> None:
        """Ask for the result that the chart needs now, and after it for its ghost's.

        The last result lingers meanwhile, unless `afresh` or the experiment is of another kind.
        """
        if ghost != self._ghost:
            known, self._ghost = self.known, ghost
            self.ready = {
                key: ready for key, ready in known.items() if key in (request, *self._ahead)
            }
            if request == self._wanted and not (self.running or self.stopped):
                self._work_ahead()
        if request != self._wanted:
            alike = request and self._wanted and request.experiment is self._wanted.experiment
            self._wanted = request
            self._restart(keep=bool(alike) and not afresh)

    def look_ahead(self, requests: Sequence[ChartRequest]) -> None:
        """Compute these requests ahead, in order, whenever nothing is wanted now."""
        self._pages = requests
        self.ready = {key: ready for key, ready in self.ready.items() if key in self._ahead}
        if not self.running:
            self._work_ahead()

    def stop(self) -> None:
        """Stop the experiment, and keep what has been found so far."""
        if self.running:
            self.abandon()
            self._first, self.running, self.stopped = self._number + 1, False, True
            if self.stale or self.result is PENDING:
                self.result, self.stale = Failed("Stopped before the first results."), False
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
        wanted, self.stopped = self._wanted, False
        self.running = wanted is not None and wanted not in self.ready
        if not (keep and self.running) or isinstance(self.result, Failed):
            self.result = self.ready.get(wanted, PENDING) if wanted else PENDING
            self._first = self._number + 1
        self.stale = self.running and self.result is not PENDING
        if wanted and self.running:
            self._number = self.start(partial(self._work, wanted))
        else:
            self._work_ahead()

    def _work_ahead(self) -> None:
        def work(missing: list[ChartRequest], number: int, cooperate: Cooperate) -> None:
            for request in missing:
                try:
                    self._prepared.emit(self._run(request, cooperate))
                except BanditError:  # it will be said when its page comes
                    continue

        if missing := [request for request in self._ahead if request not in self.ready]:
            self.start(partial(work, missing))

    def _on_prepared(self, ready: Ready) -> None:
        if ready.request in self._ahead:
            self.ready[ready.request] = ready
        if ready.request == self._ghost:
            self.changed.emit()

    def _receive(self, number: int, ready: Ready | None, *, finished: bool) -> None:
        if ready is None or ready.value is None:  # of work ahead, or of too few runs
            return
        if self._first <= number <= self._number and self._wanted:
            self.result, self.stale = ready, number != self._number
            self.running = self.stale or not finished
            if not self.running:
                self._on_prepared(ready)
                self._work_ahead()
            self.changed.emit()

    def _on_failed(self, number: int, error: Exception) -> None:
        if number != self._number or not self.running:
            return
        self.result, self.stale, self.running = Failed(_explained(error)), False, False
        self.stopped = not (isinstance(error, BanditError) and error.field)  # so it may be retried
        self.changed.emit()
        if not isinstance(error, BanditError | MemoryError):
            raise error

    def _work(self, request: ChartRequest, number: int, cooperate: Cooperate) -> Ready:
        return self._run(request, cooperate, partial(self._news.emit, number))

    def _run(
        self,
        request: ChartRequest,
        cooperate: Cooperate,
        tell: Callable[[Ready], object] | None = None,
    ) -> Ready:
        (specs, conclude), cache = request.experiment(request, cooperate), self._cache
        specs = [spec for spec in specs if not spec.policy.held_back]
        found = cache.recall(specs)
        faults: dict[Policy, str] = {}

        def news(more: Found) -> None:
            found.update(
                {t: got for t, got in more.items() if t not in found or got.runs > found[t].runs}
            )
            cache.keep(found)
            if tell:
                tell(Ready(request, conclude(found), dict(faults)))

        while missing := [t for t in specs if t not in found or found[t].runs < t.runs]:
            if found:
                news({})
            try:
                found |= measure(missing, self._runner_for, cooperate, news)
            except ClassFault as fault:
                specs = [spec for spec in specs if spec.policy != fault.policy]
                named = _as_named(fault.policy, request)
                if not (specs and named):
                    raise
                faults |= dict.fromkeys(named, _explained(fault))
                found = {spec: found[spec] for spec in specs if spec in found}
            else:
                cache.keep(found)
                break
        return Ready(request, conclude(found), faults)

    def _runner_for(self, seconds: float) -> Runner:
        if self._workers and self._workers.is_broken:
            self._workers.close()
            self._workers = None
        if seconds < (_WORTH_USING_S if self._workers else _WORTH_STARTING_S):
            return Runner()
        if self._workers is None:
            from bandit_explorer.experiments.workers import Workers

            self._workers = Workers(cores(), polite=True)
        return self._workers


def _as_named(policy: Policy, request: ChartRequest) -> list[Policy]:
    """The scenario's policies that are this one but for their names. A sweep's variant is none."""
    nameless = replace(policy, name="")
    return [each for each in request.scenario.policies if replace(each, name="") == nameless]


def _explained(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "There is not enough memory. Shorten the horizon, or make fewer runs."
    if not isinstance(error, BanditError):
        return "The experiment failed."
    subjects = {"vary": "Vary: ", "values": "The value ", "worst_gaps": "Gaps: "}
    text = subjects.get(error.field, "") + error.problem
    sentence = text[0].upper() + text[1:]
    return sentence if sentence.endswith("?") else f"{sentence}."
