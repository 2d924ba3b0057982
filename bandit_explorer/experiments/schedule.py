"""Cutting specs into batches, and putting the batches' readings together again.

A job is all the runs of some specs that can share a batch engine. It is a `Batch` too, but often
too large to be played as one, so it is cut into batches by ranges of runs.
"""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import chain, islice, zip_longest

from bandit_explorer.base.progress import Progress, ignore_progress
from bandit_explorer.experiments.batch import Batch
from bandit_explorer.experiments.measure import Reading, Total
from bandit_explorer.experiments.runners import Runner
from bandit_explorer.experiments.spec import ExperimentSpec, Found

# Within these limits, a batch engine's arrays stay in the processor's cache.
_MOST_ROWS = 3000
_MOST_CELLS = 40_000  # rows × arms
_MOST_STATE_BYTES = 2**26  # The policy's state and the measure's may take so much in a batch.

_LONE_BATCH_S = 0.4  # Runs that are played one by one go in batches of about this length.
_WORTH_CUTTING = 0.85  # Each part of a batch must take less than this share of the whole's time.

_FIRST_NEWS_S = 0.12
_NEWS_INTERVAL_S = 0.2
_PILOT_GROWTH = 4  # Each pilot batch has so many times the runs of the one before.
_PILOTS_IN_A_JOB = 5  # A pilot must be so short that this many would fit in its job's time.


def run_specs(
    specs: Iterable[ExperimentSpec],
    runner_for: Callable[[float], Runner],
    progress: Progress = ignore_progress,
    news: Callable[[Found], None] | None = None,
) -> Found:
    """Play the specs' runs, and give the result of each spec.

    Args:
        specs: What to measure. One that is repeated is played once.
        runner_for: Picks the runner, given a forecast of the work in seconds.
        progress: Hears the share that is done.
        news: Hears the results so far, now and then. Small pilot batches then go first, which
            costs some time.
    """
    specs = list(dict.fromkeys(specs))
    jobs = _jobs(specs)
    if not jobs:
        return {}
    seconds = sum(map(_job_seconds, jobs))
    runner = runner_for(seconds)
    batches = _batches(jobs, runner.size, wants_news=news is not None)
    share_of_a_row = {_job_key(job): _job_seconds(job) / job.rows / seconds for job in jobs}

    def share_of(batch: Batch) -> float:
        return batch.rows * share_of_a_row[_job_key(batch)]

    results = _Results(specs)
    is_long = seconds > 2 * _FIRST_NEWS_S
    next_news = -math.inf
    with closing(runner.play(batches, share_of, progress)) as played:
        for batch, readings in played:
            results.add(batch, readings)
            is_unfinished = len(results.finished) < len(specs)
            if news and is_long and is_unfinished and time.monotonic() > next_news:
                news(results.so_far())
                next_news = time.monotonic() + _NEWS_INTERVAL_S
    return results.finished


def can_be_shared(specs: Sequence[ExperimentSpec], workers: int) -> bool:
    """Whether the specs give work to more than one of so many workers."""
    batches = chain.from_iterable(_even_batches(job, workers) for job in _jobs(specs))
    return len(list(islice(batches, 2))) > 1


class _Results:
    """The results of some specs, as their batches come in. Each spec's come in run order."""

    def __init__(self, specs: Iterable[ExperimentSpec]) -> None:
        self.finished: Found = {}
        self._unfinished: dict[ExperimentSpec, Total] = {}
        self._specs = {(s.policy, s.environment, s.seed, s.measure): s for s in specs}

    def add(self, batch: Batch, readings: Sequence[Reading]) -> None:
        for environment, reading in zip(batch.environments, readings, strict=True):
            spec = self._specs[batch.policy, environment, batch.seed, batch.measure]
            total = self._unfinished.get(spec)
            if total is None:
                total = self._unfinished[spec] = spec.measure.new_total(spec.policy, environment)
            total.add(reading)
            if total.runs == spec.runs:
                self.finished[spec] = self._unfinished.pop(spec).result()

    def so_far(self) -> Found:
        return self.finished | {spec: total.result() for spec, total in self._unfinished.items()}


def _jobs(specs: Sequence[ExperimentSpec]) -> list[Batch]:
    """The jobs that cover the specs, with the shortest horizon first."""
    groups: dict[Hashable, list[ExperimentSpec]] = defaultdict(list)
    for spec in specs:
        groups[_engine_key(spec)].append(spec)
    jobs = [job for group in groups.values() for job in _jobs_of_group(group)]
    return sorted(jobs, key=lambda job: job.environments[0].horizon)


