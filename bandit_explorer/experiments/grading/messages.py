"""The words of a gradebook's `message`. A student may be shown theirs, so none has a full path."""

import re
from collections.abc import Mapping

from bandit_explorer.base.errors import BanditError, quoted
from bandit_explorer.base.limits import MAX_SUBMISSION_BYTES
from bandit_explorer.experiments.check import Departure, words_on_t
from bandit_explorer.experiments.grading.archives import BadArchive
from bandit_explorer.experiments.grading.submissions import Submission
from bandit_explorer.model.class_code.class_errors import (
    MissingArgument,
    NoPolicy,
    NotPython,
    NoValidArm,
    Raised,
    SeveralPolicies,
)
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.simulation.confined.host import ClassProgress, OutOfMemory, OutOfTime, Stopped
from bandit_explorer.simulation.hosted.faults import where_and_when

MEMORY = f"{MAX_SUBMISSION_BYTES / 2**30:g} GB of memory"

_WHAT_TO_WRITE = (
    "Write a class with three methods: __init__(self, arms), choose(self), which returns an arm's "
    "number from 0, and update(self, arm, reward)"
)
_HOW_TO_PICK = (
    "The lecturer can also pick one: under Class in the grading dialog, or with --class NAME"
)
_SUMMARIES: dict[type[BaseException], str] = {
    BadArchive: "could not be unpacked",
    NotPython: "is not valid Python",
    NoPolicy: "has no policy",
    SeveralPolicies: "has several policies",
    MissingArgument: "needs an argument",
    NoValidArm: "chose no valid arm",
    OutOfTime: "ran out of time",
    Stopped: "stopped Python",
    OutOfMemory: "ran out of memory",
    MemoryError: "ran out of memory",
    ModuleNotFoundError: "needs a missing module",
    ZeroDivisionError: "divided by zero",
    EOFError: "waited for typed input",
    SystemExit: "quit early",
}
_LONGEST = 600  # characters
# These match the folders of an absolute path: in quotes or brackets, where they may have spaces,
# and anywhere else.
_ENCLOSED_FOLDERS = re.compile(r"""(?<=['"(])(?:[A-Za-z]:)?[/\\](?:[^'"()/\\]*[/\\])+""")
_BARE_FOLDERS = re.compile(r"(?<!\S)(?:[A-Za-z]:)?[/\\](?:[^\s/\\]+[/\\]+)+")


def of_departure(departure: Departure, scenario: Scenario, position: int) -> str:
    """Words on a pull that the scenario's policy at `position` could not have made."""
    labels = scenario.arm_labels
    allowed = " or ".join(labels[arm - 1] for arm in departure.allowed)
    return one_line(
        f"In round {departure.round:,} of run {departure.run:,} it pulled "
        f"{labels[departure.arm - 1]}, where {scenario.policy_headings[position]} pulls {allowed}"
    )


def of_variant(scenario: Scenario, position: int) -> str:
    """Words on a class that differs from the scenario's policy at `position` only in its t."""
    return one_line(words_on_t(scenario.policy_headings[position]))


def of_replaced(defaults: Mapping[str, str], arguments: Mapping[str, object]) -> str:
    """Sentences on a class's `defaults`, given as text, that the `arguments` have replaced."""
    sentences = [
        f"It was graded with {name} = {quoted(arguments[name])}, "
        f"in place of its own default of {default}."
        for name, default in defaults.items()
    ]
    return one_line(_without_folders(" ".join(sentences)))


def of_stop(policy: PythonPolicy, position: ClassProgress, problem: str) -> str:
    """Words on where a class was when it was stopped. The `problem` is a phrase about it."""
    lead = where_and_when((policy.file, position.line), policy, position.run, position.round)
    return one_line(f"{lead}: {policy.own_title} {problem}")


def of_error(error: BanditError, submission: Submission) -> str:
    """An error's words, with advice that fits grading, and each path cut down to a file's name."""
    text = _with_advice(error).replace(str(submission.path), submission.path.name)
    return one_line(_without_folders(text))


def _with_advice(error: BanditError) -> str:
    match error:
        case MissingArgument(names=[name, *_]):
            return error.with_advice(
                f"The student can give {name} a default. Or the lecturer can grade again with a "
                f"value: under Arguments in the grading dialog, or with --argument {name}=VALUE"
            )
        case SeveralPolicies():
            return f"{error}. {_HOW_TO_PICK}"
        case NoPolicy():
            return f"{error}. {_WHAT_TO_WRITE}"
        case Raised() if error.kind is MemoryError:
            return f"{error}. A submission may use {MEMORY}"
    return str(error)


def summary_of(error: BaseException) -> str:
    """What went wrong, in a few words of which none is the student's; empty if it is unusual."""
    kind = error.kind if isinstance(error, Raised) else type(error)
    if kind in _SUMMARIES:
        return _SUMMARIES[kind]
    if isinstance(error, Raised) and kind not in (Exception, BaseException):
        return f"raised {kind.__name__}"
    return ""


def _without_folders(text: str) -> str:
    return _BARE_FOLDERS.sub("", _ENCLOSED_FOLDERS.sub("", text))


def one_line(text: str) -> str:
    """The text as a message: on one line, printable, and not too long."""
    printable = "".join(letter if letter.isprintable() else " " for letter in text[:_LONGEST])
    return " ".join(printable.split())
