"""What a chart's legend lists."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from bandit_explorer.theory.bounds import BoundEvaluation

Role = Literal[
    "policy",
    "realised",
    "arm",
    "bound",
    "band",
    "quantile",
    "run",
    "median",
    "worst",
    "sum",
    "fit",
    "measured",
    "limit",
    "truth",
    "class",
    "total",
]


@dataclass(frozen=True, eq=False)
class Entry:
    label: str
    role: Role
    position: int  # among the policies, arms or bounds; it picks the colour
    evaluation: BoundEvaluation | None = None

    @property
    def is_marker(self) -> bool:
        """A bound that has a value at the horizon only, and so no line."""
        return self.evaluation is not None and self.evaluation.bound.horizon_only


class Listing:
    """Entries, each with a value and a remark that depend on where the chart is read."""

    curves: Sequence[Entry]
    bounds: Sequence[Entry]
    bounds_heading = ""
    notation = "short"

    def readout(self, entry: Any, at: Any) -> tuple[str, str]:
        raise NotImplementedError

    def widest(self, entry: Any) -> tuple[str, str]:
        """A readout that is about as wide as any, so that the legend's layout can hold still."""
        raise NotImplementedError
