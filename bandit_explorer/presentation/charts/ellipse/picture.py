"""The geometry of one moment: the arms' vectors, the ellipses, and what each arm hopes for.

A block is one ridge regression, with its own θ and its own ellipse. Arms with features share one
block, and each has a vector. With a context, each arm has a block, and all share one vector.
An arm's hope is the θ by which it is scored, such as the best point of the ellipse for it.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats, between
from bandit_explorer.base.cursor import Phase
from bandit_explorer.model.policy_base.linear_fit import LinearFit
from bandit_explorer.presentation.view.snapshot import Snapshot

POSTERIOR_SHARE = 0.95  # Thompson sampling's ellipse holds this share of its posterior.
# In a plane, a standard normal's distance r from its mean is exceeded with chance exp(−r²/2).
_POSTERIOR_RADIUS = math.sqrt(-2 * math.log(1 - POSTERIOR_SHARE))
NEGLIGIBLE_LENGTH = 1e-30  # A shorter vector counts as 0, which keeps its square within a float.
_TIE = 1e-9  # Scores that differ by this share count as equal.


class Ellipse(NamedTuple):
    """The points centre + √shape · u, for all u of length 1. `shape` is a 2 by 2 matrix."""

    centre: Floats
    shape: Floats

    @property
    def reach(self) -> Floats:
        """How far it extends from its centre, along x and along y."""
        return np.sqrt(np.maximum(self.shape.diagonal(), 0))

    def outline(self, sides: int) -> Floats:
        """The corners of a polygon on it, as rows of (x, y). The last is the first again."""
        squares, directions = np.linalg.eigh(self.shape)
        semi_axes = directions * np.sqrt(np.maximum(squares, 0))
        angles = np.linspace(0, 2 * np.pi, sides + 1)
        points: Floats = (
            self.centre + np.column_stack([np.cos(angles), np.sin(angles)]) @ semi_axes.T
        )
        return points

    def holds(self, point: Floats) -> bool:
        offset = point - self.centre
        return bool(offset @ np.linalg.pinv(self.shape, hermitian=True) @ offset <= 1)

    def towards(self, target: "Ellipse", share: float) -> "Ellipse":
        return Ellipse(
            between(self.centre, target.centre, share), between(self.shape, target.shape, share)
        )


@dataclass(frozen=True, eq=False)
class PlanePicture:
    """The marks of one moment, projected on a plane. Points are rows of (x, y).

    Attributes:
        vectors: Each arm's features; or the round's context alone.
        truths: Each block's true θ. There are none while the means are hidden.
        estimates: Each block's θ̂. There are none if the policy makes no linear fit.
        ellipses: Each block's ellipse, if the policy has a measure of its doubt.
        former: The pulled arm's ellipse as it was before the update, in that phase alone.
        hopes: For each arm, the θ by which it is scored. There are none while that is not shown.
        scores: Each arm's vector times its hope, with every feature counted.
        chosen: The round's arm, once it has been chosen.
        misses: Whether θ lies outside the confidence ellipsoid.
        is_projection: Whether there are more features than the plane's two.
    """

    vectors: Floats
    truths: Floats
    estimates: Floats
    ellipses: tuple[Ellipse, ...] = ()
    former: Ellipse | None = None
    hopes: Floats | None = None
    scores: Floats | None = None
    chosen: int | None = None
    misses: bool = False
    is_projection: bool = False

    @property
    def has_context(self) -> bool:
        return len(self.vectors) == 1

    @property
    def leader(self) -> int | None:
        """The arm with the highest score, once the choice is shown. The chosen one wins a tie."""
        if self.scores is None or self.chosen is None:
            return None
        leaders = _leaders(self.scores)
        return self.chosen if self.chosen in leaders else leaders[0]

    @property
    def level(self) -> float | None:
        """The highest score, if the plane can show it as lines.

        With more than two features it cannot, since a point of the plane does not fix φ·θ.
        """
        if self.scores is None or self.is_projection:
            return None
        return float(self.scores.max())

    @property
    def is_tied(self) -> bool:
        """Whether several arms have the highest score."""
        return self.scores is not None and len(_leaders(self.scores)) > 1

    def vector_of(self, arm: int) -> Floats:
        vector: Floats = self.vectors[own_or_shared(arm, len(self.vectors))]
        return vector

    def towards(self, target: "PlanePicture", share: float) -> "PlanePicture":
        """The picture that is this `share` of the way to the `target`. Only the fit eases."""
        is_alike = self.estimates.shape == target.estimates.shape
        if share >= 1 or not is_alike or len(self.ellipses) != len(target.ellipses):
            return target
        pairs = zip(self.ellipses, target.ellipses, strict=True)
        return replace(
            target,
            estimates=between(self.estimates, target.estimates, share),
            ellipses=tuple(start.towards(end, share) for start, end in pairs),
            hopes=_between_if_alike(self.hopes, target.hopes, share),
            scores=_between_if_alike(self.scores, target.scores, share),
        )


def _leaders(scores: Floats) -> list[int]:
    least = scores.max() - _TIE * np.abs(scores).max()
    return [int(arm) for arm in np.flatnonzero(scores >= least)]


def own_or_shared(arm: int, count: int) -> int:
    """The position of an arm's item among `count`, which are one for each arm or one for all."""
    return arm if count > 1 else 0


