"""The table of the commands that need no window."""

import argparse
from collections.abc import Callable
from typing import NamedTuple

from bandit_explorer.cli import actions, exercises_command, flags, grade_command, import_command


class Subcommand(NamedTuple):
    summary: str
    add_options: Callable[[flags.Add], None]
    act: Callable[[argparse.Namespace], int | None]  # It may give an exit status; None means 0.
    takes_file: bool = True  # If so, it also takes the options that go with any FILE.
    notes: str = ""  # These words end its help.


COMMANDS = {
    "run": Subcommand("print every round of a run as CSV", flags.run_options, actions.run),
    "bounds": Subcommand(
        "print each policy's regret bounds at the horizon as CSV", flags.run_options, actions.bounds
    ),
    "compare": Subcommand(
        "print each policy's regret over many runs as CSV", flags.compare_options, actions.compare
    ),
    "sweep": Subcommand("the same at each value of one number", flags.sweep_options, actions.sweep),
    "export": Subcommand(
        "save a figure, a PDF deck or a web page", flags.export_options, actions.export
    ),
    "check": Subcommand(
        "find where a class departs from a built-in policy", flags.check_options, actions.check
    ),
    "grade": Subcommand(
        "print a gradebook of a folder of students' classes as CSV",
        grade_command.grade_options,
        grade_command.grade,
        notes=grade_command.NOTES,
    ),
    "exercises": Subcommand(
        "print different exercises on one sheet, with a worked key",
        exercises_command.exercises_options,
        exercises_command.print_exercises,
    ),
    "import": Subcommand(
        "make a scenario from a table of rewards, or a lesson from a PDF",
        import_command.import_options,
        import_command.import_table,
        takes_file=False,
    ),
    "lessons": Subcommand(
        "list the built-in lessons as CSV", lambda add: None, actions.lessons, takes_file=False
    ),
}
