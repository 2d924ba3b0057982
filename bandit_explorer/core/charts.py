"""A run over time, as labelled series with a range that suits them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from bandit_explorer.core.arrays import Floats, Ints
from bandit_explorer.core.bounds import BOUNDS, Kind, Verdict, assess
from bandit_explorer.core.framing import Frame, Span
from bandit_explorer.core.picture import Picture
from bandit_explorer.core.trace import Trace
from bandit_explorer.core.typed_numbers import as_typed

# On a linear axis, a bound stretches the range only while the regret keeps a readable share.
_READABLE, _BARELY_READABLE = 7, 12
_FEW_ARMS = 12


@dataclass(frozen=True)
class Scale:
    title: str
    log_x: bool = False
    log_y: bool = False
    per_log_t: bool = False

    def x(self, rounds: Ints) -> Floats:
        return _log10(rounds) if self.log_x else rounds.astype(np.float64)

    def rounds(self, x: Floats, horizon: int) -> Ints:
        """The nearest whole rounds."""
        rounds = 10 ** np.minimum(x, 20) if self.log_x else x
        return np.clip(rounds, self.first_round, horizon).round().astype(np.int64)

    @property
    def first_round(self) -> int:
        return int(self.log_x)

    def reading(self, values: Floats, rounds: Ints) -> Floats:
        """The values in the units of the y axis."""
        if not self.per_log_t:
            return values
        return np.where(rounds > 1, values / np.log(np.maximum(rounds, 2)), np.nan)

    def y(self, readings: Floats) -> Floats:
        return _log10(readings) if self.log_y else readings


def _log10(values: Floats | Ints) -> Floats:
    return np.log10(np.where(values > 0, values, np.nan))


SCALES = {
    "linear": Scale("Linear"),
    "log": Scale("Log", log_y=True),
    "log-log": Scale("Log–log", log_x=True, log_y=True),
    "log-t": Scale("Log t", log_x=True),
    "per-log-t": Scale("Divided by ln t", log_x=True, per_log_t=True),
}


@dataclass(frozen=True, eq=False)
class Series:
    label: str
    role: Literal["policy", "realised", "arm", "bound"]
    position: int  # among the policies, arms or bounds; it picks the colour
    after: Callable[[Ints], Floats]  # its value after so many rounds
    verdict: Verdict | None = None
    tag: str = ""  # a bound's kind, or why it does not apply

    @property
    def horizon_only(self) -> bool:
        return self.verdict is not None and self.verdict.bound.horizon_only


class Chart:
    """What the chart of a picture holds, whatever the cursor."""

    def __init__(self, picture: Picture) -> None:
        scenario, options = picture.scenario, picture.options
        self.horizon = scenario.horizon
        self.scale = SCALES[options.scale]
        self.curves: list[Series] = []
        self.bounds: list[Series] = []
        self.notice = ""
        self._means_hidden = options.means_hidden
        # With several policies on the chart, the legend says whose the bounds are.
        several = len(scenario.policies) > 1
        self.bounds_heading = f"Bounds for {scenario.policy_labels[picture.policy]}" * several
        if options.chart == "pulls":
            self.quantity, self.title = (
                f"pulls by {scenario.policy_labels[picture.policy]}",
                "Pulls",
            )
            counts = _PullCounts(picture.trace)
            for arm, label in enumerate(scenario.arm_labels):
                self.curves.append(Series(label, "arm", arm, partial(counts.of, arm)))
            # The legend lists the first few, so those should be the most pulled.
            if len(self.curves) > _FEW_ARMS and not options.means_hidden:
                end = np.array([self.horizon])
                self.curves.sort(key=lambda series: -series.after(end)[0])
            return
        self.quantity = "regret" if options.realised else "pseudo-regret"
        self.title = "Regret"
        verdicts = offered_bounds(picture)
        for verdict in ticked_bounds(picture, verdicts):
            tag = _tag(verdict)
            position = BOUNDS.index(verdict.bound)
            self.bounds.append(
                Series(verdict.bound.title, "bound", position, verdict.after, verdict, tag)
            )
        if options.means_hidden:
            self.notice = "Regret is hidden with the true means"
            return
        for position, trace in enumerate(picture.run.traces):
            label = scenario.policy_labels[position]
            self.curves.append(Series(label, "policy", position, trace.regret_after))
            if options.realised:
                realised = trace.realised_regret_after
                self.curves.append(Series(f"{label}, realised", "realised", position, realised))

    def readings(self, series: Series, rounds: Ints) -> Floats:
        """A series in the axis's units; NaN before a bound has anything to say."""
        if series.role != "bound":
            return self.scale.reading(series.after(rounds), rounds)
        values = np.where(rounds > 0, series.after(np.maximum(rounds, 1)), np.nan)
        return self.scale.reading(values, rounds)

    def can_be_vacuous(self, series: Series) -> bool:
        verdict = series.verdict
        guarantees = verdict is not None and verdict.applies and verdict.bound.kind.is_guarantee
        return guarantees and not self._means_hidden

    def is_vacuous(self, series: Series, rounds: int) -> bool:
        if series.verdict is None or rounds < 1 or not self.can_be_vacuous(series):
            return False
        return series.verdict.is_vacuous(float(series.after(np.array([rounds]))[0]), rounds)

    def sample(self, x: Span, count: int, last: int) -> Ints:
        """About `count` rounds, evenly spread along the axis, up to `last`."""
        inner = self.scale.rounds(np.linspace(*x, count), self.horizon)
        # More at the start, where the curves are steepest.
        early = np.geomspace(max(inner[0], 1), max(inner[1], 1), 6).astype(np.int64)
        rounds = np.concatenate([inner, early, [inner[0] - 1, inner[-1] + 1]])
        return np.unique(np.clip(rounds, min(self.scale.first_round, last), last))

    def followed(self, completed: int) -> int:
        """The end of an axis that follows the cursor: it moves at 10, 20, 50, 100, ..."""
        power = 10 ** int(math.log10(max(completed, 10)))
        return min(self.horizon, next(n * power for n in (1, 2, 5, 10) if n * power >= completed))

    def x_span(self, last: int) -> Span:
        return Span(*self.scale.x(np.array([self.scale.first_round, max(last, 2)])).tolist())

    def frame(self, last: int, *, every_bound: bool = False) -> Frame:
        """Rounds up to `last`, their curves, and the bounds that leave those readable."""
        x = self.x_span(last)
        rounds = self.sample(x, 120, last)
        curves = _finite([self.readings(series, rounds) for series in self.curves])
        bounds = _finite(
            [
                self.readings(series, np.array([last]))
                for series in self.bounds
                if last == self.horizon or not series.horizon_only
            ]
        )
        if self.scale.log_y:
            values = _finite([_log10(curves), _log10(bounds)])
            high = float(values.max()) if len(values) else 1.0
            low = float(_finite([_log10(curves)]).min(initial=high - 1.5))
            return Frame(x, Span(min(low, values.min(initial=low)), high).padded(0.08))
        high = float(curves.max(initial=0))
        if high > 0 and not every_bound:
            near = bounds[bounds <= _READABLE * high]
            bounds = near if len(near) else np.sort(bounds[bounds <= _BARELY_READABLE * high])[:1]
        high, low = float(bounds.max(initial=high)), float(curves.min(initial=0))
        return Frame(x, Span(1.1 * low, 1.16 * high if high > 1e-200 else 1.0))


