"""What a command prints: tables, text and a progress bar."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TextIO

from bandit_explorer.api import functions
from bandit_explorer.base.errors import BanditError
from bandit_explorer.presentation.view import tables


@contextmanager
def progress_bar() -> Iterator[functions.Progress | None]:
    """A progress bar, on a terminal only, and only once the wait is long enough to notice."""
    if sys.stderr is None or not sys.stderr.isatty():
        yield None
        return
    from tqdm import tqdm

    shape = "{percentage:3.0f}% {bar} {elapsed} gone, {remaining} to go"
    with tqdm(total=1.0, bar_format=shape, delay=0.4, leave=False, miniters=0, smoothing=0) as bar:

        def advance(share: float) -> None:
            bar.update(min(share, 0.9999) - bar.n)

        yield advance


def print_rows(rows: Iterable[tables.Row]) -> None:
    _output(partial(tables.write_csv, rows))


def print_text(text: str) -> None:
    _output(lambda stream: stream.write(text))


def _output(write: Callable[[TextIO], object]) -> None:
    if sys.stdout is None:
        raise BanditError("the output cannot be written: standard output is closed")
    try:
        write(sys.stdout)
        sys.stdout.flush()
    except OSError as error:
        # Python flushes once more on exit, which would fail again, noisily.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):  # a reader such as `head` has had enough
            raise BanditError(f"the output cannot be written: {error.strerror}") from None
