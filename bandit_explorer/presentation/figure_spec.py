"""What can be asked of a figure, checked before Qt is loaded."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_FIGURE_SIDE, MIN_FIGURE_SIDE
from bandit_explorer.base.parameters import Choice, Flag, Number, Record
from bandit_explorer.base.storage import PathLike
from bandit_explorer.presentation.charts.registry import CHARTS, VIEWS
from bandit_explorer.presentation.charts.traits import ChartData, Timing
from bandit_explorer.presentation.view.snapshot import Snapshot

FORMATS = {
    "png": "PNG",
    "svg": "SVG",
    "pdf": "PDF",
    "gif": "GIF (animation)",
    "mp4": "MP4 (video)",
    "csv": "CSV (numbers)",
    "tex": "LaTeX table",
}
WEB_PAGE = "html"  # This format holds a whole run or lesson, so it is no figure's.
ANIMATIONS = ("gif", "mp4")
TABLES = ("csv", "tex")
REOPENABLE = ("png", "svg")  # These can hold their scenario.
THEMES = {
    "light": "Light, on white",
    "dark": "Dark",
    "projector": "Projector",
    "print": "Print, in grey",
}


class Preset(NamedTuple):
    """A named size on paper. Its lengths are in inches.

    A preset that has an `arms_height` stacks its plots. Its `height` is then that of the chart, and
    the figure grows by `arms_height` for each plot of arms.
    """

    title: str
    width: float
    height: float
    dpi: int
    text_size: float = 1.0
    arms_height: float | None = None

    def height_for(self, view: str, *, paired: bool) -> float:
        """The height of a figure of this view. If `paired`, two policies' arms are shown."""
        if self.arms_height is None or view in CHARTS:
            return self.height
        height = 2 * self.arms_height if paired else self.arms_height
        if view == "dashboard":
            height += self.height
        return height


PRESETS = {
    # This is the width of the text on A4 or Letter paper, and its type is about 9.5 points.
    "notes": Preset("Lecture notes", 6.25, 3.4, 300, text_size=1.1, arms_height=4.3),
    "slide": Preset("Slide, 16:9", 40 / 3, 7.5, 144),
    "slide-4:3": Preset("Slide, 4:3", 10, 7.5, 144),
    "column": Preset("Paper column", 3.4, 3, 300, text_size=1.15, arms_height=3),
}


def _side(label: str) -> Number:
    return Number(label, "In pixels.", MIN_FIGURE_SIDE, MAX_FIGURE_SIDE, whole=True, step=100)


@dataclass(frozen=True)
class FigureSpec(Record):
    """What a figure holds, and its size and style."""

    view: str = Choice("Show", "What the figure holds.", VIEWS).field("dashboard")
    width: int = _side("Width (px)").field(1920)
    height: int = _side("Height (px)").field(1080)
    theme: str = Choice("Colours", "The figure's own, whatever the window's.", THEMES).field(
        "light"
    )
    dpi: int = Number(
        "Pixels/inch",
        "The resolution, which with the size in pixels fixes the size on paper.",
        30,
        720,
        whole=True,
        step=24,
    ).field(96)
    text_size: float = Number("Text size", "1 is the usual.", 0.5, 1.5, step=0.05).field(1.0)
    fps: float = Number("Frames/s", "Of a GIF or an MP4.", 0.2, 50).field(5.0)
    title: bool = Flag("Title", "The heading, and the round's sentence.").field(True)
    legend: bool = Flag("Legend", "The names of the curves, and of the arms' marks.").field(True)
    cursor: bool = Flag("Cursor line", "A line at the round, on the chart.").field(False)
    ghost: bool = Flag("Earlier curve", "The pale curve from before the last edit.").field(True)
    transparent: bool = Flag("Transparent", "No background. Not for a GIF or an MP4.").field(False)
    metadata: bool = Flag(
        "Can be reopened",
        "A PNG or SVG then holds its whole scenario: every name, true mean and value of a table.",
    ).field(False)
    exercise: bool = Flag(
        "As an exercise", "A table leaves its last round's bonuses, indices and pull to work out."
    ).field(False)
    answers: bool = Flag("Its answer key", "The exercise filled in, with the reason.").field(False)

    @property
    def is_still(self) -> bool:
        """Whether the figure is the same in every round."""
        return self.view in CHARTS and CHARTS[self.view].timing is Timing.STILL

    def sized(self, preset: str, dpi: int | None = None, *, paired: bool = False) -> "FigureSpec":
        """This spec at a preset's size on paper, or a `BanditError` if there is no such preset.

        Args:
            preset: A key of `PRESETS`.
            dpi: The resolution, if it is not to be the preset's own.
            paired: Whether two policies' arms are shown.
        """
        size = PRESETS[Choice("", "", dict.fromkeys(PRESETS, "")).clean(preset)]
        if not dpi:
            dpi = size.dpi
        height = size.height_for(self.view, paired=paired)
        return replace(self, width=round(size.width * dpi), height=round(height * dpi), dpi=dpi)

    def showing(self, snapshot: Snapshot) -> Snapshot:
        """The snapshot as this figure shows it, which may be without its ghost."""
        if self.ghost:
            return snapshot
        return replace(snapshot.viewed(ghost=None, pinned=False), ghost=None)


def format_of(path: PathLike, *, or_web_page: bool = False) -> str:
    """The key of `FORMATS` that a file's suffix names, or a `BanditError`.

    With `or_web_page`, it may also be `WEB_PAGE`.
    """
    formats = [*FORMATS, WEB_PAGE] if or_web_page else list(FORMATS)
    suffix = Path(path).suffix.lower().removeprefix(".")
    if suffix not in formats:
        others = ", ".join(f".{each}" for each in formats if each not in ("png", "svg", "pdf"))
        raise BanditError(f"must end in .png, .svg or .pdf; or in {others}", file=os.fspath(path))
    return suffix


def is_of_rounds(format: str, spec: FigureSpec, *, has_rounds: bool) -> bool:
    """Whether a table is of the arms, round by round, and not of what its view shows.

    Args:
        format: "csv" or "tex".
        spec: The table's spec.
        has_rounds: Whether a range of rounds was asked for.
    """
    if has_rounds or spec.exercise or spec.answers:
        return True
    return format == "tex" and spec.view not in CHARTS


def views_of(snapshot: Snapshot) -> dict[str, str]:
    """The titles of the views that can be drawn without another experiment, by their keys."""
    shown = CHARTS[snapshot.view.chart]
    at_hand = {"dashboard", "arms", shown.key}
    if not snapshot.game:
        for key, chart in CHARTS.items():
            is_curve_of_run = chart.needs is ChartData.RUN and chart.ends_at_cursor()
            shares_result = chart.needs is shown.needs is ChartData.COMPARISON
            if is_curve_of_run or shares_result:
                at_hand.add(key)
    return {key: title for key, title in VIEWS.items() if key in at_hand}