class _PullCounts:
    """Counts all arms once for a set of rounds, though each arm's series asks in turn."""

    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self._rounds: Ints | None = None

    def of(self, arm: int, rounds: Ints) -> Floats:
        if rounds is not self._rounds:
            self._rounds, self._pulls = rounds, self._trace.pulls_after(rounds).astype(np.float64)
        return self._pulls[:, arm]


def _finite(arrays: list[Floats]) -> Floats:
    values: Floats = np.concatenate([np.empty(0), *arrays])
    return values[np.abs(values) < 1e200]


def offered_bounds(picture: Picture) -> list[Verdict]:
    """The verdicts on the selected policy, less those that would give hidden means away."""
    verdicts = assess(picture.scenario, picture.trace.policy)
    return [v for v in verdicts if not (picture.options.means_hidden and v.bound.uses_gaps)]


def ticked_bounds(picture: Picture, verdicts: Sequence[Verdict]) -> list[Verdict]:
    """The policy's main bounds, or the best that is left when those fail, as amended by hand."""
    applying = [verdict.bound for verdict in verdicts if verdict.applies]
    usual = [bound for bound in applying if bound.headline]
    usual = usual or [bound for bound in applying if bound.kind.is_guarantee][:1] or applying[-1:]
    kind, ticks = picture.trace.policy.kind, picture.options.ticks
    return [v for v in verdicts if ticks.get((kind, v.bound.id), v.bound in usual)]


def kind_label(verdict: Verdict) -> str:
    """The bound's kind in words, with the actual probability where it has one."""
    kind, delta = verdict.bound.kind, getattr(verdict.tuning, "delta", None)
    if kind is Kind.HIGH_PROBABILITY and delta is not None:
        chance = f"{100 * (1 - delta):.10g}%" if delta >= 1e-5 else f"1 − {as_typed(delta)}"
        return kind.label.replace("1 − δ", chance)
    return kind.label + (", at T only" if verdict.bound.horizon_only else "")


def _tag(verdict: Verdict) -> str:
    if not verdict.applies:
        return f"does not apply: {verdict.objection}"
    return kind_label(verdict).replace("with probability", "prob.")
