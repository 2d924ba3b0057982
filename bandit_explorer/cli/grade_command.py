"""The command `grade`: its options, and what it does."""

import argparse
import copy
from collections.abc import Iterable
from pathlib import Path

from bandit_explorer.api import display, figures, grading
from bandit_explorer.base.errors import BanditError, inside
from bandit_explorer.base.names import first_few
from bandit_explorer.base.storage import check_writable
from bandit_explorer.cli.actions import read_scenario
from bandit_explorer.cli.class_options import given_arguments, method_names
from bandit_explorer.cli.flags import Add, number, whole_number
from bandit_explorer.cli.output import print_rows, progress_bar, warn
from bandit_explorer.experiments.grading.gradebook import Gradebook
from bandit_explorer.experiments.grading.settings import NO_SANDBOX, USUAL_RUNS
from bandit_explorer.io.grading.gradebook_file import gradebook_table, write_gradebook

NOTES = (
    "Each submission runs in a process of its own, on the same luck. Here --argument, --setup, "
    "--choose and --update are for the submissions. Naming FOLDER allows its code to run. "
    + NO_SANDBOX
)
_LEADERBOARD_SUFFIXES = (".png", ".svg", ".pdf", ".html")


def grade_options(add: Add) -> None:
    add("folder", metavar="FOLDER", help="each student's .py file, notebook, zip or subfolder")
    add("--policy", type=int, metavar="N", help="the built-in one that each must match, if any")
    about = "with --policy, also accept a t that counts the pulls so far, as in Auer's UCB1"
    add("--either-t", action="store_true", help=about)
    add("--runs", type=whole_number, metavar="R", help=f"default: the file's, else {USUAL_RUNS}")
    about = "seconds for all of a submission's runs (default: 1 for 1,000 rounds, and at least 30)"
    add("--time-limit", type=number, metavar="S", help=about)
    about = "the class to take from a submission that has several"
    add("--class", dest="class_name", default="", metavar="NAME", help=about)
    about = "the leaderboard as .png, .svg, .pdf or .html; or the gradebook as .csv"
    add("-o", "--output", metavar="OUT", help=about)
    about = "with or without the students' names on that leaderboard (default: with)"
    add("--names", action=argparse.BooleanOptionalAction, help=about)
    add("--reports", metavar="DIR", help="write a report for each student into this folder")


def grade(options: argparse.Namespace) -> None:
    """Print the gradebook of a folder, and save whatever -o and --reports ask for."""
    with inside("--argument"):
        arguments = given_arguments(options.argument)
    methods = method_names(options)
    scenario = read_scenario(_without_class_settings(options, methods))
    _check_outputs(options)
    with progress_bar() as progress:
        book = grading.grade(
            scenario,
            options.folder,
            options.policy,
            options.runs,
            either_t=options.either_t,
            time_limit=options.time_limit,
            arguments=arguments,
            class_name=options.class_name,
            progress=progress,
            **methods,
        )
    _warn_of_skipped_files(book)
    print_rows(gradebook_table(book))
    if options.reports:
        grading.save_reports(book, options.reports)
    if _is_leaderboard(options.output):
        figures.save_figure(book, options.output, names=options.names)
    elif options.output:
        write_gradebook(book, options.output)


def _without_class_settings(
    options: argparse.Namespace, methods: Iterable[str]
) -> argparse.Namespace:
    """The options less those for the submissions, which other commands give to --python."""
    remaining = copy.copy(options)
    remaining.argument = []
    for role in methods:
        setattr(remaining, role, None)
    return remaining


def _is_leaderboard(path: str | None) -> bool:
    return path is not None and Path(path).suffix.lower() in _LEADERBOARD_SUFFIXES


def _check_outputs(options: argparse.Namespace) -> None:
    """Refuse what could not be written, before a grading that may be long."""
    path = options.output
    if _is_leaderboard(path):
        display.application(needs_screen=False)
    elif path and Path(path).suffix.lower() != ".csv":
        raise BanditError(f"must end in {', '.join(_LEADERBOARD_SUFFIXES)} or .csv", file=path)
    elif options.names is False:
        raise BanditError("is for a leaderboard, such as -o board.png", "--no-names")
    if path:
        check_writable(path)
    if options.reports:
        # Every command loads this module, and none of the others should wait for the reports' code.
        from bandit_explorer.io.grading.student_reports import make_reports_folder

        make_reports_folder(options.reports, options.folder)


def _warn_of_skipped_files(book: Gradebook) -> None:
    """Name the files that have no row, since one may be all that a student has handed in."""
    if book.skipped:
        listed = first_few(book.skipped)
        warn(f"only .py files, notebooks, zips and subfolders are graded, and not: {listed}")
