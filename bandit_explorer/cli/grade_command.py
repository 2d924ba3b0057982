"""The command `grade`: its options, and what it does."""

import argparse
from pathlib import Path

from bandit_explorer.api import grading
from bandit_explorer.base.errors import BanditError, inside
from bandit_explorer.base.storage import check_writable
from bandit_explorer.cli.actions import read_scenario
from bandit_explorer.cli.class_options import given_arguments, method_names
from bandit_explorer.cli.flags import Add, number, whole_number
from bandit_explorer.cli.output import print_rows, progress_bar, warn
from bandit_explorer.experiments.grading.gradebook import Gradebook
from bandit_explorer.experiments.grading.settings import NO_SANDBOX, USUAL_RUNS
from bandit_explorer.io.gradebook_file import gradebook_table, write_gradebook

NOTES = (
    "Each submission runs in a process of its own, on the same luck. Here --argument, --setup, "
    "--choose and --update are for the submissions. Naming FOLDER allows its code to run. "
    + NO_SANDBOX
)
_MOST_SKIPPED_LISTED = 10


def grade_options(add: Add) -> None:
    add("folder", metavar="FOLDER", help="a .py file, a notebook or a subfolder for each student")
    add("--policy", type=int, metavar="N", help="the built-in one that each must match, if any")
    add("--runs", type=whole_number, metavar="R", help=f"default: the file's, else {USUAL_RUNS}")
    about = "seconds for all of a submission's runs (default: 1 for 1,000 rounds, and at least 30)"
    add("--time-limit", type=number, metavar="S", help=about)
    about = "the class to take from a submission that has several"
    add("--class", dest="class_name", default="", metavar="NAME", help=about)
    add("-o", "--output", metavar="OUT", help="the gradebook as .csv, for a spreadsheet")


def grade(options: argparse.Namespace) -> None:
    """Print the gradebook of a folder, and save it if -o names a file."""
    with inside("--argument"):
        arguments = given_arguments(options.argument)
    methods = method_names(options)
    for_the_file: dict[str, object] = vars(options) | {"argument": []} | dict.fromkeys(methods)
    scenario = read_scenario(argparse.Namespace(**for_the_file))
    if options.output:
        _check_output(options.output)
    with progress_bar() as progress:
        book = grading.grade(
            scenario,
            options.folder,
            options.policy,
            options.runs,
            time_limit=options.time_limit,
            arguments=arguments,
            class_name=options.class_name,
            progress=progress,
            **methods,
        )
    _warn_of_skipped_files(book)
    print_rows(gradebook_table(book))
    if options.output:
        write_gradebook(book, options.output)


def _check_output(path: str) -> None:
    """Refuse a file that could not be written, before a grading that may be long."""
    if Path(path).suffix.lower() != ".csv":
        raise BanditError("must end in .csv", file=path)
    check_writable(path)


def _warn_of_skipped_files(book: Gradebook) -> None:
    """Name the files that have no row, since one of them may be a student's archive."""
    if not book.skipped:
        return
    listed = ", ".join(book.skipped[:_MOST_SKIPPED_LISTED])
    if len(book.skipped) > _MOST_SKIPPED_LISTED:
        listed += f", and {len(book.skipped) - _MOST_SKIPPED_LISTED:,} more"
    warn(f"only .py files, notebooks and subfolders are graded, and not: {listed}")
