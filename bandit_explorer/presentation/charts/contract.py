"""What every chart provides: what it needs, its marks, its table, and its overlay on the arms."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from typing import ClassVar, Literal, NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.typed_numbers import in_full, so_many_runs
from bandit_explorer.experiments.batch import Progress
from bandit_explorer.experiments.request import ChartRequest, Failed, Plan, Ready
from bandit_explorer.model.policy_base.explanation import WorkedFormula
from bandit_explorer.model.policy_base.policy import Policy
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation import assumptions
from bandit_explorer.presentation.charts.subject import Subject
from bandit_explorer.presentation.view import tables
from bandit_explorer.presentation.view.ranges import Frame, Span
from bandit_explorer.presentation.view.scales import SCALES, Scale
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.view.state import ViewState
from bandit_explorer.theory.bounds import BOUNDS, BoundEvaluation

HIDDEN = "Regret is hidden with the true means"
OVER_ROUNDS = ("linear", "log", "log-log", "log-t", "per-log-t")  # charts with these share a scale

_MOST_CHANGES = 20
RUG_SHARE = 0.022  # of the plot's height, for each row of a rug
Needs = Literal["run", "comparison", "sweep", "proof"]
Stop = int | None  # the place at which a chart is being read; None while it is not
Role = (
    Literal["policy", "realised", "class", "arm", "bound", "band", "quantile", "run", "median"]
    | Literal["worst", "fit", "measured", "limit", "truth", "total", "end", "interval", "change"]
)
Form = Literal["line", "levels", "points", "band", "bars", "upright", "ring", "ticks", "rug"]


class Target(NamedTuple):
    """What a click opens: one of a policy's runs, another scenario, or another ε."""

    policy: int
    runs: tuple[int, ...] = ()  # the first, or the one after that which is open
    scenario: Scenario | None = None
    epsilon: float | None = None


@dataclass(frozen=True, eq=False)
class Mark:
    """A part of a plot, listed in the legend if it has a label. Values are never logarithms.

    A "line" has `low` and `high` as a shade round it, "points" as error bars, and a "band" as its
    edges. "bars" reach from `low` to `high` along x. An "upright" stands at its one x, a "ring"
    circles its one point, and "ticks" stand on the axis. A "rug" is a row at the plot's foot, which
    is marked wherever the count in `y` rises. "levels" are a line that jumps, without the jumps.
    """

    label: str
    role: Role  # with the position, it picks the style
    position: int  # among the policies, arms or bounds
    evaluation: BoundEvaluation | None = None
    form: Form = "line"
    x: Floats | Ints = field(default_factory=lambda: np.empty(0))
    y: Floats = field(default_factory=lambda: np.empty(0))
    low: Floats | None = None
    high: Floats | None = None
    after: Callable[[Ints], Floats] | None = None  # in place of x and y: its value by round
    between: Callable[[Ints], tuple[Floats, Floats]] | None = None  # likewise, `low` and `high`
    value: Callable[[Stop], str] = lambda stop: ""
    remark: Callable[[Stop], str] = lambda stop: ""
    caption: str = ""  # written on the plot
    opens: Target | None = None
    tag: str = ""  # what sets it apart from its ghost
    is_ghost: bool = False  # of the scenario before an edit
    is_faded: bool = False  # another is highlighted

    @staticmethod
    def naming(evaluation: BoundEvaluation) -> tuple[str, Role, int, BoundEvaluation]:
        """The first fields of a bound's mark."""
        return evaluation.bound.title, "bound", BOUNDS.index(evaluation.bound), evaluation

    @property
    def is_marker(self) -> bool:
        """Whether the mark is a line of one point, such as a bound for the horizon only."""
        if self.after:
            return self.evaluation is not None and self.evaluation.bound.horizon_only
        return self.form == "line" and len(self.x) == 1


class Axis(NamedTuple):
    title: str
    whole: bool = False
    percent: bool = False
    names: tuple[str, ...] = ()  # of the places 0, 1, ..., in place of numbers
    signed: bool = False  # the side of 0 matters, so that 0 gets a line as strong as an axis


