"""Running an experiment to its end, for a script or a command."""

from collections.abc import Iterable
from concurrent.futures import Executor
from contextlib import ExitStack

from bandit_explorer.base.errors import inside
from bandit_explorer.base.limits import MAX_WORKERS
from bandit_explorer.base.parameters import Number
from bandit_explorer.experiments.batch import Progress
from bandit_explorer.experiments.runners import Crew, ExecutorCrew, cores
from bandit_explorer.experiments.schedule import Found, measure
from bandit_explorer.experiments.summary import Trial

_WORKERS = Number("Workers", "", 1, MAX_WORKERS, whole=True)
_WORTH_WORKERS_S = 1.0  # starting them takes about half of this


def conduct(
    trials: Iterable[Trial],
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Found:
    with inside("workers"):
        size = int(_WORKERS.clean(cores() if workers is None else workers) or 1)
    with ExitStack() as cleanup:

        def crew_for(seconds: float) -> Crew:
            if executor is not None:
                return ExecutorCrew(executor, size)
            if size == 1 or seconds < _WORTH_WORKERS_S:
                return Crew()
            from bandit_explorer.experiments.workers import Workers

            crew = Workers(size)
            cleanup.callback(crew.close)
            return crew

        return measure(trials, crew_for, progress or (lambda share: None))
