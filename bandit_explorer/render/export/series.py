"""A figure, or one for each of some rounds, written so that a failure leaves nothing behind."""

import logging
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QFile, QIODevice
from PySide6.QtGui import QImage

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.storage import (
    PathLike,
    check_replaceable,
    drafting,
    drafting_several,
    write_atomically,
)
from bandit_explorer.base.waiting import call_while
from bandit_explorer.experiments.batch import Progress
from bandit_explorer.io import round_series
from bandit_explorer.presentation.figure_spec import FigureSpec, format_of
from bandit_explorer.render.export import encoding
from bandit_explorer.render.export.figure import FigureContent
from bandit_explorer.render.theme import THEMES

_ENCODER = ("-crf", "18", "-preset", "veryfast", "-threads", "2")  # few frames in memory
# Left alone, ffmpeg converts by BT.601 and does not say so, and a player then assumes BT.709.
_BT_709 = (
    "scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd,format=yuv420p,"
    "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv"
)
_LAST_FRAME_MS = 2000  # a GIF rests before it starts again

# Else it remarks on standard error that a cancelled video is invalid.
logging.getLogger("imageio_ffmpeg").addHandler(logging.NullHandler())


def write(
    figure: FigureContent,
    spec: FigureSpec,
    rounds: Sequence[int] | None,
    path: PathLike,
    progress: Progress | None = None,
) -> None:
    format, tell = format_of(path), progress or (lambda share: None)
    if rounds is None:
        write_atomically(path, encoding.encode(figure, spec, format, lambda: tell(0.5)))
        return
    figure = figure.for_series(rounds)

    def frames() -> Iterator[FigureContent]:
        for done, round in enumerate(rounds):
            tell(done / len(rounds))
            yield figure.at(round)

    if format in ("png", "svg"):
        _numbered(frames(), len(rounds), spec, Path(path))
        return
    with drafting(path) as draft:
        if format == "pdf":
            _pdf(frames(), spec, draft)
        elif format == "mp4":
            _mp4(frames(), len(rounds), spec, draft)
        else:
            samples = [figure.at(rounds[n * (len(rounds) - 1) // 4]) for n in range(5)]
            _gif(frames(), samples, spec, draft, lambda: tell(0.999))


def _numbered(frames: Iterator[FigureContent], count: int, spec: FigureSpec, path: Path) -> None:
    """Write a numbered file a frame: into a folder of their own, and out once all are there."""
    for target in round_series.numbered(path, count):
        check_replaceable(target)
    if (following := round_series.following(path, count)).exists():
        problem = "is left from a longer series, and would join this one; choose another name"
        raise BanditError(problem, file=os.fspath(following))
    with drafting_several(path) as folder:
        for frame, target in zip(frames, round_series.numbered(path, count), strict=True):
            Path(folder, target.name).write_bytes(encoding.encode(frame, spec, format_of(path)))


def _pdf(frames: Iterator[FigureContent], spec: FigureSpec, draft: Path) -> None:
    file = QFile(os.fspath(draft))
    try:
        if file.open(QIODevice.OpenModeFlag.WriteOnly):
            encoding.print_pages(file, frames, spec)
        # The writer reports no error of its own, and the file forgets one at its next success.
        problem = file.errorString()
    finally:
        file.close()
    with draft.open("rb") as written:
        written.seek(max(draft.stat().st_size - 16, 0))
        if b"%%EOF" not in written.read():
            raise OSError(0, problem.replace("Unknown error", "the disk may be full"))


def _pixels(frame: FigureContent, spec: FigureSpec) -> bytes:
    """A frame's pixels as red, green, blue and a spare byte, which leaves the rows unpadded."""
    image = encoding.image(frame, spec).convertToFormat(QImage.Format.Format_RGBX8888)
    return bytes(image.constBits())


def _mp4(frames: Iterator[FigureContent], count: int, spec: FigureSpec, draft: Path) -> None:
    import imageio_ffmpeg

    try:
        imageio_ffmpeg.get_ffmpeg_exe()
    except RuntimeError:  # its package has none for some systems
        raise BanditError("An MP4 needs the program ffmpeg; install it, or save a GIF") from None
    # The encoding that players expect needs even sides.
    spec = replace(spec, width=spec.width // 2 * 2, height=spec.height // 2 * 2)
    video = imageio_ffmpeg.write_frames(
        os.fspath(draft),
        (spec.width, spec.height),
        pix_fmt_in="rgb0",
        fps=spec.fps,
        codec="libx264",
        quality=None,
        macro_block_size=2,
        ffmpeg_log_level="quiet",
        output_params=[*_ENCODER, "-vf", _BT_709, "-movflags", "+faststart", "-f", "mp4"],
    )
    try:
        try:
            video.send(None)
            for frame in frames:
                video.send(_pixels(frame, spec))
        finally:
            video.close()
        whole = imageio_ffmpeg.count_frames_and_secs(os.fspath(draft))[0] == count
    except (OSError, RuntimeError):  # their messages hold ffmpeg's whole command line
        whole = False
    if not whole:
        raise OSError(0, "the video encoder failed, for want of disk or memory")


def _gif(
    frames: Iterator[FigureContent],
    samples: list[FigureContent],
    spec: FigureSpec,
    draft: Path,
    waiting: Callable[[], None],
) -> None:
    def opened(frame: FigureContent) -> Image.Image:
        return Image.frombytes(
            "RGB", (spec.width, spec.height), _pixels(frame, spec), "raw", "RGBX"
        )

    palette = _palette([opened(sample) for sample in samples], THEMES[spec.theme].paper)
    first, *rest = (opened(f).quantize(palette=palette, dither=Image.Dither.NONE) for f in frames)
    # A GIF counts in hundredths of a second. Rounding the times, not the delays, keeps the rate.
    times = (10 * round(100 * frame / spec.fps) for frame in range(len(rest) + 2))
    delays = [later - earlier for earlier, later in pairwise(times)]
    delays[-1] = max(delays[-1], _LAST_FRAME_MS)
    options = {"save_all": True, "append_images": rest, "loop": 0, "optimize": False}
    duration = delays if rest else delays[0]
    call_while(waiting, partial(first.save, draft, "GIF", duration=duration, **options))


def _palette(samples: list[Image.Image], paper: str) -> Image.Image:
    """One palette for all frames: much faster than one each, and no flicker. The paper is exact."""
    width, height = samples[0].size
    sheet = Image.new("RGB", (width, height * len(samples)))
    for row, sample in enumerate(samples):
        sheet.paste(sample, (0, row * height))
    palette = sheet.quantize(256, Image.Quantize.MAXCOVERAGE).resize((1, 1))
    colours = palette.getpalette() or []
    blank = Image.new("RGB", (1, 1), paper)
    place = 3 * blank.quantize(palette=palette, dither=Image.Dither.NONE).tobytes()[0]
    colours[place : place + 3] = blank.tobytes()
    palette.putpalette(colours)
    return palette