class Overlay:
    """What a chart adds to the arms view in one round. Left empty, the policy's own words stay."""

    sentence = ""
    formula: WorkedFormula | None = None


class Chart:
    """One kind of chart. The class says what it needs; an instance holds a snapshot's marks."""

    key: ClassVar[str]  # in files and on the command line
    name: ClassVar[str]  # in menus
    realised_name: ClassVar[str] = ""  # in menus, if it can show realised regret
    needs: ClassVar[Needs] = "run"
    scales: ClassVar[tuple[str, ...]] = ("linear",)  # keys of `SCALES`; the first is the usual one
    counterpart: ClassVar[str] = ""  # what it becomes on going from one run to many, or back
    alone: ClassVar[bool] = False  # the arms have no part in it, so it takes their place
    still: ClassVar[bool] = False  # it is the same at every round
    unfolds: ClassVar[bool] = False  # its curves are drawn only as far as the cursor
    has_rounds: ClassVar[bool] = False  # along x, so that the cursor has a place
    about: ClassVar[type[Policy]] = Policy  # the policies that it speaks of
    takes: ClassVar[tuple[str, ...]] = ()  # what else it depends on: "arm", "epsilon", "run(s)"
    subject: ClassVar[type[Subject]] = Subject  # which arm and which ε
    # Where its names go: at the curves' ends, as flags on its uprights, or over its bars.
    labelling: ClassVar[Literal["ends", "flags", "captions"]] = "ends"
    ghost_role: ClassVar[Role | None] = None  # of the curves that stay as a ghost after an edit
    is_noisy: ClassVar[bool] = False  # its curves jump from round to round, so are drawn thin
    has_bounds: ClassVar[bool] = False  # the policy's regret bounds can be drawn on it
    has_formula: ClassVar[bool] = False  # its overlay has, which is shown even in a lecture
    overlay_margin: ClassVar[float] = 0  # ems beside the arms, for its overlay's marks

    title = ""
    x_axis = y_axis = Axis("")
    notice = bounds_heading = ""
    note = ""  # under the title, on marks that have no label
    unfinished = ""  # While its experiment lacks some runs, the words that say so.
    home = -1  # the stop that is read unless another is hovered
    headroom = 3.0  # a linear axis takes in a bound up to so many times the highest curve

    def __init__(self, snapshot: Snapshot) -> None:
        self.view, self.scale = snapshot.view, SCALES[self.scale_in(snapshot.view)]
        self.curves: list[Mark] = []
        self.bounds: list[Mark] = []
        self.unlisted: list[Mark] = []
        self.ghosts: list[Mark] = []
        self.stops: Floats | Ints = np.empty(0)  # the x at which it can be read

    @staticmethod
    def experiment(request: ChartRequest, progress: Progress) -> Plan:
        """The plan for what the chart needs beyond the run. Charts with the same share results."""
        raise NotImplementedError

    @classmethod
    def request(cls, scenario: Scenario, view: ViewState) -> ChartRequest:
        return ChartRequest(cls.experiment, scenario.untitled)

    @classmethod
    def why_not(cls, scenario: Scenario, view: ViewState) -> str:
        """Why the chart cannot be drawn for this scenario; empty if it can."""
        return HIDDEN if view.means_hidden and cls.needs != "run" else ""

    @classmethod
    def why_empty(cls, snapshot: Snapshot) -> str:
        """Why the chart cannot be drawn now; empty if it can."""
        result = snapshot.result
        if (reason := cls.why_not(snapshot.scenario, snapshot.view)) or cls.needs == "run":
            return reason
        if isinstance(result, Ready) and result.request.experiment is cls.experiment:
            return ""
        return result.reason if isinstance(result, Failed) else "Running…"

    @classmethod
    def heeded(cls, *, as_table: bool) -> set[str]:
        """The keywords of `save_figure` that can change the chart's picture, or its table."""
        keywords = {"arm", "epsilon", "run"}.intersection(cls.takes)
        if cls.needs == "run":
            keywords.add("run")
        if cls.unfolds or not (cls.still or cls.has_rounds):
            keywords |= {"round", "phase"}
        if cls.has_bounds:
            keywords.add("bounds")
        # The table of an experiment has every policy, and only the bounds are one policy's.
        if not as_table or cls.has_bounds or cls.needs in ("run", "proof"):
            keywords.add("policy")
        if as_table:
            return keywords
        if len(cls.scales) > 1:
            keywords.add("scale")
        if cls.unfolds:
            keywords.add("follow")
        if cls.has_bounds:
            keywords |= {"notation", "detail"}
        if cls.has_bounds and cls.needs != "run":
            keywords.add("spread")
        if cls.has_bounds and cls.needs == "comparison":
            keywords.add("run")
        if cls.needs == "proof":
            keywords.add("detail")
        return keywords

    @classmethod
    def overlay(cls, snapshot: Snapshot) -> Overlay:
        return Overlay()

    @classmethod
    def scale_group(cls) -> str:
        return "rounds" if cls.scales is OVER_ROUNDS else cls.key

    @classmethod
    def scale_in(cls, view: ViewState) -> str:
        return view.scales.get(cls.scale_group(), cls.scales[0])

    @classmethod
    def scale_for(cls, scenario: Scenario, view: ViewState) -> Scale:
        """The scale that is drawn, which on some charts is not always the one asked for."""
        return SCALES[cls.scale_in(view)]

    def broken_assumptions(self, snapshot: Snapshot) -> list[str]:
        """A sentence for each assumption that is broken by a policy whose results are drawn.

        Arms that stand beside the chart say so for their own policy.
        """
        drawn = {mark.position for mark in self.curves if mark.role == "policy"}
        drawn = (drawn or {snapshot.policy}) & set(range(len(snapshot.scenario.policies)))
        if not self.view.enlarged:
            drawn -= {each.policy for each in snapshot.pair}
        return assumptions.broken(snapshot.scenario, sorted(drawn))

    @property
    def numbered(self) -> list[Mark]:
        """The marks that a page can name by number, from 1."""
        return [*self.curves, *self.bounds]

    @property
    def labelled(self) -> list[Mark]:
        return [mark for mark in (*self.curves, *self.ghosts, *self.bounds) if mark.label]

    def ghost_of(self, mark: Mark, earlier: "Chart") -> Mark:
        """A curve of the earlier scenario's chart, cut to this one's axis and read at its stops."""

        def value(stop: Stop) -> str:
            at = self.stops[[-1 if stop is None else stop]]
            near = earlier.stop_near(float(earlier.scale.x(at)[0]))
            return earlier.readout(mark, near)[0] * bool(at[0] <= earlier.stops[-1])

        kept = mark.x <= self.stops[-1]
        return Mark("", mark.role, mark.position, x=mark.x[kept], y=mark.y[kept], value=value)

    @property
    def units(self) -> object:
        """What the axes measure. Two charts' ranges mean the same only if their units agree."""
        return type(self), self.scale, self.x_axis, self.y_axis, self.x_span()

    def rebuild_key(self, snapshot: Snapshot) -> Hashable:
        """A value that changes when the cursor's move calls for the chart to be made anew."""
        return 0

    def x_span(self) -> Span:
        return Span(0, 1)

    def frame(self, *, every_bound: bool = False) -> Frame:
        marks = [
            mark for mark in self.curves + self.unlisted + self.ghosts if mark.form != "upright"
        ]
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

    def stop_near(self, x: float) -> Stop:
        """The stop that is read while the pointer is at a place along the axis."""
        return int(np.abs(self.scale.x(self.stops) - x).argmin()) if len(self.stops) else None

    def stop_read(self, snapshot: Snapshot, hovered: Stop) -> Stop:
        return hovered if hovered is not None and hovered < len(self.stops) else None

    def x_at(self, stop: int) -> float:
        return float(self.stops[stop])

    def y_at(self, mark: Mark, stop: int) -> float:
        has_one = mark.form in ("line", "points") and stop < len(mark.y)
        return float(mark.y[stop]) if has_one else np.nan

    def subtitle(self, stop: Stop) -> str:
        return ""

    def readout(self, mark: Mark, stop: Stop) -> tuple[str, str]:
        """A mark's value and remark in the legend."""
        return mark.value(stop), mark.remark(stop)

    def end_readout(self, mark: Mark, stop: Stop) -> tuple[str, str]:
        """A mark's value and remark in a label at its end."""
        return self.readout(mark, stop)

    def widest(self, mark: Mark) -> tuple[str, str]:
        """A readout that is about as wide as any, so that the legend's layout can hold still."""
        some = np.unique(np.linspace(0, len(self.stops) - 1, 7).astype(int)).tolist()
        values, remarks = zip(*(self.readout(mark, at) for at in [None, *some]), strict=True)
        return max(values, key=len), max(remarks, key=len)

    def target(self, stop: int, distance: Callable[[float], float]) -> Target | None:
        """What a click at a stop opens. `distance` says how far, in ems, it is from a reading."""
        return None

    def table(self) -> Iterator[tables.Row]:
        return iter(())


