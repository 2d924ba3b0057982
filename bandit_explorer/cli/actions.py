"""What each command does with its options."""

import argparse
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from bandit_explorer.api import experiments, files, notices
from bandit_explorer.api.decks import save_deck
from bandit_explorer.api.figures import save_figure
from bandit_explorer.base.errors import BanditError, inside
from bandit_explorer.base.storage import check_writable
from bandit_explorer.cli.class_options import (
    added_classes,
    file_and_class,
    say_what_is_recognised,
    with_added_classes,
)
from bandit_explorer.cli.output import print_rows, print_text, progress_bar, warn
from bandit_explorer.experiments.execution import run_experiment
from bandit_explorer.experiments.regret import RegretMeasure
from bandit_explorer.experiments.spec import ExperimentSpec
from bandit_explorer.io import library
from bandit_explorer.io.documents import permission
from bandit_explorer.io.documents.document_scenarios import Document, with_scenarios
from bandit_explorer.io.exports import format_limits, round_series, round_tables
from bandit_explorer.lessons.lesson import Lesson
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation import assumptions, figure_request
from bandit_explorer.presentation.figure_spec import format_of
from bandit_explorer.presentation.view import tables
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.state import OPTIONS
from bandit_explorer.simulation.run import play


def run(options: argparse.Namespace) -> None:
    """Print every round of one run. A figure given as FILE supplies the run that it showed."""
    document = _read_document(options)
    scenario = files.scenario_of(document, options.file, options.page)
    run_number = options.run
    if run_number is None:
        run_number = document.view.run if isinstance(document, Scene) else 1
    played = play(scenario, run_number)
    for trace in played.traces:
        trace.record()  # Any fault of a user's class is then raised before the first row.
    notices.warn_of_assumptions(assumptions.broken(scenario))
    print_rows(tables.run_table(played))


def bounds(options: argparse.Namespace) -> None:
    """Print the regret bounds. With --run, they are for the random means that this run draws."""
    scenario = read_scenario(options)
    if options.run is not None:
        with inside(field="run"):
            scenario = scenario.sampled(OPTIONS["run"].read(options.run, scenario))
    notices.warn_of_assumptions(assumptions.broken(scenario))
    print_rows(tables.bounds_table(scenario))


def compare(options: argparse.Namespace) -> None:
    """Print each policy's regret over many runs, and save a figure if -o names one."""
    scenario = experiments.with_runs(read_scenario(options), options.runs)
    _check_figure(options, scenario, "mean-regret")
    if options.output:
        # `experiments.compare` gives its own warnings of broken assumptions.
        with progress_bar() as progress:
            comparison = experiments.compare(
                scenario, scenario.runs, workers=options.workers, progress=progress
            )
        print_rows(tables.comparison_table(scenario, comparison))
        save_figure(comparison, options.output, **_figure_choices(options))
        return
    # Without a figure no curves are needed, and the experiment is cheaper.
    notices.warn_of_assumptions(assumptions.broken(scenario))
    specs = ExperimentSpec.of(scenario, scenario.runs, RegretMeasure(detailed=False))
    with progress_bar() as progress:
        results = run_experiment(specs, options.workers, progress=progress)
    print_rows(tables.comparison_table(scenario, (results[spec] for spec in specs)))


def sweep(options: argparse.Namespace) -> None:
    """Print a comparison at each value of one number, and save a figure if -o names one.

    With --worst-gaps, each value is tried at every one of those gaps, and the worst is reported.
    """
    if options.values and options.range:
        raise BanditError("give --values or --range, not both")
    scenario = read_scenario(options)
    _check_figure(options, scenario, "sweep")
    keys = ("vary", "values", "runs", "worst_gaps", "last")
    settings = {key: getattr(options, key) for key in keys}
    if options.range:
        settings |= options.range  # It was parsed into start, stop, points and spacing.
    with inside(file=options.file), progress_bar() as progress:
        scenario = experiments.with_sweep(scenario, settings)
        result = experiments.sweep(scenario, workers=options.workers, progress=progress)
    print_rows(tables.sweep_table(result))
    if options.output:
        save_figure(result, options.output, **_figure_choices(options))


