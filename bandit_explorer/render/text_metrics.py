"""Measuring text, so that a drawing can be laid out before there is anything to paint on."""

from functools import lru_cache
from typing import Literal, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontMetricsF, QGuiApplication

from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.render.theme import Theme


@lru_cache(maxsize=256)
def sized_font(pixels: int, bold: bool) -> QFont:
    """The application's font at a size in pixels. It is shared, so a caller must not change it."""
    font = QFont(QGuiApplication.font())
    font.setPixelSize(pixels)
    font.setBold(bold)
    # Without horizontal hinting, the width of a text scales with the drawing.
    font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    return font


@lru_cache(maxsize=256)
def _font_metrics(pixels: int, bold: bool) -> QFontMetricsF:
    return QFontMetricsF(sized_font(pixels, bold))


@lru_cache(maxsize=8192)
def text_width(text: str, pixels: int, bold: bool) -> float:
    """The width of a text in the `sized_font` of so many pixels."""
    return _font_metrics(pixels, bold).horizontalAdvance(text)


class Parts(NamedTuple):
    """Which optional parts a drawing has, and where it is shown."""

    title: bool = True
    legend: bool = True
    paper: bool = True  # Without the paper, the background is transparent.
    cursor: bool = True
    medium: Literal["window", "lecture", "figure"] = "window"
    page_run: int | None = None  # Beside a lesson's words, this is the run that they are about.

    @property
    def on_page(self) -> bool:
        """Whether the drawing stands beside a lesson's words, which then do the explaining."""
        return self.page_run is not None

    def detail(self, view: ViewState) -> str:
        """The level of detail that a view state asks for, or else the usual one in this medium."""
        if view.detail != "auto":
            return view.detail
        return "picture" if self.medium == "lecture" else "formula"


class TextMetrics:
    """A theme and a text size. Lengths in the drawings are multiples of that size, the em.

    In the methods, `size` is a text size in ems, and `room` is the width available, in pixels.
    """

    def __init__(self, theme: Theme, em: float, parts: Parts | None = None) -> None:
        self.theme = theme
        self.em = em
        self.parts = Parts() if parts is None else parts

    def pixels(self, size: float) -> int:
        """A text size in whole pixels, which is how Qt sizes a font."""
        return max(1, round(self.em * size))

    def width(self, text: str, size: float = 1.0, bold: bool = False) -> float:
        """The width of a text, in pixels."""
        return text_width(text, self.pixels(size), bold)

    def elided(self, text: str, room: float, size: float = 1.0, bold: bool = False) -> str:
        """The text, cut short with an ellipsis if it does not fit."""
        if self.width(text, size, bold) <= room:
            return text
        font_metrics = _font_metrics(self.pixels(size), bold)
        return font_metrics.elidedText(text, Qt.TextElideMode.ElideRight, room)

    def fitting(
        self, text: str, room: float, size: float, least: float, bold: bool = False
    ) -> float:
        """The largest size up to `size` at which the text fits, but no less than `least`."""
        pixels = self.pixels(size)
        while text_width(text, pixels, bold) > room and pixels - 1 >= least * self.em:
            pixels -= 1
        return pixels / self.em

    def wrapped(
        self, text: str, room: float, size: float = 1.0, *, bold: bool = False, indent: float = 0
    ) -> list[str]:
        """The text broken into lines at its spaces. The first line is `indent` pixels shorter."""
        space = self.width(" ", size, bold)
        lines = [""]
        used = indent
        for word in text.split(" "):
            width = self.width(word, size, bold)
            if used and used + width > room:
                lines.append("")
                used = 0.0
            lines[-1] += f" {word}" if lines[-1] else word
            used += width + space
        return lines


def at_most(lines: list[str], count: int) -> list[str]:
    """At most so many lines. The last takes the rest, and is elided when it is painted."""
    if len(lines) <= count:
        return lines
    if count == 0:
        return []
    return [*lines[: count - 1], " ".join(lines[count - 1 :])]
