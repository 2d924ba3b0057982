"""The one error that a user's mistake raises."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class BanditError(ValueError):
    """Bad input, or a file or display that cannot be used. Its text is one line for the user."""

    def __init__(self, problem: str, field: str = "", file: str = "") -> None:
        super().__init__(problem, field, file)
        self.problem = problem
        self.field = field
        self.file = file

    def about(self, subject: str) -> str:
        """The problem as a sentence, led by `subject` unless it opens with a quote or a capital."""
        whole = self.problem[0] in "'\"" or self.problem[0].isupper()
        stop = "" if self.problem.endswith("?") else "."
        return (self.problem if whole else f"{subject} {self.problem}") + stop

    def __str__(self) -> str:
        return ": ".join(part for part in (self.file, self.field, self.problem) if part)


@contextmanager
def inside(field: str = "", file: str = "") -> Iterator[None]:
    """Locate errors from the block: `mean` inside `arms.2` becomes `arms.2.mean`."""
    try:
        yield
    except BanditError as error:
        path = ".".join(part for part in (field, error.field) if part)
        raise BanditError(error.problem, path, file or error.file) from None


def quoted(value: object) -> str:
    """A user's value as it appears in a message: on one line, and short."""
    if isinstance(value, int) and abs(value) > 10**30:  # repr refuses the very longest
        return "a number so large"
    try:
        text = re.sub(r"\s*\n\s*", " ", repr(value))  # an array's has several lines
    except ValueError:  # such a number within it
        text = f"this {type(value).__name__}"
    return text if len(text) <= 60 else text[:57] + "..."


def suggestion(word: str, known: Iterable[str], most: int = 30) -> str:
    """The remedy for an unknown word: the near one, else all that are allowed."""
    options = list(known)
    if near := get_close_matches(word[:60], options, n=1):
        return f"did you mean {near[0]!r}?"
    return "use one of " + ", ".join(options[:most]) + ", ..." * (len(options) > most)
