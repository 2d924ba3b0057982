"""What a class prints. Loading it for every run, and replaying a run, must not repeat that."""

import io
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import lru_cache
from pathlib import Path
from typing import Any

from bandit_explorer.model.policies.python_class import PythonPolicy

_SLOW_LOADING_S = 0.1
_is_muted = False


class _Forwarded(io.TextIOWrapper):
    """A text stream that drops whatever is written while printing is `muted`."""

    def write(self, text: str) -> int:
        return len(text) if _is_muted else super().write(text)


class _Sender(io.RawIOBase):
    """A stand-in for standard error, which hands its text to a function."""

    name = "<stderr>"

    def __init__(self, send: Callable[[str], None]) -> None:
        self._send = send

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 2

    def write(self, data: Any) -> int:
        self._send(bytes(data).decode(errors="replace"))
        return len(data)


def forward_to(send: Callable[[str], None]) -> None:
    """From now on, hand over each line that is printed, and each warning once."""
    stream = _Forwarded(_Sender(send), "utf-8", "backslashreplace", "\n", line_buffering=True)
    sys.stdout = sys.stderr = stream
    warnings.showwarning = _show_warning


@contextmanager
def muted() -> Iterator[None]:
    """A block in which nothing that is printed is handed over."""
    global _is_muted
    before = _is_muted
    _is_muted = True
    try:
        yield
    finally:
        _is_muted = before


@contextmanager
def heard_once(policy: PythonPolicy) -> Iterator[None]:
    """A block that loads a policy's code, which may print only the first time."""
    durations = _loading_times(policy.code)
    start = time.process_time()
    with muted() if durations else nullcontext():
        yield
    if len(durations) < 2:
        durations.append(time.process_time() - start)
        # The first time also imports libraries, so only the second tells.
        if len(durations) == 2 and durations[-1] > _SLOW_LOADING_S:
            print(
                f"{Path(policy.file).name or policy.class_name} takes {durations[-1]:.1f} s to "
                "load, and is loaded for every run. "
                'Put its own experiments under: if __name__ == "__main__":'
            )


@lru_cache(maxsize=64)
def _loading_times(code: object) -> list[float]:
    """The times of the first two loads of some code. The cache keeps the list, for its caller."""
    return []


def _show_warning(
    message: Warning | str,
    category: type[Warning],
    filename: str,
    lineno: int,
    file: Any = None,
    line: str | None = None,
) -> None:
    print_once(warnings.formatwarning(message, category, filename, lineno, line))


@lru_cache(maxsize=1024)
def print_once(text: str) -> None:
    """Write a text on standard error, unless this process has done so before."""
    sys.stderr.write(text)
