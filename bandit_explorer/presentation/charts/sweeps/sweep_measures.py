"""The three charts of a sweep: its mean regret, its mean reward, and the sd of its regret."""

from collections.abc import Iterator

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.model.scenario import Scenario
from bandit_explorer.presentation.charts.framing import frame_around_marks
from bandit_explorer.presentation.charts.sweeps.sweep import SweepChart
from bandit_explorer.presentation.view import tables
from bandit_explorer.presentation.view.axes.ranges import Frame, Span
from bandit_explorer.presentation.view.state import ViewState

_HEADROOM = 2  # A linear axis reaches a bound of up to so many times the highest curve.
_REWARD_PADDING = 0.12


class RegretSweep(SweepChart):
    key = "sweep"
    name = "Sweep"
    scales = ("auto", "linear", "log", "log-x", "log-log")
    has_bounds = True
    is_of_regret = True

    def _measure(self) -> tuple[Floats, Floats]:
        return self._result.regret_mean, self._result.regret_se

    def _y_title(self) -> str:
        return self._regret_title("mean regret")

    def frame(self, *, every_bound: bool = False) -> Frame:
        bounds = [mark.y for mark in self.bounds]
        return frame_around_marks(self, every_bound=every_bound, bounds=bounds, headroom=_HEADROOM)


class RewardSweep(SweepChart):
    key = "sweep-reward"
    name = "Sweep of reward"
    scales = ("auto", "linear", "log-x")
    is_of_regret = False

    def _measure(self) -> tuple[Floats, Floats]:
        return self._result.reward_mean, self._result.reward_se

    def _y_title(self) -> str:
        quantity = self._over_worst_gap("mean reward")
        if last_rounds := self._last_rounds():
            return f"{quantity} over {last_rounds}"
        if self._varies_horizon:
            return f"{quantity} of a round"
        return f"{quantity} over {self._result.scenario.horizon:,} rounds"

    def frame(self, *, every_bound: bool = False) -> Frame:
        """The frame for the error bars and the ghosts, which need not reach 0."""
        errors = np.nan_to_num(self._errors)
        ghosts = [ghost.y for ghost in self.ghosts]
        values = np.concatenate([self._means - errors, self._means + errors, *ghosts], axis=None)
        span = Span.of(values) if np.isfinite(values).any() else Span(0, 1)
        return Frame(self.x_span(), span.padded(_REWARD_PADDING))


class DeviationSweep(SweepChart):
    key = "sweep-sd"
    name = "Sweep of regret's sd"
    scales = RegretSweep.scales
    is_of_regret = True
    is_of_mean = False

    @classmethod
    def why_not(cls, scenario: Scenario, view: ViewState) -> str:
        if reason := super().why_not(scenario, view):
            return reason
        if scenario.sweep and scenario.sweep.runs == 1:
            return "A standard deviation needs at least 2 runs at each point."
        return ""

    def _measure(self) -> tuple[Floats, Floats]:
        return self._result.regret_sd, self._result.regret_sd_se

    def _y_title(self) -> str:
        return self._regret_title("sd of regret")

    def frame(self, *, every_bound: bool = False) -> Frame:
        return frame_around_marks(self, every_bound=every_bound, bounds=[], headroom=_HEADROOM)

    def table(self) -> Iterator[tables.Row]:
        def extra_cells(point: int, policy: int) -> tables.Row:
            return tables.cells(np.array([self._means[point, policy], self._errors[point, policy]]))

        return tables.sweep_table(self._result, ["regret_sd", "regret_sd_se"], extra_cells)
