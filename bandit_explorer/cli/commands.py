"""The commands that need no window: their options, and what each does."""

import argparse
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from bandit_explorer.api import functions
from bandit_explorer.api.figures import save_deck, save_figure
from bandit_explorer.base.cursor import PHASE
from bandit_explorer.base.errors import BanditError, inside, quoted
from bandit_explorer.base.limits import MAX_TEXT
from bandit_explorer.base.parameters import Choice, Flag, Number
from bandit_explorer.base.typed_numbers import parse_number
from bandit_explorer.experiments.check import USUAL_RUNS
from bandit_explorer.experiments.execution import run_experiment
from bandit_explorer.experiments.summary import ExperimentSpec
from bandit_explorer.io import library, permission, round_series, round_tables
from bandit_explorer.io.tables.limits import is_table
from bandit_explorer.lessons.lesson import Lesson
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.model.scenario import REGRET, Scenario
from bandit_explorer.presentation import figure_request
from bandit_explorer.presentation.charts.registry import VIEWS, charts_needing
from bandit_explorer.presentation.figure_spec import PRESETS, THEMES, format_of
from bandit_explorer.presentation.view import tables
from bandit_explorer.presentation.view.scales import SCALES
from bandit_explorer.presentation.view.scene import Scene
from bandit_explorer.presentation.view.state import OPTIONS, Option
from bandit_explorer.simulation.run import play

Add = Callable[..., object]  # a parser's `add_argument`
LIST_FLAGS = ("--values", "--range", "--worst-gaps")  # whose value may start with a minus sign


_OF_EVERY_FIGURE = ("policy", "detail", "spread")  # options of each command that draws


class Command(NamedTuple):
    summary: str
    add_options: Callable[[Add], None]
    act: Callable[[argparse.Namespace], int | None]  # may give an exit status
    takes_file: bool = True


def _typed(read: Callable[[str], Any]) -> Callable[[str], Any]:
    def convert(text: str) -> Any:
        try:
            return read(text)
        except BanditError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return convert


@_typed
def _whole(text: str) -> float:
    return parse_number(text, whole=True)


@_typed
def _list(text: str) -> list[float]:
    return [parse_number(word) for word in re.split(r"\s*,\s*|\s+", text.strip(", "))]


@_typed
def _range(text: str) -> dict[str, Any]:
    words = text.split(":")
    spacing = words.pop().strip() if len(words) == 4 else "linear"
    if len(words) != 3:
        raise BanditError(f"write it like 0:1:21 or 100:10000:5:log, not {quoted(text)}")
    numbers = zip(("start", "stop", "points"), map(parse_number, words), strict=True)
    return {"spacing": spacing, **dict(numbers)}


@_typed
def _size(text: str) -> tuple[int, int] | str:
    if text.strip().lower() in PRESETS:
        return text.strip().lower()
    match = re.fullmatch(r"\s*(\d{1,9})\s*[xX×]\s*(\d{1,9})\s*", text)
    if not match:
        raise BanditError(f"write it like 1920x1080, or {', '.join(PRESETS)}; not {quoted(text)}")
    return int(match[1]), int(match[2])


def _view_option(add: Add, option: Option) -> None:
    declared = option.parameter
    how: dict[str, Any] = {"type": int, "metavar": "N"}
    if isinstance(declared, Flag):
        how = {"action": argparse.BooleanOptionalAction}
    elif isinstance(declared, Choice):
        how = {"choices": declared.options}
    elif isinstance(declared, Number) and not declared.whole:
        how = {"type": _typed(parse_number), "metavar": "X"}
    words = declared.help[:1].lower() + declared.help[1:].rstrip(".")
    add(f"--{option.flag.replace('_', '-')}", help=words, **how)


