"""Running an experiment to its end, for a script or a command."""

from collections.abc import Iterable
from concurrent.futures import Executor
from contextlib import ExitStack

from bandit_explorer.base.errors import BanditError, inside
from bandit_explorer.base.limits import MAX_WORKERS
from bandit_explorer.base.parameters import Number
from bandit_explorer.experiments.batch import Progress
from bandit_explorer.experiments.runners import ClassFault, ExecutorRunner, Runner, cores
from bandit_explorer.experiments.schedule import Found, can_be_shared, measure
from bandit_explorer.experiments.summary import ExperimentSpec

_WORKERS = Number("Workers", "", 1, MAX_WORKERS, whole=True)
_WORTH_WORKERS_S = 1.0  # starting them takes about half of this


def run_experiment(
    specs: Iterable[ExperimentSpec],
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Found:
    with inside("workers"):
        size = int(_WORKERS.clean(cores() if workers is None else workers) or 1)
    specs = list(dict.fromkeys(specs))
    with ExitStack() as cleanup:

        def runner_for(seconds: float) -> Runner:
            if executor is not None:
                return ExecutorRunner(executor, size)
            if size == 1 or seconds < _WORTH_WORKERS_S or not can_be_shared(specs, size):
                return Runner()
            from bandit_explorer.base.processes import may_have_children
            from bandit_explorer.experiments.workers import Workers

            if not may_have_children():
                return Runner()
            runner = Workers(size)
            cleanup.callback(runner.close)
            return runner

        try:
            return measure(specs, runner_for, progress or (lambda share: None))
        except ClassFault as fault:  # A script is promised the one public error.
            raise BanditError(fault.problem, fault.field, fault.file) from None
