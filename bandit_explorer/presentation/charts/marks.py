"""The marks of which a chart is made: its lines, bands, bars and points, as plain data."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.typed_numbers import brief
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.theory.bounds import BOUNDS, BoundEvaluation

RUG_SHARE = 0.022  # Each row of a rug takes this share of the plot's height.

# A stop is a place along x at which a chart's values can be read: an index into `Chart.stops`, or
# a round on a chart of one run. None means that the user points at no place.
Stop = int | None
TextByStop = Callable[[Stop], str]


class Role(StrEnum):
    """What a mark stands for. Together with the mark's position, it picks the style."""

    POLICY = auto()  # a policy's main curve
    REALISED = auto()  # a policy's realised regret
    CLASS = auto()  # the students' curve in a game
    ARM = auto()  # an arm's main curve
    BOUND = auto()  # a regret bound from theory
    BAND = auto()  # the spread among many runs
    QUANTILE = auto()  # the 1 − δ quantile of many runs
    RUN = auto()  # the run that is open
    MEDIAN = auto()  # the median run
    WORST = auto()  # the worst run
    FIT = auto()  # a fitted power law
    MEASURED = auto()  # a quantity that a proof bounds
    LIMIT = auto()  # a proof's bound on such a quantity, or another reference line
    TOTAL = auto()  # the quantity that a proof splits into parts
    TRUTH = auto()  # an arm's true mean
    INTERVAL = auto()  # an arm's confidence interval
    INTERVAL_TOP = auto()  # the upper end of that interval
    CHANGE = auto()  # a round in which means change


class Form(StrEnum):
    """How a mark is drawn, and so what its arrays mean."""

    LINE = auto()  # It is shaded from `low` to `high`, if it has them.
    LEVELS = auto()  # The line's flat stretches are drawn, and its jumps are not.
    POINTS = auto()  # Their error bars reach from `low` to `high`.
    BAND = auto()  # Its edges are `low` and `high`.
    BARS = auto()  # Each reaches from `low` to `high` along x, and is `y` tall.
    UPRIGHT = auto()  # A vertical line stands at the one x.
    RING = auto()  # A ring circles the one point.
    TICKS = auto()  # Short lines stand on the x axis.
    RUG = auto()  # A row at the plot's foot is marked wherever the count in `y` rises.


class Target(NamedTuple):
    """What a click opens: one of a policy's runs, another scenario, another ε, or a submission."""

    policy: int
    runs: tuple[int, ...] = ()  # Repeated clicks open these runs in turn.
    scenario: Scenario | None = None
    epsilon: float | None = None
    entry: int | None = None  # This is a position among a leaderboard's entries.


class Axis(NamedTuple):
    """An axis's title, and how its ticks are written."""

    title: str
    whole: bool = False  # Ticks stand at whole numbers only.
    percent: bool = False
    names: tuple[str, ...] = ()  # These are written in place of the numbers 0, 1, 2, ...
    signed: bool = False  # The sign matters, so 0 gets a line as strong as an axis.


def stop_index(stop: Stop, default: int = -1) -> int:
    """The index at which to read a mark's arrays: the stop, or the default if there is none."""
    return default if stop is None else stop


def fixed_text(text: str) -> TextByStop:
    """A mark's value or remark that is the same at every stop."""
    return lambda stop: text


def text_by_stop(values: Floats, as_text: Callable[[float], str] = brief) -> TextByStop:
    """A mark's value that quotes `values` at the stop, or the last of them if there is no stop."""
    return lambda stop: as_text(values[stop_index(stop)])


@dataclass(frozen=True, eq=False)
class Mark:
    """One part of a plot. Its values are never logarithms, whatever the chart's scale.

    Attributes:
        label: Its name in the legend. A mark without one is not listed.
        role: What it stands for.
        position: Which policy, arm or bound it belongs to, counted from 0.
        evaluation: The bound that it draws, if it draws one.
        form: How it is drawn, which gives `x`, `y`, `low` and `high` their meaning.
        after: Its values after given numbers of rounds. This takes the place of `x` and `y`.
        between: Its `low` and `high` after given numbers of rounds.
        value: Its value at a stop, as the legend writes it.
        remark: The smaller words that follow that value.
        caption: Words that are written on the plot itself.
        opens: What a click on its label opens.
        level: The height at which its label should stand, if not that of its end.
        column: Its heading in a table, if that is not its label.
        is_ghost: Whether it belongs to the scenario before an edit.
        is_faded: Whether it is pale because another mark is highlighted.
        is_noisy: Whether it jumps from round to round, and so is drawn thin where it is dense.
    """

    label: str
    role: Role
    position: int
    evaluation: BoundEvaluation | None = None
    form: Form = Form.LINE
    x: Floats | Ints = field(default_factory=lambda: np.empty(0))
    y: Floats = field(default_factory=lambda: np.empty(0))
    low: Floats | None = None
    high: Floats | None = None
    after: Callable[[Ints], Floats] | None = None
    between: Callable[[Ints], tuple[Floats, Floats]] | None = None
    value: TextByStop = lambda stop: ""
    remark: TextByStop = lambda stop: ""
    caption: str = ""
    opens: Target | None = None
    level: float | None = None
    column: str = ""
    is_ghost: bool = False
    is_faded: bool = False
    is_noisy: bool = False

    @staticmethod
    def of_bound(evaluation: BoundEvaluation) -> "Mark":
        """A mark with a bound's name and style, to which a chart adds the values."""
        bound = evaluation.bound
        return Mark(bound.title, Role.BOUND, BOUNDS.index(bound), evaluation)

    @property
    def heading(self) -> str:
        """What a table calls it."""
        return self.column if self.column else self.label

    @property
    def is_marker(self) -> bool:
        """Whether the mark is a line of one point, such as a bound for the horizon only."""
        if self.after:
            return self.evaluation is not None and self.evaluation.bound.horizon_only
        return self.form == Form.LINE and len(self.x) == 1

    def has_owner_of(self, other: "Mark") -> bool:
        """Whether both marks have the same role for the same policy, arm or bound."""
        return self.role == other.role and self.position == other.position
