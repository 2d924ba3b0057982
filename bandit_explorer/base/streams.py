"""The standard streams, which a program without a console lacks."""

import os
import sys


def open_missing_streams() -> None:
    """Let whatever is written to a stream that is None, as under pythonw, vanish harmlessly."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            nowhere = os.open(os.devnull, os.O_WRONLY)  # open for as long as the process lives
            setattr(sys, name, os.fdopen(nowhere, "w", encoding="utf-8", closefd=False))
