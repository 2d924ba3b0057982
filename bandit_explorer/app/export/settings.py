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
from bandit_explorer.io import format_limits, round_series
from bandit_explorer.presentation.charts.contract import Chart
from bandit_explorer.presentation.charts.registry import CHARTS, with_scale
from bandit_explorer.presentation.figure_spec import (
    ANIMATIONS,
    FORMATS,
    PRESETS,
    TABLES,
    FigureSpec,
    is_of_rounds,
    pane_count,
)
from bandit_explorer.presentation.view.scales import SCALE
from bandit_explorer.presentation.view.shown_bounds import BoundIds, with_bounds
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.view.state import DETAILS, ViewState

CUSTOM = "custom"
_SIZES = {key: preset.title for key, preset in PRESETS.items()} | {CUSTOM: "Custom"}
_ON_SCREEN = {"auto": "As on screen"}
_SPACINGS = {
    "one": "This moment",
    "all": "Every round",
    "step": "Every n-th round",
    "log": "Log spaced",
}


def _round(label: str) -> Number:
    return Number(label, "A round.", 1, MAX_HORIZON, whole=True, step=1)


@dataclass(frozen=True)
class ExportSettings(FigureSpec):
    format: str = Choice("Format", "SVG and PDF stay sharp at any size.", FORMATS).field("png")
    preset: str = Choice("Size", "Its size on paper.", _SIZES).field(CUSTOM)
    spacing: str = Choice("Rounds", "One figure, or one a round.", _SPACINGS).field("one")
    first: int = _round("From").field(1)
    last: int = _round("To").field(30)
    step: int = round_series.STEP.field(10)
    count: int = round_series.COUNT.field(40)
    # These three start as the screen has them.
    detail: str = Choice("Detail", "How much surrounds the marks.", _ON_SCREEN | DETAILS).field(
        "auto"
    )
    scale: str = replace(SCALE, options={**SCALE.options, **_ON_SCREEN}).field("auto")
    bounds: Sequence[str] | None = BoundIds("Bounds", "").field(None)
    words: bool = Flag("The page's words", "Its title, caption and question.").field(True)
    means: bool = Flag("True means", "Without them, the regret is hidden too.").field(True)

    @classmethod
    def recall(cls, preferences: Preferences) -> "ExportSettings":
        try:
            return cls(**json.loads(preferences.get("export", "")))
        except (ValueError, TypeError):  # none yet, or damaged
            return cls(preset="slide").sized_as("slide", 1)

    def remember(self, preferences: Preferences) -> None:
        preferences.set("export", json.dumps(dataclasses.asdict(self)))

    def sized_as(self, preset: str, panes: int, dpi: int | None = None) -> "ExportSettings":
        sized = self.sized(preset, panes, dpi)
        return replace(self, width=sized.width, height=sized.height, dpi=sized.dpi)

    def changed(self, key: str, value: Any, snapshot: Snapshot) -> "ExportSettings":
        """These settings with one field changed by hand, and the others brought into line."""
        if key in ("first", "last"):
            snapshot.scenario.environment.check_round(value)
        new = replace(self, **{key: value})
        if key in ("width", "height") and value != getattr(self, key):
            new = replace(new, preset=CUSTOM)
        if key == "preset" and value != CUSTOM:
            new = replace(new, dpi=PRESETS[value].dpi, text_size=PRESETS[value].text_size)
        if key == "means" and self.means and not value:
            new = replace(new, metadata=False)
        if key == "format" and value in ANIMATIONS and new.spacing == "one":
            new = replace(new, spacing="all")
        if key == "spacing" and value in ("step", "log") and self.spacing not in ("step", "log"):
            new = replace(new, last=snapshot.scenario.horizon)
        return new.suiting(snapshot)

    def suiting(self, snapshot: Snapshot) -> "ExportSettings":
        """These settings, fitted to a snapshot. A game or a still chart gives only its moment."""
        horizon = snapshot.scenario.horizon
        new = replace(self, first=min(self.first, horizon), last=min(self.last, horizon))
        new = replace(new, spacing="one") if snapshot.game or new.is_still else new
        panes = pane_count(new.view, len(snapshot.pair) > 1)
        return new if new.preset == CUSTOM else new.sized_as(new.preset, panes, new.dpi)

    def chart_in(self, snapshot: Snapshot) -> type[Chart]:
        return CHARTS[self.view if self.view in CHARTS else snapshot.view.chart]

    def viewing(self, snapshot: Snapshot) -> ViewState:
        """The snapshot's view state, with the scale and the bounds that these settings choose."""
        view, chart = snapshot.view, self.chart_in(snapshot)
        if self.scale != "auto" and self.scale in chart.scales:
            view = replace(with_scale(replace(view, chart=chart.key), self.scale), chart=view.chart)
        return view if self.bounds is None else with_bounds(snapshot.scenario, view, self.bounds)

    @property
    def spec(self) -> FigureSpec:
        spec = FigureSpec(**{key: getattr(self, key) for key in FigureSpec.parameters()})
        transparent = spec.transparent and self.format not in ANIMATIONS
        exercise = spec.exercise and self.is_of_rounds
        return replace(
            spec, transparent=transparent, exercise=exercise, answers=exercise and spec.answers
        )

    @property
    def is_of_rounds(self) -> bool:
        """Whether the export is a table of the arms, round by round."""
        has_rounds = self.spacing != "one"
        return self.format in TABLES and is_of_rounds(
            self.format, FigureSpec(view=self.view), has_rounds=has_rounds
        )

    def rounds(self, snapshot: Snapshot) -> Sequence[int] | None:
        """The rounds to export, or None for this moment.

        It raises `BanditError` if the format cannot take them.
        """
        rounds = None
        if self.spacing != "one":
            step = self.step if self.spacing == "step" else 1
            count = self.count * (self.spacing == "log")
            rounds = round_series.spaced(self.first, self.last, step=step, log_count=count)
        frames = None if rounds is None else len(rounds)
        format_limits.check(self.format, self.spec, frames, len(snapshot.scenario.arms))
        return rounds


def complaint(error: BanditError) -> str:
    return error.about("The rounds")
