"""The regressions on vectors of numbers: the arms' features, or the round's context.

Their state has the field "columns", which `square_root` describes, for each block of θ. Its
transpose has the shape (d, d + 1, blocks, rows), in which numpy runs along the rows.
"""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.base.number_table import NumberTable
from bandit_explorer.base.random_streams import Draws
from bandit_explorer.model.policies.linear import square_root
from bandit_explorer.model.policies.linear.regression import (
    Prediction,
    Regression,
    Symbols,
    normal_draws,
)
from bandit_explorer.model.policy_base.arm_statistics import ArmStatistics
from bandit_explorer.model.policy_base.linear_fit import LinearFit
from bandit_explorer.model.policy_base.state import InitialState, Played, State

_MOST_FEATURES_BY_HAND = 8  # With more, a matrix product for each run is quicker.


@dataclass(frozen=True)
class _OnVectors(Regression):
    """A regression whose θ has blocks of `dimension` coordinates."""

    dimension: int

    @property
    @abstractmethod
    def block_count(self) -> int: ...

    @abstractmethod
    def _project(self, stats: ArmStatistics) -> Floats:
        """Each arm's Sᵀφ and then its estimate, of shape (d + 1, arms, rows)."""

    def initial_state(self) -> InitialState:
        columns = square_root.first_columns(self.dimension, self.ridge)
        blocks = np.broadcast_to(columns.T, (self.block_count, *columns.T.shape))
        return {"columns": blocks, "log_growth": 0.0}

    def predict(self, stats: ArmStatistics) -> Prediction:
        projection = self._project(stats)
        widths = np.sqrt(np.add.reduce(np.square(projection[:-1], order="C")))
        return Prediction(projection[-1].T, widths.T)

    def sample(self, stats: ArmStatistics, sigma: float) -> Floats:
        # The draw is θ̃ = θ̂ + σSz, for a standard normal z. So φ·θ̃ = φ·θ̂ + σ Sᵀφ·z.
        projection = self._project(stats)
        terms = np.multiply(projection[:-1], self._normals(stats), order="C")
        samples: Floats = projection[-1] + sigma * np.add.reduce(terms)
        return samples.T

    def _normals(self, stats: ArmStatistics) -> Floats:
        """The round's z, of shape (d, blocks, rows). Each block reads the draws of one arm."""
        keys = stats.draws.keys.T[: self.block_count]
        return normal_draws(Draws(keys)(self._draw_numbers))

    @cached_property
    def _draw_numbers(self) -> Ints:
        return np.arange(self.dimension)[:, None, None]

    def fit(self, stats: ArmStatistics, sigma: float | None = None) -> LinearFit:
        columns = stats.state["columns"][0].swapaxes(1, 2)
        root = columns[:, :, :-1]
        theta = columns[:, :, -1]
        inverse = root @ root.swapaxes(1, 2)
        if sigma is None:
            return LinearFit(theta, inverse)
        normals = self._normals(stats)[:, :, 0]
        draw = theta + sigma * np.einsum("bij,jb->bi", root, normals)
        return LinearFit(theta, inverse, draw=draw, sigma=sigma)


@dataclass(frozen=True)
class OnFeatures(_OnVectors):
    """One regression for all the arms, in which an arm's φ is its features."""

    symbols = Symbols(
        estimate=r"\varphi \cdot \hat{\theta}",
        squared_width=r"\varphi^{\top} V^{-1} \varphi",
        sample=r"\varphi \cdot \tilde{\theta}",
    )

    features: NumberTable

    @property
    def block_count(self) -> int:
        return 1

    @cached_property
    def _vectors(self) -> Floats:
        """The features, of shape (d, 1, arms)."""
        return np.ascontiguousarray(self.features.array.T[:, None])

    def _project(self, stats: ArmStatistics) -> Floats:
        columns = stats.state["columns"]
        if self.dimension > _MOST_FEATURES_BY_HAND:
            by_run: Floats = np.ascontiguousarray(columns[:, 0]) @ self._vectors[:, 0]
            return np.moveaxis(by_run, 0, -1)
        return square_root.project(columns.T, self._vectors[..., None])

    def factors(self, stats: ArmStatistics, arm: int) -> Floats:
        return np.column_stack([self.features.array[arm], self.fit(stats).theta[0]])

    def update(self, stats: ArmStatistics, arms: Ints, rewards: Floats) -> None:
        columns = stats.state["columns"].T[:, :, 0]
        growth = square_root.learn(columns, self._vectors.take(arms, axis=2), rewards)
        log_growth = stats.state["log_growth"]
        log_growth += np.log(growth)

    def catch_up(self, state: State, played: Played) -> None:
        # N pulls of an arm teach as much as one pull of √N φ that pays their total over √N.
        roots = np.sqrt(np.bincount(played.arms, minlength=self.arm_count))
        totals = np.bincount(played.arms, played.rewards, minlength=self.arm_count)
        vectors = roots[:, None] * self.features.array
        rewards = totals / np.maximum(roots, 1)
        state["log_growth"] += square_root.learn_many(state["columns"][0, 0].T, vectors, rewards)


@dataclass(frozen=True)
class OnContext(_OnVectors):
    """A regression for each arm, of its own rewards on the contexts in which it was pulled."""

    symbols = Symbols(
        estimate=r"x \cdot \hat{\theta}_k",
        squared_width=r"x^{\top} V_k^{-1} x",
        sample=r"x \cdot \tilde{\theta}_k",
    )

    @property
    def block_count(self) -> int:
        return self.arm_count

    def _project(self, stats: ArmStatistics) -> Floats:
        assert stats.context is not None
        return square_root.project(stats.state["columns"].T, stats.context.T[:, None, None])

    def factors(self, stats: ArmStatistics, arm: int) -> Floats:
        assert stats.context is not None
        return np.column_stack([stats.context[0], self.fit(stats).theta[arm]])

    def update(self, stats: ArmStatistics, arms: Ints, rewards: Floats) -> None:
        assert stats.context is not None
        columns = stats.state["columns"].T
        vectors = stats.context.T[:, None]
        if len(arms) == 1:  # A single run's regression is a view, which learns in place.
            growth = square_root.learn(columns[:, :, arms.item()], vectors, rewards)
        else:
            rows = np.arange(len(arms))
            pulled = np.ascontiguousarray(columns[:, :, arms, rows])
            growth = square_root.learn(pulled, vectors, rewards)
            columns[:, :, arms, rows] = pulled
        log_growth = stats.state["log_growth"]
        log_growth += np.log(growth)

    def catch_up(self, state: State, played: Played) -> None:
        assert played.contexts is not None
        for arm in np.unique(played.arms).tolist():
            is_own = played.arms == arm
            columns = state["columns"][0, arm].T
            vectors = played.contexts[is_own]
            state["log_growth"] += square_root.learn_many(columns, vectors, played.rewards[is_own])