class EmptyChart(Chart):
    """A stand-in for a chart that cannot be drawn, which says why."""

    key = ""

    def __init__(self, snapshot: Snapshot, notice: str) -> None:
        super().__init__(snapshot)
        self.notice = notice

    def broken_assumptions(self, snapshot: Snapshot) -> list[str]:
        return []


def unfinished_runs(done: int, wanted: int) -> str:
    """The words for an experiment that has made so many of its runs; empty once it has all."""
    return f"Unfinished: {so_many_runs(done, wanted)}" if done < wanted else ""


def regret_title(regret: str, scenario: Scenario) -> str:
    """An axis's title. It explains pseudo-regret, or what is best where the best arm can change."""
    if not scenario.environment.is_stationary:
        return f"{regret} to " + (
            "best fixed arm" if scenario.environment.best_fixed else "each round's best"
        )
    return f"{regret} (mean reward lost)" if regret == "pseudo-regret" else regret


def regret_note(scenario: Scenario, scale: Scale) -> str:
    """The note on a chart of regret: whose first pulls are forced, and what its axis leaves out."""
    may_be_negative = scenario.environment.best_fixed and not scenario.environment.is_stationary
    lost = "A log axis leaves out regret below 0" * (may_be_negative and scale.log_y)
    return ". ".join(filter(None, (first_pulls_note(scenario), lost)))