def _figure_options(add: Add, views: list[str], *, required: bool = False) -> None:
    """Add a figure's options. None has a default, so a figure given as FILE keeps what it had."""
    what = "a .png, .svg or .pdf figure; a .gif or .mp4; or numbers as .csv or .tex"
    add("-o", "--output", required=required, metavar="OUT", help=what)
    add("--view", choices=views, help=f"default: {views[0]}")
    add("--size", type=_size, metavar="WxH", help=f"default: 1920x1080; or {', '.join(PRESETS)}")
    add("--dpi", type=int, metavar="N", help="pixels to the inch (default 96, or the preset's)")
    add("--text-size", type=_typed(parse_number), metavar="X", help="from 0.5 to 1.5 (default 1)")
    add("--theme", choices=THEMES, help="default: light, on white")
    add("--transparent", action="store_const", const=True, help="no background")
    for part in ("title", "legend", "metadata"):
        add(f"--{part}", action=argparse.BooleanOptionalAction, help=f"with or without the {part}")
    add("--cursor", action="store_const", const=True, help="a line on the chart at the round")
    add("--scale", choices=SCALES, help="of the chart")
    add("--bounds", metavar="ID,ID", help="the bounds to draw, or none")
    for name in _OF_EVERY_FIGURE:
        _view_option(add, OPTIONS[name])


def _export_options(add: Add) -> None:
    _figure_options(add, list(VIEWS), required=True)
    add("--round", type=int, metavar="N", help="the round to show (default: the finished run)")
    add("--rounds", metavar="A:B", help="a frame a round; A:B:10 every tenth; A:B:log40 log spaced")
    add("--phase", choices=PHASE.options, help="default: draw")
    add("--exercise", action="store_const", const=True, help="leave a table's last round blank")
    add("--answers", action="store_const", const=True, help="that exercise's answer key")
    add("--beats", action="store_true", help="print a lesson's page once for every beat")
    add("--notes", action="store_true", help="print a lesson's notes under each page")
    add("--fps", type=_typed(parse_number), metavar="X", help="of a GIF or MP4 (default 5)")
    for name, option in OPTIONS.items():
        if option.flag and name not in _OF_EVERY_FIGURE:
            _view_option(add, option)


def _experiment_options(add: Add, needs: str, runs: str) -> None:
    add("--runs", type=_whole, metavar="R", help=f"default: the file's, else {runs}")
    add("--workers", type=int, metavar="W", help="processes for a long one (default: one a core)")
    _figure_options(add, charts_needing(needs))


def _sweep_options(add: Add) -> None:
    add("--vary", metavar="PATH", help="horizon, gap, own, or one like arms.1.p, policies.2.c")
    add("--values", type=_list, metavar="A,B,...", help="the values to try")
    add("--range", type=_range, metavar="A:B:N[:log]", help="or: N values from A to B")
    add("--worst-gaps", type=_list, metavar="A,B,...", help="report the worst of these gaps")
    _experiment_options(add, "sweep", "200")


def _check_options(add: Add) -> None:
    add("--policy", type=int, default=1, metavar="N", help="the built-in one to match (default 1)")
    add("--runs", type=_whole, default=USUAL_RUNS, metavar="R", help=f"default: {USUAL_RUNS}")


def _import_options(add: Add) -> None:
    add("table", metavar="TABLE", help="a CSV, TSV or Excel file")
    add("-o", "--output", metavar="OUT", help="the scenario to write, as .toml")
    for flag, about in (
        ("--arm", "which arm a row is about: a heading, or a number from 1"),
        ("--reward", "its reward; with --out-of, its successes"),
        ("--weight", "how many observations the row stands for"),
        ("--out-of", "the trials that the successes are out of"),
    ):
        add(flag, metavar="COLUMN", help=about)
    add("--win", metavar="TEXT", help="if the reward is a word, the one that counts as 1")
    add("--wide", action="store_true", help="each column is an arm")
    add("--columns", nargs="+", default=(), metavar="COLUMN", help="only these are arms")
    add("--top", type=_whole, metavar="N", help="keep the N most observed arms (at most 200)")
    add("--sheet", metavar="NAME", help="of a workbook (default: the first with a table)")
    add("--header", type=int, metavar="ROW", help="the header's row, or 0 for none")
    add("--decimal", metavar="point|comma", help="the decimal mark, if the numbers leave it open")
    add("--encoding", metavar="NAME", help="of a text file, such as cp1250")


