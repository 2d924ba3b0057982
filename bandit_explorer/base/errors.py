"""The one error that a user's mistake raises."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

_LONGEST_QUOTE = 60  # characters
_LARGEST_QUOTED_INTEGER = 10**30  # Python refuses to print the very longest integers.


class BanditError(ValueError):
    """Bad input, or a file or display that cannot be used. Its text is one line for the user."""

    def __init__(self, problem: str, field: str = "", file: str = "") -> None:
        """Say what is wrong, and where.

        Args:
            problem: What is wrong, such as "must be above 0". It has no full stop.
            field: The path of the value that is at fault, such as "arms.2.mean".
            file: The file that holds it.
        """
        super().__init__(problem, field, file)
        self.problem = problem
        self.field = field
        self.file = file

    def about(self, subject: str) -> str:
        """The problem as a sentence, led by `subject` unless it opens with a quote or a capital."""
        has_own_subject = self.problem[0] in "'\"" or self.problem[0].isupper()
        sentence = self.problem if has_own_subject else f"{subject} {self.problem}"
        return sentence if sentence.endswith("?") else f"{sentence}."

    def within(self, field: str = "", file: str = "") -> "BanditError":
        """The same error, seen from further out: `mean` within `arms.2` is `arms.2.mean`."""
        path = ".".join(part for part in (field, self.field) if part)
        return BanditError(self.problem, path, file or self.file)

    def __str__(self) -> str:
        return ": ".join(part for part in (self.file, self.field, self.problem) if part)


@contextmanager
def inside(field: str = "", file: str = "") -> Iterator[None]:
    """Locate errors from the block: `mean` inside `arms.2` becomes `arms.2.mean`."""
    try:
        yield
    except BanditError as error:
        raise error.within(field, file) from None


def quoted(value: object) -> str:
    """A user's value as it appears in a message: on one line, and short."""
    if isinstance(value, int) and abs(value) > _LARGEST_QUOTED_INTEGER:
        return "a number so large"
    try:
        text = re.sub(r"\s*\n\s*", " ", repr(value))  # An array's repr has several lines.
    except ValueError:  # The value holds an integer that is too long to print.
        text = f"this {type(value).__name__}"
    if len(text) > _LONGEST_QUOTE:
        return text[: _LONGEST_QUOTE - len("...")] + "..."
    return text


def suggestion(word: str, known: Iterable[str], most: int = 30) -> str:
    """The remedy for an unknown `word`: a `known` one that is near, or else a list of them.

    The list stops after `most` words.
    """
    options = list(known)
    if near := get_close_matches(word[:_LONGEST_QUOTE], options, n=1):
        return f"did you mean {near[0]!r}?"
    if len(options) > most:
        options = [*options[:most], "..."]
    return "use one of " + ", ".join(options)
