"""The `exercises` command: its options, and what it does with them."""

import argparse

from bandit_explorer.api.problem_sets import exercises
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_VARIANTS
from bandit_explorer.cli.actions import read_scenario
from bandit_explorer.cli.flags import Add, whole_number
from bandit_explorer.cli.output import print_rows, progress_bar
from bandit_explorer.io.problem_sets.variants import Variant
from bandit_explorer.presentation.view.notation import NOTATIONS


def exercises_options(add: Add) -> None:
    about = f"how many different exercises (at most {MAX_VARIANTS})"
    add("--variants", type=whole_number, required=True, metavar="N", help=about)
    add("-o", "--output", required=True, metavar="SHEET", help="the sheet, as .pdf or .tex")
    add("--key", metavar="KEY", help="the worked key, as .pdf or .tex")
    add("--policy", type=int, default=1, metavar="P", help="the one they are about (default 1)")
    add("--one-per-page", action="store_true", help="give each variant a page of its own")
    add("--notation", choices=NOTATIONS, default="short", help="the symbols of the formulas")


def print_exercises(options: argparse.Namespace) -> None:
    """Write the sheet and any key, and print each variant's answer."""
    if options.regret:
        raise BanditError("would change nothing, since an exercise shows no regret", "--regret")
    with progress_bar() as progress:
        variants = exercises(
            read_scenario(options),
            options.output,
            variants=options.variants,
            key=options.key,
            policy=options.policy,
            one_per_page=options.one_per_page,
            notation=options.notation,
            progress=progress,
        )
    print_rows([Variant._fields, *variants])
