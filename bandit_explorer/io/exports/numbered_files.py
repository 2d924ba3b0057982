"""The names of files that carry a number: the frames of a series, and copies."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

_FEWEST_DIGITS = 3  # A frame's number is padded with zeros to at least this length.


def numbered(path: Path, frames: int) -> Iterator[Path]:
    """`run.png` becomes `run-001.png`, `run-002.png` and so on, as video tools expect."""
    return (_frame_path(path, number, frames) for number in range(1, frames + 1))


def following(path: Path, frames: int) -> Path:
    """The name that the frame after the last one of a series would have."""
    return _frame_path(path, frames + 1, frames)


def next_free(path: Path, frames: int = 0) -> Path:
    """The first of `run_2.png`, `run_3.png` and so on that would replace no file.

    Args:
        path: The name that is taken, such as `run.png` or `run_2.png`.
        frames: The length of the series that the name is for, or 0 for a single file.
    """
    stem = re.sub(r"_\d+$", "", path.stem)
    number = 2
    while is_taken(path.with_stem(f"{stem}_{number}"), frames):
        number += 1
    return path.with_stem(f"{stem}_{number}")


def is_taken(path: Path, frames: int = 0) -> bool:
    """Whether writing this file, or a series of so many `frames`, would replace a file."""
    if frames:
        return any(os.path.lexists(frame) for frame in numbered(path, frames))
    return os.path.lexists(path)


def _frame_path(path: Path, number: int, frames: int) -> Path:
    digits = max(len(str(frames)), _FEWEST_DIGITS)
    return path.with_stem(f"{path.stem}-{number:0{digits}}")
