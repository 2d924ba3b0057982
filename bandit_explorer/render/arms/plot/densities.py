"""The geometry that posteriors and violins share: a density, drawn on both sides of an arm."""

import numpy as np

from bandit_explorer.base.arrays import Floats
from bandit_explorer.render.axes import Axes


def cut_to_plot(axes: Axes, y: Floats, densities: Floats) -> tuple[Floats, Floats]:
    """A density's heights in pixels, from the lowest, and its values, kept within the plot.

    A point that is moved to the plot's edge takes the density there.
    """
    kept_y = np.clip(y, axes.top, axes.bottom)
    # The signs make the positions increase, as `interp` requires.
    at_edge = np.interp(-kept_y, -y, densities)
    return kept_y, np.where(kept_y == y, densities, at_edge)


def mirrored(x: float, y: Floats, half_widths: Floats) -> Floats:
    """The corners of a shape that is centred on `x`, and has a half width at each `y`."""
    right_side = np.column_stack([x + half_widths, y])
    left_side = np.column_stack([x - half_widths, y])
    return np.vstack([right_side, left_side[::-1]])
