"""The public functions that simulate a scenario. Rounds, runs and policies count from 1."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

from bandit_explorer.api import files, notices
from bandit_explorer.api.arguments import SCENARIO_OR_FILE, checked
from bandit_explorer.base.errors import BanditError, inside, quoted
from bandit_explorer.base.progress import Progress, ignore_progress
from bandit_explorer.base.storage import PathLike
from bandit_explorer.experiments.check import USUAL_RUNS as USUAL_CHECKS
from bandit_explorer.experiments.check import Departure, findings, words_on_t
from bandit_explorer.experiments.comparison import Comparison
from bandit_explorer.experiments.execution import run_experiment
from bandit_explorer.experiments.request import usual_runs
from bandit_explorer.experiments.sweeps import SweepPlan, SweepResult
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.model.sweep import tidied_vary
from bandit_explorer.presentation import assumptions
from bandit_explorer.presentation.view import tables
from bandit_explorer.presentation.view.state import OPTIONS
from bandit_explorer.simulation.run import play
from bandit_explorer.simulation.trace import Trace


@checked()
def simulate(scenario: Scenario, *, run: int = 1) -> tuple[Trace, ...]:
    """One trace for each policy, in order. All the policies meet the same rewards.

    Args:
        scenario: The arms, the policies, the horizon and the seed.
        run: Which of the scenario's runs to play, from 1. Each run has rewards of its own.
    """
    traces = play(scenario, run).traces
    notices.warn_of_assumptions(assumptions.broken(scenario))
    return traces


@checked()
def bounds(scenario: Scenario) -> list[tables.BoundRow]:
    """Every regret bound for every policy, at the horizon.

    Args:
        scenario: The arms, the policies and the horizon.
    """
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

    Neither `workers` nor `executor` changes a result.

    Args:
        scenario: The arms, the policies, the horizon and the seed.
        runs: The number of runs. By default it is the scenario's, or 1,000 if that has one run.
        workers: The number of processes for a long experiment, by default one for each core.
            With an `executor`, it is that executor's size.
        executor: An executor to use in place of the app's own processes.
        progress: A function that is told the share done, and may raise to stop the work.
    """
    scenario = with_runs(scenario, runs)
    notices.warn_of_assumptions(assumptions.broken(scenario))
    results = run_experiment(Comparison.specs(scenario), workers, executor, progress)
    return Comparison.of(scenario, results)


def with_runs(scenario: Scenario, runs: int | None) -> Scenario:
    """The scenario with this number of runs, or with the usual number for a comparison."""
    return replace(scenario, runs=usual_runs(scenario) if runs is None else runs)


@checked()
def sweep(
    scenario: Scenario,
    vary: str | None = None,
    values: Sequence[float] | None = None,
    runs: int | None = None,
    *,
    worst_gaps: Sequence[float] | None = None,
    last: int | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> SweepResult:
    """Compare the policies at each value of one number.

    Args:
        scenario: Its own sweep supplies any of the next five that is not given.
        vary: The number, such as "horizon", "gap", "arms" or "arms.1.p". With "own", each policy's
            own parameter is varied, as in a parameter study.
        values: The values to try.
        runs: The number of runs at each value.
        worst_gaps: If they are given, a policy's result at a value is its worst over these gaps.
        last: If it is given, only so many rounds at the end of each run are scored.
        workers: As for `compare`.
        executor: As for `compare`.
        progress: As for `compare`.
    """
    settings = {
        "vary": vary,
        "values": values,
        "runs": runs,
        "worst_gaps": worst_gaps,
        "last": last,
    }
    plan = SweepPlan(with_sweep(scenario, settings))
    notices.warn_of_assumptions(assumptions.broken_in_sweep(plan))
    return plan.result(run_experiment(plan.specs, workers, executor, progress))


def with_sweep(scenario: Scenario, settings: Mapping[str, Any]) -> Scenario:
    """The scenario with these fields of its `Sweep` set. A setting that is None is left alone."""
    given = {key: value for key, value in settings.items() if value is not None}
    if scenario.sweep is None:
        if "vary" not in given:
            raise BanditError(
                "is missing; say what to vary, such as horizon, gap or arms.1.mean", "vary"
            )
    else:
        saved_vary = scenario.sweep.vary
        vary = tidied_vary(str(given.get("vary", saved_vary)))
        if vary.lower() != saved_vary.lower():
            scenario = replace(scenario, sweep=None)  # Its values were those of another number.
    if not (scenario.sweep or "values" in given or "start" in given):
        raise BanditError("are missing; say which values to try", "values")
    return scenario.swept(**given)


def _as_python_policy(value: object) -> PythonPolicy:
    if isinstance(value, PythonPolicy):
        return value
    if not isinstance(value, type | str):
        raise BanditError(f'must be a class, or text such as "mine.py:Mine", not {quoted(value)}')
    return PythonPolicy(value)


@checked(scenario=SCENARIO_OR_FILE, candidate=_as_python_policy)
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

    The list is empty if the two agree in every run. If they differ only in that the class has
    t − 1 for t, a warning says so.

    Args:
        scenario: A scenario, its file, or a built-in name.
        candidate: The class to check, or text such as "mine.py:Mine".
        policy: Which of the scenario's policies the class should match, from 1.
        runs: The number of runs to try.
        allow_code: Whether the Python policies that the scenario's file names may run.
        progress: As for `compare`.
    """
    if not isinstance(scenario, Scenario):
        scenario = files.load(scenario, allow_code=allow_code)
    with inside("policy"):
        position = OPTIONS["policy"].read(policy, scenario)
    reference = scenario.policies[position]
    notices.warn_of_assumptions(assumptions.broken(scenario, [position]))
    runs = replace(scenario, runs=runs).runs  # The scenario's own field checks the number.
    if progress is None:
        progress = ignore_progress
    found = findings(scenario, _as_python_policy(candidate), reference, runs, progress)
    if found.only_counts_t_differently:
        notices.warn(words_on_t(scenario.policy_headings[position]))
    return found.departures
