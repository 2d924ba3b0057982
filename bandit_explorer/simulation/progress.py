"""How an engine tells its caller how far it has got."""

from collections.abc import Callable

# An engine calls this very often with the number of rounds done. It may raise to stop the work.
Report = Callable[[int], None]


def no_report(rounds: int) -> None:
    """The `Report` of a caller that does not follow the progress."""
