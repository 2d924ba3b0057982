"""The entry points. They see to signals and child processes before the rest is imported."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from bandit_explorer.cli import signals


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command or open the window, and give the exit status.

    Args:
        arguments: The words after the program's name; by default, those of this process.
    """
    with _starting():
        from bandit_explorer.cli import program

        return program.run(arguments)


def main_without_console() -> int:
    """Open the window from a launcher that has no console, and give the exit status."""
    with _starting():
        from bandit_explorer.cli import program

        return program.run_without_console()


@contextmanager
def _starting() -> Iterator[None]:
    """Let Ctrl-C end the process at once, and send a worker process off to its own work."""
    with signals.ending_at_once():
        import multiprocessing

        multiprocessing.freeze_support()  # A frozen app's children start here, and never return.
        yield
