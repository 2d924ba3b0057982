"""The standard streams: a program without a console has none, and Windows gives a pipe no ε."""

import io
import os
import sys


def prepare_streams() -> None:
    """Make the streams take any text. Where nobody can be told of it, a missing one discards it."""
    missing = ("stdout", "stderr") if sys.stderr is None else ()
    for name in (name for name in missing if getattr(sys, name) is None):
        nowhere = os.open(os.devnull, os.O_WRONLY)  # open for as long as the process lives
        setattr(sys, name, os.fdopen(nowhere, "w", encoding="utf-8", closefd=False))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
