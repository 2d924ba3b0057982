"""The public functions that grade a folder of students' policies, and write their reports."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from bandit_explorer.api import files, notices
from bandit_explorer.api.arguments import SCENARIO_OR_FILE, check_flag, check_path, checked
from bandit_explorer.base.errors import BanditError, quoted
from bandit_explorer.base.progress import Progress, ignore_progress
from bandit_explorer.base.storage import PathLike
from bandit_explorer.experiments.grading.gradebook import Gradebook
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation import assumptions


@checked(scenario=SCENARIO_OR_FILE, folder=check_path, either_t=check_flag)
def grade(
    scenario: Scenario | PathLike,
    folder: PathLike,
    policy: int | None = None,
    runs: int | None = None,
    *,
    either_t: bool = False,
    time_limit: float | None = None,
    arguments: Mapping[str, Any] | None = None,
    class_name: str = "",
    setup: str = "",
    choose: str = "",
    update: str = "",
    allow_code: bool = False,
    progress: Progress | None = None,
) -> Gradebook:
    """A `Grade` for each .py file, notebook, archive and subfolder of a folder, on the same luck.

    Each runs in a process of its own, under limits of time and memory. That is no sandbox: a
    submission can do whatever the user can.

    Args:
        scenario: A scenario, its file, or a built-in name. Its policies are the references.
        folder: The submissions. Naming it allows their code to run.
        policy: Which of the scenario's policies each submission must match, from 1, if any.
        runs: The number of runs. By default it is the scenario's, or 100 if that has one run.
        either_t: Whether a submission also matches if its t counts the pulls so far.
        time_limit: The seconds that a submission has for all its runs. By default it has 1 for
            every 1,000 rounds and at least 30, but at most 10 for any one round.
        arguments: Values by name, each for every class whose constructor takes it.
        class_name: The class to take from a submission that has several.
        setup: The method to call before round 1, if its name is not a usual one.
        choose: Likewise, the method that gives an arm.
        update: Likewise, the method that is told the reward.
        allow_code: Whether the Python policies that the scenario's file names may run.
        progress: As for `compare`.
    """
    # This loads multiprocessing, which a short command should not wait for.
    from bandit_explorer.experiments.grading.grader import grade_folder

    if not isinstance(scenario, Scenario):
        scenario = files.load(scenario, allow_code=allow_code)
    notices.warn_of_assumptions(assumptions.broken(scenario))
    names = {"class_name": class_name, "setup": setup, "choose": choose, "update": update}
    return grade_folder(
        scenario,
        folder,
        policy=policy,
        runs=runs,
        either_t=either_t,
        time_limit=time_limit,
        arguments=arguments,
        names={key: name for key, name in names.items() if name != ""},
        progress=progress or ignore_progress,
    )


def _check_gradebook(value: object) -> object:
    if not isinstance(value, Gradebook):
        raise BanditError(f"must be the result of grade, not {quoted(value)}")
    return value


@checked(gradebook=_check_gradebook, folder=check_path)
def save_reports(gradebook: Gradebook, folder: PathLike) -> list[Path]:
    """Write each student a short report, as an HTML file that names no one else.

    Args:
        gradebook: The result of `grade`.
        folder: Where the reports go. It is made if it is not there, and earlier reports of the
            same students are replaced.

    Returns:
        The reports' paths, in the order of the gradebook.
    """
    # This loads the grader's messages, and with them all that reads a class.
    from bandit_explorer.io.grading.student_reports import write_reports

    return write_reports(gradebook, folder)
