"""What every chart provides: what it needs, its marks, its table, and its overlay on the arms."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator
from functools import cached_property
from typing import ClassVar

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.model.policy_base.explanation import WorkedFormula
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation import assumptions
from bandit_explorer.presentation.charts.marks import (
    Axis,
    Form,
    Mark,
    Role,
    Stop,
    Target,
    stop_index,
)
from bandit_explorer.presentation.charts.notes import setting_phrases
from bandit_explorer.presentation.charts.subject import ChartSubject
from bandit_explorer.presentation.charts.traits import ChartData, ChartInput, Labelling, Timing
from bandit_explorer.presentation.view import tables
from bandit_explorer.presentation.view.axes.ranges import Frame, Span
from bandit_explorer.presentation.view.axes.scales import SCALES, Scale, following_stretch
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.theory.bounds import BoundEvaluation

HIDDEN = "Regret is hidden with the true means"
RUNNING = "Running…"
# All charts that have these scales share the user's choice among them.
ROUND_SCALES = ("linear", "log", "log-log", "log-t", "per-log-t")
REGRET_SCALES = ("broken", *ROUND_SCALES)
ROUNDS_GROUP = "rounds"  # `ViewState.scales` keeps that choice under this key.
UNIT_FRAME = Frame(Span(0, 1), Span(0, 1))  # This serves a chart that has no single plot.

_STOPS_TRIED_FOR_WIDTH = 7


class Overlay:
    """What a chart adds to the arms view in one round. This base class adds nothing."""

    margin: ClassVar[float] = 0  # Its marks need so many ems beside the arms.
    has_formula: ClassVar[bool] = False  # Its formula is shown even in a lecture.

    def __init__(self, snapshot: Snapshot) -> None:
        # Unless these are filled in, the policy's own sentence and formula are shown.
        self.sentence = ""
        self.formula: WorkedFormula | None = None


class Chart(ABC):
    """One kind of chart. The class says what it needs, and an instance holds a snapshot's marks.

    A subclass sets `key` and `name`, fills its lists of marks in `__init__`, and gives `frame`,
    `subtitle` and `table`. All else has a default.
    """

    key: ClassVar[str]  # Files and commands call it this.
    name: ClassVar[str]  # Menus call it this.
    realised_name: ClassVar[str] = ""  # Menus call its variant for realised regret this, if any.
    counterpart: ClassVar[str] = ""  # It becomes this chart on going from one run to many, or back.
    needs: ClassVar[ChartData] = ChartData.RUN
    takes: ClassVar[tuple[ChartInput, ...]] = ()
    about: ClassVar[type[Policy]] = Policy  # It can be drawn only for policies of this class.
    subject: ClassVar[type[ChartSubject]] = ChartSubject  # This picks its arm and its ε.
    timing: ClassVar[Timing] = Timing.AT_CURSOR
    scales: ClassVar[tuple[str, ...]] = ("linear",)  # The first of these keys of `SCALES` is usual.
    replaces_arms: ClassVar[bool] = False  # The arms have no part in it, so it takes their place.
    has_bounds: ClassVar[bool] = False  # The policy's regret bounds can be drawn on it.
    ghost_role: ClassVar[Role | None] = None  # Curves with this role leave a ghost after an edit.
    overlay_type: ClassVar[type[Overlay]] = Overlay

    title = ""
    x_axis = Axis("")
    y_axis = Axis("")
    labelling = Labelling.ENDS
    note = ""  # This stands under the title, and explains marks that have no label.
    bounds_heading = ""  # This follows the note, and says whose bounds are drawn.
    notice = ""  # This says why there are no curves.
    unfinished = ""  # This says that the experiment still lacks some runs.
    home = -1  # The stop with this index is read while the user points at none.

    def __init__(self, snapshot: Snapshot) -> None:
        self.view = snapshot.view
        self._scenario_on_show = snapshot.scenario
        self.scale = SCALES[self.scale_in(snapshot.view)]
        self.curves: list[Mark] = []
        self.bounds: list[Mark] = []
        self.ghosts: list[Mark] = []
        self.unlisted: list[Mark] = []  # These are drawn, but never named in the legend.
        self.stops: Floats | Ints = np.empty(0)  # The chart can be read at these values of x.

    # What a subclass must give.

    @abstractmethod
    def frame(self, *, every_bound: bool = False) -> Frame:
        """The ranges of the axes. They leave out very high bounds, unless `every_bound` is true."""

    @abstractmethod
    def subtitle(self, stop: Stop) -> str:
        """The words after the title, which say where the chart is being read."""

    @abstractmethod
    def table(self) -> Iterator[tables.Row]:
        """The chart's numbers: a row of headings, and then the rows of values."""

    # Questions about the kind of chart.

    @classmethod
    def variant_for(cls, scenario: Scenario, view: ViewState) -> type["Chart"]:
        """The class that makes this chart of a scenario, for a chart that has several forms."""
        return cls

    @classmethod
    def needs_experiment(cls) -> bool:
        """Whether more than the run on screen must be computed."""
        return cls.needs not in (ChartData.RUN, ChartData.GRADES)

    @classmethod
    def suits(cls, scenario: Scenario) -> bool:
        """Whether the chart has to do with this kind of scenario. If not, short lists omit it."""
        return True

    @classmethod
    def opening_policy(cls, scenario: Scenario) -> int | None:
        """The position of the policy to select, if the scenario is to open on this chart."""
        return None

    @classmethod
    def suits_runs(cls, runs: int) -> bool:
        """Whether the chart is on offer for a scenario with so many runs."""
        return not cls.counterpart or cls.needs is ChartData.for_runs(runs)

    @classmethod
    def suits_every_policy(cls) -> bool:
        return cls.about is Policy

    @classmethod
    def has_round_axis(cls) -> bool:
        """Whether x is the round, so that the cursor has a place on the chart."""
        return cls.timing in (Timing.ALL_ROUNDS, Timing.UNFOLDING)

    @classmethod
    def ends_at_cursor(cls) -> bool:
        """Whether the curves are drawn only as far as the cursor."""
        return cls.timing is Timing.UNFOLDING

    @classmethod
    def can_follow(cls) -> bool:
        """Whether the x axis can end near the cursor."""
        return cls.ends_at_cursor()

    @classmethod
    def follows(cls, view: ViewState) -> bool:
        """Whether the x axis does end near the cursor."""
        return cls.can_follow() and view.follow

    @classmethod
    def is_read_at_cursor(cls, view: ViewState) -> bool:
        """Whether the chart's values are those at the cursor, and not those at the horizon."""
        return cls.ends_at_cursor() or cls.follows(view)

    @classmethod
    def has_overlay(cls) -> bool:
        """Whether the chart adds anything to the arms view."""
        return cls.overlay_type is not Overlay

    @classmethod
    def why_not(cls, scenario: Scenario, view: ViewState) -> str:
        """Why the chart can never be drawn for this scenario and view; empty if it can."""
        return ""

    @classmethod
    def why_empty(cls, snapshot: Snapshot) -> str:
        """Why the chart cannot be drawn from this snapshot; empty if it can."""
        return cls.why_not(snapshot.scenario, snapshot.view)

    @classmethod
    def export_keywords(cls, *, as_table: bool) -> set[str]:
        """The keywords of `save_figure` that can change the chart's picture, or else its table."""
        keywords = {each.value for each in cls.takes if each is not ChartInput.RUNS}
        if cls.needs is ChartData.RUN:
            keywords.add("run")
        if cls.timing in (Timing.AT_CURSOR, Timing.UNFOLDING):
            keywords |= {"round", "phase"}
        if cls.has_bounds:
            keywords.add("bounds")
        # The table of many runs has every policy, and only its bounds are one policy's.
        if not as_table or cls.has_bounds or cls.needs in (ChartData.RUN, ChartData.PROOF):
            keywords.add("policy")
        if as_table:
            return keywords
        if len(cls.scales) > 1:
            keywords.add("scale")
        if cls.can_follow():
            keywords.add("follow")
        if cls.has_bounds:
            keywords |= {"notation", "detail"}
        if cls.has_bounds and cls.needs_experiment():
            keywords.add("spread")
        if cls.has_bounds and cls.needs is ChartData.COMPARISON:
            keywords.add("run")
        if cls.needs is ChartData.PROOF:
            keywords.add("detail")
        return keywords

    @classmethod
    def scale_group(cls) -> str:
        """The key under which `ViewState.scales` keeps the choice of this chart's scale."""
        return ROUNDS_GROUP if cls.scales in (ROUND_SCALES, REGRET_SCALES) else cls.key

    @classmethod
    def scale_in(cls, view: ViewState) -> str:
        """The key of the scale that the view state asks for, or else that of the usual one."""
        asked = view.scales.get(cls.scale_group())
        return asked if asked in cls.scales else cls.scales[0]

    @classmethod
    def scale_for(cls, scenario: Scenario, view: ViewState) -> Scale:
        """The scale that is drawn, which on some charts is not always the one asked for."""
        return SCALES[cls.scale_in(view)]

    # The marks and the axes.

    @property
    def numbered(self) -> list[Mark]:
        """The marks that a lesson's page can name by number, from 1."""
        return [*self.curves, *self.bounds]

    @property
    def labelled(self) -> list[Mark]:
        """The marks that the legend lists."""
        return [mark for mark in (*self.curves, *self.ghosts, *self.bounds) if mark.label]

    @property
    def setting(self) -> list[str]:
        """Phrases that say what the chart is of, for a figure that must stand alone."""
        # A sweep varies the scenario, and a proof's experiment uses only a part of it.
        if self.view.means_hidden or self.needs not in (ChartData.RUN, ChartData.COMPARISON):
            return []
        drawn = {mark.position for mark in self.curves if mark.role == Role.POLICY}
        return setting_phrases(self._scenario_on_show, drawn | {self.view.policy})

    def broken_assumptions(self, snapshot: Snapshot) -> list[str]:
        """A sentence for each assumption that is broken by a policy whose results are drawn."""
        policies = {mark.position for mark in self.curves if mark.role == Role.POLICY}
        if not policies:
            policies = {snapshot.policy}
        # An outdated result may have a policy that has since been removed.
        policies &= set(range(len(snapshot.scenario.policies)))
        if not self.view.enlarged:
            # The arms stand beside the chart, and give the warning for their own policy.
            policies -= {each.policy for each in snapshot.pair}
        return assumptions.broken(snapshot.scenario, sorted(policies))

    def ghost_of(self, mark: Mark, earlier: "Chart") -> Mark:
        """A curve of the `earlier` chart, cut to this chart's axis and read at its stops."""

        def value(stop: Stop) -> str:
            x = self.stops[[stop_index(stop)]]
            if x[0] > earlier.stops[-1]:
                return ""
            nearest = earlier.stop_near(float(earlier.scale.x(x)[0]))
            text, _ = earlier.readout(mark, nearest)
            return text

        kept = mark.x <= self.stops[-1]
        x, y = mark.x[kept], mark.y[kept]
        return Mark("", mark.role, mark.position, x=x, y=y, value=value, is_noisy=mark.is_noisy)

    def bound_readings(self, x_span: Span) -> list[Floats]:
        """Each bound's readings along a span of the x axis."""
        return [mark.y[self.scale.x(mark.x) <= x_span.high] for mark in self.bounds]

    def last_round_on_axis(self, snapshot: Snapshot, horizon: int) -> int:
        """Where an axis of rounds ends: near the cursor if it follows, or else at the horizon."""
        if self.follows(self.view):
            return following_stretch(snapshot.cursor.completed, horizon)[-1]
        return horizon

    def is_held_in_view(self, evaluation: BoundEvaluation) -> bool:
        """Whether a bound for the horizon only is marked at the axis's end, wherever that is.

        Regret never falls, so what caps it at the horizon caps it in every earlier round.
        """
        return self.scale.breaks and evaluation.bound.kind.is_guarantee

    def x_span(self) -> Span:
        """The whole x axis, on a chart where that does not depend on the results."""
        return UNIT_FRAME.x

    @property
    def units(self) -> object:
        """What the axes measure. Two charts' ranges mean the same only if their units are equal."""
        return type(self), self.scale, self.x_axis, self.y_axis, self.x_span()

    def rebuild_key(self, snapshot: Snapshot) -> Hashable:
        """A value that changes when the cursor has moved so far that the chart is out of date."""
        return 0

    # Reading the chart at a stop.

    def stop_near(self, x: float) -> Stop:
        """The stop that is nearest to a place along the axis, given in the axis's own units."""
        if not len(self.stops):
            return None
        return int(np.abs(self.scale.x(self.stops) - x).argmin())

    def stop_read(self, snapshot: Snapshot, hovered: Stop) -> Stop:
        """The stop whose values are shown while the user points at the stop `hovered`."""
        if hovered is not None and hovered < len(self.stops):
            return hovered
        return None

    def x_at(self, stop: int) -> float:
        return float(self.stops[stop])

    def y_at(self, mark: Mark, stop: int) -> float:
        """A mark's height at a stop; NaN if it has none there."""
        if mark.form in (Form.LINE, Form.POINTS) and stop < len(mark.y):
            return float(mark.y[stop])
        return np.nan

    def readout(self, mark: Mark, stop: Stop) -> tuple[str, str]:
        """A mark's value and remark, as the legend gives them."""
        return mark.value(stop), mark.remark(stop)

    def end_readout(self, mark: Mark, stop: Stop) -> tuple[str, str]:
        """A mark's value and remark, as a label at its end gives them."""
        return self.readout(mark, stop)

    def widest_readout(self, mark: Mark) -> tuple[str, str]:
        """A readout that is about as wide as any, so that the legend's layout can hold still."""
        spaced = np.linspace(0, len(self.stops) - 1, _STOPS_TRIED_FOR_WIDTH).astype(int)
        readouts = [self.readout(mark, stop) for stop in [None, *np.unique(spaced).tolist()]]
        values, remarks = zip(*readouts, strict=True)
        return max(values, key=len), max(remarks, key=len)

    @cached_property
    def widest_readouts(self) -> dict[Mark, tuple[str, str]]:
        """Each labelled mark's `widest_readout`. They are kept, as a layout tries many plans."""
        return {mark: self.widest_readout(mark) for mark in self.labelled}

    def target(self, stop: int, distance: Callable[[float], float]) -> Target | None:
        """What a click opens, if anything.

        Args:
            stop: The stop that is nearest to the click.
            distance: It takes a height at that stop, and gives its distance from the click in ems.
        """
        return None


class EmptyChart(Chart):
    """A stand-in for a chart that cannot be drawn, which says why."""

    key = ""

    def __init__(self, snapshot: Snapshot, notice: str) -> None:
        super().__init__(snapshot)
        self.notice = notice

    def frame(self, *, every_bound: bool = False) -> Frame:
        return UNIT_FRAME

    def subtitle(self, stop: Stop) -> str:
        return ""

    def table(self) -> Iterator[tables.Row]:
        return iter(())

    def broken_assumptions(self, snapshot: Snapshot) -> list[str]:
        return []
