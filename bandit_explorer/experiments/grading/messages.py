"""The words of a gradebook's `message`. A student may be shown theirs, so none has a full path."""

import re
from pathlib import Path

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_SUBMISSION_BYTES
from bandit_explorer.experiments.check import Departure
from bandit_explorer.experiments.grading.submissions import Submission
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.simulation.confined.host import Position
from bandit_explorer.simulation.hosted.faults import _when

MEMORY = f"{MAX_SUBMISSION_BYTES / 2**30:g} GB of memory"

_LONGEST = 600  # characters
# These match the folders of an absolute path: in quotes or brackets, where they may have spaces,
# and anywhere else.
_ENCLOSED_FOLDERS = re.compile(r"""(?<=['"(])(?:[A-Za-z]:)?[/\\](?:[^'"()/\\]*[/\\])+""")
_BARE_FOLDERS = re.compile(r"(?<!\S)(?:[A-Za-z]:)?[/\\](?:[^\s/\\]+[/\\]+)+")


def of_departure(departure: Departure, scenario: Scenario, position: int) -> str:
    """Words on a pull that the scenario's policy at `position` could not have made."""
    labels = scenario.arm_labels
    allowed = " or ".join(labels[arm - 1] for arm in departure.allowed)
    return _one_line(
        f"In round {departure.round:,} of run {departure.run:,} it pulled "
        f"{labels[departure.arm - 1]}, where {scenario.policy_headings[position]} pulls {allowed}"
    )


def of_stop(policy: PythonPolicy, position: Position, problem: str) -> str:
    """Words on where a class was when it was stopped. The `problem` is a phrase about it."""
    place = Path(policy.file).name
    if position.line:
        place += f", line {position.line}"
    when = _when(position.run, position.round)
    return _one_line(f"In {place}, {when}: {policy.own_title} {problem}")


def of_error(error: BanditError, submission: Submission) -> str:
    """An error's words, with each path cut down to its file's name."""
    text = str(error).replace(str(submission.path), submission.path.name)
    text = _BARE_FOLDERS.sub("", _ENCLOSED_FOLDERS.sub("", text))
    if "MemoryError" in text:
        text += f". A submission may use {MEMORY}"
    return _one_line(text)


def _one_line(text: str) -> str:
    printable = "".join(letter if letter.isprintable() else " " for letter in text[:_LONGEST])
    return " ".join(printable.split())