def _engine_key(spec: ExperimentSpec) -> Hashable:
    """What specs must have in common to share a batch engine."""
    environment = spec.environment
    problem = spec.policy.problem(environment)
    kind_of_regret = environment.has_fixed_means, environment.best_fixed
    luck = spec.seed, spec.runs, environment.context
    return spec.policy, problem, kind_of_regret, luck, spec.measure


def _jobs_of_group(group: Sequence[ExperimentSpec]) -> Iterator[Batch]:
    """Deal the group's environments into jobs. Several share one only if all their runs fit."""
    spec = group[0]
    job = Batch(spec.policy, (spec.environment,), spec.seed, range(1, spec.runs + 1), spec.measure)
    environments = tuple(each.environment for each in group)
    most_environments = max(_most_rows(job) // spec.runs, 1)
    job_count = math.ceil(len(environments) / most_environments)
    for first in range(job_count):
        yield replace(job, environments=environments[first::job_count])


def _job_key(batch: Batch) -> Hashable:
    """What a job has in common with each of its batches."""
    return batch.policy, batch.environments


def _most_rows(job: Batch) -> int:
    """The most rows that one of the job's batches may have."""
    environment = job.environments[0]
    state_bytes = job.policy.as_played(environment).state_bytes(job.policy.problem(environment))
    state_bytes += job.measure.bytes_per_run(environment)
    by_cells = _MOST_CELLS // environment.arm_count
    by_state = _MOST_STATE_BYTES // (state_bytes + 1)  # A policy may have no state at all.
    return min(_MOST_ROWS, by_cells, by_state)


def _fewest_batches(job: Batch) -> int:
    return math.ceil(job.rows / _most_rows(job))


def _first_runs(job: Batch, count: int) -> Batch:
    return replace(job, runs=job.runs[:count])


def _first_part(job: Batch, parts: int) -> Batch:
    """The first batch, if the job is cut into so many equal parts."""
    return _first_runs(job, math.ceil(len(job.runs) / parts))


def _job_seconds(job: Batch) -> float:
    parts = _fewest_batches(job)
    return parts * _first_part(job, parts).seconds


def _batches(jobs: Sequence[Batch], workers: int, *, wants_news: bool) -> Iterator[Batch]:
    """All the jobs' batches, in the order in which they are to be played."""
    job_seconds = [_job_seconds(job) for job in jobs]
    all_seconds = sum(job_seconds)
    are_curves = all(job.measure.has_curves for job in jobs)
    cut = _batches_after_pilots if wants_news and are_curves else _even_batches
    each_job = [
        cut(job, workers * seconds / all_seconds)
        for job, seconds in zip(jobs, job_seconds, strict=True)
    ]
    if not are_curves:
        # A sweep has many points, which are best finished one after another.
        return chain.from_iterable(each_job)
    # A chart has a few curves, so their jobs take turns and they all sharpen together.
    in_turns = chain.from_iterable(zip_longest(*each_job))
    return (batch for batch in in_turns if batch is not None)


def _batches_after_pilots(job: Batch, workers: float) -> Iterator[Batch]:
    """Some small and growing pilot batches, which give early news, and then the rest."""
    size = 2
    while 2 * size < len(job.runs) and _first_runs(job, 2 * size).seconds < _FIRST_NEWS_S:
        size *= 2
    longest_pilot = _job_seconds(job) / _PILOTS_IN_A_JOB
    rest = job
    while _PILOT_GROWTH * size < len(rest.runs):
        pilot = _first_runs(rest, size)
        if pilot.seconds >= longest_pilot or pilot.rows > _most_rows(job) / 2:
            break
        yield pilot
        rest = replace(rest, runs=rest.runs[size:])
        size *= _PILOT_GROWTH
    yield from _even_batches(rest, workers)


def _even_batches(job: Batch, workers: float) -> Iterator[Batch]:
    """The job in batches of equal size. `workers` is its fair share of all the workers."""
    size = math.ceil(len(job.runs) / _batch_count(job, round(workers)))
    for start in range(0, len(job.runs), size):
        yield replace(job, runs=job.runs[start : start + size])


def _batch_count(job: Batch, workers: int) -> int:
    """Into how many batches the job is best cut, for so many workers."""
    fewest = _fewest_batches(job)
    largest = _first_part(job, fewest)
    if not largest.uses_batch_engine:
        return math.ceil(fewest * largest.seconds / _LONE_BATCH_S)
    if workers <= 1 or largest.seconds <= _LONE_BATCH_S:
        return fewest
    # The engine takes about as long for a few runs as for half as many, so cutting may not pay.
    if fewest == 1 and _first_part(job, workers).seconds >= _WORTH_CUTTING * largest.seconds:
        return 1
    return workers * math.ceil(fewest / workers)
