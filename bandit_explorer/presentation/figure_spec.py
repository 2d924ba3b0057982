"""What can be asked of a figure, checked before Qt is loaded."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_FIGURE_SIDE, MIN_FIGURE_SIDE
from bandit_explorer.base.parameters import Choice, Flag, Number, Record
from bandit_explorer.base.storage import PathLike
from bandit_explorer.presentation.charts.registry import CHARTS, VIEWS, charts_needing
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
ANIMATIONS, TABLES = ("gif", "mp4"), ("csv", "tex")
REOPENABLE = ("png", "svg")  # These can hold their scenario.
THEMES = {
    "light": "Light, on white",
    "dark": "Dark",
    "projector": "Projector",
    "print": "Print, in grey",
}


class Preset(NamedTuple):
    title: str
    width: float  # in inches
    height: float
    dpi: int
    text_size: float = 1.0
    stacks: bool = False  # the height is that of each pane


PRESETS = {
    "slide": Preset("Slide, 16:9", 40 / 3, 7.5, 144),
    "slide-4:3": Preset("Slide, 4:3", 10, 7.5, 144),
    "column": Preset("Paper column", 3.4, 3, 300, text_size=1.15, stacks=True),
}


def _side(label: str) -> Number:
    return Number(label, "In pixels.", MIN_FIGURE_SIDE, MAX_FIGURE_SIDE, whole=True, step=100)


@dataclass(frozen=True)
class FigureSpec(Record):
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
        return self.view in CHARTS and CHARTS[self.view].still

    def sized(self, preset: str, panes: int, dpi: int | None = None) -> "FigureSpec":
        """This spec at a preset's size on paper, for a figure of so many panes."""
        own = PRESETS[Choice("", "", dict.fromkeys(PRESETS, "")).clean(preset)]
        dpi, height = dpi or own.dpi, own.height * (panes if own.stacks else 1)
        return replace(self, width=round(own.width * dpi), height=round(height * dpi), dpi=dpi)


def pane_count(view: str, paired: bool) -> int:
    return 1 if view in CHARTS else 1 + paired + (view == "dashboard")


def format_of(path: PathLike) -> str:
    suffix = Path(path).suffix.lower().removeprefix(".")
    if suffix not in FORMATS:
        others = ", ".join(
            f".{format}" for format in FORMATS if format not in ("png", "svg", "pdf")
        )
        raise BanditError(f"must end in .png, .svg or .pdf; or in {others}", file=os.fspath(path))
    return suffix


def is_of_rounds(format: str, spec: FigureSpec, *, has_rounds: bool) -> bool:
    """Whether a table is of the arms, round by round, and not of what its view shows."""
    return (
        has_rounds or spec.exercise or spec.answers or (format == "tex" and spec.view not in CHARTS)
    )


def views_of(snapshot: Snapshot) -> dict[str, str]:
    """The views that can be drawn without another experiment."""
    chart = CHARTS[snapshot.view.chart]
    at_hand = {"dashboard", "arms", chart.key}
    if not snapshot.game:
        at_hand |= {key for key in charts_needing("run") if CHARTS[key].unfolds}
        at_hand |= set(charts_needing("comparison") if chart.needs == "comparison" else ())
    return {key: title for key, title in VIEWS.items() if key in at_hand}
