"""A chart's scales, and the range of values that suits its curves and bounds."""

from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.parameters import Choice
from bandit_explorer.presentation.view.ranges import Span

# On a linear axis, a bound stretches the range only while the regret keeps a readable share.
_READABLE, _BARELY_READABLE = 7, 12
MOST_DECADES = 250  # of a log axis, whose labels must stay finite


@dataclass(frozen=True)
class Scale:
    title: str
    log_x: bool = False
    log_y: bool = False
    per_log_t: bool = False

    def x(self, values: Floats | Ints) -> Floats:
        return _log10(values) if self.log_x else values.astype(np.float64)

    def rounds(self, x: Floats, horizon: int) -> Ints:
        """The whole rounds nearest to places along the axis."""
        rounds = 10 ** np.minimum(x, 20) if self.log_x else x
        return np.clip(rounds, self.first_round, horizon).round().astype(np.int64)

    @property
    def first_round(self) -> int:
        return int(self.log_x)

    def round_span(self, last: int) -> Span:
        return Span(*self.x(np.array([self.first_round, max(last, 2)])).tolist())

    def reading(self, values: Floats, rounds: Ints) -> Floats:
        """The values in the units of the y axis."""
        if not self.per_log_t:
            return values
        return np.where(rounds > 1, values / np.log(np.maximum(rounds, 2)), np.nan)

    def y(self, readings: Floats) -> Floats:
        return _log10(readings) if self.log_y else readings

    def y_span(self, curves: list[Floats], bounds: list[Floats], *, every_bound: bool) -> Span:
        """The span that holds the curves' readings, and the bounds that leave them readable."""
        own, others = _finite(curves), _finite(bounds)
        if self.log_y:
            values = _finite([_log10(own), _log10(others)])
            high = float(values.max()) if len(values) else 1.0
            low = float(_finite([_log10(own)]).min(initial=high - 1.5))
            return Span(min(low, values.min(initial=low)), high).padded(0.08)
        high = float(own.max(initial=0))
        if high > 0 and not every_bound:
            near = others[others <= _READABLE * high]
            others = near if len(near) else np.sort(others[others <= _BARELY_READABLE * high])[:1]
        high, low = float(others.max(initial=high)), float(own.min(initial=0))
        return Span(1.1 * low, 1.16 * high - 0.16 * low if high - low > 1e-200 else 1.0)


def _log10(values: Floats | Ints) -> Floats:
    return np.log10(np.where(values > 0, values, np.nan))


def _finite(arrays: list[Floats]) -> Floats:
    values: Floats = np.concatenate([np.empty(0), *arrays])
    return values[np.abs(values) < 1e200]


SCALES = {
    "auto": Scale("Automatic scale"),
    "linear": Scale("Linear"),
    "log": Scale("Log", log_y=True),
    "log-log": Scale("Log–log", log_x=True, log_y=True),
    "log-t": Scale("Log t", log_x=True),
    "log-x": Scale("Log x", log_x=True),
    "per-log-t": Scale("Divided by ln t", log_x=True, per_log_t=True),
}

SCALE = Choice("Scale", "The chart's scale.", {key: scale.title for key, scale in SCALES.items()})
