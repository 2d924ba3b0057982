"""The regressions in which φ only says which arm is pulled, and in which row of the context.

V is then diagonal. After N pulls an estimate is their total over λ + N, and a width is 1/√(λ + N).
"""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.model.policies.linear.regression import (
    Prediction,
    Regression,
    Symbols,
    normal_draws,
)
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.model.policy_base.linear_fit import LinearFit
from bandit_explorer.model.policy_base.state import InitialState, Played, State

_MOST_ROWS_IN_A_FIT = 100  # A fit has a matrix of rows × rows for each arm.


@dataclass(frozen=True)
class _OnIndicators(Regression):
    """A regression that needs only counts of pulls and totals of rewards."""

    @abstractmethod
    def _counts(self, stats: ArmStatistics) -> tuple[Floats, Floats]:
        """Each arm's pulls and total at the round's context, of shape (rows, arms)."""

    @abstractmethod
    def _normals(self, stats: ArmStatistics) -> Floats:
        """The entries of the round's z that belong to its context, of shape (rows, arms)."""

    def predict(self, stats: ArmStatistics) -> Prediction:
        pulls, totals = self._counts(stats)
        diagonal = self.ridge + pulls
        return Prediction(totals / diagonal, 1 / np.sqrt(diagonal))

    def sample(self, stats: ArmStatistics, sigma: float) -> Floats:
        estimates, widths = self.predict(stats)
        return estimates + sigma * widths * self._normals(stats)

    def _fit_of(
        self, pulls: Floats, totals: Floats, uniforms: Floats, sigma: float | None
    ) -> LinearFit:
        """The fit, from arrays of shape (arms, rows of the context)."""
        diagonal = self.ridge + pulls
        theta = totals / diagonal
        inverse = np.eye(pulls.shape[1]) / diagonal[:, None]
        if sigma is None:
            return LinearFit(theta, inverse)
        draw = theta + sigma * normal_draws(uniforms) / np.sqrt(diagonal)
        return LinearFit(theta, inverse, draw=draw, sigma=sigma)


@dataclass(frozen=True)
class OnArms(_OnIndicators):
    """The regression on plain arms. The engines keep all that it needs, so it has no state."""

    symbols = Symbols(
        estimate=r"\mathrm{total} / (\lambda + N)",
        squared_width=r"(\lambda + N)^{-1}",
        sample=r"\tilde{\theta}_k",
    )

    def initial_state(self) -> InitialState:
        return {}

    def update(self, stats: ArmStatistics, arms: Ints, rewards: Floats) -> None:
        """There is nothing to update."""

    def catch_up(self, state: State, played: Played) -> None:
        """There is nothing to catch up on."""

    def _counts(self, stats: ArmStatistics) -> tuple[Floats, Floats]:
        return stats.pulls, stats.totals

    def _normals(self, stats: ArmStatistics) -> Floats:
        return normal_draws(stats.draws())

    def log_growth(self, stats: ArmStatistics) -> Floats:
        # A running sum is rounded alike however the array is stored.
        return np.asarray(np.log1p(stats.pulls / self.ridge).cumsum(axis=1)[:, -1:])

    def fit(self, stats: ArmStatistics, sigma: float | None = None) -> LinearFit:
        return self._fit_of(stats.pulls[:1].T, stats.totals[:1].T, stats.draws()[:1].T, sigma)


@dataclass(frozen=True)
class OnRows(_OnIndicators):
    """The regression on rows that have no features. It counts each row's pulls apart."""

    symbols = Symbols(
        estimate=r"\mathrm{total}_{\mathrm{row}} / (\lambda + N_{\mathrm{row}})",
        squared_width=r"(\lambda + N_{\mathrm{row}})^{-1}",
        sample=r"\tilde{\theta}_{k, \mathrm{row}}",
    )

    row_count: int

    def initial_state(self) -> InitialState:
        shape = self.row_count, self.arm_count
        return {"pulls": np.zeros(shape), "totals": np.zeros(shape), "log_growth": 0.0}

    def update(self, stats: ArmStatistics, arms: Ints, rewards: Floats) -> None:
        state = stats.state
        pulled = np.arange(len(arms)), stats.context_row, arms
        state["log_growth"] += np.log1p(1 / (self.ridge + state["pulls"][pulled]))
        state["pulls"][pulled] += 1
        state["totals"][pulled] += rewards

    def catch_up(self, state: State, played: Played) -> None:
        assert played.context_rows is not None
        pulled = played.context_rows, played.arms
        np.add.at(state["pulls"][0], pulled, 1.0)
        np.add.at(state["totals"][0], pulled, played.rewards)
        state["log_growth"] = np.log1p(state["pulls"] / self.ridge).sum()

    def _counts(self, stats: ArmStatistics) -> tuple[Floats, Floats]:
        own = np.arange(len(stats.pulls)), stats.context_row
        return stats.state["pulls"][own], stats.state["totals"][own]

    def _normals(self, stats: ArmStatistics) -> Floats:
        assert stats.context_row is not None
        return normal_draws(stats.draws(stats.context_row[:, None].astype(np.int64)))

    def fit(self, stats: ArmStatistics, sigma: float | None = None) -> LinearFit | None:
        if self.row_count > _MOST_ROWS_IN_A_FIT:
            return None
        uniforms = stats.draws(np.arange(self.row_count)[:, None, None])[:, 0]
        state = stats.state
        return self._fit_of(state["pulls"][0].T, state["totals"][0].T, uniforms.T, sigma)
