"""Turning whatever a class raises into one line, with its place and its round."""

import traceback
from collections.abc import Collection
from pathlib import Path

from bandit_explorer.base.errors import BanditError
from bandit_explorer.model.class_code.installed import is_installed
from bandit_explorer.model.class_code.user_code import Source
from bandit_explorer.model.policies.python_class import PythonPolicy

Place = tuple[str, int]  # a file and a line

# These go by name, since their code has no path in a built app.
_CALLERS = ("bandit_explorer", "contextlib", "importlib")
_LONGEST_PROBLEM = 400


class BadAnswer(Exception):
    """A method of the class gave what it should not."""

    def __init__(self, method: object, problem: str) -> None:
        super().__init__(problem)
        code = getattr(method, "__code__", None)
        self.place = code and (code.co_filename, code.co_firstlineno)


def explained(
    error: BaseException, policy: PythonPolicy, run: int, round: int, hint: str
) -> BanditError:
    place: Place | None
    if isinstance(error, BadAnswer):
        place, problem = error.place, str(error)
    elif isinstance(error, SyntaxError):
        place = error.filename or policy.file, error.lineno or 1
        problem = f"{type(error).__name__}: {error.msg}"
    else:
        own_files = policy.code.texts if isinstance(policy.code, Source) else [policy.file]
        place = _place_of(error, own_files)
        if isinstance(error, BanditError) and not place:
            return error
        problem = traceback.format_exception_only(error)[0]
    problem = " ".join(problem.split())[:_LONGEST_PROBLEM]
    if hint:
        problem = f"{problem.removesuffix('.')}. {hint}"
    file, line = place or (policy.file, 0)
    where = Path(file).name or policy.class_name
    if line:
        where += f", line {line}"
    when = f"round {round:,}" if round else "before round 1"
    if run > 1:
        when += f" of run {run:,}"
    return BanditError(f"In {where}, {when}: {problem}")


def _place_of(error: BaseException, own_files: Collection[str]) -> Place | None:
    """The last line of the user's own code that the error passed."""
    places = [
        (frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if str(frame.f_globals.get("__name__")).partition(".")[0] not in _CALLERS
    ]
    own = [place for place in places if place[0] in own_files]
    own = own or [place for place in places if not is_installed(place[0])]
    own = own or [place for place in places if place[0] == places[0][0]]
    return own[-1] if own else None
