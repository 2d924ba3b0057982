"""The public functions that simulate, read and save, and open the window."""

import gc
import os
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from pathlib import Path
from typing import Any

from bandit_explorer.api import display, notices
from bandit_explorer.api.arguments import checked, path_or, scenario_first
from bandit_explorer.base.errors import BanditError, inside, quoted
from bandit_explorer.base.storage import PathLike
from bandit_explorer.experiments.check import USUAL_RUNS as USUAL_CHECKS
from bandit_explorer.experiments.check import Departure, departures
from bandit_explorer.experiments.comparison import Comparison
from bandit_explorer.experiments.execution import run_experiment
from bandit_explorer.experiments.request import usual_runs
from bandit_explorer.experiments.sweeps import SweepPlan, SweepResult
from bandit_explorer.io import document_file, library, permission, slips
from bandit_explorer.io.tables.limits import is_table
from bandit_explorer.lessons.lesson import Lesson
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.model.scenario import Scenario, example
from bandit_explorer.model.sweep import tidied_vary
from bandit_explorer.presentation import assumptions
from bandit_explorer.presentation.view import tables
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.state import OPTIONS
from bandit_explorer.simulation.run import play
from bandit_explorer.simulation.trace import Trace

Progress = Callable[[float], None]
Warn = Callable[[str], None]

_SCENARIO_OR_FILE = path_or(Scenario, "a Scenario, a file or a built-in name")


def _candidate(value: object) -> PythonPolicy:
    if not isinstance(value, type | str | PythonPolicy):
        raise BanditError(f'must be a class, or text such as "mine.py:Mine", not {quoted(value)}')
    return value if isinstance(value, PythonPolicy) else PythonPolicy(value)


@checked()
def simulate(scenario: Scenario, *, run: int = 1) -> tuple[Trace, ...]:
    """One trace for each policy, in order, all on the tape of the given run."""
    traces = play(scenario, run).traces
    notices.warn_of_assumptions(assumptions.broken(scenario))
    return traces


@checked()
def bounds(scenario: Scenario) -> list[tables.BoundRow]:
    """Every bound for every policy, at the horizon."""
    notices.warn_of_assumptions(assumptions.broken(scenario))
    return tables.bounds(scenario)


