"""All that the export dialog asks, which is remembered between launches."""

import dataclasses
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from bandit_explorer.app.state.preferences import Preferences
from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_HORIZON
from bandit_explorer.base.parameters import Choice, Flag, Number
from bandit_explorer.io.exports import format_limits, round_series
from bandit_explorer.presentation.charts.contract import Chart
from bandit_explorer.presentation.charts.registry import CHARTS, with_scale
from bandit_explorer.presentation.charts.traits import Timing
from bandit_explorer.presentation.figure_spec import (
    ANIMATIONS,
    FORMATS,
    PRESETS,
    TABLES,
    FigureSpec,
    is_of_rounds,
)
from bandit_explorer.presentation.view.axes.scales import SCALE
from bandit_explorer.presentation.view.shown_bounds import BoundIds, with_bounds
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.view.state import DETAILS, ViewState

PAGE_FORMATS = ("png", "svg", "pdf")  # A page with no plot has neither rounds nor numbers.
CUSTOM = "custom"
NOTES = "notes"
SLIDE = "slide"
_SIZES = {key: preset.title for key, preset in PRESETS.items()} | {CUSTOM: "Custom"}
_ON_SCREEN = {"auto": "As on screen"}
_SPACINGS = {
    "one": "This moment",
    "all": "Every round",
    "step": "Every n-th round",
    "log": "Log spaced",
}
_SPARSE_SPACINGS = ("step", "log")
_DETAIL = Choice("Detail", "How much surrounds the marks.", _ON_SCREEN | DETAILS)


def _round(label: str) -> Number:
    return Number(label, "A round.", 1, MAX_HORIZON, whole=True, step=1)


