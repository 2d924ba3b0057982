"""A chart of an experiment, as plain data: marks with their legend entries, axes and a table."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.charts.listing import Entry, Listing
from bandit_explorer.presentation.view import tables
from bandit_explorer.presentation.view.ranges import Frame, Span
from bandit_explorer.presentation.view.scales import Scale

Stop = int | None  # the place in `Diagram.stops` that is being read; None while none is


class Target(NamedTuple):
    """What a click opens: one of a policy's runs, another scenario, or another ε."""

    policy: int
    runs: tuple[int, ...] = ()  # the first, or the one after that which is open
    scenario: Scenario | None = None
    epsilon: float | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Mark(Entry):
    """Values are readings, not logarithms. It is in the legend if it has a label.

    A "line" has `low` and `high` as a shade round it, "points" as error bars, and a "band" as its
    edges. "bars" reach from `low` to `high` along x. An "upright" stands at its one x; a "ring"
    circles its one point.
    """

    form: Literal["line", "points", "band", "bars", "upright", "ring"]
    x: Floats | Ints
    y: Floats
    low: Floats | None = None
    high: Floats | None = None
    value: Callable[[Stop], str] = lambda stop: ""
    remark: Callable[[Stop], str] = lambda stop: ""
    caption: str = ""  # written on the plot
    opens: Target | None = None

    @property
    def is_marker(self) -> bool:
        return self.form == "line" and len(self.x) == 1


class Axis(NamedTuple):
    title: str
    whole: bool = False
    percent: bool = False
    names: tuple[str, ...] = ()  # of the places 0, 1, ..., in place of numbers


class Diagram(Listing):
    """By itself, an empty chart that says why it is empty."""

    title = ""
    scale = Scale("")
    x_axis = y_axis = Axis("")
    headroom = 3.0  # a linear axis takes in a bound up to so many times the highest curve
    follows_cursor = False  # it is another diagram at each checkpoint
    has_rounds = False  # along x, so that the cursor has a place

    def __init__(self, notice: str = "") -> None:
        self.notice = notice
        self.curves: list[Mark] = []
        self.bounds: list[Mark] = []
        self.unlisted: list[Mark] = []
        self.stops: Floats | Ints = np.empty(0)  # the x at which it can be read

    def subtitle(self, stop: Stop) -> str:
        return ""

    def x_span(self) -> Span:
        return Span(0, 1)

    def frame(self, *, every_bound: bool = False) -> Frame:
        marks = [mark for mark in self.curves + self.unlisted if mark.form != "upright"]
        curves = [mark.y for mark in marks]
        curves += [m.high for m in marks if m.high is not None and m.form != "bars"]
        lines = [self._reach(mark) for mark in self.bounds if mark.form != "upright"]
        bounds = np.concatenate([np.empty(0), *lines])
        if not (every_bound or self.scale.log_y):  # the spread among runs needs the room
            top = np.fmax.reduce(np.concatenate([np.zeros(1), *curves]))
            bounds = bounds[bounds <= self.headroom * top]
        return Frame(self.x_span(), self.scale.y_span(curves, [bounds], every_bound=every_bound))

    def _reach(self, bound: Mark) -> Floats:
        """The values of a bound that the axis should take in, if it can."""
        return bound.y[-1:]

    def readout(self, entry: Mark, at: Stop) -> tuple[str, str]:
        return entry.value(at), entry.remark(at)

    def widest(self, entry: Mark) -> tuple[str, str]:
        some = np.unique(np.linspace(0, len(self.stops) - 1, 7).astype(int)).tolist()
        values, remarks = zip(*(self.readout(entry, at) for at in [None, *some]), strict=True)
        return max(values, key=len), max(remarks, key=len)

    def target(self, stop: int, distance: Callable[[float], float]) -> Target | None:
        """What a click at a stop opens. `distance` says how far, in ems, it is from a reading."""
        return None

    def table(self) -> Iterator[tables.Row]:
        return iter(())
