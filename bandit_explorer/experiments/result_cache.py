"""What earlier experiments found, so that an undo, an edit or a new launch repeats no work."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.progress import Progress
from bandit_explorer.experiments.request import ChartRequest, Plan
from bandit_explorer.experiments.spec import ExperimentSpec, Found
from bandit_explorer.experiments.stored.disk_cache import DiskCache

# The limit is on bytes and not on results, since a sweep has thousands of tiny results, while one
# result of a million runs takes 16 MB.
_MOST_BYTES = 64 * 2**20


class ResultCache:
    """A cache of results by spec, which drops what has gone unused longest.

    An unfinished spec's result is kept too, as far as it got. With a `disk`, what memory lacks is
    looked for there, and finished results can be stored for later launches.
    """

    def __init__(self, disk: DiskCache | None = None) -> None:
        self._disk = disk
        self._results: Found = {}  # The one that has gone unused longest comes first.

    def plan(self, request: ChartRequest, progress: Progress) -> Plan:
        """The request's plan. A value that planning itself would compute may come from disk."""
        value = self._disk.load(request) if self._disk else None
        if value is None:
            return request.experiment(request, progress)
        return Plan.done(value)

    def recall(
        self, specs: Iterable[ExperimentSpec], pause: Callable[[], None] = lambda: None
    ) -> Found:
        """The results that are kept for any of the specs. They now count as the latest used.

        `pause` is called after each look at the disk. It may raise.
        """
        found = {}
        for spec in specs:
            result = self._results.get(spec)
            if self._disk and not _is_finished(result, spec):
                stored = self._disk.load(spec)
                if _is_finished(stored, spec):
                    result = stored
                pause()
            if result is not None:
                found[spec] = result
        for spec in found:
            self._results.pop(spec, None)
        self.keep(found)
        return found

    def store(self, request: ChartRequest, plan: Plan, found: Found) -> None:
        """Have the disk keep what was found for a request's plan, as far as it is finished."""
        if self._disk is None:
            return
        if plan.specs:
            self._disk.save({s: result for s, result in found.items() if _is_finished(result, s)})
        else:
            self._disk.save({request: plan.conclude(found)})

    def keep(self, found: Found) -> None:
        """Keep these results, and drop old ones until all fit."""
        self._results |= found
        size = sum(map(_result_bytes, self._results))
        while size > _MOST_BYTES:
            oldest = next(iter(self._results))
            del self._results[oldest]
            size -= _result_bytes(oldest)


def stored_values(
    disk: DiskCache, requests: Iterable[ChartRequest], progress: Progress
) -> dict[ChartRequest, object]:
    """The value of each of these requests for which the disk has every run."""
    cache = ResultCache(disk)
    values = {}
    for request in dict.fromkeys(requests):
        with suppress(BanditError):  # It is reported when its chart is computed.
            plan = cache.plan(request, progress)
            found = cache.recall(plan.specs, partial(progress, 0.0))
            if all(spec in found for spec in plan.specs):
                values[request] = plan.conclude(found)
    return values


def _is_finished(result: object, spec: ExperimentSpec) -> bool:
    return getattr(result, "runs", 0) == spec.runs


def _result_bytes(spec: ExperimentSpec) -> int:
    return spec.measure.result_bytes(spec.environment, spec.runs)