@dataclass(frozen=True)
class ExportSettings(FigureSpec):
    """A figure's size and style, with its file format and the rounds that it shows."""

    format: str = Choice("Format", "SVG and PDF stay sharp at any size.", FORMATS).field("png")
    preset: str = Choice("Size", "Its size on paper.", _SIZES).field(CUSTOM)
    spacing: str = Choice("Rounds", "One figure, or one a round.", _SPACINGS).field("one")
    first: int = _round("From").field(1)
    last: int = _round("To").field(30)
    step: int = round_series.STEP.field(10)
    count: int = round_series.COUNT.field(40)
    follow: bool = Flag("Chart's axis grows", "Otherwise all the rounds share one axis.").field(
        False
    )
    # These three start as the screen has them.
    detail: str = _DETAIL.field("auto")
    scale: str = replace(SCALE, options={**SCALE.options, **_ON_SCREEN}).field("auto")
    bounds: Sequence[str] | None = BoundIds("Bounds", "").field(None)
    words: bool = Flag("The page's words", "Its title, caption and question.").field(True)
    means: bool = Flag("True means", "Without them, the regret is hidden too.").field(True)

    @classmethod
    def recall(cls, preferences: Preferences, preset: str = NOTES) -> "ExportSettings":
        """The settings that were last remembered, or else the usual ones for a `preset`."""
        try:
            return cls(**json.loads(preferences.get("export", "")))
        except (ValueError, TypeError):  # There are none yet, or they are damaged.
            return cls()._with_preset(preset)

    def remember(self, preferences: Preferences) -> None:
        preferences.set("export", json.dumps(dataclasses.asdict(self)))

    def _with_preset(self, preset: str) -> "ExportSettings":
        """These settings with a preset's resolution and type. `suiting` gives them its size."""
        size = PRESETS[preset]
        return replace(self, preset=preset, dpi=size.dpi, text_size=size.text_size)

    def usual(self, snapshot: Snapshot) -> "ExportSettings":
        """The settings that this view, format and size have unless more is chosen."""
        usual = ExportSettings(
            view=self.view,
            format=self.format,
            spacing="all" if self.format in ANIMATIONS else "one",
            means=not snapshot.view.means_hidden,
        )
        if self.preset == CUSTOM:  # Any resolution will do, and the dialog says what size it gives.
            return replace(usual, dpi=self.dpi)
        return usual._with_preset(self.preset)

    def changed(
        self, key: str, value: Any, snapshot: Snapshot, *, has_words: bool
    ) -> "ExportSettings":
        """These settings with one field changed by hand, and the others brought into line.

        Args:
            key: The name of the field.
            value: Its new value. A bad one raises `BanditError`.
            snapshot: What is being exported.
            has_words: Whether a lesson's page is on screen.
        """
        if key in ("first", "last"):
            snapshot.scenario.environment.check_round(value)
        new = replace(self, **{key: value})
        if key == "preset" and value != CUSTOM:
            new = new._with_preset(value)
        if key == "preset" and value == CUSTOM and self.preset != CUSTOM:
            new = replace(new, text_size=FigureSpec().text_size)
        if key == "means" and self.means and not value:  # The metadata would give the means away.
            new = replace(new, metadata=False)
        if key == "format":
            new = new._after_format(self.format)
        if key == "spacing" and value in _SPARSE_SPACINGS and self.spacing not in _SPARSE_SPACINGS:
            new = replace(new, last=snapshot.scenario.horizon)
        return new.suiting(snapshot, has_words=has_words)

    def _after_format(self, earlier_format: str) -> "ExportSettings":
        """These settings, with the rounds and the size that suit their new format."""
        new = self
        if self.format in ANIMATIONS:
            if self.spacing == "one":
                new = replace(new, spacing="all")
            if self.preset == NOTES:  # An animation is for a screen.
                new = new._with_preset(SLIDE)
        elif earlier_format in ANIMATIONS and self.spacing == "all":
            new = replace(new, spacing="one")  # The series came with the animation.
        return new

    def suiting(self, snapshot: Snapshot, *, has_words: bool) -> "ExportSettings":
        """These settings, fitted to a snapshot. A game or a still chart gives only its moment.

        Args:
            has_words: Whether a lesson's page is on screen.
        """
        horizon = snapshot.scenario.horizon
        new = replace(self, first=min(self.first, horizon), last=min(self.last, horizon))
        if snapshot.game or new.is_still:
            new = replace(new, spacing="one")
        if new.preset == CUSTOM:
            return new
        if has_words and new.words:  # A page is never stacked, so it has the size of one pane.
            sized = FigureSpec(view="arms").sized(new.preset, new.dpi)
        else:
            sized = new.sized(new.preset, new.dpi, paired=len(snapshot.pair) > 1)
        return replace(new, width=sized.width, height=sized.height)

    def shows_a_round(self, snapshot: Snapshot) -> bool:
        """Whether the export depends on the cursor's round."""
        if snapshot.game:
            return False
        if self.view not in CHARTS:
            return True
        return CHARTS[self.view].timing in (Timing.AT_CURSOR, Timing.UNFOLDING)

    def chart_in(self, snapshot: Snapshot) -> type[Chart]:
        """The kind of chart that these settings name, or else the kind that the snapshot shows."""
        if self.view in CHARTS:
            return CHARTS[self.view]
        return CHARTS[snapshot.view.chart]

    def viewing(self, snapshot: Snapshot) -> ViewState:
        """The snapshot's view state, with the axes and the bounds that these settings choose."""
        view = snapshot.view
        if self.spacing != "one":
            view = replace(view, follow=self.follow)
        chart = self.chart_in(snapshot)
        if self.scale != "auto" and self.scale in chart.scales:
            # The scale is set for the exported chart, which need not be the one on screen.
            rescaled = with_scale(replace(view, chart=chart.key), self.scale)
            view = replace(rescaled, chart=view.chart)
        if self.bounds is not None:
            view = with_bounds(snapshot.scenario, view, self.bounds)
        return view

    @property
    def spec(self) -> FigureSpec:
        """The figure's own settings, with those turned off that this format cannot take."""
        spec = FigureSpec(**{key: getattr(self, key) for key in FigureSpec.parameters()})
        transparent = spec.transparent and self.format not in ANIMATIONS
        exercise = spec.exercise and self.is_of_rounds
        answers = exercise and spec.answers
        return replace(spec, transparent=transparent, exercise=exercise, answers=answers)

    @property
    def is_of_rounds(self) -> bool:
        """Whether the export is a table of the arms, round by round."""
        if self.format not in TABLES:
            return False
        has_rounds = self.spacing != "one"
        return is_of_rounds(self.format, FigureSpec(view=self.view), has_rounds=has_rounds)

    def rounds(self, snapshot: Snapshot) -> Sequence[int] | None:
        """The rounds to export, or None for this moment.

        It raises `BanditError` if the format cannot take them.
        """
        match self.spacing:
            case "one":
                rounds = None
            case "step":
                rounds = round_series.spaced(self.first, self.last, step=self.step)
            case "log":
                rounds = round_series.spaced(self.first, self.last, log_count=self.count)
            case _:
                rounds = round_series.spaced(self.first, self.last)
        frames = None if rounds is None else len(rounds)
        format_limits.check(self.format, self.spec, frames, len(snapshot.scenario.arms))
        return rounds


def complaint(error: BanditError) -> str:
    """The sentence for an error that `ExportSettings.rounds` has raised."""
    return error.about("The rounds")
