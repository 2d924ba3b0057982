"""What a command prints: tables, text, messages and a progress bar."""

import errno
import os
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import TextIO

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.progress import Progress
from bandit_explorer.presentation.view import tables

_BAR_DELAY_S = 0.4
_ALMOST_DONE = 0.9999  # The bar stops here, so that rounding never takes it past its total.


@contextmanager
def progress_bar() -> Iterator[Progress | None]:
    """A progress bar, on a terminal only, and only once the wait is long enough to notice."""
    if not sys.stderr.isatty():
        yield None
        return
    from tqdm import tqdm

    shape = "{percentage:3.0f}% {bar} {elapsed} gone, {remaining} to go"
    with tqdm(
        total=1.0, bar_format=shape, delay=_BAR_DELAY_S, leave=False, miniters=0, smoothing=0
    ) as bar:

        def advance(share: float) -> None:
            bar.update(min(share, _ALMOST_DONE) - bar.n)

        yield advance


def print_rows(rows: Iterable[tables.Row]) -> None:
    """Write rows on standard output as CSV."""
    _write_to_stdout(partial(tables.write_csv, rows))


def print_text(text: str) -> None:
    """Write text on standard output as it is, and flush that."""
    _write_to_stdout(lambda stream: stream.write(text))


def tell(message: str) -> None:
    """Write a line on standard error, if anybody reads it."""
    with suppress(OSError):
        _write_and_flush(
            sys.stderr, lambda stream: print(" ".join(message.splitlines()), file=stream)
        )


def warn(notice: str) -> None:
    """Write a warning on standard error."""
    tell(f"warning: {notice}")


@contextmanager
def warnings_as_lines() -> Iterator[None]:
    """Tell each different Python warning once, as one line on standard error."""
    told: set[str] = set()

    def show(message: Warning | str, *place: object, **more: object) -> None:
        if str(message) not in told:
            told.add(str(message))
            warn(str(message))

    with warnings.catch_warnings(action="always", category=UserWarning):
        warnings.showwarning = show
        yield


def _write_to_stdout(write: Callable[[TextIO], object]) -> None:
    """Call `write` with standard output. A reader that has gone is no error."""
    if sys.stdout is None:
        raise BanditError("the output cannot be written: standard output is closed")
    try:
        _write_and_flush(sys.stdout, write)
    except OSError as error:
        # A reader such as `head` has had enough. Windows calls that an invalid argument.
        is_closed = sys.platform == "win32" and error.errno == errno.EINVAL
        if not (is_closed or isinstance(error, BrokenPipeError)):
            raise BanditError(f"the output cannot be written: {error.strerror}") from None


def _write_and_flush(stream: TextIO, write: Callable[[TextIO], object]) -> None:
    try:
        write(stream)
        stream.flush()
    except OSError:
        # Python flushes once more on exit, which would fail again, noisily.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        raise
