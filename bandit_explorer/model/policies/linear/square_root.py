"""A ridge regression that learns a reward at a time, in square-root form (Carlson, 1973).

Updating V⁻¹ itself subtracts nearly equal numbers, and loses its digits when the ridge is tiny or
the features are nearly collinear. So this keeps the upper triangular S with S Sᵀ = V⁻¹, whose
condition number is the square root of V's. A width is then a length, ‖Sᵀφ‖, and is never negative.

A regression is held as its `columns`: the d columns of S, and then θ̂. That array has the shape
(d, d + 1, ...), where the later axes hold many regressions, such as those of many runs.
Every sum here adds its terms in order, so that a run is rounded alike alone and among others.
"""

import math

import numpy as np

from bandit_explorer.base.arrays import Floats

_MOST_TERMS_AT_ONCE = 2**16  # More products than this are summed as they are made, to save memory.
_LONGEST_SHORT_SLICE = 128  # For longer slices, a loop is quicker than numpy's running sums.


def first_columns(dimension: int, ridge: float) -> Floats:
    """The columns of one regression before any reward, when V = λI and θ̂ = 0."""
    return np.eye(dimension, dimension + 1) / math.sqrt(ridge)


def project(columns: Floats, vectors: Floats) -> Floats:
    """The product of a vector φ with each column: the d entries of Sᵀφ, and then φ·θ̂.

    Args:
        columns: The regressions, of shape (d, d + 1, ...).
        vectors: Their vectors, of shape (d, 1, ...). The later axes broadcast with the columns'.
    """
    most_terms = columns.size * vectors[0].size
    if most_terms <= _MOST_TERMS_AT_ONCE:
        sums: Floats = np.add.reduce(np.multiply(columns, vectors, order="C"))
        return sums
    products: Floats = np.multiply(columns[0], vectors[0], order="C")
    for entries, coordinates in zip(columns[1:], vectors[1:], strict=True):
        products += entries * coordinates
    return products


def learn(columns: Floats, vectors: Floats, rewards: Floats) -> Floats:
    """Add one reward to each regression, in place, and give the factor by which det V has grown.

    Args:
        columns: The regressions, of shape (d, d + 1, n).
        vectors: The vector φ of each one's pull, of shape (d, 1, n).
        rewards: What each of the n pulls paid.
    """
    projection = project(columns, vectors)
    spread = projection[:-1]  # This is Sᵀφ.
    surprise = rewards - projection[-1]

    # Entry j of `growth` is 1 plus the first j squares of Sᵀφ, so the last is 1 + φᵀV⁻¹φ.
    growth = np.empty(projection.shape)
    growth[0] = 1
    np.square(spread, out=growth[1:])
    _sum_along(growth)
    roots = np.sqrt(growth)
    before = roots[:-1]
    after = roots[1:]

    # Column j of `gains` is S Sᵀφ as far as column j of S, so the last is V⁻¹φ.
    root = columns[:, :-1]
    gains = root * spread
    _sum_along(gains.swapaxes(0, 1))

    # Each column but the first moves along the gain before it: S away from it, and θ̂ towards it.
    steps = np.empty(projection.shape)
    np.divide(spread, before * after, out=steps[:-1])
    np.divide(surprise, -growth[-1], out=steps[-1])
    gains *= steps[1:]
    root *= before / after
    columns[:, 1:] -= gains
    return np.asarray(growth[-1])


def _sum_along(terms: Floats) -> None:
    """Turn the slices along the first axis into their running sums, in place."""
    if terms.size <= _LONGEST_SHORT_SLICE * len(terms):
        np.add.accumulate(terms, out=terms)
        return
    for position in range(1, len(terms)):
        terms[position] += terms[position - 1]


def learn_many(columns: Floats, vectors: Floats, rewards: Floats) -> float:
    """Add many rewards to one regression, in place, and give the growth of ln det V.

    It agrees with a loop of `learn` but for rounding. It solves the least-squares problem of the
    new rewards by a QR decomposition, in the coordinates in which the old V is the identity.

    Args:
        columns: The regression, of shape (d, d + 1).
        vectors: The vectors φ of the pulls, of shape (n, d).
        rewards: What each of the n pulls paid.
    """
    dimension = len(columns)
    observed = vectors @ columns
    observed[:, -1] = rewards - observed[:, -1]
    problem = np.vstack([observed, np.eye(dimension, dimension + 1)])
    factor = np.asarray(np.linalg.qr(problem, mode="r"))[:dimension]
    factor *= np.sign(factor.diagonal())[:, None]  # This keeps the diagonal of S positive.
    root = columns[:, :-1] @ np.linalg.inv(factor[:, :-1])
    columns[:, :-1] = root
    columns[:, -1] += root @ factor[:, -1]
    return 2 * float(np.log(factor.diagonal()).sum())
