"""Preparing the standard streams.

A program without a console has none, and on Windows a pipe's usual encoding cannot hold an ε.
"""

import io
import os
import sys
from typing import TextIO


def prepare_streams() -> None:
    """Make stdout and stderr take any text.

    If stderr is missing, each missing stream discards what it is given. If stdout alone is missing,
    it is left so, since a command can then say on stderr that its output has nowhere to go.
    """
    if sys.stderr is None:
        if sys.stdout is None:
            sys.stdout = _discarding_stream()
        sys.stderr = _discarding_stream()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def _discarding_stream() -> TextIO:
    nowhere = os.open(os.devnull, os.O_WRONLY)  # It stays open for as long as the process lives.
    return os.fdopen(nowhere, "w", encoding="utf-8", closefd=False)
