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
from bandit_explorer.base.progress import Progress, ignore_progress
from bandit_explorer.base.storage import (
    PathLike,
    check_replaceable,
    drafting,
    drafting_several,
    write_atomically,
)
from bandit_explorer.base.waiting import call_while
from bandit_explorer.io.exports import numbered_files
from bandit_explorer.presentation.figure_spec import FigureSpec, format_of
from bandit_explorer.render.export import encoding
from bandit_explorer.render.export.figure import FigureContent
from bandit_explorer.render.theme import THEMES

# With a fast preset and two threads, the encoder keeps few frames in memory.
_ENCODER = ("-crf", "18", "-preset", "veryfast", "-threads", "2")
# Left alone, ffmpeg converts by BT.601 and does not say so, and a player then assumes BT.709.
_BT_709 = (
    "scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd,format=yuv420p,"
    "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv"
)
_LAST_FRAME_MS = 2000  # A GIF rests this long before it starts again.
_PALETTE_SAMPLES = 5  # A GIF's colours are chosen from this many frames.
_PDF_TAIL_BYTES = 16  # A whole PDF has its end mark within this many bytes of its end.

# Without a handler, imageio-ffmpeg remarks on standard error that a cancelled video is invalid.
logging.getLogger("imageio_ffmpeg").addHandler(logging.NullHandler())


def write(
    figure: FigureContent,
    spec: FigureSpec,
    rounds: Sequence[int] | None,
    path: PathLike,
    progress: Progress | None = None,
) -> None:
    """Write a figure, in the format that the suffix of `path` names.

    Args:
        spec: The size, the theme and the other choices.
        rounds: If given, each of these rounds becomes a frame, a page or a numbered file.
        progress: If given, this is told the share of the work that is done. It may raise to cancel.
    """
    report = ignore_progress if progress is None else progress
    format = format_of(path)
    if rounds is None:
        write_atomically(path, encoding.encode(figure, spec, format, waiting=lambda: report(0.5)))
        return
    figure = figure.for_series(rounds)

    def frames() -> Iterator[FigureContent]:
        for done, round in enumerate(rounds):
            report(done / len(rounds))
            yield figure.at(round)

    if format in ("png", "svg"):
        _write_numbered(frames(), len(rounds), spec, Path(path))
        return
    with drafting(path) as draft:
        if format == "pdf":
            _write_pdf(frames(), spec, draft)
        elif format == "mp4":
            _write_mp4(frames(), len(rounds), spec, draft)
        else:
            samples = [figure.at(round) for round in _evenly_spaced(rounds, _PALETTE_SAMPLES)]
            _write_gif(frames(), samples, spec, draft, waiting=lambda: report(0.999))


def _evenly_spaced(rounds: Sequence[int], count: int) -> list[int]:
    """So many of the rounds, from the first to the last; or all, if there are no more."""
    if len(rounds) <= count:
        return list(rounds)
    return [rounds[n * (len(rounds) - 1) // (count - 1)] for n in range(count)]


def _write_numbered(
    frames: Iterator[FigureContent], count: int, spec: FigureSpec, path: Path
) -> None:
    """Write a numbered file for each frame. They stay in a draft folder until all are there."""
    for target in numbered_files.numbered(path, count):
        check_replaceable(target)
    following = numbered_files.following(path, count)
    if following.exists():
        problem = "is left from a longer series, and would join this one; choose another name"
        raise BanditError(problem, file=os.fspath(following))
    with drafting_several(path) as folder:
        for frame, target in zip(frames, numbered_files.numbered(path, count), strict=True):
            Path(folder, target.name).write_bytes(encoding.encode(frame, spec, format_of(path)))


def _write_pdf(frames: Iterator[FigureContent], spec: FigureSpec, draft: Path) -> None:
    file = QFile(os.fspath(draft))
    try:
        if file.open(QIODevice.OpenModeFlag.WriteOnly):
            encoding.print_pages(file, frames, spec)
        # The writer reports no error of its own, and the file forgets one at its next success.
        problem = file.errorString()
    finally:
        file.close()
    with draft.open("rb") as written:
        written.seek(max(draft.stat().st_size - _PDF_TAIL_BYTES, 0))
        if b"%%EOF" not in written.read():
            raise OSError(0, problem.replace("Unknown error", "the disk may be full"))


def _pixels(frame: FigureContent, spec: FigureSpec) -> bytes:
    """A frame's pixels as red, green, blue and a spare byte, which leaves the rows unpadded."""
    image = encoding.image(frame, spec).convertToFormat(QImage.Format.Format_RGBX8888)
    return bytes(image.constBits())


def _write_mp4(frames: Iterator[FigureContent], count: int, spec: FigureSpec, draft: Path) -> None:
    import imageio_ffmpeg

    try:
        imageio_ffmpeg.get_ffmpeg_exe()
    except RuntimeError:  # imageio-ffmpeg comes without ffmpeg on some systems.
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
            video.send(None)  # This starts the encoder.
            for frame in frames:
                video.send(_pixels(frame, spec))
        finally:
            video.close()
        frames_written, _ = imageio_ffmpeg.count_frames_and_secs(os.fspath(draft))
        is_complete = frames_written == count
    except (OSError, RuntimeError):  # Their messages hold ffmpeg's whole command line.
        is_complete = False
    if not is_complete:
        raise OSError(0, "the video encoder failed, for want of disk or memory")


def _write_gif(
    frames: Iterator[FigureContent],
    samples: list[FigureContent],
    spec: FigureSpec,
    draft: Path,
    waiting: Callable[[], None],
) -> None:
    """Write a looping GIF in the colours of `samples`, and call `waiting` while it is saved."""

    def as_image(frame: FigureContent) -> Image.Image:
        size = (spec.width, spec.height)
        return Image.frombytes("RGB", size, _pixels(frame, spec), "raw", "RGBX")

    palette = _palette([as_image(sample) for sample in samples], THEMES[spec.theme].paper)
    first, *rest = (
        as_image(frame).quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames
    )
    delays = _gif_delays_ms(1 + len(rest), spec.fps)
    save = partial(
        first.save,
        draft,
        "GIF",
        duration=delays if rest else delays[0],
        save_all=True,
        append_images=rest,
        loop=0,
        optimize=False,
    )
    call_while(waiting, save)


def _gif_delays_ms(frame_count: int, fps: float) -> list[int]:
    # A GIF counts in hundredths of a second. Rounding the times, not the delays, keeps the rate.
    times = (10 * round(100 * frame / fps) for frame in range(frame_count + 1))
    delays = [later - earlier for earlier, later in pairwise(times)]
    delays[-1] = max(delays[-1], _LAST_FRAME_MS)
    return delays


def _palette(samples: list[Image.Image], paper: str) -> Image.Image:
    """One palette for all frames, which is much faster than one each and does not flicker.

    Pillow takes a palette in the form of an image.
    """
    width, height = samples[0].size
    sheet = Image.new("RGB", (width, height * len(samples)))
    for row, sample in enumerate(samples):
        sheet.paste(sample, (0, row * height))
    palette = sheet.quantize(256, Image.Quantize.MAXCOVERAGE).resize((1, 1))
    # The entry nearest to the paper's colour is made exact, so that white stays white.
    colours = list(palette.getpalette() or ())
    paper_pixel = Image.new("RGB", (1, 1), paper)
    (nearest,) = paper_pixel.quantize(palette=palette, dither=Image.Dither.NONE).tobytes()
    colours[3 * nearest : 3 * nearest + 3] = paper_pixel.tobytes()
    palette.putpalette(colours)
    return palette
