"""The public functions that tie the layers together."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

from bandit_explorer import display
from bandit_explorer.core import cursor, library
from bandit_explorer.core.diagrams import notice_for
from bandit_explorer.core.errors import BanditError, inside
from bandit_explorer.core.experiments.comparison import Comparison
from bandit_explorer.core.experiments.staffing import conduct
from bandit_explorer.core.experiments.sweeping import SweepPlan, SweepResult
from bandit_explorer.core.figures import FigureSpec, format_of
from bandit_explorer.core.notation import NOTATIONS
from bandit_explorer.core.options import CHARTS, USUAL_RUNS, Options
from bandit_explorer.core.parameters import Choice, Number
from bandit_explorer.core.picture import Results
from bandit_explorer.core.proofs import subject
from bandit_explorer.core.scenario import Scenario, example
from bandit_explorer.core.scene import Scene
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
    arm: int | None = None,
    epsilon: float | None = None,
    notation: str = "short",
    progress: Progress | None = None,
) -> None:
    """Write a PNG, SVG or PDF, or the figure's numbers as CSV, as the suffix says.

    It needs no display. It draws a scenario, or the result of `compare` or `sweep`; an experiment
    that the view needs and is not given is run first. `view` is one of the command line's, by
    default the dashboard or a result's own chart. The figure shows the choice made in `round` of
    `run`, or else that run finished. `policy` (from 1) picks whose arms and bounds are drawn, and
    `beside` a second policy whose arms stand next to them. `arm` and `epsilon` are a proof's.
    """
    from bandit_explorer.core import figure_numbers
    from bandit_explorer.core.staging import picture_of

    format, spec = format_of(path), FigureSpec("dashboard", *size, theme)
    scenario, results = _subject(scenario)
    usual = {SweepResult: "sweep", Comparison: "mean-regret"}.get(type(results), "dashboard")
    spec = replace(spec, view=usual if view is None else view)
    for key, number, most in (
        ("policy", policy, len(scenario.policies)),
        ("beside", beside, len(scenario.policies)),
        ("arm", arm, len(scenario.arms)),
    ):
        with inside(key):
            Number("", "", 1, most, whole=True, optional=key != "policy").clean(number)
    if beside == policy:
        raise BanditError("must be another policy than the one drawn", "beside")
    with inside("epsilon"):
        subject.EPSILON.clean(epsilon)
    with inside("notation"):
        notation = Choice("", "", NOTATIONS).clean(notation)
    chart = Options().chart_for(scenario.runs if spec.view == "dashboard" else 1)
    options = Options(
        notation=notation,
        chart=spec.view if spec.view in CHARTS else chart,
        beside=beside and int(beside) - 1,
        arm=arm and int(arm) - 1,
        epsilon=epsilon,
    )
    if options.chart == "counts" and epsilon is not None:
        with inside("epsilon"):
            gap = subject.epsilon_range(scenario.setting, options)
            Number("", "", 0, gap, above_low=True, below_high=True).clean(epsilon)
    if options.needs != {SweepResult: "sweep", Comparison: "comparison"}.get(type(results)):
        results = None
    if options.needs == "comparison" and results is None:
        scenario = with_runs(scenario, None)
    elif options.needs == "sweep":
        scenario = with_sweep(scenario)
    moment = cursor.end(scenario.horizon)
    if round is not None:
        moment = cursor.Cursor(scenario.setting.check_round(round))
    selected = subject.policy(scenario, options.chart, int(policy) - 1)
    if format != "csv":
        display.application(needs_screen=False)
    picture = picture_of(Scene(scenario, moment, options, selected, run), progress, results)
    if spec.view in CHARTS and (notice := notice_for(picture)):
        raise BanditError(notice, "view")
    if format == "csv":
        data = figure_numbers.csv(picture, spec.view)
    else:
        from bandit_explorer.views.export import Figure, encode

        data = encode(Figure(picture, spec.view), spec, format)
    write_atomically(path, data)


def _subject(given: Scenario | Comparison | SweepResult) -> tuple[Scenario, Results]:
    return (given, None) if isinstance(given, Scenario) else (given.scenario, given)


def save_deck(
    lesson: PathLike,
    path: PathLike,
    *,
    page: int | None = None,
    size: tuple[int, int] = (1920, 1080),
    theme: str = "light",
    notation: str | None = None,
    progress: Progress | None = None,
) -> None:
    """Print a lesson, given by its file or its built-in name, as a PDF deck; or one `page` of it.

    Each page stands as it does after its last beat. One page may be in any format of `save_figure`.
    """
    from bandit_explorer.core.lessons.printing import final_picture, final_pictures

    format, spec, read = (
        format_of(path),
        FigureSpec("dashboard", *size, theme),
        library.read(lesson),
    )
    if isinstance(read, Scenario):
        raise BanditError("is a scenario, not a lesson", file=os.fspath(lesson))
    if page is None and format != "pdf":
        raise BanditError(
            "must end in .pdf for a whole lesson; or choose a page", file=os.fspath(path)
        )
    read = replace(read, notation=read.notation if notation is None else notation)
    display.application(needs_screen=False)
    from bandit_explorer.views import deck, export

    if page is None:
        data = deck.encode_deck(read, final_pictures(read, progress), spec)
    else:
        figure = deck.page_figure(read, page, final_picture(read, page, progress))
        data = export.encode(figure, spec, format)
    write_atomically(path, data)


def load(path: PathLike, *, page: int | None = None) -> Scenario:
    """Read a scenario from a file, or by a built-in name; from a lesson, that of a `page`.

    A fault raises `BanditError`, naming the file and the field.
    """
    read = library.read(path)
    with inside(file=os.fspath(path)):
        if not isinstance(read, Scenario):
            return read.page(1 if page is None else page).scenario
        if page is not None:
            raise BanditError("is a scenario, which has no pages")
    return read


def save(scenario: Scenario, path: PathLike) -> None:
    """Write a scenario file. If that fails, a file already there stays as it was."""
    library.write(scenario, path)


def show(scenario: Scenario | PathLike | None = None) -> None:
    """Open the window on a scenario, a file, a built-in name or the example, until it closes."""
    given, path = example() if scenario is None else scenario, None
    document = given if isinstance(given, Scenario) else library.read(given)
    if not (isinstance(given, Scenario) or library.is_built_in(given)):
        path = given
    display.application(needs_screen=True)
    from bandit_explorer.app.startup import run_window

    run_window(document, path)