def change_marks(scenario: Scenario, view: ViewState) -> list[Mark]:
    """An upright line at each round in which means change, unless they are hidden or crowded."""
    if view.means_hidden or sum(len(arm.changes) for arm in scenario.arms) > _MOST_CHANGES:
        return []
    words: dict[int, list[str]] = {}
    for label, arm in zip(scenario.arm_labels, scenario.arms, strict=True):
        for round, mean in arm.changes:
            words.setdefault(round, []).append(f"{label} becomes {in_full(mean)}")
    return [
        Mark("", "change", 0, form="upright", x=np.array([round]), caption=", ".join(own))
        for round, own in sorted(words.items())
    ]


def first_pulls_note(scenario: Scenario) -> str:
    """Whose first pulls are forced, if a policy on show is one on which courses differ."""
    problems = [(policy, policy.problem(scenario.environment)) for policy in scenario.policies]
    if not any(policy.convention(problem) for policy, problem in problems):
        return ""
    pairs = zip(scenario.policy_labels, problems, strict=True)
    forced = [label for label, (policy, problem) in pairs if policy.initial_pulls(problem)]
    if not forced:
        return "No forced first pulls"
    few = f"only for {' and '.join(forced)}" if len(forced) <= 2 else f"for {len(forced)} policies"
    return "First pulls forced" + f" {few}" * (len(forced) < len(problems))
