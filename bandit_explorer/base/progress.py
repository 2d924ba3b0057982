"""How long work reports its progress, and is stopped."""

from collections.abc import Callable

# The work calls this very often with the share that is done, from 0 to 1.
# The listener may raise an exception, which stops the work.
Progress = Callable[[float], None]


def ignore_progress(share: float) -> None:
    """The listener for work that nobody watches."""