def _between_if_alike(start: Floats | None, end: Floats | None, share: float) -> Floats | None:
    if start is None or end is None or start.shape != end.shape:
        return end
    return between(start, end, share)


def picture_of(snapshot: Snapshot, columns: list[int]) -> PlanePicture:
    """The picture at a snapshot's cursor, in the plane of the features at two positions."""
    environment = snapshot.scenario.environment
    cursor = snapshot.cursor
    vectors = _vectors_in(snapshot)
    truths = np.atleast_2d(environment.true_weights)
    if snapshot.view.means_hidden:
        truths = truths[:0]
    picture = PlanePicture(
        vectors=vectors[:, columns],
        truths=truths[:, columns],
        estimates=np.empty((0, 2)),
        chosen=None if cursor.is_before_choice else snapshot.chosen,
        is_projection=environment.dimension > 2,
    )
    fit = snapshot.linear_fit
    if fit is None:
        return picture
    picture = replace(
        picture,
        estimates=fit.theta[:, columns],
        ellipses=ellipses_of(fit, columns),
        misses=_misses(fit, truths),
    )
    if cursor.phase is Phase.UPDATE:
        earlier = ellipses_of(snapshot.trace.policy.linear_fit(snapshot.explainer.before), columns)
        former = earlier[own_or_shared(snapshot.chosen, len(earlier))] if earlier else None
        return replace(picture, former=former)
    if snapshot.concealed or cursor.phase is Phase.CONTEXT:
        return picture
    hopes = _hopes(fit, vectors)
    return replace(picture, hopes=hopes[:, columns], scores=(hopes * vectors).sum(axis=1))


def _vectors_in(snapshot: Snapshot) -> Floats:
    """The arms' features, or else one row with the context of the snapshot's round."""
    environment = snapshot.scenario.environment
    if environment.has_context:
        return np.atleast_2d(snapshot.context_vector)
    return environment.arm_features


def ellipses_of(fit: LinearFit | None, columns: list[int]) -> tuple[Ellipse, ...]:
    """The shadow that each block's ellipsoid casts on the plane of two features.

    The shadow of ‖θ − θ̂‖_V ≤ ρ has for its shape those two rows and columns of ρ²V⁻¹.
    """
    if fit is None:
        return ()
    if fit.radius is not None:
        radius = fit.radius
    elif fit.sigma is not None:
        radius = _POSTERIOR_RADIUS * fit.sigma
    else:
        return ()
    shapes = radius**2 * fit.inverse[:, columns][:, :, columns]
    return tuple(map(Ellipse, fit.theta[:, columns], shapes))


def _hopes(fit: LinearFit, vectors: Floats) -> Floats:
    """For each arm, the θ by which it is scored: a draw, the estimate, or the best in the ellipse.

    The point of the ellipsoid with the largest φ·θ is θ̂ + ρV⁻¹φ / √(φᵀV⁻¹φ).
    """
    shape = np.broadcast_shapes(fit.theta.shape, vectors.shape)
    if fit.radius is None:
        return np.broadcast_to(fit.theta if fit.draw is None else fit.draw, shape)
    steps = (fit.inverse @ vectors[:, :, None])[:, :, 0]
    widths = np.sqrt(np.maximum((steps * vectors).sum(axis=1, keepdims=True), 0))
    # An arm whose features are all 0 has nothing to hope for.
    directions = np.divide(steps, widths, out=np.zeros(shape), where=widths > 0)
    hopes: Floats = fit.theta + fit.radius * directions
    return hopes


def _misses(fit: LinearFit, truths: Floats) -> bool:
    """Whether ‖θ − θ̂‖_V exceeds ρ in any block."""
    if fit.radius is None or not len(truths):
        return False
    errors = (truths - fit.theta)[:, :, None]
    squares = errors.transpose(0, 2, 1) @ np.linalg.pinv(fit.inverse, hermitian=True) @ errors
    return bool(squares.max() > fit.radius**2 * (1 + _TIE))


def level_line(vector: Floats, level: float, reach: float) -> Floats | None:
    """Two points of the line φ·θ = `level`, for φ = `vector`; None if that has no length.

    They lie `reach` to each side of the line's foot, which is its point nearest to the origin.
    """
    length = float(np.hypot(*vector))
    if length <= NEGLIGIBLE_LENGTH:
        return None
    foot = level * vector / length**2
    along = vector[::-1] * [-1, 1] / length
    return np.asarray(foot + np.outer([-reach, reach], along))
