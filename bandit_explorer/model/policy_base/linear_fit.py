"""What a linear policy has learnt in one run, in the form that the views draw."""

from typing import NamedTuple

import numpy as np

from bandit_explorer.base.arrays import Floats


class LinearFit(NamedTuple):
    """A policy's ridge regressions. Each is a block of d coordinates.

    Where the arms have features there is one block. With a context, each arm has its own.

    Attributes:
        theta: The estimate θ̂, of shape (blocks, d).
        inverse: The matrix V⁻¹, of shape (blocks, d, d). A vector φ has the width √(φᵀV⁻¹φ).
        radius: The ρ of the ellipse ‖θ − θ̂‖_V ≤ ρ, if the policy has one.
        draw: Thompson sampling's draw θ̃, of shape (blocks, d).
        sigma: The σ of Thompson sampling's posterior, Normal(θ̂, σ²V⁻¹).
    """

    theta: Floats
    inverse: Floats
    radius: float | None = None
    draw: Floats | None = None
    sigma: float | None = None

    def widths(self, vectors: Floats) -> Floats:
        """The width of each of some rows of `vectors` in each block, of shape (blocks, rows)."""
        squares = ((vectors @ self.inverse) * vectors).sum(axis=2)
        return np.asarray(np.sqrt(np.maximum(squares, 0)))
