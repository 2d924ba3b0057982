"""From a chart's values to pixels, with the care that infinite and huge values need.

A "reading" is a value in the units of the y axis. A `Scale` turns a value into a "place" along an
axis, which on a log axis is its logarithm. `Axes` then turn the place into a pixel.
"""

import numpy as np

from bandit_explorer.base.arrays import Floats, Ints
from bandit_explorer.presentation.view.axes.scales import Scale
from bandit_explorer.render.axes import Axes

FAR_AWAY = 1e250  # A place is clipped to this, so that its pixel is still a finite number.
EDGE_SLACK = 0.5  # Rounding may put a point on the plot's edge so many pixels outside it.


def x_pixels(axes: Axes, scale: Scale, values: Floats | Ints) -> Floats:
    return axes.x(np.clip(scale.x(values), -FAR_AWAY, FAR_AWAY))


def y_pixels(axes: Axes, scale: Scale, readings: Floats) -> Floats:
    """The heights of readings in pixels. On a log axis, what is not positive lies far below."""
    places = scale.y(readings)
    if scale.log_y:
        places = np.where(readings <= 0, -FAR_AWAY, places)
    return axes.y(np.clip(places, -FAR_AWAY, FAR_AWAY))


def x_pixel(axes: Axes, scale: Scale, value: float) -> float:
    return float(axes.x(scale.x(np.array([value])))[0])


def y_pixel(axes: Axes, scale: Scale, reading: float) -> float:
    """The height of one reading in pixels; NaN if a log axis has no place for it."""
    return float(axes.y(np.clip(scale.y(np.array([reading])), -FAR_AWAY, FAR_AWAY))[0])
