"""Cutting specs into batches, and putting the batches' outcomes together again."""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import chain, islice, zip_longest
from typing import Any

from bandit_explorer.experiments.batch import Batch, Progress
from bandit_explorer.experiments.probe import NOTHING_PROBED, Reading
from bandit_explorer.experiments.runners import Runner
from bandit_explorer.experiments.summary import Accumulator, ExperimentSpec

_MOST_ROWS, _MOST_CELLS = 3000, 40_000  # of a batch engine, which then stays in the cache
_MOST_STATE = 2**26  # bytes of a policy's own, in one batch
_LONE_BATCH_S = 0.4
_WORTH_CUTTING = 0.85  # of a batch's time, which its parts must beat
_FIRST_NEWS_S, _NEWS_INTERVAL_S = 0.12, 0.2

Found = dict[ExperimentSpec, Any]  # a Standing; or, for a spec with a probe, what was Probed


def measure(
    specs: Iterable[ExperimentSpec],
    runner_for: Callable[[float], Runner],
    progress: Progress = lambda share: None,
    news: Callable[[Found], None] | None = None,
) -> Found:
    """Run the specs. `runner_for` picks the runner, given a forecast in seconds.

    `news` hears the results so far, now and then. Small batches then go first, at some cost.
    """
    specs = list(dict.fromkeys(specs))
    jobs = _jobs(specs)
    if not jobs:
        return {}
    runner = runner_for(total := sum(map(_seconds, jobs)))
    # A few curves sharpen together; a sweep's many points are finished one after another.
    together = all(spec.detailed for spec in specs)
    plans = [
        _cut(job, runner.size * _seconds(job) / total, bool(news) and together) for job in jobs
    ]
    rounds = chain.from_iterable(zip_longest(*plans) if together else plans)
    found: Found = {}
    accumulators: dict[ExperimentSpec, Accumulator] = {}
    runs = {
        (job.policy, environment): len(job.runs) for job in jobs for environment in job.environments
    }
    rates = {(job.policy, job.environments): _seconds(job) / job.rows / total for job in jobs}
    told = -math.inf

    def share(batch: Batch) -> float:
        return batch.rows * rates[batch.policy, batch.environments]

    with closing(runner.play(filter(None, rounds), share, progress)) as played:
        for batch, outcomes in played:
            for environment, outcome in zip(batch.environments, outcomes, strict=True):
                wanted = runs[batch.policy, environment]
                spec = ExperimentSpec(
                    batch.policy, environment, batch.seed, wanted, batch.detailed, batch.probe
                )
                if isinstance(outcome, Reading):
                    found[spec] = found.get(spec, NOTHING_PROBED).plus(batch.rows, outcome)
                    continue
                accumulators.setdefault(spec, Accumulator(spec)).add(outcome)
                if accumulators[spec].runs == wanted:
                    found[spec] = accumulators.pop(spec).result()
            worth_telling = total > 2 * _FIRST_NEWS_S and _unfinished(specs, found)
            if news and worth_telling and time.monotonic() > told + _NEWS_INTERVAL_S:
                news(
                    found
                    | {spec: accumulator.result() for spec, accumulator in accumulators.items()}
                )
                told = time.monotonic()
    return found


def can_be_shared(specs: Sequence[ExperimentSpec], workers: int) -> bool:
    """Whether there is work for more than one of so many workers."""
    batches = (batch for job in _jobs(specs) for batch in _cut(job, workers, pilots=False))
    return len(list(islice(batches, 2))) > 1


def _unfinished(specs: Sequence[ExperimentSpec], found: Found) -> bool:
    return len(found) < len(specs) or any(got.runs < spec.runs for spec, got in found.items())


def _most_rows(job: Batch) -> int:
    environment = job.environments[0]
    state_bytes = job.policy.init(job.policy.problem(environment), 1).nbytes
    return min(_MOST_ROWS, _MOST_CELLS // environment.arm_count, _MOST_STATE // (state_bytes + 1))


def _jobs(specs: Sequence[ExperimentSpec]) -> list[Batch]:
    """One outsize batch for each group of specs that can share a batch engine; quick ones first."""
    alike: dict[Hashable, list[ExperimentSpec]] = defaultdict(list)
    for spec in specs:
        policy, environment = spec.policy, spec.environment
        posed = policy.problem(environment), environment.has_fixed_means, environment.best_fixed
        alike[policy, posed, spec.seed, spec.runs, spec.detailed, spec.probe].append(spec)
    jobs = []
    for group in alike.values():
        policy, environment, seed, runs, detailed, probe = group[0]
        job = Batch(policy, (environment,), seed, range(1, runs + 1), detailed, probe)
        parts = math.ceil(len(group) / max(_most_rows(job) // runs, 1))
        for part in range(parts):
            jobs.append(replace(job, environments=tuple(t.environment for t in group[part::parts])))
    return sorted(jobs, key=lambda job: job.environments[0].horizon)


def _seconds(job: Batch) -> float:
    parts = math.ceil(job.rows / _most_rows(job))
    return parts * replace(job, runs=job.runs[: math.ceil(len(job.runs) / parts)]).seconds


def _cut(job: Batch, workers: float, pilots: bool) -> Iterator[Batch]:
    """A job's batches in the order of their runs, for the job's fair share of the workers."""

    def first(count: int) -> Batch:
        return replace(job, runs=left[:count])

    left, size = job.runs, 2
    while pilots and 2 * size < len(left) and first(2 * size).seconds < _FIRST_NEWS_S:
        size *= 2
    while pilots and 4 * size < len(left) and first(size).seconds < _seconds(job) / 5:
        if first(size).rows > _most_rows(job) / 2:
            break
        yield first(size)
        left, size = left[size:], 4 * size
    parts = math.ceil(len(left) * len(job.environments) / _most_rows(job))
    if not (whole := first(math.ceil(len(left) / parts))).uses_batch_engine:
        parts = math.ceil(parts * whole.seconds / _LONE_BATCH_S)
    elif whole.seconds > _LONE_BATCH_S and (hands := round(workers)) > 1:
        # A round of a few runs takes about as long as a round of half as many.
        shared = first(math.ceil(len(left) / hands))
        if parts > 1 or shared.seconds < _WORTH_CUTTING * whole.seconds:
            parts = hands * math.ceil(parts / hands)
    size = math.ceil(len(left) / parts)
    for start in range(0, len(left), size):
        yield replace(job, runs=left[start : start + size])
