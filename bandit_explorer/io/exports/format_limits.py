"""What each format of an exported file can hold."""

import re
import shlex
import sys
from importlib.util import find_spec

from bandit_explorer.base import limits
from bandit_explorer.base.errors import BanditError
from bandit_explorer.presentation.figure_spec import ANIMATIONS, FigureSpec


def check(format: str, spec: FigureSpec, frames: int | None, arms: int) -> None:
    """Refuse, before any work is done, a figure that its format cannot hold.

    Args:
        format: The suffix of the file, such as "gif".
        spec: The figure that is asked for.
        frames: The number of rounds in the file, or None for a single moment.
        arms: The number of arms. A table has a row for each of them in each round.
    """
    if format == "mp4" and find_spec("imageio_ffmpeg") is None:
        raise BanditError(_how_to_get_an_encoder())
    if spec.is_still and (frames or format in ANIMATIONS):
        problem = "is the same in every round; save it as one picture, or its numbers as one table"
        raise BanditError(f"The chart {problem}")
    if format in ANIMATIONS:
        _check_animation(spec, frames)
    if frames is not None:
        _check_length(format, spec, frames, arms)


def _check_animation(spec: FigureSpec, frames: int | None) -> None:
    if frames is None:
        raise BanditError("are needed for an animation; give a range such as 1:50", "rounds")
    if spec.transparent:
        raise BanditError("A GIF or an MP4 cannot be transparent")
    width, height = limits.MAX_FILM_FRAME
    if spec.width * spec.height > width * height:
        raise BanditError(
            f"A frame of a GIF or an MP4 is limited to the pixels of {width}x{height}"
        )


def _check_length(format: str, spec: FigureSpec, frames: int, arms: int) -> None:
    remedy = "take every n-th round, or space them on a log scale"
    if format == "gif":
        # Pillow holds all the frames of a GIF in memory at once.
        most = min(limits.MAX_GIF_FRAMES, limits.MAX_GIF_PIXELS // (spec.width * spec.height))
        remedy = "take fewer rounds or a smaller size, or make an MP4"
    elif format == "tex":
        most = limits.MAX_TEX_ROWS // arms
    else:
        most = limits.MAX_FRAMES
    if frames > most:
        raise BanditError(f"That is {frames:,} rounds, and this file's limit is {most:,}; {remedy}")


def _how_to_get_an_encoder() -> str:
    if getattr(sys, "frozen", False):
        return (
            "This app comes without an MP4 encoder. Save a GIF, or numbered PNG files for a video "
            "editor; or install the Python package with its mp4 extra"
        )
    install = "-m pip install imageio-ffmpeg"
    if sys.platform == "win32":
        # pythonw would show nothing, and PowerShell does not run a quoted path.
        python = re.sub(r"(?i)pythonw(?=[^\\]*$)", "python", sys.executable)
        return f'An MP4 needs the mp4 extra. Run in a Command Prompt: "{python}" {install}'
    return f"An MP4 needs the mp4 extra. Run: {shlex.quote(sys.executable)} {install}"