def file_options(add: Add) -> None:
    """Add the options that go with any FILE."""
    add("--regret", choices=REGRET.options, help="what it is measured against, if means change")
    add("--allow-code", action="store_true", help="run the Python policies that FILE names")
    about = "add a class as a policy, and allow that class alone"
    add("--python", action="append", default=[], metavar="FILE:CLASS", help=about)


def added_classes(options: argparse.Namespace) -> list[PythonPolicy]:
    with inside("--python"):
        policies = [PythonPolicy(words) for words in dict.fromkeys(options.python)]
    return [replace(policy, name=policy.class_name[:MAX_TEXT]) for policy in policies]


def amended(
    document: Scenario | Lesson | Scene, options: argparse.Namespace
) -> Scenario | Lesson | Scene:
    """The document as `file_options` ask for it."""
    if options.regret:
        document = permission.with_scenarios(document, partial(replace, regret=options.regret))
    return permission.with_added(document, added_classes(options))


def _document(options: argparse.Namespace) -> Scenario | Lesson | Scene:
    """FILE as it is asked for, unless it has code that is not allowed."""
    document = amended(functions.read(options.file, allow_code=options.allow_code), options)
    with inside(file=options.file):
        permission.require(document, "add --allow-code")
    return document


def _scenario(options: argparse.Namespace) -> Scenario:
    return functions.scenario_of(_document(options), options.file, options.page)


def _check(options: argparse.Namespace) -> int:
    scenario, added = _scenario(options), added_classes(options)
    if len(candidates := added or scenario.classes) != 1:
        raise BanditError("name one class to check, as in --python mine.py:Mine")
    with _progress_bar() as progress:
        found = functions.check(
            scenario, candidates[0], options.policy, options.runs, progress=progress
        )
    _print(tables.check_table(found))
    return 1 if found else 0


def _import(options: argparse.Namespace) -> None:
    from bandit_explorer.io.tables import importing, layout, source, starter

    if options.output and is_table(options.output):  # which may be the only copy of the data
        raise BanditError(
            "is the name of a table; write the scenario as .toml", file=options.output
        )
    keys = ("arm", "reward", "weight", "out_of", "win", "wide")
    chosen = layout.Layout(**{k: getattr(options, k) for k in keys}, columns=tuple(options.columns))
    settings = {key: getattr(options, key) for key in ("header", "decimal", "top")}
    try:
        with _progress_bar() as bar:
            progress = bar or (lambda share: None)
            table = source.from_file(options.table, options.sheet, options.encoding, progress)
            found = importing.import_arms(table, chosen, **settings, flags=True, progress=progress)
    except BanditError as error:
        flag = f"--{error.field.replace('_', '-')}" if error.field in options else error.field
        raise BanditError(error.problem, flag, error.file) from None
    if options.output:
        functions.save(starter.starting_scenario(found.arms, table.name), options.output)
    for notice in found.notices:
        print(notice, file=sys.stderr)
    arms = zip(found.arms, found.observations, strict=True)
    rows = ([tables.inert(arm.name), arm.kind, count, arm.mean] for arm, count in arms)
    _print([["arm", "kind", "observations", "mean"], *rows])


def _lessons(options: argparse.Namespace) -> None:
    lessons = ((name, library.built_in(name)) for name in library.LESSONS)
    rows = ([name, lesson.title, len(vars(lesson)["pages"])] for name, lesson in lessons)
    _print([["name", "title", "pages"], *rows])


def _run(options: argparse.Namespace) -> None:
    read = _document(options)
    usual = read.view.run if isinstance(read, Scene) else 1
    scenario = functions.scenario_of(read, options.file, options.page)
    run = play(scenario, usual if options.run is None else options.run)
    for trace in run.traces:  # so that a class's fault comes before any row
        trace.record()
    _print(tables.run_table(run))


def _bounds(options: argparse.Namespace) -> None:
    scenario = _scenario(options)
    if options.run is not None:
        with inside("run"):
            scenario = scenario.drawn(OPTIONS["run"].read(options.run, scenario))
    _print(tables.bounds_table(scenario))


