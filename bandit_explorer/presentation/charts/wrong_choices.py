"""The running share of wrong choices, in one run and in many.

A choice is wrong if its arm is not a best one in its round. On a labelled table, that is the share
of the rows so far that were given the wrong label.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.typed_numbers import percent
from bandit_explorer.experiments.summary import Summary
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.charts.comparisons.comparison import ComparisonOverRounds
from bandit_explorer.presentation.charts.comparisons.rewards import value_table
from bandit_explorer.presentation.charts.framing import SHARE_SPAN
from bandit_explorer.presentation.charts.marks import Axis, Mark, Role, Stop
from bandit_explorer.presentation.charts.one_run import OneRunChart
from bandit_explorer.presentation.view import tables
from bandit_explorer.presentation.view.axes.ranges import Frame
from bandit_explorer.presentation.view.snapshot import Snapshot
from bandit_explorer.simulation.trace import Trace

_NAME = "Wrong choices"
_QUANTITY = "wrong choices so far"
_SCALES = ("linear", "log-t")
_HIDDEN = "Wrong choices are hidden with the true means"
_WIDEST_SHARE = "00.0%"


class WrongChoices(OneRunChart):
    """The chart of the share of each policy's choices so far that were wrong."""

    key = "wrong-choices"
    name = _NAME
    counterpart = "mean-wrong-choices"
    scales = _SCALES
    ghost_role = Role.POLICY

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot, _NAME, _QUANTITY)
        self.y_axis = Axis(_QUANTITY, percent=True)
        if snapshot.view.means_hidden:
            self.notice = _HIDDEN
            return
        scenario = snapshot.scenario
        for position, trace in enumerate(snapshot.run.traces):
            if trace.notice:
                continue
            label, column = scenario.policy_labels[position], scenario.policy_headings[position]
            after = partial(_wrong_share_after, trace)
            self.curves.append(Mark(label, Role.POLICY, position, after=after, column=column))

    @classmethod
    def suits(cls, scenario: Scenario) -> bool:
        return scenario.environment.has_context

    @classmethod
    def opening_policy(cls, scenario: Scenario) -> int | None:
        """The first policy, if the scenario is a labelled table."""
        return 0 if scenario.environment.is_labelled_table else None

    @classmethod
    def export_keywords(cls, *, as_table: bool) -> set[str]:
        keywords = super().export_keywords(as_table=as_table)
        return keywords - {"policy"} if as_table else keywords  # The table has every policy.

    def frame_until(self, last: int, *, every_bound: bool = False) -> Frame:
        return Frame(self.scale.round_span(last), SHARE_SPAN)

    def readout(self, mark: Mark, stop: Stop) -> tuple[str, str]:
        share = self.y_at(mark, self.horizon if stop is None else stop)
        return ("" if np.isnan(share) else percent(share)), ""

    def widest_readout(self, mark: Mark) -> tuple[str, str]:
        return _WIDEST_SHARE, ""


def _wrong_share_after(trace: Trace, rounds: Ints) -> Floats:
    """The share of wrong choices after so many rounds. It is NaN before the first."""
    wrong = rounds - trace.best_pulls_after(rounds)
    return np.where(rounds > 0, wrong / np.maximum(rounds, 1), np.nan)


class MeanWrongChoices(ComparisonOverRounds):
    """The chart of that share's mean over many runs."""

    key = "mean-wrong-choices"
    name = "Mean wrong choices"
    title = _NAME
    preposition = "over"
    counterpart = WrongChoices.key
    scales = _SCALES
    y_axis = Axis(f"{_QUANTITY}, ± s.e. shaded", percent=True)

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        for position, summary in self.summaries.items():
            self.curves.append(self.mean_mark(position, *_mean_and_error(summary)))

    @classmethod
    def suits(cls, scenario: Scenario) -> bool:
        return scenario.environment.has_context

    def frame(self, *, every_bound: bool = False) -> Frame:
        return Frame(self.x_span(), SHARE_SPAN)

    def table(self) -> Iterator[tables.Row]:
        return value_table(self, _mean_and_error)


def _mean_and_error(summary: Summary) -> tuple[Floats, Floats]:
    return 1 - summary.best_arm_curve, summary.best_arm_se_curve
