"""What each command does with its options."""

import argparse
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from bandit_explorer.api import functions, notices
from bandit_explorer.api.figures import save_deck, save_figure
from bandit_explorer.base.errors import BanditError, inside
from bandit_explorer.base.storage import check_writable
from bandit_explorer.cli.class_options import added_classes, with_added_classes
from bandit_explorer.cli.output import print_rows, print_text, progress_bar, warn
from bandit_explorer.experiments.execution import run_experiment
from bandit_explorer.experiments.summary import ExperimentSpec
from bandit_explorer.io import format_limits, library, permission, round_series, round_tables
from bandit_explorer.io.document_scenarios import with_scenarios
from bandit_explorer.lessons.lesson import Lesson
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation import assumptions, figure_request
from bandit_explorer.presentation.figure_spec import format_of
from bandit_explorer.presentation.view import tables
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.state import OPTIONS
from bandit_explorer.simulation.run import play


def amended(
    document: Scenario | Lesson | Scene, options: argparse.Namespace
) -> Scenario | Lesson | Scene:
    """The document as `file_options` ask for it."""
    if options.regret:
        document = with_scenarios(document, partial(replace, regret=options.regret))
    added = added_classes(options)
    if added:
        document = with_scenarios(document, partial(with_added_classes, added=added))
    return document


def _document(options: argparse.Namespace) -> Scenario | Lesson | Scene:
    """FILE as it is asked for, unless it has code that is not allowed."""
    read = functions.read(options.file, allow_code=options.allow_code, warn=warn)
    document = amended(read, options)
    with inside(file=options.file):
        permission.require(document, "add --allow-code")
    return document


def _scenario(options: argparse.Namespace) -> Scenario:
    return functions.scenario_of(_document(options), options.file, options.page)


def check(options: argparse.Namespace) -> int:
    if options.regret:
        raise BanditError("would change nothing, since check measures no regret", "--regret")
    scenario = _scenario(options)
    candidates = scenario.classes
    if added := {(policy.file, policy.class_name) for policy in added_classes(options)}:
        candidates = [own for own in candidates if (own.file, own.class_name) in added]
    if len(candidates) != 1:
        raise BanditError("name one class to check, as in --python mine.py:Mine")
    with progress_bar() as progress:
        found = functions.check(
            scenario, candidates[0], options.policy, options.runs, progress=progress
        )
    print_rows(tables.check_table(found))
    return 1 if found else 0


def lessons(options: argparse.Namespace) -> None:
    lessons = ((name, library.built_in(name)) for name in library.LESSONS)
    rows = ([name, lesson.title, len(vars(lesson)["pages"])] for name, lesson in lessons)
    print_rows([["name", "title", "pages"], *rows])


def run(options: argparse.Namespace) -> None:
    read = _document(options)
    usual = read.view.run if isinstance(read, Scene) else 1
    scenario = functions.scenario_of(read, options.file, options.page)
    run = play(scenario, usual if options.run is None else options.run)
    for trace in run.traces:  # so that a class's fault comes before any row
        trace.record()
    notices.warn_of_assumptions(assumptions.broken(scenario))
    print_rows(tables.run_table(run))


def bounds(options: argparse.Namespace) -> None:
    scenario = _scenario(options)
    if options.run is not None:
        with inside("run"):
            scenario = scenario.sampled(OPTIONS["run"].read(options.run, scenario))
    notices.warn_of_assumptions(assumptions.broken(scenario))
    print_rows(tables.bounds_table(scenario))


def export(options: argparse.Namespace) -> None:
    read, choices = _document(options), _choices(options)
    with progress_bar() as progress:
        if not isinstance(read, Scenario | Scene):
            choices |= {key: getattr(options, key) for key in ("page", "beats", "notes")}
            save_deck(read, options.output, progress=progress, **choices)
            return
        if options.beats or options.notes:
            raise BanditError("is no lesson, so it has no beats and no notes", file=options.file)
        scenario = functions.scenario_of(read, options.file, options.page)
        save_figure(read, options.output, progress=progress, **choices)
    if options.rounds and format_of(options.output) == "pdf":
        pages = len(round_series.read(options.rounds, scenario.environment))
        print_text(round_tables.beamer(Path(options.output).name, pages))


def compare(options: argparse.Namespace) -> None:
    scenario = functions.with_runs(_scenario(options), options.runs)
    _check_figure(options, scenario, "mean-regret")
    if options.output:
        with progress_bar() as progress:
            comparison = functions.compare(
                scenario, scenario.runs, workers=options.workers, progress=progress
            )
        print_rows(tables.comparison_table(scenario, comparison))
        save_figure(comparison, options.output, **_choices(options))
        return
    notices.warn_of_assumptions(assumptions.broken(scenario))
    specs = ExperimentSpec.of(scenario, scenario.runs, detailed=False)
    with progress_bar() as progress:
        found = run_experiment(specs, options.workers, progress=progress)
    print_rows(tables.comparison_table(scenario, (found[spec] for spec in specs)))


def sweep(options: argparse.Namespace) -> None:
    if options.values and options.range:
        raise BanditError("give --values or --range, not both")
    scenario = _scenario(options)
    _check_figure(options, scenario, "sweep")
    settings = {key: getattr(options, key) for key in ("vary", "values", "runs", "worst_gaps")}
    with inside(file=options.file), progress_bar() as progress:
        scenario = functions.with_sweep(scenario, **settings, **options.range or {})
        result = functions.sweep(scenario, workers=options.workers, progress=progress)
    print_rows(tables.sweep_table(result))
    if options.output:
        save_figure(result, options.output, **_choices(options))


def _check_figure(options: argparse.Namespace, scenario: Scenario, usual_view: str) -> None:
    """Check the figure's options before an experiment that may be long."""
    choices = figure_request.given(_choices(options))
    if not options.output:
        if choices:
            raise BanditError("is for a figure; name one with -o", next(iter(choices)))
        return
    format = format_of(options.output)
    base = figure_request.usual_scene(scenario)
    request = figure_request.request(base, choices, usual_view, format)
    format_limits.check(format, request.spec, None, 1)
    check_writable(options.output)


def _choices(options: argparse.Namespace) -> Any:
    return {key: value for key, value in vars(options).items() if key in figure_request.CHOICES}