def _export(options: argparse.Namespace) -> None:
    read, choices = _document(options), _choices(options)
    with _progress_bar() as progress:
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
        _print_text(round_tables.beamer(Path(options.output).name, pages))


def _compare(options: argparse.Namespace) -> None:
    scenario = functions.with_runs(_scenario(options), options.runs)
    _check_figure(options, scenario, "mean-regret")
    if options.output:
        with _progress_bar() as progress:
            comparison = functions.compare(
                scenario, scenario.runs, workers=options.workers, progress=progress
            )
        _print(tables.comparison_table(scenario, comparison))
        save_figure(comparison, options.output, **_choices(options))
        return
    specs = ExperimentSpec.of(scenario, scenario.runs, detailed=False)
    with _progress_bar() as progress:
        found = run_experiment(specs, options.workers, progress=progress)
    _print(tables.comparison_table(scenario, (found[spec] for spec in specs)))


def _sweep(options: argparse.Namespace) -> None:
    if options.values and options.range:
        raise BanditError("give --values or --range, not both")
    scenario = _scenario(options)
    _check_figure(options, scenario, "sweep")
    settings = {key: getattr(options, key) for key in ("vary", "values", "runs", "worst_gaps")}
    with inside(file=options.file), _progress_bar() as progress:
        scenario = functions.with_sweep(scenario, **settings, **options.range or {})
        result = functions.sweep(scenario, workers=options.workers, progress=progress)
    _print(tables.sweep_table(result))
    if options.output:
        save_figure(result, options.output, **_choices(options))


def _check_figure(options: argparse.Namespace, scenario: Scenario, usual_view: str) -> None:
    """Check the figure's options before an experiment that may be long."""
    if options.output:
        choices = figure_request.given(_choices(options))
        spec = figure_request.form_for(choices, usual_view)
        round_series.check(format_of(options.output), spec, None, 1)
        figure_request.scene_for(figure_request.usual_scene(scenario), choices, spec.view)


def _choices(options: argparse.Namespace) -> Any:
    return {key: value for key, value in vars(options).items() if key in figure_request.CHOICES}


@contextmanager
def _progress_bar() -> Iterator[functions.Progress | None]:
    """A progress bar, on a terminal only, and only once the wait is long enough to notice."""
    if sys.stderr is None or not sys.stderr.isatty():
        yield None
        return
    from tqdm import tqdm

    shape = "{percentage:3.0f}% {bar} {elapsed} gone, {remaining} to go"
    with tqdm(total=1.0, bar_format=shape, delay=0.4, leave=False, miniters=0, smoothing=0) as bar:

        def advance(share: float) -> None:
            bar.update(min(share, 0.9999) - bar.n)

        yield advance


def _print(rows: Iterable[tables.Row]) -> None:
    _output(partial(tables.write_csv, rows))


def _print_text(text: str) -> None:
    _output(lambda stream: stream.write(text))


def _output(write: Callable[[TextIO], object]) -> None:
    if sys.stdout is None:
        raise BanditError("the output cannot be written: standard output is closed")
    try:
        write(sys.stdout)
        sys.stdout.flush()
    except OSError as error:
        # Python flushes once more on exit, which would fail again, noisily.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):  # a reader such as `head` has had enough
            raise BanditError(f"the output cannot be written: {error.strerror}") from None


COMMANDS = {
    "run": Command(
        "print every round of a run as CSV", partial(_view_option, option=OPTIONS["run"]), _run
    ),
    "bounds": Command(
        "print each policy's regret bounds at the horizon as CSV",
        partial(_view_option, option=OPTIONS["run"]),
        _bounds,
    ),
    "compare": Command(
        "print each policy's regret over many runs as CSV",
        lambda add: _experiment_options(add, "comparison", "1000"),
        _compare,
    ),
    "sweep": Command("the same at each value of one number", _sweep_options, _sweep),
    "export": Command("save a figure, or a lesson as a PDF deck", _export_options, _export),
    "check": Command("find where a class departs from a built-in policy", _check_options, _check),
    "import": Command("make a scenario from a table of rewards", _import_options, _import, False),
    "lessons": Command("list the built-in lessons as CSV", lambda add: None, _lessons, False),
}
