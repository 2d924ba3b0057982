"""What the lecturer has chosen to see. None of it changes a run."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

_OVER_ROUNDS = ("linear", "log", "log-log", "log-t", "per-log-t")
USUAL_RUNS = 1000


class ChartKind(NamedTuple):
    title: str
    needs: Literal["run", "comparison", "sweep", "study"]
    scales: tuple[str, ...] = ("linear",)  # keys of `scales.SCALES`; the first is the usual one
    counterpart: str = ""  # what it becomes on going from one run to many, or back
    alone: bool = False  # the arms have no part in it, so it takes their place
    # What else it depends on: "arm", "epsilon", "runs".
    takes: tuple[str, ...] = ()
    still: bool = False  # it is the same at every round


_ON_ARM = ("arm", "runs")
PROOFS = {
    "tape": ChartKind("Reward tape", "run", alone=True, takes=("arm",)),
    "coverage": ChartKind("Coverage", "study", alone=True, takes=_ON_ARM),
    "bias": ChartKind(
        "Bias of estimates", "study", ("linear", "log-t"), alone=True, takes=("runs",)
    ),
    "ledger": ChartKind("The slides' proof", "study", _OVER_ROUNDS),
    "counts": ChartKind("Theorem 8.1", "study", ("log",), takes=(*_ON_ARM, "epsilon")),
    "tail": ChartKind(
        "Subgaussian tail",
        "study",
        ("log", "linear"),
        alone=True,
        takes=(*_ON_ARM, "epsilon"),
        still=True,
    ),
    "kappa": ChartKind("Lemma 8.1", "study", alone=True, takes=(*_ON_ARM, "epsilon"), still=True),
    "sum-f": ChartKind("Sum of 1/f", "study", ("log-t", "linear"), alone=True),
}
CHARTS = {
    "regret": ChartKind("Regret", "run", _OVER_ROUNDS, "mean-regret"),
    "pulls": ChartKind("Pull counts", "run", _OVER_ROUNDS, "decomposition"),
    "mean-regret": ChartKind("Mean regret", "comparison", _OVER_ROUNDS, "regret"),
    "histogram": ChartKind("Final regret", "comparison", ("linear", "log"), "regret", still=True),
    "best-arm": ChartKind("Best-arm share", "comparison", ("linear", "log-t"), "regret"),
    "decomposition": ChartKind(
        "Pulls per arm", "comparison", ("linear", "log"), "pulls", still=True
    ),
    "sweep": ChartKind(
        "Sweep", "sweep", ("auto", "linear", "log", "log-x", "log-log"), alone=True, still=True
    ),
    **PROOFS,
}


@dataclass(frozen=True)
class Options:
    means_hidden: bool = False
    widen_at_first: bool = True  # see `framing.RewardAxis`
    notation: str = "short"  # a key of `notation.NOTATIONS`
    chart: str = "regret"  # a key of CHARTS
    scale: str = "linear"  # of the charts of regret or pulls over the rounds
    other_scales: Mapping[str, str] = field(default_factory=dict)  # by chart
    realised: bool = False
    follow: bool = False
    spread: bool = True  # the selected policy's quantiles and the run on screen, beside the means
    beside: int | None = None  # the position of a second policy whose arms are shown
    enlarged: bool = False  # the chart takes the place of the arms
    arms_alone: bool = False  # where the two share a stage, the arms have it to themselves
    arm: int | None = None  # the position of the arm that a proof is about; None for its usual one
    epsilon: float | None = None  # of chapter 8's proofs; None for the usual one
    # While the class predicts each choice: its guess by round, as an arm's position.
    guesses: Mapping[int, int] | None = None
    # Bounds ticked or unticked by hand, by (policy kind, bound id).
    ticks: Mapping[tuple[str, str], bool] = field(default_factory=dict)

    @property
    def kind(self) -> ChartKind:
        return CHARTS[self.chart]

    @property
    def needs(self) -> str:
        return self.kind.needs

    @property
    def chart_scale(self) -> str:
        scales = self.kind.scales
        return (
            self.scale if scales is _OVER_ROUNDS else self.other_scales.get(self.chart, scales[0])
        )

    def rescaled(self, scale: str) -> dict[str, object]:
        """The changes that put the present chart on a scale."""
        if self.kind.scales is _OVER_ROUNDS:
            return {"scale": scale}
        return {"other_scales": {**self.other_scales, self.chart: scale}}

    def chart_for(self, runs: int) -> str:
        """The present chart, or its counterpart if it does not suit so many runs."""
        suits = self.needs == ("comparison" if runs > 1 else "run")
        return self.chart if suits else self.kind.counterpart or self.chart
