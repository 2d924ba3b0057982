"""What the lecturer has chosen to see. None of it changes a run."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

_OVER_ROUNDS = ("linear", "log", "log-log", "log-t", "per-log-t")
USUAL_RUNS = 1000


class ChartKind(NamedTuple):
    title: str
    needs: Literal["run", "comparison", "sweep"]
    scales: tuple[str, ...]  # keys of `scales.SCALES`
    counterpart: str = ""  # what it becomes on going from one run to many, or back


CHARTS = {
    "regret": ChartKind("Regret", "run", _OVER_ROUNDS, "mean-regret"),
    "pulls": ChartKind("Pull counts", "run", _OVER_ROUNDS, "decomposition"),
    "mean-regret": ChartKind("Mean regret", "comparison", _OVER_ROUNDS, "regret"),
    "histogram": ChartKind("Final regret", "comparison", ("linear", "log"), "regret"),
    "best-arm": ChartKind("Best-arm share", "comparison", ("linear", "log-t"), "regret"),
    "decomposition": ChartKind("Pulls per arm", "comparison", ("linear", "log"), "pulls"),
    "sweep": ChartKind("Sweep", "sweep", ("auto", "linear", "log", "log-x", "log-log")),
}


@dataclass(frozen=True)
class Options:
    means_hidden: bool = False
    widen_at_first: bool = True  # see `framing.Stages`
    chart: str = "regret"  # a key of CHARTS
    scale: str = "linear"  # of the charts of regret or pulls over the rounds
    other_scales: Mapping[str, str] = field(default_factory=dict)  # by chart
    realised: bool = False
    follow: bool = False
    beside: int | None = None  # the position of a second policy whose arms are shown
    enlarged: bool = False  # the chart takes the place of the arms
    # Bounds ticked or unticked by hand, by (policy kind, bound id).
    ticks: Mapping[tuple[str, str], bool] = field(default_factory=dict)

    @property
    def needs(self) -> str:
        return CHARTS[self.chart].needs

    @property
    def chart_scale(self) -> str:
        scales = CHARTS[self.chart].scales
        return (
            self.scale if scales is _OVER_ROUNDS else self.other_scales.get(self.chart, scales[0])
        )

    def rescaled(self, scale: str) -> dict[str, object]:
        """The changes that put the present chart on a scale."""
        if CHARTS[self.chart].scales is _OVER_ROUNDS:
            return {"scale": scale}
        return {"other_scales": {**self.other_scales, self.chart: scale}}

    def chart_for(self, runs: int) -> str:
        """The present chart, or its counterpart if it does not suit so many runs."""
        suits = self.needs in ("sweep", "comparison" if runs > 1 else "run")
        return self.chart if suits else CHARTS[self.chart].counterpart
