"""Grading every submission in a folder, on all the cores."""

import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from bandit_explorer.base.errors import BanditError, inside
from bandit_explorer.base.limits import MAX_SUBMISSION_BYTES
from bandit_explorer.base.parameters import Number
from bandit_explorer.base.progress import Progress, ignore_progress
from bandit_explorer.base.storage import PathLike
from bandit_explorer.experiments.check import why_not
from bandit_explorer.experiments.execution import run_experiment
from bandit_explorer.experiments.grading import messages, settings
from bandit_explorer.experiments.grading.gradebook import (
    Grade,
    Gradebook,
    Reference,
    Status,
    ranked,
)
from bandit_explorer.experiments.grading.hosted_work import MEASURE, warm_up
from bandit_explorer.experiments.grading.marking import Assignment, mark
from bandit_explorer.experiments.grading.submissions import Submission, find_submissions, policy_of
from bandit_explorer.experiments.runners import cores
from bandit_explorer.experiments.spec import ExperimentSpec
from bandit_explorer.model.class_code.arguments import ArgumentsTable
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.simulation.confined.host import Launcher, Limits

_POLL_S = 0.05


def grade_folder(
    scenario: Scenario,
    folder: PathLike,
    *,
    policy: int | None = None,
    runs: int | None = None,
    either_t: bool = False,
    time_limit: float | None = None,
    arguments: Mapping[str, Any] | None = None,
    names: Mapping[str, str] | None = None,
    progress: Progress = ignore_progress,
    on_grade: Callable[[Grade], None] = lambda grade: None,
) -> Gradebook:
    """Grade a folder. Every process that this starts has ended when it returns or raises.

    Args:
        scenario: It gives the arms, the horizon and the seed. Its policies are the references.
        folder: Its code is run, so the user must have allowed that.
        policy: Which of the scenario's policies each submission must match, from 1, if any.
        runs: The number of runs. By default it is as `settings.usual_runs` says.
        either_t: Whether a submission also matches if its t counts the pulls so far.
        time_limit: The seconds that a submission has for all its runs. By default it is as
            `settings.usual_time_limit` says.
        arguments: Each is given to every class whose constructor takes it.
        names: Any of a `PythonPolicy`'s `class_name`, `setup`, `choose` and `update`.
        progress: Hears the share that is done, on the calling thread. It may raise to cancel.
        on_grade: Hears each grade as it is settled, without its rank, on the calling thread.
    """
    scenario = replace(scenario, runs=settings.usual_runs(scenario) if runs is None else runs)
    position = None if policy is None else _position_to_match(scenario, policy)
    if either_t and policy is None:
        raise BanditError("needs a policy to match", "either_t")
    with inside("arguments"):
        cleaned = ArgumentsTable("", "").clean({} if arguments is None else arguments)
    assignment = Assignment(scenario, position, cleaned, _checked_names(names or {}), either_t)
    limits = _limits(scenario, time_limit)
    submissions, skipped = find_submissions(folder)
    with closing(_Grading(assignment, limits, len(submissions), progress, on_grade)) as grading:
        for submission in submissions:
            grading.add(submission)
        references = _references(scenario, grading.report_references)
        grades = grading.finish()
    return Gradebook(
        scenario=scenario,
        folder=str(Path(folder).absolute()),
        grades=ranked([grades[submission.name] for submission in submissions]),
        references=references,
        policy=None if position is None else position + 1,
        skipped=tuple(skipped),
    )


def _position_to_match(scenario: Scenario, policy: int) -> int:
    with inside("policy"):
        Number("Policy", "", 1, len(scenario.policies), whole=True).clean(policy)
        position = int(policy) - 1
        if reason := why_not(scenario.policies[position], scenario.environment):
            raise BanditError(reason)
    return position


def _checked_names(names: Mapping[str, str]) -> dict[str, str]:
    """The names, once it is known that a mistake in one will not be blamed on every student."""
    checked = {}
    for key, name in names.items():
        with inside(key):
            checked[key] = str(PythonPolicy.parameters()[key].clean(name))
    return checked


