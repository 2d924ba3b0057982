"""The rounds of an animation or a table, and the limits that each format puts on them."""

import os
import re
import shlex
import sys
from collections.abc import Iterable, Iterator, Sequence
from importlib.util import find_spec
from itertools import count, islice
from pathlib import Path

import numpy as np

from bandit_explorer.base import limits
from bandit_explorer.base.arrays import distinct
from bandit_explorer.base.errors import BanditError, inside, quoted
from bandit_explorer.base.parameters import Number, listed
from bandit_explorer.model.bandit.environment import Environment
from bandit_explorer.presentation.figure_spec import ANIMATIONS, FigureSpec

STEP = Number("Every", "Take every n-th round.", 1, limits.MAX_HORIZON, whole=True)
COUNT = Number(
    "Frames", "At most; early rounds are not repeated.", 2, limits.MAX_FRAMES, whole=True
)


def spaced(first: int, last: int, *, step: int = 1, log_count: int = 0) -> Sequence[int]:
    """Rounds from `first` to at most `last`: every `step`, or about `log_count` on a log scale."""
    if last < first:
        raise BanditError(f"must not end ({last:,}) before they start ({first:,})", "rounds")
    if not log_count:
        return range(first, last + 1, step)
    rounds: list[int] = distinct(np.geomspace(first, last, log_count).round().astype(int)).tolist()
    return rounds


def read(given: str | Iterable[int], environment: Environment) -> Sequence[int]:
    """The rounds, checked, from text such as `1:50`, `1:1000:10` or `1:1000:log40`, or a list."""
    one = Number("", "", 1, environment.horizon, whole=True)
    with inside("rounds"):
        if not isinstance(given, str):
            rounds = list(
                islice(listed(given, 'a list, or text such as "1:50"'), limits.MAX_FRAMES + 1)
            )
            if len(rounds) > limits.MAX_FRAMES:
                raise BanditError(f"are more than the limit of {limits.MAX_FRAMES:,}")
            if not rounds:
                raise BanditError("must hold at least one round")
            return [int(one.clean(round) or 1) for round in rounds]
        match = re.fullmatch(
            r"(\d{1,9}):(\d{1,9})(?::(log)?(\d{1,9}))?", "".join(given.lower().split())
        )
        if not match:
            raise BanditError(
                f"write them like 1:50, 1:1000:10 or 1:1000:log40, not {quoted(given)}"
            )
        first, last, number = int(match[1]), int(match[2]), int(match[4] or 1)
        for value, allowed in ((first, one), (last, one), (number, COUNT if match[3] else STEP)):
            allowed.clean(value)
    return spaced(first, last, step=number, log_count=number * bool(match[3]))


def check(format: str, spec: FigureSpec, frames: int | None, arms: int) -> None:
    """Refuse, before any work, what the format cannot take. `frames` is None for one still."""
    if format == "mp4" and find_spec("imageio_ffmpeg") is None:
        raise BanditError(_how_to_get_an_encoder())
    if spec.is_still and (frames or format in ANIMATIONS):
        problem = "is the same in every round; save it as one picture, or its numbers as one table"
        raise BanditError(f"The chart {problem}")
    if format in ANIMATIONS and frames is None:
        raise BanditError("are needed for an animation; give a range such as 1:50", "rounds")
    if format in ANIMATIONS and spec.transparent:
        raise BanditError("A GIF or an MP4 cannot be transparent")
    width, height = limits.MAX_FILM_FRAME
    if format in ANIMATIONS and spec.width * spec.height > width * height:
        raise BanditError(
            f"A frame of a GIF or an MP4 is limited to the pixels of {width}x{height}"
        )
    most, remedy = limits.MAX_FRAMES, "take every n-th round, or space them on a log scale"
    if format == "gif":  # Pillow holds all its frames at once
        most = min(limits.MAX_GIF_FRAMES, limits.MAX_GIF_PIXELS // (spec.width * spec.height))
        remedy = "take fewer rounds or a smaller size, or make an MP4"
    elif format == "tex":
        most = limits.MAX_TEX_ROWS // arms
    if frames is not None and frames > most:
        raise BanditError(f"That is {frames:,} rounds, and this file's limit is {most:,}; {remedy}")


def _how_to_get_an_encoder() -> str:
    if getattr(sys, "frozen", False):
        return (
            "This app comes without an MP4 encoder. Save a GIF, or numbered PNG files for a video "
            "editor; or install the Python package with its mp4 extra"
        )
    python, where = shlex.quote(sys.executable), ""
    if sys.platform == "win32":
        # pythonw would show nothing, and PowerShell does not run a quoted path.
        console = re.sub(r"(?i)pythonw(?=[^\\]*$)", "python", sys.executable)
        python, where = f'"{console}"', " in a Command Prompt"
    return f"An MP4 needs the mp4 extra. Run{where}: {python} -m pip install imageio-ffmpeg"


def numbered(path: Path, frames: int) -> Iterator[Path]:
    """`run.png` becomes `run-001.png`, `run-002.png` and so on, as video tools expect."""
    return (_frame(path, number, frames) for number in range(1, frames + 1))


def following(path: Path, frames: int) -> Path:
    return _frame(path, frames + 1, frames)


def _frame(path: Path, number: int, frames: int) -> Path:
    return path.with_stem(f"{path.stem}-{number:0{max(len(str(frames)), 3)}}")


def next_free(path: Path, frames: int = 0) -> Path:
    """The name with the lowest number after it that no file, or none of a series, has yet."""
    stem = re.sub(r"_\d+$", "", path.stem)
    for number in count(2):
        candidate = path.with_stem(f"{stem}_{number}")
        if not any(map(os.path.lexists, numbered(candidate, frames) if frames else [candidate])):
            break
    return candidate
