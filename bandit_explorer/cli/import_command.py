"""The `import` command: its options, and what it does with them."""

import argparse

from bandit_explorer.api import functions
from bandit_explorer.base.errors import BanditError
from bandit_explorer.cli.flags import Add, whole_number
from bandit_explorer.cli.output import print_rows, progress_bar, tell
from bandit_explorer.io.tables.limits import is_table
from bandit_explorer.presentation.view import tables


def import_options(add: Add) -> None:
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
    add("--top", type=whole_number, metavar="N", help="keep the N most observed arms (at most 200)")
    add("--sheet", metavar="NAME", help="of a workbook (default: the first with a table)")
    add("--header", type=int, metavar="ROW", help="the header's row, or 0 for none")
    add("--decimal", metavar="point|comma", help="the decimal mark, if the numbers leave it open")
    add("--encoding", metavar="NAME", help="of a text file, such as cp1250")


def import_table(options: argparse.Namespace) -> None:
    from bandit_explorer.io.tables import importing, layout, source, starter

    if options.output and is_table(options.output):  # which may be the only copy of the data
        raise BanditError(
            "is the name of a table; write the scenario as .toml", file=options.output
        )
    keys = ("arm", "reward", "weight", "out_of", "win", "wide")
    chosen = layout.Layout(**{k: getattr(options, k) for k in keys}, columns=tuple(options.columns))
    settings = {key: getattr(options, key) for key in ("header", "decimal", "top")}
    try:
        with progress_bar() as bar:
            progress = bar or (lambda share: None)
            table = source.from_file(options.table, options.sheet, options.encoding, progress)
            found = importing.import_arms(table, chosen, **settings, flags=True, progress=progress)
    except BanditError as error:
        flag = f"--{error.field.replace('_', '-')}" if error.field in options else error.field
        raise BanditError(error.problem, flag, error.file) from None
    if options.output:
        functions.save(starter.starting_scenario(found.arms, table.name), options.output)
    for notice in found.notices:
        tell(notice)
    arms = zip(found.arms, found.observations, strict=True)
    rows = ([tables.inert(arm.name), arm.kind, count, arm.mean] for arm, count in arms)
    print_rows([["arm", "kind", "observations", "mean"], *rows])