def _limits(scenario: Scenario, time_limit: float | None) -> Limits:
    if time_limit is None:
        seconds = settings.usual_time_limit(scenario)
        return Limits(seconds, settings.USUAL_ROUND_LIMIT_S, MAX_SUBMISSION_BYTES)
    with inside("time_limit"):
        settings.TIME_LIMIT.clean(time_limit)
    return Limits(time_limit, time_limit, MAX_SUBMISSION_BYTES)


def _references(scenario: Scenario, progress: Progress) -> tuple[Reference, ...]:
    specs = ExperimentSpec.of(scenario, scenario.runs, MEASURE)
    standings = run_experiment(specs, progress=progress)
    return tuple(
        Reference(label, standings[spec].regret_mean, standings[spec].regret_se)
        for label, spec in zip(scenario.policy_labels, specs, strict=True)
    )


class _Cancelled(Exception):
    """The grades are no longer wanted."""


class _Grading:
    """Submissions that are being graded. For each core, a thread watches one process at a time."""

    def __init__(
        self,
        assignment: Assignment,
        limits: Limits,
        count: int,
        progress: Progress,
        on_grade: Callable[[Grade], None],
    ) -> None:
        self._assignment = assignment
        self._count = count
        self._progress = progress
        self._on_grade = on_grade
        self._grades: dict[str, Grade] = {}
        self._shares: dict[str, float] = {}  # This has the share done of each submission.
        self._references_share = 0.0
        self._finished: SimpleQueue[Future[Grade]] = SimpleQueue()
        self._is_cancelled = threading.Event()
        size = min(cores(), count)
        preparation = partial(warm_up, assignment.scenario.environment, assignment.reference)
        self._launchers = [Launcher(limits, preparation) for _ in range(size)]
        self._idle_launchers = list(self._launchers)
        self._threads = ThreadPoolExecutor(size, "grading")

    def add(self, submission: Submission) -> None:
        """Read a submission, and have it graded once a core is free."""
        self._shares[submission.name] = 0.0
        try:
            policy = policy_of(submission, self._assignment.names)
        except BanditError as error:
            message = messages.of_error(error, submission)
            failure = messages.summary_of(error)
            self._settle(Grade(submission.name, Status.ERROR, message=message, failure=failure))
        else:
            future = self._threads.submit(self._mark, submission, policy)
            future.add_done_callback(self._finished.put)
        self._report()

    def report_references(self, share: float) -> None:
        """Take the progress of the reference policies, which count as one more submission."""
        self._references_share = share
        self._report()

    def finish(self) -> dict[str, Grade]:
        """Wait for all the grades, and give them by name."""
        self.report_references(1.0)
        while len(self._grades) < self._count:
            with suppress(Empty):
                self._settle(self._finished.get(timeout=_POLL_S).result())
            self._report()
        return self._grades

    def close(self) -> None:
        """Stop whatever is still being graded, and end every process."""
        self._is_cancelled.set()
        self._threads.shutdown(cancel_futures=True)
        for launcher in self._launchers:
            launcher.close()

    def _report(self) -> None:
        while not self._finished.empty():
            self._settle(self._finished.get().result())
        self._progress((sum(self._shares.values()) + self._references_share) / (self._count + 1))

    def _settle(self, grade: Grade) -> None:
        self._grades[grade.submission] = grade
        self._shares[grade.submission] = 1.0
        self._on_grade(grade)

    def _mark(self, submission: Submission, policy: PythonPolicy) -> Grade:
        """Grade one submission. This runs on one of the threads."""

        def note(share: float) -> None:
            if self._is_cancelled.is_set():
                raise _Cancelled
            self._shares[submission.name] = max(self._shares[submission.name], min(share, 1))

        launcher = self._idle_launchers.pop()
        try:
            return mark(submission, policy, self._assignment, launcher, note)
        finally:
            self._idle_launchers.append(launcher)
