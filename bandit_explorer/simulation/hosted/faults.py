"""Turning whatever a class raises into one line, with its place and its round."""

import traceback
from collections.abc import Collection
from pathlib import Path

from bandit_explorer.base.errors import BanditError
from bandit_explorer.model.class_code.class_errors import NoValidArm, Raised
from bandit_explorer.model.class_code.installed import is_installed
from bandit_explorer.model.class_code.user_code import CodeFiles
from bandit_explorer.model.policies.python_class import PythonPolicy
from bandit_explorer.simulation.hosted.stand_in import Misuse

Place = tuple[str, int]  # a file and a line

# No fault is placed in these packages. They go by name, since a frozen app's code has no path.
_CALLERS = ("bandit_explorer", "contextlib", "importlib")
_LONGEST_PROBLEM = 400


class BadAnswer(Exception):
    """A method of the class gave what it should not."""

    def __init__(self, method: object, problem: str) -> None:
        super().__init__(problem)
        code = getattr(method, "__code__", None)
        self.place = (code.co_filename, code.co_firstlineno) if code else None


class BadArm(BadAnswer):
    """The method that chooses gave something that is no arm."""


class BadPull(Misuse):
    """The class asked its bandit to pull something that is no arm."""


def explained(
    error: BaseException, policy: PythonPolicy, run: int, round: int, hint: str
) -> BanditError:
    """The error to show for one that arose while a class was loaded or played.

    Args:
        error: What was raised.
        policy: The class's policy.
        run: The run, from 1.
        round: The round, or 0 before round 1.
        hint: A sentence on a likely cause, which may be empty.
    """
    place: Place | None
    if isinstance(error, BadAnswer):
        place, problem = error.place, str(error)
    elif isinstance(error, SyntaxError):
        place = error.filename or policy.file, error.lineno or 1
        problem = f"{type(error).__name__}: {error.msg}"
    else:
        own_files = policy.code.texts if isinstance(policy.code, CodeFiles) else [policy.file]
        place = _place_of(error, own_files)
        if isinstance(error, BanditError) and not place:
            return error
        problem = traceback.format_exception_only(error)[0]
        if isinstance(error, Misuse):
            problem = str(error)
    problem = " ".join(problem.split())[:_LONGEST_PROBLEM]
    if hint and not isinstance(error, Misuse):
        problem = f"{problem.removesuffix('.')}. {hint}"
    message = f"{where_and_when(place, policy, run, round)}: {problem}"
    if isinstance(error, BadArm | BadPull):
        return NoValidArm(message)
    return Raised(message, type(error))


def where_and_when(place: Place | None, policy: PythonPolicy, run: int, round: int) -> str:
    """The words that lead a fault's message, such as "In mine.py, line 3, round 7 of run 2"."""
    return f"In {_where(place, policy)}, {_when(run, round)}"


def _where(place: Place | None, policy: PythonPolicy) -> str:
    file, line = (policy.file, 0) if place is None else place
    name = Path(file).name or policy.class_name  # A script's class has no file.
    if not line:
        return name
    if isinstance(policy.code, CodeFiles) and file == policy.code.path:
        return f"{name}, {policy.code.place(line)}"
    return f"{name}, line {line}"


def _when(run: int, round: int) -> str:
    when = f"round {round:,}" if round else "before round 1"
    return f"{when} of run {run:,}" if run > 1 else when


def _place_of(error: BaseException, own_files: Collection[str]) -> Place | None:
    """The last line of the user's own code that the error passed."""
    places = [
        (frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if str(frame.f_globals.get("__name__")).partition(".")[0] not in _CALLERS
    ]
    if not places:
        return None
    files = [file for file, _ in places]
    # Failing the files that were read, any that is not installed will do; or else the outermost.
    own = {file for file in files if file in own_files}
    if not own:
        own = {file for file in files if not is_installed(file)}
    if not own:
        own = {files[0]}
    return next((file, line) for file, line in reversed(places) if file in own)
