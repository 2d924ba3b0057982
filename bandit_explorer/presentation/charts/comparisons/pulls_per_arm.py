"""The chart of each policy's mean pulls by arm, which shows how regret is made up."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from bandit_explorer.base.typed_numbers import brief
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.charts.comparisons.comparison import ComparisonChart
from bandit_explorer.presentation.charts.digits import MeasuredMean
from bandit_explorer.presentation.charts.framing import span_of_bars
from bandit_explorer.presentation.charts.marks import Axis, Form, Mark, Role, Stop, fixed_text
from bandit_explorer.presentation.charts.traits import Labelling, Timing
from bandit_explorer.presentation.view import tables
from bandit_explorer.presentation.view.axes.ranges import Frame, Span
from bandit_explorer.presentation.view.axes.scales import SCALES, Scale
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.presentation.view.state import ViewState

_MOST_NAMED_ARMS = 12  # More arms are numbered along the axis.
_MOST_GROUPED_BARS = 48  # More would be slivers, so each policy gets a line across the arms.
_MOST_COLOURS = 8  # Further policies repeat these colours, and only their markers differ.
_MOST_POINTS = 30  # A line across more arms has no markers.
_FEWEST_WHOLE_PULLS = 10
_PAIR = 2  # Two policies have bars however many the arms are.
# These two are in the units of x, in which arms stand 1 apart.
_BARS_WIDTH = 0.76  # All the bars of one arm share this width.
_MARGIN = 0.6


class PullsPerArm(ComparisonChart):
    """The chart of pulls by arm. With fixed means, mean regret is the sum of gap × mean pulls.

    One policy's bars have the arms' colours, and say what each arm costs. Several policies have a
    bar each at every arm, in their own colours, or a line each if the bars would be too many.
    """

    key = "decomposition"
    name = title = "Pulls per arm"
    counterpart = "pulls"
    timing = Timing.STILL
    scales = ("auto", "linear", "log")

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        environment = self.scenario.environment
        arm_count = environment.arm_count
        self._has_gaps = environment.has_fixed_means
        self._gaps = environment.gaps if self._has_gaps else np.full(arm_count, np.nan)
        self._wanted = _wanted_policies(self.scenario, replace(self.view, policy=self.policy))
        self._policies = [policy for policy in self._wanted if policy in self.summaries]
        self.scale = self.scale_for(self.scenario, self.view)
        has_lines = _has_lines(self.scenario, self.view)
        # Lines would zigzag across arms in any order but that of their means.
        is_ranked = has_lines and self._has_gaps
        self._arms = np.argsort(self._gaps, kind="stable") if is_ranked else np.arange(arm_count)
        if arm_count <= _MOST_NAMED_ARMS:
            names = tuple(self.scenario.arm_labels[arm] for arm in self._arms)
            self.x_axis = Axis("", names=names)
            self.stops = np.arange(arm_count)
        else:
            self.x_axis = Axis(
                "arms, from the best to the worst" if is_ranked else "arm", whole=True
            )
            self.stops = np.arange(1, arm_count + 1)

        self.y_axis = Axis("mean pulls")
        if len(self._wanted) == 1:
            self.y_axis = Axis(f"mean pulls by {self.label}")
            self.labelling = Labelling.CAPTIONS
            self.curves += [self._arm_bar(arm) for arm in range(arm_count)]
        elif has_lines:
            self.labelling = Labelling.LEGEND
            self.curves += [self._line(policy) for policy in self._policies]
        else:
            self.labelling = Labelling.LEGEND
            for arm in range(arm_count):
                self.curves += [self._policy_bar(arm, policy) for policy in self._policies]
        self.note = self._regret_note()
        if environment.varies_by_run:  # The bars are then level, which needs explaining.
            self.note += ". Each run draws its own means"

    @classmethod
    def scale_for(cls, scenario: Scenario, view: ViewState) -> Scale:
        asked = cls.scale_in(view)
        if asked != "auto":
            return SCALES[asked]
        # On a linear axis, the lines would lie on top of one another at all arms but the best.
        return SCALES["log" if _has_lines(scenario, view) else "linear"]

    @property
    def units(self) -> object:
        """The units go by the policies asked for, so a range holds while their results arrive."""
        return type(self), self.scale, self.x_axis, tuple(self._wanted)

    @classmethod
    def export_keywords(cls, *, as_table: bool) -> set[str]:
        keywords = super().export_keywords(as_table=as_table)
        return keywords if as_table else keywords | {"beside", "all_policies"}

    def _regret_note(self) -> str:
        """The mean regret of the selected policy, and of the one beside it."""
        heading = "Mean regret = Σ gap × pulls" if self._has_gaps else "Mean regret"
        regrets = {
            policy: MeasuredMean(summary.regret_mean, summary.regret_se)
            for policy, summary in self.summaries.items()
            if policy in (self.policy, self.view.beside)
        }
        totals = []
        for policy, regret in regrets.items():
            total = regret.bare_text(each.mean for each in regrets.values())
            if len(self._wanted) > 1:
                total += f" for {self.scenario.policy_labels[policy]}"
            totals.append(total)
        return f"{heading}: {', '.join(totals)}"

    def _bar(self, mark: Mark, arm: int, policy: int) -> Mark:
        """The mark as a policy's bar at an arm, with its height written over it."""
        pulls = float(self.summaries[policy].mean_pulls[arm])
        width = _BARS_WIDTH / len(self._wanted)
        left = self.stops[[arm]] - _BARS_WIDTH / 2 + width * self._wanted.index(policy)
        return replace(
            mark,
            form=Form.BARS,
            x=left + width / 2,
            y=np.array([pulls]),
            low=left,
            high=left + width,
            caption=_pulls_text(pulls) if len(self._wanted) > 1 else brief(pulls),
        )

    def _arm_bar(self, arm: int) -> Mark:
        """The selected policy's bar at an arm, with what its pulls cost."""
        pulls = float(self.selected.mean_pulls[arm])
        mark = Mark(self.scenario.arm_labels[arm], Role.ARM, arm, value=fixed_text(brief(pulls)))
        if self._has_gaps:
            gap = float(self._gaps[arm])
            regret = brief(gap * pulls)
            remark = f"× {brief(gap)} = {regret}"
            mark = replace(mark, value=fixed_text(regret), remark=fixed_text(remark))
        return self._bar(mark, arm, self.policy)

    def _policy_mark(self, policy: int) -> Mark:
        """A policy's entry in the legend, which gives its pulls of the arm under the pointer."""
        pulls = self.summaries[policy].mean_pulls[self._arms]

        def value(stop: Stop) -> str:
            return "" if stop is None else brief(pulls[stop])

        return Mark(self.scenario.policy_labels[policy], Role.POLICY, policy, value=value)

    def _policy_bar(self, arm: int, policy: int) -> Mark:
        # The legend lists each policy once, for its bar at the first arm.
        mark = self._policy_mark(policy) if arm == 0 else Mark("", Role.POLICY, policy)
        return self._bar(mark, arm, policy)

    def _line(self, policy: int) -> Mark:
        pulls = self.summaries[policy].mean_pulls[self._arms]
        line = replace(self._policy_mark(policy), x=self.stops, y=pulls)
        if len(pulls) > _MOST_POINTS:
            return replace(line, is_noisy=True)
        return replace(line, form=Form.POINTS, low=pulls, high=pulls)

    def subtitle(self, stop: Stop) -> str:
        if stop is None:
            runs = min(self.summaries[policy].runs for policy in self._policies)
            return f"by round {self.scenario.horizon:,}, mean of {self.runs_text(runs)}"
        arm = self.scenario.arm_labels[self._arms[stop]]
        if len(self._wanted) > 1:  # The legend has each policy's pulls.
            return f"at {arm}"
        return f"{arm}: {brief(self.selected.mean_pulls[stop])}"

    def frame(self, *, every_bound: bool = False) -> Frame:
        pulls = np.concatenate([self.summaries[policy].mean_pulls for policy in self._policies])
        # A log axis starts at half of one pull, or at half of the shortest bar if that is less.
        log_floor = min(0.5, pulls[pulls > 0].min() / 2)
        x_span = Span(self.stops[0] - _MARGIN, self.stops[-1] + _MARGIN)
        return Frame(x_span, span_of_bars(pulls, is_log=self.scale.log_y, log_floor=log_floor))

    def table(self) -> Iterator[tables.Row]:
        yield ["policy", "runs", "arm", "name", "gap", "pulls_mean", "regret_mean"]
        arm_names = [tables.inert(label) for label in self.scenario.arm_labels]
        for position, summary in self.summaries.items():
            name = tables.policy_name(self.scenario, position)
            columns = (self._gaps, summary.mean_pulls, self._gaps * summary.mean_pulls)
            rows = zip(arm_names, *map(tables.cells, columns), strict=True)
            for arm_number, row in enumerate(rows, 1):
                yield [name, summary.runs, arm_number, *row]


def _wanted_policies(scenario: Scenario, view: ViewState) -> list[int]:
    """The positions of the policies to be drawn. Two that stand side by side are drawn alone."""
    positions = range(len(scenario.policies))
    if view.all_policies and view.beside is None:
        return [k for k in positions if k == view.policy or not scenario.policies[k].held_back]
    return [k for k in positions if k in (view.policy, view.beside)]


def _has_lines(scenario: Scenario, view: ViewState) -> bool:
    """Whether bars would be too slim, or too many to be told apart by colour."""
    policy_count = len(_wanted_policies(scenario, view))
    if policy_count > _MOST_COLOURS:
        return True
    return policy_count > _PAIR and policy_count * len(scenario.arms) > _MOST_GROUPED_BARS


def _pulls_text(pulls: float) -> str:
    """A slim bar's caption, which has whole pulls unless they are few."""
    return brief(round(pulls, 0 if pulls >= _FEWEST_WHOLE_PULLS else 1))
