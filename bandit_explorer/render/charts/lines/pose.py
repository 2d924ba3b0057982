"""Where the marks of the view `lines` stand at an instant, which may lie between two cursors."""

from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats, between
from bandit_explorer.presentation.charts.lines.slices import Slice


@dataclass(frozen=True, eq=False)
class LinesPose:
    """The arms' lines, and the place `x` of the round's context among them."""

    lines: Slice
    x: float

    def towards(self, target: "LinesPose", share: float) -> "LinesPose":
        """The pose that is this `share` of the way to the `target`."""
        has_same_axis = np.array_equal(self.lines.x, target.lines.x)
        if share >= 1 or not has_same_axis or self.lines.truth.shape != target.lines.truth.shape:
            return target

        def eased(start: Floats, end: Floats) -> Floats:
            # A line that appears, vanishes or is infinite moves at once.
            with np.errstate(invalid="ignore"):
                values = between(start, end, share)
            return np.where(np.isfinite(values), values, end)

        lines = Slice(*map(eased, self.lines, target.lines))
        return LinesPose(lines, between(self.x, target.x, share))
