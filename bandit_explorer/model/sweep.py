"""The definition of a sweep, as it is saved with a scenario."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bandit_explorer.base.errors import BanditError
from bandit_explorer.base.limits import MAX_HORIZON, MAX_RUNS, MAX_SWEEP_POINTS
from bandit_explorer.base.parameters import Choice, Number, Numbers, Record, Text
from bandit_explorer.base.typed_numbers import to_digits
from bandit_explorer.model import paths

_SPACINGS = {"linear": "Evenly spaced", "log": "Log spaced"}
OWN = "own"  # As `vary`, this means each policy's own parameter, on one shared axis.
_ROUNDING = 1e-13  # A point this near 0, as a share of the range's larger end, is meant to be 0.


def tidied_vary(text: str) -> str:
    """A list of paths in its one stored form."""
    return ", ".join(map(paths.tidied, text.split(",")))


@dataclass(frozen=True, kw_only=True)
class Sweep(Record):
    """A sweep's definition: what to vary, over `values` or else a range, and the runs a point.

    Whether `vary` names something in the scenario is asked only when the sweep is run, so that a
    sweep never stands in the way of an edit. It may list a path for each of several policies.
    """

    vary: str = Text("Vary", "The number that changes from point to point.").field()
    values: Sequence[float] = Numbers("Values", "Numbers with spaces between them.").field(())
    start: float | None = Number("From", "The first value.", optional=True).field(None)
    stop: float | None = Number("To", "The last value.", optional=True).field(None)
    points: int = Number(
        "Points", "How many values, with both ends.", 2, MAX_SWEEP_POINTS, whole=True, step=1
    ).field(11)
    spacing: str = Choice("Spacing", "How the values are chosen.", _SPACINGS).field("linear")
    worst_gaps: Sequence[float] = Numbers(
        "Gaps", "At each point, every one of these gaps is tried, and the worst is plotted."
    ).field(())
    runs: int = Number("Runs", "At each point.", 1, MAX_RUNS, whole=True).field(200)
    last: int | None = Number(
        "Last rounds",
        "Count the regret and the reward of only so many rounds, at the end of each run.",
        1,
        MAX_HORIZON,
        whole=True,
        automatic="all",
    ).field(None)

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "vary", tidied_vary(self.vary))
        if not self.values:
            self._check_end("start", self.start)
            self._check_end("stop", self.stop)
        elif self.start is not None or self.stop is not None:
            raise BanditError("cannot go with start and stop; keep one or the other", "values")
        if self.worst_gaps and self.vary == "gap":
            raise BanditError("cannot be used while the gap itself is varied", "worst_gaps")
        value_count = len(self.values) if self.values else self.points
        count = value_count * max(len(self.worst_gaps), 1)
        if count > MAX_SWEEP_POINTS:
            limit = f"the limit is {MAX_SWEEP_POINTS:,}"
            raise BanditError(f"would make {count:,} sweep points in all; {limit}", "worst_gaps")

    def _check_end(self, key: str, end: float | None) -> None:
        if end is None:
            raise BanditError("is missing; give values, or start and stop", key)
        if self.spacing == "log" and end <= 0:
            raise BanditError(f"must be above 0 for log spacing, not {end:g}", key)

    def without(self, group: str, position: int) -> "Sweep | None":
        """The sweep once an arm or a policy has been removed; None if it varied only that one."""
        moved = (paths.without(path, group, position) for path in self.vary.split(", "))
        kept = [path for path in moved if path]
        return replace(self, vary=", ".join(kept)) if kept else None

    def grid(self, *, whole: bool) -> list[float]:
        """The values to sweep. A range's are rounded as a person would type, without repeats."""
        if self.start is None or self.stop is None:
            return list(self.values)
        if self.spacing == "log":
            inner = [to_digits(x, 6) for x in np.geomspace(self.start, self.stop, self.points)]
        else:
            noise = _ROUNDING * max(abs(self.start), abs(self.stop))
            exact = np.linspace(self.start, self.stop, self.points)
            inner = [to_digits(x, 12) if abs(x) > noise else 0.0 for x in exact]
        grid = [self.start, *inner[1:-1], self.stop]
        return list(dict.fromkeys(map(round, grid) if whole else grid))
