"""Runs the experiment that the chart needs, then those that will be needed, and remembers them."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from bandit_explorer.app.jobs.background import Background, Cooperate
from bandit_explorer.base.errors import BanditError
from bandit_explorer.experiments.request import PENDING, ChartRequest, Failed, Ready, Result
from bandit_explorer.experiments.result_cache import ResultCache
from bandit_explorer.experiments.runners import ClassFault, Runner, cores
from bandit_explorer.experiments.schedule import run_specs
from bandit_explorer.experiments.spec import Found
from bandit_explorer.experiments.stored.disk_cache import DiskCache
from bandit_explorer.experiments.stored.traces import RunRequest, store_run
from bandit_explorer.model.policy_base.policy import Policy

if TYPE_CHECKING:
    from bandit_explorer.experiments.workers import Workers

# Worker processes pay for work that is forecast to take so many seconds.
_WORTH_STARTING_WORKERS_S = 0.6
_WORTH_USING_STARTED_WORKERS_S = 0.1
# Quicker work is stored only for a lesson, so that a drag cannot push lessons off the disk.
_WORTH_STORING_S = 0.5

ToStore = ChartRequest | RunRequest


class ExperimentWorker(Background):
    """The thread that runs the charts' experiments.

    It works on the request that the chart wants now. When that is done it works ahead, on the
    ghost's request and then on those of a lesson's nearby pages. Last, it sees to it that the
    `disk`, if there is one, has the results and the slow runs of the whole lesson.

    Attributes:
        result: What has been found for the chart so far.
        stale: Whether `result` is still that from before the last edit.
        running: Whether the chart's own experiment is under way.
        stopped: Whether that experiment was stopped, or failed in a way that can be tried again.
        ready: The finished results of the work ahead.
        disk: Where results are stored, if anywhere.
    """

    changed = Signal()
    # The thread emits these three. One passes a request's number and what it has found so far.
    _progressed = Signal(int, object)
    _prepared = Signal(object)  # This passes a `Ready` that was made ahead.
    _stored = Signal(object)  # This passes a request of the lesson that needs no more work.

    def __init__(self, parent: QObject, disk: DiskCache | None = None) -> None:
        super().__init__(parent, grace_s=0.15)
        self.result: Result = PENDING
        self.stale = False
        self.running = False
        self.stopped = False
        self.ready: dict[ChartRequest, Ready] = {}
        self._wanted: ChartRequest | None = None
        self._ghost_request: ChartRequest | None = None
        self._page_requests: Sequence[ChartRequest] = ()
        self.disk = disk
        self._unstored: list[ToStore] = []
        # The results of the requests from the one number to the other suit the present chart.
        self._oldest_suitable = 0
        self._wanted_number = 0
        # Only the thread uses these two.
        self._cache = ResultCache(disk)
        self._workers: Workers | None = None
        self._progressed.connect(partial(self._receive, finished=False))
        self._prepared.connect(self._on_prepared)
        self._stored.connect(self._on_stored)
        self.finished.connect(partial(self._receive, finished=True))
        self.failed.connect(self._on_failed)

    @property
    def ghost_result(self) -> Result:
        return self._ready_result(self._ghost_request)

    @property
    def faults(self) -> Mapping[Policy, str]:
        """Why each class that failed in one of the many runs has no result."""
        return self.result.faults if isinstance(self.result, Ready) else {}

    @property
    def known(self) -> dict[ChartRequest, Ready]:
        """The finished results that are at hand."""
        known = dict(self.ready)
        if isinstance(self.result, Ready) and self._is_finished:
            known[self.result.request] = self.result
        return known

    @property
    def _is_finished(self) -> bool:
        return not (self.running or self.stopped)

    @property
    def _requests_ahead(self) -> list[ChartRequest]:
        return [request for request in (self._ghost_request, *self._page_requests) if request]

    def _ready_result(self, request: ChartRequest | None) -> Result:
        return PENDING if request is None else self.ready.get(request, PENDING)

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
        if ghost != self._ghost_request:
            self._ghost_request = ghost
            # The result on show is often the new ghost's, so it is looked for too.
            useful = (request, *self._requests_ahead)
            self.ready = {key: ready for key, ready in self.known.items() if key in useful}
            if request == self._wanted and self._is_finished:
                self._work_ahead()
        if request != self._wanted:
            is_same_kind = (
                request is not None
                and self._wanted is not None
                and request.experiment is self._wanted.experiment
            )
            self._wanted = request
            self._restart(keep_result=is_same_kind and not afresh)

    def look_ahead(
        self, requests: Sequence[ChartRequest], to_store: Iterable[ToStore] | None = None
    ) -> None:
        """Compute these requests ahead, in order, whenever nothing is wanted now.

        Those `to_store` come after them, and replace any earlier such. Their results go to the
        disk and not to `ready`, so that a long lesson takes no more memory than a short one.
        """
        if to_store is not None and self.disk:
            self._unstored = list(dict.fromkeys(to_store))
        self._page_requests = requests
        useful = self._requests_ahead
        self.ready = {key: ready for key, ready in self.ready.items() if key in useful}
        if not self.running:
            self._work_ahead()

    def stop(self) -> None:
        """Stop the experiment, and keep what has been found so far."""
        if not self.running:
            return
        self.abandon()
        self._ignore_results_on_their_way()
        self.running = False
        self.stopped = True
        if self.stale or self.result is PENDING:
            self.result = Failed("Stopped before the first results.")
            self.stale = False
        self.changed.emit()

    def resume(self) -> None:
        """Go on with an experiment that was stopped."""
        if self.stopped:
            self._restart(keep_result=True)
            self.stale = False
            self.changed.emit()

    def close(self) -> None:
        super().close()
        if self._workers:
            self._workers.close()

    def _ignore_results_on_their_way(self) -> None:
        self._oldest_suitable = self._wanted_number + 1

    def _restart(self, *, keep_result: bool) -> None:
        """Turn to the wanted request. With `keep_result`, the last result stays until its first."""
        self.abandon()
        wanted = self._wanted
        self.stopped = False
        self.running = wanted is not None and wanted not in self.ready
        lingers = keep_result and self.running and not isinstance(self.result, Failed)
        if not lingers:
            self.result = self._ready_result(wanted)
            self._ignore_results_on_their_way()
        self.stale = self.running and self.result is not PENDING
        if wanted and self.running:
            self._wanted_number = self.start(partial(self._run_wanted, wanted))
        else:
            self._work_ahead()

    def _work_ahead(self) -> None:
        missing = [request for request in self._requests_ahead if request not in self.ready]
        if missing or self._unstored:
            self.start(partial(self._run_ahead, missing, tuple(self._unstored)))

    def _on_stored(self, request: ToStore) -> None:
        if request in self._unstored:
            self._unstored.remove(request)

    def _on_prepared(self, ready: Ready) -> None:
        if ready.request in self._requests_ahead:
            self.ready[ready.request] = ready
        if ready.request == self._ghost_request:
            self.changed.emit()

    def _receive(self, number: int, ready: Ready | None, *, finished: bool) -> None:
        # Work ahead ends with None, and a result of too few runs has no value.
        if ready is None or ready.value is None:
            return
        if self._wanted is None or not self._oldest_suitable <= number <= self._wanted_number:
            return
        self.result = ready
        self.stale = number != self._wanted_number
        self.running = self.stale or not finished
        if not self.running:
            self._on_prepared(ready)
            self._work_ahead()
        self.changed.emit()

    def _on_failed(self, number: int, error: Exception) -> None:
        if number != self._wanted_number or not self.running:
            return
        self.result = Failed(_explained(error))
        self.stale = False
        self.running = False
        # An error in a field would only come again. After any other, Resume tries once more.
        self.stopped = not (isinstance(error, BanditError) and error.field)
        self.changed.emit()
        if not isinstance(error, BanditError | MemoryError):
            raise error

    # The methods below run on the thread.

    def _run_wanted(self, request: ChartRequest, number: int, cooperate: Cooperate) -> Ready:
        return self._run(request, cooperate, partial(self._progressed.emit, number))

    def _run_ahead(
        self,
        requests: Sequence[ChartRequest],
        to_store: Sequence[ToStore],
        number: int,
        cooperate: Cooperate,
    ) -> None:
        for request in requests:
            with suppress(BanditError):  # The error will be shown when its page comes.
                self._prepared.emit(self._run(request, cooperate))
        for unstored in to_store:
            with suppress(BanditError):
                self._store(unstored, cooperate)
            self._stored.emit(unstored)

    def _store(self, request: ToStore, cooperate: Cooperate) -> None:
        assert self.disk is not None
        if isinstance(request, RunRequest):
            store_run(self.disk, request, cooperate)
        else:
            self._run(request, cooperate, must_store=True)

    def _run(
        self,
        request: ChartRequest,
        cooperate: Cooperate,
        report: Callable[[Ready], object] | None = None,
        *,
        must_store: bool = False,
    ) -> Ready:
        """Run what the cache lacks of a request. `report` is given each partial result.

        A user's class that fails is left out, and the other policies go on.
        """
        started = time.monotonic()
        plan = self._cache.plan(request, cooperate)
        specs = [spec for spec in plan.specs if not spec.policy.held_back]
        found = self._cache.recall(specs, partial(cooperate, 0.0))
        faults: dict[Policy, str] = {}

        def take_partial(more: Found) -> None:
            for spec, measured in more.items():
                if spec not in found or measured.runs > found[spec].runs:
                    found[spec] = measured
            self._cache.keep(found)
            if report:
                report(Ready(request, plan.conclude(found), dict(faults)))

        while True:
            unfinished = [s for s in specs if s not in found or found[s].runs < s.runs]
            if not unfinished:
                break
            if found:
                take_partial({})  # What is known already is shown at once.
            try:
                found |= run_specs(unfinished, self._runner_for, cooperate, take_partial)
            except ClassFault as fault:
                specs = [spec for spec in specs if spec.policy != fault.policy]
                failed_policies = _as_named(fault.policy, request)
                if not specs or not failed_policies:
                    raise
                faults |= dict.fromkeys(failed_policies, _explained(fault))
                found = {spec: found[spec] for spec in specs if spec in found}
            else:
                self._cache.keep(found)
                break
        if must_store or time.monotonic() - started > _WORTH_STORING_S:
            self._cache.store(request, plan, found)
        return Ready(request, plan.conclude(found), faults)

    def _runner_for(self, seconds: float) -> Runner:
        """What to run work on that is forecast to take so long: this thread, or processes."""
        if self._workers and self._workers.is_broken:
            self._workers.close()
            self._workers = None
        worth_s = _WORTH_USING_STARTED_WORKERS_S if self._workers else _WORTH_STARTING_WORKERS_S
        if seconds < worth_s:
            return Runner()
        if self._workers is None:
            from bandit_explorer.experiments.workers import Workers

            self._workers = Workers(cores(), polite=True)
        return self._workers


def _as_named(policy: Policy, request: ChartRequest) -> list[Policy]:
    """The scenario's own policies that differ from this one in their names at most.

    There are none if the policy is a variant that a sweep has made.
    """
    nameless = replace(policy, name="")
    return [each for each in request.scenario.policies if replace(each, name="") == nameless]


def _explained(error: Exception) -> str:
    """The sentence that the chart shows for an error."""
    if isinstance(error, MemoryError):
        return "There is not enough memory. Shorten the horizon, or make fewer runs."
    if not isinstance(error, BanditError):
        return "The experiment failed."
    subjects = {"vary": "Vary: ", "values": "The value ", "worst_gaps": "Gaps: "}
    text = subjects.get(error.field, "") + error.problem
    sentence = text[0].upper() + text[1:]
    return sentence if sentence.endswith("?") else f"{sentence}."
