"""Running an experiment to its end, for a script or a command."""

from collections.abc import Iterable
from concurrent.futures import Executor
from contextlib import ExitStack

from bandit_explorer.base.errors import BanditError, inside
from bandit_explorer.base.limits import MAX_WORKERS
from bandit_explorer.base.parameters import Number
from bandit_explorer.base.progress import Progress, ignore_progress
from bandit_explorer.experiments.runners import ClassFault, ExecutorRunner, Runner, cores
from bandit_explorer.experiments.schedule import can_be_shared, run_specs
from bandit_explorer.experiments.spec import ExperimentSpec, Found

_WORKERS = Number("Workers", "", 1, MAX_WORKERS, whole=True)
_WORTH_WORKERS_S = 1.0  # Starting the workers takes about half of this.


def run_experiment(
    specs: Iterable[ExperimentSpec],
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Found:
    """Give the result of each spec. Any processes that this starts have ended when it returns.

    Args:
        specs: What to measure.
        workers: How many processes may share the work. By default there is one for each core.
        executor: The caller's own executor, to be used in place of new processes.
        progress: Hears the share that is done.
    """
    with inside("workers"):
        size = cores() if workers is None else workers
        _WORKERS.clean(size)
    size = int(size)
    specs = list(dict.fromkeys(specs))
    with ExitStack() as cleanup:

        def runner_for(seconds: float) -> Runner:
            """The runner for work that is forecast to take so many `seconds` in all."""
            if executor is not None:
                return ExecutorRunner(executor, size)
            if size == 1 or seconds < _WORTH_WORKERS_S or not can_be_shared(specs, size):
                return Runner()
            return _start_workers(size, cleanup)

        try:
            return run_specs(specs, runner_for, progress or ignore_progress)
        except ClassFault as fault:  # A script is promised the one public error.
            raise BanditError(fault.problem, fault.field, fault.file) from None


def _start_workers(size: int, cleanup: ExitStack) -> Runner:
    """Worker processes that `cleanup` closes, unless this process may not have any."""
    # These load multiprocessing, which a short command should not wait for.
    from bandit_explorer.base.processes import may_have_children
    from bandit_explorer.experiments.workers import Workers

    if not may_have_children():
        return Runner()
    workers = Workers(size)
    cleanup.callback(workers.close)
    return workers
