"""The bar chart of mean pulls by arm, which shows how regret is made up."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from bandit_explorer.base.typed_numbers import brief, with_error
from bandit_explorer.presentation.charts.comparison import ComparisonChart
from bandit_explorer.presentation.charts.framing import span_of_bars
from bandit_explorer.presentation.charts.marks import Axis, Form, Mark, Role, Stop, fixed_text
from bandit_explorer.presentation.charts.traits import Labelling, Timing
from bandit_explorer.presentation.view import tables
from bandit_explorer.presentation.view.ranges import Frame, Span
from bandit_explorer.presentation.view.snapshot import Snapshot

_MOST_NAMED_ARMS = 12  # More arms are numbered along the axis.
# These two are in the units of x, in which arms stand 1 apart.
_BARS_WIDTH = 0.76  # All the bars of one arm share this width.
_MARGIN = 0.6


class Decomposition(ComparisonChart):
    """The chart of pulls by arm. With fixed means, mean regret is the sum of gap × mean pulls.

    With a second policy beside the first, each arm has a bar for each.
    """

    key = "decomposition"
    name = title = "Pulls per arm"
    counterpart = "pulls"
    timing = Timing.STILL
    scales = ("linear", "log")
    labelling = Labelling.CAPTIONS

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        environment = self.scenario.environment
        arm_count = environment.arm_count
        self._has_gaps = environment.has_fixed_means
        self._gaps = environment.gaps if self._has_gaps else np.full(arm_count, np.nan)
        self._policies = sorted(self.summaries.keys() & {self.policy, self.view.beside})
        self._is_pair = len(self._policies) > 1
        if arm_count <= _MOST_NAMED_ARMS:
            self.x_axis = Axis("", names=self.scenario.arm_labels)
            self.stops = np.arange(arm_count)
        else:
            self.x_axis = Axis("arm", whole=True)
            self.stops = np.arange(1, arm_count + 1)
        self.y_axis = Axis("mean pulls" if self._is_pair else f"mean pulls by {self.label}")
        for arm in range(arm_count):
            self.curves += [self._bar(arm, policy) for policy in self._policies]
        self.note = self._regret_note()

    @property
    def units(self) -> object:
        """The units go by the policies asked for, so a range holds when the second one arrives."""
        return type(self), self.scale, self.x_axis, self.view.policy, self.view.beside

    @classmethod
    def export_keywords(cls, *, as_table: bool) -> set[str]:
        keywords = super().export_keywords(as_table=as_table)
        return keywords if as_table else keywords | {"beside"}

    def _regret_note(self) -> str:
        totals = []
        for policy in self._policies:
            summary = self.summaries[policy]
            total = with_error(summary.regret_mean, summary.regret_se)
            if self._is_pair:
                total += f" for {self.scenario.policy_labels[policy]}"
            totals.append(total)
        heading = "Mean regret = Σ gap × pulls" if self._has_gaps else "Mean regret"
        return f"{heading}: {', '.join(totals)}"

    def _bar(self, arm: int, policy: int) -> Mark:
        pulls = float(self.summaries[policy].mean_pulls[arm])
        width = _BARS_WIDTH / len(self._policies)
        left = self.stops[[arm]] - _BARS_WIDTH / 2 + width * self._policies.index(policy)
        return replace(
            self._named_bar(arm, policy, pulls),
            form=Form.BARS,
            x=left + width / 2,
            y=np.array([pulls]),
            low=left,
            high=left + width,
            caption=brief(pulls),
        )

    def _named_bar(self, arm: int, policy: int, pulls: float) -> Mark:
        """A bar's colour and words: its policy's in a pair, and otherwise its arm's."""
        if self._is_pair:
            label = self.scenario.policy_labels[policy]
            return Mark(label, Role.POLICY, policy, remark=fixed_text(label))
        label = self.scenario.arm_labels[arm]
        if not self._has_gaps:
            return Mark(label, Role.ARM, arm, value=fixed_text(brief(pulls)))
        gap = float(self._gaps[arm])
        regret = brief(gap * pulls)
        remark = f"× {brief(gap)} = {regret}"
        return Mark(label, Role.ARM, arm, value=fixed_text(regret), remark=fixed_text(remark))

    def subtitle(self, stop: Stop) -> str:
        summaries = [self.summaries[policy] for policy in self._policies]
        if stop is None:
            return f"mean of {self.runs_text(min(summary.runs for summary in summaries))}"
        pulls = " and ".join(brief(summary.mean_pulls[stop]) for summary in summaries)
        return f"{self.scenario.arm_labels[stop]}: {pulls}"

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
