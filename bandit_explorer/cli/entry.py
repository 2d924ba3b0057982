"""The entry points. They see to signals and child processes before the rest is imported."""

import atexit
import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module

from bandit_explorer.cli import signals


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command or open the window, and give the exit status.

    Args:
        arguments: The words after the program's name; by default, those of this process.
    """
    with _starting(is_whole_process=arguments is None):
        from bandit_explorer.cli import program

        return program.run(arguments)


def main_without_console() -> int:
    """Open the window from a launcher that has no console, and give the exit status."""
    with _starting(is_whole_process=True):
        from bandit_explorer.cli import program

        return program.run_without_console()


@contextmanager
def _starting(*, is_whole_process: bool) -> Iterator[None]:
    """Let Ctrl-C end the process at once, and send a worker process off to its own work."""
    with signals.ending_at_once():
        import multiprocessing

        multiprocessing.freeze_support()  # A frozen app's children start here, and never return.
        if is_whole_process:
            _collect_less_garbage()
        yield


def _collect_less_garbage() -> None:
    """Spare the searches for garbage while the program loads, and those as Python ends.

    Nearly all that they would search is modules, which live to the end.
    """
    gc.disable()
    import_module("bandit_explorer.cli.program")
    gc.freeze()
    gc.enable()
    atexit.register(gc.freeze)
