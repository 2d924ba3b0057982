"""The `import` command: its options, and what it does with them."""

import argparse
import os
from dataclasses import fields

from bandit_explorer.api import files, notices
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.progress import ignore_progress
from bandit_explorer.base.storage import check_writable
from bandit_explorer.cli.flags import Add, whole_number
from bandit_explorer.cli.output import print_rows, progress_bar, tell
from bandit_explorer.io import library
from bandit_explorer.io.documents import document_file
from bandit_explorer.io.pictures import lesson_pictures
from bandit_explorer.io.tables.limits import is_table
from bandit_explorer.presentation import assumptions
from bandit_explorer.presentation.view import tables


def import_options(add: Add) -> None:
    add("table", nargs="+", metavar="TABLE", help="a CSV, TSV or Excel file, or several; or a PDF")
    add("-o", "--output", metavar="OUT", help="the scenario or lesson to write, as .toml")
    for flag, about in (
        ("--arm", "which arm a row is about: a heading, or a number from 1"),
        ("--reward", "its reward; with --out-of or --failures, its successes"),
        ("--weight", "how many observations the row stands for"),
        ("--out-of", "the trials that the successes are out of"),
        ("--failures", "the failures beside the successes"),
        ("--unit", "whom a row is about, so that each counts once; or 'row'"),
    ):
        add(flag, metavar="COLUMN", help=about)
    add("--win", metavar="TEXT", help="if the reward is a word, the one that counts as 1")
    add("--empty", metavar="skip|zero", help="leave out a row with an empty reward, or count 0")
    add("--wide", action="store_true", help="each column is an arm")
    add("--columns", nargs="+", default=(), metavar="COLUMN", help="only these are arms")
    add("--replay", action="store_true", help="with --wide: round t pays row t's cell")
    add("--label", metavar="COLUMN", help="each label is an arm, which pays 1 on its rows")
    for_label = {"nargs": "+", "default": ()}
    add("--features", **for_label, metavar="COLUMN", help="what is seen before a label is chosen")
    add("--cuts", **for_label, type=float, metavar="X", help="cut a numeric label into ranges")
    add("--top", type=whole_number, metavar="N", help="keep the N most observed arms (at most 200)")
    add("--sheet", metavar="NAME", help="of a workbook (default: the first with a table)")
    add("--header", type=int, metavar="ROW", help="the header's row, or 0 for none")
    add("--decimal", metavar="point|comma", help="the decimal mark, if the numbers leave it open")
    add("--encoding", metavar="NAME", help="of a text file, such as cp1250")
    add("--delimiter", metavar="SIGN", help="between a text file's cells, such as ';' or tab")


def import_table(options: argparse.Namespace) -> None:
    """Print the arms that the tables give, and save their scenario if -o names a file."""
    if any(map(library.is_pdf, options.table)):
        _import_slides(options)
        return
    # These are imported on first use, which keeps the launch short.
    from bandit_explorer.io.tables.importing import import_scenario
    from bandit_explorer.io.tables.layout import TableLayout
    from bandit_explorer.io.tables.opening import Reading

    if options.output is not None:
        _check_output(options.output, options.table)
    for key in ("columns", "features", "cuts"):
        setattr(options, key, tuple(getattr(options, key)))
    layout = TableLayout(
        **{field.name: getattr(options, field.name) for field in fields(TableLayout)}
    )
    reading = Reading(**{field.name: getattr(options, field.name) for field in fields(Reading)})
    try:
        with progress_bar() as progress:
            imported = import_scenario(
                options.table,
                reading,
                layout,
                decimal=options.decimal,
                top=options.top,
                flags=True,
                progress=ignore_progress if progress is None else progress,
            )
    except BanditError as error:
        # An error about one of the options names it as a flag.
        flag = f"--{error.field.replace('_', '-')}" if error.field in options else error.field
        raise BanditError(error.problem, flag, error.file) from None
    scenario = imported.scenario
    if options.output is not None:
        files.save(scenario, options.output)
    for notice in imported.notices:
        tell(notice)
    notices.warn_of_assumptions(assumptions.broken(scenario))
    arms = zip(scenario.arms, imported.observations, imported.means, strict=True)
    rows = ([tables.inert(arm.name), arm.kind, count, mean] for arm, count, mean in arms)
    print_rows([["arm", "kind", "observations", "mean"], *rows])


def _import_slides(options: argparse.Namespace) -> None:
    """Print the slides of a PDF, and save their lesson if -o names a file."""
    if len(options.table) > 1:
        raise BanditError("import one PDF at a time, and no table with it")
    _check_no_table_options(options)
    lesson = lesson_pictures.from_pdf(options.table[0])
    if options.output is not None:
        if not options.output.lower().endswith(".toml"):
            raise BanditError("must end in .toml, since it is a lesson", file=options.output)
        if document_file.holds_a_lesson(options.output):
            problem = "is a lesson already, and follows its PDF by itself; choose another name"
            raise BanditError(problem, file=options.output)
        document_file.write(lesson, options.output)
    rows = ([page.slide_number, tables.inert(lesson.picture_name(page))] for page in lesson.pages)
    print_rows([["page", "heading"], *rows])


def _check_no_table_options(options: argparse.Namespace) -> None:
    parser = argparse.ArgumentParser()
    import_options(parser.add_argument)
    for key, default in vars(parser.parse_args(["slides.pdf"])).items():
        if key not in ("table", "output") and getattr(options, key) != default:
            raise BanditError("is for a table, not for a PDF", f"--{key.replace('_', '-')}")


def _check_output(output: str, inputs: list[str]) -> None:
    """Check the output before the long work. A table is never replaced, as it may have no copy."""
    if is_table(output) or os.path.realpath(output) in map(os.path.realpath, inputs):
        raise BanditError("is the name of a table; write the scenario as .toml", file=output)
    check_writable(output)