def export(options: argparse.Namespace) -> None:
    """Save a figure or a lesson's deck. For a PDF of rounds, print a Beamer frame that shows it."""
    document = _read_document(options)
    choices = _figure_choices(options)
    if isinstance(document, Lesson):
        choices |= {"page": options.page, "beats": options.beats, "notes": options.notes}
        with progress_bar() as progress:
            save_deck(document, options.output, progress=progress, **choices)
        return
    if options.beats or options.notes:
        raise BanditError("is no lesson, so it has no beats and no notes", file=options.file)
    scenario = files.scenario_of(document, options.file, options.page)
    with progress_bar() as progress:
        save_figure(document, options.output, progress=progress, **choices)
    if options.rounds and format_of(options.output) == "pdf":
        pages = len(round_series.read(options.rounds, scenario.environment))
        print_text(round_tables.beamer(Path(options.output).name, pages))


def check(options: argparse.Namespace) -> int:
    """Print where a class departs from a built-in policy. The exit status is 1 if it does."""
    if options.regret:
        raise BanditError("would change nothing, since check measures no regret", "--regret")
    scenario = read_scenario(options)
    candidates = scenario.classes
    added = {file_and_class(policy) for policy in added_classes(options)}
    if added:
        candidates = [policy for policy in candidates if file_and_class(policy) in added]
    if len(candidates) != 1:
        raise BanditError("name one class to check, as in --python mine.py:Mine")
    with progress_bar() as progress:
        departures = experiments.check(
            scenario, candidates[0], options.policy, options.runs, progress=progress
        )
    print_rows(tables.check_table(departures))
    return 1 if departures else 0


def lessons(options: argparse.Namespace) -> None:
    """Print the list of the built-in lessons."""
    rows: list[tables.Row] = [["name", "title", "pages"]]
    for name in library.LESSONS:
        lesson = library.built_in(name)
        assert isinstance(lesson, Lesson)
        rows.append([name, lesson.title, len(lesson.pages)])
    print_rows(rows)


def with_file_options(document: Document, options: argparse.Namespace) -> Document:
    """The document with the measure of --regret and the classes of --python."""
    if options.regret:
        document = with_scenarios(document, partial(replace, regret=options.regret))
    added = added_classes(options)
    if added:
        document = with_scenarios(document, partial(with_added_classes, added=added))
    return document


def _read_document(options: argparse.Namespace) -> Document:
    """FILE as the options ask for it, or an error if it has code that is not allowed."""
    document = files.read(options.file, allow_code=options.allow_code, warn=warn)
    document = with_file_options(document, options)
    with inside(file=options.file):
        permission.require(document, "add --allow-code")
    say_what_is_recognised(document)
    return document


def read_scenario(options: argparse.Namespace) -> Scenario:
    """The scenario of FILE, or of its --page, as the options ask for it."""
    return files.scenario_of(_read_document(options), options.file, options.page)


def _check_figure(options: argparse.Namespace, scenario: Scenario, usual_view: str) -> None:
    """Check the figure's options before an experiment that may be long.

    `usual_view` is the chart that the command draws if the options name none.
    """
    choices = figure_request.given(_figure_choices(options))
    if not options.output:
        if choices:
            raise BanditError("is for a figure; name one with -o", next(iter(choices)))
        return
    format = format_of(options.output)
    base = figure_request.usual_scene(scenario)
    request = figure_request.request(base, choices, usual_view, format)
    format_limits.check(format, request.spec, frames=None, arms=len(scenario.arms))
    check_writable(options.output)


def _figure_choices(options: argparse.Namespace) -> dict[str, Any]:
    """The options that are keywords of `save_figure`. One that was not given is None."""
    return {key: value for key, value in vars(options).items() if key in figure_request.CHOICES}
