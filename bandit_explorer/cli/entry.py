"""The entry points. They see to signals and child processes before the rest is imported."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from bandit_explorer.cli import signals


def main(arguments: Sequence[str] | None = None) -> int:
    with _begun():
        from bandit_explorer.cli import program

        return program.run(arguments)


def main_without_console() -> int:
    with _begun():
        from bandit_explorer.cli import program

        return program.run_without_console()


@contextmanager
def _begun() -> Iterator[None]:
    with signals.ending_at_once():
        import multiprocessing

        multiprocessing.freeze_support()  # a frozen app's children start here, and never return
        yield