@checked()
def compare(
    scenario: Scenario,
    runs: int | None = None,
    *,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """A `Summary` for each policy, in order, of runs 1 to `runs`.

    `runs` is by default the scenario's, or 1,000 if that has one run. A long experiment goes to
    `workers` processes, by default one a core; or to any `executor`, which `workers` then says the
    size of. Neither changes a result. `progress` hears the share done, and may raise to stop.
    """
    scenario = with_runs(scenario, runs)
    notices.warn_of_assumptions(assumptions.broken(scenario))
    return Comparison.of(
        scenario, run_experiment(Comparison.specs(scenario), workers, executor, progress)
    )


def with_runs(scenario: Scenario, runs: int | None) -> Scenario:
    return replace(scenario, runs=usual_runs(scenario) if runs is None else runs)


@checked()
def sweep(
    scenario: Scenario,
    vary: str | None = None,
    values: Sequence[float] | None = None,
    runs: int | None = None,
    *,
    worst_gaps: Sequence[float] | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> SweepResult:
    """Compare the policies at each of the `values` of a number such as "horizon" or "arms.1.p".

    "own" varies each policy's own parameter, as a parameter study does.
    With `worst_gaps`, each policy's result at a point is its worst over those gaps. What is not
    given comes from the scenario's own sweep. The last three are as for `compare`.
    """
    plan = SweepPlan(
        with_sweep(scenario, vary=vary, values=values, runs=runs, worst_gaps=worst_gaps)
    )
    notices.warn_of_assumptions(assumptions.broken_in_sweep(plan))
    return plan.result(run_experiment(plan.specs, workers, executor, progress))


def with_sweep(scenario: Scenario, **settings: Any) -> Scenario:
    """The scenario with those of the sweep's settings that are not None."""
    given = {key: value for key, value in settings.items() if value is not None}
    saved = scenario.sweep
    if saved is None and "vary" not in given:
        raise BanditError(
            "is missing; say what to vary, such as horizon, gap or arms.1.mean", "vary"
        )
    if saved and tidied_vary(str(given.get("vary", saved.vary))).lower() != saved.vary.lower():
        scenario = replace(scenario, sweep=None)  # its values were those of another number
    if not (scenario.sweep or "values" in given or "start" in given):
        raise BanditError("are missing; say which values to try", "values")
    return scenario.swept(**given)


@checked(scenario=_SCENARIO_OR_FILE, candidate=_candidate)
def check(
    scenario: Scenario | PathLike,
    candidate: type | PythonPolicy | str,
    policy: int = 1,
    runs: int = USUAL_CHECKS,
    *,
    allow_code: bool = False,
    progress: Progress | None = None,
) -> list[Departure]:
    """Where a class first pulls an arm that a built-in policy could not have, in each run.

    `policy` counts the scenario's, from 1. The list is empty if the two agree in every run.
    """
    if not isinstance(scenario, Scenario):
        scenario = load(scenario, allow_code=allow_code)
    with inside("policy"):
        position = OPTIONS["policy"].read(policy, scenario)
    reference = scenario.policies[position]
    notices.warn_of_assumptions(assumptions.broken(scenario, [position]))
    runs = replace(scenario, runs=runs).runs
    own = _candidate(candidate)
    return list(departures(scenario, own, reference, runs, progress or (lambda share: None)))


def read(
    path: PathLike, *, allow_code: bool, warn: Warn = notices.warn
) -> Scenario | Lesson | Scene:
    if _is_a_table(path):
        problem = "is a table; make a scenario of it first, with the import command or import_table"
        raise BanditError(problem, file=os.fspath(path))
    document = library.read(path)
    for notice in slips.notices(document):
        warn(f"{os.fspath(path)}: {notice}")
    return permission.allowed(document) if allow_code is True else document


def read_for_window(
    path: PathLike, *, allow_code: bool, warn: Warn = notices.warn
) -> Scenario | Lesson | Scene:
    """What the window starts with. A table is offered there, over the example."""
    return example() if _is_a_table(path) else read(path, allow_code=allow_code, warn=warn)


def _is_a_table(path: PathLike) -> bool:
    try:
        return Path(path).is_file() and is_table(path)
    except OSError as error:  # a name that is too long, or a folder that may not be entered
        raise BanditError(f"cannot be read: {error.strerror}", file=os.fspath(path)) from None


@checked()
def load(path: PathLike, *, page: int | None = None, allow_code: bool = False) -> Scenario:
    """Read a scenario from a file, a figure or a built-in name; from a lesson, that of a `page`.

    Its Python policies are held back unless `allow_code` is given. A fault raises `BanditError`,
    naming the file and the field.
    """
    return scenario_of(read(path, allow_code=allow_code), path, page)


def scenario_of(document: Scenario | Lesson | Scene, path: PathLike, page: int | None) -> Scenario:
    with inside(file=os.fspath(path)):
        if isinstance(document, Lesson):
            return document.page(1 if page is None else page).scenario
        if page is not None:
            raise BanditError("is a scenario, which has no pages")
    return document.scenario if isinstance(document, Scene) else document


@checked(scenario=scenario_first)
def save(scenario: Scenario, path: PathLike) -> None:
    """Write a scenario file. If that fails, a file already there stays as it was."""
    file = Path(path)
    is_picture = file.suffix.lower() in library.PICTURES and file.is_file()
    if is_picture and not document_file.text_at(file).startswith("version"):
        problem = "is a picture, which a scenario would replace; did you mean save_figure?"
        raise BanditError(problem, file=os.fspath(path))
    if document_file.holds_a_lesson(file):
        problem = "is a lesson, whose pages a scenario would replace; choose another name"
        raise BanditError(problem, file=os.fspath(path))
    document_file.write(scenario, path)


@checked(scenario=_SCENARIO_OR_FILE)
def show(scenario: Scenario | PathLike | None = None, *, allow_code: bool = False) -> None:
    """Open the window on a scenario, a file, a built-in name or the example, until it closes."""
    if scenario is None or isinstance(scenario, Scenario):
        open_window(scenario or example(), None)
    else:
        open_window(read_for_window(scenario, allow_code=allow_code), scenario)


def open_window(document: Scenario | Lesson | Scene, path: PathLike | None) -> None:
    path = None if path is None or library.is_built_in(path) else path
    was_collecting = gc.isenabled()
    gc.disable()  # the window collects on its own timer, and loading Qt makes no garbage

    def run() -> None:
        from bandit_explorer.app.startup import run_window

        run_window(document, path)

    try:
        display.application(needs_screen=True)
        display.on_qt_thread(run)
    finally:
        if was_collecting:
            gc.enable()
