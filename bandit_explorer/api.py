"""The public functions that tie the layers together."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

from bandit_explorer import display
from bandit_explorer.core import cursor, figures
from bandit_explorer.core.errors import BanditError, inside
from bandit_explorer.core.experiments.comparison import Comparison
from bandit_explorer.core.experiments.staffing import conduct
from bandit_explorer.core.experiments.sweeping import SweepPlan, SweepResult
from bandit_explorer.core.figures import FigureSpec, format_of
from bandit_explorer.core.options import CHARTS, USUAL_RUNS, Options
from bandit_explorer.core.parameters import Number
from bandit_explorer.core.picture import Picture
from bandit_explorer.core.scenario import Scenario, example
from bandit_explorer.core.scenario_file import load
from bandit_explorer.core.simulation import play
from bandit_explorer.core.storage import PathLike, write_atomically
from bandit_explorer.core.trace import Trace

Progress = Callable[[float], None]


def simulate(scenario: Scenario, *, run: int = 1) -> tuple[Trace, ...]:
    """One trace for each policy, in order, all on the tape of the given run."""
    return play(scenario, run).traces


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
    return Comparison.of(
        scenario, conduct(Comparison.trials(scenario), workers, executor, progress)
    )


def with_runs(scenario: Scenario, runs: int | None) -> Scenario:
    usual = scenario.runs if scenario.runs > 1 else USUAL_RUNS
    return replace(scenario, runs=usual if runs is None else runs)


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

    With `worst_gaps`, each policy's result at a point is its worst over those gaps. What is not
    given comes from the scenario's own sweep. The last three are as for `compare`.
    """
    plan = SweepPlan(
        with_sweep(scenario, vary=vary, values=values, runs=runs, worst_gaps=worst_gaps)
    )
    return plan.result(conduct(plan.trials, workers, executor, progress))


def with_sweep(scenario: Scenario, **settings: Any) -> Scenario:
    """The scenario with those of the sweep's settings that are not None."""
    given = {key: value for key, value in settings.items() if value is not None}
    saved = scenario.sweep
    if saved is None and "vary" not in given:
        raise BanditError(
            "is missing; say what to vary, such as horizon, gap or arms.1.mean", "vary"
        )
    if saved and str(given.get("vary", saved.vary)).strip().lower() != saved.vary:
        scenario = replace(scenario, sweep=None)  # its values were those of another number
    if not (scenario.sweep or "values" in given or "start" in given):
        raise BanditError("are missing; say which values to try", "values")
    return scenario.swept(**given)


def save_figure(
    scenario: Scenario | Comparison | SweepResult,
    path: PathLike,
    *,
    view: str | None = None,
    round: int | None = None,
    size: tuple[int, int] = (1920, 1080),
    theme: str = "light",
    policy: int = 1,
    beside: int | None = None,
    run: int = 1,
    progress: Progress | None = None,
) -> None:
    """Write a PNG, SVG or PDF, or the figure's numbers as CSV, as the suffix says.

    It needs no display. It draws a scenario, or the result of `compare` or `sweep`; an experiment
    that the view needs and is not given is run first. `view` is "dashboard", "arms", "regret",
    "pulls", "mean-regret", "histogram", "best-arm", "decomposition" or "sweep"; by default the
    dashboard, or a result's own chart. `theme` is "light" or "dark". The figure shows the choice
    made in `round` of `run`, or else that run finished. `policy` (from 1) picks whose arms and
    bounds are drawn, and `beside` a second policy whose arms stand next to them.
    """
    results = None if isinstance(scenario, Scenario) else scenario
    scenario = scenario if isinstance(scenario, Scenario) else scenario.scenario
    usual = (
        "sweep" if isinstance(results, SweepResult) else "mean-regret" if results else "dashboard"
    )
    format, spec = format_of(path), FigureSpec(usual if view is None else view, *size, theme)
    position = Number("Policy", "", 1, len(scenario.policies), whole=True, optional=True)
    for key, number in (("policy", policy), ("beside", beside)):
        with inside(key):
            position.clean(number)
    if beside == policy:
        raise BanditError("must be another policy than the one drawn", "beside")
    moment = cursor.end(scenario.horizon)
    if round is not None:
        moment = cursor.Cursor(scenario.setting.check_round(round))
    chart = Options().chart_for(scenario.runs if spec.view == "dashboard" else 1)
    chart = spec.view if spec.view in CHARTS else chart
    options = Options(chart=chart, beside=None if beside is None else int(beside) - 1)
    if format != "csv":
        display.application(needs_screen=False)
    played = play(scenario, run)
    if options.needs == "comparison" and not isinstance(results, Comparison):
        results = compare(scenario, progress=progress)
    elif options.needs == "sweep" and not isinstance(results, SweepResult):
        results = sweep(scenario, progress=progress)
    picture = Picture(played, int(policy) - 1, moment, options, results)
    if format == "csv":
        data = figures.csv(picture, spec.view)
    else:
        from bandit_explorer.views.export import encode

        data = encode(picture, spec, format)
    write_atomically(path, data)


def show(scenario: Scenario | PathLike | None = None) -> None:
    """Open the window on a scenario, a scenario file or the example, and wait until it closes."""
    path = None
    if scenario is None:
        scenario = example()
    elif not isinstance(scenario, Scenario):
        path, scenario = scenario, load(scenario)
    display.application(needs_screen=True)
    from bandit_explorer.app.startup import run_window

    run_window(scenario, path)
